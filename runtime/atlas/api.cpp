// The atlas's part of leaven.h.
#include "runtime/atlas/collector.hpp"
#include "runtime/atlas/packer.hpp"

using namespace leaven;
using namespace leaven::runtime;

namespace {

bool pack_frames(AtlasJob& job) {
  Collector collector(job);
  Images images(job.atlas);
  Packer packer(job, images);
  const vm::Progress::Tally tally(job.context.progress, job.atlas.listed.size());
  for (uint32_t frame = 0; frame < job.atlas.listed.size(); ++frame) {
    const Collector::Cutout cutout = collector.take(frame);
    if (cutout.layers == nullptr) return false;
    const uint32_t image = images.find_or_add(cutout.layers, cutout.hash);
    if (image == vm::kNone || !packer.add(image)) return false;
  }
  return packer.finish();
}

const OwnedAtlas& owned_atlas(const leaven_atlas* atlas) { return *static_cast<const OwnedAtlas*>(atlas); }

const OwnedAtlas::Item* item_in(const leaven_atlas* atlas, uint32_t item) {
  return atlas != nullptr && item < owned_atlas(atlas).items.size() - 1 ? &owned_atlas(atlas).items[item] : nullptr;
}

}  // namespace

const leaven_atlas* leaven_atlas_create(leaven_context* context, const leaven_pack* pack,
                                        const leaven_atlas_item* items, uint32_t item_count,
                                        const leaven_atlas_options* options, uint32_t* failed_item,
                                        leaven_error* error) {
  if (failed_item != nullptr) *failed_item = LEAVEN_NO_INDEX;
  if (context == nullptr || pack == nullptr || (items == nullptr && item_count != 0)) {
    refuse("the context, the pack or the items are null", error);
    return nullptr;
  }
  auto* atlas = create<OwnedAtlas>(context->heap.allocator, error);
  if (atlas == nullptr) return nullptr;
  AtlasJob job = {*context, *pack, items, options == nullptr ? leaven_atlas_options{} : *options, *atlas};
  if (job.prepare(item_count) && pack_frames(job)) return atlas;
  if (failed_item != nullptr) *failed_item = job.failed_item;
  report(atlas->heap.error, error);
  leaven_atlas_destroy(atlas);
  return nullptr;
}

void leaven_atlas_destroy(const leaven_atlas* atlas) {
  if (atlas != nullptr) destroy(const_cast<OwnedAtlas*>(&owned_atlas(atlas)), owned_atlas(atlas).heap.allocator);
}

leaven_page leaven_atlas_page(const leaven_atlas* atlas, uint32_t page, uint32_t layer) {
  if (atlas == nullptr || page >= atlas->page_count || layer >= atlas->layer_count) return {};
  const Pixels& pixels = owned_atlas(atlas).page(page, layer);
  return {pixels.width, pixels.height, reinterpret_cast<const uint8_t*>(pixels.first)};
}

const leaven_frame* leaven_atlas_frame(const leaven_atlas* atlas, uint32_t item, uint32_t animation, uint32_t frame,
                                       uint32_t direction) {
  const OwnedAtlas::Item* entry = item_in(atlas, item);
  if (entry == nullptr) return nullptr;
  const uint32_t turn = direction - entry->first_direction;  // an earlier one wraps round, and is refused too
  const uint64_t nth = uint64_t{animation - entry->first_animation} * entry->direction_count + turn;
  if (turn >= entry->direction_count || nth >= entry[1].first_clip - entry->first_clip) return nullptr;
  const uint32_t* clip = &owned_atlas(atlas).clips[entry->first_clip + static_cast<uint32_t>(nth)];
  const uint32_t step = frame - atlas->frames[clip[0]].frame;
  return step < clip[1] - clip[0] ? &atlas->frames[clip[0] + step] : nullptr;
}

const leaven_value* leaven_atlas_exports(const leaven_atlas* atlas, uint32_t item) {
  const OwnedAtlas::Item* entry = item_in(atlas, item);
  return entry == nullptr ? nullptr : owned_atlas(atlas).exports.begin() + entry->first_export;
}
