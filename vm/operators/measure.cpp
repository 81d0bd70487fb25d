// Numbers from rasters. They are measured at one small size, so a seed picks the same variant at every output size.
#include "vm/call.hpp"

namespace leaven::vm {
namespace {

struct Summary {
  float average = 0;
  float highest = -kUnlimited;
};

Summary measure(Call& call) {
  const Scalar source = call.argument(0).scalar();
  if (source.constant()) return {source.number(), source.number()};

  Array<float> pixels(call.workshop().heap);
  if (!measure_pixels(call, Color::of(source), 1, pixels)) return {};

  Summary summary;
  double sum = 0;
  for (const float pixel : pixels) {
    sum += pixel;
    summary.highest = pixel > summary.highest ? pixel : summary.highest;
  }
  summary.average = static_cast<float>(sum / pixels.size());
  return summary;
}

}  // namespace

bool measure_pixels(Call& call, const Color& image, uint8_t channels, Array<float>& pixels) {
  const Size asset = call.declared();
  const uint32_t longer = asset.width > asset.height ? asset.width : asset.height;
  const uint32_t width = (asset.width * kMeasureSide + longer - 1) / longer;
  const uint32_t height = (asset.height * kMeasureSide + longer - 1) / longer;
  if (!pixels.assign(width * height * channels, 0)) return false;

  const Sink sink = {
      {image.rgb[0].term, image.rgb[1].term, image.rgb[2].term, image.alpha.term},
      {reinterpret_cast<uint8_t*>(pixels.begin()), sizeof(float) * width * channels, SampleType::F32, channels}};
  Domain domain = canvas(width, height);
  domain.aspect = canvas(asset.width, asset.height).aspect;  // rounding the sides must not change the shapes
  return call.workshop().render(domain, &sink, 1);
}

Value build_average(Call& call) { return Call::give(measure(call).average); }
Value build_highest(Call& call) { return Call::give(measure(call).highest); }

}  // namespace leaven::vm
