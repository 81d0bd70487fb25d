// The pictures that the flags ask for: an asset's own outputs, or others that are made from them.
#pragma once

#include "tools/cli/variants.hpp"

namespace leaven::cli {

struct View {
  Job job;
  std::vector<std::string> names;  // one for each picture
  uint32_t zoom = 1;               // for pixel art
  uint32_t width = 0;              // of the largest picture
  uint32_t height = 0;

  [[nodiscard]] View at(const Clip& clip, uint32_t index) const {
    return {job.at(clip, index), names, zoom, width, height};
  }
};

bool is_pixel_art(const leaven_asset_info& asset);

// With a `shown_width`, the pictures are for the eye. Unless the flags say otherwise, an asset then gives only its
// `color` or else its first output, no wider than that, and pixel art is enlarged to it.
std::vector<View> plan_views(const Input& input, const Arguments& arguments, uint32_t shown_width = 0);

// For a GIF: gives each crowd a clip of its motion, unless --frame asks for a still.
void animate_crowds(const Pack& pack, const Arguments& arguments, std::vector<View>& views);

std::vector<Job> jobs_of(const std::vector<View>& views);

// A crowd's output `color` is only its ground, so its trails are drawn on that.
std::vector<Picture> draw(Expander& expander, const View& view, const Seed& seed);

// Hands over the pictures of each frame in turn.
void draw_each_frame(Expander& expander, const View& view, const Clip& clip, const Seed& seed,
                     const std::function<void(std::vector<Picture>)>& take);

}  // namespace leaven::cli
