// The VM as a whole: bytecode and a seed in, pixels out. One machine serves one thread at a time.
#pragma once

#include "vm/interpreter.hpp"

namespace leaven::vm {

struct OutputTarget {
  uint32_t output = 0;
  Target target = {};
};

class Machine {
 public:
  explicit Machine(const Allocator& allocator)
      : heap_{allocator, {}}, workshop_(heap_), interpreter_(workshop_), sinks_(heap_) {}

  // With no targets, this only settles the variant's constraints. No pixel is written unless it succeeds.
  bool expand(const Program& program, const Variant& variant, uint32_t width, uint32_t height,
              const OutputTarget* targets, uint32_t target_count, const Options& options);

  // After an expansion: the numbers of the asset's i-th export.
  void exported(uint32_t index, float value[4]) const;

  void set_excerpt(const uint8_t* needed) { interpreter_.set_excerpt(needed); }

  // The value that a param takes in a variant, before any constraint of the asset has its say.
  bool param_value(const Program& program, const Variant& variant, uint32_t param, float value[4]);

  // After an expansion of a `mesh` asset, and until the next.
  [[nodiscard]] const Value& mesh() const { return interpreter_.mesh(); }
  [[nodiscard]] const Interpreter& interpreter() const { return interpreter_; }
  [[nodiscard]] Workshop& workshop() { return workshop_; }

  [[nodiscard]] Heap& heap() { return heap_; }
  [[nodiscard]] const Plan& plan() const { return workshop_.renderer.plan(); }

 private:
  bool run(const Program& program, const Variant& variant, const Options& options, uint32_t only_param);

  Heap heap_;
  Workshop workshop_;
  Interpreter interpreter_;
  Array<Sink> sinks_;
};

}  // namespace leaven::vm
