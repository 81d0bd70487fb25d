#pragma once

#include "formats/files/picture.hpp"

#include <functional>

namespace leaven {

// Browsers show a shorter delay as a tenth of a second.
inline constexpr uint32_t kShortestGifDelay = 2;

struct Movie {
  std::vector<uint32_t> delays;  // one for each frame, in hundredths of a second
  bool repeats = false;

  // RGBA at 8 bits, all of one size. Each is asked for twice and used at once, so they need not all be in memory.
  std::function<const Picture&(size_t frame)> frame;
};

// All frames share one table of colours. Pixels under half alpha become clear, and the others solid. `stored`, if
// given, gets the frames as a reader sees them.
std::vector<uint8_t> encode_gif(const Movie& movie, std::vector<Picture>* stored = nullptr);

}  // namespace leaven
