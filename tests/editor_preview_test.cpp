#include "tests/support/editing.hpp"
#include "tools/editor/model/samples.hpp"

#include <random>

namespace leaven::test {
namespace {

using editor::Build;
using editor::Painter;

class EditorPreview : public Cli {
 protected:
  [[nodiscard]] Bytecode rendered(const std::string& arguments) const {
    const std::string file = succeed("leaven " + arguments + " --format raw");
    const std::string bytes = read(file.substr(0, file.find('\n')));
    return {bytes.begin(), bytes.end()};
  }

  [[nodiscard]] Document copy_of(const std::string& sample) const {
    write("r.recipe", sample_text(sample));
    return Document::open(path_of("r.recipe"));
  }

  static void lock(Session& session, const std::string& name) {
    session.finish();
    for (const editor::Draw& draw : session.draws()) {
      if (draw.held.name == name) session.choose([&](editor::Choices& choices) { choices.lock(draw.held); });
    }
    EXPECT_TRUE(session.choices().is_locked(name)) << name;
  }

  static std::string drawn(Session& session, const std::string& name) {
    session.finish();
    const auto& draws = session.draws();
    const auto found =
        std::find_if(draws.begin(), draws.end(), [&](const editor::Draw& draw) { return draw.held.name == name; });
    return found == draws.end() ? "none" : found->value;
  }
};

TEST_F(EditorPreview, EqualsLeavenRender) {
  for (const char* sample :
       {"materials/bricks.recipe", "materials/pixel_grass.recipe", "sprites/guns.recipe", "meshes/urn.recipe"}) {
    Session session(copy_of(sample));
    session.show_seed(7);
    session.view.width = 288;
    EXPECT_TRUE(previewed(session) == rendered("r.recipe 7 --output color --size 288 --asset " + session.asset()))
        << sample;
  }
  Session session(copy_of("sprites/flame.recipe"));
  session.view.moment.frame = 3;
  EXPECT_TRUE(previewed(session) == rendered("r.recipe 1 --output color --frame 3"));
}

TEST_F(EditorPreview, TheLitViewEqualsTheCommands) {
  Session session(copy_of("materials/rust.recipe"));
  session.view.width = 64;
  session.view.kind = editor::View::Kind::Lit;
  EXPECT_TRUE(previewed(session) == rendered("r.recipe 1 --lit --output lit --size 64"));
  session.view.kind = editor::View::Kind::Sphere;
  EXPECT_TRUE(previewed(session) == rendered("r.recipe 1 --lit --output sphere --size 64"));
}

TEST_F(EditorPreview, AStepIsShownWithTheDrawsThatTheResultHas) {
  const std::string lead = "tint = #f00..#00f\ntexture t {\n  size 24\n  level = 0..1\n  require level > 0.9\n";
  Session session({"", lead + "  unused = noise().blur(0.1 * level).ramp(#000, tint)\n  out color = tint\n}"});
  session.select(&step_named(session.steps(), "t/unused/blur"));
  EXPECT_EQ(previewed(session), expanded(lead + "  out color@unused = noise().blur(0.1 * level)\n}", 1, 24));
  session.select(&step_named(session.steps(), "t/unused"));
  EXPECT_EQ(previewed(session),
            expanded(lead + "  out color@unused = noise().blur(0.1 * level).ramp(#000, tint)\n}", 1, 24));
  EXPECT_GT(std::stod(session.thumbnails().at("t/level").value), 0.9);
  EXPECT_EQ(session.thumbnails().at("tint").value, drawn(session, "tint"));
  session.follows_selection = false;
  EXPECT_EQ(previewed(session), expanded(session.document().text(), 1, 24));
}

TEST_F(EditorPreview, EveryKindOfStepHasAThumbnailAndOneThatFailsSpoilsNoOther) {
  std::string many;
  for (int i = 0; i < 70; ++i) many += "  n" + std::to_string(i) + " = noise()\n";
  Session session(
      {"",
       "mesh t {\n  size 32\n  tints = [#f00, #0f0]\n  piece = box(0, 0, 4, 4)\n  band = abs(y)\n  ball = sphere()\n" +
           many + "  out mesh = ball\n}"});
  session.finish();
  for (const char* key : {"t/tints", "t/piece", "t/ball", "t/n0", "t/n69"}) {
    const Bytecode pixels = pixels_of(session.thumbnails().at(key).image->picture());
    EXPECT_GT(std::set(pixels.begin(), pixels.end()).size(), 1) << key;
  }
  EXPECT_FALSE(session.thumbnails().contains("t/band")) << "a formula of a surface has no picture";
  const Bytecode whole = previewed(session);
  session.select(&step_named(session.steps(), "t/band"));
  EXPECT_EQ(previewed(session), whole);
  EXPECT_FALSE(session.broken());
  session.view.kind = editor::View::Kind::Mesh;
  session.view.width = 32;
  const Bytecode front = previewed(session);
  session.view.pitch = 1.2F;
  EXPECT_TRUE(session.preview().orbits);
  EXPECT_NE(previewed(session), front);
}

TEST_F(EditorPreview, BrokenTextKeepsTheLastGoodPictureAndNamesTheLine) {
  const std::string good = "texture t {\n  size 8\n  out color = noise()\n}";
  Session session({"", good});
  const Bytecode before = previewed(session);
  for (const char* line : {"out color = noise(", "out color = nois()", "x = 0..1; require x > 2; out color = x"}) {
    session.document().set_text(std::string("texture t {\n  size 8\n  ") + line + "\n}");
    EXPECT_EQ(previewed(session), before);
    ASSERT_TRUE(session.broken()) << line;
    EXPECT_EQ(session.problems()[0].line, 3) << line;
  }
  session.document().set_text(good);
  session.finish();
  EXPECT_FALSE(session.broken());
  EXPECT_EQ(session.facts().bytes, compilation_of({{"t", good}})->pack(compiler::Compression::None).size());
  for (const char* text : {"", "fn f(a) { a }", "}{", "keep k = nothing(seed: 1) {}"}) {
    session.document().set_text(text);
    EXPECT_EQ(previewed(session), before) << text;
  }
}

TEST_F(EditorPreview, FollowsAChangedImportOrImage) {
  write("paint.recipe", "tint = #f00");
  write("r.recipe", "import \"paint\"\ntexture t { size 8; out color = tint * image(\"a-color-0.png\").blur(0.1) }");
  succeed("leaven a.recipe");
  Session session(Document::open(path_of("r.recipe")));
  session.finish();
  for (const char* change :
       {"echo 'tint = #f80' >paint.recipe", "leaven a.recipe 1 && mv a-color-1.png a-color-0.png"}) {
    succeed(change);
    session.look_at_files();
    EXPECT_EQ(previewed(session), rendered("r.recipe 1")) << change;
  }
}

TEST_F(EditorPreview, ComesSmallFirstAndStaleWorkStopsThere) {
  for (const bool is_stale : {false, true}) {
    std::vector<uint32_t> widths;
    editor::Previewer::Request request = {{"", "texture t { size 300; out color = noise() }", "t"}};
    editor::Previewer().run(request, std::atomic<bool>(is_stale), [&](const editor::Previewer::News& news) {
      if (news.preview) widths.push_back(news.preview->image->picture().width);
    });
    EXPECT_EQ(widths, is_stale ? std::vector<uint32_t>{256} : (std::vector<uint32_t>{256, 300}));
  }
}

std::vector<Bytecode> all_outputs(Painter& painter, const Build& build, uint32_t width) {
  std::vector<uint32_t> outputs(build.info().output_count);
  std::iota(outputs.begin(), outputs.end(), 0);
  std::vector<Picture> pictures;
  std::vector<Bytecode> all;
  if (painter.run(build) && painter.paint(outputs, width, pictures))
    std::transform(pictures.begin(), pictures.end(), std::back_inserter(all), pixels_of);
  return all;
}

TEST(EditorCache, ACachedRenderEqualsAColdOne) {
  Painter warm(2, true);
  Painter cold(1, false);
  size_t reused = 0;
  for (const editor::Sample& sample : editor::samples()) {
    std::mt19937 random(sample.text.size());
    std::string text(sample.text);
    for (uint64_t edit = 0; edit < sweep(40, 4); ++edit) {
      const Steps steps(text);
      const Build build({"", text, steps.asset("")->title});
      if (!build.ok()) break;
      EXPECT_TRUE(all_outputs(warm, build, 72) == all_outputs(cold, build, 72)) << text;
      reused += warm.cache().reused();
      std::vector<Control> sliders;
      for (const Step* step : steps.asset("")->children)
        flatten_controls(controls_of(steps, built_in_catalog(), *step), sliders);
      std::erase_if(sliders, [](const Control& each) { return each.kind != Control::Kind::Number || !each.given; });
      const Control& slider = sliders[random() % sliders.size()];
      text = editor::applied(text, with_number(text, slider, slider.number * 1.1 + 0.01));
    }
  }
  EXPECT_GT(reused, 500);
}

TEST(EditorCache, SeesThroughTablesAndEveryOperator) {
  Painter warm(1, true);
  Painter cold(1, false);
  const auto check = [&](const editor::Draft& draft) {
    const Build build(draft);
    ASSERT_TRUE(build.ok()) << draft.asset;
    EXPECT_TRUE(all_outputs(warm, build, 40) == all_outputs(cold, build, 40))
        << draft.asset << draft.text.substr(0, 99);
  };
  for (const std::string y : {"2", "7"}) {
    for (const std::string& formula :
         {"path([[0, 0], [1, 0." + y + "]], 0.1)", "part { [0, 0], [30, " + y + "], [0, 30] }.draw()",
          "pixels(\"1" + y + "\").blur(0.1)", "sphere(0." + y + ").render(camera()).color.blur(0.1)"})
      check({"", "sprite s { size 32; out color = " + formula + " }", "s"});
  }
  for (const fs::path& path : recipes_in("samples/operators")) {
    const Steps steps(read_file(path, 1 << 20));
    for (const Step* step : steps.roots()) {
      for (int pass = 0; pass < 2 && step->is_asset(); ++pass) check({path, steps.text(), step->title});
    }
  }
}

TEST(EditorCache, ReusesWhatAnEditLeavesAndStaysFlat) {
  Painter painter(1, true);
  const auto paint = [&](int edit, const std::atomic<bool>* stale = nullptr) {
    const Build build({"",
                       "texture t { out color = cells().border.blur(0.02) * noise(gain: " + decimal(edit / 1000.0) +
                           ", octaves: 2) }",
                       "t"});
    std::vector<Picture> pictures;
    painter.watch(nullptr);
    painter.run(build);
    painter.watch(stale);
    return painter.paint(std::vector<uint32_t>{0}, 64, pictures);
  };
  for (int edit = 1; edit <= 20; ++edit) paint(edit);
  const size_t bytes = painter.cache().bytes();
  EXPECT_EQ(painter.cache().reused(), 1) << "the blur, which stands for the cells too";
  for (int edit = 21; edit <= 200; ++edit) paint(edit);
  EXPECT_EQ(painter.cache().bytes(), bytes);
  const std::atomic<bool> stale = true;
  EXPECT_FALSE(paint(999, &stale));
  EXPECT_TRUE(paint(999));
  EXPECT_EQ(painter.cache().reused(), 1) << "and not the noise that was cancelled";
}

TEST_F(EditorPreview, ALockHoldsItsDrawWhileTheRestRerollAndThroughARename) {
  Session session({"",
                   "texture t {\n  size 16\n  a = 0..1\n  b = 0..1\n  require b > a\n  grain = noise()\n  out color = "
                   "rgb(a, b, grain)\n}"});
  const std::string held = drawn(session, "a");
  lock(session, "a");
  lock(session, "grain");
  ASSERT_TRUE(session.attempt([&] {
    return std::vector{renamed(session.steps(), session.catalog(), step_named(session.steps(), "t/a"), "first")};
  }));
  const Bytecode before = previewed(session);
  std::set<std::string> others;
  for (int roll = 0; roll < 6; ++roll) {
    session.reroll();
    EXPECT_EQ(drawn(session, "a"), held);
    EXPECT_GT(std::stod(drawn(session, "b")), std::stod(held));
    others.insert(drawn(session, "b"));
    const Bytecode now = previewed(session);
    for (size_t blue = 2; blue < now.size(); blue += 4) ASSERT_EQ(now[blue], before[blue]);
  }
  EXPECT_GE(others.size(), 5);
  session.wants_tiles = true;
  session.finish();
  for (const editor::Variant& variant : session.choices().page())
    EXPECT_EQ(variant.held.size(), 2) << "the gallery holds them too";
  session.document().set_text("texture t { size 16; grain = noise(); out color = grain }");
  session.finish();
  EXPECT_THAT(session.dropped(), testing::ElementsAre("a"));
  EXPECT_FALSE(session.broken());
}

TEST_F(EditorPreview, HoldingAnOptionFindsASeedThatAllowsIt) {
  Session session({"", "texture t { size 4; big = chance(0.2); hat = choose { none, crown * big }; out color = hat }"});
  session.hold({"hat", "hat = crown"});
  EXPECT_EQ(drawn(session, "hat"), "crown");
  EXPECT_EQ(drawn(session, "big"), "true");
  session.hold({"big", "big = false"});
  session.finish();
  EXPECT_THAT(session.notice().text, HasSubstr("unlock one"));
}

TEST_F(EditorPreview, TheCommandLineReadsWhatIsKeptAndBred) {
  Session session(copy_of("sprites/potions.recipe"));
  session.choose([](editor::Choices& choices) { choices.keep({9}), choices.keep({4}); });
  session.breed(0.05);
  session.wants_tiles = true;
  session.finish();
  ASSERT_EQ(session.choices().page().size(), editor::kPageSize);
  EXPECT_EQ(session.tiles().size(), editor::kPageSize + 2);
  const editor::Variant child = session.choices().page()[0];
  session.document().undo();
  EXPECT_TRUE(session.choices().page() == editor::Choices().page()) << "a page is one step of the history";
  session.choose([&](editor::Choices& choices) { choices.keep(child), choices.show(child); });
  export_seeds(session.draft(), session.choices().kept(), path_of("out/best.seeds"));
  EXPECT_EQ(succeed("leaven r.recipe - --output color --name '{seed}.png' <out/best.seeds"), "9.png\n4.png\n");
  EXPECT_TRUE(previewed(session) == rendered("out/best_kept.recipe --output color"));
  EXPECT_FALSE(previewed(session) == rendered("r.recipe --output color " + std::to_string(child.seed)));
  succeed("leaven fmt --check out/best_kept.recipe");
}

TEST_F(EditorPreview, ExportsAreTheCommandsFilesAndNeverReplaceTheRecipe) {
  Session session(copy_of("materials/rust.recipe"));
  const editor::Paths pictures = export_pictures(session.draft(), 48, {}, path_of("e.png"));
  succeed("leaven r.recipe 1 --size 48 --name 'c-{output}.png' && leaven compile r.recipe -o c.lvb");
  EXPECT_GE(pictures.size(), 4);
  for (const fs::path& path : pictures)
    EXPECT_TRUE(read(path.filename()) == read("c" + path.filename().string().substr(1))) << path;
  export_bytecode(session.draft(), path_of("e.lvb"));
  EXPECT_TRUE(read("e.lvb") == read("c.lvb"));
  EXPECT_THROW(export_kept(session.draft(), path_of("r.recipe")), Failure);
  EXPECT_EQ(read("r.recipe"), session.document().text());
  write("m.recipe", "mesh m { animation spin(frames: 3); out mesh = cube(0.5..1).pose(yaw: progress) }");
  export_mesh(Session(Document::open(path_of("m.recipe"))).draft(), path_of("e.glb"));
  succeed("leaven export m.recipe 1 -o c.glb");
  EXPECT_TRUE(read("e.glb") == read("c.glb"));
}

TEST_F(EditorPreview, ACrowdPlaysRewindsAndStartsFromHereAsSimulateDoes) {
  Session session(copy_of("crowds/flock.recipe"));
  session.finish();
  const auto state_at = [&](double seconds) {
    session.rehearsal()->go_to(seconds, 1e6);
    const editor::Snapshot bytes = session.rehearsal()->snapshot();
    return std::string(bytes->begin(), bytes->end());
  };
  succeed(
      "leaven simulate r.recipe 1 --to 1s -o one.snapshot && leaven simulate r.recipe 1 --start one.snapshot --to 2s "
      "-o later.snapshot");
  state_at(2);
  EXPECT_TRUE(state_at(1) == read("one.snapshot"));
  EXPECT_FALSE(session.rehearsal()->trail().empty());
  session.choose([&](editor::Choices& choices) { choices.start = session.rehearsal()->snapshot(); });
  session.finish();
  EXPECT_EQ(session.rehearsal()->seconds(), 0);
  EXPECT_TRUE(state_at(2) == read("later.snapshot"));
}

TEST(EditorSamples, AllCompileAlone) {
  EXPECT_GT(editor::samples().size(), 40);
  for (const editor::Sample& sample : editor::samples())
    EXPECT_EQ(diagnostics_of(std::string(sample.text)), "") << sample.name;
}

}  // namespace
}  // namespace leaven::test
