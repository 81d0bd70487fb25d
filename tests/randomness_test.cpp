#include "tests/support/support.hpp"

#include <cmath>
#include <numeric>

namespace leaven::test {
namespace {

using Values = std::vector<double>;
using testing::AllOf;
using testing::Each;
using testing::Ge;
using testing::Le;

constexpr uint64_t kSeeds = 2000;

double mean(const Values& values) { return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size()); }
double share(const Values& values, double of) {
  return double(std::count(values.begin(), values.end(), of)) / double(values.size());
}

double covariance(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / double(a.size()) - mean(a) * mean(b);
}

double correlation(const Values& a, const Values& b) {
  return covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b));
}

TEST(Draws, EachFormHasItsDistribution) {
  auto drawn = numbers(texture(R"(
    out range = 2..4
    out die = int(1..6)
    out laps = length(repeat 1..3 { 0 })
    out absolute = 10 ~ 2
    out relative = 50 ~ 10%
    out above = 50 ~ +10%
    out below = 5 ~ -1
    out bell = gaussian(3, 2)
    out even = pick(1, 2, 3, 4)
    out weighted = pick([1, 2, 3], weights: [3, 0, 1])
    out coin = chance(0.2))"),
                       kSeeds);
  for (const auto& [name, low, high] :
       {std::tuple("range", 2, 4), {"absolute", 8, 12}, {"relative", 45, 55}, {"above", 50, 55}, {"below", 4, 5}}) {
    const double width = high - low;
    EXPECT_THAT(drawn[name], Each(AllOf(Ge(low), Le(high)))) << name;
    EXPECT_NEAR(mean(drawn[name]), low + width / 2, width * 0.03) << name;
    EXPECT_NEAR(covariance(drawn[name], drawn[name]), width * width / 12, width * width * 0.01) << name;
  }
  for (int face = 1; face <= 6; ++face) EXPECT_NEAR(share(drawn["die"], face), 1.0 / 6, 0.03);
  for (int laps = 1; laps <= 3; ++laps) EXPECT_NEAR(share(drawn["laps"], laps), 1.0 / 3, 0.04);
  EXPECT_NEAR(mean(drawn["bell"]), 3, 0.15);
  EXPECT_NEAR(covariance(drawn["bell"], drawn["bell"]), 4, 0.4);
  EXPECT_NEAR(share(drawn["even"], 4), 0.25, 0.04);
  EXPECT_NEAR(share(drawn["weighted"], 1), 0.75, 0.04);
  EXPECT_EQ(share(drawn["weighted"], 2), 0);
  EXPECT_NEAR(mean(drawn["coin"]), 0.2, 0.03);
}

TEST(Draws, ARangeInAWholeArgumentIncludesBothEndsEqually) {
  const Values columns =
      numbers(texture("out u = bricks(columns: 1..3, offset: 0).sample(0.1, 0).u * 10"), kSeeds)["u"];
  for (int count = 1; count <= 3; ++count) {
    const auto near = [&](double value) { return std::abs(value - count) < 0.01; };
    EXPECT_NEAR(double(std::count_if(columns.begin(), columns.end(), near)) / kSeeds, 1.0 / 3, 0.04);
  }
}

TEST(Draws, SitesCallsLapsAndSeedsAreIndependent) {
  auto drawn = numbers("fn f() { 0..1 }\nfn both(block b) { [b(), b()] }\n" + texture(R"(
    pair = [0..1, 0..1]
    calls = [f(), f()]
    laps = repeat 2 { 0..1 }
    blocks = both { 0..1 }
    out a = pair[0]; out b = pair[1]; out c = calls[0]; out d = calls[1]
    out e = laps[0]; out f = laps[1]; out g = blocks[0]; out h = blocks[1])"),
                       kSeeds);
  drawn["next_seed"] = drawn["a"];
  std::rotate(drawn["next_seed"].begin(), drawn["next_seed"].begin() + 1, drawn["next_seed"].end());
  for (const auto& [a, first] : drawn) {
    for (const auto& [b, second] : drawn) EXPECT_NEAR(correlation(first, second), a == b ? 1 : 0, 0.08) << a << b;
  }
}

TEST(Draws, EveryBitOfTheSeedCounts) {
  std::set<float> values;
  for (int bit = 0; bit < 64; ++bit) values.insert(picture("0..1", {.width = 1, .seed = uint64_t{1} << bit}).at(0, 0));
  EXPECT_EQ(values.size(), 64);
}

TEST(Draws, EditsKeepTheirValues) {
  const auto value = [](const std::string& body) { return numbers(texture(body), 20)["x"]; };
  const Values plain = value("a = 0..1\nout x = a");
  EXPECT_EQ(value("renamed@a = 0..1\nout x = renamed"), plain);
  EXPECT_NE(value("renamed = 0..1\nout x = renamed"), plain);
  EXPECT_EQ(value("a = (0..2) / 2\nout x = a"), plain) << "widening a range";
  EXPECT_EQ(value("a = (0..1).clamp(high: 2..3).max(-1..0)\nout x = a"), plain) << "adding steps";
  const std::string control = "x = 0\nif chance() { x = 1 }\nrepeat 0..3 { x = x + 2 }\nout x";
  EXPECT_EQ(value("y = 0\nif chance() { y = 1 }\nrepeat 0..3 { y = 2 }\n" + control), value(control));
  EXPECT_EQ(value("y@x = 0\nif chance() { y@x = 1 }\nrepeat 0..3 { y@x = y + 2 }\nout x = y"), value(control));
  EXPECT_EQ(value("l = repeat 20 { 0..1 }\nout x = l[17]"), value("l = repeat 2000 { 0..1 }\nout x = l[17]"));
  EXPECT_EQ(picture("noise().mix(0, 0).fill(0, within: circle(0.1..0.2))"),
            picture("noise().fill(0, within: circle(radius: 0.1..0.2))"));
}

TEST(Draws, PackingWithOtherRecipesChangesNothing) {
  const auto paths = recipes_in("samples/materials");
  const Bytecode together = compiler::Compilation(paths).pack(compiler::Compression::Zstd);
  for (uint32_t i = 0; i < paths.size(); ++i)
    EXPECT_EQ(render(together, {.seed = 5, .asset = i}), render(compile_file(paths[i]), {.seed = 5}));
}

TEST(Seed, PinsHoldAcrossVariantsAndPlaces) {
  const Bytecode bytecode = compile("fn f() { noise() * (1..2) }\n" + texture(R"(
    out a = noise(gain: 0..1, octaves: 2, seed: 7)
    out b = noise(gain: 0..1, octaves: 2, seed: 7)
    out other = noise(gain: 0..1, octaves: 2, seed: 8)
    out call = f(seed: 7)
    out block = { seed: 7; noise() }
    out piped = noise().warp(seed: 7))"));
  Outputs first = render(bytecode, {.seed = 1});
  Outputs second = render(bytecode, {.seed = 2});
  EXPECT_EQ(first["a"], first["b"]);
  EXPECT_NE(first["a"], first["other"]);
  for (const char* name : {"a", "call", "block"}) EXPECT_EQ(first[name], second[name]) << name;
  EXPECT_NE(first["piped"], second["piped"]) << "a step's seed does not reach back up the chain";
  const Bytecode whole = compile(texture("seed: 3\nout a = noise()\nout b = 0..1"));
  EXPECT_EQ(render(whole, {.seed = 1}), render(whole, {.seed = 2}));
}

TEST(Seed, OnlyAConstraintInsideAPinRedrawsIt) {
  const std::string head = "fn any() { 0..0.9 }\nfn large() { x = 0..1; require x > 0.9; x }\n";
  auto drawn = numbers(head + texture("out a = any(seed: 7)\nout b = 0..1\nrequire b > a\nout c = large(seed: 7)"), 30);
  EXPECT_THAT(drawn["a"], Each(numbers(head + texture("out a = any(seed: 7)"), 1)["a"][0]));
  EXPECT_THAT(drawn["b"], Each(Ge(drawn["a"][0])));
  EXPECT_THAT(drawn["c"], Each(AllOf(Ge(0.9), drawn["c"][0])));
}

TEST(Seed, OffsetsDrawAnewAndStillVary) {
  EXPECT_EQ(picture("noise(seed: +0)"), picture("noise()"));
  EXPECT_NE(picture("noise(seed: +1)"), picture("noise()"));
  EXPECT_NE(picture("noise(seed: +1)"), picture("noise()", {.seed = 1}));
  EXPECT_NE(picture("noise(seed: +1)", {.seed = 1}), picture("noise(seed: +1)", {.seed = 2}));
}

TEST(Seed, AUsedAssetIsTheVariantThatItWouldBeAlone) {
  const Bytecode bytecode = compile("texture base { size 32; out g = noise() * (1..2) }\n" +
                                    texture("out same = base.g\nout third = base(seed: 3).g"));
  Outputs used = render(bytecode, {.seed = 9, .asset = 1});
  EXPECT_EQ(used["same"], render(bytecode, {.seed = 9})["g"]);
  EXPECT_EQ(used["third"], render(bytecode, {.seed = 3})["g"]);
}

TEST(Seed, CollidingSitesGetAWarning) {
  std::string body = "total = 0\n";
  for (int i = 0; i < 1500; ++i) body += "total = total + (0..1)\n";
  EXPECT_THAT(diagnostics_of(texture(body + "out total")),
              AllOf(HasSubstr("warning: by chance"), HasSubstr("seed: +1"), Not(HasSubstr("error"))));
}

TEST(Require, RepeatsOnlyTheDrawsThatItDependsOn) {
  const std::string head = "fn scaled(x) { x * (1..2) }\n";
  const std::string body = R"(
    out a = 0..1
    out b = scaled(0..1)
    items = [0..1, 0..1]
    out first = items[0]
    out second = items[1]
    out free = 0..1
  )";
  auto before = numbers(head + texture(body), sweep(10000));
  auto after = numbers(head + texture(body + "require b < a\nrequire first < 0.1"), sweep(10000));
  EXPECT_EQ(after["free"], before["free"]);
  EXPECT_EQ(after["second"], before["second"]);
  for (size_t seed = 0; seed < before["a"].size(); ++seed) {
    EXPECT_LT(after["b"][seed], after["a"][seed]);
    EXPECT_LT(after["first"][seed], 0.1);
    if (before["b"][seed] < before["a"][seed]) EXPECT_EQ(after["a"][seed], before["a"][seed]) << "it held at once";
  }
}

TEST(Require, ConstraintsThatShareADrawAllHoldWithoutBias) {
  auto drawn = numbers(texture("out a = 0..1\nout b = 0..1\nout c = 0..1\nrequire a < b\nrequire b < c"), kSeeds);
  for (size_t seed = 0; seed < kSeeds; ++seed)
    EXPECT_TRUE(drawn["a"][seed] < drawn["b"][seed] && drawn["b"][seed] < drawn["c"][seed]);
  EXPECT_NEAR(mean(drawn["a"]), 0.25, 0.02);  // the order statistics of three uniform values
  EXPECT_NEAR(mean(drawn["c"]), 0.75, 0.02);
}

TEST(Require, SeparateConstraintsRetrySeparately) {
  const auto drawn =
      numbers("fn small() { x = 0..1; require x < 0.1; x }\n" + texture("out total = sum(repeat 40 { small() })"), 20);
  EXPECT_THAT(drawn.at("total"), Each(Le(4)));
}

TEST(Require, IsTrackedThroughConditionsLoopsAndParams) {
  auto drawn = numbers("param p = 0..1\n" + texture(R"(
    out coin = chance(0.5)
    if coin { require false }
    x = 0
    if chance(0.3) { x = 1 }
    require x == 1
    laps = 0
    repeat 0..3 { laps = laps + 1 }
    require laps == 2
    require pick(1, 2, 3) == 3
    require p > 0.8
    out sum = x + laps + p)"),
                       sweep(10000));
  EXPECT_THAT(drawn["coin"], Each(0));
  EXPECT_THAT(drawn["sum"], Each(Ge(3.8)));
}

TEST(Require, AMeasurePicksTheSameVariantAtEverySize) {
  const Bytecode bytecode = compile(
      texture("level = 0..1\nland = noise() > level\nrequire abs(average(land) - 0.3) < 0.03\nout level\nout land"));
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Outputs large = render(bytecode, {.width = 128, .seed = seed});
    EXPECT_NEAR(large["land"].mean(), 0.3, 0.04);
    EXPECT_EQ(large["level"].at(0, 0), render(bytecode, {.width = 3, .height = 9, .seed = seed})["level"].at(0, 0));
  }
}

TEST(Require, AMeasureSeesTheDeclaredAspect) {
  EXPECT_EQ(numbers(texture("size 1024x8\nout a = average(aspect + u * 1e-20)"), 1)["a"][0], 1.0 / 128);
}

TEST(Require, AnImpossibleOneNamesItselfAndTheSeed) {
  const auto compilation = compilation_of({{"t", texture("a = 0..1\nrequire a < 1\nrequire a > 2\nout a")}});
  const leaven_error error = error_of(compilation->pack(), {.seed = 77});
  EXPECT_EQ(error.status, LEAVEN_UNSATISFIED);
  EXPECT_THAT(error.message, AllOf(HasSubstr("seed 77"), HasSubstr("1000 attempts")));
  EXPECT_EQ(compilation->note_at(error.offset)->span.text(), "require a > 2");
  EXPECT_THAT(error_of(compile(texture("require 1 > 2\nout a = 1"))).message, HasSubstr("depends on no draw"));
  EXPECT_EQ(error_of(compilation->pack(), {.options = {.max_steps = 500}}).status, LEAVEN_UNSATISFIED);
}

}  // namespace
}  // namespace leaven::test
