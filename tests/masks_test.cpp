// Distance, dilation and regions against brute force on a torus.
#include "tests/support/reference.hpp"

namespace leaven::test {
namespace {

constexpr std::array<Size, 5> kCanvases = {{{32, 32}, {67, 19}, {13, 41}, {1, 23}, {23, 1}}};

// The edge of a hard mask runs between pixels, so it is the distance to the nearest square of the other kind.
double hard_distance(const Image& mask, const std::vector<double>& values, int x, int y) {
  const bool inside = values[y * mask.width + x] > 0.5;
  const double* value = values.data();
  double least = INFINITY;
  for (int j = 0; j < mask.height; ++j) {
    const double down = std::max(std::min(std::abs(j - y), mask.height - std::abs(j - y)) - 0.5, 0.0);
    for (int i = 0; i < mask.width && down * down < least; ++i) {
      if ((value[j * mask.width + i] > 0.5) == inside) continue;
      const double across = std::max(std::min(std::abs(i - x), mask.width - std::abs(i - x)) - 0.5, 0.0);
      least = std::min(least, across * across + down * down);
    }
  }
  return std::sqrt(least) * (inside ? 1 : -1);
}

TEST(Distance, MatchesBruteForceOnHardMasks) {
  for (const Size size : kCanvases) {
    for (const char* mask :
         {"waves(1, 2) + white_noise() / 4 > 0.9", "white_noise() > 0.9", "u < 1px and v * aspect < 1px"}) {
      Outputs got = draw(fmt::format("out mask = {}\nout pixels = mask.distance() / 1px", mask), size, 1);
      const std::vector<double> values = values_of(got["mask"]);
      ASSERT_EQ(levels_of(got["mask"]).size(), 2) << mask;
      const auto expected = [&](int x, int y) { return hard_distance(got["mask"], values, x, y); };
      EXPECT_TRUE(matches(got["pixels"], expected, 0.6)) << mask;
    }
  }
}

TEST(Distance, FindsAnAntialiasedEdgeToAFractionOfAPixel) {
  for (const Size size : {Size{64}, {97, 61}, {45, 130}}) {
    const auto expected = [&](Point place) {
      return (0.23 - (place - Point{0.93, 0.11 * size.aspect()}).wrapped(size.aspect()).length()) * size.width;
    };
    EXPECT_TRUE(matches(draw_one("circle(0.23, 0.93, 0.11).mask.distance() / 1px", size), expected, 0.2));
  }
}

TEST(Distance, IsInWidthsWhenPixelsAreNotSquare) {
  Outputs got =
      render(compile(texture("size 64\ns = circle(0.2, 0.9)\nout exact = s.border\nout found = s.mask.distance()")),
             {.width = 96, .height = 48});
  EXPECT_TRUE(matches(got["found"], got["exact"], 0.4 / 48));
}

TEST(Distance, OfAnEmptyOrFullMaskIsBeyondTheCanvas) {
  for (const Size size : {Size{1}, {9, 31}, {31, 9}}) {
    Outputs got = draw(
        "out a = (u > 2).distance(); out b = distance(0); out c = -(u < 2).distance(); out d = -distance(1)", size);
    for (const auto& [name, image] : got) {
      EXPECT_THAT(levels_of(image), testing::ElementsAre(testing::AllOf(testing::Lt(-std::hypot(1, size.aspect()) / 2),
                                                                        testing::Gt(-100))))
          << name;
    }
  }
}

TEST(Bevel, RisesEvenlyOrAsADome) {
  for (const auto& [disc, tolerance] : {std::pair("circle(0.3, 0.1)", 1e-5), {"circle(0.3, 0.1).mask", 0.02}}) {
    Outputs got = draw(fmt::format("out cone = {0}.bevel(0.15); out dome = {0}.bevel(0.15, round: 1)", disc), {64, 48});
    const auto rise = [](Point place) {
      return std::clamp((0.3 - (place - Point{0.1, 0.375}).wrapped(0.75).length()) / 0.15, 0.0, 1.0);
    };
    const auto dome = [&](Point place) { return std::sin(rise(place) * pi / 2); };
    EXPECT_TRUE(matches(got["cone"], rise, tolerance)) << disc;
    EXPECT_TRUE(matches(got["dome"], dome, 2 * tolerance)) << disc;
  }
}

double most_within(const Image& image, int x, int y, double radius, int channel, double sign) {
  double most = -INFINITY;
  for (int j = -int(radius); j <= radius; ++j) {
    for (int i = -int(radius); i <= radius; ++i) {
      if (i * i + j * j <= radius * radius) most = std::max(most, sign * image.at(x + i, y + j, channel));
    }
  }
  return most;
}

// Pixels that the disc's rim cuts may count in part.
TEST(Dilate, AndErodeLieBetweenADiscAndOneAPixelLarger) {
  for (const auto& [size, radius] :
       {std::pair(Size{24}, 1.0), {{35, 9}, 2.5}, {{17, 21}, 4.2}, {{12, 3}, 6.0}, {{2, 19}, 1.0}}) {
    Outputs got = draw(fmt::format("out from = rgb(white_noise() - 0.5, 0, 0, white_noise())\n"
                                   "out wide = from.dilate({0}px); out thin = from.erode({0}px)",
                                   radius),
                       size);
    const Image& from = got["from"];
    for (const auto& [name, sign] : {std::pair("wide", 1), {"thin", -1}}) {
      for (const int c : {0, 3}) {
        const auto bounded = [&, name = name, sign = sign, radius = radius](int x, int y) {
          return sign * std::clamp<double>(sign * got[name].at(x, y, c), most_within(from, x, y, radius, c, sign),
                                           most_within(from, x, y, radius + 1, c, sign));
        };
        EXPECT_TRUE(matches(got[name], bounded, 1e-5, c)) << name << " by " << radius;
      }
    }
  }
}

TEST(Dilate, MovesAnEdgeByItsRadius) {
  for (const double radius : {0.003, 0.02, 0.087, -0.003, -0.087}) {
    const double area = area_of(draw_one(fmt::format("circle(0.2, 0.05, 0.9).dilate({})", radius), {96, 64}));
    EXPECT_NEAR(std::sqrt(area / pi), 0.2 + radius, 0.15 / 96);
  }
  Outputs got = draw("out from = white_noise(); out same = from.dilate(0)", {13, 7});
  EXPECT_EQ(got["same"], got["from"]);
}

const std::string kFields =
    "\nr = mask.regions()\nout random = r.random; out across = r.u; out down = r.v; out wide = r.width; out tall = "
    "r.height";

// Along one axis. A part that goes all the way round has no bounds of its own.
void expect_bounds(const Part& part, int Pixel::*axis, int side, const Image& along, const Image& length) {
  const auto [low, high] =
      std::minmax_element(part.begin(), part.end(), [&](Pixel a, Pixel b) { return a.*axis < b.*axis; });
  const int span = (*high).*axis - (*low).*axis + 1;
  for (const Pixel pixel : part) {
    ASSERT_NEAR(length.at(pixel.x, pixel.y), std::min(1.0, double(span) / side), 1e-6);
    if (span < side) ASSERT_NEAR(along.at(pixel.x, pixel.y), (pixel.*axis - (*low).*axis + 0.5) / span, 1e-4);
  }
}

void expect_flood_fill(Outputs got) {
  const std::vector<Part> parts = parts_of(got["mask"], 0.5);
  std::set<float> values;
  for (const Part& part : parts) {
    const float value = got["random"].at(part[0].x, part[0].y);
    EXPECT_TRUE(values.insert(value).second) << "two regions have one value";
    for (const Pixel pixel : part) ASSERT_EQ(got["random"].at(pixel.x, pixel.y), value) << "a region is split";
    expect_bounds(part, &Pixel::x, got["mask"].width, got["across"], got["wide"]);
    expect_bounds(part, &Pixel::y, got["mask"].height, got["down"], got["tall"]);
  }
  EXPECT_EQ(levels_of(got["random"]), values) << "a gap takes the value of a region";
}

TEST(Regions, MatchAPlainFloodFill) {
  for (const Size size : kCanvases) {
    for (const char* mask : {"waves(3, 1) * waves(1, 2) > 0.2", "white_noise() > 0.5", "white_noise() > 0.3"}) {
      SCOPED_TRACE(fmt::format("{} at {}x{}", mask, size.width, size.height));
      expect_flood_fill(draw(std::string("out mask = ") + mask + kFields, size, 2));
    }
  }
}

TEST(Regions, OneOverTheCornerIsOneRegion) {
  Outputs got = draw("out mask = rect(0.5, 0.25, 0, 0) + circle(0.1) > 0.5" + kFields, {40, 24});
  expect_flood_fill(got);
  EXPECT_EQ(levels_of(got["random"]).size(), 2);
  EXPECT_NEAR(got["across"].at(-1, 0), 0.475, 1e-5);
  EXPECT_NEAR(got["across"].at(0, -1), 0.525, 1e-5);
  EXPECT_EQ(got["random"].at(20, 17), got["random"].at(20, 12)) << "a gap beside the disc";
}

TEST(Regions, CornersDoNotJoinAndValuesAreEven) {
  const Image values = draw_one("checker(12).regions().random", {48});
  const std::set<float> levels = levels_of(values);
  EXPECT_EQ(levels.size(), 288);
  EXPECT_LT(unevenness({levels.begin(), levels.end()}), 0.1);
  EXPECT_NE(draw_one("checker(12).regions().random", {48}, 1), values);
}

TEST(Regions, EmptyAndFullMasksGiveOneValue) {
  for (const char* mask : {"0", "1", "u > 2", "u < 2"}) {
    Outputs got = draw(std::string("out mask = ") + mask + kFields, {9, 5});
    EXPECT_EQ(levels_of(got["random"]).size(), 1) << mask;
    EXPECT_EQ(got["wide"], got["mask"]) << mask;
  }
}

TEST(Regions, AreTheSameAtEveryOutputSize) {
  for (const std::string start : {"size 30x20\nr = mask.regions()", "size 300x200\nr = mask.regions(cells: 30)"}) {
    const Bytecode bytecode =
        compile("mask = noise(9, 2) > 0.6\n" + texture(start + "\nout p = rgb(r.random, r.u, r.v)"));
    const Image own = render(bytecode, {.width = 30})["p"];
    const Image large = render(bytecode, {.width = 90})["p"];
    ASSERT_GT(levels_of(own).size(), 5);
    EXPECT_EQ(levels_of(large), levels_of(own));
    for (int c = 0; c < 3; ++c) {
      const auto enlarged = [&](int x, int y) { return large.at(3 * x + 1, 3 * y + 1, c); };
      EXPECT_TRUE(matches(own, enlarged, 1e-4, c)) << start;
    }
    EXPECT_THAT(levels_of(render(bytecode, {.width = 13})["p"]), testing::IsSubsetOf(levels_of(own))) << start;
  }
}

}  // namespace
}  // namespace leaven::test
