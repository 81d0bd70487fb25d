#include "formats/files/png_writer.hpp"
#include "tools/cli/views.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace leaven::cli {
namespace {

// Asset and output names are identifiers, which the loader has checked, so neither can reach outside the folder.
std::string file_name(std::string_view pattern, std::string_view asset, std::string_view output,
                      std::string_view seed) {
  try {
    std::string name = fmt::format(fmt::runtime(pattern), fmt::arg("asset", asset), fmt::arg("output", output),
                                   fmt::arg("seed", seed));
    const std::filesystem::path extension = std::filesystem::path(name).extension();
    if (extension.empty()) return name + ".png";
    if (extension != ".png" && extension != ".PNG")
      throw BadUsage(fmt::format("--name {}: the files are PNG, so end it with .png", pattern));
    return name;
  } catch (const fmt::format_error&) {
    throw BadUsage(fmt::format("--name {}: the fields are {{asset}}, {{output}} and {{seed}}", pattern));
  }
}

void refuse_clashing_names(const Arguments& arguments, const std::vector<View>& views, const Seeds& seeds) {
  std::set<std::string> names;
  for (const View& view : views) {
    for (const std::string& output : view.names) {
      for (int seed = 0; seed < (seeds.count() == 1 ? 1 : 2); ++seed) {
        const std::string name = file_name(arguments.name, view.job.name, output, std::to_string(seed));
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
                                       {"hash", fmt::format("{:016x}", hash_of(picture))}};
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

int render(const Arguments& arguments) {
  if (arguments.destination.ends_with(".png") && !std::filesystem::is_directory(arguments.destination)) {
    throw BadUsage(fmt::format("-o names a folder; to name the file, write --name {}", arguments.destination));
  }
  Seeds seeds(arguments.seeds);
  const Input input(arguments.paths[0]);
  const std::vector<View> views = plan_views(input, arguments);
  refuse_clashing_names(arguments, views, seeds);

  for_each_seed(input, arguments, seeds, [&](Expander& expander, const Seed& seed, uint64_t /*index*/) {
    std::string printed;
    for (const View& view : views) {
      const Job& job = view.job;
      std::vector<Picture> pictures = draw(expander, view, seed);
      std::vector<std::string> lines(pictures.size());
      expander.in_parallel(pictures.size(), [&](size_t i) {
        const std::string& output = view.names[i];
        const auto path =
            std::filesystem::path(arguments.destination) / file_name(arguments.name, job.name, output, seed.text());
        protect_inputs(path, input.files());
        drop_opaque_alpha(pictures[i]);
        write_file(path, encode_png(pictures[i]));
        lines[i] = arguments.json ? json_line(path.string(), job, output, seed, pictures[i]) : path.string();
      });
      for (const std::string& line : lines) printed += line + '\n';
    }
    return printed;
  });
  return 0;
}

}  // namespace leaven::cli
