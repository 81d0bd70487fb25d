#include "compiler/compiler.hpp"
#include "formats/files/file_io.hpp"
#include "tests/fuzz/targets.hpp"
#include "tools/cli/serve.hpp"
#include "tools/cli/serve_request.hpp"

#include <nlohmann/json.hpp>

#include <sstream>

namespace leaven::fuzz {
namespace {

constexpr std::string_view kServedRecipe = R"(param level = 0.5 in 0..1
param tint = #f00
param count = 2 in int(1..4)
texture t { size 96x48; require level < 0.9; out color = tint * u; out flat = level * count }
sprite s {
  size 64
  directions 3
  animation go(frames: 2)
  export n = 0..1
  export kind = choose { oak, elm }
  out color = progress + direction
}
crowd c { size 64; arena(9, 9); group g(2) { halt() } }
)";

struct ServedFolder {
  std::filesystem::path path;

  ServedFolder() {
    std::string name = (std::filesystem::temp_directory_path() / "leaven-fuzz-XXXXXX").string();
    insist(mkdtemp(name.data()) != nullptr, "a folder can be made");
    path = name;
    write_file(path / "a.recipe", bytes_of(kServedRecipe));
    write_file(path / "broken.recipe", bytes_of("texture t { out g = \"\xFF\\ }"));
    write_file(path / "all.lvb", compiler::Compilation({path / "a.recipe"}).pack());
  }
  ServedFolder(const ServedFolder&) = delete;
  ServedFolder& operator=(const ServedFolder&) = delete;
  ~ServedFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

bool leaves_the_folder(const std::string& line) {
  try {
    std::string id;
    const std::string path = cli::read_request(line, {}, id).arguments.paths[0];
    return path.find('/') != std::string::npos || path == "..";
  } catch (const Failure&) {
    return false;
  }
}

// Says whether it holds pictures.
bool check_answer(std::string_view line) {
  insist(line.find('\n') == line.size() - 1, "an answer is one line");
  const nlohmann::json answer = nlohmann::json::parse(line, nullptr, false);
  insist(answer.is_object() && answer.contains("id"), "an answer is a JSON object with an id");
  insist(answer.contains("error") != answer.contains("images"), "there are pictures or an error, and not both");
  if (answer.contains("error")) return false;
  uint64_t end = 0;
  for (const nlohmann::json& image : answer["images"]) {
    insist(image["offset"].get<uint64_t>() >= end, "pictures do not overlap");
    end = image["offset"].get<uint64_t>() + image["size"].get<uint64_t>();
  }
  insist(end <= answer["file_size"].get<uint64_t>(), "pictures lie inside the file");
  return true;
}

}  // namespace

bool try_serve(std::span<const uint8_t> requests) {
  constexpr size_t kMostLines = 4;
  static const ServedFolder folder;
  std::istringstream given(std::string(requests.begin(), requests.end()));
  std::stringstream lines;
  size_t waiting = 0;
  for (std::string line; waiting < kMostLines && std::getline(given, line);) {
    if (line.find_first_not_of(" \t\r") == std::string::npos || leaves_the_folder(line)) continue;
    lines << line << '\n';
    ++waiting;
  }

  cli::Arguments arguments;
  arguments.threads = 1;
  arguments.max_memory_mib = 1;
  bool served = false;
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path);
  cli::serve_requests(arguments, lines, [&](std::string_view answer) {
    served = check_answer(answer) || served;
    --waiting;
  });
  std::filesystem::current_path(before);
  insist(waiting == 0, "each request has one answer");
  return served;
}

}  // namespace leaven::fuzz
