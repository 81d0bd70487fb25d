// Position, and the generators that have kernels of their own.
#include "vm/operators/patterns.hpp"

#include "vm/call.hpp"
#include "vm/kernels/kernels.hpp"

namespace leaven::vm {
namespace {

uint64_t octave_cost(const Settings& settings, const Domain& /*domain*/) { return uint64_t{12} * settings.whole[2]; }

const Kernel kNoise = {.role = Role::Positional,
                       .traits = kUnitRange,
                       .cost = 4,
                       .scratch = kBatchWidth * kTileHeight,
                       .run = LEAVEN_PER_SIMD(run_noise),
                       .extra_cost = octave_cost};

// Charged as if each lane searched for itself, since coordinates from a formula may make it so.
const Kernel kCells = {.role = Role::Positional,
                       .inputs = 2,
                       .outputs = kMaxKernelOutputs,
                       .traits = kMovable | kPeriodic,
                       .cost = 150,
                       .scratch = kCellScratch,
                       .run = LEAVEN_PER_SIMD(run_cells)};

}  // namespace

Scalar noise(Graph& graph, uint64_t seed, int32_t cells, int32_t rows, int32_t octaves, float gain) {
  return make_node(graph, kNoise, {static_cast<uint32_t>(seed), {cells, rows, octaves}, {gain}});
}

Value build_u(Call& call) { return Call::give(call.leaf(kernel::u)); }
Value build_v(Call& call) { return Call::give(call.leaf(kernel::v)); }
Value build_pixel(Call& call) { return Call::give(call.leaf(kernel::pixel)); }
Value build_aspect(Call& call) { return Call::give(call.leaf(kernel::aspect)); }

Value build_noise(Call& call) {
  const auto [cells, octaves, gain, rows] = call.arguments(params::of_noise);
  return Call::give(
      noise(call.graph(), call.drawn_bits(), cells.whole(), rows.whole(), octaves.whole(), gain.number()));
}

Value build_cells(Call& call) {
  const auto [cells, rows, jitter, round] = call.arguments(params::of_cells);
  const Settings settings = {
      static_cast<uint32_t>(call.drawn_bits()), {cells.whole(), rows.whole()}, {jitter.number(), round.number()}};
  const Scalar u = call.leaf(kernel::u);
  const Scalar node = make_node(call.graph(), kCells, settings, u, call.leaf(kernel::v));
  return call.give({{Field::distance, node.output(kCellDistance)},
                    {Field::border, node.output(kCellBorder)},
                    {Field::random, node.output(kCellRandom)},
                    {Field::u, node.output(kCellU)},
                    {Field::v, node.output(kCellV)}});
}

}  // namespace leaven::vm
