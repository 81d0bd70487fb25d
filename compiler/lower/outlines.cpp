// `part { ... }` and `box(...)`.
#include "compiler/encode/layout_writer.hpp"
#include "compiler/lower/point_solver.hpp"
#include "formats/layout_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace leaven::compiler {
namespace {

// Each axis of a box is fixed by two of its low edge, its high edge and its length.
enum Measure : uint8_t { kLeft, kTop, kRight, kBottom, kWidth, kHeight, kMeasures };
constexpr std::string_view kMeasureNames[kMeasures] = {"left", "top", "right", "bottom", "width", "height"};

struct BoxCorner {
  std::string_view name;
  Measure axes[2];
};
constexpr BoxCorner kBoxCorners[] = {{"top_left", {kLeft, kTop}},
                                     {"bottom_right", {kRight, kBottom}},
                                     {"top_right", {kRight, kTop}},
                                     {"bottom_left", {kLeft, kBottom}}};

class BoxMeasures {
 public:
  explicit BoxMeasures(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void fix(Measure which, Sum sum, const Syntax& argument) {
    if (given_[which] != nullptr) {
      diagnostics_.error(argument.span,
                         fmt::format("contradictory pins: `{}` and `{}` both fix the {} of this box",
                                     given_[which]->span.text(), argument.span.text(), kMeasureNames[which]));
    }
    given_[which] = &argument;
    sums_[which] = std::move(sum);
  }

  Layout layout(const Span& box) {
    for (const int axis : {0, 1}) complete(axis, box);
    Layout layout;
    for (const auto& [name, axes] : kBoxCorners)
      layout.points.push_back({name, {sums_[axes[0]], sums_[axes[1]]}, false, layout.points.size() >= 2});
    return layout;
  }

 private:
  void complete(int axis, const Span& box) {
    const int low = kLeft + axis;
    const int high = kRight + axis;
    const int length = kWidth + axis;
    const int count =
        (given_[low] != nullptr ? 1 : 0) + (given_[high] != nullptr ? 1 : 0) + (given_[length] != nullptr ? 1 : 0);
    if (count == 3) {
      diagnostics_.error(given_[length]->span,
                         fmt::format("contradictory pins: `{}` and `{}` leave no room for `{}`",
                                     given_[low]->span.text(), given_[high]->span.text(), given_[length]->span.text()));
    } else if (count < 2) {
      diagnostics_.error(box, fmt::format("a box needs two of `{}`, `{}` and `{}`", kMeasureNames[low],
                                          kMeasureNames[high], kMeasureNames[length]));
    } else if (given_[length] != nullptr) {
      const bool from_low = given_[low] != nullptr;
      add_to(sums_[from_low ? high : low] = sums_[from_low ? low : high], sums_[length], from_low ? 1 : -1);
    } else {
      Sum room = sums_[high];
      add_to(room, sums_[low], -1);
      const std::optional<float> usual = middle_of(room);
      if (usual && *usual <= 0) {
        diagnostics_.error(given_[high]->span,
                           fmt::format("this box is inside out: its {}, `{}`, must be more than its {}, `{}`",
                                       kMeasureNames[high], given_[high]->children[0].span.text(), kMeasureNames[low],
                                       given_[low]->children[0].span.text()));
      }
    }
  }

  Diagnostics& diagnostics_;
  const Syntax* given_[kMeasures] = {};
  Sum sums_[kMeasures];
};

// Bounds a search that would otherwise double at every part.
constexpr int kEstimateSteps = 256;

std::optional<float> middle_of(const Sum& sum, int& steps);

const Layout* layout_behind(const Node* node) {
  while (node->op != nullptr && node->op->name == "paint") node = node->in[0];
  return node->op != nullptr && !node->in.empty() ? node->in[0]->layout.get() : nullptr;
}

// An edge of a box, or a coordinate of a named point.
std::optional<float> middle_of_field(const Node& field, int& steps) {
  const Node* of = field.in[0];
  const auto edge = std::find(kMeasureNames, kMeasureNames + kWidth, field.names[0]) - kMeasureNames;
  const bool of_point = of->code == Code::Field && (field.names[0] == "x" || field.names[0] == "y");
  const Layout* layout = layout_behind(of_point ? of->in[0] : of);
  if (layout == nullptr || (!of_point && edge == kWidth)) return std::nullopt;
  const LayoutPoint* point = layout->find(of_point ? of->names[0] : kBoxCorners[edge / 2].name);
  if (point == nullptr) return std::nullopt;
  return middle_of(point->axes[of_point ? field.names[0][0] - 'x' : edge % 2], steps);
}

// Of a param or constant that is a number or a plain random form.
std::optional<float> written_middle(const Syntax& declaration) {
  if (declaration.children.empty()) return std::nullopt;
  const Syntax& value = declaration[0];
  if (value.form != Form::Range) return literal_number(value.form == Form::Spread ? value[0] : value);
  const std::optional<float> low = literal_number(value[0]);
  const std::optional<float> high = literal_number(value[1]);
  return low && high ? std::optional((*low + *high) / 2) : std::nullopt;
}

std::optional<float> middle_of(const Node& node, int& steps) {
  if (node.is_number()) return node.literal.number;
  if (--steps < 0) return std::nullopt;
  if (node.code == Code::Field) return middle_of_field(node, steps);
  if (node.code == Code::Switch) return middle_of(*node.bodies[0]->results[0], steps);
  if (node.code == Code::Call && node.routine->kind != RoutineKind::Function)
    return written_middle(*node.routine->syntax);
  if (node.op == nullptr || node.in.empty()) return std::nullopt;
  const std::string_view op = node.op->name;
  if (op == "pick" && node.in[0]->code == Code::List && !node.in[0]->in.empty())
    return middle_of(*node.in[0]->in[0], steps);
  const std::optional<float> a = middle_of(*node.in[0], steps);
  const std::optional<float> b = node.in.size() > 1 ? middle_of(*node.in[1], steps) : 0;
  if (!a || !b) return std::nullopt;
  if (op == "add" || op == "minus") return op == "add" ? *a + *b : *a - *b;
  if (op == "multiply" || op == "negate") return *a * (op == "negate" ? -1 : *b);
  if (op == "range" || op == "whole_range") return (*a + *b) / 2;
  if (op == "divide" && *b != 0) return *a / *b;
  return (op == "spread" && node.in.size() == 2) || (op == "gaussian" && node.params[0] == 0) ? a : std::nullopt;
}

std::optional<float> middle_of(const Sum& sum, int& steps) {
  float total = sum.constant;
  for (const Addend& addend : sum.addends) {
    const std::optional<float> middle = addend.value == nullptr ? addend.span / 2 : middle_of(*addend.value, steps);
    if (!middle) return std::nullopt;
    total += *middle * addend.factor;
  }
  return total;
}

// A mirrored half closes along the axis.
std::optional<bool> runs_anticlockwise(const Layout& layout, bool mirrored) {
  std::vector<std::pair<float, float>> corners;
  for (const LayoutPoint& point : layout.points) {
    if (point.socket) break;
    const std::optional<float> x = compiler::middle_of(point.axes[0]);
    const std::optional<float> y = compiler::middle_of(point.axes[1]);
    if (!x || !y) return std::nullopt;
    corners.emplace_back(*x, *y);
  }
  if (mirrored) corners.insert(corners.end(), {{0, corners.back().second}, {0, corners[0].second}});
  float area = 0;
  for (size_t i = 0; i < corners.size(); ++i) {
    const auto& next = corners[(i + 1) % corners.size()];
    area += corners[i].first * next.second - corners[i].second * next.first;
  }
  return area < 0;
}

bool is_in_range(const Sum& sum) {
  const auto fits = [](float number) { return std::abs(number) <= kFarthestPoint; };
  return fits(sum.constant) && std::all_of(sum.addends.begin(), sum.addends.end(), [&](const Addend& addend) {
           return fits(addend.span) && fits(addend.factor);
         });
}

}  // namespace

std::optional<float> middle_of(const Sum& sum) {
  int steps = kEstimateSteps;
  return middle_of(sum, steps);
}

Node* Lowerer::call_part(const Span& name, Statements arguments) {
  if (arguments.empty() || arguments.back()[0].form != Form::Outline)
    return fail(name, "a part's points follow it in braces, as in `part { [0, 0], tip: [8, 4], [0, 8] }`");
  const Syntax& entries = arguments.back()[0];
  std::vector<const Syntax*> settings;
  for (const Syntax& argument : arguments.first(arguments.size() - 1)) settings.push_back(&argument);
  const auto has = [&](std::string_view label) {
    return std::any_of(settings.begin(), settings.end(),
                       [&](const Syntax* given) { return given->text() == label && literal_number((*given)[0]) != 0; });
  };
  const auto corners = std::count_if(entries.children.begin(), entries.children.end(), [](const Syntax& entry) {
    return entry.alias_text().empty() || entry.alias_text() == "curve";
  });
  if (entries.children.size() > kMaxPoints)
    return fail(name, fmt::format("a part may have at most {} points", kMaxPoints));
  for (const Syntax& entry : entries.children) {
    if (entry.children.back().form == Form::Repeat)
      return fail(entry.span,
                  "a part's points are written out; to repeat, make a part in each lap and `attach` the list");
  }
  if (corners < (has("width") ? 1 : (has("mirror") ? 2 : 3)))
    return fail(name, "a part needs three corners; for a line or a dot, write `part(width: 2) { ... }`");

  const Scoped once(per_instance_, false);
  Layout layout = PointSolver(*this, entries.children).solve();
  if (!has("width")) layout.anticlockwise = runs_anticlockwise(layout, has("mirror"));
  return outline(name, std::move(layout), settings);
}

Node* Lowerer::call_box(const Span& name, Statements arguments) {
  const Scoped once(per_instance_, false);
  PointSolver solver(*this, {});
  BoxMeasures measures(diagnostics_);
  std::vector<const Syntax*> settings;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Syntax& argument = arguments[i];
    const std::string_view label = argument.text().empty() && i < kWidth ? kMeasureNames[i] : argument.text();
    const auto measure =
        static_cast<Measure>(std::find(kMeasureNames, kMeasureNames + kMeasures, label) - kMeasureNames);
    const BoxCorner* corner = std::find_if(std::begin(kBoxCorners), std::end(kBoxCorners),
                                           [&](const BoxCorner& each) { return each.name == label; });
    if (measure != kMeasures) {
      measures.fix(measure, solver.coordinate(argument[0], std::string(label)), argument);
    } else if (corner != std::end(kBoxCorners)) {
      std::array<Sum, 2> position = solver.position(argument[0], std::string(label));
      for (const int axis : {0, 1}) measures.fix(corner->axes[axis], std::move(position[axis]), argument);
    } else {
      settings.push_back(&argument);
    }
  }
  return outline(name, measures.layout(name), settings);
}

Node* Lowerer::outline(const Span& name, Layout layout, const std::vector<const Syntax*>& settings) {
  const auto is_sound = [](const LayoutPoint& point) {
    return is_in_range(point.axes[0]) && is_in_range(point.axes[1]);
  };
  if (!std::all_of(layout.points.begin(), layout.points.end(), is_sound))
    return fail(name, fmt::format("a part's points lie at most {} pixels from its origin", kFarthestPoint));
  const Callee callee = {name, find_operator(name.text())};
  Names labels = parameter_names(callee);
  Matched matched = {std::vector<std::vector<Given>>(labels.size())};
  labels.erase(labels.begin(), labels.begin() + 2);
  if (name.text() == "box") labels.insert(labels.begin(), std::begin(kMeasureNames), std::end(kMeasureNames));
  for (const Syntax* setting : settings) {
    if (setting->text() != "seed" && std::find(labels.begin(), labels.end(), setting->text()) == labels.end()) {
      return fail(setting->span, fmt::format("`{}` takes no argument `{}`{}", name.text(), setting->span.text(),
                                             suggest_or_list(setting->text(), labels, "it has")));
    }
    if (!match_named(callee, *setting, matched)) return broken();
  }

  Node points = {Code::Layout, name};
  points.layout = std::make_shared<Layout>(std::move(layout));
  const std::vector<Node*> values = encode_layout(*points.layout, {}).values;
  matched.slots[0] = {{nullptr, add(std::move(points)), name}};
  if (!values.empty()) matched.slots[1] = {{nullptr, add({Code::List, name, values}), name}};
  const auto body = [&] { return call_operator(callee, matched); };
  return matched.seed == nullptr ? body() : seeded(*matched.seed, body);
}

}  // namespace leaven::compiler
