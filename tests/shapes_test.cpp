// Shapes against exact geometry, on square and wide canvases and across the seam.
#include "tests/support/reference.hpp"

namespace leaven::test {
namespace {

using Points = std::vector<Point>;

constexpr std::array<Size, 2> kShapeCanvases = {{{40, 40}, {56, 35}}};

Outputs shape_of(const std::string& shape, Size size) {
  return draw("s = " + shape + "\nout mask = s.mask; out border = s.border", size);
}

std::string list_of(const Points& positions) {
  std::string list;
  for (const Point position : positions) list += fmt::format("[{}, {}], ", position.x, position.y);
  return "[" + list + "]";
}

Points in_widths(Points positions, Size size) {
  for (Point& position : positions) position.y *= size.aspect();
  return positions;
}

Points closed(Points points) {
  points.push_back(points[0]);
  return points;
}

double length_to(const Points& line, Point place) {
  double least = INFINITY;
  for (size_t i = 1; i < line.size(); ++i) {
    const Point run = line[i] - line[i - 1];
    const Point offset = place - line[i - 1];
    least = std::min(least, (offset - run * std::clamp(offset.dot(run) / run.dot(run), 0.0, 1.0)).length());
  }
  return least;
}

bool is_inside(const Points& loop, Point place) {
  bool inside = false;
  for (size_t i = 1; i < loop.size(); ++i) {
    const Point a = loop[i - 1];
    const Point b = loop[i];
    if ((a.y > place.y) != (b.y > place.y) && place.x < a.x + (place.y - a.y) / (b.y - a.y) * (b.x - a.x))
      inside = !inside;
  }
  return inside;
}

// A line in widths, stroked or else filled, with all its repeats.
struct Figure {
  static constexpr double kNear = 0.06;

  Points line;
  double stroke = -1;

  [[nodiscard]] double border(Point place) const {
    if (stroke >= 0) return stroke / 2 - length_to(line, place);
    return length_to(line, place) * (is_inside(line, place) ? 1 : -1);
  }

  // The border inside and near the edge, and the mask wherever the edge is a pixel away.
  void expect_in(const Outputs& got, double tolerance) const {
    const Image& mask = got.at("mask");
    const double aspect = double(mask.height) / mask.width;
    Point low = line[0];
    Point high = line[0];
    for (const Point point : line) {
      low = {std::min(low.x, point.x), std::min(low.y, point.y)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
    const double reach = kNear + std::max(stroke, 0.0) / 2;
    const auto wrapped_border = [&](Point place) {
      double most = -kNear;
      for (int down = int(std::ceil((low.y - reach - place.y) / aspect)); place.y + down * aspect < high.y + reach;
           ++down) {
        for (int across = int(std::ceil(low.x - reach - place.x)); place.x + across < high.x + reach; ++across)
          most = std::max(most, border(place + Point{double(across), down * aspect}));
      }
      return most;
    };
    const auto near_border = [&](Point place) {
      const double inside = wrapped_border(place);
      return inside > -kNear ? inside : kAny;
    };
    const auto cover = [&](Point place) {
      const double inside = wrapped_border(place);
      return std::abs(inside) * mask.width < 1 ? kAny : double(inside > 0);
    };
    EXPECT_TRUE(matches(got.at("border"), near_border, tolerance));
    EXPECT_TRUE(matches(mask, cover, 1e-6));
  }
};

double shoelace(const Points& loop) {
  double twice = 0;
  for (size_t i = 1; i < loop.size(); ++i) twice += loop[i - 1].x * loop[i].y - loop[i].x * loop[i - 1].y;
  return std::abs(twice) / 2;
}

constexpr int kPieces = 16;

Points bezier(const Points& controls) {
  Points line = {controls[0]};
  for (size_t first = 0; first + 3 < controls.size(); first += 3) {
    for (int i = 1; i <= kPieces; ++i) {
      Points between(&controls[first], &controls[first] + 4);
      for (int left = 3; left > 0; --left) {
        for (int j = 0; j < left; ++j) between[j] = between[j] + (between[j + 1] - between[j]) * (double(i) / kPieces);
      }
      line.push_back(between[0]);
    }
  }
  return line;
}

Points catmull_rom_loop(const Points& points) {
  Points line;
  for (size_t first = 0; first < points.size(); ++first) {
    const auto at = [&](size_t i) { return points[(first + i) % points.size()]; };
    for (int i = 0; i < kPieces; ++i) {
      const double t = double(i) / kPieces;
      line.push_back(at(1) + (at(2) - at(0)) * (t / 2) + (at(0) * 2 - at(1) * 5 + at(2) * 4 - at(3)) * (t * t / 2) +
                     ((at(1) - at(2)) * 3 + at(3) - at(0)) * (t * t * t / 2));
    }
  }
  return closed(line);
}

TEST(Path, FillsAConcavePolygonAnywhere) {
  for (const Size size : kShapeCanvases) {
    for (const Point shift : {Point{}, {0.47, -0.39}, {-3, 5.5}}) {
      Points arrow = {{0.2, 0.2}, {0.8, 0.45}, {0.25, 0.83}, {0.45, 0.5}};
      for (Point& corner : arrow) corner = corner + shift;
      SCOPED_TRACE(list_of(arrow));
      const Figure figure = {closed(in_widths(arrow, size))};
      figure.expect_in(shape_of("path(" + list_of(arrow) + ")", size), 1e-5);
      EXPECT_NEAR(area_of(draw_one("path(" + list_of(arrow) + ")", {3 * size.width, 3 * size.height})),
                  shoelace(figure.line), 3e-4);
    }
  }
}

TEST(Path, FillsByTheEvenOddRule) {
  Points pentagram;
  for (int i = 0; i < 5; ++i) pentagram.push_back(Point{0.5, 0.5} + Point{0, -0.42}.turned(i * 4 * pi / 5));
  const Outputs got = shape_of("path(" + list_of(pentagram) + ")", {48});
  Figure{closed(pentagram)}.expect_in(got, 1e-5);
  EXPECT_EQ(got.at("mask").at(24, 24), 0);
}

TEST(Path, CornersOnPixelCentresLeaveNoStreak) {
  const Points diamond = {{16.5 / 32, 4.5 / 32},
                          {28.5 / 32, 16.5 / 32},
                          {20.5 / 32, 16.5 / 32},
                          {16.5 / 32, 27.5 / 32},
                          {4.5 / 32, 16.5 / 32}};
  Figure{closed(diamond)}.expect_in(shape_of("path(" + list_of(diamond) + ")", {32}), 1e-5);
  Figure{closed(diamond)}.expect_in(shape_of("path(" + list_of(closed(closed(diamond))) + ")", {32}), 1e-5);
}

TEST(Path, StrokesOpenOrClosedWithRoundEnds) {
  const Points hook = {{0.8, 0.7}, {1.2, 0.85}, {1.1, 1.25}};
  for (const Size size : kShapeCanvases) {
    const std::string call = "path(" + list_of(hook) + ", width: 0.07";
    Figure{in_widths(hook, size), 0.07}.expect_in(shape_of(call + ")", size), 1e-5);
    Figure{closed(in_widths(hook, size)), 0.07}.expect_in(shape_of(call + ", closed: true)", size), 1e-5);
  }
  EXPECT_TRUE(matches(draw_one("path([[0.3, 0.9]], 0.4)", {32}), draw_one("circle(0.2, 0.3, 0.9)", {32}), 1e-5));
}

TEST(Path, FollowsBeziers) {
  const Points controls = {{0.2, 0.7}, {0.2, 0.2}, {0.5, 0.1}, {0.55, 0.4}, {0.6, 0.7}, {0.9, 0.5}, {0.75, 0.85}};
  const std::string call = "path(" + list_of(controls) + ", curve: bezier";
  Figure{bezier(in_widths(controls, kShapeCanvases[1])), 0.06}.expect_in(
      shape_of(call + ", width: 0.06)", kShapeCanvases[1]), 2e-3);
  Figure{closed(bezier(controls))}.expect_in(shape_of(call + ")", kShapeCanvases[0]), 2e-3);
}

TEST(Path, ComputedPointsAreCheckedWhenItRuns) {
  for (const auto& [call, cause] :
       {std::pair("path(repeat 3 { [0, 1] }, curve: bezier)", "three points for each piece"),
        {"path(repeat 2 { repeat 3 { 0 } })", "two numbers"},
        {"path(repeat 0 { [0, 1] }, curve: smooth)", "the list is empty"}}) {
    EXPECT_THAT(error_of(compile(texture(std::string("out g = ") + call))).message, HasSubstr(cause));
  }
}

TEST(Path, ASmoothCurvePassesThroughItsPoints) {
  const Points points = {{8.5 / 40, 10.5 / 40}, {30.5 / 40, 8.5 / 40}, {26.5 / 40, 30.5 / 40}, {14.5 / 40, 22.5 / 40}};
  const std::string call = "path(" + list_of(points) + ", curve: smooth";
  Figure{catmull_rom_loop(points)}.expect_in(shape_of(call + ")", {40}), 2e-3);
  const Image open = shape_of(call + ", width: 0.05)", {40})["border"];
  for (const Point point : points) EXPECT_NEAR(open.at(int(point.x * 40), int(point.y * 40)), 0.025, 1e-5);
  EXPECT_LT(open.at(10, 17), -0.05) << "an open curve does not return";
}

TEST(Path, ALongOneWraps) {
  for (const Size size : kShapeCanvases) {
    for (const Points& line : {Points{{0, 0.3}, {0.4, 0.6}, {1, 0.3}},
                               {{0, 0}, {1, 1}},
                               {{-0.3, 0.2}, {1.3, 0.7}},
                               {{0.3, -0.2}, {0.7, 1.4}},
                               {{0.04, 0.2}, {0.96, 0.7}}}) {
      SCOPED_TRACE(list_of(line));
      Figure{in_widths(line, size), 0.1}.expect_in(shape_of("path(" + list_of(line) + ", 0.1)", size), 1e-5);
    }
  }
}

TEST(Path, AThickStrokeWrapsOnAFlatCanvas) {
  const Size size = {120, 30};
  const Points line = {{0.3, 0.1}, {0.7, 0.9}};
  Figure{in_widths(line, size), 0.12}.expect_in(shape_of("path(" + list_of(line) + ", 0.12)", size), 1e-5);
}

TEST(Line, CoversItsAreaHoweverThin) {
  const double length = std::hypot(0.5, 0.3 * 0.625);
  for (const double width : {0.1, 0.02, 0.004, 0.0}) {
    const double area = length * width + pi * width * width / 4;
    EXPECT_NEAR(area_of(draw_one(fmt::format("line(0.7, 0.8, 1.2, 1.1, {})", width), {96, 60})), area, 0.03 * area)
        << width;
  }
}

TEST(Star, AndPolygonsAreTheirCornersJoined) {
  struct Case {
    const char* call;
    int points;
    double inner;
  };
  for (const Size size : kShapeCanvases) {
    for (const Case& one : {Case{"star(5, 0.24, 0.4", 5, 0.4},
                            {"star(8, 0.24, 0.7", 8, 0.7},
                            {"star(2, 0.24, 0.5", 2, 0.5},
                            {"polygon(7, 0.24", 7, std::cos(pi / 7)},
                            {"triangle(0.24", 3, 0.5}}) {
      SCOPED_TRACE(one.call);
      Points corners;
      for (int i = 0; i < 2 * one.points; ++i) {
        const Point spoke = {0, -0.24 * (i % 2 == 0 ? 1 : one.inner)};
        corners.push_back(Point{0.9, 0.05 * size.aspect()} + spoke.turned(pi / 9 + i * pi / one.points));
      }
      const std::string call = std::string(one.call) + ", x: 0.9, y: 0.05, angle: 20deg)";
      Figure{closed(corners)}.expect_in(shape_of(call, size), 1e-5);
      EXPECT_NEAR(area_of(draw_one(call, {3 * size.width, 3 * size.height})), shoelace(closed(corners)), 4e-4);
    }
  }
}

TEST(Ellipse, MatchesSupersamplingAndIsExactNearItsEdge) {
  Points outline;
  for (int i = 0; i <= 128; ++i) outline.push_back({0.25 * std::cos(i * pi / 64), 0.12 * std::sin(i * pi / 64)});
  for (const Size size : kShapeCanvases) {
    Outputs got = shape_of("ellipse(0.5, 0.24, 0.05, 0.9, 30deg)", size);
    const auto own = [&](Point place) {
      return (place - Point{0.05, 0.9 * size.aspect()}).wrapped(size.aspect()).turned(-pi / 6);
    };
    const auto reach = [&](Point place) { return std::hypot(own(place).x / 0.25, own(place).y / 0.12); };
    const auto cover = [&](Point place) {
      if (std::abs(reach(place) - 1) > 0.3) return double(reach(place) < 1);
      int inside = 0;
      for (int j = 0; j < 8; ++j) {
        for (int i = 0; i < 8; ++i) inside += reach(place + Point{i - 3.5, j - 3.5} * (0.125 / size.width)) < 1;
      }
      return inside / 64.0;
    };
    const auto border = [&](Point place) {
      return std::abs(reach(place) - 1) < 0.1 ? Figure{outline}.border(own(place)) : kAny;
    };
    EXPECT_TRUE(matches(got["mask"], cover, 0.1));
    EXPECT_TRUE(matches(got["border"], border, 1e-3));
    EXPECT_NEAR(area_of(got["mask"]), pi * 0.25 * 0.12, 5e-4);
  }
  EXPECT_EQ(draw_one("ellipse()", {33}).at(16, 16), 1) << "a pixel at its very centre";
}

TEST(Shapes, OfNoSizeCoverNothing) {
  for (const char* shape : {"ellipse(0, 0)", "ellipse(0.5, 0)", "star(radius: 0)", "polygon(radius: 0)",
                            "text(\"A\", size: 0)", "text(\"A\", weight: 0)", "text(\"\")", "text(\"  \")",
                            "path([[0.5, 0.5]])", "circle().stroke(0)", "circle(0.1).grow(-0.2)"}) {
    for (const int side : {32, 33}) EXPECT_LT(draw_one(shape, {side}).mean(), 1e-3) << shape << " at " << side;
  }
}

TEST(Shapes, StrokeGrowAndFeatherMoveTheEdge) {
  for (const auto& [disc, tolerance] :
       {std::pair("circle(0.2, 0.9, 0.1)", 1e-5), {"circle(0.2, 0.9, 0.1).mask", 2e-3}}) {
    SCOPED_TRACE(disc);
    Outputs got = draw(fmt::format(R"(ring = {0}.stroke(0.06); fat = {0}.grow(0.05); thin = {0}.grow(-0.08)
      out ring; out fat; out thin; out ring_border = ring.border; out fat_border = fat.border
      out hair = {0}.stroke(0.003); out soft = {0}.feather(0.05))",
                                   disc),
                       {96, 60});
    const auto inside = [](Point place) { return 0.2 - (place - Point{0.9, 0.0625}).wrapped(0.625).length(); };
    const auto ring = [&](Point place) { return 0.03 - std::abs(inside(place)); };
    const auto fat = [&](Point place) { return inside(place) + 0.05; };
    EXPECT_TRUE(matches(got["ring_border"], ring, tolerance));
    EXPECT_TRUE(matches(got["fat_border"], fat, tolerance));
    EXPECT_NEAR(area_of(got["ring"]), 2 * pi * 0.2 * 0.06, 1e-3);
    EXPECT_NEAR(area_of(got["hair"]), 2 * pi * 0.2 * 0.003, 2e-4);
    EXPECT_NEAR(area_of(got["fat"]), pi * 0.25 * 0.25, 1e-3);
    EXPECT_NEAR(area_of(got["thin"]), pi * 0.12 * 0.12, 1e-3);
    const auto ends = [&](Point place) { return std::abs(inside(place)) > 0.06 ? double(inside(place) > 0) : kAny; };
    const auto fade = [&](Point place) { return std::clamp(0.5 + inside(place) / 0.1, 0.0, 1.0); };
    EXPECT_TRUE(matches(got["soft"], ends, 1e-6));
    EXPECT_TRUE(matches(got["soft"], fade, 0.12));
  }
}

TEST(Shapes, BooleansOfTwoDiscsHaveTheAreasOfTheirLens) {
  const double disc = pi * 0.04;
  const double lens = 2 * 0.04 * std::acos(0.6) - 0.12 * std::sqrt(0.16 - 0.0576);
  const auto left = [](Point place) { return 0.2 - (place - Point{0.88, 0.3}).wrapped(0.6).length(); };
  const auto right = [](Point place) { return 0.2 - (place - Point{0.12, 0.3}).wrapped(0.6).length(); };
  // In the wedge between a centre and the two crossings, the nearest edge is a crossing.
  const auto either = [&](Point at) {
    const Point from_middle = (at - Point{0, 0.3}).wrapped(0.6);
    const Point folded = {std::abs(from_middle.x), std::abs(from_middle.y)};
    return folded.x / 0.12 + folded.y / 0.16 < 1 ? (folded - Point{0, 0.16}).length() : std::max(left(at), right(at));
  };
  struct Case {
    const char* name;
    double area;
    std::function<double(Point)> border;
  };
  for (const Case& one : {Case{"union", 2 * disc - lens, either},
                          {"intersect", lens, [&](Point at) { return std::min(left(at), right(at)); }},
                          {"subtract", disc - lens, [&](Point at) { return std::min(left(at), -right(at)); }}}) {
    SCOPED_TRACE(one.name);
    const std::string call = fmt::format("circle(0.2, x: 0.88).{}(circle(0.2, x: 0.12)", one.name);
    Outputs sharp = shape_of(call + ")", {100, 60});
    EXPECT_NEAR(area_of(sharp["mask"]), one.area, 3e-4);
    EXPECT_TRUE(matches(sharp["border"], one.border, std::string_view(one.name) == "union" ? 0.5 / 100 : 1e-5));

    // A fillet adds to a union and takes from the others, and only near where the edges meet.
    const Image smooth = shape_of(call + ", smooth: 0.08)", {100, 60})["mask"];
    const double sign = std::string_view(one.name) == "union" ? 1 : -1;
    EXPECT_GT(sign * (area_of(smooth) - area_of(sharp["mask"])), 5e-4);
    for_each_pixel(smooth, [&](int x, int y) {
      const double change = sign * (smooth.at(x, y) - sharp["mask"].at(x, y));
      const Point place = centre_of(x, y, 100);
      EXPECT_GT(change, -1e-4);
      EXPECT_TRUE(change < 1e-4 || std::max(std::abs(left(place)), std::abs(right(place))) < 0.09) << x << ", " << y;
    });
  }
}

TEST(Shapes, BooleansKeepSoftMasksSoft) {
  Outputs got = draw("out a = circle(0.4, soft: 0.3); out both = a.union(u); out cut = a.subtract(u)", {24});
  const auto larger = [&](int x, int y) { return std::max<double>(got["a"].at(x, y), (x + 0.5) / 24); };
  const auto smaller = [&](int x, int y) { return std::min<double>(got["a"].at(x, y), 1 - (x + 0.5) / 24); };
  EXPECT_TRUE(matches(got["both"], larger, 1e-6));
  EXPECT_TRUE(matches(got["cut"], smaller, 1e-6));
}

TEST(Shapes, ABorderStaysALengthUnderTransform) {
  for (const Size size : kShapeCanvases) {
    for (const auto& [moved, direct] : {std::pair("circle(0.1).transform(x: 0.1, scale: 2)", "circle(0.2, x: 0.6)"),
                                        {"rect(0.3, 0.1).transform(angle: 30deg)", "rect(0.3, 0.1, angle: 30deg)"},
                                        {"star(5, 0.12).transform(scale: -1.5)", "star(5, 0.18, angle: 180deg)"},
                                        {"text(\"R\", 0.1).transform(scale: 2)", "text(\"R\", 0.2)"},
                                        {"circle(0.1).transform(scale: 2).stroke(0.05)", "circle(0.2).stroke(0.05)"}}) {
      Outputs got = shape_of(moved, size);
      Outputs wanted = shape_of(direct, size);
      const auto near = [&](int x, int y) {
        return wanted["border"].at(x, y) > -0.06 ? wanted["border"].at(x, y) : kAny;
      };
      EXPECT_TRUE(matches(got["border"], near, 1e-5)) << moved;
      EXPECT_TRUE(matches(got["mask"], wanted["mask"], 1e-3)) << moved;
    }
  }
}

}  // namespace
}  // namespace leaven::test
