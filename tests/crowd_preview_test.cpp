// The pictures of `leaven simulate`, held to its CSV. Every arena here has 8 pixels to a metre.
#include "tests/support/played_gif.hpp"
#include "tests/support/simulate_fixture.hpp"

namespace leaven::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr double kPixelsInMetre = 8;

std::string black_arena(const std::string& edges = "walled") {
  return "size 160x96\narena(20, 12, color: #000, edges: " + edges + ")\n";
}

std::array<int, 3> color_at(const Png& picture, Place metres) {
  const auto x = size_t(metres.real() * kPixelsInMetre);
  const auto y = size_t(metres.imag() * kPixelsInMetre);
  return {picture.at(x, y, 0), picture.at(x, y, 1), picture.at(x, y, 2)};
}

// In metres, the centres of the pixels where a channel is over a level.
std::vector<Place> lit_places(std::span<const uint8_t> pixels, size_t channels, size_t channel, int level) {
  std::vector<Place> places;
  for (size_t i = 0; i < pixels.size() / channels; ++i) {
    const size_t row = i / 160;
    if (pixels[i * channels + channel] > level)
      places.push_back(Place(double(i % 160) + 0.5, double(row) + 0.5) / kPixelsInMetre);
  }
  return places;
}

std::vector<Place> lit_places(const Png& picture, size_t channel, int level) {
  return lit_places(picture.pixels, picture.channels, channel, level);
}

Place middle_of(const std::vector<Place>& places) {
  return std::accumulate(places.begin(), places.end(), Place()) / double(places.size());
}

double gap_to(const std::vector<Place>& places, Place place) {
  double least = HUGE_VAL;
  for (const Place other : places) least = std::min(least, std::norm(other - place));
  return std::sqrt(least);
}

class CrowdPreview : public SimulateCli {
 protected:
  [[nodiscard]] Png trails(const std::string& flags) const {
    simulate("-o out.png " + flags);
    return png("out.png");
  }

  [[nodiscard]] PlayedGif film(const std::string& flags) const {
    simulate("-o out.gif " + flags);
    return PlayedGif(bytes_of(read("out.gif")));
  }

  // For white members, which are under 0.4 m across.
  void expect_ink_on_the_paths(const std::string& flags) const {
    std::vector<Place> visited;
    for (const MotionRow& row : table(flags)) visited.push_back(row.place());
    const std::vector<Place> inked = lit_places(trails(flags), 0, 8);
    ASSERT_GT(inked.size(), 50U);
    for (const Place place : visited) ASSERT_LT(gap_to(inked, place), 0.2) << flags << place;
    for (const Place place : inked) ASSERT_LT(gap_to(visited, place), 0.45) << flags << place;
  }
};

TEST_F(CrowdPreview, InkLiesOnThePathsAndNowhereElse) {
  write_crowd(black_arena() +
              "group few(3) { body(color: #fff, diameter: 0.2, max_speed: 3); wander() }\n"
              "group others(2) { body(color: #fff, diameter: 0.2, max_speed: 3); wander() }");
  expect_ink_on_the_paths("--to 3s");
  expect_ink_on_the_paths("--from 2s --to 5s --group others");
}

TEST_F(CrowdPreview, NoLineOrTailJoinsASeamOrATeleport) {
  write_crowd(black_arena("wrapping") + R"(
    group across(at: [[17, 9]]) { body(color: #fff, diameter: 0.2, heading: 35deg, speed: 3, max_speed: 3) }
    group leaping(at: [[6, 3]]) {
      body(color: #fff, diameter: 0.2, heading: 0deg, speed: 1)
      trigger leap(time: 1.6s) { body(position: [12, 8]) }
    })");
  expect_ink_on_the_paths("--to 3s");
  std::vector<Place> visited;
  for (const MotionRow& row : table("--to 2s")) visited.push_back(row.place());
  const std::vector<Place> inked = lit_places(film("--from 2s --to 2s").frames.at(0), 4, 0, 8);
  EXPECT_LT(gap_to(inked, {12.1, 8}), 0.1);
  for (const Place place : inked) EXPECT_LT(gap_to(visited, place), 0.45) << place;
}

TEST_F(CrowdPreview, ATrailHasTheColourOfItsTimeAndFadesIntoThePast) {
  write_crowd(black_arena() + R"(group one(at: [[1, 6.06]]) {
      body(color: #ff0000, heading: 0deg, speed: 2, max_speed: 2)
      trigger blush(time: 4s) { body(color: #00ff00) }
    })");
  const Png picture = trails("--to 8s");
  EXPECT_THAT(color_at(picture, {2, 6}), ElementsAre(testing::Gt(10), 0, 0));
  EXPECT_THAT(color_at(picture, {8, 6}), ElementsAre(testing::Gt(color_at(picture, {2, 6})[0]), 0, 0));
  EXPECT_THAT(color_at(picture, {10, 6}), ElementsAre(0, testing::Gt(10), 0));
  EXPECT_EQ(trails("--to 8s --every 7").pixels, picture.pixels);
}

TEST_F(CrowdPreview, AThrongLeavesTheGroundShowing) {
  write_crowd(black_arena("wrapping") + "group all(150) { body(color: #fff, diameter: 0.05, max_speed: 8); wander() }");
  const Png picture = trails("--to 6s");
  EXPECT_LT(lit_places(picture, 0, 128).size(), 160U * 96 / 5);
  EXPECT_GT(lit_places(picture, 0, 8).size(), 160U * 96 / 2);
}

TEST_F(CrowdPreview, GroundAndObstaclesKeepTheirPlacesAndColours) {
  write_crowd(black_arena() + R"(
    obstacle(spot([4, 4], 2), color: #0000ff)
    obstacle(area([14, 2], [10, 5]), color: #00ff00)
    obstacle(fence([[2, 10], [8, 10], [12, 8]], 0.5), color: #ffffff)
    obstacle(spot([17, 9], 2), color: #0000)
    group none(0) { halt() }
    out color = mix(#000, #f00, u > 0.75))");
  const Png picture = trails("");
  const auto area = [&](size_t channel) { return double(lit_places(picture, channel, 127).size()) / 64; };
  const double fence = 0.5 * (6 + std::sqrt(20) + 0.4);
  EXPECT_NEAR(area(2), 4 * std::numbers::pi + fence, 0.3);
  EXPECT_NEAR(area(1), 12 + fence, 0.3);
  EXPECT_THAT(color_at(picture, {4, 5.8}), ElementsAre(0, 0, 255));
  EXPECT_THAT(color_at(picture, {10, 9}), ElementsAre(255, 255, 255));
  for (int y = 0; y < 96; ++y) EXPECT_THAT(color_at(picture, {17, y / 8.0}), ElementsAre(255, 0, 0));
}

TEST_F(CrowdPreview, WithNoColorOutputTheGroundIsTheArenas) {
  write_crowd("size 160x96\narena(20, 12, color: #102030)\ngroup none(0) { halt() }\nout depth = 1");
  EXPECT_THAT(color_at(trails("--to 0"), {5, 5}), ElementsAre(0x10, 0x20, 0x30));
}

TEST_F(CrowdPreview, ADiscHasItsTrueDiameterAndATinyOneStillShows) {
  write_crowd(black_arena() +
              "group big(at: [[5, 6]]) { body(color: #ff0000, diameter: 6) }\n"
              "group tiny(at: [[15, 6]]) { body(color: #00ff00, diameter: 0.001) }");
  EXPECT_NEAR(double(lit_places(trails("--to 0 --group big"), 0, 127).size()) / 64, 9 * std::numbers::pi, 1);
  EXPECT_LT(std::abs(middle_of(lit_places(trails("--to 0 --group tiny"), 1, 64)) - Place(15, 6)), 0.15);
}

TEST_F(CrowdPreview, TheArenaKeepsItsShapeAtAnySize) {
  write_crowd("arena(side, 10)\ngroup few(3) { wander() }", "param side = 40 in 1..100\n");
  const auto sides = [&](const std::string& flags) {
    const Png picture = trails("--to 1s " + flags);
    return std::pair(int(picture.width), int(picture.height));
  };
  EXPECT_EQ(sides("--size 80"), std::pair(80, 20));
  EXPECT_EQ(sides("--size 80 --set side=5"), std::pair(80, 160));
  EXPECT_EQ(sides("--size 1"), std::pair(1, 1));
  EXPECT_EQ(sides("--size 80x60"), std::pair(80, 60));
  const Png boxed = png("out.png");
  for (size_t y = 0; y < 60; ++y) EXPECT_EQ(boxed.at(0, y, 3), y >= 20 && y < 40 ? 255 : 0);
}

TEST_F(CrowdPreview, AGifRunsInRealTime) {
  write_crowd("arena(20, 12, rate: steps)\ngroup few(3) { wander() }", "param steps = 30 in 1..240\n");
  EXPECT_THAT(film("--size 20 --to 5f").delays, ElementsAre(3, 4, 3, 3, 4, 3));
  EXPECT_THAT(film("--size 20 --from 1s --to 2s --every 15").delays, ElementsAre(50, 50, 50));
  const PlayedGif fast = film("--size 20 --to 1s --set steps=240");
  EXPECT_THAT(fast.delays, Each(2));
  EXPECT_NEAR(fast.length(), 100, 2);
  EXPECT_TRUE(fast.repeats);
}

TEST_F(CrowdPreview, EachFrameOfAGifShowsTheMemberWhereItIs) {
  write_crowd(black_arena() + "group one(1) { body(color: #fff, diameter: 2); wander() }");
  const std::string flags = "--from 1s --to 4s --every 10";
  const std::vector<MotionRow> rows = table(flags);
  const PlayedGif played = film(flags);
  ASSERT_EQ(played.frames.size(), rows.size());
  for (size_t i = 0; i < rows.size(); ++i)
    EXPECT_LT(std::abs(middle_of(lit_places(played.frames[i], 4, 0, 80)) - rows[i].place()), 0.1) << i;
}

TEST_F(CrowdPreview, EachMemberWearsItsOwnVariantNearestInFront) {
  write_crowd(
      black_arena() + "group row(at: [[3, 6], [8, 6], [14, 7], [14, 5]], look: tile, span: 4) { body(heading: 0deg) }",
      "sprite tile { size 8; out color = mix(#f00, #0ff, 0..1) }\n");
  LiveCrowd crowd(compile(read("c.recipe")), 0, {}, 1);
  succeed("leaven c.recipe " + std::to_string(crowd->groups()[0].look_seed) +
          " --asset tile --count 4 --name {member}");
  const Png picture = trails("--to 0");
  const Place seen_at[] = {{3, 6}, {8, 6}, {14, 6}, {14, 4}};
  for (size_t member = 0; member < 4; ++member)
    EXPECT_EQ(color_at(picture, seen_at[member]), color_at(png(std::to_string(member) + ".png"), 0)) << member;
  EXPECT_NE(color_at(picture, seen_at[2]), color_at(picture, seen_at[3]));
}

TEST_F(CrowdPreview, AFlatLookTurnsAboutItsAnchor) {
  const auto middle = [&](const std::string& exports, int degrees) {
    write_crowd(black_arena() + "group one(at: [[10, 6]], look: bar, span: 4) { body(heading: " +
                    std::to_string(degrees) + "deg) }",
                "sprite bar { size 32x8; anchor [0, 4]; out color = #fff\n" + exports + "}\n");
    const std::vector<Place> lit = lit_places(trails("--to 0"), 0, 127);
    EXPECT_NEAR(double(lit.size()) / 64, 4, 0.25);
    return middle_of(lit) - Place(10, 6);
  };
  for (const int degrees : {0, 90, 215})
    EXPECT_LT(std::abs(middle("", degrees) - std::polar(2.0, degrees * std::numbers::pi / 180)), 0.06) << degrees;
  EXPECT_LT(std::abs(middle("export heading = -90deg", 0) - Place(0, 2)), 0.06);
}

TEST_F(CrowdPreview, ALookWithDirectionsPointsTheNearestWay) {
  const char* looks[] = {
      "sprite nose { size 32; directions 4; out color = fill(#fff, within: circle(0.1, x: 0.8)).transform(angle: "
      "direction) }\n",
      "mesh nose { size 32; directions 4; out mesh = sphere(0.3).pose(z: 1).material(#fff)\n"
      "out color = mesh.render(camera(2, 89deg)).color }\n"};
  for (const char* look : looks) {
    for (const auto& [heading, way] : {std::pair("350", Place(1, 0)), {"50", Place(0, 1)}, {"200", Place(-1, 0)}}) {
      write_crowd(black_arena() + "group one(at: [[10, 6]], look: nose, span: 6) { body(heading: " + heading + "deg) }",
                  look);
      const Place offset = middle_of(lit_places(trails("--to 0"), 0, 127)) - Place(10, 6);
      EXPECT_LT(std::abs(offset / std::abs(offset) - way), 0.1) << look << heading;
    }
  }
}

// Its red counts the frames of its walk, and it is blue at rest.
constexpr const char* kCounter = R"(sprite counter {
  size 8
  animation idle(frames: 2, rate: 2)
  animation wave(frames: 3, rate: 4)
  animation walk(frames: 4, rate: 4)
  out color = mix(mix(#000, #f00, 0.25 + progress), #00f, animation is idle) * (1 - (animation is wave))
}
)";

TEST_F(CrowdPreview, AWalkKeepsPaceWithTheGround) {
  const auto shown = [&](const std::string& speed, const std::string& to) {
    write_crowd(black_arena() +
                    "group one(at: [[1, 6]], look: counter, span: 2) { body(heading: 0deg, max_speed: 9, speed: " +
                    speed + ") }",
                kCounter);
    const PlayedGif played = film("--size 40 --every 3 --to " + to);
    std::vector<int> reds;
    for (size_t i = 0; const MotionRow& row : table("--every 3 --to " + to))
      reds.push_back((played.reds(size_t(2 * row.x), 12)[i++] + 32) / 64);
    reds.erase(std::unique(reds.begin(), reds.end()), reds.end());
    return reds;
  };
  const std::vector<int> slow = shown("1.2", "6s");
  EXPECT_NEAR(double(slow.size()), 13, 1);
  for (size_t i = 1; i < slow.size(); ++i) EXPECT_EQ(slow[i], slow[i - 1] % 4 + 1);
  EXPECT_NEAR(double(shown("2.4", "3s").size()), double(slow.size()), 1);
  shown("0", "0");
  EXPECT_THAT(color_at(trails("--to 1s"), {1, 6}), ElementsAre(0, 0, 255));
}

TEST_F(CrowdPreview, ThreadsAndASmallCacheChangeNoByte) {
  write_crowd(black_arena() +
                  "group specks(2100) { body(diameter: 0.05); wander() }\n"
                  "group walkers(12, look: counter, span: 12) { body(speed: 9, max_speed: 9) }",
              kCounter);
  for (const std::string name : {"out.png", "out.gif"}) {
    const std::string flags = "--to 8f --every 8 -o " + name;
    simulate(flags + " --threads 1");
    const std::string first = read(name);
    simulate(flags + " --threads 3 --max-memory 2");
    EXPECT_TRUE(read(name) == first) << name;
  }
}

}  // namespace
}  // namespace leaven::test
