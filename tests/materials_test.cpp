// What every sample material must keep to.
#include "tests/support/measures.hpp"

namespace leaven::test {
namespace {

class Material : public testing::TestWithParam<std::filesystem::path> {
 protected:
  const Bytecode bytecode = compile_file(GetParam());
};

INSTANTIATE_TEST_SUITE_P(Samples, Material, testing::ValuesIn(recipes_in("samples/materials")),
                         [](const auto& each) { return each.param.stem().string(); });

// A joint or a pixel's edge may lie along the seam and be its picture's largest step, so seeds are averaged.
TEST_P(Material, TilesDiffersBySeedAndLooksAlikeAtEverySize) {
  std::vector<Image> variants;
  double seams = 0;
  for (uint64_t seed = 1; seed <= 3; ++seed) {
    variants.push_back(render(bytecode, {.width = 192, .seed = seed})["color"]);
    seams += seam(variants.back());
  }
  EXPECT_LE(seams / 3, 1.1);
  EXPECT_LT(psnr_averaged_down(variants[0], variants[1]), 32);
  EXPECT_GT(psnr_averaged_down(render(bytecode, {.width = 384, .seed = 1})["color"], variants[0]), 24);
}

TEST_P(Material, HasParamsThatChangeItAndKeepsItsHeightInRange) {
  const Pack pack(bytecode);
  for (uint32_t i = 0; i < pack.asset(0).param_count; ++i) {
    const leaven_param_info param = pack.param(0, i);
    if (param.channels != 1) continue;
    Outputs low = render(bytecode, {.width = 64, .settings = {{param.name, {param.low}}}});
    Outputs high = render(bytecode, {.width = 64, .settings = {{param.name, {param.high}}}});
    EXPECT_NE(low, high) << param.name;
    for (const Image* height : {&low["height"], &high["height"]}) {
      const auto clipped =
          std::count_if(height->rgba.begin(), height->rgba.end(), [](float value) { return value < 0 || value > 1; });
      EXPECT_LE(clipped, height->rgba.size() / 50) << param.name;
    }
  }
}

TEST(Materials, AreSmall) {
  std::vector<size_t> sizes;
  for (const auto& path : recipes_in("samples/materials"))
    sizes.push_back(compiler::Compilation({path}).pack(compiler::Compression::None).size());
  std::sort(sizes.begin(), sizes.end());
  EXPECT_GE(sizes.size(), 24);
  EXPECT_LE(sizes[sizes.size() / 2], 450);

  const Bytecode plate = compile_file(kSourceDir / "samples/materials/plate.recipe");
  EXPECT_LE(plate.size(), 220);
  EXPECT_EQ(error_of(plate, {.width = 1024, .options = {.max_memory = 16 << 20}}).status, LEAVEN_OK);
}

}  // namespace
}  // namespace leaven::test
