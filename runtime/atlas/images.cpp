#include "runtime/atlas/images.hpp"

#include "formats/hash.hpp"

namespace leaven::runtime {

using vm::kNone;

Images::~Images() {
  for (Layer& layer : layers_) {
    if (layer.owned) release_pixels(atlas_.heap, layer);
  }
}

uint32_t Images::find_or_add(Pixels* layers, uint64_t hash) {
  for (uint32_t image = index_.find(hash); image != kNone; image = index_.find(hash)) {
    uint32_t layer = 0;
    while (layer < atlas_.layer_count && same_pixels(pixels(image, layer), layers[layer])) ++layer;
    if (layer == atlas_.layer_count) return image;
    hash = combine(hash, 0);
  }
  for (Pixels* layer = layers; layer != layers + atlas_.layer_count; ++layer) {
    if (!layers_.push({*layer, true})) return kNone;
    layer->first = nullptr;
  }
  return index_.add(hash) && newest_.push(kNone) ? newest_.size() - 1 : kNone;
}

const Images::Spot* Images::spot_up_to(uint32_t image, uint32_t page) const {
  uint32_t spot = newest_[image];
  while (spot != kNone && spots_[spot].page > page) spot = spots_[spot].earlier;
  return spot == kNone ? nullptr : &spots_[spot];
}

bool Images::add_spot(uint32_t image, uint32_t page, uint32_t x, uint32_t y) {
  if (!spots_.push({page, x, y, newest_[image]})) return false;
  newest_[image] = spots_.size() - 1;
  return true;
}

void Images::paint(uint32_t image, uint32_t layer, uint32_t extrusion) {
  const Spot& spot = spots_[newest_[image]];
  Layer& from = layers_[image * atlas_.layer_count + layer];
  const Pixels to = atlas_.page(spot.page, layer).part({spot.x, spot.y, from.width, from.height});
  copy_with_extrusion(from, to, extrusion);
  if (from.owned) release_pixels(atlas_.heap, from);
  from = {to, false};
}

}  // namespace leaven::runtime
