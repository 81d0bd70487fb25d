#include "vm/quilting/bond.hpp"

namespace leaven::vm::quilting {
namespace {

// How many times the mean a joint's squared rise must be.
constexpr uint64_t kJointRise = 6;

// Averaged along the joint, so that a pit is not taken for one.
uint16_t rise_at(const Guide& guide, int axis, int32_t along, int32_t across, int32_t reach) {
  int32_t sum = 0;
  for (int32_t line = across - reach; line <= across + reach; ++line)
    sum +=
        guide.tones[guide.index_along(axis, along + 1, line)] - guide.tones[guide.index_along(axis, along - 1, line)];
  return static_cast<uint16_t>(std::max(sum, -sum) / (2 * reach + 1));
}

}  // namespace

bool measure_bond(const Guide& guide, int axis, int32_t patch, Array<uint16_t>& bond) {
  if (!bond.assign(guide.tones.size(), 0)) return false;
  const int32_t length = guide.size[axis];
  const int32_t reach = std::min(guide.size[1 - axis] / 64 + 1, 6);
  const int32_t margin = guide.tiles[axis] ? 0 : 1;
  uint64_t squares = 0;
  for (int32_t across = 0; across < guide.size[1 - axis]; ++across) {
    for (int32_t along = margin; along < length - margin; ++along) {
      const uint64_t rise = bond[guide.index_along(axis, along, across)] = rise_at(guide, axis, along, across, reach);
      squares += rise * rise;
    }
  }
  const auto gain = static_cast<int32_t>(4 * guide.spread());
  for (int32_t across = 0; across < guide.size[1 - axis]; ++across) {
    const auto at = [&](int32_t along) -> uint16_t& { return bond[guide.index_along(axis, along, across)]; };
    const auto is_joint = [&](int32_t along) {
      return uint64_t{at(along)} * at(along) * bond.size() > kJointRise * squares;
    };
    int32_t since = 0;
    while (since < length && !is_joint(length - 1 - since)) ++since;
    for (int32_t along = 0; along < length; ++along) {
      since = is_joint(along) ? 0 : since + 1;
      at(along) = static_cast<uint16_t>(std::min(std::min(since, 2 * patch) * gain / patch, 1023));
    }
  }
  return true;
}

}  // namespace leaven::vm::quilting
