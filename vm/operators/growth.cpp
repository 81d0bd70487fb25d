// Patterns that grow on a grid of their own, so that every output size shows the same one.
#include "formats/life_rule.hpp"
#include "vm/operators/patterns.hpp"

namespace leaven::vm {
namespace {

uint64_t step_cost(const Settings& settings, const Domain& /*domain*/) { return uint64_t{40} * settings.whole[0]; }

const Kernel kAutomaton = {.role = Role::Planar,
                           .inputs = 1,
                           .cost = 8,
                           .sweep = LEAVEN_PER_SIMD(sweep_automaton),
                           .phases = {Split::Whole},
                           .planes = 1,
                           .extra_cost = step_cost};
const Kernel kReaction = {.role = Role::Planar,
                          .inputs = 3,
                          .cost = 8,
                          .sweep = LEAVEN_PER_SIMD(sweep_reaction),
                          .phases = {Split::Whole},
                          .planes = 4,
                          .extra_cost = step_cost};

}  // namespace

Value build_automaton(Call& call) {
  const auto [source, letters, steps, cells] = call.arguments(params::of_automaton);
  LifeRule rule;
  for (uint32_t i = 0; i < letters.size(); ++i)
    rule.read(static_cast<int>(clamp(letters[i].number(), 0, 255).number()));
  if (!rule.valid()) return call.refuse(kRuleAdvice);
  const Scalar alive = make_node(call.graph(), kAutomaton, {0, {steps.whole(), rule.bits()}}, source.scalar());
  return Call::give(stretch(call.graph(), alive, grid_size(call, cells.whole(), 0), true));
}

Value build_reaction_diffusion(Call& call) {
  const auto [source, feed, kill, steps, cells] = call.arguments(params::of_reaction_diffusion);
  const Scalar growth =
      make_node(call.graph(), kReaction, {0, {steps.whole()}}, source.scalar(), feed.scalar(), kill.scalar());
  const float half_cell = 0.5F / cells.number();  // enough to hide the grid
  return Call::give(
      blur(call.graph(), stretch(call.graph(), growth, grid_size(call, cells.whole(), 0)), half_cell, half_cell));
}

}  // namespace leaven::vm
