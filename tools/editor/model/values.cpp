#include "tools/editor/model/values.hpp"

#include "compiler/syntax/constant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace leaven::editor {
namespace {

using compiler::color_text;

Rgba color_of(const Syntax& literal) {
  Rgba color;
  for (size_t c = 0; c < color.size(); ++c) color[c] = static_cast<float>(literal.literal.rgba[c]) / 255;
  return color;
}

bool is_call_of(const Syntax& value, std::string_view name) {
  return value.form == Form::Chain && value.children.size() == 2 && value[0].text() == name &&
         value[1].form == Form::Arguments;
}

// The `a..b` of `a..b` or `int(a..b)`, or null.
const Syntax* range_in(const Syntax& value) {
  const Syntax& inner = is_call_of(value, "int") && value[1].children.size() == 1 ? value[1][0][0] : value;
  return inner.form == Form::Range ? &inner : nullptr;
}

// Pixels have no limits until the size is known.
void put_limits_in(const std::string& unit, Parameter& parameter) {
  const float scale = unit == "deg" ? kDegree : (unit == "%" ? 0.01F : (unit == "px" ? 0 : 1));
  for (float* limit : {&parameter.low, &parameter.high}) {
    if (*limit == 0 || std::abs(*limit) == kUnlimited || scale == 1) continue;
    *limit = scale == 0 ? std::copysign(kUnlimited, *limit) : static_cast<float>(rounded(*limit / scale, 5));
  }
}

std::string with_offsets(const std::string& base, double low, double high, const std::string& unit, bool whole) {
  return fmt::format("{0} + {1}({2}{4}..{3}{4})", base, whole ? "int" : "", decimal(low), decimal(high), unit);
}

std::string random_number(const Control& control) {
  const Parameter& parameter = control.parameter;
  const bool length = parameter.unit == manifest::Unit::Length && control.unit.empty();
  const double usual = control.unit == "deg" ? 20 : (length ? 0.02 : (control.unit.empty() ? 0.2 : 2));
  double reach = control.number == 0 ? usual : rounded(std::abs(control.number) / 4, 2);
  if (parameter.whole()) reach = std::max(1.0, std::round(reach));
  return with_offsets(control.text, std::max(-reach, parameter.low - control.number),
                      std::min(reach, parameter.high - control.number), control.unit, parameter.whole());
}

std::string random_color(const Rgba& color) {
  Rgba ends[2] = {color, color};
  for (size_t c = 0; c < 3; ++c) {
    const float reach = 0.04F + 0.16F * color[c];
    ends[0][c] -= reach;
    ends[1][c] += reach;
  }
  return color_text(ends[0].data()) + ".." + color_text(ends[1].data());
}

std::string random_word(const Control& control) {
  const std::vector<std::string>& words = control.parameter.choices;
  if (words[0] == "false") return "chance(0.5)";
  return fmt::format("pick({}, {})", control.text, words[words[0] == control.text ? 1 % words.size() : 0]);
}

std::string middle_text(const Control& from, const Control& to) {
  if (from.kind == Control::Kind::Number && to.kind == from.kind && to.unit == from.unit) {
    const double middle = (from.number + to.number) / 2;
    return decimal(from.parameter.whole() ? std::floor(middle + 0.5) : middle) + from.unit;
  }
  if (from.kind != Control::Kind::Color || to.kind != from.kind) return from.text;
  Rgba middle;
  for (size_t c = 0; c < middle.size(); ++c) middle[c] = (from.color[c] + to.color[c]) / 2;
  return color_text(middle.data());
}

Parameter as_part(Parameter parameter, std::string description = "") {
  parameter.description = std::move(description);
  parameter.written_out = true;
  return parameter;
}

Parameter as_offset(const Parameter& of, bool whole, std::string description) {
  Parameter offset = {"", std::move(description)};
  offset.type = whole ? ParamType::Whole : ParamType::Number;
  offset.unit = of.unit;
  offset.written_out = true;
  return offset;
}

// As in `x + (-0.1..0.2)`.
bool read_offsets(const Syntax& value, Control& control, const ReadPart& read_part) {
  if (value.form != Form::Infix || value.children.size() != 2 || value[1].text() != "+") return false;
  const Syntax* range = range_in(value[1][0]);
  if (range == nullptr || !amount_of((*range)[0]) || !amount_of((*range)[1])) return false;
  const bool whole = range != &value[1][0];
  const Range ends = range_of(range->span);
  Parameter base = as_part(control.parameter);
  if (whole) base.type = ParamType::Whole;
  control.children = {read_part(value[0], range_of(value.span), "value", base, true),
                      read_part((*range)[0], ends, "least offset", as_offset(base, whole, "The smallest offset"), true),
                      read_part((*range)[1], ends, "most offset", as_offset(base, whole, "The largest offset"), true)};
  const bool one_sided = control.children[1].number * control.children[2].number > 0;
  control.other_form = control.children[0].text;
  if (one_sided) control.other_form += " + " + middle_text(control.children[1], control.children[2]);
  return true;
}

// A call that draws is a Call, and can be made plain too.
std::string plain_form_of_call(const Syntax& value) {
  if (is_call_of(value, "chance")) return "true";
  const bool picks = is_call_of(value, "pick") && value[1].children.size() > 1 && value[1][1].text().empty();
  const bool has_mean = is_call_of(value, "gaussian") && !value[1].children.empty();
  return (picks || has_mean) && value[1][0].text().empty() ? std::string(value[1][0].span.text()) : "";
}

}  // namespace

double rounded(double value, int digits) {
  if (value == 0) return 0;
  const double step = std::pow(10, std::floor(std::log10(std::abs(value))) + 1 - digits);
  return std::round(value / step) * step;
}

std::optional<Amount> amount_of(const Syntax& syntax) {
  const bool signed_number = syntax.form == Form::Prefix && syntax.text() != "not";
  const Syntax& literal = signed_number ? syntax[0] : syntax;
  const std::string_view text = literal.span.text();
  Amount amount;
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), amount.number);
  if (literal.form != Form::Number || fault != std::errc()) return std::nullopt;
  amount.unit.assign(end, text.end());
  if (syntax.text() == "-") amount.number = -amount.number;
  return amount;
}

std::optional<Point> point_of(const Syntax& syntax) {
  if (syntax.form != Form::List || syntax.children.size() != 2) return std::nullopt;
  const std::optional<Amount> x = amount_of(syntax[0]);
  const std::optional<Amount> y = amount_of(syntax[1]);
  if (!x || !y || !x->unit.empty() || !y->unit.empty()) return std::nullopt;
  return Point{static_cast<float>(x->number), static_cast<float>(y->number)};
}

bool read_literal(const Syntax& value, Control& control) {
  Parameter& parameter = control.parameter;
  const std::string_view word = value.span.text();
  if (word == "true" || word == "false") parameter.choices = {"false", "true"};
  if (std::find(parameter.choices.begin(), parameter.choices.end(), word) != parameter.choices.end()) {
    control.kind = Control::Kind::Choice;
    control.other_form = random_word(control);
  } else if (value.form == Form::Color) {
    control.kind = Control::Kind::Color;
    control.color = color_of(value);
    control.other_form = random_color(control.color);
  } else if (const std::optional<Amount> amount = amount_of(value)) {
    control.kind = Control::Kind::Number;
    control.number = amount->number;
    control.unit = amount->number == 0 && parameter.unit == manifest::Unit::Angle ? "deg" : amount->unit;
    if (parameter.type == ParamType::Choice) parameter.type = ParamType::Whole;
    put_limits_in(control.unit, parameter);
    control.other_form = random_number(control);
  } else {
    return false;
  }
  if (parameter.written_out) control.other_form.clear();
  return true;
}

bool read_random_form(const Syntax& value, Control& control, const ReadPart& read_part) {
  Parameter part = as_part(control.parameter);
  if (const Syntax* range = range_in(value)) {
    if (range != &value) part.type = ParamType::Whole;
    control.children = {read_part((*range)[0], range_of(range->span), "from", part, true),
                        read_part((*range)[1], range_of(range->span), "to", part, true)};
    control.other_form = middle_text(control.children[0], control.children[1]);
  } else if (value.form == Form::Spread) {
    const bool one_sided = value[1].form == Form::Prefix && value[1].text() != "not";
    Parameter amount = as_offset(part, false, "The largest change");
    amount.low = 0;
    const char* label = !one_sided ? "give or take" : (value[1].text() == "+" ? "add up to" : "take up to");
    control.children = {read_part(value[0], range_of(value.span), "value", part, true),
                        read_part(one_sided ? value[1][0] : value[1], range_of(value.span), label, amount, true)};
    control.other_form = control.children[0].text;
  } else if (!read_offsets(value, control, read_part)) {
    control.other_form = plain_form_of_call(value);
    if (control.other_form.empty()) return false;
  }
  control.kind = Control::Kind::Random;
  return true;
}

void offer_offsets(const Syntax& value, Control& control) {
  const Parameter& parameter = control.parameter;
  if (parameter.written_out ||
      (parameter.type != ParamType::Number && parameter.type != ParamType::Grey && !parameter.whole()))
    return;
  const bool angle = parameter.unit == manifest::Unit::Angle;
  const double reach = parameter.whole() ? 1 : (angle ? 20 : (parameter.unit == manifest::Unit::Length ? 0.01 : 0.1));
  const bool tighter = value.form == Form::Name || value.form == Form::Chain ||
                       (value.form == Form::Infix && (value[1].text() == "*" || value[1].text() == "/"));
  const std::string base(value.span.text());
  control.other_form =
      with_offsets(tighter ? base : "(" + base + ")", -reach, reach, angle ? "deg" : "", parameter.whole());
}

}  // namespace leaven::editor
