// Places rectangles by the bottom-left skyline rule (Jylänki, "A Thousand Ways to Pack the Bin", 2010), with y down.
#pragma once

#include "runtime/atlas/pixels.hpp"
#include "vm/memory.hpp"

namespace leaven::runtime {

class Skyline {
 public:
  explicit Skyline(vm::Heap& heap) : ledges_(heap), saved_(heap) {}

  // Makes room for bins of up to this width. Nothing else allocates.
  bool reserve(uint32_t widest);

  void clear(uint32_t width, uint32_t height);

  // Sets x and y, or returns false if there is no room.
  bool place(Rectangle& rectangle);

  void save();
  void restore();

 private:
  // Reaches to the next one. The last only marks the right edge.
  struct Ledge {
    uint32_t x;
    uint32_t y;
  };

  void cover(uint32_t first, uint32_t right, uint32_t y);

  vm::Array<Ledge> ledges_;
  vm::Array<Ledge> saved_;
  uint32_t count_ = 0;
  uint32_t saved_count_ = 0;
  uint32_t height_ = 0;
};

}  // namespace leaven::runtime
