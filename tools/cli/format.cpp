#include "compiler/format/formatter.hpp"
#include "formats/container.hpp"
#include "tools/cli/commands.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::cli {
namespace {

std::string formatted(const std::string& name, const std::string& bytes) {
  const std::span<const uint8_t> raw = bytes_of(bytes);
  if (has_magic({raw.data(), raw.data() + raw.size()}))
    throw Failure(fmt::format("{} is bytecode, and a recipe is needed here", name));
  if (bytes.size() > compiler::kMaxSourceBytes)
    throw Failure(fmt::format("{} is over the limit of {} MiB for a recipe", name, compiler::kMaxSourceBytes >> 20));
  const compiler::Source source(name, bytes);
  compiler::Diagnostics diagnostics;
  const std::optional<std::string> text = compiler::format_recipe(source, diagnostics);
  if (!text) throw Reported(diagnostics.render());
  return compiler::saved_like(bytes, *text);
}

// Says whether all is well.
bool format_one(const std::string& path, bool check_only) {
  const bool piped = path == "-";
  const std::string name = piped ? "<stdin>" : path;
  const std::string before = piped ? read_standard_input(compiler::kMaxSourceBytes) : compiler::read_recipe_file(path);
  const std::string after = formatted(name, before);
  if (piped && !check_only) {
    print(after);
  } else if (after != before) {
    if (!check_only) write_file(path, bytes_of(after));
    print(name + '\n');
  }
  return !check_only || after == before;
}

}  // namespace

int format(const Arguments& arguments) {
  if (arguments.paths.size() > 1 && std::count(arguments.paths.begin(), arguments.paths.end(), "-") != 0)
    throw BadUsage("`-` writes the recipe to standard output, so it must stand alone");
  bool passed = true;
  for (const std::string& path : arguments.paths) {
    try {
      if (format_one(path, arguments.check_only)) continue;
    } catch (const Reported& error) {
      fmt::print(stderr, "{}", error.what());
    } catch (const Failure& error) {
      fmt::print(stderr, "leaven: error: {}\n", error.what());
    }
    passed = false;
  }
  return passed ? 0 : 1;
}

}  // namespace leaven::cli
