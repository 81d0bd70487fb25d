// leaven_instances_create, rebuilt as a shader would and held to leaven_mesh_create.
#include "tests/support/ledger.hpp"
#include "tests/support/mesh_buffers.hpp"

#include <fmt/core.h>

#include <numeric>

namespace leaven::test {
namespace {

std::vector<uint64_t> first_seeds(size_t count) {
  std::vector<uint64_t> seeds(count);
  std::iota(seeds.begin(), seeds.end(), 1);
  return seeds;
}

// Throws on an error, or if the result breaks a promise of leaven.h.
Instances instances_of(const Pack& pack, size_t count, const leaven_instances_options& options = {},
                       const leaven_request& request = {}, const leaven_options& resources = {}) {
  Context context(resources);
  leaven_error error;
  Instances instances(context, pack, request, first_seeds(count), options, &error);
  if (!instances) throw Failure(error.message);
  if (const char* flaw = fuzz::flaw_in(*instances.get())) throw Failure(flaw);
  return instances;
}

Pack pack_of_mesh(const std::string& body, const std::string& animations = "") {
  return Pack(compile(animated_mesh(animations, body)));
}

template <class T>
std::string as_bytes(const T* items, size_t count) {
  return count == 0 ? "" : std::string(reinterpret_cast<const char*>(items), count * sizeof(T));
}

std::string shared_bytes(const Instances& instances) {
  std::string bytes;
  for (const leaven_shared_shape& shape : instances.shapes()) {
    bytes += as_bytes(shape.vertices, shape.vertex_count) + as_bytes(shape.indices, shape.index_count) +
             as_bytes(shape.targets, size_t{shape.vertex_count} * shape.target_count) +
             as_bytes(shape.ranges, shape.range_count);
  }
  return bytes;
}

std::string member_bytes(const Instances& instances, size_t index) {
  const leaven_member& member = instances.members()[index];
  return as_bytes(member.poses, size_t{member.part_count} * instances.get()->frame_count) +
         as_bytes(member.weights, member.weight_count) + as_bytes(member.coats, member.coat_count);
}

// A corner of a triangle, in the mesh's coordinates.
struct Spot {
  Vec3 position;
  Vec3 normal;
};

struct Skin {
  std::vector<Spot> spots;
  SurfaceSums sums;
  size_t triangles = 0;

  void add_triangles(const uint32_t* indices, uint32_t count) {
    for (uint32_t i = 0; i < count; i += 3, ++triangles)
      sums.add({{spots[indices[i]].position, spots[indices[i + 1]].position, spots[indices[i + 2]].position}});
  }
};

Skin rebuilt_skin(const Instances& instances, const leaven_member& member, const leaven_member_pose& pose) {
  const leaven_shared_shape& shape = instances.shapes()[pose.shape];
  const float* matrix = pose.transform;
  const vm::mesh::Placing placing = {vec3_at(matrix), vec3_at(matrix + 3), vec3_at(matrix + 6), vec3_at(matrix + 9)};
  Skin skin;
  for (uint32_t v = 0; v < shape.vertex_count; ++v) {
    Spot spot = {vec3_at(shape.vertices[v].position), vec3_at(shape.vertices[v].normal)};
    for (uint32_t t = 0; t < pose.weight_count; ++t) {
      const leaven_morph_vertex& target = shape.targets[t * shape.vertex_count + v];
      spot.position += vec3_at(target.position) * member.weights[pose.first_weight + t];
      spot.normal += vec3_at(target.normal) * member.weights[pose.first_weight + t];
    }
    skin.spots.push_back({placing(spot.position), placing.turn(spot.normal).unit()});
  }
  skin.add_triangles(shape.indices, shape.index_count);
  return skin;
}

Skin full_skin(const MeshBuffers& mesh, const leaven_pose& pose) {
  const leaven_shape& shape = mesh.shapes()[pose.shape];
  const vm::mesh::Placing placing = placing_of(pose.transform);
  Skin skin;
  for (const leaven_vertex& vertex : std::span(shape.vertices, shape.vertex_count))
    skin.spots.push_back({placing(vec3_at(vertex.position)), placing.turn(vec3_at(vertex.normal)).unit()});
  skin.add_triangles(shape.indices, shape.index_count);
  return skin;
}

size_t unmatched_spots(const Skin& from, const Skin& among, float reach, float lean) {
  return std::count_if(from.spots.begin(), from.spots.end(), [&](const Spot& spot) {
    return std::none_of(among.spots.begin(), among.spots.end(), [&](const Spot& other) {
      return std::abs(spot.position.x - other.position.x) <= reach &&
             (spot.position - other.position).length() <= reach && (spot.normal - other.normal).length() <= lean;
    });
  });
}

float longest_side_of(const MeshBuffers& mesh) {
  vm::mesh::Box box;
  for (const PlacedTriangle& triangle : triangles_in(mesh, mesh.poses())) {
    for (const Vec3 point : triangle.points) box.include(point);
  }
  return std::max({box.size().x, box.size().y, box.size().z});
}

// Every `stride`th member, from the last.
void expect_faithful(const Pack& pack, const Instances& instances, const leaven_instances_options& options = {},
                     size_t stride = 1, leaven_request request = {}) {
  const float lean = 1.02F * (options.normal_tolerance == 0 ? 0.25F : options.normal_tolerance);
  Context context;
  for (size_t index = (instances.members().size() - 1) % stride; index < instances.members().size(); index += stride) {
    const leaven_member& member = instances.members()[index];
    request.seed = index + 1;
    const MeshBuffers mesh(context, pack, request, {8, options.flags, options.animations, options.animation_count});
    const float reach = 1.01F * (options.tolerance == 0 ? 0.002F : options.tolerance) * longest_side_of(mesh);
    ASSERT_EQ(member.part_count, mesh.parts().size());
    std::vector<std::span<const leaven_pose>> frames = {mesh.poses()};
    for (uint32_t clip = 0; clip < mesh.clips().size(); ++clip) {
      ASSERT_EQ(instances.clips()[clip].first_frame, frames.size());
      for (uint32_t frame = 0; frame < mesh.clips()[clip].frame_count; ++frame)
        frames.push_back(mesh.poses(clip, frame));
    }
    ASSERT_EQ(instances.get()->frame_count, frames.size());
    for (size_t i = 0; i < frames.size() * member.part_count; ++i) {
      const size_t part = i % member.part_count;
      const leaven_pose& pose = frames[i / member.part_count][part];
      SCOPED_TRACE(fmt::format("member {}, frame {}, part {}", index, i / member.part_count, part));
      ASSERT_STREQ(member.parts[part].name, mesh.parts()[part].name);
      ASSERT_EQ(member.parts[part].parent, mesh.parts()[part].parent);
      ASSERT_EQ(member.poses[i].opacity, pose.opacity);
      ASSERT_EQ(member.poses[i].shape == LEAVEN_NO_INDEX, pose.shape == LEAVEN_NO_INDEX);
      if (pose.shape == LEAVEN_NO_INDEX) continue;
      const Skin found = rebuilt_skin(instances, member, member.poses[i]);
      const Skin expected = full_skin(mesh, pose);
      ASSERT_EQ(found.triangles, expected.triangles);
      ASSERT_EQ(unmatched_spots(found, expected, reach, lean), 0U);
      ASSERT_EQ(unmatched_spots(expected, found, reach, lean), 0U);
      ASSERT_NEAR(found.sums.area, expected.sums.area,
                  0.03 * expected.sums.area + 8 * reach * std::sqrt(expected.sums.area));
      ASSERT_NEAR(found.sums.volume, expected.sums.volume,
                  0.03 * std::abs(expected.sums.volume) + 2 * reach * expected.sums.area);
    }
  }
}

const std::string kGourd =
    "body = sphere(0.4..0.6, 8).stretched(1, 0.7..1.5).bend(-20deg..20deg).material(#804020).named(\"body\")\n"
    "arm = cube(0.3..0.6, 0.1).named(\"arm\").pose(x: 0.6).reflect()\n"
    "hat = if 0..1 > 0.5 { cone(0.2..0.3, 0.3, 6).named(\"hat\").pose(y: 0.7, scale: 0.5..3) } else { nothing }\n"
    "body.join(arm, hat)";

TEST(Instances, AreWithinTheirTolerances) {
  const Pack pack = pack_of_mesh(kGourd);
  size_t last_size = 0;
  for (const leaven_instances_options& options : {leaven_instances_options{0.02F, 0.5F}, {}, {0.0001F, 0.01F}}) {
    const Instances instances = instances_of(pack, 60, options);
    expect_faithful(pack, instances, options, 3);
    EXPECT_GT(shared_bytes(instances).size(), std::exchange(last_size, shared_bytes(instances).size()));
  }
}

TEST(Instances, FollowPartsThatMoveDeformGrowAndBreak) {
  const Pack pack = pack_of_mesh(
      "tail = cylinder(0.1..0.2, sides: 5, cuts: 3).bend(40deg * progress).named(\"tail\").pose(yaw: progress)\n"
      "box = cube(0.5..1, 0.5..1).pose(x: 2, scale: 1 + 30 * progress, opacity: 1 - progress)\n"
      "[tail, if progress > 0.7 { box.fracture(3) } else { box }]",
      "animation idle(frames: 2)\nanimation go(frames: 4)");
  const uint32_t go[] = {1};
  for (const leaven_instances_options& options :
       {leaven_instances_options{.flags = LEAVEN_INSTANCES_ALL_ANIMATIONS}, {.animations = go, .animation_count = 1}})
    expect_faithful(pack, instances_of(pack, 12, options), options, 2);
  const leaven_request later = {.animation = 1, .frame = 3};
  expect_faithful(pack, instances_of(pack, 3, {}, later), {}, 1, later);
}

TEST(Instances, FindAsManyTargetsAsThereAreWaysToVary) {
  for (const auto& [mesh, ways] : {std::pair("cube()", 0U), {"cube(1..2)", 1U}, {"cube(1..2, 1..2, 1..2)", 3U}}) {
    const Instances instances = instances_of(pack_of_mesh(mesh), 100);
    ASSERT_EQ(instances.shapes().size(), 1U);
    EXPECT_EQ(instances.shapes()[0].target_count, ways);
    EXPECT_EQ(instances.shapes()[0].vertex_count, 24U);
  }
  EXPECT_EQ(instances_of(pack_of_mesh("sphere(1..2, 12)"), 20).shapes()[0].vertex_count, 12U * 5 + 2);
}

TEST(Instances, ShareWeightsAndCoatsAmongFramesAndMirrorImages) {
  const Instances instances =
      instances_of(pack_of_mesh("cube(1..2).pose(x: 2, yaw: progress).reflect()", "animation a(frames: 8)"), 5,
                   {.flags = LEAVEN_INSTANCES_ALL_ANIMATIONS});
  EXPECT_EQ(instances.members()[4].weight_count, 1U);
  EXPECT_EQ(instances.members()[4].coat_count, 1U);
  EXPECT_EQ(instances.members()[4].parts, instances.members()[0].parts);
}

TEST(Instances, BeginAnotherShapeWhenOneIsFull) {
  const Pack pack = pack_of_mesh("sphere(0.5, 8).roughen(0.2)");
  const Instances instances = instances_of(pack, 20, {.max_targets = 4});
  EXPECT_EQ(instances.shapes().size(), 4U);
  for (const leaven_shared_shape& shape : instances.shapes()) EXPECT_EQ(shape.target_count, 4U);
  expect_faithful(pack, instances);
}

// The triangles of a square would cover the notch of a dart.
TEST(Instances, DoNotShareTrianglesThatWouldFold) {
  const Pack pack = pack_of_mesh(
      "a = pick(-1, 1)\nb = pick(-1, 1)\n"
      "grid(2, columns: 1).displace(x: -0.6 * a, z: -0.6 * b, within: (x * a > 0) * (z * b > 0))");
  const Instances instances = instances_of(pack, 40);
  EXPECT_EQ(instances.shapes().size(), 2U);
  expect_faithful(pack, instances);
}

TEST(Instances, SharedDataStopsGrowingAndEarlierMembersStay) {
  const Pack pack = pack_of_mesh(kGourd);
  const Instances few = instances_of(pack, 300);
  const Instances many = instances_of(pack, 1500);
  EXPECT_LT(shared_bytes(many).size(), shared_bytes(few).size() * 5 / 4);
  for (size_t i = 0; i < 300; ++i) ASSERT_EQ(member_bytes(few, i), member_bytes(many, i));
}

TEST(Instances, ACoatIsTheMeanOverItsSurface) {
  const auto coats = [](const std::string& mesh) {
    const Instances instances = instances_of(pack_of_mesh(mesh), 1);
    const leaven_member& member = instances.members()[0];
    const std::string bytes = as_bytes(member.coats, member.coat_count);
    return std::vector<uint8_t>(bytes.begin(), bytes.end());
  };
  using testing::ElementsAre;
  EXPECT_THAT(coats("cube().material(#123456, roughness: 0.2, metallic: 1, emission: #789abc)"),
              ElementsAre(0x12, 0x34, 0x56, 51, 0x78, 0x9a, 0xbc, 255));
  const std::vector<uint8_t> two = coats("cube().inset(each: true).material(#f00).material(#00f, within: selected)");
  ASSERT_EQ(two.size(), 16U);
  EXPECT_EQ((std::vector{two[0], two[2], two[8], two[10]}), (std::vector<uint8_t>{255, 0, 0, 255}));
  // The top of this box has 16 of its 48 units of area, and a sphere's cap has the share of its height.
  EXPECT_NEAR(coats("cube(4, 1, 4).material(facing.y > 0.5)")[0], 255 / 3.0, 3);
  EXPECT_NEAR(coats("sphere(1).pose(y: 5).material(y > 5.5)")[0], 255 / 4.0, 8);
  EXPECT_NEAR(coats("cube().material(#fff, metallic: checker(8))")[7], 127, 16);
  EXPECT_NEAR(coats("grid().material(#888).vertex_paint(x + 0.5)")[0], 0x44, 3);
}

TEST(Instances, MayCoatEachFaceOfAPatternedPart) {
  const Pack pack = pack_of_mesh("[grid(2..3, columns: 40).material(rgb(x > 0, v, 0)), cube().material(#00f)]");
  const leaven_instances_options options = {.flags = LEAVEN_INSTANCES_COAT_FACES};
  const Instances instances = instances_of(pack, 3, options);
  const leaven_member& member = instances.members()[2];
  ASSERT_EQ(member.coat_count, 40U * 40 + 1);
  const leaven_member_pose& pose = member.poses[member.part_count - 2];
  const leaven_shared_shape& shape = instances.shapes()[pose.shape];
  for (const leaven_range& range : std::span(shape.ranges, shape.range_count)) {
    Vec3 middle;
    for (uint32_t i = 0; i < 6; ++i)
      middle += vec3_at(shape.vertices[shape.indices[range.first_index + i]].position) * (1.0F / 6);
    const leaven_coat& coat = member.coats[pose.first_coat + range.material];
    ASSERT_EQ(coat.color[0], middle.x > 0 ? 255 : 0);
    ASSERT_NEAR(coat.color[1], 255 * (0.5 + middle.z / std::abs(2 * shape.vertices[0].position[2])), 4);
  }
  const Pack gourds = pack_of_mesh(kGourd + ".material(y)");
  expect_faithful(gourds, instances_of(gourds, 6, options));
}

TEST(Instances, CoatsFollowPaintThatChangesWithTheFrame) {
  const Pack pack = pack_of_mesh("grid().material(path([[0, 0], [0.2 + progress, 0], [0.2 + progress, 1], [0, 1]]))",
                                 "animation a(frames: 2)");
  const Instances instances = instances_of(pack, 1, {.flags = LEAVEN_INSTANCES_ALL_ANIMATIONS});
  const leaven_member& member = instances.members()[0];
  ASSERT_EQ(member.part_count, 1U);
  EXPECT_EQ(member.poses[0].first_coat, member.poses[1].first_coat);
  EXPECT_NEAR(member.coats[member.poses[1].first_coat].color[0], 0.2 * 255, 12);
  EXPECT_NEAR(member.coats[member.poses[2].first_coat].color[0], 0.7 * 255, 12);
}

TEST(Instances, TakeSettingsAndGiveEachMembersExports) {
  const Pack pack(compile("mesh m { param depth = 1\nexport width = 1..2\nout mesh = cube(width, 1, depth) }"));
  std::vector<leaven_value> exports(6);
  const leaven_setting deep = {"depth", {7}};
  const Instances instances =
      instances_of(pack, 6, {}, {.settings = &deep, .setting_count = 1, .exports = exports.data()});
  for (size_t i = 0; i < 6; ++i) {
    const leaven_member& member = instances.members()[i];
    EXPECT_NEAR(rebuilt_skin(instances, member, member.poses[0]).sums.volume, 7 * exports[i].value[0], 0.2);
  }
}

TEST(Instances, TakeEmptyAndDegenerateMeshes) {
  EXPECT_TRUE(instances_of(pack_of_mesh("cube()"), 0).members().empty());
  const Instances empty = instances_of(pack_of_mesh("nothing"), 3);
  EXPECT_TRUE(empty.shapes().empty());
  EXPECT_EQ(empty.members()[2].part_count, 0U);
  for (const char* mesh :
       {"cube(0)", "cube(1..2).pose(scale: 0)", "cube(0..1, 0, 0).material(x)", "cube(1e6 * (0..1))",
        "cube(1e-30 * (0..1))", "sphere(1, 4).displace(exp(900 * (0..1))).material(exp(900 * x) * 0)",
        "nothing.named(\"a\")", "if progress * (0..1) > 0.2 { cube(1..2) } else { nothing }"})
    EXPECT_NO_THROW(
        instances_of(pack_of_mesh(mesh, "animation a(frames: 2)"), 20, {.flags = LEAVEN_INSTANCES_ALL_ANIMATIONS}))
        << mesh;
}

TEST(Instances, RefuseBadArguments) {
  const Pack pack(compile("sprite s { out color = u }\n" + animated_mesh("", "cube()")));
  const auto message = [&](uint32_t asset, const leaven_instances_options& options) {
    Context context;
    leaven_error error;
    EXPECT_FALSE(Instances(context, pack, {asset}, first_seeds(2), options, &error));
    EXPECT_EQ(error.status, LEAVEN_BAD_ARGUMENT);
    return std::string(error.message);
  };
  const uint32_t missing[] = {0};
  EXPECT_EQ(message(0, {}), "`s` is not a `mesh`");
  EXPECT_EQ(message(2, {}), "the pack has no such asset");
  EXPECT_THAT(message(1, {NAN}), HasSubstr("from 0 to 1"));
  EXPECT_THAT(message(1, {0, -1}), HasSubstr("from 0 to 2"));
  EXPECT_THAT(message(1, {0, 0, 257}), HasSubstr("at most 256"));
  EXPECT_THAT(message(1, {.flags = 4}), HasSubstr("no such flag"));
  EXPECT_THAT(message(1, {0, 0, 0, 0, missing, 1}), HasSubstr("no such animation"));
  const leaven_request request = {1};
  EXPECT_EQ(leaven_instances_create(Context().get(), pack.get(), &request, nullptr, 1, nullptr, nullptr), nullptr);
  EXPECT_EQ(leaven_instances_create(Context().get(), nullptr, &request, nullptr, 0, nullptr, nullptr), nullptr);
  EXPECT_EQ(leaven_instances_create(nullptr, pack.get(), &request, nullptr, 0, nullptr, nullptr), nullptr);
  leaven_instances_destroy(nullptr);
}

TEST(Instances, TakeLittleMoreMemoryThanTheirResult) {
  const Pack pack = pack_of_mesh("sphere(1..2, 16).material(y)");
  const auto peak = [&](size_t count) {
    Ledger ledger;
    instances_of(pack, count, {}, {}, {ledger.allocator()});
    return ledger.peak;
  };
  EXPECT_LT(peak(1050), peak(50) + 1000 * 256);
  Ledger ledger;
  leaven_error error;
  Context small({ledger.allocator(), {}, 4 << 20});
  EXPECT_FALSE(Instances(small, pack_of_mesh("sphere(1, 32).roughen(0.3)"), {}, first_seeds(1000), {}, &error));
  EXPECT_EQ(error.status, LEAVEN_OVER_MEMORY_BUDGET);
  EXPECT_LT(ledger.peak, 8 << 20);
}

TEST(Instances, SurviveEveryFailedAllocationAndLeakNothing) {
  const Pack pack =
      pack_of_mesh("[cube(1..2, 1..2).material(x).named(\"a\"), cube(1 + progress)]", "animation a(frames: 2)");
  leaven_error error = {LEAVEN_OUT_OF_MEMORY};
  for (int fail_at = 0; error.status == LEAVEN_OUT_OF_MEMORY; ++fail_at) {
    Ledger ledger = {{}, 0, fail_at};
    if (Context context({ledger.allocator()}, &error); context) {
      const Instances instances(context, pack, {}, first_seeds(3),
                                {0, 0, 1, LEAVEN_INSTANCES_ALL_ANIMATIONS | LEAVEN_INSTANCES_COAT_FACES}, &error);
      ASSERT_EQ(bool(instances), error.status == LEAVEN_OK);
      if (!instances && fail_at % 16 == 0) ASSERT_TRUE(Instances(context, pack, {}, first_seeds(1)));
    }
    ASSERT_THAT(ledger.held, testing::IsEmpty());
    ASSERT_EQ(error.status, ledger.allocations > fail_at ? LEAVEN_OUT_OF_MEMORY : LEAVEN_OK) << fail_at;
  }
}

TEST(Instances, AreTheSameFromAWarmContextWithThreadsAndWithoutSimd) {
  const Pack pack = pack_of_mesh(kGourd + ".material(solid_noise())");
  const Instances cold = instances_of(pack, 20, {}, {}, {.simd = LEAVEN_SIMD_NONE});
  const Pool pool(3);
  Context warm({.jobs = pool.jobs()});
  for (int lap = 0; lap < 2; ++lap) {
    const Instances again(warm, pack, {}, first_seeds(20));
    EXPECT_TRUE(shared_bytes(again) == shared_bytes(cold));
    for (size_t i = 0; i < 20; ++i) EXPECT_EQ(member_bytes(again, i), member_bytes(cold, i));
  }
}

TEST(Instances, APersonIsASmallShareOfItsMesh) {
  const Pack pack(compile_file(kSourceDir / "samples/crowds/people.recipe"));
  const leaven_request request = {pack.find_asset("person")};
  const size_t count = sweep(1500, 100);
  size_t full = 0;
  Context context;
  for (const uint64_t seed : first_seeds(10)) {
    const MeshBuffers mesh(context, pack, {request.asset, seed}, {8});
    for (const leaven_shape& shape : mesh.shapes())
      full += shape.vertex_count * sizeof(leaven_vertex) + shape.index_count * sizeof(uint32_t);
  }
  const uint32_t walk[] = {pack.find_animation(request.asset, "walk")};
  const std::tuple<const char*, leaven_instances_options, double> ways[] = {
      {"still", {}, 0.05},
      {"by face", {.flags = LEAVEN_INSTANCES_COAT_FACES}, 0.15},
      {"walking", {.animations = walk, .animation_count = 1}, 0.5}};
  for (const auto& [name, options, share] : ways) {
    const Instances people = instances_of(pack, count, options, request);
    if (options.flags == 0)
      expect_faithful(pack, people, options, options.animation_count == 0 ? count / 4 : count, request);
    size_t own = 0;
    for (size_t i = 0; i < count; ++i) own += sizeof(leaven_member) + member_bytes(people, i).size();
    fmt::print("{} people, {}: {} shapes of {} bytes in all, and {} bytes each; a still mesh's buffers have {}\n",
               count, name, people.shapes().size(), shared_bytes(people).size(), own / count, full / 10);
    EXPECT_LT(own / count, share * double(full) / 10);
  }
}

}  // namespace
}  // namespace leaven::test
