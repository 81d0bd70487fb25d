// Composites the pieces of a part, each over just the pixels near it. A piece's own distance field gives its edge, its
// line, its bevel and its shadow, so pieces that overlap never blur into one another.
#include "vm/kernels/pieces.hpp"

#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

// The field reaches a pixel further each way than what is drawn, for its slope.
constexpr ptrdiff_t kFieldStride = kBatchWidth + 2 * kMostLanes;
constexpr int kRowsAtOnce = 3;
constexpr int kFieldRows = (kBatchHeight + 2 + kRowsAtOnce - 1) / kRowsAtOnce * kRowsAtOnce;

// Keeps a hard edge that runs through a pixel's centre symmetric.
constexpr float kNudge = 1.0F / 256;

struct PieceSpan {
  int first;
  int end;
};

F value_at(const Gradient& gradient, F x, float y) {
  return x * gradient.per_x + (y * gradient.per_y + gradient.at_origin);
}

// One of a paint's coordinates: the two pixels around it, and the share of the second.
struct PaintTaps {
  I first;
  I second;
  F share;
};

PaintTaps taps_at(F coordinate, int32_t size, bool tiles, bool hard) {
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
        hard_(step.settings.whole[3] != 0),
        per_reach_(1 / max(step.settings.real[0], 1e-6F)),
        pixel_x_(static_cast<float>(step.settings.whole[1]) / static_cast<float>(batch.domain.width)),
        pixel_y_(static_cast<float>(step.settings.whole[2]) / static_cast<float>(batch.domain.height)),
        pixel_(max(pixel_x_, pixel_y_)),
        left_(static_cast<float>(batch.x) + 0.5F),
        top_(static_cast<float>(batch.y) + 0.5F) {
    for (int output = 0; output < kPieceOutputs; ++output) {
      out_[output] = batch.frame + step.out[output];
      for (int lane = 0; lane < kBatchLanes; lane += kLanes) store(out_[output] + lane, F{});
    }
  }

  void draw(const float* stored) {
    const auto bounds = load<PieceBounds>(stored);
    rows_ = span_of(bounds.top / pixel_y_ - top_, bounds.bottom / pixel_y_ - top_, kBatchHeight);
    if (rows_.first >= rows_.end) return;
    columns_ = span_of(bounds.left / pixel_x_ - left_, bounds.right / pixel_x_ - left_, kBatchWidth);
    if (columns_.first >= columns_.end) return;
    const int width = in_vectors(columns_.end - columns_.first);
    if (columns_.first + width > kBatchWidth) columns_.first = kBatchWidth - width;
    field_width_ = in_vectors(columns_.end - columns_.first + 2);
    const auto piece = load<Piece>(stored);
    measure(piece);
    composite(piece, width);
  }

 private:
  static int in_vectors(int columns) { return (columns + kMostLanes - 1) / kMostLanes * kMostLanes; }

  // The pixels whose centres lie within half a pixel of the range.
  static PieceSpan span_of(float low, float high, int size) {
    const auto limit = static_cast<float>(size);
    return {static_cast<int>(clamp(low + 0.49F, 0, limit)), static_cast<int>(clamp(high + 1.51F, 0, limit))};
  }

  [[nodiscard]] F x_at(int column) const { return (lane_numbers() + (left_ + static_cast<float>(column))) * pixel_x_; }
  [[nodiscard]] float y_at(int row) const { return (top_ + static_cast<float>(row)) * pixel_y_; }

  // The length from the piece's edge, positive inside.
  void measure(const Piece& piece) {
    const int rows = rows_.end - rows_.first + 2;
    for (int column = 0; column < field_width_; column += kLanes) {
      const F x = x_at(columns_.first - 1 + column);
      for (int row = 0; row < rows; row += kRowsAtOnce)
        measure_rows(piece, x, rows_.first - 1 + row, field_ + row * kFieldStride + column);
    }
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < kMostLanes; column += kLanes)
        store(field_ + row * kFieldStride + field_width_ + column, splat(-1e6F));
    }
  }

  void measure_rows(const Piece& piece, F x, int first_row, float* to) const {
    F y[kRowsAtOnce];
    F squared[kRowsAtOnce];
    U crossings[kRowsAtOnce] = {};  // in the sign bit
    for (int k = 0; k < kRowsAtOnce; ++k) {
      y[k] = splat(y_at(first_row + k));
      squared[k] = splat(1e12F);
    }
    const float top = y_at(first_row);
    const float bottom = y_at(first_row + kRowsAtOnce - 1);
    const float* stored = numbers_ + piece.first_edge;
    for (uint32_t i = 0; i < piece.edge_count; ++i, stored += kEdgeFloats) {
      const auto edge = load<Edge>(stored);
      const F right = x - edge.x;
      const F along_x = right * edge.along_x;
      for (int k = 0; k < kRowsAtOnce; ++k) {
        const F down = y[k] - edge.y;
        const F along = clamp(along_x + down * edge.along_y, 0, 1);
        const F apart_x = right - along * edge.run;
        const F apart_y = down - along * edge.rise;
        squared[k] = min(apart_x * apart_x + apart_y * apart_y, squared[k]);
      }
      if (edge.low_y > bottom || edge.high_y <= top) continue;
      for (int k = 0; k < kRowsAtOnce; ++k) {
        const F beside = y[k] >= edge.low_y && y[k] < edge.high_y ? right - (y[k] - edge.y) * edge.lean + 0.0F : F{};
        crossings[k] ^= bits_as<U>(beside);
      }
    }
    for (int k = 0; k < kRowsAtOnce; ++k) {
      const F outside = bits_as<F>(bits_as<U>(sqrt(squared[k])) ^ (crossings[k] & 0x80000000U));
      store(to + k * kFieldStride, piece.radius - outside);
    }
  }

  // All the planes of a paint are of one size.
  void read_paint(const Piece& piece, const Plane& plane, F x, float y, F (&color)[4]) const {
    const PaintTaps across = taps_at(value_at(piece.to_u, x, y), plane.width, piece.tiles != 0, hard_);
    const PaintTaps down = taps_at(value_at(piece.to_v, x, y), plane.height, piece.tiles != 0, hard_);
    const I rows[2] = {down.first * plane.stride, down.second * plane.stride};
    const bool paired = lane_bits(across.second != across.first + 1) == 0;
    for (int c = 0; c < 4; ++c) {
      if (piece.planes[c] < 0) continue;
      const float* data = planes_[piece.planes[c]].data;
      const auto along = [&](I row) {
        F first;
        F second;
        if (paired) {
          gather_pairs(data, row + across.first, first, second);
        } else {
          first = gather(data, row + across.first);
          second = gather(data, row + across.second);
        }
        return first + (second - first) * across.share;
      };
      const F upper = along(rows[0]);
      color[c] = clamp(upper + (along(rows[1]) - upper) * down.share, c == 3 ? 0 : -kBrightestPaint,
                       c == 3 ? 1 : kBrightestPaint);
    }
  }

  [[nodiscard]] F cover(F inside) const { return clamp(inside * sharpness_ + threshold_, 0, 1); }

  // How much of a pixel lies within `line` of the piece's inside, or for a `side` of -1, of its outside. A hard line
  // starts with the pixels that share a side with those, so it has no gap and no doubled corner.
  [[nodiscard]] F reached(const float* field, float line, float side) const {
    if (!hard_) return cover(load(field) * side + line);
    const auto at = [&](ptrdiff_t offset) { return load(field + offset) * side + (side - 1) * kNudge; };
    if (line < pixel_ / 2) return cover(at(0));
    return cover(max(max(max(at(-1), at(1)), max(at(-kFieldStride), at(kFieldStride))), at(0)) +
                 max(line - pixel_, 0.0F));
  }

  [[nodiscard]] F held(int output, ptrdiff_t at) const { return load(out_[output] + at); }
  void blend(int output, ptrdiff_t at, F kept, F added) const {
    store(out_[output] + at, held(output, at) * kept + added);
  }

  LEAVEN_FLATTEN void composite(const Piece piece, int width) const {
    const Plane* paint = nullptr;
    for (const int32_t place : piece.planes) paint = place < 0 ? paint : planes_ + place;
    for (int row = rows_.first; row < rows_.end; ++row) {
      for (int column = 0; column < width; column += kLanes) {
        const float* field = field_ + (row - rows_.first + 1) * kFieldStride + column + 1;
        const F inside = load(field);
        const ptrdiff_t at = ptrdiff_t{row} * kBatchWidth + columns_.first + column;
        const F outer = reached(field, piece.line, 1);
        if (piece.reach > 0) {
          const F shadow =
              clamp(1 + (inside + piece.line) * per_reach_, 0, 1) * min(piece.line, 1.0F) * held(kPieceMask, at);
          store(out_[kPieceShadow] + at, max(shadow, held(kPieceShadow, at)));
        }
        if (lane_bits(outer > 0) == 0) continue;  // such lanes would stay exactly as they are

        const F inner = cover(inside);
        F color[4] = {splat(piece.color[0]), splat(piece.color[1]), splat(piece.color[2]), splat(piece.color[3])};
        const F x = x_at(columns_.first + column);
        if (paint != nullptr && lane_bits(inner > 0) != 0) read_paint(piece, *paint, x, y_at(row), color);
        const F painted = inner * color[3];
        if (piece.mode == PieceMode::Decal) {
          const F beneath = (held(kPieceAlpha, at) - held(kPieceLines, at)) * painted;
          for (int c = 0; c < 3; ++c) blend(kPieceRed + c, at, 1 - painted, color[c] * beneath);
        } else if (piece.mode == PieceMode::Hole) {
          cut(at, inner, max(inner + reached(field, piece.line, -1) - 1, F{}));
        } else {
          const F opacity = painted + (outer - inner);
          for (int c = 0; c < 3; ++c) blend(kPieceRed + c, at, 1 - opacity, color[c] * painted);
          blend(kPieceAlpha, at, 1 - opacity, opacity);
          blend(kPieceLines, at, 1 - opacity, outer - inner);
          raise(piece, field, at, value_at(piece.to_side, x, y_at(row)), inner, outer);
        }
      }
    }
  }

  void cut(ptrdiff_t at, F hole, F rim) const {
    const F ink = rim * held(kPieceMask, at);
    for (int output = 0; output < kPieceOutputs; ++output)
      blend(output, at, 1 - hole, output >= kPieceAlpha && output <= kPieceMask ? ink : F{});
  }

  // `side` runs from -1 to 1 across the piece.
  void raise(const Piece& piece, const float* field, ptrdiff_t at, F side, F inner, F outer) const {
    const F inside = load(field);
    const F out_x = clamp((load(field - 1) - load(field + 1)) * (0.5F / pixel_x_), -1, 1);
    const F out_y = clamp((load(field - kFieldStride) - load(field + kFieldStride)) * (0.5F / pixel_y_), -1, 1);
    const F height = clamp(inside * (1 / max(piece.bevel, 1e-6F)), 0, 1);
    const float steepness = piece.steepness * min(piece.bevel / pixel_, 1.0F);  // it fades under a pixel
    const F tilt = (piece.faceted != 0 ? cover(piece.bevel - inside) : 1 - height) * steepness;
    const F bulge = clamp(side, -1, 1) * (1 - abs(tilt));
    const F kept = 1 - outer;
    blend(kPieceMask, at, kept, outer);
    blend(kPieceTiltX, at, kept, (out_x * tilt + bulge * piece.bulge_x) * inner);
    blend(kPieceTiltY, at, kept, (out_y * tilt + bulge * piece.bulge_y) * inner);
    blend(kPieceHeight, at, kept, height * inner);
    blend(kPieceBorder, at, kept, max(inside, F{}) * inner);
    blend(kPieceShine, at, kept, inner * piece.shine);
    store(out_[kPieceShadow] + at, held(kPieceShadow, at) * kept);
  }

  const float* numbers_;
  const Plane* planes_;
  bool hard_;
  float per_reach_;
  float pixel_x_;
  float pixel_y_;
  float pixel_;
  float sharpness_ = hard_ ? 1e6F : 1 / pixel_;
  float threshold_ = hard_ ? kNudge * sharpness_ : 0.5F;
  float left_;  // the centre of the batch's first pixel, in pixels
  float top_;
  float* out_[kPieceOutputs];
  PieceSpan rows_ = {};
  PieceSpan columns_ = {};
  int field_width_ = 0;
  float field_[kFieldRows * kFieldStride];
};

}  // namespace

void run_pieces(const Step& step, const Batch& batch) {
  Canvas canvas(step, batch);
  const float* stored = batch.tables.numbers + step.settings.data;
  for (int32_t i = 0; i < step.settings.whole[0]; ++i, stored += kPieceFloats) canvas.draw(stored);
}

}  // namespace leaven::vm::LEAVEN_SIMD
