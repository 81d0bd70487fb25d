#include "vm/interpreter.hpp"

#include "vm/raster/resample.hpp"

namespace leaven::vm {
namespace {

// Bodies and calls together. The compiler stops a little short of it.
constexpr uint32_t kMaxDepth = kMaxNesting + 8;

// A builder that runs a block takes about as much of the stack as this many bodies.
constexpr uint32_t kBuilderDepth = 7;

uint64_t whole_seed(float number) {
  return static_cast<uint64_t>(static_cast<int64_t>(floor(clamp(number, -1e18F, 1e18F) + 0.5F).number()));
}

Tag tag_of_bytes(Code code) {
  return code == Code::Data ? Tag::Data : (code == Code::Layout ? Tag::Layout : Tag::Model);
}

Bytes chosen_body(const Instruction& instruction, float number) {
  if (instruction.code != Code::Switch)
    return instruction.code == Code::If && number == 0 ? instruction.second : instruction.body;
  ByteReader bodies(instruction.second);
  Bytes body = bodies.body();
  for (uint32_t i = 1; static_cast<float>(i) <= number && !bodies.done(); ++i) body = bodies.body();
  return body;
}

}  // namespace

// Where an operator's block runs.
class Interpreter::OperatorScope final : public BlockRunner {
 public:
  OperatorScope(Interpreter& interpreter, const Scope& scope) : in_(interpreter), scope_(scope) {}

  Value run_block(const Value& block, uint32_t index, const Value* arguments, uint32_t count) override {
    const uint32_t offset = in_.offset_;
    const uint32_t base = in_.stack_.size();
    in_.replace(base, block);
    for (uint32_t i = 0; i < count; ++i) in_.replace(in_.stack_.size(), arguments[i]);
    in_.depth_ += kBuilderDepth;
    const Trail trail = {scope_.trail, Trail::Step::Block, 0, index};
    if (!in_.failed()) in_.run_block(base, scope_.repeated(index, &trail));
    in_.depth_ -= kBuilderDepth;
    if (in_.failed()) return {};
    in_.workshop_.graph.set_origin(in_.offset_ = offset);
    const Value made = in_.stack_.back();
    in_.stack_.truncate(base);
    return made;
  }

  void run_lines(const Value& block, uint32_t index) override {
    const uint32_t mark = in_.workshop_.store.mark();
    const uint32_t globals = in_.globals_set_;
    const Value number = Store::make(static_cast<float>(index));
    run_block(block, index, &number, arity_of(block) != 0 ? 1 : 0);
    if (globals == in_.globals_set_) in_.workshop_.store.rewind(mark);
  }

  [[nodiscard]] uint32_t arity_of(const Value& block) const override {
    return block.tag == Tag::Block ? in_.definition_of(block).index : 0;
  }

  [[nodiscard]] bool judging() const override {
    return !in_.workshop_.draws.frozen() && in_.broken_ == kNoOffset && in_.in_first_frame_;
  }

  void redraw(Sources sources, const char* complaint) override {
    in_.constrain(sources & ~kTimed, scope_.pin, false, complaint);
  }

 private:
  Interpreter& in_;
  Scope scope_;
};

void Interpreter::enter(const AssetUse& use) {
  use_ = use;
  workshop_.moment = use.moment;
  workshop_.graph.set_asset_flags(use.asset->flags);
}

bool Interpreter::begin_asset(const Routine& asset, const Scope& scope, const Moment& moment, const AssetUse* outer) {
  steps_ += variant_.setting_count;
  enter({&asset,
         globals_.size(),
         {scope.seed, 0, scope.control, scope.pin, false, scope.trail, scope.sharing},
         moment,
         outer,
         outer == nullptr ? nullptr : outer->kept});
  if (asset.is_kept()) {
    use_.kept = &asset;
    use_.scope.seed = asset.seed;
    use_.scope.pin = 0;
  }
  if (globals_.size() > kMaxValues)
    return workshop_.heap.error.fail(Status::OverMemoryBudget, "too many assets use one another");
  // Kept settings reach the assets that are used inside, as the caller's do. The outermost wins.
  for (const AssetUse* use = &use_; use != nullptr && use->kept != nullptr; use = use->outer) {
    for (uint32_t i = 0; i < use->asset->kept_settings && charge(1); ++i) {
      const KeptValue& setting = program_->kept(*use->asset, i);
      apply_setting(static_cast<uint32_t>(setting.id), setting.value);
    }
  }
  for (uint32_t i = 0; i < variant_.setting_count; ++i)
    apply_setting(variant_.settings[i].routine, variant_.settings[i].value);
  return !failed();
}

void Interpreter::apply_setting(uint32_t routine, const float value[4]) {
  const bool grey = program_->routines()[routine].kind == RoutineKind::NumberParam;
  set_param(routine, workshop_.store.make(Color{{value[0], value[1], value[2]}, value[3], grey}));
}

void Interpreter::set_param(uint32_t routine, Value value) {
  const Routine& param = program_->routines()[routine];
  if (param.is_param()) value = first_field(workshop_, value);
  if (param.kind == RoutineKind::NumberParam) {
    value = as_number(value);
    value.term = clamp(param.whole ? floor(value.number() + 0.5F) : value.number(), param.low, param.high).term;
  }
  const uint32_t known = global_index_.find(key_of_global(routine));
  if (known != kNone) {
    globals_[known] = value;
  } else if (!failed() && globals_.push(value)) {
    global_index_.add(key_of_global(routine));
  }
}

// Two uses start at the same place only while the outer has no globals, and it gains none until the inner ends.
uint64_t Interpreter::key_of_global(uint32_t routine) const { return scramble(uint64_t{use_.globals} << 32 | routine); }

void Interpreter::run_asset(uint32_t base) {
  const Routine& asset = *use_.asset;
  const uint32_t name = asset.is_kept() ? program_->routines()[asset.source].name : asset.name;
  const Scope scope = use_.scope.at(combine_name(0, program_->name(name)), use_.scope.trail);
  run_body(asset.code, base, scope, asset.result_count());
  if (excerpt_ != nullptr && depth_ == 0) return;
  if (asset.has_mesh() && !failed() && stack_.back().tag != Tag::Mesh) mismatch();
  for (uint32_t i = 0; i < asset.output_count + asset.export_count && !failed(); ++i) {
    Value& value = stack_[base + i] = first_field(workshop_, stack_[base + i]);
    const bool output = i < asset.output_count;
    if (output ? !value.is_image() : !check_export(program_->exported(asset, i - asset.output_count), value))
      mismatch();
    if (output && !failed() && workshop_.store.color(value).of_surface()) refuse_surface(workshop_.heap.error);
    if (!output || (asset.flags & kCrisp) == 0 || failed()) continue;
    const Color pixels = crisp_pixels(workshop_.graph, workshop_.store.color(value), asset.width, asset.height);
    value = joined(workshop_.store.make(pixels), value.sources);
  }
}

// Leaves the top `results` values at `base`, and drops the rest.
void Interpreter::run_body(Bytes code, uint32_t base, const Scope& scope, uint32_t results) {
  if (depth_ == 0 && excerpt_ != nullptr) return run_excerpt(scope);
  Error& error = workshop_.heap.error;
  if (++depth_ > kMaxDepth)
    error.fail(Status::OverWorkBudget, "calls and bodies nest more than % deep", digits(kMaxNesting));
  for (ByteReader reader(code); !reader.done() && !failed();) {
    const Instruction instruction = program_->decode(reader);
    offset_ = instruction.offset;
    execute(instruction, scope);
    if (!charge(1) && error.offset == kNoOffset) error.offset = instruction.offset;
  }
  --depth_;
  if (failed()) return;
  for (uint32_t i = 0; i < results; ++i) stack_[base + i] = stack_[stack_.size() - results + i];
  stack_.truncate(base + results);
}

void Interpreter::execute(const Instruction& instruction, const Scope& scope) {
  const uint32_t base = stack_.size() - instruction.pops;
  switch (instruction.code) {
    case Code::If:
    case Code::Switch:
    case Code::Repeat:
    case Code::Collect:
    case Code::Pin:
    case Code::Share:
    case Code::Offset: return run_control(instruction, scope, base);
    case Code::Use: return run_use(instruction, scope, base);
    case Code::Invoke: {
      const Trail trail = {scope.trail, Trail::Step::Site, instruction.offset};
      return run_block(base, scope.at(combine(scope.path, instruction.site), &trail));
    }
    case Code::Call:
    case Code::CallAt: {
      const Routine& routine = program_->routines()[instruction.index];
      if (routine.kind != RoutineKind::Function) return run_global(instruction.index);
      if (instruction.code == Code::Call) return run_body(routine.code, base, scope);
      const Trail trail = {scope.trail, Trail::Step::Site, instruction.offset};
      return run_body(routine.code, base, scope.at(combine(scope.path, instruction.site), &trail));
    }
    default: return run_flat(instruction, scope, base);
  }
}

// The instructions that run no other code. Kept out of line, since its frame is large and its callers recurse.
[[gnu::noinline]] void Interpreter::run_flat(const Instruction& instruction, const Scope& scope, uint32_t base) {
  Store& store = workshop_.store;
  const Value* operands = stack_.begin() + base;
  const float* literal = instruction.value;
  switch (instruction.code) {
    case Code::Number: return replace(base, Store::make(literal[0]));
    case Code::Rgb: return replace(base, store.make(Color{{literal[0], literal[1], literal[2]}, literal[3], false}));
    case Code::Ref: return replace(base, Value(stack_[base - 1 - instruction.index]));
    case Code::Field: return replace(base, field(operands[0], instruction.index));
    case Code::Text: return replace(base, text(instruction.second));
    case Code::Data:
    case Code::Layout:
    case Code::Model:
      return replace(base, {tag_of_bytes(instruction.code),
                            0,
                            0,
                            {},
                            program_->offset_of(instruction.second.begin),
                            static_cast<uint32_t>(instruction.second.size())});
    case Code::List: return replace(base, store.compound(Tag::List, operands, instruction.pops));
    case Code::Record: return replace(base, record(instruction, base));
    case Code::Index: return replace(base, index(operands[0], as_number(operands[1])));
    case Code::Require: require(as_number(operands[0]), scope); return stack_.truncate(base);
    case Code::Block: {
      Value block = store.compound(Tag::Block, operands, instruction.pops);
      block.code = instruction.offset;
      return replace(base, block);
    }
    default:
      workshop_.graph.set_origin(instruction.offset);
      const uint64_t key = combine(combine(scope.seed, scope.path), instruction.site);
      const Trail trail = {scope.trail, Trail::Step::Site, instruction.offset, scope.control};
      Scope inner = scope.at(combine(scope.path, instruction.site), &trail);
      inner.square = scope.square || (instruction.op->flags & kRaster) != 0;
      OperatorScope blocks(*this, inner);
      const Size size = {use_.asset->width, scope.square ? use_.asset->width : use_.asset->height};
      Call call(workshop_, size, blocks);
      if (variant_.tile != 0 && scope.pin == 0) call.set_tile(variant_.tile, scope.sharing);
      KeptTable table(*program_, use_.kept);
      Keeper* keeper = use_.kept != nullptr ? &table : variant_.keeper;
      replace(base, call.run(instruction, operands, key, scope.pin, trail, keeper));
      if (call.complaint() != nullptr) blocks.redraw(call.sources(), call.complaint());
      if ((instruction.op->flags & kConstrains) != 0) constraints_vary_ |= call.sources() & kTimed;
  }
}

// The instructions that take a number from the top of the stack and run a body as it says.
void Interpreter::run_control(const Instruction& instruction, const Scope& scope, uint32_t base) {
  const Value decider = as_number(stack_.back());
  stack_.truncate(stack_.size() - 1);
  Scope inner = scope;
  inner.control = workshop_.draws.join(scope.control, decider.sources);
  const float number = decider.number();
  steps_ += instruction.index / 8;
  if ((decider.sources & kTimed & ~constraints_vary_) != 0 && !workshop_.draws.frozen()) {
    if (may_constrain(*program_, instruction)) constraints_vary_ |= decider.sources & kTimed;
    steps_ += (instruction.body.size() + instruction.second.size()) / 4;
  }
  if (instruction.code == Code::Repeat || instruction.code == Code::Collect) {
    run_loop(instruction, inner, number);
  } else {
    if (instruction.code == Code::Pin)
      inner = {whole_seed(number), 0, inner.control, combine(0, whole_seed(number)), scope.square, scope.trail};
    if (instruction.code == Code::Offset && whole_seed(number) != 0)
      inner.seed = combine(scope.seed, whole_seed(number));
    if (instruction.code == Code::Share) inner.sharing = number == 1 ? Sharing::Structural : Sharing::Incidental;
    run_body(chosen_body(instruction, number), base, inner);
  }
  if (!failed()) stack_.back() = joined(stack_.back(), decider.sources);
}

// Repeat keeps its value on the stack. Collect moves each lap's into its list, so that every lap sees the same stack.
void Interpreter::run_loop(const Instruction& instruction, const Scope& inner, float count) {
  const bool collects = instruction.code == Code::Collect;
  const uint32_t base = stack_.size() - (collects ? 0 : 1);
  const auto laps = static_cast<uint32_t>(clamp(count, 0, float{kMaxRepeats}).number() + 0.5F);
  const Value list = collects ? workshop_.store.reserve(Tag::List, laps) : Value{};
  for (uint32_t lap = 0; lap < laps && charge(1); ++lap) {
    replace(stack_.size(), Store::make(static_cast<float>(lap)));
    const Trail trail = {inner.trail, Trail::Step::Lap, instruction.offset, lap};
    run_body(instruction.body, base, inner.repeated(lap, &trail));
    if (!collects || failed()) continue;
    workshop_.store.item(list, lap) = stack_.back();
    stack_.truncate(base);
  }
  if (collects) replace(base, list);
}

bool Interpreter::charge(uint64_t steps) {
  steps_ += steps + workshop_.graph.take_effort();
  if (steps_ > workshop_.options.budget.steps) return workshop_.graph.refuse_steps();
  workshop_.graph.set_steps_left(workshop_.options.budget.steps - steps_);
  return !failed();
}

void Interpreter::run_global(uint32_t routine) {
  if (&program_->routines()[routine] >= use_.asset) return mismatch();  // a block carried in from a later asset
  if (global_index_.find(key_of_global(routine)) == kNone) {
    const Trail trail = {use_.scope.trail, Trail::Step::Global, 0, routine};
    run_body(program_->routines()[routine].code, stack_.size(), use_.scope.at(0, &trail));
    if (failed()) return;
    set_param(routine, stack_.back());
    ++globals_set_;
    stack_.truncate(stack_.size() - 1);
  }
  if (!failed()) replace(stack_.size(), globals_[global_index_.find(key_of_global(routine))]);
}

void Interpreter::run_use(const Instruction& instruction, const Scope& scope, uint32_t base) {
  const Routine& asset = program_->routines()[instruction.index];
  const AssetUse outer = use_;
  const float direction = (asset.flags & kTurned) != 0 ? outer.moment.direction : 0;
  const Moment moment = {0, outer.moment.progress, outer.moment.seconds, direction};
  const Trail trail = {scope.trail, Trail::Step::Site, instruction.offset};
  if (!begin_asset(asset, scope.at(0, &trail), moment, &outer)) return;
  ByteReader params(instruction.body);
  for (uint32_t i = base; i < stack_.size(); ++i) set_param(params.varint(), stack_[i]);
  stack_.truncate(base);
  run_asset(base);
  globals_.truncate(use_.globals);
  if (!failed()) global_index_.truncate(use_.globals);
  enter(outer);
  if (failed()) return;
  const Value model = stack_.back();
  stack_.truncate(base + asset.output_count);
  workshop_.graph.set_origin(instruction.offset);
  for (uint32_t i = base; i < stack_.size() && !failed(); ++i) {
    const Color sized = stretch(workshop_.graph, workshop_.store.color(stack_[i]), {asset.width, asset.height, true});
    stack_[i] = joined(workshop_.store.make(sized), stack_[i].sources);
  }
  if (asset.has_mesh()) replace(stack_.size(), model);
  if (!failed()) replace(base, record(instruction, base));
}

Instruction Interpreter::definition_of(const Value& block) const {
  ByteReader reader = program_->reader_at(block.code);
  return program_->decode(reader);
}

// The block is at `base`. Its body sees its arguments, and above them what it captured.
void Interpreter::run_block(uint32_t base, const Scope& scope) {
  const Value block = stack_[base];
  if (block.tag != Tag::Block) return mismatch();
  const Instruction made = definition_of(block);
  if (made.index + 1 != stack_.size() - base) return mismatch();
  steps_ += block.count;
  for (uint32_t i = 0; i < block.count; ++i) replace(stack_.size(), workshop_.store.item(block, i));
  Scope inner = scope;
  inner.control = workshop_.draws.join(scope.control, block.sources);
  run_body(made.body, base, inner);
  if (!failed()) stack_.back() = joined(stack_.back(), block.sources);
}

Value Interpreter::text(Bytes letters) {
  const Value list = workshop_.store.reserve(Tag::List, static_cast<uint32_t>(letters.size()));
  for (uint32_t i = 0; i < list.count; ++i)
    workshop_.store.item(list, i) = Store::make(static_cast<float>(letters.begin[i]));
  return list;
}

Value Interpreter::record(const Instruction& instruction, uint32_t base) {
  ByteReader ids(instruction.second);
  for (uint32_t i = base; i < stack_.size(); ++i) stack_[i].field = static_cast<uint16_t>(ids.varint());
  return workshop_.store.compound(Tag::Record, stack_.begin() + base, stack_.size() - base);
}

// A record that stands for its first field also has that one's channels.
Value Interpreter::field(const Value& of, uint32_t id) {
  const Value own = workshop_.store.field(of, id);
  if (own.given()) return joined(own, of.sources);
  const Value first = first_field(workshop_, of);
  return joined(workshop_.store.field(first, id), first.sources);
}

Value Interpreter::index(const Value& list, const Value& position) {
  if (list.tag != Tag::List) return {};
  const Sources sources = workshop_.draws.join(list.sources, position.sources);
  if (list.count == 0) return empty_list(workshop_);
  const auto at =
      static_cast<uint32_t>(clamp(position.number(), 0, static_cast<float>(list.count - 1)).number() + 0.5F);
  return joined(workshop_.store.item(list, at), sources);
}

Value Interpreter::as_number(const Value& value) {
  const Value number = first_field(workshop_, value);
  if (number.is_number()) return number;
  mismatch();
  return Store::make(0);
}

Value Interpreter::joined(Value value, Sources sources) {
  value.sources = workshop_.draws.join(value.sources, sources);
  return value;
}

void Interpreter::replace(uint32_t base, const Value& value) {
  if (!value.given()) return mismatch();
  if (base == kMaxValues)
    workshop_.heap.error.fail(Status::OverMemoryBudget, "the recipe holds more than % values", digits(kMaxValues));
  stack_.truncate(base);
  if (!failed()) stack_.push(value);
}

void Interpreter::mismatch() { malformed(workshop_.heap.error, offset_, "a value of the wrong kind"); }

}  // namespace leaven::vm
