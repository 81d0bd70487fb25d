#include "tools/cli/views.hpp"
#include "tools/cli/watch.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace leaven::cli {
namespace {

// Mip levels are averaged in floats, a few pictures at a time.
constexpr uint64_t kMipBytesForPixel = 48;

FileFormat choose_format(const Arguments& arguments) {
  const std::optional<FileFormat> named = format_named_by(arguments.name);
  const FileFormat format = arguments.format.value_or(named.value_or(FileFormat::Png));
  const FileFormatInfo& info = info_of(format);
  if (std::filesystem::path(arguments.name).has_extension() && named != format) {
    throw BadUsage(arguments.format
                       ? fmt::format("--name {0}: with --format {1}, end it with .{1}", arguments.name, info.name)
                       : fmt::format("--name {}: end it with .png, .tga, .raw or .ktx2", arguments.name));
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

// Asset and output names are identifiers, which the loader has checked, so neither can reach outside the folder.
std::string file_name(const Arguments& arguments, std::string_view asset, std::string_view output,
                      std::string_view seed) {
  const std::string& pattern = arguments.name;
  try {
    const std::string name = fmt::format(fmt::runtime(pattern), fmt::arg("asset", asset), fmt::arg("output", output),
                                         fmt::arg("seed", seed));
    return format_named_by(pattern) ? name : fmt::format("{}.{}", name, info_of(choose_format(arguments)).name);
  } catch (const fmt::format_error&) {
    throw BadUsage(fmt::format("--name {}: the fields are {{asset}}, {{output}} and {{seed}}", pattern));
  }
}

void refuse_clashing_names(const Arguments& arguments, const std::vector<View>& views, const Seeds& seeds) {
  std::set<std::string> names;
  for (const View& view : views) {
    for (const std::string& output : view.names) {
      for (int seed = 0; seed < (seeds.count() == 1 ? 1 : 2); ++seed) {
        const std::string name = file_name(arguments, view.job.name, output, std::to_string(seed));
        if (names.insert(name).second) continue;
        throw BadUsage(fmt::format(
            "--name {} would give several files one name; use {{asset}}, {{output}} and {{seed}}", arguments.name));
      }
    }
  }
}

// 64-bit FNV-1a.
uint64_t hash_of(const Picture& picture) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const uint8_t byte : picture.bytes()) hash = (hash ^ byte) * 0x100000001B3;
  return hash;
}

std::string json_line(const std::string& path, const Job& job, const std::string& output, const Seed& seed,
                      const Picture& picture) {
  const nlohmann::ordered_json line = {{"path", path},
                                       {"asset", job.name},
                                       {"output", output},
                                       {"seed", seed.text()},
                                       {"width", picture.width},
                                       {"height", picture.height},
                                       {"channels", picture.channels},
                                       {"depth", picture.depth},
                                       {"hash", fmt::format("{:016x}", hash_of(picture))}};
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void write_variants(const Input& input, const Arguments& arguments, FileFormat format) {
  Seeds seeds(arguments.seeds);
  const std::vector<View> views = plan_views(input, arguments);
  refuse_clashing_names(arguments, views, seeds);

  for_each_seed(input, arguments, seeds, [&](Expander& expander, const Seed& seed, uint64_t /*index*/) {
    std::string printed;
    for (const View& view : views) {
      const Job& job = view.job;
      if (format == FileFormat::Ktx2) expander.require_room(job, kMipBytesForPixel * view.width * view.height);
      std::vector<Picture> pictures = draw(expander, view, seed);
      std::vector<std::string> lines(pictures.size());
      expander.in_parallel(pictures.size(), [&](size_t i) {
        const std::string& output = view.names[i];
        const auto path =
            std::filesystem::path(arguments.destination) / file_name(arguments, job.name, output, seed.text());
        protect_inputs(path, input.files());
        write_file(path, encode_as(format, pictures[i], content_of(arguments, output)));
        lines[i] = arguments.json ? json_line(path.string(), job, output, seed, pictures[i]) : path.string();
      });
      for (const std::string& line : lines) printed += line + '\n';
    }
    return printed;
  });
}

}  // namespace

int render(const Arguments& arguments) {
  if (format_named_by(arguments.destination) && !std::filesystem::is_directory(arguments.destination)) {
    throw BadUsage(fmt::format("-o names a folder; to name the file, write --name {}", arguments.destination));
  }
  const FileFormat format = choose_format(arguments);
  run_or_watch(arguments, [&](const Input& input) { write_variants(input, arguments, format); });
  return 0;
}

}  // namespace leaven::cli
