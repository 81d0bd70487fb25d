// `leaven export`, read back by tinygltf and tinyobjloader. gltf-validator and three.js see its files in tests/interop.
#include "tests/support/cli_fixture.hpp"
#include "tests/support/gltf_player.hpp"
#include "tests/support/mesh_buffers.hpp"

#include <tiny_obj_loader.h>

namespace leaven::test {
namespace {

class Export : public Cli {
 protected:
  GltfPlayer exported(const std::string& recipe, const std::string& flags = "") {
    write("m.recipe", recipe);
    EXPECT_EQ(succeed("leaven export m.recipe 3 -o m.glb --size 32 " + flags), "m.glb\n");
    return GltfPlayer(read("m.glb"));
  }

  tinyobj::ObjReader read_obj(const std::string& stem) {
    tinyobj::ObjReader reader;
    reader.ParseFromString(read(stem + ".obj"), read(stem + ".mtl"));
    EXPECT_EQ(reader.Error() + reader.Warning(), "");
    return reader;
  }
};

const std::string kTwoClips = "animation a(frames: 4, rate: 8)\nanimation b(frames: 3, rate: 5, mode: once)";

const std::string kWavingFigure =
    "limb = cube(0.6, 0.1, 0.2).pose(x: 0.3).material(#808080, 0.3, 1)\n"
    "arm = limb.join(limb.pose(x: 0.6, yaw: 4 * progress, scale: 0.5)).named(\"arm\")\n"
    "cone().material(y).named(\"body\").join(arm.pose(0.5, 0.2, roll: progress).reflect()).pose(1, pitch: 0.4, scale: "
    "1.5)";

TEST_F(Export, EveryFrameOfAGlbIsTheMeshOfThatFrameWhateverPlayedBefore) {
  for (const std::string& body : std::vector<std::string>{
           kWavingFigure, kWavingFigure + ".pose(scale: if animation is b { progress } else { 1 })",
           kWavingFigure + ".material(normal: u.normals())", kWavingFigure + ".reflect(z, alone: progress > 0.4)",
           "cube(cuts: 2).join(cone(), toward: [1, 0, 0]).displace(x: x + progress * y).pose(y: 1).reflect(y)",
           "cylinder(sides: 3 + 9 * progress).join(if progress > 0.4 { cube().pose(2) } else { nothing })",
           "box = cube().material(x).pose(y: 1)\nif animation is a { box } else { box.fracture(4).tumble() }",
           "cube().pose(x: 2 * (animation is b))"}) {
    SCOPED_TRACE(body);
    const std::string recipe = animated_mesh(kTwoClips, body);
    GltfPlayer player = exported(recipe);
    Modeller model(compile(recipe));
    expect_same_surface(player.sums(), sums_of(model({.seed = 3})));
    for (const uint32_t clip : {1, 0, 1}) {
      for (uint32_t frame = 0; frame < 4 - clip; ++frame) {
        player.seek(clip, float(frame) / (clip == 0 ? 8.0F : 5.0F));
        expect_same_surface(player.sums(), sums_of(model({.seed = 3, .animation = clip, .frame = frame})), 0.01);
      }
    }
  }
}

TEST_F(Export, ALoopClosesAndAPingPongComesBack) {
  GltfPlayer player = exported(
      animated_mesh(kTwoClips + "\nanimation c(frames: 3, rate: 2, mode: ping_pong)", "cube().pose(x: progress)"));
  const auto place = [&](size_t clip, float seconds) {
    player.seek(clip, seconds);
    return player.sums().moment.x / 6;
  };
  EXPECT_FLOAT_EQ(player.seconds_of(0), 0.5F);
  EXPECT_FLOAT_EQ(player.seconds_of(1), 0.4F);
  EXPECT_FLOAT_EQ(player.seconds_of(2), 2);
  EXPECT_NEAR(place(0, 0.0625F), 0.125, 1e-5);
  EXPECT_NEAR(place(0, 0.5F), 0, 1e-5);
  EXPECT_NEAR(place(2, 1.5F), 0.5, 1e-5);
  EXPECT_EQ(player.model.animations[1].name, "b");
  EXPECT_FALSE(player.model.animations[1].extras.Get("loop").Get<bool>());
}

TEST_F(Export, AFadingPartShrinksToItsMiddleAndAClearOneBlends) {
  GltfPlayer player =
      exported(animated_mesh(kTwoClips, "merge(cube().pose(x: 2)).pose(opacity: 0.8 * (1 - progress))"));
  EXPECT_EQ(player.model.materials[0].alphaMode, "BLEND");
  EXPECT_FLOAT_EQ(player.model.materials[0].pbrMetallicRoughness.baseColorFactor[3], 0.8F);
  player.seek(1, 0.2F);
  expect_same_surface(player.sums(), {0.125, 1.5, {3, 0, 0}});
  player.seek(1, 0.4F);
  expect_same_surface(player.sums(), {});
}

TEST_F(Export, AGlbHoldsTheMapsOfTheApiAndLinearFactors) {
  const std::string recipe = mesh_asset(kWavingFigure + ".vertex_paint(#808080)");
  const GltfPlayer player = exported(recipe);
  const MeshBuffers mesh = buffers_of(recipe, {32}, {.seed = 3});
  ASSERT_EQ(player.model.images.size(), 1);
  const leaven_map& map = mesh.maps()[0];
  EXPECT_TRUE(player.model.images[0].image == Bytecode(map.pixels, map.pixels + size_t{4} * map.width * map.height));
  EXPECT_EQ(player.model.samplers[0].wrapS, TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE);
  ASSERT_EQ(player.model.materials.size(), 2);
  const tinygltf::PbrMetallicRoughness& plain = player.model.materials[1].pbrMetallicRoughness;
  EXPECT_NEAR(plain.baseColorFactor[0], 0.2159, 1e-4);
  EXPECT_NEAR(plain.roughnessFactor, 0.3, 1e-6);
  EXPECT_EQ(plain.metallicFactor, 1);
  EXPECT_NEAR(player.numbers_in(player.model.meshes[0].primitives[0].attributes.at("COLOR_0"))[0] / 65535, 0.2159,
              1e-4);
  EXPECT_EQ(player.model.meshes.size(), 2) << "the four limbs share one";
}

TEST_F(Export, IndicesWidenForALargeShape) {
  const GltfPlayer player = exported(mesh_asset("grid(columns: 256)"));
  const int indices = player.model.meshes[0].primitives[0].indices;
  EXPECT_EQ(player.model.accessors[indices].componentType, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
  EXPECT_NEAR(player.sums().area, 1, 1e-3);
}

TEST_F(Export, FlagsChooseTheAnimationsTheFrameAndTheParams) {
  const std::string recipe =
      "param side = 1 in 0..9\nmesh other { out mesh = cone() }\n" + animated_mesh(kTwoClips, "cube(side + progress)");
  EXPECT_EQ(exported(recipe, "--asset m --animation all").model.animations.size(), 2);
  const GltfPlayer one = exported(recipe, "--asset m --animation b");
  ASSERT_EQ(one.model.animations.size(), 1);
  EXPECT_EQ(one.model.animations[0].name, "b");
  const GltfPlayer still = exported(recipe, "--asset m --animation b --frame 2 --set side=2");
  EXPECT_THAT(still.model.animations, testing::IsEmpty());
  EXPECT_NEAR(still.sums().volume, 27, 1e-4);
  EXPECT_EQ(exported(recipe, "--asset other --animation all").model.nodes[0].name, "other");
  succeed("leaven compile m.recipe -o m.lvb && leaven export m.lvb 3 --asset other -o M.GLB --threads 1 --simd none");
  EXPECT_TRUE(read("M.GLB") == read("m.glb"));
}

TEST_F(Export, AnObjHoldsTheFrameWithItsMaterialsAndLoadsAsAModel) {
  const std::string recipe = animated_mesh(kTwoClips, kWavingFigure);
  write("m.recipe", recipe);
  EXPECT_EQ(succeed("leaven export m.recipe -o out/m.obj --frame 1 --size 64"),
            "out/m.obj\nout/m-color-0.png\nout/m.mtl\n");
  const tinyobj::ObjReader reader = read_obj("out/m");
  const tinyobj::attrib_t& all = reader.GetAttrib();
  const Png map = png("out/" + reader.GetMaterials()[0].diffuse_texname);
  SurfaceSums sums;
  std::vector<std::string> names;
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    names.push_back(shape.name);
    for (size_t first = 0; first < shape.mesh.indices.size(); first += 3) {
      const tinyobj::index_t* corners = &shape.mesh.indices[first];
      const auto point = [&](int i) { return vec3_at(&all.vertices[size_t{3} * corners[i].vertex_index]); };
      const PlacedTriangle triangle = {{point(0), point(1), point(2)}};
      sums.add(triangle);
      ASSERT_GT(vec3_at(&all.normals[size_t{3} * corners[0].normal_index]).dot(triangle.area().unit()), 0.5);
      if (shape.name != "body") continue;
      const float* uv = &all.texcoords[size_t{2} * corners[0].texcoord_index];
      const float height = ((point(0).y * std::cos(0.4F)) + (point(0).z * std::sin(0.4F))) / 1.5F;
      ASSERT_NEAR(map.at(size_t(uv[0] * float(map.width)), size_t((1 - uv[1]) * float(map.height))),
                  255 * std::max(height, 0.0F), 30);
    }
  }
  const SurfaceSums expected = sums_of(Modeller(compile(recipe))({.frame = 1}));
  expect_same_surface(sums, expected);
  EXPECT_THAT(names, testing::ElementsAre("body", "arm", "arm.2", "arm.3", "arm.4"));
  EXPECT_FLOAT_EQ(reader.GetMaterials()[1].diffuse[0], 128 / 255.0F);
  EXPECT_FLOAT_EQ(reader.GetMaterials()[1].roughness, 0.3F);

  write("back.recipe", mesh_asset("model(\"out/m.obj\")"));
  succeed("leaven export back.recipe -o back.glb");
  expect_same_surface(GltfPlayer(read("back.glb")).sums(), expected, 0.01);
}

TEST_F(Export, NamesStayText) {
  const GltfPlayer player = exported(mesh_asset(R"(cube().material(x).named("a\ b#").join(cube().named("../{x}'\")))"));
  EXPECT_EQ(player.model.nodes[1].name, R"(a\ b#)");
  EXPECT_EQ(player.model.nodes[2].name, R"(../{x}'\)");
  EXPECT_EQ(succeed("leaven export m.recipe -o './-s \"é\"\n#.obj' --size 16 | tail -n 2"),
            "./_s__é___-color-0.png\n./_s__é___.mtl\n");
  succeed("mv ./-s*.obj _s__é___.obj");
  EXPECT_THAT(read("_s__é___.obj"), HasSubstr("\nmtllib _s__é___.mtl\n"));
  const tinyobj::ObjReader reader = read_obj("_s__é___");
  ASSERT_EQ(reader.GetShapes().size(), 2);
  EXPECT_EQ(reader.GetShapes()[0].name, "a__b_");
  EXPECT_TRUE(exists(reader.GetMaterials()[0].diffuse_texname));
}

TEST_F(Export, AnEmptyMeshGivesEmptyFiles) {
  EXPECT_THAT(exported(mesh_asset("nothing")).model.meshes, testing::IsEmpty());
  EXPECT_EQ(exported(animated_mesh(kTwoClips, "nothing")).model.animations.size(), 2);
  succeed("leaven export m.recipe -o m.obj");
  EXPECT_THAT(read("m.obj"), testing::Not(HasSubstr("\nf ")));
}

TEST_F(Export, AFailureSaysWhyAndLeavesTheOldFilesWhole) {
  write("m.recipe", animated_mesh(kTwoClips, "sphere(1..2).material(x)"));
  write("two.recipe", "mesh one { out mesh = cube() }\nmesh two { require 0..1 > 2; out mesh = cube() }");
  succeed("leaven export m.recipe -o out/m.glb --size 16 && leaven export m.recipe -o out/m.obj --size 16");
  succeed("rm out/m.mtl && mkdir out/m.mtl");
  const std::string listing = "ls -A out && cksum out/m.glb out/m.obj out/*.png";
  const std::string before = succeed(listing);
  const std::string command = "leaven export m.recipe -o out/m.glb ";
  expect_refusal("leaven export m.recipe", 2, "-o");
  expect_refusal("leaven export m.recipe -o out/m.gltf", 2, "-o names a .glb or .obj file");
  expect_refusal(command + "1..2", 2, "one seed");
  expect_refusal(command + "--frame all", 2, "one frame");
  expect_refusal(command + "--direction all", 2, "one --direction");
  expect_refusal(command + "--size 0", 2, "size");
  expect_refusal(command + "--asset m --asset n", 2, "one --asset");
  expect_refusal("leaven export m.recipe -o out/m.obj --animation all", 2, "one frame");
  expect_refusal(command + "--animation c", 1, "`c`");
  expect_refusal(command + "--frame 4", 1, "frame");
  expect_refusal(command + "--size 4096 --max-memory 8", 1, "--max-memory");
  expect_refusal("leaven export a.recipe -o out/m.glb", 1, "a.recipe has no `mesh`");
  expect_refusal("leaven export a.recipe --asset a -o out/m.glb", 1, "`a` is not a `mesh`");
  expect_refusal("leaven export two.recipe -o out/m.glb", 1, "choose one with --asset: `one`, `two`");
  expect_refusal("leaven export two.recipe 7 --asset two -o out/m.glb", 1, "two.recipe:2:");
  expect_refusal("leaven export m.recipe 1 -o out/m.obj --size 16", 1, "cannot write out/m.mtl");
  expect_refusal("trap '' XFSZ; ulimit -f 1; " + command + "1 --size 16", 1, "cannot write out/m.glb");
  EXPECT_EQ(succeed(listing), before);
}

TEST_F(Export, NeverReplacesAModelThatTheRecipeReads) {
  write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  write("m.recipe", mesh_asset("model(\"m.obj\")"));
  EXPECT_NE(run("leaven export m.recipe -o m.obj").status, 0);
  EXPECT_THAT(read("m.obj"), testing::StartsWith("v 0 0 0"));
}

TEST_F(Export, AGameThatAsksForNoMeshLinksNoneOfThis) {
  const std::string count = " | grep -c -e leaven_mesh_ -e MeshJob || true";
  EXPECT_EQ(succeed("nm \"$(command -v leaven-minimal)\"" + count), "0\n");
  EXPECT_NE(succeed("nm \"$(command -v leaven)\"" + count), "0\n");
}

}  // namespace
}  // namespace leaven::test
