// Populations through the C API: seeds, quotas, look-alikes and shared work.
#include "formats/hash.hpp"
#include "runtime/population/glance.hpp"
#include "runtime/worker.hpp"
#include "tests/support/exports.hpp"
#include "tests/support/ledger.hpp"

#include <fmt/core.h>

#include <cmath>

namespace leaven::test {
namespace {

using Members = std::vector<uint64_t>;
using runtime::Glance;
using runtime::Lineup;

// Few enough looks that many candidates are refused.
constexpr const char* kPawns = R"(
param spread = 1 in 0..1
sprite pawn {
  size 64x96
  hat = choose { none * 2, top_hat }
  quota top_hats = hat is top_hat in 5%
  tall = chance(0.5)
  quota tall in 30%
  out color = fill(rgb(0.5 ~ 0.5 * spread, 0.5 ~ 0.5 * spread, 0.4), within: ellipse(0.5, 0.6 + 0.3 * tall, y: 0.6))
    .fill(#202030, within: rect(0.3, 0.3, y: 0.2) * (hat is top_hat))
})";

struct Muster {
  uint32_t count = 60;
  leaven_population_request request = {};
  uint32_t threads = 1;
  uint32_t at_a_time = UINT32_MAX;
  leaven_options options = {};
};

// With `error`, a shortfall goes there and is no failure.
Members members_of(const Bytecode& bytecode, Muster how, leaven_error* error = nullptr) {
  const Pack pack(bytecode);
  const Pool pool(how.threads);
  how.options.jobs = pool.jobs();
  Context context(how.options);
  leaven_error own = {};
  Population population(context, pack, how.request, &own);
  Members members(how.count);
  size_t found = 0;
  while (own.status == LEAVEN_OK && found < how.count)
    found +=
        population.next(std::span(members).subspan(found, std::min<size_t>(how.at_a_time, how.count - found)), &own)
            .size();
  members.resize(found);
  if (error != nullptr) *error = own;
  if (error == nullptr) EXPECT_EQ(own.status, LEAVEN_OK) << own.message;
  return members;
}

// The measure in doubles and with the C library, from a picture of twice the size.
struct PlainGlance {
  explicit PlainGlance(const Image& image) {
    for (int y = 0; y < image.height; y += 2) {
      for (int x = 0; x < image.width; x += 2) pixels.push_back(average_at(image, x, y));
    }
  }

  static std::array<double, 4> average_at(const Image& image, int x, int y) {
    const auto stored = [&](int i, int c) {
      return std::round(std::clamp(image.at(x + i % 2, y + i / 2, c), 0.0F, 1.0F) * 255) / 255;
    };
    double alpha = 0;
    double rgb[3] = {};
    for (int i = 0; i < 4; ++i) {
      alpha += stored(i, 3);
      for (int c = 0; c < 3; ++c) rgb[c] += stored(i, c) * stored(i, 3);
    }
    for (double& c : rgb) {
      c /= std::max(alpha, 1e-9);
      c = c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
    }
    const auto curve = [&](double r, double g, double b) {
      const double share = r * rgb[0] + g * rgb[1] + b * rgb[2];
      return share > 0.008856 ? std::cbrt(share) : 7.787 * share + 16.0 / 116;
    };
    const double light = curve(0.2126, 0.7152, 0.0722);
    return {116 * light - 16, 500 * (curve(0.4339, 0.3762, 0.1899) - light),
            200 * (light - curve(0.0177, 0.1095, 0.8728)), alpha / 4};
  }

  [[nodiscard]] double distance_to(const PlainGlance& other) const {
    double cost = 0;
    double area = 0;
    for (size_t i = 0; i < pixels.size(); ++i) {
      const double* a = pixels[i].data();
      const double* b = other.pixels[i].data();
      if (a[3] + b[3] == 0) continue;
      cost += std::min(a[3], b[3]) * std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) + 50 * std::abs(a[3] - b[3]);
      area += std::max(a[3], b[3]);
    }
    return area == 0 ? 0 : cost / area;
  }

  [[nodiscard]] double overlap_with(const PlainGlance& other) const {
    double both = 0;
    double either = 0;
    for (size_t i = 0; i < pixels.size(); ++i) {
      both += std::min(pixels[i][3], other.pixels[i][3]);
      either += std::max(pixels[i][3], other.pixels[i][3]);
    }
    return both / either;
  }

  std::vector<std::array<double, 4>> pixels;
};

Image glimpse_of(const Bytecode& bytecode, uint64_t seed) {
  const Glance::Size size = Glance::drawn_size(Pack(bytecode).asset(0));
  return render(bytecode, {size.width, size.height, seed}).at("color");
}

Glance glance_of(const Image& image) {
  Bytecode rgba;
  for (const float value : image.rgba) rgba.push_back(uint8_t(std::lround(std::clamp(value, 0.0F, 1.0F) * 255)));
  Glance glance;
  glance.take(rgba.data(), {uint32_t(image.width), uint32_t(image.height)});
  return glance;
}

double nearest_pair_of(const Bytecode& bytecode, const Members& members) {
  std::vector<PlainGlance> seen;
  double least = INFINITY;
  for (const uint64_t seed : members) {
    const PlainGlance glance(glimpse_of(bytecode, seed));
    for (const PlainGlance& earlier : seen) least = std::min(least, glance.distance_to(earlier));
    seen.push_back(glance);
  }
  return least;
}

TEST(Population, WithNoRulesItIsHashesOfTheSeedAndRunsNothing) {
  const Bytecode broken = compile(texture("x = 0..1\nrequire x > 2\nout c = x"));
  const Members members = members_of(broken, {10'000, {.seed = 7}});
  EXPECT_EQ(members[0], 7);
  std::set<uint64_t> all(members.begin(), members.end());
  for (const uint64_t seed : members_of(broken, {10'000, {.seed = 8}})) all.insert(seed);
  EXPECT_EQ(all.size(), 20'000) << "neighbouring seeds share no member";
}

TEST(Population, MembersDependOnNeitherLaterOnesNorBatchesNorThreadsNorSimd) {
  const Bytecode pawns = compile(kPawns);
  const leaven_population_request request = {.seed = 3, .distinct = 8};
  const Members all = members_of(pawns, {100, request});
  EXPECT_EQ(members_of(pawns, {17, request}), Members(all.begin(), all.begin() + 17));
  EXPECT_EQ(members_of(pawns, {100, request, 3}), all);
  EXPECT_EQ(members_of(pawns, {100, request, 8, 7}), all);
  EXPECT_EQ(members_of(pawns, {100, request, 2, 1}), all);
  for (const leaven_simd simd : available_simd())
    EXPECT_EQ(members_of(pawns, {100, request, 1, 50, {.simd = simd}}), all);
}

TEST(Population, OnlyAMemberThatBreaksARuleIsDrawnAgain) {
  const auto recipe = [](const char* statement) { return compile(texture(fmt::format("{}\nout c = 0", statement))); };
  const Bytecode limited = recipe("quota rare = chance(0.3) in 10%");
  const Members free = members_of(recipe(""), {200});
  const Members kept = members_of(limited, {200});
  Exporter exports(limited);
  int met = 0;
  for (int k = 0; k < 200; ++k) {
    const bool over = exports(free[k])["rare"].x == 1 && met + 1 > (k + 1 + 9) / 10;
    EXPECT_EQ(kept[k] != free[k], over) << k;
    met += int(exports(kept[k])["rare"].x);
  }
}

TEST(Quota, EveryFirstKKeepToTheShareRoundedUpExactly) {
  // In floats, 7% of 100 and 5% of 20 are both a little over a whole number.
  for (const auto& [share, thousandths] :
       {std::pair("5%", 50), {"7%", 70}, {"0.1", 100}, {"12.5%", 125}, {"0.3%", 3}, {"0%", 0}, {"55%", 550}}) {
    const Bytecode bytecode = compile(texture(fmt::format("quota rare = 3 * chance(0.9) in {}\nout c = 0", share)));
    Exporter exports(bytecode);
    int met = 0;
    int k = 0;
    int at_limit = 0;
    for (const uint64_t seed : members_of(bytecode, {400, {}, 2})) {
      met += int(exports(seed)["rare"].x);
      const int most = (++k * thousandths + 999) / 1000;
      ASSERT_LE(met, most) << share << " of " << k;
      at_limit += met == most ? 1 : 0;
    }
    EXPECT_GT(at_limit, 300) << share << " is not enforced more strictly than it says";
  }
}

TEST(Quota, SeveralHoldTogetherWithDistinct) {
  const Bytecode pawns = compile(kPawns);
  Exporter exports(pawns);
  int hats = 0;
  int tall = 0;
  int k = 0;
  for (const uint64_t seed : members_of(pawns, {100, {.distinct = LEAVEN_DISTINCT}, 2})) {
    ++k;
    EXPECT_LE(hats += int(exports(seed)["top_hats"].x), (k + 19) / 20);
    EXPECT_LE(tall += int(exports(seed)["tall"].x), (3 * k + 9) / 10);
  }
  EXPECT_EQ(hats, 5);
}

// A population runs only what its quotas depend on, and the export comes from running everything.
TEST(Quota, ItsExcerptOfTheRecipeAgreesWithTheWhole) {
  for (const char* body :
       {"a = 0..1\nb = 0..1\nunused = noise() * b\nexport t = rgb(a, b, 0)\nquota q = a > b in 0%\nexport p = [a, b]",
        "a = 0..1\nb = 0..1\nc = 0..1\nquota q = a < 0.3 in 0%\nrequire a + b < 0.7\nrequire b > c",
        "a = 0..1\nquota q = a < 0.3 in 0%\nexport e = twice() { x = 0..1; require x > a; x }",
        "a = 0..1\nb = 0..1\nc = 0..1\nexport e = a + b + c\nquota q = if chance(0.5) { a > 0.5 } else { b > 0.5 } in "
        "0%",
        "a = 0..1\nb = 0..1\nexport e = a + b\nn = 0\nrepeat 3 as i { n = n + a * i }\n"
        "quota q = repeat 2 { k = 0..1; k * b * k }[1] + n > 1.5 in 0%",
        "a = 0..1\nb = 0..1\nexport e = a + b\nk = choose { x: a, y: b, z: 0.2 }\nquota q = k + 0 > 0.4 in 0%",
        "a = 0..1\nquota q = a < 0.5 in 0%\nexport k = choose { x * (a < 0.6), y * (a < 0.2) }",
        "seed: +3\nquota q = average(noise(cells: 2)) > 0.5 in 0%"}) {
    const Bytecode bytecode =
        compile("fn twice(block f) { f() + f() }\n" + texture(fmt::format("{}\nout c = 0", body)));
    Exporter whole(bytecode);
    const Members free = members_of(compile(texture("out c = 0")), {40});
    const Members kept = members_of(bytecode, {40});
    ASSERT_NE(kept, free) << body;
    for (size_t k = 0; k < kept.size(); ++k) {
      EXPECT_EQ(kept[k] != free[k], whole(free[k])["q"].x == 1) << body;
      EXPECT_EQ(whole(kept[k])["q"].x, 0) << body;
    }
  }
  const Bytecode costly = compile(texture("a = 0..1\nquota q = a < 0.5 in 5%\nout c = a * repeat 9999 { 0..1 }[0]"));
  EXPECT_EQ(members_of(costly, {20, {}, 1, 20, {.max_steps = 100}}).size(), 20) << "the loop is left out";
}

TEST(Quota, IsAnExportThatMayNotDependOnTheFrame) {
  const Pack pack(compile(kPawns));
  const leaven_export_info info = pack.exported(0, pack.find_export(0, "top_hats"));
  EXPECT_EQ(info.kind, LEAVEN_EXPORT_QUOTA);
  EXPECT_EQ(info.share, 0.05F);
  for (const char* condition : {"progress > 0..1", "if direction > 1 { 1 } else { chance(0.5) }"}) {
    Exporter moving(fmt::format("animation a(frames: 2)\ndirections 4\nquota late = {} in 5%", condition));
    EXPECT_THAT(moving.failure(0), HasSubstr("the quota `late` may not depend on the frame"));
  }
}

TEST(Quota, OneThatCannotBeKeptIsNamed) {
  leaven_error error;
  EXPECT_EQ(members_of(compile(texture("quota all = true in 50%\nout c = 0")), {}, &error).size(), 1);
  EXPECT_EQ(error.status, LEAVEN_EXHAUSTED);
  EXPECT_THAT(error.message, testing::AllOf(HasSubstr("found only 1;"), HasSubstr("the quota `all`")));
}

// The shares of seeds 1 to `count` that have a twin, and that have another's outline.
std::pair<double, double> clones_among(const Bytecode& bytecode, uint64_t count,
                                       const std::vector<leaven_setting>& settings = {}) {
  const Glance::Size size = Glance::drawn_size(Pack(bytecode).asset(0));
  std::vector<PlainGlance> all;
  for (uint64_t seed = 1; seed <= count; ++seed)
    all.emplace_back(
        render(bytecode, {.width = size.width, .height = size.height, .seed = seed, .settings = settings}).at("color"));
  double twins = 0;
  double outlines = 0;
  for (const PlainGlance& one : all) {
    twins += std::any_of(all.begin(), all.end(),
                         [&](const auto& other) { return &other != &one && one.distance_to(other) < 6; });
    outlines += std::any_of(all.begin(), all.end(),
                            [&](const auto& other) { return &other != &one && one.overlap_with(other) > 0.97; });
  }
  return {twins / double(count), outlines / double(count)};
}

TEST(SampleClones, BugsHaveNoTwinsAndFewShareAnOutline) {
  EXPECT_THAT(clones_among(compile_file(kSourceDir / "samples/creatures/bug.recipe"), sweep(273, 40)),
              testing::Pair(0, testing::Le(0.05)));
}

TEST(SampleClones, PeopleHaveNoMoreWithEachLevelOfVariety) {
  const Bytecode people = compile_file(kSourceDir / "samples/crowds/people.recipe");
  std::pair<double, double> before = clones_among(people, sweep(200, 50), {{"variety", {1}}});
  EXPECT_GT(before.second, 0.5);
  for (const float level : {2.0F, 3.0F, 4.0F, 5.0F}) {
    const std::pair<double, double> now = clones_among(people, sweep(200, 50), {{"variety", {level}}});
    EXPECT_THAT(now, testing::Pair(testing::Le(before.first), testing::Le(before.second))) << level;
    before = now;
  }
  EXPECT_THAT(before, testing::Pair(0, testing::Le(0.05)));
}

TEST(Distinct, NoTwoMembersAreNearerThanAskedByAPlainMeasure) {
  const Bytecode pawns = compile(kPawns);
  EXPECT_LT(nearest_pair_of(pawns, members_of(pawns, {50})), 3);
  for (const float distinct : {LEAVEN_DISTINCT, 14.0F})
    EXPECT_NEAR(nearest_pair_of(pawns, members_of(pawns, {50, {.distinct = distinct}})), distinct, 0.9);
}

TEST(Distinct, TheSearchFindsJustWhatComparingEveryPairDoes) {
  for (const char* size : {"64x96", "90x20", "64", "1x200"}) {
    const Bytecode blots = compile(fmt::format(R"(sprite blot {{
      size {}
      tint = pick(#000000, #ffffff, #0000ff, #00ff00, #808080).mix(rgb(0..1, 0..1, 0..1), (0..0.4) * u)
      out color = fill(tint, within: (u > (0..0.3)) * (v < (0.6..1)) * pick(0, 0.5, 1, 1, 1, 1))
    }})",
                                               size));
    std::vector<PlainGlance> plain;
    vm::Heap heap = {runtime::allocator_or_default(nullptr), {}};
    Lineup lineup(heap);
    for (uint32_t i = 0; i < sweep(400, 40); ++i) {
      const Image image = glimpse_of(blots, i);
      const Glance glance = glance_of(image);
      plain.emplace_back(image);
      for (uint32_t j = 0; j < i; ++j) {
        const Lineup::Match unbounded = lineup.find(glance, INFINITY, j);
        ASSERT_EQ(unbounded.index, j);
        ASSERT_NEAR(unbounded.distance, plain[i].distance_to(plain[j]), 0.9 + 0.02 * unbounded.distance) << size;
        // The tightest limits on either side are where a bound that is no true one would show.
        ASSERT_EQ(lineup.find(glance, std::nextafter(unbounded.distance, INFINITY), j).index, j) << size;
        ASSERT_NE(lineup.find(glance, unbounded.distance, j).index, j) << size;
      }
      ASSERT_TRUE(lineup.add(glance));
    }
  }
}

TEST(Distinct, ARecipeWithFewLooksGivesThemAllAndThenEnds) {
  const Bytecode flags = compile(texture("out shade = pick(#ff0000, #00ff00, #0000ff, #ffff00, #000000)"));
  for (const uint32_t threads : {1, 4}) {
    leaven_error error;
    EXPECT_EQ(members_of(flags, {1'000'000, {.distinct = LEAVEN_DISTINCT}, threads}, &error).size(), 5);
    EXPECT_EQ(error.status, LEAVEN_EXHAUSTED);
    EXPECT_THAT(error.message, testing::AllOf(HasSubstr("found only 5;"), HasSubstr("looking like an earlier member")));
  }
  leaven_error error;
  const Bytecode clear = compile("sprite s { out color = #00000000 }");
  EXPECT_EQ(members_of(clear, {2, {.distinct = 1, .max_attempts = 3}}, &error).size(), 1);
  EXPECT_THAT(error.message, HasSubstr("3 attempts"));
}

TEST(Distinct, ASearchThatHasGrownSlowEndsAtTheSameMemberOnAnyThreads) {
  const Bytecode pawns = compile(kPawns);
  const leaven_population_request request = {.distinct = 12, .max_attempts = 200};
  leaven_error error;
  const Members found = members_of(pawns, {1000, request}, &error);
  EXPECT_EQ(error.status, LEAVEN_EXHAUSTED);
  leaven_error again;
  EXPECT_EQ(members_of(pawns, {1000, request, 6}, &again), found);
  EXPECT_STREQ(again.message, error.message);
  uint64_t refusals = 0;
  for (uint64_t k = 1; k < found.size(); ++k) {
    for (uint64_t attempt = 0; attempt < 200 && combine(combine(combine_name(0, "member"), k), attempt) != found[k];
         ++attempt)
      ++refusals;
  }
  EXPECT_GT(refusals, 200);
  EXPECT_LE(refusals, 200 + 8 * found.size());
}

TEST(Distinct, SettingsCountAndAreCopied) {
  const Pack pack(compile(kPawns));
  Context context;
  std::string name = "spread";
  leaven_setting setting = {name.c_str(), {0}};
  Population population(context, pack, {0, 0, &setting, 1, LEAVEN_DISTINCT, 50});
  name = "absent";
  setting.value[0] = 1;
  uint64_t seeds[20];
  leaven_error error;
  EXPECT_LE(population.next(seeds, &error).size(), 4);
  EXPECT_EQ(error.status, LEAVEN_EXHAUSTED);
  EXPECT_EQ(population.next(seeds, &error).size(), 0);
  EXPECT_EQ(error.status, LEAVEN_EXHAUSTED);
}

TEST(Population, ACandidateThatFailsStopsItAtTheSameMemberOnAnyThreads) {
  const Bytecode fussy =
      compile(texture("quota big = if chance(0.03) { repeat 999 { 1 }[0] } else { chance(0.5) } in 20%\nout c = 0"));
  const Pack pack(fussy);
  std::set<std::pair<size_t, uint64_t>> outcomes;
  for (const uint32_t threads : {1, 5}) {
    const Pool pool(threads);
    Context context({.jobs = pool.jobs(), .max_steps = 500});
    Members seeds(500);
    leaven_error error;
    const size_t found = Population(context, pack, {}).next(seeds, &error).size();
    ASSERT_EQ(error.status, LEAVEN_OVER_WORK_BUDGET);
    EXPECT_EQ(context.expand(pack, {0, seeds[found]}), LEAVEN_OVER_WORK_BUDGET);
    outcomes.emplace(found, seeds[found]);
  }
  EXPECT_EQ(outcomes.size(), 1);
}

TEST(Population, BadArgumentsAreRefused) {
  const Pack pack(compile(kPawns));
  Context context;
  leaven_error error;
  const leaven_setting unknown = {"sprad"};
  const leaven_setting outside = {"spread", {2}};
  for (const auto& [request, message] : std::vector<std::pair<leaven_population_request, const char*>>{
           {{.asset = 1}, "no such asset"},
           {{.distinct = -1}, "from 0 to 50"},
           {{.distinct = 50.1F}, "from 0 to 50"},
           {{.distinct = NAN}, "from 0 to 50"},
           {{.setting_count = 1}, "has no name"},
           {{.settings = &unknown, .setting_count = 1}, "no param `sprad`"},
           {{.settings = &outside, .setting_count = 1}, "outside its limits"}}) {
    EXPECT_FALSE(Population(context, pack, request, &error));
    EXPECT_THAT(error.message, HasSubstr(message));
  }
  EXPECT_EQ(leaven_population_create(context.get(), pack.get(), nullptr, &error), nullptr);
  const Population population(context, pack, {.distinct = 50});
  EXPECT_EQ(leaven_population_next(population.get(), nullptr, 1, &error), 0);
  EXPECT_EQ(error.status, LEAVEN_BAD_ARGUMENT);
  EXPECT_EQ(leaven_population_next(population.get(), nullptr, 0, &error), 0);
  EXPECT_EQ(error.status, LEAVEN_OK);
  leaven_population_destroy(nullptr);
}

TEST(Population, RunningOutOfMemoryLeaksNothingAndMayBeTriedAgain) {
  const Bytecode bytecode = compile(kPawns);
  const Pack pack(bytecode);
  const leaven_population_request request = {.distinct = LEAVEN_DISTINCT};
  const Members expected = members_of(bytecode, {5, request});
  for (int fail_at = 0, reached = 1; fail_at < reached; ++fail_at) {
    Ledger ledger = {.fail_at = fail_at};
    if (Context context({ledger.allocator()}); context) {
      Population population(context, pack, request);
      Members seeds(5);
      const size_t found = population.next(seeds).size();
      population.next(std::span(seeds).subspan(found));
      if (population) EXPECT_EQ(seeds, expected) << fail_at;
    }
    EXPECT_EQ(ledger.bytes, 0);
    reached = std::max(ledger.allocations, fail_at < 3 ? 4 : 0);
  }
}

TEST(Population, GlancesAreTrimmedAndKeepToTheMemoryBudget) {
  const Bytecode dots =
      compile("sprite s { out color = fill(rgb(0..1, 0..1, 0..1), within: circle(0.1, 0..1, 0..1)) }");
  leaven_error error;
  const Members members = members_of(dots, {5000, {.distinct = 1}, 1, UINT32_MAX, {.max_memory = 300'000}}, &error);
  EXPECT_EQ(error.status, LEAVEN_OVER_MEMORY_BUDGET);
  EXPECT_THAT(error.message, HasSubstr("members apart"));
  EXPECT_GT(members.size(), 300'000 / 600);
}

// How many things each seed has to make, in a context that has expanded those before.
std::vector<uint64_t> things_made(const std::string& mesh, uint64_t seeds) {
  const Pack pack(compile("mesh m {\nsize 8\nout mesh = " + mesh + "\nout color = 0\n}"));
  Context context;
  const vm::mesh::Archive& archive = context.get()->workers[0]->machine().workshop().archive;
  std::vector<uint64_t> made;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const uint64_t before = archive.made_count();
    EXPECT_EQ(context.expand(pack, {0, seed}), LEAVEN_OK);
    made.push_back(archive.made_count() - before);
  }
  return made;
}

TEST(SharedWork, ShapesThatNoDrawAffectsAreBuiltOnce) {
  const std::string own = "sphere(0.5..1, 48, 32)";  // a few of these fill what is kept between variants
  const uint64_t each = things_made(own, 2)[1];
  for (const char* common : {"cube().chamfer(0.1).subdivide()", "sphere(1, 160, 80).displace(0.1 * sin(9 * x))"}) {
    const std::vector<uint64_t> made = things_made(fmt::format("[{}, {}]", own, common), 40);
    EXPECT_GT(made[0], each);
    EXPECT_THAT(std::span(made).subspan(1), testing::Each(each)) << common;
  }
}

TEST(SharedWork, ARareShapeStaysOnceTwoMembersHaveHadIt) {
  const std::string own = "sphere(0.5..1, 48, 32)";
  const uint64_t each = things_made(own, 2)[1];
  const auto made = things_made(fmt::format("[{}, if chance(0.2) {{ torus() }} else {{ nothing }}]", own), 150);
  EXPECT_THAT(std::span(made).subspan(75), testing::Each(each));
}

}  // namespace
}  // namespace leaven::test
