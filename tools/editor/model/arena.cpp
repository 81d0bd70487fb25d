#include "tools/editor/model/arena.hpp"

#include "tools/editor/model/control_edits.hpp"
#include "tools/editor/model/values.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

bool add_points(const Syntax& syntax, Landmark& landmark) {
  if (const std::optional<Point> point = point_of(syntax)) {
    landmark.zone.points.push_back(*point);
    landmark.points.push_back(range_of(syntax.span));
    return true;
  }
  return syntax.form == Form::List && !syntax.children.empty() &&
         std::all_of(syntax.children.begin(), syntax.children.end(),
                     [&](const Syntax& item) { return point_of(item) && add_points(item, landmark); });
}

std::optional<Landmark> zone_in(std::string_view callee, const Syntax& arguments) {
  using Shape = Zone::Shape;
  Landmark landmark;
  Zone& zone = landmark.zone;
  zone.shape = callee == "spot" ? Shape::Spot
                                : (callee == "area" ? Shape::Area : (callee == "fence" ? Shape::Fence : Shape::Points));
  const size_t count = arguments.children.size();
  if (zone.shape == Shape::Points || count == 0 || !add_points(arguments[0][0], landmark)) return std::nullopt;
  if (zone.shape == Shape::Area && (count < 2 || !add_points(arguments[1][0], landmark))) return std::nullopt;
  if (const std::optional<Amount> radius =
          zone.shape == Shape::Spot && count > 1 ? amount_of(arguments[1][0]) : std::nullopt) {
    zone.radius = static_cast<float>(radius->number);
    landmark.radius = range_of(arguments[1][0].span);
  }
  return landmark;
}

// Points given to any other call are not in metres.
void find_landmarks(const Syntax& syntax, std::vector<Landmark>& found) {
  if (Landmark landmark; add_points(syntax, landmark)) return found.push_back(std::move(landmark));
  if (syntax.form == Form::Chain) {
    const OperatorInfo* op = syntax[1].form == Form::Arguments ? find_operator(syntax[0].text()) : nullptr;
    if (op == nullptr || !op->group.starts_with("Crowds")) return;
    if (std::optional<Landmark> zone = zone_in(op->name, syntax[1])) return found.push_back(std::move(*zone));
  }
  for (const Syntax& child : syntax.children) {
    if (child.form != Form::Output && (child.form != Form::Argument || child.text() != "weights"))
      find_landmarks(child, found);
  }
}

// Through the recipe's own functions too.
void add_callees(const Steps& steps, const Syntax& syntax, std::set<std::string_view>& names) {
  if (syntax.form == Form::Chain && syntax[1].form == Form::Arguments && names.insert(syntax[0].text()).second) {
    for (const Syntax& declaration : steps.tree().declarations) {
      if (declaration.form == Form::Function && declaration.text() == syntax[0].text())
        add_callees(steps, declaration, names);
    }
  }
  for (const Syntax& child : syntax.children) add_callees(steps, child, names);
}

std::set<std::string_view> callees_of(const Steps& steps, const Step& step) {
  std::set<std::string_view> names;
  add_callees(steps, *step.syntax, names);
  return names;
}

bool moves_heedlessly(const Steps& steps, const Step& group) {
  const std::set<std::string_view> names = callees_of(steps, group);
  return !names.contains("avoid") && std::any_of(names.begin(), names.end(), [](std::string_view name) {
    return find_operator(name) != nullptr && find_operator(name)->group.ends_with("behaviours") && name != "halt";
  });
}

bool is_group(const Step& step) {
  return !step.off && step.syntax->form == Form::Actor && step.syntax->alias_text() == "group";
}

// A line after the step, even one that has braces.
Proposal with_line_after(const Steps& steps, const Step& step, std::string_view line) {
  Step closed = step;
  closed.off = true;
  return with_statement(steps, closed, line);
}

const Step* last_of(const Step& crowd, const std::function<bool(const Step&)>& suits) {
  const auto found = std::find_if(crowd.children.rbegin(), crowd.children.rend(),
                                  [&](const Step* step) { return !step->off && suits(*step); });
  return found == crowd.children.rend() ? nullptr : *found;
}

}  // namespace

std::string Zone::text() const {
  if (shape == Shape::Spot) return fmt::format("spot({}, {})", point_text(points[0]), decimal(rounded(radius, 3)));
  return fmt::format(fmt::runtime(shape == Shape::Area ? "area({}, {})" : "fence([{}, {}])"), point_text(points[0]),
                     point_text(points[1]));
}

std::vector<Landmark> landmarks_in(const Step& crowd) {
  std::vector<Landmark> found;
  for (const Step* step : crowd.children) {
    if (!step->off && step->syntax->form != Form::Output) find_landmarks(*step->syntax, found);
  }
  return found;
}

Edit with_zone(const Landmark& landmark, const Zone& zone) {
  Edit edit;
  for (size_t i = 0; i < zone.points.size(); ++i) {
    if (zone.points[i] != landmark.zone.points[i]) edit.push_back({landmark.points[i], point_text(zone.points[i])});
  }
  if (landmark.radius && zone.radius != landmark.zone.radius)
    edit.push_back({*landmark.radius, decimal(rounded(zone.radius, 3))});
  return edit;
}

Proposal with_obstacle(const Steps& steps, const Step& crowd, const Zone& zone) {
  const char* stem = zone.shape == Zone::Shape::Spot ? "rock" : (zone.shape == Zone::Shape::Area ? "block" : "wall");
  const std::string line = fmt::format("{} = obstacle({})", unused_name(steps, stem), zone.text());
  const Step* arena = last_of(crowd, [&](const Step& step) { return callees_of(steps, step).contains("arena"); });
  Proposal proposal = arena == nullptr ? with_statement(steps, crowd, line) : with_line_after(steps, *arena, line);
  for (const Step* step : crowd.children) {
    if (is_group(*step) && moves_heedlessly(steps, *step))
      proposal.edit.push_back(with_statement(steps, *step, "avoid(weight: 4)").edit[0]);
  }
  return proposal;
}

Proposal with_group(const Steps& steps, const Step& crowd, const Zone& zone, float arena_width) {
  const auto metres = [&](double share) { return decimal(rounded(arena_width * share, 1)); };
  const std::string lines = fmt::format(
      "group {}(20, within: {}) {{\n  body(diameter: {}, max_speed: {}, max_force: {})\n  avoid(weight: 4)\n  "
      "separate(range: {})\n  wander()\n}}",
      unused_name(steps, "walkers"), zone.text(), metres(0.01), metres(0.05), metres(10), metres(0.025));
  const Step* last =
      last_of(crowd, [&](const Step& step) { return is_group(step) || callees_of(steps, step).contains("arena"); });
  return last == nullptr ? with_statement(steps, crowd, lines) : with_line_after(steps, *last, lines);
}

}  // namespace leaven::editor
