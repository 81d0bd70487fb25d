#include "compiler/modules.hpp"

#include "formats/container.hpp"
#include "formats/files/file_io.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leaven::compiler {
namespace {

RoutineKind kind_of(Form form) {
  switch (form) {
    case Form::Function: return RoutineKind::Function;
    case Form::Param: return RoutineKind::NumberParam;
    case Form::Keep:
    case Form::Asset: return RoutineKind::Asset;
    default: return RoutineKind::Constant;
  }
}

std::string with_slashes(std::string_view path) {
  std::string name(path);
  std::replace(name.begin(), name.end(), '\\', '/');  // as typed on Windows
  return name;
}

std::filesystem::path folder_of(const Span& span) { return std::filesystem::path(span.source->name()).parent_path(); }

}  // namespace

std::vector<Routine*> declared_params(const Routine& asset) {
  if (asset.source != nullptr) return declared_params(*asset.source);
  std::vector<Routine*> params = asset.params;
  params.insert(params.end(), asset.module->params.begin(), asset.module->params.end());
  return params;
}

Modules::Modules(FileReader reader, Diagnostics& diagnostics)
    : reader_(std::move(reader)),
      diagnostics_(diagnostics),
      fields_(builtin_field_names().begin(), builtin_field_names().end()) {
  for (const StandardFile& file : standard_files()) {
    standard_.push_back(&add(std::string(file.name), file.text));
    standard_.back()->standard = true;
  }
}

Module& Modules::add(std::string name, std::string_view bytes) {
  Module& module = modules_.emplace_back(std::move(name), bytes);
  module.tree = parse(module.source, diagnostics_);
  for (const Syntax& declaration : module.tree.declarations) {
    collect_fields(declaration);
    if (declaration.form == Form::Broken && declaration.span.text() == "import") module.incomplete = true;
    if (declaration.form == Form::Import || declaration.text().empty()) continue;
    Routine& routine = declare(module, declaration, nullptr);
    const auto [known, fresh] = module.names.emplace(routine.name(), &routine);
    if (!fresh) {
      diagnostics_.error(declaration.name, fmt::format("`{}` is already defined on line {}", routine.name(),
                                                       known->second->syntax->span.line()));
    }
    if (routine.is_param()) add_param(module.params, routine);
    if (routine.kind == RoutineKind::Function && declaration.children.size() > kMaxParams + 1)  // the last is its body
      diagnostics_.error(declaration.name, fmt::format("a function may have at most {} parameters", kMaxParams));
    if (declaration.form == Form::Asset) declare_members(module, routine);
  }
  return module;
}

void Modules::add_param(std::vector<Routine*>& params, Routine& param) {
  if (params.size() < kMaxParams) return params.push_back(&param);
  diagnostics_.error(param.syntax->name, fmt::format("a file or an asset may have at most {} params", kMaxParams));
}

Routine& Modules::declare(Module& module, const Syntax& declaration, Routine* owner) {
  Routine& routine = module.routines.emplace_back();
  routine.kind = kind_of(declaration.form);
  routine.syntax = &declaration;
  routine.module = &module;
  routine.owner = owner;
  return routine;
}

// Other routines need an asset's outputs and params before its body is lowered.
void Modules::declare_members(Module& module, Routine& asset) {
  std::map<std::pair<Form, std::string_view>, uint32_t> lines;
  if (asset.syntax->alias_text() == "sprite") asset.flags = kSprite;
  if (asset.syntax->alias_text() == "mesh") asset.flags = kSprite | kMeshAsset;
  if (asset.syntax->alias_text() == "crowd") asset.flags = kSprite | kCrowd;
  for (const Syntax& statement : (*asset.syntax)[0].children) {
    if (statement.form < Form::Output || statement.form > Form::Size || statement.form == Form::Require) continue;
    const auto [known, fresh] = lines.emplace(std::pair(statement.form, statement.text()), statement.span.line());
    if (!fresh) {
      const std::string what = statement.form == Form::Size ? "the size" : fmt::format("`{}`", statement.text());
      diagnostics_.error(statement.span, fmt::format("{} is already given on line {}", what, known->second));
    } else if (statement.form == Form::Param) {
      add_param(asset.params, declare(module, statement, &asset));
    } else if (statement.form == Form::Output) {
      if (!asset.has_mesh() || statement.text() != "mesh") asset.outputs.push_back({statement.text()});
    } else if (statement.form == Form::Size) {
      asset.width = static_cast<uint32_t>(statement[0].literal.number);
      asset.height = static_cast<uint32_t>(statement[1].literal.number);
    }
  }
  const bool lacks_color = !lines.contains({Form::Output, "color"});
  if (asset.is_crowd() ? lacks_color : asset.has_mesh() && asset.outputs.empty()) asset.outputs.push_back({"color"});
}

void Modules::collect_fields(const Syntax& syntax) {
  if (syntax.form == Form::Output) fields_.insert(syntax.text());
  for (const Syntax& child : syntax.children) {
    if (syntax.form == Form::Record || syntax.form == Form::Outline) fields_.insert(child.text());
    collect_fields(child);
  }
}

Module* Modules::load(const std::filesystem::path& path, const Span& imported_at) {
  const auto refuse = [&](std::string message) -> Module* {
    diagnostics_.error(imported_at, std::move(message));
    return nullptr;
  };
  std::error_code unresolved;
  std::filesystem::path identity = std::filesystem::weakly_canonical(path, unresolved);
  if (unresolved) identity = path;
  if (const auto known = loaded_.find(identity); known != loaded_.end()) {
    if (std::find(loading_.begin(), loading_.end(), known->second) == loading_.end()) return known->second;
    return refuse(fmt::format("{} imports itself, directly or through other files", path.string()));
  }
  if (loading_.size() > kMaxNesting) return refuse(fmt::format("imports are nested more than {} deep", kMaxNesting));

  std::string bytes;
  try {
    bytes = reader_(path);
  } catch (const Failure& failure) {
    return refuse(failure.what());
  }
  const std::span<const uint8_t> raw = bytes_of(bytes);
  if (has_magic({raw.data(), raw.data() + raw.size()}))
    return refuse(fmt::format("{} is bytecode, and a recipe is needed here", path.string()));
  if (bytes.size() > kMaxSourceBytes) {
    return refuse(fmt::format("{} is over the limit of {} MiB for a recipe", path.string(), kMaxSourceBytes >> 20));
  }
  if (bytes.find(std::string_view("\0\0\0", 3)) != std::string::npos || bytes.starts_with("\x89PNG")) {
    return refuse(fmt::format("{} is neither a recipe in UTF-8 or UTF-16 text nor Leaven bytecode", path.string()));
  }

  files_.push_back(path);
  Module& module = add(path.string(), bytes);
  loaded_[identity] = &module;
  loading_.push_back(&module);
  for (const Syntax& declaration : module.tree.declarations) {
    if (declaration.form == Form::Import) import(module, declaration);
  }
  loading_.pop_back();
  for (Routine& routine : module.routines) {
    if (routine.syntax->form == Form::Keep) routine.source = find_source(module, (*routine.syntax)[0]);
  }
  return &module;
}

Routine* Modules::find_source(const Module& from, const Syntax& name) {
  const auto is_asset = [](const Routine& routine) { return routine.kind == RoutineKind::Asset; };
  const auto alias = from.aliases.find(name.alias_text());
  const bool lost = !name.alias_text().empty() && alias == from.aliases.end();
  const Module& where = alias == from.aliases.end() ? from : *alias->second;
  Routine* source = lost ? nullptr : find(where, name.name, is_asset);
  if (source != nullptr && source->syntax->form == Form::Asset) return source;
  if (source != nullptr && !source->broken()) {
    diagnostics_.error(name.span, fmt::format("`{}` is kept already; copy its lines, and change those", name.text()));
  } else if (source == nullptr && !from.incomplete) {
    std::vector<std::string_view> assets;
    for (const Routine* routine : visible_from(where)) {
      if (routine->syntax->form == Form::Asset) assets.push_back(routine->name());
    }
    diagnostics_.error(name.span, fmt::format("there is no asset `{}` to keep{}", name.span.text(),
                                              suggest_or_list(name.text(), assets, "the assets are")));
  }
  return nullptr;
}

std::pair<std::string, std::filesystem::path> Modules::read_beside(const Span& name) {
  const std::filesystem::path path = folder_of(name) / with_slashes(name.text());
  return {read(path), path};
}

std::string Modules::read(const std::filesystem::path& path) {
  std::string bytes = reader_(path);
  if (std::find(files_.begin(), files_.end(), path) == files_.end()) files_.push_back(path);
  if (bytes.size() > kMaxUnpackedBytes)
    throw Failure(fmt::format("{} is over the limit of {} MiB", path.string(), kMaxUnpackedBytes >> 20));
  return bytes;
}

void Modules::import(Module& into, const Syntax& statement) {
  std::string name = with_slashes(statement.text());
  if (std::filesystem::path(name).extension().empty()) name += ".recipe";
  const auto built_in =
      std::find_if(standard_.begin(), standard_.end(), [&](const Module* file) { return file->source.name() == name; });
  Module* imported = built_in != standard_.end() ? *built_in : load(folder_of(statement.name) / name, statement.name);
  if (imported == nullptr) {
    into.incomplete = true;
  } else if (statement.alias_text().empty()) {
    into.imports.push_back(imported);
  } else if (!into.aliases.emplace(statement.alias_text(), imported).second) {
    diagnostics_.error(statement.alias, fmt::format("another import is already called `{}`", statement.alias_text()));
  }
}

Routine* Modules::find(const Module& from, const Span& name, const std::function<bool(const Routine&)>& suits) {
  const auto in = [&](const Module& module) -> Routine* {
    const auto found = module.names.find(name.text());
    return found != module.names.end() && (found->second->broken() || suits(*found->second)) ? found->second : nullptr;
  };
  Routine* found = in(from);
  if (found != nullptr) return found;
  for (const std::vector<Module*>* modules : {&from.imports, &std::as_const(standard_)}) {
    for (const Module* module : *modules) {
      Routine* other = in(*module);
      if (other != nullptr && found != nullptr && other != found) {
        diagnostics_.error(name, fmt::format("both {} and {} define `{}`; import one of them `as` a name",
                                             found->module->source.name(), module->source.name(), name.text()));
      }
      if (found == nullptr) found = other;
    }
    if (found != nullptr) break;
  }
  return found;
}

Routine* Modules::standard_function(std::string_view name) const {
  const auto has_it = [name](const Module* module) { return module->names.contains(name); };
  return (*std::find_if(standard_.begin(), standard_.end(), has_it))->names.at(name);
}

std::vector<const Routine*> Modules::visible_from(const Module& from) const {
  std::vector<const Module*> modules = {&from};
  modules.insert(modules.end(), from.imports.begin(), from.imports.end());
  modules.insert(modules.end(), standard_.begin(), standard_.end());
  std::vector<const Routine*> routines;
  for (const Module* module : modules) {
    for (const auto& entry : module->names) routines.push_back(entry.second);
  }
  return routines;
}

}  // namespace leaven::compiler
