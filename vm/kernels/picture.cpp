// Unpacks one channel of an embedded picture.
#include "formats/picture_data.hpp"
#include "vm/kernels/kernels.hpp"

namespace leaven::vm {
namespace {

static_assert(PictureData::kBlockWidth == kBatchWidth && PictureData::kBlockHeight == kBatchHeight);

void unpack_predicted(const PictureData& picture, uint32_t channel, const Batch& batch, float* out) {
  uint8_t block[kBatchLanes] = {};
  const size_t pixels = size_t{picture.width} * picture.height;
  const uint8_t* own = picture.samples + channel * pixels;
  const uint8_t* green = picture.follows_green(channel) ? picture.samples + pixels : nullptr;
  for (uint32_t row = 0; row < kBatchHeight && batch.y + row < picture.height; ++row) {
    size_t at = size_t{batch.y + row} * picture.width + batch.x;
    for (uint32_t x = 0; x < kBatchWidth && batch.x + x < picture.width; ++x, ++at) {
      uint8_t* value = &block[row * kBatchWidth + x];
      *value = PictureData::guess(value, 1, kBatchWidth, x, row) + own[at] + (green == nullptr ? 0 : green[at]);
    }
  }
  for (int lane = 0; lane < kBatchLanes; ++lane) out[lane] = static_cast<float>(block[lane]) / 255;
}

}  // namespace

void run_picture(const Step& step, const Batch& batch) {
  const Settings& settings = step.settings;
  const uint8_t* bytes = batch.tables.payload + settings.data;
  const PictureData picture = PictureData::read({bytes, bytes + settings.seed});
  float* out = batch.frame + step.out[0];
  if (picture.predicted) return unpack_predicted(picture, settings.whole[0], batch, out);
  for (uint32_t y = batch.y, rows = kBatchHeight; rows > 0; --rows, ++y) {
    for (uint32_t x = batch.x, columns = kBatchWidth; columns > 0; --columns, ++x, ++out) {
      const uint32_t pixel = x < picture.width && y < picture.height ? y * picture.width + x : 0;
      *out =
          settings.whole[1] != 0 ? static_cast<float>(picture.sample(pixel)) : picture.value(pixel, settings.whole[0]);
    }
  }
}

}  // namespace leaven::vm
