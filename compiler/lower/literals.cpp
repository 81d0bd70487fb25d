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

}  // namespace

void Lowerer::check_literal(const manifest::Param& param, const Syntax& syntax) {
  const auto outside = [&](const Syntax& part) {
    const std::optional<float> number = literal_number(part);
    return number && (*number < param.spec.low || *number > param.spec.high);
  };
  if (syntax.form == Form::Text && param.unit == manifest::Unit::Rule && !is_rule(syntax.text()))
    fail(syntax.span, kRuleAdvice);
  if (syntax.form == Form::List && (param.spec.type == ParamType::Numbers || param.spec.type == ParamType::Points)) {
    for (const Syntax& item : syntax.children) check_literal(param, item);
  }
  if (syntax.form == Form::Range && (outside(syntax[0]) || outside(syntax[1]))) {
    diagnostics_.warning(syntax.span, fmt::format("`{}` goes from {}, so part of this range is clamped", param.name,
                                                  limits_text(param)));
  }
  if (param.unit == manifest::Unit::Pixels && syntax.literal.suffix == Suffix::Pixels)
    fail(syntax.span, "a part is measured in pixels already; leave out the `px`");
  const std::optional<float> number = literal_number(syntax);
  if (!number) return;
  const bool bare = is_digit(syntax.span.text().back());
  if (param.unit == manifest::Unit::Channel && *number > 16) {
    diagnostics_.warning(syntax.span,
                         fmt::format("a channel runs from 0 to 1; did you mean `{} / 255`?", syntax.span.text()));
  }
  if (param.unit == manifest::Unit::Angle && bare && (std::abs(*number) > 2 * kPi + 0.01F || outside(syntax))) {
    fail(syntax.span, fmt::format("an angle without a unit is in radians; did you mean `{}deg`?", syntax.span.text()));
  } else if (outside(syntax)) {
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

// A parameter whose default is in degrees is an angle, and gets the same care as an operator's.
void Lowerer::check_angle(const Syntax& parameter, const Syntax* given) {
  if (given != nullptr && !parameter.children.empty() && parameter[0].span.text().ends_with("deg")) {
    check_literal(manifest::number("", "").angle(), *given);
  }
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
