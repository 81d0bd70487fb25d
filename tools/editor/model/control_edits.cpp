#include "tools/editor/model/control_edits.hpp"

#include "compiler/syntax/constant.hpp"
#include "tools/editor/model/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace leaven::editor {
namespace {

std::string thousandths(float value) { return decimal(std::round(static_cast<double>(value) * 1000) / 1000); }

// The first of 1, 2, 5, 10 and so on that is no less.
double round_bound(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  return power * (value <= power ? 1 : (value <= 2 * power ? 2 : (value <= 5 * power ? 5 : 10)));
}

Splice all_places(const Control& ramp, const std::vector<Point>& places) {
  std::string list;
  for (const Point& place : places) list += (list.empty() ? "" : ", ") + thousandths(place[0]);
  return ramp.places.filled("[" + list + "]");
}

// The stop at or after it, but never the first.
size_t stop_after(const std::vector<Point>& places, float at) {
  return std::find_if(places.begin() + 1, places.end() - 1, [&](const Point& place) { return place[0] >= at; }) -
         places.begin();
}

float share_between(float from, float to, float at) {
  return to > from ? std::clamp((at - from) / (to - from), 0.0F, 1.0F) : (at < from ? 0 : 1);
}

}  // namespace

Edit with_number(std::string_view text, const Control& control, double number) {
  const Parameter& parameter = control.parameter;
  number = std::clamp<double>(parameter.whole() ? std::round(number) : number, parameter.low, parameter.high);
  const std::string value = (control.text.starts_with('+') && number >= 0 ? "+" : "") + decimal(number) + control.unit;
  const std::string_view rest = text.substr(skip_space(text, control.slot.range.end));
  const bool sign_is_looser = rest.starts_with('^') || (rest.starts_with('.') && !rest.starts_with(".."));
  return {control.slot.filled(number < 0 && control.slot.tight && sign_is_looser ? "(" + value + ")" : value)};
}

Edit with_color(const Control& control, const Rgba& color) {
  return {control.slot.filled(compiler::color_text(color.data()))};
}

Edit with_value(const Control& control, const std::string& value) {
  const bool compound = value.find("..") != std::string::npos || value.find_first_of(" ~+-*/^<>=") != std::string::npos;
  return {control.slot.filled(compound && control.slot.tight ? "(" + value + ")" : value)};
}

Edit with_other_form(const Control& control) { return with_value(control, control.other_form); }

std::pair<double, double> useful_span(const Control& control) {
  const Parameter& parameter = control.parameter;
  const double size = std::abs(control.number);
  const bool fine = parameter.unit == manifest::Unit::Length && control.unit.empty();
  double least =
      parameter.whole() || parameter.unit == manifest::Unit::Pixels || control.unit == "px" ? 10 : (fine ? 0.05 : 1);
  if (control.unit == "%") least = 100;
  if (parameter.type == ParamType::Any && size > 0 && control.unit.empty()) least = 0;
  double reach =
      control.unit == "deg" ? std::max(std::ceil(size / 180), 1.0) * 180 : round_bound(std::max(3 * size, least));
  if (parameter.high - parameter.low <= 2 && !fine) reach = kUnlimited;
  const bool signed_span = control.number <= 0 || control.unit == "deg" || (parameter.low < 0 && parameter.low >= -1);
  return {std::max<double>(parameter.low, signed_span ? -reach : 0), std::min<double>(parameter.high, reach)};
}

Rgba stop_color(const Control& stop) {
  const auto grey = static_cast<float>(stop.number);
  if (stop.kind == Control::Kind::Color) return stop.color;
  if (stop.kind == Control::Kind::Number) return {grey, grey, grey, 1};
  if (stop.kind == Control::Kind::Random && stop.children.size() == 2) {
    Rgba middle = stop_color(stop.children[0]);
    for (size_t c = 0; c < middle.size(); ++c) middle[c] = (middle[c] + stop_color(stop.children[1])[c]) / 2;
    return middle;
  }
  return stop.children.empty() ? Rgba{0.5F, 0.5F, 0.5F, 1} : stop_color(stop.children[0]);
}

Rgba ramp_color(const Control& ramp, float at) {
  const size_t next = stop_after(ramp.points, at);
  const float share = share_between(ramp.points[next - 1][0], ramp.points[next][0], at);
  Rgba color = stop_color(ramp.children[next - 1]);
  const Rgba other = stop_color(ramp.children[next]);
  for (size_t c = 0; c < color.size(); ++c) color[c] += share * (other[c] - color[c]);
  return color;
}

Edit with_stop_moved(const Control& ramp, size_t index, float at) {
  std::vector<Point> places = ramp.points;
  if (index > 0) at = std::max(at, places[index - 1][0]);
  if (index + 1 < places.size()) at = std::min(at, places[index + 1][0]);
  places[index] = {at};
  return {ramp.items.empty() ? all_places(ramp, places) : Splice{ramp.items[index], thousandths(at)}};
}

Edit with_stop_added(const Control& ramp, float at) {
  if (std::any_of(ramp.points.begin(), ramp.points.end(),
                  [&](const Point& place) { return std::abs(place[0] - at) < 0.015F; }))
    return {};
  const size_t index =
      std::find_if(ramp.points.begin(), ramp.points.end(), [&](const Point& place) { return place[0] > at; }) -
      ramp.points.begin();
  const Rgba color = ramp_color(ramp, at);
  const bool greys = ramp.children[0].kind == Control::Kind::Number;
  const auto beside = [&](Range first, Range previous, const std::string& item) {
    return index == 0 ? Splice{point_at(first.begin), item + ", "} : Splice{point_at(previous.end), ", " + item};
  };
  const size_t previous = std::max<size_t>(index, 1) - 1;
  std::vector<Point> places = ramp.points;
  places.insert(places.begin() + static_cast<ptrdiff_t>(index), {at});
  return {beside(ramp.children[0].slot.range, ramp.children[previous].slot.range,
                 greys ? thousandths(color[0]) : compiler::color_text(color.data())),
          ramp.items.empty() ? all_places(ramp, places) : beside(ramp.items[0], ramp.items[previous], thousandths(at))};
}

Edit with_stop_removed(std::string_view text, const Control& ramp, size_t index) {
  if (ramp.children.size() <= 2) return {};
  Edit edit = without_item(text, ramp.children[index].slot.range);
  std::vector<Point> places = ramp.points;
  places.erase(places.begin() + static_cast<ptrdiff_t>(index));
  edit.push_back(ramp.items.empty() ? all_places(ramp, places) : without_item(text, ramp.items[index])[0]);
  return edit;
}

std::string point_text(Point point) { return fmt::format("[{}, {}]", thousandths(point[0]), thousandths(point[1])); }

Edit with_point_moved(const Control& curve, size_t index, Point point) {
  return {{curve.items[index], point_text(point)}};
}

Edit with_point_added(const Control& curve, size_t after, Point point) {
  return {{point_at(curve.items[after].end), ", " + point_text(point)}};
}

Edit with_point_removed(std::string_view text, const Control& curve, size_t index) {
  return curve.points.size() > 2 ? without_item(text, curve.items[index]) : Edit();
}

float curve_at(const std::vector<Point>& points, float x) {
  const auto ratio = [](float a, float b) { return b == 0 ? 0 : a / b; };
  const auto secant = [&](size_t i) { return ratio(points[i + 1][1] - points[i][1], points[i + 1][0] - points[i][0]); };
  const auto tangent = [&](size_t i) {
    const float before = secant(std::max<size_t>(i, 1) - 1);
    const float after = secant(std::min(i, points.size() - 2));
    return ratio(2 * std::max(before * after, 0.0F), before + after);
  };
  const size_t next = stop_after(points, x);
  const Point from = points[next - 1];
  const Point to = points[next];
  const float along = share_between(from[0], to[0], x);
  const float bend = tangent(next - 1) * (1 - along) - tangent(next) * along;
  return from[1] + along * along * (3 - 2 * along) * (to[1] - from[1]) + bend * along * (1 - along) * (to[0] - from[0]);
}

}  // namespace leaven::editor
