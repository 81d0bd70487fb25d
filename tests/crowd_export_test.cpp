// `leaven simulate` to .glb, read back by tinygltf and held to the CSV. gltf-validator and Blender see its files in
// tests/interop.
#include "tests/support/cli_fixture.hpp"
#include "tests/support/gltf_player.hpp"

#include <numbers>
#include <set>
#include <sstream>

namespace leaven::test {
namespace {

using testing::Contains;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

class CrowdExport : public Cli {
 protected:
  static constexpr double kRate = 25;

  struct Row {
    int frame;
    std::string node;
    float x, y, heading;
  };

  void SetUp() override {
    Cli::SetUp();
    write("yard.recipe", read_file(kSourceDir / "tests/interop/crowds.recipe", 1 << 20));
  }

  [[nodiscard]] GltfPlayer glb(const std::string& flags, const std::string& recipe = "yard.recipe") const {
    EXPECT_EQ(succeed("leaven simulate " + recipe + " 7 -o out.glb " + flags), "out.glb\n");
    return GltfPlayer(read("out.glb"));
  }

  [[nodiscard]] std::vector<Row> rows(const std::string& flags) const {
    std::string text = succeed("leaven simulate yard.recipe 7 -o - " + flags);
    std::replace(text.begin(), text.end(), ',', ' ');
    std::istringstream lines(text.substr(text.find('\n')));
    std::vector<Row> all;
    Row row;
    std::string ignored;
    for (std::string group; lines >> row.frame >> ignored >> group >> row.node >> row.x >> row.y >> row.heading;) {
      lines >> ignored;
      if (std::isdigit(row.node[0]) != 0) row.node.insert(0, group + '.');
      all.push_back(row);
    }
    return all;
  }

  static const tinygltf::Node& node(const GltfPlayer& player, const std::string& name) {
    for (const tinygltf::Node& each : player.model.nodes) {
      if (each.name == name) return each;
    }
    throw Failure("no node " + name);
  }

  static std::vector<std::string> names(const GltfPlayer& player, const std::vector<int>& nodes) {
    std::vector<std::string> all;
    all.reserve(nodes.size());
    for (const int index : nodes) all.push_back(player.model.nodes[index].name);
    return all;
  }

  // The least x, y and z of a node's mesh, and then the greatest, with its scale.
  static std::vector<double> box(const GltfPlayer& player, const std::string& name) {
    std::vector<double> sides = {1e9, 1e9, 1e9, -1e9, -1e9, -1e9};
    const tinygltf::Node& owner = node(player, name);
    for (const tinygltf::Primitive& primitive : player.model.meshes.at(owner.mesh).primitives) {
      const std::vector<double> points = player.numbers_in(primitive.attributes.at("POSITION"));
      for (size_t i = 0; i < points.size(); ++i) {
        sides[i % 3] = std::min(sides[i % 3], points[i] * owner.scale[i % 3]);
        sides[i % 3 + 3] = std::max(sides[i % 3 + 3], points[i] * owner.scale[i % 3]);
      }
    }
    return sides;
  }

  static const tinygltf::Material& material(const GltfPlayer& player, const std::string& name) {
    return player.model.materials.at(player.model.meshes.at(node(player, name).mesh).primitives[0].material);
  }
};

TEST_F(CrowdExport, EveryKeyIsTheCsvsPositionAndHeading) {
  for (const std::string flags : {"--to 2s", "--from 13f --to 8s --every 7 --scale 100", "--from 1s --to 1s"}) {
    GltfPlayer player = glb(flags + " --turn");
    const std::vector<Row> table = rows(flags);
    ASSERT_EQ(player.model.nodes.size(), 13U);
    ASSERT_EQ(player.model.animations.size(), 1U);
    ASSERT_GE(table.size(), 13U);
    for (size_t i = 0; i < table.size() && !HasFailure(); ++i) {
      const Row& row = table[i];
      if (i % 13 == 0 && i > 0) player.seek(0, float(row.frame / kRate));  // the first frame is the pose at rest
      const tinygltf::Node& member = node(player, row.node);
      EXPECT_THAT(std::vector<float>(member.translation.begin(), member.translation.end()),
                  ElementsAre(row.x, 0, row.y))
          << flags << ", " << row.node << " in frame " << row.frame;
      const std::vector<double>& turn = member.rotation;
      const double heading = row.heading * std::numbers::pi / 180;
      EXPECT_NEAR(2 * turn[1] * turn[3], std::cos(heading), 1e-6) << "the x of its +z";
      EXPECT_NEAR(1 - 2 * turn[1] * turn[1], std::sin(heading), 1e-6);
      EXPECT_EQ(member.mesh, -1);
    }
    EXPECT_FLOAT_EQ(player.seconds_of(0), table.back().frame / kRate);
  }
}

// Scenes at twice and four times the rate look between the frames.
TEST_F(CrowdExport, NobodySweepsAcrossASeamOrATeleport) {
  const std::vector<Row> table = rows("--to 4s --group swifts");
  for (const int every : {1, 5}) {
    GltfPlayer player = glb("--to 4s --group swifts --every " + std::to_string(every));
    std::set<std::string> jumpers;
    for (size_t i = 0; i + 6 < table.size(); ++i) {
      const Row& from = table[i];
      const Row& to = table[i + 6];
      if (std::hypot(to.x - from.x, to.y - from.y) < 1) continue;
      jumpers.insert(from.node);
      for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        player.seek(0, float((from.frame + share) / kRate));
        const std::vector<double>& at = node(player, from.node).translation;
        const Row& near = share < 0.5 ? from : to;
        EXPECT_LT(std::hypot(at[0] - near.x, at[2] - near.y), 6 / kRate) << from.node << " in " << from.frame + share;
      }
    }
    EXPECT_THAT(jumpers, Contains("alpha"));
    EXPECT_GE(jumpers.size(), 4U);
  }
}

TEST_F(CrowdExport, WhoeverDoesNotJumpHasOneKeyForEachFrame) {
  const GltfPlayer player = glb("--to 4s --group beetles");
  ASSERT_EQ(player.model.animations.at(0).samplers.size(), 3U);
  for (const tinygltf::AnimationSampler& sampler : player.model.animations[0].samplers)
    EXPECT_EQ(player.numbers_in(sampler.input).size(), 101U);
}

TEST_F(CrowdExport, QuaternionsKeepTheirSignThroughWholeTurns) {
  const GltfPlayer player = glb("--to 6s --group beetles --turn");
  const tinygltf::Animation& animation = player.model.animations.at(0);
  double least_w = 1;
  for (const tinygltf::AnimationChannel& channel : animation.channels) {
    if (channel.target_path != "rotation") continue;
    const std::vector<double> keys = player.numbers_in(animation.samplers[channel.sampler].output);
    for (size_t i = 4; i < keys.size(); i += 4) {
      EXPECT_GE(keys[i + 1] * keys[i - 3] + keys[i + 3] * keys[i - 1], 0);
      least_w = std::min(least_w, keys[i + 3]);
    }
  }
  EXPECT_LT(least_w, -0.9) << "someone has gone right round";
}

TEST_F(CrowdExport, ParentPutsMembersUnderTheirGroups) {
  const GltfPlayer player = glb("--to 1f --parent");
  EXPECT_THAT(names(player, player.model.scenes[0].nodes), ElementsAre("swifts", "nobody", "pawns", "beetles"));
  EXPECT_THAT(names(player, node(player, "swifts").children),
              ElementsAre("alpha", "swifts.1", "swifts.2", "swifts.3", "swifts.4", "swifts.5"));
  EXPECT_THAT(node(player, "nobody").children, ElementsAre());
  EXPECT_EQ(player.model.animations.at(0).channels.size(), 13U) << "nobody turns";
}

TEST_F(CrowdExport, NamesStayTextAndAreUnique) {
  const GltfPlayer player =
      glb(R"sh(--to 0s --parent --meshes --label 'nobody="},\' --label "$(printf 'swifts=\377\n.')" )sh"
          R"sh(--label "$(printf 'pawns=\376\n.')" --label alpha=ground --label 'beetles=ground (2)')sh");
  EXPECT_THAT(names(player, player.model.scenes[0].nodes),
              ElementsAre("\uFFFD\n.", "\"},\\", "\uFFFD\n. (2)", "ground (2)", "ground (3)", "obstacle.0",
                          "obstacle.1", "obstacle.2"));
  std::set<std::string> all;
  for (const tinygltf::Node& each : player.model.nodes) EXPECT_TRUE(all.insert(each.name).second) << each.name;
}

TEST_F(CrowdExport, AnEmptyGroupHasNoAnimation) {
  EXPECT_TRUE(glb("--group nobody").model.nodes.empty());
  const GltfPlayer player = glb("--group nobody --parent --turn --meshes");
  EXPECT_EQ(player.model.nodes.size(), 5U);
  EXPECT_TRUE(player.model.animations.empty());
}

TEST_F(CrowdExport, AMeshLookIsThePopulationsVariantStandingOnTheGround) {
  const Pack pack(compile(read("yard.recipe")));
  Context context;
  const leaven::Crowd crowd(context, pack, {pack.find_asset("yard"), 7});
  const leaven_group& pawns = crowd.groups()[crowd.find_group("pawns")];
  uint64_t seeds[4];
  ASSERT_EQ(Population(context, pack, {pawns.look, pawns.look_seed}).next(seeds).size(), 4U);
  const GltfPlayer player = glb("--to 0s --meshes --scale 2");
  for (int i = 0; i < 4; ++i) {
    const MeshBuffers mesh(context, pack, {pawns.look, seeds[i]}, {32});
    double half = 0;
    for (const PlacedTriangle& triangle : triangles_in(mesh, mesh.poses()))
      half = std::max<double>(half, 3 * triangle.points[0].x);
    EXPECT_THAT(box(player, "pawns." + std::to_string(i)),
                Pointwise(DoubleNear(0.05), {-half, 0.0, -0.3, half, 3.0, 0.88}));
    EXPECT_NEAR(box(player, "pawns." + std::to_string(i))[3], half, 1e-5);
  }
}

// A foot that swings 0.5 m makes a stride of 1 m, so at 0.8 m/s it is in front every 1.25 s.
TEST_F(CrowdExport, AWalkKeepsPaceWithTheGroundAndStopsWithIt) {
  write("c.recipe",
        "mesh m { animation idle(frames: 1); animation walk(frames: 8, rate: 8)\n"
        "out mesh = cube(0.1).pose(z: (animation is walk) * 0.125 * sin(360deg * progress)) }\n"
        "crowd c { arena(9, 9); group g(look: m, scale: 2) { body(speed: 0.8)\n"
        "trigger stop(time: 5s) { body(speed: 0) } } }");
  GltfPlayer player = glb("--to 7s --meshes", "c.recipe");
  const tinygltf::Primitive& foot = player.model.meshes.at(node(player, "g.0").mesh).primitives.at(0);
  ASSERT_EQ(foot.targets.size(), 8U);
  const auto reach_at = [&](double seconds) {
    player.seek(0, float(seconds));
    double reach = 0;
    for (size_t i = 0; i < 8; ++i)
      reach += 2 * node(player, "g.0").weights[i] * player.numbers_in(foot.targets[i].at("POSITION"))[2];
    return reach;
  };
  double farthest = 0;
  for (int frame = 0; frame < 75; ++frame) {
    const double seconds = frame / 30.0;
    EXPECT_NEAR(reach_at(seconds), reach_at(seconds + 1.25), 0.01);
    EXPECT_NEAR(reach_at(seconds), -reach_at(seconds + 0.625), 0.01);
    farthest = std::max(farthest, reach_at(seconds));
  }
  EXPECT_NEAR(farthest, 0.25, 0.01);
  EXPECT_NEAR(reach_at(7), 0, 1e-4);
}

TEST_F(CrowdExport, ALookWithOtherFacesAtRestStandsInTheMiddleOfItsWalk) {
  write("c.recipe",
        "mesh m { animation idle(frames: 1); animation walk(frames: 8)\n"
        "out mesh = if animation is walk { cube(0.2).pose(z: cos(360deg * progress)) } else { sphere() } }\n"
        "crowd c { arena(9, 9); group g(look: m) { wander() } }");
  const GltfPlayer player = glb("--to 1s --meshes", "c.recipe");
  EXPECT_EQ(node(player, "g.0").weights.size(), 8U);
  EXPECT_THAT(box(player, "g.0"), Pointwise(DoubleNear(1e-5), {-0.1, 0.0, -0.1, 0.1, 0.2, 0.1}));
}

TEST_F(CrowdExport, AnEmptyVariantIsAnEmptyNode) {
  write(
      "c.recipe",
      "mesh m { animation walk(frames: 2); out mesh = nothing }\ncrowd c { arena(9, 9); group g(look: m) { halt() } }");
  EXPECT_EQ(node(glb("--to 1f --meshes", "c.recipe"), "g.0").mesh, -1);
}

TEST_F(CrowdExport, ALookWhoseFacesChangeKeepsStill) {
  write("c.recipe",
        "mesh m { animation walk(frames: 4); out mesh = if progress < 0.5 { cube() } else { sphere() } }\n"
        "crowd c { arena(9, 9); group g(look: m) { wander() } }");
  EXPECT_EQ(glb("--to 1s --meshes", "c.recipe").model.animations.at(0).channels.size(), 1U);
}

TEST_F(CrowdExport, PlainColoursMoveIntoTheVerticesAndShareAMaterial) {
  write("c.recipe",
        "mesh m { out mesh = cube().material(#ff8000).join(cube().material(#0000ff).pose(y: 2..3)) }\n"
        "crowd c { arena(9, 9); group g(70, look: m) { halt() } }");
  const GltfPlayer player = glb("--to 0s --meshes", "c.recipe");
  EXPECT_EQ(player.model.materials.size(), 2U) << "with the ground's";
  const std::vector<tinygltf::Primitive>& primitives = player.model.meshes.at(node(player, "g.69").mesh).primitives;
  ASSERT_EQ(primitives.size(), 1U);
  const std::vector<double> colors = player.numbers_in(primitives[0].attributes.at("COLOR_0"));
  std::set<std::vector<double>> shades;
  for (auto color = colors.begin(); color != colors.end(); color += 4) shades.emplace(color, color + 4);
  EXPECT_THAT(shades, ElementsAre(ElementsAre(0, 0, 65535, 65535), ElementsAre(65535, DoubleNear(14146, 1), 0, 65535)));
}

TEST_F(CrowdExport, ASpriteIsAQuadAboutItsAnchorThatFacesRight) {
  write("c.recipe",
        "sprite s { size 16x8; anchor [4, 2]; out color = #ff0000 }\n"
        "crowd c { arena(9, 9); group g(look: s, span: 4) { halt() }; group h(look: s) { body(diameter: 4) } }");
  const auto is_near = [](const std::vector<double>& sides) { return Pointwise(DoubleNear(0.2), sides); };
  const GltfPlayer player = glb("--to 0s --meshes", "c.recipe");
  EXPECT_THAT(box(player, "g.0"), is_near({-1, 0, -0.5, 3, 0, 1.5}));
  EXPECT_THAT(box(player, "h.0"), is_near({-2, 0, -1, 6, 0, 3}));
  EXPECT_GT(box(player, "g.0")[1], 0) << "clear of the ground";
  const int texture = material(player, "g.0").pbrMetallicRoughness.baseColorTexture.index;
  const std::vector<uint8_t>& pixels = player.model.images.at(player.model.textures.at(texture).source).image;
  EXPECT_THAT(std::vector(pixels.begin(), pixels.begin() + 4), ElementsAre(255, 0, 0, 255));
  EXPECT_THAT(box(glb("--to 0s --meshes --turn", "c.recipe"), "g.0"), is_near({-1.5, 0, -1, 0.5, 0, 3}));
  succeed("sed 's/anchor/export heading = -90deg; anchor/' c.recipe >up.recipe");
  EXPECT_THAT(box(glb("--to 0s --meshes --turn", "up.recipe"), "g.0"), is_near({-3, 0, -1.5, 1, 0, 0.5}));
}

TEST_F(CrowdExport, DartsAndSceneryAreAsInTheFirstFrame) {
  write("c.recipe",
        "crowd c { arena(9, 5); obstacle(area([4, 3], [1, 2]), color: #00f); obstacle(spot([7, 2], 1))\n"
        "obstacle(fence([[1, 4], [3, 4]], 0.5))\n"
        "group g(2) { body(color: #fff); trigger t(time: 1s) { body(diameter: 0.25, color: #f00) } } }");
  const GltfPlayer player = glb("--from 2s --to 2s --meshes --scale 10", "c.recipe");
  const auto is_near = [](const std::vector<double>& sides) { return Pointwise(DoubleNear(0.03), sides); };
  EXPECT_EQ(node(player, "g.0").mesh, node(player, "g.1").mesh);
  EXPECT_NEAR(box(player, "g.0")[5] - box(player, "g.0")[2], 2.5, 1e-6);
  EXPECT_THAT(material(player, "g.0").pbrMetallicRoughness.baseColorFactor, is_near({1, 0, 0, 1}));
  EXPECT_THAT(box(player, "ground"), is_near({0, 0, 0, 90, 0, 50}));
  EXPECT_THAT(box(player, "obstacle.0"), is_near({10, 0, 20, 40, 5, 30}));
  EXPECT_THAT(box(player, "obstacle.1"), is_near({60, 0, 10, 80, 5, 30}));
  EXPECT_THAT(box(player, "obstacle.2"), is_near({7.5, 0, 37.5, 32.5, 5, 42.5}));
  EXPECT_THAT(material(player, "obstacle.0").pbrMetallicRoughness.baseColorFactor, is_near({0, 0, 1, 1}));
}

TEST_F(CrowdExport, ThreadsAndBytecodeChangeNoByte) {
  succeed(
      "leaven compile yard.recipe -o yard.lvb && leaven simulate yard.lvb --to 1s --meshes --threads 1 -o a.glb && "
      "leaven simulate yard.recipe --to 1s --meshes --threads 3 -o b.glb && cmp a.glb b.glb");
}

// Any of these would take minutes if it were refused only at the end.
TEST_F(CrowdExport, RefusesWhatIsTooLargeBeforeTheWork) {
  write("c.recipe",
        "mesh m { out mesh = sphere(0.5..1, 24, 12) }\n"
        "crowd c { arena(900, 900); group g(20000, look: m) { wander() } }");
  write("out.glb", "old");
  const std::string command = "leaven simulate c.recipe -o out.glb ";
  expect_refusal(command + "--to 20min --max-memory 100000", 1,
                 "would take about 8.1 GiB, and the format holds at most");
  expect_refusal(command + "--to 5min --max-memory 1000", 1, "over the memory budget of 1000 MiB; raise --max-memory");
  expect_refusal(command + "--to 0s --meshes --max-memory 150", 1, "or leave out --meshes");
  expect_refusal(command + "--from 1000001f --to 1000001f", 1, "cannot time frames past 1000000");
  EXPECT_EQ(read("out.glb"), "old");
}

TEST_F(CrowdExport, JumpsCountTowardTheBudget) {
  write("c.recipe",
        "crowd c { arena(1, 1, edges: wrapping); group g(10) { body(min_speed: 9, max_speed: 9, diameter: 0.01) } }");
  expect_refusal("leaven simulate c.recipe -o out.glb --to 100000f --every 50000 --max-memory 1", 1, "the .glb of `c`");
}

TEST_F(CrowdExport, RefusesAScaleThatIsNoNumber) {
  expect_refusal("leaven simulate yard.recipe -o out.glb --scale nan", 2, "--scale");
}

TEST_F(CrowdExport, ALookThatFailsIsNamed) {
  write("c.recipe",
        "mesh m { side = 1..2; require side > 3; out mesh = cube(side) }\n"
        "crowd c { arena(9, 9); group g(2, look: m) { halt() } }");
  expect_refusal("leaven simulate c.recipe -o out.glb --meshes", 1, "`m`, seed ");
  EXPECT_FALSE(exists("out.glb"));
}

}  // namespace
}  // namespace leaven::test
