// The distinct pictures of an atlas. Each holds its own pixels until it is first painted on a page.
#pragma once

#include "runtime/atlas/atlas.hpp"

namespace leaven::runtime {

class Images {
 public:
  // Where an image lies. One that several animations share lies on the page of each.
  struct Spot {
    uint32_t page;
    uint32_t x;
    uint32_t y;
    uint32_t earlier;
  };

  explicit Images(OwnedAtlas& atlas)
      : atlas_(atlas), index_(atlas.heap), layers_(atlas.heap), newest_(atlas.heap), spots_(atlas.heap) {}
  Images(const Images&) = delete;
  Images& operator=(const Images&) = delete;
  ~Images();

  // The image with these pixels, or kNone if memory has run out. A new one takes them over.
  uint32_t find_or_add(Pixels* layers, uint64_t hash);

  [[nodiscard]] uint32_t count() const { return newest_.size(); }
  [[nodiscard]] const Pixels& pixels(uint32_t image, uint32_t layer = 0) const {
    return layers_[image * atlas_.layer_count + layer];
  }

  // Its spot on the last page that has it, up to this one, or null.
  [[nodiscard]] const Spot* spot_up_to(uint32_t image, uint32_t page) const;

  // Pages must come in order.
  bool add_spot(uint32_t image, uint32_t page, uint32_t x, uint32_t y);

  // Paints a layer on the image's newest spot, which then stands in for its own pixels.
  void paint(uint32_t image, uint32_t layer, uint32_t extrusion);

 private:
  struct Layer : Pixels {
    bool owned;  // or else they are on a page
  };

  OwnedAtlas& atlas_;
  vm::HashIndex index_;
  vm::Array<Layer> layers_;
  vm::Array<uint32_t> newest_;  // each image's last spot
  vm::Array<Spot> spots_;
};

}  // namespace leaven::runtime
