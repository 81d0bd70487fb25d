// Limits from both sides. Those of source text are in language_test.cpp, and those of one member in crowd_test.cpp.
#include "formats/container.hpp"
#include "formats/manual.hpp"
#include "runtime/internal.hpp"
#include "tests/support/cli_fixture.hpp"

#include <fmt/core.h>

namespace leaven::test {
namespace {

constexpr leaven_options kAmpleBudgets = {.max_memory = uint64_t{8} << 30, .max_steps = 1'000'000'000};

// Each `@` takes the copy's number.
std::string copies(const std::string& text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) {
    for (const char letter : text) all += letter == '@' ? std::to_string(i) : std::string(1, letter);
  }
  return all;
}

// From the compiler, the loader or the VM. Empty if none objects.
std::string objection_to(const std::string& recipe) {
  const auto compilation = compilation_of({{"t.recipe", recipe}});
  if (!compilation->ok()) return compilation->diagnostics().render().substr(0, 300);
  return error_of(compilation->pack(), {.width = 1, .options = kAmpleBudgets}).message;
}

void expect_limit(size_t most, const std::string& message, const std::function<std::string(size_t)>& recipe_with) {
  EXPECT_EQ(objection_to(recipe_with(most)), "") << message;
  EXPECT_THAT(objection_to(recipe_with(most + 1)), HasSubstr(message));
}

// The `$` takes the number.
void expect_limit_of_number(size_t most, const std::string& message, const std::string& recipe) {
  expect_limit(most, message,
               [&](size_t n) { return std::string(recipe).replace(recipe.find('$'), 1, std::to_string(n)); });
}

void expect_limit_of_copies(size_t most, const std::string& message, const std::string& before, const std::string& item,
                            const std::string& after) {
  expect_limit(most, message, [&](size_t n) { return before + copies(item, n) + after; });
}

TEST(BothSides, OfAnAssetsHeader) {
  expect_limit_of_copies(kMaxNameLength, "at most 64 characters", "texture ", "a", " { out g = 1 }");
  expect_limit_of_copies(256, "at most 256 params", "texture t {\n", "param p@ = 1\n", "out g = 1 }");
  expect_limit_of_copies(kMaxExports, "at most 64 exports", "texture t {\n", "export e@ = 1\n", "out g = 1 }");
  expect_limit_of_copies(kMaxAnimations, "at most 256 animations", "sprite s {\n", "animation a@(frames: 1)\n",
                         "out g = 1 }");
  expect_limit_of_copies(kMaxOptions, "1 to 256 options", "texture t { export kind = choose { ", "o@, ",
                         "}; out g = 1 }");
  expect_limit_of_number(kMaxFrames, "1 to 1024", "sprite s { animation a(frames: $); out g = 1 }");
  expect_limit_of_number(1000, "0.01 to 1000", "sprite s { animation a(frames: 2, rate: $); out g = 1 }");
  EXPECT_EQ(objection_to("sprite s { animation a(frames: 2, rate: 0.01); out g = 1 }"), "");
  EXPECT_THAT(objection_to("sprite s { animation a(frames: 2, rate: 0.009); out g = 1 }"), HasSubstr("0.01 to 1000"));
}

TEST(BothSides, OfFunctionsAndLoops) {
  expect_limit_of_copies(256, "at most 256 parameters", "fn f(", "a@ = 1, ", ") { a0 }\ntexture t { out g = f() }");
  expect_limit_of_number(kMaxRepeats, "from 0 to 65536", texture("out g = length(repeat $ { 1 })"));
  EXPECT_EQ(picture("length(repeat 65536 + 1 { 1 })", {.width = 1}).at(0, 0), kMaxRepeats);
}

TEST(BothSides, OfImports) {
  const auto report_on = [](size_t depth) {
    Files files;
    for (size_t i = 0; i <= depth; ++i)
      files.emplace_back(fmt::format("f{}.recipe", i), i < depth ? fmt::format("import \"f{}.recipe\"", i + 1) : "");
    return compilation_of(files)->diagnostics().render();
  };
  EXPECT_EQ(report_on(kMaxNesting), "");
  EXPECT_THAT(report_on(kMaxNesting + 1), HasSubstr("more than 200 deep"));
}

// Defaults are written out at each call, so a short recipe can have many instructions.
TEST(BothSides, OfInstructions) {
  const auto compiled = [](size_t calls, size_t signs) {
    std::string recipe = "fn a(x = 1" + repeated(" + 1", 500) + ") { x }\nfn b() {\n" + repeated("y = a()\n", calls) +
                         repeated("y = -y\n", signs) + "1 }";
    const auto read = [&](const std::filesystem::path& /*path*/) { return recipe; };
    return std::make_unique<compiler::Compilation>(std::vector<std::filesystem::path>{"t.recipe"}, read,
                                                   compiler::Purpose{.check_only = true});
  };
  const auto instructions = [&](size_t calls) {
    const auto compilation = compiled(calls, 0);
    size_t count = 0;
    for (const compiler::Routine& routine : compilation->root()->routines) count += routine.nodes.size();
    return count;
  };
  const size_t each = instructions(2) - instructions(1);
  const size_t left = (1 << 20) - instructions(1);
  EXPECT_TRUE(compiled(1 + left / each, left % each)->ok());
  EXPECT_THAT(compiled(1 + left / each, left % each + 1)->diagnostics().render(),
              HasSubstr("more than 1048576 instructions"));
}

TEST(BothSides, OfRasterStepsAndSizes) {
  expect_limit(1 << 18, "more than 262144 raster steps", [](size_t steps) {
    return texture(fmt::format("x = u\nrepeat 65535 {{ x = sin(sin(sin(sin(x)))) }}\nrepeat {} {{ x = sin(x) }}\nout x",
                               steps - 1 - size_t{4} * 65535));
  });
  expect_limit(1024, "more than 1024 different sizes", [](size_t sizes) {
    return texture(fmt::format("x = 0\nrepeat {} as i {{ x = x + u.resample(i + 2, 1) }}\nout x", sizes - 1));
  });
}

TEST(BothSides, OfValues) {
  expect_limit(1 << 20, "more than 1048576 values", [](size_t values) {
    return texture(
        fmt::format("a = repeat 16 {{ repeat 65000 {{ 1 }} }}\nb = repeat {} {{ 1 }}\nout g = a[1][1] + b[1]",
                    values - size_t{16} * 65001));
  });
  expect_limit(1 << 20, "at most 1048576 random values", [](size_t values) {
    return texture(fmt::format(
        "x = 0\nrepeat 16 {{ repeat 65000 {{ x = 0..1 }} }}\nrepeat {} {{ x = 0..1 }}\nrequire x > -1\nout x",
        values - size_t{16} * 65000));
  });
}

TEST(BothSides, OfAttempts) {
  const Pack pack(compile(texture("x = 0..1\nrequire x < 0.001\nout x")));
  Context context;
  uint32_t attempts = 0;
  runtime::options_of(context.get()).observer = {&attempts,
                                                 [](void* user, uint32_t, bool) { ++*static_cast<uint32_t*>(user); }};
  constexpr uint64_t kLuckyAtLast = 5073;
  EXPECT_EQ(context.expand(pack, {0, kLuckyAtLast}), LEAVEN_OK);
  EXPECT_EQ(std::exchange(attempts, 0), kMaxAttempts);
  leaven_error error;
  context.expand(Pack(compile(texture("x = 0..1\nrequire x < 0\nout x"))), {0}, &error);
  EXPECT_THAT(error.message, HasSubstr("after 1000 attempts"));
  EXPECT_EQ(attempts, kMaxAttempts);
}

TEST(BothSides, OfModifiers) {
  expect_limit_of_number(kMaxModifiers, "256", texture("out g = u.modified($) { levels(0..0.1) }"));
  expect_limit_of_copies(24, "at most 24 parts", "texture t { out g = {", "p@: u, ",
                         "}.modified(1) { levels(0..0.1) }.p0 }");
  expect_limit(31, "at most 31 arguments", [](size_t n) {
    return "fn f(source" + copies(", a@", n) + ") { source + a0 }\n" +
           texture("out g = u.modified(1) { f(" + repeated("0..1, ", n) + ") }");
  });
}

TEST(BothSides, OfParts) {
  expect_limit_of_number(65536, "at most 65536 pixels", "sprite s { out c = box(0, 0, $, 5).draw() }");
  // Four copies of 65,531 steps, two for each of three joins, and 14 more.
  expect_limit_of_number(14, "more than 262144 steps",
                         "sprite s { p = box(0, 0, 1, 1); repeat 65530 { p = p.move(1) }\n"
                         "repeat 2 { p = p.attach(p) }; repeat $ { p = p.move(1) }; out c = p.draw() }");
}

TEST(BothSides, OfMeshes) {
  expect_limit_of_number(1, "at most 65536 parts",
                         "mesh m { p = cube(); repeat 15 { p = p.join(p) }\n"
                         "q = p.join(p); repeat $ - 1 { q = q.join(cube()) }; out mesh = q; out g = 0 }");
  expect_limit(4096, "at most 4096 materials", [](size_t n) {
    return fmt::format(
        "mesh m {{ out mesh = merge(repeat {} as i {{ grid(columns: 1).material(i / 5000) }}); out g = 0 }}", n);
  });
  expect_limit(kDeepestMeshList, "mesh", [](size_t depth) {
    return "mesh m { out mesh = merge(" + repeated("[", depth) + "cube()" + repeated("]", depth) + "); out g = 0 }";
  });
  EXPECT_EQ(picture("cube().displace(x: x * 10 ^ 8).bounds().right", {.width = 1}).at(0, 0), kFarthest);
}

TEST(BothSides, OfCrowds) {
  const std::string zigzag = "repeat $ as i { [i / 1000, mod(i, 2)] }";
  expect_limit_of_number(65535, "at most 65,535 points",
                         "crowd c { arena(99, 9); group g { follow(" + zigzag + ") } }");
  expect_limit_of_number(1, "65536 sides",
                         "crowd c { arena(99, 9); obstacle(fence(repeat 65536 as i { [i / 1000, mod(i, 2)] }))\n"
                         "repeat $ { obstacle(fence([[0, 5], [9, 5]])) } }");
}

// At the limit, each of these takes most of a gigabyte. So but for a soak, it is enough that only a budget objects.
TEST(BothSides, OfTheLargestMeshAndCrowd) {
  const bool whole = sweep(1, 0) != 0;
  const auto expect_room = [&](const std::string& recipe) {
    const leaven_error error = error_of(
        compile(recipe), {.width = 1, .options = whole ? kAmpleBudgets : leaven_options{.max_memory = 1 << 20}});
    EXPECT_THAT(error.message, HasSubstr(whole ? "" : "budget of 1048576"));
    EXPECT_EQ(error.status, whole ? LEAVEN_OK : LEAVEN_OVER_MEMORY_BUDGET);
  };
  expect_room("mesh m { out mesh = grid(columns: 4).subdivide(8); out g = 0 }");
  EXPECT_THAT(objection_to("mesh m { out mesh = grid(columns: 17, rows: 1).subdivide(8); out g = 0 }"),
              HasSubstr("at most 4194304 corners"));
  expect_room("crowd c { arena(9, 9); group a(1) { halt() }; group b(4194303) { halt() } }");
  EXPECT_THAT(objection_to("crowd c { arena(9, 9); group a(2) { halt() }; group b(4194303) { halt() } }"),
              HasSubstr("at most 4194304 members"));
}

void expect_limits_of(const OperatorInfo& op, const manifest::Param& param) {
  const ParamSpec& spec = param.spec;
  std::string others;
  for (const manifest::Param& other : op.params) {
    if (&other != &param && other.spec.presence == Presence::Required) others += fmt::format("{}: any, ", other.name);
  }
  const auto report_on = [&](float value) {
    const std::string typed =
        param.unit == manifest::Unit::Angle ? fmt::format("{:.5f}deg", value / kDegree) : fmt::format("{:.12f}", value);
    return diagnostics_of(fmt::format("fn f(any) {{ {}({}{}: {}) }}", op.name, others, param.name, typed));
  };
  const auto refusal = HasSubstr(fmt::format("`{}` must be from", param.name));
  const auto past = [&](float limit, float sign) {
    return limit + sign * (spec.type == ParamType::Whole ? 1 : std::max(std::abs(limit) * 1e-4F, 1e-5F));
  };
  for (const float value : {spec.low, spec.high}) EXPECT_THAT(report_on(value), testing::Not(refusal)) << op.name;
  for (const float value : {past(spec.low, -1), past(spec.high, 1)}) EXPECT_THAT(report_on(value), refusal) << op.name;
}

TEST(BothSides, OfEveryOperatorsParameters) {
  int tried = 0;
  for (const OperatorInfo& op : all_operators()) {
    for (const manifest::Param& param : op.params) {
      const ParamSpec& spec = param.spec;
      const bool scalar =
          spec.type == ParamType::Number || spec.type == ParamType::Whole || spec.type == ParamType::Grey;
      if (op.has(kSyntax) || !scalar || spec.high == kUnlimited || *param.choices != 0 ||
          param.unit == manifest::Unit::Stored)
        continue;
      expect_limits_of(op, param);
      ++tried;
    }
  }
  EXPECT_GT(tried, 150);
}

// Each asset lists its output and the 255 params of its file.
TEST(BothSides, OfEntriesInHeaders) {
  std::string recipe;
  for (int i = 0; i < 255; ++i) recipe += fmt::format("param p{} = 0\n", i);
  for (uint32_t i = 0; i < kMaxHeaderEntries / 256; ++i) recipe += fmt::format("texture t{} {{ out g = 0 }}\n", i);
  const Bytecode fullest = compile(recipe);
  EXPECT_TRUE(Pack(fullest));
  EXPECT_THAT(diagnostics_of(recipe + "texture more { out g = 0 }"), HasSubstr("may list at most 1048576"));

  Bytecode payload(fullest.begin() + kHeaderBytes, fullest.end());
  const Bytecode more = compile("texture more { out g = 0 }");
  payload.insert(payload.end(), more.begin() + kHeaderBytes, more.end());
  leaven_error error;
  EXPECT_FALSE(Pack(compiler::make_pack(payload, compiler::Compression::Plain), &error));
  EXPECT_THAT(error.message, HasSubstr("too many entries"));
}

// The compiler would need several source files to reach these.
TEST(BothSides, OfRoutinesAndFields) {
  const auto objection = [](const compiler::Chunk& code, size_t functions) {
    compiler::Chunk payload;
    for (size_t i = 0; i < functions; ++i) {
      payload.varint(static_cast<size_t>(RoutineKind::Function));
      payload.body(code);
    }
    leaven_error error;
    const Pack pack(compiler::make_pack(payload.bytes, compiler::Compression::Plain), &error);
    return std::string(error.message);
  };
  compiler::Chunk one;
  one.number(1);
  EXPECT_EQ(objection(one, kMaxRoutines), "");
  EXPECT_THAT(objection(one, kMaxRoutines + 1), HasSubstr("too many routines"));
  for (const uint32_t id : {kMaxFieldId, kMaxFieldId + 1}) {
    compiler::Chunk field = one;
    field.byte(static_cast<uint32_t>(Code::FarField));
    field.varint(id);
    EXPECT_EQ(objection(field, 1).empty(), id == kMaxFieldId);
  }
}

TEST(BothSides, OfTheRuntimesOptions) {
  const Pack pack(compile("texture t { size 8; out color = noise() }\nmesh m { out mesh = cube() }"));
  Context context;
  const auto tiles = [&](uint32_t kinds, uint32_t variants) {
    leaven_error error;
    const Tileset set(context, pack, {.corner_kinds = kinds, .variants = variants}, &error);
    return std::string(error.message);
  };
  EXPECT_EQ(tiles(4, 16), "");
  EXPECT_THAT(tiles(1, 4097), HasSubstr("4096"));
  EXPECT_THAT(tiles(5, 1), HasSubstr("1 to 4 kinds"));
  const leaven_atlas_item items[1] = {};
  const uint64_t seeds[] = {1};
  for (const uint32_t past : {0, 1}) {
    EXPECT_EQ(!Atlas(context, pack, items, {.padding = 256 + past}), past);
    EXPECT_EQ(!Atlas(context, pack, items, {.extrusion = 256 + past}), past);
    EXPECT_EQ(!Instances(context, pack, {1}, seeds, {.max_targets = 256 + past}), past);
    EXPECT_EQ(!MeshBuffers(context, pack, {1}, {kMaxSide + past}), past);
    EXPECT_EQ(!Population(context, pack, {.distinct = float(50 + past)}), past);
  }
}

TEST_F(Cli, TheLimitsOfFlagsHoldFromBothSides) {
  succeed("leaven a.recipe --threads 256 --size 16384x1 --output flat");
  expect_refusal("leaven a.recipe --threads 257", 2, "256");
  expect_refusal("leaven a.recipe --size 16385x1", 2, "16384");
  succeed("leaven gallery a.recipe -o g --seeds 1..64 --size 8");
  EXPECT_EQ(succeed("leaven a.recipe --count 1000000 --output flat | head -1"), "a-flat-0-0.png\n");
  expect_refusal("leaven a.recipe --count 1000001", 2, "1000000");
}

}  // namespace
}  // namespace leaven::test
