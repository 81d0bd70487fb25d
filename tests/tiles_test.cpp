// Tile sets, through the public API.
#include "tests/support/ledger.hpp"
#include "tests/support/support.hpp"

namespace leaven::test {
namespace {

class Tiles {
 public:
  Tiles(const Bytecode& bytecode, const leaven_tileset_request& request, const leaven_options& options = {})
      : pack_(bytecode), context_(options), set_(context_, pack_, request, &error_) {
    if (!set_) throw Failure(error_.message);
  }
  Tiles(const std::string& body, const leaven_tileset_request& request) : Tiles(compile(texture(body)), request) {}

  const leaven_tileset* operator->() const { return set_.get(); }
  [[nodiscard]] int side() const { return int(set_.get()->width); }

  [[nodiscard]] int at(uint32_t tile, int x, int y, int channel = 0, uint32_t layer = 0) const {
    return set_.pixels(tile, layer)[4 * (y * side() + x) + channel];
  }

  [[nodiscard]] std::array<uint8_t, 4> corners(uint32_t tile) const {
    std::array<uint8_t, 4> kinds = {};
    leaven_tile_corners(&set_.get()->tiling, tile, kinds.data());
    return kinds;
  }

  [[nodiscard]] Bytecode pixels(uint32_t tile, uint32_t count = 1) const {
    return {set_.pixels(tile), set_.pixels(tile) + size_t{4} * count * side() * set_.get()->height};
  }

  // The worst step between two square tiles that may meet, over the largest step inside either.
  [[nodiscard]] double worst_join() const {
    double worst = 0;
    for (uint32_t layer = 0; layer < set_.get()->layer_count; ++layer)
      worst = std::max({worst, worst_join(false, layer), worst_join(true, layer)});
    return worst;
  }

 private:
  [[nodiscard]] double worst_join(bool down, uint32_t layer) const {
    const auto step = [&](uint32_t first, uint32_t second, int line) {
      const size_t along = down ? 4 : 4 * side();
      const size_t across = down ? 4 * side() : 4;
      const uint8_t* before = set_.pixels(first, layer) + (line + side() - 1) % side() * across;
      const uint8_t* after = set_.pixels(second, layer) + line * across;
      int sum = 0;
      for (int i = 0; i < 4 * side(); ++i)
        sum += std::abs(before[i / 4 * along + i % 4] - after[i / 4 * along + i % 4]);
      return double(sum);
    };
    const uint32_t count = set_.get()->tile_count;
    std::vector<double> inside(count, side());
    for (uint32_t tile = 0; tile < count; ++tile) {
      for (int line = 1; line < side(); ++line) inside[tile] = std::max(inside[tile], step(tile, tile, line));
    }
    double worst = 0;
    for (uint32_t pair = 0; pair < count * count; ++pair) {
      const uint32_t first = pair / count;
      const uint32_t second = pair % count;
      if (corners(first)[down ? 2 : 1] == corners(second)[0] && corners(first)[3] == corners(second)[down ? 1 : 2])
        worst = std::max(worst, step(first, second, 0) / std::max(inside[first], inside[second]));
    }
    return worst;
  }

  leaven_error error_ = {};
  Pack pack_;
  Context context_;
  Tileset set_;
};

std::string tiling_failure(const Bytecode& bytecode, const leaven_tileset_request& request,
                           const leaven_options& options = {}) {
  try {
    const Tiles tiles(bytecode, request, options);
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "";
}

const std::string kTwoGrounds = R"(
param lift = 0
texture low { size 48; out color = rgb(1, 0.4 * noise(cells: 6), 0); out height = 0.5 + lift * (fract(8 * u) < 0.5) }
texture high { size 48; out color = rgb(0, 0.4 * noise(cells: 6), 1); out shine = 1 }
sprite thing { out color = circle() }
)";

TEST(TileSet, EveryLegalPairJoinsInEveryLayer) {
  for (const char* name : {"bricks", "cobbles", "marble", "planks", "pixel_bricks"}) {
    const Bytecode bytecode = compile_file(kSourceDir / "samples/materials" / (name + std::string(".recipe")));
    EXPECT_LE(Tiles(bytecode, {.seed = 1, .width = 64, .variants = 4}).worst_join(), 1.1) << name;
    EXPECT_LE(Tiles(bytecode, {.seed = 2, .width = 64, .corner_kinds = 2}).worst_join(), 1.1) << name;
  }
  EXPECT_LE(Tiles("out p = noise(cells: 3)", {.width = 32, .corner_kinds = 3}).worst_join(), 1.1);
  EXPECT_LE(Tiles("out p = 0.5 * noise() + 0.25 * (u + v)", {.width = 48}).worst_join(), 1.1) << "it does not tile";
  EXPECT_LE(Tiles(compile(kTwoGrounds), {.variants = 3, .into = "high"}).worst_join(), 1.1);
}

TEST(TileSet, MiddlesAllDifferAndWangEdgesDifferByTheirCorners) {
  const Tiles tiles("out p = noise(cells: 8)", {.width = 64, .corner_kinds = 2, .variants = 2});
  ASSERT_EQ(tiles->tile_count, 32);
  std::set<std::vector<int>> middles;
  std::map<int, std::set<std::vector<int>>> top_edges;
  for (uint32_t tile = 0; tile < 32; ++tile) {
    std::vector<int> middle;
    std::vector<int> top(64);
    for (int x = 28; x < 36; ++x) middle.push_back(tiles.at(tile, x, 32));
    for (int x = 0; x < 64; ++x) top[x] = tiles.at(tile, x, 0);
    middles.insert(middle);
    top_edges[2 * tiles.corners(tile)[0] + tiles.corners(tile)[1]].insert(top);
  }
  EXPECT_EQ(middles.size(), 32);
  std::set<std::vector<int>> different;
  for (const auto& [ends, edges] : top_edges) different.insert(edges.begin(), edges.end());
  EXPECT_EQ(top_edges.size(), 4);
  EXPECT_EQ(different.size(), 4);
}

TEST(TileSet, SharesNumbersAndLayoutsUnlessAMarkSaysOtherwise) {
  const auto varies = [](const std::string& body) {
    const Tiles tiles(body, {.width = 32, .variants = 3});
    return tiles.pixels(0) != tiles.pixels(1) || tiles.pixels(0) != tiles.pixels(2);
  };
  EXPECT_FALSE(varies("out p = circle(0.1..0.3)"));
  EXPECT_FALSE(varies("out p = bricks(3, 3..6, jitter: 1, vary: 0.5).mask"));
  EXPECT_FALSE(varies("out p = noise(seed: 4)"));
  EXPECT_FALSE(varies("structural veins = noise()\nout p = veins"));
  EXPECT_TRUE(varies("out p = noise()"));
  EXPECT_TRUE(varies("out p = bricks(3, 4).random"));
  EXPECT_TRUE(varies("out p = sum(repeat 3 { circle(0.1, 0.4..0.6) }) / 3"));
  EXPECT_TRUE(varies("incidental radius = 0.1..0.3\nout p = circle(radius)"));
  EXPECT_TRUE(varies("incidental out p = bricks(3, 4, jitter: 1).mask"));
}

TEST(TileSet, MarksChangeNoSingleVariantAndAreStillNames) {
  const std::string plain = "a = noise(); b = int(2..9); out p = a * b";
  const std::string marked = "structural a = noise(); incidental b = int(2..9); structural out p = a * b";
  EXPECT_EQ(render(compile(texture(marked)), {.seed = 4}), render(compile(texture(plain)), {.seed = 4}));
  EXPECT_EQ(diagnostics_of(texture("structural = 1; incidental = structural; out p = incidental")), "");
}

TEST(TileSet, AConstraintHoldsInEachTileAndLeavesWhatTheyShare) {
  const std::string body = R"(
    level = 0..1
    incidental spot = 0..1
    require level > 0.6 and spot < 0.4
    out color = rgb(level, spot * circle(0.1), 0))";
  for (uint64_t seed = 0; seed < 5; ++seed) {
    const Tiles tiles(body, {.seed = seed, .width = 32});
    const float level = render(compile(texture(body)), {.seed = seed})["color"].at(0, 0);
    for (uint32_t tile = 0; tile < tiles->tile_count; ++tile) {
      EXPECT_NEAR(tiles.at(tile, 16, 16), 255 * level, 0.51);
      EXPECT_LE(tiles.at(tile, 16, 16, 1), 102);
    }
  }
}

TEST(TileSet, KeepsWhatStandsOutAwayFromTheRimThatAllShare) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const Tiles tiles("out p = 0.2 * noise(cells: 16) + scatter(circle(), 2, size: 0.15, layout: random)",
                      {.seed = seed, .width = 48, .variants = 2});
    for (int i = 0; i < 48; ++i) EXPECT_LT(std::max(tiles.at(0, i, 0), tiles.at(0, 0, i)), 128) << seed;
  }
}

TEST(TileSet, PixelArtKeepsItsColours) {
  const Tiles tiles("size 32\nout p = (noise(cells: 6) > 0.5).resample(32, nearest: true)", {.corner_kinds = 2});
  const Bytecode all = tiles.pixels(0, 16);
  EXPECT_THAT(std::set(all.begin(), all.end()), testing::ElementsAre(0, 255));
}

TEST(Terrain, CornersHaveTheirMaterialAndBordersWander) {
  const Tiles tiles(compile(kTwoGrounds), {.seed = 3, .variants = 4, .into = "high"});
  ASSERT_EQ(tiles->tile_count, 64);
  EXPECT_EQ(tiles->layer_count, 1);
  std::set<int> crossings;
  for (uint32_t tile = 0; tile < 64; ++tile) {
    for (int i = 0; i < 4; ++i) EXPECT_EQ(tiles.at(tile, i % 2 * 47, i / 2 * 47, 2), 255 * tiles.corners(tile)[i]);
    for (int y = 0; y < 48 && tiles.corners(tile) == std::array<uint8_t, 4>{0, 1, 0, 1}; ++y) {
      int x = 0;
      while (tiles.at(tile, x, y, 2) < 128) ++x;
      crossings.insert(x);
    }
  }
  EXPECT_GT(crossings.size(), 8);
}

TEST(Terrain, WhatStandsHigherHoldsMoreGround) {
  const auto lead_of_ridges = [](float lift) {
    const leaven_setting setting = {"lift", {lift}};
    const Tiles tiles(compile(kTwoGrounds), {.settings = &setting, .setting_count = 1, .variants = 4, .into = "high"});
    double lead = 0;
    for (int i = 0; i < 64 * 48 * 48; ++i) lead += tiles.at(i / (48 * 48), i % 48, i / 48 % 48) * (i % 6 < 3 ? 1 : -1);
    return lead / (255 * 32 * 48 * 48);
  };
  EXPECT_NEAR(lead_of_ridges(0), 0, 0.01);
  EXPECT_GT(lead_of_ridges(0.4F), 0.08);
}

TEST(Tiling, NeighboursAgreeEverywhereAndEveryTileIsUsed) {
  for (const leaven_tiling tiling : {leaven_tiling{1, 1, 8}, {2, 2, 1}, {3, 3, 1}, {4, 2, 4, 1}}) {
    const auto corners = [&](int64_t x, int64_t y) {
      std::array<uint8_t, 4> kinds = {};
      leaven_tile_corners(&tiling, leaven_tile_at(&tiling, int32_t(x), int32_t(y), nullptr), kinds.data());
      return kinds;
    };
    std::set<uint32_t> used;
    for (const int64_t start : {int64_t{-40}, int64_t{INT32_MAX} - 80, int64_t{INT32_MIN}}) {
      for (int64_t cell = 0; cell < 6400; ++cell) {
        const auto x = int32_t(start + cell % 80);
        const auto y = int32_t(start + cell / 80);
        const auto own = corners(x, y);
        ASSERT_TRUE(own[1] == corners(x + 1, y)[0] && own[3] == corners(x + 1, y)[2] && own[2] == corners(x, y + 1)[0]);
        const uint32_t tile = *used.insert(leaven_tile_at(&tiling, x, y, nullptr)).first;
        EXPECT_EQ(leaven_tile_at(&tiling, x, y, own.data()), tile);
        if (tiling.variants >= 4) ASSERT_NE(leaven_tile_at(&tiling, x + 1, y, nullptr), tile);
      }
    }
    EXPECT_EQ(used.size(), tiling.variants * std::pow(tiling.corner_kinds, 4));
    EXPECT_EQ(*used.rbegin(), used.size() - 1);
  }
}

TEST(TileSet, IsTheSameOnAnyNumberOfThreads) {
  const Pool pool(3);
  const Bytecode bytecode = compile(kTwoGrounds);
  for (const leaven_tileset_request& request : {leaven_tileset_request{.corner_kinds = 2}, {.into = "high"}})
    EXPECT_EQ(Tiles(bytecode, request, {.jobs = pool.jobs()}).pixels(0, 16), Tiles(bytecode, request).pixels(0, 16));
}

TEST(TileSet, RefusesBadRequestsByName) {
  const Bytecode bytecode = compile(kTwoGrounds);
  const char* const shine = "shine";
  const leaven_setting unknown = {"depth", {1}};
  const std::pair<leaven_tileset_request, const char*> cases[] = {
      {{.asset = 2}, "`thing` is not a `texture`"},
      {{.asset = 3}, "asset"},
      {{.into = "thing"}, "`thing` is not a `texture`"},
      {{.into = "lava"}, "no asset `lava`"},
      {{.width = 7}, "at least 8 pixels"},
      {{.corner_kinds = 5}, "1 to 4 kinds"},
      {{.corner_kinds = 3, .into = "high"}, "2 if it has two materials"},
      {{.corner_kinds = 4, .variants = 17}, "4352 tiles"},
      {{.into = "high", .layers = &shine, .layer_count = 1}, "`low` has no output `shine`"},
      {{.layer_count = 1}, "null"},
      {{.settings = &unknown, .setting_count = 1}, "depth"},
      {{.width = 8192}, "memory"}};
  for (const auto& [request, message] : cases) EXPECT_THAT(tiling_failure(bytecode, request), HasSubstr(message));
  EXPECT_EQ(tiling_failure(bytecode, {.width = 8}), "");
}

TEST(TileSet, SurvivesEachFailedAllocation) {
  const Bytecode bytecode = compile(kTwoGrounds);
  for (int fail_at = 0, reached = 1; fail_at < reached; ++fail_at) {
    Ledger ledger = {.fail_at = fail_at};
    const std::string failure =
        tiling_failure(bytecode, {.width = 8, .variants = 1, .into = "high"}, {ledger.allocator()});
    EXPECT_EQ(failure.empty(), fail_at >= ledger.allocations) << fail_at;
    EXPECT_EQ(ledger.bytes, 0);
    reached = ledger.allocations + 1;
  }
}

}  // namespace
}  // namespace leaven::test
