#include "vm/raster/plan.hpp"

#include "vm/kernels/kernels.hpp"
#include "vm/sort.hpp"

#include <algorithm>

namespace leaven::vm {
namespace {

const Kernel kLoad = {.role = Role::Positional, .cost = kTransferCost, .run = LEAVEN_WIDE_SIMD(run_load)};
const Kernel kStore = {
    .role = Role::Positional, .inputs = 1, .cost = kTransferCost, .run = LEAVEN_WIDE_SIMD(run_store)};
const Kernel kWrite = {.role = Role::Positional, .inputs = 4, .cost = 16, .run = LEAVEN_WIDE_SIMD(run_write)};

// Keeps the rows of a tile from falling into the same cache sets.
constexpr uint32_t kRowPadding = 16;

constexpr uint64_t kLargestFrame = 1U << 30;

Plane layout_of(const Domain& domain) {
  return {nullptr, domain.width, domain.height,
          static_cast<int32_t>(round_up(domain.width, kBatchWidth) + kRowPadding)};
}

uint64_t padded_pixels(const Domain& domain, uint32_t rows) {
  return uint64_t{round_up(domain.width, kBatchWidth)} * round_up(domain.height, rows);
}

uint64_t toll(const Kernel& kernel, const Step& step) { return step.bounded ? kernel.bounded_toll : 1; }

// Sorts by falling depth, then by domain, then by node, which puts inputs before their users.
constexpr int kNodeBits = 20;
constexpr int kDomainBits = 12;
uint64_t sort_key(const Instance& instance) {
  return (uint64_t{~instance.depth} << kDomainBits | instance.domain) << kNodeBits | instance.node;
}
constexpr uint64_t kLastTape = uint64_t{~0U} << kDomainBits;

}  // namespace

Plan::Plan(Heap& heap)
    : heap_(heap),
      placement_(heap),
      passes_(heap),
      steps_(heap),
      constants_(heap),
      notes_(heap),
      planes_(heap),
      operands_(heap),
      bound_(heap),
      homes_(heap),
      registers_(heap),
      order_(heap),
      lists_(heap) {}

bool Plan::build(const Graph& graph, const Domain& domain, const Sink* sinks, uint32_t sink_count, Simd simd,
                 bool fuse) {
  graph_ = &graph;
  quicken_ = nullptr;
  simd_ = static_cast<int>(simd);
  plane_floats_ = frame_floats_ = work_ = 0;
  passes_.truncate(0);
  steps_.truncate(0);
  constants_.truncate(0);
  notes_.truncate(0);
  planes_.truncate(0);
  operands_.truncate(0);
  order_.truncate(0);
  if (!placement_.place(graph, domain, sinks, sink_count, fuse) || !homes_.assign(placement_.instances().size(), {}))
    return false;
  for (const Instance& instance : placement_.instances()) {
    if (!instance.constant && !order_.push(sort_key(instance))) return false;
  }
  sort(order_);

  const uint64_t* key = order_.begin();
  for (uint64_t tape = 0; tape != kLastTape && !heap_.error.failed();) {
    tape = key == order_.end() ? kLastTape : *key >> kNodeBits;
    begin_tape(tape & ((1U << kDomainBits) - 1));
    for (; key != order_.end() && *key >> kNodeBits == tape && !heap_.error.failed(); ++key) {
      emit_instance(placement_.find(*key & ((1U << kNodeBits) - 1), tape_domain_));
    }
    for (uint32_t i = 0; i < sink_count && tape == kLastTape; ++i) emit_sink(sinks[i]);
    end_tape();
  }
  if (!heap_.error.failed() && bound_.assign(operands_.size(), {})) pool_planes();
  if (!heap_.error.failed() && fuse && quicken_ != nullptr) quicken_(*this);
  return !heap_.error.failed();
}

void Plan::begin_tape(uint32_t domain) {
  tape_domain_ = domain;
  tape_ = {placement_.domain(domain), steps_.size(), 0, constants_.size()};
  tape_floats_ = 0;
  work_before_tape_ = work_;
  registers_.truncate(0);
}

void Plan::end_tape() {
  if (heap_.error.failed()) return;
  tape_.step_count = steps_.size() - tape_.first_step;
  tape_.constant_count = constants_.size() - tape_.first_constant;
  allocate_registers();
  frame_floats_ = std::max(frame_floats_, tape_floats_);
  passes_.push(tape_);
  emit_sweeps(tape_.first_step, steps_.size());
}

// A Planar kernel is noted on the step that stores its first input.
void Plan::emit_sweeps(uint32_t first_step, uint32_t end_step) {
  const Domain& domain = tape_.domain;
  for (uint32_t step = first_step; step < end_step; ++step) {
    const Kernel& kernel = *notes_[step].kernel;
    if (kernel.role != Role::Planar) continue;
    for (const Split split : kernel.phases) {
      if (split != Split::NoPhase) passes_.push({domain, step, 0, 0, 0, kernel.sweep[simd_], split});
    }
    const uint64_t strip =
        uint64_t{round_up(std::max(domain.width, domain.height), kStripLanes) + kStripLanes} * kStripLanes;
    frame_floats_ = std::max(frame_floats_, kScratchStrips * strip * toll(kernel, steps_[step]));
  }
}

void Plan::emit_instance(uint32_t index) {
  const Instance& instance = placement_.instances()[index];
  const Node& node = (*graph_)[instance.node];
  if (node.kernel->role == Role::Shelf) return;
  if (node.kernel->role == Role::Planar) return emit_planar(index);
  compute(index);
  for (uint32_t output = 0; instance.stored >> output != 0; ++output) {
    if ((instance.stored >> output & 1) == 0) continue;
    Step step = blank_step(kStore);
    step.in[0] = homes_[index].registers[output];
    homes_[index].store(output, new_plane());
    push_step(step, {&kStore, plane_operand(homes_[index].planes[output]), node.origin});
  }
}

void Plan::emit_planar(uint32_t index) {
  const Instance& instance = placement_.instances()[index];
  const Node& node = (*graph_)[instance.node];
  const Kernel& kernel = *node.kernel;
  const uint32_t first = operands_.size();
  for (int i = 0; i < kernel.planes; ++i) {
    const uint32_t plane = new_plane();
    plane_operand(plane);
    const int output = i - kernel.first_output;
    if (output >= 0 && output < kernel.outputs) homes_[index].store(output, plane);
  }
  for (int i = 0; i < kernel.inputs; ++i) {
    Step step = blank_step(kStore);
    step.settings = node.settings;
    step.wanted = instance.wanted;
    step.bounded = node.bounded;
    set_input(step, 0, node.in[i], instance.in[i], false);
    push_step(step, {i == 0 ? &kernel : &kStore, first + i, node.origin});
  }
}

void Plan::emit_sink(const Sink& sink) {
  Step step = blank_step(kWrite);
  step.target = &sink.target;
  for (int i = 0; i < kMaxInputs; ++i) {
    const Term channel = sink.channels[i];
    set_input(step, i, channel, channel.constant() ? kNone : placement_.find(channel.node(), 0), false);
  }
  push_step(step, {&kWrite});
}

void Plan::compute(uint32_t index) {
  const Instance& instance = placement_.instances()[index];
  const Node& node = (*graph_)[instance.node];
  const Kernel& kernel = *node.kernel;
  const bool times_one =  // such as the aspect of a square
      (kernel.traits & kProduct) != 0 && instance.in[1] != kNone && placement_.instances()[instance.in[1]].value == 1;
  if (times_one || passes_through(node, tape_.domain)) {
    const uint32_t same = value_of(instance.in[0], node.in[0].output());
    home_in_this_pass(index).registers[0] = same;
    return;
  }
  Step step = blank_step(kernel);
  StepNote note = {&kernel, kNone, node.origin};
  step.settings = node.settings;
  step.wanted = instance.wanted;
  step.bounded = node.bounded;
  for (int i = 0; i < kernel.inputs; ++i) {
    if (i == 0 && kernel.role == Role::Gather) {
      note.planes = read_plane(instance.in[0], node.in[0].output());
    } else if (instance.in[i] != kNone && (*graph_)[node.in[i].node()].kernel->role == Role::Shelf) {
      note.planes = operands_.size();
      read_shelves(instance.in[i]);
    } else {
      set_input(step, i, node.in[i], instance.in[i], kernel.role == Role::Pointwise);
    }
  }
  Home& home = home_in_this_pass(index);
  for (int output = 0; output < kernel.outputs; ++output) {
    const bool written = (instance.wanted >> output & 1) != 0 || (kernel.traits & kWritesAll) != 0;
    if (written) step.out[output] = home.registers[output] = new_register({steps_.size()});
  }
  step.scratch = reserve_frame(kernel.scratch);
  push_step(step, note);
}

uint32_t Plan::new_plane() {
  planes_.push({tape_domain_, passes_.size(), passes_.size()});
  return planes_.size() - 1;
}

uint32_t Plan::plane_operand(uint32_t plane) {
  operands_.push(plane);
  return operands_.size() - 1;
}

void Plan::set_input(Step& step, int slot, Term term, uint32_t instance, bool pointwise) {
  if (instance != kNone && !placement_.instances()[instance].constant) {
    step.in[slot] = value_of(instance, term.output());
    step.advance[slot] = kGroupLanes;
    return;
  }
  const uint32_t lanes = pointwise ? kGroupLanes : kBatchLanes;
  const uint32_t offset = reserve_frame(lanes);
  constants_.push({offset, lanes, instance == kNone ? term.value : placement_.instances()[instance].value});
  step.in[slot] = new_register({0, offset, true});
}

Plan::Home& Plan::home_in_this_pass(uint32_t index) {
  Home& home = homes_[index];
  if (home.pass != passes_.size()) std::fill_n(home.registers, kMaxKernelOutputs, kNone);
  home.pass = passes_.size();
  return home;
}

// What an earlier pass made is loaded if it was stored. If it was not, it is cheap, so the recursion is shallow.
uint32_t Plan::value_of(uint32_t index, uint32_t output) {
  Home& home = home_in_this_pass(index);
  if (home.registers[output] != kNone || heap_.error.failed()) return home.registers[output];
  if ((home.stored >> output & 1) == 0) {
    compute(index);
  } else {
    Step step = blank_step(kLoad);
    step.out[0] = home.registers[output] = new_register({steps_.size()});
    push_step(step, {&kLoad, read_plane(index, output), (*graph_)[placement_.instances()[index].node].origin});
  }
  return home.registers[output];
}

uint32_t Plan::read_plane(uint32_t index, uint32_t output) {
  if (heap_.error.failed()) return kNone;
  const uint32_t plane = homes_[index].planes[output];
  planes_[plane].last_pass = passes_.size();
  return plane_operand(plane);
}

void Plan::read_shelves(uint32_t index) {
  for (; index != kNone; index = placement_.instances()[index].in[1]) {
    const Instance& shelf = placement_.instances()[index];
    read_plane(shelf.in[0], (*graph_)[shelf.node].in[0].output());
  }
}

uint32_t Plan::new_register(Register value) { return registers_.push(value) ? registers_.size() - 1 : kNone; }

Step Plan::blank_step(const Kernel& kernel) const {
  Step step = {};
  step.run = kernel.run[simd_];
  std::fill_n(step.in, kMaxInputs, kNone);
  std::fill_n(step.out, kMaxKernelOutputs, kNone);
  return step;
}

void Plan::push_step(const Step& step, const StepNote& note) {
  if (heap_.error.failed()) return;
  for (const uint32_t input : step.in) {
    if (input != kNone) registers_[input].last_use = steps_.size();
  }
  const Kernel& kernel = *note.kernel;
  const uint64_t extra = kernel.extra_cost == nullptr ? 0 : kernel.extra_cost(step.settings, tape_.domain);
  work_ += padded_pixels(tape_.domain, kBatchHeight) * (kernel.cost + extra) * toll(kernel, step);
  if (kernel.quicken != nullptr) quicken_ = kernel.quicken;
  steps_.push(step);
  notes_.push(note);
}

uint32_t Plan::reserve_frame(uint32_t floats) {
  const auto offset = static_cast<uint32_t>(tape_floats_);
  tape_floats_ += floats;
  if (tape_floats_ > kLargestFrame)
    heap_.error.fail(Status::OverMemoryBudget, "the recipe holds too many rasters at once");
  return offset;
}

// Turns register numbers into offsets. The register freed last is taken first, since it is still in the cache.
void Plan::allocate_registers() {
  Array<uint32_t>& spare = lists_;
  spare.truncate(0);
  for (uint32_t index = tape_.first_step; index < steps_.size(); ++index) {
    Step& step = steps_[index];
    const auto resolve = [&](uint32_t& operand) {
      Register* value = operand == kNone ? nullptr : &registers_[operand];
      operand = value == nullptr ? 0 : value->offset;
      if (value == nullptr || value->constant || value->last_use != index) return;
      spare.push(value->offset);
      value->last_use = kNone;
    };
    const bool in_place = notes_[index].kernel->role == Role::Pointwise;
    if (in_place) std::for_each_n(step.in, kMaxInputs, resolve);
    const int outputs = notes_[index].kernel->role == Role::Planar ? 0 : notes_[index].kernel->outputs;
    for (int i = 0; i < outputs; ++i) {
      const uint32_t output = step.out[i];
      if (output == kNone) continue;
      registers_[output].offset = spare.size() > 0 ? spare.back() : reserve_frame(kBatchLanes);
      if (spare.size() > 0) spare.truncate(spare.size() - 1);
    }
    if (!in_place) std::for_each_n(step.in, kMaxInputs, resolve);
    std::for_each_n(step.out, outputs, resolve);
  }
}

// A plane takes over the memory of a dead one of the same domain. Planes are in the order of their first pass.
void Plan::pool_planes() {
  if (!lists_.assign(passes_.size() + placement_.domain_count(), kNone)) return;
  uint32_t* dying = lists_.begin();
  uint32_t* spare = dying + passes_.size();
  uint32_t pass = 0;
  for (uint32_t index = 0; index < planes_.size(); ++index) {
    PlaneUse& plane = planes_[index];
    for (; pass < plane.first_pass; ++pass) {
      while (dying[pass] != kNone) {
        const uint32_t dead = dying[pass];
        dying[pass] = planes_[dead].next;
        planes_[dead].next = spare[planes_[dead].domain];
        spare[planes_[dead].domain] = dead;
      }
    }
    if (spare[plane.domain] != kNone) {
      plane.offset = planes_[spare[plane.domain]].offset;
      spare[plane.domain] = planes_[spare[plane.domain]].next;
    } else {
      const Plane layout = layout_of(placement_.domain(plane.domain));
      plane.offset = plane_floats_;
      plane_floats_ += static_cast<uint64_t>(layout.stride) * round_up(layout.height, kStripLanes);
    }
    plane.next = dying[plane.last_pass];
    dying[plane.last_pass] = index;
  }
}

void Plan::bind_planes(float* memory) {
  for (uint32_t index = 0; index < operands_.size(); ++index) {
    const PlaneUse& plane = planes_[operands_[index]];
    bound_[index] = layout_of(placement_.domain(plane.domain));
    bound_[index].data = memory + plane.offset;
  }
  for (uint32_t index = 0; index < steps_.size(); ++index) {
    if (notes_[index].planes != kNone) steps_[index].planes = &bound_[notes_[index].planes];
  }
}

}  // namespace leaven::vm
