// Tests that walk the manifest and the samples, so a new row or material is covered as it is added.
#include "runtime/internal.hpp"
#include "tests/support/support.hpp"

#include <cmath>

namespace leaven::test {
namespace {

// A call with a raster for each required image, as `source` and `other`.
std::string plain_call(const OperatorInfo& op, const std::string& extra = "") {
  std::string arguments;
  for (const manifest::Param& param : op.params) {
    if (param.spec.presence != Presence::Required && std::string_view(param.name) != "color") continue;
    const bool grey = param.spec.type == ParamType::Grey;
    arguments += param.spec.type == ParamType::Images ? "[#123, other]" : arguments.empty() ? "source" : "other";
    arguments += grey ? ".g, " : ", ";
  }
  return std::string(op.name) + "(" + arguments + extra + (extra.empty() ? "" : ", ") + "seed: 1)";
}

const std::string kImages = "source = rgb(noise(), noise(), noise())\nother = rgb(noise(), noise(), noise())\n";

// The step across the wrap edge over the largest step inside.
double seam(const Image& image) {
  double worst = 0;
  for (const bool turned : {false, true}) {
    std::vector<double> steps(turned ? image.height : image.width);
    for_each_pixel(image, [&](int x, int y) {
      for (int c = 0; c < 4; ++c)
        steps[turned ? y : x] += std::abs(image.at(x, y, c) - image.at(x - !turned, y - turned, c));
    });
    worst = std::max(worst, steps[0] / std::max(1e-3, *std::max_element(steps.begin() + 1, steps.end())));
  }
  return worst;
}

double psnr_averaged_down(const Image& large, const Image& small) {
  const int factor = large.width / small.width;
  double error = 0;
  for_each_pixel(small, [&](int x, int y) {
    for (int c = 0; c < 3; ++c) {
      double sum = 0;
      for (int i = 0; i < factor * factor; ++i) sum += large.at(x * factor + i % factor, y * factor + i / factor, c);
      error += std::pow(sum / (factor * factor) - small.at(x, y, c), 2);
    }
  });
  return -10 * std::log10(std::max(error, 1e-12) / (3.0 * small.width * small.height));
}

TEST(Manifest, RowsAreSound) {
  std::set<int> opcodes;
  for (const OperatorInfo& op : all_operators()) {
    EXPECT_TRUE(op.opcode >= int(Code::Operator) && opcodes.insert(op.opcode).second) << op.name;
    if (op.has(kWithin)) EXPECT_STREQ(op.params.back().name, "within") << op.name;
    for (const manifest::Param& param : op.params) {
      const ParamSpec& spec = param.spec;
      EXPECT_TRUE(spec.presence != Presence::Defaulted || (spec.fallback >= spec.low && spec.fallback <= spec.high))
          << op.name << param.name;
      EXPECT_TRUE(spec.type != ParamType::Whole || spec.high != kUnlimited) << op.name << param.name;
    }
  }
}

TEST(Manifest, EveryOperatorHasAnExampleThatWorksAtAnySize) {
  const Bytecode bytecode = compiler::Compilation(recipes_in("samples/operators")).pack();
  const Pack pack(bytecode);
  const vm::Program& program = pack.get()->program;
  for (const OperatorInfo& op : all_operators()) {
    const uint32_t asset = pack.find_asset(("show_" + std::string(op.name)).c_str());
    ASSERT_NE(asset, LEAVEN_NOT_FOUND) << "samples/operators has no show_" << op.name;
    bool used = false;
    for (ByteReader reader(pack.get()->asset(asset)->code); !reader.done();) {
      const vm::Instruction instruction = program.decode(reader);
      used = used || (instruction.op != nullptr && instruction.op->opcode == op.opcode);
    }
    EXPECT_TRUE(used) << "show_" << op.name << " does not use it";
    for (const auto& [width, height] : {std::pair(1U, 1U), {1U, 70U}, {70U, 1U}, {3U, 5U}}) {
      EXPECT_EQ(
          render(bytecode, {.width = width, .height = height, .asset = asset}),
          render(
              bytecode,
              {.width = width, .height = height, .asset = asset, .fuse = false, .options = {.simd = LEAVEN_SIMD_NONE}}))
          << op.name;
    }
  }
}

TEST(Manifest, WithinLimitsAStepToItsMask) {
  for (const OperatorInfo& op : all_operators()) {
    if (!op.has(kWithin) && op.name != "fill") continue;
    const std::string extra = op.name == "transform" ? "x: 0.2, "
                              : op.name == "hsl"     ? "hue: 1, "
                              : op.name == "levels"  ? "low: 0.3, "
                              : op.name == "sample"  ? "u: v, "
                                                     : "";
    Outputs got = render(compile(texture(kImages + "out source\nout all = " + plain_call(op, extra + "within: 1") +
                                         "\nout part = " + plain_call(op, extra + "within: u > 0.5"))));
    EXPECT_NE(got["all"], got["source"]) << op.name;
    for_each_pixel(got["part"], [&](int x, int y) {
      EXPECT_EQ(got["part"].at(x, y), got[x < 16 ? "source" : "all"].at(x, y)) << op.name;
    });
  }
}

TEST(Manifest, OperatorsKeepWhatTheirFlagsClaim) {
  for (const OperatorInfo& op : all_operators()) {
    if (op.has(kSyntax) || op.result == Result::Number || op.result == Result::Element) continue;
    const std::string shift = ".transform(x: 0.25, y: 0.125, nearest: true)";
    const Bytecode bytecode =
        compile(texture(kImages + "out plain = " + plain_call(op) + "\nout after = plain" + shift +
                        "\nsource = source" + shift + "\nother = other" + shift + "\nout before = " + plain_call(op)));
    Outputs got = render(bytecode, {.width = 128});
    if (op.has(kWraps)) EXPECT_LE(seam(got["plain"]), 1.1) << op.name;
    if (op.has(kShifts)) EXPECT_EQ(got["before"], got["after"]) << op.name;
    if (op.has(kScalable))
      EXPECT_GT(psnr_averaged_down(render(bytecode, {.width = 256})["plain"], got["plain"]), 30) << op.name;
  }
}

TEST(Materials, TileDifferBySeedAndLookAlikeAtEverySize) {
  for (const auto& path : recipes_in("samples/materials")) {
    const Bytecode bytecode = compile_file(path);
    std::vector<Image> variants;
    for (uint64_t seed = 1; seed <= 3; ++seed) {
      variants.push_back(render(bytecode, {.width = 256, .seed = seed})["color"]);
      EXPECT_LE(seam(variants.back()), 1.1) << path << seed;
    }
    EXPECT_LT(psnr_averaged_down(variants[0], variants[1]), 26) << path;
    EXPECT_GT(psnr_averaged_down(render(bytecode, {.width = 512, .seed = 1})["color"], variants[0]), 26) << path;
  }
}

TEST(Materials, PlateIsSmall) {
  const Bytecode plate = compile_file(kSourceDir / "samples/materials/plate.recipe");
  EXPECT_LE(plate.size(), 220);
  EXPECT_EQ(error_of(plate, {.width = 1024, .options = {.max_memory = 16 << 20}}).status, LEAVEN_OK);
}

}  // namespace
}  // namespace leaven::test
