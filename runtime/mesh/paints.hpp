// Sorts the VM's materials into constants, tiles and formulas that need charts.
#pragma once

#include "runtime/mesh/contents.hpp"

namespace leaven::runtime {

// One of the VM's channels, for red, green or blue in a kind of map.
inline uint32_t channel_of(uint32_t kind, uint32_t component) {
  return 3 * kind + (kind == LEAVEN_MAP_ORM ? (component + 2) % 3 : component);
}

struct Paint {
  vm::mesh::Material formulas;  // in the graph of the last frame that used it
  leaven_material factors;      // a kind of map that it needs has index 0
  uint32_t material = kNone;    // none if it needs charts
  bool reads_uv = false;
  bool reads_facing = false;
  bool baked = false;  // it has charts from an earlier frame

  [[nodiscard]] bool needs(uint32_t kind) const { return factors.maps[kind] != kNone; }

  // Whether it looks the same on both, given that they lie together.
  [[nodiscard]] bool agrees(const Probe& a, const Probe& b) const;
};

class Paints {
 public:
  explicit Paints(MeshJob& job)
      : job_(job),
        paints_(job.heap),
        known_(job.heap),
        tiles_(job.heap),
        known_tiles_(job.heap),
        blank_tiles_(job.heap),
        contents_(job) {}

  // A material keeps its index from frame to frame. `strays` says that u or v goes beyond 0 to 1. Check for an error.
  uint32_t find_or_add(const vm::mesh::Material& material, bool strays);

  // Renders the new tiles. Call it before the graph is built again.
  bool end_frame();

  [[nodiscard]] uint32_t size() const { return paints_.size(); }
  Paint& operator[](uint32_t index) const { return paints_[index]; }

 private:
  struct Survey {
    bool reads_uv = false;
    bool reads_facing = false;
    uint32_t own_width = 0;  // of the largest texture in it, unless it has finer detail
    uint32_t own_height = 0;
  };

  // One whose work has been charged, and not yet done.
  struct BlankTile {
    vm::Sink sink;
    vm::Domain domain;
  };

  Survey survey(Span<const vm::Term> terms);
  uint32_t tile(const vm::mesh::Material& material, uint32_t kind);

  MeshJob& job_;
  Array<Paint> paints_;
  vm::HashIndex known_;
  Array<uint32_t> tiles_;
  vm::HashIndex known_tiles_;
  Array<BlankTile> blank_tiles_;
  Contents contents_;
};

}  // namespace leaven::runtime
