// The maps of leaven_mesh_create, read as a GPU would and held to the formulas that they were baked from.
#include "tests/support/mesh_buffers.hpp"

namespace leaven::test {
namespace {

// The middle, and a corner and an edge of each kind, where seams would show.
constexpr Vec3 kSpotsOnATriangle[] = {{0.3F, 0.3F, 0.4F}, {1, 0, 0},       {0, 1, 0},      {0, 0, 1},
                                      {0.5F, 0.5F, 0},    {0, 0.5F, 0.5F}, {0.5F, 0, 0.5F}};

const std::string kPositionAsColor = ".material(rgb(x, y, z) * 0.4 + 0.5)";
Vec3 position_as_color(Vec3 point) { return point * 0.4F + Vec3{0.5F, 0.5F, 0.5F}; }

Vec3 shown_at(const MeshBuffers& mesh, const PlacedTriangle& triangle, Vec3 shares, int kind = LEAVEN_MAP_COLOR) {
  const uint32_t map = mesh.materials()[triangle.material].maps[kind];
  if (map == LEAVEN_NO_INDEX) throw Failure("a triangle lacks its map");
  return read_map(mesh.maps()[map], weighted(triangle.uv, shares));
}

template <class Formula>
float worst_error_in(const MeshBuffers& mesh, std::span<const leaven_pose> poses, Formula formula,
                     int kind = LEAVEN_MAP_COLOR) {
  float worst = poses.empty() ? 1 : 0;
  for (const PlacedTriangle& triangle : triangles_in(mesh, poses)) {
    for (const Vec3 shares : kSpotsOnATriangle)
      worst = std::max(worst,
                       (shown_at(mesh, triangle, shares, kind) - formula(weighted(triangle.points, shares))).length());
  }
  return worst;
}

// The way that the surface is lit at a triangle's middle, in the shape's coordinates.
Vec3 bumped_normal(const MeshBuffers& mesh, const leaven_shape& shape, uint32_t first) {
  Vec3 normal;
  Vec3 right;
  Vec3 uv;
  for (const size_t index : std::span(shape.indices + first, 3)) {
    normal += vec3_at(shape.vertices[index].normal);
    right += vec3_at(shape.tangents + 4 * index);
    uv += Vec3{shape.vertices[index].uv[0], shape.vertices[index].uv[1]} * (1.0F / 3);
  }
  const Vec3 up = normal.cross(right).unit() * shape.tangents[4 * shape.indices[first] + 3];
  const uint32_t map = mesh.materials()[shape.ranges[0].material].maps[LEAVEN_MAP_NORMAL];
  const Vec3 bump = read_map(mesh.maps()[map], uv) * 2 - Vec3{1, 1, 1};
  return right.unit() * bump.x + up * bump.y + normal.unit() * bump.z;
}

// No two points have one colour, so charts that overlapped or bled into each other would show.
TEST(MeshBaking, EveryPointOfAnySurfaceShowsItsOwnFormula) {
  for (const std::string body :
       {"cube()", "sphere().roughen(0.2)", "torus(0.7)",
        "[cone().pose(0.5, scale: 0.5), cube(0.3).reflect(y, alone: true)]",
        "sweep(repeat 20 as i { [0.6 * cos(i), i / 12 - 0.8, 0.6 * sin(i)] }, steps: 2)",
        "grid(1, 0.3, 80, 1).displace(x: (x + 1.5) * cos(20 * x) / 2, z: (x + 1.5) * sin(20 * x) / 2 + z, y: 2 * x)",
        "merge(cube(0.5), sphere(0.3).pose(0.2)).reflect(z)"}) {
    const MeshBuffers mesh = buffers_of(mesh_asset(body + kPositionAsColor), {256});
    EXPECT_EQ(mesh.maps().size(), 1) << body;
    EXPECT_LT(worst_error_in(mesh, mesh.poses(), position_as_color), 0.02) << body;
  }
}

TEST(MeshBaking, AMarkingIsCrispWithinAFace) {
  const MeshBuffers mesh = buffers_of(
      mesh_asset("grid(2, columns: 1).material(#000).material(#fff, within: shape(0.6 - distance_to([0.1, 0, 0])))"),
      {256});
  int between = 0;
  int inside = 0;
  for (const PlacedTriangle& triangle : triangles_in(mesh, mesh.poses())) {
    for (int i = 0; i < 100 * 100; ++i) {
      const int row = i / 100;
      const int column = i % 100;
      const Vec3 shares = Vec3{float(column), float(row), float(100 - column - row)} * 0.01F;
      if (shares.z < 0) continue;
      const float depth = 0.6F - (weighted(triangle.points, shares) - Vec3{0.1F, 0, 0}).length();
      const float shown = shown_at(mesh, triangle, shares).x;
      if (std::abs(depth) > 0.016F) ASSERT_NEAR(shown, depth > 0 ? 1 : 0, 0.01) << "two texels from the edge";
      between += shown > 0.2F && shown < 0.8F ? 1 : 0;
      inside += shown > 0.5F ? 1 : 0;
    }
  }
  EXPECT_NEAR(inside / 10'000.0, kPi * 0.36 / 4, 0.01);
  EXPECT_GT(between, 20);
}

TEST(MeshBaking, EachChannelGoesToItsMapAndConstantsStayFactors) {
  const MeshBuffers mesh = buffers_of(mesh_asset("cube().material(#ff0000, roughness: x + 0.5, metallic: 0.25, "
                                                 "occlusion: z + 0.5, emission: rgb(y + 0.5, 0, 1))"),
                                      {256});
  const leaven_material& material = mesh.materials()[0];
  EXPECT_EQ(mesh.maps().size(), 2);
  EXPECT_THAT(material.color, testing::ElementsAre(1, 0, 0));
  EXPECT_THAT(material.emission, testing::Each(1));
  EXPECT_EQ(std::pair(material.roughness, material.metallic), std::pair(1.0F, 1.0F));
  EXPECT_LT(worst_error_in(
                mesh, mesh.poses(),
                [](Vec3 at) {
                  return Vec3{at.z + 0.5F, at.x + 0.5F, 0.25F};
                },
                LEAVEN_MAP_ORM),
            0.02);
  EXPECT_LT(worst_error_in(
                mesh, mesh.poses(),
                [](Vec3 at) {
                  return Vec3{at.y + 0.5F, 0, 1};
                },
                LEAVEN_MAP_EMISSION),
            0.02);
}

TEST(MeshBaking, ATextureIsStoredOnceAsItsOwnPixelsAndRepeats) {
  const std::string texture = "texture t { size 16x8; out color = rgb(noise(), u, v); out roughness = v }\n";
  const MeshBuffers mesh =
      buffers_of(texture + mesh_asset("[grid(3).unwrap(planar).material(t), sphere().material(t)]"));
  ASSERT_EQ(mesh.materials().size(), 1);
  ASSERT_EQ(mesh.maps().size(), 2);
  const leaven_map& map = mesh.maps()[mesh.materials()[0].maps[LEAVEN_MAP_COLOR]];
  ASSERT_EQ(std::tuple(map.width, map.height, map.wraps), std::tuple(16U, 8U, 1U));
  const Image expected = render(compile(texture), {16}).at("color");
  for (size_t i = 0; i < expected.rgba.size(); ++i) ASSERT_NEAR(map.pixels[i], 255 * expected.rgba[i], 0.51);
  float least = 0;
  float most = 0;
  for (const leaven_vertex& vertex : std::span(mesh.shapes()[0].vertices, mesh.shapes()[0].vertex_count)) {
    least = std::min(least, vertex.uv[0]);
    most = std::max(most, vertex.uv[0]);
  }
  EXPECT_FLOAT_EQ(most - least, 3);
}

TEST(MeshBaking, ATextureUnderAMarkingIsBakedWithIt) {
  const MeshBuffers mesh =
      buffers_of("texture t { out color = rgb(0.5 + 0.5 * sin(360deg * u), 0, 0) }\n" +
                     mesh_asset("grid(2).unwrap(planar).material(t).material(#00f, within: z / 2 + 0.5)"),
                 {256});
  const SolidPart sheet = solid_of("grid(2).unwrap(planar)")[0];
  const vm::mesh::Corner& corner = sheet.faces[0].corners[0];
  const float u_at_origin = corner.at.u - sheet.points[corner.point].x;
  EXPECT_LT(
      worst_error_in(mesh, mesh.poses(),
                     [&](Vec3 at) {
                       const float cover = at.z / 2 + 0.5F;
                       return Vec3{(1 - cover) * (0.5F + 0.5F * std::sin(2 * kPi * (at.x + u_at_origin))), 0, cover};
                     }),
      0.03);
}

// On this sheet u runs along +x and v along +z, so a map's right is +x and its up is -z.
TEST(MeshBaking, ANormalMapLeansTheSameWayTiledBakedOrMirrored) {
  const std::string sheet = "grid(1, 3, 2).unwrap(planar).material(normal: rgb(0.74, 0.68, 0.9))";
  for (const std::string paint : {"", ".material(x)"}) {
    for (const float side : {1.0F, -1.0F}) {
      const std::string body = sheet + paint + (side < 0 ? ".reflect(alone: true)" : "");
      const MeshBuffers mesh = buffers_of(mesh_asset(body), {32, LEAVEN_MESH_FLATTEN});
      for (uint32_t first = 0; first < mesh.shapes()[0].index_count; first += 3)
        ASSERT_LT((bumped_normal(mesh, mesh.shapes()[0], first) - Vec3{0.48F * side, 0.8F, -0.36F}).length(), 0.02)
            << body;
    }
  }
}

TEST(MeshBaking, VertexPaintStaysOnTheVertices) {
  const MeshBuffers mesh = buffers_of(mesh_asset("sphere().vertex_paint(rgb(x, y, z) * 0.4 + 0.5)"));
  EXPECT_THAT(mesh.maps(), testing::IsEmpty());
  for (const leaven_vertex& vertex : std::span(mesh.shapes()[0].vertices, mesh.shapes()[0].vertex_count))
    ASSERT_LT((vec3_at(vertex.color) - position_as_color(vec3_at(vertex.position))).length(), 1e-5);
}

TEST(MeshBaking, BrokenPiecesReuseTheShellsTexelsAndBakeOnlyTheirInsides) {
  const MeshBuffers mesh =
      buffers_of(animated_mesh("animation a(frames: 2)", "ball = sphere(1, 16)" + kPositionAsColor +
                                                             "\nif progress { ball.fracture(6) } else { ball }"),
                 {256, LEAVEN_MESH_ALL_ANIMATIONS});
  EXPECT_LT(worst_error_in(mesh, mesh.poses(0, 1), position_as_color), 0.03);
  ASSERT_EQ(mesh.maps().size(), 2);
  const std::vector<PlacedTriangle> shell = triangles_in(mesh, mesh.poses());
  std::vector<PlacedTriangle> reused = triangles_in(mesh, mesh.poses(0, 1));
  std::erase_if(reused, [&](const PlacedTriangle& each) { return each.material != shell[0].material; });
  EXPECT_NEAR(sums_of(reused).area / sums_of(shell).area, 1, 0.05);
}

TEST(MeshBaking, PaintThatChangesWithTheFrameIsBakedForEach) {
  const MeshBuffers mesh =
      buffers_of(animated_mesh("animation a(frames: 3)", "cube().material(rgb(x + 0.5, progress, 0))"),
                 {128, LEAVEN_MESH_ALL_ANIMATIONS});
  for (uint32_t frame = 0; frame < 3; ++frame)
    EXPECT_LT(worst_error_in(mesh, mesh.poses(0, frame),
                             [&](Vec3 at) {
                               return Vec3{at.x + 0.5F, float(frame) / 3, 0};
                             }),
              0.02);
}

// In these the frames differ only in numbers that the formulas do not hold. The clip is held to each frame by itself.
TEST(MeshBaking, StrokesStampsAndDrawingsThatMoveAreBakedForEachFrame) {
  const std::string stroke = "path([[0.1, 0.1], [0.1 + progress, 0.9], [0.9, 0.1]], 0.2)";
  const std::string paints[] = {stroke, stroke + " * (x + 1)",
                                "scatter(1 - u, 3, size: 0.5, angle: progress * 180deg).height",
                                "render(cube().vertex_paint(0.2 + progress)).color"};
  for (const std::string& paint : paints) {
    const std::string recipe = animated_mesh("animation a(frames: 2)", "grid(1, 1, 8).material(" + paint + ")");
    const MeshBuffers clip = buffers_of(recipe, {32, LEAVEN_MESH_ALL_ANIMATIONS});
    for (uint32_t frame = 0; frame < 2; ++frame) {
      const MeshBuffers alone = buffers_of(recipe, {32}, {.frame = frame});
      const std::vector<PlacedTriangle> found = triangles_in(clip, clip.poses(0, frame));
      const std::vector<PlacedTriangle> expected = triangles_in(alone, alone.poses());
      ASSERT_EQ(found.size(), expected.size());
      for (size_t i = 0; i < found.size(); ++i) {
        ASSERT_NEAR(shown_at(clip, found[i], kSpotsOnATriangle[0]).x,
                    shown_at(alone, expected[i], kSpotsOnATriangle[0]).x, 0.02)
            << paint << " in frame " << frame;
      }
    }
  }
}

TEST(MeshBaking, StrokesThatStayAreBakedOnceWhateverElseMoves) {
  const std::string body =
      "stripe = grid().material(path([[0.1, 0.1], [0.9, 0.9]], 0.2))\n"
      "ground = grid().material(path([[0.1, 0.1], [0.9, 0.1 + progress]], 0.2))\nstripe.join(ground)";
  EXPECT_EQ(buffers_of(animated_mesh("animation a(frames: 3)", body), {32, LEAVEN_MESH_ALL_ANIMATIONS}).maps().size(),
            1 + 3);
}

TEST(MeshBaking, ChartsFillMuchOfThePageAndItGrowsOnlyIfTheyCannotFit) {
  const MeshBuffers mesh = buffers_of(mesh_asset("sphere()" + kPositionAsColor), {256});
  double used = 0;
  for (const PlacedTriangle& triangle : triangles_in(mesh, mesh.poses()))
    used += PlacedTriangle{triangle.uv}.area().length();
  EXPECT_EQ(mesh.maps()[0].width, 256);
  EXPECT_GT(used, 0.4);
  EXPECT_EQ(buffers_of(mesh_asset("cube()" + kPositionAsColor), {1}).maps()[0].width, 16);
}

}  // namespace
}  // namespace leaven::test
