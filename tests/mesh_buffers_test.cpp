// leaven_mesh_create: geometry, parts, clips and failures. Its maps are tested in mesh_baking_test.cpp.
#include "tests/support/mesh_buffers.hpp"

#include "tests/support/ledger.hpp"

#include <set>

namespace leaven::test {
namespace {

const std::string kJointedFigure =
    "limb = cube(0.6, 0.1, 0.2).pose(x: 0.3)\n"
    "arm = limb.join(limb.named(\"hand\").pose(x: 0.6, yaw: 50deg * progress, scale: 0.5)).named(\"arm\")\n"
    "torus().named(\"body\").join(arm.pose(0.5, 0.2, roll: 20deg + progress).reflect()).pose(1, 2, 3, pitch: 0.4, "
    "scale: 1.5)";

const std::string kBreakingBall =
    "ball = sphere(0.5, 8).material(mix(#f00, #00f, y > 0.1)).pose(y: 1)\n"
    "if animation is rest { ball } else { ball.fracture(4).tumble(fade: [0.2, 0.4]) }";
const std::string kRestAndBreak = "animation rest(frames: 1)\nanimation break(frames: 6, rate: 10, mode: once)";

constexpr leaven_mesh_options kWithClips = {64, LEAVEN_MESH_ALL_ANIMATIONS};

float gap_between(const vm::mesh::Placing& a, const vm::mesh::Placing& b) {
  return (a.x - b.x).length() + (a.y - b.y).length() + (a.z - b.z).length() + (a.origin - b.origin).length();
}

leaven_error mesh_refusal(const std::string& recipe, const leaven_request& request, const leaven_mesh_options& options,
                          const leaven_options& resources = {}) {
  Context context(resources);
  leaven_error error;
  EXPECT_FALSE(MeshBuffers(context, Pack(compile(recipe)), request, options, &error));
  return error;
}

TEST(MeshBuffers, ACubeHasFourVerticesToASideAndNoMaps) {
  const MeshBuffers mesh = buffers_of(mesh_asset("cube(2).material(#ff8000, 0.25, 1, emission: #0000ff)"));
  ASSERT_EQ(mesh.shapes().size(), 1);
  EXPECT_EQ(mesh.shapes()[0].vertex_count, 24);
  EXPECT_EQ(mesh.shapes()[0].index_count, 36);
  EXPECT_EQ(mesh.shapes()[0].tangents, nullptr);
  EXPECT_THAT(mesh.maps(), testing::IsEmpty());
  const leaven_material& material = mesh.materials()[0];
  EXPECT_THAT(material.color, testing::ElementsAre(1, testing::FloatEq(128 / 255.0F), 0));
  EXPECT_THAT(material.emission, testing::ElementsAre(0, 0, 1));
  EXPECT_EQ(std::pair(material.roughness, material.metallic), std::pair(0.25F, 1.0F));
  const std::vector<PlacedTriangle> triangles = triangles_in(mesh, mesh.poses());
  expect_same_surface(sums_of(triangles), {8, 24});
  for (const PlacedTriangle& triangle : triangles) {
    for (const Vec3 normal : triangle.normals) EXPECT_FLOAT_EQ(normal.dot(triangle.area().unit()), 1);
  }
}

TEST(MeshBuffers, HoldTheSurfaceAndNormalsThatTheVmHas) {
  for (const std::string& body : {kJointedFigure, std::string("cube().chamfer(0.1).pose(2).reflect(z, alone: true)"),
                                  std::string("merge(cone(), sphere(0.3).pose(1).material(x))"),
                                  std::string("cube().pose(y: 1).fracture(5).tumble(0.3)")}) {
    SCOPED_TRACE(body);
    const Solid solid = solid_of(body);
    for (const uint32_t flags : {0U, uint32_t{LEAVEN_MESH_FLATTEN}}) {
      const MeshBuffers mesh = buffers_of(mesh_asset(body), {64, flags});
      const std::vector<PlacedTriangle> triangles = triangles_in(mesh, mesh.poses());
      expect_same_surface(sums_of(triangles), sums_of(solid));
      std::vector<std::pair<Vec3, Vec3>> corners;
      for (const SolidPart& part : solid) {
        for (const Polygon& face : part.faces) {
          for (const auto& corner : face.corners) corners.emplace_back(part.points[corner.point], corner.at.normal);
        }
      }
      for (size_t i = 0; i < triangles.size(); i += 7) {
        ASSERT_TRUE(std::any_of(corners.begin(), corners.end(), [&](const std::pair<Vec3, Vec3>& corner) {
          return (corner.first - triangles[i].points[0]).length() < 1e-4F &&
                 corner.second.dot(triangles[i].normals[0]) > 0.9999F;
        }));
      }
    }
  }
}

TEST(MeshBuffers, PartsKeepTheirNamesAndParentsAndShareEqualShapes) {
  const MeshBuffers mesh = buffers_of(mesh_asset(kJointedFigure));
  const Solid solid = solid_of(kJointedFigure);
  ASSERT_EQ(mesh.parts().size(), solid.size());
  EXPECT_EQ(mesh.shapes().size(), 2);
  int mirrored = 0;
  for (size_t i = 0; i < solid.size(); ++i) {
    const leaven_pose& pose = mesh.poses()[i];
    const uint32_t parent = mesh.parts()[i].parent;
    EXPECT_EQ(mesh.parts()[i].name, solid[i].name);
    EXPECT_EQ(parent, solid[i].parent);
    EXPECT_EQ(placing_of(pose.transform), solid[i].placing);
    const vm::mesh::Placing above = parent == LEAVEN_NO_INDEX ? vm::mesh::Placing{} : solid[parent].placing;
    EXPECT_LT(gap_between(above(placing_of(pose.local)), solid[i].placing), 1e-5);
    mirrored += solid[i].placing.mirrors() ? 1 : 0;
  }
  EXPECT_GT(mirrored, 1);
}

TEST(MeshBuffers, EveryFrameOfAClipIsTheMeshOfThatFrame) {
  const std::string two = "animation first(frames: 2)\nanimation second(frames: 4, mode: ping_pong)";
  for (const std::string& recipe :
       {animated_mesh(two, kJointedFigure), animated_mesh(kRestAndBreak, kBreakingBall),
        animated_mesh(two, "cube(cuts: 2).material(x).displace(x: x + progress * y).reflect(y)"),
        animated_mesh(
            two, "cylinder(sides: 3 + 9 * progress).join(if progress > 0.4 { cube().pose(2) } else { nothing })")}) {
    SCOPED_TRACE(recipe);
    Modeller model(compile(recipe));
    for (const uint32_t flatten : {0U, uint32_t{LEAVEN_MESH_FLATTEN}}) {
      const MeshBuffers mesh = buffers_of(recipe, {64, LEAVEN_MESH_ALL_ANIMATIONS | flatten}, {.seed = 5});
      ASSERT_EQ(mesh.clips().size(), 2);
      for (uint32_t clip = 0; clip < 2; ++clip) {
        for (uint32_t frame = 0; frame < mesh.clips()[clip].frame_count; ++frame) {
          std::vector<PlacedTriangle> shown = triangles_in(mesh, mesh.poses(clip, frame));
          std::erase_if(shown, [&](const auto& each) { return mesh.poses(clip, frame)[each.part].opacity == 0; });
          expect_same_surface(sums_of(shown), sums_of(model({.seed = 5, .animation = clip, .frame = frame})), 0.02);
        }
      }
    }
  }
}

TEST(MeshBuffers, RigidPartsCostNoShapesAndADeformingOneSharesAllButItsPositions) {
  const std::string walk = "animation walk(frames: 5)";
  EXPECT_EQ(buffers_of(animated_mesh(walk, kJointedFigure), kWithClips).shapes().size(), 2);

  const MeshBuffers mesh = buffers_of(animated_mesh(walk, "sphere().material(y).displace(progress * y)"), kWithClips);
  ASSERT_EQ(mesh.shapes().size(), 5);
  EXPECT_EQ(mesh.maps().size(), 1);
  for (uint32_t frame = 0; frame < 5; ++frame) {
    const leaven_shape& shape = mesh.shapes()[mesh.poses(0, frame)[0].shape];
    EXPECT_EQ(shape.base, 0);
    for (uint32_t i = 0; i < shape.vertex_count; ++i)
      ASSERT_THAT(shape.vertices[i].uv, testing::ElementsAreArray(mesh.shapes()[0].vertices[i].uv));
  }
}

TEST(MeshBuffers, PiecesAreAbsentUntilTheyBreakOffAndThenFade) {
  const std::string recipe = animated_mesh(kRestAndBreak, kBreakingBall);
  const MeshBuffers mesh = buffers_of(recipe, kWithClips);
  const auto shown = [&](uint32_t clip, uint32_t frame) {
    std::multiset<float> opacities;
    for (const leaven_pose& pose : mesh.poses(clip, frame)) {
      if (pose.shape != LEAVEN_NO_INDEX && pose.opacity > 0) opacities.insert(pose.opacity);
    }
    return opacities;
  };
  EXPECT_THAT(shown(0, 0), testing::ElementsAre(1));
  EXPECT_THAT(shown(1, 1), testing::AllOf(testing::SizeIs(testing::Ge(3)), testing::Each(1)));
  EXPECT_THAT(shown(1, 3), testing::Contains(testing::Lt(1)));
  EXPECT_THAT(shown(1, 5), testing::IsEmpty());
  EXPECT_EQ(mesh.poses().back().present, 0);
  EXPECT_EQ(mesh.shapes().size(), 1 + shown(1, 1).size()) << "a piece has one shape for all its frames";

  const MeshBuffers flat = buffers_of(recipe, {64, LEAVEN_MESH_FLATTEN}, {.animation = 1, .frame = 3});
  std::set<float> alphas;
  for (const leaven_vertex& vertex : std::span(flat.shapes()[0].vertices, flat.shapes()[0].vertex_count))
    alphas.insert(vertex.color[3]);
  const std::multiset<float> fading = shown(1, 3);
  EXPECT_EQ(alphas, std::set<float>(fading.begin(), fading.end()));
}

TEST(MeshBuffers, TakeTheRequestsSettingsAndGiveItsExports) {
  const std::string recipe =
      "mesh m { param side = 1 in 0..9; animation a(frames: 2); animation b(frames: 4)\n"
      "export at = progress; out mesh = cube(side).pose(x: progress) }";
  const leaven_setting side = {"side", {3}};
  leaven_value at = {};
  const uint32_t chosen[] = {1};
  const MeshBuffers mesh = buffers_of(
      recipe, {0, 0, chosen, 1}, {.settings = &side, .setting_count = 1, .animation = 1, .frame = 1, .exports = &at});
  EXPECT_EQ(at.value[0], 0.25F);
  EXPECT_EQ(mesh.poses()[0].transform[12], 0.25F);
  ASSERT_EQ(mesh.clips().size(), 1);
  EXPECT_EQ(mesh.clips()[0].animation, 1);
  EXPECT_NEAR(sums_of(triangles_in(mesh, mesh.poses(0, 3))).volume, 27, 1e-4);
}

TEST(MeshBuffers, OfEmptyAndDegenerateMeshesKeepEveryPromise) {
  for (const std::string body :
       {"nothing", "nothing.named(\"a\")", "cube(0)", "sphere().pose(scale: 0).join(cube())", "sphere(1e-20)",
        "sphere(60000).pose(scale: 60000)", "grid().displace(x: 0)", "cube().displace(x: 1e30 * 1e30 * x)",
        "merge(cube(), cube(), cube()).weld()", "cube().pose(opacity: 0)", "sphere().unwrap(planar, 0.0001)",
        "sphere(1e-12).pose(scale: 1e-12)"}) {
    for (const std::string paint :
         {"", ".material(1 / x, normal: noise().normals())", ".material(normal: u.normals())"}) {
      for (const uint32_t flags : {0U, uint32_t{LEAVEN_MESH_FLATTEN}}) {
        const std::string recipe = animated_mesh("animation a(frames: 2)", body + paint + ".displace(progress * y)");
        EXPECT_NO_THROW(buffers_of(recipe, {flags == 0 ? 16U : 1U, flags | LEAVEN_MESH_ALL_ANIMATIONS})) << recipe;
      }
    }
  }
  EXPECT_THAT(buffers_of(mesh_asset("nothing")).shapes(), testing::IsEmpty());
}

TEST(MeshBuffers, RefuseBadArguments) {
  const std::string recipe = "sprite s { out color = u }\n" + animated_mesh("animation a(frames: 2)", "cube()");
  const uint32_t missing[] = {1};
  const auto message = [&](const leaven_request& request, const leaven_mesh_options& options) {
    const leaven_error error = mesh_refusal(recipe, request, options);
    EXPECT_EQ(error.status, LEAVEN_BAD_ARGUMENT);
    return std::string(error.message);
  };
  EXPECT_EQ(message({0}, {}), "`s` is not a `mesh`");
  EXPECT_EQ(message({2}, {}), "the pack has no such asset");
  EXPECT_EQ(message({1}, {16385}), "a map may be at most 16384 pixels a side");
  EXPECT_EQ(message({1}, {0, 0, missing, 1}), "`m` has no such animation");
  EXPECT_EQ(message({1}, {0, 0, nullptr, 1}), "the list of animations is null");
  EXPECT_EQ(message({.asset = 1, .frame = 2}, {}), "`a` has no frame 2; its frames are 0 to 1");
  const leaven_request request = {};
  EXPECT_EQ(leaven_mesh_create(nullptr, nullptr, &request, nullptr, nullptr), nullptr);
  EXPECT_EQ(leaven_mesh_create(Context().get(), nullptr, &request, nullptr, nullptr), nullptr);
  EXPECT_EQ(leaven_mesh_create(Context().get(), Pack(compile(recipe)).get(), nullptr, nullptr, nullptr), nullptr);
  leaven_mesh_destroy(nullptr);
}

TEST(MeshBuffers, StayInsideTheBudgets) {
  const std::string painted = mesh_asset("sphere().material(y)");
  Ledger ledger;
  EXPECT_EQ(mesh_refusal(painted, {}, {4096}, {ledger.allocator(), {}, 8 << 20}).status, LEAVEN_OVER_MEMORY_BUDGET);
  EXPECT_LT(ledger.peak, 8 << 20);
  EXPECT_EQ(mesh_refusal(painted, {}, {256}, {.max_work = 1'000'000}).status, LEAVEN_OVER_WORK_BUDGET);
  EXPECT_EQ(mesh_refusal(painted, {}, {16}, {.max_steps = 3000}).status, LEAVEN_OVER_WORK_BUDGET);
  EXPECT_NO_THROW(
      buffers_of(painted, {256}, {}, {.max_memory = 16 << 20, .max_work = 100'000'000, .max_steps = 100'000}));

  // One frame fits, and all of them together do not.
  const std::string growing = animated_mesh("animation a(frames: 200)", "sphere(1 + progress)");
  EXPECT_NO_THROW(buffers_of(growing, {}, {}, {.max_memory = 1 << 20}));
  EXPECT_EQ(mesh_refusal(growing, {}, kWithClips, {.max_memory = 1 << 20}).status, LEAVEN_OVER_MEMORY_BUDGET);
}

TEST(MeshBuffers, SurviveEveryFailedAllocationAndLeakNothing) {
  const Pack pack(compile(animated_mesh(
      "animation a(frames: 3)",
      "box = cube().material(x, normal: u.normals()).named(\"box\")\n"
      "[if progress > 0.5 { box.fracture(2) } else { box.displace(progress) }, cone(sides: 3).material(v)]")));
  leaven_error error = {LEAVEN_OUT_OF_MEMORY};
  for (int fail_at = 0; error.status == LEAVEN_OUT_OF_MEMORY; ++fail_at) {
    Ledger ledger = {{}, 0, fail_at};
    if (Context context({ledger.allocator()}, &error); context) {
      const MeshBuffers mesh(context, pack, {}, {8, LEAVEN_MESH_ALL_ANIMATIONS | LEAVEN_MESH_FLATTEN}, &error);
      ASSERT_EQ(bool(mesh), error.status == LEAVEN_OK);
      if (!mesh && fail_at % 16 == 0) ASSERT_TRUE(MeshBuffers(context, pack, {}, {8})) << "the context stays usable";
    }
    ASSERT_THAT(ledger.held, testing::IsEmpty());
    ASSERT_EQ(error.status, ledger.allocations > fail_at ? LEAVEN_OUT_OF_MEMORY : LEAVEN_OK) << fail_at;
  }
}

TEST(MeshBuffers, AreTheSameFromAWarmContextWithThreads) {
  const auto bytes_in = [](const MeshBuffers& mesh) {
    std::string bytes;
    const auto add = [&](const auto* items, size_t count) {
      bytes.append(reinterpret_cast<const char*>(items), count * sizeof *items);
    };
    for (const leaven_shape& shape : mesh.shapes()) add(shape.vertices, shape.vertex_count);
    for (const leaven_map& map : mesh.maps()) add(map.pixels, size_t{4} * map.width * map.height);
    add(mesh.clips()[1].poses, mesh.parts().size() * mesh.clips()[1].frame_count);
    return bytes;
  };
  const std::string recipe = animated_mesh(kRestAndBreak, kBreakingBall);
  const Pack pack(compile(recipe));
  const Pool pool(3);
  Context warm({.jobs = pool.jobs()});
  for (const uint64_t seed : {1, 2, 1}) {
    const MeshBuffers mesh(warm, pack, {0, seed}, kWithClips);
    EXPECT_TRUE(bytes_in(mesh) == bytes_in(buffers_of(recipe, kWithClips, {0, seed})));
    EXPECT_FALSE(bytes_in(mesh) == bytes_in(buffers_of(recipe, kWithClips, {0, 3})));
  }
}

}  // namespace
}  // namespace leaven::test
