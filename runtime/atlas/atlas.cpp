#include "runtime/atlas/atlas.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace leaven::runtime {
namespace {

using vm::digits;
using vm::Status;
using vm::word;

constexpr uint32_t kDefaultPageSide = 2048;
constexpr uint64_t kDefaultAtlasBytes = uint64_t{4} << 30;
constexpr uint32_t kMaxMargin = 256;
constexpr uint32_t kMaxAtlasFrames = 1U << 24;
constexpr uint32_t kKnownFlags = 2 * LEAVEN_ATLAS_SPLIT_ANIMATIONS - 1;

uint32_t margin_of(uint32_t given) {
  if (given == 0) return 1;
  return given == LEAVEN_ATLAS_ZERO ? 0 : given;
}

bool resolve_options(leaven_atlas_options& options, vm::Error& error) {
  if (!check_extension(options.extension, error)) return false;
  if (options.max_width == 0) options.max_width = options.max_height == 0 ? kDefaultPageSide : options.max_height;
  if (options.max_height == 0) options.max_height = options.max_width;
  if (options.max_width > kMaxSide || options.max_height > kMaxSide) {
    return error.fail(Status::BadArgument, "a page of %x% is over the limit of % pixels a side",
                      digits(options.max_width), digits(options.max_height), digits(kMaxSide));
  }
  if ((options.flags & ~kKnownFlags) != 0) return error.fail(Status::BadArgument, "the atlas has unknown flags");
  if ((options.flags & LEAVEN_ATLAS_POWER_OF_TWO) != 0) {
    options.max_width = std::bit_floor(options.max_width);
    options.max_height = std::bit_floor(options.max_height);
  }
  options.padding = margin_of(options.padding);
  options.extrusion = margin_of(options.extrusion);
  if (options.padding > kMaxMargin || options.extrusion > kMaxMargin)
    return error.fail(Status::BadArgument, "padding and extrusion are at most % pixels", digits(kMaxMargin));
  if (options.max_bytes == 0) options.max_bytes = kDefaultAtlasBytes;
  if (options.layer_count > kMaxOutputs)
    return error.fail(Status::BadArgument, "an atlas has at most % layers", digits(kMaxOutputs));
  if (options.layer_count == 0) options.layers = nullptr;
  return options.layer_count == 0 || options.layers != nullptr ||
         error.fail(Status::BadArgument, "the layers are null");
}

// `frame` has all but its number.
bool list_clip(AtlasJob& job, leaven_frame frame) {
  const leaven_atlas_item& item = job.items[frame.item];
  OwnedAtlas& atlas = job.atlas;
  const leaven_animation_info animation = leaven_animation(&job.pack, item.asset, frame.animation);
  const uint32_t length = std::max(animation.frame_count, 1U);
  if (item.first_frame >= length) {
    vm::Error cause;
    cause.fail(Status::BadArgument, "`%` has no frame %; its last is %",
               word(animation.name != nullptr ? animation.name : leaven_asset(&job.pack, item.asset).name),
               digits(item.first_frame), digits(length - 1));
    return job.blame(frame.item, cause);
  }
  const uint32_t count = std::min(length - item.first_frame, item.frame_count != 0 ? item.frame_count : length);
  if (atlas.listed.size() + count > kMaxAtlasFrames)
    return atlas.heap.error.fail(Status::BadArgument, "an atlas holds at most % frames", digits(kMaxAtlasFrames));
  if (!atlas.clips.push(atlas.listed.size())) return false;
  for (frame.frame = item.first_frame; frame.frame < item.first_frame + count; ++frame.frame) {
    if (!atlas.listed.push(frame)) return false;
  }
  return true;
}

bool list_frames(AtlasJob& job, uint32_t index) {
  const leaven_atlas_item& item = job.items[index];
  OwnedAtlas& atlas = job.atlas;
  vm::Error cause;
  leaven_request sized = {item.asset, item.seed, item.width, item.height};
  if (!check_extension(item.extension, cause) || !resolve_size(&job.pack, sized, cause)) return job.blame(index, cause);

  const leaven_asset_info asset = leaven_asset(&job.pack, item.asset);
  const uint32_t all = std::max(asset.animation_count, 1U);
  if (uint64_t{item.first_animation} + std::max(item.animation_count, 1U) > all) {
    cause.fail(Status::BadArgument, "it has no such animation");
    return job.blame(index, cause);
  }
  const uint64_t last_direction = uint64_t{item.first_direction} + std::max(item.direction_count, 1U) - 1;
  if (!check_direction(asset, last_direction, cause)) return job.blame(index, cause);
  const uint32_t directions =
      item.direction_count != 0 ? item.direction_count : asset.direction_count - item.first_direction;
  if (!atlas.items.push(
          {item.first_animation, atlas.clips.size(), atlas.exports.size(), item.first_direction, directions}) ||
      !atlas.exports.extend(asset.export_count, {}))
    return false;

  const uint32_t animations = item.animation_count != 0 ? item.animation_count : all - item.first_animation;
  leaven_frame frame = {.item = index, .source_width = sized.width, .source_height = sized.height};
  for (uint32_t clip = 0; clip < animations * directions; ++clip) {
    frame.animation = item.first_animation + clip / directions;
    frame.direction = item.first_direction + clip % directions;
    if (!list_clip(job, frame)) return false;
  }
  return true;
}

}  // namespace

Pixels allocate_pixels(vm::Heap& heap, uint32_t width, uint32_t height) {
  return {static_cast<uint32_t*>(heap.allocate(uint64_t{4} * width * height)), width, height, width};
}

void release_pixels(const vm::Heap& heap, Pixels& pixels) {
  heap.release(pixels.first, size_t{4} * pixels.width * pixels.height);
  pixels.first = nullptr;
}

void append(vm::Error& error, const char* text) {
  size_t length = std::strlen(error.message);
  for (; *text != 0 && length + 1 < sizeof error.message; ++text) error.message[length++] = *text;
  error.message[length] = 0;
}

void append(vm::Error& error, const char* pattern, vm::Detail first, vm::Detail second, vm::Detail third) {
  vm::Error more;
  more.fail(error.status, pattern, first, second, third);
  append(error, more.message);
}

bool AtlasJob::prepare(uint32_t item_count) {
  if (!resolve_options(options, atlas.heap.error)) return false;
  if (options.layer_count != 0) atlas.layer_count = options.layer_count;
  for (uint32_t index = 0; index < item_count; ++index) {
    if (!list_frames(*this, index)) return false;
  }
  atlas.frames = atlas.listed.begin();
  atlas.frame_count = atlas.listed.size();
  return atlas.items.push({0, atlas.clips.size(), atlas.exports.size()}) && atlas.clips.push(atlas.listed.size());
}

bool AtlasJob::blame(uint32_t item, const vm::Error& cause) {
  failed_item = item;
  vm::Error& error = atlas.heap.error;
  const char* asset = leaven_asset(&pack, items[item].asset).name;
  if (asset == nullptr) {
    error.fail(cause.status, "item %: ", digits(item));
  } else {
    const bool names_seed = cause.status == Status::Unsatisfied;
    error.fail(cause.status, names_seed ? "`%`, " : "`%`, seed %: ", word(asset), digits(items[item].seed));
  }
  error.offset = cause.offset;
  append(error, cause.message);
  return false;
}

OwnedAtlas::~OwnedAtlas() {
  for (Pixels& layer : pages) release_pixels(heap, layer);
}

}  // namespace leaven::runtime
