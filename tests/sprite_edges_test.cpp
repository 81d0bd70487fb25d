// What a sprite does at the edges of its canvas, and what `crisp` changes.
#include "tests/support/operator_calls.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/sprite_pictures.hpp"

namespace leaven::test {
namespace {

constexpr Size kOddCanvas = {67, 21};

float extended(const Image& image, int x, int y, int channel = 0) {
  return image.at(std::clamp(x, 0, image.width - 1), std::clamp(y, 0, image.height - 1), channel);
}

// Of all channels, in a block of pixels.
double largest_change(const Image& a, const Image& b, Pixel from, Pixel to) {
  double largest = 0;
  for (int y = from.y; y < to.y; ++y) {
    for (int x = from.x; x < to.x; ++x) {
      for (int c = 0; c < 4; ++c) largest = std::max<double>(largest, std::abs(a.at(x, y, c) - b.at(x, y, c)));
    }
  }
  return largest;
}

// A step on a source that is changed along its left and top, and on one that is not. `distance` and `regions` see the
// whole canvas, so a moat and a wall hide the change from the far corner.
std::string before_and_after(const OperatorInfo& op) {
  static const std::map<std::string_view, std::string> reaching = {
      {"transform", "transform(source, x: -0.1, y: -0.02)"},
      {"sample", "sample(source, u + 0.1)"},
      {"warp", "warp(source, amount: 0.1, seed: 1)"},
      {"automaton", R"(automaton(source.g, "B3/S23", steps: 3, cells: 64))"},
      {"reaction_diffusion", "reaction_diffusion(source.g, steps: 5, cells: 64)"},
      {"regions", "regions(source.g, seed: 1).u"}};
  const std::string call = reaching.contains(op.name) ? reaching.at(op.name) : plain_call(op);
  return fmt::format(R"({{
    size 67x45
    inward = min(u, v)
    other  = rgb(noise(), noise(), noise())
    source = max(rgb(noise(9), noise(9), noise(9)) * (abs(inward - 0.5) > 0.1), abs(inward - 0.65) < 0.05)
    out before = {0}
    source = mix(source, 1 - source, inward < 0.07)
    out after = {0}
  }}
  )",
                     call);
}

TEST(SpriteEdges, NoOperatorCarriesAChangeRoundToTheOppositeEdge) {
  std::vector<std::string_view> wrap_in_a_texture;
  for (const OperatorInfo& op : all_operators()) {
    // Stamps and donors are meant to be copied all over the canvas, and parts are not rasters.
    const bool copies = op.name == "scatter" || op.name == "quilt" || op.name == "transfer";
    if (!op.makes_rasters() || !op.has(kStep) || copies || op.params[0].spec.type == ParamType::Parts) continue;
    const Bytecode bytecode = compile("sprite s " + before_and_after(op) + "texture t " + before_and_after(op));
    const auto leaks = [&](uint32_t asset, leaven_simd simd) {
      Outputs got = render(bytecode, {.width = 67, .asset = asset, .options = {.simd = simd}});
      return largest_change(got["before"], got["after"], {50, 34}, {67, 45}) > (op.name == "blur" ? 1e-5 : 0);
    };
    for (const leaven_simd simd : available_simd()) EXPECT_FALSE(leaks(0, simd)) << op.name;
    if (leaks(1, available_simd().back())) wrap_in_a_texture.push_back(op.name);
  }
  EXPECT_THAT(wrap_in_a_texture,
              testing::IsSupersetOf({"automaton", "reaction_diffusion", "sample", "transform", "warp", "blur",
                                     "normals", "slope", "resample", "dilate", "distance", "regions"}));
}

TEST(SpriteEdges, ShapesDoNotRepeatAndReachAnyDistance) {
  for (const char* shape : {"circle(0.1, x: 0, y: 0)", "rect(0.2, x: 0, y: 0)", "line(-0.3, 0, 0.1, 0.1, 0.1)",
                            R"(text("HHH", 0.1, x: 0, y: 0))", "ellipse(0.3, 0.1, 0, 0)", "star(5, 0.12, x: 0, y: 0)",
                            "polygon(5, 0.1, 0, 0)", "circle().place(0.3, 0, 0)"}) {
    const Image image = sprite_formula(shape, {40});
    EXPECT_GT(image.mean(), 0) << shape;
    for_each_pixel(image, [&](int x, int y) { EXPECT_TRUE(std::max(x, y) < 20 || image.at(x, y) == 0) << shape; });
  }
  const auto from_corner = [](Point at) { return (at - Point{-0.5, 0}).length(); };
  EXPECT_TRUE(matches(
      sprite_formula("circle(1.2, -0.5, 0).border", kOddCanvas), [&](Point at) { return 1.2 - from_corner(at); },
      1e-6));
  EXPECT_TRUE(matches(
      sprite_formula("line(-3, 0, -0.5, 0, 0).border", kOddCanvas), [&](Point at) { return -from_corner(at); }, 1e-5));
}

TEST(SpriteEdges, AStampIsDrawnOnce) {
  const std::string stamps = "scatter(1, 4, size: 0.75, layout: grid, blend: add).height";
  const auto laid_along = [](double at) { return std::abs(at - 0.5) < 0.125 ? 2 : 1; };
  for (const leaven_simd simd : available_simd()) {
    const Outputs got =
        render(compile(sized_sprite("out p = " + stamps, {136})), {.width = 136, .options = {.simd = simd}});
    EXPECT_TRUE(matches(
        got.at("p"), [&](Point at) { return laid_along(at.x) * laid_along(at.y); }, 1e-3));
  }
}

TEST(SpriteEdges, FiltersMatchATextureWhoseEdgePixelsAreExtended) {
  // The texture shows the same source in the middle third of a canvas three times as large.
  const std::string source = "source = (sin(40 * x + 9 * y) * cos(23 * y) * 0.5 + 0.5).resample()\n";
  for (const char* step :
       {"blur(3px, 2px)", "blur(0.4px)", "dilate(3.5px)", "erode(2px)", "slope().u * 1px", "slope().v * 1px"}) {
    const std::string body = source + "out p = source." + step;
    const Image large =
        draw("x = clamp(3 * u - 1, 0.5 / 67, 66.5 / 67)\ny = clamp(3 * v - 1, 0.5 / 21, 20.5 / 21)\n" + body,
             {3 * 67, 3 * 21})["p"];
    const Bytecode bytecode = compile(sized_sprite("x = u\ny = v\n" + body, kOddCanvas));
    for (const leaven_simd simd : available_simd()) {
      const Image got = render(bytecode, {.width = 67, .options = {.simd = simd}})["p"];
      EXPECT_TRUE(matches(
          got, [&](int x, int y) { return large.at(x + 67, y + 21); }, 1e-4))
          << step;
    }
  }
}

TEST(SpriteEdges, TheWidestBlurStaysBetweenTheEdgesItExtends) {
  for (const Size size : {Size{1, 1}, Size{70, 3}, Size{3, 70}}) {
    const Image image = sprite_formula("(u + v).blur(1)", size);
    EXPECT_NEAR(image.mean(), 1, 1e-4);
    for_each_pixel(image, [&](int x, int y) { EXPECT_GE(extended(image, x + 1, y + 1), image.at(x, y) - 1e-5); });
  }
}

TEST(SpriteEdges, EnlargingExtendsTheEdgePixel) {
  const auto ramp = [](Point at) { return std::clamp(at.x, 0.125, 0.875) + std::clamp(at.y, 0.125, 0.875); };
  EXPECT_TRUE(matches(sprite_formula("(u + v).resample(4)", {32}), ramp, 1e-6));
  EXPECT_TRUE(matches(
      sprite_formula("u.resample(4, 64)", {32}), [](Point at) { return std::clamp(at.x, 0.125, 0.875); }, 1e-6));
}

TEST(SpriteEdges, LifeEvolvesWithItsEdgeCellsExtended) {
  Outputs got = sprite_outputs(R"(out start = (white_noise() > 0.6) * (u > 0)
                               out next = automaton(start, "B3/S23", 1, 67))",
                               kOddCanvas);
  const auto next = [&](int x, int y) {
    float living = 0;
    for (int i = 0; i < 9; ++i) living += extended(got["start"], x + i % 3 - 1, y + i / 3 - 1);
    return living == 3 || (living == 4 && got["start"].at(x, y) == 1);
  };
  EXPECT_TRUE(matches(got["next"], next, 0));
}

TEST(SpriteEdges, DistanceAndRegionsStopAtTheEdge) {
  EXPECT_TRUE(matches(
      sprite_formula("circle(0.05, 0.06, 0.2).mask.distance()", kOddCanvas),
      [](Point at) {
        return 0.05 - (at - Point{0.06, 0.2 * kOddCanvas.aspect()}).length();
      },
      0.3 / 67));
  Outputs got = sprite_outputs(
      "parts = regions((abs(u - 0.5) > 0.25) * (abs(v - 0.5) > 0.25))\n"
      "out key = parts.random\nout width = parts.width\nout across = parts.u",
      {16});
  EXPECT_EQ(levels_of(got["key"]).size(), 4);
  EXPECT_EQ(levels_of(got["width"]), std::set<float>{0.25F});
  EXPECT_EQ(got["across"].at(0, 0), 0.125F);
}

TEST(SpriteEdges, FormulasGoOnBeyondTheCanvas) {
  EXPECT_TRUE(matches(
      sprite_formula("u.transform(x: 0.75).transform(x: 0.5)", kOddCanvas), [](Point at) { return at.x - 1.25; },
      1e-6));
  EXPECT_TRUE(
      matches(sprite_formula("circle(0.2, x: 1.5).transform(x: -1)", {32}), sprite_formula("circle(0.2)", {32}), 1e-5));
  Outputs got = sprite_outputs(
      "paint = rgb(noise(), 0.5, 0)\nout disc = circle(0.2)\n"
      "out moved = fill(paint, within: circle(0.05, x: 1.5)).transform(x: -1).transform(scale: 4).a",
      {32});
  EXPECT_TRUE(matches(got["moved"], got["disc"], 1e-4));
}

TEST(SpriteEdges, StoredRastersAreZeroOrClearBeyondTheCanvas) {
  Outputs got = sprite_outputs(R"(
    out grey   = noise() + u
    out color  = rgb(grey, 0.5, v)
    out still  = color.sample()
    out moved  = grey.transform(x: 4.25px)
    out slid   = color.transform(x: 4.25px)
    out whole  = color.transform(y: -3px, nearest: true)
    out blocky = color.resample(67, nearest: true).transform(y: -3px)
    out ringed = circle(0.1).union(rect(0.1)).transform(x: 0.3).stroke(2px)
  )",
                               kOddCanvas);
  const auto cover = [](int x, int /*y*/) { return x < 4 ? 0 : (x == 4 ? 0.75 : 1); };
  const auto moved = [&](int x, int y) {
    return 0.25 * extended(got["grey"], x - 5, y) + 0.75 * extended(got["grey"], x - 4, y);
  };
  EXPECT_TRUE(matches(
      got["still"], [](int, int) { return 1; }, 0, 3));
  EXPECT_TRUE(matches(got["slid"], cover, 2e-3, 3));
  EXPECT_TRUE(matches(
      got["slid"], [&](int x, int y) { return x < 4 ? 0 : moved(x, y); }, 1e-5));
  EXPECT_TRUE(matches(
      got["moved"], [&](int x, int y) { return cover(x, y) * moved(x, y); }, 2e-3));
  for (const char* name : {"whole", "blocky"}) {
    for (const int channel : {0, 3}) {
      EXPECT_TRUE(matches(
          got[name], [&](int x, int y) { return y < 18 ? got["color"].at(x, y + 3, channel) : 0; }, 0, channel))
          << name;
    }
  }
  EXPECT_TRUE(matches(
      got["ringed"], [](int x, int) { return x < 40 ? 0 : kAny; }, 0));
}

TEST(SpriteEdges, PolarLeavesNoSeam) {
  const Image image = sprite_formula("(u * 0.001 + 1).resample().polar(3)", {33});
  EXPECT_TRUE(matches(
      image,
      [](Point at) {
        return std::abs((at - Point{0.5, 0.5}).length() - 0.25) < 0.2 ? 1 : kAny;
      },
      0.002));
}

TEST(SpriteEdges, PatternsThatTileAreTheSameAsInATexture) {
  const std::string tile = "texture tile { size 16; out color = rgb(u, circle(0.3, 0), 0) }\n";
  for (const std::string pattern :
       {"noise(seed: 1)", "cells(4, seed: 1).border", "bricks(seed: 1).random", "hexagons(seed: 1)", "checker()",
        "herringbone(seed: 1)", "weave(2, seed: 1)", "white_noise(seed: 1)", "tile.color", "fract(u)",
        "regions(noise(seed: 1), seed: 1).u"}) {
    const std::string body = "{ size 32; out p = (" + pattern +
                             ".transform(y: 0.3) * noise(seed: 2)).transform(x: -1.4).transform(y: 2).blur(0.05) }";
    EXPECT_TRUE(matches(render(compile(tile + "sprite s " + body), {.asset = 1})["p"],
                        render(compile(tile + "texture s " + body), {.asset = 1})["p"], 1e-5))
        << pattern;
  }
}

TEST(SpriteEdges, ASpriteInATextureIsCutAndThenTiles) {
  const Bytecode bytecode = compile(R"(
    sprite dot { size 32; out mask = circle(0.2, x: 0) }
    texture t { size 32; out p = dot.mask.transform(x: 0.5); out own = circle(0.2, x: 0) })");
  const Image dot = render(bytecode)["mask"];
  Outputs got = render(bytecode, {.asset = 1});
  EXPECT_EQ(dot.at(31, 16), 0);
  EXPECT_EQ(got["own"].at(31, 16), 1);
  EXPECT_TRUE(matches(
      got["p"], [&](int x, int y) { return dot.at(x - 16, y); }, 1e-5));
}

TEST(Crisp, IsEnlargedByWholePixelsAloneAndInOtherAssets) {
  const Bytecode bytecode = compile(R"(
    sprite art { size 12x9; crisp; out color = fill(rgb(noise(), u, pixel), within: star(5, 0.4)) }
    sprite scene { size 48x36; out color = art.color }
    texture tiled { size 48x36; out color = art.color })");
  const Image small = render(bytecode, {.width = 12})["color"];
  for (uint32_t asset = 0; asset < 3; ++asset) {
    const Image large = render(bytecode, {.width = 84, .asset = asset})["color"];
    for (int c = 0; c < 4; ++c) {
      EXPECT_TRUE(matches(
          large, [&](int x, int y) { return small.at(x / 7, y / 7, c); }, 0, c))
          << asset;
    }
  }
}

TEST(Crisp, EdgesAreHard) {
  for (const char* mask :
       {"circle(0.3)", "rect(0.5, 0.01, angle: 0.4)", "star()", "ellipse(0.7, 0.01, angle: 1)", R"(text("Ab", 0.4))",
        "bricks(2, 4)", "hexagons(3)", "circle(0.3).stroke()", "path([[0.1, 0.1], [0.9, 0.3], [0.4, 0.8]])",
        "circle().warp(amount: 0.1)", "rect().resample().transform(0.3px, angle: 0.5, scale: 0.7)",
        "scatter(circle(0.4), 6, size: 0.01..0.3, angle: 0..6).mask"}) {
    EXPECT_EQ(levels_of(sprite_formula(mask, {23}, true)), (std::set<float>{0, 1})) << mask;
  }
}

TEST(Crisp, SymmetricShapesStaySymmetric) {
  for (const int side : {12, 15, 16, 23}) {
    const Outputs got = sprite_outputs(R"(
      reach = 1px * int(2..5)
      out disc = circle(reach); out box = rect(reach, reach + 1px); out diamond = polygon(4, reach)
      out oval = ellipse(2 * reach, reach); out pointed = star(5, reach); out ring = circle(reach).stroke(1px)
      out chevron = path([[0.25, 0.25], [0.5, 0.75], [0.75, 0.25]], 1px))",
                                       {side}, true, side);
    for (const auto& named : got) {
      const Image& image = named.second;
      EXPECT_GT(image.mean(), 0) << named.first;
      EXPECT_TRUE(matches(
          image, [&](int x, int y) { return image.at(side - 1 - x, y); }, 0))
          << named.first << side;
    }
  }
}

TEST(Crisp, DiscsEndInNoLonePixel) {
  const Image disc = sprite_formula("circle(3px)", {7}, true);
  const Image drawn =
      sprite_formula(R"(pixels("..###..", ".#####.", "#######", "#######", "#######", ".#####.", "..###.."))", {7});
  EXPECT_EQ(disc, drawn);
}

TEST(Crisp, ThinLinesAreUnbroken) {
  const Bytecode bytecode =
      compile(sized_sprite("out p = line(-0.1, int(4..12) / 16, 1.1, pick(0.5, 0.1..0.9), pick(1px, 0.01))\nout dot = "
                           "circle(0.01, 0.25..0.3, 0.5)",
                           {16}, true));
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Outputs got = render(bytecode, {.width = 16, .seed = seed});
    EXPECT_GT(got["dot"].mean(), 0) << seed;
    for (int x = 0; x < 15; ++x) {
      float touching = 0;
      for (int i = 0; i < 3 * 16; ++i) touching += got["p"].at(x, i / 3) * extended(got["p"], x + 1, i / 3 + i % 3 - 1);
      EXPECT_GT(touching, 0) << seed;
    }
  }
}

TEST(Crisp, JointsAndLettersAreOnePixelWide) {
  EXPECT_TRUE(matches(
      sprite_formula("bricks(2, 4, gap: 1px, offset: 0)", {16}, true),
      [](int x, int y) { return x % 8 != 7 && y % 4 != 3; }, 0));
  EXPECT_EQ(sprite_formula(R"(text("H", 6px))", {16}, true).mean() * 256, 7 + 7 + 3);
}

TEST(Crisp, MovesReadWholePixels) {
  Outputs got = sprite_outputs(
      "out art = circle(0.3, 0.4) * noise()\nout shape = star(5, 0.4)\n"
      "out half = art.transform(x: 2.5px)\nout moved = shape.transform(x: 2.3px)\n"
      "out doubled = shape.transform(scale: 2)",
      {20}, true);
  EXPECT_TRUE(matches(
      got["half"], [&](int x, int y) { return x < 2 ? 0 : got["art"].at(x - 2, y); }, 0));
  EXPECT_TRUE(matches(
      got["moved"], [&](int x, int y) { return x < 2 ? 0 : got["shape"].at(x - 2, y); }, 0));
  EXPECT_TRUE(matches(
      got["doubled"], [&](int x, int y) { return got["shape"].at(5 + x / 2, 5 + y / 2); }, 0));
}

}  // namespace
}  // namespace leaven::test
