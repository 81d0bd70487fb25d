// A picture as it looks at a glance, and how far apart two of them look.
#pragma once

#include "leaven.h"
#include "vm/mesh/archive.hpp"

namespace leaven::runtime {

inline constexpr uint32_t kGlanceSide = 32;
inline constexpr uint32_t kGlancePixels = kGlanceSide * kGlanceSide;

// What a pixel costs where only one of two pictures covers it.
inline constexpr float kUncovered = 50;

// Sums of colour over bands of rows. Two pictures differ by at least as much as their sums do.
template <uint32_t kCount>
struct Bands {
  float sums[3][kCount];
};

struct Glance {
  struct Size {
    uint32_t width, height;
  };

  // The size at which to draw an asset for `take`: twice that of its glance.
  static Size drawn_size(const leaven_asset_info& asset);

  // Averages a LEAVEN_FORMAT_RGBA8 picture down.
  void take(const uint8_t* rgba, Size size);

  uint32_t pixels[kGlancePixels];  // CIELAB and cover. A wide picture is transposed, so that bands cross its length
  uint32_t area;                   // the sum of the covers
  Bands<4> coarse;
  Bands<16> fine;
};

// The glances seen so far. Any number of threads may search while none adds.
class Lineup {
 public:
  struct Match {
    uint32_t index = vm::kNone;
    float distance = 0;  // the mean in CIELAB, over the pixels that either covers
  };

  explicit Lineup(vm::Heap& heap) : arena_(heap), entries_(heap) {}

  bool add(const Glance& glance);
  [[nodiscard]] uint32_t size() const { return entries_.size(); }
  [[nodiscard]] uint64_t bytes() const { return arena_.used() + uint64_t{size()} * sizeof(Entry); }

  // The first from index `from` on that is nearer than `limit`.
  [[nodiscard]] Match find(const Glance& glance, float limit, uint32_t from = 0) const;

 private:
  // Followed in memory by the pixels of its rectangle.
  struct Trimmed {
    Bands<16> fine;
    uint8_t left, top, width, height;
  };

  // All that a search reads of most glances.
  struct Entry {
    Bands<4> coarse;
    const Trimmed* trimmed;
    uint32_t area;
  };

  static float distance(const Glance& glance, const Entry& entry);

  vm::mesh::Arena arena_;
  vm::Array<Entry> entries_;
};

}  // namespace leaven::runtime
