#include "vm/mesh/drawing/extents.hpp"

namespace leaven::vm::mesh {
namespace {

decltype(&one_lane::measure_extents) const kMeasure[kSimdCount] = LEAVEN_PER_SIMD(measure_extents);

template <class Choose>
float chosen(const float (&of)[kExtentGroup], Choose choose) {
  return choose(choose(choose(of[0], of[4]), choose(of[1], of[5])), choose(choose(of[2], of[6]), choose(of[3], of[7])));
}

}  // namespace

// Each level has an eighth as many groups as the one below, and at most one more.
ExtentList::ExtentList(Archive& archive, uint32_t most)
    : groups_(archive.borrow<Extents>(most / (kExtentGroup - 1) + 2 * kMostLevels).items) {}

void ExtentList::fill_group() {
  while (count_ == 0 || count_ % kExtentGroup != 0) add_nothing();
}

ExtentTree ExtentList::finish(int simd, float (&sums)[2]) {
  fill_group();
  kMeasure[simd](groups_, count_ / kExtentGroup, kTallestMeasured, sums);
  ExtentTree tree = {groups_, {}, 0};
  const auto least = [](float a, float b) { return min(a, b); };
  const auto greatest = [](float a, float b) { return max(a, b); };
  for (uint32_t first = 0, end = count_ / kExtentGroup; end - first > 1; end = count_ / kExtentGroup) {
    tree.level_starts[++tree.root_level] = end;
    for (; first < end; ++first) {
      const Extents& group = groups_[first];
      add(chosen(group.left, least), chosen(group.top, least), chosen(group.right, greatest),
          chosen(group.bottom, greatest));
    }
    fill_group();
  }
  return tree;
}

}  // namespace leaven::vm::mesh
