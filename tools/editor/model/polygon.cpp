#include "tools/editor/model/polygon.hpp"

#include "compiler/lower/point_solver.hpp"
#include "formats/hash.hpp"
#include "tools/editor/model/control_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace leaven::editor {
namespace {

Coordinate read_sum(const Syntax& written) {
  Coordinate read;
  const auto number = [](const Syntax& syntax) { return compiler::literal_number(syntax); };
  if (number(written)) {
    read.low = read.high = *number(written);
  } else if (written.form == Form::Range && number(written[0]) && number(written[1])) {
    read.low = std::min(*number(written[0]), *number(written[1]));
    read.high = std::max(*number(written[0]), *number(written[1]));
  } else if (written.form == Form::Spread && number(written[1]) && !written[1].span.text().ends_with('%')) {
    read = read_sum(written[0]);
    const float amount = *number(written[1]);
    const float other = written[1].form == Form::Prefix ? 0 : -amount;
    read.low += std::min(amount, other);
    read.high += std::max(amount, other);
    read.spread = true;
  } else if (written.form == Form::Infix && (written[1].text() == "+" || written[1].text() == "-") &&
             read_sum(written.children.back()[0]).pin.empty()) {
    const Syntax& last = written.children.back();
    read = read_sum(last[0]);
    if (last.text() == "-") std::tie(read.low, read.high) = std::pair(-read.high, -read.low);
    const std::string_view text = written.span.source->text();
    read.pin = Range{written.span.begin, skip_space_back(text, last.span.begin)}.in(text);
  } else {
    const bool loose = written.form == Form::Range || written.form == Form::Spread;
    read.pin = loose ? fmt::format("({})", written.span.text()) : std::string(written.span.text());
  }
  return read;
}

Coordinate read_coordinate(const Syntax& written, const Syntax& within) {
  Coordinate read = read_sum(written);
  read.range = with_brackets(written.span.source->text(), range_of(written.span), range_of(within.span));
  return read;
}

void read_position(const Syntax& written, Vertex& vertex) {
  for (size_t axis = 0; axis < 2; ++axis) {
    const bool pair = written.form == Form::List && written.children.size() == 2;
    vertex.axes[axis] =
        pair ? read_coordinate(written[axis], written) : Coordinate{std::nullopt, std::string(written.span.text())};
  }
}

void read_box(const Syntax& arguments, Polygon& polygon) {
  constexpr std::string_view kMeasures[] = {"left", "top", "right", "bottom", "width", "height"};
  polygon.vertices = {{"top_left"}, {"bottom_right"}};
  for (size_t i = 0; i < arguments.children.size(); ++i) {
    const Syntax& given = arguments[i];
    const size_t measure =
        given.text().empty() ? i : std::find(std::begin(kMeasures), std::end(kMeasures), given.text()) - kMeasures;
    Coordinate& coordinate = polygon.vertices[measure < 2 ? 0 : 1].axes[measure % 2];
    if (measure < std::size(kMeasures) && !(measure >= 4 && coordinate.range))
      coordinate = read_coordinate(given[0], given);
    for (Vertex& corner : polygon.vertices) {
      if (given.text() == corner.name) read_position(given[0], corner);
    }
  }
}

void read_part(const Syntax& arguments, Polygon& polygon) {
  for (const Syntax& given : arguments.children) {
    polygon.open = polygon.open || given.text() == "width";
    polygon.mirrored = polygon.mirrored || (given.text() == "mirror" && compiler::literal_number(given[0]) != 0);
  }
  for (const Syntax& entry : arguments.children.back()[0].children) {
    if (entry.alias_text() == "edge") continue;
    Vertex vertex = {std::string(entry.text()), entry.alias_text() == "curve", entry.alias_text() == "socket",
                     range_of(entry.span)};
    read_position(entry.children.back(), vertex);
    polygon.vertices.push_back(std::move(vertex));
  }
  std::stable_partition(polygon.vertices.begin(), polygon.vertices.end(),
                        [](const Vertex& each) { return !each.socket; });
}

void resolve(const compiler::Sum& sum, Coordinate& coordinate, Polygon& polygon) {
  coordinate.rest = sum.constant;
  for (const compiler::Addend& addend : sum.addends) {
    const std::optional<float> middle = middle_of(compiler::Sum{0, {addend}});
    polygon.estimated = polygon.estimated || !middle;
    coordinate.rest += middle.value_or(0);
    if (addend.value == nullptr) coordinate.drifts.emplace_back(addend.key, addend.span * addend.factor / 2);
  }
  const std::string_view pin = std::string_view(coordinate.pin).substr(coordinate.pin.starts_with('-') ? 1 : 0);
  for (size_t i = 0; i < polygon.vertices.size() && !pin.empty(); ++i) {
    if (pin.substr(0, pin.find('.')) == polygon.vertices[i].name) coordinate.pinned_vertex = i;
  }
}

const compiler::Layout* layout_at(const compiler::Module& module, uint32_t offset) {
  for (const compiler::Routine& routine : module.routines) {
    for (const compiler::Node& node : routine.nodes) {
      if (node.layout != nullptr && node.span.source == &module.source && node.span.begin == offset)
        return node.layout.get();
    }
  }
  return nullptr;
}

// A wiggle's draw goes by its point, so any of these forms keeps it.
Splice rewritten(const Coordinate& was, float low, float high) {
  const auto tenths = [](float value) { return decimal(std::round(static_cast<double>(value) * 100) / 100); };
  const auto at = [&](float offset) {
    if (was.pin.empty()) return tenths(offset);
    return offset == 0 ? was.pin : fmt::format("{} {} {}", was.pin, offset < 0 ? '-' : '+', tenths(std::abs(offset)));
  };
  const float middle = (low + high) / 2;
  if (low == high) return {*was.range, at(low)};
  if (was.spread && middle == std::floor(middle))
    return {*was.range, fmt::format("{} ~ {}", at(middle), tenths(high - middle))};
  const std::string range = tenths(low) + ".." + tenths(high);
  return {*was.range, was.pin.empty() ? range : fmt::format("{} + ({})", was.pin, range)};
}

using Corner = std::pair<Point, bool>;  // and whether it only pulls the outline

std::vector<Point> followed(const std::vector<Corner>& corners, bool open) {
  constexpr int kPieces = 8;
  const size_t count = corners.size();
  std::vector<Point> line;
  for (size_t i = 0; i < count; ++i) {
    const Point at = corners[i].first;
    if (!corners[i].second || (open && (i == 0 || i + 1 == count))) {
      line.push_back(at);
      continue;
    }
    const auto end_toward = [&](const Corner& other) {
      return other.second ? Point{(at[0] + other.first[0]) / 2, (at[1] + other.first[1]) / 2} : other.first;
    };
    const Point from = end_toward(corners[(i + count - 1) % count]);
    const Point to = end_toward(corners[(i + 1) % count]);
    for (int piece = 1; piece <= kPieces; ++piece) {
      const float t = static_cast<float>(piece) / kPieces;
      const auto along = [&](size_t axis) {
        return (1 - t) * (1 - t) * from[axis] + 2 * t * (1 - t) * at[axis] + t * t * to[axis];
      };
      line.push_back({along(0), along(1)});
    }
  }
  return line;
}

}  // namespace

float Coordinate::reach() const {
  float total = 0;
  for (const auto& [key, drift] : drifts) total += std::abs(drift);
  return total;
}

std::vector<Point> Polygon::outline(uint64_t sample) const {
  std::vector<Corner> corners;
  for (const Vertex& vertex : vertices) {
    Point at = vertex.rest();
    for (size_t axis = 0; axis < 2 && sample != 0; ++axis) {
      for (const auto& [key, drift] : vertex.axes[axis].drifts)
        at[axis] += drift * (static_cast<float>(combine(sample, key) % 2001) / 1000 - 1);
    }
    if (!vertex.socket) corners.emplace_back(at, vertex.curve);
  }
  if (box) {
    const Point low = corners[0].first;
    const Point high = corners[1].first;
    return {low, {high[0], low[1]}, high, {low[0], high[1]}};
  }
  for (size_t i = mirrored ? corners.size() : 0; i-- > 0;)
    corners.emplace_back(Point{-corners[i].first[0], corners[i].first[1]}, bool{corners[i].second});
  return followed(corners, open);
}

std::optional<Polygon> polygon_of(const compiler::Compilation& compilation, const Control& control) {
  const compiler::Layout* layout =
      compilation.root() == nullptr ? nullptr : layout_at(*compilation.root(), control.callee_at);
  if (layout == nullptr) return std::nullopt;
  Polygon polygon;
  polygon.box = control.label == "box";
  polygon.box ? read_box(*control.arguments, polygon) : read_part(*control.arguments, polygon);
  for (size_t i = 0; i < polygon.vertices.size(); ++i) {
    for (size_t axis = 0; axis < 2; ++axis)
      resolve(layout->points.at(i).axes[axis], polygon.vertices[i].axes[axis], polygon);
  }
  return polygon;
}

Edit with_vertex_moved(const Vertex& vertex, Point by) {
  Edit edit;
  for (size_t axis = 0; axis < 2; ++axis) {
    const Coordinate& was = vertex.axes[axis];
    if (was.movable() && by[axis] != 0) edit.push_back(rewritten(was, was.low + by[axis], was.high + by[axis]));
  }
  return edit;
}

Edit with_wiggle(const Vertex& vertex, bool far_corner, Point by) {
  Edit edit;
  for (size_t axis = 0; axis < 2; ++axis) {
    const Coordinate& was = vertex.axes[axis];
    if (!was.range || by[axis] == 0) continue;
    edit.push_back(far_corner ? rewritten(was, was.low, std::max(was.high + by[axis], was.low))
                              : rewritten(was, std::min(was.low + by[axis], was.high), was.high));
  }
  return edit;
}

Edit with_vertex_added(const Vertex& after, Point at) { return {{point_at(after.entry.end), ", " + point_text(at)}}; }

}  // namespace leaven::editor
