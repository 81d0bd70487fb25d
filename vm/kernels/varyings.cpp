// What is read for each sample once its triangle is known.
#include "vm/kernels/maths.hpp"
#include "vm/kernels/triangles.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

static_assert(kVaryingFloats == kMostLanes);

bool all_alike(const float* group) {
  uint32_t others = 0;
  for (int lane = 0; lane < kMostLanes; lane += kLanes) others |= lane_bits(load(group + lane) != *group);
  return others == 0;
}

F between_corners(F first, F second, F third, F of_second, F of_third) {
  return first + (second - first) * of_second + (third - first) * of_third;
}

// Three pixels of a plane around a coordinate, weighted by a quadratic B-spline.
struct Footprint {
  I first;
  F weights[3];
};

Footprint footprint_at(F coordinate, int32_t size) {
  const F position = clamp(coordinate * static_cast<float>(size), 1, static_cast<float>(size) - 1.5F);
  const I middle = to_int(position);
  const F share = position - to_float(middle);
  const F before = (1 - share) * (1 - share) * 0.5F;
  const F after = share * share * 0.5F;
  return {middle - 1, {before, 1 - before - after, after}};
}

}  // namespace

// Neighbouring samples seldom share a small triangle, so unless they do, the lanes run across one sample's values.
void run_varyings(const Step& step, const Batch& batch) {
  const auto table = load<VaryingTable>(batch.tables.numbers + step.settings.data);
  const float* indices = batch.frame + step.in[0];
  const float* seconds = batch.frame + step.in[1];
  const float* thirds = batch.frame + step.in[2];
  float* out[kVaryingFloats];
  for (int i = 0; i < kVaryingFloats; ++i) out[i] = batch.frame + step.out[i];
  for (int first = 0; first < batch.lanes; first += kMostLanes) {
    const auto row = [&](int sample, int corner) {
      return table.rows[table.facets[static_cast<int32_t>(indices[first + sample])].spots[corner]].values;
    };
    if (all_alike(indices + first)) {
      const float* corners[3] = {row(0, 0), row(0, 1), row(0, 2)};
      for (int lane = first; lane < first + kMostLanes; lane += kLanes) {
        const F second = load(seconds + lane);
        const F third = load(thirds + lane);
        for (int i = 0; i < kVaryingFloats; ++i)
          store(out[i] + lane,
                between_corners(splat(corners[0][i]), splat(corners[1][i]), splat(corners[2][i]), second, third));
      }
      continue;
    }
    float by_sample[kMostLanes][kVaryingFloats];
    for (int sample = 0; sample < kMostLanes; ++sample) {
      for (int i = 0; i < kVaryingFloats; i += kLanes) {
        store(by_sample[sample] + i,
              between_corners(load(row(sample, 0) + i), load(row(sample, 1) + i), load(row(sample, 2) + i),
                              splat(seconds[first + sample]), splat(thirds[first + sample])));
      }
    }
    float by_value[kVaryingFloats][kMostLanes];
    transpose_block(by_sample[0], kVaryingFloats, by_value[0], kMostLanes, kVaryingFloats, kMostLanes);
    for (int i = 0; i < kVaryingFloats; ++i) {
      for (int lane = 0; lane < kMostLanes; lane += kLanes) store(out[i] + first + lane, load(by_value[i] + lane));
    }
  }
}

void run_lookup(const Step& step, const Batch& batch) {
  const float* table = batch.tables.numbers + step.settings.data;
  const float* indices = batch.frame + step.in[0];
  float* out = batch.frame + step.out[0];
  for (int lane = 0; lane < batch.lanes; lane += kLanes) {
    const F index = load(indices + lane);
    const bool alike = lane_bits(index != indices[lane]) == 0;
    store(out + lane, alike ? splat(table[static_cast<int32_t>(indices[lane])]) : gather(table, to_int(index)));
  }
}

// Percentage-closer filtering (Reeves, Salesin and Cook, 1987).
void run_unshaded(const Step& step, const Batch& batch) {
  const Plane plane = *step.planes;
  for (int lane = 0; lane < batch.lanes; lane += kLanes) {
    const F nearness = load(batch.frame + step.in[3] + lane);
    F shaded = F{};
    if (lane_bits(nearness < -kNowhere) != 0) {
      const Footprint across = footprint_at(load(batch.frame + step.in[1] + lane), plane.width);
      const Footprint down = footprint_at(load(batch.frame + step.in[2] + lane), plane.height);
      const I corner = down.first * plane.stride + across.first;
      for (ptrdiff_t y = 0; y < 3; ++y) {
        F held[4];
        gather_pairs(plane.data + y * plane.stride, corner, held[0], held[1]);
        gather_pairs(plane.data + y * plane.stride + 1, corner, held[3], held[2]);
        F row = F{};
        for (int x = 0; x < 3; ++x) row += held[x] > nearness ? across.weights[x] : F{};
        shaded += row * down.weights[y];
      }
    }
    store(batch.frame + step.out[0] + lane, max(1 - shaded, F{}));
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
