// The frame's place in time, and what moves with it.
#include "vm/call.hpp"

namespace leaven::vm {
namespace {

Value timed(float number) {
  Value value = Call::give(number);
  value.sources = kTimed;
  return value;
}

}  // namespace

Value build_progress(Call& call) { return timed(call.workshop().moment.progress); }
Value build_time(Call& call) { return timed(call.workshop().moment.seconds); }
Value build_animation(Call& call) { return timed(static_cast<float>(call.workshop().moment.animation)); }

}  // namespace leaven::vm
