// Cells, gradients and tilings against their geometry.
#include "tests/support/reference.hpp"

namespace leaven::test {
namespace {

TEST(Cells, MetricsAndSecondMatchBruteForce) {
  const std::map<std::string, std::function<double(Point)>> metrics = {
      {"euclidean", [](Point p) { return p.length(); }},
      {"manhattan", [](Point p) { return std::abs(p.x) + std::abs(p.y); }},
      {"chebyshev", [](Point p) { return std::max(std::abs(p.x), std::abs(p.y)); }}};
  for (const auto& metric : metrics) {
    SCOPED_TRACE(metric.first);
    Outputs got = draw("c = cells(6, metric: " + metric.first +
                           ")\nout first = c.distance; out second = c.second; out border = c.border\n"
                           "out own = rgb(c.u, c.v, c.random)",
                       {42, 35});
    const Image& own = got["own"];
    std::map<float, Point> points;  // in cells
    for (int i = 0; i < 42 * 35; ++i) {
      const int x = i % 42;
      const int y = i / 42;
      points[own.at(x, y, 2)] = centre_of(x, y, 7) - Point{own.at(x, y, 0) - 0.5, own.at(x, y, 1) - 0.5};
    }
    ASSERT_EQ(points.size(), 30);
    const auto nearest = [&](Point place) {
      std::array<double, 2> two = {9, 9};
      for (const auto& entry : points) {
        const double length = metric.second((entry.second * (1.0 / 6) - place).wrapped(5.0 / 6) * 6);
        two = {std::min(two[0], length), std::min(two[1], std::max(two[0], length))};
      }
      return two;
    };
    EXPECT_TRUE(matches(
        got["first"], [&](Point place) { return nearest(place)[0]; }, 1e-4));
    EXPECT_TRUE(matches(
        got["second"], [&](Point place) { return nearest(place)[1]; }, 1e-4));
    const auto half = [&](int x, int y) { return (got["second"].at(x, y) - got["first"].at(x, y)) / 2; };
    if (metric.first != "euclidean") EXPECT_TRUE(matches(got["border"], half, 1e-5));
  }
}

TEST(Gradients, FollowTheirDefinitions) {
  Outputs got =
      draw(R"(out flat = gradient(); out slanted = gradient(135deg); out round = radial_gradient(0.3, 0.9, 0.2)
    out swept = angular_gradient(90deg, 0.3, 0.6); out waves = waves(3, -2, 90deg))",
           {30, 20});
  const std::map<std::string, std::function<double(Point)>> references = {
      {"flat", [](Point p) { return p.x; }},
      {"slanted", [](Point p) { return (1 - p.x + 1.5 * p.y) / 2; }},
      {"round",
       [](Point p) {
         return std::max(0.0, 1 - (p - Point{0.9, 0.2 / 1.5}).wrapped(1 / 1.5).length() / 0.3);
       }},
      {"swept", [](Point p) { return 0.5 + std::atan2(p.x - 0.3, 0.4 - p.y) / (2 * pi); }},
      {"waves", [](Point p) { return 0.5 + 0.5 * std::sin(2 * pi * (3 * p.x - 3 * p.y)); }}};
  for (const auto& [name, reference] : references) EXPECT_TRUE(matches(got[name], reference, 1e-5)) << name;
}

TEST(Checker, HasItsSquaresAtAnySize) {
  for (const auto& [pairs, size] : {std::pair(1, Size{8}), {3, {36, 24}}, {4, {8, 16}}}) {
    const int side = size.width / pairs / 2;
    const Image image = draw_one(fmt::format("checker({})", pairs), size);
    const auto squares = [&](int x, int y) { return std::abs((x / side + y / side) % 2 - std::round(image.at(0, 0))); };
    EXPECT_TRUE(matches(image, squares, 1e-4)) << pairs;
  }
  Outputs got = draw("c = checker(2); out mask = c.mask; out border = c.border", {31});
  const double first = got["mask"].at(3, 3) > 0.5 ? 1 : -1;
  const auto border = [&](int x, int y) {
    const Point place = centre_of(x, y, 31);
    const double length = std::min(std::abs(std::remainder(place.x, 0.25)), std::abs(std::remainder(place.y, 0.25)));
    return (int(place.x * 4) + int(place.y * 4)) % 2 == 0 ? length * first : -length * first;
  };
  const auto cover = [&](int x, int y) {
    const auto even = [](int at) {
      return std::clamp(0.5 + 31 * (0.125 - std::abs(std::remainder((at + 0.5) / 31 - 0.125, 0.5))), 0.0, 1.0);
    };
    return 0.5 + first * (2 * even(x) - 1) * (2 * even(y) - 1) / 2;
  };
  EXPECT_TRUE(matches(got["border"], border, 1e-5));
  EXPECT_TRUE(matches(got["mask"], cover, 1e-4));
}

// Each part of the mask has one value that no other has, an equal share of the area, and coordinates with no jump.
void expect_tiles(const std::string& call, Size size, size_t count) {
  SCOPED_TRACE(fmt::format("{} at {}x{}", call, size.width, size.height));
  Outputs got = draw("t = " + call + "\nout solid = t.mask > 0.5; out own = rgb(t.random, t.u, t.v)", size);
  const Image& own = got["own"];
  const std::vector<Part> parts = parts_of(got["solid"], 0.5);
  ASSERT_EQ(parts.size(), count);
  std::set<float> values;
  for (const Part& part : parts) {
    const float value = own.at(part[0].x, part[0].y);
    values.insert(value);
    Point sum;
    for (const auto& [x, y] : part) {
      ASSERT_EQ(own.at(x, y), value) << "a tile has two values at " << x << ", " << y;
      sum = sum + Point{own.at(x, y, 1), own.at(x, y, 2)};
    }
    EXPECT_LT((sum * (1.0 / double(part.size())) - Point{0.5, 0.5}).length(), 0.1);
    EXPECT_NEAR(double(part.size() * count) / (size.width * size.height), got["solid"].mean(), 0.15);
  }
  EXPECT_EQ(values.size(), count);
  EXPECT_EQ(levels_of(own), values) << "a joint takes the value of a tile";
}

TEST(Hexagons, AreWholeTilesForAnyCountAndAspect) {
  expect_tiles("hexagons(1, 2px)", {24, 40}, 2);
  expect_tiles("hexagons(2, 2px)", {40}, 4);
  expect_tiles("hexagons(5, 2px)", {80}, 30);
  expect_tiles("hexagons(7, 2px)", {112, 56}, 28);
  expect_tiles("hexagons(3, 2px)", {45, 101}, 24);
}

TEST(Hexagons, AreTheCellsOfATriangularLattice) {
  const Image border = draw_one("hexagons(4, gap: 0.02).border", {67, 58});
  const auto inside = [](Point place) {
    const Point stretched = {place.x * 4, place.y / (58.0 / 67) * 2 * std::sqrt(3)};
    const Point even = stretched.wrapped(std::sqrt(3));
    const Point odd = (stretched - Point{0.5, std::sqrt(3) / 2}).wrapped(std::sqrt(3));
    const Point offset = even.length() < odd.length() ? even : odd;
    double reach = 0;
    for (int side = 0; side < 6; ++side) reach = std::max(reach, offset.turned(side * pi / 3).x);
    return (0.5 - reach) / 4 - 0.01;
  };
  EXPECT_TRUE(matches(border, inside, 1e-4));
}

TEST(Herringbone, IsWholeBlocksForAnyCountAndAspect) {
  expect_tiles("herringbone(1, 2, 2px)", {32}, 8);
  expect_tiles("herringbone(2, 3, 2px)", {72}, 48);
  expect_tiles("herringbone(3, 2, 2px)", {96, 32}, 24);
  expect_tiles("herringbone(1, 5, 2px)", {60, 120}, 40);
  expect_tiles("herringbone(2, 1, 2px)", {32}, 16);
}

TEST(Herringbone, HalfOfItsBlocksStandUpright) {
  const Image along = draw_one("herringbone(1, 3).u", {24});
  int upright = 0;
  for (const Part& block : parts_of(draw_one("herringbone(1, 3).random", {24}), -1)) {
    ASSERT_EQ(block.size(), 48);
    const auto [x, y] =
        *std::min_element(block.begin(), block.end(), [](Pixel a, Pixel b) { return a.x + a.y < b.x + b.y; });
    const bool stands = along.at(x + 1, y) == along.at(x, y);
    upright += stands;
    for (int i = 0; i < 12; ++i) EXPECT_NEAR(along.at(x + i * !stands, y + i * stands), (i + 0.5) / 12, 1e-5);
  }
  EXPECT_EQ(upright, 6);
}

TEST(Tiles, WithNoGapHaveNoJoints) {
  for (const char* tiles : {"hexagons(3, gap: 0)", "herringbone(gap: 0)"})
    EXPECT_TRUE(matches(draw_one(tiles, {37}), draw_one("1", {37}), 1e-5)) << tiles;
  EXPECT_NEAR(draw_one("herringbone(1, 2, gap: 0.03)", {150}).mean(), (0.5 - 0.03) * (0.25 - 0.03) * 8, 0.003);
}

TEST(Weave, EachThreadPassesOverAndUnder) {
  for (const auto& [over, under, repeats, rows] : {std::tuple(1, 1, 3, 3), {2, 2, 2, 1}, {3, 1, 1, 2}, {1, 2, 3, 2}}) {
    SCOPED_TRACE(fmt::format("over {} and under {}", over, under));
    const int period = over + under;
    Outputs got =
        draw(fmt::format("w = weave({}, {}, {})\nout upright = w.upright; out random = w.random", repeats, over, under),
             {5 * period * repeats, 5 * period * rows});
    const auto crossing = [&](const char* name, int x, int y) { return got[name].at(5 * x + 2, 5 * y + 2); };
    std::map<int, float> threads;
    for (int i = 0; i < period * repeats * period * rows; ++i) {
      const int x = i % (period * repeats);
      const int y = i / (period * repeats);
      Point on_top;
      for (int j = 0; j < period; ++j)
        on_top = on_top + Point{crossing("upright", x + j, y), crossing("upright", x, y + j)};
      EXPECT_LT((on_top - Point{1, 1} * over).length(), 1e-4);
      const int thread = crossing("upright", x, y) > 0.5 ? x : -1 - y;
      EXPECT_EQ(threads.emplace(thread, crossing("random", x, y)).first->second, crossing("random", x, y));
    }
    EXPECT_EQ(levels_of(got["random"]).size(), period * (repeats + rows));
  }
}

}  // namespace
}  // namespace leaven::test
