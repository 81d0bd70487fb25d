#include "compiler/part_names.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler {
namespace {

// Any other use of a text may end as a part's name, and a model holds its parts' names among its bytes.
struct PartNames {
  std::set<const Node*> asked;
  std::vector<std::string_view> given;
  std::vector<std::string_view> models;

  void add(const Node& node) {
    if (node.code == Code::Model) models.emplace_back(node.bytes);
    for (size_t i = 0; i < node.in.size(); ++i) {
      if (node.in[i]->code != Code::Text) continue;
      const bool asks = node.op != nullptr && node.op->name != "named" && i < node.params.size() &&
                        node.op->params[node.params[i]].unit == manifest::Unit::PartName;
      asks ? void(asked.insert(node.in[i])) : void(given.emplace_back(node.in[i]->bytes));
    }
  }

  void add(const Region& region) {
    for (const Node* result : region.results) {
      if (result->code == Code::Text) given.emplace_back(result->bytes);
    }
  }

  [[nodiscard]] bool gives(std::string_view name) const {
    const auto holds = [name](std::string_view model) { return model.find(name) != std::string_view::npos; };
    return std::find(given.begin(), given.end(), name) != given.end() ||
           std::any_of(models.begin(), models.end(), holds);
  }
};

}  // namespace

void check_part_names(Modules& modules, Diagnostics& diagnostics) {
  PartNames names;
  for (const Module& module : modules.all()) {
    for (const Routine& routine : module.routines) {
      for (const Node& node : routine.nodes) names.add(node);
      for (const Region& region : routine.regions) names.add(region);
    }
  }
  for (const Node* text : names.asked) {
    if (text->bytes.empty() || names.gives(text->bytes)) continue;
    diagnostics.warning(text->span,
                        fmt::format("no part is named \"{}\"{}", text->bytes, did_you_mean(text->bytes, names.given)));
  }
}

}  // namespace leaven::compiler
