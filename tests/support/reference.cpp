#include "tests/support/reference.hpp"

#include <numeric>

namespace leaven::test {

Outputs draw(const std::string& body, Size size, uint64_t seed) {
  return render(compile(texture(fmt::format("size {}x{}\n{}", size.width, size.height, body))),
                {.width = 0, .seed = seed});
}

Image draw_one(const std::string& formula, Size size, uint64_t seed) {
  return draw("out p = " + formula, size, seed).at("p");
}

testing::AssertionResult matches(const Image& image, const std::function<double(int, int)>& reference, double tolerance,
                                 int channel) {
  int compared = 0;
  int wrong = 0;
  double worst = 0;
  std::string example;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const double expected = reference(x, y);
      if (std::isnan(expected)) continue;
      ++compared;
      const float found = image.at(x, y, channel);
      const double error = std::isnan(found) ? INFINITY : std::abs(found - expected);
      if (error <= tolerance) continue;
      ++wrong;
      if (error > worst)
        example = fmt::format("{:g} for {:g} at ({}, {}) in channel {}", found, expected, x, y, channel);
      worst = std::max(worst, error);
    }
  }
  if (50 * compared <= image.width * image.height)
    return testing::AssertionFailure() << "only " << compared << " pixels were compared";
  if (wrong == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("{} of {} pixels of {}x{} are off by over {:g}; the worst has {}",
                                                    wrong, compared, image.width, image.height, tolerance, example);
}

testing::AssertionResult matches(const Image& image, const std::function<double(Point)>& reference, double tolerance,
                                 int channel) {
  return matches(
      image, [&](int x, int y) { return reference(centre_of(x, y, image.width)); }, tolerance, channel);
}

testing::AssertionResult matches(const Image& image, const Image& reference, double tolerance) {
  if (image.width != reference.width || image.height != reference.height)
    return testing::AssertionFailure() << "the sizes differ";
  for (int c = 0; c < 4; ++c) {
    testing::AssertionResult result = matches(
        image, [&](int x, int y) { return reference.at(x, y, c); }, tolerance, c);
    if (!result) return result;
  }
  return testing::AssertionSuccess();
}

std::vector<double> values_of(const Image& image) {
  std::vector<double> values(image.rgba.size() / 4);
  for (size_t i = 0; i < values.size(); ++i) values[i] = image.rgba[4 * i];
  return values;
}

std::set<float> levels_of(const Image& image) {
  std::set<float> levels;
  for (size_t i = 0; i < image.rgba.size(); i += 4) levels.insert(image.rgba[i]);
  return levels;
}

double area_of(const Image& mask) { return mask.mean() * mask.height / mask.width; }

double self_correlation(const Image& image, int across, int down) {
  std::vector<double> moved(image.rgba.size() / 4);
  for (int i = 0; i < int(moved.size()); ++i) moved[i] = image.at(i % image.width + across, i / image.width + down);
  return correlation_of(values_of(image), moved);
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
}

namespace {

double covariance_of(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / double(a.size()) - mean_of(a) * mean_of(b);
}

}  // namespace

double deviation_of(const std::vector<double>& values) {
  return std::sqrt(std::max(covariance_of(values, values), 0.0));
}

double correlation_of(const std::vector<double>& a, const std::vector<double>& b) {
  return covariance_of(a, b) / (deviation_of(a) * deviation_of(b));
}

double unevenness(std::vector<double> values, double low, double high) {
  std::sort(values.begin(), values.end());
  double gap = values.empty() ? 1 : 0;
  for (size_t i = 0; i < values.size(); ++i)
    gap = std::max(gap, std::abs((values[i] - low) / (high - low) - (double(i) + 0.5) / double(values.size())));
  return gap;
}

std::vector<Part> parts_of(const Image& image, float floor) {
  std::vector<char> seen(image.rgba.size() / 4);
  const auto first_visit = [&](Pixel pixel) {
    const int x = (pixel.x % image.width + image.width) % image.width;
    const int y = (pixel.y % image.height + image.height) % image.height;
    return std::exchange(seen[y * image.width + x], 1) == 0;
  };
  std::vector<Part> parts;
  for (int i = 0; i < int(seen.size()); ++i) {
    const Pixel start = {i % image.width, i / image.width};
    const float value = image.at(start.x, start.y);
    if (value <= floor || !first_visit(start)) continue;
    Part part = {start};
    for (size_t next = 0; next < part.size(); ++next) {
      const auto [x, y] = part[next];
      for (const Pixel beside : {Pixel{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
        if (image.at(beside.x, beside.y) == value && first_visit(beside)) part.push_back(beside);
      }
    }
    parts.push_back(part);
  }
  return parts;
}

}  // namespace leaven::test
