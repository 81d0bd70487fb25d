// What `render` sees, against a ray caster and against geometry worked out by hand.
#include "tests/support/drawings.hpp"
#include "tests/support/rays.hpp"

#include <cmath>

namespace leaven::test {
namespace {

// Solids that cut through one another, a mirrored one, and a sheet that is seen from both sides.
const std::string kHeap = R"([
  cube(0.9, 0.5, 0.7).pose(0.1, 0, 0.1, 20deg, 35deg, 10deg),
  torus(0.55, 0.13, 10, 5).pose(pitch: 50deg, roll: 25deg),
  sphere(0.33, 8).pose(0.41, 0.32, 0.2, 30deg).reflect(alone: true),
  grid(1.1, 0.9, 2).pose(0.3, -0.31, 0, roll: 15deg)])";

// A pixel's centre may lie within rounding of an edge, so a few in a picture may differ.
void expect_as_rays_see(const std::string& mesh, const Viewpoint& eye, const std::string& size, int least_covered) {
  SCOPED_TRACE(eye.written());
  const Outputs drawn = fields_of("size " + size + "\ncrisp\nview = render(" + mesh + ", " + eye.written() + ")",
                                  {"mask", "part", "depth", "normal", "u", "v"});
  const RayCaster rays(solid_of(mesh));
  int covered = 0;
  int wrong = 0;
  for_each_pixel(drawn.at("mask"), [&](int x, int y) {
    const std::optional<Hit> hit = rays.nearest(eye.through(drawn.at("mask"), x, y));
    bool right = true;
    const auto expect = [&](const char* field, double value, int channel = 0) {
      right = right && std::abs(drawn.at(field).at(x, y, channel) - value) < 2e-3 * std::max(1.0, std::abs(value));
    };
    expect("mask", hit ? 1 : 0);
    expect("part", hit ? hit->part : 0);
    if (hit) {
      ++covered;
      expect("depth", dot(eye.at - hit->place, eye.back()));
      expect("u", hit->u);
      expect("v", hit->v);
      expect("normal", 0.5 + dot(hit->normal, eye.right()) / 2, 0);
      expect("normal", 0.5 + dot(hit->normal, eye.up()) / 2, 1);
      expect("normal", 0.5 + dot(hit->normal, eye.back()) / 2, 2);
    }
    wrong += right ? 0 : 1;
  });
  EXPECT_GE(covered, least_covered);
  EXPECT_LE(wrong, 2);
}

TEST(Rasteriser, AnOrthographicViewIsWhatRaysSee) {
  expect_as_rays_see(kHeap, {}, "40", 300);
  expect_as_rays_see(kHeap, {1.3, 30, 140, {0.2, 0.1, -0.3}}, "70x33", 800);  // over two tiles, and cut off
  expect_as_rays_see(kHeap, {2, -65, -50}, "29x67", 200);
}

TEST(Rasteriser, APerspectiveViewIsWhatRaysSee) {
  expect_as_rays_see(kHeap, {2, 20, 30, {0, 0, 0}, 40}, "40", 300);
  expect_as_rays_see(kHeap, {2.5, -30, 200, {0.1, 0, 0}, 100}, "70x33", 500);
}

TEST(Rasteriser, WhatPassesBehindTheEyeIsCutAtTheNearPlane) {
  expect_as_rays_see("grid(20, 20, 3).pose(y: -0.3)", {2, 10, 25, {0, 0, 0}, 90}, "40", 800);
  expect_as_rays_see("[cube(3), sphere(0.3, 8)]", {2, 15, 20, {0, 0, 0}, 90}, "40", 1600);  // from inside
  expect_as_rays_see(kHeap, {0.6, 10, 70, {0, 0, 0}, 70}, "40", 800);
  expect_as_rays_see("cube().pose(z: 5)", {2, 0, 0, {0, 0, 0}, 90}, "16", 0);
}

TEST(Rasteriser, TrianglesSmallerThanASampleLeaveNoHoles) {
  const std::string sheet = "grid(3, 3, 150).pose(pitch: 80deg, roll: 17deg).roughen(0.1, 3, 1)";
  for (const std::string lens : {"0deg", "60deg"}) {
    const Image mask =
        fields_of("size 90\nview = " + sheet + ".render(camera(1.5, lens: " + lens + "))", {"mask"})["mask"];
    EXPECT_EQ(mask.mean(), 1) << lens;
  }
}

// Every edge and corner here runs exactly through centres of pixels.
TEST(Rasteriser, ASampleOnASharedEdgeBelongsToOneSide) {
  for (const std::string shear : {"x: x", "x: x + y", "y: y - x", "x: x + 2 * y"}) {
    std::string recipe =
        "sprite s {\nsize 32\ncrisp\ntotal = 0\n"
        "repeat 4 as i {\n"
        "  tile = grid(4, 4, 2).pose(pitch: 90deg).pose(4 * mod(i, 2) - 2, 4 * floor(i / 2) - 2)\n"
        "  total = total + tile.displace(" +
        shear +
        ").render(camera(32, at: [0.5, 0.5, 0])).mask\n"
        "}\nout hits = total\n}";
    const Image hits = render(compile(recipe)).at("hits");
    EXPECT_EQ(*std::max_element(hits.rgba.begin(), hits.rgba.end()), 1) << shear;
    EXPECT_EQ(sum_of(hits), 64) << shear;
  }
}

TEST(Rasteriser, TheOrderOfPartsDoesNotMatter) {
  const auto colors = [](const std::string& parts) {
    return fields_of(
        "size 48\na = sphere().material(#f00)\nb = cube(0.8).pose(yaw: 0.3).material(#00f)\nview = render(" + parts +
            ", camera(1.5, 0.4))",
        {"color"});
  };
  EXPECT_EQ(colors("[a, b]"), colors("[b, a]"));
}

TEST(Rasteriser, CoverageAddsUpToTheAreaAtAnySize) {
  for (const uint32_t width : {16, 50, 64, 131}) {
    const Image mask =
        fields_of("view = cube(1.2, 0.7).pose(roll: 21deg).render(camera(2))", {"mask"}, {width})["mask"];
    EXPECT_NEAR(mask.mean(), 1.2 * 0.7 / 4, 0.05 / width) << width;
  }
}

// A square grid of samples would give only the square root of as many steps.
TEST(Rasteriser, ANearlyLevelEdgeHasAStepForEachSample) {
  for (const std::string roll : {"2deg", "88deg"}) {
    for (const int samples : {2, 3, 4}) {
      const Image mask = picture(
          "cube(5, 1).pose(roll: " + roll + ").render(camera(2)).mask.resample(scale: " + std::to_string(samples) + ")",
          {64});
      std::set<long> steps;
      for_each_pixel(mask, [&](int x, int y) { steps.insert(std::lround(mask.at(x, y) * 1000)); });
      EXPECT_EQ(steps.size(), size_t(samples * samples + 1)) << roll;
    }
  }
}

TEST(Rasteriser, TheBackgroundLendsNoColourToAnEdge) {
  const Image color = fields_of("size 32\nview = sphere().material(#ff8000).render(camera(2))", {"color"})["color"];
  const Image two =
      fields_of("size 32\nview = sphere().material(rgb(1, x > 0, 0)).render(camera(2))", {"color"})["color"];
  int edges = 0;
  for_each_pixel(color, [&](int x, int y) {
    if (color.at(x, y, 3) == 0) return;
    edges += color.at(x, y, 3) < 1 ? 1 : 0;
    EXPECT_NEAR(color.at(x, y, 0), 1, 1e-6);
    EXPECT_NEAR(two.at(x, y, 1), x < 16 ? 0 : 1, 1e-6);
  });
  EXPECT_GT(edges, 20);
}

TEST(Rasteriser, ATextureStaysStraightInPerspective) {
  const Viewpoint eye = {2, 25, 20, {0, 0, 0}, 80};
  const Image color = fields_of(
      "size 48\ncrisp\nview = grid(2, 2, 1).material(rgb(u, v, 0)).render(" + eye.written() + ")", {"color"})["color"];
  const RayCaster rays(solid_of("grid(2, 2, 1)"));
  for_each_pixel(color, [&](int x, int y) {
    const std::optional<Hit> hit = rays.nearest(eye.through(color, x, y));
    if (!hit) return;
    EXPECT_NEAR(color.at(x, y, 0), hit->u, 1e-3);
    EXPECT_NEAR(color.at(x, y, 1), hit->v, 1e-3);
  });
  EXPECT_GT(color.mean(3), 0.3);
}

TEST(Rasteriser, EachPartShowsItsOwnMaterialAndPlace) {
  Outputs drawn = fields_of(R"(size 32
    left  = cube(0.8).material(#ff0000, 0.25, 1, emission: #0000ff, occlusion: 0.5).pose(x: -0.5)
    right = cube(0.8).material(rgb(0, x + 0.5, 0)).vertex_paint(#808080).pose(x: 0.5, roll: 180deg)
    view  = render([left, right], camera(2)))",
                            {"color", "roughness", "metallic", "emission", "occlusion", "x", "y", "z"});
  const auto expect = [&](const char* field, int channel, double left, double right) {
    EXPECT_NEAR(drawn[field].at(10, 14, channel), left, 1e-4) << field;
    EXPECT_NEAR(drawn[field].at(26, 14, channel), right, 1e-4) << field;
  };
  expect("color", 0, 1, 0);
  expect("color", 1, 0, (0.5 - 2.5 / 16) * 128 / 255);
  expect("roughness", 0, 0.25, 0.6);
  expect("metallic", 0, 1, 0);
  expect("emission", 2, 1, 0);
  expect("occlusion", 0, 0.5, 1);
  expect("x", 0, 2.5 / 16, -2.5 / 16);
  expect("y", 0, 1.5 / 16, -1.5 / 16);
  expect("z", 0, 0.4, 0.4);
}

// Parts that are painted together share one formula, each in its own frame.
TEST(Rasteriser, PaintStaysOnEachPartWhereItWasLaid) {
  const std::string start = R"(size 32
    parts = [cube(0.4).pose(x: -0.5, roll: 90deg, scale: 2).named("a"), cube(0.8).pose(x: 0.5).reflect(axis: y, alone: true)]
    first = parts.material(rgb(x, y, facing.z)).pose(part: "a", y: 0.25).material(roughness: y)
    view  = )";
  for (const std::string mesh : {"first", "first.merge()"}) {
    Outputs drawn = fields_of(start + mesh + ".render(camera(2))", {"color", "roughness"});
    for (const int x : {6, 26}) {
      EXPECT_NEAR(drawn["color"].at(x, 12, 0), (x - 15.5) / 16, 1e-4) << mesh;
      EXPECT_NEAR(drawn["color"].at(x, 12, 1), 3.5 / 16 - (x < 16 ? 0.25 : 0), 1e-4) << mesh;
      EXPECT_NEAR(drawn["color"].at(x, 12, 2), 1, 1e-4) << mesh;
      EXPECT_NEAR(drawn["roughness"].at(x, 12), 3.5 / 16, 1e-4) << mesh;
    }
  }
}

// The map leans to the right and upward of its texture, wherever that lies.
TEST(Rasteriser, ANormalMapTurnsAndMirrorsWithItsSurface) {
  const auto expect = [](const std::string& moved, double x, double y) {
    const Image normal = fields_of("size 8\nview = grid().material(normal: rgb(0.74, 0.68, 0.9)).pose(pitch: 90deg)" +
                                       moved + ".render(camera(0.5))",
                                   {"normal"})["normal"];
    EXPECT_NEAR(2 * normal.at(3, 4, 0) - 1, x, 1e-3) << moved;
    EXPECT_NEAR(2 * normal.at(3, 4, 1) - 1, y, 1e-3) << moved;
    EXPECT_NEAR(2 * normal.at(3, 4, 2) - 1, 0.8, 1e-3) << moved;
  };
  expect("", 0.48, 0.36);
  expect(".pose(roll: 90deg)", -0.36, 0.48);
  expect(".reflect(alone: true)", -0.48, 0.36);
  expect(".pose(yaw: 180deg)", 0.48, -0.36);  // from behind, a bump is a hollow
}

TEST(Rasteriser, WhatFadesShowsWhatIsBehindIt) {
  Outputs drawn = fields_of(R"(size 16
    glass = cube(2, 1, 0.1).material(#f00).pose(z: 1, opacity: 0.5)
    wall  = cube(1, 2, 0.1).material(#00f).pose(x: 0.5)
    view  = render([glass, wall, cube(3).pose(opacity: 0)], camera(2)))",
                            {"color", "mask"});
  EXPECT_EQ(drawn["mask"].at(3, 1), 0);
  EXPECT_EQ(drawn["mask"].at(3, 8), 0.5);
  EXPECT_EQ(drawn["color"].at(3, 8, 0), 1);
  EXPECT_EQ(drawn["mask"].at(12, 8), 1);
  EXPECT_EQ(drawn["color"].at(12, 8, 0), 0.5);
  EXPECT_EQ(drawn["color"].at(12, 8, 2), 0.5);
  EXPECT_EQ(drawn["color"].at(12, 1, 2), 1);
}

TEST(Camera, OnScreenGivesWhereAPointIsDrawn) {
  for (const Viewpoint& eye : {Viewpoint{3, 35, 50, {0.2, 0, 0.1}}, Viewpoint{3, -20, 160, {0, 0.3, 0}, 60}}) {
    const std::string start = "size 96x64\neye = " + eye.written() + "\nat = [0.5, 0.2, -0.4].on_screen(eye)\n";
    Outputs drawn = render(compile("sprite s {\n" + start +
                                   "out mask = sphere(0.12).pose(0.5, 0.2, -0.4).render(eye).mask\n"
                                   "out place = rgb(at.x, at.y, 0)\n}"),
                           {.width = 0});
    const Image& mask = drawn["mask"];
    double centre[2] = {};
    for_each_pixel(mask, [&](int x, int y) {
      centre[0] += (x + 0.5) * mask.at(x, y);
      centre[1] += (y + 0.5) * mask.at(x, y);
    });
    for (int axis = 0; axis < 2; ++axis) EXPECT_NEAR(centre[axis] / sum_of(mask), drawn["place"].at(0, 0, axis), 0.1);
  }
}

TEST(Camera, AFittedViewLeavesAnEvenMargin) {
  for (const std::string view : {"camera(pitch: 30deg, yaw: 70deg, fit: m)", "camera(lens: 60deg, yaw: 1, fit: m)"}) {
    for (const std::string size : {"96x48", "48x96"}) {
      const Image mask =
          fields_of("size " + size + "\nm = torus(40, 9).pose(300, -20, 7, roll: 1)\nview = m.render(" + view + ")",
                    {"mask"})["mask"];
      double margins[4] = {1, 1, 1, 1};
      for_each_pixel(mask, [&](int x, int y) {
        const double own[4] = {double(x) / mask.width, 1 - (x + 1.0) / mask.width, double(y) / mask.height,
                               1 - (y + 1.0) / mask.height};
        for (int i = 0; i < 4 && mask.at(x, y) > 0; ++i) margins[i] = std::min(margins[i], own[i]);
      });
      const int tight = margins[0] + margins[1] < margins[2] + margins[3] ? 0 : 2;
      EXPECT_NEAR(margins[tight], 1 / 12.0, 0.025) << view << size;
      EXPECT_NEAR(margins[tight + 1], 1 / 12.0, 0.025) << view << size;
    }
  }
}

}  // namespace
}  // namespace leaven::test
