#include "formats/files/jpeg_writer.hpp"
#include "formats/files/png_writer.hpp"
#include "tools/cli/frames.hpp"
#include "tools/cli/gallery_page.hpp"
#include "tools/cli/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kJpegQuality = 85;
constexpr size_t kMostSeeds = 64;
constexpr const char* kSpriteSeeds = "0..11";

// A GIF takes up to a byte for each pixel of each frame, so a long or large animation is shown for fewer seeds.
constexpr uint64_t kMoviePixels = 400'000;
constexpr uint64_t kMostMovieSeeds = 4;

using Files = std::vector<std::pair<fs::path, std::vector<uint8_t>>>;

std::string words_of(const compiler::Span& comment) {
  std::string_view text = comment.text();
  text.remove_prefix(std::min(text.size(), text.find_first_not_of("/ \t")));
  return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
}

// The comments on consecutive lines from the top of the file.
std::string opening_comment(const compiler::Tree& tree) {
  std::string text;
  for (size_t i = 0; i < tree.comments.size() && tree.comments[i].begin < tree.declarations[0].span.begin; ++i) {
    if (i > 0 && tree.comments[i].line() > tree.comments[i - 1].line() + 1) break;
    const std::string words = words_of(tree.comments[i]);
    text += (text.empty() || words.empty() ? "" : " ") + words;
  }
  return text;
}

std::array<std::string, 4> row_of(const compiler::Routine& param) {
  const compiler::Syntax& syntax = *param.syntax;
  std::array<std::string, 4> row = {std::string(param.name())};
  for (size_t i = 0; i < syntax.children.size(); ++i) row[1 + i] = syntax[i].span.text();
  for (const compiler::Span& comment : param.module->tree.comments) {
    if (comment.line() == syntax.span.source->line_of(syntax.span.end)) row.back() = words_of(comment);
  }
  return row;
}

Exhibit describe(const Input& input, const Job& job, const fs::path& folder) {
  const std::vector<const compiler::Routine*>& routines = input.source()->linked().routines;
  const fs::path path = input.files()[0];
  const compiler::Routine& asset = **std::find_if(routines.begin(), routines.end(), [&](const auto* routine) {
    return routine->kind == RoutineKind::Asset && routine->name() == job.name && routine->module->source.name() == path;
  });
  Exhibit exhibit = {job.name, opening_comment(asset.module->tree),
                     fs::proximate(fs::absolute(path), fs::absolute(folder)).generic_string(), input.stored_bytes(),
                     input.pack().asset_count()};
  for (const compiler::OutputInfo& output : asset.outputs) exhibit.outputs.emplace_back(output.name);
  for (const compiler::Routine* param : compiler::declared_params(asset)) exhibit.params.push_back(row_of(*param));
  for (const Clip& clip : clips_of(input.pack(), job.asset)) {
    if (!clip.still()) exhibit.animations.push_back(summary_of(clip));
  }
  for (uint32_t i = 0; i < input.pack().asset(job.asset).export_count; ++i)
    exhibit.exports.emplace_back(input.pack().exported(job.asset, i).name);
  return exhibit;
}

std::vector<Exhibit::Figure> photograph(Expander& expander, const View& view, const Seed& seed, Files& files) {
  std::vector<Exhibit::Figure> figures;
  std::vector<Picture> pictures = draw(expander, view, seed);
  for (size_t i = 0; i < pictures.size(); ++i) {
    drop_opaque_alpha(pictures[i]);
    const bool flat = view.names[i] != "sphere";
    const bool exact = pictures[i].channels == 4 || (flat && is_pixel_art(expander.pack().asset(view.job.asset)));
    figures.push_back({fmt::format("{}-{}-{}.{}", view.job.name, view.names[i], seed.text(), exact ? "png" : "jpg"),
                       fmt::format("{}{}, seed {}", view.job.name, flat ? "" : " on a sphere", seed.text())});
    files.emplace_back(figures.back().file, exact ? encode_png(pictures[i]) : encode_jpeg(pictures[i], kJpegQuality));
  }
  return figures;
}

// The first seed is shown flat and on a sphere, and the others flat at half the size.
void show_texture(const Input& input, Arguments arguments, const std::vector<Seed>& seeds, Exhibit& exhibit,
                  Files& files) {
  arguments.lit = true;
  const View large = plan_views(input, arguments, arguments.picture_width)[0];
  arguments.outputs = {"lit"};
  const View small = plan_views(input, arguments, arguments.picture_width / 2)[0];
  Expander expander(input, arguments, thread_count(arguments));
  exhibit.large = photograph(expander, large, seeds[0], files);
  for (const Seed& seed : std::span(seeds).subspan(1))
    exhibit.small.push_back(photograph(expander, small, seed, files)[0]);
}

// Trails need room, so the first seed takes the width of two pictures.
void show_crowd(const Input& input, const Arguments& arguments, const std::vector<Seed>& seeds, Exhibit& exhibit,
                Files& files) {
  const View large = plan_views(input, arguments, 2 * arguments.picture_width)[0];
  const View small = plan_views(input, arguments, arguments.picture_width)[0];
  Expander expander(input, arguments, thread_count(arguments));
  exhibit.large = photograph(expander, large, seeds[0], files);
  for (const Seed& seed : std::span(seeds).subspan(1))
    exhibit.small.push_back(photograph(expander, small, seed, files)[0]);
}

// A sheet of the seeds, and a GIF of each animation.
void show_sprite(const Input& input, const Arguments& arguments, const std::vector<Seed>& seeds, Exhibit& exhibit,
                 Files& files) {
  const View view = plan_views(input, arguments, arguments.picture_width * 2 / 3)[0];
  SheetOrder order = {{view}, seeds, false, 2 * arguments.picture_width};
  exhibit.large = {{exhibit.name + "-seeds.png", exhibit.name + ", with each seed"}};
  files.emplace_back(exhibit.large[0].file, encode_sheet(input, arguments, order));

  for (const Clip& clip : clips_of(input.pack(), view.job.asset)) {
    if (clip.count == 1) continue;
    SheetOrder movie = order;
    movie.animated = true;
    movie.views[0].job.clips = {clip};
    const uint64_t affordable = kMoviePixels / (uint64_t{view.width} * view.height * clip.count);
    movie.seeds.resize(std::min<uint64_t>(std::clamp<uint64_t>(affordable, 1, kMostMovieSeeds), seeds.size()));
    exhibit.small.push_back(
        {fmt::format("{}-{}.gif", exhibit.name, clip.name), fmt::format("{}, {}", exhibit.name, clip.name)});
    files.emplace_back(exhibit.small.back().file, encode_sheet(input, arguments, movie));
  }
}

std::vector<Seed> distinct_seeds(const std::vector<std::string>& words) {
  std::vector<Seed> seeds;
  Seeds given(words);
  while (const std::optional<Seed> seed = given.next()) {
    if (std::find(seeds.begin(), seeds.end(), *seed) == seeds.end()) seeds.push_back(*seed);
    if (seeds.size() > kMostSeeds)
      throw BadUsage(fmt::format("a gallery shows at most {} seeds; `leaven sheet` shows more", kMostSeeds));
  }
  if (seeds.empty()) throw Failure("standard input held no seeds");
  return seeds;
}

void add_recipe(const Input& input, const Arguments& arguments, const std::vector<Seed>& seeds,
                std::vector<Exhibit>& exhibits, Files& files) {
  for (const Job& job : input.jobs(arguments)) {
    if (std::any_of(exhibits.begin(), exhibits.end(), [&](const Exhibit& other) { return other.name == job.name; }))
      throw Failure(
          fmt::format("{}: the gallery already has an asset called `{}`", input.files()[0].string(), job.name));
    Exhibit& exhibit = exhibits.emplace_back(describe(input, job, arguments.destination));
    Arguments alone = arguments;
    alone.assets = {job.name};
    if (input.pack().asset(job.asset).kind == LEAVEN_ASSET_CROWD) {
      show_crowd(input, alone, seeds, exhibit, files);
    } else if (input.pack().asset(job.asset).kind != LEAVEN_ASSET_TEXTURE) {
      show_sprite(input, alone, arguments.seeds.empty() ? distinct_seeds({kSpriteSeeds}) : seeds, exhibit, files);
    } else {
      show_texture(input, alone, seeds, exhibit, files);
    }
  }
}

}  // namespace

int gallery(const Arguments& arguments) {
  const fs::path name = arguments.page;
  if (name.has_parent_path() || (extension_of(name) != ".md" && extension_of(name) != ".html"))
    throw BadUsage(
        fmt::format("--name {}: name the page with no folder, and end it with .md or .html", arguments.page));
  const fs::path folder = arguments.destination;
  std::error_code absent;
  if (fs::is_regular_file(folder / name, absent) &&
      read_file(folder / name, 1024).find(kGalleryMark) == std::string::npos)
    throw Failure(
        fmt::format("{} is not a gallery and would be lost; choose another -o or --name", (folder / name).string()));
  const std::vector<Seed> seeds = distinct_seeds(arguments.seeds);

  // Nothing is written until every recipe has been drawn.
  std::vector<Exhibit> exhibits;
  std::vector<fs::path> inputs;
  Files files;
  for (const std::string& path : arguments.paths) {
    const Input input(path);
    if (input.source() == nullptr) throw Failure(fmt::format("{} is bytecode, and a recipe is needed here", path));
    if (input.pack().asset_count() > 0) add_recipe(input, arguments, seeds, exhibits, files);  // else it is a library
    inputs.insert(inputs.end(), input.source()->files().begin(), input.source()->files().end());
  }
  if (exhibits.empty()) throw Failure("there is no asset to show; add a `texture NAME { ... }` or a `sprite`");
  const std::string page = extension_of(name) == ".md" ? markdown_page(exhibits) : html_page(exhibits);
  files.emplace_back(name, std::vector<uint8_t>(page.begin(), page.end()));

  FileSet staged(inputs);
  for (const auto& [path, bytes] : files) staged.stage(folder / path, bytes);
  for (const fs::path& path : staged.commit()) print(path.string() + '\n');
  return 0;
}

}  // namespace leaven::cli
