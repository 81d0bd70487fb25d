// A near-Gaussian blur as three box filters with fractional ends (Gwosdek, Grewenig, Bruhn and Weickert,
// "Theoretical foundations of Gaussian convolution by extended box filtering", 2011).
//
// The running sums are integers, scaled to each line's largest value. Unlike floats they leave no residue behind a
// bright spot, and they give the same result wherever the line starts, so blurring commutes with shifting exactly.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr int kStripVectors = kStripLanes / kLanes;

// Adding this to a float under 2^22 leaves its nearest integer in the low bits. Lines are kept in that form.
constexpr float kRounder = 12582912;
constexpr uint32_t kRounderBits = 0x4B400000;

constexpr float kLargestValue = 1e18F;  // larger ones, and NaNs, count as 0
constexpr int kRowsAhead = 16;

struct Box {
  int32_t radius;  // whole pixels on each side of the middle one
  float inner_weight;
  float end_weight;   // of the pixel just beyond each end
  int32_t precision;  // bits in a value, few enough that a window's sum fits
};

Box box_for(float deviation) {
  const float variance = deviation * deviation / 3;
  const auto radius = static_cast<int32_t>(sqrt(12 * variance + 1) * 0.5F - 0.5F);
  const auto r = static_cast<float>(radius);
  const float end = (2 * r + 1) * (variance - r * (r + 1) / 3) / (2 * ((r + 1) * (r + 1) - variance));
  const float weight = 1 / (2 * r + 1 + 2 * end);
  int32_t precision = 21;
  while ((int64_t{2} * radius + 1) << precision > INT32_MAX) --precision;
  return {radius, weight, end * weight, precision};
}

const float* entry(const float* line, int index) { return line + ptrdiff_t{index} * kStripLanes; }

// The window around entry 0. It may go round the line many times.
void first_sums(const float* line, int length, int radius, U (&sums)[kStripVectors]) {
  const int window = 2 * radius + 1;
  const auto laps = static_cast<uint32_t>(window / length);
  for (U& sum : sums) sum = U{} - kRounderBits * static_cast<uint32_t>(window);
  int index = (length - radius % length) % length;
  for (int i = 0; i < (laps > 0 ? length : window); ++i, index = index + 1 == length ? 0 : index + 1) {
    const uint32_t times = laps + (i < window % length ? 1 : 0);
    for (ptrdiff_t v = 0; v < kStripVectors; ++v) sums[v] += load<U>(entry(line, index) + v * kLanes) * times;
  }
}

void box_filter(const float* from, float* to, int length, const Box& box) {
  U sums[kStripVectors];
  first_sums(from, length, box.radius, sums);
  const F inner_weight = splat(box.inner_weight);
  const F end_weight = splat(box.end_weight);
  int ahead = (box.radius + 1) % length;
  int tail = (length - box.radius % length) % length;
  U behind[kStripVectors];
  for (ptrdiff_t v = 0; v < kStripVectors; ++v)
    behind[v] = load<U>(entry(from, (tail + length - 1) % length) + v * kLanes);

  for (int left = length; left > 0;) {
    int run = length - (ahead > tail ? ahead : tail);  // until one of them wraps
    run = run < left ? run : left;
    const float* entering = entry(from, ahead);
    const float* leaving = entry(from, tail);
    for (ptrdiff_t at = 0; at < ptrdiff_t{run} * kStripLanes; at += kStripLanes) {
      LEAVEN_UNROLL(4)
      for (ptrdiff_t v = 0; v < kStripVectors; ++v) {
        const U next = load<U>(entering + at + v * kLanes);
        const F ends = to_float(bits_as<I>(next + behind[v] - 2 * kRounderBits));
        store(to + at + v * kLanes, (to_float(bits_as<I>(sums[v])) * inner_weight + ends * end_weight) + kRounder);
        behind[v] = load<U>(leaving + at + v * kLanes);
        sums[v] += next - behind[v];
      }
    }
    to += ptrdiff_t{run} * kStripLanes;
    left -= run;
    ahead = ahead + run == length ? 0 : ahead + run;
    tail = tail + run == length ? 0 : tail + run;
  }
}

// Rewrites a line in fixed point, and gives for each lane the power of two that undoes it.
void to_fixed_point(float* line, int length, int32_t precision, F (&units)[kStripVectors]) {
  const float* end = entry(line, length);
  F scales[kStripVectors];
  for (F& largest : scales) largest = splat(1 / kLargestValue);
  for (const float* at = line; at != end; at += kStripLanes) {
    for (ptrdiff_t v = 0; v < kStripVectors; ++v) {
      const F size = abs(load(at + v * kLanes));
      scales[v] = max(size <= kLargestValue ? size : F{}, scales[v]);
    }
  }
  for (int v = 0; v < kStripVectors; ++v) {
    const I exponent = bits_as<I>(scales[v]) >> 23;
    scales[v] = bits_as<F>((253 + precision - exponent) << 23);
    units[v] = 1 / scales[v];
  }
  for (float* at = line; at != end; at += kStripLanes) {
    for (ptrdiff_t v = 0; v < kStripVectors; ++v) {
      const F value = load(at + v * kLanes);
      store(at + v * kLanes, (abs(value) <= kLargestValue ? value * scales[v] : F{}) + kRounder);
    }
  }
}

void from_fixed_point(const float* line, int length, const F (&units)[kStripVectors], float* to, ptrdiff_t to_stride) {
  for (int i = 0; i < length; ++i, line += kStripLanes, to += to_stride) {
    for (ptrdiff_t v = 0; v < kStripVectors; ++v)
      store(to + v * kLanes, (load(line + v * kLanes) - kRounder) * units[v]);
  }
}

// Repeats a line's end entries over `margin` more on each side.
void extend_ends(float* line, int length, int margin) {
  for (ptrdiff_t i = 1; i <= margin; ++i) {
    for (ptrdiff_t v = 0; v < kStripLanes; v += kLanes) {
      store(line - i * kStripLanes + v, load(line + v));
      store(line + (length - 1 + i) * kStripLanes + v, load(entry(line, length - 1) + v));
    }
  }
}

}  // namespace

void sweep_blur(const Sweep& sweep) {
  const Plane& plane = *sweep.planes;
  const bool vertical = sweep.split == Split::Columns;
  const int length = vertical ? plane.height : plane.width;
  const float pixels = static_cast<float>(length) / (vertical ? sweep.domain.aspect : 1);
  const float deviation = sweep.settings.real[vertical ? 1 : 0] * pixels;
  if (deviation == 0) return;

  // A bounded line gets margins as wide as the three boxes reach, so nothing comes round. At most that makes it seven
  // times as long, which the kernel's toll allows for.
  const Box box = box_for(min(deviation, sweep.bounded ? static_cast<float>(length) : float{kMaxSide}));
  const int margin = sweep.bounded ? 3 * (box.radius + 1) : 0;
  const ptrdiff_t lead = ptrdiff_t{margin} * kStripLanes;

  const int padded = (length + kStripLanes - 1) / kStripLanes * kStripLanes;
  float* line = sweep.scratch + lead;
  float* spare = line + ptrdiff_t{padded} * kStripLanes + 2 * lead;
  const ptrdiff_t stride = plane.stride;
  float* corner = plane.data + sweep.first * (vertical ? 1 : stride);

  if (vertical) {
    for (ptrdiff_t y = 0; y < length; ++y) {
      if (y + kRowsAhead < length) prefetch(corner + (y + kRowsAhead) * stride);
      for (ptrdiff_t v = 0; v < kStripLanes; v += kLanes)
        store(line + y * kStripLanes + v, load(corner + y * stride + v));
    }
  } else {
    transpose_block(corner, stride, line, kStripLanes, padded, kStripLanes);
  }

  F units[kStripVectors];
  to_fixed_point(line, length, box.precision, units);
  extend_ends(line, length, margin);
  box_filter(line - lead, spare - lead, length + 2 * margin, box);
  box_filter(spare - lead, line - lead, length + 2 * margin, box);
  box_filter(line - lead, spare - lead, length + 2 * margin, box);
  if (vertical) return from_fixed_point(spare, length, units, corner, stride);

  from_fixed_point(spare, length, units, line, kStripLanes);
  transpose_block(line, kStripLanes, corner, stride, kStripLanes, padded);
}

}  // namespace leaven::vm::LEAVEN_SIMD
