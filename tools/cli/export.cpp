// `leaven export`.
#include "formats/files/mesh_files.hpp"
#include "tools/cli/frames.hpp"
#include "tools/cli/variants.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::cli {

int export_mesh(const Arguments& arguments) {
  const std::filesystem::path path = arguments.destination;
  const std::string extension = extension_of(path);
  if (extension != ".glb" && extension != ".obj")
    throw BadUsage(fmt::format("-o names a .glb or .obj file, and not `{}`", arguments.destination));
  const bool still = extension == ".obj" || !arguments.frames.empty();
  if (asks_for_many_frames(arguments) || (still && asks_for_many_animations(arguments)))
    throw BadUsage("an .obj file or --frame gives one frame of one animation; a .glb without --frame holds them whole");
  if (asks_for_many_directions(arguments)) throw BadUsage("a file holds one mesh, so `export` takes one --direction");
  const Seed seed = only_seed(arguments.seeds, "export");

  const Input input(arguments.paths[0]);
  Arguments chosen = arguments;
  chosen.assets = {input.only_asset(arguments, LEAVEN_ASSET_MESH, "mesh", "meshes")};
  const bool animated = input.pack().asset(input.pack().find_asset(chosen.assets[0].c_str())).animation_count > 0;
  if (!animated) std::erase(chosen.animations, "all");
  Job job = input.jobs(chosen).at(0);

  std::vector<uint32_t> indices;
  std::vector<leaven_animation_info> animations;
  for (const Clip& clip : chosen.animations.empty() ? clips_of(input.pack(), job.asset) : job.clips) {
    if (still || clip.still()) continue;
    indices.push_back(clip.animation);
    animations.push_back(input.pack().animation(job.asset, clip.animation));
  }
  Expander expander(input, arguments, thread_count(arguments));
  leaven_error error;
  const MeshBuffers mesh(expander.context(), input.pack(), job.request(seed.bits),
                         {arguments.texture_size, 0, indices.data(), static_cast<uint32_t>(indices.size())}, &error);
  if (!still) job.animation = LEAVEN_NO_INDEX;  // or its first frame would be blamed
  if (!mesh) throw Reported(input.describe(error, job, seed));

  FileSet files(input.files());
  if (extension == ".glb") {
    files.stage(path, encode_glb(*mesh.get(), job.name, animations));
  } else {
    const WavefrontFiles wavefront = encode_obj(*mesh.get(), job.name, path.stem().string());
    files.stage(path, bytes_of(wavefront.obj));
    for (const CompanionFile& each : wavefront.companions) files.stage(path.parent_path() / each.name, each.bytes);
  }
  print_paths(files.commit());
  return 0;
}

}  // namespace leaven::cli
