// Mesa's llvmpipe on one thread, as a game would drive it: buffers and shaders are made once, and each frame is one
// call.
#pragma once

#include "leaven.h"

#include <vector>

struct osmesa_context;

namespace leaven::bench {

// Draws a shape from the front, two units across, with back faces culled and each sample lit by its own normal.
class MesaPeer {
 public:
  MesaPeer(const leaven_shape& shape, uint32_t side);
  MesaPeer(const MesaPeer&) = delete;
  MesaPeer& operator=(const MesaPeer&) = delete;
  ~MesaPeer();

  // Returns once the pixels are there.
  void draw() const;

  // RGBA, with the top row first.
  [[nodiscard]] const std::vector<uint8_t>& pixels() const { return pixels_; }

 private:
  osmesa_context* context_ = nullptr;
  std::vector<uint8_t> pixels_;
  uint32_t index_count_;
};

}  // namespace leaven::bench
