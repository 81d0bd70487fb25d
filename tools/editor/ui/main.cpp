#include "formats/files/file_io.hpp"
#include "tools/editor/ui/workspace.hpp"

#include <fmt/core.h>

namespace {

constexpr const char* kUsage = R"(usage: leaven-editor [RECIPE] [--scale FACTOR]

Opens a recipe, or offers the samples to start from.

  --scale FACTOR  of the interface, from 0.75 to 4; the display's own by default
  --version       prints the version
)";

int refuse_usage(std::string_view complaint) {
  fmt::print(stderr, "leaven-editor: error: {}\n\n{}", complaint, kUsage);
  return 2;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace leaven::editor;
  std::optional<Document> document;
  float scale = 0;
  for (int i = 1; i < argc; ++i) {
    const std::string_view word = argv[i];
    if (word == "--help" || word == "-h") return fmt::print("{}", kUsage), 0;
    if (word == "--version") return fmt::print("leaven-editor {}\n", LEAVEN_VERSION), 0;
    if (word == "--scale") {
      char* end = nullptr;
      scale = ++i < argc ? std::strtof(argv[i], &end) : 0;
      if (!(scale >= 0.75F && scale <= 4) || *end != 0) return refuse_usage("--scale takes a number from 0.75 to 4");
    } else if (word.starts_with('-') || word.empty() || document) {
      return refuse_usage(fmt::format("`{}` was not expected", word));
    } else {
      document = Document::open(word);
    }
  }
  Window window(scale);
  Workspace(window, std::move(document)).run();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "leaven-editor: error: %s\n", error.what());
  return 1;
}
