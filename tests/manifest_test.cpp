// Tests that walk the manifest and the library, so a new row or function is covered as it is added.
#include "runtime/internal.hpp"
#include "tests/support/measures.hpp"
#include "tests/support/operator_calls.hpp"

#include <cmath>
#include <cstring>

namespace leaven::test {
namespace {

const std::string kImages = "source = rgb(noise(), noise(), noise())\nother = rgb(noise(), noise(), noise())\n";

Bytecode compile_body(const std::string& body) {
  const auto read = [&](const std::filesystem::path& path) {
    return path == "walk.recipe" ? texture(kImages + body) : compiler::read_recipe_file(path);
  };
  const compiler::Compilation compilation({"walk.recipe"}, read);
  if (!compilation.ok()) throw Failure(compilation.diagnostics().render());
  return compilation.pack();
}

template <class Check>
void for_each_claim(uint16_t flags, Check check) {
  for (const OperatorInfo& op : all_operators()) {
    SCOPED_TRACE(op.name);
    if (op.makes_rasters() && (op.flags & flags) == flags) check(op);
  }
}

// Of colour weighted by alpha, in the columns from `left` up to `right`.
double largest_difference(const Image& a, const Image& b, int left = 0, int right = INT32_MAX) {
  double largest = 0;
  for (int i = 0; i < a.width * a.height; ++i) {
    const float* one = &a.rgba[size_t(4) * i];
    const float* other = &b.rgba[size_t(4) * i];
    for (int c = 0; c < 4 && i % a.width >= left && i % a.width < right; ++c) {
      largest = std::max<double>(largest, std::abs(one[c] * (c < 3 ? one[3] : 1) - other[c] * (c < 3 ? other[3] : 1)));
    }
  }
  return largest;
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

TEST(Manifest, EachMissingGuaranteeHasOneReason) {
  std::multiset<std::pair<std::string_view, int>> lacking;
  std::multiset<std::pair<std::string_view, int>> excused;
  for_each_claim(0, [&](const OperatorInfo& op) {
    for (const OperatorFlag flag : {kWraps, kShifts, kScalable}) {
      if (!op.has(flag)) lacking.emplace(op.name, flag);
    }
  });
  for (const Exemption& row : exemptions()) {
    for (const std::string_view name : words_in(row.operators)) excused.emplace(name, row.flag);
  }
  EXPECT_EQ(lacking, excused);
}

TEST(Manifest, EveryOperatorAndLibraryFunctionHasAnExampleThatUsesIt) {
  const compiler::Compilation examples(recipes_in("samples/operators"));
  ASSERT_TRUE(examples.ok()) << examples.diagnostics().render();
  std::set<std::string> shown;
  for (const compiler::Routine* routine : examples.linked().routines) {
    for (const compiler::Node& node : routine->nodes) {
      const std::string name(node.op != nullptr ? node.op->name
                                                : (node.routine != nullptr ? node.routine->name() : ""));
      if (routine->name() == "show_" + name) shown.insert(name);
    }
  }
  for (const OperatorInfo& op : all_operators()) EXPECT_TRUE(shown.contains(std::string(op.name))) << op.name;
  compiler::Diagnostics diagnostics;
  compiler::Modules library(compiler::read_recipe_file, diagnostics);
  for (const compiler::Module& module : library.all()) {
    for (const auto& [name, routine] : module.names) {
      EXPECT_TRUE(name.starts_with('_') || module.source.name() == "std/maths.recipe" ||
                  shown.contains(std::string(name)))
          << name;
    }
  }
}

// Stale memory stands for whatever an earlier expansion left behind.
TEST(Manifest, ExamplesWorkAtOddSizesWhateverTheMemoryHeld) {
  const auto stale = [](void* /*user*/, size_t size) { return std::memset(std::malloc(size), 0xFF, size); };
  const auto release = [](void* /*user*/, void* block, size_t /*size*/) { std::free(block); };
  const Bytecode bytecode = compiler::Compilation(recipes_in("samples/operators")).pack();
  const Pack pack(bytecode);
  for (uint32_t asset = 0; asset < pack.asset_count(); ++asset) {
    for (const auto& [width, height] : {std::pair(1U, 1U), {1U, 70U}, {70U, 1U}, {3U, 5U}}) {
      EXPECT_EQ(
          render(bytecode,
                 {.width = width, .height = height, .asset = asset, .options = {.allocator = {stale, release}}}),
          render(
              bytecode,
              {.width = width, .height = height, .asset = asset, .fuse = false, .options = {.simd = LEAVEN_SIMD_NONE}}))
          << pack.asset(asset).name << " at " << width << "x" << height;
    }
  }
}

TEST(Manifest, WithinLimitsAStepToItsMask) {
  for_each_claim(0, [](const OperatorInfo& op) {
    if (!op.has(kWithin) && op.name != "fill") return;
    Outputs got = render(compile_body("out source\nout all = " + plain_call(op, "within: 1, ") +
                                      "\nout part = " + plain_call(op, "within: u > 0.5, ")));
    EXPECT_NE(got["all"], got["source"]);
    EXPECT_EQ(largest_difference(got["part"], got["source"], 0, 16), 0);
    EXPECT_EQ(largest_difference(got["part"], got["all"], 16), 0);
  });
}

// The seam may by chance hold a picture's largest step, so seeds are averaged.
TEST(Manifest, OperatorsTileForEverySeedAndCount) {
  for_each_claim(kWraps, [](const OperatorInfo& op) {
    const bool counts = !op.has(kStep) && !op.params.empty() && op.params[0].spec.type == ParamType::Whole;
    for (int count = 1; count <= (counts ? 7 : 1); ++count) {
      std::string call = plain_call(op, counts ? op.params[0].name + (": " + std::to_string(count) + ", ") : "");
      if (call.ends_with("seed: 1)")) call.replace(call.size() - 2, 1, "+1");
      const Bytecode bytecode = compile_body("out result = " + call);
      double usual = 0;
      const uint64_t seeds = counts ? 3 : 6;
      for (uint64_t seed = 0; seed < seeds; ++seed)
        usual += seam(render(bytecode, {.width = 64, .height = 48, .seed = seed})["result"]);
      EXPECT_LE(usual / double(seeds), 1.1) << count;
    }
  });
}

TEST(Manifest, OperatorsCommuteWithShifts) {
  for_each_claim(kShifts, [](const OperatorInfo& op) {
    const std::string shift = ".transform(x: 0.25, y: 0.125, nearest: true)";
    Outputs got =
        render(compile_body("plain = " + plain_call(op) + "\nout after = plain" + shift + "\nsource = source" + shift +
                            "\nother = other" + shift + "\nout before = " + plain_call(op)),
               {.width = 96});
    const double tenth_of_a_pixel = 0.1 / 96;  // the sweeps of `distance` start at the seam
    EXPECT_LE(largest_difference(got["before"], got["after"]), op.name == "distance" ? tenth_of_a_pixel : 0);
  });
}

TEST(Manifest, LargeRendersAveragedDownMatchSmallOnes) {
  for_each_claim(kScalable, [](const OperatorInfo& op) {
    const Bytecode bytecode = compile_body("out result = " + plain_call(op));
    EXPECT_GT(psnr_averaged_down(render(bytecode, {.width = 192})["result"], render(bytecode, {.width = 96})["result"]),
              30);
  });
}

TEST(Manifest, NothingIsNormalisedOrRoundedToEightBits) {
  for_each_claim(kShifts | kScalable, [](const OperatorInfo& op) {
    const std::string call = plain_call(op);
    Outputs got = render(compile_body("out plain = " + call + "\nsource = source + 4 * (u < 0.05)\nout lamp = " + call),
                         {.width = 64});
    EXPECT_LT(largest_difference(got["plain"], got["lamp"], 28, 40), 1e-5) << "a lamp at the edge changed the middle";
    const Image fine = render(compile_body("source = 0.5 + 0.01 * (source - 0.5)\nout fine = " +
                                           plain_call(op, op.name == "shape" ? "soft: 1, " : "")))["fine"];
    EXPECT_GT(std::set<float>(fine.rgba.begin(), fine.rgba.end()).size(), 256);
  });
}

TEST(Manifest, ClearPixelsLendNoColour) {
  for_each_claim(kWithin, [](const OperatorInfo& op) {
    const auto hiding = [&](const std::string& color) {
      return "\nsource = mix(" + color + ", opaque, seen)\nsource = rgb(source.r, source.g, source.b, seen)\n";
    };
    Outputs got = render(compile_body("opaque = source\nseen = noise() > 0.5" + hiding("#f00") +
                                      "out red = " + plain_call(op) + hiding("#0ff") + "out cyan = " + plain_call(op)));
    EXPECT_LT(largest_difference(got["red"], got["cyan"]), 1e-5);
  });
}

}  // namespace
}  // namespace leaven::test
