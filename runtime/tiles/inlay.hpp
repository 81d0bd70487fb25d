// Lays one swatch into another, along a cut that goes where they agree.
#pragma once

#include "runtime/tiles/swatch.hpp"

namespace leaven::runtime::tiles {

// Which edges of the ground stay as they are. Where the other two do not, the cut wraps from one to the other.
enum class Kept : uint8_t { LeftAndRight, TopAndBottom, All };

class Inlayer {
 public:
  static constexpr uint32_t kBytesForPixel = 14;

  explicit Inlayer(vm::Heap& heap)
      : errors_(heap), spare_(heap), next_(heap), sides_(heap), covered_(heap), steps_(heap) {}

  bool prepare(const Shape& shape);

  // The next inlay must cover this pixel.
  void cover(uint32_t pixel) { covered_[pixel] = 1; }

  void inlay(const Swatch& ground, const Swatch& piece, Kept kept);

 private:
  enum Side : uint8_t { kOpen, kGround, kPiece };

  // In thousandths of the tile from a kept edge.
  struct Zone {
    int32_t ground;  // nothing nearer is touched
    int32_t best;    // a cut lies about here unless the pictures say otherwise
    int32_t piece;   // all beyond is covered
  };

  void rank(const Swatch& ground, const Swatch& piece, Kept kept);
  void flood();
  void measure_steps(const Pixel* ground, const Pixel* piece);
  void blend(Pixel* ground, const Pixel* piece) const;
  [[nodiscard]] int32_t feather() const;

  Shape shape_;
  vm::Array<int32_t> errors_;  // then the ranks, and then the share of the piece
  vm::Array<int32_t> spare_;
  vm::Array<uint32_t> next_;
  vm::Array<Side> sides_;
  vm::Array<uint8_t> covered_;
  vm::Array<float> steps_;
};

}  // namespace leaven::runtime::tiles
