// Progress, cancelling, slices and the background thread.
#include "tests/support/ledger.hpp"
#include "tests/support/support.hpp"

#include <semaphore>
#include <thread>

namespace leaven::test {
namespace {

const std::string kLoadedRecipe = R"(
texture wall { size 300x140; out color = noise(cells: 9).blur(0.01).ramp(#203040, #f0c080) * cells(5).border }
texture grown { size 96; out color = noise(cells: 9).quilt() }
sprite coin { size 24; animation spin(frames: 6); export worth = 1..9; out color = fill(#fc0, within: circle(0.2 + 0.2 * progress)) }
mesh ball { size 16; out mesh = sphere(0.5..1, 6); out color = mesh.render().color }
)";

struct Listener {
  std::vector<float> heard;
  size_t patience = SIZE_MAX;

  leaven_options options() {
    return {.progress = {[](void* user, float done) {
                           auto& self = *static_cast<Listener*>(user);
                           self.heard.push_back(done);
                           return self.heard.size() > self.patience ? 1 : 0;
                         },
                         this}};
  }
};

struct WallRequest {
  explicit WallRequest(uint64_t seed = 1) { request.seed = seed; }
  WallRequest(const WallRequest&) = delete;

  Bytecode pixels = Bytecode(size_t{300} * 140 * 4);
  leaven_target target = {0, LEAVEN_FORMAT_RGBA8, pixels.data()};
  leaven_request request = {0, 0, 0, 0, &target, 1};
};

Bytecode wall_alone(const Pack& pack, uint64_t seed = 1) {
  const WallRequest wall(seed);
  EXPECT_EQ(Context().expand(pack, wall.request), LEAVEN_OK);
  return wall.pixels;
}

using LongCall = std::function<void(Context&, const Pack&, leaven_error*)>;

const std::map<std::string, LongCall> kLongCalls = {
    {"expand", [](Context& context, const Pack& pack,
                  leaven_error* error) { context.expand(pack, WallRequest().request, error); }},
    {"many",
     [](Context& context, const Pack& pack, leaven_error* error) {
       const std::vector<leaven_request> requests(8, {1});
       std::vector<leaven_error> errors(8);
       context.expand(pack, requests, errors.data());
       *error = errors.back();
     }},
    {"atlas",
     [](Context& context, const Pack& pack, leaven_error* error) {
       const Atlas atlas(context, pack, std::vector<leaven_atlas_item>{{2, 1}, {2, 2}}, {}, error);
     }},
    {"tiles",
     [](Context& context, const Pack& pack, leaven_error* error) {
       const Tileset tiles(context, pack, {.width = 32, .variants = 2, .into = "grown"}, error);
     }},
    {"population",
     [](Context& context, const Pack& pack, leaven_error* error) {
       uint64_t seeds[6];
       Population(context, pack, {.asset = 1, .distinct = 0.01F}).next(seeds, error);
     }},
    {"instances", [](Context& context, const Pack& pack, leaven_error* error) {
       const uint64_t seeds[] = {1, 2, 3, 4, 5, 6};
       const leaven_request request = {3};
       leaven_instances_destroy(leaven_instances_create(context.get(), pack.get(), &request, seeds, 6, nullptr, error));
     }}};

TEST(Loading, EveryLongCallReportsRisingProgress) {
  const Pack pack(compile(kLoadedRecipe));
  for (const auto& [name, call] : kLongCalls) {
    Listener listener;
    Context context(listener.options());
    leaven_error error = {};
    call(context, pack, &error);
    EXPECT_STREQ(error.message, "") << name;
    ASSERT_GE(listener.heard.size(), 6) << name;
    EXPECT_TRUE(std::is_sorted(listener.heard.begin(), listener.heard.end())) << name;
    EXPECT_EQ(listener.heard.front(), 0) << name;
    EXPECT_GT(listener.heard.back(), 0.8) << name;
    EXPECT_LE(listener.heard.back(), 1) << name;
  }
}

TEST(Loading, CancellingAtAnyPointStopsSoonLeaksNothingAndLeavesTheContextGood) {
  const Pack pack(compile(kLoadedRecipe));
  const Bytecode expected = wall_alone(pack);
  for (const auto& [name, call] : kLongCalls) {
    Listener listener;
    Ledger ledger;
    leaven_options options = listener.options();
    options.allocator = ledger.allocator();
    auto context = std::make_unique<Context>(options);
    leaven_error error = {};
    call(*context, pack, &error);
    for (size_t reports = listener.heard.size(), stop = 0; stop < reports; stop += reports / 7 + 1) {
      listener = {{}, stop};
      call(*context, pack, &error);
      EXPECT_EQ(error.status, LEAVEN_CANCELLED) << name << stop;
      EXPECT_LE(listener.heard.size(), stop + 8) << name;
    }
    listener = {};
    const WallRequest wall;
    EXPECT_EQ(context->expand(pack, wall.request), LEAVEN_OK);
    EXPECT_TRUE(wall.pixels == expected) << name;
    context.reset();
    EXPECT_EQ(ledger.bytes, 0) << name;
  }
}

TEST(Loading, SlicesGiveTheSamePixelsAndEndAtExactlyOne) {
  const Pack pack(compile(kLoadedRecipe));
  for (const uint32_t threads : {1, 3}) {
    const Pool pool(threads);
    Context context({.jobs = pool.jobs()});
    const WallRequest wall;
    ASSERT_EQ(context.begin(pack, wall.request), LEAVEN_OK);
    EXPECT_TRUE(wall.pixels == Bytecode(wall.pixels.size()));
    uint32_t slices = 0;
    for (float done = 0, before = 0; done < 1; before = done, ++slices) {
      ASSERT_EQ(context.resume(done), LEAVEN_OK);
      ASSERT_GT(done, before);
    }
    EXPECT_GE(slices * threads, 12);
    EXPECT_TRUE(wall.pixels == wall_alone(pack));
  }
}

TEST(Loading, ExportsComeAtTheStartOfSlicesAndOtherWorkAbandonsThem) {
  const Pack pack(compile(kLoadedRecipe));
  Context context;
  float done = 0;
  EXPECT_EQ(context.resume(done), LEAVEN_BAD_ARGUMENT);
  leaven_value worth = {};
  ASSERT_EQ(context.begin(pack, {.asset = 2, .exports = &worth}), LEAVEN_OK);
  EXPECT_GE(worth.value[0], 1);
  EXPECT_EQ(context.resume(done), LEAVEN_OK);
  EXPECT_EQ(done, 1);

  const WallRequest wall;
  for (const leaven_request& other : {leaven_request{1}, leaven_request{99}}) {
    ASSERT_EQ(context.begin(pack, wall.request), LEAVEN_OK);
    context.expand(pack, other);
    EXPECT_EQ(context.resume(done), LEAVEN_BAD_ARGUMENT);
  }
}

TEST(Loading, TheBackgroundKeepsItsStagesAndCanBeCancelled) {
  const Pack pack(compile(kLoadedRecipe));
  const Pool pool(2);
  Context context({.jobs = pool.jobs()});
  const WallRequest wall;
  std::binary_semaphore halfway(0);
  std::binary_semaphore seen(0);
  std::vector<leaven_status> statuses;
  auto work = [&](leaven_background* self) {
    leaven_background_stage(self, 0, 0.5F);
    statuses.push_back(context.expand(pack, wall.request));
    halfway.release();
    seen.acquire();
    statuses.push_back(context.expand(pack, wall.request));
  };
  {
    Background background(context, work);
    halfway.acquire();
    EXPECT_THAT(background.progress(), testing::AllOf(testing::Gt(0.4F), testing::Le(0.5F)));
    background.cancel();
    seen.release();
    while (background.progress() < 1) std::this_thread::yield();
  }
  EXPECT_THAT(statuses, testing::ElementsAre(LEAVEN_OK, LEAVEN_CANCELLED));
  EXPECT_TRUE(wall.pixels == wall_alone(pack));
  EXPECT_EQ(context.expand(pack, wall.request), LEAVEN_OK);
}

TEST(Loading, OnePackServesManyThreads) {
  const Pack pack(compile(kLoadedRecipe));
  std::vector<Bytecode> found(6);
  std::vector<std::thread> threads;
  for (uint64_t seed = 0; seed < found.size(); ++seed)
    threads.emplace_back([&, seed] { found[seed] = wall_alone(pack, seed); });
  for (std::thread& thread : threads) thread.join();
  for (uint64_t seed = 0; seed < found.size(); ++seed) EXPECT_TRUE(found[seed] == wall_alone(pack, seed));
}

TEST(Loading, FailingEachAllocationOfSlicesInTheBackgroundGivesAnErrorAndNoLeak) {
  const Pack pack(compile(kLoadedRecipe));
  for (int fail_at = 0, reached = 1; fail_at < reached; ++fail_at) {
    Ledger ledger = {.fail_at = fail_at};
    leaven_error error = {};
    if (Context context({ledger.allocator()}, &error); context) {
      const WallRequest wall;
      auto work = [&](leaven_background*) {
        leaven_status status = context.begin(pack, wall.request, &error);
        for (float done = 0; status == LEAVEN_OK && done < 1;) status = context.resume(done, &error);
      };
      const Background background(context, work, &error);
    }
    EXPECT_EQ(error.status, fail_at < ledger.allocations ? LEAVEN_OUT_OF_MEMORY : LEAVEN_OK) << fail_at;
    EXPECT_EQ(ledger.bytes, 0);
    reached = ledger.allocations + 1;
  }
}

}  // namespace
}  // namespace leaven::test
