// What holds at every step, whatever the recipe.
#include "tests/support/crowds.hpp"

namespace leaven::test {
namespace {

// Each seed draws its own bodies and behaviours. The test supplies the functions that give their values.
constexpr const char* kAnyBehaviours = R"(
  fn aimed(aim) {
    if chance(0.15) { seek(aim, weight: weight(), range: reach(), view: 0deg..360deg) }
    if chance(0.15) { flee(aim, weight: weight()) }
    if chance(0.15) { moth_seek(aim, weight: weight(), radius: reach()) }
    if chance(0.15) { moth_flee(aim, weight: weight(), radius: reach()) }
    if chance(0.15) { arrive(aim, weight: weight(), radius: reach(), slowing: reach()) }
    if chance(0.15) { pursue(aim, weight: weight(), lead: lead()) }
    if chance(0.15) { evade(aim, weight: weight(), lead: lead()) }
  }
  fn unaimed() {
    if chance(0.3) { separate(range: reach(), weight: weight()) }
    if chance(0.3) { align(range: reach(), weight: weight()) }
    if chance(0.3) { cohere(range: reach(), weight: weight()) }
    if chance(0.3) { dodge(range: reach(), weight: weight(), lead: lead(), margin: reach()) }
    if chance(0.3) { avoid(weight: weight()) }
    if chance(0.2) { avoid(weight: weight(), feeler: reach(), margin: reach()) }
    if chance(0.3) { wander(speed: reach(), weight: weight(), turn: reach(), period: lead()) }
    if chance(0.2) { follow([point(), point(), point()], weight: weight(), radius: reach(), loop: true) }
    if chance(0.2) { halt(weight()) }
  }
  fn conduct(others) {
    if chance(0.3) { combine(priority) } else if chance(0.3) { combine(linear) }
    aimed(point())
    aimed(others)
    unaimed()
  })";

TEST(MotionLimits, SpeedAndForceStayWithinTheBodysLimits) {
  const Bytecode bytecode = compile(std::string(kAnyBehaviours) + R"(
    fn weight() { 0.1..5 }
    fn reach() { 0.1..8 }
    fn lead() { 0.1..3 }
    fn point() { [0..10, 0..10] }
    crowd it {
      arena(10, 10, rate: pick(5, 30, 120))
      obstacle(spot([5, 5], 1))
      group all(20) {
        body(mass: 1..200, max_force: 1..500, max_speed: 0.5..6, min_speed: pick(0, 0..7), speed: 0..8)
        body(response: 0.01..1)
        conduct(all)
      }
    })");
  for (uint64_t seed = 0; seed < sweep(500, 20); ++seed) {
    SCOPED_TRACE(seed);
    LiveCrowd crowd(bytecode, seed);
    for (int step = 0; step < 150; ++step) {
      Place before[20];
      for (uint32_t i = 0; i < 20; ++i) before[i] = crowd.velocity(i);
      crowd.step();
      for (uint32_t i = 0; i < 20; ++i) {
        const leaven_body body = crowd->body(i);
        ASSERT_LE(crowd.speed(i), body.max_speed * 1.00001);
        ASSERT_GE(crowd.speed(i), std::min(body.min_speed, body.max_speed) * 0.99999);
        ASSERT_LE(std::abs(crowd.velocity(i) - before[i]),
                  body.max_force / body.mass / crowd.state().rate * 1.001 + 1e-5);
      }
    }
  }
}

// A computed value is clamped, so 1e30 stands for the upper end of each parameter and 0 for the lower.
TEST(MotionLimits, TheEndsOfEveryParameterGiveFiniteMotion) {
  for (const std::string options : {"edges: open", "edges: walled", "edges: wrapping", "edges: open, collide: true",
                                    "edges: walled, collide: true", "edges: wrapping, collide: true"}) {
    const Bytecode bytecode = compile(std::string(kAnyBehaviours) + R"(
      fn reach() { pick(0, 1e-30, 1, 1e30) * (1..1.1) }
      fn weight() { reach() }
      fn lead() { reach() }
      fn point() { [reach() * pick(-1, 1), reach() * pick(-1, 1)] }
      crowd it {
        arena(reach(), reach(), rate: reach(), )" +
                                      options + R"()
        obstacle(spot(point(), reach()))
        obstacle(area(point(), point()))
        obstacle(fence([point(), point(), point()], width: reach()))
        group all(12, within: fence([point(), point(), point()], width: reach())) {
          if chance(0.5) { body(position: point()) }
          body(heading: reach(), speed: reach(), diameter: reach(), mass: reach(), max_force: reach())
          body(max_speed: reach(), min_speed: reach(), response: reach())
          conduct(all)
        }
      })");
    for (uint64_t seed = 0; seed < sweep(2000, 60); ++seed) {
      LiveCrowd crowd(bytecode, seed);
      for (int step = 0; step < 4; ++step) {
        crowd.step(1 + 3 * step);
        for (const float number : crowd.motion()) ASSERT_TRUE(std::isfinite(number)) << options << " " << seed;
        for (uint32_t i = 0; i < crowd.size(); ++i)
          ASSERT_LE(crowd.speed(i), crowd->body(i).max_speed * 1.001 + 1e-9) << options << " " << seed;
      }
    }
  }
}

}  // namespace
}  // namespace leaven::test
