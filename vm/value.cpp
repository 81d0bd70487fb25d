#include "vm/value.hpp"

namespace leaven::vm {

Value Store::reserve(Tag tag, uint32_t count) {
  if (count > kMaxValues - items_.size()) {
    heap_.error.fail(Status::OverMemoryBudget, "the recipe makes more than % values", digits(kMaxValues));
  }
  graph_.add_effort(count / 4);
  const Value value = {tag, 0, 0, {}, items_.size(), count};
  return !heap_.error.failed() && items_.extend(count, {}) ? value : Value{};
}

Value Store::compound(Tag tag, const Value* items, uint32_t count) {
  const Value value = reserve(tag, count);
  for (uint32_t i = 0; i < value.count; ++i) item(value, i) = items[i];
  return value;
}

Value Store::copy(const Value& of) {
  Value value = reserve(of.tag, of.count);
  value.sources = of.sources;
  for (uint32_t i = 0; i < value.count; ++i) item(value, i) = item(of, i);
  return value;
}

Value Store::field(const Value& of, uint32_t id) const {
  const uint32_t channel = id - static_cast<uint32_t>(Field::r);
  if (of.is_image() && channel < 4) return make(channel == 3 ? color(of).alpha : color(of).rgb[channel]);
  const uint32_t axis = id - static_cast<uint32_t>(Field::x);
  if (of.tag == Tag::List && of.count >= 2 && axis < 2) return item(of, axis);
  if (of.tag == Tag::List && of.count >= 3 && id == static_cast<uint32_t>(Field::z)) return item(of, 2);
  graph_.add_effort(of.count / 16);
  for (uint32_t i = 0; i < of.count && (of.tag == Tag::Record || of.tag == Tag::Part); ++i) {
    if (item(of, i).field == id) return item(of, i);
  }
  return {};
}

Value Store::make(const Color& color) {
  if (color.grey) return make(color.rgb[0]);
  const Value channels[4] = {make(color.rgb[0]), make(color.rgb[1]), make(color.rgb[2]), make(color.alpha)};
  return compound(Tag::Color, channels, 4);
}

Color Store::color(const Value& image) const {
  if (image.tag != Tag::Color) return Color::of(scalar(image));
  return {{scalar(item(image, 0)), scalar(item(image, 1)), scalar(item(image, 2))}, scalar(item(image, 3)), false};
}

}  // namespace leaven::vm
