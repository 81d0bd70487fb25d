#pragma once

#include "formats/format.hpp"

namespace leaven {

struct Bytes {
  const uint8_t* begin = nullptr;
  const uint8_t* end = nullptr;

  [[nodiscard]] size_t size() const { return static_cast<size_t>(end - begin); }
};

// Reads untrusted bytes. A bad read gives zero, ends the input and sets a flag, so callers check once.
class ByteReader {
 public:
  explicit ByteReader(Bytes bytes) : at_(bytes.begin), end_(bytes.end) {}

  [[nodiscard]] bool done() const { return at_ == end_; }
  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] const uint8_t* position() const { return at_; }

  uint8_t fail() {
    failed_ = true;
    at_ = end_;
    return 0;
  }

  uint8_t byte() { return done() ? fail() : *at_++; }

  uint32_t little_endian(int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; ++i) value |= uint32_t{byte()} << (8 * i);
    return value;
  }

  // Seven bits a byte, lowest first, in at most four bytes.
  uint32_t varint() {
    uint32_t value = 0;
    for (int shift = 0; shift < 28; shift += 7) {
      const uint32_t next = byte();
      value |= (next & 0x7F) << shift;
      if (next < 0x80) return value;
    }
    return fail();
  }

  Bytes varints(uint32_t count) {
    const uint8_t* begin = at_;
    for (; count > 0 && !failed_; --count) varint();
    return {begin, at_};
  }

  Bytes body() {
    const uint32_t length = varint();
    if (length > static_cast<size_t>(end_ - at_)) {
      fail();
      return {end_, end_};
    }
    at_ += length;
    return {at_ - length, at_};
  }

 private:
  const uint8_t* at_;
  const uint8_t* end_;
  bool failed_ = false;
};

}  // namespace leaven
