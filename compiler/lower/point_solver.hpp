// Resolves the pins and wiggles of one `part` or `box`. Its points may refer to one another in any order.
#pragma once

#include "compiler/lower/lowerer.hpp"

#include <array>

namespace leaven::compiler {

class Lowerer::PointSolver {
 public:
  // `entries` are the Points of an Outline.
  PointSolver(Lowerer& lowerer, Statements entries);

  Layout solve();

  // A coordinate or a whole position as it is written. `label` names its draws.
  Sum coordinate(const Syntax& syntax, const std::string& label);
  std::array<Sum, 2> position(const Syntax& syntax, const std::string& label);

 private:
  struct Entry {
    const Syntax* syntax = nullptr;
    std::string label;
    std::optional<Sum> axes[2];
    Node* whole = nullptr;  // its position, if that is one value from outside
  };
  using Place = std::pair<size_t, int>;  // an entry and an axis

  [[nodiscard]] std::optional<size_t> sibling(const Syntax& name) const;
  [[nodiscard]] std::optional<Place> pin_in(const Syntax& syntax) const;
  [[nodiscard]] std::optional<Place> first_pin_in(const Syntax& syntax) const;
  [[nodiscard]] std::optional<Place> pin_of(Place place) const;
  [[nodiscard]] std::string name_of(Place place) const;
  Sum resolved(Place place);
  Sum own_position(Place place);
  void add_edges(Place place, Sum& sum);
  void check_edge(const Syntax& edge);
  Sum linear(const Syntax& syntax);
  Sum arithmetic(const Syntax& syntax);
  Sum wiggle(float low, float high, const Span& span);
  Node* outside(const Syntax& syntax);
  Sum axis_of(Node* point, int axis, const Span& span);
  bool refuse_later_part(const Syntax& syntax);

  Lowerer& lowerer_;
  std::vector<Entry> entries_;
  std::vector<const Syntax*> edges_;
  std::map<std::pair<const Syntax*, int>, Sum> shifts_;  // of edges
  std::vector<Place> resolving_;
  std::string label_;
  uint32_t occurrence_ = 0;
  std::map<uint32_t, std::string> keys_;
};

// Adds `factor` times `more`.
void add_to(Sum& sum, const Sum& more, float factor = 1);

// Its value with every draw at its middle, where the compiler can tell.
std::optional<float> middle_of(const Sum& sum);

}  // namespace leaven::compiler
