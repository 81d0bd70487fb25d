// Recipe text, and places in it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace leaven::compiler {

inline constexpr size_t kMaxSourceBytes = 4U << 20;

class Source {
 public:
  // Takes the bytes as an editor saved them: UTF-8 or UTF-16, with or without a BOM, with any line endings.
  Source(std::string name, std::string_view bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }

  // Lines count from 1.
  [[nodiscard]] uint32_t line_of(uint32_t offset) const;
  [[nodiscard]] uint32_t line_start(uint32_t line) const { return line_starts_[line - 1]; }
  [[nodiscard]] std::string_view line(uint32_t line) const;

 private:
  std::string name_;
  std::string text_;
  std::vector<uint32_t> line_starts_;
};

struct Span {
  const Source* source = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;

  [[nodiscard]] std::string_view text() const { return source->text().substr(begin, end - begin); }
  [[nodiscard]] uint32_t line() const { return source->line_of(begin); }
  [[nodiscard]] Span through(const Span& last) const { return {source, begin, last.end}; }

  // "file:line:column", with columns in characters from 1.
  [[nodiscard]] std::string place() const;
};

inline bool is_utf8_continuation(char byte) { return (byte & 0xC0) == 0x80; }
size_t count_characters(std::string_view utf8);

}  // namespace leaven::compiler
