// Each level is the area average of the one above, carried in floats.
#include "formats/files/mipmaps.hpp"

#include <algorithm>
#include <optional>

namespace leaven {
namespace {

// Clear pixels keep a trace of weight, so that a clear region keeps its colour and makes no dark fringe.
constexpr float kLeastWeight = 1e-6F;

constexpr float kCutoff = 0.5F;

bool is_color(Content content) { return content == Content::Srgb || content == Content::LinearLight; }

// Into the form that can be averaged.
Picture decoded(const Picture& picture, Content content) {
  Picture sums = with_depth(picture, 32);
  for (size_t i = 0; is_color(content) && i < sums.floats().size(); i += 4) {
    float* pixel = &sums.floats()[i];
    pixel[3] = std::max(pixel[3], kLeastWeight);
    for (int c = 0; c < 3; ++c)
      pixel[c] = (content == Content::Srgb ? linear_from_srgb(pixel[c]) : pixel[c]) * pixel[3];
  }
  return sums;
}

void make_unit(float* stored) {
  const float length = std::hypot(stored[0] - 0.5F, stored[1] - 0.5F, stored[2] - 0.5F);
  const bool cancelled = length < 0.01F;  // all that is left is rounding
  for (int c = 0; c < 3; ++c) stored[c] = cancelled ? (c == 2 ? 1 : 0.5F) : 0.5F + (stored[c] - 0.5F) / (2 * length);
}

Picture encoded(const Picture& sums, Content content) {
  Picture level = with_depth(sums, 32);
  for (size_t i = 0; content != Content::Data && i < level.floats().size(); i += 4) {
    float* pixel = &level.floats()[i];
    if (content == Content::Normal) make_unit(pixel);
    for (int c = 0; is_color(content) && c < 3; ++c)
      pixel[c] = content == Content::Srgb ? srgb_from_linear(pixel[c] / pixel[3]) : pixel[c] / pixel[3];
  }
  return level;
}

// Calls visit(index, share) for the pixels of a side of `from` that lie under pixel `at` of a side of `to`.
template <class Visit>
void under(uint32_t at, uint32_t to, uint32_t from, Visit visit) {
  const uint32_t begin = at * from;
  const uint32_t end = begin + from;
  for (uint32_t i = begin / to; i * to < end; ++i)
    visit(size_t{i}, static_cast<double>(std::min(end, (i + 1) * to) - std::max(begin, i * to)) / from);
}

Picture halved(const Picture& sums) {
  Picture half(std::max(1U, sums.width / 2), std::max(1U, sums.height / 2), sums.channels, 32);
  const std::span<const float> from = sums.floats();
  float* to = half.floats().data();
  for (uint32_t y = 0; y < half.height; ++y) {
    for (uint32_t x = 0; x < half.width; ++x) {
      double sum[4] = {};
      under(y, half.height, sums.height, [&](size_t row, double down) {
        under(x, half.width, sums.width, [&](size_t column, double across) {
          for (size_t c = 0; c < sums.channels; ++c)
            sum[c] += from[(row * sums.width + column) * sums.channels + c] * down * across;
        });
      });
      for (size_t c = 0; c < sums.channels; ++c) *to++ = static_cast<float>(sum[c]);
    }
  }
  return half;
}

// The share of a cut-out that passes the alpha test. Glass and smoke, which are mostly between, have none.
std::optional<double> coverage_of(const Picture& sums) {
  const size_t count = sums.floats().size() / 4;
  size_t clear = 0;
  size_t solid = 0;
  size_t passing = 0;
  for (size_t i = 0; i < count; ++i) {
    const float alpha = sums.floats()[4 * i + 3];
    clear += alpha < 0.05F ? 1 : 0;
    solid += alpha > 0.95F ? 1 : 0;
    passing += alpha >= kCutoff ? 1 : 0;
  }
  if (solid == 0 || passing == count || 2 * (clear + solid) < count) return std::nullopt;
  return static_cast<double>(passing) / static_cast<double>(count);
}

// Scales alpha as little as will let that share pass. A regular grille averages to one value, so ties are broken in a
// scattered order.
void keep_coverage(Picture& level, double coverage) {
  const auto alpha = [&](uint32_t pixel) -> float& { return level.floats()[size_t{4} * pixel + 3]; };
  std::vector<uint32_t> order(level.floats().size() / 4);
  for (uint32_t i = 0; i < order.size(); ++i) order[i] = i;
  const auto before = [&](uint32_t a, uint32_t b) {
    return std::pair(alpha(a), a * 0x9E3779B1U) > std::pair(alpha(b), b * 0x9E3779B1U);
  };
  const auto failing = order.begin() + std::lround(coverage * static_cast<double>(order.size()));
  std::nth_element(order.begin(), failing, order.end(), before);

  constexpr float kPasses = 128.0F / 255;
  constexpr float kFails = 127.0F / 255;
  float scale = failing == order.end() ? 1 : std::min(1.0F, kCutoff / alpha(*failing));
  if (failing != order.begin() && scale == 1)
    scale = std::max(1.0F, kCutoff / alpha(*std::max_element(order.begin(), failing, before)));
  for (auto pixel = order.begin(); pixel != order.end(); ++pixel) {
    const float scaled = alpha(*pixel) < 1 ? alpha(*pixel) * scale : 1;  // solid stays solid
    alpha(*pixel) = pixel < failing ? std::clamp(scaled, kPasses, 1.0F) : std::min(scaled, kFails);
  }
}

}  // namespace

std::vector<Picture> smaller_levels(const Picture& picture, Content content) {
  Picture sums = decoded(picture, content);
  const std::optional<double> coverage = is_color(content) ? coverage_of(sums) : std::nullopt;
  std::vector<Picture> levels;
  while (sums.width > 1 || sums.height > 1) {
    sums = halved(sums);
    Picture level = encoded(sums, content);
    if (coverage) keep_coverage(level, *coverage);
    levels.push_back(with_depth(level, picture.depth));
  }
  return levels;
}

}  // namespace leaven
