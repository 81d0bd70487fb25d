#include "runtime/atlas/packer.hpp"

#include <cstring>

namespace leaven::runtime {

using vm::digits;
using vm::kNone;
using vm::Status;
using vm::word;

Packer::Packer(AtlasJob& job, Images& images)
    : job_(job),
      atlas_(job.atlas),
      options_(job.options),
      images_(images),
      image_of_(atlas_.heap),
      layout_(job, images, image_of_),
      waiting_(atlas_.heap),
      wanted_for_(atlas_.heap) {}

bool Packer::add(uint32_t image) {
  const leaven_frame& frame = atlas_.listed[open_.end++];
  const uint32_t extruded = 2 * options_.extrusion;
  if (frame.width + extruded > options_.max_width || frame.height + extruded > options_.max_height)
    return refuse_frame(frame);
  if (!image_of_.push(image)) return false;
  if (image == wanted_for_.size()) {
    if (!wanted_for_.push(kNone)) return false;
    open_area_ += layout_.cell_area(image);
    if (open_area_ > layout_.page_area()) return refuse_animation();  // before the rest of it takes more memory
  }
  const bool goes_on = open_.end < atlas_.listed.size() && atlas_.listed[open_.end].frame != 0;
  return (goes_on && !job_.has(LEAVEN_ATLAS_SPLIT_ANIMATIONS)) || close_group();
}

bool Packer::close_group() {
  if (!adopt(open_)) {
    if (!layout_.begin(&open_, 1)) return false;
    if (!layout_.place_all()) return refuse_animation();
    if (!wait(open_)) return false;
  }
  open_.first = open_.end;
  open_area_ = 0;
  // The extra quarter gives the layout a choice of frames for its last gaps.
  while (waiting_area_ > layout_.page_area() + layout_.page_area() / 4) {
    if (!make_page(false)) return false;
  }
  return true;
}

bool Packer::finish() {
  while (waiting_.size() > 0) {
    if (!make_page(true)) return false;
  }
  return true;
}

bool Packer::refuse_frame(const leaven_frame& frame) {
  vm::Error cause;
  const char* animation = leaven_animation(&job_.pack, job_.items[frame.item].asset, frame.animation).name;
  cause.fail(Status::BadArgument, animation == nullptr ? "its frame" : "frame % of `%`", digits(frame.frame),
             word(animation));
  append(cause, " needs %x% pixels", digits(frame.width + 2 * options_.extrusion),
         digits(frame.height + 2 * options_.extrusion));
  if (options_.extrusion != 0) append(cause, " with its extrusion");
  append(cause, ", and a page is at most %x%", digits(options_.max_width), digits(options_.max_height));
  return job_.blame(frame.item, cause);
}

bool Packer::refuse_animation() {
  const leaven_frame& frame = atlas_.listed[open_.first];
  const leaven_animation_info animation = leaven_animation(&job_.pack, job_.items[frame.item].asset, frame.animation);
  vm::Error cause;
  cause.fail(Status::BadArgument, "the % frames of `%`", digits(animation.frame_count), word(animation.name));
  append(cause, ", each %x% untrimmed,", digits(frame.source_width), digits(frame.source_height));
  append(cause, " do not fit one page of %x%", digits(options_.max_width), digits(options_.max_height));
  return job_.blame(frame.item, cause);
}

// If some page has all of the group's images, points its frames there.
bool Packer::adopt(const Group& group) {
  uint32_t page = kNone;
  for (uint32_t index = group.first; index < group.end;) {
    const Images::Spot* spot = images_.spot_up_to(image_of_[index], page);
    if (spot == nullptr) return false;
    leaven_frame& frame = atlas_.listed[index];
    frame.page = spot->page;
    frame.x = spot->x;
    frame.y = spot->y;
    index = spot->page == page ? index + 1 : group.first;
    page = spot->page;
  }
  return true;
}

bool Packer::wait(const Group& group) {
  for (uint32_t index = group.first; index < group.end; ++index) {
    const uint32_t image = image_of_[index];
    if (wanted_for_[image] != atlas_.page_count) waiting_area_ += layout_.cell_area(image);
    wanted_for_[image] = atlas_.page_count;
  }
  return waiting_.push(group);
}

// A layer at a time, so that only one layer is ever held twice.
bool Packer::paint_page() {
  const uint32_t page = atlas_.page_count;
  const Rectangle size = layout_.page();
  const uint64_t layer_bytes = uint64_t{4} * size.width * size.height;
  page_bytes_ += layer_bytes * atlas_.layer_count;
  if (page_bytes_ > options_.max_bytes) {
    return atlas_.heap.error.fail(Status::OverMemoryBudget, "the atlas's pages are over the memory budget of % bytes",
                                  digits(options_.max_bytes));
  }
  const uint32_t extrusion = options_.extrusion;
  for (const Layout::Cell& cell : layout_.cells()) {
    if (cell.placed && !images_.add_spot(cell.image, page, cell.area.x + extrusion, cell.area.y + extrusion))
      return false;
  }
  if (!atlas_.pages.extend(atlas_.layer_count, {})) return false;
  ++atlas_.page_count;
  for (uint32_t layer = 0; layer < atlas_.layer_count; ++layer) {
    Pixels& pixels = atlas_.page(page, layer);
    pixels = allocate_pixels(atlas_.heap, size.width, size.height);
    if (pixels.first == nullptr) return false;
    std::memset(pixels.first, 0, layer_bytes);
    for (const Layout::Cell& cell : layout_.cells()) {
      if (cell.placed) images_.paint(cell.image, layer, extrusion);
    }
  }
  return true;
}

bool Packer::make_page(bool may_be_last) {
  if (!layout_.begin(waiting_.begin(), waiting_.size())) return false;
  if (may_be_last && layout_.place_all()) {
    layout_.shrink();
  } else if (!layout_.fill()) {
    return false;
  }
  if (!paint_page()) return false;

  const Group* group = waiting_.begin();
  const Group* end = waiting_.end();
  waiting_.truncate(0);
  waiting_area_ = 0;
  for (; group != end; ++group) {
    if (!adopt(*group)) wait(*group);  // the list only shrinks, so it stays where it is
  }
  return true;
}

}  // namespace leaven::runtime
