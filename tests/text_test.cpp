// The built-in font and how text is laid out.
#include "tests/support/reference.hpp"

namespace leaven::test {
namespace {

// The bounds of the ink, in widths.
struct Box {
  double left = 1;
  double right = 0;
  double top = 1;
  double bottom = 0;
};

Box box_of(const Image& mask) {
  Box box;
  const double pixel = 1.0 / mask.width;
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      if (mask.at(x, y) < 0.5) continue;
      box = {std::min(box.left, x * pixel), std::max(box.right, (x + 1) * pixel), std::min(box.top, y * pixel),
             std::max(box.bottom, (y + 1) * pixel)};
    }
  }
  return box;
}

constexpr int kSide = 24;

// With capitals from 0.15 to 0.65, and strokes 0.07 wide.
std::map<char, Image> glyphs() {
  const Bytecode bytecode = compile(texture("param code = 65\nout g = text([code], size: 0.5, y: 0.4)"));
  std::map<char, Image> all;
  for (char code = '!'; code <= '~'; ++code)
    all[code] = render(bytecode, {.width = kSide, .settings = {{"code", {float(code)}}}})["g"];
  return all;
}

TEST(Text, EveryGlyphHasInkInsideItsBox) {
  const double slack = 0.035 + 0.6 / kSide;
  for (const auto& [code, glyph] : glyphs()) {
    SCOPED_TRACE(code);
    const Box box = box_of(glyph);
    EXPECT_GT(area_of(glyph), 0.003);
    EXPECT_GT(box.left, 0.5 - 0.5 / 3 - slack);
    EXPECT_LT(box.right, 0.5 + 0.5 / 3 + slack);
    EXPECT_GT(box.top, 0.15 - slack);
    EXPECT_LT(box.bottom, 0.65 + 0.5 / 3 + slack);
    if (std::isupper(code) || std::isdigit(code)) EXPECT_NEAR(box.top, 0.15 - 0.035, 1.0 / kSide);
    if (std::isalnum(code) && code != 'Q') {
      const bool tailed = std::string_view("gjpqy").find(code) != std::string_view::npos;
      EXPECT_NEAR(box.bottom, 0.65 + 0.035 + (tailed ? 0.5 / 3 : 0), 1.0 / kSide);
    }
  }
}

TEST(Text, NoTwoGlyphsAreAlike) {
  std::map<std::vector<bool>, char> seen;
  for (const auto& [code, glyph] : glyphs()) {
    std::vector<bool> ink;
    for (const double cover : values_of(glyph)) ink.push_back(cover > 0.5);
    EXPECT_EQ(seen.emplace(ink, code).first->second, code);
  }
}

TEST(Text, LettersAreAllOneWidthAndRunLeftToRight) {
  const auto line = [](const std::string& letters) {
    return draw_one("text(\"" + letters + "\", 0.15, x: 0.1, align: left)", {80, 32});
  };
  const Image whole = line("iW.g");
  const std::array<Image, 4> letters = {line("i"), line(" W"), line("  ."), line("   g")};
  const auto together = [&](int x, int y) {
    return std::max({letters[0].at(x, y), letters[1].at(x, y), letters[2].at(x, y), letters[3].at(x, y)});
  };
  EXPECT_TRUE(matches(whole, together, 1e-4));
  for (int i = 1; i < 4; ++i) EXPECT_GT(box_of(letters[i]).left, box_of(letters[i - 1]).right);
}

TEST(Text, AlignmentSizeAndWeightPlaceTheInk) {
  for (const Size size : {Size{100}, {100, 50}}) {
    const auto box = [&](const std::string& extra) {
      return box_of(draw_one("text(\"HH\", 0.2, x: 0.45, y: 0.6, " + extra + ")", size));
    };
    const Box middle = box("weight: 0.2");
    EXPECT_NEAR((middle.left + middle.right) / 2, 0.45, 0.006);
    EXPECT_NEAR(middle.top, 0.6 * size.aspect() - 0.12, 0.006);
    EXPECT_NEAR(middle.bottom, 0.6 * size.aspect() + 0.12, 0.006);
    EXPECT_NEAR(box("weight: 0.2, align: left").left, 0.45 - 0.02, 0.006);
    EXPECT_NEAR(box("weight: 0.2, align: right").right, 0.45 + 0.02, 0.006);
    EXPECT_NEAR(box("weight: 0.4, align: left").left, 0.45 - 0.04, 0.006);
  }
}

TEST(Text, WrapsWhole) {
  Outputs got = draw(R"(out middle = text("Wrap 7", 0.15); out corner = text("Wrap 7", 0.15, x: 0, y: 1))", {64, 32});
  const auto moved = [&](int x, int y) { return got["middle"].at(x + 32, y + 16); };
  EXPECT_TRUE(matches(got["corner"], moved, 1e-4));

  Outputs wide = draw(R"(out all = text("A         B", 0.15, x: 0.1, align: left)
    out apart = max(text("A", 0.15, x: 0.1, align: left), text("          B", 0.15, x: 0.1, align: left)))",
                      {64, 32});
  EXPECT_TRUE(matches(wide["all"], wide["apart"], 1e-4));
}

TEST(Text, TakesComputedCodes) {
  EXPECT_EQ(draw_one("text(repeat 3 as i { \"A\"[0] + i }, 0.3)", {32}), draw_one("text(\"ABC\", 0.3)", {32}));
  const Image unknown = draw_one("text([200], 0.5)", {24});
  EXPECT_GT(unknown.mean(), 0.02);
  EXPECT_EQ(draw_one("text([9], 0.5)", {24}), unknown);
}

}  // namespace
}  // namespace leaven::test
