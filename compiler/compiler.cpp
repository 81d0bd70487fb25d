#include "compiler/compiler.hpp"

#include "compiler/checker.hpp"
#include "compiler/encode/dense_writer.hpp"
#include "compiler/keep/kept_assets.hpp"
#include "compiler/lower/embedding.hpp"
#include "compiler/lower/lowerer.hpp"
#include "compiler/part_names.hpp"
#include "compiler/stored_picks.hpp"
#include "formats/container.hpp"
#include "formats/dense_code.hpp"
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

std::vector<uint8_t> sealed(std::vector<uint8_t> stored, PayloadForm form) {
  stored.insert(stored.begin(), kHeaderBytes, 0);
  seal(stored.data(), stored.size(), form);
  return stored;
}

std::vector<uint8_t> zstd_pack(const std::vector<uint8_t>& payload) {
  constexpr int kLevel = 19;
  std::vector<uint8_t> frame(ZSTD_compressBound(payload.size()));
  const size_t size = ZSTD_compress(frame.data(), frame.size(), payload.data(), payload.size(), kLevel);
  if (ZSTD_isError(size) != 0) throw Failure(std::string("zstd failed: ") + ZSTD_getErrorName(size));
  frame.resize(size);
  return sealed(std::move(frame), PayloadForm::Zstd);
}

std::vector<uint8_t> dense_pack(const std::vector<uint8_t>& payload) {
  Chunk size;
  size.varint(payload.size());
  std::vector<uint8_t> stored = dense_form(payload);
  stored.insert(stored.begin(), size.bytes.begin(), size.bytes.end());
  return sealed(std::move(stored), PayloadForm::Dense);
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
  if (compression == Compression::Zstd) return zstd_pack(payload);
  std::vector<uint8_t> best = sealed(payload, PayloadForm::Plain);
  const auto offer = [&](std::vector<uint8_t> other) {
    if (other.size() < best.size()) best = std::move(other);
  };
  if (compression != Compression::Plain && payload.size() <= dense::kMaxBytes) offer(dense_pack(payload));
  if (compression == Compression::Auto) offer(zstd_pack(payload));
  return best;
}

}  // namespace leaven::compiler
