// `leaven fit`.
#include "tools/fit/fit.hpp"

#include "formats/readers/image_reader.hpp"
#include "tools/cli/contact_sheet.hpp"
#include "tools/cli/csv.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/variants.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <list>

namespace leaven::cli {
namespace {

using Path = std::filesystem::path;

constexpr const char* kPictureEnding = ".fit.png";
constexpr const char* kDonorEnding = ".donor.png";
constexpr size_t kLargestImageFile = size_t{1} << 28;

std::atomic<bool> fit_interrupted = false;

// A second Ctrl-C ends the program.
void interrupt_fit(int signal) {
  fit_interrupted = true;
  std::signal(signal, SIG_DFL);
}

struct FitRow {
  std::string image;
  std::string mode = "failed";
  size_t bytes = 0;
  size_t file_bytes = 0;
  double error = 0;
  std::string found;
};

Path beside(const Path& recipe, const char* ending) { return recipe.parent_path() / (recipe.stem().string() + ending); }

// Small pictures are enlarged.
std::vector<uint8_t> comparison_of(const fit::Result& result, const FitRow& row) {
  constexpr uint32_t kLeastWidth = 256;
  const Picture& original = result.pictures[0];
  const uint32_t zoom = std::max(kLeastWidth / std::max(original.width, original.height), 1U);
  const size_t cells = result.pictures.size();
  const uint32_t height = original.height * zoom;
  ContactSheet sheet(cells, cells, {std::max(original.width * zoom, kLeastWidth), height}, std::nullopt);
  const std::string labels[] = {fmt::format("{} bytes", row.file_bytes),
                                fmt::format("{} bytes, error {:.3f}", row.bytes, row.error), "another seed"};
  for (size_t cell = 0; cell < cells; ++cell) {
    sheet.put(cell, enlarged(result.pictures[cell], zoom), Backdrop::Chequered);
    sheet.label(cell, height, labels[cell]);
  }
  drop_opaque_alpha(sheet.picture());
  return encode_png(sheet.picture());
}

fit::Request request_for(const Arguments& arguments, const Path& image, const Path& recipe) {
  const FitArguments& given = arguments.fit;
  fit::Request request = {recipe.stem().string(), image.filename().string()};
  request.mode = given.mode;
  request.bytes = given.bytes;
  request.effort = given.effort;
  request.seed = only_seed({given.seed}, "fit").bits;
  request.vary = given.vary;
  request.donor = given.donor ? beside(recipe, kDonorEnding).filename().string() : "";
  request.threads = thread_count(arguments);
  request.stop = &fit_interrupted;
  if (request.donor.find_first_of("\"\\\n\r") != std::string::npos)
    throw Failure(fmt::format("a recipe cannot name the donor {}; choose a plainer name", request.donor));
  return request;
}

void fit_one(const Arguments& arguments, const Path& image, const Path& recipe, FitRow& row) {
  fit::Request request = request_for(arguments, image, recipe);
  const Path picture = beside(recipe, kPictureEnding);
  const Path donor = beside(recipe, kDonorEnding);
  for (const Path& path : {recipe, picture, donor}) protect_inputs(path, {image});
  std::string bytes = read_file(image, kLargestImageFile);
  row.file_bytes = bytes.size();
  const Picture pixels = read_image(std::exchange(bytes, {}), image.string());
  std::list<StagedFile> files;
  files.emplace_back(recipe);  // so that a place that cannot be written shows before the search

  Progress progress(100, "percent");
  request.say = [&](const std::string& news) {
    progress.hide();
    fmt::print(stderr, "{}: {}\n", row.image, news);
  };
  request.report = [&](float done) {
    while (static_cast<float>(progress.done()) < 100 * done - 1) progress.advance();
  };
  const fit::Result result = fit::fit(pixels, request);
  row = {row.image,    result.mode == fit::Mode::Material ? "material" : "shapes",
         result.bytes, row.file_bytes,
         result.error, result.found};
  request.say(fmt::format("{}{} bytes, error {:.3f}: {}", fit_interrupted ? "stopped early, at " : "", row.bytes,
                          row.error, row.found));

  files.back().append(bytes_of(result.recipe));
  files.emplace_back(picture, comparison_of(result, row));
  if (!result.donor.empty()) files.emplace_back(donor, result.donor);
  for (StagedFile& file : files) file.commit();
  if (!arguments.json)
    return print(fmt::format("{}\n{}\n{}", recipe.string(), picture.string(),
                             result.donor.empty() ? "" : donor.string() + '\n'));
  nlohmann::ordered_json line = {{"path", recipe.string()}, {"image", image.string()}, {"picture", picture.string()},
                                 {"mode", row.mode},        {"bytes", row.bytes},      {"error", row.error},
                                 {"found", row.found}};
  if (result.mode == fit::Mode::Shapes) line["shapes"] = result.shapes;
  if (!result.donor.empty()) line["donor"] = donor.string();
  print(line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

std::vector<Path> images_in(const Path& folder) {
  std::vector<Path> images;
  std::error_code cause;
  for (const auto& entry : std::filesystem::directory_iterator(folder, cause)) {
    const std::string name = entry.path().filename().string();
    const std::string extension = extension_of(entry.path());
    const bool ours = name.ends_with(kPictureEnding) || name.ends_with(kDonorEnding);
    if ((extension == ".png" || extension == ".jpg" || extension == ".jpeg") && !ours && !name.starts_with('.') &&
        !entry.is_directory())
      images.push_back(entry.path());
  }
  if (cause) throw Failure(fmt::format("cannot read {}: {}", folder.string(), cause.message()));
  if (images.empty()) throw Failure(fmt::format("{} holds no PNG or JPEG", folder.string()));
  std::sort(images.begin(), images.end());
  return images;
}

void write_table(const Arguments& arguments, const std::vector<FitRow>& rows) {
  size_t width = 5;
  for (const FitRow& row : rows) width = std::max(width, row.image.size());
  std::string table = "image,mode,file_bytes,bytes,error,found\n";
  fmt::print(stderr, "\n{:{}}  {:8}  {:>9}  {:>6}  {:>5}  found\n", "image", width, "mode", "file", "bytes", "error");
  for (const FitRow& row : rows) {
    const std::string error = row.bytes == 0 ? "" : fmt::format("{:.3f}", row.error);
    fmt::print(stderr, "{:{}}  {:8}  {:9}  {:6}  {:5}  {}\n", row.image, width, row.mode, row.file_bytes, row.bytes,
               error, row.found);
    table += fmt::format("{},{},{},{},{},{}\n", csv_text(row.image), row.mode, row.file_bytes, row.bytes, error,
                         csv_text(row.found));
  }
  const Path path = Path(arguments.destination) / "fits.csv";
  write_file(path, bytes_of(table));
  if (!arguments.json) print(path.string() + '\n');
}

// One that fails does not stop the rest.
int fit_folder(const Arguments& arguments) {
  const std::vector<Path> images = images_in(arguments.paths[0]);
  std::vector<FitRow> rows;
  for (const Path& image : images) {
    if (fit_interrupted) break;
    const bool alone = std::count_if(images.begin(), images.end(),
                                     [&](const Path& other) { return other.stem() == image.stem(); }) == 1;
    FitRow& row = rows.emplace_back(FitRow{image.filename().string()});
    try {
      fit_one(arguments, image,
              Path(arguments.destination) / ((alone ? image.stem() : image.filename()).string() + ".recipe"), row);
    } catch (const Failure& failure) {
      fmt::print(stderr, "leaven: error: {}\n", row.found = failure.what());
    }
  }
  write_table(arguments, rows);
  if (rows.size() < images.size())
    throw Failure(fmt::format("stopped with {} of {} images left", images.size() - rows.size(), images.size()));
  return std::any_of(rows.begin(), rows.end(), [](const FitRow& row) { return row.bytes == 0; }) ? 1 : 0;
}

}  // namespace

int fit_images(const Arguments& arguments) {
  if (arguments.fit.donor && arguments.fit.mode == fit::Mode::Shapes) throw BadUsage("--donor is for a material");
  std::signal(SIGINT, interrupt_fit);
  const Path image = arguments.paths[0];
  std::error_code missing;
  const bool to_recipe = extension_of(arguments.destination) == ".recipe";
  if (is_directory(image, missing)) {
    if (to_recipe) throw BadUsage("for a folder of images, -o names a folder");
    return fit_folder(arguments);
  }
  const bool into_folder = is_directory(Path(arguments.destination), missing) || arguments.destination.ends_with('/');
  if (!to_recipe && !into_folder)
    throw BadUsage(fmt::format("-o names a .recipe file or a folder, and not `{}`", arguments.destination));
  FitRow row = {image.filename().string()};
  fit_one(arguments, image,
          into_folder ? Path(arguments.destination) / (image.stem().string() + ".recipe") : Path(arguments.destination),
          row);
  return 0;
}

}  // namespace leaven::cli
