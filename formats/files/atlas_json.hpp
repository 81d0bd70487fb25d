// Describes an atlas to PixiJS, to Phaser, or as Aseprite would.
#pragma once

#include "formats/format.hpp"

#include <optional>
#include <string>
#include <vector>

namespace leaven {

enum class AtlasFormat : uint8_t { Pixi, Phaser, Aseprite };

struct AtlasDescription {
  struct Box {
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t width = 0;
    uint32_t height = 0;
  };

  struct Frame {
    uint32_t page = 0;
    Box box;
    Box source;  // the untrimmed size, and where in it the box lies
    float anchor_x = 0;
    float anchor_y = 0;
  };

  struct Variant {
    std::string asset;
    std::string seed;
    bool crisp = false;
    std::string exports;  // a JSON object
    uint32_t directions = 1;
    std::optional<uint32_t> member;  // of a population
    std::string member_seed;
  };

  // Only Phaser's format lets its frames lie on several pages.
  struct Clip {
    size_t variant = 0;
    std::string animation;  // empty for a still
    float rate = 1;
    Loop loop = Loop::Once;
    std::vector<Frame> frames;
    std::optional<uint32_t> direction;  // none if the asset has only one
    uint32_t first_frame = 0;
  };

  // What the files of a page are called: `atlas.png`, `atlas-1.png`, `atlas-1-normal.png`.
  [[nodiscard]] std::string stem(size_t page) const;
  [[nodiscard]] std::string picture_name(size_t page, size_t layer) const;

  std::string name;                 // in UTF-8
  std::vector<std::string> layers;  // the first is the page itself
  std::vector<Box> pages;
  std::vector<Variant> variants;
  std::vector<Clip> clips;  // in the order of their variants
};

struct TextFile {
  std::string name;
  std::string text;
};

// The first is the one that an engine is given.
std::vector<TextFile> encode_atlas(AtlasFormat format, const AtlasDescription& atlas);

}  // namespace leaven
