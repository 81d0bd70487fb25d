#include "formats/container.hpp"

namespace leaven {
namespace {

// Bit by bit: packs are small, and a table would cost a kilobyte.
uint32_t crc_step(uint32_t crc, uint8_t byte) {
  crc ^= byte;
  for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (0xEDB88320 & (0 - (crc & 1)));
  return crc;
}

}  // namespace

Header read_header(Bytes file) {
  ByteReader reader({file.begin + sizeof kMagic, file.end});
  Header header;
  header.version = reader.byte();
  header.form = static_cast<PayloadForm>(reader.byte());
  header.checksum = reader.little_endian(4);
  header.payload = {reader.position(), file.end};
  return header;
}

uint32_t checksum_of(const Header& header) {
  uint32_t crc = crc_step(crc_step(~0U, header.version), static_cast<uint8_t>(header.form));
  for (const uint8_t* at = header.payload.begin; at != header.payload.end; ++at) crc = crc_step(crc, *at);
  return ~crc;
}

void seal(uint8_t* file, size_t size, PayloadForm form) {
  const uint32_t checksum = checksum_of({kFormatVersion, form, 0, {file + kHeaderBytes, file + size}});
  file[0] = kMagic[0];
  file[1] = kMagic[1];
  file[2] = kFormatVersion;
  file[3] = static_cast<uint8_t>(form);
  for (int i = 0; i < 4; ++i) file[4 + i] = static_cast<uint8_t>(checksum >> (8 * i));
}

}  // namespace leaven
