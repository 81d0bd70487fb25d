#include "compiler/disassembler.hpp"
#include "compiler/format/formatter.hpp"
#include "runtime/internal.hpp"
#include "tests/support/cli_fixture.hpp"
#include "tests/support/keeping.hpp"

namespace leaven::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;

std::vector<std::string> names_kept(const std::string& recipe, uint64_t seed = 1) {
  std::vector<std::string> names;
  for (const keep::Line& line : Stock(recipe).listing(seed).lines) names.push_back(line.name);
  return names;
}

void expect_the_same_variant(Stock& stock, uint64_t seed) {
  const std::string text = Stock::text_of(stock.listing(seed));
  const Bytecode kept = stock.compiled(text);
  EXPECT_TRUE(sight_of(kept, {0, seed + 1}) == stock.original(seed)) << text;
  const Pack pack(kept);
  const leaven_asset_info info = pack.asset(0);
  if (info.animation_count == 0 && info.direction_count == 1) return;
  leaven_request request = {0, ~seed};
  request.direction = uint32_t(seed + 3) % info.direction_count;
  if (info.animation_count > 0) {
    request.animation = uint32_t(seed % info.animation_count);
    request.frame = pack.animation(0, request.animation).frame_count / 2;
  }
  const Sight later = sight_of(kept, request);
  request.asset = stock.asset;
  request.seed = seed;
  EXPECT_TRUE(later == sight_of(stock.bytecode, request)) << text;
}

TEST(Keep, EverySampleGivesTheSameBitsUnderAnySeed) {
  for (const auto& path : samples_to_keep()) {
    Stock stock = Stock::sample(path);
    const uint64_t seeds = sweep(40, path.stem() == "guns" ? 20 : (path.stem() == "bug" ? 2 : 1));
    for (uint64_t seed = 1; seed <= seeds; ++seed) expect_the_same_variant(stock, seed);
  }
}

TEST(Keep, WhatConstraintsSettledIsKeptThoughItIsNotListed) {
  Stock stock(R"(
    fn wobble() { a = 0..1; require a > 0.7; a }
    texture inner { param level = 0..1; require level < 0.3; out g = level * noise() }
    sprite t {
      animation a(frames: 4)
      animation b(frames: 4)
      many = repeat 300 { 0..1 }
      require many.sum() > 153
      land = noise(cells: 2)
      require average(land) > 0.55
      late = if progress > 0.3 { 0..1 } else { 0 }
      dots = scatter(20, size: 0.1..0.3) { circle(0.1..0.5) }
      out g = many.sum() / 300 + land + wobble(seed: 7) + inner(seed: +1).g + inner.g + late + dots + (progress..2)
    })");
  for (uint64_t seed = 0; seed < 12; ++seed) expect_the_same_variant(stock, seed);
  EXPECT_LT(Stock::text_of(stock.listing(1)).size(), 300);
  expect_the_same_variant(stock, 0xFFFFFFFFFFFFFFFD);
}

TEST(Keep, NamesFollowBindingsCallsAndLaps) {
  EXPECT_THAT(names_kept(R"(
    hue = 0..1
    fn eyeball() { pupil = 0..1; pupil + circle(0.1..0.2) }
    fn only() { 0..1 }
    texture t {
      eye = eyeball()
      lone = only()
      spot = circle(0.1..0.2, x: 0..1) + (0..1) + (0..1)
      legs = repeat 2 { 0..1 }
      new@old = 0..1
      pinned = only(seed: 3)
      if chance(0.5) { lone = lone + 1 }
      out g = hue + eye + lone + spot + legs.sum() + new + pinned
    })"),
              ElementsAre("hue", "eye.pupil", "eye.radius", "lone.only", "spot.radius", "spot.x", "spot.range_1",
                          "spot.range_2", "legs[0]", "legs[1]", "old", "lone.chance"));
}

TEST(Keep, ValuesAreSpeltAsTheyWereWritten) {
  Stock stock(texture(R"(size 100
    tones = [#102030, #102030]
    turn = 30deg..30deg;  gap = 4px..4px;  count = int(3..3);  flag = chance(1);  tint = #ff8000..#ff8000
    kind = choose { oak * 0, elm };  way = pick(2 * gap, 0, weights: [1, 0]);  tone = pick(tones)
    wave = pick([u, u]);  grain = noise();  girth = 0.48..0.9
    out g = turn + gap + count + flag + tint + kind + way + tone + wave + grain + girth)"));
  EXPECT_THAT(Stock::text_of(stock.listing(1)),
              ContainsRegex("turn = 30deg\ngap = 4px\ncount = 3\nflag = true\ntint = #ff8000\nkind = elm\n"
                            "way = 2 \\* gap\ntone = #102030\nwave = u\ngrain = 0\ngirth = 0\\.[0-9]{1,3}\n"));
}

TEST(Keep, AChangedValueChangesThatAlone) {
  Stock stock(texture(R"(
    export a = 0..1;  export b = 0..1;  export c = #000..#fff;  export d = pick(5, 6, 7)
    export e = choose { x, y, z };  export f = (repeat 20 { int(0..9) })[13];  out g = noise())"));
  const Sight before = stock.original(1);
  Sight expected = before;
  expected.exports[0] = 0.25F;
  std::copy_n(std::array{1.0F, 0.0F, 0.2F}.begin(), 3, &expected.exports[8]);
  expected.exports[12] = 7;
  expected.exports[16] = 1;
  expected.exports[20] = 4;
  EXPECT_TRUE(stock.seen(stock.text_of("a = 25%; c = #F03; d = 7.0; e = y; f[13] = 4")) == expected);
  EXPECT_TRUE(stock.seen(stock.text_of("")) == before);
  const Sight other = stock.seen(stock.text_of("g = 1"));
  EXPECT_NE(other.outputs, before.outputs);
  EXPECT_EQ(other.exports, before.exports);
}

TEST(Keep, DrawsThatAnEditRevealsObeyTheConstraints) {
  Stock stock(texture(R"(
    big = chance(0.01)
    export size = if big { n = 0..1; require n > 0.9; n } else { 0 }
    out g = 0)"));
  for (uint64_t seed = 0; seed < 10; ++seed) EXPECT_GT(stock.seen(stock.text_of("big = true", seed)).exports[0], 0.9F);
}

TEST(Keep, ModifiersCanBeRemovedMovedAndAdded) {
  Stock stock(kShield);
  const auto digits = [&](const std::string& steps) {
    return stock.seen(stock.text_of("digits = [" + steps + "]")).exports[4];
  };
  EXPECT_EQ(digits("tag(digit: 1), tag(digit: 2)"), 12);
  EXPECT_EQ(digits("tag(digit: 2)\ntag(digit: 1)\ntag(digit: 3), tag(digit: 4)"), 2134);
  EXPECT_EQ(digits(""), 0);

  // Moved up the list, one still has its exact value, which is not the rounded one that is printed.
  keep::Listing listing = stock.listing(1);
  const std::vector<keep::Step> steps = listing.lines.back().steps;
  ASSERT_EQ(steps.size(), 3);
  float total = 0;
  for (const keep::Step& step : steps) {
    listing.lines.back().steps = {step};
    const float alone = stock.seen(Stock::text_of(listing)).exports[4];
    EXPECT_NE(alone, std::stof(step.lines[0].text));
    total = 10 * total + alone;
  }
  EXPECT_EQ(total, stock.original(1).exports[4]);

  // Arguments that are left out are drawn until their regions have room.
  const float sum =
      stock.seen(stock.text_of("parts = [raise(on: rim, by: 1), raise(on: rim), raise(on: rim), raise()]")).exports[0];
  EXPECT_GT(sum, 4);
  EXPECT_LT(sum, 7);
}

TEST(Keep, ABrokenRuleIsAnErrorThatNamesIt) {
  const Stock stock(kShield);
  const auto expect_error = [&](const std::string& lines, int line, const std::string& message) {
    const std::string text = stock.diagnostics(stock.text_of(lines));
    EXPECT_THAT(text, ContainsRegex("^kept.recipe:" + std::to_string(line) + ":[0-9]+: error: ")) << lines;
    EXPECT_THAT(text, HasSubstr(message));
    EXPECT_THAT(text, ContainsRegex("source.recipe:[0-9:]+ note: the rule is here"));
  };
  expect_error("style = fancy\nparts = [raise(), lower(),\nlower()]", 5,
               "one too many on `rim`, which breaks the rule `most: 1`");
  expect_error("style = fancy\nparts = [raise(),\nlower(on: boss)]", 5,
               "cannot go on `boss`, which breaks the rule `on: rim`");
  expect_error("style = plain\nparts = [raise(),\nlower()]", 5, "`weight: style is fancy`");
  expect_error("style = fancy\nparts = [lower()]", 4, "too few of `raise`, which breaks the rule `least: 1`");
  expect_error("parts = [raise(on: rim, at: 0.5),\nraise(on: rim, at: 0.6)]", 4, "`region: [at, 0.1]`");
  EXPECT_EQ(stock.diagnostics(stock.text_of("parts = [raise(on: rim, at: 0.5), raise(on: boss, at: 0.6)]")), "");

  const Stock spots("fn spot(s, r) { s.fill(#fff, within: circle(r)) }\n" +
                    texture("out c = #000.modified(1) { spot(0.001..0.4, visible: 5%) }"));
  EXPECT_THAT(spots.diagnostics(spots.text_of("c = [spot(r: 0.01)]")), HasSubstr("breaks the rule `visible: 5%`"));
  EXPECT_EQ(spots.diagnostics(spots.text_of("c = [spot(r: 0.3)]")), "");

  const Stock walls(texture("free = 0..1\ngap = 0..1\nsoft = 0.2..0.4\nrequire soft < gap\nout g = gap + soft + free"));
  const std::string text = walls.diagnostics(walls.text_of("free = 0.5\ngap = 0.1"));
  EXPECT_THAT(text, HasSubstr("kept.recipe:4:1: error: this `gap` breaks `require soft < gap`"));
  EXPECT_THAT(text, HasSubstr("source.recipe:5:1: note"));
}

TEST(Keep, DoubtfulValuesAreWarnings) {
  const Stock stock(
      texture("kind = choose { a * 99, b }\nx = if kind is b { n = 0..1; n } else { 0 }\n"
              "export girth = 0.48..0.9\nout g = x"));
  EXPECT_THAT(stock.diagnostics(stock.text_of("kind = a\nx.n = 0.5")),
              HasSubstr("warning: this variant never draws `x.n`"));
  const auto wild = stock.compilation(stock.text_of("girth = 2"));
  EXPECT_THAT(wild->diagnostics().render(), HasSubstr("warning: `girth` is outside what is drawn: 0.48 to 0.9"));
  EXPECT_EQ(sight_of(wild->pack(), {}).exports[0], 2);
  EXPECT_EQ(stock.diagnostics(stock.text_of("girth = 0.9")), "");
}

TEST(Keep, OtherAssetsCanUseItAndCallersCanSetItsParams) {
  Stock stock("param level = 0..1\nparam gain = 1\ntexture inner { out g = gain }\n" +
              texture("x = 0..1\nrequire x > 0.8\nout g = (level + x) * inner.g"));
  const std::string text = Stock::text_of(stock.listing(5, {{"gain", "0.5"}}));
  std::vector<leaven_setting> settings = {{"gain", {0.5F}}};
  const auto with_settings = [&](const Bytecode& bytecode, uint32_t asset, uint64_t seed) {
    return render(bytecode, {.width = 1, .seed = seed, .asset = asset, .settings = settings}).at("g").at(0, 0);
  };
  const float half = with_settings(stock.bytecode, stock.asset, 5);
  const Bytecode used =
      stock.compiled(text + "texture user { y = 0..1; require kept.g.average() + y > 1; out g = kept.g }");
  for (const uint32_t asset : {0, 1})
    EXPECT_EQ(render(used, {.width = 1, .seed = 8, .asset = asset}).at("g").at(0, 0), half);
  settings = {{"gain", {2}}, {"level", {0.25F}}};
  EXPECT_EQ(with_settings(used, 0, 8), with_settings(stock.bytecode, stock.asset, 5));
}

TEST(Keep, ItsTableIsSmallAndDamageToItIsRefusedOrSurvived) {
  Stock stock(kShield);
  const auto kept = stock.compilation(stock.text_of("style = fancy\nparts = [raise(by: 1.5), lower()]"));
  const Bytecode& payload = kept->linked().payload.bytes;
  const size_t source_size = stock.bytecode.size() - 8;
  EXPECT_LT(payload.size() - source_size, 120);
  EXPECT_THAT(compiler::disassemble(Pack(kept->pack()).get()->program, kept.get()),
              HasSubstr("keep kept = shield, seed 1"));
  for (size_t at = source_size + 1; at < payload.size(); ++at) {
    EXPECT_FALSE(
        Pack(compiler::make_pack({payload.begin(), payload.begin() + ptrdiff_t(at)}, compiler::Compression::Plain)));
    for (const uint8_t byte : {0, 1, 3, 4, 5, 0x7F, 0xFF}) {
      Bytecode damaged = payload;
      damaged[at] = byte;
      EXPECT_THAT(error_of(compiler::make_pack(damaged, compiler::Compression::Plain), {.width = 1}).status,
                  testing::AnyOf(LEAVEN_OK, LEAVEN_BAD_BYTECODE));
    }
  }
}

TEST(Keep, AListThatChangesWithTheFrameIsRefused) {
  Stock stock(
      "fn add(x, y) { x + y }\nsprite t { animation a(frames: 2); out g = 0.modified(1 + 2 * progress) { add(0..1) } "
      "}");
  EXPECT_THAT(stock.diagnostics(stock.text_of("")), HasSubstr("these modifiers cannot be kept"));
}

TEST(Keep, TheFormatterLaysItOut) {
  compiler::Diagnostics faults;
  const compiler::Source source(
      "k", "keep k=x . bug( seed:-3 ){\nleg [0] . a=1\nlist=[\ndent(on:body,x [1]:-2)\nribs()\n]\n}");
  EXPECT_EQ(
      compiler::format_recipe(source, faults),
      "keep k = x.bug(seed: -3) {\n  leg[0].a = 1\n  list     = [\n    dent(on: body, x[1]: -2)\n    ribs()\n  ]\n}\n");
}

TEST_F(Cli, KeepWritesARecipeThatRendersTheSamePixels) {
  const std::string settings = " --set level=30% --set 'tint=#20406080'";
  EXPECT_EQ(succeed("leaven keep a.recipe 18446744073709551557 -o far/k.recipe" + settings), "far/k.recipe\n");
  EXPECT_THAT(read("far/k.recipe"), HasSubstr("import \"../a.recipe\"\n\nkeep a_18446744073709551557 = "
                                              "a(seed: 18446744073709551557, level: 0.3, tint: #20406080) {"));
  succeed("leaven fmt --check far/k.recipe && leaven check far/k.recipe && leaven compile far/k.recipe -o k.lvb");
  succeed("leaven inspect far/k.recipe && leaven gallery far/k.recipe -o page");
  succeed("leaven a.recipe 18446744073709551557 --name 'a-{output}'" + settings +
          " && leaven k.lvb 3 --name 'k-{output}'");
  for (const std::string output : {"color", "flat"})
    EXPECT_EQ(read("k-" + output + ".png"), read("a-" + output + ".png"));
  succeed("leaven keep a.recipe -5 -o m.recipe");
  EXPECT_THAT(read("m.recipe"), HasSubstr("keep a_minus_5 = a(seed: -5)"));
}

TEST_F(Cli, KeepAndBreedRefuseWhatTheyCannotDo) {
  write("two.recipe", "texture a { out g = 0..1 }\ntexture b { x = 0..1; require x > 2; out g = x }");
  succeed("leaven compile a.recipe -o a.lvb && leaven keep a.recipe 1 -o k.recipe --name mine");
  succeed("leaven keep two.recipe 1 --asset a -o other.recipe && leaven breed k.recipe k.recipe 4 -o young/c.recipe");
  EXPECT_THAT(read("young/c.recipe"), HasSubstr("import \"../a.recipe\"\n\nkeep a_child_4 = a(seed: 1)"));
  expect_refusal("leaven keep a.lvb 1 -o x.recipe", 1, "needs a recipe");
  expect_refusal("leaven keep a.recipe 1..3 -o x.recipe", 2, "one seed");
  expect_refusal("leaven keep a.recipe 1 -o a.recipe", 1, "would destroy an input");
  expect_refusal("leaven keep a.recipe 1 -o x.recipe --name 'a b'", 2, "--name takes");
  expect_refusal("leaven keep two.recipe 1 -o x.recipe", 1, "choose one with --asset");
  expect_refusal("leaven keep two.recipe 1 --asset b -o x.recipe", 1, "`require x > 2`");
  expect_refusal("leaven keep k.recipe 1 -o x.recipe", 1, "kept already");
  expect_refusal("leaven breed k.recipe a.recipe 1 -o x.recipe", 1, "keeps no variant");
  expect_refusal("leaven breed k.recipe other.recipe 1 -o x.recipe", 1, "parents must have one source");
  expect_refusal("leaven breed k.recipe k.recipe 1 -o x.recipe --mutation 2", 2, "from 0 to 1");
  EXPECT_FALSE(exists("x.recipe"));
}

}  // namespace
}  // namespace leaven::test
