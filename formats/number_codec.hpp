// Numbers as people type them take one or two bytes, and every float decodes exactly.
//
//   0x00..0x2F  an entry of kSmallNumbers
//   0x30..0x3C  a varint, scaled by an entry of kNumberForms
//   0x3D        four bytes of IEEE 754, lowest first
#pragma once

#include "formats/byte_reader.hpp"

#include <bit>

namespace leaven {

inline constexpr float kPi = 3.14159265358979323846F;
inline constexpr float kDegree = kPi / 180;

// In hundredths.
inline constexpr int16_t kSmallNumbers[0x30] = {0,    100,  200,  300,  400, 500, 600, 700, 800,  900,   1000,  1200,
                                                1600, 2400, 3200, 4800, 1,   2,   3,   4,   5,    6,     8,     10,
                                                12,   15,   20,   25,   30,  35,  40,  45,  50,   55,    60,    65,
                                                70,   75,   80,   85,   90,  120, 150, 250, 6400, 12800, 25600, -100};

struct NumberForm {
  int16_t divisor;  // negative for negative numbers
  uint8_t degrees;  // if not 0, the varint counts steps of this many degrees
};

inline constexpr uint8_t kFirstNumberForm = 0x30;
inline constexpr uint8_t kRawNumber = 0x3D;
inline constexpr NumberForm kNumberForms[kRawNumber - kFirstNumberForm] = {
    {1, 0},    {10, 0},    {100, 0}, {1000, 0}, {10000, 0}, {-1, 0}, {-10, 0},
    {-100, 0}, {-1000, 0}, {1, 1},   {-1, 1},   {1, 5},     {-1, 5}};

// One division of two exact floats rounds correctly, so 12 / 100 is the float nearest to 0.12.
constexpr float scaled_number(NumberForm form, uint32_t count) {
  const float value = static_cast<float>(count) / static_cast<float>(form.divisor);
  return form.degrees == 0 ? value : value * static_cast<float>(form.degrees) * kDegree;
}

inline float read_number(uint8_t opcode, ByteReader& reader) {
  if (opcode < kFirstNumberForm) return static_cast<float>(kSmallNumbers[opcode]) / 100;
  if (opcode < kRawNumber) return scaled_number(kNumberForms[opcode - kFirstNumberForm], reader.varint());
  const uint32_t bits = reader.little_endian(4);
  const bool finite = (bits & 0x7F800000) != 0x7F800000;
  if (opcode == kRawNumber && finite) return std::bit_cast<float>(bits);
  reader.fail();
  return 0;
}

}  // namespace leaven
