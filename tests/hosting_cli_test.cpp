// The commands that other programs run: `embed`, `serve`, and `render` in batches.
#include "tests/support/cli_fixture.hpp"

#include <nlohmann/json.hpp>

namespace leaven::test {
namespace {

class Hosting : public Cli {
 protected:
  // The pixels are left in the file `shared`.
  [[nodiscard]] std::vector<nlohmann::json> served(const std::string& requests) const {
    write("requests", requests);
    std::istringstream lines(succeed("leaven serve --fd 3 --max-memory 1 3<>shared <requests"));
    std::vector<nlohmann::json> answers;
    for (std::string line; std::getline(lines, line);) answers.push_back(nlohmann::json::parse(line));
    return answers;
  }

  [[nodiscard]] std::string pixels_of(const nlohmann::json& image) const {
    return read("shared").substr(image["offset"], image["size"]);
  }
};

TEST_F(Hosting, EmbedListsTheIdsAndOnlyTheOperatorsThatAreUsed) {
  write("b.recipe",
        "sprite b { animation go(frames: 2); export n = 3; out g = if chance(0.5) { repeat 2 { u.blur(0.1) }[0] } else "
        "{ 0 } }");
  EXPECT_EQ(succeed("leaven embed a.recipe b.recipe -o gen/art.c --depfile art.d"), "gen/art.c\ngen/art.h\n");
  for (const char* id : {"art_asset_b = 1", "art_output_a_flat = 1", "art_animation_b_go = 0", "art_export_b_n = 0"})
    EXPECT_THAT(read("gen/art.h"), HasSubstr(id));
  EXPECT_EQ(succeed("sed -n 's/ *&leaven_operator_//p' gen/art.c | tr -d '\\n'"), "blur,chance,multiply,noise,u,");
  EXPECT_EQ(read("art.d"), "gen/art.c: a.recipe b.recipe\n");

  succeed(
      "leaven compile a.recipe b.recipe --compress zstd -o both.lvb && leaven embed both.lvb -o again.c --name art");
  EXPECT_EQ(read("again.c"), read("gen/art.c"));
}

TEST_F(Hosting, EmbedRefusesNamesThatCCannotTakeAndFilesThatAreNotItsOwn) {
  expect_refusal("leaven embed a.recipe -o my-art.c", 2, "--name");
  expect_refusal("leaven embed a.recipe -o art.c --name 'x; y'", 2, "cannot start the names");
  expect_refusal("leaven embed a.recipe -o art.lvb", 2, ".c or .cpp");
  write("clash.recipe", "texture a_b { out c = 1 }\ntexture a { out b_c = 1 }");
  expect_refusal("leaven embed clash.recipe -o art.c", 1, "art_output_a_b_c");
  write("game.h", "int mine;");
  expect_refusal("leaven embed a.recipe -o game.c", 1, "would be lost");
  EXPECT_EQ(read("game.h"), "int mine;");
  EXPECT_FALSE(exists("game.c"));
  succeed("leaven embed a.recipe -o art.c && leaven embed a.recipe -o art.c");
}

TEST(Embedding, APackThatNeedsAnOperatorOutsideItsTableIsRefused) {
  const Bytecode bytecode = compile(texture("out g = noise()"));
  leaven_error error;
  EXPECT_EQ(leaven_load_with(bytecode.data(), bytecode.size(), nullptr, 0, nullptr, &error), nullptr);
  EXPECT_EQ(error.status, LEAVEN_UNSUPPORTED);
}

TEST_F(Hosting, ServeGivesThePixelsThatRenderWrites) {
  const auto answers = served(
      R"({"id": "x", "path": "a.recipe", "seeds": [18446744073709551615, "2..3"], "size": [5, 3], "params": {"level": 0.1, "tint": "#08f"}})"
      "\r\n\n"
      R"({"path": "a.recipe", "seeds": -1, "output": "flat", "depth": 32, "params": {"level": 1e-7}, "keep": true})");
  ASSERT_EQ(answers.size(), 2);
  EXPECT_EQ(answers[0]["id"], "x");
  ASSERT_EQ(answers[0]["images"].size(), 6) << answers[0];
  succeed("leaven a.recipe 18446744073709551615 2 3 --size 5x3 --set level=0.1 --set 'tint=#08f' --format raw");
  for (const nlohmann::json& image : answers[0]["images"])
    EXPECT_EQ(pixels_of(image), read("a-" + std::string(image["output"]) + '-' + std::string(image["seed"]) + ".raw"));
  float level = 0;
  std::memcpy(&level, pixels_of(answers[1].at("images")[0]).data(), sizeof level);
  EXPECT_EQ(level, 1e-7F);
}

TEST_F(Hosting, ServeGivesFramesAndExports) {
  write("b.recipe", "sprite b { size 4; animation go(frames: 3, mode: once); export at = progress; out g = progress }");
  const nlohmann::json images = served(R"({"path": "b.recipe", "frame": "1..2"})").at(0).at("images");
  ASSERT_EQ(images.size(), 2);
  EXPECT_EQ(images[0]["frame"], 1);
  EXPECT_EQ(images[0]["exports"]["at"], 0.5);
  EXPECT_EQ(pixels_of(images[1]), std::string(16, '\xFF'));
}

TEST_F(Hosting, ServeAnswersEachBadRequestWithAnErrorAndGoesOn) {
  write("broken.recipe", "texture t { out g = nois() }");
  write("never.recipe", "texture t { x = 0..1; require x > 2; out g = x }");
  succeed("mkfifo pipe");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"hello \xFF", "not JSON"},
      {"[1]", "is an object"},
      {repeated("[", 100000) + repeated("]", 100000), "is an object"},
      {R"({"id": [1]})", "`id`"},
      {"{}", "no `path`"},
      {R"({"path": "nowhere.recipe"})", "nowhere.recipe"},
      {R"({"path": "pipe"})", "not a regular file"},
      {R"({"path": "a.recipe\u0000x"})", "null character"},
      {R"({"path": "broken.recipe"})", "broken.recipe:1:21: error"},
      {R"({"path": "never.recipe"})", "1000 attempts"},
      {R"({"path": "a.recipe", "seed": 1})", "`seeds`"},
      {R"({"path": "a.recipe", "seeds": 1.5})", "whole numbers"},
      {R"({"path": "a.recipe", "seeds": 18446744073709551616})", "whole numbers"},
      {R"({"path": "a.recipe", "seeds": "-"})", "no seed"},
      {R"({"path": "a.recipe", "seeds": "0..9999999999999"})", "memory budget"},
      {R"({"path": "a.recipe", "size": 0})", "from 1 to"},
      {R"({"path": "a.recipe", "depth": 12})", "8, 16 or 32"},
      {R"({"path": "a.recipe", "params": {"level": 7}})", "from 0 to 1"}};
  std::string requests;
  for (const auto& one : cases) requests += one.first + '\n';
  const auto answers = served(requests + R"({"id": 9, "path": "a.recipe"})");
  ASSERT_EQ(answers.size(), cases.size() + 1);
  for (size_t i = 0; i < cases.size(); ++i) EXPECT_THAT(answers[i].value("error", ""), HasSubstr(cases[i].second));
  EXPECT_EQ(answers.back()["images"].size(), 2);
  expect_refusal("leaven serve --fd 9", 2, "not a file");
}

TEST_F(Hosting, ServeSeesAChangedImportAndLeavesNothingWhenItIsKilled) {
  write("level.recipe", "level = 0");
  write("b.recipe", "import \"level.recipe\"\ntexture b { size 2; out g = level }");
  write("host.sh", R"sh(
    mkdir temporary
    coproc { TMPDIR=temporary exec leaven serve; }
    server=$COPROC_PID
    ask() { echo '{"path": "b.recipe"}' >&"${COPROC[1]}"; read -r answer <&"${COPROC[0]}"; }
    ask
    file=$(sed 's/.*"file":"\([^"]*\)".*/\1/' <<<"$answer")
    od -An -tu1 -N1 "$file"
    echo 'level = 1' >level.recipe
    ask
    od -An -tu1 -N1 "$file"
    kill -KILL "$server"
    wait
    [ ! -e "$file" ] && ls -A temporary)sh");
  EXPECT_EQ(succeed("bash host.sh 2>/dev/null"), "   0\n 255\n");
}

TEST_F(Hosting, ServeStopsWorkWhenItsHostHasGone) {
  write("slow.recipe", "texture t { size 512; g = u; repeat 200 { g = g.blur(0.01) + noise() }; out g }");
  succeed(
      R"(echo '{"path": "slow.recipe", "seeds": "1..2000"}' | { timeout 60 leaven serve; echo $? >status; } | true)");
  EXPECT_EQ(read("status"), "1\n");
}

TEST_F(Hosting, SplitRangesAndRerunsGiveTheFilesOfOneRun) {
  succeed("leaven a.recipe 1..9 -o whole --threads 1");
  succeed("printf '1..2\\n3..6\\n' | xargs -P 2 -n 1 leaven a.recipe -o parts && rm parts/a-flat-4.png");
  EXPECT_EQ(succeed("leaven a.recipe 1..7 -o parts --skip-existing"),
            "parts/a-flat-4.png\nparts/a-color-7.png\nparts/a-flat-7.png\n");
  succeed("leaven a.recipe 1..9 -o parts --skip-existing && diff -r whole parts");
}

TEST_F(Hosting, BashCompletesCommandsFlagsAndChoices) {
  write("try.sh", R"sh(
    source <(leaven help --completions bash)
    offer() { COMP_WORDS=(leaven "$@"); COMP_CWORD=$#; _leaven; echo "${COMPREPLY[*]}"; }
    offer em; offer tiles --cor; offer a.recipe --format k; offer render a.rec)sh");
  EXPECT_EQ(succeed("bash try.sh"), "embed\n--corners\nktx2\n\n");
}

}  // namespace
}  // namespace leaven::test
