#include "formats/readers/plain_text.hpp"

#include <cstdint>

namespace leaven::readers {
namespace {

std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const int unit = static_cast<uint8_t>(bytes[at + (big_endian ? 0 : 1)]) << 8 |
                     static_cast<uint8_t>(bytes[at + (big_endian ? 1 : 0)]);
    if (unit == 0xA0) {
      text += ' ';
    } else if (unit != 0xFEFF) {
      text += unit < 0x80 ? static_cast<char>(unit) : '?';
    }
  }
  return text;
}

// Without a BOM, UTF-16 shows in the zero byte of its first character.
std::string narrowed(std::string_view bytes) {
  if (bytes.size() < 2) return std::string(bytes);
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return from_utf16(bytes, false);
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return from_utf16(bytes, true);
  return std::string(bytes);
}

struct Replacement {
  std::string_view from;
  std::string_view to;
};

// Files that were joined have a BOM in the middle, and DOS ends a file with Ctrl-Z.
constexpr Replacement kReplacements[] = {{"\r\n", "\n"},    {"\r", "\n"},         {"\t", " "},
                                         {"\xC2\xA0", " "}, {"\xEF\xBB\xBF", ""}, {"\x1A", ""}};

Replacement next_of(std::string_view text) {
  for (const Replacement& replacement : kReplacements) {
    if (text.starts_with(replacement.from)) return replacement;
  }
  return {text.substr(0, 1), text.substr(0, 1)};
}

}  // namespace

std::string plain_text(std::string_view bytes) {
  const std::string text = narrowed(bytes);
  std::string plain;
  for (std::string_view rest = text; !rest.empty();) {
    const Replacement next = next_of(rest);
    plain += next.to;
    rest.remove_prefix(next.from.size());
  }
  return plain;
}

}  // namespace leaven::readers
