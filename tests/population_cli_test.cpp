// --count, --distinct, `leaven atlas --frame` and `leaven variety`.
#include "tests/support/cli_fixture.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace leaven::test {
namespace {

class PopulationCli : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    write("p.recipe", R"(param hues = 40 in int(1..40)
sprite pawn {
  size 16x24
  animation idle(frames: 2)
  animation walk(frames: 4)
  hat = choose { none, top_hat }
  quota top_hats = hat is top_hat in 10%
  tint = #c04040.hsl(hue: 360deg * floor(0..hues) / hues)
  out color = fill(tint, within: circle(0.3, x: 0.3 + 0.3 * progress))
}
)");
  }

  [[nodiscard]] std::vector<nlohmann::json> records(const std::string& script) const {
    std::istringstream lines(succeed(script + " --json"));
    std::vector<nlohmann::json> all;
    for (std::string line; std::getline(lines, line);) all.push_back(nlohmann::json::parse(line));
    return all;
  }

  [[nodiscard]] std::vector<std::string> member_seeds(const std::string& script) const {
    std::vector<std::string> seeds;
    for (const nlohmann::json& record : records(script)) seeds.push_back(record["member_seed"]);
    return seeds;
  }
};

TEST_F(PopulationCli, RenderNamesEachMemberOfEachSeed) {
  EXPECT_EQ(succeed("leaven p.recipe -1 7 --count 2"),
            "pawn-color--1-0.png\npawn-color--1-1.png\npawn-color-7-0.png\npawn-color-7-1.png\n");
  EXPECT_EQ(succeed("echo 3 | leaven p.recipe - --count 1 --frame all"),
            "pawn-color-3-0-idle-0.png\npawn-color-3-0-idle-1.png\n");
  EXPECT_EQ(succeed("leaven p.recipe --count 2 --name 'm{member:03}'"), "m000.png\nm001.png\n");
  expect_refusal("leaven p.recipe --count 2 --name '{seed}'", 2, "{member}");
  expect_refusal("leaven p.recipe 1 2 --count 2 --name '{member}'", 2, "{seed}");
}

TEST_F(PopulationCli, AMemberIsThePlainSeedThatItsRecordGivesWhateverTheSizeOrThreads) {
  const std::vector<nlohmann::json> members = records("leaven p.recipe 5 --count 12 --distinct");
  int hats = 0;
  for (size_t k = 0; k < members.size(); ++k) {
    EXPECT_EQ(members[k]["seed"], "5");
    EXPECT_EQ(members[k]["member"], k);
    EXPECT_LE(hats += members[k]["exports"]["top_hats"].get<bool>() ? 1 : 0, k / 10 + 1);
  }
  const std::string last = members[11]["member_seed"];
  EXPECT_EQ(records("leaven p.recipe " + last)[0]["hash"], members[11]["hash"]);
  EXPECT_EQ(member_seeds("leaven p.recipe 5 --count 13 --distinct --size 5x9 --threads 5 --frame 1")[11], last);
}

TEST_F(PopulationCli, EachAssetHasAPopulationOfItsOwn) {
  write("two.recipe", read("p.recipe") + "texture floor { size 4; out color = 0..1 }\n");
  const std::vector<std::string> both = member_seeds("leaven two.recipe --count 20");
  const std::vector<std::string> pawns = member_seeds("leaven two.recipe --count 20 --asset pawn");
  const std::vector<std::string> floors = member_seeds("leaven two.recipe --count 20 --asset floor");
  EXPECT_NE(pawns, floors);
  for (size_t k = 0; k < 20; ++k) EXPECT_EQ(std::pair(both[2 * k], both[2 * k + 1]), std::pair(pawns[k], floors[k]));
}

TEST_F(PopulationCli, TooManyDistinctMembersSaysHowManyThereAreAndWritesNothing) {
  for (const char* command : {"render p.recipe -o out", "sheet p.recipe -o out/s.png", "atlas p.recipe -o out",
                              "variety p.recipe -o out/v.png"}) {
    expect_refusal(fmt::format("leaven {} --set hues=3 --count 1000 --distinct --attempts 50", command), 1,
                   "`pawn`, seed 0: found only 3 of 1000 distinct members; ");
    EXPECT_FALSE(exists("out"));
  }
  expect_refusal("leaven p.recipe --count 12 --distinct --min-distance 45 --attempts 20", 1, "lower --min-distance");
}

TEST_F(PopulationCli, BadUsageAndAFailingMemberAreExplained) {
  expect_refusal("leaven p.recipe --distinct", 2, "--count");
  expect_refusal("leaven p.recipe --count 0", 2, "--count");
  expect_refusal("leaven p.recipe --count 2 --min-distance 9", 2, "--distinct");
  expect_refusal("leaven p.recipe --count 2 --distinct --min-distance 51", 2, "--min-distance");
  expect_refusal("leaven atlas p.recipe 1 2 --count 1000000 --distinct -o out", 2, "at most 1000000");
  write("bad.recipe", "texture t {\nx = 0..1\nrequire x > 2\nout c = x\n}\n");
  for (const char* flag : {"", " --distinct"})
    expect_refusal(std::string("leaven bad.recipe 4 --count 3") + flag, 1,
                   "bad.recipe:3:1: error: `t`, seed 4, member 0 (seed 4)");
}

TEST_F(PopulationCli, ASheetShowsTheMembersThatRenderWrites) {
  succeed("leaven sheet p.recipe 5 --count 6 --distinct --size 64 --columns 6 --background black -o s.png");
  succeed("leaven p.recipe 5 --count 6 --distinct --size 64 --background black");
  const Png sheet = png("s.png");
  ASSERT_EQ(sheet.width, 6 * 72 + 8);
  for (int k = 0; k < 6; ++k) {
    const Png alone = png(fmt::format("pawn-color-5-{}.png", k));
    for (int c = 0; c < 3; ++c) EXPECT_EQ(sheet.at(8 + 72 * k + 20, 8 + 48, c), alone.at(20, 48, c));
  }
}

TEST_F(PopulationCli, AnAtlasNamesMembersAndTakesOnlyTheFramesAskedFor) {
  const auto frames = [&](const std::string& flags) {
    succeed("leaven atlas p.recipe 5 -o . " + flags);
    const nlohmann::json atlas = nlohmann::json::parse(read("atlas.json"));
    std::string names;
    for (const auto& frame : atlas["frames"].items()) names += frame.key() + ' ';
    return names;
  };
  EXPECT_EQ(frames("--frame 1..3 --animation all"), "pawn-5-idle-1 pawn-5-walk-1 pawn-5-walk-2 pawn-5-walk-3 ");
  EXPECT_EQ(frames("--frame 0 --count 3 --distinct"), "pawn-5-0-idle-0 pawn-5-1-idle-0 pawn-5-2-idle-0 ");
  const nlohmann::json variant = nlohmann::json::parse(read("atlas.json"))["meta"]["variants"]["pawn-5-2"];
  EXPECT_EQ(variant["member"], 2);
  EXPECT_EQ(variant["member_seed"], member_seeds("leaven p.recipe 5 --count 3 --distinct")[2]);
  expect_refusal("leaven atlas p.recipe -o . --frame 2", 1, "has no frame 2");

  const Pack pack(compile(read("p.recipe")));
  Context context;
  leaven_atlas_item item = {.first_frame = 1, .frame_count = 2};
  const Atlas some(context, pack, {&item, 1});
  const leaven_atlas_item whole = {};
  const Atlas all(context, pack, {&whole, 1});
  EXPECT_EQ(some.frames().size(), 3);
  EXPECT_EQ(some.frame(0, 1, 0), nullptr);
  EXPECT_EQ(some.frame(0, 1, 3), nullptr);
  EXPECT_EQ(some.frame(0, 1, 2)->offset_x, all.frame(0, 1, 2)->offset_x);
  EXPECT_NE(some.frame(0, 1, 2)->offset_x, all.frame(0, 1, 1)->offset_x);
  item.first_frame = 2;
  leaven_error error;
  EXPECT_FALSE(Atlas(context, pack, {&item, 1}, {}, &error));
  EXPECT_THAT(error.message, HasSubstr("`idle` has no frame 2"));
}

TEST_F(PopulationCli, VarietyFindsThePairsThatDistinctRemoves) {
  const nlohmann::json report = records("leaven variety p.recipe 5 --count 12 --pairs 3 -o v.png")[0];
  ASSERT_EQ(report["pairs"].size(), 3);
  EXPECT_GE(report["look_alikes"], 2);
  EXPECT_LE(report["pairs"][0]["distance"], report["pairs"][2]["distance"]);
  const std::vector<nlohmann::json> members = records("leaven p.recipe 5 --count 12");
  const nlohmann::json& nearest = report["pairs"][0];
  ASSERT_EQ(nearest["distance"], 0);
  EXPECT_NE(nearest["members"][0], nearest["members"][1]);
  EXPECT_EQ(members[nearest["members"][0]]["hash"], members[nearest["members"][1]]["hash"]);
  EXPECT_EQ(members[nearest["members"][1]]["member_seed"], nearest["member_seeds"][1]);
  EXPECT_EQ(png("v.png").height, 2 * (24 + 20) + 8) << "two rows of labelled pairs";

  const nlohmann::json distinct = records("leaven variety p.recipe 5 --count 12 --distinct")[0];
  EXPECT_EQ(distinct["look_alikes"], 0);
  EXPECT_GE(distinct["pairs"][0]["distance"], LEAVEN_DISTINCT);
  EXPECT_THAT(
      succeed("leaven variety p.recipe --set hues=1"),
      testing::AllOf(HasSubstr("pawn: 200 members of seed 0"), HasSubstr("200 (100.0%)"), HasSubstr("variety.png\n")));
  expect_refusal("leaven variety p.recipe 1..2", 2, "one seed");
  expect_refusal("leaven variety p.recipe --count 1", 2, "two members");
  expect_refusal("leaven variety p.recipe -o v.gif", 2, ".png");
}

TEST_F(PopulationCli, InspectAndFmtKnowQuotas) {
  EXPECT_THAT(succeed("leaven compile p.recipe -o p.lvb && leaven inspect p.lvb"),
              testing::AllOf(HasSubstr("export top_hats (quota of 10%)"), HasSubstr(", quota top_hats in 10%")));
  EXPECT_EQ(succeed("printf 'texture t {\\nquota  a=chance(.5)  in  5%%\\nquota bcd=a in 1%%\\n}\\n' | leaven fmt -"),
            "texture t {\n  quota a   = chance(.5) in 5%\n  quota bcd = a in 1%\n}\n");
}

TEST_F(PopulationCli, AGameThatAsksForNoPopulationLinksNoneOfThis) {
  const std::string count = " | grep -c -e leaven_population_ -e Lineup || true";
  EXPECT_EQ(succeed("nm \"$(command -v leaven-minimal)\"" + count), "0\n");
  EXPECT_NE(succeed("nm \"$(command -v leaven)\"" + count), "0\n");
}

}  // namespace
}  // namespace leaven::test
