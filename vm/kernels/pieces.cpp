// Composites the pieces of a part, each over just the pixels near it. A piece's own distance field gives its edge, its
// line, its bevel and its shadow, so pieces that overlap never blur into one another.
#include "vm/kernels/pieces.hpp"

#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

// The field reaches a pixel further each way than what is drawn, for its slope.
constexpr ptrdiff_t kFieldStride = kBatchWidth + 2 * kMostLanes;
constexpr int kFieldRows = kBatchHeight + 2;

// Keeps a hard edge that runs through a pixel's centre symmetric.
constexpr float kNudge = 1.0F / 256;

struct Span {
  int first;
  int end;
};

// One of a paint's coordinates: the two pixels around it, and the share of the second.
struct Taps {
  I first;
  I second;
  F share;
};

Taps taps_at(F coordinate, int32_t size, bool tiles, bool hard) {
  const auto length = static_cast<float>(size);
  F position = clamp(tiles ? coordinate - floor(coordinate) : coordinate, 0, 1) * length + 0.5F;
  if (hard) position = min(floor(position + 0.5F), splat(length));
  const I next = to_int(position);
  const I last = I{} + (size - 1);
  return {next == 0 ? (tiles ? last : I{}) : next - 1, next == size ? (tiles ? I{} : last) : next,
          position - to_float(next)};
}

class Canvas {
 public:
  Canvas(const Step& step, const Batch& batch)
      : numbers_(batch.tables.numbers),
        planes_(step.planes),
        hard_(step.settings.whole[2] != 0),
        reach_(step.settings.real[0]),
        pixel_x_(static_cast<float>(step.settings.whole[1]) / static_cast<float>(batch.domain.width)),
        pixel_y_(static_cast<float>(step.settings.whole[1]) * batch.domain.aspect /
                 static_cast<float>(batch.domain.height)),
        pixel_(max(pixel_x_, pixel_y_)),
        left_(static_cast<float>(batch.x) + 0.5F),
        top_(static_cast<float>(batch.y) + 0.5F) {
    for (int output = 0; output < kPieceOutputs; ++output) {
      out_[output] = batch.frame + step.out[output];
      for (int lane = 0; lane < kBatchLanes; lane += kLanes) store(out_[output] + lane, F{});
    }
  }

  void draw(const float* stored) {
    const auto bounds = [&](int i) { return stored[i]; };
    const float margin = pixel_ / 2 + reach_;
    rows_ = span_of((bounds(1) - margin) / pixel_y_ - top_, (bounds(3) + margin) / pixel_y_ - top_, kBatchHeight);
    if (rows_.first >= rows_.end) return;
    columns_ = span_of((bounds(0) - margin) / pixel_x_ - left_, (bounds(2) + margin) / pixel_x_ - left_, kBatchWidth);
    if (columns_.first >= columns_.end) return;
    const int width = (columns_.end - columns_.first + kMostLanes - 1) / kMostLanes * kMostLanes;
    field_width_ = (columns_.end - columns_.first + 2 + kMostLanes - 1) / kMostLanes * kMostLanes;
    if (columns_.first + width > kBatchWidth) {
      columns_.first = kBatchWidth - width;
      field_width_ = (columns_.end - columns_.first + 2 + kMostLanes - 1) / kMostLanes * kMostLanes;
    }
    const auto piece = load<Piece>(stored);
    measure(piece);
    composite(piece, width);
  }

 private:
  static Span span_of(float low, float high, int size) {
    const auto limit = static_cast<float>(size);
    return {static_cast<int>(clamp(low + 1, 0, limit)), static_cast<int>(clamp(high + 1, 0, limit))};
  }

  [[nodiscard]] F x_at(int column) const { return (lane_numbers() + (left_ + static_cast<float>(column))) * pixel_x_; }
  [[nodiscard]] float y_at(int row) const { return (top_ + static_cast<float>(row)) * pixel_y_; }

  // The length from the piece's edge, positive inside.
  void measure(const Piece& piece) {
    for (int column = 0; column < field_width_; column += kLanes) {
      const F x = x_at(columns_.first - 1 + column);
      for (int row = rows_.first - 1; row <= rows_.end; row += 2) {
        F squared[2] = {splat(1e12F), splat(1e12F)};
        F side[2] = {splat(-1), splat(-1)};
        const float y[2] = {y_at(row), y_at(row + 1)};
        const float* stored = numbers_ + piece.first_edge;
        for (uint32_t i = 0; i < piece.edge_count; ++i, stored += kEdgeFloats) {
          const auto edge = load<Edge>(stored);
          const F right = x - edge.x;
          for (int k = 0; k < 2; ++k) {
            const F down = splat(y[k]) - edge.y;
            const F along = clamp((right * edge.run + down * edge.rise) * edge.inverse_square, 0, 1);
            const F apart_x = right - along * edge.run;
            const F apart_y = down - along * edge.rise;
            squared[k] = min(apart_x * apart_x + apart_y * apart_y, squared[k]);
            if ((edge.y <= y[k]) != (edge.end_y <= y[k])) side[k] = right < down * edge.lean ? -side[k] : side[k];
          }
        }
        for (int k = 0; k < 2; ++k) {
          store(field_ + (row - rows_.first + 1 + k) * kFieldStride + column,
                sqrt(squared[k]) * (piece.filled != 0 ? side[k] : splat(-1)) + piece.radius);
        }
      }
    }
    for (int row = 0; row < rows_.end - rows_.first + 2; ++row) {
      for (int column = 0; column < kMostLanes; column += kLanes)
        store(field_ + row * kFieldStride + field_width_ + column, splat(-1e6F));
    }
  }

  void read_paint(const Piece& piece, F x, float y, F (&color)[4]) const {
    Taps across = {};
    Taps down = {};
    bool located = false;
    for (int c = 0; c < 4; ++c) {
      if (piece.planes[c] < 0) continue;
      const Plane& plane = planes_[piece.planes[c]];
      if (!located) {
        across = taps_at(x * piece.to_u[0] + (y * piece.to_u[1] + piece.to_u[2]), plane.width, piece.tiles != 0, hard_);
        down = taps_at(x * piece.to_v[0] + (y * piece.to_v[1] + piece.to_v[2]), plane.height, piece.tiles != 0, hard_);
        located = true;
      }
      const auto row = [&](I index) {
        const F first = gather(plane.data, index * plane.stride + across.first);
        return first + (gather(plane.data, index * plane.stride + across.second) - first) * across.share;
      };
      const F upper = row(down.first);
      color[c] = clamp(upper + (row(down.second) - upper) * down.share, c == 3 ? 0 : -kBrightestPaint,
                       c == 3 ? 1 : kBrightestPaint);
    }
  }

  [[gnu::flatten]] void composite(const Piece& piece, int width) const {
    const float sharpness = hard_ ? 1e6F : 1 / pixel_;
    const float middle = hard_ ? kNudge * sharpness : 0.5F;
    const float per_bevel = 1 / max(piece.bevel, 1e-6F);
    const float steepness = piece.steepness * min(piece.bevel / pixel_, 1.0F);  // it fades under a pixel
    const float per_reach = 1 / max(reach_, 1e-6F);
    const float casts = piece.steepness < 0 ? 0 : min(piece.line, 1.0F);
    const auto cover = [&](F inside) { return clamp(inside * sharpness + middle, 0, 1); };
    for (int row = rows_.first; row < rows_.end; ++row) {
      for (int column = 0; column < width; column += kLanes) {
        const float* field = field_ + (row - rows_.first + 1) * kFieldStride + column + 1;
        const F inside = load(field);
        if (lane_bits(inside > -(piece.line + reach_ + pixel_)) == 0) continue;
        const ptrdiff_t at = ptrdiff_t{row} * kBatchWidth + columns_.first + column;
        const auto blend = [&](int output, F kept, F added) {
          store(out_[output] + at, load(out_[output] + at) * kept + added);
        };
        const F out_x = clamp((load(field - 1) - load(field + 1)) * (0.5F / pixel_x_), -1, 1);
        const F out_y = clamp((load(field - kFieldStride) - load(field + kFieldStride)) * (0.5F / pixel_y_), -1, 1);

        // A hard line is thinner on a slant, where its pixels meet at their corners.
        const F line = hard_ ? max(piece.line * max(abs(out_x), abs(out_y)) - 8 * kNudge, F{}) : splat(piece.line);
        const F inner = cover(inside);
        const F outer = cover(inside + line);
        F color[4] = {splat(piece.color[0]), splat(piece.color[1]), splat(piece.color[2]), splat(piece.color[3])};
        const F x = x_at(columns_.first + column);
        const float y = y_at(row);
        if (lane_bits(inner > 0) != 0) read_paint(piece, x, y, color);
        const F painted = inner * color[3];

        if (piece.mode == PieceMode::Decal) {
          const F beneath = (load(out_[kPieceAlpha] + at) - load(out_[kPieceLines] + at)) * painted;
          for (int c = 0; c < 3; ++c) blend(kPieceRed + c, 1 - painted, color[c] * beneath);
        } else if (piece.mode == PieceMode::Hole) {
          const F rim = (inner - cover(inside - line)) * load(out_[kPieceMask] + at);
          for (int output = 0; output < kPieceOutputs; ++output)
            blend(output, 1 - inner, output >= kPieceAlpha && output <= kPieceMask ? rim : F{});
        } else {
          const F opacity = painted + (outer - inner);
          for (int c = 0; c < 3; ++c) blend(kPieceRed + c, 1 - opacity, color[c] * painted);
          blend(kPieceAlpha, 1 - opacity, opacity);
          blend(kPieceLines, 1 - opacity, outer - inner);

          const F kept = 1 - outer;
          const F height = clamp(inside * per_bevel, 0, 1);
          const F tilt = (piece.faceted != 0 ? cover(piece.bevel - inside) : 1 - height) * steepness;
          const F side = x * piece.to_side[0] + (y * piece.to_side[1] + piece.to_side[2]);
          const F bulge = clamp(side, -1, 1) * (1 - abs(tilt));
          const F shadow = clamp(1 + (inside + line) * per_reach, 0, 1) * casts * load(out_[kPieceMask] + at);
          store(out_[kPieceShadow] + at, max(shadow, load(out_[kPieceShadow] + at)) * kept);
          blend(kPieceMask, kept, outer);
          blend(kPieceTiltX, kept, (out_x * tilt + bulge * piece.bulge[0]) * inner);
          blend(kPieceTiltY, kept, (out_y * tilt + bulge * piece.bulge[1]) * inner);
          blend(kPieceHeight, kept, height * inner);
          blend(kPieceBorder, kept, max(inside, F{}) * inner);
          blend(kPieceShine, kept, inner * piece.shine);
        }
      }
    }
  }

  const float* numbers_;
  const Plane* planes_;
  bool hard_;
  float reach_;
  float pixel_x_;
  float pixel_y_;
  float pixel_;
  float left_;  // the centre of the batch's first pixel, in pixels
  float top_;
  float* out_[kPieceOutputs];
  Span rows_ = {};
  Span columns_ = {};
  int field_width_ = 0;
  float field_[(kFieldRows + 1) * kFieldStride];
};

}  // namespace

void run_pieces(const Step& step, const Batch& batch) {
  Canvas canvas(step, batch);
  const float* stored = batch.tables.numbers + step.settings.data;
  for (int32_t i = 0; i < step.settings.whole[0]; ++i, stored += kPieceFloats) canvas.draw(stored);
}

}  // namespace leaven::vm::LEAVEN_SIMD
