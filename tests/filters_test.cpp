// Blurs and distortions against plainly written references.
#include "tests/support/reference.hpp"

namespace leaven::test {
namespace {

constexpr Size kCanvas = {60, 40};
const double kAspect = kCanvas.aspect();
const Point kMiddle = {0.5, kAspect / 2};

// A smooth picture that tiles, as a formula and as a function.
const std::string kSmooth = "(0.5 + 0.3 * sin(360deg * (u + v)) + 0.2 * cos(360deg * (2 * u - v)))";
double smooth(Point place) {
  const double v = place.y / kAspect;
  return 0.5 + 0.3 * std::sin(2 * pi * (place.x + v)) + 0.2 * std::cos(2 * pi * (2 * place.x - v));
}

// Its mean along a path, from 0 to 1.
double smooth_along(const std::function<Point(double)>& path) {
  double sum = 0;
  for (int i = 0; i < 24; ++i) sum += smooth(path((i + 0.5) / 24));
  return sum / 24;
}

testing::AssertionResult gives(const std::string& step, const std::function<double(Point)>& reference,
                               double tolerance) {
  return matches(draw_one(kSmooth + "." + step, kCanvas), reference, tolerance) << " in " << step;
}

TEST(Blurs, MotionAveragesAlongALine) {
  for (const int degrees : {0, 90, -35}) {
    const auto streak = [&](Point place) {
      return smooth_along([&](double t) { return place + Point{0.3 * (t - 0.5), 0}.turned(degrees * pi / 180); });
    };
    EXPECT_TRUE(gives(fmt::format("motion_blur(0.3, {}deg)", degrees), streak, 0.01));
  }
}

TEST(Blurs, MotionTurnsADotIntoAnEvenStreak) {
  const Image image = draw_one("(u < 1px and v < 0.3).motion_blur(32px)", {64, 3});
  const auto streak = [](int x, int y) {
    const int apart = std::min(x, 64 - x);
    return y > 0 || apart > 19 ? 0 : (apart < 13 ? 1.0 / 32 : kAny);
  };
  EXPECT_TRUE(matches(image, streak, 1e-4));
  EXPECT_NEAR(image.mean() * 64 * 3, 1, 1e-4);
}

TEST(Blurs, RadialAveragesTowardAPointAndRoundIt) {
  const Point centre = {0.45, 0.55 * kAspect};
  const auto arc = [&](Point place) {
    if ((place - centre).length() > 0.25) return kAny;
    return smooth_along([&](double t) { return centre + (place - centre).turned((t - 0.5) * pi / 2); });
  };
  EXPECT_TRUE(gives("radial_blur(0, 90deg, 0.45, 0.55)", arc, 0.015));
  const auto ray = [&](Point place) {
    if ((place - centre).length() > 0.25) return kAny;
    return smooth_along([&](double t) { return centre + (place - centre) * (1 + 0.5 * (t - 0.5)); });
  };
  EXPECT_TRUE(gives("radial_blur(0.5, x: 0.45, y: 0.55)", ray, 0.025));
}

TEST(Blurs, FragmentAveragesCopies) {
  for (const int copies : {1, 3, 4}) {
    const auto average = [&](Point place) {
      double sum = 0;
      for (int i = 0; i < copies; ++i) sum += smooth(place - Point{0.12, 0}.turned(pi / 9 + 2 * pi * i / copies));
      return sum / copies;
    };
    EXPECT_TRUE(gives(fmt::format("fragment_blur(0.12, {}, 20deg)", copies), average, 0.004));
  }
}

TEST(Blurs, SlopeDragsDownhill) {
  const std::string bar = "(abs(u - 0.5) < 4px)";
  const auto dragged = [&](const std::string& height, int keep) {
    return draw_one(fmt::format("{}.slope_blur({}, 16px, keep: {}, passes: 5)", bar, height, keep), {128, 2});
  };
  EXPECT_TRUE(matches(dragged("0.5", 0), draw_one(bar, {128, 2}), 1e-5));

  // The height falls steeply to the right, and the bar lies from 60 to 67.
  const Image spread = dragged("-1000 * u", 0);
  EXPECT_NEAR(spread.mean() * 128, 8, 0.05);
  EXPECT_EQ(spread.at(59, 0), 0);
  EXPECT_NEAR(spread.at(71, 0), 0.5, 0.03);
  EXPECT_EQ(spread.at(86, 0), 0);
  EXPECT_NEAR(dragged("-1000 * u", 1).mean() * 128, 8 + 16, 1.5);
  EXPECT_LT(dragged("-1000 * u", -1).mean(), 1e-3);
}

TEST(Blurs, DoNotBleedHiddenColour) {
  for (const char* step :
       {"motion_blur(0.2, 30deg)", "radial_blur(0.4)", "fragment_blur(0.07)", "slope_blur(noise(), 0.1)", "resample(9)",
        "resample(scale: 2)", "twirl()", "sharpen(1, 0.05)"}) {
    const Image image = draw_one(std::string("rgb(circle() == 0, 1, 0, circle()).resample().") + step, {24});
    const auto red = [&](int x, int y) { return image.at(x, y, 3) > 0.01 ? 0 : kAny; };
    EXPECT_TRUE(matches(image, red, 1e-3)) << step;
  }
}

TEST(Sharpen, StrengthensAWaveByWhatABlurWouldTake) {
  for (const int crests : {1, 6}) {
    const double gain = 1 + 2 * (1 - std::exp(-2 * std::pow(pi * crests * 0.03, 2)));
    const auto wave = [&](Point place) { return 0.5 - 0.5 * gain * std::cos(2 * pi * crests * place.x); };
    EXPECT_TRUE(matches(draw_one(fmt::format("waves({}).sharpen(2, 0.03)", crests), {120, 3}), wave, 0.02));
  }
}

TEST(Edges, ReachOneAtAStepOfAnyDirection) {
  const Image image = draw_one("(#fff * circle(0.25, 0.9)).edges(0.025)", {120, 90});
  const auto line = [](Point place) {
    return std::exp(-std::pow(((place - Point{0.9, 0.375}).wrapped(0.75).length() - 0.25) / 0.025, 2) / 2);
  };
  EXPECT_TRUE(matches(image, line, 0.1));
}

TEST(Crystallize, GivesEachCellTheValueAtItsPoint) {
  const Image read = draw_one("rgb(u, v, 0).crystallize(6)", kCanvas);
  std::vector<Point> points;
  for (int i = 0; i < 60 * 40; ++i) {
    const Point point = {read.at(i % 60, i / 60, 0), read.at(i % 60, i / 60, 1) * kAspect};
    if (std::none_of(points.begin(), points.end(), [&](Point other) { return (other - point).length() < 1e-4; }))
      points.push_back(point);
  }
  ASSERT_EQ(points.size(), 24);
  const auto nearest = [&](Point place) {
    return std::min_element(points.begin(), points.end(),
                            [&](Point a, Point b) {
                              return (a - place).wrapped(kAspect).length() < (b - place).wrapped(kAspect).length();
                            })
        ->x;
  };
  EXPECT_TRUE(matches(read, nearest, 1e-4));
}

TEST(Distortions, MirrorReflectsHalves) {
  for (const Size size : {Size{8, 6}, {7, 5}}) {
    Outputs got = draw(
        "out from = white_noise().resample(); out across = from.mirror(); out down = from.mirror(false, true)\n"
        "out both = from.mirror(down: true)",
        size);
    for (const auto& [name, across, down] :
         {std::tuple("across", true, false), {"down", false, true}, {"both", true, true}}) {
      const auto reflected = [&, across = across, down = down](int x, int y) {
        return got["from"].at(across ? std::min(x, size.width - 1 - x) : x,
                              down ? std::min(y, size.height - 1 - y) : y);
      };
      EXPECT_TRUE(matches(got[name], reflected, 1e-5)) << name;
    }
  }
}

TEST(Distortions, PolarRunsClockwiseFromTheTopAndOutward) {
  const auto wound = [](Point place) {
    const Point offset = place - kMiddle;
    return smooth({3 * std::atan2(offset.x, -offset.y) / (2 * pi), offset.length() / 0.3 * kAspect});
  };
  EXPECT_TRUE(gives("polar(3, 0.3)", wound, 1e-4));
}

TEST(Distortions, TwirlTurnsEachCircleAndLeavesTheRest) {
  const Image read = draw_one("rgb(u, v, 0).twirl(120deg, 0.3, x: 0.9)", {90, 60});
  std::map<double, double> turns;
  for_each_pixel(read, [&](int x, int y) {
    const Point centre = {0.9, kAspect / 2};
    const Point to = (centre_of(x, y, 90) - centre).wrapped(kAspect);
    const Point from = (Point{read.at(x, y, 0), read.at(x, y, 1) * kAspect} - centre).wrapped(kAspect);
    EXPECT_NEAR(from.length(), to.length(), 1e-5);
    turns[to.length()] = std::atan2(from.x * to.y - from.y * to.x, from.dot(to));
  });
  double last = 2 * pi / 3;
  for (const auto& [reach, turn] : turns) {
    ASSERT_THAT(turn, testing::AllOf(testing::Lt(last + 1e-3), testing::Gt(last - 0.2))) << reach;
    if (reach > 0.3) ASSERT_NEAR(turn, 0, 1e-4);
    last = turn;
  }
}

TEST(Distortions, KaleidoscopeMirrorsOneWedge) {
  for (const int sides : {1, 4, 5}) {
    const auto folded = [&](Point place) {
      const Point offset = place - kMiddle;
      const double turn = std::abs(std::remainder(std::atan2(offset.y, offset.x), 2 * pi / sides));
      return smooth(kMiddle + Point{offset.length(), 0}.turned(pi / 6 + turn));
    };
    EXPECT_TRUE(gives(fmt::format("kaleidoscope({}, 30deg)", sides), folded, 1e-4));
  }
}

TEST(Resample, WorksTheSourceOutAtItsOwnSize) {
  for (const auto& [arguments, own] :
       {std::pair("6", Size{6, 4}), {"4, 8", {4, 8}}, {"scale: 0.5", {12, 8}}, {"1, 1", {1, 1}}}) {
    const Image small = draw_one("noise(3, rows: 2, seed: 1) + u * v", own);
    Outputs got = draw(fmt::format("from = noise(3, rows: 2, seed: 1) + u * v\n"
                                   "out crisp = from.resample({0}, nearest: true); out soft = from.resample({0})",
                                   arguments),
                       {24, 16});
    const auto crisp = [&](int x, int y) { return small.at(x * small.width / 24, y * small.height / 16); };
    const auto soft = [&](int i, int j) {
      const double x = (i + 0.5) * small.width / 24 - 0.5;
      const double y = (j + 0.5) * small.height / 16 - 0.5;
      const auto left = int(std::floor(x));
      const auto top = int(std::floor(y));
      const auto row = [&](int at) { return std::lerp(small.at(left, at), small.at(left + 1, at), x - left); };
      return std::lerp(row(top), row(top + 1), y - top);
    };
    EXPECT_TRUE(matches(got["crisp"], crisp, 1e-5)) << arguments;
    EXPECT_TRUE(matches(got["soft"], soft, 1e-5)) << arguments;
  }
}

TEST(Resample, AtTwiceTheSizeAntialiases) {
  const Image fine = draw_one("u > 0.7 * v", {26, 14});
  const auto averaged = [&](int x, int y) {
    return (fine.at(2 * x, 2 * y) + fine.at(2 * x + 1, 2 * y) + fine.at(2 * x, 2 * y + 1) +
            fine.at(2 * x + 1, 2 * y + 1)) /
           4;
  };
  EXPECT_TRUE(matches(draw_one("(u > 0.7 * v).resample(scale: 2)", {13, 7}), averaged, 1e-5));
}

TEST(Slope, IsTheRiseForEachWidth) {
  for (const auto& [field, step] : {std::pair("u", Point{1e-6, 0}), {"v", {0, 1e-6}}}) {
    const auto rise = [step = step](Point place) { return (smooth(place + step) - smooth(place - step)) / 2e-6; };
    EXPECT_TRUE(gives(std::string("slope().") + field, rise, 0.05));
  }
}

TEST(Filters, RadialBlurWorksAtOneSize) {
  const Bytecode blurred = compile(texture("out g = noise().radial_blur(0.2, spin: 10deg)"));
  EXPECT_EQ(error_of(blurred, {.width = 256, .options = {.max_memory = 1 << 20}}).status, LEAVEN_OK);
}

}  // namespace
}  // namespace leaven::test
