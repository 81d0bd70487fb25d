// Ottosson, "A perceptual color space for image processing", 2020. A colour that sRGB lacks is clipped.
#include "vm/call.hpp"

namespace leaven::vm {

Value build_oklch(Call& call) {
  constexpr float kToCones[3][2] = {
      {0.39633778F, 0.21580376F}, {-0.10556135F, -0.06385417F}, {-0.08948418F, -1.2914855F}};
  constexpr float kToLinear[3][3] = {{4.0767417F, -3.3077116F, 0.23096993F},
                                     {-1.268438F, 2.6097574F, -0.3413194F},
                                     {-0.00419609F, -0.7034186F, 1.7076147F}};
  const auto [lightness, chroma, hue] = call.arguments(params::of_oklch);
  const Vector tint = rotate({chroma.scalar(), 0}, hue.scalar());
  Color color = {{0, 0, 0}, 1, false};
  for (int cone = 0; cone < 3; ++cone) {
    const Scalar response = pow(lightness.scalar() + tint.x * kToCones[cone][0] + tint.y * kToCones[cone][1], 3);
    for (int c = 0; c < 3; ++c) color.rgb[c] = color.rgb[c] + response * kToLinear[c][cone];
  }
  return call.give(map_rgb(color, [](Scalar linear) { return pointwise(kernel::to_srgb, linear); }));
}

}  // namespace leaven::vm
