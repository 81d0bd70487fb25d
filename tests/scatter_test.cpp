// How `scatter` draws and blends its stamps, against a plain compositor.
#include "tests/support/reference.hpp"

namespace leaven::test {
namespace {

// Six stamps on a grid, which overlap one another and the edges. Their arguments are formulas of their centres.
constexpr Size kStage = {84, 56};
const std::string kOnGrid = "count: 6, layout: grid, seed: 1";
const std::string kPlaced = kOnGrid + ", size: 0.3 + 0.2 * u, angle: u + 2 * v, stretch: 0.7 + v, ";
constexpr double kLargest = 0.3 + 0.2 * 5 / 6;

// Where a pixel lies in one of them.
struct SurfaceHit {
  Point centre;  // in u and v
  Point own;
  double relief;
};

// From the first drawn to the last, which a block's index tells.
std::vector<Point> centres_in_order() {
  const Image order = draw_one("scatter(" + kOnGrid + ", blend: add) { i -> i }.height", {9, 6});
  std::vector<Point> centres(6);
  for (int y = 0; y < 2; ++y) {
    for (int x = 0; x < 3; ++x)
      centres.at(std::lround(order.at(3 * x + 1, 3 * y + 1))) = {(x + 0.5) / 3, (y + 0.5) / 2};
  }
  return centres;
}

// Says nothing of a pixel at the edge of a stamp.
using Composite = std::function<double(const std::vector<SurfaceHit>&)>;
testing::AssertionResult composites(const Image& image, const Composite& composite, int channel = 0) {
  static const std::vector<Point> centres = centres_in_order();
  const auto reference = [&](Point place) {
    std::vector<SurfaceHit> hits;
    for (const Point centre : centres) {
      const double width = 0.3 + 0.2 * centre.x;
      const double length = width * (0.7 + centre.y);
      for (int repeat = -1; repeat <= 1; ++repeat) {
        const Point near = (place - Point{centre.x, centre.y * kStage.aspect()}).wrapped(kStage.aspect());
        const Point offset = (near + Point{0, repeat * kStage.aspect()}).turned(-centre.x - 2 * centre.y);
        const double inside = std::min(width / 2 - std::abs(offset.x), length / 2 - std::abs(offset.y));
        if (std::abs(inside) * kStage.width < 0.75) return kAny;
        if (inside > 0) hits.push_back({centre, {offset.x / width + 0.5, offset.y / length + 0.5}, width / kLargest});
      }
    }
    return composite(hits);
  };
  return matches(image, reference, 1e-4, channel);
}

Outputs stamp_fields_of(const std::string& arguments) {
  return draw("all = scatter(" + kPlaced + arguments + R"()
    out color = all.color; out height = all.height; out mask = all.mask; out own = rgb(all.u, all.v, 0))",
              kStage);
}

const std::string kSlab = "stamp: 0.2 + 0.5 * u + 0.25 * v, tint: 1 - v / 2, ";
double slab(const SurfaceHit& hit) { return 0.2 + 0.5 * hit.own.x + 0.25 * hit.own.y; }
double tinted_slab(const SurfaceHit& hit) { return slab(hit) * (1 - hit.centre.y / 2); }
double slab_height(const SurfaceHit& hit) { return slab(hit) * hit.relief; }

using Read = std::function<double(const SurfaceHit&)>;

// What `read` gives for the hit with the highest `rank`.
Composite foremost(const Read& rank, const Read& read) {
  return [=](const std::vector<SurfaceHit>& hits) {
    const auto best = std::max_element(hits.begin(), hits.end(),
                                       [&](const SurfaceHit& a, const SurfaceHit& b) { return rank(a) < rank(b); });
    return hits.empty() ? 0 : read(*best);
  };
}

// Each hit adds its value, and keeps a share of what was there.
Composite layered(const Read& value, const Read& kept) {
  return [=](const std::vector<SurfaceHit>& hits) {
    double sum = 0;
    for (const SurfaceHit& hit : hits) sum = sum * kept(hit) + value(hit);
    return sum;
  };
}

TEST(Scatter, MaxKeepsTheBrightest) {
  Outputs got = stamp_fields_of(kSlab + "blend: max");
  EXPECT_TRUE(composites(got["color"], foremost(tinted_slab, tinted_slab)));
  EXPECT_TRUE(composites(got["height"], foremost(slab_height, slab_height)));
  EXPECT_TRUE(composites(got["mask"], foremost(slab, slab)));
  EXPECT_TRUE(composites(got["own"], foremost(slab_height, [](const SurfaceHit& hit) { return hit.own.x; })));
  EXPECT_EQ(got["color"].mean(3), 1) << "grey stamps lie on black";
}

TEST(Scatter, AddSumsThem) {
  Outputs got = stamp_fields_of(kSlab + "blend: add");
  const Read all = [](const SurfaceHit&) { return 1; };
  EXPECT_TRUE(composites(got["color"], layered(tinted_slab, all)));
  EXPECT_TRUE(composites(got["height"], layered(slab_height, all)));
  EXPECT_TRUE(composites(got["mask"], [&](const auto& hits) { return std::min(1.0, layered(slab, all)(hits)); }));
}

TEST(Scatter, OverPutsTheLastInFront) {
  Outputs got = stamp_fields_of("stamp: rgb(u, v, 0.5, 0.75), tint: rgb(1, u, v, 1 - u / 2), blend: over");
  const Read alpha = [](const SurfaceHit& hit) { return 0.75 * (1 - hit.centre.x / 2); };
  const Read clear = [&](const SurfaceHit& hit) { return 1 - alpha(hit); };
  const Composite cover = layered(alpha, clear);
  EXPECT_TRUE(composites(got["mask"], cover));
  EXPECT_TRUE(composites(got["color"], cover, 3));
  for (int c = 0; c < 3; ++c) {
    const Read paint = [&](const SurfaceHit& hit) {
      return alpha(hit) * std::array{hit.own.x, hit.own.y * hit.centre.x, 0.5 * hit.centre.y}[c];
    };
    const Composite straight = [&](const auto& hits) { return layered(paint, clear)(hits) / cover(hits); };
    EXPECT_TRUE(composites(got["color"], straight, c));
  }
}

TEST(Scatter, HeightPutsTheHighestRecordInFront) {
  Outputs got = stamp_fields_of(
      "stamp: {mask: 1, height: 0.2 + 0.5 * u + 0.25 * v, color: rgb(v, 1, 0)}, tint: rgb(1, u, 1), lift: v / 4, "
      "blend: height");
  const Read height = [](const SurfaceHit& hit) { return slab_height(hit) + hit.centre.y / 4; };
  EXPECT_TRUE(composites(got["height"], foremost(height, height)));
  EXPECT_TRUE(composites(got["color"], foremost(height, [](const SurfaceHit& hit) { return hit.own.y; })));
  EXPECT_TRUE(composites(got["color"], foremost(height, [](const SurfaceHit& hit) { return hit.centre.x; }), 1));
  EXPECT_TRUE(composites(got["own"], foremost(height, [](const SurfaceHit& hit) { return hit.own.y; }), 1));
  EXPECT_TRUE(composites(got["mask"], [](const auto& hits) { return !hits.empty(); }));
}

TEST(Scatter, UnderHeightAGreyStampIsSolid) {
  Outputs got = stamp_fields_of(kSlab + "blend: height");
  EXPECT_TRUE(composites(got["height"], foremost(slab_height, slab_height)));
  EXPECT_TRUE(
      composites(got["color"], foremost(slab_height, [](const SurfaceHit& hit) { return 1 - hit.centre.y / 2; })));
}

TEST(Scatter, AShapeAsAStampIsThatShape) {
  for (const char* blend : {"max", "over", "add", "height"}) {
    Outputs got = draw(fmt::format(R"(out direct = rect(0.6, 0.3, angle: 20deg)
      out stamped = scatter(rect(0.8, 0.4), 1, size: 0.75, angle: 20deg, layout: grid, blend: {}).mask)",
                                   blend),
                       {64, 48});
    EXPECT_TRUE(matches(got["stamped"], got["direct"], 0.25)) << blend;
    EXPECT_NEAR(area_of(got["stamped"]), 0.18, 1e-3) << blend;
  }
}

TEST(Scatter, AStampLargerThanTheCanvasOverlapsItself) {
  for (const Size size : {Size{20}, {70, 7}, {1}, {1, 9}}) {
    const std::string stamp =
        fmt::format("scatter(1, 1, size: 2, stretch: {}, blend: add)", std::min(size.aspect(), 1.0));
    EXPECT_NEAR(draw_one(stamp + ".height", size).mean(), 4 / std::max(size.aspect(), 1.0), 1e-3) << size.width;
  }
}

TEST(Scatter, ColourDoesNotFringe) {
  for (const char* blend : {"max", "over", "add", "height"}) {
    const Image image = draw_one(
        fmt::format("scatter(rgb(circle(0.4) == 0, 0.5, 0, circle(0.4)), 4, 0.3, 30deg, layout: grid, blend: {})",
                    blend),
        {40});
    const auto green = [&](int x, int y) { return image.at(x, y, 3) > 0.01 ? 0.5 : kAny; };
    const auto red = [&](int x, int y) { return image.at(x, y, 3) > 0.01 ? 0 : kAny; };
    EXPECT_TRUE(matches(image, green, 1e-4, 1)) << blend;
    EXPECT_TRUE(matches(image, red, 1e-4)) << blend;
  }
}

// The value of each of 64 flat stamps.
std::vector<double> flat_stamps(const std::string& arguments, const std::string& block, uint64_t seed = 0) {
  const Image image =
      draw_one("scatter(64, layout: grid, blend: add" + arguments + ") { " + block + " }.height", {24}, seed);
  std::vector<double> values;
  values.reserve(64);
  for (int i = 0; i < 64; ++i) values.push_back(std::round(image.at(i % 8 * 3 + 1, i / 8 * 3 + 1) * 1e5) / 1e5);
  return values;
}

std::set<double> set_of(const std::vector<double>& values) { return {values.begin(), values.end()}; }

TEST(ScatterBlocks, DrawAnewForEachStampOrVariant) {
  const std::vector<double> all = flat_stamps("", "0..1");
  EXPECT_EQ(set_of(all).size(), 64);
  EXPECT_LT(unevenness(all), 0.2);
  EXPECT_EQ(flat_stamps(", variants: 500", "0..1"), all);
  for (const int variants : {1, 5}) {
    EXPECT_THAT(set_of(flat_stamps(fmt::format(", variants: {}", variants), "0..1")),
                testing::AllOf(testing::SizeIs(variants), testing::IsSubsetOf(all)));
  }
  EXPECT_EQ(set_of(flat_stamps("", "noise()")).size(), 64);
  EXPECT_EQ(set_of(flat_stamps("", "seed: 3; 0..1")).size(), 1);
  EXPECT_NE(flat_stamps("", "0..1", 1), all);
}

TEST(ScatterBlocks, TakeTheirIndex) {
  const std::set<double> indices = set_of(flat_stamps("", "i -> i"));
  EXPECT_EQ(indices.size(), 64);
  EXPECT_NEAR(*indices.rbegin(), 63, 1e-3);
  EXPECT_THAT(set_of(flat_stamps(", variants: 3", "i -> [5, 7, 9][i]")), testing::ElementsAre(5, 7, 9));
}

TEST(ScatterBlocks, MayBeOfDifferentKinds) {
  const Image image = draw_one("scatter(4, layout: grid) { i -> if i == 2 { #f00 } else { 1 } }", {8});
  EXPECT_NEAR(image.mean(0), 1, 1e-5);
  EXPECT_NEAR(image.mean(1), 0.75, 1e-5);
}

TEST(ScatterBlocks, EachMeetsItsOwnRequire) {
  for (uint64_t seed = 0; seed < 3; ++seed) {
    const std::vector<double> free = flat_stamps("", "x = 0..1; x", seed);
    const std::vector<double> held = flat_stamps("", "x = 0..1; require x > 0.6; x", seed);
    for (size_t i = 0; i < held.size(); ++i) {
      EXPECT_GT(held[i], 0.6);
      if (free[i] > 0.6) EXPECT_EQ(held[i], free[i]);
    }
  }
  EXPECT_EQ(error_of(compile(texture("out g = scatter(2) { x = 0..1; require x > 2; x }"))).status, LEAVEN_UNSATISFIED);
}

TEST(ScatterBlocks, ARequireOutsideRedrawsWhatItMeasures) {
  for (const char* stamps : {"scatter(4, layout: grid) { 0..1 }", "scatter(1, 4, layout: grid, tint: 0..1)",
                             "scatter(1, 4, layout: grid, density: 0.5)"}) {
    const Bytecode bytecode = compile(texture(fmt::format("out g = {}.color\nrequire average(g) > 0.7", stamps)));
    for (uint64_t seed = 0; seed < 4; ++seed) EXPECT_GT(render(bytecode, {.seed = seed})["g"].mean(), 0.699) << stamps;
  }
}

TEST(ScatterBlocks, Nest) {
  Outputs got = draw(R"(out flat = scatter(circle(0.4), 36, layout: grid).mask
    out nested = scatter(4, layout: grid) { scatter(circle(0.4), 9, layout: grid).mask }.mask
    out drawn = scatter(4, layout: grid, blend: add) { scatter(9, layout: grid, blend: add) { 0..1 }.color }.color)",
                     {96});
  EXPECT_TRUE(matches(got["nested"], got["flat"], 0.35));
  EXPECT_NEAR(got["nested"].mean(), pi * 0.16, 0.005);
  std::set<long> values;
  for (int i = 0; i < 36; ++i) values.insert(std::lround(1e5 * got["drawn"].at(i % 6 * 16 + 8, i / 6 * 16 + 8)));
  EXPECT_EQ(values.size(), 36);
}

TEST(ScatterBlocks, HaveASquareCanvasOfTheirOwn) {
  const Image image = draw_one("scatter(2, layout: grid, blend: add) { aspect + 2 * (v > 0.5) }.height", {32, 16});
  EXPECT_NEAR(image.at(8, 4), 1, 1e-5);
  EXPECT_NEAR(image.at(24, 12), 3, 1e-5);
}

TEST(ScatterBlocks, LookTheSameOnAWideAsset) {
  for (const char* stamp :
       {"noise(4)", "cells(4).random", "bricks().mask", "hexagons(3).mask", "white_noise(6)",
        "white_noise(8).automaton(\"B3/S23\", 1, 8)", "noise(4).reaction_diffusion(steps: 20, cells: 16)",
        "checker(2).regions(cells: 8).random", "scatter(circle(0.4), 9, layout: grid).mask"}) {
    const auto stamped = [&](int count) {
      return draw_one(fmt::format("scatter({}, layout: grid) {{ seed: 1; {} }}.height", count, stamp),
                      {32 * count, 32});
    };
    const Image wide = stamped(2);
    const auto first = [&](int x, int y) { return wide.at(x, y); };
    EXPECT_TRUE(matches(stamped(1), first, 1e-4)) << stamp;
  }
}

}  // namespace
}  // namespace leaven::test
