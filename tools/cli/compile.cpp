#include "tools/cli/input.hpp"

#include <fmt/core.h>

namespace leaven::cli {
namespace {

// As Make and Ninja read it.
std::string escaped(const std::string& path) {
  if (path.find('\n') != std::string::npos) throw Failure("a depfile cannot hold a path with a line break in it");
  std::string text;
  for (const char c : path) {
    if (c == ' ' || c == '#' || c == ':') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

}  // namespace

int compile(const Arguments& arguments) {
  const compiler::Compilation compilation({arguments.paths.begin(), arguments.paths.end()});
  report(compilation);
  if (compilation.linked().routines.empty())
    throw Failure("there is no asset to compile; add a `texture NAME { ... }` or a `sprite`");
  if (arguments.destination.ends_with(".recipe"))
    throw BadUsage(fmt::format("-o {} names a recipe, and this writes bytecode", arguments.destination));
  protect_inputs(arguments.destination, compilation.files());
  protect_inputs(arguments.depfile, compilation.files());

  if (!arguments.depfile.empty()) {  // first, so that a new pack never stands beside an old list
    std::string rule = escaped(arguments.destination) + ':';
    for (const std::filesystem::path& file : compilation.files()) rule += ' ' + escaped(file.string());
    write_file(arguments.depfile, bytes_of(rule + '\n'));
  }
  write_file(arguments.destination, compilation.pack(arguments.compression));
  print(arguments.destination + '\n');
  return 0;
}

}  // namespace leaven::cli
