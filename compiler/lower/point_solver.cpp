#include "compiler/lower/point_solver.hpp"

#include "formats/hash.hpp"
#include "formats/layout_code.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace leaven::compiler {
namespace {

constexpr std::string_view kAxisNames[] = {"x", "y"};

bool is_pair(const Syntax& syntax) { return syntax.form == Form::List && syntax.children.size() == 2; }

// The first place in `syntax` that reads the name, with its fields.
const Syntax* mention_of(std::string_view name, const Syntax& syntax) {
  const Syntax& head = syntax.form == Form::Chain ? syntax[0] : syntax;
  if (head.form == Form::Name && head.text() == name) return &syntax;
  for (const Syntax& child : syntax.children) {
    if (const Syntax* found = mention_of(name, child)) return found;
  }
  return nullptr;
}

void list_bindings_from(uint32_t offset, const Syntax& syntax, std::vector<const Syntax*>& bindings) {
  if (syntax.form == Form::Binding && syntax.span.begin >= offset) bindings.push_back(&syntax);
  for (const Syntax& child : syntax.children) list_bindings_from(offset, child, bindings);
}

// Spells out how `from` comes to depend on `to`, or gives nothing. It takes each binding that it tries off the list.
std::string way_between(const Syntax& from, const Syntax& to, std::vector<const Syntax*>& untried) {
  const auto step = [&](const Syntax& mention) {
    return fmt::format(", `{}` to `{}`", from.text(), mention.span.text());
  };
  if (const Syntax* mention = mention_of(to.text(), from[0])) return step(*mention);
  for (const Syntax*& next : untried) {
    if (next == nullptr) continue;
    const Syntax& binding = *next;
    const Syntax* mention = mention_of(binding.text(), from[0]);
    if (mention == nullptr) continue;
    next = nullptr;
    const std::string rest = way_between(binding, to, untried);
    if (!rest.empty()) return step(*mention) + rest;
  }
  return "";
}

}  // namespace

void add_to(Sum& sum, const Sum& more, float factor) {
  sum.constant += more.constant * factor;
  for (Addend addend : more.addends) {
    addend.factor *= factor;
    const auto same = std::find_if(sum.addends.begin(), sum.addends.end(), [&](const Addend& other) {
      return other.value == addend.value && other.key == addend.key && other.span == addend.span;
    });
    if (same == sum.addends.end()) {
      sum.addends.push_back(addend);
    } else {
      same->factor += addend.factor;
    }
  }
  std::erase_if(sum.addends, [](const Addend& addend) { return addend.factor == 0; });
}

Lowerer::PointSolver::PointSolver(Lowerer& lowerer, Statements entries) : lowerer_(lowerer) {
  size_t unnamed = 0;
  for (const Syntax& entry : entries) {
    const std::string_view name = entry.text();
    if (entry.alias_text() == "edge") {
      edges_.push_back(&entry);
      continue;
    }
    const auto twin =
        std::find_if(entries_.begin(), entries_.end(), [&](const Entry& other) { return other.label == name; });
    if (twin != entries_.end()) {
      lowerer_.fail(entry.name,
                    fmt::format("contradictory pins: `{}` is put at both `{}` and `{}`", name,
                                twin->syntax->children.back().span.text(), entry.children.back().span.text()));
    } else if (name == "left" || name == "top" || name == "right" || name == "bottom") {
      lowerer_.fail(entry.name,
                    fmt::format("every part has `.{}` as an edge of its bounds; choose another name", name));
    } else if (name.empty() && entry.alias_text() == "socket") {
      lowerer_.fail(entry.span, "a socket needs a name, as in `socket muzzle: [20, 0]`");
    }
    entries_.push_back({&entry, name.empty() ? fmt::format("point {}", ++unnamed) : std::string(name)});
  }
}

Layout Lowerer::PointSolver::solve() {
  for (const Syntax* edge : edges_) check_edge(*edge);
  Layout layout;
  for (size_t i = 0; i < entries_.size(); ++i) {
    const Syntax& entry = *entries_[i].syntax;
    layout.points.push_back({entry.text(),
                             {resolved({i, 0}), resolved({i, 1})},
                             entry.alias_text() == "curve",
                             entry.alias_text() == "socket"});
  }
  std::stable_partition(layout.points.begin(), layout.points.end(),
                        [](const LayoutPoint& point) { return !point.socket; });
  return layout;
}

// In its own position, a point's name still means what it does outside.
std::optional<size_t> Lowerer::PointSolver::sibling(const Syntax& name) const {
  for (size_t i = 0; i < entries_.size() && name.form == Form::Name; ++i) {
    const Span& own = entries_[i].syntax->span;
    const bool shadows =
        name.span.begin >= own.begin && name.span.end <= own.end && lowerer_.local(name.text()) != nullptr;
    if (entries_[i].label == name.text() && !shadows) return i;
  }
  return std::nullopt;
}

std::optional<Lowerer::PointSolver::Place> Lowerer::PointSolver::pin_in(const Syntax& syntax) const {
  const bool axis = syntax.form == Form::Chain && (syntax[1].text() == "x" || syntax[1].text() == "y");
  const std::optional<size_t> entry = axis ? sibling(syntax[0]) : std::nullopt;
  return entry ? std::optional(Place{*entry, syntax[1].text() == "x" ? 0 : 1}) : std::nullopt;
}

std::optional<Lowerer::PointSolver::Place> Lowerer::PointSolver::first_pin_in(const Syntax& syntax) const {
  std::optional<Place> found = pin_in(syntax);
  for (size_t i = 0; i < syntax.children.size() && !found; ++i) found = first_pin_in(syntax[i]);
  return found;
}

std::optional<Lowerer::PointSolver::Place> Lowerer::PointSolver::pin_of(Place place) const {
  const Syntax& written = entries_[place.first].syntax->children.back();
  if (is_pair(written)) return first_pin_in(written[place.second]);
  const std::optional<size_t> entry = sibling(written);
  return entry ? std::optional(Place{*entry, place.second}) : std::nullopt;
}

std::string Lowerer::PointSolver::name_of(Place place) const {
  return fmt::format("`{}.{}`", entries_[place.first].label, kAxisNames[place.second]);
}

Sum Lowerer::PointSolver::resolved(Place place) {
  std::optional<Sum>& known = entries_[place.first].axes[place.second];
  if (known) return *known;
  const auto start = std::find(resolving_.begin(), resolving_.end(), place);
  if (start != resolving_.end()) {
    std::vector<std::string> names;
    std::transform(start + 1, resolving_.end(), std::back_inserter(names),
                   [this](Place each) { return name_of(each); });
    names.push_back(name_of(place));
    lowerer_.fail(entries_[place.first].syntax->span,
                  fmt::format("circular pins: {} is pinned to {}; give one of them a position of its own",
                              name_of(place), fmt::join(names, ", which is pinned to ")));
    return known.emplace();
  }
  resolving_.push_back(place);
  Sum sum = own_position(place);
  add_edges(place, sum);
  resolving_.pop_back();
  return known.emplace(std::move(sum));
}

Sum Lowerer::PointSolver::own_position(Place place) {
  Entry& entry = entries_[place.first];
  const Syntax& written = entry.syntax->children.back();
  if (is_pair(written))
    return coordinate(written[place.second], fmt::format("{}.{}", entry.label, kAxisNames[place.second]));
  if (const std::optional<size_t> other = sibling(written)) return resolved({*other, place.second});
  if (entry.whole == nullptr) {
    const auto site = lowerer_.under("point", entry.label, {});
    entry.whole = outside(written);
  }
  return axis_of(entry.whole, place.second, written.span);
}

void Lowerer::PointSolver::check_edge(const Syntax& edge) {
  Names names;
  for (const Entry& entry : entries_) names.push_back(entry.syntax->text());
  std::erase(names, "");
  for (const Syntax* end : {&edge[0], &edge[1]}) {
    if (!sibling(*end))
      lowerer_.fail(end->span, fmt::format("this part has no point `{}`{}", end->text(),
                                           suggest_or_list(end->text(), names, "it has")));
  }
  if (!is_pair(edge[2]) || first_pin_in(edge[2])) {
    lowerer_.fail(edge[2].span, "an edge moves by an x and a y of its own, as in [0 ~ 2, -1..0]");
    return;
  }
  for (const int axis : {0, 1})
    shifts_[{&edge, axis}] =
        coordinate(edge[2][axis], fmt::format("{} {}.{}", edge[0].text(), edge[1].text(), kAxisNames[axis]));
}

// An end that is pinned to the other end follows it already.
void Lowerer::PointSolver::add_edges(Place place, Sum& sum) {
  const Syntax& written = entries_[place.first].syntax->children.back();
  const std::optional<Place> pin = pin_of(place);
  const bool pinned = pin || std::any_of(sum.addends.begin(), sum.addends.end(), [](const Addend& addend) {
                        return addend.value != nullptr && addend.value->code == Code::Field;
                      });
  for (const Syntax* edge : edges_) {
    const std::optional<size_t> ends[2] = {sibling((*edge)[0]), sibling((*edge)[1])};
    const Sum& shift = shifts_[{edge, place.second}];
    if ((ends[0] != place.first && ends[1] != place.first) || (shift.constant == 0 && shift.addends.empty())) continue;
    if (!pinned) {
      add_to(sum, shift);
    } else if (!pin || (ends[0] != pin->first && ends[1] != pin->first)) {
      lowerer_.fail(edge->span,
                    fmt::format("contradictory pins: {} is pinned to `{}`, and cannot also move with the edge `{} {}`",
                                name_of(place), (is_pair(written) ? written[place.second] : written).span.text(),
                                (*edge)[0].text(), (*edge)[1].text()));
    }
  }
}

Sum Lowerer::PointSolver::coordinate(const Syntax& syntax, const std::string& label) {
  const Scoped named(label_, label);
  const Scoped counted(occurrence_, 0U);
  const auto site = lowerer_.under("point", label, {});
  return linear(syntax);
}

std::array<Sum, 2> Lowerer::PointSolver::position(const Syntax& syntax, const std::string& label) {
  if (is_pair(syntax)) return {coordinate(syntax[0], label + ".x"), coordinate(syntax[1], label + ".y")};
  const auto site = lowerer_.under("point", label, {});
  Node* point = outside(syntax);
  return {axis_of(point, 0, syntax.span), axis_of(point, 1, syntax.span)};
}

Sum Lowerer::PointSolver::axis_of(Node* point, int axis, const Span& span) {
  Node field = {Code::Field, span, {point}};
  field.names = {kAxisNames[axis]};
  return {0, {{lowerer_.add(std::move(field))}}};
}

Sum Lowerer::PointSolver::linear(const Syntax& syntax) {
  if (const std::optional<float> number = literal_number(syntax)) return {*number};
  if (syntax.form == Form::Number) {
    lowerer_.fail(syntax.span, "a part is measured in pixels already; leave out the `px`");
    return {};
  }
  if (const std::optional<Place> pin = pin_in(syntax); pin && syntax.children.size() == 2) return resolved(*pin);
  if (syntax.form != Form::Range && syntax.form != Form::Spread) return arithmetic(syntax);
  const std::optional<float> first = literal_number(syntax[0]);
  const std::optional<float> second = literal_number(syntax[1]);
  if (syntax.form == Form::Range && first && second) return wiggle(*first, *second, syntax.span);
  const bool relative = syntax[1].span.text().ends_with('%');
  if (syntax.form == Form::Spread && second && (first || !relative)) {
    const float amount = *second * (relative ? first.value_or(0) : 1);
    Sum sum = linear(syntax[0]);
    add_to(sum, wiggle(syntax[1].form == Form::Prefix ? 0 : -amount, amount, syntax.span));
    return sum;
  }
  for (size_t side = 0; side < 2; ++side) {
    if (syntax[side].literal.suffix == Suffix::Pixels) return linear(syntax[side]);
  }
  return arithmetic(syntax);
}

// Sums stay in the layout. So do multiples of this part's own points, which are no values until it is made.
Sum Lowerer::PointSolver::arithmetic(const Syntax& syntax) {
  const std::string_view symbol = syntax.form == Form::Infix ? syntax[1].text() : "";
  const bool pinned = first_pin_in(syntax).has_value();
  Sum sum;
  if (symbol == "+" || symbol == "-") {
    sum = linear(syntax[0]);
    for (const Syntax& step : Statements(syntax.children).subspan(1))
      add_to(sum, linear(step[0]), step.text() == "+" ? 1 : -1);
    return sum;
  }
  if (pinned && syntax.form == Form::Prefix && syntax.text() != "not") {
    add_to(sum, linear(syntax[0]), syntax.text() == "+" ? 1 : -1);
    return sum;
  }
  if (pinned && (symbol == "*" || symbol == "/") && syntax.children.size() == 2) {
    const std::optional<float> right = literal_number(syntax[1][0]);
    const std::optional<float> left = symbol == "*" ? literal_number(syntax[0]) : std::nullopt;
    if (right && *right != 0) add_to(sum, linear(syntax[0]), symbol == "*" ? *right : 1 / *right);
    if (!right && left) add_to(sum, linear(syntax[1][0]), *left);
    if (right || left) return sum;
  }
  return {0, {{outside(syntax)}}};
}

Sum Lowerer::PointSolver::wiggle(float low, float high, const Span& span) {
  if (low == high) return {low};
  const auto key =
      static_cast<uint32_t>(combine(combine_name(0, label_.c_str()), occurrence_++) >> (64 - kWiggleKeyBits));
  if (const auto [known, fresh] = keys_.emplace(key, label_); !fresh) {
    lowerer_.diagnostics_.warning(
        span,
        fmt::format("by chance `{}` draws as `{}` does, so the two move together; rename one", label_, known->second));
  }
  return {std::min(low, high), {{nullptr, key, std::max(low, high) - std::min(low, high)}}};
}

Node* Lowerer::PointSolver::outside(const Syntax& syntax) {
  if (syntax.form == Form::List) return lowerer_.fail(syntax.span, "a point is two numbers, as in [4, 10]");
  for (const Entry& entry : entries_) {
    const Syntax* mention = mention_of(entry.label, syntax);
    if (mention != nullptr && mention->form == Form::Name && !first_pin_in(syntax) &&
        lowerer_.local(entry.label) == nullptr && lowerer_.find_value(mention->name) == nullptr)
      return lowerer_.fail(
          mention->span, fmt::format("inside its own part, work with `{0}.x` and `{0}.y`, one at a time", entry.label));
  }
  if (const std::optional<Place> pin = first_pin_in(syntax)) {
    return lowerer_.fail(
        syntax.span,
        fmt::format("inside its own part, {} may only be added, subtracted, or multiplied by a plain number; "
                    "for more, name the value before the part",
                    name_of(*pin)));
  }
  return refuse_later_part(syntax) ? lowerer_.broken() : lowerer_.value(syntax);
}

// A pin to a part that is named further down is either out of order or circular.
bool Lowerer::PointSolver::refuse_later_part(const Syntax& syntax) {
  const Syntax& own = *lowerer_.statement_;
  if (syntax.form != Form::Chain || syntax[0].form != Form::Name || syntax[1].form != Form::Member) return false;
  const std::string_view name = syntax[0].text();
  if (own.form != Form::Binding || lowerer_.local(name) != nullptr || lowerer_.find_value(syntax[0].name) != nullptr)
    return false;
  std::vector<const Syntax*> later;
  list_bindings_from(own.span.begin, *lowerer_.routine_.syntax, later);
  const auto found =
      std::find_if(later.begin(), later.end(), [&](const Syntax* binding) { return binding->text() == name; });
  if (found == later.end()) return false;
  const Syntax& other = **found;
  later.resize(std::min<size_t>(later.size(), kMaxNesting));
  const std::string way = &other == &own ? "" : way_between(other, own, later);
  const std::string_view pin = syntax.span.text();
  if (&other == &own) {
    lowerer_.fail(
        syntax.span,
        fmt::format("circular pins: `{}` is pinned to its own `{}`; inside its braces, a point needs no `{}.`", name,
                    pin, name));
  } else if (way.empty()) {
    lowerer_.fail(syntax.span,
                  fmt::format("`{}` is pinned to `{}`, which comes later; move `{}` above it", own.text(), pin, name));
  } else {
    lowerer_.fail(
        syntax.span,
        fmt::format("circular pins: `{}` is pinned to `{}`{}; put all the pins between them in the later part",
                    own.text(), pin, way));
  }
  return true;
}

}  // namespace leaven::compiler
