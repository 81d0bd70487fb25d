#include "compiler/format/formatter.hpp"
#include "formats/files/file_io.hpp"
#include "tools/fit/material.hpp"
#include "tools/fit/palette.hpp"
#include "tools/fit/shapes.hpp"

#include <fmt/core.h>

namespace leaven::fit {
namespace {

constexpr int kShownSide = 512;

bool is_flat(const Colors& colors) {
  return std::all_of(colors.values.begin(), colors.values.end(),
                     [&](Color color) { return dot(color - colors.values[0], color - colors.values[0]) < 1e-7F; });
}

struct Reading {
  Mode mode;
  std::string reason;
  std::optional<Courses> courses;  // of a material
};

// A texture looks much the same in each ninth of itself.
Reading reading_of(const Colors& colors) {
  constexpr int kParts = 3;
  constexpr float kMostVariance = 0.3F;
  constexpr float kMostUnevenness = 0.45F;
  const auto clear =
      std::count_if(colors.values.begin(), colors.values.end(), [](Color color) { return color[3] < 0.9F; });
  if (100 * static_cast<size_t>(clear) > colors.values.size())
    return {Mode::Shapes, fmt::format("{}% of it is see-through", 100 * clear / colors.values.size())};
  if (is_flat(colors)) return {Mode::Material, "it is one flat colour"};
  if (std::min(colors.width, colors.height) < 4 * kParts)
    return {Mode::Shapes, "it has too few pixels to show a texture"};
  const Plane tone = tone_of(colors);
  std::vector<float> means;
  std::vector<float> roughness;
  for (int part = 0; part < kParts * kParts; ++part) {
    const int left = part % kParts * tone.width / kParts;
    const int top = part / kParts * tone.height / kParts;
    const Plane piece =
        raster_of(tone.width / kParts, tone.height / kParts, [&](int x, int y) { return tone(left + x, top + y); });
    means.push_back(mean_of(piece.values));
    roughness.push_back(mean_of(raster_of(piece.width - 1, piece.height - 1, [&](int x, int y) {
                                  return std::hypot(piece(x + 1, y) - piece(x, y), piece(x, y + 1) - piece(x, y));
                                }).values));
  }
  const float variance = std::pow(deviation_of(means) / deviation_of(tone.values), 2.0F);
  const bool even = deviation_of(roughness) < kMostUnevenness * mean_of(roughness);
  const std::optional<Courses> courses = find_courses(tone);
  if (courses && courses->count > 3 && even && variance < (courses->uneven.empty() ? 2 : 1) * kMostVariance)
    return {Mode::Material, "it has " + courses->description(), courses};
  if (variance > kMostVariance)
    return {Mode::Shapes, fmt::format("its parts differ in colour, by {:.0f}% of its variance", 100 * variance)};
  if (!even) return {Mode::Shapes, "its detail lies in some parts and not in others"};
  return {Mode::Material, "its parts are alike in colour and in detail", courses};
}

Fitted flat_recipe(const Studio& studio, Mode mode, const Colors& colors) {
  const char* kind = mode == Mode::Material ? "texture" : "sprite";
  const std::string color = color_text(straight(mean_of(colors.values)));
  const Recipe with_param = {studio.asset(kind, fmt::format("param tint = {}\n\nout color = tint\n", color))};
  return {studio.affords(with_param) ? with_param : Recipe{studio.asset(kind, fmt::format("out color = {}\n", color))},
          "one flat colour"};
}

double error_between(Mode mode, const Colors& target, const Colors& made) {
  if (mode == Mode::Material) return texture_distance(target, made);
  const bool opaque =
      std::all_of(target.values.begin(), target.values.end(), [](Color color) { return color[3] > 0.999F; });
  double sum = 0;
  for (size_t i = 0; i < made.values.size(); ++i)
    sum += dot(made.values[i] - target.values[i], made.values[i] - target.values[i]);
  return std::sqrt(sum / static_cast<double>(made.values.size()) / (opaque ? 3 : 4));
}

std::optional<Fitted> best_material(Studio& studio, const Colors& view, const std::optional<Courses>& courses,
                                    const Colors& shown) {
  std::optional<Fitted> own = fit_material(studio, view, courses);
  const std::optional<Fitted> quilted = studio.request.donor.empty() ? std::nullopt : fit_donor(studio);
  if (!quilted) return own;
  const auto error_of = [&](const Fitted& each) {
    return texture_distance(shown, studio.render(each.recipe, 0, shown.width, shown.height));
  };
  return own && error_of(*own) <= error_of(*quilted) ? own : quilted;
}

}  // namespace

Result fit(const Picture& image, const Request& request) {
  Studio studio(image, request);
  const Colors view = material_view(image);
  const auto [width, height] = size_within(image, kShownSide);
  const Colors shown = resized(image, width, height);
  Reading reading = {request.mode};
  if (request.mode == Mode::Auto) {
    reading = reading_of(view);
    request.say(
        fmt::format("--mode {}, since {}", reading.mode == Mode::Material ? "material" : "shapes", reading.reason));
  } else if (request.mode == Mode::Material && !is_flat(view)) {
    reading.courses = find_courses(tone_of(view));
  }
  Result result = {reading.mode};
  Fitted fitted = flat_recipe(studio, result.mode, view);
  if (!studio.affords(fitted.recipe))
    throw Failure(fmt::format("no recipe for {} fits in {} bytes; the least that would do is {}", request.source,
                              request.bytes, studio.bytes_of(fitted.recipe)));
  if (!is_flat(view)) {
    const std::optional<Fitted> found =
        result.mode == Mode::Material ? best_material(studio, view, reading.courses, shown) : fit_shapes(studio);
    if (found && studio.affords(found->recipe)) fitted = *found;
  }

  compiler::Diagnostics faults;
  result.recipe = compiler::format_recipe({request.source, fitted.recipe.text}, faults).value_or(fitted.recipe.text);
  result.donor = fitted.recipe.donor;
  result.bytes = studio.bytes_of({result.recipe, result.donor});
  result.found = fitted.found;
  result.shapes = fitted.shapes;
  const Colors made = studio.render(fitted.recipe, 0, width, height);
  result.error = error_between(result.mode, shown, made);
  result.pictures.push_back(picture_of(shown));
  result.pictures.push_back(picture_of(made));
  if (result.mode == Mode::Material || request.vary)
    result.pictures.push_back(picture_of(studio.render(fitted.recipe, 1, width, height)));
  return result;
}

}  // namespace leaven::fit
