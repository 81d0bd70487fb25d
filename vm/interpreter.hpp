// Runs an asset's code for one seed: the draws, constraints, calls and loops. Rasters only become graph nodes.
#pragma once

#include "formats/hash.hpp"
#include "vm/call.hpp"

namespace leaven::vm {

// A param that the caller has set.
struct Setting {
  uint32_t routine = 0;
  float value[4] = {};
};

struct Variant {
  uint32_t asset = 0;  // a routine
  uint64_t seed = 0;
  const Setting* settings = nullptr;
  uint32_t setting_count = 0;
  uint32_t animation = 0;  // these three must be in range
  uint32_t frame = 0;
  uint32_t direction = 0;
  bool settled = false;          // the last run was a successful one of another frame of this variant
  bool first_view_only = false;  // for a tool: constraints are not tried on other frames or directions
  Keeper* keeper = nullptr;      // a tool's. It sees every draw outside kept assets, and all sources are then tracked
  uint32_t tile = 0;             // unless it is 0, the variant has this tile's draws in place of those not shared
};

class Interpreter {
 public:
  explicit Interpreter(Workshop& workshop)
      : workshop_(workshop), stack_(workshop.heap), globals_(workshop.heap), global_index_(workshop.heap) {}

  // Retries until every constraint holds. Then result(i) is the asset's i-th output, or with `only_param`, result(0)
  // is the value of that routine.
  bool run(const Program& program, const Variant& variant, uint32_t only_param = kNone);

  [[nodiscard]] Color result(uint32_t index) const { return workshop_.store.color(stack_[index]); }

  [[nodiscard]] Sources sources_of_result(uint32_t index) const { return stack_[index].sources; }

  // After a run of a `mesh` asset.
  [[nodiscard]] const Value& mesh() const { return stack_.back(); }

  // After a run: the numbers of the asset's i-th export.
  void exported(uint32_t index, float value[4]) const;

  // Until it is given null, runs take only those of the asset's outermost instructions that have a flag here. These
  // must include all that they read. Only the quotas then have values.
  void set_excerpt(const uint8_t* needed) { excerpt_ = needed; }

 private:
  // Where draws are made. `seed` is the variant's unless pinned or offset, and `path` tells calls and laps apart.
  struct Scope {
    uint64_t seed = 0;
    uint64_t path = 0;
    Sources control = 0;  // the draws that decided that this code runs
    uint64_t pin = 0;     // names the innermost `seed:` that pins it
    bool square = false;  // it draws a stamp, whose canvas is square
    const Trail* trail = nullptr;
    Sharing sharing = Sharing::Usual;

    [[nodiscard]] Scope at(uint64_t other_path, const Trail* other_trail) const {
      return {seed, other_path, control, pin, square, other_trail, sharing};
    }

    // In one of several laps, or runs of a block.
    [[nodiscard]] Scope repeated(uint32_t index, const Trail* other_trail) const {
      Scope inner = at(combine(~path, index), other_trail);
      if (sharing == Sharing::Usual) inner.sharing = Sharing::Repeated;
      return inner;
    }
  };

  // One use of an asset. Its params and its file's constants are worked out once, when first read.
  struct AssetUse {
    const Routine* asset = nullptr;
    uint32_t globals = 0;  // the first of its own
    Scope scope;
    Moment moment;
    const AssetUse* outer = nullptr;
    const Routine* kept = nullptr;  // the innermost kept asset, which may be this one
  };

  class OperatorScope;

  // variant.cpp
  bool settle(uint32_t only_param);
  void try_views(uint32_t only_param);
  void try_frames(uint32_t direction);
  void attempt(const Moment& moment, uint32_t only_param);
  [[nodiscard]] Moment moment_of(uint32_t animation, uint32_t frame, uint32_t direction) const;
  void run_excerpt(const Scope& scope);
  bool check_export(const Export& entry, Value& value);
  void require(const Value& condition, const Scope& scope);
  void constrain(Sources sources, uint64_t pin, bool held, const char* complaint);
  bool unsatisfied(const char* pattern);

  // interpreter.cpp
  bool begin_asset(const Routine& asset, const Scope& scope, const Moment& moment, const AssetUse* outer = nullptr);
  void apply_setting(uint32_t routine, const float value[4]);
  void enter(const AssetUse& use);
  void set_param(uint32_t routine, Value value);
  [[nodiscard]] uint64_t key_of_global(uint32_t routine) const;
  void run_asset(uint32_t base);
  void run_body(Bytes code, uint32_t base, const Scope& scope, uint32_t results = 1);
  void execute(const Instruction& instruction, const Scope& scope);
  void run_flat(const Instruction& instruction, const Scope& scope, uint32_t base);
  void run_control(const Instruction& instruction, const Scope& scope, uint32_t base);
  void run_loop(const Instruction& instruction, const Scope& inner, float count);
  void run_global(uint32_t routine);
  void run_use(const Instruction& instruction, const Scope& scope, uint32_t base);

  [[nodiscard]] Instruction definition_of(const Value& block) const;
  void run_block(uint32_t base, const Scope& scope);
  Value text(Bytes letters);
  Value record(const Instruction& instruction, uint32_t base);
  Value field(const Value& of, uint32_t id);
  Value index(const Value& list, const Value& position);
  Value as_number(const Value& value);
  Value joined(Value value, Sources sources);
  void replace(uint32_t base, const Value& value);
  bool charge(uint64_t steps);
  void mismatch();
  [[nodiscard]] bool failed() const { return workshop_.heap.error.failed(); }

  Workshop& workshop_;
  const Program* program_ = nullptr;
  Variant variant_;
  AssetUse use_;
  const uint8_t* excerpt_ = nullptr;
  Array<Value> stack_;
  Array<Value> globals_;  // only those that have a value, so a use costs the same in a pack of any size
  HashIndex global_index_;
  uint32_t globals_set_ = 0;  // goes up with each, whose items must then stay in the store
  uint32_t offset_ = 0;
  uint32_t depth_ = 0;
  uint64_t steps_ = 0;
  uint32_t attempts_ = 0;
  uint32_t broken_ = kNoOffset;  // the first constraint that failed in this attempt
  const char* complaint_ = nullptr;
  Sources constraints_vary_ = 0;  // another animation, or direction, may meet constraints that the first does not
  bool in_first_frame_ = false;   // it is running
  bool at_first_frame_ = false;   // the stack and the graph are those of the first frame
};

}  // namespace leaven::vm
