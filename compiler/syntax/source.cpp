#include "compiler/syntax/source.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler {
namespace {

void append_utf8(std::string& text, uint32_t point) {
  const int extra = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text += static_cast<char>(extra == 0 ? point : (0xFF80 >> extra) | (point >> (6 * extra)));
  for (int i = extra - 1; i >= 0; --i) text += static_cast<char>(0x80 | (point >> (6 * i) & 0x3F));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t at) -> uint32_t {
    if (at + 1 >= bytes.size()) return 0xFFFD;
    return static_cast<uint8_t>(bytes[at + (big_endian ? 0 : 1)]) << 8 |
           static_cast<uint8_t>(bytes[at + (big_endian ? 1 : 0)]);
  };
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 2) {
    uint32_t point = unit(at);
    if (point >> 10 == 0x36 && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      point = 0x10000 + ((point & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, point);
  }
  return text;
}

// Without a BOM, UTF-16 shows in the zero byte of its first character.
std::string to_utf8(std::string_view bytes) {
  if (bytes.size() < 2) return std::string(bytes);
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return from_utf16(bytes, false);
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return from_utf16(bytes, true);
  return std::string(bytes);
}

}  // namespace

Source::Source(std::string name, std::string_view bytes) : name_(std::move(name)), line_starts_{0} {
  const std::string decoded = to_utf8(bytes);
  for (size_t at = decoded.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < decoded.size(); ++at) {
    if (decoded[at] == '\r' && decoded[at + 1] == '\n') continue;
    text_ += decoded[at] == '\r' ? '\n' : decoded[at];
    if (text_.back() == '\n') line_starts_.push_back(static_cast<uint32_t>(text_.size()));
  }
}

uint32_t Source::line_of(uint32_t offset) const {
  return static_cast<uint32_t>(std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) -
                               line_starts_.begin());
}

std::string_view Source::line(uint32_t line) const {
  const std::string_view rest = text().substr(line_start(line));
  return rest.substr(0, rest.find('\n'));
}

size_t count_characters(std::string_view utf8) {
  return utf8.size() - static_cast<size_t>(std::count_if(utf8.begin(), utf8.end(), is_utf8_continuation));
}

std::string Span::place() const {
  const Span before = {source, source->line_start(line()), begin};
  return fmt::format("{}:{}:{}", source->name(), line(), count_characters(before.text()) + 1);
}

}  // namespace leaven::compiler
