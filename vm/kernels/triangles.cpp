// Rasterises a tile of triangles by their edge functions (Pineda, 1988).
//
// An edge's function is worked out from the sample to its two ends (Woop, Benthin and Wald, 2013). The triangles on
// either side then get exact opposites, and rounding never gives a wrong sign, so there are no cracks at any size.
#include "vm/kernels/triangles.hpp"

#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

// Under the product of any two lengths on the grid.
constexpr float kJustInside = 1e-20F;

// Over this many blocks, it pays to narrow each row of a window to its facet.
constexpr int kManyBlocks = 40;

// Some blocks of a tile.
struct Window {
  int left;
  int top;
  int width;
  int count;
};

// A number for each sample of a tile: the sum of one that goes by its column and one that goes by its row.
struct Separable {
  float across[kBlocksAcross][kBlockLanes];
  float down[kBlocksDown][kBlockLanes];

  void set(int line, float of_column, float of_row) {
    for (int i = 0; i < kBlockHeight; ++i) across[line / kBlockWidth][i * kBlockWidth + line % kBlockWidth] = of_column;
    for (int i = 0; i < kBlockWidth; ++i) down[line / kBlockHeight][line % kBlockHeight * kBlockWidth + i] = of_row;
  }
  [[nodiscard]] F at(size_t block, int lane) const {
    return load(across[block % kBlocksAcross] + lane) + load(down[block / kBlocksAcross] + lane);
  }
};

struct Corner {
  explicit Corner(const Spot& spot) : x(splat(spot.x)), y(splat(spot.y)) {}
  F x, y;
};

float on_grid(float at) { return floor(at * kGridSteps + 0.5F) * (1 / kGridSteps); }

// A sample on an edge belongs to the facet to the right of it, or else to the one below.
F least_inside(const Corner& from, const Corner& to) {
  return (to.y - from.y) * 1e30F < to.x - from.x ? F{} : splat(kJustInside);
}

// One loop for both ways, since the end of each costs a mispredicted branch and most windows are small.
template <class Visit>
void each_block(const Window& window, Visit visit) {
  size_t block = window.top * kBlocksAcross + window.left;
  size_t row_end = block + window.width;
  for (int left = window.count; left > 0; --left) {
    for (int lane = 0; lane < kBlockLanes; lane += kLanes) visit(block, lane);
    const size_t wraps = ++block == row_end ? ~size_t{0} : 0;
    block += (kBlocksAcross - window.width) & wraps;
    row_end += kBlocksAcross & wraps;
  }
}

class Rasteriser {
 public:
  // The samples of one pixel form a rotated grid, in which no two share a row or a column.
  Rasteriser(const Scene& scene, const Batch& batch, uint32_t wanted, Tile& tile)
      : scene_(scene),
        tile_(tile),
        wants_shares_((wanted & (1 << kFacetSecond | 1 << kFacetThird)) != 0),
        rows_(static_cast<float>(batch.domain.height - batch.y < kTileHeight ? batch.domain.height - batch.y
                                                                             : kTileHeight)),
        per_x_(static_cast<float>(batch.domain.width)),
        per_y_(static_cast<float>(batch.domain.height) / batch.domain.aspect),
        batch_(batch),
        samples_(batch.domain.samples == 0 ? 1 : batch.domain.samples),
        left_(x_of(0)),
        top_(y_of(0)),
        first_share_(share(0, samples_) - kSlack) {
    tile_.touched = false;
  }

  void draw_facets() {
    if (scene_.fading || scene_.perspective) return draw_facets_as<Way::General>();
    wants_shares_ ? draw_facets_as<Way::Flat>() : draw_facets_as<Way::WithoutShares>();
  }

  void draw_contours() {
    const float pixel = 1 / min(per_x_, per_y_);
    const float sharpness = scene_.hard ? 1e6F / pixel : 1 / pixel;
    each_near(scene_.contour_extents, pixel / 2,
              [&](uint32_t index, const Window& window) { draw_contour(scene_.contours[index], sharpness, window); });
  }

 private:
  // The common cases have loops of their own.
  enum class Way : uint8_t { WithoutShares, Flat, General };

  // Of a sample's spacing: more than the grid can move one.
  static constexpr float kSlack = 1.0F / 32;

  static float share(int index, int count) { return (static_cast<float>(index) + 0.5F) / static_cast<float>(count); }
  [[nodiscard]] float x_of(int column) const { return on_grid(static_cast<float>(batch_.x + column) / per_x_ - 0.5F); }
  [[nodiscard]] float y_of(int row) const {
    return on_grid(static_cast<float>(batch_.y + row) / per_y_ - 0.5F * batch_.domain.aspect);
  }

  void place_samples() {
    static_assert(kBatchWidth == kTileHeight);
    const int period = samples_ == 1 ? 2 : samples_;
    float x_of_row[kBatchWidth] = {};
    float y_of_column[kBatchWidth] = {};
    for (int i = 0; i < period; ++i) {
      x_of_row[i] = on_grid(share(i % samples_, samples_) / per_x_);
      y_of_column[i] = on_grid((1 - share(i % samples_, samples_)) / per_y_);
    }
    for (int i = 0, across = batch_.x % period, down = batch_.y % period; i < kBatchWidth; ++i) {
      x_.set(i, x_of(i), x_of_row[down]);
      y_.set(i, y_of_column[across], y_of(i));
      if (scene_.fading) {
        door_.set(i, share(across * period, period * period),
                  static_cast<float>(down) / static_cast<float>(period * period));
      }
      across = across + 1 == period ? 0 : across + 1;
      down = down + 1 == period ? 0 : down + 1;
    }
  }

  void begin_tile() {
    place_samples();
    each_block({0, 0, kBlocksAcross, kTileBlocks}, [&tile = tile_, fading = scene_.fading](size_t block, int lane) {
      store(tile.nearest[block].nearness + lane, splat(kNowhere));
      store(tile.nearest[block].index + lane, F{});
      store(tile.lines[block] + lane, F{});
      if (!fading) return;
      store(tile.faded[block].alpha + lane, F{});
      store(tile.faded[block].rank + lane, F{});
      store(tile.faded[block].front + lane, splat(kNowhere));
    });
    tile_.touched = true;
  }

  // The first sample that may lie within an extent, and the one after the last.
  [[nodiscard]] I first_within(F low, float size) const { return to_int(clamp(low + first_share_, 0, size)); }
  [[nodiscard]] I end_within(F high, float size) const { return to_int(clamp(high + (1 - first_share_), 0, size)); }

  // Gives a bit for each of a group that may hold a sample, and the members of its Window.
  uint32_t windows_of(const Extents& group, float margin, int32_t (&windows)[4][kExtentGroup]) const {
    static_assert(kBlockWidth == 1 << 2 && kBlockHeight == 1 << 1);
    uint32_t near = 0;
    for (uint32_t i = 0; i < kExtentGroup; i += kLanes) {
      const I left = first_within((load(group.left + i) - (left_ + margin)) * per_x_, kBatchWidth);
      const I right = end_within((load(group.right + i) - (left_ - margin)) * per_x_, kBatchWidth);
      const I top = first_within((load(group.top + i) - (top_ + margin)) * per_y_, rows_);
      const I bottom = end_within((load(group.bottom + i) - (top_ - margin)) * per_y_, rows_);
      near |= lane_bits(((left - right) & (top - bottom)) < 0) << i;
      const I width = ((right + 3) >> 2) - (left >> 2);
      store(windows[0] + i, left >> 2);
      store(windows[1] + i, top >> 1);
      store(windows[2] + i, width);
      store(windows[3] + i, width * (((bottom + 1) >> 1) - (top >> 1)));
    }
    return near;
  }

  // Cuts a window into rows of blocks, each only as long as it must be, and gives their number. Rounding is allowed
  // for.
  int narrow(const Facet& facet, const Window& window, Window* rows) const {
    int count = 0;
    for (int first = window.top, end = first + window.count / window.width; first < end; first += kLanes) {
      const F top = top_ + (lane_numbers() + static_cast<float>(first)) * (kBlockHeight / per_y_);
      F low = splat(kNowhere);
      F high = splat(-kNowhere);
      for (int i = 0; i < 3; ++i) {
        const Spot& from = scene_.spots[facet.spots[i]];
        const Spot& to = scene_.spots[facet.spots[i == 2 ? 0 : i + 1]];
        if (from.y == to.y) continue;
        const float slope = (to.x - from.x) / (to.y - from.y);
        const F run = (top + 1 / per_y_ - from.y) * slope;
        const F leeway = abs(slope) * ((1 + kSlack) / per_y_) + (abs(run) + abs(from.x)) * 1e-6F;
        low = to.y < from.y ? max(from.x + run - leeway, low) : low;
        high = to.y < from.y ? high : min(from.x + run + leeway, high);
      }
      int32_t lefts[kLanes];
      int32_t rights[kLanes];
      store(lefts, first_within((low - left_) * per_x_, kBatchWidth) >> 2);
      store(rights, (end_within((high - left_) * per_x_, kBatchWidth) + 3) >> 2);
      for (int i = 0; i < kLanes && first + i < end; ++i) {
        const int left = lefts[i] > window.left ? lefts[i] : window.left;
        const int width = (rights[i] < window.left + window.width ? rights[i] : window.left + window.width) - left;
        if (width > 0) rows[count++] = {left, first + i, width, width};
      }
    }
    return count;
  }

  // In the order of their list, so that a tie in depth goes the same way everywhere.
  template <class Draw>
  void each_near(const ExtentTree& tree, float margin, Draw draw) {
    uint32_t waiting[kMostLevels] = {};  // for each level above this one, a bit for each group still to be visited
    uint32_t level = tree.root_level;
    for (uint32_t group = 0;;) {
      int32_t windows[4][kExtentGroup];
      uint32_t near = windows_of(tree.groups[tree.level_starts[level] + group], margin, windows);
      if (level == 0 && near != 0 && !tile_.touched) begin_tile();
      for (; level == 0 && near != 0; near &= near - 1) {
        const int i = lowest_bit(near);
        draw(group * kExtentGroup + i, {windows[0][i], windows[1][i], windows[2][i], windows[3][i]});
      }
      for (; near == 0; near = waiting[++level], group /= kExtentGroup) {
        if (level == tree.root_level) return;
      }
      waiting[level--] = near & (near - 1);
      group = group * kExtentGroup + lowest_bit(near);
    }
  }

  // What fades lets through a share of the samples to anything more solid, however far behind.
  [[nodiscard]] F rank_of(float opacity, size_t block, int lane) const {
    return min(door_.at(block, lane), splat(opacity));
  }

  // Notes a facet that lies at `nearness`, or at kNowhere, and gives the nearness that it has to beat.
  F fade(float opacity, F nearness, size_t block, int lane) {
    Tile::Faded& faded = tile_.faded[block];
    const F rank = nearness > kNowhere ? rank_of(opacity, block, lane) : F{};
    const F held_rank = load(faded.rank + lane);
    store(faded.rank + lane, max(rank, held_rank));
    store(faded.front + lane, max(nearness, load(faded.front + lane)));
    store(faded.alpha + lane, max(nearness > kNowhere ? splat(opacity) : F{}, load(faded.alpha + lane)));
    const F unequal = rank > held_rank ? splat(kNowhere) : splat(-kNowhere);
    return rank == held_rank ? load(tile_.nearest[block].nearness + lane) : unequal;
  }

  template <Way kWay>
  void draw_facets_as() {
    each_near(scene_.facet_extents, 0, [this](uint32_t index, Window window) {
      Window rows[kBlocksDown];
      const int count = window.count > kManyBlocks ? narrow(scene_.facets[index], window, rows) : 1;
      if (window.count <= kManyBlocks) rows[0] = window;
      draw_facet<kWay>(index, rows, rows + count);
    });
  }

  template <Way kWay>
  void draw_facet(uint32_t index, const Window* window, const Window* end) {
    const Facet& facet = scene_.facets[index];
    const Spot* spots[3] = {&scene_.spots[facet.spots[0]], &scene_.spots[facet.spots[1]],
                            &scene_.spots[facet.spots[2]]};
    const Corner a(*spots[0]);
    const Corner b(*spots[1]);
    const Corner c(*spots[2]);
    const F least[3] = {least_inside(b, c), least_inside(c, a), least_inside(a, b)};
    const F near_a = splat(spots[0]->nearness);
    const F to_b = splat(spots[1]->nearness) - near_a;
    const F to_c = splat(spots[2]->nearness) - near_a;
    const F per_area = splat(facet.per_area);
    const F label = splat(static_cast<float>(static_cast<int32_t>(index)));
    const bool fading = kWay == Way::General && scene_.fading;
    const bool perspective = kWay == Way::General && scene_.perspective;
    const auto draw = [&, all = tile_.nearest](size_t block, int lane) {
      const F x = x_.at(block, lane);
      const F y = y_.at(block, lane);
      const F of_a = (b.x - x) * (c.y - y) - (b.y - y) * (c.x - x);
      const F of_b = (c.x - x) * (a.y - y) - (c.y - y) * (a.x - x);
      const F of_c = (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
      const auto inside = min(min(of_a - least[0], of_b - least[1]), of_c - least[2]) >= 0;
      F second = min(of_b * per_area, splat(1));
      F third = min(of_c * per_area, splat(1));
      const F nearness = inside ? near_a + to_b * second + to_c * third : splat(kNowhere);
      Tile::Nearest& nearest = all[block];
      const auto wins =
          nearness > (fading ? fade(facet.opacity, nearness, block, lane) : load(nearest.nearness + lane));
      const auto put = [&](float* to, F value) { store(to + lane, wins ? value : load(to + lane)); };
      put(nearest.nearness, nearness);
      put(nearest.index, label);
      if (kWay == Way::WithoutShares) return;
      if (perspective) {
        second = of_b * spots[1]->scale;
        third = of_c * spots[2]->scale;
        const F per_sum = divide(splat(1), of_a * spots[0]->scale + second + third);
        second *= per_sum;
        third *= per_sum;
      }
      put(nearest.second, second);
      put(nearest.third, third);
    };
    for (; window != end; ++window) each_block(*window, draw);
  }

  // The outer half of a capsule. A hard line narrows as it leans, which leaves it one pixel to each row or column.
  void draw_contour(const Contour contour, float sharpness, const Window& window) {
    const Spot& from = contour.from;
    const Spot& to = contour.to;
    const float run = to.x - from.x;
    const float rise = to.y - from.y;
    const float per_square = 1 / max(run * run + rise * rise, kJustInside);
    const float width = scene_.hard ? scene_.line * max(abs(run), abs(rise)) * sqrt(per_square) : scene_.line;
    each_block(window, [&, &tile = tile_, fading = scene_.fading](size_t block, int lane) {
      const F x = x_.at(block, lane);
      const F y = y_.at(block, lane);
      const F inside = (x - from.x) * (y - to.y) - (y - from.y) * (x - to.x);
      const F along = clamp(((x - from.x) * run + (y - from.y) * rise) * per_square, 0, 1);
      const F apart_x = x - from.x - along * run;
      const F apart_y = y - from.y - along * rise;
      const F cover = min((width - sqrt(apart_x * apart_x + apart_y * apart_y)) * sharpness + 0.5F, splat(1));
      F held = load(tile.nearest[block].nearness + lane);
      if (fading) {
        const F lead = rank_of(contour.opacity, block, lane) - load(tile.faded[block].rank + lane);
        held = lead == 0 ? held : (lead > 0 ? splat(kNowhere) : load(tile.faded[block].front + lane));
      }
      const F seen = from.nearness + (to.nearness - from.nearness) * along > held ? cover * contour.opacity : F{};
      store(tile.lines[block] + lane, max(inside <= 0 ? seen : F{}, load(tile.lines[block] + lane)));
    });
  }

  const Scene scene_;
  Tile& tile_;
  bool wants_shares_;
  float rows_;
  float per_x_;  // samples to a width
  float per_y_;
  const Batch& batch_;
  int samples_;
  float left_;
  float top_;
  float first_share_;  // no sample lies nearer than this to the edge of its cell
  alignas(32) Separable x_;
  Separable y_;
  Separable door_;
};

}  // namespace

void rasterise(const Scene& scene, const Batch& batch, uint32_t wanted, Tile& tile) {
  Rasteriser rasteriser(scene, batch, wanted, tile);
  rasteriser.draw_facets();
  if ((wanted >> kFacetLines & 1) != 0) rasteriser.draw_contours();
}

}  // namespace leaven::vm::LEAVEN_SIMD
