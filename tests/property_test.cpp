// Properties of recipes made at random from fixed seeds.
#include "tests/support/support.hpp"

#include <numeric>
#include <random>

namespace leaven::test {
namespace {

// In a template, G is a grey raster, I any image, N a number and M a mask.
const std::map<char, std::vector<std::string>> kGrammar = {
    {'N',
     {"0.3", "(0..1)", "(0.5 ~ 40%)", "pick(0.1, 0.9)", "abs(gaussian(0.3, 0.1))", "(N * N)",
      "(if chance(0.5) { N } else { N })", "average(G)"}},
    {'M',
     {"circle(N * 0.5, x: N, soft: N * 0.1)", "rect(N, N, angle: N, round: N * 0.1)",
      "bricks(rows: 1..5, vary: N * 0.8, gap: 0.05).mask", "(G < N)"}},
    {'G',
     {"u",
      "noise(cells: 1..9, octaves: 1..4)",
      "cells(1..6).distance",
      "cells(2..40, round: N).border",
      "cells(1..12).random",
      "M",
      "(G + G * N)",
      "(G - G)",
      "(G / G)",
      "sin(G * 9)",
      "pow(G, G)",
      "G.random()",
      "max(G, G)",
      "G.blur(N * 0.1)",
      "G.warp(amount: N * 0.2)",
      "I.luminance()",
      "G.sample(G, G)",
      "G.sample(u * 3, v + u)",
      "cells(5).warp(by: G, amount: 0.3).u",
      "G.levels(N * 0.3, gamma: N + 0.5)",
      "ripple(G)",
      "sum(repeat 1..3 { G }) / 2",
      "G.transform(x: N, angle: N, scale: N + 0.2, nearest: chance(0.5))",
      "(G * pixel * 9)"}},
    {'I',
     {"G", "#c08040", "rgb(G, G, N, M)", "G.ramp(#102030, I, #fff8)", "mix(I, I, G)", "I.fill(I, within: M)",
      "I.blur(N * 0.05, within: M)", "(I * G)", "I.hsl(hue: G, lightness: N - 0.5)", "I.blend(I, mode: 0..12)",
      "I.light(G.normals(N * 5), shine: N)", "I.warp(by: I)", "tile.color"}},
};

const std::string kPreamble =
    "fn ripple(x) { x + 0.2 * noise(cells: 2..6) }\n"
    "texture tile { size 9x7; out color = rgb(noise(), u, v, circle(0.5)) }\n";

class Author {
 public:
  explicit Author(uint64_t seed) : random_(seed) {}

  size_t below(size_t count) { return random_() % count; }

  // `known` are grey rasters that it may use again, which makes the graph share nodes across passes.
  std::string write(char kind, int depth, const std::vector<std::string>& known = {}) {
    if (kind == 'G' && !known.empty() && below(3) == 0) return known[below(known.size())];
    const std::vector<std::string>& choices = kGrammar.at(kind);
    std::string text;
    for (const char c :
         choices[below(depth > 0 ? choices.size() : std::min<size_t>(choices.size() - 1, 3 + (kind == 'G') * 2))]) {
      text += kGrammar.contains(c) ? "(" + write(c, depth - 1, known) + ")" : std::string(1, c);
    }
    return text;
  }

  std::string tangled_recipe() {
    std::string body;
    std::vector<std::string> known;
    for (int i = 0; i < 4; ++i) {
      body += "g" + std::to_string(i) + " = " + write('G', 2, known) + "\n";
      known.push_back("g" + std::to_string(i));
    }
    return kPreamble +
           texture(body + "out a = " + write('I', 3, known) + "\nout b = " + write('I', 2, known) + "\nout c = g1");
  }

  Render canvas() {
    return {.width = uint32_t(1 + below(below(4) == 0 ? 300 : 70)),
            .height = uint32_t(1 + below(80)),
            .seed = random_(),
            .asset = 1};
  }

 private:
  std::mt19937_64 random_;
};

TEST(Property, FusedAndUnfusedAgreeExactly) {
  for (uint64_t seed = 0; seed < sweep(5000) && !HasFailure(); ++seed) {
    Author author(seed);
    const std::string recipe = author.tangled_recipe();
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + recipe);
    const Bytecode bytecode = compile(recipe);
    Render how = author.canvas();
    ASSERT_STREQ(error_of(bytecode, {.width = 1, .seed = how.seed, .asset = 1}).message, "");
    const Outputs fused = render(bytecode, how);
    how.fuse = false;
    EXPECT_EQ(render(bytecode, how), fused);
  }
}

TEST(Property, InstructionSetsAndThreadsAgreeExactly) {
  for (uint64_t seed = 0; seed < sweep(5000) && !HasFailure(); ++seed) {
    Author author(~seed);
    const std::string recipe = author.tangled_recipe();
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + recipe);
    const Bytecode bytecode = compile(recipe);
    Render how = author.canvas();
    const Outputs best = render(bytecode, how);
    for (const leaven_simd simd : available_simd()) {
      how.options.simd = simd;
      how.threads = simd == LEAVEN_SIMD_NONE ? 1 : 2 + 6 * (seed % 8 == 0);
      EXPECT_EQ(render(bytecode, how), best) << "instruction set " << simd;
    }
  }
}

TEST(Property, InsertingAndReorderingLinesChangesNoOtherOutput) {
  for (uint64_t seed = 0; seed < sweep(5000) && !HasFailure(); ++seed) {
    Author author(seed);
    std::vector<std::string> lines;
    const auto add_line = [&] {
      const std::string name = std::to_string(lines.size());
      const std::string constrained = "n" + name + " = 0..1; require n" + name + " < 0.4; ";
      const std::string line = constrained + "out o" + name + " = n" + name + " * (" + author.write('I', 2) + ")\n";
      lines.insert(lines.begin() + ptrdiff_t(author.below(lines.size() + 1)), line);
    };
    const auto outputs = [&] {
      return render(compile(kPreamble + texture(std::accumulate(lines.begin(), lines.end(), std::string()))),
                    {.width = 12, .seed = seed, .asset = 1});
    };
    for (int i = 0; i < 3; ++i) add_line();
    const Outputs before = outputs();
    for (int i = 0; i < 2; ++i) add_line();
    for (size_t i = 1; i < lines.size(); ++i) std::swap(lines[i], lines[author.below(i + 1)]);
    const Outputs after = outputs();
    for (const auto& [name, image] : before) EXPECT_EQ(after.at(name), image) << "seed " << seed << ", " << name;
  }
}

}  // namespace
}  // namespace leaven::test
