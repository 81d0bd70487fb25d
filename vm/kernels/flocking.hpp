// The loops of a crowd that run on lanes. Their sums are integers, so neither the lanes nor the grid can change them.
#pragma once

#include "vm/kernels/kernels.hpp"

namespace leaven::vm {

inline constexpr float kWholeUnit = 32768;  // a direction, or a share of a range, as an integer
inline constexpr float kWholeSpeed = 4096;  // a metre a second

// The members at the start of a step, in the order of the grid. A lane may read past the end.
struct Bystanders {
  float* x;
  float* y;
  float* radius;
  int32_t* facing_x;
  int32_t* facing_y;
  int32_t* speed;
  uint32_t* member;
};
inline constexpr uint32_t kBystanderColumns = 7;
inline constexpr uint32_t kBystanderPadding = 8;

struct Slots {
  uint32_t first;
  uint32_t end;
};

enum FlockRule : uint8_t { kSeparate, kAlign, kCohere, kFlockRules };

// One member's look at its neighbours. A rule with a range of 0 sees none.
struct Lookout {
  float x, y;
  float facing_x, facing_y;
  float period_x, period_y;
  uint32_t member;
  float range[kFlockRules];
  float cone[kFlockRules];
};

// They wrap, as unsigned numbers do. None does over this many slots, even at the greatest speed.
inline constexpr uint32_t kSlotsInSurvey = 1024;
struct FlockSums {
  uint32_t count[kFlockRules + 1];  // the last is of those at its very place, for whom separation finds no push
  uint32_t x[kFlockRules + 1];  // of the pushes, the headings, the offsets as shares of the range, and last the speeds
  uint32_t y[kFlockRules + 1];
};

LEAVEN_DECLARE_PER_SIMD(void survey_flock(const Bystanders& all, const Slots* runs, uint32_t run_count,
                                          const Lookout& lookout, FlockSums& sums))

// Degrees from 0 to under 360. Each array has room for a whole number of lanes.
LEAVEN_DECLARE_PER_SIMD(void find_headings(const float* x, const float* y, uint32_t count, float* degrees))

}  // namespace leaven::vm
