// What a run of the bytecode builds: one node for each grey plane that it describes. No pixel is computed here.
#pragma once

#include "vm/memory.hpp"
#include "vm/raster/kernel.hpp"

#include <utility>

namespace leaven::vm {

inline constexpr uint32_t kMaxNodes = 1U << 18;

inline uint32_t round_up(uint32_t count, uint32_t multiple) { return (count + multiple - 1) / multiple * multiple; }

// A canvas of square pixels.
inline Domain canvas(uint32_t width, uint32_t height) {
  return {static_cast<int32_t>(width), static_cast<int32_t>(height),
          static_cast<float>(height) / static_cast<float>(width)};
}

// A constant, or one output of a node.
struct Term {
  uint32_t ref = 0;  // 0 for a constant
  float value = 0;

  static Term of(uint32_t node, uint32_t output) { return {(node + 1) << 4 | output, 0}; }
  [[nodiscard]] bool constant() const { return ref == 0; }
  [[nodiscard]] uint32_t node() const { return (ref >> 4) - 1; }
  [[nodiscard]] uint32_t output() const { return ref & 15; }
  bool operator==(const Term&) const = default;
};

struct Node {
  const Kernel* kernel = nullptr;
  Term in[kMaxInputs] = {};
  Settings settings = {};
  uint32_t origin = 0;  // the offset of the instruction that made it
  bool varies = false;  // from pixel to pixel, not just with the domain
  bool movable = false;
  bool blocky = false;      // a formula of whole pixels that have a grid of their own
  bool bounded = false;     // it ends at a sprite's canvas, where any other raster repeats
  bool of_surface = false;  // it has values only on a mesh
  bool tabled = false;      // it depends on tables, of which its hash knows only the place
  uint32_t tables_end = 0;  // its own tables lie between `settings.data` and this
  uint64_t hash = 0;        // of its content, inputs included
};

// Inputs always come before their users, and equal nodes are stored once.
class Graph {
 public:
  explicit Graph(Heap& heap) : heap_(heap), nodes_(heap), index_(heap), numbers_(heap) {}

  void clear(const uint8_t* payload);
  void set_origin(uint32_t offset) { origin_ = offset; }
  [[nodiscard]] uint32_t origin() const { return origin_; }

  // Of the asset that is running.
  void set_asset_flags(uint32_t flags) { asset_flags_ = flags; }
  [[nodiscard]] bool asset_is(AssetFlag flag) const { return (asset_flags_ & flag) != 0; }

  // Gives the node's first output, or the constant 0 after an error.
  Term add(Node node);

  [[nodiscard]] uint32_t size() const { return nodes_.size(); }
  const Node& operator[](uint32_t index) const { return nodes_[index]; }
  [[nodiscard]] Heap& heap() const { return heap_; }

  // Adds `count` zeros to the tables and gives their offset, or kNone after an error.
  uint32_t add_table(uint32_t count);
  [[nodiscard]] float* table(uint32_t offset) const { return numbers_.begin() + offset; }
  [[nodiscard]] Tables tables() const { return {numbers_.begin(), payload_}; }

  // Drops the nodes and tables added since the mark, to which nothing may refer any more.
  struct Mark {
    uint32_t nodes;
    uint32_t numbers;
  };
  [[nodiscard]] Mark mark() const { return {nodes_.size(), numbers_.size()}; }
  void rewind(const Mark& mark);

  // Nodes added or looked at since the last call, which the interpreter charges as steps.
  uint64_t take_effort() { return std::exchange(effort_, 0); }
  [[nodiscard]] uint64_t effort() const { return effort_; }
  void add_effort(uint64_t effort) { effort_ += effort; }

  // Adds effort, and says whether to go on, so that one instruction cannot outlast what is left of the budget.
  bool afford(uint64_t effort) { return (effort_ += effort) <= steps_left_ ? !heap_.error.failed() : refuse_steps(); }
  void set_step_budget(uint64_t steps) { step_budget_ = steps_left_ = steps; }
  void set_steps_left(uint64_t steps) { steps_left_ = steps; }
  [[nodiscard]] uint64_t step_budget() const { return step_budget_; }
  bool refuse_steps();

 private:
  [[nodiscard]] bool ends_at_canvas(const Node& node) const;

  Heap& heap_;
  Array<Node> nodes_;
  HashIndex index_;
  Array<float> numbers_;
  const uint8_t* payload_ = nullptr;
  uint32_t origin_ = 0;
  uint32_t asset_flags_ = 0;
  uint64_t effort_ = 0;
  uint64_t step_budget_ = 0;
  uint64_t steps_left_ = 0;
};

// For a formula of a surface where pixels are needed. Always returns false.
bool refuse_surface(Error& error);

}  // namespace leaven::vm
