// --watch, driven by a shell that edits files and waits for each run to end.
#include "tests/support/cli_fixture.hpp"

namespace leaven::test {
namespace {

using testing::Each;

class Watch : public Cli {
 protected:
  // Each step is followed by a run, and what the picture then holds is kept as 1.png, 2.png and so on.
  std::string watch(const std::string& command, const std::vector<std::string>& steps) {
    std::string script =
        ": >log; timeout --foreground -s KILL 60 leaven " + command + " --watch >paths 2>log & pid=$!; runs=0\n" + R"sh(
      await() {
        runs=$((runs + 1))
        until [ "$(grep -c watching log)" -ge $runs ]; do kill -0 $pid || exit 9; sleep 0.02; done
        [ ! -f out.png ] || cp out.png $((runs - 1)).png
      }
      await
    )sh";
    for (const std::string& step : steps) script += step + "; await\n";
    succeed(script + "kill -INT $pid; wait $pid");
    return read("log");
  }
};

TEST_F(Watch, FollowsEveryKindOfSaveAndOutlivesErrors) {
  write("w.recipe", "import \"level\"\ntexture w { size 2; out g = level }");
  const std::string log = watch(
      "w.recipe --name out",
      {"echo 'level = 0.2' >level.recipe", "echo 'level = 0.4' >new; touch -r level.recipe new; mv new level.recipe",
       "echo 'level = oops' >level.recipe", "mv w.recipe away", "echo 'level = 1' >level.recipe; mv away w.recipe"});
  EXPECT_FALSE(exists("0.png"));
  int step = 0;
  for (const int level : {51, 102, 102, 102, 255})
    EXPECT_THAT(png(std::to_string(++step) + ".png").pixels, Each(level)) << step;
  for (const char* message : {"cannot read level.recipe", "`oops`", "cannot read w.recipe"})
    EXPECT_THAT(log, HasSubstr(message));
  EXPECT_EQ(read("paths"), repeated("out.png\n", 3));
}

TEST_F(Watch, FollowsAnEmbeddedPicture) {
  write("w.recipe", texture("out g = image(\"in.png\")"));
  const std::string paint = "leaven a.recipe --output flat --name in >/dev/null --set level=";
  watch("w.recipe --name out", {paint + "0.2", paint + "0.4"});
  EXPECT_THAT(png("1.png").pixels, Each(51));
  EXPECT_THAT(png("2.png").pixels, Each(102));
}

TEST_F(Watch, RedrawsASheet) {
  write("w.recipe", texture("out g = 0.2"));
  write("next", texture("out g = 0.4"));
  watch("sheet w.recipe --size 16 -o out.png", {"cp next w.recipe"});
  EXPECT_EQ(png("0.png").at(8, 8), 51);
  EXPECT_EQ(png("1.png").at(8, 8), 102);
}

TEST_F(Watch, StopsInTheMiddleOfALongRun) {
  EXPECT_EQ(succeed("timeout --foreground -s KILL 60 leaven a.recipe 0..999999999 --watch >paths & pid=$!\n"
                    "until [ -s paths ]; do kill -0 $pid || exit 9; sleep 0.02; done\n"
                    "kill -INT $pid; wait $pid && ! ls -A | grep tmp"),
            "");
}

TEST_F(Watch, BadUsageEndsAtOnce) {
  expect_refusal("timeout 20 leaven a.recipe - --watch", 2, "standard input");
  expect_refusal("timeout 20 leaven a.recipe --watch --name same", 2, "one name");
}

}  // namespace
}  // namespace leaven::test
