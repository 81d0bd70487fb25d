// Loads recipes with their imports and the standard library, and finds what a name means in each.
#pragma once

#include "compiler/ir.hpp"

#include <filesystem>
#include <functional>
#include <set>

namespace leaven::compiler {

inline constexpr size_t kMaxParams = 256;  // in a file, and again in an asset
inline constexpr size_t kMaxFields = 256;

// Gives a file's bytes, or throws Failure.
using FileReader = std::function<std::string(const std::filesystem::path&)>;

struct StandardFile {
  std::string_view name;
  std::string_view text;
};

// The files of compiler/std, which the build embeds.
const std::vector<StandardFile>& standard_files();

// The params that a caller may set on an asset: its own, then its file's.
std::vector<Routine*> declared_params(const Routine& asset);

class Modules {
 public:
  Modules(FileReader reader, Diagnostics& diagnostics);

  // Null if it cannot be read. A file is loaded once, however it is reached.
  Module* load(const std::filesystem::path& path, const Span& imported_at = {});

  // The bytes of the file that a recipe names in quotes, and its path. Throws Failure.
  std::pair<std::string, std::filesystem::path> read_beside(const Span& name);
  std::string read(const std::filesystem::path& path);

  // Looks in the module, then in its imports, then in the standard library.
  Routine* find(const Module& from, const Span& name, const std::function<bool(const Routine&)>& suits);
  [[nodiscard]] std::vector<const Routine*> visible_from(const Module& from) const;

  // One that the library is known to have, whatever hides it.
  [[nodiscard]] Routine* standard_function(std::string_view name) const;

  // Whether any record, asset or operator has such a field.
  [[nodiscard]] bool is_field(std::string_view name) const { return fields_.contains(name); }

  [[nodiscard]] std::deque<Module>& all() { return modules_; }
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  Module& add(std::string name, std::string_view bytes);
  void import(Module& into, const Syntax& statement);
  Routine* find_source(const Module& from, const Syntax& name);
  static Routine& declare(Module& module, const Syntax& declaration, Routine* owner);
  void add_param(std::vector<Routine*>& params, Routine& param);
  void declare_members(Module& module, Routine& asset);
  void collect_fields(const Syntax& syntax);

  FileReader reader_;
  Diagnostics& diagnostics_;
  std::deque<Module> modules_;
  std::vector<Module*> standard_;
  std::map<std::filesystem::path, Module*> loaded_;
  std::vector<const Module*> loading_;
  std::vector<std::filesystem::path> files_;
  std::set<std::string_view> fields_;
};

}  // namespace leaven::compiler
