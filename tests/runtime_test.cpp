// The C API, as a game uses it.
#include "tests/support/ledger.hpp"

#include <cfenv>
#include <cmath>
#include <thread>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace leaven::test {
namespace {

using testing::ElementsAre;

const char* const kRecipe = R"(
  param rows = 8 in 2..32
  param tint = pick(#ff0000, #00ff00)
  texture wall { size 40x20; param unused = 1; out color = tint; out count = rows }
  texture floor { out height = noise().blur() })";

template <class Sample>
std::vector<Sample> first_pixel(const std::string& formula, leaven_format format) {
  std::vector<Sample> samples(leaven_pixel_bytes(format) / sizeof(Sample));
  const leaven_target target = {0, format, samples.data()};
  EXPECT_EQ(Context().expand(Pack(compile(texture("out p = " + formula))), {0, 0, 1, 1, &target, 1}), LEAVEN_OK);
  return samples;
}

TEST(Runtime, ListsAssetsOutputsAndParams) {
  const Pack pack(compile(kRecipe));
  ASSERT_EQ(pack.asset_count(), 2);
  EXPECT_THAT(pack.asset(0),
              testing::FieldsAre(testing::StrEq("wall"), LEAVEN_ASSET_TEXTURE, 40, 20, 0, 2, 3, 0, 0, 1));
  EXPECT_THAT(pack.asset(1),
              testing::FieldsAre(testing::StrEq("floor"), LEAVEN_ASSET_TEXTURE, 256, 256, 0, 1, 2, 0, 0, 1));
  EXPECT_THAT(pack.output(0, 0), testing::FieldsAre(testing::StrEq("color"), 4));
  EXPECT_THAT(pack.output(0, pack.find_output(0, "count")), testing::FieldsAre(testing::StrEq("count"), 1));
  EXPECT_THAT(pack.param(0, pack.find_param(0, "rows")), testing::FieldsAre(testing::StrEq("rows"), 1, 2, 32, 0));
  EXPECT_EQ(pack.param(0, pack.find_param(0, "tint")).channels, 4);
  EXPECT_EQ(pack.find_asset("floor"), 1);
  EXPECT_EQ(pack.find_asset("roof"), LEAVEN_NO_INDEX);
  EXPECT_EQ(pack.output(0, 2).name, nullptr);
  EXPECT_EQ(pack.param(7, 0).name, nullptr);
}

TEST(Runtime, ParamsHaveDefaultsAndCanBeSet) {
  const Bytecode bytecode = compile(kRecipe);
  const Pack pack(bytecode);
  for (uint64_t seed = 0; seed < 8; ++seed) {
    float tint[4];
    ASSERT_EQ(leaven_param_default(Context().get(), pack.get(), 0, pack.find_param(0, "tint"), seed, tint, nullptr),
              LEAVEN_OK);
    EXPECT_EQ(render(bytecode, {.seed = seed})["color"].at(0, 0), tint[0]);
  }
  Outputs set = render(bytecode, {.settings = {{"rows", {32}}, {"tint", {0, 0, 0.5F, 1}}}});
  EXPECT_EQ(set["count"].at(0, 0), 32);
  EXPECT_EQ(set["color"].at(0, 0, 2), 0.5);
  EXPECT_THAT(error_of(bytecode, {.settings = {{"rose", {4}}}}).message, HasSubstr("`wall` has no param `rose`"));
  for (const float bad : {32.5F, 1.0F, NAN})
    EXPECT_THAT(error_of(bytecode, {.settings = {{"rows", {bad}}}}).message, HasSubstr("outside its limits"));
}

TEST(Runtime, FormatsClampAndRoundHalfUp) {
  EXPECT_THAT(first_pixel<uint8_t>("0.5", LEAVEN_FORMAT_GREY8), ElementsAre(128));
  EXPECT_THAT(first_pixel<uint8_t>("rgb(u, -1, 2, 0.2)", LEAVEN_FORMAT_RGBA8), ElementsAre(128, 0, 255, 51));
  EXPECT_THAT(first_pixel<uint8_t>("#12345678", LEAVEN_FORMAT_RGB8), ElementsAre(0x12, 0x34, 0x56));
  EXPECT_THAT(first_pixel<uint8_t>("#00ff00", LEAVEN_FORMAT_GREY8), ElementsAre(182));
  EXPECT_THAT(first_pixel<uint16_t>("#12345678", LEAVEN_FORMAT_RGBA16), ElementsAre(0x1212, 0x3434, 0x5656, 0x7878));
  EXPECT_THAT(first_pixel<uint16_t>("u", LEAVEN_FORMAT_RGB16), ElementsAre(32768, 32768, 32768));
  EXPECT_THAT(first_pixel<float>("u * -5", LEAVEN_FORMAT_GREY_FLOAT), ElementsAre(-2.5));
}

TEST(Runtime, AStrideLeavesTheGapsAlone) {
  const Pack pack(compile(texture("out p = rgb(u, v, noise())")));
  for (int format = LEAVEN_FORMAT_RGBA8; format <= LEAVEN_FORMAT_GREY_FLOAT; ++format) {
    const size_t row = 67 * leaven_pixel_bytes(leaven_format(format));
    Bytecode tight(row * 11);
    Bytecode spaced((row + 3) * 11, 0xEE);
    const leaven_target targets[] = {{0, leaven_format(format), tight.data()},
                                     {0, leaven_format(format), spaced.data(), row + 3}};
    ASSERT_EQ(Context().expand(pack, {0, 0, 67, 11, targets, 2}), LEAVEN_OK);
    for (size_t i = 0; i < spaced.size(); ++i)
      ASSERT_EQ(spaced[i], i % (row + 3) < row ? tight[i / (row + 3) * row + i % (row + 3)] : 0xEE);
  }
}

TEST(Runtime, BadRequestsAreRefusedAndWriteNothing) {
  const Pack pack(compile(kRecipe));
  Bytecode pixels(16, 0xEE);
  const leaven_target good = {0, LEAVEN_FORMAT_RGBA8, pixels.data()};
  Context context;
  for (const leaven_target& bad : {leaven_target{2, LEAVEN_FORMAT_RGBA8, pixels.data()},
                                   {0, leaven_format(9), pixels.data()},
                                   {0, LEAVEN_FORMAT_RGBA8},
                                   {0, LEAVEN_FORMAT_RGBA8, pixels.data(), 7}}) {
    const leaven_target targets[] = {good, bad};
    leaven_error error;
    EXPECT_EQ(context.expand(pack, {0, 0, 2, 2, targets, 2}, &error), LEAVEN_BAD_ARGUMENT);
    EXPECT_THAT(error.message, HasSubstr("target 1"));
  }
  for (const leaven_request& bad : {leaven_request{2, 0, 2, 2, &good, 1},
                                    {0, 0, 16385, 1, &good, 1},
                                    {0, 0, 0, 16384, &good, 1},
                                    {0, 0, 2, 2, nullptr, 1}}) {
    EXPECT_EQ(context.expand(pack, bad), LEAVEN_BAD_ARGUMENT);
    EXPECT_EQ(leaven_expand(context.get(), nullptr, &bad, nullptr), LEAVEN_BAD_ARGUMENT);
  }
  EXPECT_EQ(leaven_load(nullptr, 9, nullptr, nullptr), nullptr);
  EXPECT_THAT(pixels, testing::Each(0xEE));
  EXPECT_EQ(context.expand(pack, {0, 0, 2, 2, &good, 1}), LEAVEN_OK);
}

TEST(Runtime, BudgetsAreExactAndIgnoreThreadsAndSimd) {
  const Bytecode bytecode = compile_file(kSourceDir / "samples/materials/plate.recipe");
  for (const auto& [budget, status] : {std::pair(&leaven_options::max_memory, LEAVEN_OVER_MEMORY_BUDGET),
                                       {&leaven_options::max_work, LEAVEN_OVER_WORK_BUDGET}}) {
    Render how = {.width = 130};
    how.options.*budget = 1;
    const uint64_t needed = std::stoull(std::string(error_of(bytecode, how).message).substr(sizeof "this needs"));
    for (const leaven_simd simd : available_simd()) {
      how.threads = simd;
      how.options.simd = simd;
      how.options.*budget = needed;
      EXPECT_EQ(error_of(bytecode, how).status, LEAVEN_OK);
      how.options.*budget = needed - 1;
      EXPECT_EQ(error_of(bytecode, how).status, status);
    }
  }
}

TEST(Runtime, RunawayRecipesAreStopped) {
  const auto message = [](const std::string& body) {
    return std::string(error_of(compile(texture(body)), {.options = {.max_steps = 2'000'000}}).message);
  };
  EXPECT_THAT(message("x = 0\nrepeat 65536 { repeat 65536 { x = x + 1 } }\nout x"),
              HasSubstr("budget of 2000000 steps"));
  EXPECT_THAT(message("x = 0\nrepeat 65536 { repeat 65536 { x = x } }\nout x"), HasSubstr("budget of 2000000 steps"));
  EXPECT_THAT(message("x = u\nrepeat 65536 { x = x.sin().sin().sin().sin().sin() }\nout x"), HasSubstr("raster steps"));
  EXPECT_THAT(message("k = pixel\nrepeat 900 { k = sqrt(k) }\ns = noise() * k\nx = sum(repeat 40 as i { "
                      "s.transform(scale: (i + 1) / 64) })\n"
                      "out m = sum(repeat 1500 { average(x) })"),
              HasSubstr("budget of 2000000 steps"))
      << "planning is charged too";
  EXPECT_THAT(message("x = u\nrepeat 40 { x = x.warp(by: x) + x.transform(x: 0.1) }\nout x"), HasSubstr("steps"));
}

TEST(Runtime, PlanesArePooled) {
  const Bytecode bytecode = compile(texture("x = noise()\nrepeat 50 { x = x.blur() * 1.01 }\nout x"));
  EXPECT_EQ(error_of(bytecode, {.width = 256, .options = {.max_memory = 3 * 256 * 256 * sizeof(float)}}).status,
            LEAVEN_OK);
}

TEST(Runtime, FailingEachAllocationGivesAnErrorAndNoLeak) {
  const Bytecode bytecode = compiler::Compilation({kSourceDir / "samples/operators/random.recipe",
                                                   kSourceDir / "samples/materials/rust.recipe"})
                                .pack(compiler::Compression::Zstd);
  for (const char* asset : {"show_average", "rust"}) {
    leaven_error error = {LEAVEN_OUT_OF_MEMORY};
    for (int fail_at = 0; error.status == LEAVEN_OUT_OF_MEMORY; ++fail_at) {
      Ledger ledger = {{}, 0, fail_at};
      {
        const leaven_allocator allocator = ledger.allocator();
        const Pack pack(bytecode, &error, &allocator);
        Context context({allocator}, pack ? &error : nullptr);
        uint8_t pixels[16];
        const leaven_target target = {0, LEAVEN_FORMAT_GREY8, pixels};
        if (pack && context) context.expand(pack, {pack.find_asset(asset), 0, 4, 4, &target, 1}, &error);
      }
      EXPECT_THAT(ledger.held, testing::IsEmpty());
      EXPECT_EQ(error.status, ledger.allocations > fail_at ? LEAVEN_OUT_OF_MEMORY : LEAVEN_OK)
          << fail_at << error.message;
    }
  }
}

TEST(Runtime, AWarmContextAllocatesNoMoreAndGivesTheSamePixels) {
  const Pack pack(compile_file(kSourceDir / "samples/materials/cobbles.recipe"));
  Ledger ledger;
  Context warm({ledger.allocator()});
  const auto pixels = [&](Context& context, uint64_t seed, uint32_t side) {
    Bytecode bytes(size_t{4} * side * side);
    const leaven_target target = {0, LEAVEN_FORMAT_RGBA8, bytes.data()};
    EXPECT_EQ(context.expand(pack, {0, seed, side, side, &target, 1}), LEAVEN_OK);
    return bytes;
  };
  pixels(warm, 0, 100);
  const auto held = ledger.held;
  for (uint64_t seed = 0; seed < sweep(10000); ++seed) {
    Context cold;
    ASSERT_EQ(pixels(warm, seed, 1 + seed % 19), pixels(cold, seed, 1 + seed % 19));
  }
  EXPECT_EQ(ledger.held, held);
}

TEST(Runtime, ManyVariantsOnTheCallersJobsEqualThoseExpandedAlone) {
  const Bytecode bytecode = compile(texture("param p = 0\nrequire p == 0\nout g = noise().blur()"));
  int runs = 0;
  const auto backward_on_threads = [](void* user, void (*task)(void*, uint32_t), void* data, uint32_t count) {
    ++*static_cast<int*>(user);
    std::vector<std::jthread> threads;
    while (count-- > 0) threads.emplace_back(task, data, count);
  };
  Context context({.jobs = {backward_on_threads, &runs, 3}});
  const leaven_setting impossible = {"p", {1}};
  std::vector<Image> images(7, {200, 200, std::vector<float>(size_t{200} * 200 * 4)});
  std::vector<leaven_target> targets(7);
  std::vector<leaven_request> requests;
  for (uint32_t i = 0; i < 7; ++i) {
    targets[i] = {0, LEAVEN_FORMAT_RGBA_FLOAT, images[i].rgba.data()};
    requests.push_back({0, i, 200, 200, &targets[i], 1, &impossible, i == 4});
  }
  leaven_error errors[7];
  EXPECT_EQ(context.expand(Pack(bytecode), requests, errors), LEAVEN_UNSATISFIED);
  EXPECT_GT(runs, 1) << "six go a variant to a worker, and the seventh by tiles";
  for (uint32_t i = 0; i < 7; ++i) {
    EXPECT_EQ(errors[i].status, i == 4 ? LEAVEN_UNSATISFIED : LEAVEN_OK);
    EXPECT_EQ(images[i] == render(bytecode, {.width = 200, .seed = i})["g"], i != 4);
  }
}

TEST(Runtime, TheHostsFloatModeIsIgnoredAndRestored) {
  const Bytecode bytecode =
      compile(texture("out a = (noise() * 1e-30 * 1e-10) * 1e30 + u * 1e-12\nout b = noise().blur() / (0.3..0.7)"));
  const Outputs standard = render(bytecode, {.width = 100});
  std::fesetround(FE_UPWARD);
#if defined(__SSE2__)
  constexpr unsigned kFlushDenormals = 0x8040;
  _mm_setcsr(_mm_getcsr() | kFlushDenormals);
#endif
  const Outputs hosted = render(bytecode, {.width = 100, .threads = 2});
  const int rounding = std::fegetround();
#if defined(__SSE2__)
  EXPECT_EQ(_mm_getcsr() & kFlushDenormals, kFlushDenormals);
#endif
  std::fesetenv(FE_DFL_ENV);
  EXPECT_EQ(rounding, FE_UPWARD);
  EXPECT_EQ(hosted, standard);
}

const char* const kOneOfEachKind = R"(
  texture t { size 8; out color = u }
  sprite s { size 8; out color = u }
  mesh m { size 8; out mesh = cube() }
  crowd c { arena(9, 9); group g(2) { body(mass: 1) } })";

TEST(Runtime, TellsItsVersionAndTheKindOfEachAsset) {
  EXPECT_STREQ(leaven_version(), LEAVEN_VERSION);
  const Pack pack(compile(kOneOfEachKind));
  EXPECT_THAT((std::vector{pack.asset(0).kind, pack.asset(1).kind, pack.asset(2).kind, pack.asset(3).kind}),
              ElementsAre(LEAVEN_ASSET_TEXTURE, LEAVEN_ASSET_SPRITE, LEAVEN_ASSET_MESH, LEAVEN_ASSET_CROWD));
}

TEST(Runtime, RefusesWhatOnlyALaterReleaseCouldMean) {
  const Pack pack(compile(kOneOfEachKind));
  Context context;
  leaven_error error = {};
  const auto refused = [&](const auto& made) { return !made && std::exchange(error, {}).status == LEAVEN_UNSUPPORTED; };
  const void* const later = &error;
  const leaven_atlas_item items[] = {{.extension = later}};
  const uint64_t seeds[] = {1};
  EXPECT_EQ(context.expand(pack, {.extension = later}), LEAVEN_UNSUPPORTED);
  EXPECT_TRUE(refused(Context({.extension = later}, &error)));
  EXPECT_TRUE(refused(Population(context, pack, {.extension = later}, &error)));
  EXPECT_TRUE(refused(Atlas(context, pack, items, {}, &error)));
  EXPECT_TRUE(refused(Atlas(context, pack, {}, {.extension = later}, &error)));
  EXPECT_TRUE(refused(Tileset(context, pack, {.extension = later}, &error)));
  EXPECT_TRUE(refused(MeshBuffers(context, pack, {.asset = 2, .extension = later}, {}, &error)));
  EXPECT_TRUE(refused(MeshBuffers(context, pack, {2}, {.extension = later}, &error)));
  EXPECT_TRUE(refused(Instances(context, pack, {2}, seeds, {.extension = later}, &error)));
  EXPECT_TRUE(refused(Crowd(context, pack, {.asset = 3, .extension = later}, &error)));
  EXPECT_FALSE(MeshBuffers(context, pack, {2}, {.flags = 4}, &error));
  EXPECT_THAT(error.message, HasSubstr("no such flag"));
}

TEST(Runtime, APoolSaysWhyItCouldNotBeMade) {
  for (const int fail_at : {0, 1}) {
    Ledger ledger = {{}, 0, fail_at};
    const leaven_allocator allocator = ledger.allocator();
    leaven_error error = {};
    EXPECT_FALSE(Pool(2, &error, &allocator));
    EXPECT_EQ(error.status, LEAVEN_OUT_OF_MEMORY);
    EXPECT_THAT(ledger.held, testing::IsEmpty());
  }
}

}  // namespace
}  // namespace leaven::test
