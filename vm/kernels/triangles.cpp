// Rasterises triangles by their edge functions (Pineda, 1988), a whole tile at its first batch.
//
// An edge's function is worked out from the sample to its two ends (Woop, Benthin and Wald, 2013). The triangles on
// either side then get exact opposites, and rounding never gives a wrong sign, so there are no cracks at any size.
#include "vm/kernels/triangles.hpp"

#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr int kTileLanes = kBatchWidth * kTileHeight;

// Under the product of any two lengths on the grid.
constexpr float kJustInside = 1e-20F;

// The scratch.
struct Tile {
  float index[kTileLanes];
  float second[kTileLanes];
  float third[kTileLanes];
  float nearness[kTileLanes];
  float lines[kTileLanes];
  float alpha[kTileLanes];  // these three only in a scene that fades
  float rank[kTileLanes];
  float front[kTileLanes];  // the greatest nearness, whatever its rank
  uint32_t touched;         // a bit for each batch
};
static_assert(sizeof(Tile) <= kFacetScratch * sizeof(float));

struct Range {
  int first;
  int end;
};

float on_grid(float at) { return floor(at * kGridSteps + 0.5F) * (1 / kGridSteps); }

void fill(float* to, int count, float value) {
  for (int lane = 0; lane < count; lane += kLanes) store(to + lane, splat(value));
}

// A sample on an edge belongs to the facet to the right of it, or else to the one below.
float least_inside(const Spot& from, const Spot& to) {
  const auto owns =
      static_cast<int>(to.y < from.y) | (static_cast<int>(to.y == from.y) & static_cast<int>(to.x > from.x));
  return static_cast<float>(1 - owns) * kJustInside;
}

class Rasteriser {
 public:
  // The samples of one pixel form a rotated grid, in which no two share a row or a column.
  Rasteriser(const Scene& scene, const Batch& batch, Tile& tile)
      : scene_(scene),
        tile_(tile),
        rows_(batch.domain.height - batch.y < kTileHeight ? batch.domain.height - batch.y : kTileHeight),
        per_x_(static_cast<float>(batch.domain.width)),
        per_y_(static_cast<float>(batch.domain.height) / batch.domain.aspect) {
    static_assert(kBatchWidth == kTileHeight);
    const int samples = batch.domain.samples == 0 ? 1 : batch.domain.samples;
    const int period = samples == 1 ? 2 : samples;
    const auto share = [](int index, int count) {
      return (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
    };
    for (int i = 0, across = batch.x % period, down = batch.y % period; i < kBatchWidth; ++i) {
      x_[i] = on_grid(static_cast<float>(batch.x + i) / per_x_ - 0.5F);
      y_[i] = on_grid(static_cast<float>(batch.y + i) / per_y_ - 0.5F * batch.domain.aspect);
      x_of_row_[i] = on_grid(share(samples == 1 ? 0 : down, samples) / per_x_);
      y_of_column_[i] = on_grid((1 - share(samples == 1 ? 0 : across, samples)) / per_y_);
      door_of_column_[i] = share(across * period, period * period);
      door_of_row_[i] = static_cast<float>(down) / static_cast<float>(period * period);
      across = across + 1 == period ? 0 : across + 1;
      down = down + 1 == period ? 0 : down + 1;
    }
    first_share_ = share(0, samples) - kSlack;
    tile_.touched = 0;
  }

  void draw_facets() {
    each_near(scene_.facet_extents, scene_.facet_count, 0, [this](uint32_t index, Range columns, Range rows) {
      scene_.fading ? draw_facet<true>(index, columns, rows) : draw_facet<false>(index, columns, rows);
    });
  }

  void draw_contours() {
    const float pixel = 1 / min(per_x_, per_y_);
    each_near(scene_.contour_extents, scene_.contour_count, pixel / 2, [&](uint32_t index, Range columns, Range rows) {
      draw_contour(scene_.contours[index], scene_.hard ? 1e6F / pixel : 1 / pixel, columns, rows);
    });
  }

 private:
  // Of a sample's spacing: more than the grid can move one.
  static constexpr float kSlack = 1.0F / 32;

  [[nodiscard]] Range range_of(float low, float high, int size) const {
    const auto limit = static_cast<float>(size);
    return {static_cast<int>(clamp(low + first_share_, 0, limit)),
            static_cast<int>(clamp(high + 1 - first_share_, 0, limit))};
  }

  // Columns go by whole groups of kMostLanes, so that every build tries the same samples.
  template <class Draw>
  void each_near(const Extents* extents, uint32_t count, float margin, Draw draw) {
    const float left = x_[0] - margin;
    const float top = y_[0] - margin;
    const float right = x_[0] + kBatchWidth / per_x_ + margin;
    const float bottom = y_[0] + static_cast<float>(rows_) / per_y_ + margin;
    for (uint32_t first = 0; first < count; first += kExtentGroup, ++extents) {
      uint32_t near = 0;
      for (uint32_t i = 0; i < kExtentGroup; i += kLanes) {
        const F across = min(load(extents->right + i) - left, right - load(extents->left + i));
        near |= lane_bits(min(across, min(load(extents->bottom + i) - top, bottom - load(extents->top + i))) >= 0) << i;
      }
      for (; near != 0; near &= near - 1) {
        const int i = lowest_bit(near);
        const Range columns =
            range_of((extents->left[i] - margin - x_[0]) * per_x_, (extents->right[i] - left) * per_x_, kBatchWidth);
        const Range rows =
            range_of((extents->top[i] - margin - y_[0]) * per_y_, (extents->bottom[i] - top) * per_y_, rows_);
        if (columns.first >= columns.end || rows.first >= rows.end) continue;
        clear(rows);
        draw(first + i, {columns.first & -kMostLanes, (columns.end + kMostLanes - 1) & -kMostLanes}, rows);
      }
    }
  }

  void clear(Range rows) {
    const uint32_t batches = (2U << ((rows.end - 1) / kBatchHeight)) - (1U << (rows.first / kBatchHeight));
    for (uint32_t fresh = batches & ~tile_.touched; fresh != 0; fresh &= fresh - 1) {
      const int first = lowest_bit(fresh) * kBatchLanes;
      fill(tile_.nearness + first, kBatchLanes, kNowhere);
      if (scene_.fading) fill(tile_.front + first, kBatchLanes, kNowhere);
      float* const zeroed[] = {tile_.index, tile_.second, tile_.third, tile_.lines, tile_.alpha, tile_.rank};
      for (int i = 0; i < (scene_.fading ? 6 : 4); ++i) fill(zeroed[i] + first, kBatchLanes, 0);
    }
    tile_.touched |= batches;
  }

  // What fades lets through a share of the samples to anything more solid, however far behind.
  [[nodiscard]] F rank_of(float opacity, int column, int row) const {
    return min(load(door_of_column_ + column) + door_of_row_[row], splat(opacity));
  }

  template <bool kFading>
  void draw_facet(uint32_t index, Range columns, Range rows) {
    const Facet facet = scene_.facets[index];
    const Spot a = scene_.spots[facet.spots[0]];
    const Spot b = scene_.spots[facet.spots[1]];
    const Spot c = scene_.spots[facet.spots[2]];
    const float least[3] = {least_inside(b, c), least_inside(c, a), least_inside(a, b)};
    const bool perspective = scene_.perspective;
    const F label = splat(static_cast<float>(index));
    Tile& tile = tile_;
    for (int column = columns.first; column < columns.end; column += kLanes) {
      for (int row = rows.first; row < rows.end; ++row) {
        const F x = load(x_ + column) + x_of_row_[row];
        const F y = load(y_of_column_ + column) + y_[row];
        const F of_a = (b.x - x) * (c.y - y) - (b.y - y) * (c.x - x);
        const F of_b = (c.x - x) * (a.y - y) - (c.y - y) * (a.x - x);
        const F of_c = (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
        const auto inside = min(min(of_a - least[0], of_b - least[1]), of_c - least[2]) >= 0;
        F second = min(of_b * facet.per_area, splat(1));
        F third = min(of_c * facet.per_area, splat(1));
        const F nearness = a.nearness + (b.nearness - a.nearness) * second + (c.nearness - a.nearness) * third;
        const int at = row * kBatchWidth + column;
        F held = load(tile.nearness + at);
        if constexpr (kFading) {
          const F rank = inside ? rank_of(facet.opacity, column, row) : F{};
          const F held_rank = load(tile.rank + at);
          held = rank == held_rank ? held : (rank > held_rank ? splat(kNowhere) : splat(-kNowhere));
          store(tile.rank + at, max(rank, held_rank));
          store(tile.front + at, max(inside ? nearness : splat(kNowhere), load(tile.front + at)));
          store(tile.alpha + at, max(inside ? splat(facet.opacity) : F{}, load(tile.alpha + at)));
        }
        if (perspective) {
          const F per_sum = divide(splat(1), of_a * a.scale + of_b * b.scale + of_c * c.scale);
          second = of_b * b.scale * per_sum;
          third = of_c * c.scale * per_sum;
        }
        const auto wins = (inside ? nearness : splat(kNowhere)) > held;
        const auto put = [&](float* plane, F value) { store(plane + at, wins ? value : load(plane + at)); };
        put(tile.nearness, nearness);
        put(tile.index, label);
        put(tile.second, second);
        put(tile.third, third);
      }
    }
  }

  // The outer half of a capsule. A hard line narrows as it leans, which leaves it one pixel to each row or column.
  void draw_contour(const Contour contour, float sharpness, Range columns, Range rows) {
    const Spot& from = contour.from;
    const Spot& to = contour.to;
    const float run = to.x - from.x;
    const float rise = to.y - from.y;
    const float per_square = 1 / max(run * run + rise * rise, kJustInside);
    const float width = scene_.line * (scene_.hard ? max(abs(run), abs(rise)) * sqrt(per_square) : 1);
    for (int column = columns.first; column < columns.end; column += kLanes) {
      for (int row = rows.first; row < rows.end; ++row) {
        const F x = load(x_ + column) + x_of_row_[row];
        const F y = load(y_of_column_ + column) + y_[row];
        const F inside = (from.x - x) * (to.y - y) - (from.y - y) * (to.x - x);
        const F along = clamp(((x - from.x) * run + (y - from.y) * rise) * per_square, 0, 1);
        const F apart_x = x - from.x - along * run;
        const F apart_y = y - from.y - along * rise;
        const F cover = clamp((width - sqrt(apart_x * apart_x + apart_y * apart_y)) * sharpness + 0.5F, 0, 1);
        const int at = row * kBatchWidth + column;
        F held = load(tile_.nearness + at);
        if (scene_.fading) {
          const F lead = rank_of(contour.opacity, column, row) - load(tile_.rank + at);
          held = lead == 0 ? held : (lead > 0 ? splat(kNowhere) : load(tile_.front + at));
        }
        const F seen = from.nearness + (to.nearness - from.nearness) * along > held ? cover * contour.opacity : F{};
        store(tile_.lines + at, max(inside <= 0 ? seen : F{}, load(tile_.lines + at)));
      }
    }
  }

  const Scene scene_;
  Tile& tile_;
  int rows_;
  float per_x_;  // samples to a width
  float per_y_;
  float first_share_ = 0;  // no sample lies nearer than this to the edge of its cell
  float x_[kBatchWidth];
  float y_[kTileHeight];
  float x_of_row_[kTileHeight];
  float y_of_column_[kBatchWidth];
  float door_of_column_[kBatchWidth];
  float door_of_row_[kTileHeight];
};

void give_skins(const Facet* facets, const float* indices, float* to) {
  constexpr int32_t kFacetFloats = sizeof(Facet) / sizeof(float);
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) {
    const I index = to_int(load(indices + lane));
    store(to + lane, lane_bits(index != 0) == 0 ? F{} : gather(&facets->skin, index * kFacetFloats));
  }
}

}  // namespace

void run_facets(const Step& step, const Batch& batch) {
  const auto scene = load<Scene>(batch.tables.numbers + step.settings.data);
  Tile& tile = *reinterpret_cast<Tile*>(batch.frame + step.scratch);
  const auto wants = [&](int output) { return (step.wanted >> output & 1) != 0; };
  const int place = batch.y % kTileHeight / kBatchHeight;
  if (place == 0) {
    Rasteriser rasteriser(scene, batch, tile);
    rasteriser.draw_facets();
    if (wants(kFacetLines)) rasteriser.draw_contours();
  }
  const float* const planes[kFacetOutputs] = {
      tile.index, tile.second, tile.third, tile.nearness, scene.fading ? tile.alpha : tile.index,
      tile.lines, tile.index};
  for (int output = 0; output < kFacetOutputs; ++output) {
    if (!wants(output)) continue;
    const float* from = planes[output] + ptrdiff_t{place} * kBatchLanes;
    float* to = batch.frame + step.out[output];
    if ((tile.touched >> place & 1) == 0) {
      fill(to, kBatchLanes, output == kFacetNearness ? kNowhere : 0);
    } else if (output == kFacetSkin) {
      give_skins(scene.facets, from, to);
    } else if (output == kFacetAlpha) {
      for (int lane = 0; lane < kBatchLanes; lane += kLanes) store(to + lane, min(load(from + lane), splat(1)));
    } else {
      copy_batch(from, to);
    }
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
