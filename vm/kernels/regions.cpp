// Flood fills a mask, on a torus unless it is bounded. A region's bounds are found in unwrapped coordinates, so the
// seam does not cut them.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

#include <algorithm>

namespace leaven::vm {
namespace {

using one_lane::load;
using one_lane::store;

// Until it has a label, which is the offset of its region's first pixel.
constexpr int32_t kInside = -1;
constexpr int32_t kGap = -2;

struct Pair {
  int16_t x;
  int16_t y;
};

struct Extent {
  int32_t low = INT32_MAX;
  int32_t high = INT32_MIN;

  void add(int32_t place) {
    low = std::min(low, place);
    high = std::max(high, place);
  }
  [[nodiscard]] float length(int32_t size) const {
    return static_cast<float>(std::min(high + 1 - low, size)) / static_cast<float>(size);
  }

  // A region that goes all the way round has no middle of its own.
  [[nodiscard]] float middle(int32_t size) const {
    return high + 1 - low >= size ? 0.5F : static_cast<float>(low + high + 1) / static_cast<float>(2 * size);
  }
};

// One plane holds two queues: a region's pixels from its start, and the gaps from its end.
class Flood {
 public:
  explicit Flood(const Sweep& sweep)
      : sweep_(sweep),
        labels_(sweep.planes[0]),
        places_(sweep.planes[1].data),
        laps_(sweep.planes[2].data),
        last_gap_(labels_.width * labels_.height) {}

  void run() {
    each_pixel([&](Pair, int32_t at) { store(labels_.data + at, labels_.data[at] > 0.5F ? kInside : kGap); });
    const int32_t end = last_gap_;
    each_pixel([&](Pair pixel, int32_t at) {
      if (label(at) == kInside) fill_region(pixel);
    });
    for (int32_t next = end - 1; next >= last_gap_; --next) {
      const auto pixel = load<Pair>(places_ + next);
      each_neighbour(pixel, [&](Pair other, Pair /*lap*/) { claim_gap(other, label(offset(pixel))); });
    }
    for (int output = 0; output < kRegionOutputs; ++output) {
      if ((sweep_.wanted >> output & 1) == 0) continue;
      float* values = sweep_.planes[kFirstRegionPlane + output].data;
      each_pixel([&](Pair, int32_t at) { values[at] = label(at) < 0 ? 0 : values[label(at)]; });
    }
  }

 private:
  [[nodiscard]] int32_t offset(Pair pixel) const { return pixel.y * labels_.stride + pixel.x; }
  [[nodiscard]] int32_t label(int32_t at) const { return load<int32_t>(labels_.data + at); }

  static Pair pair(int x, int y) { return {static_cast<int16_t>(x), static_cast<int16_t>(y)}; }

  template <class Visit>
  void each_pixel(Visit visit) const {
    for (int y = 0; y < labels_.height; ++y) {
      for (int x = 0; x < labels_.width; ++x) visit(pair(x, y), y * labels_.stride + x);
    }
  }

  // With the lap that a step over the seam adds.
  template <class Visit>
  void each_neighbour(Pair at, Visit visit) const {
    const int right = labels_.width - 1;
    const int bottom = labels_.height - 1;
    const auto cross = [&](Pair other, Pair lap) {
      if (!sweep_.bounded) visit(other, lap);
    };
    at.x == 0 ? cross(pair(right, at.y), pair(-1, 0)) : visit(pair(at.x - 1, at.y), Pair{});
    at.x == right ? cross(pair(0, at.y), pair(1, 0)) : visit(pair(at.x + 1, at.y), Pair{});
    at.y == 0 ? cross(pair(at.x, bottom), pair(0, -1)) : visit(pair(at.x, at.y - 1), Pair{});
    at.y == bottom ? cross(pair(at.x, 0), pair(0, 1)) : visit(pair(at.x, at.y + 1), Pair{});
  }

  void claim_gap(Pair pixel, int32_t region) {
    if (label(offset(pixel)) != kGap) return;
    store(labels_.data + offset(pixel), region);
    store(places_ + --last_gap_, pixel);
  }

  void fill_region(Pair first) {
    const int32_t region = offset(first);
    int32_t count = 0;
    const auto join = [&](Pair pixel, Pair laps) {
      store(labels_.data + offset(pixel), region);
      store(places_ + count, pixel);
      store(laps_ + count++, laps);
    };
    Extent across;
    Extent down;
    join(first, {});
    for (int32_t next = 0; next < count; ++next) {
      const auto pixel = load<Pair>(places_ + next);
      const auto laps = load<Pair>(laps_ + next);
      across.add(pixel.x + laps.x * labels_.width);
      down.add(pixel.y + laps.y * labels_.height);
      each_neighbour(pixel, [&](Pair other, Pair lap) {
        label(offset(other)) == kInside ? join(other, pair(laps.x + lap.x, laps.y + lap.y)) : claim_gap(other, region);
      });
    }
    const uint32_t bits =
        one_lane::hash(one_lane::hash(static_cast<uint32_t>(first.y << 16 | first.x)) ^ sweep_.settings.seed);
    const float values[kRegionOutputs] = {one_lane::unit_from(bits, 8, 24), across.middle(labels_.width),
                                          down.middle(labels_.height), across.length(labels_.width),
                                          down.length(labels_.height)};
    for (int output = 0; output < kRegionOutputs; ++output) {
      if ((sweep_.wanted >> output & 1) != 0) sweep_.planes[kFirstRegionPlane + output].data[region] = values[output];
    }
  }

  const Sweep& sweep_;
  const Plane labels_;
  float* places_;
  float* laps_;
  int32_t last_gap_;
};

}  // namespace

void sweep_regions(const Sweep& sweep) { Flood(sweep).run(); }

}  // namespace leaven::vm
