// The grid of a crowd, and the sums that its lanes take, against a search of every pair.
#include "runtime/internal.hpp"
#include "tests/support/support.hpp"
#include "vm/crowd/grid.hpp"

#include <cmath>
#include <complex>
#include <random>

namespace leaven::test {
namespace {

namespace crowd = vm::crowd;

// Two groups, strewn evenly, in clumps, on a lattice whose spacing is the range, or beyond an open arena.
class Strewn {
 public:
  explicit Strewn(uint32_t seed) : dice_(seed), blueprint_(runtime::allocator_or_default(nullptr)), grid_(blueprint_) {
    const float side = std::pow(10.0F, from(-1, 4));
    blueprint_.arena = {{side, side * std::pow(10.0F, from(-1.5F, 1))}, 30, 0, crowd::Edges(seed % 3)};
    range_ = side * std::pow(10.0F, from(-2.5F, 0.3F));
    std::vector<crowd::Vec> positions;
    for (const uint32_t count : {uint32_t(dice_() % 200), uint32_t(dice_() % 30)}) {
      blueprint_.groups.push({0, blueprint_.agents.size(), count});
      for (uint32_t i = 0; i < count; ++i) {
        const crowd::Vec facing = crowd::direction_at(from(0, 1));
        positions.push_back(blueprint_.arena.confined(somewhere(seed / 3 % 4), 0));
        blueprint_.agents.push({positions.back(), facing * from(0, 9), facing});
      }
    }
    const float usual[] = {range_ * from(0.2F, 3), range_};
    EXPECT_TRUE(grid_.prepare(usual));
    grid_.sort(positions.data());
    grid_.fill(blueprint_.agents.begin(), {0, blueprint_.agents.size()});
  }

  [[nodiscard]] const crowd::Blueprint& blueprint() const { return blueprint_; }
  [[nodiscard]] const crowd::Grid& grid() const { return grid_; }
  [[nodiscard]] float range() const { return range_; }

  // In order of member.
  [[nodiscard]] std::vector<std::pair<uint32_t, crowd::Vec>> all_near(uint32_t group, crowd::Vec center) const {
    std::vector<std::pair<uint32_t, crowd::Vec>> found;
    const crowd::Group& among = blueprint_.groups[group];
    for (uint32_t member = among.first; member < among.first + among.count; ++member) {
      crowd::Vec way = blueprint_.agents[member].position - center;
      if (blueprint_.arena.edges == crowd::Edges::Wrapping)
        way = {std::remainder(way.x, blueprint_.arena.size.x), std::remainder(way.y, blueprint_.arena.size.y)};
      if (crowd::length(way) < range_) found.emplace_back(member, way);
    }
    return found;
  }

 private:
  float from(float low, float high) { return low + (high - low) * float(dice_() >> 8) / (1 << 24); }

  crowd::Vec somewhere(uint32_t layout) {
    const crowd::Vec size = blueprint_.arena.size;
    const auto whole = [&] { return float(int(dice_() % 9) - 4); };
    if (layout == 1) return crowd::Vec{from(-1, 1), from(-1, 1)} * range_;
    if (layout == 2) return crowd::Vec{whole(), whole()} * range_;
    return layout == 3 ? crowd::Vec{from(-3, 4) * size.x, from(-3, 4) * size.y}
                       : crowd::Vec{from(0, size.x), from(0, size.y)};
  }

  std::mt19937 dice_;
  crowd::Blueprint blueprint_;
  crowd::Grid grid_;
  float range_;
};

TEST(Neighbours, TheGridFindsWhatBruteForceDoesWithinItsStatedCost) {
  size_t pairs = 0;
  for (uint32_t seed = 0; seed < sweep(3000, 120); ++seed) {
    const Strewn strewn(seed);
    for (const crowd::Agent& agent : strewn.blueprint().agents) {
      for (const uint32_t group : {0, 1}) {
        std::vector<uint32_t> found;
        std::vector<uint32_t> expected;
        uint64_t read = 0;
        strewn.grid().for_near(group, agent.position, strewn.range(), [&](uint32_t slot, crowd::Vec, float) {
          found.push_back(strewn.grid().bystanders().member[slot]);
        });
        strewn.grid().for_runs(group, agent.position, strewn.range(),
                               [&](vm::Slots run) { read += run.end - run.first; });
        for (const auto& near : strewn.all_near(group, agent.position)) expected.push_back(near.first);
        std::sort(found.begin(), found.end());
        ASSERT_EQ(found, expected) << "seed " << seed;
        ASSERT_LE(read, strewn.grid().cost(group, strewn.range())) << "seed " << seed;
        pairs += found.size();
      }
    }
  }
  EXPECT_GT(pairs, 100000);
}

// One step from rest with `cohere` alone shows the mean offset of just those that the lanes saw.
TEST(Neighbours, AFlockSeesWhatBruteForceDoes) {
  for (const char* edges : {"open", "wrapping"}) {
    const Pack pack(compile(std::string("crowd c { arena(30, 20, rate: 1, edges: ") + edges +
                            ")\ngroup a(300) { body(mass: 1, max_force: 1); cohere(2.5, view: 240deg, of: [a, b]) }"
                            "\ngroup b(40) { halt() } }"));
    for (const leaven_simd simd : available_simd()) {
      Context context({.simd = simd});
      Crowd flock(context, pack, {0, 5});
      const std::vector<float> at(flock.state().positions, flock.state().positions + 680);
      const std::vector<float> headings(flock.state().headings, flock.state().headings + 300);
      flock.step();
      for (size_t i = 0; i < 300; ++i) {
        std::complex<double> sum;
        int seen = 0;
        for (size_t j = 0; j < 340; ++j) {
          std::complex<double> way(at[2 * j] - at[2 * i], at[2 * j + 1] - at[2 * i + 1]);
          if (edges[0] == 'w') way = {std::remainder(way.real(), 30), std::remainder(way.imag(), 20)};
          const double aside = std::remainder(std::arg(way) * 180 / M_PI - headings[i], 360);
          if (j == i || std::abs(way) >= 2.5 || std::abs(aside) > 120) continue;
          sum += way;
          ++seen;
        }
        const leaven_body body = flock.body(uint32_t(i));
        const std::complex<double> velocity(body.velocity[0], body.velocity[1]);
        ASSERT_LT(std::abs(velocity - sum / (2.5 * std::max(seen, 1))), 1e-4) << edges << simd << " member " << i;
      }
    }
  }
}

}  // namespace
}  // namespace leaven::test
