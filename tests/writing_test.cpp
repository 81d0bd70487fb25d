// What the commands write survives a full disk and a kill, and no name breaks out of its folder or its format.
#include "formats/container.hpp"
#include "tests/support/cli_fixture.hpp"

#include <nlohmann/json.hpp>

#include <cstring>
#include <list>

namespace leaven::test {
namespace {

class Writing : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    write("all.recipe",
          "sprite s { size 64; animation go(frames: 2); out color = noise(16) * #f84; out flat = 1 }\n"
          "mesh m { out mesh = sphere().material(solid_noise(9)) }\n"
          "crowd c { arena(9, 9); group g(30) { wander() } }\n"
          "texture t { size 32; out color = noise(8) * #f84 * (0.5..1) }\n");
  }

  // Hidden ones too.
  [[nodiscard]] std::map<std::string, std::string> files_in(const std::string& folder) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(path_of(folder))) {
      if (entry.is_regular_file()) files[entry.path().lexically_relative(path_of(folder))] = read_file(entry, 1 << 26);
    }
    return files;
  }

  // Standard error goes through a pipe, which the limit on files does not reach.
  [[nodiscard]] std::string with_room_for(size_t blocks, const std::string& command) const {
    return run("(ulimit -f " + std::to_string(blocks) + "; " + command + " >/dev/null; echo status $?) 2>&1 | cat").out;
  }
};

// There is room for all but the largest file, so a command that replaced each in turn would leave a mixed set.
TEST_F(Writing, AFullDiskLeavesEveryEarlierFileAndNoOther) {
  succeed("leaven all.recipe --asset t -o in && leaven keep all.recipe --asset t -o k.recipe");
  for (const std::string command :
       {"compile all.recipe -o out/p.lvb", "compile all.recipe -o out/p.lvb --depfile out/p.d",
        "embed all.recipe -o out/art.c --depfile out/art.d", "render all.recipe --asset t -o out",
        "sheet all.recipe --asset t -o out/s.png", "atlas all.recipe --asset s -o out", "tiles all.recipe -o out",
        "export all.recipe -o out/m.obj --size 32", "export all.recipe -o out/m.glb --size 32",
        "simulate all.recipe --to 1s -o out/c.csv", "keep all.recipe --asset t -o out/k.recipe",
        "breed k.recipe k.recipe -o out/b.recipe", "variety all.recipe --asset t --count 4 -o out/v.png",
        "gallery a.recipe -o out --size 32",
        "fit in/t-color-0.png -o out/f.recipe --effort 1 --mode shapes --bytes 80"}) {
    SCOPED_TRACE(command);
    ASSERT_EQ(run("rm -rf out; leaven " + command).status, 0);
    size_t largest = 0;
    for (const auto& [name, bytes] : files_in("out")) {
      largest = std::max(largest, bytes.size());
      write("out/" + name, bytes + "\n");
    }
    const auto earlier = files_in("out");
    const std::string report = with_room_for((largest - 1) / 512, "leaven " + command);
    EXPECT_THAT(report, testing::AllOf(HasSubstr("cannot write"), HasSubstr("status 1")));
    EXPECT_TRUE(files_in("out") == earlier);
  }
}

TEST_F(Writing, FormattingOnAFullDiskLeavesTheRecipe) {
  write("out/r.recipe", "x=1");
  EXPECT_THAT(with_room_for(0, "leaven fmt out/r.recipe"), HasSubstr("cannot write"));
  EXPECT_THAT(files_in("out"), testing::ElementsAre(testing::Pair("r.recipe", "x=1")));
}

TEST_F(Writing, MoreFilesThanCanBeHeldOpenAreStagedTogether) {
  std::list<StagedFile> files;
  for (int i = 0; i < 300; ++i) files.emplace_back(path_of("out/" + std::to_string(i)), bytes_of("new"));
  EXPECT_FALSE(exists("out/0") || exists("out/299"));
  for (StagedFile& file : files) file.commit();
  EXPECT_THAT(files_in("out"), testing::AllOf(testing::SizeIs(300), testing::Each(testing::Pair(testing::_, "new"))));
}

#if defined(__linux__)
TEST_F(Writing, AKillInTheMiddleOfAFileLeavesTheEarlierOneAndNoOther) {
  write("out/c.csv", "earlier");
  succeed(
      "exec 2>/dev/null; leaven simulate all.recipe --to 100000s -o out/c.csv & "
      "until ls -l /proc/$!/fd | grep -q /out/; do kill -0 $! || exit 1; sleep 0.01; done; kill -9 $!; wait $!; [ $? = "
      "137 ]");
  EXPECT_THAT(files_in("out"), testing::ElementsAre(testing::Pair("c.csv", "earlier")));
}
#endif

TEST(Names, InAnAlteredPackAreIdentifiersOrAreRefused) {
  const Bytecode payload = compilation_of({{"t.recipe", R"(param aQa = 1
    sprite bQb { animation cQc(frames: 1); export dQd = choose { eQe, f }; out gQg = aQa }
    crowd hQh { arena(9, 9); target iQi = [1, 1]; group jQj { member kQk { halt() }; trigger lQl { halt() } } })"}})
                               ->linked()
                               .payload.bytes;
  int names = 0;
  for (size_t at = 1; at + 1 < payload.size(); ++at) {
    if (payload[at] != 'Q' || payload[at + 1] != (payload[at - 1] | 0x80)) continue;
    ++names;
    for (uint8_t letter = 0; letter < 0x80; ++letter) {
      Bytecode altered = payload;
      altered[at] = letter;
      EXPECT_EQ(bool(Pack(compiler::make_pack(altered, compiler::Compression::Plain))), is_name_part(char(letter)))
          << payload[at - 1] << ' ' << int{letter};
    }
  }
  EXPECT_EQ(names, 11);
}

// A part's name is a list of numbers, so the loader cannot check it.
TEST_F(Writing, NoNameOfAPartBreaksOutOfAMeshFile) {
  write("p.recipe", R"(mesh m { out mesh = cube().material(solid_noise()).named("../@v 9 #@@@") })");
  succeed("leaven compile p.recipe --compress plain -o p.lvb");
  std::string pack = read("p.lvb");
  pack.replace(pack.find("../@v 9 #@@@"), 12, "../\nv 9 #\"\xFF\\");
  seal(reinterpret_cast<uint8_t*>(pack.data()), pack.size(), PayloadForm::Plain);
  write("p.lvb", pack);
  succeed("leaven export p.lvb -o deep/out/m.obj --size 16 && leaven export p.lvb -o deep/out/m.glb --size 16");
  EXPECT_THAT(read("deep/out/m.obj"), HasSubstr("\no ../_v_9_____\n"));
  const std::string glb = read("deep/out/m.glb");
  uint32_t length = 0;
  std::memcpy(&length, &glb[12], sizeof length);
  EXPECT_THAT(nlohmann::json::parse(glb.substr(20, length)).dump(), HasSubstr(R"("name":"../_v 9 #\"_\\")"));
  EXPECT_THAT(files_in("deep"), testing::Each(testing::Key(testing::StartsWith("out/m"))));
}

TEST_F(Writing, NoNameOfAFileBreaksOutOfAFormat) {
  const std::string name = "=\"<b>&\\\n*\xFF,#";
  const auto with_name = [&](const std::string& script) { return run("N='" + name + "'; " + script); };
  write(name + ".recipe", read("all.recipe"));
  for (const std::string script :
       {R"(leaven "$N.recipe" --asset t -o "$N" --json)",
        R"(leaven atlas "$N.recipe" --asset s -o "$N" --json | head -1)",
        R"(leaven fit "$N/t-color-0.png" -o f.recipe --effort 1 --mode shapes --bytes 80 --json)"})
    EXPECT_TRUE(nlohmann::json::accept(with_name(script).out)) << script;

  ASSERT_EQ(with_name(R"(leaven export all.recipe -o "obj/$N.obj" --size 16)").status, 0);
  EXPECT_THAT(read("obj/" + name + ".obj"), HasSubstr("\nmtllib =_<b>&__*\xFF,_.mtl\n"));
  ASSERT_EQ(with_name(R"(cp a.recipe "$N.recipe"; leaven gallery "$N.recipe" -o g --name g.html --size 8)").status, 0);
  EXPECT_THAT(read("g/g.html"), HasSubstr(">=&#34;&#60;b&#62;&#38;"));
  EXPECT_THAT(read("g/g.html"), HasSubstr("=\"../%3D%22%3Cb%3E%26%5C%0A"));
  succeed("leaven embed a.recipe -o plain/art.c");
  ASSERT_EQ(with_name(R"(leaven embed "$N.recipe" -o "c/$N.c" --name art)").status, 0);
  EXPECT_EQ(read("c/" + name + ".c"), read("plain/art.c"));

  ASSERT_EQ(
      with_name(
          R"(mkdir in; cp "$N/t-color-0.png" "in/$N.png"; leaven fit in -o fits --effort 1 --mode shapes --bytes 80)")
          .status,
      0);
  EXPECT_THAT(read("fits/fits.csv"), HasSubstr("=\"\"<b>&\\\n*\xFF,#.png\","));
  EXPECT_EQ(with_name(R"(leaven check "fits/$N.recipe" --seed-count 1)").status, 0);
}

#if defined(__linux__)
TEST_F(Writing, RenderAndServeHoldNoMoreAfterTenThousandSeeds) {
  write("t.recipe", "texture t { size 1; r = 0..1; require r > 0.3; out g = r }");
  write("flat.sh", R"sh(
    mkfifo in out
    ASAN_OPTIONS=quarantine_size_mb=0:thread_local_quarantine_size_kb=0 leaven $1 --threads 1 <in >out &
    exec 3>in 4<out
    for count in 1000 10000; do
      seq $count | sed "$2" >&3 &
      head -n $count <&4 | grep -c '"seed"'
      sed -n 's/^VmHWM:[^0-9]*\([0-9]*\).*/\1/p' /proc/${program:=$(jobs -p | head -1)}/status
    done
    exec 3>&-; wait; rm in out)sh");
  for (const std::string arguments :
       {"'render t.recipe - --json -o pictures' ''", R"(serve 's/.*/{"path": "t.recipe", "seeds": &}/')"}) {
    std::istringstream report(succeed("bash flat.sh " + arguments));
    size_t counts[2] = {};
    size_t peak_kib[2] = {};
    report >> counts[0] >> peak_kib[0] >> counts[1] >> peak_kib[1];
    EXPECT_THAT(counts, testing::ElementsAre(1000, 10000)) << arguments;
    EXPECT_LT(peak_kib[1], peak_kib[0] + 1024) << arguments;
  }
}
#endif

// Make would run what follows a `;` as a command, and an imported file's name is not the user's own.
TEST_F(Writing, ADepfileRefusesANameThatWouldEndItsList) {
  for (const std::string name : {"x;y", "x\ty", "x\ry", "x|y", "x\\"}) {
    write(name, "texture x { out g = 1 }");
    expect_refusal("leaven compile '" + name + "' -o p.lvb --depfile p.d", 1, "a depfile cannot hold");
  }
}

}  // namespace
}  // namespace leaven::test
