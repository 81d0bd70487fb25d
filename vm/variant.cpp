// The interpreter's outer loop: runs an asset until its constraints hold, and then gives a frame and its exports.
#include "vm/interpreter.hpp"

namespace leaven::vm {

bool Interpreter::run(const Program& program, const Variant& variant, uint32_t only_param) {
  program_ = &program;
  variant_ = variant;
  steps_ = 0;
  workshop_.graph.take_effort();
  const Routine& asset = program.routines()[variant.asset];
  workshop_.graph.set_step_budget(workshop_.options.budget.steps);
  const bool first_frame = variant.animation == 0 && variant.frame == 0 && variant.direction == 0;
  if (!variant.settled) {
    workshop_.draws.begin_variant(asset.constrained || only_param != kNone || variant.keeper != nullptr);
    if (asset.constrained && variant.tile != 0) {  // the draws that tiles share must stay as they are without a tile
      variant_.tile = 0;
      if (!settle(only_param)) return false;
      workshop_.draws.hold_attempts();
      variant_.tile = variant.tile;
    }
    if ((asset.constrained || first_frame) && !settle(only_param)) return false;
    if (first_frame && at_first_frame_) return true;
  }
  workshop_.draws.freeze();
  attempt(moment_of(variant.animation, variant.frame, variant.direction), kNone);
  return !failed();
}

Moment Interpreter::moment_of(uint32_t animation, uint32_t frame, uint32_t direction) const {
  const Routine& asset = program_->routines()[variant_.asset];
  const float angle = 2 * kPi * (static_cast<float>(direction) / static_cast<float>(asset.direction_count));
  if (frame == 0) return {animation, 0, 0, angle};
  const Animation& playing = program_->animation(asset, animation);
  const uint32_t steps = playing.frames - (playing.loop == Loop::Repeat ? 0 : 1);
  return {animation, static_cast<float>(frame) / static_cast<float>(steps), static_cast<float>(frame) / playing.rate,
          angle};
}

void Interpreter::attempt(const Moment& moment, uint32_t only_param) {
  broken_ = kNoOffset;
  workshop_.graph.clear(program_->reader_at(0).position());
  workshop_.store.clear();
  workshop_.forget_crowd();
  workshop_.archive.begin_attempt(workshop_.options.budget.memory, steps_ == 0 && !variant_.settled, variant_.seed);
  if (moment.progress == 0) workshop_.outlines_move = false;
  workshop_.draws.begin_attempt();
  stack_.truncate(0);
  globals_.truncate(0);
  global_index_.clear();
  if (begin_asset(program_->routines()[variant_.asset], {variant_.seed}, moment))
    only_param == kNone ? run_asset(0) : run_global(only_param);
}

// No `require` depends on time, but an outline may move, or belong to one animation or direction.
void Interpreter::try_views(uint32_t only_param) {
  const Routine& asset = program_->routines()[variant_.asset];
  constraints_vary_ = 0;
  if (variant_.keeper != nullptr) variant_.keeper->begin_round();
  in_first_frame_ = true;
  attempt({}, only_param);
  in_first_frame_ = false;
  at_first_frame_ = true;
  if (!asset.constrained || only_param != kNone || variant_.first_view_only) return;
  for (uint32_t direction = 0; direction < asset.direction_count; ++direction) {
    if (direction == 0 || (constraints_vary_ & kByDirection) != 0) try_frames(direction);
  }
}

// This stops at a frame that fails. The very first has been tried.
void Interpreter::try_frames(uint32_t direction) {
  const Routine& asset = program_->routines()[variant_.asset];
  for (uint32_t animation = 0; animation == 0 || animation < asset.animation_count; ++animation) {
    if (animation > 0 && (constraints_vary_ & kByFrame) == 0) return;
    const uint32_t frames = asset.animation_count == 0 ? 1 : program_->animation(asset, animation).frames;
    for (uint32_t frame = animation == 0 && direction == 0 ? 1 : 0; frame < frames; ++frame) {
      if (failed() || broken_ != kNoOffset) return;
      if (frame > 0 && !workshop_.outlines_move) break;
      attempt(moment_of(animation, frame, direction), kNone);
      at_first_frame_ = false;
    }
  }
}

bool Interpreter::settle(uint32_t only_param) {
  constexpr uint32_t kLongestComplaint = 160;
  for (attempts_ = 1;; ++attempts_) {
    const uint32_t last_broken = broken_;
    const char* last_complaint = complaint_;
    try_views(only_param);
    Error& error = workshop_.heap.error;
    if (error.status == Status::OverWorkBudget && attempts_ > 1) {  // the retries used it up
      error = {};
      broken_ = last_broken;
      char pattern[kLongestComplaint] = {};
      uint32_t length = 0;
      for (const char* text : {last_complaint, "; then the budget ran out"}) {
        while (*text != 0 && length + 1 < kLongestComplaint) pattern[length++] = *text++;
      }
      return unsatisfied(pattern);
    }
    if (failed() || broken_ == kNoOffset) return !failed();
    if (attempts_ == kMaxAttempts) return unsatisfied(complaint_);
    workshop_.draws.redraw_failed_groups();
  }
}

bool Interpreter::unsatisfied(const char* pattern) {
  Error& error = workshop_.heap.error;
  if (!failed()) error.offset = broken_;
  return error.fail(Status::Unsatisfied, pattern, digits(variant_.seed), digits(broken_), digits(attempts_));
}

void Interpreter::require(const Value& condition, const Scope& scope) {
  const bool held = condition.number() != 0;
  const Observer& observer = workshop_.options.observer;
  if (observer.tested != nullptr) observer.tested(observer.user, offset_, held);
  const Sources sources = workshop_.draws.join(condition.sources, scope.control);
  if ((sources & kTimed) != 0) {
    workshop_.heap.error.fail(
        Status::BadArgument,
        "a `require` may not depend on the frame, the animation or the direction, since all share their draws");
    return;
  }
  constrain(sources, scope.pin, held,
            sources == 0 ? "seed %: the `require` at byte % fails, and depends on no draw that could be tried again"
                         : "seed %: the `require` at byte % still fails after % attempts");
}

void Interpreter::constrain(Sources sources, uint64_t pin, bool held, const char* complaint) {
  if (workshop_.draws.frozen()) return;
  if (!held && (broken_ == kNoOffset || sources == 0)) {
    broken_ = offset_;
    complaint_ = complaint;
  }
  if (sources != 0) {
    workshop_.draws.constrain(sources, pin, held);
  } else if (!held) {
    unsatisfied(complaint);
  }
}

// What is left out leaves an Absent in its place, so the rest find their operands where they expect them.
void Interpreter::run_excerpt(const Scope& scope) {
  const Routine& asset = *use_.asset;
  const uint8_t* needed = excerpt_;
  ++depth_;
  for (ByteReader reader(asset.code); !reader.done() && charge(1);) {
    const Instruction instruction = program_->decode(reader);
    offset_ = instruction.offset;
    if (*needed++ != 0) {
      execute(instruction, scope);
    } else {
      stack_.truncate(stack_.size() - instruction.pops);
      stack_.push({});
    }
  }
  --depth_;
  for (uint32_t i = 0; i < asset.export_count && !failed(); ++i) {
    const Export& entry = program_->exported(asset, i);
    const Value given = stack_[stack_.size() - asset.result_count() + asset.output_count + i];
    Value& value = stack_[asset.output_count + i] =
        entry.kind == ExportKind::Quota ? first_field(workshop_, given) : Value{};
    if (entry.kind == ExportKind::Quota && !check_export(entry, value)) mismatch();
  }
}

bool Interpreter::check_export(const Export& entry, Value& value) {
  if (entry.kind == ExportKind::Choice)
    value.term = floor(clamp(as_number(value).number(), 0, static_cast<float>(entry.option_count - 1))).term;
  if (entry.kind == ExportKind::Quota && value.is_number()) {
    value.term.value = value.number() != 0 ? 1 : 0;
    if ((value.sources & kTimed) != 0 && use_.asset == &program_->routines()[variant_.asset]) {
      return workshop_.heap.error.fail(
          Status::BadArgument,
          "the quota `%` may not depend on the frame, the animation or the direction, since it counts whole variants",
          word(program_->name(entry.name)));
    }
  }
  const bool fits = entry.kind == ExportKind::Point ? value.tag == Tag::List && value.count == 2
                                                    : entry.kind == ExportKind::Color && value.tag == Tag::Color;
  if (!fits) return entry.kind != ExportKind::Point && value.is_number();
  for (uint32_t i = 0; i < value.count; ++i) {
    if (!first_field(workshop_, workshop_.store.item(value, i)).is_number()) return false;
  }
  return true;
}

void Interpreter::exported(uint32_t index, float value[4]) const {
  const Routine& asset = *use_.asset;
  const Value& given = stack_[asset.output_count + index];
  const bool color = program_->exported(asset, index).kind == ExportKind::Color;
  for (uint32_t i = 0; i < 4; ++i) {
    float number = i == 0 ? given.number() : 0;
    if (color) number = workshop_.store.field(given, static_cast<uint32_t>(Field::r) + i).number();
    if (given.tag == Tag::List && i < 2) number = first_field(workshop_, workshop_.store.item(given, i)).number();
    value[i] = number == number ? clamp(number, -kUnlimited, kUnlimited).number() + 0.0F : 0;
  }
}

}  // namespace leaven::vm
