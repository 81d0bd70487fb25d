#include "tests/support/keeping.hpp"

#include <set>

namespace leaven::test {
namespace {

std::map<std::string, std::string> texts_by_name(const keep::Listing& listing) {
  std::map<std::string, std::string> texts;
  for (const keep::Line& line : listing.lines) texts[line.name] = written(line);
  return texts;
}

// Compiling a child tests every rule, and a value outside its range would be a warning.
TEST(Breed, EverySampleHasSoundChildrenAndGrandchildren) {
  for (const auto& path : samples_to_keep()) {
    Stock stock = Stock::sample(path);
    keep::Listing parent = stock.listing(0);
    const uint64_t generations = sweep(20, path.stem() == "guns" ? 20 : (path.stem() == "bug" ? 2 : 1));
    for (uint64_t seed = 1; seed <= generations; ++seed) {
      parent = breed(*stock.subject, parent, stock.listing(seed), seed, 0.1);
      EXPECT_NO_THROW(static_cast<void>(stock.seen(Stock::text_of(parent)))) << path;
    }
  }
}

TEST(Breed, AVariantWithItselfIsItself) {
  for (const char* path : {"creatures/bug", "sprites/guns", "materials/bricks", "crowds/people"}) {
    Stock stock = Stock::sample(std::string("samples/") + path + ".recipe");
    const keep::Listing parent = stock.listing(17);
    EXPECT_EQ(Stock::text_of(breed(*stock.subject, parent, parent, 3, 0)), Stock::text_of(parent));
  }
  Stock stock(texture("export x = 0..1\nout g = noise()"));
  keep::Listing edited = stock.listing(1);
  edited.lines[0].text = "7";
  edited.lines[1].text = "5";
  EXPECT_EQ(Stock::text_of(breed(*stock.subject, edited, edited, 3, 0)), Stock::text_of(edited));
}

TEST(Breed, EachTraitComesWholeFromOneParentAndEitherIsAsLikely) {
  Stock stock("fn eyeball() { pupil = 0..1; lid = 0..1; pupil + lid }\n" +
              texture("a = 0..1; b = 0..1; eye = eyeball(); out g = a + b + eye; out grain = noise()"));
  const keep::Listing parents[] = {stock.listing(1), stock.listing(2)};
  std::set<std::vector<int>> mixes;
  int from_first = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const keep::Listing child = breed(*stock.subject, parents[0], parents[1], seed, 0);
    std::vector<int> mix;
    for (const char* name : {"a", "b", "eye.pupil", "eye.lid"}) {
      mix.push_back(texts_by_name(child)[name] == texts_by_name(parents[1])[name] ? 1 : 0);
      EXPECT_EQ(texts_by_name(child)[name], texts_by_name(parents[mix.back()])[name]);
    }
    EXPECT_EQ(mix[2], mix[3]);
    from_first += mix[0] == 0 ? 1 : 0;
    mixes.insert(mix);
    if (seed >= 10) continue;
    EXPECT_THAT(stock.seen(Stock::text_of(child)).outputs[1],
                testing::AnyOf(stock.original(1).outputs[1], stock.original(2).outputs[1]));
  }
  EXPECT_EQ(mixes.size(), 8);
  EXPECT_NEAR(from_first, 100, 25);
}

TEST(Breed, TheMutationRateIsTheShareDrawnAfresh) {
  Stock stock(texture("out g = (repeat 8 { 0..1 }).sum()"));
  const keep::Listing parent = stock.listing(1);
  for (const double rate : {0.25, 1.0}) {
    int changed = 0;
    for (uint64_t seed = 0; seed < 100; ++seed) {
      const keep::Listing child = breed(*stock.subject, parent, parent, seed, rate);
      for (size_t i = 0; i < 8; ++i) changed += child.lines[i].text != parent.lines[i].text ? 1 : 0;
    }
    EXPECT_NEAR(changed / 800.0, rate, 0.05);
  }
}

TEST(Breed, ChildrenObeyConstraintsWeightsAndRanges) {
  Stock stock(texture(R"(
    export kind = choose { small, large }
    export tool = choose { pin * (kind is small), awl * (kind is small), axe * (kind is large) }
    export top  = 1..10
    export part = 0..top
    export a    = 0..1
    export b    = 0..1
    require abs(a - b) < 0.1
    out g = 0)"));
  for (uint64_t seed = 0; seed < sweep(500, 30); ++seed) {
    const keep::Listing child = breed(*stock.subject, stock.listing(seed), stock.listing(seed + 1000), seed, 0.1);
    const std::vector<float> exports = stock.seen(Stock::text_of(child)).exports;
    EXPECT_EQ(exports[0] == 1, exports[4] == 2);
    EXPECT_LE(exports[12], exports[8] * 1.01F);
    EXPECT_LT(std::abs(exports[16] - exports[20]), 0.1F);
  }
}

TEST(Breed, ModifiersComeFromBothParentsAndObeyTheirRules) {
  Stock stock(kShield);
  int mixed = 0;
  for (uint64_t seed = 0; seed < sweep(500, 40); ++seed) {
    const keep::Listing first = stock.listing(seed);
    const keep::Listing second = stock.listing(seed + 1000);
    const keep::Listing child = breed(*stock.subject, first, second, seed, seed % 2 == 0 ? 0 : 0.3);
    const std::vector<keep::Step>& steps = child.lines[1].steps;
    EXPECT_THAT(steps.size(), testing::AnyOf(first.lines[1].steps.size(), second.lines[1].steps.size()));
    EXPECT_EQ(stock.diagnostics(Stock::text_of(child)), "");
    if (seed % 2 != 0) continue;
    std::set<bool> origins;
    for (size_t i = 0; i < 3; ++i) {
      const auto digit = [i](const keep::Listing& of) { return of.lines[2].steps[i].lines[0].text; };
      EXPECT_THAT(digit(child), testing::AnyOf(digit(first), digit(second)));
      origins.insert(digit(child) == digit(first));
    }
    mixed += origins.size() == 2 ? 1 : 0;
  }
  EXPECT_GT(mixed, 8);
}

TEST(Breed, ItEndsWhereAlmostNoCrossCanLive) {
  std::string body = "key = int(0..1000000)\ntotal = 0\n";
  for (int i = 0; i < 40; ++i)
    body += "n" + std::to_string(i) + " = 0..1; total = total + n" + std::to_string(i) + "\n";
  Stock stock(texture(body + "require fract(1000 * total) < 0.02\nout g = total + key"));
  for (uint64_t seed = 0; seed < 3; ++seed)
    EXPECT_EQ(stock.diagnostics(Stock::text_of(breed(*stock.subject, stock.listing(1), stock.listing(2), seed, 1))),
              "");
}

}  // namespace
}  // namespace leaven::test
