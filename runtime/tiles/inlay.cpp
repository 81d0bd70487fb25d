// The cut is a watershed (Meyer, 1991): both sides spread first over the pixels that differ most, and so meet in the
// valleys between. Unlike a quilt's cut it can double back, and so goes round a whole brick or stone.
#include "runtime/tiles/inlay.hpp"

namespace leaven::runtime::tiles {
namespace {

constexpr int32_t kRanks = 256;

// What is left of the step across the cut is spread out on a grid of this many cells a side.
constexpr int32_t kCells = 32;
constexpr int32_t kGrid = kCells * kCells;

template <class Visit>
void for_each_beside(const Shape& shape, uint32_t pixel, Visit visit) {
  const uint32_t width = shape.width;
  const uint32_t x = pixel % width;
  visit(x == 0 ? pixel + width - 1 : pixel - 1);
  visit(x + 1 == width ? pixel - x : pixel + 1);
  visit(pixel < width ? pixel + shape.pixels() - width : pixel - width);
  visit(pixel + width >= shape.pixels() ? x : pixel + width);
}

}  // namespace

bool Inlayer::prepare(const Shape& shape) {
  shape_ = shape;
  const uint32_t pixels = shape.pixels();
  return errors_.assign(pixels, 0) && spare_.assign(pixels, 0) && next_.assign(pixels, 0) &&
         sides_.assign(pixels, kOpen) && covered_.assign(pixels, 0) && steps_.assign(5 * kGrid, 0);
}

int32_t Inlayer::feather() const { return shape_.crisp ? 0 : (std::min(shape_.width, shape_.height) + 96) / 192; }

void Inlayer::rank(const Swatch& ground, const Swatch& piece, Kept kept) {
  std::fill(errors_.begin(), errors_.end(), 0);
  for (uint32_t layer = 0; layer < shape_.layers; ++layer) {
    const Pixel* under = ground.layer(layer);
    const Pixel* over = piece.layer(layer);
    for (uint32_t i = 0; i < errors_.size(); ++i)
      errors_[i] += 16 * static_cast<int32_t>(difference(under[i], over[i]));
  }
  box_blur(errors_.begin(), spare_.begin(), shape_.width, shape_.height, feather());
  int64_t mean = 0;
  for (const int32_t error : errors_) mean += error;
  mean = mean / errors_.size() + 1;

  // An edge's own piece keeps well clear of the corners, which leaves the middle's cut room to turn there.
  const Zone zone = kept == Kept::All ? Zone{4, 50, 320} : Zone{60, 130, 400};
  const auto depth_along = [&](int32_t at, int32_t size) {
    const int32_t inward = std::min(at, size - 1 - at) - feather();
    return inward <= 0 ? 0 : 1000 * inward / size + zone.ground / 16 + 4;
  };
  for (int32_t y = 0, i = 0; y < shape_.height; ++y) {
    const int32_t down = kept == Kept::LeftAndRight ? 1000 : depth_along(y, shape_.height);
    for (int32_t x = 0; x < shape_.width; ++x, ++i) {
      const int32_t depth = std::min(down, kept == Kept::TopAndBottom ? 1000 : depth_along(x, shape_.width));
      sides_[i] = depth < zone.ground ? kGround : (depth >= zone.piece || covered_[i] != 0 ? kPiece : kOpen);
      const int32_t toll = depth < zone.best ? 16 + 16 * (zone.best - depth) / (zone.best - zone.ground)
                                             : 16 + 32 * (depth - zone.best) / (zone.piece - zone.best);
      errors_[i] = static_cast<int32_t>(std::min<int64_t>((errors_[i] + mean / 16) * 3 * toll / mean, kRanks - 1));
    }
  }
  std::fill(covered_.begin(), covered_.end(), 0);
}

void Inlayer::flood() {
  uint32_t first[kRanks];
  uint32_t last[kRanks] = {};
  std::fill_n(first, kRanks, vm::kNone);
  const auto enqueue = [&](uint32_t pixel, int32_t rank) {
    next_[pixel] = vm::kNone;
    (first[rank] == vm::kNone ? first[rank] : next_[last[rank]]) = pixel;
    last[rank] = pixel;
  };
  for (uint32_t pixel = 0; pixel < sides_.size(); ++pixel) {
    if (sides_[pixel] != kOpen) enqueue(pixel, errors_[pixel]);
  }
  for (int32_t rank = kRanks - 1; rank >= 0; --rank) {
    for (uint32_t pixel = first[rank]; pixel != vm::kNone; pixel = next_[pixel]) {
      for_each_beside(shape_, pixel, [&](uint32_t beside) {
        if (sides_[beside] != kOpen) return;
        sides_[beside] = sides_[pixel];
        enqueue(beside, std::min(errors_[beside], rank));
      });
    }
  }
}

// The mean of the ground less the piece along the cut nearby, fading away from it. Adding that to the piece hides a
// difference in tone, and changes nothing where the cut has found a joint.
void Inlayer::measure_steps(const Pixel* ground, const Pixel* piece) {
  std::fill(steps_.begin(), steps_.end(), 0.0F);
  float* counts = &steps_[3 * kGrid];
  for (uint32_t pixel = 0; pixel < sides_.size() && !shape_.crisp; ++pixel) {
    if (errors_[pixel] == 0 || errors_[pixel] == 255 || ground[pixel].channels[3] == 0 || piece[pixel].channels[3] == 0)
      continue;
    const uint32_t cell =
        pixel / shape_.width * kCells / shape_.height * kCells + pixel % shape_.width * kCells / shape_.width;
    for (int c = 0; c < 3; ++c)
      steps_[c * kGrid + cell] += static_cast<float>(ground[pixel].channels[c] - piece[pixel].channels[c]);
    counts[cell] += 1;
  }
  for (int plane = 0; plane < 4; ++plane) {
    for (int pass = 0; pass < 3; ++pass) box_blur(&steps_[plane * kGrid], &steps_[4 * kGrid], kCells, kCells, 1);
  }
  const float on_cut = static_cast<float>(2 * feather() * (shape_.width + shape_.height)) / (2 * kCells) / 4 + 0.01F;
  for (int32_t i = 0; i < 3 * kGrid; ++i) steps_[i] /= std::max(counts[i % kGrid], on_cut);
}

void Inlayer::blend(Pixel* ground, const Pixel* piece) const {
  struct Between {
    int32_t first;
    int32_t second;
    float share;
  };
  const auto cells_round = [](int32_t at, int32_t size) -> Between {
    const float position = (static_cast<float>(at) + 0.5F) * kCells / static_cast<float>(size) + 0.5F;
    const auto next = static_cast<int32_t>(position);
    return {(next + kCells - 1) % kCells, next % kCells, position - static_cast<float>(next)};
  };
  for (int32_t y = 0, i = 0; y < shape_.height; ++y) {
    const Between rows = cells_round(y, shape_.height);
    float line[3][kCells];
    for (int32_t at = 0; at < 3 * kCells; ++at) {
      const float* column = &steps_[at / kCells * kGrid + at % kCells];
      line[at / kCells][at % kCells] =
          column[rows.first * kCells] * (1 - rows.share) + column[rows.second * kCells] * rows.share;
    }
    for (int32_t x = 0; x < shape_.width; ++x, ++i) {
      if (errors_[i] == 0) continue;
      const Between columns = cells_round(x, shape_.width);
      Pixel toned = piece[i];
      for (int c = 0; c < 3; ++c) {
        const float step = line[c][columns.first] * (1 - columns.share) + line[c][columns.second] * columns.share;
        toned.channels[c] =
            static_cast<uint8_t>(std::clamp(static_cast<float>(toned.channels[c]) + step + 0.5F, 0.0F, 255.0F));
      }
      ground[i] = mixed(ground[i], toned, errors_[i]);
    }
  }
}

void Inlayer::inlay(const Swatch& ground, const Swatch& piece, Kept kept) {
  rank(ground, piece, kept);
  flood();
  for (uint32_t i = 0; i < errors_.size(); ++i) errors_[i] = sides_[i] == kPiece ? 255 : 0;
  box_blur(errors_.begin(), spare_.begin(), shape_.width, shape_.height, feather());
  for (uint32_t layer = 0; layer < shape_.layers; ++layer) {
    measure_steps(ground.layer(layer), piece.layer(layer));
    blend(ground.layer(layer), piece.layer(layer));
  }
}

}  // namespace leaven::runtime::tiles
