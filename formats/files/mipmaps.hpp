#pragma once

#include "formats/files/picture.hpp"

namespace leaven {

// What the samples mean, which decides how they are averaged.
enum class Content : uint8_t {
  Data,         // as they are, each channel alone
  Normal,       // as directions, made unit again
  Srgb,         // in linear light, weighted by alpha
  LinearLight,  // weighted by alpha
};

// The levels below a picture, down to 1x1, with its channels and depth. All but Data need RGBA.
std::vector<Picture> smaller_levels(const Picture& picture, Content content);

}  // namespace leaven
