// Kernels that read a stored plane away from the pixel itself. All of them wrap.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

// From 0 up to the size, in pixels.
F wrapped_position(F coordinate, int32_t size) {
  return clamp(coordinate - floor(coordinate), 0, 0.99999994F) * static_cast<float>(size);
}

// The two pixels around a position, and the share of the second.
struct Between {
  I first;
  I second;
  F share;
};

Between pixels_around(F coordinate, int32_t size) {
  const F position = wrapped_position(coordinate, size) + 0.5F;
  const I next = to_int(position);
  return {next == 0 ? next + (size - 1) : next - 1, next == size ? I{} : next, position - to_float(next)};
}

// Rows past the one that wraps are padding, and any row will do for them.
const float* row_of(const Plane& plane, int y) {
  return plane.data + ptrdiff_t{y < 0 ? plane.height - 1 : (y < plane.height ? y : 0)} * plane.stride;
}

// The source pixels that make one pixel of a resized axis: a span of area going down, two neighbours going up.
class Taps {
 public:
  Taps(int index, int32_t size, int32_t source_size) : source_size_(source_size) {
    // In units of 1 / (2 * size) of a source pixel, so that the overlaps are exact.
    pitch_ = 2 * size;
    length_ = source_size > size ? 2 * source_size : pitch_;
    start_ = (2 * (index % size) + 1) * source_size - length_ / 2 + pitch_;
  }

  template <class Read>
  [[nodiscard]] float average(Read read) const {
    float sum = 0;
    const int32_t end = start_ + length_;
    for (int32_t at = start_, pixel = start_ / pitch_; at < end; ++pixel) {
      const int32_t next = (pixel + 1) * pitch_ < end ? (pixel + 1) * pitch_ : end;
      const int32_t source = pixel == 0 ? source_size_ - 1 : (pixel > source_size_ ? 0 : pixel - 1);
      sum += read(source) * (static_cast<float>(next - at) / static_cast<float>(length_));
      at = next;
    }
    return sum;
  }

  // Going up: the first of the two pixels, counted from one before the first, and the share of the second.
  [[nodiscard]] int32_t first() const { return start_ / pitch_; }
  [[nodiscard]] float share() const { return static_cast<float>(start_ % pitch_) / static_cast<float>(pitch_); }

 private:
  int32_t source_size_;
  int32_t pitch_;
  int32_t length_;
  int32_t start_;  // counted from one pixel before the first, to stay positive
};

// Each source row is stretched once, and serves every row that lies beside it.
void enlarge(const Plane& plane, const Batch& batch, float* out) {
  int32_t left[kBatchWidth];
  int32_t right[kBatchWidth];
  float across[kBatchWidth];
  for (int x = 0; x < kBatchWidth; ++x) {
    const Taps taps(batch.x + x, batch.domain.width, plane.width);
    left[x] = (taps.first() == 0 ? plane.width : taps.first()) - 1;
    right[x] = taps.first() == plane.width ? 0 : taps.first();
    across[x] = taps.share();
  }
  float stretched[2][kBatchWidth];  // an even and an odd row
  int32_t held[2] = {-1, -1};
  const auto line = [&](int32_t row) {
    const float* from = row_of(plane, row - 1);
    for (int x = 0; x < kBatchWidth && held[row & 1] != row; x += kLanes) {
      const F first = gather(from, load<I>(left + x));
      store(stretched[row & 1] + x, first + (gather(from, load<I>(right + x)) - first) * load(across + x));
    }
    held[row & 1] = row;
    return stretched[row & 1];
  };
  for (int row = 0; row < kBatchHeight; ++row, out += kBatchWidth) {
    const Taps taps(batch.y + row, batch.domain.height, plane.height);
    const float* above = line(taps.first());
    const float* below = line(taps.first() + 1);
    for (int x = 0; x < kBatchWidth; x += kLanes)
      store(out + x, load(above + x) + (load(below + x) - load(above + x)) * taps.share());
  }
}

}  // namespace

// Where to read is worked out for the whole batch first, so that the reads can all be in flight together.
void run_bilinear(const Step& step, const Batch& batch) {
  const Plane plane = *step.planes;
  int32_t top[kBatchLanes];
  int32_t bottom[kBatchLanes];
  int32_t to_right[kBatchLanes];
  float across[kBatchLanes];
  float down[kBatchLanes];
  const float* u = batch.frame + step.in[1];
  const float* v = batch.frame + step.in[2];
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    const Between x = pixels_around(load(u + lane), plane.width);
    const Between y = pixels_around(load(v + lane), plane.height);
    store(top + lane, y.first * plane.stride + x.first);
    store(bottom + lane, y.second * plane.stride + x.first);
    store(to_right + lane, x.second - x.first);
    store(across + lane, x.share);
    store(down + lane, y.share);
    prefetch(plane.data + bottom[lane] +
             (bottom[lane] < (plane.height - kBatchHeight) * plane.stride ? kBatchHeight * plane.stride : 0));
  }

  float* out = batch.frame + step.out[0];
  const I consecutive = to_int(lane_numbers());
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    const bool wraps = lane_bits(load<I>(to_right + lane) != 1) != 0;
    const bool in_line = !wraps && lane_bits(load<I>(top + lane) != consecutive + top[lane]) == 0;
    const auto along = [&](const int32_t* row) {
      F left;
      F right;
      if (in_line) {
        left = load(plane.data + row[lane]);
        right = load(plane.data + row[lane] + 1);
      } else if (!wraps) {
        gather_pairs(plane.data, load<I>(row + lane), left, right);
      } else {
        left = gather(plane.data, load<I>(row + lane));
        right = gather(plane.data, load<I>(row + lane) + load<I>(to_right + lane));
      }
      return left + (right - left) * load(across + lane);
    };
    const F upper = along(top);
    store(out + lane, upper + (along(bottom) - upper) * load(down + lane));
  }
}

void run_nearest(const Step& step, const Batch& batch) {
  const Plane plane = *step.planes;
  const auto pixel = [&](int input, int lane, int32_t size) {
    const F position = wrapped_position(load(batch.frame + step.in[input] + lane), size);
    return to_int(min(position, splat(static_cast<float>(size - 1))));
  };
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    const I index = pixel(2, lane, plane.height) * plane.stride + pixel(1, lane, plane.width);
    store(batch.frame + step.out[0] + lane, gather(plane.data, index));
  }
}

void run_slope(const Step& step, const Batch& batch) {
  const Plane plane = *step.planes;
  const float across = 0.5F * static_cast<float>(plane.width);
  const float down = 0.5F * static_cast<float>(plane.height) / batch.domain.aspect;
  const int last = plane.width - 1 - batch.x;
  for (int row = 0; row < kBatchHeight; ++row) {
    const float* middle = row_of(plane, batch.y + row);
    const float* above = row_of(plane, batch.y + row - 1) + batch.x;
    const float* below = row_of(plane, batch.y + row + 1) + batch.x;
    for (int x = 0; x < kBatchWidth; x += kLineFloats)
      prefetch(row_of(plane, batch.y + row + 1 + kBatchHeight) + batch.x + x);
    const float* left = batch.x > 0 ? middle + batch.x - 1 : nullptr;
    float wrapped[kBatchWidth + 2];
    if (left == nullptr || last < kBatchWidth) {
      std::memcpy(wrapped + 1, middle + batch.x, sizeof(float) * (kBatchWidth + 1));
      wrapped[0] = middle[(batch.x > 0 ? batch.x : plane.width) - 1];
      if (last < kBatchWidth) wrapped[last + 2] = middle[0];
      left = wrapped;
    }
    float* to_right = batch.frame + step.out[0] + ptrdiff_t{row} * kBatchWidth;
    float* downward = batch.frame + step.out[1] + ptrdiff_t{row} * kBatchWidth;
    for (int x = 0; x < kBatchWidth; x += kLanes) {
      store(to_right + x, (load(left + x + 2) - load(left + x)) * across);
      store(downward + x, (load(below + x) - load(above + x)) * down);
    }
  }
}

void run_resize(const Step& step, const Batch& batch) {
  const Plane plane = *step.planes;
  float* out = batch.frame + step.out[0];
  if (plane.width <= batch.domain.width && plane.height <= batch.domain.height) return enlarge(plane, batch, out);
  std::memset(out, 0, sizeof(float) * kBatchLanes);
  for (int row = 0; row < kBatchHeight && batch.y + row < batch.domain.height; ++row, out += kBatchWidth) {
    const Taps rows(batch.y + row, batch.domain.height, plane.height);
    for (int x = 0; x < kBatchWidth && batch.x + x < batch.domain.width; ++x) {
      const Taps columns(batch.x + x, batch.domain.width, plane.width);
      out[x] = rows.average([&](int32_t y) {
        const float* line = plane.data + ptrdiff_t{y} * plane.stride;
        return columns.average([line](int32_t column) { return line[column]; });
      });
    }
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
