// A material that is quilted from a small piece of the image, in few colours.
#include "formats/files/png_writer.hpp"
#include "tools/fit/material.hpp"

#include <fmt/core.h>

namespace leaven::fit {
namespace {

constexpr uint32_t kLargestImage = 1024;  // a small donor cannot stand for a larger one
constexpr int kLeastSide = 12;
constexpr size_t kDonorColors = 12;

Colors piece_of(const Colors& whole, int left, int top, int side) {
  return raster_of(side, side, [&](int x, int y) { return whole(left + x, top + y); });
}

// By Lloyd's method, from colours spread along the main axis.
Colors in_few_colors(Colors colors) {
  constexpr int kRounds = 8;
  const Color axis = principal_axis(colors.values);
  std::vector<Color> sorted = colors.values;
  std::stable_sort(sorted.begin(), sorted.end(), [&](Color a, Color b) { return dot(a, axis) < dot(b, axis); });
  std::vector<Color> centres(kDonorColors);
  for (size_t i = 0; i < kDonorColors; ++i) centres[i] = sorted[(2 * i + 1) * sorted.size() / (2 * kDonorColors)];
  const auto nearest = [&](Color color) {
    return std::min_element(centres.begin(), centres.end(),
                            [&](Color a, Color b) { return dot(a - color, a - color) < dot(b - color, b - color); }) -
           centres.begin();
  };
  for (int round = 0; round < kRounds; ++round) {
    std::vector<std::vector<Color>> members(kDonorColors);
    for (const Color& color : colors.values) members[nearest(color)].push_back(color);
    for (size_t i = 0; i < kDonorColors; ++i) centres[i] = members[i].empty() ? centres[i] : mean_of(members[i]);
  }
  for (Color& color : colors.values) color = centres[nearest(color)];
  return colors;
}

Recipe quilt_of(const Studio& studio, const Colors& piece) {
  Picture picture = picture_of(in_few_colors(piece));
  drop_opaque_alpha(picture);
  const std::string lines = fmt::format(
      "param tint = #ffffff\n\ndonor = image(\"{}\")\n\nout color = donor.quilt() * tint\n", studio.request.donor);
  return {studio.asset("texture", lines), encode_png(picture)};
}

}  // namespace

std::optional<Fitted> fit_donor(Studio& studio) {
  constexpr int kPlaces = 8;
  const Picture& image = studio.image;
  if (std::max(image.width, image.height) > kLargestImage) return std::nullopt;
  studio.request.say("trying donors");
  const Colors whole = resized(image, static_cast<int>(image.width), static_cast<int>(image.height));
  Random random(studio.request.seed);
  std::optional<Fitted> best;
  float least = 1e9F;
  int side =
      std::min({whole.width / 2, whole.height / 2, static_cast<int>(1.6 * std::sqrt(studio.request.bytes)), 256});
  for (int place = 0; place < studio.scaled(kPlaces) && side >= kLeastSide && !studio.stopped();) {
    const Recipe recipe = quilt_of(
        studio, piece_of(whole, random.below(whole.width - side + 1), random.below(whole.height - side + 1), side));
    if (!studio.affords(recipe)) {
      side -= 1 + side / 24;
      continue;
    }
    const float error = texture_distance(whole, studio.render(recipe, 0, whole.width, whole.height));
    if (error < least) least = error, best = {recipe, fmt::format("a quilt of a {0}x{0} donor", side)};
    ++place;
  }
  return best;
}

}  // namespace leaven::fit
