// `leaven compile` and `leaven embed`.
#include "runtime/internal.hpp"
#include "tools/cli/embedding.hpp"
#include "tools/cli/input.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::cli {
namespace {

// As Make and Ninja read it.
std::string escaped(const std::string& path) {
  // No escape of these suits both, and after a `;` Make would run the rest of the line as a command.
  if (path.find_first_of("\n\r\t;|") != std::string::npos || path.ends_with('\\'))
    throw Failure("a depfile cannot hold a path with a line break, a tab, `;` or `|` in it, or `\\` at its end");
  std::string text;
  for (const char c : path) {
    if (c == ' ' || c == '#' || c == ':') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

struct Packed {
  std::vector<uint8_t> bytes;
  std::vector<std::filesystem::path> read;
};

Packed pack_recipes(const Arguments& arguments, compiler::Compression compression) {
  const compiler::Compilation compilation({arguments.paths.begin(), arguments.paths.end()});
  report(compilation);
  if (compilation.linked().routines.empty())
    throw Failure("there is no asset to compile; add a `texture NAME { ... }` or a `sprite`");
  return {compilation.pack(compression), compilation.files()};
}

Packed unpacked(const Arguments& arguments) {
  if (arguments.paths.size() > 1) return pack_recipes(arguments, compiler::Compression::None);
  const Input input(arguments.paths[0]);
  if (input.pack().asset_count() == 0) throw Failure(fmt::format("{} has no asset of its own", arguments.paths[0]));
  const Bytes payload = input.pack().get()->program.payload();
  return {compiler::make_pack({payload.begin, payload.end}, compiler::Compression::None), input.files()};
}

// This comes first, so that a new pack never stands beside an old list.
void stage_depfile(const Arguments& arguments, const Packed& packed, FileSet& files) {
  if (arguments.depfile.empty()) return;
  std::string rule = escaped(arguments.destination) + ':';
  for (const std::filesystem::path& file : packed.read) rule += ' ' + escaped(file.string());
  files.stage(arguments.depfile, bytes_of(rule + '\n'));
}

}  // namespace

int compile(const Arguments& arguments) {
  const Packed packed = pack_recipes(arguments, arguments.compression);
  if (extension_of(arguments.destination) == ".recipe")
    throw BadUsage(fmt::format("-o {} names a recipe, and this writes bytecode", arguments.destination));
  FileSet files(packed.read);
  stage_depfile(arguments, packed, files);
  files.stage(arguments.destination, packed.bytes);
  files.commit();
  print(arguments.destination + '\n');
  return 0;
}

int embed(const Arguments& arguments) {
  const std::filesystem::path path = arguments.destination;
  if (!is_chosen({".c", ".cc", ".cpp"}, extension_of(path)))
    throw BadUsage(fmt::format("-o {}: name a .c or .cpp file; its header goes beside it", arguments.destination));
  const std::string prefix = arguments.name.empty() ? path.stem().string() : arguments.name;
  if (!is_name_start(prefix[0]) || !std::all_of(prefix.begin(), prefix.end(), is_name_part) || prefix == "leaven")
    throw BadUsage(fmt::format("`{}` cannot start the names in C; give another with --name", prefix));
  if (path.stem() == "leaven")
    throw BadUsage("that header would be leaven.h, and hide the runtime's; choose another -o");

  const Packed packed = unpacked(arguments);
  const EmbeddedSource text = embedded_source(packed.bytes, prefix);
  const std::filesystem::path header_path = std::filesystem::path(path).replace_extension(".h");
  protect_inputs(header_path, packed.read);
  for (const std::filesystem::path& written : {path, header_path}) {
    if (std::filesystem::is_regular_file(written) &&
        !read_file(written, kEmbeddedNotice.size()).starts_with(kEmbeddedNotice))
      throw Failure(fmt::format("{} was not written by `leaven embed`, and would be lost", written.string()));
  }
  FileSet files(packed.read);
  stage_depfile(arguments, packed, files);
  files.stage(header_path, bytes_of(text.header));
  files.stage(path, bytes_of(text.source));
  files.commit();
  print(fmt::format("{}\n{}\n", path.string(), header_path.string()));
  return 0;
}

}  // namespace leaven::cli
