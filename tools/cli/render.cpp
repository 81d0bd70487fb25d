#include "formats/files/gif_writer.hpp"
#include "tools/cli/frames.hpp"
#include "tools/cli/members.hpp"
#include "tools/cli/record.hpp"
#include "tools/cli/timeline.hpp"
#include "tools/cli/watch.hpp"

#include <fmt/format.h>

#include <utility>

namespace leaven::cli {
namespace {

// Mip levels are averaged in floats, a few pictures at a time.
constexpr uint64_t kMipBytesForPixel = 48;

// A frame as it is drawn, and as it is stored: twice, for ping-pong.
constexpr uint64_t kGifBytesForPixel = 12;

FileFormat choose_format(const Arguments& arguments) {
  const std::optional<FileFormat> named = format_named_by(arguments.name);
  const FileFormat format = arguments.format.value_or(named.value_or(FileFormat::Png));
  const FileFormatInfo& info = info_of(format);
  if (std::filesystem::path(arguments.name).has_extension() && named != format) {
    throw BadUsage(arguments.format
                       ? fmt::format("--name {0}: with --format {1}, end it with .{1}", arguments.name, info.name)
                       : fmt::format("--name {}: end it with .png, .tga, .raw, .ktx2 or .gif", arguments.name));
  }
  if (arguments.depth > info.most_bits) {
    throw BadUsage(fmt::format("--depth {}: {} holds at most {} bits in a channel; raw and ktx2 hold 32",
                               arguments.depth, info.name, info.most_bits));
  }
  return format;
}

Content content_of(const Arguments& arguments, std::string_view output) {
  if (arguments.lit || output == "color" || output == "emission") return Content::Srgb;
  return output == "normal" ? Content::Normal : Content::Data;
}

bool is_movie(const Arguments& arguments) { return choose_format(arguments) == FileFormat::Gif; }

std::string name_template(const Arguments& arguments, const Clip& clip) {
  if (!arguments.name.empty()) return arguments.name;
  std::string pattern = "{asset}-{output}-{seed}";
  if (arguments.population.count != 0) pattern += "-{member}";
  const bool by_frame = !clip.still() && asks_for_many_frames(arguments) && !is_movie(arguments);
  if (by_frame || (!clip.still() && asks_for_many_animations(arguments))) pattern += "-{animation}";
  if (clip.turns && asks_for_many_directions(arguments)) pattern += "_{direction}";
  return by_frame ? pattern + "-{frame}" : pattern;
}

// The names in a pack are identifiers, which the loader has checked, so none can reach outside the folder.
std::string file_name(const Arguments& arguments, const Job& job, const Clip& clip, std::string_view output,
                      const Seed& seed) {
  const std::string pattern = name_template(arguments, clip);
  try {
    const std::string name = fmt::format(fmt::runtime(pattern), fmt::arg("asset", job.name), fmt::arg("output", output),
                                         fmt::arg("seed", seed.text()), fmt::arg("member", seed.member),
                                         fmt::arg("animation", clip.still() ? "still" : clip.name),
                                         fmt::arg("frame", job.frame), fmt::arg("direction", job.direction));
    return format_named_by(pattern) ? name : fmt::format("{}.{}", name, info_of(choose_format(arguments)).name);
  } catch (const fmt::format_error&) {
    throw BadUsage(
        fmt::format("--name {}: the fields are {{asset}}, {{output}}, {{seed}}, {{member}}, {{animation}}, "
                    "{{direction}} and {{frame}}",
                    pattern));
  }
}

// Calls `work` once for each set of files that one seed gives: a frame, or a whole clip for a GIF.
void for_each_shot(const Arguments& arguments, const std::vector<View>& views,
                   const std::function<void(const View&, const Clip&)>& work) {
  for (const View& view : views) {
    for (const Clip& clip : view.job.clips) {
      for (uint32_t i = 0; i < (is_movie(arguments) ? 1 : clip.count); ++i) work(view.at(clip, i), clip);
    }
  }
}

void refuse_clashing_names(const Arguments& arguments, const std::vector<View>& views, const Seeds& seeds) {
  const bool moving = asks_for_many_frames(arguments) || asks_for_many_animations(arguments);
  const char* turning = asks_for_many_directions(arguments) ? ", {direction}" : "";
  const char* counted = arguments.population.count != 0 ? ", {member}" : "";
  std::vector<Seed> samples = {{}};
  if (seeds.count() != 1) samples.push_back({1});
  if (arguments.population.count > 1) samples.push_back({0, false, nullptr, 1});
  std::set<std::string> names;
  for_each_shot(arguments, views, [&](const View& view, const Clip& clip) {
    for (const std::string& output : view.names) {
      for (const Seed& seed : samples) {
        if (names.insert(file_name(arguments, view.job, clip, output, seed)).second) continue;
        throw BadUsage(fmt::format("--name {} would give several files one name; use {{asset}}, {{output}}{}{}{}",
                                   arguments.name, counted, turning,
                                   moving ? ", {seed}, {animation} and {frame}" : " and {seed}"));
      }
    }
  });
}

// For each output, the frames that its file holds.
std::vector<std::vector<Picture>> draw_frames(Expander& expander, const View& view, const Clip& clip,
                                              const Seed& seed) {
  const FileFormat format = choose_format(expander.arguments());
  const uint64_t pixels = uint64_t{view.width} * view.height;
  const uint32_t count = format == FileFormat::Gif ? clip.count : 1;
  if (format == FileFormat::Ktx2) expander.require_room(view.job, kMipBytesForPixel * pixels);
  if (format == FileFormat::Gif)
    expander.require_room(view.job, kGifBytesForPixel * pixels * count * view.names.size());
  std::vector<std::vector<Picture>> frames(view.names.size());
  const auto take = [&](std::vector<Picture> pictures) {
    for (size_t i = 0; i < pictures.size(); ++i) frames[i].push_back(std::move(pictures[i]));
  };
  if (format == FileFormat::Gif) {
    draw_each_frame(expander, view, clip, seed, take);
  } else {
    take(draw(expander, view, seed));
  }
  return frames;
}

// Leaves `frames` as the file has them.
std::vector<uint8_t> encode_clip(const Clip& clip, std::vector<Picture>& frames) {
  std::vector<Picture> drawn = std::exchange(frames, {});
  for (Picture& picture : drawn) {
    if (picture.channels == 1) picture = rgba_of(picture);
  }
  const Timeline timeline = timeline_of({&clip, 1}, false);
  const auto show = [&](size_t moment) -> const Picture& { return drawn[timeline.frames[moment][0]]; };
  return encode_gif({timeline.delays, timeline.repeats, show}, &frames);
}

std::string write_shot(const Input& input, Expander& expander, const View& view, const Clip& clip, const Seed& seed) {
  const Arguments& arguments = expander.arguments();
  const Job& job = view.job;
  const auto path_of = [&](const std::string& output) {
    return std::filesystem::path(arguments.destination) / file_name(arguments, job, clip, output, seed);
  };
  // A file gets its name only when it is whole.
  const auto is_skipped = [&](const std::string& output) {
    return arguments.skip_existing && std::filesystem::is_regular_file(path_of(output));
  };
  if (std::all_of(view.names.begin(), view.names.end(), is_skipped)) return "";
  std::vector<std::vector<Picture>> outputs = draw_frames(expander, view, clip, seed);
  const std::string facts = arguments.json ? json_facts(expander, view, seed) : "";
  std::vector<std::string> lines(outputs.size());
  expander.in_parallel(outputs.size(), [&](size_t i) {
    const std::string& output = view.names[i];
    std::vector<Picture>& frames = outputs[i];
    if (is_skipped(output)) return;
    const std::filesystem::path path = path_of(output);
    protect_inputs(path, input.files());
    write_file(path, frames.size() > 1 ? encode_clip(clip, frames)
                                       : encode_as(choose_format(arguments), frames[0], content_of(arguments, output)));
    const std::string length = is_movie(arguments) ? fmt::format(",\"frames\":{}", frames.size()) : "";
    lines[i] = arguments.json ? json_line(path.string(), job, output, seed, frames, length + facts) : path.string();
    lines[i] += '\n';
  });
  return fmt::format("{}", fmt::join(lines, ""));
}

void write_variants(const Input& input, const Arguments& arguments) {
  Seeds seeds(arguments.seeds);
  std::vector<View> views = plan_views(input, arguments);
  if (is_movie(arguments)) animate_crowds(input.pack(), arguments, views);
  refuse_clashing_names(arguments, views, seeds);
  populate(seeds, input, arguments, jobs_of(views));
  for_each_seed(input, arguments, seeds, [&](Expander& expander, const Seed& seed, uint64_t /*index*/) {
    std::string printed;
    for_each_shot(arguments, views, [&](const View& view, const Clip& clip) {
      printed += write_shot(input, expander, view, clip, seed);
    });
    return printed;
  });
}

}  // namespace

int render(const Arguments& arguments) {
  if (format_named_by(arguments.destination) && !std::filesystem::is_directory(arguments.destination)) {
    throw BadUsage(fmt::format("-o names a folder; to name the file, write --name {}", arguments.destination));
  }
  const Arguments settled = with_default_frames(arguments, choose_format(arguments));
  run_or_watch(settled, [&](const Input& input) { write_variants(input, settled); });
  return 0;
}

}  // namespace leaven::cli
