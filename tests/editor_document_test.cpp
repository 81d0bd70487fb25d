#include "tests/support/editing.hpp"
#include "tools/editor/model/recovery.hpp"
#include "tools/editor/model/samples.hpp"

#include <random>

namespace leaven::test {
namespace {

using editor::Choices;
using editor::Variant;

// Any one thing that a user can do to the text or to the choices.
void do_anything(Session& session, std::mt19937& random, editor::Gesture gesture) {
  Document& document = session.document();
  const Steps& steps = session.steps();
  const auto any_of = [&](const auto& list) -> decltype(auto) { return list[random() % list.size()]; };
  const Step& step = *any_of(steps.all());
  const auto attempt = [&](const std::function<Proposal()>& propose) {
    session.attempt([&] { return std::vector{propose()}; });
  };
  const std::vector<Control> controls = all_controls(steps, session.catalog(), step);
  const auto place = static_cast<uint32_t>(random() % document.text().size());
  switch (random() % 10) {
    case 0: return attempt([&] { return deleted(steps, step); });
    case 1: return attempt([&] { return switched(steps, step); });
    case 2: return attempt([&] { return moved(steps, step, *any_of(steps.siblings(step))); });
    case 3:
      return attempt([&] { return renamed(steps, session.catalog(), step, "n" + std::to_string(random() % 100)); });
    case 4: return session.select(&step), void(session.add(*any_of(session.catalog().search(""))));
    case 5: return document.apply({{{place, place}, any_of(std::array{" ", "\n", "x", "/* é */"})}}, gesture);
    case 6: return session.choose([&](Choices& choices) { choices.keep({random() % 9}); });
    default:
      if (controls.empty() || !session.steps_are_current()) return document.undo();
      const Control& control = any_of(controls);
      if (control.kind == Control::Kind::Number)
        document.apply(with_number(steps.text(), control, control.number + 0.5), gesture);
      if (control.kind != Control::Kind::Number && !control.other_form.empty())
        attempt([&] { return Proposal{with_other_form(control)}; });
  }
}

TEST(EditorHistory, AnySequenceOfEditsUndoneRestoresTheExactText) {
  uint64_t changed = 0;
  for (uint64_t round = 0; round < sweep(400, 12); ++round) {
    std::mt19937 random(round);
    const std::string original(editor::samples()[random() % editor::samples().size()].text);
    Session session({"", original});
    Document& document = session.document();
    const std::string asset = session.asset();
    for (editor::Gesture action = 2; action < 42; ++action) {
      do_anything(session, random, action / 2);
      session.attempt([] { return std::vector{Proposal()}; });  // which reads the steps anew, and starts no work
      if (session.steps().all().empty()) break;
    }
    while (document.can_redo()) document.redo();
    const std::string last = document.text();
    const Choices chosen = document.choices(asset);
    changed += last != original ? 1 : 0;
    while (document.can_undo()) document.undo();
    EXPECT_EQ(document.text(), original);
    EXPECT_FALSE(document.modified());
    EXPECT_TRUE(document.choices(asset) == Choices());
    while (document.can_redo()) document.redo();
    EXPECT_EQ(document.text(), last);
    EXPECT_TRUE(document.choices(asset) == chosen);
  }
  EXPECT_GE(changed, sweep(400, 12) * 3 / 4);
}

TEST(EditorHistory, ADragIsOneStepAndANewEditEndsRedo) {
  Document document("", "a = 1");
  for (const char* text : {"a = 2", "a = 35", "a = 4"}) document.set_text(text, 7);
  document.set_text("b = 4", 8);
  document.undo();
  EXPECT_EQ(document.text(), "a = 4");
  document.undo();
  EXPECT_EQ(document.text(), "a = 1");
  EXPECT_FALSE(document.can_undo());
  document.set_text("c = 1");
  EXPECT_FALSE(document.can_redo());
  document.set_text("c = 2", 9);
  document.set_text("c = 1", 9);
  document.undo();
  EXPECT_EQ(document.text(), "a = 1") << "a drag that ends where it began is no step";
}

TEST(EditorRanking, FindsAnyOrderInFewChoices) {
  std::mt19937 random(1);
  std::vector<uint64_t> seeds(16);
  std::iota(seeds.begin(), seeds.end(), 0);
  for (int round = 0; round < 20; ++round) {
    std::shuffle(seeds.begin(), seeds.end(), random);
    Choices choices;
    for (const uint64_t seed : seeds) choices.keep({seed});
    int asked = 0;
    for (; const auto pair = choices.next_pair(); ++asked) {
      choices.prefer(pair->first.seed < pair->second.seed);
      if (asked == round) choices.reject({7});
    }
    ASSERT_EQ(choices.kept().size(), 15);
    EXPECT_TRUE(std::is_sorted(choices.kept().begin(), choices.kept().end(),
                               [](const Variant& a, const Variant& b) { return a.seed < b.seed; }));
    EXPECT_LE(asked, 52);
  }
}

class EditorFiles : public Cli {
 protected:
  [[nodiscard]] Document opened(const std::string& bytes) const {
    write("r.recipe", bytes);
    return Document::open(path_of("r.recipe"));
  }
};

TEST_F(EditorFiles, SavingKeepsTheBomAndTheLineEndings) {
  Document document = opened("\xEF\xBB\xBF// caf\xE9\r\na = 1\r\n");
  EXPECT_EQ(document.text(), "// caf\xE9\na = 1\n");
  document.set_text(document.text() + "b = 2\r\n");
  document.save();
  EXPECT_EQ(read("r.recipe"), "\xEF\xBB\xBF// caf\xE9\r\na = 1\r\nb = 2\r\n");
  EXPECT_FALSE(document.modified());
  const std::string wide(
      "\xFF\xFE"
      "a\0=\0"
      "1\0",
      8);
  opened(wide).save();
  EXPECT_EQ(read("r.recipe"), wide) << "unless it is changed";
}

TEST_F(EditorFiles, WhatIsNoRecipeIsRefusedAndAMissingFileOpensEmpty) {
  succeed("leaven compile a.recipe -o a.lvb && leaven a.recipe && mkdir folder");
  for (const char* name : {"a.lvb", "a-color-0.png", "folder"})
    EXPECT_THROW(Document::open(path_of(name)), Failure) << name;
  EXPECT_EQ(Document::open(path_of("new.recipe")).text(), "");
}

TEST_F(EditorFiles, SavedInAnotherFolderItStillFindsItsFiles) {
  succeed("leaven a.recipe");
  Document document = opened(
      "import \"a\"\nimport \"std/maths\"\ntexture t { out c = a.color * image(\"a-color-0.png\") * text(\"a.recipe\") "
      "}\n");
  document.save_as(path_of("deep/r.recipe"));
  EXPECT_EQ(read("deep/r.recipe"), document.text());
  succeed("leaven compile r.recipe -o 1.lvb && leaven compile deep/r.recipe -o 2.lvb && cmp 1.lvb 2.lvb");
}

TEST(EditorHistory, ChoicesFollowAnAssetThatIsRenamed) {
  Session session({"", "texture t { size 4; out c = 1 }\ntexture z { out c = 0 }"});
  session.select(session.steps().find("t"));
  session.choose([](Choices& choices) { choices.keep({3}); });
  session.document().set_text("texture tiles { size 4; out c = 1 }\ntexture z { out c = 0 }");
  session.finish();
  EXPECT_EQ(session.asset(), "tiles");
  EXPECT_EQ(session.choices().kept().size(), 1);
  session.document().undo();
  session.finish();
  session.document().undo();
  EXPECT_TRUE(session.document().kept().empty());
}

TEST_F(EditorFiles, AFailedSaveLosesNothing) {
  Document document = opened("a = 1\n");
  document.set_text("a = 2\n");
  EXPECT_THROW(document.save_as(path_of("r.recipe/inside.recipe")), Failure);
  EXPECT_THROW(document.save_as("/dev/full"), Failure);
  EXPECT_TRUE(document.modified());
  EXPECT_EQ(document.path(), path_of("r.recipe"));
  EXPECT_EQ(read("r.recipe"), "a = 1\n");
}

TEST_F(EditorFiles, AChangeFromOutsideReloadsAndCanBeUndone) {
  Document document = opened("a = 1\n");
  EXPECT_FALSE(document.reload_if_changed());
  write("r.recipe", "a = 2\n");
  EXPECT_TRUE(document.reload_if_changed());
  EXPECT_EQ(document.text(), "a = 2\n");
  EXPECT_FALSE(document.modified());
  fs::remove(path_of("r.recipe"));
  EXPECT_FALSE(document.reload_if_changed());
  document.undo();
  EXPECT_EQ(document.text(), "a = 1\n");
}

TEST_F(EditorFiles, WhenBothSidesChangeNeitherIsLostUnasked) {
  for (const bool take_theirs : {true, false}) {
    Document document = opened("a = 1\n");
    document.set_text("mine = 1\n");
    write("r.recipe", "theirs = 1\n");
    EXPECT_THROW(document.save(), Failure);
    EXPECT_TRUE(document.in_conflict());
    EXPECT_EQ(document.text(), "mine = 1\n");
    EXPECT_EQ(read("r.recipe"), "theirs = 1\n");
    document.settle(take_theirs);
    document.save();
    EXPECT_EQ(read("r.recipe"), take_theirs ? "theirs = 1\n" : "mine = 1\n");
    document.undo();
    EXPECT_EQ(document.text(), take_theirs ? "mine = 1\n" : "a = 1\n");
  }
}

TEST_F(EditorFiles, UnsavedWorkOutlivesItsEditorAndNoOtherTakesItSooner) {
  Document document = opened("a = 1\r\n");
  document.set_text("a = 2\n12\n");
  Choices choices;
  choices.keep({5, {{"x", "x = [\nb()\n]"}}, true});
  document.set_choices("t", choices);
  const editor::Recovery next(path_of("state"));
  {
    editor::Recovery running(path_of("state"));
    running.keep_up_with(document);
    EXPECT_TRUE(next.orphans().empty());
  }
  std::vector<editor::Recovery::Orphan> orphans = next.orphans();
  ASSERT_EQ(orphans.size(), 1);
  Document& recovered = orphans[0].document;
  EXPECT_EQ(recovered.text(), document.text());
  EXPECT_EQ(recovered.path(), document.path());
  EXPECT_TRUE(recovered.kept() == document.kept());
  write("r.recipe", "a = 3\n");
  recovered.reload_if_changed();
  EXPECT_TRUE(recovered.in_conflict()) << "the file changed after the crash";
  editor::Recovery::discard(orphans[0].file);
  EXPECT_TRUE(fs::is_empty(path_of("state")));
}

TEST_F(EditorFiles, SavedWorkLeavesNoCopyAndADamagedCopyIsLeftAlone) {
  Document document = opened("a = 1\n");
  editor::Recovery recovery(path_of("state"));
  document.set_text("a = 2\n");
  recovery.keep_up_with(document);
  document.save();
  recovery.keep_up_with(document);
  EXPECT_TRUE(fs::is_empty(path_of("state")));
  for (const char* damaged : {"", "99\nab", "1\na\n18446744073709551615\n"}) {
    write("state/1.unsaved", damaged);
    EXPECT_TRUE(recovery.orphans().empty());
    EXPECT_TRUE(exists("state/1.unsaved"));
  }
}

}  // namespace
}  // namespace leaven::test
