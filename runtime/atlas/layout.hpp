// Chooses which of the waiting frames go on one page, and where.
#pragma once

#include "runtime/atlas/images.hpp"
#include "runtime/atlas/skyline.hpp"

namespace leaven::runtime {

// Frames that must share a page: an animation, or one frame.
struct Group {
  uint32_t first = 0;
  uint32_t end = 0;
};

class Layout {
 public:
  // An image with its extrusion, and with padding to the right and below. That padding may hang over the page's edge.
  struct Cell {
    Rectangle area;
    uint32_t image;
    uint32_t first_group;  // that needs it
    bool placed;
  };

  Layout(const AtlasJob& job, const Images& images, const vm::Array<uint32_t>& image_of);

  [[nodiscard]] uint64_t cell_area(uint32_t image) const;
  [[nodiscard]] uint64_t page_area() const;

  // Starts a page with these groups to choose from. This and `fill` fail only for lack of memory.
  bool begin(const Group* groups, uint32_t count);

  // Whether there is room for all.
  bool place_all() { return place_first(group_count_, options_.max_width); }

  // After place_all has succeeded, looks for a smaller page.
  void shrink();

  // Places as many whole groups as it can. The first must fit a page by itself.
  bool fill();

  [[nodiscard]] const vm::Array<Cell>& cells() const { return cells_; }

  // The page that holds what has been placed.
  [[nodiscard]] Rectangle page() const;

 private:
  [[nodiscard]] Rectangle size_of(uint32_t image) const;
  bool place_first(uint32_t group_count, uint32_t width);
  [[nodiscard]] uint64_t placed_area() const;
  bool top_up_from(uint32_t first_group);
  bool top_up(const Group& group);

  const leaven_atlas_options& options_;
  const Images& images_;
  const vm::Array<uint32_t>& image_of_;
  const Group* groups_ = nullptr;
  uint32_t group_count_ = 0;
  Skyline skyline_;
  vm::Array<Cell> cells_;
  vm::Array<uint32_t> cell_of_;  // each image; stale unless that cell points back

  // Sort keys, each with an index in its low half.
  vm::Array<uint64_t> cell_order_;
  vm::Array<uint64_t> group_order_;
  vm::Array<uint64_t> trial_order_;
};

}  // namespace leaven::runtime
