// A GIF as a player sees it. stb_image reads it, and shares no code with giflib.
#pragma once

#include "tests/support/support.hpp"

#include <stb/stb_image.h>

#include <numeric>

namespace leaven::test {

struct PlayedGif {
  explicit PlayedGif(std::span<const uint8_t> file) {
    int* milliseconds = nullptr;
    int count = 0;
    int channels = 0;
    uint8_t* pixels = stbi_load_gif_from_memory(file.data(), static_cast<int>(file.size()), &milliseconds, &width,
                                                &height, &count, &channels, 4);
    if (pixels == nullptr) throw Failure(stbi_failure_reason());
    const ptrdiff_t size = ptrdiff_t{4} * width * height;
    for (int i = 0; i < count; ++i) {
      frames.emplace_back(pixels + i * size, pixels + (i + 1) * size);
      delays.push_back(milliseconds[i] / 10);
    }
    stbi_image_free(pixels);
    stbi_image_free(milliseconds);
    repeats = std::string(file.begin(), file.end()).find(std::string("NETSCAPE2.0\3\1\0\0", 15)) != std::string::npos;
  }

  // The red of one pixel in each frame.
  [[nodiscard]] std::vector<int> reds(size_t x = 0, size_t y = 0) const {
    std::vector<int> levels;
    levels.reserve(frames.size());
    for (const Bytecode& frame : frames) levels.push_back(frame[4 * (y * width + x)]);
    return levels;
  }

  [[nodiscard]] int length() const { return std::accumulate(delays.begin(), delays.end(), 0); }

  int width = 0;
  int height = 0;
  std::vector<Bytecode> frames;
  std::vector<int> delays;
  bool repeats = false;
};

}  // namespace leaven::test
