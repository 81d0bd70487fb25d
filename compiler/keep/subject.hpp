// An asset that is linked alone, so that it can be run while its draws are watched and replaced.
#pragma once

#include "compiler/keep/labels.hpp"
#include "compiler/keep/listing.hpp"
#include "vm/machine.hpp"

#include <cstdlib>
#include <unordered_map>

namespace leaven::compiler::keep {

inline constexpr vm::Allocator kMalloc = {[](void*, size_t size) { return std::malloc(size); },
                                          [](void*, void* block, size_t) { std::free(block); }};

struct Choice {
  uint64_t seed = 0;
  std::vector<vm::Setting> settings;
};

class Subject {
 public:
  explicit Subject(const Routine& asset);

  [[nodiscard]] const vm::Routine& asset() const { return program_.routines().back(); }
  [[nodiscard]] const vm::Program& program() const { return program_; }
  [[nodiscard]] const Linked& linked() const { return linked_; }
  [[nodiscard]] const Labels& labels() const { return labels_; }
  [[nodiscard]] const Node& node_of(const vm::Call& call) const { return *linked_.note_at(call.trail().offset)->node; }
  [[nodiscard]] vm::Machine& machine() { return machine_; }
  [[nodiscard]] const vm::Error& error() { return machine_.heap().error; }

  // Reports those that are no params of the asset, or do not suit them, and leaves them out.
  std::vector<vm::Setting> settings(const std::vector<Line>& lines, Diagnostics& diagnostics) const;

  [[nodiscard]] vm::Variant variant(const Choice& choice, vm::Keeper& keeper) const;
  bool expand(const vm::Variant& variant, uint32_t width = 0, uint32_t height = 0,
              const std::vector<vm::OutputTarget>& targets = {});

  // Settles the constraints, and then runs the first frame of every other animation.
  bool run(const Choice& choice, vm::Keeper& keeper);

 private:
  Linked linked_;
  Labels labels_;
  vm::Heap heap_;
  vm::Program program_;
  vm::Machine machine_;
};

// The draws of a variant, by id.
struct Snapshot {
  struct Drawn {
    uint64_t key = 0;
    uint64_t bits = 0;
    bool unseen = false;  // no first frame draws it, but another may
  };

  std::unordered_map<uint64_t, Drawn> draws;
  std::map<uint64_t, std::vector<vm::ListedModifier>> lists;
};

// Gives the draws that it knows, and leaves the rest to the seed and the constraints. It records both.
class Replay : public vm::Keeper {
 public:
  explicit Replay(const Snapshot& known) : known_(known) {}
  virtual ~Replay() = default;

  vm::Value build(vm::Call& call) override;
  void begin_round() override;

  // After a run.
  Snapshot take_snapshot(vm::Draws& draws);

  bool drew_lists = false;
  uint32_t timed_list = vm::kNoOffset;  // a `modified` whose count or rules change with the frame

 protected:
  vm::Value draw(vm::Call& call, uint64_t salt);
  vm::Value give_list(vm::Call& call, vm::ModifierList& list);

  const Snapshot& known_;
  Snapshot used_;

 private:
  vm::Value build_list(vm::Call& call);

  std::map<uint64_t, std::pair<uint64_t, uint64_t>> timed_;  // the key and pin of what only some frames draw
};

inline bool is_modified(const vm::Call& call) { return &call.op() == &vm::leaven_operator_modified; }

// What is wrong, without the seed and the byte.
std::string complaint_in(const vm::Error& error);

}  // namespace leaven::compiler::keep
