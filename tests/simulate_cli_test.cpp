// `leaven simulate` to CSV and snapshots, and what the other commands make of a crowd.
#include "tests/support/played_gif.hpp"
#include "tests/support/simulate_fixture.hpp"

#include <bit>

namespace leaven::test {
namespace {

constexpr const char* kMeadow = R"(size 96x64
  arena(24, 16, edges: walled)
  target gate = [22, 8]
  group sheep(12) {
    body(diameter: 0.8 ~ 15%)
    wander()
    separate()
    member bellwether { body(max_speed: 2) }
    trigger home { seek(gate) }
    trigger dusk(time: 1.5s) { flee(gate) }
  }
  group dogs(2) { pursue(bellwether) })";

class Simulate : public SimulateCli {
 protected:
  void SetUp() override {
    SimulateCli::SetUp();
    write_crowd(kMeadow);
  }

  template <class Keep>
  [[nodiscard]] std::vector<MotionRow> rows_where(Keep keep) const {
    std::vector<MotionRow> rows = table("--to 2s");
    std::erase_if(rows, [&](const MotionRow& row) { return !keep(row); });
    return rows;
  }
};

void expect_same_bits(std::span<const MotionRow> rows, const LiveCrowd& crowd) {
  const leaven_crowd_state& state = crowd.state();
  const auto bits = [](std::array<float, 4> numbers) { return std::bit_cast<std::array<uint32_t, 4>>(numbers); };
  for (size_t i = 0; i < state.member_count; ++i) {
    EXPECT_EQ(rows[i].frame, int(state.frame));
    EXPECT_NEAR(rows[i].time, crowd.seconds(), 1e-6);
    EXPECT_EQ(bits({rows[i].x, rows[i].y, rows[i].heading, rows[i].speed}),
              bits({state.positions[2 * i], state.positions[2 * i + 1], state.headings[i], state.speeds[i]}));
  }
}

TEST_F(Simulate, TheCsvHoldsTheRuntimesBits) {
  const std::vector<MotionRow> rows = table("-7");
  LiveCrowd crowd(kMeadow, uint64_t(-7));
  ASSERT_EQ(rows.size(), 301U * 14);
  for (size_t at = 0; at < rows.size() && !HasFailure(); at += 14, crowd.step())
    expect_same_bits(std::span(rows).subspan(at), crowd);
  EXPECT_EQ(rows[0].group + " " + rows[0].agent, "sheep bellwether");
  EXPECT_EQ(rows[11].group + " " + rows[11].agent, "sheep 11");
  EXPECT_EQ(rows[12].group + " " + rows[12].agent, "dogs 0");
}

TEST_F(Simulate, AFileAPipeAndBytecodeAgree) {
  EXPECT_EQ(succeed("leaven simulate c.recipe 3 -o deep/out.CSV"), "deep/out.CSV\n");
  succeed("leaven compile c.recipe a.recipe -o both.lvb");
  EXPECT_EQ(succeed("leaven simulate both.lvb 3 -o -"), read("deep/out.CSV"));
}

TEST_F(Simulate, TimesAndGroupsChooseRowsAndChangeNone) {
  const auto middle = rows_where([](const MotionRow& row) { return row.frame >= 15 && row.frame <= 45; });
  for (const char* range : {"--from 0.5s --to 1.5", "--from 500ms --to 45f", "--from 0.49 --to 0.025min"})
    EXPECT_EQ(table(range), middle) << range;
  EXPECT_EQ(table("--from 3f --to 2s --every 7"), rows_where([](const MotionRow& row) { return row.frame % 7 == 3; }));
  EXPECT_EQ(table("--from 2s --to 2s"), rows_where([](const MotionRow& row) { return row.frame == 60; }));
  EXPECT_EQ(table("--to 2s --group dogs"), rows_where([](const MotionRow& row) { return row.group == "dogs"; }));
  EXPECT_EQ(table("--to 2s --group dogs --group sheep --group dogs"), table("--to 2s"));
}

TEST_F(Simulate, ScaleMultipliesLengthsAndSpeedsAlone) {
  std::vector<MotionRow> rows = table("--to 1s");
  for (MotionRow& row : rows) {
    for (float* length : {&row.x, &row.y, &row.speed}) *length *= 100;
  }
  EXPECT_EQ(table("--to 1s --scale 100"), rows);
}

TEST_F(Simulate, FiresAsAGameWould) {
  const std::vector<MotionRow> rows = table("--from 2s --to 2s --fire home@50f --fire dusk@10f --fire home@0s");
  LiveCrowd crowd(kMeadow);
  for (const auto& [name, steps] : {std::pair("home", 10), std::pair("dusk", 40), std::pair("home", 10)}) {
    crowd->fire(crowd->find_trigger(name));
    crowd.step(steps);
  }
  expect_same_bits(rows, crowd);
  EXPECT_NE(rows, table("--from 2s --to 2s"));
}

TEST_F(Simulate, ASnapshotIsTheRuntimesAndCarriesOn) {
  simulate("--to 1s -o half.snapshot");
  LiveCrowd crowd(kMeadow);
  crowd.run(1);
  Bytecode bytes(crowd->snapshot_size());
  crowd->snapshot(bytes);
  EXPECT_EQ(read("half.snapshot"), std::string(bytes.begin(), bytes.end()));

  const std::vector<MotionRow> resumed = table("--start half.snapshot --to 1s");
  std::vector<MotionRow> straight = table("--from 1s --to 2s");
  ASSERT_EQ(straight.size(), resumed.size());
  for (size_t i = 0; i < straight.size(); ++i) {
    straight[i].frame -= 30;
    straight[i].time = resumed[i].time;
  }
  EXPECT_EQ(resumed, straight);

  simulate("--start half.snapshot --to 1s -o half.snapshot");
  EXPECT_EQ(table("--start half.snapshot --to 0")[5].place(), straight[straight.size() - 9].place());
}

TEST_F(Simulate, LabelsStayTextInASpreadsheet) {
  const auto written = [&](const std::string& label) {
    const MotionRow row = table("--to 0 --label 'sheep=" + label + "' --label 'bellwether=" + label + "'").at(0);
    EXPECT_EQ(row.group, row.agent);
    return row.group;
  };
  for (const std::string plain : {"Black, white", "the \"boss\"", "a;b", "two\nlines", "a=b", "Möwe"})
    EXPECT_EQ(written(plain), plain);
  for (const std::string formula : {"=1+1", "+1", "-1", "@SUM(A1,A2)", "  =\"a\"", "\t=1"})
    EXPECT_EQ(written(formula), "'" + formula);
}

TEST_F(Simulate, BadInputLeavesAnEarlierFileWhole) {
  simulate("--to 0 -o good.snapshot");
  write("cut.snapshot", read("good.snapshot").substr(0, 200));
  const std::tuple<const char*, int, const char*> cases[] = {
      {"--to soon", 2, "--to takes a time"},
      {"--to -1s", 2, "--to takes a time"},
      {"--to nan", 2, "--to takes a time"},
      {"--from 1,5s", 2, "--from takes a time"},
      {"--to inf", 2, "at most a billion"},
      {"--from 11s", 2, "later than --to"},
      {"--every 0", 2, "--every"},
      {"--fire home", 2, "home@5s"},
      {"--label sheep", 2, "--label takes a name"},
      {"1..2", 2, "one"},
      {"--turn", 2, "for a .glb"},
      {"--group shep", 1, "`sheep`"},
      {"--fire hoem@1s", 1, "`home`"},
      {"--label cats=Cats", 1, "no group or member `cats`"},
      {"--asset other", 1, "no asset `other`"},
      {"--start absent.snapshot", 1, "absent.snapshot"},
      {"--start cut.snapshot", 1, "truncated"},
      {"--start c.recipe", 1, "no snapshot"},
      {"--max-work 10", 1, "--max-work raises it"},
  };
  const std::string names[] = {"old.csv", "old.png", "old.gif", "old.snapshot"};
  for (const std::string& name : names) write(name, "precious");
  for (size_t turn = 0; const auto& [flags, status, message] : cases)
    expect_refusal("leaven simulate c.recipe -o " + names[turn++ % 4] + " " + flags, status, message);
  expect_refusal("leaven simulate c.recipe -o old.csv --max-work 10", 1, "--max-work raises it");
  expect_refusal("leaven simulate c.recipe -o old.csv --size 100", 2, "--size is for");
  expect_refusal("leaven simulate c.recipe -o old.png --scale 2", 2, "--scale is for");
  expect_refusal("leaven simulate c.recipe -o old.png --size 4000 --max-memory 64", 1, "--max-memory raises it");
  expect_refusal("leaven simulate c.recipe -o old.gif --to 1min --max-memory 2", 1, "--max-memory raises it");
  expect_refusal("leaven simulate c.recipe -o old.gif --to 10000min", 1, "over 10000 frames");
  expect_refusal("leaven simulate c.recipe -o old.txt", 2, ".csv, .glb, .png, .gif or .snapshot");
  expect_refusal("leaven simulate a.recipe -o old.csv", 1, "no `crowd` asset");
  for (const std::string& name : names) EXPECT_EQ(read(name), "precious");
  EXPECT_EQ(succeed("ls -A | grep -c old"), "4\n");
}

TEST_F(Simulate, RenderShowsTheTrailsAndLeavesOtherOutputsAlone) {
  write_crowd(std::string(kMeadow) + "\nout depth = 0.5\nout color = #204020");
  simulate("5 -o trails.png");
  succeed("leaven render c.recipe 5 6 && leaven render c.recipe 5 --depth 16 -o deep");
  EXPECT_EQ(png("it-color-5.png").pixels, png("trails.png").pixels);
  EXPECT_NE(png("it-color-6.png").pixels, png("trails.png").pixels);
  EXPECT_THAT(png("it-depth-5.png").pixels, testing::Each(128));
  EXPECT_EQ(png("deep/it-color-5.png").depth, 16);
}

TEST_F(Simulate, SheetsAndGalleriesShowEachSeed) {
  succeed("leaven sheet c.recipe 1 -o one.png && leaven c.recipe 1");
  const Png sheet = png("one.png");
  const Png alone = png("it-color-1.png");
  for (ptrdiff_t y = 0; y < 64; ++y) {
    const auto row = alone.pixels.begin() + y * 96 * 3;
    EXPECT_NE(std::search(sheet.pixels.begin(), sheet.pixels.end(), row, row + 288), sheet.pixels.end()) << y;
  }
  EXPECT_EQ(succeed("leaven gallery c.recipe -o g --seeds 1 2"), "g/it-color-1.jpg\ng/it-color-2.jpg\ng/README.md\n");
  EXPECT_NE(read("g/it-color-1.jpg"), read("g/it-color-2.jpg"));
}

TEST_F(Simulate, GifsOfTheOtherCommandsPlayTenSeconds) {
  succeed("leaven render c.recipe --format gif --size 24 && leaven sheet c.recipe 1 2 --size 24 -o sheet.gif");
  for (const char* name : {"it-color-0.gif", "sheet.gif"}) {
    const PlayedGif played(bytes_of(read(name)));
    EXPECT_EQ(played.length(), 1000) << name;
    EXPECT_NE(played.frames[10], played.frames[100]) << name;
  }
  succeed("leaven render c.recipe --format gif --frame 0");
  EXPECT_EQ(PlayedGif(bytes_of(read("it-color-0.gif"))).frames.size(), 1U);
}

TEST_F(Simulate, InspectListsTheCast) {
  EXPECT_THAT(succeed("leaven inspect c.recipe"),
              HasSubstr("it: a crowd on a ground of 96x64\n  arena of 24x16 m, walled, 30 steps a second, with seed 0\n"
                        "  group sheep (12 members)\n  group dogs (2 members)\n  target gate\n  trigger home\n"));
}

TEST_F(Simulate, CheckMakesTheCrowd) {
  EXPECT_THAT(succeed("leaven check c.recipe --seed-count 5"), HasSubstr("ok"));
  write_crowd("size 1\narena(9, 9)\ngroup many(3000) { separate() }");
  succeed("leaven atlas c.recipe --max-work 9000 -o ground");
  expect_refusal("leaven check c.recipe --max-work 9000", 1, "--max-work raises it");
  const Result inspected = run("leaven inspect c.recipe --max-work 9000");
  EXPECT_EQ(inspected.status, 1);
  EXPECT_THAT(inspected.out, HasSubstr("Bytes per statement"));
}

TEST_F(Simulate, AKeptCrowdMovesAsItsSeedDid) {
  succeed("leaven keep c.recipe 9 -o kept.recipe");
  EXPECT_EQ(succeed("leaven simulate kept.recipe 1 --to 1s -o -"), succeed("leaven simulate c.recipe 9 --to 1s -o -"));
}

TEST_F(Simulate, LikenessIsNotMeasuredOnTheGround) {
  expect_refusal("leaven variety c.recipe", 1, "`it` is a crowd");
  expect_refusal("leaven render c.recipe --count 2 --distinct", 1, "`it` is a crowd");
  write_crowd(kMeadow, "texture plain { size 8; out color = noise() }\n");
  const Result mixed = run("leaven variety c.recipe --count 4 --pairs-only");
  EXPECT_EQ(mixed.status, 0);
  EXPECT_THAT(mixed.out, HasSubstr("plain: 4 members"));
  EXPECT_THAT(mixed.err, HasSubstr("note: `it` is a crowd"));
}

}  // namespace
}  // namespace leaven::test
