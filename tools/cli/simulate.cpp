// `leaven simulate`.
#include "tools/cli/crowd/glb.hpp"
#include "tools/cli/crowd/preview.hpp"
#include "tools/cli/playback.hpp"
#include "tools/cli/variants.hpp"

#include <fmt/core.h>

namespace leaven::cli {
namespace {

using MotionWriter = void (*)(Playback& playback, Expander& expander, const Arguments& arguments, StagedFile& file);

void write_table(Playback& playback, Expander& /*expander*/, const Arguments& arguments, StagedFile& file) {
  write_motion_csv(playback, arguments.motion.scale, [&](std::string_view text) { file.append(bytes_of(text)); });
}

void write_snapshot(Playback& playback, Expander& /*expander*/, const Arguments& /*arguments*/, StagedFile& file) {
  playback.skip_to_end();
  std::vector<uint8_t> bytes(playback.crowd().snapshot_size());
  playback.crowd().snapshot(bytes);
  file.append(bytes);
}

MotionWriter writer_for(const Arguments& arguments) {
  const std::map<std::string, MotionWriter> writers = {
      {".csv", write_table},      {".glb", write_motion_glb}, {".snapshot", write_snapshot},
      {".png", write_trails_png}, {".gif", write_motion_gif},
  };
  const std::string extension = arguments.destination == "-" ? ".csv" : extension_of(arguments.destination);
  const MotionArguments& motion = arguments.motion;
  if (!writers.contains(extension)) {
    throw BadUsage(
        fmt::format("-o names a .csv, .glb, .png, .gif or .snapshot file, and not `{}`", arguments.destination));
  }
  if (std::isnan(motion.scale)) throw BadUsage("--scale takes a number");  // no range refuses it
  if (extension != ".glb" && (motion.parent || motion.turn || motion.meshes))
    throw BadUsage("--parent, --turn and --meshes are for a .glb");
  if (extension != ".glb" && extension != ".csv" && motion.scale != 1)
    throw BadUsage("--scale is for a .csv or .glb; a preview takes --size");
  if (extension != ".png" && extension != ".gif" && !arguments.size.empty())
    throw BadUsage("--size is for a .png or .gif; lengths take --scale");
  return writers.at(extension);
}

}  // namespace

int simulate(const Arguments& arguments) {
  const MotionWriter writer = writer_for(arguments);
  const Seed seed = only_seed(arguments.seeds, "simulate");
  const Input input(arguments.paths[0]);
  Arguments chosen = arguments;
  chosen.assets = {input.only_asset(arguments, LEAVEN_ASSET_CROWD, "crowd", "crowds")};
  Expander expander(input, arguments, thread_count(arguments));
  Playback playback(input, expander.context(), input.jobs(chosen).at(0), seed, arguments.motion);
  if (arguments.destination == "-") {
    write_motion_csv(playback, arguments.motion.scale, print);
    return 0;
  }
  protect_inputs(arguments.destination, input.files());
  StagedFile file(arguments.destination);
  writer(playback, expander, arguments, file);
  file.commit();
  print(arguments.destination + '\n');
  return 0;
}

}  // namespace leaven::cli
