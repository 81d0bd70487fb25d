#include "vm/machine.hpp"

namespace leaven::vm {

bool Machine::run(const Program& program, const Variant& variant, const Options& options, uint32_t only_param) {
  heap_.error = {};
  workshop_.options = options;
  workshop_.work_spent = 0;
  workshop_.renderer.abandon();
  const bool done = still_wanted(options.progress, heap_.error) && interpreter_.run(program, variant, only_param);
  workshop_.graph.set_step_budget(options.budget.steps);  // what the caller makes of the result has a whole one
  return done;
}

bool Machine::expand(const Program& program, const Variant& variant, uint32_t width, uint32_t height,
                     const OutputTarget* targets, uint32_t target_count, const Options& options) {
  const StandardFloats floats;
  if (!run(program, variant, options, kNone)) return false;
  sinks_.truncate(0);
  for (const OutputTarget* wanted = targets; wanted != targets + target_count; ++wanted) {
    Color color = interpreter_.result(wanted->output);
    if (wanted->target.channels == 1) color = {{luminance(color)}};
    if (wanted->target.channels < 4) color.alpha = 1;
    sinks_.push({{color.rgb[0].term, color.rgb[1].term, color.rgb[2].term, color.alpha.term}, wanted->target});
  }
  if (heap_.error.failed() || (target_count == 0 && options.pace != Pace::Sliced)) return !heap_.error.failed();
  return workshop_.renderer.render(workshop_.graph, canvas(width, height), sinks_.begin(), sinks_.size(), options,
                                   workshop_.work_spent);
}

void Machine::exported(uint32_t index, float value[4]) const {
  const StandardFloats floats;
  interpreter_.exported(index, value);
}

bool Machine::param_value(const Program& program, const Variant& variant, uint32_t param, float value[4]) {
  const StandardFloats floats;
  if (!run(program, variant, {}, param)) return false;
  const Color color = interpreter_.result(0);
  for (int c = 0; c < 4; ++c) value[c] = (c == 3 ? color.alpha : color.rgb[c]).number();
  return true;
}

}  // namespace leaven::vm
