// Where the members of a group start.
#include "tests/support/crowds.hpp"

#include <numeric>

namespace leaven::test {
namespace {

TEST(Placement, DensityGivesTheCount) {
  const auto count = [](const std::string& within) {
    return LiveCrowd("arena(30, 20)\ngroup all(density: 0.5" + within + ") { halt() }").size();
  };
  EXPECT_EQ(count(""), 300);
  EXPECT_EQ(count(", within: area([12, 9], [2, 5])"), 20);
  EXPECT_EQ(count(", within: spot([9, 9], 6)"), 57);                      // 36 pi / 2
  EXPECT_EQ(count(", within: fence([[5, 5], [13, 11]], width: 4)"), 26);  // (40 + 4 pi) / 2
}

TEST(Placement, PointsAreUsedInTurnAndABodysPositionWins) {
  const LiveCrowd crowd("arena(9, 9)\ngroup all(5, at: [[1, 2], [3, 4]]) { member odd { body(position: [7, 7]) } }");
  const Place expected[] = {{7, 7}, {3, 4}, {1, 2}, {3, 4}, {1, 2}};
  ASSERT_EQ(crowd.size(), 5);
  for (uint32_t i = 0; i < 5; ++i) EXPECT_EQ(crowd.position(i), expected[i]);
}

// An obstacle of the zone's shape, in a crowd of its own, tells which cells of a grid lie wholly in the zone.
TEST(Placement, EachKindOfZoneIsFilledEvenly) {
  for (const std::string zone : {"area([2, 3], [17, 12])", "spot([10, 10], 8)", "fence([[5, 5], [15, 12]], width: 7)",
                                 "fence([[4, 4], [15, 4], [15, 15], [4, 5], [4, 15]], width: 7)"}) {
    SCOPED_TRACE(zone);
    const LiveCrowd cells("arena(20, 20)\nobstacle(" + zone + R"()
      group probes(400) { i -> body(position: [i - 20 * floor(i / 20) + 0.5, floor(i / 20) + 0.5], diameter: 0.001) })");
    const LiveCrowd crowd("arena(20, 20)\ngroup all(40000, within: " + zone + ") { body(diameter: 0.001) }");
    std::vector<int> counts(400);
    for (uint32_t i = 0; i < crowd.size(); ++i)
      ++counts.at(20 * int(crowd.position(i).imag()) + int(crowd.position(i).real()));
    std::vector<int> inside;
    for (uint32_t cell = 0; cell < 400; ++cell) {
      if (cells.clearance(cell) > 0.71) EXPECT_EQ(counts[cell], 0) << cell;
      if (cells.clearance(cell) < -0.71) inside.push_back(counts[cell]);
    }
    ASSERT_GT(inside.size(), 50);
    const double mean = std::accumulate(inside.begin(), inside.end(), 0.0) / double(inside.size());
    EXPECT_THAT(inside, testing::Each(testing::AllOf(testing::Gt(mean - 4.5 * std::sqrt(mean)),
                                                     testing::Lt(mean + 4.5 * std::sqrt(mean)))));
  }
}

TEST(Placement, MembersStartClearOfOneAnotherAndOfObstacles) {
  for (const std::string edges : {"open", "walled", "wrapping"}) {
    for (uint64_t seed = 0; seed < 5; ++seed) {
      const LiveCrowd crowd("arena(14, 10, edges: " + edges + R"()
        obstacle(spot([0.5, 5], 2))
        obstacle(area([5, -1.5], [8, 2]))
        obstacle(fence([[9, 9.9], [13.9, 4]]))
        group guards(at: [[7, 5], [11, 2]]) { body(diameter: 1.5) }
        group corner(8, within: spot([14, 10], 3)) { halt() }
        group all(115) { body(diameter: 0.3..0.7) })",
                            seed);
      EXPECT_GE(crowd.least_gap(), -1e-5) << edges;
      EXPECT_GE(crowd.least_clearance(), -1e-5) << edges;
    }
  }
}

TEST(Placement, AZoneOverASeamIsFilledRightAcrossIt) {
  const LiveCrowd crowd("arena(20, 20, edges: wrapping)\ngroup all(150, within: spot([0, 0], 5)) { halt() }");
  int astride = 0;
  for (uint32_t i = 0; i < crowd.size(); ++i) {
    const Place out = crowd.offset(0, crowd.position(i));
    EXPECT_LE(std::abs(out), 5.001);
    astride += std::min(std::abs(out.real()), std::abs(out.imag())) < 0.25 ? 1 : 0;
  }
  EXPECT_GT(astride, 10);  // an eighth of the zone
  EXPECT_GE(crowd.least_gap(), -1e-5);
}

TEST(Placement, AZoneHoldsTwoFifthsOfItsAreaAndAFullerOneStillTakesAll) {
  EXPECT_GE(LiveCrowd("arena(10, 10)\ngroup all(204) { halt() }").least_gap(), -1e-5);

  const LiveCrowd crush("arena(10, 10)\nobstacle(spot([5, 5], 1))\ngroup all(300, within: spot([5, 5], 3)) { halt() }");
  ASSERT_EQ(crush.size(), 300);
  EXPECT_GE(crush.least_clearance(), -1e-5);
  for (uint32_t i = 0; i < 300; ++i) EXPECT_LE(std::abs(crush.position(i) - Place(5, 5)), 3.001);
}

}  // namespace
}  // namespace leaven::test
