#include "compiler/encode/chunk.hpp"

#include "formats/number_codec.hpp"

#include <cmath>

namespace leaven::compiler {

void Chunk::little_endian(uint32_t value, int count) {
  for (int i = 0; i < count; ++i) byte(value >> (8 * i));
}

void Chunk::varint(size_t value) {
  for (; value >= 0x80; value >>= 7) byte(static_cast<uint32_t>(value | 0x80));
  byte(static_cast<uint32_t>(value));
}

void Chunk::name(std::string_view text) {
  bytes.insert(bytes.end(), text.begin(), text.end());
  bytes.back() |= 0x80;
}

void Chunk::number(float value) {
  for (uint8_t opcode = 0; opcode < kFirstNumberForm; ++opcode) {
    ByteReader no_operand({});
    if (read_number(opcode, no_operand) == value) return byte(opcode);
  }
  constexpr uint32_t kWorthwhile = 1U << 21;  // a longer varint is no shorter than the raw float
  uint32_t least = kWorthwhile;
  uint8_t best = kRawNumber;
  for (uint8_t opcode = kFirstNumberForm; opcode < kRawNumber; ++opcode) {
    const NumberForm form = kNumberForms[opcode - kFirstNumberForm];
    const double count = std::round(static_cast<double>(value) / scaled_number(form, 1));
    if (count < 0 || count >= least || scaled_number(form, static_cast<uint32_t>(count)) != value) continue;
    least = static_cast<uint32_t>(count);
    best = opcode;
  }
  byte(best);
  best == kRawNumber ? little_endian(std::bit_cast<uint32_t>(value), 4) : varint(least);
}

void Chunk::body(const Chunk& code) {
  varint(code.bytes.size());
  for (SourceNote moved : code.notes) {
    moved.offset += static_cast<uint32_t>(bytes.size());
    notes.push_back(moved);
  }
  bytes.insert(bytes.end(), code.bytes.begin(), code.bytes.end());
}

}  // namespace leaven::compiler
