#include "vm/operators/shelf.hpp"

#include "formats/hash.hpp"
#include "vm/raster/resample.hpp"

#include <bit>

namespace leaven::vm {
namespace {

// real: its sides in widths. seed: the bits of its aspect.
Domain shelved_domain(const Settings& settings, const Domain& domain) {
  const auto pixels = [](float count) {
    return static_cast<int32_t>(clamp(count + 0.99F, 2, float{kMaxSide}).number());
  };
  return {pixels(settings.real[0] * static_cast<float>(domain.width)),
          pixels(settings.real[1] * static_cast<float>(domain.height) / domain.aspect),
          std::bit_cast<float>(settings.seed)};
}

const Kernel kShelf = {.role = Role::Shelf, .inputs = 2, .source_domain = shelved_domain};

}  // namespace

int32_t Shelf::place(Scalar plane, float width, float height, float aspect) {
  const Settings settings = {std::bit_cast<uint32_t>(aspect), {}, {width, height}};
  const uint64_t hash =
      combine(combine(std::bit_cast<uint64_t>(plane.term), std::bit_cast<uint64_t>(settings.real)), settings.seed);
  const uint32_t known = index_.find(hash);
  const float* sides = known == kNone ? nullptr : entries_[known].settings.real;
  const bool same_size = sides != nullptr && sides[0] == width && sides[1] == height;  // a kernel relies on it
  if (same_size) return static_cast<int32_t>(known);
  if (entries_.push({plane.varies() ? plane : as_pixels(graph_, plane), settings})) index_.add(hash);
  return static_cast<int32_t>(entries_.size()) - 1;
}

Scalar Shelf::list() const {
  Scalar rest;
  for (uint32_t i = entries_.size(); i-- > 0;)
    rest = make_node(graph_, kShelf, entries_[i].settings, entries_[i].plane, rest);
  return rest;
}

}  // namespace leaven::vm
