// Makes the tiles of one material, as corner tiles (Lagae and Dutré, 2006).
//
// Every variant of a texture joins itself. So each kind of corner is one variant, each kind of edge is another laid
// between two corners, and each tile is one more laid inside four edges. Nothing is shifted, so courses run on.
#pragma once

#include "runtime/tiles/inlay.hpp"
#include "runtime/worker.hpp"

namespace leaven::runtime::tiles {

class Joiner {
 public:
  // `outputs` has one for each layer.
  Joiner(leaven_context& context, const leaven_pack& pack, const leaven_request& request, const uint32_t* outputs,
         const Shape& shape, const leaven_tiling& tiling, vm::Heap& heap)
      : context_(context),
        pack_(pack),
        request_(request),
        outputs_(outputs),
        shape_(shape),
        tiling_(tiling),
        heap_(heap),
        frames_(heap) {}

  // Swatches that it holds at once, on one worker.
  static uint32_t swatches_for(uint32_t kinds) { return kinds + 2 * kinds * kinds + 2; }

  // What it counts toward progress.
  static uint32_t steps_for(uint32_t kinds, uint32_t tiles) { return kCandidates + kinds + edges_for(kinds) + tiles; }

  // Tile i goes `i * shape.pixels()` on from `tiles`.
  bool make(const Swatch& tiles, uint32_t count);

 private:
  struct Bench;

  // The corners of a field recur, and with one kind so does the whole rim. So the plainest of these many are taken.
  static constexpr uint32_t kCandidates = 10;

  static uint32_t edges_for(uint32_t kinds) { return kinds == 1 ? 0 : 2 * kinds * kinds; }

  bool for_each(uint32_t count, void (Joiner::*work)(Bench& bench, uint32_t index));
  bool expand(Bench& bench, uint32_t draws, const Swatch& into) const;
  void judge(Bench& bench, uint32_t candidate);
  [[nodiscard]] uint32_t plainest(uint32_t rank) const;
  void make_corner(Bench& bench, uint32_t kind);
  void make_edge(Bench& bench, uint32_t index);
  void lay_edges(Bench& bench, const Swatch (&level)[2], const Swatch (&upright)[2], const Swatch& made) const;
  void make_tile(Bench& bench, uint32_t tile);
  [[nodiscard]] Swatch frame(uint32_t index) const;
  [[nodiscard]] Swatch edge(Kept ends, uint32_t first, uint32_t second) const;

  leaven_context& context_;
  const leaven_pack& pack_;
  leaven_request request_;
  const uint32_t* outputs_;
  Shape shape_;
  leaven_tiling tiling_;
  vm::Heap& heap_;
  vm::Storage frames_;  // the corners, and then the edges
  Swatch tiles_;
  float saliences_[kCandidates] = {};
};

}  // namespace leaven::runtime::tiles
