// Where a tape's values come from and go to: positions, planes and the caller's pixels.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

float* batch_in(const Plane& plane, const Batch& batch) {
  return plane.data + static_cast<ptrdiff_t>(batch.y) * plane.stride + batch.x;
}

void copy_row(const float* from, float* to) {
  for (int x = 0; x < kBatchWidth; x += kLanes) store(to + x, load(from + x));
}

// Batches run down a tile, which hardware prefetchers do not foresee.
void prefetch_next_batch(const Plane& plane, const Batch& batch) {
  if (batch.y + kBatchHeight >= plane.height) return;
  const float* corner = batch_in(plane, batch);
  for (ptrdiff_t row = kBatchHeight; row < ptrdiff_t{2} * kBatchHeight; ++row) {
    for (int x = 0; x < kBatchWidth; x += kLineFloats) prefetch(corner + row * plane.stride + x);
  }
}

U quantise(F x, float largest) { return whole_bits(clamp(x, 0, 1) * largest + 0.5F); }

// Adding zero turns -0 into 0, and the comparison turns a NaN into 0.
F plain_float(F x) { return abs(x) >= 0 ? x + 0.0F : F{}; }

void pack_grey8(const float* grey, uint8_t* to) {
  uint32_t levels[kBatchWidth];
  for (int x = 0; x < kBatchWidth; x += kLanes) store(levels + x, quantise(load(grey + x), 255));
  for (int x = 0; x < kBatchWidth; ++x) to[x] = static_cast<uint8_t>(levels[x]);
}

void pack_rgba8(const float* const* channels, uint8_t* to) {
  const float* r = channels[0];
  const float* g = channels[1];
  const float* b = channels[2];
  const float* a = channels[3];
  for (ptrdiff_t x = 0; x < kBatchWidth; x += kLanes) {
    store(to + 4 * x, quantise(load(r + x), 255) | quantise(load(g + x), 255) << 8 | quantise(load(b + x), 255) << 16 |
                          quantise(load(a + x), 255) << 24);
  }
}

void pack_rgb8(const float* const* channels, uint8_t* to) {
  uint8_t rgba[4 * kBatchWidth];
  pack_rgba8(channels, rgba);
  for (ptrdiff_t x = 0; x < kBatchWidth - 1; ++x) std::memcpy(to + 3 * x, rgba + 4 * x, 4);
  std::memcpy(to + ptrdiff_t{3} * (kBatchWidth - 1), rgba + ptrdiff_t{4} * (kBatchWidth - 1), 3);
}

void pack_wide(const float* const* channels, const Target& target, uint8_t* to) {
  const bool floats = target.type == SampleType::F32;
  for (ptrdiff_t channel = 0; channel < target.channels; ++channel) {
    uint32_t samples[kBatchWidth];
    for (int x = 0; x < kBatchWidth; x += kLanes) {
      const F value = load(channels[channel] + x);
      store(samples + x, floats ? bits_as<U>(plain_float(value)) : quantise(value, 65535));
    }
    for (ptrdiff_t x = 0; x < kBatchWidth; ++x) {
      const ptrdiff_t index = x * target.channels + channel;
      if (floats) {
        store(to + 4 * index, samples[x]);
      } else {
        store(to + 2 * index, static_cast<uint16_t>(samples[x]));
      }
    }
  }
}

void pack_row(const float* const* channels, const Target& target, uint8_t* to) {
  if (target.type != SampleType::U8) return pack_wide(channels, target, to);
  if (target.channels == 1) return pack_grey8(channels[0], to);
  return target.channels == 3 ? pack_rgb8(channels, to) : pack_rgba8(channels, to);
}

}  // namespace

#if defined(__BYTE_ORDER__)
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pack_rgba8 puts red in the lowest byte");
#endif

void run_u(const Step& step, const Batch& batch) {
  float* out = batch.frame + step.out[0];
  for (int x = 0; x < kBatchWidth; x += kLanes) {
    const F u = (lane_numbers() + (static_cast<float>(batch.x + x) + 0.5F)) / static_cast<float>(batch.domain.width);
    for (int lane = x; lane < kBatchLanes; lane += kBatchWidth) store(out + lane, u);
  }
}

void run_v(const Step& step, const Batch& batch) {
  float* out = batch.frame + step.out[0];
  for (int row = 0; row < kBatchHeight; ++row, out += kBatchWidth) {
    const F v = splat((static_cast<float>(batch.y + row) + 0.5F) / static_cast<float>(batch.domain.height));
    for (int x = 0; x < kBatchWidth; x += kLanes) store(out + x, v);
  }
}

void run_table(const Step& step, const Batch& batch) {
  const float* from = batch.tables.numbers + step.settings.data + ptrdiff_t{batch.y} * kBatchWidth;
  copy_batch(from, batch.frame + step.out[0]);
}

void run_copy(const Step& step, const Batch& batch) { copy_batch(batch.frame + step.in[0], batch.frame + step.out[0]); }

void run_load(const Step& step, const Batch& batch) {
  const float* from = batch_in(*step.planes, batch);
  float* to = batch.frame + step.out[0];
  for (ptrdiff_t row = 0; row < kBatchHeight; ++row) copy_row(from + row * step.planes->stride, to + row * kBatchWidth);
  prefetch_next_batch(*step.planes, batch);
}

void run_store(const Step& step, const Batch& batch) {
  const float* from = batch.frame + step.in[0];
  float* to = batch_in(*step.planes, batch);
  for (ptrdiff_t row = 0; row < kBatchHeight; ++row) copy_row(from + row * kBatchWidth, to + row * step.planes->stride);
  prefetch_next_batch(*step.planes, batch);
}

void run_write(const Step& step, const Batch& batch) {
  const Target& target = *step.target;
  const size_t pixel_bytes = size_t{target.channels} << static_cast<int>(target.type);
  const int columns = batch.domain.width - batch.x;
  for (int row = 0; row < kBatchHeight && batch.y + row < batch.domain.height; ++row) {
    const float* channels[kMaxInputs];
    for (int i = 0; i < kMaxInputs; ++i) channels[i] = batch.frame + step.in[i] + ptrdiff_t{row} * kBatchWidth;
    uint8_t* to = target.pixels + static_cast<size_t>(batch.y + row) * target.stride + batch.x * pixel_bytes;
    uint8_t partial[sizeof(float) * kMaxInputs * kBatchWidth];
    pack_row(channels, target, columns < kBatchWidth ? partial : to);
    if (columns < kBatchWidth) std::memcpy(to, partial, columns * pixel_bytes);
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
