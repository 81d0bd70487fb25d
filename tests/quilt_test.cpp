// `quilt` and `transfer`. Most tests quilt the donor's `u` and `v` along with it, which tells where each pixel is from.
#include "runtime/internal.hpp"
#include "tests/support/ledger.hpp"
#include "tests/support/measures.hpp"

#include <fmt/core.h>

#include <numeric>
#include <random>

namespace leaven::test {
namespace {

using testing::AllOf;

// `u` keeps it from tiling.
const std::string kPebbleDonor = "cells(9).distance.ramp(#e0d0b0, #403028) * (0.6 + 0.4 * noise(cells: 5) + 0.1 * u)";
const std::string kBrickDonor = "bricks(3, 8, gap: 0.025).mask * (0.6 + 0.4 * noise(cells: 8))";

std::string grown(const std::string& donor, const std::string& call, int donor_side = 96, int side = 160) {
  return fmt::format(R"(
texture donor {{ size {}; out color = {}; out across = u; out down = v }}
texture grown {{
  size {}
  sewn = donor().{}
  out color = sewn.color; out across = sewn.across; out down = sewn.down
}})",
                     donor_side, donor, side, call);
}

struct Sewn {
  explicit Sewn(const Bytecode& bytecode, uint64_t seed = 1)
      : donor(render(bytecode, {.width = 0, .seed = seed})["color"]),
        maps(render(bytecode, {.width = 0, .seed = seed, .asset = 1})),
        color(maps["color"]) {}
  explicit Sewn(const std::string& recipe, uint64_t seed = 1) : Sewn(compile(recipe), seed) {}

  using Place = std::pair<int, int>;

  [[nodiscard]] Place source(int x, int y) const {
    return {int(maps.at("across").at(x, y) * float(donor.width)), int(maps.at("down").at(x, y) * float(donor.height))};
  }

  [[nodiscard]] double apart(Place a, Place b) const {
    double sum = 0;
    for (int c = 0; c < 3; ++c) sum += std::pow(donor.at(a.first, a.second, c) - donor.at(b.first, b.second, c), 2);
    return sum;
  }

  // Between the pixel after a cut and the one that the patch before would have had there.
  [[nodiscard]] double error_along_cuts() const {
    double sum = 0;
    int count = 0;
    for_each_pixel(color, [&](int x, int y) {
      const Place own = source(x, y);
      for (const int down : {0, 1}) {
        const Place before = source(x - 1 + down, y - down);
        const Place running_on = {(before.first + 1 - down) % donor.width, (before.second + down) % donor.height};
        sum += apart(own, running_on);
        count += own != running_on;
      }
    });
    return sum / count;
  }

  // Patches placed at random meet with unrelated pixels.
  [[nodiscard]] double error_at_random() const {
    std::mt19937 random(1);
    const auto anywhere = [&] { return Place{random() % donor.width, random() % donor.height}; };
    double sum = 0;
    for (int i = 0; i < 4000; ++i) sum += apart(anywhere(), anywhere());
    return sum / 4000;
  }

  // Of the most pixels that one shift of the repeated donor explains.
  [[nodiscard]] double share_merely_repeated() const {
    std::map<Place, int> shifts;
    int most = 0;
    for_each_pixel(color, [&](int x, int y) {
      const Place from = source(x, y);
      most = std::max(
          most,
          ++shifts[{(x + donor.width - from.first) % donor.width, (y + donor.height - from.second) % donor.height}]);
    });
    return most / double(color.width * color.height);
  }

  Image donor;
  Outputs maps;
  Image color;
};

TEST(Quilt, CutsEveryMapAlikeAndTilesThoughItsDonorDoesNot) {
  const Sewn sewn(grown(kPebbleDonor + " + 0.5 * (u + v) ^ 6", "quilt(soft: 0)"));
  ASSERT_GT(seam(sewn.donor), 2);
  EXPECT_LE(seam(sewn.color), 1.1);
  for_each_pixel(sewn.color, [&](int x, int y) {
    const Sewn::Place from = sewn.source(x, y);
    for (int c = 0; c < 3; ++c) EXPECT_EQ(sewn.color.at(x, y, c), sewn.donor.at(from.first, from.second, c));
  });
}

TEST(Quilt, HasUnderHalfTheErrorOfRandomPatchesAndDoesNotRepeatItsDonor) {
  for (const char* donor : {kPebbleDonor.c_str(), "noise(cells: 12, octaves: 4)", kBrickDonor.c_str()}) {
    const Sewn sewn(grown(donor, "quilt(soft: 0)"));
    EXPECT_LT(sewn.error_along_cuts(), sewn.error_at_random() / 2) << donor;
    EXPECT_LT(sewn.share_merely_repeated(), 0.15) << donor;
    EXPECT_NEAR(sewn.color.mean(), sewn.donor.mean(), 0.05) << donor;
  }
}

TEST(Quilt, DoesAsWellOnPhotographs) {
  if (!exists(kSharedData / "textures")) GTEST_SKIP() << "no " << kSharedData / "textures";
  for (const auto& entry : std::filesystem::directory_iterator(kSharedData / "textures")) {
    if (entry.path().extension() != ".png") continue;
    const Sewn sewn(compile_with(grown("image(\"photo.png\")", "quilt(soft: 0)", 256, 384),
                                 {{"photo.png", read_file(entry.path(), 1 << 20)}}));
    EXPECT_LT(sewn.error_along_cuts(), sewn.error_at_random() / 2) << entry.path();
    EXPECT_LT(sewn.share_merely_repeated(), 0.2) << entry.path();
    EXPECT_LE(seam(sewn.color), 1.1) << entry.path();
  }
}

// 160 rows are no whole number of the donor's courses, so some must give, and there a joint may be a pixel thicker.
TEST(Quilt, KeepsCoursesUnbrokenAllTheWayRound) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const Image wall = Sewn(grown(kBrickDonor, "quilt()"), seed).color;
    int joints = 0;
    for (int y = 0; y < wall.height; ++y) {
      int dark = 0;
      int near_dark = 0;
      for (int x = 0; x < wall.width; ++x) {
        dark += wall.at(x, y) < 0.15F;
        near_dark += std::min({wall.at(x, y - 1), wall.at(x, y), wall.at(x, y + 1)}) < 0.15F;
      }
      EXPECT_TRUE(dark < wall.width / 4 || near_dark > wall.width * 9 / 10) << "row " << y << " of seed " << seed;
      joints += dark > wall.width / 2;
    }
    EXPECT_GE(joints, 12);
  }
}

// By the overlaps alone, under half would be.
TEST(Quilt, KeepsMostBricksNearTheirLength) {
  const Bytecode bytecode =
      compile(grown("bricks(2, 8, jitter: 1, gap: 0.025).mask * (0.6 + 0.4 * noise(cells: 8))", "quilt()", 96, 192));
  int bricks = 0;
  int as_long = 0;
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const Image wall = Sewn(bytecode, seed).color;
    for_each_pixel(wall, [&](int x, int y) {
      if (wall.at(x - 1, y) >= 0.15F || wall.at(x, y) < 0.15F) return;
      int length = 1;
      while (wall.at(x + length, y) >= 0.15F) ++length;
      ++bricks;
      as_long += std::abs(length - 46) <= 12;
    });
  }
  EXPECT_GT(as_long, bricks * 3 / 5);
}

TEST(Quilt, KeepsAnImagesScaleAndAlphaAndThePixelsOfPixelArt) {
  const Image dots = Sewn(grown("fill(#f80, within: cells(8).distance < 0.3)", "quilt(soft: 0)")).color;
  EXPECT_NEAR(dots.mean(3), 0.28, 0.06);
  for_each_pixel(dots, [&](int x, int y) { EXPECT_TRUE(dots.at(x, y, 3) == 0 || dots.at(x, y) == 1); });

  const Image art = Sewn(grown("(white_noise(24) > 0.5)", "quilt()")).color;
  for_each_pixel(art, [&](int x, int y) { EXPECT_EQ(art.at(x, y), art.at(x / 4 * 4, y / 4 * 4)); });
  EXPECT_NEAR(art.mean(), 0.5, 0.1);
}

TEST(Quilt, IsOneQuiltAtEverySizeAndAnotherForEachSeed) {
  const Bytecode bytecode = compile(grown(kPebbleDonor, "quilt()"));
  const auto at = [&](uint32_t width, uint64_t seed) { return render(bytecode, {width, 0, seed, 1})["color"]; };
  EXPECT_GT(psnr_averaged_down(at(160, 1), at(80, 1)), 45);
  EXPECT_GT(psnr_averaged_down(at(320, 1), at(160, 1)), 30);
  EXPECT_LT(psnr_averaged_down(at(160, 1), at(160, 2)), 22);
}

TEST(Quilt, GivesAFlatDonorBack) {
  for (const char* call : {"quilt()", "transfer(circle())"}) {
    EXPECT_EQ(picture(std::string("#4080c0.") + call), picture("#4080c0")) << call;
    EXPECT_EQ(picture(std::string("(0.25 + (u > 2)).") + call), picture("0.25")) << call;
  }
}

TEST(Quilt, RefusesADonorSmallerThanAPatchAndAnOverlapAsLargeAsOne) {
  const auto failure = [](const std::string& call) {
    return std::string(error_of(compile(grown("noise()", call, 20, 48)), {.asset = 1}).message);
  };
  for (const std::string call : {"quilt(", "transfer(u, "}) {
    EXPECT_EQ(failure(call + "patch: 20)"), "");
    EXPECT_THAT(failure(call + "patch: 21)"), AllOf(HasSubstr("20x20"), HasSubstr("smaller than a `patch` of 21")));
    EXPECT_EQ(failure(call + "patch: 8, overlap: 7)"), "");
    EXPECT_THAT(failure(call + "patch: 8, overlap: 8)"), HasSubstr("`overlap` of 8 pixels must be smaller"));
  }
  EXPECT_THAT(diagnostics_of(texture("out p = u.quilt(picks: 1)")), HasSubstr("error"));
}

TEST(Quilt, AnySizesGiveTheDonorsOwnValuesWithAnyLanesAndThreads) {
  for (uint64_t seed = 0; seed < sweep(3000, 80) && !HasFailure(); ++seed) {
    std::mt19937_64 random(seed);
    const auto up_to = [&](uint64_t most) { return 1 + random() % most; };
    const uint64_t patch = 1 + up_to(24);
    const uint64_t sizes[] = {patch - 1 + up_to(30), patch - 1 + up_to(30), up_to(70), up_to(70), up_to(patch - 1)};
    const std::string recipe = fmt::format(
        "texture donor {{ size {}x{}; out color = 2 + {} }}\n"
        "texture grown {{ size {}x{}; out color = donor.color.{}patch: {}, overlap: {}) }}",
        sizes[0], sizes[1], seed % 3 == 0 ? "(fract(4 * v) < 0.3)" : "noise(cells: 4)", sizes[2], sizes[3],
        seed % 4 == 0 ? "transfer(u, " : "quilt(", patch, sizes[4]);
    SCOPED_TRACE(recipe);
    const Bytecode bytecode = compile(recipe);
    const Image sewn = render(bytecode, {0, 0, seed, 1})["color"];
    for_each_pixel(sewn, [&](int x, int y) { EXPECT_NEAR(sewn.at(x, y), 2.5, 0.501); });
    EXPECT_EQ(render(bytecode, {0, 0, seed, 1, 3, false, {.simd = LEAVEN_SIMD_NONE}})["color"], sewn);
  }
}

TEST(Quilt, KeepsToTheBudgetsAndSurvivesEachFailedAllocation) {
  const Bytecode huge = compile(texture("size 16384\nout p = noise().quilt(patch: 2, size: 64)"));
  EXPECT_THAT(error_of(huge).status, testing::AnyOf(LEAVEN_OVER_MEMORY_BUDGET, LEAVEN_OVER_WORK_BUDGET));

  const Bytecode bytecode = compile(texture("size 32\nout p = bricks(2, 4).mask.transfer(u, passes: 2)"));
  for (int fail_at = 0, reached = 1; fail_at < reached; ++fail_at) {
    Ledger ledger = {.fail_at = fail_at};
    const leaven_status status = error_of(bytecode, {.options = {ledger.allocator()}}).status;
    EXPECT_EQ(status, fail_at < ledger.allocations ? LEAVEN_OUT_OF_MEMORY : LEAVEN_OK) << fail_at;
    EXPECT_EQ(ledger.bytes, 0);
    reached = ledger.allocations + 1;
  }
}

int searches_in(const Bytecode& bytecode, const std::vector<leaven_setting>& settings = {}) {
  int searches = 0;
  Context context;
  vm::Observer& observer = runtime::options_of(context.get()).observer;
  observer.user = &searches;
  observer.picked = [](void* user, uint32_t, uint64_t, const uint16_t*, uint32_t) { ++*static_cast<int*>(user); };
  EXPECT_EQ(context.expand(Pack(bytecode), {1, 9, 0, 0, nullptr, 0, settings.data(), uint32_t(settings.size())}),
            LEAVEN_OK);
  return searches;
}

TEST(StoredPicks, ReplaceASearchThatNoSeedChangesAndGiveTheSamePicture) {
  const std::string donor = "noise(cells: grain, seed: 3)";
  for (const std::string call : {"quilt(", "transfer(circle(), "}) {
    const Bytecode stored = compile("param grain = 8\n" + grown(donor, call + "seed: 5)"));
    const Bytecode searched = compile("param grain = 8\n" + grown(donor, call + "replay: false, seed: 5)"));
    EXPECT_EQ(searches_in(stored), 0) << call;
    EXPECT_GT(stored.size(), searched.size() + 50) << call;
    EXPECT_EQ(render(stored, {.asset = 1}), render(searched, {.asset = 1})) << call;

    const std::vector<leaven_setting> finer = {{"grain", {12}}};
    EXPECT_EQ(searches_in(stored, finer), 1) << call;
    EXPECT_EQ(render(stored, {.asset = 1, .settings = finer}), render(searched, {.asset = 1, .settings = finer}));
  }
}

TEST(StoredPicks, CostNothingWhereTheSeedChangesTheDonorOrThePicks) {
  for (const auto& [donor, pin] : {std::pair("noise()", "seed: 5"), {"noise(seed: 3)", ""}}) {
    const Bytecode bytecode = compile(grown(donor, fmt::format("quilt(replay: true, {})", pin)));
    EXPECT_EQ(searches_in(bytecode), 1);
    EXPECT_LE(bytecode.size(), compile(grown(donor, fmt::format("quilt(replay: false, {})", pin))).size());
  }
}

// How much lighter it is inside a disc in the middle than outside.
double disc_contrast(const Image& image) {
  std::vector<double> sides[2];
  for_each_pixel(image, [&](int x, int y) { sides[std::hypot(x - 80, y - 80) < 48].push_back(image.at(x, y)); });
  const auto mean = [](const std::vector<double>& all) {
    return std::reduce(all.begin(), all.end()) / double(all.size());
  };
  return mean(sides[1]) - mean(sides[0]);
}

TEST(Transfer, ShowsItsTargetMoreTheMoreWeightItHasAndOnlyInTheDonorsPixels) {
  const auto painted = [](const std::string& arguments) {
    return Sewn(grown("noise(cells: 5, octaves: 4)", "transfer(circle(0.3), soft: 0, " + arguments + ")"));
  };
  const Sewn strong = painted("weight: 0.9");
  EXPECT_GT(disc_contrast(strong.color), 0.25);
  EXPECT_LT(disc_contrast(painted("weight: 0.01").color), disc_contrast(strong.color) - 0.02);
  EXPECT_NEAR(disc_contrast(painted("weight: 0").color), 0, 0.1);
  EXPECT_LT(strong.error_along_cuts(), strong.error_at_random() / 2);
  for_each_pixel(strong.color, [&](int x, int y) {
    EXPECT_EQ(strong.color.at(x, y), strong.donor.at(strong.source(x, y).first, strong.source(x, y).second));
  });
}

TEST(Transfer, FollowsAnyCorrespondenceMapAndSharpensWithEachPass) {
  const auto contrast = [](int passes) {
    const std::string call = fmt::format("transfer(circle(0.3), by: u > 0.5, patch: 30, passes: {})", passes);
    return disc_contrast(Sewn(grown("noise(cells: 8)", call)).maps.at("across"));
  };
  EXPECT_GT(contrast(1), 0.2);
  EXPECT_GT(contrast(4), contrast(1));
}

}  // namespace
}  // namespace leaven::test
