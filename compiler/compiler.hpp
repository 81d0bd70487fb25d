// Recipes in, a pack out.
#pragma once

#include "compiler/encode/linker.hpp"
#include "compiler/modules.hpp"

namespace leaven::compiler {

// Auto is the smallest of all forms, and None the smallest that needs no zstd. Plain is the quickest to write.
enum class Compression : uint8_t { Auto, None, Zstd, Plain };

// A recipe, or a file that one embeds.
std::string read_recipe_file(const std::filesystem::path& path);

struct Purpose {
  bool check_only = false;  // it then has no pack, and kept assets are not tried
  std::string asset;        // of the first recipe, which gets the probes
  std::vector<Probe> probes;
};

class Compilation {
 public:
  explicit Compilation(const std::vector<std::filesystem::path>& recipes, FileReader reader = read_recipe_file,
                       const Purpose& purpose = {});
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  [[nodiscard]] bool ok() const { return !diagnostics_.failed(); }
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

  // Every file that was read, imports included.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return modules_.files(); }

  // The first recipe, or null if it could not be read.
  [[nodiscard]] const Module* root() const { return root_; }
  [[nodiscard]] const Modules& modules() const { return modules_; }

  // The rest need ok().
  [[nodiscard]] std::vector<uint8_t> pack(Compression compression = Compression::Plain) const;
  [[nodiscard]] const Linked& linked() const { return linked_; }

  // Where the instruction at an offset of the payload was written, or null.
  [[nodiscard]] const SourceNote* note_at(uint32_t offset) const { return linked_.note_at(offset); }

 private:
  Diagnostics diagnostics_;
  Modules modules_;
  Module* root_ = nullptr;
  Linked linked_;
};

// Puts the header in front of a payload.
std::vector<uint8_t> make_pack(const std::vector<uint8_t>& payload, Compression compression);

}  // namespace leaven::compiler
