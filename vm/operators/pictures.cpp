// Pictures and palettes that the compiler has embedded. The verifier has checked their bytes.
#include "vm/operators/pictures.hpp"

#include "formats/picture_data.hpp"
#include "vm/call.hpp"
#include "vm/kernels/kernels.hpp"
#include "vm/raster/resample.hpp"

namespace leaven::vm {
namespace {

const Kernel kPicture = {
    .role = Role::Positional, .traits = kBounded | kOfPayload, .cost = 40, .run = LEAVEN_ANY_SIMD(run_picture)};

Bytes bytes_of(const Call& call) {
  const Value bytes = call.argument(0).value();
  const uint8_t* first = call.graph().tables().payload + bytes.first;
  return {first, first + bytes.count};
}

PictureData data_of(const Call& call) { return PictureData::read(bytes_of(call)); }

Scalar unpacked(Graph& graph, Bytes bytes, uint32_t channel, bool whole_values) {
  const auto offset = static_cast<uint32_t>(bytes.begin - graph.tables().payload);
  return make_node(
      graph, kPicture,
      {static_cast<uint32_t>(bytes.size()), {static_cast<int32_t>(channel), whole_values ? 1 : 0}, {}, offset});
}

template <class Channel>
Color color_from(const PictureData& data, Channel channel) {
  if (data.channels == 1) return Color::of(channel(0));
  return {{channel(0), channel(1), channel(2)}, data.channels == 4 ? channel(3) : 1, false};
}

}  // namespace

Color embedded_image(Graph& graph, Bytes bytes) {
  const PictureData data = PictureData::read(bytes);
  const Color color = color_from(data, [&](uint32_t channel) { return unpacked(graph, bytes, channel, false); });
  return stretch(graph, color, {data.width, data.height, true});
}

Value build_image(Call& call) { return call.give(embedded_image(call.graph(), bytes_of(call))); }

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
  const Scalar index =
      stretch(call.graph(), unpacked(call.graph(), bytes_of(call), 0, true), {data.width, data.height, true}, true);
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
