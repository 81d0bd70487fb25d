// What stands behind an atlas, and the job of making one.
//
// Frames stream through three stages. The Collector expands and trims a few at a time, Images keeps one copy of each
// picture, and the Packer lays out a page whenever a little more than a page's worth is waiting.
#pragma once

#include "runtime/atlas/pixels.hpp"
#include "runtime/worker.hpp"

namespace leaven::runtime {

struct OwnedAtlas : leaven_atlas {
  // Where an item's entries begin in the other tables. One more follows the last item.
  struct Item {
    uint32_t first_animation;  // the asset's index of its first clip
    uint32_t first_clip;
    uint32_t first_export;
    uint32_t first_direction = 0;
    uint32_t direction_count = 1;  // each animation has a clip for each
  };

  explicit OwnedAtlas(const vm::Allocator& allocator)
      : leaven_atlas{.layer_count = 1},
        heap{allocator, {}},
        items(heap),
        clips(heap),
        listed(heap),
        exports(heap),
        pages(heap) {}
  OwnedAtlas(const OwnedAtlas&) = delete;
  OwnedAtlas& operator=(const OwnedAtlas&) = delete;
  ~OwnedAtlas();

  [[nodiscard]] Pixels& page(uint32_t index, uint32_t layer) const { return pages[index * layer_count + layer]; }

  vm::Heap heap;
  vm::Array<Item> items;
  vm::Array<uint32_t> clips;       // the first frame of each, and then the count of frames
  vm::Array<leaven_frame> listed;  // what `frames` points to, once all are there
  vm::Array<leaven_value> exports;
  vm::Array<Pixels> pages;
};

// Null pixels if memory has run out.
Pixels allocate_pixels(vm::Heap& heap, uint32_t width, uint32_t height);
void release_pixels(const vm::Heap& heap, Pixels& pixels);

struct AtlasJob {
  [[nodiscard]] bool has(uint32_t flag) const { return (options.flags & flag) != 0; }

  // Checks the options and fills in their defaults, then lists the frames of every item.
  bool prepare(uint32_t item_count);

  // Fails, with the item's asset and seed before the message.
  bool blame(uint32_t item, const vm::Error& cause);

  leaven_context& context;
  const leaven_pack& pack;
  const leaven_atlas_item* items;
  leaven_atlas_options options;
  OwnedAtlas& atlas;
  uint32_t failed_item = LEAVEN_NO_INDEX;
};

// Adds to the message of an error that has been set.
void append(vm::Error& error, const char* text);
void append(vm::Error& error, const char* pattern, vm::Detail first, vm::Detail second = {}, vm::Detail third = {});

}  // namespace leaven::runtime
