#include "compiler/format/formatter.hpp"
#include "tests/support/editing.hpp"
#include "tools/editor/model/samples.hpp"

namespace leaven::test {
namespace {

using editor::applied;

const std::string kStepped = R"(// A wall.
param rows = 8 in 2..32  // courses

texture wall {
  size 16
  // Fine sand.
  grit  = noise(cells: rows)   // odd   spacing
  moss  = noise(2).blur(0.1).invert()
  stone = grit
    .ramp(#000, #fff)  // greys
    .hsl(lightness: -0.1..0.1)
  require average(grit) > 0.4

  out color = stone * 0.9
}
)";

std::string swapped(std::string text, const std::string& from, const std::string& to) {
  if (text.find(from) == std::string::npos) throw Failure("no " + from);
  return text.replace(text.find(from), from.size(), to);
}

std::string after(const std::string& text, Proposal (*change)(const Steps&, const Step&), const std::string& key) {
  const Steps steps(text);
  return applied(text, change(steps, step_named(steps, key)).edit);
}

std::string with_name(const std::string& text, const std::string& key, const std::string& name) {
  const Steps steps(text);
  return applied(text, renamed(steps, built_in_catalog(), step_named(steps, key), name).edit);
}

TEST(EditorSteps, AreTheStatementsAndTheLinksOfTheirChains) {
  const Steps steps(kStepped);
  std::vector<std::string> keys;
  for (const auto& step : steps.all()) keys.push_back(step->key);
  EXPECT_THAT(keys, testing::ElementsAre("rows", "wall", "wall/size", "wall/grit", "wall/moss", "wall/moss/noise",
                                         "wall/moss/blur", "wall/moss/invert", "wall/stone", "wall/stone/ramp",
                                         "wall/stone/hsl", "wall/require", "wall/color"));
}

TEST(EditorSteps, DeletingTakesOnlyTheStep) {
  EXPECT_EQ(after(kStepped, editor::deleted, "wall/moss/blur"), swapped(kStepped, ".blur(0.1)", ""));
  EXPECT_EQ(after(kStepped, editor::deleted, "wall/stone/ramp"),
            swapped(kStepped, "    .ramp(#000, #fff)  // greys\n", ""));
  EXPECT_EQ(after(kStepped, editor::deleted, "wall/moss"),
            swapped(kStepped, "  moss  = noise(2).blur(0.1).invert()\n", ""));
  EXPECT_EQ(after("texture t { a = 1; out b = 2 }", editor::deleted, "t/a"), "texture t { out b = 2 }");
  EXPECT_THROW(after(kStepped, editor::deleted, "wall/moss/noise"), Failure);
}

TEST(EditorSteps, OneThatIsOffIsAsIfDeletedAndComesBackExactly) {
  for (const std::string key : {"wall/stone/ramp", "wall/stone/hsl", "wall/moss/invert", "wall/moss", "wall/require"}) {
    const std::string off = after(kStepped, editor::switched, key);
    EXPECT_TRUE(step_named(Steps(off), key).off) << off;
    EXPECT_EQ(compile(off), compile(after(kStepped, editor::deleted, key))) << off;
    EXPECT_EQ(after(off, editor::switched, key), kStepped);
    EXPECT_EQ(compile(after(off, editor::deleted, key)), compile(off));
    compiler::Diagnostics faults;
    EXPECT_TRUE(step_named(Steps(*compiler::format_recipe({"", off}, faults)), key).off) << "after `leaven fmt`";
  }
  const std::string link_off = after(kStepped, editor::switched, "wall/stone/hsl");
  EXPECT_EQ(after(after(link_off, editor::switched, "wall/stone"), editor::switched, "wall/stone"), link_off);
}

TEST(EditorSteps, ProseThatBeginsLikeTheMarkIsOnlyAComment) {
  const Steps steps("texture t {\n  // off: the light, that is\n  out a = 1\n}");
  EXPECT_TRUE(steps.parsed());
  EXPECT_FALSE(step_named(steps, "t/a").off);
}

TEST(EditorSteps, MovingTakesCommentsAlongAndKeepsDraws) {
  const Steps steps(kStepped);
  const auto move = [&](const std::string& from, const std::string& to) {
    const Proposal proposal = moved(steps, step_named(steps, from), step_named(steps, to));
    std::string text = applied(kStepped, proposal.edit);
    EXPECT_EQ(Steps(text).innermost_at(*proposal.focus)->key, from);
    return text;
  };
  const std::string grit = "  // Fine sand.\n  grit  = noise(cells: rows)   // odd   spacing\n";
  const std::string moss = "  moss  = noise(2).blur(0.1).invert()\n";
  EXPECT_EQ(move("wall/grit", "wall/moss"), swapped(kStepped, grit + moss, moss + grit));
  EXPECT_EQ(move("wall/moss", "wall/grit"), swapped(kStepped, grit + moss, moss + grit));
  EXPECT_EQ(expanded(move("wall/moss", "wall/grit"), 3, 16), expanded(kStepped, 3, 16));
  EXPECT_EQ(move("wall/moss/blur", "wall/moss/invert"),
            swapped(kStepped, ".blur(0.1).invert()", ".invert().blur(0.1)"));
  EXPECT_THAT(move("wall/stone/hsl", "wall/stone/ramp"), HasSubstr("0.1)\n    .ramp(#000, #fff)  // greys\n"));
  EXPECT_THROW(move("wall/moss/blur", "wall/stone/ramp"), Failure);
}

TEST(EditorSteps, AChangeThatWouldBreakTheRecipeIsRefusedWithTheReason) {
  Session session({"", kStepped});
  EXPECT_FALSE(
      session.attempt([&] { return std::vector{deleted(session.steps(), step_named(session.steps(), "wall/grit"))}; }));
  EXPECT_THAT(session.notice().text, HasSubstr("unknown name `grit`"));
  EXPECT_EQ(session.document().text(), kStepped);
  EXPECT_FALSE(session.document().can_undo());
}

TEST(EditorSteps, AddingPutsALinkOnTheStepOrALineAfterIt) {
  const auto added = [](const std::string& key, const std::string& name, const std::string& selected) {
    Session session({"", kStepped});
    session.select(&step_named(session.steps(), key));
    EXPECT_TRUE(session.add(*built_in_catalog().find(name))) << session.notice().text;
    EXPECT_EQ(session.selected()->key, selected);
    return session.document().text();
  };
  EXPECT_EQ(added("wall/moss/blur", "sharpen", "wall/moss/sharpen"), swapped(kStepped, "(0.1).", "(0.1).sharpen()."));
  EXPECT_EQ(added("wall/stone/ramp", "blur", "wall/stone/blur"), swapped(kStepped, "greys\n", "greys\n    .blur()\n"));
  EXPECT_EQ(added("wall", "blur", "wall/color/blur"), swapped(kStepped, "stone * 0.9", "(stone * 0.9).blur()"));
  EXPECT_EQ(added("wall/grit", "cells", "wall/cells_1"),
            swapped(kStepped, "spacing\n", "spacing\n  cells_1 = cells()\n"));
}

TEST(EditorSteps, NearlyAllThatTheMenuOffersCanBeAddedSomewhere) {
  const std::vector<std::pair<std::string, std::string>> places = {
      {"texture t {\n  out color = noise()\n}", "t/color"},
      {"sprite t {\n  a = box(0, 0, 8, 8)\n  out color = 1\n}", "t/a"},
      {"mesh t {\n  a = sphere()\n  out mesh = cube()\n}", "t/a"},
      {"mesh t {\n  out mesh = cube()\n  a = mesh.render()\n}", "t/a"},
      {"sprite t {\n  a = box(0, 0, 8, 8).draw()\n  out color = 1\n}", "t/a"},
      {"texture t {\n  a = [0, 1, 0]\n  out color = 1\n}", "t/a"},
      {"texture t {\n  a = bricks()\n  out color = 1\n}", "t/a"},
      {"crowd t {\n  arena(9, 9)\n  group g {\n  }\n}", "t/g"},
      {"crowd t {\n  arena(9, 9)\n  group g {\n  }\n}", "t/arena"}};
  std::vector<std::string> lacking;
  for (const editor::Signature* callee : built_in_catalog().search("")) {
    const auto fits = [&](const auto& place) {
      const Steps steps(place.first);
      const std::vector<Proposal> ways = additions(steps, step_named(steps, place.second), *callee);
      return std::any_of(ways.begin(), ways.end(), [&](const Proposal& way) {
        return editor::compile("", applied(place.first, way.edit), {true})->ok();
      });
    };
    const bool needs_file = !callee->parameters.empty() && callee->parameters[0].is_file();
    if (!needs_file && std::none_of(places.begin(), places.end(), fits)) lacking.push_back(callee->name);
  }
  // These need a camera, a view or a second point, or stand once in an asset.
  EXPECT_THAT(lacking, testing::UnorderedElementsAre("on_screen", "finished", "between", "dot", "arena"));
}

TEST(EditorSteps, SearchPutsNamesBeforeDescriptions) {
  EXPECT_EQ(built_in_catalog().search("BLUR").at(0)->name, "blur");
  EXPECT_EQ(built_in_catalog().search("voronoi grid").at(0)->name, "cells");
  EXPECT_THAT(built_in_catalog().search("no such thing at all"), testing::IsEmpty());
}

TEST(EditorRenaming, ChangesWhatReadsTheNameAndNothingElse) {
  const std::string text =
      "texture t {\n  value = 0..1  // value\n  a = noise(kind: value) * value\n  value = value * 2\n  out b = a + "
      "value\n}";
  EXPECT_EQ(with_name(text, "t/value", "level"),
            "texture t {\n  level@value = 0..1  // value\n  a = noise(kind: value) * level\n  value = level * 2\n  out "
            "b = a + value\n}");
  EXPECT_EQ(with_name(with_name(text, "t/value", "level"), "t/level", "third"), with_name(text, "t/value", "third"));
  EXPECT_EQ(with_name(with_name(kStepped, "wall/grit", "sand"), "wall/sand", "grit"), kStepped);
  EXPECT_EQ(with_name("texture t { a = 1; out a }", "t/a", "b"), "texture t { b@a = 1; out a = b }");
  for (const std::string name : {"", "2x", "if", "a b", "moss", "rows"})
    EXPECT_THROW(with_name(kStepped, "wall/grit", name), Failure) << name;
}

TEST(EditorRenaming, TakesNoNameThatWouldCaptureOrBeCaptured) {
  const std::string text =
      "texture t { gap = 0.1; x = 0; repeat 3 as i { x = x + gap * i }; out c = x * u * noise(cells: 2) }";
  for (const char* name : {"i", "u"}) EXPECT_THROW(with_name(text, "t/gap", name), Failure) << name;
  for (const char* name : {"noise", "cells"}) EXPECT_EQ(compile(with_name(text, "t/gap", name)), compile(text)) << name;
}

// The bytecode holds each draw's site, so it is the same only if every draw is.
TEST(EditorRenaming, KeepsTheBytecodeOfEverySample) {
  size_t count = 0;
  for (const editor::Sample& sample : editor::samples()) {
    const std::string text(sample.text);
    const Steps steps(text);
    const Bytecode before = compile(text);
    for (const auto& step : steps.all()) {
      if (!step->binds() || step->syntax->form != compiler::Form::Binding || ++count % sweep(1, 7) != 0) continue;
      const std::string changed = with_name(text, step->key, "renamed");
      ASSERT_EQ(diagnostics_of(changed), "") << sample.name << ' ' << step->key;
      EXPECT_TRUE(compile(changed) == before) << sample.name << ' ' << step->key;
    }
  }
  EXPECT_GT(count, 500);
}

}  // namespace
}  // namespace leaven::test
