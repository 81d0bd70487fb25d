// What the sample sprites must keep to.
#include "tests/support/exports.hpp"
#include "tests/support/silhouette.hpp"

#include <fmt/format.h>

#include <regex>

namespace leaven::test {
namespace {

const std::filesystem::path kGunsPath = kSourceDir / "samples/sprites/guns.recipe";

// Without their ink, which could hide a gap, and at twice the size.
TEST(Guns, AreEachOnePieceInsideTheCanvas) {
  std::string recipe = compiler::read_recipe_file(kGunsPath);
  const std::string drawn = "gun.draw()";
  ASSERT_NE(recipe.find(drawn), std::string::npos);
  const Pack pack(compile(recipe.replace(recipe.find(drawn), drawn.size(), "gun.paint(line: 0).draw()")));
  Context context;
  std::vector<uint8_t> pixels(size_t{256} * 128 * 4);
  const leaven_target target = {0, LEAVEN_FORMAT_RGBA8, pixels.data()};
  for (uint64_t seed = 0; seed < sweep(10000) && !HasFailure(); ++seed) {
    ASSERT_EQ(context.expand(pack, {0, seed, 256, 128, &target, 1}), LEAVEN_OK);
    EXPECT_THAT(silhouette_of(pixels, 256, 128), testing::FieldsAre(1, false)) << seed;
  }
}

// Each outline is lifted from the recipe, and each pin in it is read as it is written there.
TEST(Guns, KeepEveryPin) {
  const std::string recipe = compiler::read_recipe_file(kGunsPath);
  const std::regex outline(R"((part(?:\([^)]*\))?) \{([^}]*)\})");
  const std::regex point(R"((socket |curve )?(?:(\w+): )?\[([^,]*), ([^\]]*)\])");
  const std::regex pin(R"((\w+)\.([xy])(?: ([-+]) (\d+))?)");
  std::string body = "snap\n";
  int outlines = 0;
  int pins = 0;
  for (std::sregex_iterator part(recipe.begin(), recipe.end(), outline), end; part != end; ++part) {
    const std::string written = (*part)[2];
    const std::string own = fmt::format("o{}", ++outlines);
    std::string points;
    std::string checks;
    for (std::sregex_iterator at(written.begin(), written.end(), point); at != end; ++at) {
      const std::string name = (*at)[2].matched ? (*at)[2].str() : fmt::format("p{}", at->position());
      points += fmt::format("{}{}: [{}, {}]\n", (*at)[1].str(), name, (*at)[3].str(), (*at)[4].str());
      for (const int axis : {0, 1}) {
        const std::string coordinate = (*at)[3 + axis];
        if (std::regex_match(coordinate, pin))
          checks += fmt::format("export pin{} = {}.{}.{} - ({}.{})\n", ++pins, own, name, "xy"[axis], own, coordinate);
      }
    }
    body += fmt::format("{} = {} {{\n{}}}\n{}", own, (*part)[1].str(), points, checks);
  }
  EXPECT_GT(pins, 20);
  Exporter told(body);
  for (uint64_t seed = 0; seed < sweep(10000) && !HasFailure(); ++seed) {
    for (const auto& [name, slack] : told(seed)) EXPECT_EQ(slack.x, 0) << name << " at seed " << seed;
  }
}

// The corners are those of the last box that was joined, which differs from gun to gun.
TEST(Guns, KeepTheirRightAnglesAndRules) {
  std::string recipe = compiler::read_recipe_file(kGunsPath);
  recipe.insert(recipe.rfind('}'),
                "export a = gun.top_left\nexport b = gun.top_right\nexport c = gun.bottom_right\n"
                "export d = gun.bottom_left\nexport forend\nexport stock\n");
  Exporter told(compile(recipe));
  std::set<std::string> kinds;
  for (uint64_t seed = 0; seed < sweep(10000) && !HasFailure(); ++seed) {
    auto p = told(seed);
    EXPECT_TRUE(p["a"].y == p["b"].y && p["b"].x == p["c"].x && p["c"].y == p["d"].y && p["d"].x == p["a"].x) << seed;
    EXPECT_TRUE(p["a"].x < p["c"].x && p["a"].y < p["c"].y) << seed;
    EXPECT_FALSE(p["stock"].option == "wire" && p["forend"].option == "pump") << seed;
    kinds.insert(p["kind"].option);
  }
  EXPECT_EQ(kinds.size(), 6);
  EXPECT_LE(compile_file(kGunsPath).size(), 2048);
}

TEST(SampleSprites, DifferBySeedAndFrameAndKeepAClearBorder) {
  for (const auto& path : recipes_in("samples/sprites")) {
    const Pack pack(compile_file(path));
    const leaven_asset_info asset = pack.asset(0);
    Context context;
    std::set<std::vector<uint8_t>> pictures;
    size_t made = 0;
    for (uint32_t animation = 0; animation < std::max(asset.animation_count, 1U); ++animation) {
      for (uint32_t shot = 0; shot < 6; ++shot, ++made) {
        std::vector<uint8_t> pixels(size_t{4} * asset.width * asset.height);
        const leaven_target target = {0, LEAVEN_FORMAT_RGBA8, pixels.data()};
        const uint32_t frame = asset.animation_count == 0 ? 0 : 1 + shot % 2;
        ASSERT_EQ(
            context.expand(pack, {0, frame == 0 ? shot : shot / 2, 0, 0, &target, 1, nullptr, 0, animation, frame}),
            LEAVEN_OK);
        EXPECT_LT(pixels[3] + pixels.back(), 4) << path;
        pictures.insert(pixels);
      }
    }
    EXPECT_EQ(pictures.size(), made) << path;
  }
}

}  // namespace
}  // namespace leaven::test
