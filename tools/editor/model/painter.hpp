// Runs a variant once, and then renders any of its outputs at any size.
#pragma once

#include "formats/files/picture.hpp"
#include "tools/editor/model/build.hpp"
#include "tools/editor/model/plane_cache.hpp"

#include <atomic>

namespace leaven::editor {

// RGBA in 8 bits, and its halvings.
struct Image {
  explicit Image(Picture picture, bool is_sprite = false);

  [[nodiscard]] const Picture& picture() const { return levels[0]; }

  std::vector<Picture> levels;
  bool sprite = false;  // it does not wrap, and its pixels are meant to show
};

using SharedImage = std::shared_ptr<const Image>;

struct Moment {
  uint32_t animation = 0;
  uint32_t frame = 0;
  uint32_t direction = 0;

  bool operator==(const Moment&) const = default;
};

// Budgets that allow a picture of 4096 pixels a side.
leaven_options roomy_options();

// Serves one thread.
class Painter {
 public:
  Painter(uint32_t threads, bool reuses);

  // While this is not null, its turning true cancels the work in hand.
  void watch(const std::atomic<bool>* stale) { stale_ = stale; }

  // These say whether they finished. The build must outlive the painting. A moment that the asset lacks gives its
  // nearest.
  bool run(const Build& build, Moment moment = {});
  bool paint(std::span<const uint32_t> outputs, uint32_t width, std::vector<Picture>& pictures);
  bool paint_as_stored(uint32_t output, uint32_t width, Picture& picture);  // grey stays one channel
  bool paint_lit(bool sphere, uint32_t width, Picture& picture);

  // The value of an output that is the same at every pixel, as it would be written, or else nothing.
  [[nodiscard]] std::string flat_value(uint32_t output) const;

  [[nodiscard]] const leaven_error& error() const { return error_; }
  [[nodiscard]] const PlaneCache& cache() const { return cache_; }

 private:
  bool fill(std::span<const uint32_t> outputs, std::span<Picture> pictures);
  [[nodiscard]] Picture blank(uint32_t width, uint32_t channels, uint32_t depth) const;

  Pool pool_;
  Context context_;
  PlaneCache cache_;
  bool reuses_;
  const std::atomic<bool>* stale_ = nullptr;
  const Build* build_ = nullptr;
  leaven_error error_ = {};
};

}  // namespace leaven::editor
