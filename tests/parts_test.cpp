// The geometry of parts: wiggles, pins, sockets and the promise that none turns inside out.
#include "tests/fuzz/targets.hpp"
#include "tests/support/exports.hpp"

#include <fmt/format.h>

#include <complex>
#include <random>

namespace leaven::test {
namespace {

std::string exporting(const std::string& part, const std::vector<std::string>& points) {
  std::string lines;
  for (const std::string& point : points) lines += fmt::format("\nexport {0} = {1}.{0}", point, part);
  return lines;
}

double turn_of(const Told& a, const Told& b, const Told& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// The angles of a polygon that neither crosses itself nor flips add up to one full turn, which is clockwise for +1.
double windings_of(std::vector<Told> corners) {
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  if (corners.front() == corners.back()) corners.pop_back();
  double total = 0;
  for (size_t i = 0; i < corners.size(); ++i) {
    const Told& a = corners[i];
    const Told& b = corners[(i + 1) % corners.size()];
    const Told& c = corners[(i + 2) % corners.size()];
    total += std::atan2(turn_of(a, b, c), (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y));
  }
  return total / (2 * M_PI);
}

TEST(Parts, ADiscStretchesToAnOval) {
  for (const double scale_y : {0.25, -0.6, 1.4}) {
    const Image mask =
        render(compile(fmt::format("sprite s {{\nsize 64\nout mask = disc(20).move(scale_y: {}).move(32, 32, 30deg)"
                                   ".paint(line: 0).draw().mask\n}}",
                                   scale_y)),
               {.width = 0})["mask"];
    EXPECT_NEAR(mask.mean() * 64 * 64, M_PI * 400 * std::abs(scale_y), 6);
    for_each_pixel(mask, [&](int x, int y) {
      const std::complex<double> at = std::complex(x - 31.5, y - 31.5) * std::polar(1.0, -M_PI / 6);
      const auto inside = [&](double margin) {
        return std::hypot(at.real() / (20 + margin), at.imag() / (20 * std::abs(scale_y) + margin)) < 1;
      };
      if (inside(-1) || !inside(1)) EXPECT_EQ(mask.at(x, y), inside(0) ? 1 : 0) << scale_y << ' ' << x << ' ' << y;
    });
  }
}

TEST(Parts, EachCoordinateWigglesOverItsOwnRange) {
  Exporter told("p = part { a: [0 ~ 2, -3..7.5], b: [100 ~ 10%, 0 ~ +1], c: [50, 90 ~ -3] }" +
                exporting("p", {"a", "b", "c"}));
  std::vector<std::vector<double>> seen(6);
  double together = 0;
  for (uint64_t seed = 0; seed < 500; ++seed) {
    auto got = told(seed);
    const double values[] = {got["a"].x, got["a"].y, got["b"].x, got["b"].y, got["c"].x, got["c"].y};
    for (size_t i = 0; i < seen.size(); ++i) seen[i].push_back(values[i]);
    together += got["a"].x / 2 * (got["a"].y - 2.25) / 5.25 / 500;
  }
  const double ranges[][2] = {{-2, 2}, {-3, 7.5}, {90, 110}, {0, 1}, {50, 50}, {87, 90}};
  for (size_t i = 0; i < seen.size(); ++i) {
    std::sort(seen[i].begin(), seen[i].end());
    const auto [low, high] = ranges[i];
    EXPECT_TRUE(seen[i].front() >= low && seen[i].back() <= high) << i;
    for (const size_t rank : {5, 250, 494})
      EXPECT_NEAR(seen[i][rank], low + (high - low) * double(rank) / 499, 0.07 * (high - low)) << i;
  }
  EXPECT_NEAR(together, 0, 0.05);
}

TEST(Parts, SnapMakesEachWholeStepEquallyLikely) {
  Exporter told("snap\np = part { a: [0.5 ~ 1, 0], [20, 0], [0, 20] }" + exporting("p", {"a"}));
  std::map<double, int> counts;
  for (uint64_t seed = 0; seed < 900; ++seed) ++counts[told(seed)["a"].x];
  const auto third = testing::AllOf(testing::Gt(250), testing::Lt(350));
  EXPECT_THAT(counts,
              testing::ElementsAre(testing::Pair(-0.5, third), testing::Pair(0.5, third), testing::Pair(1.5, third)));
}

TEST(Parts, PinsHoldInAnyOrderAndAcrossParts) {
  Exporter told(R"(
    body = part { a: [d.x, b.y], b: [30 ~ 3, 0 ~ 3], c: [b.x + 2, 20 ~ 3], d: [0 ~ 3, c.y], socket m: [-b.x, (b.y + c.y) / 2] }
    fin = part { e: body.c, f: [body.b.x + 9, 40 ~ 2], g: [e.x - 20, f.y] })" +
                exporting("body", {"a", "b", "c", "d", "m"}) + exporting("fin", {"e", "f", "g"}));
  for (uint64_t seed = 0; seed < sweep(10000) && !HasFailure(); ++seed) {
    auto p = told(seed);
    EXPECT_EQ(p["a"], (Told{p["d"].x, p["b"].y}));
    EXPECT_EQ(p["d"].y, p["c"].y);
    EXPECT_EQ(p["e"], p["c"]);
    EXPECT_EQ(p["g"].y, p["f"].y);
    for (const double slack : {p["c"].x - p["b"].x - 2, p["m"].x + p["b"].x, p["m"].y - (p["b"].y + p["c"].y) / 2,
                               p["f"].x - p["b"].x - 9, p["g"].x - p["e"].x + 20})
      EXPECT_NEAR(slack, 0, 1e-5);
  }
}

TEST(Parts, AnEdgeMovesBothItsEndsOnce) {
  Exporter told(
      "p = part { a: [0, 0], b: [20, a.y], c: [25, 20], d: [0, 22], edge a b: [0, 0 ~ 3], edge b c: [1..4, 0 ~ 0] }" +
      exporting("p", {"a", "b", "c", "d"}));
  std::set<double> heights;
  for (uint64_t seed = 0; seed < 50; ++seed) {
    auto p = told(seed);
    EXPECT_EQ(p["b"].y, p["a"].y);
    EXPECT_LE(std::abs(p["b"].y), 3);
    EXPECT_NEAR(p["c"].x - p["b"].x, 5, 1e-5);
    EXPECT_TRUE(p["b"].x >= 21 && p["a"].x == 0 && p["d"] == (Told{0, 22}));
    heights.insert(p["a"].y);
  }
  EXPECT_EQ(heights.size(), 50);
}

// Every kind of token, against the same sums as ordinary arithmetic.
TEST(Parts, CoordinatesAreTheSumsThatWereWritten) {
  std::mt19937 random(4);
  const std::string numbers[] = {"0", "1", "-12", "12", "13", "-48", "-49", "63", "64", "0.5", "-2.75", "1000"};
  for (int round = 0; round < 20; ++round) {
    std::string points = "p0: [1 ~ 1, 2..9]";
    std::string checks;
    for (uint32_t i = 1; i < 20; ++i) {
      std::string inside[2];
      std::string outside[2];
      for (const int axis : {0, 1}) {
        const std::string pin = fmt::format("p{}.{}", random() % i, "xy"[random() % 2]);
        const std::string forms[] = {"{1}", "{0} + {1}", "{0} - k", "k + {1}", "{1} - {0} / 2", "k * k - {0}", "{0}"};
        const std::string& form = forms[random() % std::size(forms)];
        const std::string& number = numbers[random() % std::size(numbers)];
        inside[axis] = fmt::format(fmt::runtime(form), pin, number);
        outside[axis] = fmt::format(fmt::runtime(form), "p." + pin, number);
      }
      points += fmt::format(", {}p{}: [{}, {}]", random() % 3 == 0 ? "socket " : "", i, inside[0], inside[1]);
      checks += fmt::format("\nexport e{0} = [p.p{0}.x - ({1}), p.p{0}.y - ({2})]", i, outside[0], outside[1]);
    }
    for (const auto& [name, slack] : Exporter("k = 1..5\np = part(width: 1) { " + points + " }" + checks)(round))
      EXPECT_LT(std::hypot(slack.x, slack.y), 1e-3) << name << " of " << points;
  }
}

TEST(Parts, ABoxStaysARectangleHoweverItIsGivenAndMoved) {
  for (const std::string box :
       {"box(0 ~ 9, 0 ~ 9, 5 ~ 9, 5 ~ 9)", "box(bottom_right: hub.top_right, width: -3..9, top: -20 ~ 30)"}) {
    Exporter told("hub = box(0, 0 ~ 5, 4..9, 9)\np = hub.attach(" + box +
                  ", at: hub.bottom_left, angle: 0..6).move(scale: 0.5..2)" +
                  exporting("p", {"top_left", "top_right", "bottom_right", "bottom_left"}));
    for (uint64_t seed = 0; seed < sweep(10000) && !HasFailure(); ++seed) {
      auto p = told(seed);
      const auto [a, b, c, d] = std::array{p["top_left"], p["top_right"], p["bottom_right"], p["bottom_left"]};
      EXPECT_NEAR(std::hypot(a.x - c.x, a.y - c.y), std::hypot(b.x - d.x, b.y - d.y), 1e-4);
      EXPECT_NEAR(std::hypot(a.x + c.x - b.x - d.x, a.y + c.y - b.y - d.y), 0, 1e-4);
      EXPECT_GT(turn_of(a, b, c), -1e-4);
    }
  }
}

TEST(Parts, NoDrawTurnsAnOutlineInsideOut) {
  const std::pair<std::string, double> cases[] = {
      {"p = part { a: [0 ~ 9, 0 ~ 9], b: [6 ~ 9, 0 ~ 9], c: [6 ~ 9, 6 ~ 9], d: [0 ~ 9, 6 ~ 9] }", 1},
      {"snap\np = part { a: [0 ~ 2, 0 ~ 2], b: [0 ~ 2, 2 ~ 2], c: [2 ~ 2, 2 ~ 2], d: [2 ~ 2, 0 ~ 2] }", -1},
      {"q = part { e: [0 ~ 9, 0 ~ 9], [40, 0], [0, 40] }\np = part { a: [2, 2], b: [9, 1], c: q.e, d: [1, 9] }", -1},
      {"p = { w = 4 ~ 9; part { a: [0, 0], b: [w, 0], c: [w, 5], d: [0, 5] } }", 1},
      {"p = { w = gaussian(4, 9); part { a: [0, 0], b: [w, 0], c: [w, 5], d: [0, 5] } }", 1}};
  for (const auto& [recipe, windings] : cases) {
    Exporter told(recipe + exporting("p", {"a", "b", "c", "d"}));
    std::set<double> shapes;
    for (uint64_t seed = 0; seed < sweep(10000) && !HasFailure(); ++seed) {
      auto p = told(seed);
      EXPECT_NEAR(windings_of({p["a"], p["b"], p["c"], p["d"]}), windings, 1e-6) << recipe << " at seed " << seed;
      shapes.insert(p["c"].x + 0.1 * p["a"].y);
    }
    EXPECT_GT(shapes.size(), 15) << recipe;
  }
}

TEST(Parts, AnOutlineThatCannotBeSoundIsAnError) {
  EXPECT_THAT(Exporter("export t = part { [0, 0], [9, 9], [9, 0], [0, 12 ~ 1] }.top").failure(3),
              testing::AllOf(HasSubstr("seed 3"), HasSubstr("crosses")));
  EXPECT_THAT(Exporter("export t = box(0, 0, width: 0, height: 4).top").failure(0), HasSubstr("no width"));
}

TEST(Parts, EitherDirectionServesWhereNoDrawCouldTurnIt) {
  for (const std::string width :
       {"5..9", "pick(5, 9)", "gaussian(9, 1)", "choose { a: 5, b: 9 }", "size", "max(size, 1)"})
    EXPECT_EQ(Exporter("param size = 7\nw = " + width + "\nexport t = part { [0, 0], [0, w], [w, w] }.top").failure(1),
              "")
        << width;
  EXPECT_THAT(Exporter("w = max(5..9, 1)\nexport t = part { [0, 0], [0, w], [w, w] }.top").failure(1),
              HasSubstr("clockwise"));
}

TEST(Parts, AConstraintOnOneLeavesTheRestAndItsPaintAlone) {
  const std::string discs =
      "export tint = 0..1\na = disc(1..3).paint(keyframes(tint, 1))\nb = disc(5..10)\nexport reach = "
      "a.right\n";
  Exporter one(discs + "require a.right > 2");
  Exporter both(discs + "require a.right > 2\nrequire b.right > 9");
  Exporter neither(discs);
  for (uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(one(seed), both(seed));
    EXPECT_EQ(one(seed)["tint"], neither(seed)["tint"]);
  }
  Exporter measured("tint = 0..1\nrequire highest(disc(8, 9, 9).paint(tint).draw().color.r) > 0.9\nexport tint");
  for (uint64_t seed = 0; seed < 5; ++seed) EXPECT_GT(measured(seed)["tint"].x, 0.89);
}

TEST(Parts, ASocketIsTheSameWhicheverOthersAreRead) {
  const std::string part = "p = part { [0, 0], [9, 0], [0, 9], socket a: [20.3 ~ 1, 0], socket b: [a.x - 20.2, 0] }";
  for (uint64_t seed = 0; seed < 5; ++seed)
    EXPECT_EQ(Exporter(part + exporting("p", {"b"}))(seed)["b"],
              Exporter(part + exporting("p", {"a", "b"}))(seed)["b"]);
}

TEST(Parts, NoOneStepOutlastsTheBudget) {
  const Bytecode lists =
      compile("sprite s { p = nothing; a = repeat 65536 { p }; out c = (repeat 65536 { a }).draw() }");
  EXPECT_EQ(error_of(lists, {.options = {.max_steps = 500'000}}).status, LEAVEN_OVER_WORK_BUDGET);
}

TEST(Parts, DrawsSurviveEditsAndUnreadNamesAreFree) {
  const std::string points = "heel: [0 ~ 2, 0 ~ 2], toe: [30 ~ 2, 0 ~ 2], tip: [0 ~ 2, 30 ~ 2]";
  const auto tip = [](const std::string& inside, const std::string& more = "") {
    return Exporter("p = part { " + inside + " }" + more + exporting("p", {"tip"}))(7)["tip"];
  };
  EXPECT_EQ(tip("arch: [-9 ~ 1, 15], " + points + ", socket s: [1 ~ 1, 0]", exporting("p", {"toe", "s"})), tip(points));
  EXPECT_NEAR(tip("heel: [0, 0], toe: [30, 0], tip: [1 ~ 5, 30]").x, 1 + 2.5 * tip(points).x, 1e-5);

  const auto bytes = [](const std::string& inside) {
    return compile("sprite s { out c = part { " + inside + " }.draw() }").size();
  };
  EXPECT_EQ(bytes("heel: [0, 0], toe: [30, 0], tip: [0, 30], socket s: [4, 4]"), bytes("[0, 0], [30, 0], [0, 30]"));
  EXPECT_EQ(bytes("[0, 0], [30, 0], [30, 30], [0 ~ 1, 30]"), bytes("[0, 0], [30, 0], [0, 30]") + 4);
}

TEST(Parts, SocketsFollowTheWiggleThroughNestedAndSwappedParts) {
  Exporter told(R"(
    front = part { [0, 0], muzzle: [10..20, 0 ~ 2], [0, 5] }
    rear = part { [0, 0], seam: [5..9, 1 ~ 1], [0, 5] }
    export can = choose { none: nothing, fitted: part { [0, 0], muzzle: [7, 0], [0, 3] } }
    body = rear.attach(front, at: rear.seam)
    export tip = body.attach(can, at: body.muzzle, angle: 90deg).flipped().move(100).muzzle)" +
                exporting("front", {"muzzle"}) + exporting("rear", {"seam"}));
  for (uint64_t seed = 0; seed < 40; ++seed) {
    auto p = told(seed);
    EXPECT_NEAR(p["tip"].x, 100 - p["seam"].x - p["muzzle"].x, 1e-4);
    EXPECT_NEAR(p["tip"].y, p["seam"].y + p["muzzle"].y + (p["can"].option == "fitted" ? 7 : 0), 1e-4);
  }
}

TEST(Parts, BoundsAreExactAndCenteredFitsThem) {
  const auto bounds = [](const std::string& part) {
    auto p = Exporter("p = " + part + "\nexport low = [p.left, p.top]\nexport high = [p.right, p.bottom]")(0);
    return std::vector{p["low"].x, p["low"].y, p["high"].x, p["high"].y};
  };
  const auto near = [](const std::vector<double>& edges) {
    return testing::Pointwise(testing::DoubleNear(1e-4), edges);
  };
  EXPECT_THAT(bounds("[nothing, disc(2, 10, 0), box(1, 1, 2, 9)].move()"), near({1, -2, 12, 9}));
  EXPECT_THAT(bounds("disc(3).move(angle: 45deg, scale: 2)"), near({-6, -6, 6, 6}));
  EXPECT_THAT(bounds("part(mirror: true) { [0, 0], [7, 3], [2, 9] }"), near({-7, 0, 7, 9}));
  EXPECT_THAT(bounds("box(0, 0, 9, 4).centered()"), near({28, 30, 37, 34}));
  EXPECT_THAT(bounds("box(0, 0, 120, 20).centered(2)"), near({2, 27, 62, 37}));
  EXPECT_THAT(bounds("nothing.centered().paint(#f00)"), near({0, 0, 0, 0}));
}

TEST(Parts, LimitsAreHeldFromBothSides) {
  const auto line_of = [](size_t points) {
    return "sprite s { out c = part(width: 1) { " + repeated("[1, 2], ", points) + "}.draw() }";
  };
  EXPECT_EQ(error_of(compile(line_of(256))).status, LEAVEN_OK);
  EXPECT_THAT(diagnostics_of(line_of(257)), HasSubstr("at most 256 points"));
  const auto doubled = [](int times) {
    return error_of(
        compile(fmt::format("sprite s {{ p = disc(1); repeat {} {{ p = p.attach(p) }}; out c = p.draw() }}", times)),
        {.width = 1});
  };
  EXPECT_EQ(doubled(10).status, LEAVEN_OK);
  EXPECT_THAT(doubled(60).message, HasSubstr("262144 steps"));
}

TEST(Parts, AnyLayoutBytesAreSurvived) {
  std::mt19937 random(9);
  for (int round = 0; round < 1500; ++round) {
    Bytecode layout(random() % 24);
    for (uint8_t& byte : layout) byte = uint8_t(random() % 3 == 0 ? random() : random() % 0x74);
    Bytecode payload = {
        0x24, 's' | 0x80, 0x20, 0x01, 0x03, 0x00, uint8_t(layout.size() + 8), 0x71, uint8_t(layout.size())};
    payload.insert(payload.end(), layout.begin(), layout.end());
    payload.insert(payload.end(), {uint8_t(0xE0 + round % 2), 0, 1, 2, 0xE7, 0});
    EXPECT_TRUE(fuzz::try_payload(payload));
  }
}

}  // namespace
}  // namespace leaven::test
