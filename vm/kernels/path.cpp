// The length to the nearest of a list of segments. Each small square of pixels first culls those that cannot be it.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr float kPathLimit = 64;
constexpr float kSlack = 1e-4F;  // covers rounding in the culling bound
constexpr int kPathVectors = kMostLanes * kBatchHeight / kLanes;

struct Segment {
  F start_x, start_y, end_x, end_y;

  [[nodiscard]] F inverse_square() const {
    return 1 / max((end_x - start_x) * (end_x - start_x) + (end_y - start_y) * (end_y - start_y), splat(1e-20F));
  }

  [[nodiscard]] F squared_distance(F x, F y, F inverse) const {
    const F run = end_x - start_x;
    const F rise = end_y - start_y;
    const F along = clamp(((x - start_x) * run + (y - start_y) * rise) * inverse, 0, 1);
    const F across = (x - start_x) - run * along;
    const F down = (y - start_y) - rise * along;
    return across * across + down * down;
  }
};

struct Segments {
  const float* columns;
  int count;
  ptrdiff_t padded;
  float y_scale;

  template <class Read>
  [[nodiscard]] Segment at(int index, Read read) const {
    const float* first = columns + index;
    return {read(first + kStartX * padded), read(first + kStartY * padded) * y_scale, read(first + kEndX * padded),
            read(first + kEndY * padded) * y_scale};
  }
  [[nodiscard]] Segment several(int index) const {
    return at(index, [](const float* from) { return load(from); });
  }
  [[nodiscard]] Segment one(int index) const {
    return at(index, [](const float* from) { return splat(*from); });
  }
};

// kMostLanes columns of a batch.
class PathSquare {
 public:
  PathSquare(const float* x, const float* y) {
    F low_x = splat(kPathLimit);
    F low_y = low_x;
    F high_x = -low_x;
    F high_y = high_x;
    for (int i = 0; i < kPathVectors; ++i) {
      x_[i] = clamp(load(x + lane_of(i)), -kPathLimit, kPathLimit);
      y_[i] = clamp(load(y + lane_of(i)), -kPathLimit, kPathLimit);
      squared_[i] = splat(1e9F);
      side_[i] = splat(1);
      low_x = min(x_[i], low_x);
      low_y = min(y_[i], low_y);
      high_x = max(x_[i], high_x);
      high_y = max(y_[i], high_y);
    }
    left_ = least_lane(low_x);
    top_ = least_lane(low_y);
    right_ = greatest_lane(high_x);
    bottom_ = greatest_lane(high_y);
  }

  void find_nearest(const Segments& segments) {
    const auto from_middle = [&](int first) {
      const Segment some = segments.several(first);
      return some.squared_distance(splat((left_ + right_) / 2), splat((top_ + bottom_) / 2), some.inverse_square());
    };
    F least = splat(1e9F);
    for (int first = 0; first < segments.count; first += kLanes) least = min(from_middle(first), least);
    const float diagonal = sqrt((right_ - left_) * (right_ - left_) + (bottom_ - top_) * (bottom_ - top_));
    const float limit = sqrt(least_lane(least)) + diagonal + kSlack;
    for (int first = 0; first < segments.count; first += kLanes) {
      for (uint32_t kept = lane_bits(from_middle(first) <= limit * limit); kept != 0; kept &= kept - 1) {
        const Segment near = segments.one(first + lowest_bit(kept));
        const F inverse = near.inverse_square();
        for (int i = 0; i < kPathVectors; ++i)
          squared_[i] = min(near.squared_distance(x_[i], y_[i], inverse), squared_[i]);
      }
    }
  }

  // Each edge that crosses the row on one side of a pixel turns it inside out.
  void find_sides(const Segments& segments) {
    for (int first = 0; first < segments.count; first += kLanes) {
      const Segment some = segments.several(first);
      uint32_t kept =
          lane_bits(max(some.start_y, some.end_y) >= top_) & lane_bits(min(some.start_y, some.end_y) <= bottom_);
      for (; kept != 0 && first + lowest_bit(kept) < segments.count; kept &= kept - 1) {
        const Segment edge = segments.one(first + lowest_bit(kept));
        const F lean = divide(edge.end_x - edge.start_x, edge.end_y - edge.start_y);
        for (int i = 0; i < kPathVectors; ++i) {
          const F beyond = x_[i] < edge.start_x + (y_[i] - edge.start_y) * lean ? -side_[i] : side_[i];
          side_[i] = (edge.start_y <= y_[i]) != (edge.end_y <= y_[i]) ? beyond : side_[i];
        }
      }
    }
  }

  void write(float* out) const {
    for (int i = 0; i < kPathVectors; ++i) store(out + lane_of(i), sqrt(squared_[i]) * side_[i]);
  }

 private:
  static ptrdiff_t lane_of(int vector) {
    return vector * kLanes / kMostLanes * kBatchWidth + vector * kLanes % kMostLanes;
  }

  F x_[kPathVectors];
  F y_[kPathVectors];
  F squared_[kPathVectors];
  F side_[kPathVectors];
  float left_, top_, right_, bottom_;
};

}  // namespace

void run_path(const Step& step, const Batch& batch) {
  const Settings& settings = step.settings;
  const int count = settings.whole[0];
  const Segments segments = {batch.tables.numbers + settings.data, count,
                             static_cast<ptrdiff_t>((count + kSegmentPadding - 1) / kSegmentPadding * kSegmentPadding),
                             settings.whole[2] != 0 ? batch.domain.aspect : 1};
  for (int x = 0; x < kBatchWidth; x += kMostLanes) {
    PathSquare square(batch.frame + step.in[0] + x, batch.frame + step.in[1] + x);
    square.find_nearest(segments);
    if (settings.whole[1] != 0) square.find_sides(segments);
    square.write(batch.frame + step.out[0] + x);
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
