// Pictures and palettes that the compiler has embedded. The verifier has checked their bytes.
#include "formats/picture_data.hpp"
#include "vm/call.hpp"
#include "vm/kernels/kernels.hpp"
#include "vm/raster/resample.hpp"

namespace leaven::vm {
namespace {

const Kernel kPicture = {.role = Role::Positional, .traits = kBounded, .cost = 40, .run = LEAVEN_ANY_SIMD(run_picture)};

PictureData data_of(const Call& call) {
  const Value bytes = call.argument(0).value();
  const uint8_t* first = call.graph().tables().payload + bytes.first;
  return PictureData::read({first, first + bytes.count});
}

Scalar unpacked(const Call& call, uint32_t channel, bool whole_values) {
  const Value bytes = call.argument(0).value();
  return make_node(call.graph(), kPicture,
                   {bytes.count, {static_cast<int32_t>(channel), whole_values ? 1 : 0}, {}, bytes.first});
}

template <class Channel>
Color color_from(const PictureData& data, Channel channel) {
  if (data.channels == 1) return Color::of(channel(0));
  return {{channel(0), channel(1), channel(2)}, data.channels == 4 ? channel(3) : 1, false};
}

}  // namespace

Value build_image(Call& call) {
  const PictureData data = data_of(call);
  const Color color = color_from(data, [&](uint32_t channel) { return unpacked(call, channel, false); });
  return call.give(stretch(call.graph(), color, {data.width, data.height, true}));
}

Value build_palette(Call& call) {
  const PictureData data = data_of(call);
  Store& store = call.workshop().store;
  const Value list = store.reserve(Tag::List, data.width);
  for (uint32_t i = 0; i < list.count; ++i) {
    const Value color = call.give(color_from(data, [&](uint32_t channel) { return Scalar(data.value(i, channel)); }));
    store.item(list, i) = color;
  }
  return list;
}

Value build_pixels(Call& call) {
  const auto [rows, colors] = call.arguments(params::of_pixels);
  const PictureData data = data_of(call);
  const Scalar index = stretch(call.graph(), unpacked(call, 0, true), {data.width, data.height, true}, true);
  if (!colors.given()) return Call::give(index);
  bool grey = true;
  for (uint32_t i = 0; i < colors.size(); ++i) grey = grey && colors[i].color().grey;
  Color art = {{}, 0, grey};
  for (uint32_t i = 0; i < colors.size(); ++i) {
    const Scalar reached = less(static_cast<float>(i), index);
    const Color color = colors[i].color();
    for (int c = 0; c < 3; ++c) art.rgb[c] = select(reached, color.rgb[c], art.rgb[c]);
    art.alpha = select(reached, color.alpha, art.alpha);
  }
  return call.give(art);
}

}  // namespace leaven::vm
