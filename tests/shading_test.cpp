// Light, shadows and ink from `render`, the library's shading, and the promises that all drawing keeps.
#include "tests/support/drawings.hpp"
#include "tests/support/rays.hpp"

#include <cmath>

namespace leaven::test {
namespace {

const std::string kTable = "[cube(1.4, 0.2).pose(y: 0.1), cube(0.5, 0.1, 0.3).pose(-0.2, 0.6, 0, 20deg)]";

// Holds a picture to a reference wherever that is known, and much the same for two pixels all round. Gives how many of
// those are dark and how many are not.
template <class Reference>
std::pair<int, int> expect_away_from_edges(const Image& drawn, Reference reference) {
  Image expected = drawn;
  for_each_pixel(drawn,
                 [&](int x, int y) { expected.rgba[size_t(4) * (y * drawn.width + x)] = float(reference(x, y)); });
  std::pair<int, int> counts;
  for_each_pixel(drawn, [&](int x, int y) {
    for (int i = 0; i < 25; ++i) {
      if (!(std::abs(expected.at(x + i % 5 - 2, y + i / 5 - 2) - expected.at(x, y)) < 0.01)) return;
    }
    EXPECT_NEAR(drawn.at(x, y), expected.at(x, y), 0.03) << x << ", " << y;
    ++(expected.at(x, y) == 0 ? counts.first : counts.second);
  });
  return counts;
}

TEST(Sun, ReachesWhatRaysReach) {
  const RayCaster rays(solid_of(kTable));
  for (const Viewpoint& eye : {Viewpoint{1.6, 70, 10}, Viewpoint{1.8, 50, -40, {0, 0.2, 0}, 40}}) {
    const Image light =
        fields_of("size 64\nview = render(" + kTable + ", " + eye.written() + ", angle: -160deg, elevation: 40deg)",
                  {"light"})["light"];
    const Triple sun = eye.sun(-160, 40);
    const auto [shaded, sunny] = expect_away_from_edges(light, [&](int x, int y) -> double {
      const std::optional<Hit> hit = rays.nearest(eye.through(light, x, y));
      if (!hit) return NAN;
      return rays.nearest({hit->place + hit->normal * 1e-4, sun}) ? 0 : std::max(dot(hit->normal, sun), 0.0);
    });
    EXPECT_GT(shaded, 30);
    EXPECT_GT(sunny, 500);
  }
}

TEST(Sun, ShadesTheGroundWhereRaysAreStopped) {
  const std::string mesh = "cube(0.7, 0.3, 0.5).pose(-0.1, 0.3, 0, 20deg)";
  const RayCaster rays(solid_of(mesh));
  for (const Viewpoint& eye : {Viewpoint{2.4, 90, 0}, Viewpoint{2.4, 45, 30, {0, 0, 0}, 40}}) {
    const Image shadow =
        fields_of("size 64\nview = " + mesh + ".render(" + eye.written() + ", -0.1, soft: 0)", {"shadow"})["shadow"];
    const auto [clear, shaded] = expect_away_from_edges(shadow, [&](int x, int y) {
      const Ray ray = eye.through(shadow, x, y);
      return rays.nearest({ray.from + ray.toward * ((-0.1 - ray.from[1]) / ray.toward[1]), eye.sun(-130, 45)}) ? 1 : 0;
    });
    EXPECT_GT(clear, 2000);
    EXPECT_GT(shaded, 50);
  }
}

TEST(Sun, TheGroundIsAtTheLowestPointUnlessItIsGiven) {
  const auto shadow = [](const std::string& more) {
    return fields_of("size 32\nview = cube(0.5).pose(y: 0.5).render(camera(3, 60deg)" + more + ")",
                     {"shadow"})["shadow"];
  };
  const Image usual = shadow("");
  const Image given = shadow(", 0.25");
  for_each_pixel(usual, [&](int x, int y) { EXPECT_NEAR(usual.at(x, y), given.at(x, y), 1e-4); });
  EXPECT_NE(usual, shadow(", 0"));
  EXPECT_EQ(shadow(", shadows: ground"), usual);
  EXPECT_EQ(shadow(", shadows: none").mean(), 0);
  EXPECT_EQ(shadow(", angle: 90deg, elevation: 10deg").mean(), 0);  // it is under the horizon
}

TEST(Sun, AConvexSurfaceNeverShadesItself) {
  for (const std::string mesh : {"sphere(0.8, 32)", "cube().pose(yaw: 1, pitch: 0.4)", "grid(1.5).pose(pitch: 1)"}) {
    for (const uint32_t width : {24, 200}) {
      const auto light = [&](const std::string& shadows) {
        return fields_of("view = " + mesh + ".render(camera(2), shadows: " + shadows + ")", {"light"},
                         {width})["light"];
      };
      const Image all = light("all");
      const Image none = light("none");
      for_each_pixel(all, [&](int x, int y) { EXPECT_NEAR(all.at(x, y), none.at(x, y), 0.03) << mesh << width; });
    }
  }
}

TEST(Sun, TheHighlightLiesHalfwayToTheSunAndTightensOnASmoothSurface) {
  const auto shine = [](const std::string& roughness) {
    return fields_of("size 64\nview = sphere(1, 64).material(roughness: " + roughness +
                         ").render(camera(2), angle: 0deg, elevation: 30deg)",
                     {"shine"})["shine"];
  };
  const Image smooth = shine("0.3");
  const Image rough = shine("0.6");
  for_each_pixel(smooth, [&](int x, int y) {
    EXPECT_LE(smooth.at(x, y), 1.1 * smooth.at(48, 32));  // sin(30 degrees) of the way out
  });
  EXPECT_GT(smooth.at(48, 32), 5 * rough.at(48, 32));
  EXPECT_LT(smooth.at(32, 32), rough.at(32, 32));
}

TEST(Ink, LiesJustOutsideTheOutlineAndScalesWithThePicture) {
  for (const uint32_t width : {64, 160}) {
    Outputs drawn = fields_of("size 64\nview = sphere(0.5, 64).render(camera(2, 0.5), line: 3)", {"lines"}, {width});
    const double pixel = 64.0 / width;
    for_each_pixel(drawn["lines"], [&](int x, int y) {
      const double out = std::hypot((x + 0.5) * pixel - 32, (y + 0.5) * pixel - 32) - 16;
      if (std::abs(out) > pixel && std::abs(out - 3) > pixel)
        EXPECT_NEAR(drawn["lines"].at(x, y), out > 0 && out < 3 ? 1 : 0, 0.02) << x << ", " << y;
    });
    EXPECT_NEAR(drawn["lines"].mean() * 64 * 64, M_PI * (19 * 19 - 16 * 16), 10);
  }
  EXPECT_EQ(fields_of("view = sphere().render(line: 0)", {"lines"})["lines"].mean(), 0);
}

TEST(Ink, ShowsOverWhatIsBehindAndNotThroughWhatIsInFront) {
  const auto lines = [](const std::string& z) {
    return fields_of("size 32\nview = render([cube(1), cube(4, 4, 0.1).pose(z: " + z + ")], camera(2))",
                     {"lines"})["lines"];
  };
  EXPECT_NEAR(sum_of(lines("-1")), 4 * 16 + M_PI, 2);
  EXPECT_EQ(sum_of(lines("1")), 0);
}

TEST(Shading, ACrispSpriteHasWholePixelsFewColoursAndAClosedOutline) {
  Outputs drawn = render(compile(R"(sprite s {
    size 32
    crisp
    view = torus(0.6, 0.25).material(#e08040).render(camera(2.2, 50deg))
    out color = view.toon(glint: 0, shadow: #0000)
    out mask  = view.mask
    out lines = view.lines
  })"));
  std::set<std::array<float, 3>> colors;
  for_each_pixel(drawn["color"], [&](int x, int y) {
    const Image& color = drawn["color"];
    EXPECT_TRUE(color.at(x, y, 3) == 0 || color.at(x, y, 3) == 1);
    if (color.at(x, y, 3) == 1) colors.insert({color.at(x, y, 0), color.at(x, y, 1), color.at(x, y, 2)});
    const Image& mask = drawn["mask"];
    const float beside = mask.at(x - 1, y) + mask.at(x + 1, y) + mask.at(x, y - 1) + mask.at(x, y + 1);
    if (mask.at(x, y) == 0 && beside > 0) EXPECT_EQ(drawn["lines"].at(x, y), 1) << x << ", " << y;
  });
  EXPECT_THAT(colors.size(), testing::AllOf(testing::Ge(4U), testing::Le(5U)));
}

Image shaded_ball(const std::string& material, const std::string& shading) {
  return render(compile("sprite s {\nview = sphere(0.8).material(" + material +
                        ").render(camera(2), shadows: none)\nout color = view." + shading + "\n}"))
      .at("color");
}

TEST(Shading, ToonRampsFromDarkToLightByTheSun) {
  const Image ball = shaded_ball("#808080", "toon(3, #ff0000, #0000ff, 0, #00ff00)");
  EXPECT_NEAR(ball.at(12, 10, 0), 1, 0.01);
  EXPECT_NEAR(ball.at(22, 24, 2), 1, 0.01);
  EXPECT_GT(ball.at(29, 16, 1), 0.9);
  EXPECT_EQ(ball.at(1, 1, 3), 0);
}

TEST(Shading, LitAddsUpItsLightsInLinearLight) {
  const std::string dark = "lit(#000, #000, #000, rim: 0";
  EXPECT_EQ(shaded_ball("#fff", dark + ")").at(16, 16), 0);
  EXPECT_NEAR(shaded_ball("#fff, emission: #804020", dark + ")").at(16, 16, 1), 64 / 255.0, 1e-3);
  const Image one = shaded_ball("#808080, 1", dark + ", lamps: view.lamp(#fff, 0deg, 0deg))");
  const Image two = shaded_ball("#808080, 1", dark + ", lamps: 2 * view.lamp(#fff, 0deg, 0deg))");
  EXPECT_EQ(one.at(10, 16), 0);
  EXPECT_NEAR(one.at(24, 16), std::pow(std::pow(128 / 255.0, 2.2) * 8.5 / 12.8, 1 / 2.2), 0.03);
  EXPECT_NEAR(two.at(24, 16) / one.at(24, 16), std::pow(2, 1 / 2.2), 1e-3);
}

TEST(Shading, ALampWhereTheSunStandsLightsAsTheSunDoes) {
  const Image sun = shaded_ball("#a06040, 0.4", "lit(#fff, #000, #000, rim: 0)");
  const Image lamp = shaded_ball("#a06040, 0.4", "lit(#000, #000, #000, 0.95 * view.lamp(#fff, -130deg, 45deg), 0)");
  for_each_pixel(sun, [&](int x, int y) { EXPECT_NEAR(sun.at(x, y), lamp.at(x, y), 0.01); });
}

TEST(Shading, FinishedLaysThePictureOverItsShadow) {
  Outputs drawn = render(compile(R"(sprite s {
    view = cube(0.6).render(camera(2, 50deg))
    out color  = fill(#ff0000, within: view.mask).finished(view, #0000ff80)
    out mask   = view.mask
    out shadow = view.shadow
  })"));
  for_each_pixel(drawn["color"], [&](int x, int y) {
    const double mask = drawn["mask"].at(x, y);
    const double alpha = drawn["color"].at(x, y, 3);
    EXPECT_NEAR(alpha, mask + (1 - mask) * drawn["shadow"].at(x, y) * 128 / 255, 1e-5);
    EXPECT_NEAR(drawn["color"].at(x, y, 0) * alpha, mask, 1e-5);
  });
  EXPECT_GT(sum_of(drawn["shadow"]), 20);
}

TEST(Shading, AMeshWithNoOutputIsItsPortrait) {
  const std::string start = "mesh m {\nout mesh = torus().pose(50, scale: 20).material(#c04020)\n";
  const Image usual = render(compile(start + "}")).begin()->second;
  EXPECT_EQ(usual, render(compile(start + "out color = mesh.portrait()\n}")).at("color"));
  EXPECT_GT(usual.mean(3), 0.25);
}

// Unfused, nothing is packed either. The outputs take each way from samples to pixels.
TEST(Drawing, GivesTheSameBitsHoweverItIsRun) {
  for (const std::string outputs :
       {"out a = view.toon()", "out a = view.lit()", "out a = view.normal\nout b = view.part",
        "out a = fill(view.light * noise(), within: view.mask).finished(view)",
        "out a = view.mask.resample(scale: 2)\nout b = view.mask.blur(0.02).resample(scale: 2)",
        "out a = (view.light + m.render().depth).resample(scale: 4)", "crisp\nout a = view.toon()"}) {
    const Bytecode bytecode = compile(R"(sprite s {
      size 100x75
      m = [torus(0.5, 0.2, 40).material(solid_noise().ramp(#402010, #f0d0a0), normal: noise().normals()),
           cube(0.5).material(bricks().random, cells().distance).pose(0.3, 0.3, opacity: pick(1, 0.6)), grid(pick(0.1, 9))]
      view = m.render(camera(2, 0.3..1.2, 0..6, lens: pick(0, 1.5)))
      )" + outputs + "\n}");
    for (uint64_t seed = 0; seed < 4; ++seed) {
      const uint32_t width = 33 + 34 * uint32_t(seed);
      const Outputs plain = render(bytecode, {.width = width, .seed = seed, .fuse = false});
      EXPECT_EQ(plain, render(bytecode, {.width = width, .seed = seed, .threads = 3})) << outputs << seed;
      for (const leaven_simd simd : available_simd())
        EXPECT_EQ(plain, render(bytecode, {.width = width, .seed = seed, .options = {.simd = simd}}))
            << outputs << seed;
    }
  }
}

TEST(Drawing, DegenerateMeshesAndCamerasGiveFiniteAndEqualPictures) {
  for (const std::string mesh : {"nothing", "cube(0)", "cube(1, 0)", "sphere().pose(scale: 0)", "cube(900000)",
                                 "cube(0.00001)", "cube().pose(x: 900000)", "sphere().displace(x: exp(900 * x))"}) {
    for (const std::string view :
         {"", "camera(0.0001)", "camera(900000, lens: 150deg)", "camera(fit: m, lens: 1)",
          "camera(2, 90deg), line: 256, soft: 0.25, elevation: 0deg", "[]", "[0, exp(900), -exp(900), 9]"}) {
      const Bytecode bytecode = compile("sprite s {\nm = " + mesh + "\nview = m.render(" + view +
                                        ")\nout a = view.toon()\nout b = view.normal\n}");
      const Outputs drawn = render(bytecode, {.width = 9});
      EXPECT_EQ(drawn, render(bytecode, {.width = 9, .options = {.simd = LEAVEN_SIMD_NONE}})) << mesh << view;
      for (const auto& [name, image] : drawn)
        EXPECT_TRUE(std::all_of(image.rgba.begin(), image.rgba.end(), [](float at) { return std::isfinite(at); }));
    }
  }
}

TEST(Toon, AddsEmissionAndCostsNothingWithout) {
  const auto recipe = [](const std::string& coat, const std::string& shading) {
    return compile(texture("view = cube().material(#000" + coat + ").render(camera(2))\nout c = " + shading));
  };
  const Image glowing = render(recipe(", emission: #0f0", "view.toon()"))["c"];
  EXPECT_EQ(glowing.at(16, 16, 0), 0);
  EXPECT_EQ(glowing.at(16, 16, 1), 1);
  const auto work = [&](const std::string& shading) -> std::string {
    return error_of(recipe(".mix(#f80, x)", shading), {.width = 512, .options = {.max_work = 1'000'000}}).message;
  };
  EXPECT_THAT(work("view.toon()"), HasSubstr("units of work"));
  EXPECT_EQ(
      work("view.toon()"),
      work("fill(mix(view.color * #8078a8, view.color, floor(view.light * 3 + 0.2) / 2) + 0.6 * (view.shine > 1.3), "
           "within: view.mask).fill(#181420, within: view.lines).finished(view)"));
}

TEST(Material, ATextureResetsTheMapsThatItLacks) {
  const auto metallic = [](const std::string& coat) {
    const Bytecode bytecode =
        compile("texture wood { out color = #852 }\nsprite s { out m = cube().material(#da3, metallic: 1).material(" +
                coat + ").render(camera(2)).metallic }");
    const Image drawn = render(bytecode, {.asset = Pack(bytecode).find_asset("s")}).at("m");
    return std::pair(drawn.at(12, 16), drawn.at(20, 16));
  };
  EXPECT_EQ(metallic("wood"), std::pair(0.0F, 0.0F));
  EXPECT_EQ(metallic("wood, within: x > 0"), std::pair(1.0F, 0.0F));
  EXPECT_EQ(metallic("wood, metallic: 0.5"), std::pair(0.5F, 0.5F));
  EXPECT_EQ(metallic("wood.color"), std::pair(1.0F, 1.0F));
  EXPECT_EQ(metallic("#852"), std::pair(1.0F, 1.0F));
}

TEST(Drawing, IsChargedForTheAreaThatItsTrianglesCover) {
  const auto status = [](const std::string& mesh, const leaven_options& options) {
    return error_of(compile(texture("out p = " + mesh + ".render(camera(2)).mask")), {.width = 256, .options = options})
        .status;
  };
  EXPECT_EQ(status("cube(0.02).array(300, z: 0.01)", {.max_work = 100'000'000}), LEAVEN_OK);
  EXPECT_EQ(status("cube(2).array(300, z: 0.01)", {.max_work = 100'000'000}), LEAVEN_OVER_WORK_BUDGET);
  EXPECT_EQ(status("sphere(1, 64).array(2)", {.max_steps = 200'000}), LEAVEN_OK);
  EXPECT_EQ(status("sphere(1, 64).array(200)", {.max_steps = 200'000}), LEAVEN_OVER_WORK_BUDGET);
  EXPECT_EQ(status("sphere(1, 64).array(200)", {.max_memory = 16 << 20}), LEAVEN_OVER_MEMORY_BUDGET);
}

}  // namespace
}  // namespace leaven::test
