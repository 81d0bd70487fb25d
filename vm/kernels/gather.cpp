// Kernels that read a stored plane away from the pixel itself. They wrap, unless the plane is bounded.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

// From 0 up to the size, in pixels.
F position_in(F coordinate, int32_t size, bool bounded) {
  return clamp(bounded ? coordinate : coordinate - floor(coordinate), 0, 0.99999994F) * static_cast<float>(size);
}

// The two pixels around a position, and the share of the second.
struct Between {
  I first;
  I second;
  F share;
};

// The pixel that stands at `index`, which may be one beyond either end. Further on is padding, and any will do.
int32_t pixel_at(int32_t index, int32_t size, bool bounded) {
  if (index >= 0 && index < size) return index;
  return (index < 0) == bounded ? 0 : size - 1;
}

Between pixels_around(F coordinate, int32_t size, bool bounded) {
  const F position = position_in(coordinate, size, bounded) + 0.5F;
  const I next = to_int(position);
  return {next == 0 ? I{} + pixel_at(-1, size, bounded) : next - 1,
          next == size ? I{} + pixel_at(size, size, bounded) : next, position - to_float(next)};
}

const float* row_of(const Plane& plane, int y, bool bounded) {
  return plane.data + ptrdiff_t{pixel_at(y, plane.height, bounded)} * plane.stride;
}

// The source pixels that make one pixel of a resized axis: a span of area going down, two neighbours going up.
class Taps {
 public:
  Taps(int index, int32_t size, int32_t source_size) {
    // In units of 1 / (2 * size) of a source pixel, so that the overlaps are exact.
    pitch_ = 2 * size;
    length_ = source_size > size ? 2 * source_size : pitch_;
    start_ = (2 * (index % size) + 1) * source_size - length_ / 2 + pitch_;
  }

  // A span of area stays inside the source, and going up `read` may be given one pixel beyond either end.
  template <class Read>
  [[nodiscard]] float average(Read read) const {
    float sum = 0;
    const int32_t end = start_ + length_;
    for (int32_t at = start_, pixel = start_ / pitch_; at < end; ++pixel) {
      const int32_t next = (pixel + 1) * pitch_ < end ? (pixel + 1) * pitch_ : end;
      sum += read(pixel - 1) * (static_cast<float>(next - at) / static_cast<float>(length_));
      at = next;
    }
    return sum;
  }

  // Going up: the first of the two pixels, counted from one before the first, and the share of the second.
  [[nodiscard]] int32_t first() const { return start_ / pitch_; }
  [[nodiscard]] float share() const { return static_cast<float>(start_ % pitch_) / static_cast<float>(pitch_); }

 private:
  int32_t pitch_;
  int32_t length_;
  int32_t start_;  // counted from one pixel before the first, to stay positive
};

// Each source row is stretched once, and serves every row that lies beside it.
void enlarge(const Plane& plane, const Batch& batch, bool bounded, float* out) {
  int32_t left[kBatchWidth];
  int32_t right[kBatchWidth];
  float across[kBatchWidth];
  for (int x = 0; x < kBatchWidth; ++x) {
    const Taps taps(batch.x + x, batch.domain.width, plane.width);
    left[x] = pixel_at(taps.first() - 1, plane.width, bounded);
    right[x] = pixel_at(taps.first(), plane.width, bounded);
    across[x] = taps.share();
  }
  float stretched[2][kBatchWidth];  // an even and an odd row
  int32_t held[2] = {-1, -1};
  const auto line = [&](int32_t row) {
    const float* from = row_of(plane, row - 1, bounded);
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

// Going down by a whole factor, with the very sums that Taps would make.
template <int kTimes>
void reduce(const Plane& plane, const Batch& batch, float* out) {
  constexpr float kShare = 1.0F / kTimes;
  const int columns = batch.domain.width - batch.x < kBatchWidth ? batch.domain.width - batch.x : kBatchWidth;
  for (int row = 0; row < kBatchHeight && batch.y + row < batch.domain.height; ++row, out += kBatchWidth) {
    const float* from = plane.data + (ptrdiff_t{batch.y + row} * plane.stride + batch.x) * kTimes;
    for (int down = 0; down < kTimes; ++down, from += plane.stride) {
      for (ptrdiff_t x = 0; x < columns; ++x) {
        float sum = 0;
        for (int across = 0; across < kTimes; ++across) sum += from[x * kTimes + across] * kShare;
        out[x] += sum * kShare;
      }
    }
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
  const bool bounded = step.bounded;
  const float* u = batch.frame + step.in[1];
  const float* v = batch.frame + step.in[2];
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    const Between x = pixels_around(load(u + lane), plane.width, bounded);
    const Between y = pixels_around(load(v + lane), plane.height, bounded);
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
    const auto along = [&](const int32_t* row) {
      F left;
      F right;
      if (!wraps && lane_bits(load<I>(row + lane) != consecutive + row[lane]) == 0) {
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
  const bool bounded = step.bounded;
  const auto pixel = [&](F coordinate, int32_t size) {
    return to_int(min(position_in(coordinate, size, bounded), splat(static_cast<float>(size - 1))));
  };
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    const F u = load(batch.frame + step.in[1] + lane);
    const F v = load(batch.frame + step.in[2] + lane);
    F value = gather(plane.data, pixel(v, plane.height) * plane.stride + pixel(u, plane.width));
    if (bounded) value = max(abs(u - 0.5F), abs(v - 0.5F)) <= 0.5F ? value : F{};
    store(batch.frame + step.out[0] + lane, value);
  }
}

void run_slope(const Step& step, const Batch& batch) {
  const Plane plane = *step.planes;
  const float across = 0.5F * static_cast<float>(plane.width);
  const float down = 0.5F * static_cast<float>(plane.height) / batch.domain.aspect;
  const int last = plane.width - 1 - batch.x;
  const bool bounded = step.bounded;
  for (int row = 0; row < kBatchHeight; ++row) {
    const float* middle = row_of(plane, batch.y + row, bounded);
    const float* above = row_of(plane, batch.y + row - 1, bounded) + batch.x;
    const float* below = row_of(plane, batch.y + row + 1, bounded) + batch.x;
    for (int x = 0; x < kBatchWidth; x += kLineFloats)
      prefetch(row_of(plane, batch.y + row + 1 + kBatchHeight, bounded) + batch.x + x);
    const float* left = batch.x > 0 ? middle + batch.x - 1 : nullptr;
    float wrapped[kBatchWidth + 2];
    if (left == nullptr || last < kBatchWidth) {
      std::memcpy(wrapped + 1, middle + batch.x, sizeof(float) * (kBatchWidth + 1));
      wrapped[0] = middle[pixel_at(batch.x - 1, plane.width, bounded)];
      if (last < kBatchWidth) wrapped[last + 2] = middle[pixel_at(plane.width, plane.width, bounded)];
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
  if (plane.width <= batch.domain.width && plane.height <= batch.domain.height)
    return enlarge(plane, batch, step.bounded, out);
  std::memset(out, 0, sizeof(float) * kBatchLanes);
  const auto is_times = [&](int times) {
    return plane.width == times * batch.domain.width && plane.height == times * batch.domain.height;
  };
  if (is_times(2)) return reduce<2>(plane, batch, out);
  if (is_times(3)) return reduce<3>(plane, batch, out);
  for (int row = 0; row < kBatchHeight && batch.y + row < batch.domain.height; ++row, out += kBatchWidth) {
    const Taps rows(batch.y + row, batch.domain.height, plane.height);
    for (int x = 0; x < kBatchWidth && batch.x + x < batch.domain.width; ++x) {
      const Taps columns(batch.x + x, batch.domain.width, plane.width);
      out[x] = rows.average([&](int32_t y) {
        const float* line = row_of(plane, y, step.bounded);
        return columns.average([&](int32_t column) { return line[pixel_at(column, plane.width, step.bounded)]; });
      });
    }
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
