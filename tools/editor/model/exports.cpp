#include "tools/editor/model/exports.hpp"

#include "compiler/format/formatter.hpp"
#include "compiler/keep/listing.hpp"
#include "formats/files/mesh_files.hpp"
#include "formats/files/picture_file.hpp"
#include "tools/common/files.hpp"
#include "tools/common/threads.hpp"
#include "tools/editor/model/draws.hpp"

#include <fmt/core.h>

namespace leaven::editor {
namespace {

using Files = std::vector<std::pair<std::filesystem::path, std::vector<uint8_t>>>;

Build sound_build(const Draft& draft) {
  Build build(draft);
  if (!build.ok()) throw Failure("the recipe has errors, or no asset, so there is nothing to export");
  return build;
}

Paths write_all(const Build& build, const Files& files) {
  FileSet set(build.compilation().files());
  for (const auto& [path, bytes] : files) set.stage(path, bytes);
  return set.commit();
}

std::vector<uint8_t> bytes_in(const std::string& text) { return {text.begin(), text.end()}; }

// It lists every value, so that there is something to edit.
std::vector<uint8_t> kept_recipe(const Draft& draft, const Variants& variants, const std::filesystem::path& path) {
  if (draft.path.empty()) throw Failure("save the recipe first, since a kept variant imports it");
  std::string text = fmt::format("import \"{}\"\n", compiler::keep::import_path(draft.path, path));
  for (size_t i = 0; i < variants.size(); ++i) {
    const Build build = sound_build({draft.path, draft.text, draft.asset, variants[i]});
    if (build.routine().source != nullptr && build.routine().source->name() != draft.asset)
      throw Failure(fmt::format("`{}` is kept already", draft.asset));
    Variant listed = {variants[i].seed};
    for (const Draw& draw : draws_of(build)) {
      const auto gives = [&](const Held& held) { return held.name == draw.held.name; };
      if (!draw.value.empty() || std::any_of(variants[i].held.begin(), variants[i].held.end(), gives))
        listed.held.push_back(draw.held);
    }
    const std::string tail =
        variants.size() == 1 && !variants[0].bred ? fmt::format("_{}", listed.seed) : fmt::format("_kept_{}", i + 1);
    text += keep_text(draft.asset.substr(0, kMaxNameLength - tail.size()) + tail, draft.asset, listed);
  }
  compiler::Diagnostics faults;
  const std::optional<std::string> formatted = compiler::format_recipe({path.string(), text}, faults);
  if (!formatted) throw Failure(faults.render());
  return bytes_in(*formatted);
}

}  // namespace

Paths picture_paths(const std::vector<std::string>& outputs, const std::filesystem::path& path) {
  Paths paths;
  for (const std::string& output : outputs)
    paths.push_back(path.parent_path() / fmt::format("{}-{}.png", path.stem().string(), output));
  return paths;
}

Paths export_pictures(const Draft& draft, uint32_t width, Moment moment, const std::filesystem::path& path) {
  const Build build = sound_build(draft);
  Painter painter(core_count(), false);
  Files files;
  for (uint32_t output = 0; output < build.info().output_count; ++output) {
    const leaven_output_info info = build.pack().output(build.request().asset, output);
    Picture picture;
    if ((output == 0 && !painter.run(build, moment)) || !painter.paint_as_stored(output, width, picture))
      throw Failure(build.problem_of(painter.error()).message);
    files.emplace_back(picture_paths({info.name}, path)[0], encode_as(FileFormat::Png, picture, Content::Data));
  }
  return write_all(build, files);
}

Paths export_bytecode(const Draft& draft, const std::filesystem::path& path) {
  const Build build = sound_build({draft.path, draft.text, draft.asset});
  return write_all(build, {{path, build.compilation().pack(compiler::Compression::Auto)}});
}

Paths export_mesh(const Draft& draft, const std::filesystem::path& path) {
  const Build build = sound_build(draft);
  Context context(roomy_options());
  leaven_error error;
  const MeshBuffers mesh(context, build.pack(), build.request(), {0, LEAVEN_MESH_ALL_ANIMATIONS}, &error);
  if (!mesh) throw Failure(build.problem_of(error).message);
  std::vector<leaven_animation_info> animations;
  for (const leaven_clip& clip : mesh.clips())
    animations.push_back(build.pack().animation(build.request().asset, clip.animation));
  return write_all(build, {{path, encode_glb(*mesh.get(), draft.asset, animations)}});
}

Paths export_kept(const Draft& draft, const std::filesystem::path& path) {
  return write_all(sound_build(draft), {{path, kept_recipe(draft, {draft.variant}, path)}});
}

std::filesystem::path kept_path_of(const std::filesystem::path& seed_list) {
  return seed_list.parent_path() / (seed_list.stem().string() + "_kept.recipe");
}

Paths export_seeds(const Draft& draft, const Variants& variants, const std::filesystem::path& path) {
  std::string seeds;
  Variants holding;
  for (const Variant& variant : variants)
    variant.plain() ? void(seeds += fmt::format("{}\n", variant.seed)) : holding.push_back(variant);
  Files files = {{path, bytes_in(seeds)}};
  if (!holding.empty()) files.emplace_back(kept_path_of(path), kept_recipe(draft, holding, kept_path_of(path)));
  return write_all(Build({draft.path, draft.text, draft.asset}), files);
}

}  // namespace leaven::editor
