// The programs, run as a user runs them.
#include "tests/support/cli_fixture.hpp"

#include <nlohmann/json.hpp>

#include <sstream>

namespace leaven::test {
namespace {

using testing::AllOf;
using testing::StartsWith;

TEST_F(Cli, ARecipeAndItsBytecodeGiveTheSameWalls) {
  const std::string recipe = "'" + (kSourceDir / "samples/materials/bricks.recipe").string() + "'";
  EXPECT_EQ(succeed("leaven " + recipe + " 1 2 3 --size 128 --output color"),
            "bricks-color-1.png\nbricks-color-2.png\nbricks-color-3.png\n");
  succeed("leaven compile " + recipe +
          " -o b.lvb --compress zstd && leaven render b.lvb 1..3 --size 128 -o new/folder --threads 8 --simd none");
  for (const std::string name : {"bricks-color-1.png", "bricks-color-2.png", "bricks-color-3.png"})
    EXPECT_EQ(png("new/folder/" + name).pixels, png(name).pixels);
  EXPECT_NE(png("bricks-color-1.png").pixels, png("bricks-color-2.png").pixels);
}

TEST_F(Cli, PngsHoldWhatTheRuntimeGives) {
  const std::string recipe = texture(
      "size 67x35\nout grey = noise()\nout opaque = rgb(u, v, u.random())\nout clear = rgb(noise(), v.random(), 1, "
      "circle())");
  write("t.recipe", recipe);
  const Pack pack(compile(recipe));
  for (const int depth : {8, 16}) {
    succeed("leaven t.recipe --depth " + std::to_string(depth));
    for (const auto& [output, channels, format] : {std::tuple("grey", 1, LEAVEN_FORMAT_GREY8),
                                                   {"opaque", 3, LEAVEN_FORMAT_RGB8},
                                                   {"clear", 4, LEAVEN_FORMAT_RGBA8}}) {
      Bytecode expected(size_t{67} * 35 * channels * depth / 8);
      const leaven_target target = {pack.find_output(0, output),
                                    leaven_format(format + (depth == 16 ? LEAVEN_FORMAT_RGBA16 : 0)), expected.data()};
      Context().expand(pack, {0, 0, 0, 0, &target, 1});
      EXPECT_THAT(png(std::string("t-") + output + "-0.png"), testing::FieldsAre(67, 35, channels, depth, expected));
    }
  }
}

TEST_F(Cli, SeedsAreWhole64BitIntegers) {
  const std::string flat = "leaven a.recipe --output color --name '{seed}' ";
  EXPECT_EQ(succeed(flat + "-2..1 007"), "-2.png\n-1.png\n0.png\n1.png\n7.png\n");
  succeed(flat + "18446744073709551614..18446744073709551615 -9223372036854775808");
  EXPECT_EQ(png("-1.png").pixels, png("18446744073709551615.png").pixels);
  EXPECT_NE(png("18446744073709551614.png").pixels, png("18446744073709551615.png").pixels);
  EXPECT_EQ(succeed(R"(printf '\357\273\2775\r\n\n8..9 3' | )" + flat + "1 - 2"),
            "1.png\n5.png\n8.png\n9.png\n3.png\n2.png\n");
  for (const char* bad : {"1.5", "18446744073709551616", "-9223372036854775809", "x", "1.."})
    expect_refusal(flat + bad, 2, "is not a seed");
  expect_refusal(flat + "5..1", 2, "runs backward");
  expect_refusal("echo nine | " + flat + "-", 1, "on standard input");
}

TEST_F(Cli, EachLineArrivesWhileInputIsStillOpen) {
  EXPECT_EQ(succeed("mkfifo lines; (echo 4; head -n 1 lines >first) | timeout 20 leaven a.recipe - --output flat "
                    ">lines; cat first"),
            "a-flat-4.png\n");
}

TEST_F(Cli, JsonDescribesEachFile) {
  const auto line = nlohmann::json::parse(
      succeed(R"(leaven a.recipe -7 --json --output flat --size 2x1 -o 'q"\z' --set level=100%)"));
  const nlohmann::json expected = {{"path", "q\"\\z/a-flat--7.png"},
                                   {"asset", "a"},
                                   {"output", "flat"},
                                   {"seed", "-7"},
                                   {"width", 2},
                                   {"height", 1},
                                   {"channels", 1},
                                   {"depth", 8},
                                   {"hash", "0a99c907b6f64763"}};  // FNV-1a of ff ff
  EXPECT_EQ(line, expected);
}

TEST_F(Cli, FlagsChooseSizeAndParams) {
  succeed("leaven a.recipe --size 20 --set level=0.2 --set 'tint=#0000FF'");
  EXPECT_THAT(png("a-flat-0.png"), testing::FieldsAre(20, 10, 1, 8, testing::Each(51)));
  EXPECT_EQ(png("a-color-0.png").pixels[0], 0);
  expect_refusal("leaven a.recipe --set levle=1", 1, "did you mean `level`?");
  expect_refusal("leaven a.recipe --set level=2", 1, "from 0 to 1");
  expect_refusal("leaven a.recipe --set level=0,5", 1, "decimal comma");
  expect_refusal("leaven a.recipe --set tint=1", 1, "takes a colour");
  expect_refusal("leaven a.recipe --asset b", 1, "has no asset `b`");
  expect_refusal("leaven a.recipe --output colour", 1, "did you mean `color`?");
  expect_refusal("leaven a.recipe --size 16385", 2, "from 1 to 16384");
  expect_refusal("leaven a.recipe 1 2 --name '{output}.png'", 2, "one name");
  expect_refusal("leaven a.recipe --name '{sead}'", 2, "the fields are");
  expect_refusal("leaven a.recipe --output flat -o a.png", 2, "write --name a.png");
  expect_refusal("leaven a.recipe --name '{output}.jpg'", 2, "end it with .png");
  expect_refusal("leaven a.recipe --seed 3", 2, "seeds follow the path");
  expect_refusal("leaven tiles a.recipe -o t --seed 3", 2, "seeds follow the path");
  expect_refusal("leaven check a.recipe --seeds 3", 2, "--seed-count");
  expect_refusal("leaven a.recipe --threads 1.5", 2, "--threads takes a whole number from 1 to 256, not `1.5`");
  expect_refusal("leaven variety a.recipe --min-distance nan", 2, "takes a number from 0.01 to 50");
  expect_refusal("leaven a.recipe --format bmp", 2, "--format takes one of png, tga");
  expect_refusal("leaven keep a.recipe -o k.recipe --asset a --asset b", 2, "one --asset");
  expect_refusal("leaven compile a.recipe -o a.RECIPE", 2, "a.RECIPE");
  expect_refusal("leaven a.recipe --sise 4", 2, "--sise");
  expect_refusal("leaven rendr a.recipe", 2, "did you mean `render`?");
  expect_refusal("leaven a.recipe --size 2048 --max-memory 1", 1, "--max-memory");
  expect_refusal("leaven a.recipe --max-work 1", 1, "--max-work");
}

TEST_F(Cli, BadFilesGetOneMessage) {
  write("bad.recipe", texture("out g = nosie()"));
  write("never.recipe", texture("x = 0..1\nrequire x > 2\nout x"));
  succeed(
      "leaven compile a.recipe -o a.lvb && head -c 20 a.lvb >cut.lvb && : >empty.lvb && : >empty.recipe && leaven "
      "compile never.recipe -o never.lvb");
  expect_refusal("leaven bad.recipe", 1, "bad.recipe:2:9: error: unknown function `nosie`");
  expect_refusal("leaven missing.recipe", 1, "cannot read missing.recipe");
  expect_refusal("leaven cut.lvb", 1, "truncated or altered");
  expect_refusal("leaven empty.lvb", 1, "not Leaven bytecode");
  expect_refusal("leaven empty.recipe", 1, "no asset");
  expect_refusal("leaven render .", 1, "cannot read");
  expect_refusal("leaven compile a.lvb -o b.lvb", 1, "is bytecode");
  expect_refusal("leaven compile a.recipe ./a.recipe bad.recipe -o b.lvb", 1, "nosie");
  expect_refusal("leaven never.recipe -5..100000", 1,
                 "never.recipe:3:1: error: `t`, seed -5: `require x > 2` still fails after 1000 attempts");
  expect_refusal("leaven never.lvb 3", 1, "seed 3: `require` still fails");
  EXPECT_FALSE(exists("b.lvb"));
}

TEST_F(Cli, AFailedWriteDamagesNothing) {
  write("a-color-0.png", "earlier");
  expect_refusal("ulimit -f 1; leaven a.recipe --size 512 --output color", 1, "cannot write a-color-0.png");
  EXPECT_EQ(read("a-color-0.png"), "earlier");
  EXPECT_EQ(succeed("ls -A | grep -c tmp || true"), "0\n");
  expect_refusal("leaven a.recipe 1..9 -o a.recipe/pictures", 1, "cannot make the folder");
  expect_refusal("leaven compile a.recipe -o /dev/full", 1, "No space left");
  expect_refusal("leaven a.recipe >/dev/full", 1, "standard output");
  expect_refusal("cp a.recipe a.txt; leaven compile a.txt -o a.txt", 1, "destroy an input");
  expect_refusal("leaven sheet a.recipe -o a.recipe", 1, "destroy an input");
}

TEST_F(Cli, CompilePacksRecipesAndListsWhatItRead) {
  write("my parts/b$.recipe", "import \"../a\"\ntexture b { out g = a.flat }");
  write("c.recipe", "texture c { out g = 1 }");
  succeed("leaven compile 'my parts/b$.recipe' c.recipe -o p.lvb --depfile p.d");
  EXPECT_EQ(read("p.d"), "p.lvb: my\\ parts/b$$.recipe my\\ parts/../a.recipe c.recipe\n");
  EXPECT_EQ(succeed("leaven p.lvb --size 2"), "b-g-0.png\nc-g-0.png\n");
  expect_refusal("cp c.recipe d.recipe; leaven compile c.recipe d.recipe -o p.lvb", 1,
                 "already has an asset called `c`");
}

TEST_F(Cli, ASheetHoldsEachSeedOverItsLabel) {
  write("a.recipe", "texture a { size 80x40; out color = #ff0000 * noise() }");
  succeed("leaven sheet a.recipe 1..5 --columns 3 --size 40 -o s.png && leaven a.recipe 5 --size 40");
  const Png sheet = png("s.png");
  ASSERT_THAT(sheet, testing::FieldsAre(152, 88, 3, 8, testing::_));
  const auto at = [&](ptrdiff_t x, ptrdiff_t y) { return sheet.pixels.begin() + 3 * (y * 152 + x); };
  EXPECT_TRUE(std::equal(at(56, 48), at(96, 48), png("a-color-5.png").pixels.begin()));
  EXPECT_GT(std::count(at(0, 69), at(0, 80), 220), 30) << "ink";
  expect_refusal("leaven sheet a.recipe 1..9999 --size 512 -o s.png", 1, "over the limit");
}

TEST_F(Cli, CheckReportsConstraintsThatFailOrRarelyHold) {
  write("rare.recipe", texture("x = 0..1\ny = 0..1\nrequire x < 0.03\nrequire y < 0.5\nout g = x"));
  write("some.recipe", texture("x = 0..1\nrequire x < 0.002\nout x"));
  write("library.recipe", "fn f(x) { x }");
  EXPECT_THAT(succeed("leaven check a.recipe library.recipe"),
              AllOf(StartsWith("a.recipe: ok"), HasSubstr("library.recipe: ok")));
  const Result rare = run("leaven check rare.recipe");
  EXPECT_EQ(rare.status, 0);
  EXPECT_THAT(rare.err,
              AllOf(StartsWith("rare.recipe:4:1: warning: this `require` rarely holds"), Not(HasSubstr("y < 0.5"))));
  expect_refusal("leaven check some.recipe", 1, "failed for 10 of the first");
}

TEST_F(Cli, FmtRewritesOnlyWhatNeedsIt) {
  const std::string untidy = "// kept\ntexture t {\nout g=noise( )\n}\n";
  const std::string tidy = "// kept\ntexture t {\n  out g = noise()\n}\n";
  write("untidy.recipe", untidy);
  write("tidy.recipe", tidy);
  EXPECT_THAT(run("leaven fmt --check tidy.recipe untidy.recipe"), testing::FieldsAre(1, "untidy.recipe\n", ""));
  EXPECT_THAT(run("leaven fmt --check - <untidy.recipe"), testing::FieldsAre(1, "<stdin>\n", ""));
  EXPECT_EQ(succeed("cat untidy.recipe | leaven fmt -"), tidy);
  EXPECT_EQ(read("untidy.recipe"), untidy);

  EXPECT_EQ(succeed("chmod 600 untidy.recipe; ln -s untidy.recipe link; leaven fmt tidy.recipe link"), "link\n");
  EXPECT_EQ(read("untidy.recipe"), tidy);
  EXPECT_EQ(succeed("stat -c %a untidy.recipe; leaven fmt --check link"), "600\n");

  write("windows.recipe", "\xEF\xBB\xBFx=1\r\ny = 2\r\n");
  succeed("leaven fmt windows.recipe && leaven fmt --check windows.recipe");
  EXPECT_EQ(read("windows.recipe"), "\xEF\xBB\xBFx = 1\r\ny = 2\r\n");
}

TEST_F(Cli, FmtLeavesABrokenFileAndGoesOn) {
  write("broken.recipe", "x  =  1 +* 2\n");
  write("next.recipe", "x=1");
  EXPECT_THAT(run("leaven fmt broken.recipe next.recipe"),
              testing::FieldsAre(1, "next.recipe\n", StartsWith("broken.recipe:1:")));
  EXPECT_EQ(read("broken.recipe"), "x  =  1 +* 2\n");
  expect_refusal("leaven fmt - <broken.recipe", 1, "<stdin>:1:");
  expect_refusal("leaven fmt missing.recipe", 1, "cannot read missing.recipe");
  expect_refusal("leaven compile a.recipe -o a.lvb >/dev/null; leaven fmt a.lvb", 1, "is bytecode");
  expect_refusal("leaven fmt - a.recipe", 2, "stand alone");
  write("long.recipe", std::string(compiler::kMaxSourceBytes + 1, ' ') + "x = 1");
  expect_refusal("leaven fmt long.recipe", 1, "over the limit");
}

TEST_F(Cli, InspectAccountsForEveryByte) {
  const std::string report =
      succeed("leaven compile a.recipe -o a.lvb --compress plain >/dev/null; leaven inspect a.recipe");
  std::istringstream rows(report.substr(report.find('\n', report.find("Bytes per statement")) + 1));
  size_t total = 0;
  for (std::string row; std::getline(rows, row) && !row.empty();) total += std::stoul(row);
  EXPECT_EQ(total, read("a.lvb").size());
  EXPECT_THAT(report, AllOf(HasSubstr("param level in 0..1"), HasSubstr("noise @"),
                            testing::ContainsRegex("ms  noise +a.recipe:3")));
  EXPECT_THAT(succeed("leaven inspect a.lvb"), HasSubstr("texture a, 8x4, out color, flat"));
}

TEST_F(Cli, HelpAndTheManualComeFromTheManifest) {
  EXPECT_THAT(succeed("leaven help noise"), AllOf(StartsWith("noise(cells, octaves"), HasSubstr("1 to 12; default 1")));
  EXPECT_THAT(succeed("leaven help animation"), AllOf(HasSubstr("frames: 8"), HasSubstr("is playing")));
  EXPECT_THAT(succeed("leaven help zigzag"), HasSubstr("triangle wave"));
  EXPECT_THAT(succeed("leaven help render"), AllOf(HasSubstr("--json"), HasSubstr("\nrender(")));
  EXPECT_THAT(succeed("leaven render --help"), AllOf(HasSubstr("--json"), testing::Not(HasSubstr("\nrender("))));
  EXPECT_THAT(succeed("leaven help int"), HasSubstr("whole"));
  expect_refusal("leaven help simulat", 1, "did you mean `simulate`?");
  expect_refusal("leaven help noise --man", 2, "excludes");
  expect_refusal("leaven help blurr", 1, "did you mean `blur`?");
  EXPECT_EQ(succeed("leaven help --markdown"), read_file(kSourceDir / "docs/operators.md", 1 << 20))
      << "run ./dev docs";
}

TEST_F(Cli, ProgressShowsOnATerminalOnly) {
  EXPECT_THAT(succeed("TERM=xterm script -qec 'leaven a.recipe 1..4' /dev/null"), HasSubstr("] 4/4 seeds"));
}

TEST_F(Cli, TheCExampleGivesTheSamePixels) {
  const std::string ppm =
      succeed("leaven compile a.recipe -o a.lvb >/dev/null; leaven a.lvb 7 >/dev/null; leaven-minimal a.lvb 7");
  const Bytecode pixels = png("a-color-7.png").pixels;
  EXPECT_EQ(ppm, "P6 8 4 255\n" + std::string(pixels.begin(), pixels.end()));
}

TEST(Docs, TheirRecipesCompileAndExpand) {
  for (const char* page : {"README.md", "docs/language.md", "docs/tutorial.md", "docs/bytecode.md", "docs/exporting.md",
                           "docs/keeping.md", "docs/quilting.md", "docs/tiles.md"}) {
    const std::string text = read_file(kSourceDir / page, 1 << 20);
    int found = 0;
    for (size_t at = 0; (at = text.find("```recipe\n", at)) != std::string::npos; ++found) {
      at += sizeof "```recipe";
      const std::string recipe = text.substr(at, text.find("```", at) - at);
      EXPECT_EQ(diagnostics_of(recipe), "") << page;
      EXPECT_STREQ(error_of(compile(recipe)).message, "") << recipe;
    }
    EXPECT_GT(found, 0) << page;
  }
}

}  // namespace
}  // namespace leaven::test
