#include "tools/fit/studio.hpp"

#include "compiler/syntax/parser.hpp"
#include "formats/files/file_io.hpp"
#include "tools/common/threads.hpp"

#include <fmt/core.h>

namespace leaven::fit {
namespace {

constexpr const char* kOwnPath = "fitted.recipe";

// An asset hides a value of its name, and may not share one with a function or param of the file.
std::string asset_name(std::string_view wanted) {
  constexpr size_t kLongest = 32;
  constexpr std::string_view kTaken[] = {"at",  "panel",   "oval",   "wedge", "strip", "fade", "traced",
                                         "hue", "shading", "wiggle", "pi",    "here",  "over", "random"};
  std::string name;
  for (const char letter : wanted.substr(0, kLongest)) {
    if (is_name_part(letter) || !name.ends_with('_')) name += is_name_part(letter) ? letter : '_';
  }
  if (name.empty() || name == "_" || !is_name_start(name[0]))
    name.insert(0, name.empty() || name == "_" ? "image" : "image_");
  const OperatorInfo* op = find_operator(name);
  const bool taken = std::find(std::begin(kTaken), std::end(kTaken), name) != std::end(kTaken);
  return taken || compiler::is_keyword(name) || (op != nullptr && op->params.empty()) ? name + "_fit" : name;
}

}  // namespace

Studio::Studio(const Picture& source, const Request& given)
    : image(source), request(given), name_(asset_name(given.name)), pool_(given.threads) {
  if (!pool_) throw Failure("cannot start the threads");
  while (contexts_.size() < std::max(pool_.jobs().workers, 1U)) contexts_.emplace_back();
}

std::string Studio::asset(std::string_view kind, const std::string& lines, const std::string& functions) const {
  std::string source = request.source;
  std::replace_if(
      source.begin(), source.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  const std::string size =
      image.width == image.height ? std::to_string(image.width) : fmt::format("{}x{}", image.width, image.height);
  return fmt::format("// Fitted to {}.\n{}{} {} {{\nsize {}\n{}}}\n", source, functions, kind, name_, size, lines);
}

std::vector<uint8_t> Studio::compile(const Recipe& recipe, compiler::Compression compression) const {
  const compiler::Compilation compilation({kOwnPath}, [&](const std::filesystem::path& path) {
    return path == kOwnPath ? recipe.text : std::string(recipe.donor.begin(), recipe.donor.end());
  });
  if (!compilation.ok())
    throw Failure(
        fmt::format("the fit of {} wrote a faulty recipe:\n{}", request.source, compilation.diagnostics().render()));
  return compilation.pack(compression);
}

size_t Studio::bytes_of(const Recipe& recipe) const {
  return compile(recipe, recipe.donor.empty() ? compiler::Compression::None : compiler::Compression::Auto).size();
}

void Studio::expand(const Recipe& recipe, leaven_request wanted, const leaven_target& target, Context& context) const {
  leaven_error error;
  const Pack pack(compile(recipe, compiler::Compression::Plain), &error);
  wanted.targets = &target;
  wanted.target_count = 1;
  if (!pack || context.expand(pack, wanted, &error) != LEAVEN_OK) throw Failure(error.message);
}

Plane Studio::render_grey(const Recipe& recipe, uint64_t seed, int width, int height, size_t worker) {
  Plane plane(width, height);
  expand(recipe, {0, seed, static_cast<uint32_t>(width), static_cast<uint32_t>(height)},
         {0, LEAVEN_FORMAT_GREY_FLOAT, plane.values.data()}, contexts_[worker]);
  return plane;
}

Colors Studio::render(const Recipe& recipe, uint64_t seed, int width, int height) {
  Colors colors(width, height);
  Context context({.jobs = pool_.jobs()});
  expand(recipe, {0, seed, static_cast<uint32_t>(width), static_cast<uint32_t>(height)},
         {0, LEAVEN_FORMAT_RGBA_FLOAT, colors.values.data()}, context);
  for (Color& color : colors.values) color = weighted(rounded_to_bytes(color));
  return colors;
}

void Studio::in_parallel(size_t count, const std::function<void(size_t index, size_t worker)>& work) {
  run_on(pool_.jobs(), count, work);
}

}  // namespace leaven::fit
