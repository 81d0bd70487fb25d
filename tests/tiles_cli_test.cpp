// `leaven tiles`, and what `inspect` says of donors. Tiled itself reads the files in tests/interop.
#include "tests/support/cli_fixture.hpp"

#include <nlohmann/json.hpp>

namespace leaven::test {
namespace {

class TilesCli : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    write("t.recipe", R"(
texture moss { size 24x16; out color = rgb(0, noise(), 0); out height = noise() }
texture rock { size 24x16; out color = rgb(noise(), 0, 0) }
sprite thing { out color = circle() })");
  }

  [[nodiscard]] nlohmann::json json(const std::string& name) const { return nlohmann::json::parse(read(name)); }
};

TEST_F(TilesCli, ThePreviewIsTheMapDrawnFromTheSheet) {
  EXPECT_EQ(succeed("leaven tiles t.recipe -3 -o out --asset moss"),
            "out/moss-color.png\nout/moss-height.png\nout/moss.tsj\nout/preview.png\nout/preview.tmj\n");
  const nlohmann::json tileset = json("out/moss.tsj");
  EXPECT_EQ(tileset["wangsets"][0]["wangtiles"].size(), 16);
  const std::vector<size_t> cells = json("out/preview.tmj")["layers"][0]["data"];
  const size_t columns = tileset["columns"];
  const Png sheet = png("out/" + tileset["image"].get<std::string>());
  const Png preview = png("out/preview.png");
  ASSERT_EQ(preview.width, 8 * 24);
  ASSERT_EQ(preview.height, 8 * 16);
  for (size_t y = 0; y < preview.height; ++y) {
    for (size_t x = 0; x < preview.width; ++x) {
      const size_t tile = cells.at(y / 16 * 8 + x / 24) - 1;
      ASSERT_EQ(preview.at(x, y, 1), sheet.at(tile % columns * 24 + x % 24, tile / columns * 16 + y % 16, 1));
    }
  }
}

TEST_F(TilesCli, FlagsChooseTheKindOfSet) {
  const auto count = [&](const std::string& flags, const std::string& name) {
    succeed("leaven tiles t.recipe -o out " + flags);
    return json("out/" + name + ".tsj")["tilecount"];
  };
  EXPECT_EQ(count("", "rock"), 16);
  EXPECT_EQ(count("--variants 5", "rock"), 5);
  EXPECT_EQ(count("--corners 3 --variants 2", "rock"), 162);
  EXPECT_EQ(count("--into rock --size 48", "moss-rock"), 128);
  EXPECT_EQ(json("out/moss-rock.tsj")["wangsets"][0]["colors"][1]["name"], "rock");
  EXPECT_EQ(json("out/moss-rock.tsj")["tileheight"], 32);
}

TEST_F(TilesCli, BadInputIsRefusedAndWritesNothing) {
  expect_refusal("leaven tiles t.recipe -o out --asset thing", 1, "not a `texture`");
  expect_refusal("leaven tiles t.recipe -o out --into lava", 1, "lava");
  expect_refusal("leaven tiles t.recipe -o out --size 4", 1, "at least 8 pixels");
  expect_refusal("leaven tiles t.recipe 1 2 -o out", 2, "one seed");
  expect_refusal("leaven tiles t.recipe -o out --corners 5", 2, "--corners");
  expect_refusal("leaven tiles t.recipe -o out.png", 2, "folder");
  EXPECT_FALSE(exists("out"));
}

TEST_F(TilesCli, WarnsIfEveryTileIsTheSame) {
  write("plain.recipe", "texture plain { size 16; out color = circle(0.1..0.4) }");
  const Result result = run("leaven tiles plain.recipe -o out");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("every tile of `plain` is the same"));
}

TEST_F(TilesCli, InspectShowsWhatADonorAndItsPicksCost) {
  write("d.recipe", "texture d { size 64; out color = rgb(noise(), noise(), u) }");
  write("q.recipe", "texture q {\nsize 96\ndonor = image(\"d-color-0.png\")\nout color = donor.quilt(seed: 1)\n}");
  const std::string report = succeed("leaven d.recipe && leaven inspect q.recipe");
  EXPECT_THAT(report, testing::ContainsRegex("12293 +[0-9]{4}  64x64, predicted +q.recipe:3"));
  EXPECT_THAT(report, testing::ContainsRegex("stored picks +q.recipe:4"));
  EXPECT_THAT(succeed("leaven compile q.recipe -o q.lvb && leaven inspect q.lvb"), HasSubstr("stored picks"));
}

}  // namespace
}  // namespace leaven::test
