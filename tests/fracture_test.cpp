// `fracture`, by the properties of its pieces.
#include "tests/support/ledger.hpp"
#include "tests/support/meshes.hpp"
#include "vm/mesh/breaking/cell.hpp"

#include <cmath>
#include <random>

namespace leaven::test {
namespace {

const char* const kSoundShapes[] = {
    "cube(1, 0.5..1, 0.1..1)",
    "cube(cuts: 3).displace(by: 0.3 * solid_noise(cells: 2))",
    "sphere(sides: 10).displace(by: 0.5 * (solid_noise(cells: 3) - 0.5))",
    "torus(0.5, 0.05..0.3, 10, 6)",
    "sweep([[0, 0, 0], [1, 0.5, 0], [1, 1.5, 0.5], [0, 1.5, 1], [0, 0.5, 1.5]], 0.02..0.15, 5, 3)",
    "lathe([[0, 0], [0.5, 0], [0.6, 1], [0.5, 1], [0.4, 0.1], [0, 0.1]], sides: 8)",
    "merge(sphere(sides: 8), sphere(0.1..0.35, sides: 8).displace(x: -x))",
    "merge(cube(2, 1, 1), repeat 3 as i { cube(0.3..0.5).displace(x: 0.6 * i - 0.6 - x) })",
    "merge(cube().pose(x: 100), sphere(sides: 6).pose(x: 102))",
    "sphere(1, 16).dent(0.3..0.5, 0..0.6, -0.5..0.5).ribs(3).front_curve(-0.5..0.6).stretched(0.4..0.9, 0.45, 1)",
    "slab([disc(20), box(0, -4, 50..70, 4), disc(5..10, -8..0, 0).paint(mode: hole)], 0.01..0.2)",
};

// A VM's memory and graph, for calling its geometry directly.
struct BreakingBench {
  BreakingBench() {
    graph.set_step_budget(1'000'000'000);
    archive.begin_attempt(1 << 30, true);
  }

  const vm::mesh::Shape* shape_of(const SolidPart& part) {
    vm::mesh::ShapeBuilder builder(graph, archive);
    for (const Vec3 point : part.points) builder.add_point(point);
    for (const Polygon& face : part.faces) {
      for (const vm::mesh::Corner& corner : face.corners) builder.corners.push(corner);
      builder.end_face({.selected = face.selected});
    }
    return builder.finish();
  }

  // Triangles that overlap or stray outside their faces add up to more than those.
  double area_drawn_twice(const vm::mesh::Shape& shape) {
    double excess = 0;
    for (const vm::mesh::Face& face : shape.faces) {
      vm::Array<uint32_t> corners(heap);
      if (!face.selected || !triangulate(graph, shape, face, corners)) continue;
      const auto at = [&](uint32_t i) { return shape.points[shape.corners[corners[i]].point]; };
      for (uint32_t i = 0; i < corners.size(); i += 3)
        excess += (at(i + 1) - at(i)).cross(at(i + 2) - at(i)).length() / 2;
      excess -= shape.area_of(face).length();
    }
    return excess;
  }

  vm::Heap heap = {{[](void*, size_t size) { return std::malloc(size); },
                    [](void*, void* block, size_t) { std::free(block); }, nullptr},
                   {}};
  vm::Graph graph{heap};
  vm::mesh::Archive archive{graph};
};

// How often the surface winds round the point (van Oosterom and Strackee, 1983).
double windings_round(const SolidPart& part, Vec3 point) {
  double angle = 0;
  for (const Polygon& face : part.faces) {
    const auto ray = [&](size_t i) { return (part.points[face.corners[i].point] - point).unit(); };
    for (size_t i = 2; i < face.corners.size(); ++i) {
      const Vec3 a = ray(0);
      const Vec3 b = ray(i - 1);
      const Vec3 c = ray(i);
      angle += 2 * std::atan2(a.dot(b.cross(c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
    }
  }
  return angle / (4 * kPi);
}

size_t count_of_shapes(const Solid& solid) {
  return std::count_if(solid.begin(), solid.end(), [](const SolidPart& part) { return !part.faces.empty(); });
}

// With the whole as the first part, and the pieces after the second.
Modeller whole_and_pieces(const std::string& shape, const std::string& count) {
  return Modeller(compile(mesh_asset("whole = " + shape + "\nwhole.join(whole.fracture(" + count + "))")));
}

void expect_sound_pieces(const Solid& solid) {
  BreakingBench bench;
  ASSERT_GE(solid.size(), 4U);
  double volume = 0;
  for (size_t i = 2; i < solid.size(); ++i) {
    EXPECT_TRUE(solid[i].watertight());
    EXPECT_GT(solid[i].volume(), 0);
    EXPECT_LT(bench.area_drawn_twice(*bench.shape_of(solid[i])), 1e-4);
    volume += solid[i].volume();
  }
  EXPECT_NEAR(volume / solid[0].volume(), 1, 2e-4);
}

TEST(Fracture, PiecesAreWatertightAddUpAndHaveCapsThatTriangulate) {
  for (const char* shape : kSoundShapes) {
    Modeller modeller = whole_and_pieces(shape, "2..20");
    for (uint64_t seed = 0; seed < sweep(10000) / 20 && !HasFailure(); ++seed) {
      SCOPED_TRACE(shape + (" " + std::to_string(seed)));
      expect_sound_pieces(modeller({.seed = seed}));
    }
  }
}

TEST(Fracture, BreaksImportedModelsOnceTheyAreWelded) {
  std::vector<std::filesystem::path> paths = {kSourceDir / "samples/operators/hut.obj"};
  for (const char* name : {"cube.obj", "cube_with_vertexcolors.obj", "empty_mat.obj"}) {
    if (exists(kSharedData / "obj" / name)) paths.push_back(kSharedData / "obj" / name);
  }
  for (const std::filesystem::path& path : paths) {
    const std::string recipe = mesh_asset("whole = merge(model(\"" + path.string() +
                                          "\").only(\"door\", invert: true)).weld()\n[whole, whole.fracture(5..20)]");
    const compiler::Compilation compilation({"m.recipe"}, [&](const std::filesystem::path& asked) {
      return asked == "m.recipe" ? recipe : compiler::read_recipe_file(asked);
    });
    ASSERT_TRUE(compilation.ok()) << compilation.diagnostics().render();
    Modeller modeller(compilation.pack());
    for (uint64_t seed = 0; seed < sweep(10000) / 50 && !HasFailure(); ++seed) {
      SCOPED_TRACE(path.string() + " " + std::to_string(seed));
      expect_sound_pieces(modeller({.seed = seed}));
    }
  }
  if (paths.size() == 1) GTEST_SKIP() << "only our own model was tried, for lack of " << kSharedData;
}

TEST(Fracture, APointOfTheWholeLiesInOnePieceAndAnyOtherInNone) {
  std::mt19937 random(1);
  for (const char* shape : kSoundShapes) {
    const Solid solid = whole_and_pieces(shape, "7")({});
    vm::mesh::Box box;
    for (const Vec3 point : solid[0].points) box.include(point);
    for (int i = 0; i < 40; ++i) {
      const auto along = [&](uint32_t axis) { return box.size()[axis] * float(random() % 9973 + 1) / 9975; };
      const Vec3 point = box.low + Vec3{along(0), along(1), along(2)};
      long holders = 0;
      for (size_t piece = 2; piece < solid.size(); ++piece)
        holders += std::abs(std::lround(windings_round(solid[piece], point)));
      EXPECT_EQ(holders, std::lround(windings_round(solid[0], point))) << shape;
    }
  }
}

TEST(Fracture, PlanesMayPassThroughPointsAndAlongFaces) {
  std::mt19937 random(2);
  for (const char* recipe :
       {"cube(cuts: 4)", "torus(0.5, 0.25, 8, 4)", "merge(cube(cuts: 2), cube(0.5).displace(x: -x))"}) {
    const SolidPart whole = solid_of(recipe)[0];
    for (uint64_t round = 0; round < sweep(10000) / 4 && !HasFailure(); ++round) {
      BreakingBench bench;
      std::vector<Vec3> sites(2 + round % 9);  // on a lattice, and some of them twice
      const auto step = [&] { return float(random() % 5) / 4 - 0.5F; };
      for (Vec3& site : sites) site = {step(), step(), round % 2 == 0 ? 0 : step()};
      vm::Array<const vm::mesh::Shape*> pieces(bench.heap);
      ASSERT_TRUE(break_solid(bench.graph, bench.archive, *solid_of(bench.graph, bench.archive, bench.shape_of(whole)),
                              {sites.data(), uint32_t(sites.size())}, pieces));
      double volume = 0;
      for (const vm::mesh::Shape* piece : pieces) {
        volume += solid_of(bench.graph, bench.archive, piece)->volume;  // which is 0 unless it is closed
        EXPECT_LT(bench.area_drawn_twice(*piece), 1e-4) << recipe << round;
      }
      EXPECT_NEAR(volume / whole.volume(), 1, 2e-4) << recipe << round;
    }
  }
}

TEST(Fracture, EachLumpIsAPieceOfItsOwn) {
  Modeller modeller(compile(mesh_asset("merge(repeat 9 as i { cube().pose(x: 1.1 * i) }).fracture(2)")));
  const Solid solid = modeller({});
  EXPECT_GE(count_of_shapes(solid), 9U);
  for (size_t i = 1; i < solid.size(); ++i) EXPECT_EQ(solid[i].euler(), 2);
}

TEST(Fracture, AConvexPartGivesTheCountAskedForInPiecesOfLikeSize) {
  Modeller modeller(compile(mesh_asset("cube().fracture(16)")));
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Solid solid = modeller({.seed = seed});
    ASSERT_EQ(count_of_shapes(solid), 16U);
    for (size_t i = 1; i < solid.size(); ++i) EXPECT_NEAR(std::log(solid[i].volume() * 16), -0.3, 1.6);
  }
  EXPECT_NE(modeller({.seed = 1})[1].points, modeller({.seed = 2})[1].points);
  EXPECT_EQ(count_of_shapes(solid_of("cube().fracture(1024)")), 1024U);
}

TEST(Fracture, SharesTheCountByVolumeAndHangsPiecesOnTheirPart) {
  const std::string parts =
      R"(cube(1, 1, 2).named("big").join(cube(0.5).pose(scale: 2).named("small"), toward: [1, 0, 0])
                                 .join(cube(0.1)).pose(y: 3, opacity: 0.5))";
  const auto children = [&](const std::string& call) {
    const Solid solid = solid_of(parts + call);
    std::map<std::string, int> counts;
    for (size_t i = solid_of(parts).size(); i < solid.size(); ++i) {
      const SolidPart& parent = solid[solid[i].parent];
      EXPECT_TRUE(parent.faces.empty());
      EXPECT_EQ(solid[i].placing, parent.placing);
      EXPECT_EQ(solid[i].opacity, 0.5F);
      ++counts[parent.name.empty() ? solid[parent.parent].name : parent.name];
    }
    return counts;
  };
  EXPECT_EQ(children(".fracture(12)"), (std::map<std::string, int>{{"big", 8}, {"small", 4}}));
  EXPECT_EQ(children(R"(.fracture(5, part: "big"))"), (std::map<std::string, int>{{"big", 5}}));
  EXPECT_THAT(children(".fracture(1)"), testing::IsEmpty());
}

TEST(Fracture, NothingIsSelectedOnAPartThatStaysWhole) {
  for (const std::string whole :
       {"cube().join(cube(0.3).inset(0.03, each: true).pose(y: 0.7))", "[cube(), grid().inset()]"}) {
    const SolidPart kept = solid_of(whole + ".fracture(4)").at(1);
    EXPECT_FALSE(kept.faces.empty());
    for (const Polygon& face : kept.faces) EXPECT_FALSE(face.selected);
  }
}

TEST(Fracture, TheSkinKeepsItsAttributesAndOnlyCutsAreSelected) {
  const Solid solid = whole_and_pieces(
      "sphere(1, sides: 32).material(rgb(x, 0, 0)).vertex_paint(rgb(0.5 + y / 2, 1, 1)).displace(x: x + 3)", "6")({});
  double skin = 0;
  for (size_t i = 2; i < solid.size(); ++i) {
    SolidPart outside = solid[i];
    std::erase_if(outside.faces, [](const Polygon& face) { return face.selected; });
    skin += outside.area();
    for (const Polygon& face : solid[i].faces) {
      for (const auto& [point, at] : face.corners) {
        const Vec3 rest = solid[i].points[point] - Vec3{3, 0, 0};
        ASSERT_LT((at.rest - rest).length(), 1e-4);
        ASSERT_NEAR(at.color.x, 0.5 + rest.y / 2, 1e-4);
        if (face.selected) {
          ASSERT_NEAR(at.normal.dot(solid[i].points[face.corners[0].point] - solid[i].points[point]), 0, 1e-4);
        } else {
          ASSERT_GT(at.normal.dot(rest.unit()), 0.9995);
          ASSERT_NEAR(at.v, std::acos(rest.unit().y) / kPi, 0.005);
        }
      }
    }
  }
  EXPECT_NEAR(skin / solid[0].area(), 1, 1e-4);
}

TEST(Fracture, PiecesAreTheSameInEveryPose) {
  Modeller modeller(compile(R"(mesh m {
    animation turn(frames: 12)
    out color = 0
    limb = cube().pose(yaw: progress * 5, roll: progress * 3)
    out mesh = cube().join(limb).pose(pitch: progress, scale: 1 + progress).fracture(7)
  })"));
  const Solid first = modeller({});
  for (uint32_t frame = 1; frame < 12; ++frame) {
    const Solid solid = modeller({.frame = frame});
    ASSERT_EQ(solid.size(), first.size());
    for (size_t i = 2; i < solid.size(); ++i)
      EXPECT_NEAR(solid[i].volume() / std::pow(solid[i].placing.scale(), 3), first[i].volume(), 1e-5);
  }
}

TEST(Fracture, WhatIsOpenFlatOrInsideOutStaysWhole) {
  for (const std::string shape : {"nothing", "grid()", "cube(1, 0)", "cube(0)", "cube().pose(scale: 0)",
                                  "cube().displace(x: -x)", "lathe([[0, 0], [1, 0], [1, 1]])"}) {
    const Solid before = solid_of("cube().only(\"none\").join(" + shape + ")");
    const Solid after = solid_of("cube().only(\"none\").join(" + shape + ").fracture(8)");
    ASSERT_EQ(after.size(), before.size()) << shape;
    for (size_t i = 0; i < after.size(); ++i) EXPECT_EQ(after[i].points, before[i].points);
  }
}

TEST(Fracture, WhatCrossesItselfOrIsBrokenAlreadyStillGivesClosedPieces) {
  for (const char* shape : {"merge(sphere(sides: 6), cube(0.8).pose(x: 0..0.5))", "merge(cube(), cube())",
                            "sphere(sides: 8).displace(x: x + 2 * solid_noise(cells: 9))",
                            "torus(0.5, 0.2, 8, 5).fracture(3)", "cube(1000000).displace(x: x * 9)", "cube(0.00001)"}) {
    Modeller modeller(compile(mesh_asset(shape + std::string(".fracture(2..12)"))));
    for (uint64_t seed = 0; seed < sweep(10000) / 20; ++seed) {
      for (const SolidPart& piece : modeller({.seed = seed})) {
        std::map<std::pair<uint32_t, uint32_t>, int> balance;
        for (const Polygon& face : piece.faces) {
          for (size_t i = 0; i < face.corners.size(); ++i) {
            const uint32_t from = face.corners[i].point;
            const uint32_t to = face.corners[(i + 1) % face.corners.size()].point;
            balance[std::minmax(from, to)] += from < to ? 1 : -1;
          }
        }
        ASSERT_THAT(balance, testing::Each(testing::Pair(testing::_, 0))) << shape << seed;
      }
    }
  }
}

TEST(Fracture, StaysWithinTheBudgets) {
  const Bytecode bytecode = compile(mesh_asset("sphere().fracture(500)"));
  EXPECT_EQ(error_of(bytecode).status, LEAVEN_OK);
  EXPECT_EQ(error_of(bytecode, {.options = {.max_steps = 50000}}).status, LEAVEN_OVER_WORK_BUDGET);
  EXPECT_EQ(error_of(bytecode, {.options = {.max_memory = 1 << 20}}).status, LEAVEN_OVER_MEMORY_BUDGET);
}

TEST(Fracture, FailingEachAllocationOfABreakAndATumbleGivesAnErrorAndNoLeak) {
  const Pack pack(
      compile(mesh_asset("merge(cube(), cube(0.8).displace(x: -x)).fracture(3).tumble(0.05, obstacles: cube().pose(x: "
                         "1), fade: [0, 1])")));
  leaven_error error = {LEAVEN_OUT_OF_MEMORY};
  for (int fail_at = 0; error.status == LEAVEN_OUT_OF_MEMORY; ++fail_at) {
    Ledger ledger = {{}, 0, fail_at};
    if (Context context({ledger.allocator()}, &error); context) context.expand(pack, {.seed = 0}, &error);
    EXPECT_THAT(ledger.held, testing::IsEmpty());
    EXPECT_EQ(error.status, ledger.allocations > fail_at ? LEAVEN_OUT_OF_MEMORY : LEAVEN_OK) << fail_at;
  }
}

}  // namespace
}  // namespace leaven::test
