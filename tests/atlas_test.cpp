// The runtime's atlases, held to frames that are expanded one by one.
#include "runtime/atlas/images.hpp"
#include "tests/support/ledger.hpp"

#include <bit>
#include <cstring>

namespace leaven::test {
namespace {

constexpr const char* kAtlasRecipe = R"(
param fat = 0 in 0..1
sprite blob {
  size 24x16
  animation grow(frames: 4)
  animation blink(frames: 3, mode: once)
  anchor [6 + 8 * progress, 12]
  radius = 0.05..0.3
  require radius < 0.15
  export radius = radius
  out color = rgb(u, v, 0..1, circle(radius + 0.1 * (progress + fat), x: 0.3..0.7) * (animation is grow or progress < 1))
  out normal = circle().normals()
}
sprite chip {
  size 9x7
  out color = rgb(0..1, u, v, circle(0.1..0.6))
  out glow = rgb(1, 1, 0, circle(0.1, x: 0.1))
}
texture tile { size 5; out height = noise() }
)";

// Boxes of many sizes. Each frame is unlike every other.
constexpr const char* kBoxesRecipe = R"(
fn block(across, down) { rgb(0..1, 0..1, progress, (u < across) * (v < down)) }
sprite box { size 32x16; out color = block(0.3..1, 0.3..1) }
sprite burst {
  size 24
  animation a(frames: 6)
  animation b(frames: 3)
  out color = block((0.4..1) * (1 - 0.6 * progress), (0.4..1) * (1 - 0.6 * progress)) * if animation is a { 1 } else { 0.5 }
}
)";

using AtlasItems = std::vector<leaven_atlas_item>;

AtlasItems items_for(std::initializer_list<uint32_t> assets, uint64_t seeds) {
  AtlasItems items;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    for (const uint32_t asset : assets) items.push_back({asset, seed});
  }
  return items;
}

Atlas atlas_of(const Pack& pack, const AtlasItems& items, const leaven_atlas_options& options = {},
               const leaven_options& how = {}) {
  Context context(how);
  leaven_error error;
  Atlas atlas(context, pack, items, options, &error);
  if (!atlas) throw Failure(error.message);
  return atlas;
}

std::string atlas_refusal(const Pack& pack, const AtlasItems& items, const leaven_atlas_options& options = {},
                          uint32_t expected_item = LEAVEN_NO_INDEX, const leaven_options& how = {}) {
  Context context(how);
  leaven_error error;
  uint32_t failed_item = 0;
  EXPECT_FALSE(Atlas(context, pack, items, options, &error, &failed_item));
  EXPECT_EQ(failed_item, expected_item);
  return error.message;
}

uint32_t word_at(const leaven_page& page, uint32_t x, uint32_t y) {
  uint32_t word = 0;
  std::memcpy(&word, page.pixels + 4 * (size_t{y} * page.width + x), 4);
  return word;
}

std::vector<uint32_t> expanded_alone(const Pack& pack, const leaven_atlas_item& item, const leaven_frame& frame,
                                     uint32_t output) {
  std::vector<uint32_t> pixels(size_t{frame.source_width} * frame.source_height);
  const leaven_target target = {output, LEAVEN_FORMAT_RGBA8, pixels.data()};
  EXPECT_EQ(Context().expand(pack, {item.asset, item.seed, item.width, item.height, &target, 1, item.settings,
                                    item.setting_count, frame.animation, frame.frame}),
            LEAVEN_OK);
  return pixels;
}

// What an engine would draw: the untrimmed frame, with nothing left of a clear pixel.
std::vector<uint32_t> untrimmed(const Atlas& atlas, const leaven_frame& frame, uint32_t layer = 0) {
  std::vector<uint32_t> pixels(size_t{frame.source_width} * frame.source_height);
  for (uint32_t i = 0; i < frame.width * frame.height; ++i) {
    const uint32_t x = i % frame.width;
    const uint32_t y = i / frame.width;
    const uint32_t word = word_at(atlas.page(frame.page, layer), frame.x + x, frame.y + y);
    pixels.at((frame.offset_y + y) * frame.source_width + frame.offset_x + x) = word >> 24 == 0 ? 0 : word;
  }
  return pixels;
}

std::vector<uint32_t> without_hidden_colors(std::vector<uint32_t> pixels) {
  for (uint32_t& word : pixels) word = word >> 24 == 0 ? 0 : word;
  return pixels;
}

using FramePlace = std::array<uint32_t, 5>;
FramePlace place_of(const leaven_frame& frame) { return {frame.page, frame.x, frame.y, frame.width, frame.height}; }

std::set<FramePlace> places_in(const Atlas& atlas) {
  std::set<FramePlace> places;
  for (const leaven_frame& frame : atlas.frames()) places.insert(place_of(frame));
  return places;
}

// Every frame has its edges repeated around it and its padding to itself, and the rest of the page is empty.
void expect_margins(const Atlas& atlas, uint32_t padding, uint32_t extrusion) {
  for (uint32_t index = 0; index < atlas.page_count(); ++index) {
    const leaven_page page = atlas.page(index);
    std::vector<uint32_t> expected(size_t{page.width} * page.height);
    std::vector<uint8_t> claims(size_t{page.width + padding} * (page.height + padding));
    for (const auto& [on_page, left, top, width, height] : places_in(atlas)) {
      if (on_page != index) continue;
      const uint32_t right = left + width + extrusion;
      const uint32_t bottom = top + height + extrusion;
      ASSERT_TRUE(left >= extrusion && top >= extrusion && right <= page.width && bottom <= page.height);
      for (uint32_t y = top - extrusion; y < bottom + padding; ++y) {
        for (uint32_t x = left - extrusion; x < right + padding; ++x) {
          ASSERT_EQ(claims[y * (page.width + padding) + x]++, 0);
          if (x >= right || y >= bottom) continue;
          expected[y * page.width + x] =
              word_at(page, std::clamp(x, left, left + width - 1), std::clamp(y, top, top + height - 1));
        }
      }
    }
    EXPECT_EQ(std::memcmp(expected.data(), page.pixels, 4 * expected.size()), 0);
  }
}

std::string bytes_of_atlas(const Atlas& atlas) {
  std::string bytes(reinterpret_cast<const char*>(atlas.frames().data()), atlas.frames().size_bytes());
  for (uint32_t index = 0; index < atlas.page_count(); ++index) {
    const leaven_page page = atlas.page(index);
    bytes.append(reinterpret_cast<const char*>(page.pixels), size_t{4} * page.width * page.height);
  }
  return bytes;
}

TEST(Atlas, HoldsEveryFrameAsItIsExpandedAloneWhateverTheOptions) {
  const Pack pack(compile(kAtlasRecipe));
  const leaven_setting fat = {"fat", {1}};
  AtlasItems items = items_for({0, 1, 2}, 12);
  items.push_back({0, 1, 27, 0, &fat, 1, 1, 1});
  for (uint32_t flags = 0; flags < 16; ++flags) {
    SCOPED_TRACE(flags);
    const uint32_t padding = flags % 3;
    const uint32_t extrusion = flags / 3 % 3;
    const Atlas atlas = atlas_of(
        pack, items,
        {70, 64, padding == 0 ? LEAVEN_ATLAS_ZERO : padding, extrusion == 0 ? LEAVEN_ATLAS_ZERO : extrusion, flags});
    ASSERT_EQ(atlas.frames().size(), 12 * (7 + 1 + 1) + 3);
    if (extrusion > 0) EXPECT_GT(atlas.page_count(), 1);
    expect_margins(atlas, padding, extrusion);
    for (const leaven_frame& frame : atlas.frames()) {
      ASSERT_EQ(untrimmed(atlas, frame), without_hidden_colors(expanded_alone(pack, items[frame.item], frame, 0)));
      EXPECT_EQ(atlas.frame(frame.item, frame.animation, frame.frame), &frame);
      if ((flags & LEAVEN_ATLAS_SPLIT_ANIMATIONS) == 0)
        EXPECT_EQ(frame.page, atlas.frame(frame.item, frame.animation)->page);
      if ((flags & LEAVEN_ATLAS_NO_TRIM) != 0)
        EXPECT_EQ(frame.width * frame.height, frame.source_width * frame.source_height);
      const leaven_page page = atlas.page(frame.page);
      EXPECT_TRUE(page.width <= 70 && page.height <= 64);
      if ((flags & LEAVEN_ATLAS_POWER_OF_TWO) != 0) EXPECT_TRUE(std::has_single_bit(page.width * page.height));
    }
  }
}

TEST(Atlas, GivesAnchorsAndExportsAndNullForWhatItLacks) {
  const Pack pack(compile(kAtlasRecipe));
  const Atlas atlas = atlas_of(pack, {{1, 3}, {0, 3, 48}, {0, 4, 0, 0, nullptr, 0, 1, 1}});
  EXPECT_EQ(atlas.frame(0)->anchor_x, 0.5F);
  EXPECT_EQ(atlas.frame(1, 0, 0)->anchor_x, 6 / 24.0F);
  EXPECT_EQ(atlas.frame(1, 0, 2)->anchor_x, 10 / 24.0F);
  EXPECT_EQ(atlas.frame(1, 0, 2)->anchor_y, 12 / 16.0F);
  EXPECT_EQ(atlas.frame(1, 0, 2)->source_height, 32);
  leaven_value exports[2];
  for (const uint32_t item : {1, 2}) {
    ASSERT_EQ(Context().expand(pack, {.seed = item + 2, .exports = exports}), LEAVEN_OK);
    for (int i = 0; i < 2; ++i) EXPECT_EQ(atlas.exports(item)[i].value[0], exports[i].value[0]);
  }
  EXPECT_EQ(atlas.frame(2, 1, 2)->width * atlas.frame(2, 1, 2)->height, 1) << "a clear frame";
  for (const leaven_frame* none : {atlas.frame(3), atlas.frame(~0U), atlas.frame(0, 1), atlas.frame(0, 0, 1),
                                   atlas.frame(1, 2), atlas.frame(1, 1, 3), atlas.frame(2, 0)})
    EXPECT_EQ(none, nullptr);
  EXPECT_EQ(atlas.exports(3), nullptr);
  EXPECT_EQ(atlas.page(1).pixels, nullptr);
  EXPECT_EQ(atlas.page(0, 1).pixels, nullptr);
  EXPECT_EQ(atlas_of(pack, {}).page_count(), 0);
}

TEST(Atlas, LayersShareALayoutThatIsTrimmedToAllThatAreNotOpaque) {
  const Pack pack(compile(kAtlasRecipe));
  const char* layers[] = {nullptr, "normal", "glow"};
  const AtlasItems items = items_for({0, 1}, 6);
  const Atlas atlas = atlas_of(pack, items, {.max_width = 64, .layers = layers, .layer_count = 3});
  for (const leaven_frame& frame : atlas.frames()) {
    const bool blob = items[frame.item].asset == 0;
    const std::vector<uint32_t> color = untrimmed(atlas, frame);
    const std::vector<uint32_t> normal = untrimmed(atlas, frame, 1);
    const std::vector<uint32_t> glow = untrimmed(atlas, frame, 2);
    const std::vector<uint32_t> second = expanded_alone(pack, items[frame.item], frame, 1);
    EXPECT_EQ(glow, blob ? std::vector<uint32_t>(glow.size()) : without_hidden_colors(second));
    std::set<size_t> columns;
    std::set<size_t> rows;
    for (size_t i = 0; i < color.size(); ++i) {
      if (color[i] == 0 && glow[i] == 0) continue;
      EXPECT_EQ(normal[i], blob ? second[i] : 0xFFFF8080);
      columns.insert(i % frame.source_width);
      rows.insert(i / frame.source_width);
    }
    EXPECT_EQ(frame.width, columns.empty() ? 1 : *columns.rbegin() - *columns.begin() + 1);
    EXPECT_EQ(frame.height, rows.empty() ? 1 : *rows.rbegin() - *rows.begin() + 1);
  }
}

TEST(Atlas, BleedGivesEachClearPixelTheColorOfANearestVisibleOne) {
  const Pack pack(compile("sprite s { size 19x13; out color = rgb(u, v, 1, noise(cells: 8) > 0.7) }"));
  const AtlasItems items = items_for({0}, 8);
  const Atlas bled = atlas_of(pack, items, {.flags = LEAVEN_ATLAS_NO_TRIM});
  const Atlas plain = atlas_of(pack, items, {.flags = LEAVEN_ATLAS_NO_TRIM | LEAVEN_ATLAS_NO_BLEED});
  for (const leaven_frame& frame : bled.frames()) {
    const std::vector<uint32_t> source = expanded_alone(pack, items[frame.item], frame, 0);
    for (int i = 0; i < 19 * 13; ++i) {
      std::map<int, std::set<uint32_t>> by_distance;
      for (int j = 0; j < 19 * 13; ++j) {
        if (source[j] >> 24 != 0)
          by_distance[std::abs(i % 19 - j % 19) + std::abs(i / 19 - j / 19)].insert(source[j] & 0xFFFFFF);
      }
      ASSERT_FALSE(by_distance.empty());
      ASSERT_THAT(by_distance.begin()->second,
                  testing::Contains(word_at(bled.page(0), frame.x + i % 19, frame.y + i / 19) & 0xFFFFFF));
      const leaven_frame& other = *plain.frame(frame.item);
      ASSERT_EQ(word_at(plain.page(0), other.x + i % 19, other.y + i / 19), source[i]);
    }
  }
}

TEST(Atlas, BleedStopsAfter250Pixels) {
  const Pack pack(compile("sprite s { size 600x1; out color = rgb(1, 0, 1, u < 1px) }"));
  const Atlas atlas = atlas_of(pack, {{}}, {.extrusion = LEAVEN_ATLAS_ZERO, .flags = LEAVEN_ATLAS_NO_TRIM});
  for (uint32_t x = 1; x < 600; ++x) ASSERT_EQ(word_at(atlas.page(0), x, 0), x <= 250 ? 0xFF00FFU : 0U) << x;
}

TEST(Atlas, StoresIdenticalFramesOnceEvenPagesApart) {
  const Pack pack(compile(kBoxesRecipe));
  AtlasItems items = items_for({0, 1}, 20);
  const Atlas once = atlas_of(pack, items, {100});
  ASSERT_GT(once.page_count(), 3);
  for (size_t i = 0; i < 40; ++i) items.push_back(items[i]);
  EXPECT_EQ(places_in(atlas_of(pack, items, {100})), places_in(once));

  const Pack moving(
      compile("sprite s { size 32; animation a(frames: 8); out color = rgb(1, 1, 1, floor(u * 8) == progress * 8) }"));
  const Atlas atlas = atlas_of(moving, {{}});
  EXPECT_EQ(places_in(atlas).size(), 1);
  EXPECT_EQ(atlas.frame(0, 0, 5)->offset_x, 20);
}

TEST(Atlas, AFrameThatAnimationsShareIsOnThePageOfEach) {
  const Pack pack(
      compile("sprite s { size 8; animation a(frames: 3); out color = if progress == 0 { rgb(u, v, 0) } else { "
              "rgb(0..1, 0..1, progress) } }"));
  const AtlasItems items = items_for({0}, 30);
  const Atlas atlas = atlas_of(pack, items, {32});
  EXPECT_EQ(places_in(atlas).size(), 2 * 30 + atlas.page_count());
  expect_margins(atlas, 1, 1);
  for (const leaven_frame& frame : atlas.frames()) {
    EXPECT_EQ(frame.page, atlas.frame(frame.item)->page);
    EXPECT_EQ(untrimmed(atlas, frame), expanded_alone(pack, items[frame.item], frame, 0));
  }
}

TEST(Atlas, FramesWithOneHashAreToldApartByTheirPixels) {
  runtime::OwnedAtlas atlas(runtime::allocator_or_default(nullptr));
  atlas.layer_count = 2;
  runtime::Images images(atlas);
  const auto image_of = [&](uint32_t first, uint32_t second) {
    runtime::Pixels layers[] = {runtime::allocate_pixels(atlas.heap, 1, 1), runtime::allocate_pixels(atlas.heap, 1, 1)};
    *layers[0].first = first;
    *layers[1].first = second;
    const uint32_t image = images.find_or_add(layers, 7);
    for (runtime::Pixels& layer : layers) runtime::release_pixels(atlas.heap, layer);
    return image;
  };
  const std::vector<uint32_t> found = {image_of(1, 1), image_of(2, 1), image_of(1, 2), image_of(2, 1), image_of(1, 1)};
  EXPECT_THAT(found, testing::ElementsAre(0, 1, 2, 1, 0));
}

TEST(Atlas, FullPagesAreWellCoveredAndTheLastIsShrunk) {
  const Pack pack(compile(kBoxesRecipe));
  for (const AtlasItems& items : {items_for({0}, 1000), items_for({1}, 150)}) {
    const Atlas atlas = atlas_of(pack, items, {256});
    ASSERT_GT(atlas.page_count(), 3);
    std::vector<double> covered(atlas.page_count());
    for (const auto& [page, x, y, width, height] : places_in(atlas)) covered[page] += (width + 3) * (height + 3);
    for (size_t page = 0; page + 1 < covered.size(); ++page) EXPECT_GT(covered[page] / (257 * 257), 0.88) << page;
  }
  const leaven_page lone = atlas_of(pack, items_for({0}, 64), {.flags = LEAVEN_ATLAS_NO_TRIM}).page(0);
  EXPECT_LT(lone.width * lone.height, 64 * 35 * 19 * 1.1);
  EXPECT_LT(std::max(lone.width, lone.height), 2 * std::min(lone.width, lone.height));
}

TEST(Atlas, HoldsLittleMoreThanOneLayerOfAPageBesidesItsPages) {
  const Pack pack(compile("sprite s { size 64; out color = rgb(0..1, 0..1, 0..1) }"));
  const char* layers[] = {"color", "normal", "glow"};
  Ledger ledger;
  const Atlas atlas = atlas_of(pack, items_for({0}, 3 * 225), {.max_width = 1024, .layers = layers, .layer_count = 3},
                               {ledger.allocator()});
  ASSERT_EQ(atlas.page_count(), 3);
  EXPECT_LT(ledger.peak - ledger.bytes, 6 << 20);
}

TEST(Atlas, IsTheSameOnAnyNumberOfThreads) {
  const Pack pack(compile(kAtlasRecipe));
  AtlasItems items = items_for({0, 1, 2}, 12);
  items.insert(items.begin() + 5, {0, 9, 400});  // spans several batches
  const std::string alone = bytes_of_atlas(atlas_of(pack, items, {480}));
  for (const uint32_t threads : {2, 7}) {
    const Pool pool(threads);
    EXPECT_TRUE(bytes_of_atlas(atlas_of(pack, items, {480}, {.jobs = pool.jobs()})) == alone) << threads;
    EXPECT_TRUE(bytes_of_atlas(atlas_of(pack, {{1, 1, 300}}, {}, {.jobs = pool.jobs()})) ==
                bytes_of_atlas(atlas_of(pack, {{1, 1, 300}})));
  }
}

TEST(Atlas, NamesWhatCannotFitAPage) {
  const Pack pack(
      compile("texture t { size 10x6; out g = u }\n"
              "sprite s { size 8; animation walk(frames: 4); out color = rgb(u, v, progress) }"));
  EXPECT_EQ(atlas_of(pack, {{0, 5}}, {12, 8}).page(0).width, 12);
  EXPECT_EQ(atlas_refusal(pack, {{0, 5}}, {11, 8}, 0),
            "`t`, seed 5: its frame needs 12x8 pixels with its extrusion, and a page is at most 11x8");
  EXPECT_EQ(atlas_refusal(pack, {{0, 5}, {1, 6}}, {12, 9}, 1),
            "`s`, seed 6: frame 0 of `walk` needs 10x10 pixels with its extrusion, and a page is at most 12x9");
  EXPECT_EQ(atlas_of(pack, {{1, 6}}, {21}).page_count(), 1);
  for (const uint32_t width : {20, 31}) {  // too little area, and then too little room
    EXPECT_THAT(atlas_refusal(pack, {{1, 6}}, {width, 20}, 0),
                HasSubstr("`s`, seed 6: the 4 frames of `walk`, each 8x8 untrimmed, do not fit one page of"));
  }
  EXPECT_EQ(atlas_of(pack, {{1, 6}}, {.max_width = 20, .flags = LEAVEN_ATLAS_SPLIT_ANIMATIONS}).page_count(), 4);
}

TEST(Atlas, RefusesBadArgumentsAndReportsTheFirstFailure) {
  const Pack pack(compile("param p = 0 in 0..1\nsprite s { size 8; require p == 0; out g = u }"));
  const leaven_setting impossible = {"p", {1}};
  const leaven_setting unknown = {"q", {1}};
  const Pool pool(4);
  EXPECT_THAT(atlas_refusal(pack, {{}, {0, 7, 0, 0, &impossible, 1}, {0, 8, 0, 0, &unknown, 1}, {}}, {}, 1,
                            {.jobs = pool.jobs()}),
              testing::StartsWith("`s`, seed 7: the `require`"));
  EXPECT_EQ(atlas_refusal(pack, {{}, {1}}, {}, 1), "item 1: the pack has no such asset");
  EXPECT_EQ(atlas_refusal(pack, {{.first_animation = LEAVEN_NO_INDEX}}, {}, 0),
            "`s`, seed 0: it has no such animation");
  EXPECT_EQ(atlas_refusal(pack, {{.animation_count = 2}}, {}, 0), "`s`, seed 0: it has no such animation");
  EXPECT_THAT(atlas_refusal(pack, {{0, 0, 16384}}, {}, 0, {.max_memory = 1 << 20}),
              HasSubstr("over the memory budget"));
  EXPECT_THAT(atlas_refusal(pack, {{}}, {16385}), HasSubstr("over the limit of 16384"));
  EXPECT_THAT(atlas_refusal(pack, {{}}, {.padding = 257}), HasSubstr("at most 256"));
  EXPECT_THAT(atlas_refusal(pack, {{}}, {.flags = 16}), HasSubstr("unknown flags"));
  EXPECT_THAT(atlas_refusal(pack, {{}}, {.layer_count = 1}), HasSubstr("null"));
  EXPECT_THAT(atlas_refusal(pack, {{}}, {.max_bytes = 399}), HasSubstr("over the memory budget of 399"));
  EXPECT_TRUE(atlas_of(pack, {{}}, {.max_bytes = 400}));
  EXPECT_EQ(leaven_atlas_create(nullptr, pack.get(), nullptr, 0, nullptr, nullptr, nullptr), nullptr);
}

TEST(Atlas, RunningOutOfMemoryAtAnyPointIsAnErrorWithNoLeak) {
  const Pack pack(compile(kAtlasRecipe));
  const char* layers[] = {nullptr, "normal"};
  const AtlasItems items = items_for({0, 1}, 4);
  leaven_error error = {LEAVEN_OUT_OF_MEMORY};
  for (int fail_at = 0; error.status == LEAVEN_OUT_OF_MEMORY; ++fail_at) {
    Ledger ledger = {{}, 0, fail_at};
    if (Context context({ledger.allocator()}, &error); context) {
      const Atlas atlas(context, pack, items, {.max_width = 32, .layers = layers, .layer_count = 2}, &error);
      EXPECT_EQ(atlas && atlas.page_count() > 1, error.status == LEAVEN_OK);
    }
    ASSERT_THAT(ledger.held, testing::IsEmpty());
    ASSERT_EQ(error.status, ledger.allocations > fail_at ? LEAVEN_OUT_OF_MEMORY : LEAVEN_OK) << error.message;
  }
}

}  // namespace
}  // namespace leaven::test
