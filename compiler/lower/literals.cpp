// What can be said of an argument from how it is written.
#include "compiler/lower/embedding.hpp"
#include "compiler/lower/lowerer.hpp"
#include "formats/life_rule.hpp"

#include <fmt/core.h>

#include <cmath>

namespace leaven::compiler {
namespace {

std::string limits_text(const manifest::Param& param) {
  const ParamSpec& spec = param.spec;
  if (param.unit == manifest::Unit::Angle)
    return fmt::format("{:g}deg to {:g}deg", spec.low / kDegree, spec.high / kDegree);
  return fmt::format("{} to {}", spec.low, spec.high);
}

uint32_t largest_sample(const Node& art) {
  const PictureData data = data_of(art);
  uint32_t largest = 0;
  for (uint32_t i = 0; i < data.width * data.height; ++i) largest = std::max(largest, data.sample(i));
  return largest;
}

bool is_rule(std::string_view text) {
  LifeRule rule;
  for (const char letter : text) rule.read(letter);
  return rule.valid();
}

// The parts of a formula that are in the same unit as the whole.
std::vector<const Syntax*> alike_in(const Syntax& formula) {
  std::vector<const Syntax*> parts;
  const auto take_from = [&](size_t first) {
    for (size_t i = first; i < formula.children.size(); ++i) parts.push_back(&formula[i]);
  };
  switch (formula.form) {
    case Form::Prefix:
    case Form::Range:
    case Form::Spread:
    case Form::List:
    case Form::Choose:
    case Form::Arguments: take_from(0); break;
    case Form::If: take_from(1); break;
    case Form::Block: take_from(formula.children.size() - 1); break;
    case Form::Option: take_from(formula.alias_text().empty() ? 0 : 1); break;
    case Form::Argument: take_from(formula.text().empty() ? 0 : 1); break;
    case Form::Chain: {
      const std::string_view called = formula.children.size() == 2 ? formula[0].text() : "";
      if (called == "keyframes" || called == "pick" || called == "mix") take_from(1);
      break;
    }
    case Form::Infix:
      if (formula.children.size() != 2 || formula[1].text() != "*") break;
      if (formula[0].span.text() == "progress") parts.push_back(&formula[1].children.front());
      if (formula[1][0].span.text() == "progress") parts.push_back(&formula.children.front());
      break;
    default: break;
  }
  return parts;
}

bool has_ends(const Syntax& syntax) { return syntax.form == Form::Range || syntax.form == Form::Spread; }

// That of a number, with or without a sign.
Suffix suffix_of(const Syntax& syntax) {
  if (syntax.form == Form::Prefix && syntax.text() != "not") return suffix_of(syntax[0]);
  return syntax.form == Form::Number ? syntax.literal.suffix : Suffix::None;
}

// How far from zero a number without a unit is. For anything else it is 0.
float bare_size(const Syntax& syntax) {
  return suffix_of(syntax) == Suffix::None ? std::abs(literal_number(syntax).value_or(0)) : 0;
}

// A number, range or spread as it would be written with the unit on each number that needs it.
std::string with_unit(const Syntax& syntax, std::string_view unit) {
  if (!has_ends(syntax)) return fmt::format("{}{}", syntax.span.text(), unit);
  const auto end = [&](size_t side) {
    return fmt::format("{}{}", syntax[side].span.text(), bare_size(syntax[side]) > 0 ? unit : "");
  };
  return end(0) + (syntax.form == Form::Range ? ".." : " ~ ") + end(1);
}

// A number without a unit that is over a full turn, or the range or spread that it is an end of.
// Inside a formula it may be 7, since `0..7` is short for any angle.
const Syntax* meant_in_degrees(const Syntax& formula, float most = 2 * kPi + 0.01F) {
  if (literal_number(formula)) return bare_size(formula) > most ? &formula : nullptr;
  for (const Syntax* part : alike_in(formula)) {
    if (const Syntax* found = meant_in_degrees(*part, 7)) return found == part && has_ends(formula) ? &formula : found;
  }
  return nullptr;
}

std::string in_radians(const Syntax& bare) {
  return fmt::format("an angle without a unit is in radians; did you mean `{}`?", with_unit(bare, "deg"));
}

const Syntax* written_in_px(const Syntax& formula) {
  if (formula.literal.suffix == Suffix::Pixels) return &formula;
  for (const Syntax* part : alike_in(formula)) {
    if (const Syntax* found = written_in_px(*part)) return found;
  }
  return nullptr;
}

// A term or factor that is a quarter, half or whole turn in degrees, but has no unit.
const Syntax* bare_turn_in(const Syntax& formula) {
  const std::string_view text = formula.span.text();
  if (literal_number(formula)) return text == "90" || text == "180" || text == "360" ? &formula : nullptr;
  if (formula.form == Form::Chain || text.find("deg") != std::string_view::npos ||
      text.find("pi") != std::string_view::npos)
    return nullptr;
  for (const Syntax& child : formula.children) {
    if (const Syntax* found = bare_turn_in(child)) return found;
  }
  return nullptr;
}

}  // namespace

// Calls that are sound as they stand, but that a habit from elsewhere more likely explains.
void Lowerer::check_habits(const OperatorInfo& op, const Matched& matched) {
  const auto written = [&](size_t slot) {
    return matched.slots[slot].empty() ? nullptr : matched.slots[slot][0].syntax;
  };
  const auto is_literal = [&](size_t slot) { return written(slot) != nullptr && literal_number(*written(slot)); };
  if (op.name == "smoothstep" && is_literal(0) && is_literal(1) && written(2) != nullptr && !is_literal(2)) {
    diagnostics_.warning(
        written(2)->span,
        fmt::format("the value comes first, unlike in GLSL; did you mean `.smoothstep({}, {})` of this?",
                    written(0)->span.text(), written(1)->span.text()));
  }
  const bool wave = (op.name == "sin" || op.name == "cos") && written(0) != nullptr;
  if (const Syntax* bare = wave ? bare_turn_in(*written(0)) : nullptr)
    diagnostics_.warning(bare->span, in_radians(*bare));
}

// People write `5..30deg` and mean both ends. A fraction beside a unit is likely meant, and so is `1..150%`.
void Lowerer::check_ends(const Syntax& ends) {
  for (const size_t side : {0, 1}) {
    const float bare = bare_size(ends[side]);
    const Suffix other = suffix_of(ends[1 - side]);
    const char* unit = nullptr;
    if (other == Suffix::Degrees && bare >= 1) unit = "deg";
    if (other == Suffix::Pixels && (side == 0 || ends.form == Form::Spread ? bare >= 1 : bare > 1)) unit = "px";
    if (other == Suffix::Percent && bare > 1 && side == 0 && ends.form == Form::Range) unit = "%";
    if (unit != nullptr)
      fail(ends.span, fmt::format("each number needs its own unit; did you mean `{}`?", with_unit(ends, unit)));
  }
}

void Lowerer::check_literal(const manifest::Param& param, const Syntax& syntax) {
  const auto outside = [&](const Syntax& part) {
    const std::optional<float> number = literal_number(part);
    return number && (*number < param.spec.low || *number > param.spec.high);
  };
  if (param.unit == manifest::Unit::Angle) {
    const Syntax* bare = outside(syntax) && is_digit(syntax.span.text().back()) ? &syntax : meant_in_degrees(syntax);
    if (bare != nullptr) {
      fail(bare->span, in_radians(*bare));
      return;
    }
  }
  if (syntax.form == Form::Text && param.unit == manifest::Unit::Rule && !is_rule(syntax.text()))
    fail(syntax.span, kRuleAdvice);
  if (syntax.form == Form::List && (param.spec.type == ParamType::Numbers || param.spec.type == ParamType::Points)) {
    for (const Syntax& item : syntax.children) check_literal(param, item);
  }
  if (syntax.form == Form::Range && (outside(syntax[0]) || outside(syntax[1]))) {
    diagnostics_.warning(syntax.span, fmt::format("`{}` goes from {}, so part of this range is clamped", param.name,
                                                  limits_text(param)));
  }
  if (const Syntax* length = param.unit == manifest::Unit::Pixels ? written_in_px(syntax) : nullptr)
    fail(length->span, "a part is measured in pixels already; leave out the `px`");
  const std::optional<float> number = literal_number(syntax);
  if (!number) return;
  const bool bare = is_digit(syntax.span.text().back());
  if (param.unit == manifest::Unit::Channel && *number > 16) {
    diagnostics_.warning(syntax.span,
                         fmt::format("a channel runs from 0 to 1; did you mean `{} / 255`?", syntax.span.text()));
  }
  if (outside(syntax)) {
    const bool pixels = param.unit == manifest::Unit::Length && bare && *number > 0;
    fail(syntax.span,
         fmt::format(
             "`{}` must be from {}{}{}", param.name, limits_text(param), decimal_comma_hint(syntax.span),
             pixels ? fmt::format("; a length is a fraction of the width, so did you mean `{}px`?", syntax.span.text())
                    : ""));
  } else if (is_whole(param.spec.type) && *number != std::floor(*number)) {
    fail(syntax.span, fmt::format("`{}` must be a whole number", param.name));
  }
}

// A parameter whose default is in degrees is an angle, and gets the same care as an operator's. In the standard
// library, the name says so too, and two functions measure in a part's pixels.
void Lowerer::check_unit(const Routine& function, const Syntax& parameter, const Syntax* given) {
  const std::string_view word = parameter.text();
  const bool by_name =
      function.module->standard && (word == "angle" || word == "yaw" || word == "pitch" || word == "roll");
  if (given != nullptr && (by_name || (!parameter.children.empty() && parameter[0].span.text().ends_with("deg"))))
    check_literal(manifest::number("", "").angle(), *given);
  if (given != nullptr && function.module->standard && (function.name() == "disc" || function.name() == "row"))
    check_literal(manifest::number("", "").pixels(), *given);
}

// A list of numbers, such as weights, goes with the list before it.
void Lowerer::check_list_lengths(const Node& call) {
  for (size_t i = 1; i < call.in.size(); ++i) {
    const manifest::Param& param = call.op->params[call.params[i]];
    const Node& numbers = *call.in[i];
    const Node& items = *call.in[i - 1];
    if (items.code == Code::Data && numbers.code == Code::List && largest_sample(items) > numbers.in.size()) {
      fail(numbers.span, fmt::format("the rows use colour {}, and `{}` has {}", largest_sample(items), param.name,
                                     numbers.in.size()));
    }
    if (param.spec.type != ParamType::Numbers || param.unit != manifest::Unit::None || numbers.code != Code::List ||
        items.code != Code::List)
      continue;
    if (numbers.in.size() == items.in.size()) continue;
    fail(numbers.span, fmt::format("`{}` needs one number for each of the {} {}, and has {}", param.name,
                                   items.in.size(), call.op->params[call.params[i - 1]].name, numbers.in.size()));
  }
}

}  // namespace leaven::compiler
