#include "runtime/atlas/layout.hpp"

#include "vm/sort.hpp"

#include <algorithm>
#include <bit>

namespace leaven::runtime {
namespace {

constexpr uint32_t kMostSpared = 6;

uint64_t largest_first(uint32_t size, uint32_t index) { return uint64_t{~size} << 32 | index; }
uint64_t tallest_first(const Rectangle& area, uint32_t index) {
  return largest_first(area.height << 16 | area.width, index);
}
uint32_t index_in(uint64_t key) { return static_cast<uint32_t>(key); }

// The area, and a little more for a long thin page.
uint64_t cost_of(const Rectangle& page) {
  const uint64_t longer = std::max(page.width, page.height);
  return uint64_t{page.width} * page.height + longer * longer / 16;
}

}  // namespace

Layout::Layout(const AtlasJob& job, const Images& images, const vm::Array<uint32_t>& image_of)
    : options_(job.options),
      images_(images),
      image_of_(image_of),
      skyline_(job.atlas.heap),
      cells_(job.atlas.heap),
      cell_of_(job.atlas.heap),
      cell_order_(job.atlas.heap),
      group_order_(job.atlas.heap),
      trial_order_(job.atlas.heap) {}

Rectangle Layout::size_of(uint32_t image) const {
  const uint32_t margin = 2 * options_.extrusion + options_.padding;
  return {0, 0, images_.pixels(image).width + margin, images_.pixels(image).height + margin};
}

uint64_t Layout::cell_area(uint32_t image) const {
  const Rectangle size = size_of(image);
  return uint64_t{size.width} * size.height;
}

uint64_t Layout::page_area() const {
  return uint64_t{options_.max_width + options_.padding} * (options_.max_height + options_.padding);
}

bool Layout::begin(const Group* groups, uint32_t count) {
  if (groups_ == nullptr && !skyline_.reserve(options_.max_width + options_.padding)) return false;
  if (!cell_of_.extend(images_.count() - cell_of_.size(), 0)) return false;
  groups_ = groups;
  group_count_ = count;
  cells_.truncate(0);
  cell_order_.truncate(0);
  for (uint32_t group = 0; group < count; ++group) {
    for (uint32_t frame = groups[group].first; frame < groups[group].end; ++frame) {
      const uint32_t image = image_of_[frame];
      uint32_t& cell = cell_of_[image];
      if (cell < cells_.size() && cells_[cell].image == image) continue;
      cell = cells_.size();
      const Rectangle size = size_of(image);
      if (!cells_.push({size, image, group, false}) || !cell_order_.push(tallest_first(size, cell))) return false;
    }
  }
  sort(cell_order_);
  return true;
}

bool Layout::place_first(uint32_t group_count, uint32_t width) {
  skyline_.clear(width + options_.padding, options_.max_height + options_.padding);
  for (const uint64_t key : cell_order_) {
    Cell& cell = cells_[index_in(key)];
    cell.placed = cell.first_group < group_count;
    if (cell.placed && !skyline_.place(cell.area)) return false;
  }
  return true;
}

void Layout::shrink() {
  const bool halves = (options_.flags & LEAVEN_ATLAS_POWER_OF_TWO) != 0;
  uint32_t best_width = options_.max_width;
  uint64_t least = cost_of(page());
  for (;;) {
    const uint32_t used = page().width;
    const uint32_t width = halves ? used / 2 : used - used / 16 - 1;
    if (width == 0 || !place_first(group_count_, width)) break;
    if (cost_of(page()) >= least) continue;
    least = cost_of(page());
    best_width = width;
  }
  place_first(group_count_, best_width);
}

// The oldest groups go first, sorted together, so an item's frames stay near one another and none waits for long.
bool Layout::fill() {
  uint32_t fitting = 1;
  for (uint32_t too_many = group_count_ + 1; too_many - fitting > 1;) {
    const uint32_t count = (fitting + too_many) / 2;
    (place_first(count, options_.max_width) ? fitting : too_many) = count;
  }
  // Where groups are large, leaving one out may make room for a better choice of others.
  const uint64_t enough = page_area() - page_area() / 12;
  uint32_t best = fitting;
  uint64_t most = 0;
  for (uint32_t count = fitting; count > 0 && fitting - count <= kMostSpared; --count) {
    if (!place_first(count, options_.max_width)) continue;
    if (!top_up_from(count)) return false;
    const uint64_t area = placed_area();
    if (area >= enough) return true;
    if (area <= most) continue;
    most = area;
    best = count;
  }
  return place_first(best, options_.max_width) && top_up_from(best);
}

uint64_t Layout::placed_area() const {
  uint64_t area = 0;
  for (const Cell& cell : cells_) area += cell.placed ? cell_area(cell.image) : 0;
  return area;
}

// These groups try the room that is left, largest first.
bool Layout::top_up_from(uint32_t first_group) {
  group_order_.truncate(0);
  for (uint32_t group = first_group; group < group_count_; ++group) {
    uint64_t area = 0;
    for (uint32_t frame = groups_[group].first; frame < groups_[group].end; ++frame)
      area += cell_area(image_of_[frame]);
    if (!group_order_.push(largest_first(static_cast<uint32_t>(std::min(area, page_area())), group))) return false;
  }
  sort(group_order_);
  return std::all_of(group_order_.begin(), group_order_.end(),
                     [&](uint64_t key) { return top_up(groups_[index_in(key)]); });
}

// Places all that the group still lacks, or none of it.
bool Layout::top_up(const Group& group) {
  trial_order_.truncate(0);
  for (uint32_t frame = group.first; frame < group.end; ++frame) {
    const uint32_t index = cell_of_[image_of_[frame]];
    if (cells_[index].placed) continue;
    cells_[index].placed = true;
    if (!trial_order_.push(tallest_first(cells_[index].area, index))) return false;
  }
  sort(trial_order_);
  skyline_.save();
  bool fits = true;
  for (const uint64_t key : trial_order_) fits = fits && skyline_.place(cells_[index_in(key)].area);
  if (fits) return true;
  skyline_.restore();
  for (const uint64_t key : trial_order_) cells_[index_in(key)].placed = false;
  return true;
}

Rectangle Layout::page() const {
  Rectangle page;
  for (const Cell& cell : cells_) {
    if (!cell.placed) continue;
    page.width = std::max(page.width, cell.area.x + cell.area.width - options_.padding);
    page.height = std::max(page.height, cell.area.y + cell.area.height - options_.padding);
  }
  if ((options_.flags & LEAVEN_ATLAS_POWER_OF_TWO) == 0) return page;
  return {0, 0, std::bit_ceil(page.width), std::bit_ceil(page.height)};
}

}  // namespace leaven::runtime
