// Hands a rasterised tile to its tape, in rows or packed, and puts what a packed tape makes back in its place.
#include "vm/kernels/maths.hpp"
#include "vm/kernels/triangles.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr int kBatchBlocks = kBatchLanes / kBlockLanes;

Tile& tile_of(const Step& step, const Batch& batch) { return *reinterpret_cast<Tile*>(batch.frame + step.scratch); }
Scene scene_of(const Step& step, const Batch& batch) { return load<Scene>(batch.tables.numbers + step.settings.data); }

// Where in its tile a batch starts, in blocks.
int first_block(const Batch& batch) { return batch.y % kTileHeight / kBatchHeight * kBatchBlocks; }

int rows_of_tile(const Batch& batch) {
  const int below = batch.domain.height - batch.y / kTileHeight * kTileHeight;
  return below < kTileHeight ? below : kTileHeight;
}

void fill(float* to, int count, float value) {
  for (int lane = 0; lane < count; lane += kLanes) store(to + lane, splat(value));
}

// One output for some blocks, block after block.
void give(const Scene& scene, const Tile& tile, int output, const uint16_t* blocks, int count, float* to) {
  if (!tile.touched) return fill(to, count * kBlockLanes, output == kFacetNearness ? kNowhere : 0);
  const auto each = [&](auto value) {
    for (const uint16_t* block = blocks; block != blocks + count; ++block, to += kBlockLanes) {
      for (int lane = 0; lane < kBlockLanes; lane += kLanes)
        store(to + lane, value(*block, lane, load(tile.nearest[*block].index + lane)));
    }
  };
  switch (output) {
    case kFacetIndex: return each([](size_t, int, F index) { return index; });
    case kFacetSecond:
      return each([&](size_t at, int lane, F index) { return index > 0 ? load(tile.nearest[at].second + lane) : F{}; });
    case kFacetThird:
      return each([&](size_t at, int lane, F index) { return index > 0 ? load(tile.nearest[at].third + lane) : F{}; });
    case kFacetNearness: return each([&](size_t at, int lane, F) { return load(tile.nearest[at].nearness + lane); });
    case kFacetLines: return each([&](size_t at, int lane, F) { return load(tile.lines[at] + lane); });
    case kFacetAlpha:
      if (scene.fading) return each([&](size_t at, int lane, F) { return load(tile.faded[at].alpha + lane); });
      return each([](size_t, int, F index) { return min(index, splat(1)); });
    default:
      return each([skins = &scene.facets->skin](size_t, int, F index) {
        return gather(skins, to_int(index) * static_cast<int32_t>(sizeof(Facet) / sizeof(float)));
      });
  }
}

// Puts a block in its place among rows.
void unfold(const float* block, size_t place, float* corner, ptrdiff_t stride) {
  float* to = corner + place / kBlocksAcross * kBlockHeight * stride + place % kBlocksAcross * kBlockWidth;
  for (ptrdiff_t row = 0; row < kBlockHeight; ++row)
    std::memcpy(to + row * stride, block + row * kBlockWidth, sizeof(float) * kBlockWidth);
}

// One blank block if there is any, and then all that are not. The last is repeated to fill its row of a batch.
void list_blocks(Tile& tile, int rows) {
  const int all = (rows + kBlockHeight - 1) / kBlockHeight * kBlocksAcross;
  uint16_t drawn[kTileBlocks];
  int count = 0;
  int blank = 0;
  for (int block = 0; block < all && tile.touched; ++block) {
    uint32_t marked = 0;
    for (int lane = 0; lane < kBlockLanes; lane += kLanes)
      marked |= lane_bits(load(tile.nearest[block].index + lane) + load(tile.lines[block] + lane) > 0);
    drawn[count] = static_cast<uint16_t>(block);
    count += marked != 0 ? 1 : 0;
    blank = marked != 0 ? blank : block;
  }
  tile.has_blanks = count < all;
  tile.listed[0] = static_cast<uint16_t>(blank);
  std::memcpy(tile.listed + (tile.has_blanks ? 1 : 0), drawn, count * sizeof *drawn);
  for (count += tile.has_blanks ? 1 : 0; count % (kBatchWidth / kBlockLanes) != 0; ++count)
    tile.listed[count] = tile.listed[count - 1];
  tile.listed_count = count;
}

// The two pixels of each block, by the very sums that run_resize makes.
void halve_blocks(const float* samples, int lanes, float* means) {
  static_assert(kBlockWidth == 4 && kBlockHeight == 2);
  const auto pair = [](auto left, auto right) { return (left * 0.5F + right * 0.5F) * 0.5F; };
#if LEAVEN_LANES == 8
  const auto rows = [&](const float* two) {
    return pair(_mm256_shuffle_ps(load(two), load(two + 8), 0x88), _mm256_shuffle_ps(load(two), load(two + 8), 0xDD));
  };
  for (const float* end = samples + lanes; samples != end; samples += 4 * kBlockLanes, means += kLanes) {
    const F first = rows(samples);
    const F second = rows(samples + 2 * kBlockLanes);
    store(means, _mm256_permute2f128_ps(first, second, 0x20) + _mm256_permute2f128_ps(first, second, 0x31));
  }
#else
  for (const float* end = samples + lanes; samples != end; samples += kBlockLanes, means += 2) {
    for (ptrdiff_t i = 0; i < 2; ++i)
      means[i] = pair(samples[2 * i], samples[2 * i + 1]) + pair(samples[2 * i + 4], samples[2 * i + 5]);
  }
#endif
}

}  // namespace

void run_facets(const Step& step, const Batch& batch) {
  const Scene scene = scene_of(step, batch);
  Tile& tile = tile_of(step, batch);
  if (first_block(batch) == 0) rasterise(scene, batch, step.wanted, tile);
  uint16_t blocks[kBatchBlocks];
  for (int i = 0; i < kBatchBlocks; ++i) blocks[i] = static_cast<uint16_t>(first_block(batch) + i);
  for (uint32_t wanted = step.wanted; wanted != 0; wanted &= wanted - 1) {
    float values[kBatchLanes];
    give(scene, tile, lowest_bit(wanted), blocks, kBatchBlocks, values);
    float* out = batch.frame + step.out[lowest_bit(wanted)];
    for (size_t i = 0; i < kBatchBlocks; ++i) unfold(values + i * kBlockLanes, i, out, kBatchWidth);
  }
}

void run_packed_facets(const Step& step, const Batch& batch) {
  const Scene scene = scene_of(step, batch);
  Tile& tile = tile_of(step, batch);
  if (first_block(batch) == 0) {
    rasterise(scene, batch, step.wanted, tile);
    list_blocks(tile, rows_of_tile(batch));
  }
  const int left = tile.listed_count - first_block(batch);
  tile.lanes_left = static_cast<float>(left * kBlockLanes);
  tile.open_gates = ~0U;
  for (uint32_t wanted = step.wanted; wanted != 0; wanted &= wanted - 1) {
    give(scene, tile, lowest_bit(wanted), tile.listed + first_block(batch), left < kBatchBlocks ? left : kBatchBlocks,
         batch.frame + step.out[lowest_bit(wanted)]);
  }
}

void run_gated(const Step& step, const Batch& batch) {
  uint32_t& open = tile_of(step, batch).open_gates;
  if ((open & step.gates) == 0) return;
  step.gated(step, batch);
  if (step.keeps == 0) return;
  for (int lane = 0; lane < batch.lanes; lane += kLanes) {
    if (lane_bits(load(batch.frame + step.out[0] + lane) != 0) != 0) return;
  }
  open &= ~step.keeps;
}

void run_packed_store(const Step& step, const Batch& batch) {
  const Tile& tile = tile_of(step, batch);
  const Plane plane = *step.planes;
  const float* from = batch.frame + step.in[0];
  float* corner = plane.data + ptrdiff_t{batch.y / kTileHeight} * kTileHeight * plane.stride + batch.x;
  if (first_block(batch) == 0 && (tile.has_blanks || rows_of_tile(batch) % kBatchHeight != 0)) {
    for (ptrdiff_t row = 0; row < rows_of_tile(batch) || row % kBatchHeight != 0; ++row)
      fill(corner + row * plane.stride, kBatchWidth, *from);
  }
  const uint16_t* blocks = tile.listed + first_block(batch);
  for (ptrdiff_t i = 0, count = batch.lanes / kBlockLanes; i < count; ++i)
    unfold(from + i * kBlockLanes, blocks[i], corner, plane.stride);
}

void run_halving_store(const Step& step, const Batch& batch) {
  const Tile& tile = tile_of(step, batch);
  const Plane plane = *step.planes;
  float means[2 * kBatchBlocks];
  *means = 0;  // a batch is never empty, but the analyser cannot tell
  halve_blocks(batch.frame + step.in[0], batch.lanes, means);
  float* corner = plane.data + ptrdiff_t{batch.y / kTileHeight} * kBlocksDown * plane.stride + batch.x / 2;
  if (first_block(batch) == 0 && tile.has_blanks) {
    for (ptrdiff_t row = rows_of_tile(batch) / 2; row-- > 0;)
      fill(corner + row * plane.stride, kBatchWidth / 2, *means);
  }
  const uint16_t* blocks = tile.listed + first_block(batch);
  for (ptrdiff_t i = 0, count = batch.lanes / kBlockLanes; i < count; ++i) {
    const size_t place = blocks[i];
    std::memcpy(corner + place / kBlocksAcross * plane.stride + place % kBlocksAcross * 2, means + 2 * i,
                2 * sizeof *means);
  }
}

// Beyond the domain it gives 0, as run_resize does.
void run_halved_load(const Step& step, const Batch& batch) {
  const float* from = step.planes->data + ptrdiff_t{batch.y} * step.planes->stride + batch.x;
  float* to = batch.frame + step.out[0];
  for (int row = 0; row < kBatchHeight; ++row, from += step.planes->stride, to += kBatchWidth) {
    const int columns = batch.y + row < batch.domain.height ? batch.domain.width - batch.x : 0;
    int x = 0;
    for (; x < kBatchWidth && x + kLanes <= columns; x += kLanes) store(to + x, load(from + x));
    for (; x < kBatchWidth; ++x) to[x] = x < columns ? from[x] : 0;
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
