#include "compiler/keep/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leaven::compiler::keep {
namespace {

constexpr uint32_t kNamedLaps = 256;
constexpr uint32_t kMatchingEffort = 100'000;

std::string dotted(std::string_view first, std::string_view second) {
  return fmt::format("{}{}{}", first, first.empty() || second.empty() ? "" : ".", second);
}

bool is_header(const SiteWord& word) { return word.name == "if" || word.name == "repeat"; }
bool is_global(const Routine& routine) { return routine.is_param() || routine.kind == RoutineKind::Constant; }
bool is_op(const Node& site, std::string_view name) { return site.op != nullptr && site.op->name == name; }

bool is_list_count(const Node& site) {
  return std::any_of(site.words.begin(), site.words.end(),
                     [](const SiteWord& word) { return word.name == "modified" && word.detail == "count"; });
}

// The parameter that a random value is written in says more than its operator does.
std::string detail_of(const Node& site, bool with_callee) {
  if (site.op == nullptr) return std::string(site.routine != nullptr ? site.routine->name() : site.span.text());
  const auto word = std::find_if(site.words.rbegin(), site.words.rend(),
                                 [](const SiteWord& each) { return !each.detail.empty() && !is_header(each); });
  if (word == site.words.rend() || site.op->group != "Random values")
    return std::string(is_op(site, "whole_range") ? "int" : site.op->name);
  if (with_callee) return fmt::format("{}_{}", word->name, word->detail);
  const bool nameless = (word->detail == "a" || word->detail == "b") && word->name != "rgb";
  return std::string(nameless ? word->name : word->detail);
}

template <class Name>
std::map<std::string, std::vector<const Node*>> by_name(const std::vector<const Node*>& sites, Name name_of) {
  std::map<std::string, std::vector<const Node*>> groups;
  for (const Node* site : sites) groups[name_of(*site)].push_back(site);
  return groups;
}

std::string without_laps(std::string_view name) {
  std::string bare;
  bool in_lap = false;
  for (const char c : name) {
    if (c == '[' || c == ']') {
      in_lap = c == '[';
    } else if (!in_lap) {
      bare += c;
    }
  }
  return bare;
}

void add_label(Address& address, const std::string& label, const std::string& laps) {
  address.name = dotted(address.name, label) + laps;
  address.series = dotted(address.series, label);
  address.folded = dotted(address.folded, label);
}

bool enter_modifier(Address& address, const vm::Trail& step, const Node& modified, const std::vector<OpenList>& lists) {
  const auto list =
      std::find_if(lists.begin(), lists.end(), [&](const OpenList& open) { return open.trail == step.outer; });
  if (list == lists.end()) return false;
  const auto found = std::find_if(list->modifiers->begin(), list->modifiers->end(),
                                  [&](const vm::ListedModifier& modifier) { return modifier.scope == step.index; });
  if (found == list->modifiers->end()) return false;
  address.list = list->id;
  address.place = static_cast<uint32_t>(found - list->modifiers->begin());
  address.name += fmt::format("[{}]", address.place);
  address.series += fmt::format("[{}]", address.place);
  address.folded += "." + kind_names(modified)[found->kind];
  address.local = address.name.size() + 1;
  return true;
}

}  // namespace

std::string binding_name(const Node& site) {
  std::string name;
  for (const SiteWord& word : site.words) {
    if (is_header(word) || word.detail.empty()) name = dotted(name, is_header(word) ? word.detail : word.name);
  }
  return name;
}

std::vector<std::string> kind_names(const Node& modified) {
  std::vector<std::string> names;
  std::map<std::string_view, int> counts;
  for (const Node* kind : modified.in[1]->in) {
    const int ordinal = ++counts[kind->span.text()];
    names.push_back(ordinal == 1 ? std::string(kind->span.text()) : fmt::format("{}_{}", kind->span.text(), ordinal));
  }
  return names;
}

Labels::Labels(const Linked& linked) : linked_(linked) {
  std::set<std::string> globals;
  for (const Routine* routine : linked.routines) {
    std::vector<const Node*> sites = linked.sites.at(routine);
    if (is_global(*routine) && !sites.empty()) globals.emplace(routine->name());
    for (const Node& node : routine->nodes) {
      if (node.code == Code::Use) sites.push_back(&node);
    }
    for (const Node* site : sites) {
      if (!is_list_count(*site)) groups_[site->modifier == nullptr ? Group(routine) : site->modifier].push_back(site);
    }
  }
  std::map<Group, RoutineKind> kinds;
  for (const Routine* routine : linked.routines) kinds[routine] = routine->kind;
  for (const auto& [group, sites] : groups_) {
    const RoutineKind kind = kinds.contains(group) ? kinds[group] : RoutineKind::Constant;
    label_group(sites, kind == RoutineKind::Function, kind == RoutineKind::Asset ? globals : std::set<std::string>());
  }
}

// A label starts as its binding's name. Only where that collides does it gain a detail, then a callee, then an ordinal.
void Labels::label_group(const std::vector<const Node*>& sites, bool function, const std::set<std::string>& taken) {
  if (function && sites.size() == 1 && sites[0]->code != Code::Invoke) {
    labels_[sites[0]] = "";  // the call's label says it all
    return;
  }
  for (auto& [binding, bound] : by_name(sites, binding_name)) {
    const auto leads = [](const Node* site) { return is_op(*site, "choose") || is_op(*site, "modified"); };
    auto bare = bound.size() == 1 ? bound.begin() : bound.end();
    if (std::count_if(bound.begin(), bound.end(), leads) == 1) bare = std::find_if(bound.begin(), bound.end(), leads);
    if (bare != bound.end() && !binding.empty() && !taken.contains(binding) &&
        std::none_of((*bare)->words.begin(), (*bare)->words.end(), is_header)) {
      labels_[*bare] = binding;
      bound.erase(bare);
    }
    for (const auto& [detail, alike] : by_name(bound, [](const Node& site) { return detail_of(site, false); })) {
      const auto callees = by_name(alike, [](const Node& site) { return detail_of(site, true); });
      for (const auto& [longer, same] : callees) {
        const std::string label = dotted(binding, callees.size() == 1 ? detail : longer);
        for (size_t i = 0; i < same.size(); ++i)
          labels_[same[i]] = same.size() == 1 ? label : fmt::format("{}_{}", label, i + 1);
      }
    }
  }
  number_repeats(sites);
}

// A detail may still equal another binding's name.
void Labels::number_repeats(const std::vector<const Node*>& sites) {
  std::set<std::string> given;
  for (const Node* site : sites) {
    const std::string label = labels_[site];
    for (int ordinal = 2; !given.insert(labels_[site]).second; ++ordinal)
      labels_[site] = fmt::format("{}_{}", label, ordinal);
  }
}

std::optional<Address> Labels::address_of(const vm::Trail& trail, const std::vector<OpenList>& lists) const {
  using Step = vm::Trail::Step;
  std::vector<const vm::Trail*> steps;
  for (const vm::Trail* step = &trail; step != nullptr; step = step->outer) steps.push_back(step);
  std::reverse(steps.begin(), steps.end());
  Address address;
  std::string laps;
  const Node* site = nullptr;
  for (const vm::Trail* next : steps) {
    const vm::Trail& step = *next;
    if (step.step == Step::Global) {
      address.order.insert(address.order.end(), {0, linked_.routines[step.index]->syntax->span.begin});
    } else if (step.step == Step::Site) {
      site = linked_.note_at(step.offset)->node;
      const auto label = labels_.find(site);
      if (label == labels_.end()) return std::nullopt;
      add_label(address, label->second, std::exchange(laps, ""));
      address.order.push_back(1 + site->id);
    } else if (step.step == Step::Block && site != nullptr && is_op(*site, "modified")) {
      if (!enter_modifier(address, step, *site, lists)) return std::nullopt;
    } else if (step.index >= kNamedLaps) {
      return std::nullopt;
    } else {
      (step.step == Step::Lap ? laps : address.name) += fmt::format("[{}]", step.index);
      if (step.step == Step::Lap) address.order.push_back(1 + linked_.note_at(step.offset)->node->id);
      address.order.push_back(step.index);
    }
  }
  return address;
}

bool Labels::could_name(std::string_view name, const Syntax* modifier) const {
  uint32_t effort = kMatchingEffort;
  const std::string bare = without_laps(name);
  return modifier != nullptr ? matches(bare, modifier, effort)
                             : matches_in_asset(bare, *linked_.routines.back(), effort);
}

bool Labels::matches_in_asset(std::string_view name, const Routine& asset, uint32_t& effort) const {
  return std::any_of(linked_.routines.begin(), linked_.routines.end(), [&](const Routine* routine) {
    return (routine == &asset || is_global(*routine)) && matches(name, routine, effort);
  });
}

bool Labels::matches(std::string_view name, Group group, uint32_t& effort) const {
  const auto sites = groups_.find(group);
  if (sites == groups_.end() || effort == 0) return false;
  --effort;
  return std::any_of(sites->second.begin(), sites->second.end(), [&](const Node* site) {
    const std::string& label = labels_.at(site);
    if (label.empty() || name == label) return matches_beyond(name.substr(label.size()), *site, effort);
    return name.starts_with(label + ".") && matches_beyond(name.substr(label.size() + 1), *site, effort);
  });
}

// A block may have been written anywhere.
bool Labels::matches_beyond(std::string_view rest, const Node& site, uint32_t& effort) const {
  if (site.code == Code::Use) return matches_in_asset(rest, *site.routine, effort);
  if (site.code == Code::Call) return matches(rest, site.routine, effort);
  if (rest.empty()) return site.op != nullptr;
  const bool runs_blocks =
      site.op == nullptr || std::any_of(site.op->params.begin(), site.op->params.end(),
                                        [](auto& param) { return param.spec.type == ParamType::Stamp; });
  return runs_blocks && !labels_.at(&site).empty() &&
         std::any_of(groups_.begin(), groups_.end(),
                     [&](const auto& group) { return matches(rest, group.first, effort); });
}

}  // namespace leaven::compiler::keep
