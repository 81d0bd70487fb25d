#include "compiler/keep/kept_assets.hpp"

#include "compiler/keep/dial.hpp"
#include "compiler/keep/specimen.hpp"
#include "compiler/syntax/constant.hpp"

#include <algorithm>

namespace leaven::compiler {
namespace {

// The table leaves out whatever the base seed draws at its first attempt.
KeptAsset table_of(const keep::Subject& subject, const keep::Specimen& specimen) {
  KeptAsset kept = {specimen.choice.seed};
  for (const vm::Setting& setting : specimen.choice.settings) {
    const Routine* param = subject.linked().routines[setting.routine];
    Constant value = {{}, param->kind == RoutineKind::ColorParam};
    std::copy_n(setting.value, 4, value.value);
    kept.settings.emplace_back(param, keep::kept_constant(value));
  }
  kept.draws = specimen.found.given;
  for (const auto& [id, drawn] : specimen.found.snapshot.draws)
    kept.draws.try_emplace(id, keep::kept_bits(drawn.key, drawn.bits));
  for (const auto& [id, modifiers] : specimen.found.snapshot.lists) {
    kept.draws[id] = {0, KeptForm::List, static_cast<uint32_t>(modifiers.size()), kept.modifiers.size()};
    kept.modifiers.insert(kept.modifiers.end(), modifiers.begin(), modifiers.end());
  }
  std::erase_if(kept.draws,
                [](const auto& draw) { return draw.second.form == KeptForm::Attempt && draw.second.bits == 0; });
  return kept;
}

std::map<const Routine*, Routine*> kept_assets_in(Modules& modules) {
  std::map<const Routine*, Routine*> kept;
  for (Module& module : modules.all()) {
    for (Routine& routine : module.routines) {
      if (routine.source != nullptr) kept[&routine] = &routine;
    }
  }
  return kept;
}

}  // namespace

void take_headers_from_sources(Modules& modules) {
  for (const auto& [key, kept] : kept_assets_in(modules)) {
    const Routine& source = *kept->source;
    kept->width = source.width;
    kept->height = source.height;
    kept->flags = source.flags;
    kept->directions = source.directions;
    kept->outputs = source.outputs;
    kept->exports = source.exports;
    kept->animations = source.animations;
    kept->cast = source.cast;
  }
}

// The payload's order puts a kept asset before any source that uses it.
bool resolve_kept_assets(Modules& modules, const Linked& linked, Diagnostics& diagnostics) {
  const std::map<const Routine*, Routine*> kept = kept_assets_in(modules);
  std::map<const Routine*, keep::Subject> subjects;
  for (const Routine* routine : linked.routines) {
    if (routine->source == nullptr || diagnostics.full()) continue;
    const size_t reports = diagnostics.all().size();
    const keep::Listing listing = keep::read_listing(*routine->syntax, diagnostics);
    if (diagnostics.all().size() > reports) continue;
    keep::Subject& subject = subjects.try_emplace(routine->source, *routine->source).first->second;
    if (const std::optional<keep::Specimen> specimen = keep::specimen_of(subject, listing, diagnostics))
      kept.at(routine)->kept = table_of(subject, *specimen);
  }
  return !subjects.empty();
}

}  // namespace leaven::compiler
