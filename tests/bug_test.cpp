// What the sample bug must keep to, over many seeds.
#include "tests/support/mesh_points.hpp"
#include "tests/support/modifier_log.hpp"
#include "tests/support/silhouette.hpp"

#include <cmath>
#include <set>

namespace leaven::test {
namespace {

const std::filesystem::path kBugPath = kSourceDir / "samples/creatures/bug.recipe";
constexpr int kBugSide = 128;
constexpr float kBugSpan = 3.9F;  // of its camera
constexpr uint32_t kBugFrames = 15;
constexpr uint32_t kDeaths = 6;

enum BugPart : uint32_t { kBody, kChest, kHead };
enum Carving : uint32_t { kDent, kRidges };
enum Marking : uint32_t { kSpot, kRing, kBand };

// The recipe with something else in place of its shading.
Bytecode bug_shaded_by(const std::string& shading) {
  std::string recipe = compiler::read_recipe_file(kBugPath);
  const size_t start = recipe.find(".toon(");
  recipe.replace(start, recipe.find('\n', start) - start, shading);
  return compile(recipe +
                 "fn where_marked(color) { (abs(color - marking_color).luminance < 0.02) * color.a }\n"
                 "fn touched(mask) { fill(#fff, within: mask > 0) }\n");
}

std::vector<uint8_t> bug_pixels(Context& context, const Pack& pack, leaven_request request, int side = kBugSide) {
  std::vector<uint8_t> pixels(size_t{4} * side * side);
  const leaven_target target = {0, LEAVEN_FORMAT_RGBA8, pixels.data()};
  request.width = side;
  request.targets = &target;
  request.target_count = 1;
  leaven_error error;
  if (context.expand(pack, request, &error) != LEAVEN_OK) throw Failure(error.message);
  return pixels;
}

size_t count_on(const ModifierList& list, uint32_t kind, uint32_t part) {
  return std::count_if(list.begin(), list.end(),
                       [&](const LoggedModifier& each) { return each.kind == kind && each.part == part; });
}

void expect_sound_carvings(const ModifierList& carvings) {
  EXPECT_GE(carvings.size(), 2);
  for (const LoggedModifier& dent : carvings) {
    if (dent.kind != kDent) continue;
    EXPECT_EQ(dent.part, kBody);
    int twins = 0;
    for (const LoggedModifier& other : carvings) {
      if (other.kind != kDent || &other == &dent) continue;
      const std::vector<float>& a = dent.arguments;  // radius, x, z
      const std::vector<float>& b = other.arguments;
      EXPECT_GE(std::hypot(a[1] - b[1], a[2] - b[2]), a[0] + b[0] - 1e-6);
      twins += a[1] == -b[1] && a[2] == b[2] ? 1 : 0;
    }
    EXPECT_EQ(twins, 1);
  }
  EXPECT_EQ(count_on(carvings, kRidges, kHead), 0);
}

void expect_sound_curves(const ModifierList& curves) {
  EXPECT_GE(curves.size(), 3);
  for (const uint32_t part : {kBody, kChest, kHead})
    EXPECT_LE(std::max(count_on(curves, 0, part), count_on(curves, 1, part)), 1);
}

// Only the arguments that are drawn or mirrored are logged. Any sizes come before x and z.
size_t place_of_x(const LoggedModifier& marking) {
  if (marking.kind == kSpot) return 0;
  return marking.kind == kRing || marking.kind == kBand ? 1 : 2;
}

bool covers(const LoggedModifier& marking, double x, double z) {
  const std::vector<float>& a = marking.arguments;
  const size_t at = place_of_x(marking);
  x -= a[at];
  z -= a[at + 1];
  if (marking.kind == kSpot) return std::hypot(x, z) < a[2] / 2;
  if (marking.kind == kRing) return std::abs(std::hypot(x, z) - a[0]) < 0.05;
  const double angle = a.back();
  const double along = std::clamp(x * std::sin(angle) + z * std::cos(angle), 0.0, marking.kind == kBand ? 1.5 : a[0]);
  return std::hypot(x - along * std::sin(angle), z - along * std::cos(angle)) < a[at - 1] / 2;
}

// In a picture of the whole bug that is white where it has the markings' colour. Its head is up, so x runs left.
void expect_markings_show(const ModifierList& markings, const std::vector<uint8_t>& pixels, Vec3 body) {
  ASSERT_GE(markings.size(), 6);
  for (size_t i = 0; i < markings.size(); i += 2) {
    EXPECT_EQ(markings[i].arguments[place_of_x(markings[i])], -markings[i + 1].arguments[place_of_x(markings[i])]);
    int seen = 0;
    for (int at = 0; at < kBugSide * kBugSide; ++at) {
      const int row = at / kBugSide;
      const double x = (0.5 - (at % kBugSide + 0.5) / kBugSide) * kBugSpan - body.x;
      const double z = (0.5 - (row + 0.5) / kBugSide) * kBugSpan - body.z;
      seen += pixels[size_t{4} * at] > 128 && (covers(markings[i], x, z) || covers(markings[i + 1], x, z)) ? 1 : 0;
    }
    EXPECT_GE(seen, 6) << "marking " << i / 2;
  }
}

TEST(Bug, KeepsEveryRule) {
  const Bytecode bytecode = bug_shaded_by(".color.where_marked()");
  const Pack pack(bytecode);
  Modeller model(bytecode);
  ModifierLog log(model.context());
  Context context;
  size_t most_dents = 0;
  for (uint64_t seed = 0; seed < sweep(10000, 60) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    log.clear();
    const Solid bug = model({.seed = seed});
    const std::vector<ModifierList> lists = log.lists();
    ASSERT_EQ(lists.size(), 3);
    const SolidPart& body = part_called(bug, "body");
    expect_markings_show(lists[0], bug_pixels(context, pack, {.seed = seed}), body.placing.origin);
    expect_sound_carvings(lists[1]);
    expect_sound_curves(lists[2]);
    most_dents = std::max(count_on(lists[1], kDent, kBody), most_dents);
    EXPECT_TRUE(std::all_of(body.points.begin(), body.points.end(), [](Vec3 at) { return std::abs(at.x) < 0.901; }));
  }
  EXPECT_GE(most_dents, 6);
}

// Without its ink, which could hide a gap, and at twice the size. The tip of a feeler is thinner than a pixel.
TEST(Bug, WalksInOnePieceInsideTheCanvas) {
  const Pack pack(bug_shaded_by(".mask.touched()"));
  Context context;
  for (uint64_t seed = 0; seed < sweep(10000, 60) && !HasFailure(); ++seed) {
    const std::vector<uint8_t> pixels =
        bug_pixels(context, pack, {.seed = seed, .frame = uint32_t(seed % kBugFrames)}, 2 * kBugSide);
    EXPECT_THAT(silhouette_of(pixels, 2 * kBugSide, 2 * kBugSide), testing::FieldsAre(1, false)) << seed;
  }
}

TEST(Bug, StepsWithThreeLegsAtATimeAndWorksItsJaws) {
  Modeller model(compile_file(kBugPath));
  const Solid before = model({.seed = 1, .frame = 14});
  const Solid after = model({.seed = 1, .frame = 0});
  std::string strides;
  int jaws = 0;
  for (size_t i = 0; i < after.size(); ++i) {
    const float forward = after[i].placing.x.z - before[i].placing.x.z;
    if (after[i].name.ends_with("_leg")) strides += forward > 0.05 ? '+' : (forward < -0.05 ? '-' : '0');
    jaws += after[i].name == "mandible" && std::abs(forward) > 0.05 ? 1 : 0;
  }
  EXPECT_EQ(strides, "-+-+-+");
  EXPECT_EQ(jaws, 2);
}

TEST(Bug, BreaksIntoWatertightPiecesOfItsOwnVolume) {
  const auto volume_of = [](const Solid& solid) {
    double sum = 0;
    for (const SolidPart& part : solid) sum += part.volume();
    return sum;
  };
  Modeller model(compile_file(kBugPath));
  for (uint64_t seed = 0; seed < sweep(10000, 12) && !HasFailure(); ++seed) {
    const Solid whole = model({.seed = seed});
    const Solid broken = model({.seed = seed, .animation = uint32_t(1 + seed % kDeaths), .frame = 1});
    EXPECT_GT(broken.size(), whole.size()) << seed;
    EXPECT_NEAR(volume_of(broken) / volume_of(whole), 1, 0.001) << seed;
    EXPECT_TRUE(std::all_of(broken.begin(), broken.end(), [](const SolidPart& part) { return part.watertight(); }))
        << seed;
  }
}

TEST(Bug, DiesInSixWaysOnTheCanvasAndIsGone) {
  const Pack pack(compile_file(kBugPath));
  ASSERT_EQ(pack.asset(0).animation_count, 1 + kDeaths);
  Context context;
  for (uint64_t seed = 0; seed < sweep(100, 1); ++seed) {
    std::set<std::vector<uint8_t>> halfway;
    for (uint32_t death = 1; death <= kDeaths; ++death) {
      std::vector<uint8_t> pixels;
      for (uint32_t frame = 0; frame < kBugFrames; ++frame) {
        pixels = bug_pixels(context, pack, {.seed = seed, .animation = death, .frame = frame});
        EXPECT_FALSE(silhouette_of(pixels, kBugSide, kBugSide).cut_off) << seed << ' ' << death << ' ' << frame;
        if (frame == kBugFrames / 2) halfway.insert(pixels);
      }
      int left = 0;
      for (size_t i = 3; i < pixels.size(); i += 4) left += pixels[i];
      EXPECT_EQ(left, 0) << seed << ' ' << death;
    }
    EXPECT_EQ(halfway.size(), kDeaths);
  }
}

TEST(Bug, FitsInThreeKilobytes) { EXPECT_LE(compile_file(kBugPath).size(), 3 * 1024); }

// As a game would put them together: the legs, their mirror image half a cycle on, and the body.
TEST(Bug, ItsLayersMakeUpTheWhole) {
  const Pack whole(compile_file(kBugPath));
  const Pack layers(compile_file(kSourceDir / "samples/creatures/bug_layers.recipe"));
  Context context;
  for (uint64_t seed = 0; seed < 5; ++seed) {
    const std::vector<uint8_t> expected = bug_pixels(context, whole, {.seed = seed});
    const std::vector<uint8_t> body = bug_pixels(context, layers, {.asset = 0, .seed = seed});
    const std::vector<uint8_t> left = bug_pixels(context, layers, {.asset = 1, .seed = seed});
    const std::vector<uint8_t> right = bug_pixels(context, layers, {.asset = 1, .seed = seed, .frame = 8});
    int missed_by_body = 0;
    int missed = 0;
    for (size_t at = 0; at < size_t{kBugSide} * kBugSide; ++at) {
      const size_t mirrored = at - at % kBugSide + (kBugSide - 1 - at % kBugSide);
      const auto solid = [](const std::vector<uint8_t>& pixels, size_t i) { return pixels[4 * i + 3] > 200; };
      missed_by_body += solid(expected, at) != solid(body, at) ? 1 : 0;
      missed += solid(expected, at) != (solid(body, at) || solid(left, at) || solid(right, mirrored)) ? 1 : 0;
    }
    EXPECT_LT(8 * missed, missed_by_body) << seed;
  }
}

}  // namespace
}  // namespace leaven::test
