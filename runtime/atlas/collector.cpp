#include "runtime/atlas/collector.hpp"

#include <algorithm>
#include <cstring>

namespace leaven::runtime {
namespace {

// A batch has about this much of untrimmed frames for each worker, up to a limit, so that few wait for the slowest.
constexpr uint64_t kBatchBytesForWorker = 1 << 20;
constexpr uint64_t kMostBatchBytes = 8 << 20;
constexpr uint32_t kMostBatchFrames = 4096;

uint64_t bytes_of(const leaven_frame& frame, uint32_t layers) {
  return uint64_t{4} * frame.source_width * frame.source_height * layers;
}

Pixels layer_of(const Pixels& canvas, const leaven_frame& frame, uint32_t layer) {
  return canvas.part({0, layer * frame.source_height, frame.source_width, frame.source_height});
}

uint32_t output_for(const leaven_pack& pack, uint32_t asset, const char* layer) {
  return layer == nullptr ? main_output(pack, asset) : leaven_find_output(&pack, asset, layer);
}

void set_anchor(leaven_frame& frame, const leaven_pack& pack, uint32_t asset, const leaven_value* exports) {
  frame.anchor_x = frame.anchor_y = 0.5F;
  const uint32_t anchor = leaven_find_export(&pack, asset, "anchor");
  if (anchor == LEAVEN_NO_INDEX || leaven_export(&pack, asset, anchor).kind != LEAVEN_EXPORT_POINT) return;
  const leaven_asset_info declared = leaven_asset(&pack, asset);
  frame.anchor_x = exports[anchor].value[0] / static_cast<float>(declared.width);
  frame.anchor_y = exports[anchor].value[1] / static_cast<float>(declared.height);
}

}  // namespace

Collector::Collector(AtlasJob& job)
    : job_(job),
      atlas_(job.atlas),
      options_(job.context.options),
      desks_(atlas_.heap),
      layers_(atlas_.heap),
      hashes_(atlas_.heap) {}

Collector::~Collector() {
  for (Desk& desk : desks_) release_pixels(atlas_.heap, desk.canvas);
  for (Pixels& layer : layers_) release_pixels(atlas_.heap, layer);
}

Collector::Cutout Collector::take(uint32_t frame) {
  if (frame == first_ + hashes_.size() && !collect_batch(frame)) return {};
  for (uint32_t i = 0; i < desks_.size(); ++i) {
    if (desks_[i].failed_frame != frame) continue;
    job_.blame(atlas_.listed[frame].item, job_.context.workers[i]->error());
    return {};
  }
  return {&layers_[(frame - first_) * atlas_.layer_count], hashes_[frame - first_]};
}

bool Collector::collect_batch(uint32_t first) {
  const vm::Jobs& jobs = job_.context.options.jobs;
  const uint64_t room = std::min(kBatchBytesForWorker * jobs.workers, kMostBatchBytes);
  const uint32_t most = std::min(atlas_.listed.size() - first, kMostBatchFrames);
  uint32_t count = 0;
  for (uint64_t bytes = 0; count < most && bytes < room; ++count)
    bytes += bytes_of(atlas_.listed[first + count], atlas_.layer_count);

  for (Pixels& layer : layers_) release_pixels(atlas_.heap, layer);
  first_ = first;
  if ((first == 0 && !desks_.assign(jobs.workers, {})) || !layers_.assign(count * atlas_.layer_count, {}) ||
      !hashes_.assign(count, 0))
    return false;

  // Frames too large or too few to go round are shared out by tiles.
  const bool by_tiles = count < jobs.workers;
  options_.jobs = by_tiles ? jobs : vm::Jobs{};
  const auto work = [](void* data, uint32_t worker, uint32_t place) {
    Collector& self = *static_cast<Collector*>(data);
    self.collect(worker, self.first_ + place);
  };
  vm::for_each_item(jobs, by_tiles ? 1 : jobs.workers, count, work, this);
  return true;
}

void Collector::collect(uint32_t worker_index, uint32_t index) {
  Worker& worker = *job_.context.workers[worker_index];
  Desk& desk = desks_[worker_index];
  if (desk.failed_frame != vm::kNone) return;  // the worker keeps that error, and no later frame will be taken
  worker.error() = {};
  if (!fit_canvas(worker, desk, atlas_.listed[index]) || !expand(worker, desk, index) || !cut_out(worker, desk, index))
    desk.failed_frame = index;
  job_.context.progress.count_one();
}

bool Collector::fit_canvas(Worker& worker, Desk& desk, const leaven_frame& frame) const {
  if (bytes_of(frame, atlas_.layer_count) > options_.budget.memory) {
    return worker.error().fail(vm::Status::OverMemoryBudget, "a frame of %x% is over the memory budget of % bytes",
                               vm::digits(frame.source_width), vm::digits(frame.source_height),
                               vm::digits(options_.budget.memory));
  }
  const uint32_t height = frame.source_height * atlas_.layer_count;
  if (desk.canvas.width != frame.source_width || desk.canvas.height != height) {
    release_pixels(atlas_.heap, desk.canvas);
    desk.canvas = allocate_pixels(worker.machine().heap(), frame.source_width, height);
  }
  return desk.canvas.first != nullptr;
}

bool Collector::expand(Worker& worker, Desk& desk, uint32_t index) const {
  leaven_frame& frame = atlas_.listed[index];
  const leaven_atlas_item& item = job_.items[frame.item];
  leaven_target targets[kMaxOutputs];
  leaven_request request = {item.asset, item.seed, frame.source_width, frame.source_height,
                            targets,    0,         item.settings,      item.setting_count};

  // Settling apart from a later frame makes that frame cost the same part of its budget on whichever worker it falls.
  const bool later = frame.animation != 0 || frame.frame != 0 || frame.direction != 0;
  if (later && desk.settled_item != frame.item) {
    worker.expand(&job_.pack, request, options_);
    if (worker.error().failed()) return false;
  }
  desk.settled_item = frame.item;

  for (uint32_t layer = 0; layer < atlas_.layer_count; ++layer) {
    const char* name = job_.options.layers == nullptr ? nullptr : job_.options.layers[layer];
    const uint32_t output = output_for(job_.pack, item.asset, name);
    const Pixels pixels = layer_of(desk.canvas, frame, layer);
    if (output != LEAVEN_NO_INDEX) {
      targets[request.target_count++] = {output, LEAVEN_FORMAT_RGBA8, pixels.first};
    } else {
      const bool normal = name != nullptr && std::strcmp(name, "normal") == 0;
      std::fill(pixels.first, pixels.row(pixels.height), normal ? kFlatNormal : 0);
    }
  }

  const OwnedAtlas::Item& entry = atlas_.items[frame.item];
  leaven_value passing[kMaxExports];
  request.exports = index == atlas_.clips[entry.first_clip] ? atlas_.exports.begin() + entry.first_export : passing;
  request.animation = frame.animation;
  request.frame = frame.frame;
  request.direction = frame.direction;
  worker.expand(&job_.pack, request, options_, later);
  if (worker.error().failed()) return false;
  set_anchor(frame, job_.pack, item.asset, request.exports);
  return true;
}

bool Collector::cut_out(Worker& worker, const Desk& desk, uint32_t index) {
  leaven_frame& frame = atlas_.listed[index];
  bool opaque[kMaxOutputs];
  Rectangle kept;
  if (job_.has(LEAVEN_ATLAS_NO_TRIM)) kept = {0, 0, frame.source_width, frame.source_height};
  for (uint32_t layer = 0; layer < atlas_.layer_count; ++layer) {
    const Pixels pixels = layer_of(desk.canvas, frame, layer);
    opaque[layer] = is_opaque(pixels);
    if (layer == 0 || !opaque[layer]) kept = widened_to_visible(kept, pixels);
  }
  if (kept.width == 0) kept = {0, 0, 1, 1};  // engines cannot take an empty rectangle
  frame.offset_x = kept.x;
  frame.offset_y = kept.y;
  frame.width = kept.width;
  frame.height = kept.height;

  uint64_t& hash = hashes_[index - first_];
  for (uint32_t layer = 0; layer < atlas_.layer_count; ++layer) {
    const Pixels from = layer_of(desk.canvas, frame, layer).part(kept);
    Pixels& to = layers_[(index - first_) * atlas_.layer_count + layer];
    to = allocate_pixels(worker.machine().heap(), kept.width, kept.height);
    if (to.first == nullptr) return false;
    if (opaque[layer] || job_.has(LEAVEN_ATLAS_NO_BLEED)) {
      copy_with_extrusion(from, to, 0);
    } else {
      copy_with_bleed(from, to);
    }
    hash = hash_pixels(hash, to);
  }
  return true;
}

}  // namespace leaven::runtime
