#include "tests/support/measures.hpp"

#include <cmath>

namespace leaven::test {

double seam(const Image& image) {
  double worst = 0;
  for (const bool turned : {false, true}) {
    std::vector<double> steps(turned ? image.height : image.width);
    for_each_pixel(image, [&](int x, int y) {
      for (int c = 0; c < 4; ++c)
        steps[turned ? y : x] += std::abs(image.at(x, y, c) - image.at(x - !turned, y - turned, c));
    });
    worst = std::max(worst, steps[0] / std::max(1e-3, *std::max_element(steps.begin() + 1, steps.end())));
  }
  return worst;
}

double psnr_averaged_down(const Image& large, const Image& small) {
  const int factor = large.width / small.width;
  const auto weighted = [](const Image& image, size_t pixel, int c) {
    return image.rgba[4 * pixel + c] * image.rgba[4 * pixel + 3];
  };
  double error = 0;
  for_each_pixel(small, [&](int x, int y) {
    for (int c = 0; c < 3; ++c) {
      double sum = 0;
      for (int i = 0; i < factor * factor; ++i)
        sum += weighted(large, (y * factor + i / factor) * large.width + x * factor + i % factor, c);
      error += std::pow(sum / (factor * factor) - weighted(small, y * small.width + x, c), 2);
    }
  });
  return -10 * std::log10(std::max(error, 1e-12) / (3.0 * small.width * small.height));
}

}  // namespace leaven::test
