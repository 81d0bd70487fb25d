#include "compiler/encode/linker.hpp"

#include "compiler/encode/code_writer.hpp"
#include "compiler/modules.hpp"
#include "formats/container.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace leaven::compiler {
namespace {

// The recursion here follows calls, whose depth the checker has bounded.
class Linker {
 public:
  Linker(const std::vector<Module*>& roots, Diagnostics& diagnostics) : roots_(roots), diagnostics_(diagnostics) {}

  Linked run() {
    std::map<std::string_view, const Routine*> assets;
    for (const Module* module : roots_) {
      for (const Routine& routine : module->routines) {
        if (routine.kind != RoutineKind::Asset) continue;
        const auto [known, fresh] = assets.emplace(routine.name(), &routine);
        if (!fresh && known->second != &routine) {
          diagnostics_.error(routine.syntax->name, fmt::format("the pack already has an asset called `{}`, from {}",
                                                               routine.name(), known->second->module->source.name()));
        }
        place(routine);
      }
    }
    if (linkage_.field_ids.size() > kMaxFieldId || linked_.routines.size() > kMaxRoutines ||
        linked_.payload.bytes.size() > kMaxUnpackedBytes) {
      diagnostics_.error({}, fmt::format("a pack holds at most {} MiB of bytecode, {} routines and {} names of fields",
                                         kMaxUnpackedBytes >> 20, kMaxRoutines, kMaxFieldId));
    }
    if (header_entries_ > kMaxHeaderEntries) {
      diagnostics_.error({},
                         fmt::format("the assets of a pack may list at most {} outputs, params and the like; split it",
                                     kMaxHeaderEntries));
    }
    return std::move(linked_);
  }

  Linked run(const Routine& asset) {
    place(asset);
    return std::move(linked_);
  }

 private:
  using Sites = std::map<uint16_t, const Node*>;

  CodeWriter& writer_for(const Routine& routine) {
    if (const auto known = writers_.find(&routine); known != writers_.end()) return known->second;
    for (const Node& node : routine.nodes) {
      if (node.routine != nullptr) writer_for(*node.routine);
    }
    CodeWriter& writer = writers_.try_emplace(&routine, routine, linkage_).first->second;
    linkage_.facts[&routine] = writer.facts();
    note_params_read(routine, writer);
    return writer;
  }

  void place(const Routine& routine) {
    if (linkage_.indices.contains(&routine)) return;
    CodeWriter& writer = writer_for(routine);
    std::vector<const Routine*> params;
    if (routine.kind == RoutineKind::Asset) params = settable_params(routine);
    for (const Routine* param : params) place(*param);
    for (const Routine* needed : writer.needs()) place(*needed);
    for (const ActorInfo& actor : routine.cast) {
      if (actor.look != nullptr) place(*actor.look);
    }

    Sites own_scope;
    const bool global = routine.kind != RoutineKind::Function && routine.kind != RoutineKind::Asset;
    for (const Node* node : writer.sites()) check_site(*node, global ? global_sites_[routine.module] : own_scope);

    linked_.payload.note(routine.syntax->name, routine.syntax->span);
    if (routine.source != nullptr) {
      write_kept(routine);
    } else {
      write_header(routine, params);
      linked_.payload.body(writer.write());
    }
    linked_.sites[&routine] = writer.sites();
    linkage_.indices[&routine] = static_cast<uint32_t>(linked_.routines.size());
    linked_.routines.push_back(&routine);
  }

  void check_site(const Node& node, Sites& scope) {
    if (node.seeded) return;
    const auto [known, fresh] = scope.emplace(static_cast<uint16_t>(node.site), &node);
    if (fresh || known->second->site == node.site) return;
    if (diagnostics_.warning(node.span,
                             "by chance this has the same site as another draw, so the two move together; give its "
                             "binding a site of its own, as in `name@2 = ...`, or add `seed: +1` to the call")) {
      diagnostics_.note(known->second->span, "the other draw");
    }
  }

  // Its own and its file's, then those that it reaches in imports and other assets. The first of each name counts.
  std::vector<const Routine*> settable_params(const Routine& asset) {
    const std::vector<Routine*> declared = declared_params(asset);
    std::vector<const Routine*> reached(declared.begin(), declared.end());
    reached.insert(reached.end(), params_read_[&asset].begin(), params_read_[&asset].end());
    std::set<std::string_view> names;
    std::erase_if(reached, [&](const Routine* param) { return !names.insert(param->name()).second; });
    return reached;
  }

  // Each routine's list is made from those of what it needs, so that no asset has to walk all that it reaches.
  void note_params_read(const Routine& routine, const CodeWriter& writer) {
    std::vector<const Routine*>& read = params_read_[&routine];
    std::set<const Routine*> seen;
    for (const Routine* needed : writer.needs()) {
      if (!seen.insert(needed).second) continue;
      if (needed->is_param()) read.push_back(needed);
      for (const Routine* param : params_read_[needed]) {
        if (seen.insert(param).second) read.push_back(param);
      }
    }
    if (read.size() <= 2 * kMaxParams) return;
    diagnostics_.error(routine.syntax->name, fmt::format("this reads more than {} params", 2 * kMaxParams));
    read.clear();
  }

  [[nodiscard]] bool is_imported(const Routine& routine) const {
    return std::find(roots_.begin(), roots_.end(), routine.module) == roots_.end();
  }

  void write_kept(const Routine& routine) {
    Chunk& out = linked_.payload;
    const KeptAsset& kept = routine.kept;
    out.varint(kKeptRoutine | (is_imported(routine) ? kImportedAsset << 4U : 0));
    header_entries_ += kept.settings.size() + kept.draws.size();
    out.name(routine.name());
    out.varint(linkage_.indices.at(routine.source));
    write_bits(kept.seed);
    out.varint(kept.settings.size());
    for (const auto& [param, value] : kept.settings) {
      out.varint(linkage_.indices.at(param));
      write_kept_value(value, kept);
    }
    out.varint(kept.draws.size());
    for (const auto& [id, value] : kept.draws) {
      write_bits(id);
      write_kept_value(value, kept);
    }
  }

  void write_bits(uint64_t bits) {
    for (const int shift : {0, 32}) linked_.payload.little_endian(static_cast<uint32_t>(bits >> shift), 4);
  }

  void write_kept_value(const vm::KeptValue& value, const KeptAsset& kept) {
    Chunk& out = linked_.payload;
    out.byte(static_cast<uint32_t>(value.form));
    switch (value.form) {
      case KeptForm::Attempt:
      case KeptForm::Item: return out.varint(value.bits);
      case KeptForm::Bits: return write_bits(value.bits);
      case KeptForm::Number: return out.number(value.value[0]);
      case KeptForm::Color:
        for (const float channel : value.value) out.byte(static_cast<uint32_t>(std::lround(channel * 255)));
        return;
      case KeptForm::List:
        header_entries_ += value.count;
        out.varint(value.count);
        for (const vm::ListedModifier& modifier : std::span(kept.modifiers).subspan(value.bits, value.count)) {
          out.varint(modifier.kind);
          out.varint(modifier.part);
          out.little_endian(modifier.scope, 4);
        }
    }
  }

  void write_header(const Routine& routine, const std::vector<const Routine*>& params) {
    Chunk& out = linked_.payload;
    const bool limited = routine.low != -kUnlimited || routine.high != kUnlimited;
    const bool imported = routine.kind == RoutineKind::Asset && is_imported(routine);
    const size_t detail = limited
                              ? (routine.whole ? kWholeParam : kLimitedParam)
                              : routine.flags | (imported ? size_t{kImportedAsset} : routine.regions[0].inputs.size());
    out.varint(static_cast<size_t>(routine.kind) | detail << 4);
    if (routine.is_param() || routine.kind == RoutineKind::Asset) out.name(routine.name());
    if (limited) {
      out.number(routine.low);
      out.number(routine.high);
    }
    if (routine.kind != RoutineKind::Asset) return;

    header_entries_ += routine.outputs.size() + params.size() + routine.animations.size() + routine.cast.size();
    out.varint(routine.width * 2 + (routine.height != routine.width ? 1 : 0));
    if (routine.height != routine.width) out.varint(routine.height);
    out.varint(routine.outputs.size());
    for (const OutputInfo& output : routine.outputs) {
      const auto common = static_cast<uint32_t>(
          std::find(std::begin(kCommonOutputs), std::end(kCommonOutputs), output.name) - kCommonOutputs);
      out.byte((common == kCommonOutputCount ? 0 : common + 1) << 1 | (output.color ? 1 : 0));
      if (common == kCommonOutputCount) out.name(output.name);
    }
    out.varint(params.size());
    for (const Routine* param : params) out.varint(linkage_.indices.at(param));
    if (!routine.exports.empty()) write_exports(routine.exports);
    if (!routine.animations.empty()) write_animations(routine.animations);
    if ((routine.flags & kTurned) != 0) out.varint(routine.directions);
    if (routine.is_crowd()) write_cast(routine.cast);
  }

  void write_cast(const std::vector<ActorInfo>& cast) {
    Chunk& out = linked_.payload;
    out.varint(cast.size());
    for (const ActorInfo& actor : cast) {
      const uint32_t look = actor.look == nullptr ? 0 : linkage_.indices.at(actor.look) + 1;
      out.varint(static_cast<uint32_t>(actor.role) + kNamedRoles * look);
      out.name(actor.syntax->text());
    }
  }

  void write_exports(const std::vector<ExportInfo>& exports) {
    Chunk& out = linked_.payload;
    out.varint(exports.size());
    for (const ExportInfo& entry : exports) {
      header_entries_ += 1 + entry.options.size();
      out.byte(static_cast<uint32_t>(entry.kind));
      if (entry.kind != ExportKind::Anchor) out.name(entry.name);
      if (entry.kind == ExportKind::Choice) out.varint(entry.options.size());
      if (entry.kind == ExportKind::Quota) out.number(entry.share);
      for (const std::string_view option : entry.options) out.name(option);
    }
  }

  void write_animations(const std::vector<AnimationInfo>& animations) {
    Chunk& out = linked_.payload;
    out.varint(animations.size());
    for (const AnimationInfo& animation : animations) {
      out.name(animation.name);
      out.varint(animation.frames);
      out.number(animation.rate);
      out.byte(static_cast<uint32_t>(animation.loop));
    }
  }

  const std::vector<Module*>& roots_;
  Diagnostics& diagnostics_;
  Linkage linkage_;
  std::map<const Routine*, CodeWriter> writers_;
  std::map<const Routine*, std::vector<const Routine*>> params_read_;
  std::map<const Module*, Sites> global_sites_;  // a file's params and constants draw in one scope
  size_t header_entries_ = 0;
  Linked linked_;
};

}  // namespace

Linked link(const std::vector<Module*>& roots, Diagnostics& diagnostics) { return Linker(roots, diagnostics).run(); }

Linked link_alone(const Routine& asset) {
  const std::vector<Module*> no_roots;
  Diagnostics known;
  return Linker(no_roots, known).run(asset);
}

const SourceNote* Linked::note_at(uint32_t offset) const {
  const std::vector<SourceNote>& notes = payload.notes;
  const auto after = std::upper_bound(notes.begin(), notes.end(), offset,
                                      [](uint32_t at, const SourceNote& note) { return at < note.offset; });
  return after == notes.begin() || offset >= payload.bytes.size() ? nullptr : &*(after - 1);
}

}  // namespace leaven::compiler
