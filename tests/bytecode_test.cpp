// The container, the number codec and the verifier, on good bytes and bad.
#include "formats/container.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/support.hpp"

#include <libdeflate.h>

#include <random>
#include <set>

namespace leaven::test {
namespace {

using compiler::Compression;
using compiler::make_pack;

// A texture `t` of 1x1 with one output, after any other routines.
Bytecode asset_with(const Bytecode& code, const Bytecode& before = {}) {
  compiler::Chunk payload = {before};
  payload.bytes.insert(payload.bytes.end(), {0x04, 't' | 0x80, 0x02, 0x01, 0x02, 0x00});
  payload.body({code});
  return make_pack(payload.bytes, Compression::Plain);
}

leaven_error load_error(const Bytecode& bytes) {
  leaven_error error;
  const Pack pack(bytes, &error);
  return error;
}

TEST(Bytecode, TheWorkedExampleOfTheManual) {
  const Bytecode bytes = compile("texture dot {\n  size 32\n  out color = #ff8000 * circle(radius: 0.1..0.37)\n}\n");
  const Bytecode payload = {0x04, 0x64, 0x6F, 0xF4, 0x40, 0x01, 0x03, 0x00, 0x0D, 0x3E, 0xFF,
                            0x80, 0x00, 0x17, 0x32, 0x25, 0x90, 0xB8, 0xCB, 0xB0, 0x01, 0x76};
  EXPECT_EQ(Bytecode(bytes.begin() + kHeaderBytes, bytes.end()), payload);
  Bytecode covered = payload;
  covered.insert(covered.begin(), {1, 0});
  EXPECT_EQ(read_header({bytes.data(), bytes.data() + bytes.size()}).checksum,
            libdeflate_crc32(0, covered.data(), covered.size()));
}

TEST(Bytecode, NumbersAreExactAndTypedOnesShort) {
  const auto size_of = [](float value) {
    compiler::Chunk chunk;
    chunk.number(value);
    ByteReader reader({chunk.bytes.data(), chunk.bytes.data() + chunk.bytes.size()});
    EXPECT_EQ(read_number(reader.byte(), reader), value);
    EXPECT_TRUE(reader.done() && !reader.failed());
    return chunk.bytes.size();
  };
  for (const float value : {0.0F, 1.0F, 0.5F, 0.12F, 16.0F, -1.0F}) EXPECT_EQ(size_of(value), 1);
  for (const float value : {0.37F, -0.2F, 0.006F, 100.0F, 30 * kDegree, -135 * kDegree, 360 * kDegree})
    EXPECT_EQ(size_of(value), 2);
  for (int i = 0; i < 10000; ++i) EXPECT_LE(size_of(std::stof(std::to_string(i) + "e-3")), 3);
  std::mt19937 random(1);
  for (int i = 0; i < 20000; ++i) EXPECT_LE(size_of(std::bit_cast<float>(uint32_t(random()) & 0xFF7FFFFF)), 5);
}

TEST(Bytecode, EveryTruncationAndFlippedBitIsRefused) {
  for (const Compression compression : {Compression::Plain, Compression::None, Compression::Zstd}) {
    const Bytecode whole = compiler::Compilation({kSourceDir / "samples/materials/plate.recipe"}).pack(compression);
    ASSERT_EQ(load_error(whole).status, LEAVEN_OK);
    for (size_t size = 0; size < whole.size(); ++size) {
      EXPECT_EQ(load_error({whole.begin(), whole.begin() + ptrdiff_t(size)}).status, LEAVEN_BAD_BYTECODE) << size;
    }
    for (size_t bit = 0; bit < whole.size() * 8; ++bit) {
      Bytecode altered = whole;
      altered[bit / 8] ^= 1 << bit % 8;
      EXPECT_NE(load_error(altered).status, LEAVEN_OK) << bit;
    }
  }
}

TEST(Bytecode, WhatIsNewerIsRefusedByName) {
  Bytecode newer = asset_with({0x01});
  newer[2] = 9;
  EXPECT_EQ(load_error(newer).status, LEAVEN_UNSUPPORTED);
  EXPECT_THAT(load_error(newer).message, HasSubstr("format version 9"));
  EXPECT_THAT(load_error(asset_with({0xDF})).message, HasSubstr("operator 223"));
}

TEST(Bytecode, EachFormIsUsedOnlyWhereItIsSmaller) {
  const auto form_of = [](const Bytecode& pack) { return read_header({pack.data(), pack.data() + pack.size()}).form; };
  const compiler::Compilation plate({kSourceDir / "samples/materials/plate.recipe"});
  EXPECT_EQ(form_of(plate.pack(Compression::Auto)), PayloadForm::Dense);
  const compiler::Compilation large(recipes_in("samples/operators"));
  EXPECT_EQ(form_of(large.pack(Compression::Auto)), PayloadForm::Zstd);
  EXPECT_EQ(form_of(large.pack(Compression::None)), PayloadForm::Dense);
  for (const Compression compression : {Compression::Auto, Compression::None})
    EXPECT_EQ(render(large.pack(compression)), render(large.pack(Compression::Plain)));
  Bytecode noise(500);
  std::generate(noise.begin(), noise.end(), std::mt19937(1));
  EXPECT_EQ(form_of(make_pack(noise, Compression::Auto)), PayloadForm::Plain);
}

TEST(Bytecode, UnpackedSizeIsCapped) {
  Bytecode payload(kMaxUnpackedBytes, 0xFF);
  EXPECT_THAT(load_error(make_pack(payload, Compression::Zstd)).message, HasSubstr("malformed at byte 0"));
  payload.push_back(0xFF);
  EXPECT_THAT(load_error(make_pack(payload, Compression::Zstd)).message, HasSubstr("limit of 64 MiB"));
}

TEST(Verifier, RefusesEachFaultOfStructure) {
  ASSERT_EQ(load_error(asset_with({0x01, 0x40, 0x8F})).status, LEAVEN_OK);
  const std::map<std::string, Bytecode> faults = {
      {"no result", asset_with({})},
      {"too few operands", asset_with({0x01, 0x8F})},
      {"a copy from below the stack", asset_with({0x01, 0x41})},
      {"a cut-off colour", asset_with({0x3E, 0x01})},
      {"an infinite number", asset_with({0x3D, 0x00, 0x00, 0x80, 0x7F})},
      {"a mask with too many bits", asset_with({0xAB, 0x10})},
      {"a body longer than its routine", asset_with({0x01, 0x67, 0x05, 0x01})},
      {"a body that pops its surroundings", asset_with({0x01, 0x01, 0x01, 0x68, 0x01, 0x8F})},
      {"a block that reaches outside", asset_with({0x01, 0x6E, 0x00, 0x00, 0x01, 0x40})},
      {"a call to itself", asset_with({0x6B, 0x00})},
      {"a function used as an asset", asset_with({0x6D, 0x00, 0x00, 0x00}, {0x00, 0x01, 0x01})},
      {"a name that is a path",
       make_pack({0x04, '.', '.', '/' | 0x80, 0x02, 0x01, 0x02, 0x00, 0x01, 0x01}, Compression::Plain)},
      {"a side of 16385",
       make_pack({0x04, 't' | 0x80, 0x82, 0x80, 0x02, 0x01, 0x02, 0x00, 0x01, 0x01}, Compression::Plain)}};
  for (const auto& [fault, bytes] : faults) EXPECT_EQ(load_error(bytes).status, LEAVEN_BAD_BYTECODE) << fault;
}

// A crowd `c` of 1x1 with this cast, after any other routines.
Bytecode crowd_with(const Bytecode& cast, const Bytecode& code, const Bytecode& before = {}) {
  compiler::Chunk payload = {before};
  payload.bytes.insert(payload.bytes.end(), {0xA4, 0x20, 'c' | 0x80, 0x02, 0x01, 0x03, 0x00});
  payload.bytes.insert(payload.bytes.end(), cast.begin(), cast.end());
  payload.body({code});
  return make_pack(payload.bytes, Compression::Plain);
}

TEST(Verifier, ACrowdMustMatchItsHeader) {
  const Bytecode arena = {0x01, 0x01, 0x73, 0x00, 0x00};
  const auto fault_of = [](const Bytecode& bytes) {
    leaven_error error;
    const Pack pack(bytes, &error);
    Context context;
    if (pack)
      leaven_crowd_destroy(leaven_crowd_create(context.get(), pack.get(), std::data({leaven_request{}}), &error));
    return std::string(error.message);
  };
  EXPECT_EQ(fault_of(crowd_with({0}, arena)), "");
  EXPECT_THAT(fault_of(crowd_with({0}, {0x73, 0xFF})), HasSubstr("operator 511"));
  EXPECT_THAT(fault_of(crowd_with({0}, {0x01})), HasSubstr("without an arena"));
  EXPECT_THAT(fault_of(crowd_with({0}, {0x73, 0x1E, 0x00})), HasSubstr("belongs in a group"));
  EXPECT_THAT(fault_of(crowd_with({1, 0, 'g' | 0x80}, arena)), HasSubstr("does not match its cast"));
  EXPECT_THAT(fault_of(crowd_with({1, 4, 'g' | 0x80}, arena, {0x00, 0x01, 0x01})), HasSubstr("a bad routine header"))
      << "a function as a look";
  const Bytecode crowd = crowd_with({0}, arena);
  EXPECT_EQ(load_error(asset_with({0x6D, 0x00, 0x00, 0x01, 0x0A}, {crowd.begin() + kHeaderBytes, crowd.end()})).status,
            LEAVEN_BAD_BYTECODE)
      << "a crowd used as a value";
}

TEST(Verifier, NestingIsBounded) {
  const auto nested = [](int depth) {
    compiler::Chunk code = {{0x01}};
    for (int i = 0; i < depth; ++i) {
      compiler::Chunk outer = {{0x01, 0x68}};
      outer.body(code);
      code = outer;
    }
    return asset_with(code.bytes);
  };
  EXPECT_EQ(error_of(nested(200)).status, LEAVEN_OK);
  EXPECT_THAT(load_error(nested(201)).message, HasSubstr("too deep"));
}

TEST(Verifier, WhatItCannotSeeIsCaughtWhenRun) {
  EXPECT_THAT(error_of(asset_with({0x62, 0x00, 0x01, 0x8F})).message, HasSubstr("wrong kind"))
      << "a list plus a number";
  const Bytecode calls_itself = {0x6E, 0x00, 0x01, 0x05, 0x40, 0x6F, 0x01, 0x00, 0x00, 0x40, 0x6F, 0x01, 0x00, 0x00};
  EXPECT_THAT(error_of(asset_with(calls_itself)).message, HasSubstr("200 deep"));
}

// The fuzzers' own entry points, on a fixed run of mutations. They abort on a broken promise.
template <class Target>
void mutate(const std::vector<Bytecode>& originals, Target target) {
  std::mt19937 random(7);
  int accepted = 0;
  for (uint64_t round = 0; round < 10 * sweep(20000); ++round) {
    Bytecode bytes = originals[round % originals.size()];
    for (auto edits = 1 + random() % 2; edits > 0; --edits) {
      const auto at = ptrdiff_t(random() % bytes.size());
      const uint8_t byte = random() % 2 == 0 ? bytes[random() % bytes.size()] : uint8_t(random());
      if (random() % 4 == 0)
        bytes.erase(bytes.begin() + at);
      else
        bytes[at] = byte;
    }
    accepted += target(bytes) ? 1 : 0;
  }
  EXPECT_GT(accepted, 50) << "too few mutants got far enough to test anything";
}

TEST(Mutation, OfBytecodeIsSurvived) {
  std::vector<Bytecode> payloads;
  for (const char* folder :
       {"samples/materials", "samples/operators", "samples/sprites", "tests/language", "tests/interop"}) {
    for (const auto& path : recipes_in(folder))
      payloads.push_back(compiler::Compilation({path}).linked().payload.bytes);
  }
  mutate(payloads, fuzz::try_payload);
}

// Among the operators' examples, few mutants would reach a crowd's steps.
TEST(Mutation, OfACrowdIsSurvived) {
  const auto compilation = compilation_of({{"c.recipe", R"(crowd c {
    arena(9, 7, edges: wrapping, collide: true)
    target bait = [1, 2]
    wall = obstacle(fence([[3, 1], [3, 5], [5, 5]]))
    group a(3, within: area([0, 0], [2, 6])) { i ->
      body(speed: i, min_speed: 0.5, diameter: 0.3)
      combine(priority)
      avoid(wall)
      together { separate(of: [a, b]); align(); dodge(); moth_seek(bait, radius: 2) }
      member chief { follow([[1, 1], [8, 6]], start: nearest) }
      trigger late(time: 0.1s, enters: spot([1, 1], 2)) { body(position: [4, 4]); pursue(b); wander() }
    }
    group b(at: [[6, 6], [7, 6]]) { arrive(chief, slowing: 2) }
  })"}});
  ASSERT_TRUE(compilation->ok()) << compilation->diagnostics().render();
  mutate({compilation->linked().payload.bytes}, fuzz::try_payload);
}

TEST(Mutation, OfRecipesIsSurvived) {
  std::vector<Bytecode> texts;
  for (const char* folder : {"samples/operators", "tests/language", "tests/errors", "tests/interop"}) {
    for (const auto& path : recipes_in(folder)) {
      const std::string text = compiler::read_recipe_file(path);
      texts.emplace_back(text.begin(), text.end());
    }
  }
  mutate(texts, fuzz::try_recipe);
  mutate(texts, fuzz::try_syntax);
}

TEST(Mutation, OfWholePacksIsSurvived) {
  const compiler::Compilation compilation({kSourceDir / "samples/sprites/guns.recipe"});
  mutate({compilation.pack(), compilation.pack(Compression::None), compilation.pack(Compression::Zstd)},
         fuzz::try_pack);
}

template <class Target>
void mutate_seeds(const std::string& name, Target target) {
  std::set<Bytecode> seeds;
  for (const auto& entry : std::filesystem::directory_iterator(kSourceDir / "tests/fuzz/seeds" / name)) {
    const std::string text = read_file(entry, 1 << 16);
    seeds.emplace(text.begin(), text.end());
    EXPECT_TRUE(target(bytes_of(text))) << entry;
  }
  mutate({seeds.begin(), seeds.end()}, target);
}

TEST(Mutation, OfPalettesIsSurvived) { mutate_seeds("palette", fuzz::try_palette); }
TEST(Mutation, OfRequestsIsSurvived) { mutate_seeds("serve", fuzz::try_serve); }

}  // namespace
}  // namespace leaven::test
