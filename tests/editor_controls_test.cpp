#include "tests/support/editing.hpp"
#include "tools/editor/model/arena.hpp"
#include "tools/editor/model/polygon.hpp"
#include "tools/editor/model/samples.hpp"

namespace leaven::test {
namespace {

using editor::Edit;
using Labels = std::vector<std::string>;

// What a formula becomes through one of its controls.
std::string edited(const std::string& formula, const Labels& labels,
                   const std::function<Edit(const std::string&, const Control&)>& change) {
  const std::string lead = "texture t {\n  out x = ";
  const std::string text = lead + formula + "\n}";
  const Steps steps(text);
  const std::string result = editor::applied(text, change(text, control_at(steps, "t/x", labels)));
  EXPECT_EQ(diagnostics_of(result), "");
  return result.substr(lead.size(), result.size() - lead.size() - 2);
}

std::string slid(const std::string& formula, const Labels& labels, double number) {
  return edited(formula, labels,
                [&](const std::string& text, const Control& control) { return with_number(text, control, number); });
}

std::string toggled(const std::string& formula, const Labels& labels) {
  return edited(formula, labels, [](const std::string&, const Control& control) { return with_other_form(control); });
}

TEST(EditorControls, ComeFromTheManifestWithLimitsAndDescriptions) {
  const Steps steps("param wear = 0.5 in 0..2  // how worn\ntexture t { out x = noise(3) }");
  const Control noise = control_at(steps, "t/x", {"noise"});
  const OperatorInfo& row = *find_operator("noise");
  ASSERT_EQ(noise.children.size(), row.params.size());
  for (size_t i = 0; i < row.params.size(); ++i) {
    EXPECT_EQ(noise.children[i].label, row.params[i].name);
    EXPECT_EQ(noise.children[i].parameter.description, row.params[i].description);
    EXPECT_EQ(noise.children[i].parameter.high, row.params[i].spec.high);
    EXPECT_EQ(noise.children[i].given, i == 0);
  }
  EXPECT_EQ(control_at(steps, "wear", {"wear"}).parameter.description, "how worn");
  EXPECT_EQ(control_at(steps, "t", {"wear"}).parameter.high, 2);
}

TEST(EditorControls, ASliderChangesOnlyItsNumber) {
  EXPECT_EQ(slid("noise( 3 /* few */ ,gain:0.5 )", {"noise", "cells"}, 5.4), "noise( 5 /* few */ ,gain:0.5 )");
  EXPECT_EQ(slid("noise(3)", {"noise", "octaves"}, 99), "noise(3, octaves: 12)");
  EXPECT_EQ(slid("noise()", {"noise", "gain"}, 0.25), "noise(gain: 0.25)");
  EXPECT_EQ(slid("u.hsl()", {"hsl", "hue"}, -30), "u.hsl(hue: -30deg)");
  EXPECT_EQ(slid("u.light(#88f, elevation: 10deg)", {"light", "elevation"}, 200), "u.light(#88f, elevation: 90deg)");
  EXPECT_EQ(slid("u.blur(2px)", {"blur", "radius"}, 3), "u.blur(3px)");
  EXPECT_EQ(slid("0.5 ^ u", {"_ ^ u"}, -1), "(-1) ^ u");
  EXPECT_EQ(slid("0.5 ~ -10%", {"x", "take up to"}, 20), "0.5 ~ -20%");
  EXPECT_EQ(slid("noise(seed: +1)", {"noise", "seed"}, 4), "noise(seed: +4)");
  EXPECT_EQ(slid("scatter { circle() }", {"scatter", "count"}, 7), "scatter(count: 7) { circle() }");
  EXPECT_EQ(slid("u.modified(1) { blur(0.1, most: 1) }", {"modified", "blur", "radius"}, 0.2),
            "u.modified(1) { blur(0.2, most: 1) }");
}

TEST(EditorControls, ATypedFormulaKeepsItsMeaning) {
  const auto type = [](const std::string& formula, const Labels& labels) {
    return edited(formula, labels,
                  [](const std::string&, const Control& control) { return with_value(control, "u+v"); });
  };
  EXPECT_EQ(type("2 * 0.5", {"2 * _"}), "2 * (u+v)");
  EXPECT_EQ(type("u.blur()", {"source"}), "(u+v).blur()");
  EXPECT_EQ(type("mix(0, 1, 0.5)", {"mix", "amount"}), "mix(0, 1, u+v)");
}

// Such text has errors, but is what the window is shown while someone types.
TEST(EditorControls, AreReadFromAnyTextThatParses) {
  size_t count = 0;
  std::vector<std::string> texts = {
      "param a = 8 in b[0]\nparam c = 1 in d.e\nparam f = 1 in g()\ntexture t { x = part(); y = u.modified(); z = "
      "u.ramp(a, at: b) }"};
  for (const char* folder : {"tests/errors", "tests/language", "samples/operators"}) {
    for (const fs::path& path : recipes_in(folder)) texts.push_back(read_file(path, 1 << 20));
  }
  for (const std::string& text : texts) {
    const Steps steps(text);
    const auto checked = editor::compile("", text, {true});
    for (const auto& step : steps.all()) {
      if (step->is_asset()) count += landmarks_in(*step).size();
      for (const Control& control : all_controls(steps, editor::Catalog(*checked), *step)) {
        EXPECT_LE(control.slot.range.end, text.size());
        if (control.kind == Control::Kind::Polygon)
          count += polygon_of(*checked, control).value_or(editor::Polygon()).outline(1).size();
      }
    }
  }
  EXPECT_GT(count, 100);
}

TEST(EditorControls, AnArgumentGoesBackToItsDefault) {
  const auto reset = [](const std::string& formula, const std::string& label) {
    return edited(formula, {"noise", label}, [](const std::string&, const Control& control) { return control.reset; });
  };
  EXPECT_EQ(reset("noise(cells: 3, gain: 1)", "cells"), "noise(gain: 1)");
  EXPECT_EQ(reset("noise(3, gain: 1)", "gain"), "noise(3)");
  EXPECT_EQ(reset("noise(3, 2)", "cells"), "noise(4, 2)");
}

TEST(EditorControls, TheCheckboxMakesAValueRandomAndPlainAgain) {
  const std::vector<std::tuple<std::string, Labels, std::string>> cases = {
      {"0.4", {"x"}, "0.4 + (-0.1..0.1)"},
      {"u * 0.4", {"u * _"}, "u * (0.4 + (-0.1..0.1))"},
      {"noise(1)", {"noise", "cells"}, "noise(1 + int(0..1))"},
      {"u.hsl(40deg)", {"hsl", "hue"}, "u.hsl(40deg + (-10deg..10deg))"},
      {"u.mix(1, v)", {"mix", "amount"}, "u.mix(1, v + (-0.1..0.1))"},
      {"noise(kind: billow)", {"noise", "kind"}, "noise(kind: pick(billow, gradient))"},
      {"u.normals(1, true)", {"normals", "directx"}, "u.normals(1, chance(0.5))"},
      {"#808080", {"x"}, "#616161..#9f9f9f"}};
  for (const auto& [plain, labels, random] : cases) {
    EXPECT_EQ(toggled(plain, labels), random);
    EXPECT_EQ(toggled(random, labels), plain);
  }
  EXPECT_EQ(toggled("(0.2..0.4) * u", {"_ * u"}), "0.3 * u");
  EXPECT_EQ(toggled("0.3 ~ 10%", {"x"}), "0.3");
}

TEST(EditorControls, ARandomValueStaysBetweenItsOffsets) {
  const std::string formula =
      slid(slid(toggled("0.4", {"x"}), {"x", "least offset"}, -0.05), {"x", "most offset"}, 0.3);
  const std::vector<double> values = numbers(texture("out x = " + formula), 300)["x"];
  EXPECT_THAT(*std::min_element(values.begin(), values.end()), testing::AllOf(testing::Ge(0.35), testing::Lt(0.36)));
  EXPECT_THAT(*std::max_element(values.begin(), values.end()), testing::AllOf(testing::Gt(0.69), testing::Le(0.7)));
}

TEST(EditorControls, RampStopsAreMovedAddedAndRemoved) {
  const Labels stops = {"ramp", "stops"};
  const auto add = [&](const std::string& formula, float at) {
    return edited(formula, stops, [&](const std::string&, const Control& ramp) { return with_stop_added(ramp, at); });
  };
  const auto remove = [&](const std::string& formula, size_t index) {
    return edited(formula, stops,
                  [&](const std::string& text, const Control& ramp) { return with_stop_removed(text, ramp, index); });
  };
  EXPECT_EQ(add("u.ramp(#000, #fff)", 0.2F), "u.ramp(#000, #333333, #fff, at: [0, 0.2, 1])");
  EXPECT_EQ(add("u.ramp([0, 1], at: [0.5, 1])", 0.25F), "u.ramp([0, 0, 1], at: [0.25, 0.5, 1])");
  EXPECT_EQ(remove("u.ramp(#000, #f00, #fff)", 2), "u.ramp(#000, #f00, at: [0, 0.5])");
  EXPECT_EQ(remove("u.ramp(#000, #f00, #fff, at: [0, 0.1, 1])", 0), "u.ramp(#f00, #fff, at: [0.1, 1])");
  EXPECT_EQ(remove("u.ramp(#000, #fff)", 0), "u.ramp(#000, #fff)");
  EXPECT_EQ(edited("u.ramp(0, 0.2, 1)", stops,
                   [](const std::string&, const Control& ramp) { return with_stop_moved(ramp, 0, 0.9F); }),
            "u.ramp(0, 0.2, 1, at: [0.5, 0.5, 1])");
}

TEST(EditorControls, RampsAndCurvesAreDrawnAsTheVmComputesThem) {
  const std::string ramp = "u.ramp(#102030, #f08040, #20c0e0, at: [0.1, 0.3, 0.9])";
  const std::string curve = "u.curves([[0.1, 0.2], [0.3, 0.8], [0.6, 0.7], [1, 1]])";
  const Steps steps(texture("out r = " + ramp + "\nout c = " + curve));
  const std::string asset = steps.asset("")->key;
  const Control stops = control_at(steps, asset + "/r", {"ramp", "stops"});
  const Control points = control_at(steps, asset + "/c", {"curves", "points"});
  for (int x = 0; x < 32; ++x) {
    const float u = (static_cast<float>(x) + 0.5F) / 32;
    EXPECT_NEAR(ramp_color(stops, u)[1], picture(ramp).at(x, 0, 1), 1e-5);
    EXPECT_NEAR(editor::curve_at(points.points, u), picture(curve).at(x, 0), 1e-5);
  }
}

TEST(EditorControls, EveryOneInTheSamplesWritesWhatCompilesAndKeepsTheComments) {
  size_t count = 0;
  for (const editor::Sample& sample : editor::samples()) {
    const std::string text(sample.text);
    const Steps steps(text);
    const editor::Catalog catalog(*editor::compile("", text, {true}));
    for (const auto& step : steps.all()) {
      for (const Control& control : all_controls(steps, catalog, *step)) {
        if (control.kind != Control::Kind::Number || !control.given || ++count % sweep(1, 23) != 0) continue;
        const auto [low, high] = useful_span(control);
        EXPECT_TRUE(low <= control.number && control.number <= high)
            << sample.name << ' ' << step->key << ' ' << control.label;
        const std::string same = editor::applied(text, with_number(text, control, control.number));
        EXPECT_TRUE(compile(same) == compile(text)) << sample.name << ' ' << step->key << ' ' << control.label;
        const Steps random(editor::applied(text, control.other_form.empty() ? Edit() : with_other_form(control)));
        EXPECT_TRUE(random.parsed()) << random.text();
        EXPECT_EQ(random.tree().comments.size(), steps.tree().comments.size());
      }
    }
  }
  EXPECT_GT(count, 3000);
}

class EditorPolygon : public testing::Test {
 protected:
  editor::Polygon read(const std::string& part) {
    text_ = kLead + part + "\n  out color = p.draw()\n}";
    const Steps steps(text_);
    return *polygon_of(*editor::compile("", text_, {true}),
                       control_at(steps, "s/p", {part.substr(0, part.find_first_of(" ("))}));
  }

  [[nodiscard]] std::string written(const Edit& edit) const {
    const std::string text = editor::applied(text_, edit);
    EXPECT_EQ(diagnostics_of(text), "");
    return text.substr(kLead.size(), text.find("\n  out") - kLead.size());
  }

  inline static const std::string kLead = "sprite s {\n  base = box(1, 2, 5, 6)\n  p = ";
  std::string text_;
};

TEST_F(EditorPolygon, ShowsPlacesWigglesAndPins) {
  const editor::Polygon part = read("part { socket s: [1, 1], base.top_left, toe: [12 ~ 2, 3..7], [toe.x - 4, 20] }");
  ASSERT_EQ(part.vertices.size(), 4);
  EXPECT_EQ(part.vertices[0].rest(), (editor::Point{1, 2}));
  EXPECT_EQ(part.vertices[0].axes[0].pin, "base.top_left");
  EXPECT_EQ(part.vertices[1].rest(), (editor::Point{12, 5}));
  EXPECT_EQ(part.vertices[2].rest(), (editor::Point{8, 20}));
  EXPECT_EQ(part.vertices[2].axes[0].pinned_vertex, 1);
  EXPECT_EQ(part.vertices[2].axes[0].reach(), 2) << "it follows the toe's wiggle";
  EXPECT_TRUE(part.vertices[3].socket);
  EXPECT_EQ(part.outline(0).size(), 3);
  EXPECT_FLOAT_EQ(part.outline(5)[1][0] - part.outline(5)[2][0], 4);
  EXPECT_NE(part.outline(5), part.outline(0));
}

TEST_F(EditorPolygon, DraggingKeepsFormsAndPins) {
  const editor::Polygon part = read("part { [0, 0], toe: [12 ~ 2, 3..7], [toe.x - 4, 20], [0, toe.y] }");
  EXPECT_EQ(written(with_vertex_moved(part.vertices[1], {1, -2})),
            "part { [0, 0], toe: [13 ~ 2, 1..5], [toe.x - 4, 20], [0, toe.y] }");
  EXPECT_THAT(written(with_vertex_moved(part.vertices[2], {6, 0})), HasSubstr("[toe.x + 2, 20]"));
  EXPECT_THAT(written(with_vertex_moved(part.vertices[3], {-1, 3})), HasSubstr("[-1, toe.y]"));
  EXPECT_THAT(written(with_wiggle(part.vertices[1], true, {1, -9})), HasSubstr("toe: [10..15, 3]"));
  EXPECT_THAT(written(with_wiggle(part.vertices[2], false, {-2, -1})), HasSubstr("[toe.x + (-6..-4), 19..20]"));
  EXPECT_THAT(written(with_vertex_added(part.vertices[0], {5, -1})), HasSubstr("[0, 0], [5, -1], toe"));
  EXPECT_THAT(written(editor::without_item(text_, part.vertices[3].entry)), HasSubstr("20] }"));
  EXPECT_EQ(written(with_vertex_moved(read("box(0, 1, width: 4..6, bottom: 9)").vertices[1], {2, 1})),
            "box(0, 1, width: 6..8, bottom: 10)");
}

TEST_F(EditorPolygon, OneWiggleChangesNoOther) {
  const editor::Polygon part = read("part { [0, 0], toe: [12 ~ 2, 0], heel: [6..9, 20] }");
  const auto places = [](const std::string& outline) {
    return numbers("sprite s { p = " + outline + "; out a = p.toe.x; out b = p.heel.x }", 20);
  };
  auto before = places(written({}));
  auto wider = places(written(with_wiggle(part.vertices[1], true, {1, 0})));
  EXPECT_EQ(wider["b"], before["b"]);
  for (size_t seed = 0; seed < 20; ++seed) EXPECT_NEAR(wider["a"][seed] - 10, (before["a"][seed] - 10) * 1.25, 1e-4);
}

TEST(EditorArena, AFlockSteersRoundAnObstacleThatIsDraggedOut) {
  Session session({"", sample_text("crowds/flock.recipe")});
  const auto visits = [&] {
    session.finish();
    int inside = 0;
    for (int tenth = 40; tenth < 80; ++tenth) {
      session.rehearsal()->go_to(tenth / 10.0, 1e6);
      const leaven_crowd_state& state = session.rehearsal()->crowd().state();
      for (size_t i = 0; i < state.member_count; ++i)
        inside += std::hypot(state.positions[2 * i] - 45, state.positions[2 * i + 1] - 38) < 9 ? 1 : 0;
    }
    return inside;
  };
  const int before = visits();
  const editor::Zone zone = {editor::Zone::Shape::Spot, {{45, 38}}, 10};
  ASSERT_TRUE(
      session.attempt([&] { return std::vector{with_obstacle(session.steps(), *session.steps().asset(""), zone)}; }));
  EXPECT_THAT(session.document().text(), HasSubstr("  rock = obstacle(spot([45, 38], 10))\n"));
  EXPECT_EQ(session.selected()->key, "flock/rock");
  EXPECT_LT(20 * visits(), before);
}

TEST(EditorArena, OnlyGroupsThatMoveHeedlesslyAreToldToAvoid) {
  const std::string text =
      "fn wary() { avoid() }\ncrowd c {\n  arena(9, 9)\n  group a { wary(); wander() }\n  group b { halt() }\n  group "
      "d {\n    wander()\n  }\n}";
  const Steps steps(text);
  const Proposal proposal = with_obstacle(steps, *steps.asset(""), {editor::Zone::Shape::Fence, {{1, 1}, {2, 2}}});
  EXPECT_EQ(proposal.edit.size(), 2);
  EXPECT_THAT(editor::applied(text, proposal.edit), HasSubstr("    wander()\n    avoid(weight: 4)\n"));
}

TEST(EditorArena, ComesBackAfterAnotherAsset) {
  Session session({"", "texture t { size 4; out color = 1 }\ncrowd c { arena(9, 9) }"});
  for (const std::string asset : {"c", "t", "c"}) {
    session.select(session.steps().find(asset));
    session.finish();
    EXPECT_EQ(session.rehearsal() != nullptr, asset == "c");
  }
}

TEST(EditorArena, AGroupStartsWhereItIsDraggedOutAndMovesWithItsHandles) {
  Session session(
      {"", "crowd c { arena(50, 50); group a(at: [[1, 1]]) { halt() }; out color = path([[0, 0], [1, 1]], 0.1) }"});
  editor::Zone zone = {editor::Zone::Shape::Area, {{10, 20}, {20, 30}}};
  ASSERT_TRUE(session.attempt([&] {
    return std::vector{with_group(session.steps(), *session.steps().asset(""), zone, 50)};
  })) << session.notice().text;
  const std::vector<editor::Landmark> landmarks = landmarks_in(*session.steps().asset(""));
  ASSERT_EQ(landmarks.size(), 2) << "the ground's points are not in metres";
  zone.points = {{30, 20}, {40, 30}};
  session.document().apply(with_zone(landmarks[1], zone));
  session.finish();
  const leaven_crowd_state& state = session.rehearsal()->crowd().state();
  ASSERT_EQ(state.member_count, 21);
  for (size_t i = 1; i < state.member_count; ++i) EXPECT_NEAR(state.positions[2 * i], 35, 5);
}

}  // namespace
}  // namespace leaven::test
