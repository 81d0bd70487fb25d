// The eight bytes in front of a pack: magic (2), format version, form, CRC-32 (4, lowest byte first).
#pragma once

#include "formats/byte_reader.hpp"

namespace leaven {

inline constexpr size_t kHeaderBytes = 8;

// Of outputs, params, exports, options, animations, cast, kept values and kept modifiers, in all of a pack's headers.
// A byte or two makes one, so the payload's own limit would let them take gigabytes.
inline constexpr uint32_t kMaxHeaderEntries = 1U << 20;

// 0xB1 cannot begin UTF-8 text, so a pack is never mistaken for a recipe.
inline constexpr uint8_t kMagic[2] = {0xB1, 'L'};

// How the payload is stored. A dense one is a varint of its size, and then as in dense_code.hpp.
enum class PayloadForm : uint8_t { Plain, Zstd, Dense };

struct Header {
  uint8_t version = 0;
  PayloadForm form = PayloadForm::Plain;
  uint32_t checksum = 0;
  Bytes payload;
};

inline bool has_magic(Bytes file) {
  return file.size() >= 2 && file.begin[0] == kMagic[0] && file.begin[1] == kMagic[1];
}

// The file must hold at least kHeaderBytes.
Header read_header(Bytes file);

// The CRC-32 (as in PNG and zlib) of the version, the form and the payload as stored.
uint32_t checksum_of(const Header& header);

// Writes the header in front of the payload that `file` holds from kHeaderBytes on.
void seal(uint8_t* file, size_t size, PayloadForm form);

}  // namespace leaven
