// Whether a sprite hangs together, and stays on its canvas.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace leaven::test {

struct Silhouette {
  int pieces = 0;
  bool cut_off = false;
};

// Pixels that are more than half opaque join where they share a side.
inline Silhouette silhouette_of(std::vector<uint8_t> rgba, int width, int height) {
  Silhouette found;
  std::vector<int> waiting;
  uint8_t* alpha = rgba.data() + 3;
  const auto visit = [&](int at) {
    if (std::exchange(alpha[size_t(4) * at], 0) > 128) waiting.push_back(at);
  };
  for (int start = 0; start < width * height; ++start) {
    if (alpha[size_t(4) * start] <= 128) continue;
    ++found.pieces;
    for (visit(start); !waiting.empty();) {
      const int at = waiting.back();
      waiting.pop_back();
      if (at % width == 0 || at % width == width - 1 || at < width || at >= width * (height - 1)) {
        found.cut_off = true;
        continue;
      }
      for (const int step : {-1, 1, -width, width}) visit(at + step);
    }
  }
  return found;
}

}  // namespace leaven::test
