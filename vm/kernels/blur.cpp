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

// Calls put(entry, vector, value) for each, in order.
template <class Put>
void box_filter(const float* from, int length, const Box& box, Put put) {
  U sums[kStripVectors];
  first_sums(from, length, box.radius, sums);
  const F inner_weight = splat(box.inner_weight);
  const F end_weight = splat(box.end_weight);
  int ahead = (box.radius + 1) % length;
  int tail = (length - box.radius % length) % length;
  U behind[kStripVectors];
  for (ptrdiff_t v = 0; v < kStripVectors; ++v)
    behind[v] = load<U>(entry(from, (tail + length - 1) % length) + v * kLanes);

  for (int done = 0; done < length;) {
    int run = length - (ahead > tail ? ahead : tail);  // until one of them wraps
    run = run < length - done ? run : length - done;
    const float* entering = entry(from, ahead);
    const float* leaving = entry(from, tail);
    for (ptrdiff_t at = 0; at < ptrdiff_t{run} * kStripLanes; at += kStripLanes, ++done) {
      LEAVEN_UNROLL(4)
      for (ptrdiff_t v = 0; v < kStripVectors; ++v) {
        const U next = load<U>(entering + at + v * kLanes);
        const F ends = to_float(bits_as<I>(next + behind[v] - 2 * kRounderBits));
        put(done, v, (to_float(bits_as<I>(sums[v])) * inner_weight + ends * end_weight) + kRounder);
        behind[v] = load<U>(leaving + at + v * kLanes);
        sums[v] += next - behind[v];
      }
    }
    ahead = ahead + run == length ? 0 : ahead + run;
    tail = tail + run == length ? 0 : tail + run;
  }
}

// Copies a strip of the plane into a line, and gives the largest size in each lane.
void take_line(const float* corner, ptrdiff_t stride, bool vertical, int length, float* line,
               F (&largest)[kStripVectors]) {
  for (F& size : largest) size = splat(1 / kLargestValue);
  for (ptrdiff_t first = 0; first < length; first += kStripLanes) {
    const ptrdiff_t end = first + kStripLanes < length ? first + kStripLanes : length;
    if (!vertical)
      transpose_block(corner + first, stride, line + first * kStripLanes, kStripLanes, kStripLanes, kStripLanes);
    for (ptrdiff_t i = first; i < end; ++i) {
      if (vertical && i + kRowsAhead < length) prefetch(corner + (i + kRowsAhead) * stride);
      LEAVEN_UNROLL(4)
      for (ptrdiff_t v = 0; v < kStripVectors; ++v) {
        float* held = line + i * kStripLanes + v * kLanes;
        F value = load(vertical ? corner + i * stride + v * kLanes : held);
        value = abs(value) <= kLargestValue ? value : F{};
        largest[v] = max(abs(value), largest[v]);
        store(held, value);
      }
    }
  }
}

// Rewrites a line in fixed point, and turns each lane's largest size into the power of two that undoes it.
void to_fixed_point(float* line, int length, int32_t precision, F (&units)[kStripVectors]) {
  const float* end = entry(line, length);
  F scales[kStripVectors];
  for (int v = 0; v < kStripVectors; ++v) {
    const I exponent = bits_as<I>(units[v]) >> 23;
    scales[v] = bits_as<F>((253 + precision - exponent) << 23);
    units[v] = 1 / scales[v];
  }
  for (float* at = line; at != end; at += kStripLanes) {
    for (ptrdiff_t v = 0; v < kStripVectors; ++v) store(at + v * kLanes, load(at + v * kLanes) * scales[v] + kRounder);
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

  F units[kStripVectors];
  take_line(corner, stride, vertical, length, line, units);
  to_fixed_point(line, length, box.precision, units);
  extend_ends(line, length, margin);
  const auto into = [](float* to) {
    return [to](ptrdiff_t i, ptrdiff_t v, F value) { store(to + i * kStripLanes + v * kLanes, value); };
  };
  box_filter(line - lead, length + 2 * margin, box, into(spare - lead));
  box_filter(spare - lead, length + 2 * margin, box, into(line - lead));

  float* result = vertical ? corner : spare;
  const ptrdiff_t pitch = vertical ? stride : kStripLanes;
  box_filter(line - lead, length + 2 * margin, box, [=](int i, ptrdiff_t v, F value) {
    if (i >= margin && i < margin + length)
      store(result + (i - margin) * pitch + v * kLanes, (value - kRounder) * units[v]);
  });
  if (!vertical) transpose_block(spare, kStripLanes, corner, stride, kStripLanes, padded);
}

}  // namespace leaven::vm::LEAVEN_SIMD
