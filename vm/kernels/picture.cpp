// Unpacks one channel of an embedded picture.
#include "formats/picture_data.hpp"
#include "vm/kernels/kernels.hpp"

namespace leaven::vm {

void run_picture(const Step& step, const Batch& batch) {
  const Settings& settings = step.settings;
  const uint8_t* bytes = batch.tables.payload + settings.data;
  const PictureData picture = PictureData::read({bytes, bytes + settings.seed});
  float* out = batch.frame + step.out[0];
  for (uint32_t y = batch.y, rows = kBatchHeight; rows > 0; --rows, ++y) {
    for (uint32_t x = batch.x, columns = kBatchWidth; columns > 0; --columns, ++x, ++out) {
      const uint32_t pixel = x < picture.width && y < picture.height ? y * picture.width + x : 0;
      *out =
          settings.whole[1] != 0 ? static_cast<float>(picture.sample(pixel)) : picture.value(pixel, settings.whole[0]);
    }
  }
}

}  // namespace leaven::vm
