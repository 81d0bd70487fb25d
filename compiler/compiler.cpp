#include "compiler/compiler.hpp"

#include "compiler/checker.hpp"
#include "compiler/keep/kept_assets.hpp"
#include "compiler/lower/embedding.hpp"
#include "compiler/lower/lowerer.hpp"
#include "compiler/part_names.hpp"
#include "compiler/stored_picks.hpp"
#include "formats/container.hpp"
#include "formats/files/file_io.hpp"

#include <zstd.h>

#include <algorithm>

namespace leaven::compiler {
namespace {

// All of the user's routines, and only as much of the standard library as they need.
void lower_what_is_reached(Modules& modules, Diagnostics& diagnostics) {
  std::vector<Routine*> reached;
  std::set<const Routine*> library;
  for (Module& module : modules.all()) {
    for (Routine& routine : module.routines) {
      if (!module.standard) reached.push_back(&routine);
    }
  }
  size_t nodes = 0;
  for (size_t next = 0; next < reached.size() && !diagnostics.full(); ++next) {
    Routine& routine = *reached[next];
    Lowerer(modules, routine, diagnostics, nodes).run();
    for (const Node& node : routine.nodes) {
      if (node.routine != nullptr && node.routine->module->standard && library.insert(node.routine).second)
        reached.push_back(node.routine);
    }
  }
}

}  // namespace

std::string read_recipe_file(const std::filesystem::path& path) { return read_file(path, kMaxUnpackedBytes); }

Compilation::Compilation(const std::vector<std::filesystem::path>& recipes, FileReader reader, const Purpose& purpose)
    : modules_(std::move(reader), diagnostics_) {
  std::vector<Module*> roots;
  roots.reserve(recipes.size());
  for (const std::filesystem::path& recipe : recipes) roots.push_back(modules_.load(recipe));
  root_ = roots.empty() ? nullptr : roots[0];
  if (root_ != nullptr && root_->names.contains(purpose.asset)) root_->names.at(purpose.asset)->probes = purpose.probes;
  lower_what_is_reached(modules_, diagnostics_);
  check(modules_, diagnostics_);
  if (ok()) check_part_names(modules_, diagnostics_);
  if (purpose.check_only) return;
  if (ok()) take_sizes_from_images(modules_);
  if (ok()) take_headers_from_sources(modules_);
  if (ok()) linked_ = link(roots, diagnostics_);
  if (ok() && resolve_kept_assets(modules_, linked_, diagnostics_) && ok()) linked_ = link(roots, diagnostics_);
  if (ok() && store_picks(modules_, linked_)) linked_ = link(roots, diagnostics_);
}

std::vector<uint8_t> Compilation::pack(Compression compression) const {
  return make_pack(linked_.payload.bytes, compression);
}

std::vector<uint8_t> make_pack(const std::vector<uint8_t>& payload, Compression compression) {
  constexpr int kLevel = 19;
  std::vector<uint8_t> file(kHeaderBytes + ZSTD_compressBound(payload.size()));
  size_t size = payload.size();
  bool compressed = false;
  if (compression != Compression::None) {
    const size_t packed =
        ZSTD_compress(file.data() + kHeaderBytes, file.size() - kHeaderBytes, payload.data(), size, kLevel);
    if (ZSTD_isError(packed) != 0) throw Failure(std::string("zstd failed: ") + ZSTD_getErrorName(packed));
    compressed = compression == Compression::Zstd || packed < size;
    if (compressed) size = packed;
  }
  if (!compressed) std::copy(payload.begin(), payload.end(), file.begin() + kHeaderBytes);
  file.resize(kHeaderBytes + size);
  seal(file.data(), file.size(), compressed ? kFlagZstd : 0);
  return file;
}

}  // namespace leaven::compiler
