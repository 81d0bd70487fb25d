// The planner's second half: tapes with registers, pooled planes, and what they will cost.
#pragma once

#include "vm/raster/placement.hpp"

namespace leaven::vm {

// A tape over every pixel of a domain, or one phase of a Planar kernel.
struct Pass {
  Domain domain = {};
  uint32_t first_step = 0;
  uint32_t step_count = 0;
  uint32_t first_constant = 0;
  uint32_t constant_count = 0;
  SweepFunction sweep = nullptr;  // takes its planes and settings from the first step
  Split split = Split::NoPhase;
  uint32_t lanes_left = kNone;  // where in the frame the first step says how many lanes of its tile have yet to be run
};

struct Constant {
  uint32_t offset;
  uint32_t lanes;
  float value;
};

class Plan {
 public:
  explicit Plan(Heap& heap);

  // The sinks must outlive the plan's use.
  bool build(const Graph& graph, const Domain& domain, const Sink* sinks, uint32_t sink_count, Simd simd, bool fuse);

  // Points the steps at their planes, in `memory` of plane_floats().
  void bind_planes(float* memory);

  [[nodiscard]] const Array<Pass>& passes() const { return passes_; }
  [[nodiscard]] const Array<Step>& steps() const { return steps_; }
  [[nodiscard]] const Array<Constant>& constants() const { return constants_; }
  [[nodiscard]] uint32_t origin_of(uint32_t step) const { return notes_[step].origin; }

  // For Kernel::quicken. Planes are numbered, and `plane_uses` has an entry for each time that a step names one.
  [[nodiscard]] const Kernel& kernel_of(uint32_t step) const { return *notes_[step].kernel; }
  [[nodiscard]] uint32_t plane_of(uint32_t step) const { return operands_[notes_[step].planes]; }
  [[nodiscard]] const Array<uint32_t>& plane_uses() const { return operands_; }
  [[nodiscard]] uint32_t plane_count() const { return planes_.size(); }
  [[nodiscard]] const Domain& domain_of(uint32_t plane) const { return placement_.domain(planes_[plane].domain); }
  [[nodiscard]] int simd() const { return simd_; }
  [[nodiscard]] Heap& heap() const { return heap_; }

  // None of these depends on the instruction set or the number of threads.
  [[nodiscard]] uint64_t plane_floats() const { return plane_floats_; }
  [[nodiscard]] uint64_t frame_floats() const { return frame_floats_; }
  [[nodiscard]] uint64_t work() const { return work_; }
  [[nodiscard]] uint64_t work_of_last_pass() const { return work_ - work_before_tape_; }

  // What planning itself took, in the interpreter's steps.
  [[nodiscard]] uint64_t effort() const {
    return uint64_t{4} * steps_.size() + uint64_t{placement_.instances().size()} * (1 + placement_.domain_count() / 16);
  }

 private:
  // A value on a tape, from the step that makes it to the last that reads it.
  struct Register {
    uint32_t last_use = 0;
    uint32_t offset = kNone;
    bool constant = false;
  };

  struct StepNote {
    const Kernel* kernel = nullptr;
    uint32_t planes = kNone;  // where its planes start in `operands_`
    uint32_t origin = kNoOffset;
  };

  struct PlaneUse {
    uint32_t domain = 0;
    uint32_t first_pass = 0;
    uint32_t last_pass = 0;
    uint32_t next = kNone;  // in a list of planes that die together, or that are free
    uint64_t offset = 0;
  };

  // Where an instance's outputs are to be found.
  struct Home {
    uint32_t pass = kNone;  // in which `registers` hold
    uint32_t stored = 0;    // a bit for each of `planes` that does
    uint32_t registers[kMaxKernelOutputs] = {};
    uint32_t planes[kMaxKernelOutputs] = {};

    void store(uint32_t output, uint32_t plane) {
      stored |= 1U << output;
      planes[output] = plane;
    }
  };

  void begin_tape(uint32_t domain);
  void end_tape();
  void emit_instance(uint32_t index);
  void emit_sink(const Sink& sink);
  void emit_planar(uint32_t index);
  void emit_sweeps(uint32_t first_step, uint32_t end_step);
  void compute(uint32_t index);
  uint32_t new_plane();
  uint32_t plane_operand(uint32_t plane);
  void read_shelves(uint32_t index);
  void set_input(Step& step, int slot, Term term, uint32_t instance, bool pointwise);
  uint32_t value_of(uint32_t index, uint32_t output);
  Home& home_in_this_pass(uint32_t index);
  uint32_t read_plane(uint32_t index, uint32_t output);
  uint32_t new_register(Register value);
  [[nodiscard]] Step blank_step(const Kernel& kernel) const;
  void push_step(const Step& step, const StepNote& note);
  void allocate_registers();
  uint32_t reserve_frame(uint32_t floats);
  void pool_planes();

  Heap& heap_;
  Placement placement_;
  Array<Pass> passes_;
  Array<Step> steps_;
  Array<Constant> constants_;
  Array<StepNote> notes_;
  Array<PlaneUse> planes_;
  Array<uint32_t> operands_;  // the planes that steps use, step by step
  Array<Plane> bound_;        // the same, once they have memory
  Array<Home> homes_;
  Array<Register> registers_;
  Array<uint64_t> order_;
  Array<uint32_t> lists_;

  const Graph* graph_ = nullptr;
  void (*quicken_)(Plan&) = nullptr;
  int simd_ = 0;
  Pass tape_;
  uint32_t tape_domain_ = 0;
  uint64_t tape_floats_ = 0;
  uint64_t plane_floats_ = 0;
  uint64_t frame_floats_ = 0;
  uint64_t work_ = 0;
  uint64_t work_before_tape_ = 0;
};

}  // namespace leaven::vm
