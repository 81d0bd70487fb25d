// The body of an asset: its outputs, exports, animations and settings.
#include "compiler/lower/lowerer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace leaven::compiler {

void Lowerer::lower_asset() {
  const Syntax& body = (*routine_.syntax)[0];
  const size_t count = routine_.outputs.size();
  const bool complete =
      std::none_of(body.children.begin(), body.children.end(), [](const Syntax& s) { return s.form == Form::Broken; });
  if (count == 0 && complete)
    fail(routine_.syntax->name,
         fmt::format("`{}` has no output; add a line such as `out color = ...`", routine_.name()));
  if (count > kMaxOutputs)
    fail(routine_.syntax->name, fmt::format("an asset may have at most {} outputs", kMaxOutputs));

  for (const Syntax& statement : body.children) {
    if (statement.form == Form::Animation) declare_animation(statement);
  }

  if (routine_.is_crowd()) declare_cast();

  // Under `seed:` the outputs come out of a body, and a body gives one value.
  const auto is_seed = [](const Syntax& statement) { return statement.form == Form::Seed; };
  const auto seed = std::find_if(body.children.begin(), body.children.end(), is_seed);
  const auto missing_mesh = [&] {
    return complete ? fail(routine_.syntax->name, fmt::format("`{}` needs a line `out mesh = ...`", routine_.name()))
                    : broken();
  };
  const auto lower_all = [&] {
    top_ = region_;
    Node* model = nullptr;
    for (auto next = body.children.begin(); next != body.children.end(); ++next) {
      if (next != seed) asset_statement(*next, model);
    }
    if (routine_.has_mesh() && model == nullptr) model = missing_mesh();
    if (model != nullptr) exports_.push_back(model);
    warn_of_lost_changes();
    if (model != nullptr && outputs_.empty()) outputs_.push_back(call_standard("portrait", {model}));
    if (routine_.is_crowd()) outputs_.push_back(ground());  // which is dropped again if it has an `out color`
    outputs_.resize(std::min(count, outputs_.size()));
    for (const Probe& probe : routine_.probes) add_probe(probe);
    outputs_.insert(outputs_.end(), exports_.begin(), exports_.end());
  };
  if (seed == body.children.end()) {
    lower_all();
  } else {
    Node* packed = seeded((*seed)[0], [&] {
      lower_all();
      return add({Code::List, seed->span, outputs_});
    });
    for (size_t i = 0; i < outputs_.size(); ++i)
      outputs_[i] = add({Code::Index, outputs_[i]->span, {packed, number(static_cast<float>(i), seed->span)}});
  }
  region_->results = outputs_;
}

void Lowerer::asset_statement(const Syntax& line, Node*& model) {
  const Scoped current(statement_, &line);
  if (line.form == Form::Output) {
    bind(line);
    if (routine_.has_mesh() && line.text() == "mesh") {
      model = as_one_mesh(local("mesh")->node, line[0].span);
    } else {
      outputs_.push_back(local(line.text())->node);
    }
  } else if (line.form == Form::Export) {
    export_value(line);
  } else if (!asset_setting(line)) {
    statement(line);
  }
}

// A list of meshes, or another asset, becomes the one value that the VM expects.
Node* Lowerer::as_one_mesh(Node* given, const Span& span) {
  const bool sure = given->op != nullptr && given->op->result == Result::Mesh;
  return sure ? given : apply("pose", span, {given});
}

Node* Lowerer::call_standard(std::string_view function, const std::vector<Node*>& arguments) {
  const Span& span = routine_.syntax->name;
  const Callee callee = {span, nullptr, modules_.standard_function(function)};
  Matched matched = match(callee, nullptr, {});
  for (size_t i = 0; i < arguments.size(); ++i) matched.slots[i] = {{nullptr, arguments[i], span}};
  return call_function(callee, matched);
}

// The lines that stand for the whole asset, wherever they are written.
bool Lowerer::asset_setting(const Syntax& syntax) {
  const bool style = syntax.form == Form::Name && (syntax.text() == "crisp" || syntax.text() == "snap");
  if (!style && syntax.form != Form::Animation && syntax.form != Form::Directions)
    return syntax.form == Form::Size || syntax.form == Form::Param;
  if ((routine_.flags & kSprite) == 0)
    fail(syntax.span, "this belongs in a `sprite` or `mesh`, and not in a `texture`");
  if (routine_.is_crowd() && !style)
    fail(syntax.span, "this belongs in the `sprite` or `mesh` that is a group's `look`");
  if (style) routine_.flags |= kSnapped | (syntax.text() == "crisp" ? kCrisp : 0);
  if (syntax.form == Form::Directions) set_directions(syntax[0]);
  return true;
}

void Lowerer::set_directions(const Syntax& given) {
  const float count = literal_number(given).value_or(0);
  if (count < 1 || count > kMaxDirections || count != std::floor(count)) {
    fail(given.span, fmt::format("`directions` is a whole number from 1 to {}, written out", kMaxDirections));
  } else if (count > 1) {
    routine_.directions = static_cast<uint32_t>(count);
    routine_.flags |= kTurned;
  }
}

void Lowerer::declare_animation(const Syntax& syntax) {
  if (routine_.animations.size() == kMaxAnimations)
    fail(syntax.name, fmt::format("a sprite may have at most {} animations", kMaxAnimations));
  if (syntax.text() == "all") fail(syntax.name, "`--animation all` means every animation; choose another name");
  routine_.flags |= kAnimated;
  AnimationInfo& animation = routine_.animations.emplace_back();
  animation.name = syntax.text();
  const Names labels = {"frames", "rate", "mode"};
  std::set<std::string_view> given;
  for (size_t i = 0; i < syntax.children.size(); ++i) {
    const std::string_view label = syntax[i].text().empty() && i < labels.size() ? labels[i] : syntax[i].text();
    if (std::find(labels.begin(), labels.end(), label) == labels.end()) {
      fail(syntax[i].span, "an animation has no such setting" + suggest_or_list(label, labels, "it has"));
    } else if (!given.insert(label).second) {
      fail(syntax[i].span, fmt::format("`{}` is given twice", label));
    } else {
      set_animation(animation, label, syntax[i][0]);
    }
  }
  if (!given.contains("frames"))
    fail(syntax.name, fmt::format("`{0}` needs its `frames`, as in `animation {0}(frames: 8)`", syntax.text()));
}

// These go into the pack's header, so they are the same for every seed.
void Lowerer::set_animation(AnimationInfo& animation, std::string_view label, const Syntax& given) {
  const float number = literal_number(given).value_or(0);
  if (label == "frames") {
    if (number >= 1 && number <= kMaxFrames && number == std::floor(number)) {
      animation.frames = static_cast<uint32_t>(number);
    } else {
      fail(given.span, fmt::format("`frames` is a whole number from 1 to {}, written out", kMaxFrames));
    }
  } else if (label == "rate") {
    animation.rate = number;
    if (number < kSlowestRate || number > kFastestRate)
      fail(given.span,
           fmt::format("`rate` is the frames a second, from {} to {}, written out", kSlowestRate, kFastestRate));
  } else {
    const Names modes = {"loop", "once", "ping_pong"};
    const auto mode = std::find(modes.begin(), modes.end(), given.text());
    animation.loop = static_cast<Loop>(mode - modes.begin());
    if (mode == modes.end()) fail(given.span, "this is no mode" + suggest_or_list(given.text(), modes, "they are"));
  }
}

void Lowerer::export_value(const Syntax& syntax) {
  if (routine_.exports.size() == kMaxExports)
    fail(syntax.name, fmt::format("an asset may have at most {} exports", kMaxExports));
  bind(syntax);
  const Local& bound = *local(syntax.text());
  routine_.flags |= kExports;
  ExportInfo entry = {syntax.text()};
  if (syntax.children.size() > 1) {
    entry.kind = ExportKind::Quota;
    entry.share = literal_number(syntax[1]).value_or(-1);
    if (entry.share != 0 && !(entry.share * kWholeShare > 0.99F && entry.share <= 1))
      fail(syntax[1].span, "a quota's share is 0% or from 0.0001% to 100%, written out");
    if (bound.choose != nullptr) fail(syntax[0].span, "a quota needs a condition; test for one option with `is`");
  } else if (syntax.text() == "anchor") {
    entry.kind = ExportKind::Anchor;
    for (const Syntax& part : syntax[0].form == Form::List ? Statements(syntax[0].children) : Statements()) {
      if (part.literal.suffix == Suffix::Pixels)
        fail(part.span, "an anchor is measured in pixels already; leave out the `px`");
    }
    const auto is_share = [](const Syntax& part) { return literal_number(part) == 0.5F; };
    if (syntax[0].form == Form::List && std::any_of(syntax[0].children.begin(), syntax[0].children.end(), is_share))
      diagnostics_.warning(syntax[0].span, "an anchor is in pixels from the top left, and not a share of the size");
  } else if (bound.choose != nullptr) {
    entry.kind = ExportKind::Choice;
    for (const Syntax& option : bound.choose->children) entry.options.push_back(option.text());
  }
  exports_.push_back(entry.kind == ExportKind::Choice ? bound.chosen : bound.node);
  routine_.exports.push_back(std::move(entry));
}

// `out` takes a name's value at that line, so a later change that nothing reads was meant for the output.
void Lowerer::warn_of_lost_changes() {
  std::vector<bool> used(routine_.nodes.size());
  for (const Node* output : outputs_) used[output->id] = true;
  for (const Node* exported : exports_) used[exported->id] = true;
  for (const Node& node : routine_.nodes) {
    for (const Node* operand : node.in) used[operand->id] = true;
    for (const Region* body : node.bodies) used[body->results[0]->id] = true;
  }
  for (const std::string_view setting : {"crisp", "snap", "anchor", "directions"}) {
    const Local* named = (routine_.flags & kSprite) != 0 ? local(setting) : nullptr;
    if (named != nullptr && !used[named->node->id] && named->node->origin != Origin::Broken)
      diagnostics_.warning(
          named->node->statement->span,
          fmt::format("this only names a value; to set the sprite's `{}`, leave out the `=`", setting));
  }
  for (const OutputInfo& output : routine_.outputs) {
    if (local(output.name) == nullptr || outputs_.empty()) continue;
    const Node& last = *local(output.name)->node;
    if (used[last.id] || last.origin == Origin::Broken) continue;
    diagnostics_.warning(
        last.statement->span,
        fmt::format("this changes `{0}` after its `out`, so the output misses it; move `out {0}` below", output.name));
  }
}

}  // namespace leaven::compiler
