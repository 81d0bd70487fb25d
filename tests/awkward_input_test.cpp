// Legal input that is hard on kernels: it must give the same bits by every route.
#include "tests/support/reference.hpp"

namespace leaven::test {
namespace {

// Each reads `x`.
const std::vector<std::string> kSteps = {
    "x.distance()",
    "x.dilate(0.1)",
    "x.erode(0.5)",
    "{ r = x.regions(); rgb(r.random, r.u, r.v * r.height) }",
    "x.automaton(\"B3/S23\", 2, 11)",
    "x.reaction_diffusion(x, x, 9, 11)",
    "rgb(x, v, x).quantize(#000, #f80, #fff, dither: 1)",
    "x.resample(5)",
    "x.resample(scale: 2, nearest: true)",
    "x.slope().v",
    "noise().slope_blur(x, 0.2, passes: 2)",
    "x.crystallize(3)",
    "pick(0, u, #f80, per: x) + chance(x, per: x) + gaussian(per: x)",
    "path([[0.1, 0.2], [0.9, 0.4], [0.3, 1.2]], curve: smooth, soft: x)",
    "path([[0.1, 0.2], [0.9, 0.4], [0.3, 1.2]]).sample(x, x).border",
    "text(\"Ag\", 0.4, x, x, x)",
    "shape(x, x)",
    "cells(3, metric: manhattan).sample(x, v).second",
    "hexagons(2).sample(u, x).random",
    "scatter(x, 9, 0.6, 0..3).color",
    "scatter({mask: x, height: x, color: rgb(x, u, v)}, 9, 0.6, blend: height).color",
    "scatter(circle(), 30, size: x, blend: add).height",
    "scatter(circle(), 30, angle: x, stretch: x, blend: over, layout: poisson).u",
    "{ s = scatter(u, 30, tint: rgb(x, 1, 1, x), lift: x, density: x + 0.5, blend: height); s.color + s.height }",
};

// A NaN stands for any other.
std::vector<uint32_t> bits_of(const Image& image) {
  std::vector<uint32_t> bits(image.rgba.size());
  for (size_t i = 0; i < bits.size(); ++i)
    bits[i] = std::isnan(image.rgba[i]) ? ~0U : std::bit_cast<uint32_t>(image.rgba[i]);
  return bits;
}

void expect_one_result(const std::string& source, std::initializer_list<Size> sizes) {
  std::string body = "size 20x12\nhuge = 1e30 * (1 + u) * 1e30\nx = " + source;
  for (size_t i = 0; i < kSteps.size(); ++i) body += fmt::format("\nout o{} = {}", i, kSteps[i]);
  const Bytecode bytecode = compile(texture(body));
  for (const Size size : sizes) {
    Render how = {.width = uint32_t(size.width),
                  .height = uint32_t(size.height),
                  .fuse = false,
                  .options = {.simd = LEAVEN_SIMD_NONE}};
    const Outputs plain = render(bytecode, how);
    for (const leaven_simd simd : available_simd()) {
      how = {.width = how.width,
             .height = how.height,
             .threads = simd == LEAVEN_SIMD_NONE ? 3U : 1U,
             .options = {.simd = simd}};
      for (const auto& [name, image] : render(bytecode, how)) {
        EXPECT_TRUE(bits_of(image) == bits_of(plain.at(name)))
            << kSteps[std::stoul(name.substr(1))] << " at " << size.width << 'x' << size.height << " with SIMD "
            << simd;
      }
    }
  }
}

TEST(AwkwardInput, TinyAndThinCanvases) { expect_one_result("noise(3)", {{1, 1}, {1, 37}, {67, 1}, {3, 5}}); }
TEST(AwkwardInput, Infinities) { expect_one_result("huge * (2 * (noise(3) > 0.5) - 1)", {{1, 1}, {21, 13}}); }
TEST(AwkwardInput, NotANumber) { expect_one_result("huge - huge", {{1, 1}, {21, 13}}); }
TEST(AwkwardInput, SomePixelsNotANumber) {
  expect_one_result("{ spike = 1e30 * (white_noise() > 0.8) * 1e30; noise(3) + (spike - spike) }", {{21, 13}});
}
TEST(AwkwardInput, HugeAndDenormalValues) { expect_one_result("(noise(3) - 0.5) * 10 ^ (80 * v - 42)", {{21, 13}}); }
TEST(AwkwardInput, Zero) { expect_one_result("0", {{3, 5}}); }

TEST(AwkwardInput, ComputedNumbersThatAreNotFinite) {
  for (const char* number : {"huge", "-huge", "huge - huge"}) {
    const Bytecode bytecode = compile(texture(fmt::format(R"(
      size 9x7; param large = 1e30; huge = large * large; n = {}
      out a = path([[n, 0.2], [0.5, n], [0.3, 0.3]], curve: smooth) + line(n, 0, 1, n, n)
      out b = text([n, 65], size: n)
      out c = noise().dilate(n)
      out d = scatter(circle(), 5, size: n, angle: n, jitter: n, stretch: n).mask
      out e = noise().quantize(n, 0.5, dither: n)
      out f = noise().resample(scale: n))",
                                                          number)));
    for (const auto& [name, image] : render(bytecode, {.width = 0})) {
      EXPECT_EQ(bits_of(image), bits_of(render(bytecode, {.width = 0, .options = {.simd = LEAVEN_SIMD_NONE}})[name]))
          << name << " of " << number;
    }
  }
}

TEST(AwkwardInput, OneBadPixelSpoilsOnlyItsSurroundings) {
  for (const char* step : {"distance()", "dilate(2px)", "erode(2px)", "regions().width", "slope().u", "resample(16)",
                           "automaton(\"B3/S23\", 2, 32)", "quantize(0, 1, dither: 1)"}) {
    Outputs got = draw(fmt::format(R"(spike = 1e30 * (u < 1px and v < 1px) * 1e30
      out clean = circle(0.15).mask.{0}; out spoilt = (circle(0.15) + (spike - spike)).{0})",
                                   step),
                       {32});
    const auto middle = [&](int x, int y) {
      return std::max(std::abs(x - 16), std::abs(y - 16)) < 7 ? got["clean"].at(x, y) : kAny;
    };
    EXPECT_TRUE(matches(got["spoilt"], middle, 0)) << step;
  }
}

}  // namespace
}  // namespace leaven::test
