// Animated GIFs.
#include "formats/files/gif_writer.hpp"
#include "tests/support/cli_fixture.hpp"
#include "tests/support/played_gif.hpp"

#include <nlohmann/json.hpp>

namespace leaven::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr uint32_t kMovieSide = 64;

// Gives what was drawn, and what a reader sees.
template <class Paint>
std::pair<std::vector<Bytecode>, PlayedGif> round_trip_gif(uint32_t frame_count, Paint paint) {
  std::vector<Picture> pictures;
  std::vector<Bytecode> drawn;
  for (uint32_t frame = 0; frame < frame_count; ++frame) {
    const Picture& picture = pictures.emplace_back(kMovieSide, kMovieSide, 4, 8);
    for (uint32_t i = 0; i < kMovieSide * kMovieSide; ++i)
      std::copy_n(paint(frame, i % kMovieSide, i / kMovieSide).begin(), 4, &picture.pixels[size_t{4} * i]);
    drawn.emplace_back(picture.bytes().begin(), picture.bytes().end());
  }
  const auto show = [&](size_t frame) -> const Picture& { return pictures[frame]; };
  return {drawn, PlayedGif(encode_gif({std::vector<uint32_t>(frame_count, 5), true, show}))};
}

Rgba8 solid_rgb(uint32_t red, uint32_t green, uint32_t blue) {
  return {static_cast<uint8_t>(red), static_cast<uint8_t>(green), static_cast<uint8_t>(blue), 255};
}

TEST(GifWriter, FewColoursAreExactAndLeaveNoTrail) {
  for (const uint32_t colors : {1, 2, 3, 128, 255, 256}) {
    for (const bool clear : {false, true}) {
      if (clear && colors == 256) continue;
      const auto [drawn, played] = round_trip_gif(4, [&](uint32_t frame, uint32_t x, uint32_t y) {
        const uint32_t left = 10 * std::min(frame, 2U);  // the last frame repeats the one before
        const uint32_t index = (x * 7 + y * 20) % colors;
        if (x - left < 20 && y - left < 30) return solid_rgb(index, 0, index % 2);
        return clear ? Rgba8{} : solid_rgb(0, 0, 0);
      });
      EXPECT_EQ(played.frames, drawn) << colors << (clear ? " and clear" : "");
    }
  }
}

TEST(GifWriter, ManyColoursNeitherBandNorFlicker) {
  const auto [drawn, played] = round_trip_gif(2, [](uint32_t frame, uint32_t x, uint32_t y) {
    if (y >= 56) return x < 32 ? solid_rgb(17, 93, 201) : solid_rgb(4 * x, 255 * frame, 30 * y);
    return solid_rgb(4 * x, 4 * y, 40);
  });
  const auto still = ptrdiff_t{4} * kMovieSide * 56;
  EXPECT_TRUE(std::equal(played.frames[0].begin(), played.frames[0].begin() + still, played.frames[1].begin()));
  for (ptrdiff_t at = still; at < still + ptrdiff_t{4} * 32; ++at)
    EXPECT_EQ(played.frames[1][at], drawn[1][at]) << "a flat fill";

  // The eye averages near pixels, so dither must bring a block closer than its pixels are.
  double of_pixels = 0;
  double of_blocks = 0;
  for (size_t block = 0; block < size_t{16} * 14 * 3; ++block) {
    int sum = 0;
    for (size_t i = 0; i < 16; ++i) {
      const size_t at = 4 * ((block / 48 * 4 + i / 4) * kMovieSide + block / 3 % 16 * 4 + i % 4) + block % 3;
      sum += played.frames[0][at] - drawn[0][at];
      of_pixels += std::abs(played.frames[0][at] - drawn[0][at]);
    }
    of_blocks += std::abs(sum);
  }
  constexpr double kSamples = 64 * 56 * 3;
  EXPECT_LT(of_pixels / kSamples, 5);
  EXPECT_LT(of_blocks / kSamples, 1.2);
}

class Gifs : public Cli {
 protected:
  // Its level is ten times the number of its frame.
  static std::string counter(const std::string& name, int frames, const std::string& rate, const std::string& mode) {
    return "sprite " + name + " { size 40x8; animation go(frames: " + std::to_string(frames) + ", rate: " + rate +
           ", mode: " + mode + "); out color = time * " + rate + " * 10 / 255 }\n";
  }

  [[nodiscard]] PlayedGif gif(const std::string& name) const { return PlayedGif(bytes_of(read(name))); }

  [[nodiscard]] PlayedGif played(const std::string& recipe, const std::string& flags = "") const {
    write("c.recipe", recipe);
    EXPECT_EQ(succeed("leaven c.recipe --format gif " + flags), "c-color-0.gif\n");
    return gif("c-color-0.gif");
  }
};

TEST_F(Gifs, EachModePlaysInItsOrder) {
  const PlayedGif loop = played(counter("c", 4, "10", "loop"));
  EXPECT_THAT(loop.reds(), ElementsAre(0, 10, 20, 30));
  EXPECT_THAT(loop.delays, Each(10));
  EXPECT_TRUE(loop.repeats);
  EXPECT_FALSE(played(counter("c", 4, "10", "once")).repeats);
  EXPECT_THAT(played(counter("c", 4, "10", "ping_pong")).reds(), ElementsAre(0, 10, 20, 30, 20, 10));
  EXPECT_THAT(played(counter("c", 9, "10", "loop"), "--frame 2..4").reds(), ElementsAre(20, 30, 40));
  EXPECT_THAT(played(counter("c", 1, "10", "ping_pong")).reds(), ElementsAre(0));
}

TEST_F(Gifs, TimeIsKeptAtAnyRate) {
  for (const std::string rate : {"0.01", "7", "12", "29.97", "50", "60", "144"}) {
    const PlayedGif movie = played(counter("c", 24, rate, "loop"));
    const double step = 100 / std::stod(rate);
    EXPECT_NEAR(movie.length(), 24 * step, 0.501) << rate;
    EXPECT_THAT(movie.delays, Each(testing::Ge(2))) << rate;
    if (step >= 2) EXPECT_EQ(movie.frames.size(), 24) << rate;
    for (int i = 0, now = 0; i < std::ssize(movie.frames); now += movie.delays[i++])
      EXPECT_NEAR(now, movie.reds()[i] / 10.0 * step, step >= 2 ? 0.51 : step + 0.5) << rate << ", frame " << i;
  }
  EXPECT_EQ(played(counter("c", 24, "1000", "once")).reds().back(), 230) << "it ends on its last frame";
}

TEST_F(Gifs, SoftEdgesAreCutOrLaidOverTheBackground) {
  const std::string recipe = "sprite c { size 4x1; animation go(frames: 2); out color = rgb(1, progress, 0, u) }";
  EXPECT_THAT(played(recipe).frames[0], ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 255, 255, 0, 0, 255));
  EXPECT_THAT(played(recipe, "--background 0000ff").frames[0],
              ElementsAre(32, 0, 223, 255, 96, 0, 159, 255, 159, 0, 96, 255, 223, 0, 32, 255));

  const auto line = nlohmann::json::parse(succeed("leaven c.recipe --name c.gif --json"));
  uint64_t hash = 0xCBF29CE484222325;
  for (const Bytecode& frame : gif("c.gif").frames) {
    for (const uint8_t byte : frame) hash = (hash ^ byte) * 0x100000001B3;
  }
  EXPECT_EQ(std::stoull(line["hash"].get<std::string>(), nullptr, 16), hash);
  EXPECT_EQ(line["frames"], 2);
  expect_refusal("leaven c.recipe --format gif --depth 16", 2, "at most 8 bits");
  expect_refusal("leaven c.recipe --format gif --size 1024 --max-memory 4", 1, "--max-memory");
}

TEST_F(Gifs, ASheetPlaysEachAssetAtItsOwnPace) {
  write("c.recipe", counter("b", 2, "10", "loop") + counter("c", 3, "5", "loop"));
  succeed("leaven sheet c.recipe 1 2 --columns 2 -o s.gif");
  const PlayedGif sheet = gif("s.gif");
  EXPECT_THAT(sheet.delays, Each(10));
  for (const size_t y : {8, 36}) {
    EXPECT_THAT(sheet.reds(8, y), ElementsAre(0, 10, 0, 10, 0, 10));
    EXPECT_THAT(sheet.reds(56, y), ElementsAre(0, 0, 10, 10, 20, 20));
  }

  write("c.recipe", counter("c", 3, "10", "once"));
  succeed("leaven sheet c.recipe -o s.gif");
  EXPECT_THAT(gif("s.gif").delays, ElementsAre(10, 10, 60));
  EXPECT_TRUE(gif("s.gif").repeats);

  write("c.recipe", counter("b", 2, "50", "loop") + counter("c", 9, "0.01", "loop"));
  expect_refusal("leaven sheet c.recipe -o s.gif", 1, "over 10000 frames");
}

}  // namespace
}  // namespace leaven::test
