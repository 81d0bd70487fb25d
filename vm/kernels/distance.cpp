// Signed distance by carrying the offset to the nearest point of the edge from line to line, in four sweeps
// (Schneider, Kraus and Westermann, "GPU-based real-time discrete Euclidean distance transforms", 2009).
// The edge is placed between pixels, so a bevel has no steps in it.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"
#include "vm/kernels/neighbours.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr float kNoEdge = 1e12F;  // so large that a step leaves it unchanged

// Offsets are in pixels, whose height is `tall` times their width.
struct Offsets {
  Plane x;
  Plane y;
  float tall;
  bool bounded;
};

// How far toward a neighbour the mask crosses its middle, or kNoEdge.
F crossing(F here, F there) {
  const auto crosses = (here > 0.5F) != (there > 0.5F);
  return crosses ? (0.5F - here) / (crosses ? there - here : splat(1)) : splat(kNoEdge);
}

F nearer(F forward, F backward) { return forward <= backward ? forward : -backward; }

void find_edges(const Plane& mask, const Offsets& offsets, float* scratch) {
  Neighbours around(mask, offsets.bounded, scratch);
  for (int y = 0; y < mask.height; ++y) {
    around.enter(y);
    for (int x = 0; x < mask.width; x += kLanes) {
      const auto at = [&](int across, int down) { return clamp(around.at(x + across, down), -1e6F, 1e6F); };
      const F here = at(0, 0);
      F to_x = splat(kNoEdge);
      F to_y = {};
      const F low = min(min(min(at(-1, 0), at(1, 0)), min(at(0, -1), at(0, 1))), here);
      const F high = max(max(max(at(-1, 0), at(1, 0)), max(at(0, -1), at(0, 1))), here);
      const F on_edge = low <= 0.5F ? truth(high > 0.5F) : F{};
      if (lane_bits(on_edge != 0) != 0) {
        const F across = nearer(crossing(here, at(1, 0)), crossing(here, at(-1, 0)));
        const F down = nearer(crossing(here, at(0, 1)), crossing(here, at(0, -1)));
        const F cross_x = abs(across) <= abs(down) ? across : F{};
        const F cross_y = abs(across) <= abs(down) ? F{} : down;

        // From that crossing, along the edge to the point opposite the pixel.
        const F rise_x = 2 * (at(1, 0) - at(-1, 0)) + (at(1, -1) - at(-1, -1)) + (at(1, 1) - at(-1, 1));
        const F rise_y = 2 * (at(0, 1) - at(0, -1)) + (at(-1, 1) - at(-1, -1)) + (at(1, 1) - at(1, -1));
        const F steepness = rise_x * rise_x + rise_y * rise_y;
        const F along = divide(cross_x * rise_y - cross_y * rise_x, steepness > 1e-20F ? steepness : F{});
        to_x = on_edge != 0 ? cross_x - along * rise_y : to_x;
        to_y = on_edge != 0 ? cross_y + along * rise_x : to_y;
      }
      store(row_in(offsets.x, y) + x, to_x);
      store(row_in(offsets.y, y) + x, to_y);
    }
  }
}

// The last line of a sweep. `along` runs with the line, and `ahead` from one line to the next.
class Front {
 public:
  // A step ahead is `ratio` times as long as one along.
  Front(int length, float ratio, float direction, bool bounded, float* scratch)
      : length_(length),
        bounded_(bounded),
        weight_(ratio * ratio),
        direction_(direction),
        along_(scratch + kMostLanes),
        ahead_(along_ + line_floats(length)) {
    for (ptrdiff_t i = 0; i < 2 * line_floats(length); ++i) scratch[i] = kNoEdge;
  }

  // Offers each pixel of the next line the points of the three beside it, and says whether any took one.
  bool advance(float* along, float* ahead) {
    uint32_t changed = 0;
    const float weight = weight_;
    const float direction = direction_;
    const float* last_along = along_;
    const float* last_ahead = ahead_;
    for (int i = 0, length = length_; i < length; i += kLanes) {
      F best_along = load(along + i);
      F best_ahead = load(ahead + i);
      const F before = best_along * best_along + best_ahead * best_ahead * weight;
      F least = before;
      LEAVEN_UNROLL(3)
      for (int side = -1; side <= 1; ++side) {
        const F to_along = load(last_along + i + side) + static_cast<float>(side);
        const F to_ahead = load(last_ahead + i + side) - direction;
        const F squared = to_along * to_along + to_ahead * to_ahead * weight;
        best_along = squared < least ? to_along : best_along;
        best_ahead = squared < least ? to_ahead : best_ahead;
        least = min(squared, least);
      }
      const uint32_t real_lanes = length - i < kLanes ? (1U << (length - i)) - 1 : ~0U;
      changed |= lane_bits(least < before) & real_lanes;
      store(along + i, best_along);
      store(ahead + i, best_ahead);
    }
    std::memcpy(along_, along, sizeof(float) * length_);
    std::memcpy(ahead_, ahead, sizeof(float) * length_);
    if (!bounded_) {
      pad_ends(along_, length_, false);
      pad_ends(ahead_, length_, false);
    }
    return changed != 0;
  }

 private:
  int length_;
  bool bounded_;  // its ends then stay at kNoEdge
  float weight_;
  float direction_;
  float* along_;
  float* ahead_;
};

// Where the plane wraps, a sweep goes on past the seam until a line takes nothing, since all the later ones would then
// do the same.
void sweep_rows(const Offsets& offsets, int direction, float* scratch) {
  const int count = offsets.x.height;
  Front front(offsets.x.width, offsets.tall, static_cast<float>(direction), offsets.bounded, scratch);
  for (int i = 0; i < (offsets.bounded ? count : 2 * count); ++i) {
    const int y = direction > 0 ? i % count : count - 1 - i % count;
    if (!front.advance(row_in(offsets.x, y), row_in(offsets.y, y)) && i >= count) return;
  }
}

void sweep_columns(const Offsets& offsets, int direction, float* scratch) {
  const int width = offsets.x.width;
  const int length = (offsets.x.height + kStripLanes - 1) / kStripLanes * kStripLanes;
  const int strips = (width + kStripLanes - 1) / kStripLanes;
  const ptrdiff_t stride = offsets.x.stride;
  const ptrdiff_t pitch = length + kMostLanes;  // keeps the lines out of one another's cache sets
  float* ahead = scratch;
  float* along = ahead + pitch * kStripLanes;
  Front front(offsets.x.height, 1 / offsets.tall, static_cast<float>(direction), offsets.bounded,
              along + pitch * kStripLanes);
  bool done = false;
  for (int i = 0; i < (offsets.bounded ? strips : 2 * strips) && !done; ++i) {
    const int left = (direction > 0 ? i % strips : strips - 1 - i % strips) * kStripLanes;
    const int columns = width - left < kStripLanes ? width - left : kStripLanes;
    transpose_block(offsets.x.data + left, stride, ahead, pitch, kStripLanes, length);
    transpose_block(offsets.y.data + left, stride, along, pitch, kStripLanes, length);
    for (int j = 0; j < columns && !done; ++j) {
      const ptrdiff_t line = (direction > 0 ? j : columns - 1 - j) * pitch;
      done = !front.advance(along + line, ahead + line) && i >= strips;
    }
    for (ptrdiff_t y = 0; y < length; y += kMostLanes) {
      transpose_block(ahead + y, pitch, offsets.x.data + y * stride + left, stride, kMostLanes, kStripLanes);
      transpose_block(along + y, pitch, offsets.y.data + y * stride + left, stride, kMostLanes, kStripLanes);
    }
  }
}

}  // namespace

void sweep_distance(const Sweep& sweep) {
  const Plane& mask = sweep.planes[0];
  const auto width = static_cast<float>(mask.width);
  const Offsets offsets = {sweep.planes[1], sweep.planes[2],
                           sweep.domain.aspect * width / static_cast<float>(mask.height), sweep.bounded};
  find_edges(mask, offsets, sweep.scratch);
  for (int direction = 1; direction >= -1; direction -= 2) sweep_rows(offsets, direction, sweep.scratch);
  for (int direction = 1; direction >= -1; direction -= 2) sweep_columns(offsets, direction, sweep.scratch);

  const F no_edge = splat(1 + sweep.domain.aspect);
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; x += kLanes) {
      const F across = load(row_in(offsets.x, y) + x);
      const F down = load(row_in(offsets.y, y) + x) * offsets.tall;
      const F length = min(sqrt(across * across + down * down) * (1 / width), no_edge);
      store(row_in(mask, y) + x, load(row_in(mask, y) + x) > 0.5F ? length : -length);
    }
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
