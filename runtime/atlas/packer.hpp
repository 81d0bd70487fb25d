// Gathers frames until a little more than a page's worth is waiting, then lays out and paints one page.
#pragma once

#include "runtime/atlas/layout.hpp"

namespace leaven::runtime {

class Packer {
 public:
  Packer(AtlasJob& job, Images& images);

  // Takes the image of each frame, in order.
  bool add(uint32_t image);

  // Makes the pages of what is still waiting.
  bool finish();

 private:
  bool close_group();
  bool refuse_frame(const leaven_frame& frame);
  bool refuse_animation();
  bool adopt(const Group& group);
  bool wait(const Group& group);
  bool paint_page();
  bool make_page(bool may_be_last);

  AtlasJob& job_;
  OwnedAtlas& atlas_;
  const leaven_atlas_options& options_;
  Images& images_;
  vm::Array<uint32_t> image_of_;  // each frame
  Layout layout_;

  Group open_;              // the one whose frames are coming in
  uint64_t open_area_ = 0;  // of the images that it is the first to use
  vm::Array<Group> waiting_;
  uint64_t waiting_area_ = 0;
  vm::Array<uint32_t> wanted_for_;  // each image: the page that it was last counted as waiting for
  uint64_t page_bytes_ = 0;
};

}  // namespace leaven::runtime
