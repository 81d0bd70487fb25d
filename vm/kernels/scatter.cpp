// Composites stamps a tile at a time. Each touches only the pixels of its own turned rectangle.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"
#include "vm/kernels/stamps.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr ptrdiff_t kTileFloats = ptrdiff_t{kBatchWidth} * kTileHeight;

// One of a stamp's own coordinates, as it runs over the canvas.
struct StampAxis {
  float per_x;  // for each pixel
  float per_y;
  float blur;  // the width of a pixel
  float sharpness = 1 / blur;
  float columns = abs(per_x) > 1e-9F ? 1 / per_x : 1e9F;  // for each whole stamp

  // How much of a pixel lies between 0 and 1.
  [[nodiscard]] F cover(F at) const {
    return max(min(at + blur / 2, splat(1)) - max(at - blur / 2, F{}), F{}) * sharpness;
  }

  // Narrows a span of columns to those that it covers, given its value at the first.
  void clip(float start, float& left, float& right) const {
    const float one_end = (-blur / 2 - start) * columns;
    const float other_end = (1 + blur / 2 - start) * columns;
    left = max(min(one_end, other_end), left);
    right = min(max(one_end, other_end), right);
  }
};

// A place in a stamp's planes, which are all of one size and at least 2x2.
class Texel {
 public:
  Texel(const Plane& plane, F u, F v, bool whole) : stride_(plane.stride) {
    const auto last_x = static_cast<float>(plane.width - 1);
    const auto last_y = static_cast<float>(plane.height - 1);
    F x = clamp(u * (last_x + 1) - 0.5F, 0, last_x);
    F y = clamp(v * (last_y + 1) - 0.5F, 0, last_y);
    if (whole) {
      x = floor(x + 0.5F);
      y = floor(y + 0.5F);
    }
    const I left = to_int(min(x, splat(last_x - 1)));
    const I top = to_int(min(y, splat(last_y - 1)));
    index_ = top * plane.stride + left;
    across_ = x - to_float(left);
    down_ = y - to_float(top);
  }

  [[nodiscard]] F read(const Plane& plane) const {
    const auto row = [&](const float* data) {
      F left;
      F right;
      gather_pairs(data, index_, left, right);
      return left + (right - left) * across_;
    };
    const F upper = row(plane.data);
    return upper + (row(plane.data + stride_) - upper) * down_;
  }

 private:
  I index_;
  F across_;
  F down_;
  int32_t stride_;
};

class StampTile {
 public:
  StampTile(const Step& step, const Batch& batch)
      : batch_(batch),
        planes_(step.planes),
        sums_(batch.frame + step.scratch),
        wanted_(step.wanted | 1 << kStampCover),
        blend_(static_cast<StampBlend>(step.settings.whole[1])),
        bounded_(step.bounded),
        crisp_(step.settings.whole[2] != 0),
        pixel_x_(1 / static_cast<float>(batch.domain.width)),
        pixel_y_(batch.domain.aspect / static_cast<float>(batch.domain.height)),
        pixel_(max(pixel_x_, pixel_y_)),
        columns_(min(static_cast<float>(batch.domain.width - batch.x), float{kBatchWidth})),
        rows_(min(static_cast<float>(batch.domain.height - batch.y), float{kTileHeight})) {
    if (blend_ == StampBlend::Height || (blend_ == StampBlend::Max && (wanted_ & kWinnerOutputs) != 0))
      wanted_ |= 1 << kStampHeight;
    for (int output = 0; output < kStampOutputs; ++output) {
      if (wants(output)) std::memset(sums_ + output * kTileFloats, 0, sizeof(float) * kTileFloats);
    }
  }

  void draw_all(const float* table, int count) {
    const ptrdiff_t padded = (count + kStampPadding - 1) / kStampPadding * kStampPadding;
    const float aspect = batch_.domain.aspect;
    const float middle_x = (static_cast<float>(batch_.x) + columns_ / 2) * pixel_x_;
    const float middle_y = (static_cast<float>(batch_.y) + rows_ / 2) * pixel_y_;
    const float half_x = columns_ / 2 * pixel_x_ + pixel_;
    const float half_y = rows_ / 2 * pixel_y_ + pixel_;
    const auto nearest = [this](F apart) { return bounded_ ? apart : apart - floor(apart + 0.5F); };
    for (int first = 0; first < count; first += kLanes) {
      const auto column = [&](ReachColumn which) { return load(table + which * padded + first); };
      uint32_t kept =
          lane_bits(abs(nearest(column(kCentreU) - middle_x)) <= column(kReachX) + half_x) &
          lane_bits(abs(nearest(column(kCentreV) - middle_y / aspect)) * aspect <= column(kReachY) + half_y);
      for (; kept != 0 && first + lowest_bit(kept) < count; kept &= kept - 1) {
        const ptrdiff_t index = first + lowest_bit(kept);
        const float* reach = table + index;
        draw_repeats(load<Stamp>(table + kReachColumns * padded + index * kStampFloats),
                     reach[kCentreU * padded] - middle_x, reach[kCentreV * padded] * aspect - middle_y,
                     reach[kReachX * padded] + half_x, reach[kReachY * padded] + half_y);
      }
    }
  }

 private:
  [[nodiscard]] bool wants(int output) const { return (wanted_ >> output & 1) != 0; }

  // Its centre is at (x, y) from the tile's middle, and its repeats count as far away as the reaches.
  void draw_repeats(const Stamp& stamp, float x, float y, float reach_x, float reach_y) {
    const float aspect = batch_.domain.aspect;
    const int last_down = bounded_ ? 0 : static_cast<int>(floor((reach_y - y) / aspect));
    const int last_across = bounded_ ? 0 : static_cast<int>(floor(reach_x - x));
    for (int down = last_down; y + static_cast<float>(down) * aspect >= -reach_y; --down) {
      for (int across = last_across; x + static_cast<float>(across) >= -reach_x; --across) {
        draw(stamp, (x + static_cast<float>(across)) / pixel_x_ + (columns_ - 1) / 2,
             (y + static_cast<float>(down) * aspect) / pixel_y_ + (rows_ - 1) / 2, reach_y / pixel_y_ - rows_ / 2);
        if (bounded_) return;
      }
    }
  }

  // In the tile's pixels.
  LEAVEN_FLATTEN void draw(const Stamp stamp, float x, float y, float reach_y) const {
    const StampAxis across = {stamp.cosine * pixel_x_ / stamp.width, stamp.sine * pixel_y_ / stamp.width,
                              pixel_ / stamp.width};
    const StampAxis down = {-stamp.sine * pixel_x_ / stamp.height, stamp.cosine * pixel_y_ / stamp.height,
                            pixel_ / stamp.height};
    const StampTile tile = *this;  // a copy that no store can alias
    const auto end = static_cast<int>(clamp(y + reach_y + 1, 0, rows_));
    for (auto row = static_cast<int>(clamp(y - reach_y, 0, rows_)); row < end; ++row) {
      const float start_u = 0.5F - x * across.per_x + (static_cast<float>(row) - y) * across.per_y;
      const float start_v = 0.5F - x * down.per_x + (static_cast<float>(row) - y) * down.per_y;
      float left = 0;
      float right = columns_ - 1;
      across.clip(start_u, left, right);
      down.clip(start_v, left, right);
      if (left > right) continue;
      const int stop = (static_cast<int>(right) / kMostLanes + 1) * kMostLanes;
      for (int column = static_cast<int>(left) / kMostLanes * kMostLanes; column < stop; column += kLanes) {
        const F steps = lane_numbers() + static_cast<float>(column);
        const F u = start_u + steps * across.per_x;
        const F v = start_v + steps * down.per_x;
        F edge = across.cover(u) * down.cover(v);
        if (tile.crisp_) edge = truth(max(abs(u - 0.5F), abs(v - 0.5F)) <= 0.5F);
        tile.paint(stamp, u, v, edge * stamp.tint[3], sums_ + ptrdiff_t{row} * kBatchWidth + column);
      }
    }
  }

  void paint(const Stamp& stamp, F u, F v, F edge, float* at) const {
    const StampPlanes& planes = stamp.planes;
    const Texel texel(planes_[planes.cover], u, v, crisp_);
    const F value = texel.read(planes_[planes.cover]);

    // Lanes that the stamp misses or is hidden in stay exactly as they are, so a vector of them may be skipped.
    const auto touched = abs(value * edge) > 0;
    if (lane_bits(touched) == 0) return;
    const F cover = touched ? clamp(value * planes.sharpness, 0, 1) * edge : F{};
    const F covered = load(at + kStampCover * kTileFloats);
    F height = {};
    F risen = {};
    if (wants(kStampHeight)) {
      height =
          (planes.height < 0 ? value : texel.read(planes_[planes.height])) * edge * stamp.relief + cover * stamp.lift;
      height = touched ? height : F{};
      risen = load(at + kStampHeight * kTileFloats);
    }

    // The shares of the stamp and of what is there already.
    F shown = splat(1);
    F kept = blend_ == StampBlend::Over ? 1 - cover : splat(1);
    if (blend_ == StampBlend::Height) {
      const auto in_front = height * covered >= risen * cover;
      shown = in_front ? shown : 1 - covered;
      kept = in_front ? 1 - cover : kept;
    }
    const auto seen = (touched ? shown : F{}) > 0;
    if (lane_bits(seen) == 0) return;
    const auto blend = [&](int output, F own) {
      float* sum = at + output * kTileFloats;
      own = seen ? own : F{};
      store(sum, blend_ == StampBlend::Max ? max(own, load(sum)) : load(sum) * kept + own * shown);
    };
    blend(kStampCover, cover);
    if (wants(kStampHeight)) blend(kStampHeight, height);
    for (int c = 0; c < 3; ++c) {
      if (wants(kStampRed + c))
        blend(kStampRed + c, (planes.rgb[c] < 0 ? cover : texel.read(planes_[planes.rgb[c]]) * edge) * stamp.tint[c]);
    }
    if ((wanted_ & kWinnerOutputs) == 0) return;
    claim(at, blend_ == StampBlend::Max ? height > risen : cover * shown > covered * kept,
          {splat(stamp.random), clamp(u, 0, 1), clamp(v, 0, 1)});
  }

  void claim(float* at, decltype(F{} < F{}) wins, const F (&labels)[3]) const {
    for (int output = kStampRandom; output <= kStampV; ++output) {
      float* held = at + output * kTileFloats;
      if (wants(output)) store(held, wins ? labels[output - kStampRandom] : load(held));
    }
  }

  const Batch& batch_;
  const Plane* planes_;
  float* sums_;
  uint32_t wanted_;
  StampBlend blend_;
  bool bounded_;
  bool crisp_;
  float pixel_x_;  // in widths
  float pixel_y_;
  float pixel_;
  float columns_;
  float rows_;
};

}  // namespace

void run_scatter(const Step& step, const Batch& batch) {
  const ptrdiff_t row = batch.y % kTileHeight;
  if (row == 0) StampTile(step, batch).draw_all(batch.tables.numbers + step.settings.data, step.settings.whole[0]);
  for (int output = 0; output < kStampOutputs; ++output) {
    if ((step.wanted >> output & 1) == 0) continue;
    copy_batch(batch.frame + step.scratch + output * kTileFloats + row * kBatchWidth, batch.frame + step.out[output]);
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
