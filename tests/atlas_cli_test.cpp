// `leaven atlas`. What the engines make of its files is checked in tests/interop.
#include "tests/support/cli_fixture.hpp"

#include <nlohmann/json.hpp>

namespace leaven::test {
namespace {

class AtlasCli : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    write("s.recipe", read_file(kSourceDir / "tests/interop/atlas.recipe", 1 << 20));
  }

  [[nodiscard]] nlohmann::json parsed(const std::string& name) const { return nlohmann::json::parse(read(name)); }
};

TEST_F(AtlasCli, WritesPagesWithNormalMapsThatHoldWhatRenderGives) {
  EXPECT_EQ(succeed("leaven atlas s.recipe 1..3 2 -o out --asset gem --size 50 --max-size 48x32"),
            "out/atlas.png\nout/atlas-normal.png\nout/atlas-1.png\nout/atlas-1-normal.png\nout/atlas.json\n"
            "out/atlas-1.json\n");
  const nlohmann::json sheet = parsed("out/atlas.json");
  EXPECT_EQ(sheet["meta"]["related_multi_packs"], nlohmann::json({"atlas-1.json"}));
  EXPECT_EQ(sheet["frames"].size() + parsed("out/atlas-1.json")["frames"].size(), 3);
  succeed("leaven s.recipe 1 --asset gem --size 50");
  const nlohmann::json& frame = sheet["frames"]["gem-1"];
  const Png page = png("out/" + sheet["meta"]["normalMap"].get<std::string>());
  const Png alone = png("gem-normal-1.png");
  for (int y = 0; y < frame["frame"]["h"]; ++y) {
    for (int x = 0; x < frame["frame"]["w"]; ++x) {
      ASSERT_EQ(page.at(x + int(frame["frame"]["x"]), y + int(frame["frame"]["y"])),
                alone.at(x + int(frame["spriteSourceSize"]["x"]), y + int(frame["spriteSourceSize"]["y"])));
    }
  }
}

TEST_F(AtlasCli, ItsFlagsReachThePages) {
  const auto size = [&](const std::string& flags) {
    succeed("leaven atlas a.recipe 1 2 -o . --max-size 100x8 " + flags);
    return std::pair(png("atlas.png").width, png("atlas.png").height);
  };
  EXPECT_EQ(size(""), std::pair(21U, 6U));
  EXPECT_EQ(size("--padding 5 --extrude 0"), std::pair(21U, 4U));
  EXPECT_EQ(size("--padding 0 --extrude 2"), std::pair(24U, 8U));
  EXPECT_EQ(size("--power-of-two"), std::pair(32U, 8U));
  EXPECT_EQ(size("--output flat --set level=1"), std::pair(10U, 6U));
  EXPECT_EQ(png("atlas.png").at(3, 3, 1), 255);
  EXPECT_EQ(size("--output flat --output color"), std::pair(21U, 6U));
  EXPECT_TRUE(exists("atlas-color.png"));

  write("dot.recipe", "sprite dot { size 9; out color = rgb(u, 0, 0, u < 1px) }");
  succeed("leaven atlas dot.recipe -o bled --no-trim && leaven atlas dot.recipe -o plain --no-trim --no-bleed");
  EXPECT_EQ(png("bled/atlas.png").at(9, 5), 14);
  EXPECT_EQ(png("plain/atlas.png").at(9, 5), 241);
}

TEST_F(AtlasCli, ChoosesAnimationsAndSaysHowToFilter) {
  succeed("leaven atlas s.recipe -5 -o some --animation wave --animation fly");
  const nlohmann::json sheet = parsed("some/atlas.json");
  EXPECT_EQ(sheet["frames"].size(), 8);
  EXPECT_EQ(sheet["animations"]["hopper--5-wave"].size(), 6);
  EXPECT_EQ(sheet["meta"]["scaleMode"], "linear");
  EXPECT_EQ(sheet["meta"]["variants"]["spark--5"]["crisp"], true);
  succeed("leaven atlas s.recipe -o crisp --asset spark");
  EXPECT_EQ(parsed("crisp/atlas.json")["meta"]["scaleMode"], "nearest");
  expect_refusal("leaven atlas s.recipe -o x --animation wav", 1, "did you mean `wave`");
}

TEST_F(AtlasCli, ANameStaysText) {
  const std::string listed = succeed("leaven atlas a.recipe -o . --name 'my \"é\".json' --format phaser --json");
  EXPECT_EQ(nlohmann::json::parse(listed.substr(0, listed.find('\n')))["path"], "./my \"é\".png");
  EXPECT_EQ(parsed("my \"é\".json")["textures"][0]["image"], "my \"é\".png");
  for (const std::string name : {"../up", "a#b", "{seed}", ".json", "\xFF"})
    expect_refusal("leaven atlas a.recipe -o . --name '" + name + "'", 2, "a plain name");
}

TEST_F(AtlasCli, AFailureSaysWhyAndLeavesTheOldAtlasWhole) {
  succeed("leaven atlas s.recipe 1 -o out");
  const std::string before = succeed("ls -A out && cat out/*");
  expect_refusal(
      "leaven atlas s.recipe -2 -o out --max-size 24", 1,
      "`hopper`, seed -2: the 6 frames of `hop`, each 40x32 untrimmed, do not fit one page of 24x24; --max-size");
  expect_refusal("leaven atlas s.recipe 2 -o out --max-size 8", 1, "`hopper`, seed 2: frame 0 of `hop` needs");
  expect_refusal("leaven atlas s.recipe 2 -o out --max-size 0", 2, "--max-size 0");
  expect_refusal("leaven atlas s.recipe 2 -o out --split-animations", 2, "needs --format phaser");
  expect_refusal("leaven atlas s.recipe 0..99999999999 -o out", 2, "at most 1000000 seeds");
  expect_refusal("leaven atlas s.recipe - -o out", 1, "no seed");
  expect_refusal("leaven atlas s.recipe -o out/atlas.json", 2, "-o names a folder");
  write("never.recipe", "sprite never {\n  require 0..1 > 2\n  out color = u\n}");
  expect_refusal("leaven atlas never.recipe -3 -o out", 1, "never.recipe:2:3: error: `never`, seed -3: `require");
  expect_refusal("mkdir out/atlas-animations.json && leaven atlas s.recipe 2 -o out --format phaser", 1,
                 "cannot write");
  EXPECT_TRUE(succeed("rmdir out/atlas-animations.json && ls -A out && cat out/*") == before);
}

}  // namespace
}  // namespace leaven::test
