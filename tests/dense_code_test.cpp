#include "formats/dense_code.hpp"

#include "compiler/encode/chunk.hpp"
#include "compiler/encode/dense_writer.hpp"
#include "formats/container.hpp"
#include "tests/support/support.hpp"

#include <random>

namespace leaven::test {
namespace {

Bytecode decoded(const Bytecode& coded, size_t size) {
  Bytecode payload(size);
  return dense::decode({coded.data(), coded.data() + coded.size()}, payload.data(), size) ? payload : Bytecode();
}

leaven_error loading_dense(const Bytecode& payload, size_t stated) {
  compiler::Chunk file = {Bytecode(kHeaderBytes)};
  file.varint(stated);
  for (const uint8_t byte : compiler::dense_form(payload)) file.byte(byte);
  seal(file.bytes.data(), file.bytes.size(), PayloadForm::Dense);
  leaven_error error;
  const Pack pack(file.bytes, &error);
  return error;
}

// Few different bytes make long runs of carries, and weights that must be halved.
TEST(DenseCode, AnyBytesComeBack) {
  std::mt19937 random(1);
  for (uint64_t round = 0; round < sweep(5000, 100); ++round) {
    Bytecode alphabet(1 << random() % 9);
    std::generate(alphabet.begin(), alphabet.end(), std::ref(random));
    Bytecode payload(1 + random() % (round % 10 == 0 ? 3000 : 40));
    for (uint8_t& byte : payload) byte = alphabet[random() % alphabet.size()];
    ASSERT_EQ(decoded(compiler::dense_form(payload), payload.size()), payload) << round;
  }
}

TEST(DenseCode, ATokenMayNotRunPastTheStatedSize) {
  const Bytecode color = {0x3E, 0x80, 0x78, 0x70};
  EXPECT_EQ(decoded(compiler::dense_form(color), 4), color);
  EXPECT_EQ(decoded(compiler::dense_form(color), 3), Bytecode());
  EXPECT_EQ(decoded({0xFF, 0xFF, 0xFF, 0xFF}, 1), Bytecode()) << "it lies beyond the last symbol";
}

TEST(DenseCode, ServesPayloadsUpToItsLimit) {
  Bytecode payload(dense::kMaxBytes, 0x0F);
  EXPECT_EQ(compiler::make_pack(payload, compiler::Compression::None)[3], static_cast<int>(PayloadForm::Dense));
  EXPECT_THAT(loading_dense(payload, payload.size()).message, HasSubstr("malformed at byte 0"));
  payload.push_back(0x0F);
  EXPECT_EQ(compiler::make_pack(payload, compiler::Compression::None)[3], static_cast<int>(PayloadForm::Plain));
  EXPECT_THAT(loading_dense(payload, payload.size()).message, HasSubstr("dense code is damaged"));
  EXPECT_THAT(loading_dense({1}, 0).message, HasSubstr("dense code is damaged"));
}

}  // namespace
}  // namespace leaven::test
