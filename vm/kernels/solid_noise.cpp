// One octave of gradient noise in three dimensions (Perlin, 2002), at any points.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

// One coordinate among the lattice's planes.
struct LatticeStep {
  U below;  // what the plane adds to a corner's hash
  U above;
  F offset;
  F share;
};

// The lattice is shifted by the seed, or every variant would be 0 on the same points.
LatticeStep between(F coordinate, uint32_t seed, uint32_t multiplier) {
  const F at = clamp(coordinate + static_cast<float>(hash(seed + multiplier) >> 24) / 256, -1e6F, 1e6F);
  const F cell = floor(at);
  const F t = at - cell;
  const U below = whole_bits(cell) * multiplier;
  return {below, below + multiplier, t, t * t * t * (t * (t * 6 - 15) + 10)};
}

F slope_at(U corner, F x, F y, F z) {
  const U bits = hash(corner);
  return (unit_from(bits, 0, 10) - 0.5F) * x + (unit_from(bits, 10, 10) - 0.5F) * y +
         (unit_from(bits, 20, 10) - 0.5F) * z;
}

}  // namespace

void run_solid_noise(const Step& step, const Batch& batch) {
  const uint32_t seed = step.settings.seed;
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    const auto input = [&](int i) { return load(batch.frame + step.in[i] + lane) * step.settings.real[0]; };
    const LatticeStep x = between(input(0), seed, 0x9E3779B1U);
    const LatticeStep y = between(input(1), seed, 0x85EBCA77U);
    const LatticeStep z = between(input(2), seed, 0xC2B2AE3DU);
    const auto row = [&](U start, F dy, F dz) {
      return mix(slope_at(start + x.below, x.offset, dy, dz), slope_at(start + x.above, x.offset - 1, dy, dz), x.share);
    };
    const auto layer = [&](U start, F dz) {
      return mix(row(start + y.below, y.offset, dz), row(start + y.above, y.offset - 1, dz), y.share);
    };
    const F value = mix(layer(z.below + seed, z.offset), layer(z.above + seed, z.offset - 1), z.share);
    store(batch.frame + step.out[0] + lane, value * 2);
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
