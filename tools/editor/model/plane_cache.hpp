// Keeps the planes of costly steps from one rendering to the next, by their content.
//
// It adds a copy of the graph in which a node whose plane is known reads that, and one whose plane is not also writes
// it. The planes are the floats that the kernels made, so the pixels are those of a rendering without it.
#pragma once

#include "vm/call.hpp"

#include <map>
#include <memory>
#include <span>
#include <vector>

namespace leaven::editor {

class PlaneCache {
 public:
  // `embedded` is a hash of the files that the pack embeds. Says whether the rendering was finished.
  bool render(vm::Workshop& workshop, const vm::Domain& domain, std::span<const vm::Sink> sinks, uint64_t embedded);

  [[nodiscard]] size_t bytes() const { return bytes_; }

  // In the last rendering.
  [[nodiscard]] size_t reused() const { return reused_; }

 private:
  class Rewriter;

  // A node's content and its domain, and which of its outputs.
  using Key = std::pair<uint64_t, uint32_t>;

  struct Plane {
    std::unique_ptr<float[]> values;
    size_t bytes = 0;
    uint64_t last_use = 0;
    bool filled = false;
  };

  void drop_old(bool finished);

  std::map<Key, Plane> planes_;
  uint64_t renderings_ = 0;
  size_t bytes_ = 0;
  size_t reused_ = 0;
};

}  // namespace leaven::editor
