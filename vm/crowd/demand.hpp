// The most that a crowd's members can ask of a step, whatever triggers fire. It sizes the grid and bounds the work.
#pragma once

#include "vm/crowd/grid.hpp"

namespace leaven::vm::crowd {

class Demand {
 public:
  // False, with the blueprint's error set, if finding it would take more than `work`.
  bool measure(Blueprint& blueprint, uint64_t work);

  [[nodiscard]] const float* usual_ranges() const { return usual_; }
  [[nodiscard]] float widest() const { return widest_; }

  // Of the step for which the grid is sorted.
  [[nodiscard]] uint64_t work(const Blueprint& blueprint, const Grid& grid) const;

 private:
  // The searches of one group by all members.
  struct Searches {
    uint64_t count = 0;
    float range = 0;
  };

  void add_member(const Blueprint& blueprint, const Agent& agent, uint64_t copies);
  void add_conduct(const Blueprint& blueprint, uint32_t conduct, uint64_t copies);
  void add_searches(const Blueprint& blueprint, uint32_t name, const Behaviour& behaviour, uint64_t copies);

  Searches near_[kMaxCast];  // for neighbours
  Searches far_[kMaxCast];   // for the nearest, as a target
  float usual_[kMaxCast] = {};
  float widest_ = 0;
  float fastest_ = 0;
  uint64_t visits_ = 0;  // to behaviours, walls and the like
};

}  // namespace leaven::vm::crowd
