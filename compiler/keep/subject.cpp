#include "compiler/keep/subject.hpp"

#include "compiler/syntax/constant.hpp"
#include "formats/files/file_io.hpp"
#include "formats/hash.hpp"
#include "vm/kernels/kernels.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler::keep {
namespace {

// Looking at a draw takes steps of its own.
constexpr uint64_t kMoreSteps = 4;

}  // namespace

Subject::Subject(const Routine& asset)
    : linked_(link_alone(asset)), labels_(linked_), heap_{kMalloc, {}}, program_(heap_), machine_(kMalloc) {
  const vm::StandardFloats floats;
  const std::vector<uint8_t>& bytes = linked_.payload.bytes;
  if (!program_.load({bytes.data(), bytes.data() + bytes.size()}, vm::kOperatorTable))
    throw Failure(heap_.error.message);
}

std::vector<vm::Setting> Subject::settings(const std::vector<Line>& lines, Diagnostics& diagnostics) const {
  std::vector<std::string_view> names;
  for (uint32_t i = 0; i < asset().param_count; ++i)
    names.push_back(linked_.routines[program_.param(asset(), i)]->name());
  std::vector<vm::Setting> settings;
  for (const Line& line : lines) {
    const auto index = static_cast<uint32_t>(std::find(names.begin(), names.end(), line.name) - names.begin());
    if (index == names.size()) {
      diagnostics.error(line.span, fmt::format("`{}` has no param `{}`{}", program_.name(asset().name), line.name,
                                               suggest_or_list(line.name, names, "it has")));
      continue;
    }
    vm::Setting setting = {program_.param(asset(), index)};
    const vm::Routine& param = program_.routines()[setting.routine];
    const bool color = param.kind == RoutineKind::ColorParam;
    const std::optional<Constant> given = constant_in(line.text, asset().width);
    if (!given || given->color != color) {
      diagnostics.error(line.value_span,
                        fmt::format("`{}` takes a {}, written out", line.name, color ? "colour" : "number"));
    } else if (given->value[0] < param.low || given->value[0] > param.high) {
      diagnostics.error(line.value_span, fmt::format("`{}` must be from {} to {}", line.name, param.low, param.high));
    } else {
      std::copy_n(given->value, 4, setting.value);
      settings.push_back(setting);
    }
  }
  return settings;
}

vm::Variant Subject::variant(const Choice& choice, vm::Keeper& keeper) const {
  vm::Variant variant = {program_.routines().size() - 1, choice.seed, choice.settings.data(),
                         static_cast<uint32_t>(choice.settings.size())};
  variant.keeper = &keeper;
  return variant;
}

bool Subject::expand(const vm::Variant& variant, uint32_t width, uint32_t height,
                     const std::vector<vm::OutputTarget>& targets) {
  vm::Options options;
  options.simd = vm::best_simd();
  options.budget.steps *= kMoreSteps;
  return machine_.expand(program_, variant, width, height, targets.data(), static_cast<uint32_t>(targets.size()),
                         options);
}

bool Subject::run(const Choice& choice, vm::Keeper& keeper) {
  vm::Variant frame = variant(choice, keeper);
  for (; frame.animation < std::max(asset().animation_count, 1U); ++frame.animation, frame.settled = true) {
    if (!expand(frame)) return false;
  }
  return true;
}

void Replay::begin_round() {
  used_ = {};
  drew_lists = false;
}

vm::Value Replay::build(vm::Call& call) {
  if (is_modified(call)) return build_list(call);
  if (const auto known = known_.draws.find(call.id()); known != known_.draws.end()) {
    call.fix(known->second.bits);
  } else if ((call.trail().index & vm::kTimed) != 0) {
    timed_[call.id()] = {call.key(), call.pin()};
  }
  return draw(call, 0);
}

vm::Value Replay::draw(vm::Call& call, uint64_t salt) {
  if (salt != 0) call.fix(combine(salt, call.drawn_bits()));
  const vm::Value value = call.op().build(call);
  if (call.has_drawn()) used_.draws[call.id()] = {call.key(), call.drawn_bits()};
  return value;
}

vm::Value Replay::build_list(vm::Call& call) {
  if (const auto known = known_.lists.find(call.id()); known != known_.lists.end()) {
    std::vector<vm::ListedModifier> modifiers = known->second;
    vm::ModifierList list = {vm::ModifierList::Use::Trust, modifiers.data(), static_cast<uint32_t>(modifiers.size())};
    return give_list(call, list);
  }
  std::vector<vm::ListedModifier> room(kMaxModifiers);
  vm::ModifierList list = {vm::ModifierList::Use::Record, room.data()};
  drew_lists = true;
  return give_list(call, list);
}

vm::Value Replay::give_list(vm::Call& call, vm::ModifierList& list) {
  const vm::Argument kinds = call.argument(1);
  vm::Sources rules = call.argument(2).value().sources;
  for (uint32_t kind = 0; kind < kinds.size(); ++kind) rules |= kinds[kind].value().sources;
  if ((rules & vm::kTimed) != 0) timed_list = call.trail().offset;
  call.fix(&list);
  const vm::Value value = call.op().build(call);
  used_.lists[call.id()].assign(list.entries, list.entries + list.count);
  return value;
}

Snapshot Replay::take_snapshot(vm::Draws& draws) {
  draws.freeze();
  for (const auto& [id, where] : timed_) {
    vm::Sources ignored = 0;
    used_.draws.try_emplace(id, Snapshot::Drawn{where.first, draws.draw(where.first, where.second, ignored), true});
  }
  for (const auto& [id, drawn] : known_.draws) {
    if (drawn.unseen) used_.draws.try_emplace(id, drawn);
  }
  return std::move(used_);
}

std::string complaint_in(const vm::Error& error) {
  std::string message = error.message;
  if (error.status != vm::Status::Unsatisfied) return message;
  const std::string place = fmt::format(" at byte {}", error.offset);
  if (const size_t at = message.find(place); at != std::string::npos) message.erase(at, place.size());
  return message.substr(message.find(": ") + 2);
}

}  // namespace leaven::compiler::keep
