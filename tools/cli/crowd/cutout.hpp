// One picture of a look, made ready to be laid anywhere at any angle.
#pragma once

#include "tools/cli/crowd/canvas.hpp"

namespace leaven::cli {

class Cutout {
 public:
  // `anchor` is in the pixels of `drawn`, which will be shown `shown_width` pixels wide.
  Cutout(const Picture& drawn, Spot anchor, float shown_width);

  // How many texels it keeps across a picture of that width.
  static uint32_t texels_across(float shown_width);

  [[nodiscard]] size_t bytes() const { return sizeof *this + sizeof(Rgba8) * texels_.size(); }

  // Its +x is turned to `axis`.
  void paint(Picture& picture, Spot anchor, Spot axis) const;
  void paint_shadow(Picture& picture, Spot anchor, Spot axis, float opacity) const;

 private:
  template <class Tint>
  void lay(Picture& picture, Spot anchor, Spot axis, Tint tint) const;
  [[nodiscard]] Paint sample(Spot texel) const;

  std::vector<Rgba8> texels_;  // premultiplied, trimmed, and with a clear border
  int columns_ = 0;
  int rows_ = 0;
  Spot anchor_;
  float texels_in_pixel_ = 1;
};

}  // namespace leaven::cli
