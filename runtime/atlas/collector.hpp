// Expands an atlas's frames on the context's workers, a batch at a time, and trims, bleeds and hashes them.
#pragma once

#include "runtime/atlas/atlas.hpp"

namespace leaven::runtime {

class Collector {
 public:
  struct Cutout {
    Pixels* layers = nullptr;  // null on failure. Whoever keeps the pixels sets these to null
    uint64_t hash = 0;
  };

  explicit Collector(AtlasJob& job);
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  ~Collector();

  // Frames must be taken in order. Fills in the frame's size, offset and anchor. A failure shows only when its frame is
  // taken, so which one is reported does not depend on the batches.
  Cutout take(uint32_t frame);

 private:
  // What goes with each of the context's workers.
  struct Desk {
    Pixels canvas;  // the untrimmed layers, one below another
    uint32_t settled_item = vm::kNone;
    uint32_t failed_frame = vm::kNone;
  };

  bool collect_batch(uint32_t first);
  void collect(uint32_t worker_index, uint32_t index);
  bool fit_canvas(Worker& worker, Desk& desk, const leaven_frame& frame) const;
  bool expand(Worker& worker, Desk& desk, uint32_t index) const;
  bool cut_out(Worker& worker, const Desk& desk, uint32_t index);

  AtlasJob& job_;
  OwnedAtlas& atlas_;
  vm::Options options_;
  vm::Array<Desk> desks_;
  vm::Array<Pixels> layers_;  // these two are for the frames of the batch
  vm::Array<uint64_t> hashes_;
  uint32_t first_ = 0;
};

}  // namespace leaven::runtime
