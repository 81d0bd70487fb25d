// Where `scatter` puts its stamps, what each one draws, and how many it can take.
#include "tests/support/stamps.hpp"

namespace leaven::test {
namespace {

double least_distance(const SeenStamps& stamps, double aspect) {
  double least = INFINITY;
  for (auto a = stamps.begin(); a != stamps.end(); ++a) {
    for (auto b = stamps.begin(); b != a; ++b)
      least = std::min(least, (a->second.centre - b->second.centre).wrapped(aspect).length());
  }
  return least;
}

// Stamps that add up have an area in proportion to their number, wherever they lie.
TEST(ScatterLayout, GivesTheCountAskedForOrTheNearestGrid) {
  std::vector<std::pair<std::string, int>> counts = {
      {"36", 36}, {"37, layout: grid", 36}, {"15, rows: 5", 15}, {"1", 1}, {"0", 0}};
  for (const int count : {0, 1, 2, 7, 300}) {
    for (const char* layout : {"random", "poisson"})
      counts.emplace_back(fmt::format("{}, layout: {}", count, layout), count);
  }
  std::string body;
  for (size_t i = 0; i < counts.size(); ++i)
    body += fmt::format("out o{} = scatter(1, {}, size: 0.1, blend: add).height\n", i, counts[i].first);
  for (const Size size : {Size{32}, {48, 12}, {12, 48}}) {
    for (const auto& [name, image] : draw(body, size)) {
      const auto& [arguments, count] = counts[std::stoul(name.substr(1))];
      EXPECT_NEAR(area_of(image) / 0.01, count, 0.01) << arguments << " at " << size.width;
    }
  }
}

TEST(ScatterLayout, AGridHasOneStampInEachCell) {
  for (const auto& [arguments, jitter] : {std::pair("layout: grid", 0.0), {"jitter: 0", 0.0}, {"jitter: 0.5", 0.5}}) {
    const SeenStamps stamps = stamps_in(solid_stamps(std::string("count: 32, size: 0.05, ") + arguments, {96, 48}));
    std::set<std::pair<int, int>> cells;
    double farthest = 0;
    for (const auto& entry : stamps) {
      const Point in_cells = entry.second.centre * 8;
      cells.emplace(int(in_cells.x), int(in_cells.y));
      for (const double place : {in_cells.x, in_cells.y})
        farthest = std::max(farthest, std::abs(place - std::floor(place) - 0.5));
    }
    EXPECT_EQ(cells.size(), 32) << arguments;
    EXPECT_THAT(farthest, testing::AllOf(testing::Gt(0.45 * jitter - 1e-3), testing::Lt(0.5 * jitter + 1e-3)));
  }
}

TEST(ScatterLayout, StampsWithNoSizeGivenFillTheirGrid) {
  Outputs got = draw("all = scatter(u, 8, layout: grid, blend: add)\nout across = all.height", {64, 32});
  const auto ramps = [](int x, int) { return x % 16 == 0 || x % 16 == 15 ? kAny : (x % 16 + 0.5) / 16; };
  EXPECT_TRUE(matches(got["across"], ramps, 1e-4));
}

TEST(ScatterLayout, PoissonPointsKeepTheirDistanceOnTheTorus) {
  for (const Size size : {Size{80}, {160, 40}}) {
    for (const int count : {3, 60}) {
      const Bytecode bytecode = solid_stamps(fmt::format("count: {}, layout: poisson, size: 4px", count), size);
      for (uint64_t seed = 0; seed < 4; ++seed) {
        const SeenStamps stamps = stamps_in(bytecode, {.width = 0, .seed = seed});
        EXPECT_EQ(stamps.size(), count);
        EXPECT_GT(least_distance(stamps, size.aspect()), 0.7 * std::sqrt(size.aspect() / count));
      }
    }
  }
}

TEST(ScatterLayout, RandomPointsAreEvenAndMayClump) {
  const SeenStamps stamps = stamps_in(solid_stamps("count: 300, layout: random, size: 3px", {240, 120}));
  const std::vector<double> across = each_of(stamps, [](const SeenStamp& stamp) { return stamp.centre.x; });
  const std::vector<double> down = each_of(stamps, [](const SeenStamp& stamp) { return stamp.centre.y; });
  EXPECT_GT(stamps.size(), 250);
  EXPECT_LT(unevenness(across), 0.1);
  EXPECT_LT(unevenness(down, 0, 0.5), 0.1);
  EXPECT_NEAR(correlation_of(across, down), 0, 0.17);
  EXPECT_LT(least_distance(stamps, 0.5), 0.4 * std::sqrt(0.5 / 300));
}

const std::string kGrid = "count: 196, layout: grid, ";

TEST(ScatterDraws, EachStampDrawsItsOwn) {
  const SeenStamps stamps = stamps_in(solid_stamps(
      kGrid + "size: 0.03..0.04, angle: -60deg..30deg, stretch: 1.2 ~ 0.2, tint: rgb(0..1, 0.5 ~ 20%, 0)", {168}));
  ASSERT_EQ(stamps.size(), 196);
  std::vector<double> keys;
  for (const auto& entry : stamps) keys.push_back(entry.first);
  const std::vector<std::tuple<std::vector<double>, double, double>> draws = {
      {keys, 0, 1},
      {each_of(stamps, &SeenStamp::width), 0.03, 0.04},
      {each_of(stamps, &SeenStamp::angle), -pi / 3, pi / 6},
      {each_of(stamps, [](const SeenStamp& stamp) { return stamp.length / stamp.width; }), 1, 1.4},
      {each_of(stamps, [](const SeenStamp& stamp) { return stamp.color[0]; }), 0, 1},
      {each_of(stamps, [](const SeenStamp& stamp) { return stamp.color[1]; }), 0.4, 0.6}};
  for (size_t i = 0; i < draws.size(); ++i) {
    const auto& [values, low, high] = draws[i];
    EXPECT_LT(unevenness(values, low, high), 0.12) << i;
    for (size_t j = 0; j < i; ++j) EXPECT_NEAR(correlation_of(values, std::get<0>(draws[j])), 0, 0.23) << i << j;
  }
}

TEST(ScatterDraws, EveryRandomFormIsDrawnForEachStamp) {
  const auto lifts = [](const std::string& lift, const std::string& before = "") {
    return each_of(stamps_in(solid_stamps(kGrid + "size: 0.06, lift: " + lift, {70}, before)), &SeenStamp::height);
  };
  for (const auto& [lift, mean, deviation] : {std::tuple("gaussian(2, 0.5)", 2.0, 0.5),
                                              {"chance(0.2)", 0.2, 0.4},
                                              {"pick(0, 4, weights: [3, 1])", 1.0, std::sqrt(3)},
                                              {"int(1..3)", 2.0, std::sqrt(2.0 / 3)},
                                              {"2 * (0..1) + 1", 2.0, std::sqrt(1.0 / 3)}}) {
    const std::vector<double> heights = lifts(lift);
    EXPECT_NEAR(mean_of(heights) - 1, mean, 0.22 * deviation) << lift;
    EXPECT_NEAR(deviation_of(heights), deviation, 0.17 * deviation) << lift;
  }
  EXPECT_LT(deviation_of(lifts("once", "once = 0..1")), 1e-5) << "a name holds one draw";
  EXPECT_LT(deviation_of(lifts("if chance(0.5) { 1 } else { 2 }")), 1e-5) << "and so does a condition";
}

TEST(ScatterDraws, ARasterIsReadAtEachCentre) {
  const Bytecode bytecode =
      solid_stamps("count: 24, jitter: 0.3, size: 0.04 + 0.03 * u, angle: v, tint: rgb(u, v, stored.blur(0.01))",
                   {120, 80}, "stored = noise(2, seed: 1)");
  const Image stored = draw_one("noise(2, seed: 1).blur(0.01)", {120, 80});
  const SeenStamps stamps = stamps_in(bytecode);
  ASSERT_EQ(stamps.size(), 24);
  for (const auto& entry : stamps) {
    const SeenStamp& stamp = entry.second;
    EXPECT_NEAR(stamp.width, 0.04 + 0.03 * stamp.centre.x, 1e-5);
    EXPECT_NEAR(stamp.angle, stamp.centre.y * 1.5, 1e-4);
    EXPECT_NEAR(stamp.color[0], stamp.centre.x, 1e-4);
    EXPECT_NEAR(stamp.color[1], stamp.centre.y * 1.5, 1e-4);
    EXPECT_NEAR(stamp.color[2], stored.at(int(stamp.centre.x * 120), int(stamp.centre.y * 120)), 0.02);
  }
}

TEST(ScatterDraws, DensityThinsAndMovesNothing) {
  const auto kept = [](const std::string& density) {
    return stamps_in(solid_stamps("count: 196, jitter: 0.1, size: 0.055, density: " + density, {84}));
  };
  const SeenStamps all = kept("1");
  const SeenStamps some = kept("0.3");
  const SeenStamps right = kept("u > 0.5");
  EXPECT_EQ(all.size(), 196);
  EXPECT_NEAR(double(some.size()), 0.3 * 196, 20);
  EXPECT_EQ(right.size(), 98);
  EXPECT_EQ(kept("0").size(), 0);
  for (const auto& [key, stamp] : some) EXPECT_LT((all.at(key).centre - stamp.centre).length(), 1e-5);
  for (const auto& entry : right) EXPECT_GT(entry.second.centre.x, 0.5);
}

TEST(ScatterDraws, EveryOutputSizeHasTheSameStamps) {
  for (const char* layout : {"jittered, jitter: 0.2", "poisson"}) {
    const Bytecode bytecode = solid_stamps(
        fmt::format(
            "count: 40, layout: {}, size: 0.06..0.07, angle: noise(40), density: white_noise().blur(1px) > 0.45, "
            "tint: circle(0.3)",
            layout),
        {90, 60});
    const SeenStamps own = stamps_in(bytecode);
    ASSERT_GT(own.size(), 15);
    for (const uint32_t width : {66U, 201U}) {
      const SeenStamps other = stamps_in(bytecode, {.width = width});
      ASSERT_EQ(other.size(), own.size()) << width;
      for (const auto& [key, stamp] : own) {
        EXPECT_LT((other.at(key).centre - stamp.centre).wrapped(2.0 / 3).length(), 1e-4);
        EXPECT_NEAR(other.at(key).width, stamp.width, 1e-4);
        EXPECT_NEAR(other.at(key).angle, stamp.angle, 1e-3);
      }
    }
    EXPECT_FALSE(stamps_in(bytecode, {.width = 0, .seed = 1}).contains(own.begin()->first));
  }
}

TEST(ScatterLimits, TheMostStampsAllLand) {
  const Image image = draw_one("scatter(1, 65536, layout: grid, blend: add).height", {24});
  EXPECT_TRUE(matches(image, draw_one("1", {24}), 1e-3));
  EXPECT_NEAR(draw_one("scatter(1, 65536, size: 0.002, layout: random, blend: add).height", {24}).mean(),
              65536 * 0.002 * 0.002, 1e-3);
}

TEST(ScatterLimits, NoStampsLeaveAClearCanvas) {
  for (const char* arguments : {"count: 0", "size: 0", "density: 0", "count: 0, layout: poisson"}) {
    Outputs got = draw(fmt::format("all = scatter({}, blend: over) {{ #f80 * circle() }}\n"
                                   "out color = all.color; out rest = all.height + all.mask + all.random",
                                   arguments),
                       {5, 3});
    EXPECT_EQ(got["color"].mean(3), 0) << arguments;
    EXPECT_EQ(got["rest"].mean(), 0) << arguments;
  }
}

TEST(Budgets, RefuseAbsurdStampsAndGrowthBeforeTheWork) {
  std::vector<uint8_t> pixels(size_t{2048} * 2048);
  const leaven_target target = {0, LEAVEN_FORMAT_GREY8, pixels.data()};
  for (const char* formula :
       {"scatter(1, 65536, size: 2)", "scatter(1, 65536, size: 2, stretch: 0.01, angle: 45deg)",
        "scatter(300, size: 2, layout: random) { noise() }",
        "scatter(40, size: 1) { scatter(40, size: 2) { noise() } }", "noise().automaton(\"B3/S23\", 100000, 4096)",
        "noise().reaction_diffusion(steps: 100000, cells: 4096)", "noise().resample(16384).dilate(0.5).resample(16384)",
        "noise().regions(16384).random"}) {
    const Pack pack(compile(texture(std::string("out g = ") + formula)));
    leaven_error error;
    Context().expand(pack, {0, 0, 2048, 2048, &target, 1}, &error);
    EXPECT_THAT(error.status, testing::AnyOf(LEAVEN_OVER_WORK_BUDGET, LEAVEN_OVER_MEMORY_BUDGET)) << formula;
  }
}

}  // namespace
}  // namespace leaven::test
