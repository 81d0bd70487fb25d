// No program outruns its budgets, and a long run holds no more than a short one.
#include "tests/support/ledger.hpp"

namespace leaven::test {
namespace {

// A renderer reports its progress before each task, so the reports count the pixel work.
struct TaskCount {
  int tasks = 0;
  int most = 0;

  leaven_progress progress() {
    const auto report = [](void* user, float /*done*/) {
      TaskCount& count = *static_cast<TaskCount*>(user);
      return ++count.tasks > count.most ? 1 : 0;
    };
    return {report, this};
  }
};

leaven_error run_away(Context& context, const Pack& pack, uint32_t asset) {
  leaven_error error;
  const leaven_asset_info info = pack.asset(asset);
  if (info.kind == LEAVEN_ASSET_CROWD) {
    Crowd crowd(context, pack, {asset}, &error);
    if (crowd) crowd.step(1, &error);
    return error;
  }
  const std::unique_ptr<uint8_t[]> untouched(new uint8_t[size_t{info.width} * std::min(info.height, 4096U)]);
  const leaven_target target = {0, LEAVEN_FORMAT_GREY8, untouched.get()};
  context.expand(pack, {asset, 0, info.width, std::min(info.height, 4096U), &target, 1}, &error);
  return error;
}

// With a twentieth of the usual steps, and the usual memory and work.
TEST(Runaways, AreRefusedAfterLittleWorkAndMemory) {
  const Pack pack(compiler::Compilation({kSourceDir / "tests/limits/runaways.recipe"}).pack());
  ASSERT_GT(pack.asset_count(), 50);
  for (uint32_t asset = 0; asset < pack.asset_count(); ++asset) {
    SCOPED_TRACE(pack.asset(asset).name);
    Ledger ledger;
    TaskCount count = {.most = 4000};
    Context context({.allocator = ledger.allocator(), .max_steps = 500'000, .progress = count.progress()});
    const leaven_error error = run_away(context, pack, asset);
    EXPECT_THAT(error.status, testing::AnyOf(LEAVEN_OVER_MEMORY_BUDGET, LEAVEN_OVER_WORK_BUDGET, LEAVEN_UNSATISFIED))
        << error.message;
    EXPECT_LT(ledger.peak, 192 << 20);
  }
}

TEST(Runaways, HoldLittleForEachStep) {
  for (const std::string recipe :
       {"texture t { out g = average(noise().resample(4096)) }", "texture t { size 4096; out g = u.quilt(size: 2048) }",
        "mesh t { m = cube(); repeat 8 { m = m.join(m) }; repeat 65536 { m = m.pose(x: 1) }; out mesh = m }"}) {
    Ledger ledger;
    EXPECT_THAT(error_of(compile(recipe), {.options = {.allocator = ledger.allocator(), .max_steps = 200'000}}).message,
                HasSubstr("too much for its budget of 200000 steps"));
    EXPECT_LT(ledger.peak, 6 << 20) << recipe;
  }
}

TEST(Runaways, AFullZoneIsNotSearchedForLong) {
  const Pack pack(compile("crowd c { arena(9, 9); group g(2000) { halt() } }"));
  leaven_error error;
  Context strict({.max_steps = 100'000});
  EXPECT_FALSE(Crowd(strict, pack, {}, &error));
  EXPECT_THAT(error.message, HasSubstr("finding room for the members"));
  Context usual;
  EXPECT_TRUE(Crowd(usual, pack, {}));
}

// In the last two, the first material is within the budget.
TEST(Runaways, CostlyMaterialsAreRefusedBeforeAnyIsBaked) {
  const Pack pack(compile(R"(
    fn costly(of) { n = 0; repeat 10 { n = n + solid_noise(octaves: 12) }; n * of }
    fn flat(of) { n = 0; repeat 10 { n = n + noise(octaves: 12) }; n * of }
    mesh one { n = 0; repeat 200 { n = n + solid_noise(octaves: 12) }; out mesh = cube().material(n); out g = 0 }
    mesh last_of_two {
      n = 0; repeat 400 { n = n + solid_noise(octaves: 12) }
      out mesh = cube().material(costly(1)).join(cube().material(n)); out g = 0
    }
    mesh many_tiles {
      size 1024
      m = cube(); repeat 200 as i { m = m.join(cube().material(flat(i + 1))) }; out mesh = m; out g = 0
    })"));
  for (uint32_t asset = 0; asset < pack.asset_count(); ++asset) {
    TaskCount count = {.most = 5};  // the interpreter reports too
    Context context({.progress = count.progress()});
    leaven_error error;
    EXPECT_FALSE(MeshBuffers(context, pack, {asset}, {1024}, &error));
    EXPECT_EQ(error.status, LEAVEN_OVER_WORK_BUDGET) << pack.asset(asset).name << ": " << error.message;
  }
}

int tasks_to_bake(const std::string& paint) {
  const Pack pack(compile("mesh m { out mesh = grid(columns: 1).material(" + paint + "); out g = 0 }"));
  TaskCount count = {.most = 1 << 20};
  Context context({.max_work = 1'000'000'000, .progress = count.progress()});
  leaven_error error;
  EXPECT_TRUE(MeshBuffers(context, pack, {}, {512}, &error)) << error.message;
  return count.tasks;
}

// The page has 16 batches. A blur of its size takes 16 tasks to store, and as many for each direction.
TEST(Baking, WorksOutATextureOnceForAllBatches) {
  const int for_texture = tasks_to_bake("v.blur(0.01) * (x + 1)") - tasks_to_bake("v * (x + 1)");
  EXPECT_GT(for_texture, 0);
  EXPECT_LT(for_texture, 100);
}

// The caller chose the size of the page, so the planes that follow from it are no part of the recipe's steps.
TEST(Baking, TexturesMayHoldMoreThanTheStepsAllow) {
  const Pack pack(compile("mesh m { out mesh = grid(columns: 1).material(v.blur(0.01) * (x + 1)); out g = 0 }"));
  Context context({.max_steps = 20'000});
  leaven_error error;
  EXPECT_TRUE(MeshBuffers(context, pack, {}, {512}, &error)) << error.message;
}

// Beginning in slices runs the bytecode and admits the plan, but computes no pixel.
void expect_admitted(const std::filesystem::path& recipe, uint32_t width, uint64_t max_memory = 0) {
  const Pack pack(compiler::Compilation({recipe}).pack());
  Context context({.max_memory = max_memory, .max_steps = 5'000'000});
  for (uint32_t asset = 0; asset < pack.asset_count(); ++asset) {
    uint8_t unwritten = 0;
    std::vector<leaven_target> targets;
    for (uint32_t i = 0; i < pack.asset(asset).output_count; ++i)
      targets.push_back({i, LEAVEN_FORMAT_RGBA8, &unwritten});
    leaven_error error;
    context.begin(pack, {asset, 1, width, 0, targets.data(), uint32_t(targets.size())}, &error);
    EXPECT_STREQ(error.message, "") << pack.asset(asset).name << " at " << width;
  }
}

TEST(Budgets, AdmitTheSamplesAtLargeSizesWithHalfTheStepsToSpare) {
  for (const std::string folder : {"materials", "sprites", "meshes", "tiles", "creatures", "crowds"}) {
    for (const auto& recipe : recipes_in("samples/" + folder)) expect_admitted(recipe, 1024);
  }
  for (const std::string name : {"plate", "bricks", "gravel"})
    expect_admitted(kSourceDir / "samples/materials" / (name + ".recipe"), 4096,
                    uint64_t{4} << 30);  // as the command allows
}

uint64_t least_steps(const Bytecode& bytecode, uint32_t asset = 0) {
  uint64_t refused = 0;
  uint64_t enough = 1 << 17;
  while (enough - refused > 1) {
    const uint64_t steps = (refused + enough) / 2;
    const leaven_status status =
        error_of(bytecode, {.width = 1, .asset = asset, .options = {.max_steps = steps}}).status;
    (status == LEAVEN_OK ? enough : refused) = steps;
  }
  return enough;
}

TEST(Steps, AreExactAndIgnoreThreadsAndSimd) {
  const Bytecode bytecode = compile(
      texture("size 64\nx = 0\nrepeat 3000 { x = x + 1 }\nn = noise().quilt()\nrequire average(n) > 0\nout g = n * x"));
  const uint64_t needed = least_steps(bytecode);
  for (const leaven_simd simd : available_simd()) {
    Render how = {.threads = simd, .options = {.max_steps = needed, .simd = simd}};
    EXPECT_STREQ(error_of(bytecode, how).message, "");
    --how.options.max_steps;
    EXPECT_THAT(error_of(bytecode, how).message, HasSubstr("budget of " + std::to_string(needed - 1) + " steps"));
  }
}

TEST(Steps, DoNotGrowWithThePack) {
  std::string recipe = "c = 0..1\n";
  for (int i = 0; i < 300; ++i) recipe += "texture t" + std::to_string(i) + " { out g = c }\n";
  const Bytecode bytecode = compile(recipe);
  EXPECT_EQ(least_steps(bytecode, 299), least_steps(bytecode, 0));
}

TEST(LongRuns, HoldNoMoreAfterTenThousandSeeds) {
  const Pack pack(
      compile("mesh m { r = 0.1..1; require r > 0.3; out mesh = cube(r); out g = u * r * mesh.bounds().width }"));
  Ledger ledger;
  Context context({ledger.allocator()});
  uint8_t pixel = 0;
  const leaven_target target = {0, LEAVEN_FORMAT_GREY8, &pixel};
  size_t early_peak = 0;
  for (uint64_t seed = 0; seed < 10'000; ++seed) {
    ASSERT_EQ(context.expand(pack, {0, seed, 1, 1, &target, 1}), LEAVEN_OK);
    if (seed == 2000) early_peak = ledger.peak;
  }
  EXPECT_EQ(ledger.peak, early_peak);
}

}  // namespace
}  // namespace leaven::test
