// What the sample people must keep to, over many seeds.
#include "tests/support/meshes.hpp"
#include "tests/support/silhouette.hpp"

#include <cmath>
#include <numbers>
#include <set>

namespace leaven::test {
namespace {

const std::filesystem::path kPeoplePath = kSourceDir / "samples/crowds/people.recipe";
const std::filesystem::path kZombiesPath = kSourceDir / "samples/crowds/zombies.recipe";
constexpr uint32_t kWalk = 1;
constexpr uint32_t kWalkFrames = 12;

const SolidPart* piece_of(const Solid& person, const std::string& name) {
  const auto found =
      std::find_if(person.begin(), person.end(), [&](const SolidPart& part) { return part.name == name; });
  return found == person.end() ? nullptr : &*found;
}

Solid person_with(Modeller& model, uint64_t seed, const std::vector<leaven_setting>& settings) {
  return model({.seed = seed, .settings = settings.data(), .setting_count = uint32_t(settings.size())});
}

// By the solid angle that the faces fill (Van Oosterom and Strackee, 1983).
bool is_within(const SolidPart& part, Vec3 point) {
  double angle = 0;
  for (const Polygon& face : part.faces) {
    const auto toward = [&](size_t i) { return (part.points[face.corners[i].point] - point).unit(); };
    for (size_t i = 2; i < face.corners.size(); ++i) {
      const Vec3 a = toward(0);
      const Vec3 b = toward(i - 1);
      const Vec3 c = toward(i);
      angle += 2 * std::atan2(a.dot(b.cross(c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
    }
  }
  return angle > 2 * std::numbers::pi;
}

// How many points of `inner` lie over the rim of `outer`, which is its lowest edge, and yet outside it.
int poking_through(const SolidPart& inner, const SolidPart& outer) {
  const vm::mesh::Placing back = outer.placing.inverse();
  float rim = INFINITY;
  for (const Vec3 point : outer.points) rim = std::min(rim, back(point).y);
  return int(std::count_if(inner.points.begin(), inner.points.end(),
                           [&](Vec3 point) { return back(point).y > rim + 0.005 && !is_within(outer, point); }));
}

// The greatest x and z of the torso, over a band of its height.
Vec3 girth_of(const Solid& person, float low, float high) {
  const SolidPart& torso = *piece_of(person, "torso");
  const vm::mesh::Placing back = torso.placing.inverse();
  Vec3 most;
  for (const Vec3 point : torso.points) {
    const Vec3 own = back(point);
    if (own.y >= low && own.y <= high) most = {std::max(most.x, own.x), 0, std::max(most.z, own.z)};
  }
  return most;
}

std::vector<uint8_t> person_pixels(Context& context, const Pack& pack, leaven_request request) {
  std::vector<uint8_t> pixels(size_t{4} * 64 * 96);
  const leaven_target target = {0, LEAVEN_FORMAT_RGBA8, pixels.data()};
  request.targets = &target;
  request.target_count = 1;
  leaven_error error;
  if (context.expand(pack, request, &error) != LEAVEN_OK) throw Failure(error.message);
  return pixels;
}

TEST(People, FitInFourKilobytes) { EXPECT_LE(compile_file(kPeoplePath).size(), 4 * 1024); }

TEST(People, HaveBodiesOnThreeAxes) {
  Modeller model(compile_file(kPeoplePath));
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const auto body = [&](float ecto, float endo, float meso) {
      return person_with(model, seed,
                         {{"height", {1}}, {"ectomorphy", {ecto}}, {"endomorphy", {endo}}, {"mesomorphy", {meso}}});
    };
    const auto stomach = [](const Solid& person) { return girth_of(person, 0.15F, 0.22F); };
    const auto shoulders = [](const Solid& person) { return girth_of(person, 0.36F, 0.44F).x; };
    const Solid usual = body(1, 1, 1);
    EXPECT_LT(stomach(body(7, 1, 1)).x, 0.7 * stomach(usual).x);
    EXPECT_LT(stomach(body(7, 1, 1)).z, 0.8 * stomach(usual).z);
    EXPECT_GT(stomach(body(1, 7, 1)).x, 1.3 * stomach(usual).x);
    EXPECT_GT(stomach(body(1, 7, 1)).z, 1.3 * stomach(usual).z);
    EXPECT_GT(shoulders(body(1, 1, 7)), 1.3 * shoulders(usual));
    EXPECT_LT(stomach(body(1, 7, 7)).z, 0.9 * stomach(body(1, 7, 1)).z);
  }
}

TEST(People, KeepTheirHeadsAtAnyHeightAndWeight) {
  Modeller model(compile_file(kPeoplePath));
  const Solid slight = person_with(model, 3, {{"height", {0.8F}}, {"weight", {0.8F}}});
  const Solid large = person_with(model, 3, {{"height", {1.2F}}, {"weight", {1.2F}}});
  EXPECT_GT(piece_of(large, "torso")->volume(), 3 * piece_of(slight, "torso")->volume());
  const SolidPart& a = *piece_of(slight, "head");
  const SolidPart& b = *piece_of(large, "head");
  for (size_t i = 0; i < a.points.size(); ++i)
    EXPECT_LT(((a.points[i] - a.placing.origin) - (b.points[i] - b.placing.origin)).length(), 1e-5);
}

TEST(People, HaveNoHeadThroughAHatNorLegThroughAHem) {
  Modeller model(compile_file(kPeoplePath));
  int hats = 0;
  for (uint64_t seed = 0; seed < sweep(10000, 100) && !HasFailure(); ++seed) {
    const Solid person = model({.seed = seed, .animation = kWalk, .frame = uint32_t(seed % kWalkFrames)});
    if (const SolidPart* hat = piece_of(person, "hat")) {
      ++hats;
      EXPECT_EQ(poking_through(*piece_of(person, "head"), *hat), 0) << seed;
    }
    for (const SolidPart& part : person) {
      if (part.name == "leg") EXPECT_EQ(poking_through(part, *piece_of(person, "torso")), 0) << seed;
    }
  }
  EXPECT_GT(hats, 15);
}

TEST(People, AndZombiesAreOnePieceInsideTheCanvasFromEverySide) {
  for (const std::filesystem::path& path : {kPeoplePath, kZombiesPath}) {
    const Pack pack(compile_file(path));
    Context context;
    for (uint64_t seed = 0; seed < sweep(10000, 100) && !HasFailure(); ++seed) {
      const leaven_request request = {
          .seed = seed, .animation = kWalk, .frame = uint32_t(seed / 8 % kWalkFrames), .direction = uint32_t(seed % 8)};
      EXPECT_THAT(silhouette_of(person_pixels(context, pack, request), 64, 96), testing::FieldsAre(1, false))
          << path << ' ' << seed;
    }
  }
}

TEST(People, WalkOnTheGroundEachWithAStrideAndPhaseOfTheirOwn) {
  Modeller model(compile_file(kPeoplePath));
  std::set<int> strides;
  std::set<uint32_t> phases;
  for (uint64_t seed = 0; seed < 12; ++seed) {
    std::vector<float> swings;
    for (uint32_t frame = 0; frame < kWalkFrames; ++frame) {
      const Solid person = model({.seed = seed, .animation = kWalk, .frame = frame});
      swings.push_back(piece_of(person, "leg")->placing.y.z);
      float lowest = INFINITY;
      for (const SolidPart& part : person) {
        for (const Vec3 point : part.points) lowest = std::min(lowest, point.y);
      }
      EXPECT_NEAR(lowest, 0, 0.045) << seed << ' ' << frame;  // two pixels
    }
    const auto farthest = std::max_element(swings.begin(), swings.end());
    strides.insert(int(50 * *farthest));
    phases.insert(farthest - swings.begin());
  }
  EXPECT_GE(strides.size(), 5);
  EXPECT_GE(phases.size(), 5);
}

TEST(People, GainOneLayerWithEachLevelOfVariety) {
  const Bytecode bytecode = compile_file(kPeoplePath);
  Modeller model(bytecode);
  const Pack pack(bytecode);
  Context context;
  std::set<int> torsos[6];
  std::set<int> builds[6];
  std::set<size_t> part_counts[6];
  for (uint64_t seed = 0; seed < 12; ++seed) {
    std::vector<uint8_t> pictures[6];
    for (int level = 1; level <= 5; ++level) {
      const leaven_setting variety = {"variety", {float(level)}};
      const Solid person = person_with(model, seed, {variety});
      const Solid scaled = person_with(model, seed, {variety, {"height", {1}}, {"weight", {1}}});
      torsos[level].insert(int(1e4 * piece_of(person, "torso")->volume()));
      builds[level].insert(int(1e4 * piece_of(scaled, "torso")->volume()));
      part_counts[level].insert(person.size());
      pictures[level] = person_pixels(context, pack, {.seed = seed, .settings = &variety, .setting_count = 1});
    }
    EXPECT_NE(pictures[3], pictures[4]);
    for (size_t i = 3; i < pictures[3].size(); i += 4) ASSERT_EQ(pictures[3][i], pictures[4][i]);
  }
  EXPECT_EQ(torsos[1].size(), 1);
  EXPECT_GT(torsos[2].size(), 9);
  EXPECT_EQ(builds[2].size(), 1);
  EXPECT_GT(builds[3].size(), 9);
  EXPECT_EQ(part_counts[4].size(), 1);
  EXPECT_GT(part_counts[5].size(), 2);
}

}  // namespace
}  // namespace leaven::test
