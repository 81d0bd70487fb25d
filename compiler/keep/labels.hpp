// Readable names for draws.
//
// Each site has a label that is unique in its routine, or in its kind of modifier, whatever the seed. A draw's name
// joins the labels along its trail.
#pragma once

#include "compiler/encode/linker.hpp"

#include <optional>
#include <set>

namespace leaven::compiler::keep {

// A `modified` whose list is known, while it runs.
struct OpenList {
  const vm::Trail* trail = nullptr;
  uint64_t id = 0;
  const std::vector<vm::ListedModifier>* modifiers = nullptr;
};

struct Address {
  std::string name;    // carved[1].leg[2].length
  std::string series;  // carved[1].leg.length
  std::string folded;  // carved.dent.leg.length
  size_t local = 0;    // where `name` goes on from its innermost modifier
  uint64_t list = 0;   // the id of that one's `modified`, or 0
  uint32_t place = 0;
  std::vector<uint32_t> order;  // sorts draws as they stand in the text
};

class Labels {
 public:
  explicit Labels(const Linked& linked);

  // Nothing for the count of a list, in a list that is not open, or beyond the first laps of a loop.
  [[nodiscard]] std::optional<Address> address_of(const vm::Trail& trail, const std::vector<OpenList>& lists) const;

  // Whether some variant might have a draw of this name: in the asset, or with `modifier`, inside one of that kind.
  [[nodiscard]] bool could_name(std::string_view name, const Syntax* modifier) const;

 private:
  using Group = const void*;  // a routine, or the line of a kind of modifier

  void number_repeats(const std::vector<const Node*>& sites);
  void label_group(const std::vector<const Node*>& sites, bool function, const std::set<std::string>& taken);
  [[nodiscard]] bool matches(std::string_view name, Group group, uint32_t& effort) const;
  [[nodiscard]] bool matches_in_asset(std::string_view name, const Routine& asset, uint32_t& effort) const;
  [[nodiscard]] bool matches_beyond(std::string_view rest, const Node& site, uint32_t& effort) const;

  const Linked& linked_;
  std::map<Group, std::vector<const Node*>> groups_;
  std::map<const Node*, std::string> labels_;
};

// The kinds of a `modified`. The second of one step is `step_2`.
std::vector<std::string> kind_names(const Node& modified);

// The bindings and fields around a site, joined by dots.
std::string binding_name(const Node& site);

}  // namespace leaven::compiler::keep
