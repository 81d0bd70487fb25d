// Position, and the generators that have kernels of their own.
#include "vm/operators/patterns.hpp"

namespace leaven::vm {
namespace {

uint64_t octave_cost(const Settings& settings, const Domain& /*domain*/) { return uint64_t{12} * settings.whole[2]; }

const Kernel kNoise = {.role = Role::Positional,
                       .traits = kUnitRange,
                       .cost = 4,
                       .scratch = kBatchWidth * kTileHeight,
                       .run = LEAVEN_WIDE_SIMD(run_noise),
                       .extra_cost = octave_cost};

// Charged as if each lane searched for itself, since coordinates from a formula may make it so.
const Kernel kCells = {.role = Role::Positional,
                       .inputs = 2,
                       .outputs = kCellSecond,
                       .traits = kMovable | kPeriodic | kEndless,
                       .cost = 150,
                       .scratch = kCellScratch,
                       .run = LEAVEN_WIDE_SIMD(run_cells)};
const Kernel kRankedCells = {.role = Role::Positional,
                             .inputs = 2,
                             .outputs = kCellOutputs,
                             .traits = kMovable | kPeriodic | kEndless,
                             .cost = 300,
                             .scratch = kCellScratch,
                             .run = LEAVEN_PER_SIMD(run_ranked_cells)};

}  // namespace

Scalar noise(Graph& graph, uint64_t seed, int32_t cells, int32_t rows, int32_t octaves, float gain, NoiseKind kind) {
  const Scalar sum = make_node(
      graph, kNoise, {static_cast<uint32_t>(seed), {cells, rows, octaves, static_cast<int32_t>(kind)}, {gain}});
  return kind == NoiseKind::Ridged ? 1 - sum : sum;
}

OwnSize grid_size(const Call& call, int32_t columns, int32_t rows) {
  const Size asset = call.declared();
  const auto following = [](int32_t side, uint32_t to, uint32_t from) {
    const uint32_t rounded = (static_cast<uint32_t>(side) * to + from / 2) / from;
    return rounded < 1 ? 1 : (rounded > kMaxSide ? kMaxSide : rounded);
  };
  return {columns != 0 ? static_cast<uint32_t>(columns) : following(rows, asset.width, asset.height),
          rows != 0 ? static_cast<uint32_t>(rows) : following(columns, asset.height, asset.width)};
}

Value build_u(Call& call) { return Call::give(call.leaf(kernel::u)); }
Value build_v(Call& call) { return Call::give(call.leaf(kernel::v)); }
Value build_instance(Call& call) { return Call::give(call.leaf(kernel::instance)); }
Value build_pixel(Call& call) { return Call::give(call.leaf(kernel::pixel)); }
Value build_aspect(Call& call) { return Call::give(call.leaf(kernel::aspect)); }
Value build_is_crisp(Call& call) { return Call::give(call.graph().asset_is(kCrisp) ? 1 : 0); }

Value build_noise(Call& call) {
  const auto [cells, octaves, gain, rows, kind] = call.arguments(params::of_noise);
  return Call::give(noise(call.graph(), call.drawn_bits(), cells.whole(), rows.whole(), octaves.whole(), gain.number(),
                          static_cast<NoiseKind>(kind.whole())));
}

Value build_cells(Call& call) {
  const auto [cells, rows, jitter, round, metric] = call.arguments(params::of_cells);
  const Settings settings = {static_cast<uint32_t>(call.drawn_bits()),
                             {cells.whole(), rows.whole(), metric.whole()},
                             {jitter.number(), round.number()}};
  const Scalar u = call.leaf(kernel::u);
  const Scalar v = call.leaf(kernel::v);
  const Scalar ranked = make_node(call.graph(), kRankedCells, settings, u, v);
  const Scalar node = static_cast<Metric>(metric.whole()) == Metric::Euclidean
                          ? make_node(call.graph(), kCells, settings, u, v)
                          : ranked;
  return call.give({{Field::distance, node.output(kCellDistance)},
                    {Field::border, node.output(kCellBorder)},
                    {Field::random, node.output(kCellRandom)},
                    {Field::u, node.output(kCellU)},
                    {Field::v, node.output(kCellV)},
                    {Field::second, ranked.output(kCellSecond)}});
}

}  // namespace leaven::vm
