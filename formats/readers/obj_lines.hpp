// The statements of an OBJ or .mtl file.
#pragma once

#include "formats/readers/obj_reader.hpp"

namespace leaven::readers {

class ObjLines {
 public:
  ObjLines(std::string_view bytes, std::filesystem::path path);

  // Goes on to the next statement, over comments and empty lines.
  bool next();

  [[nodiscard]] const std::string& keyword() const { return keyword_; }  // in lower case
  [[nodiscard]] uint32_t line() const { return line_; }

  // Those after the keyword, up to a comment.
  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }

  // The words from `first` on. A `#` is part of it unless it stands alone, since exporters write "Material #25".
  [[nodiscard]] std::string name(size_t first = 0) const;

  [[nodiscard]] double number(size_t word) const;
  [[nodiscard]] Triple triple(size_t first = 0) const { return {number(first), number(first + 1), number(first + 2)}; }

  [[nodiscard]] std::string at(uint32_t line, const std::string& message) const;
  [[noreturn]] void fail(const std::string& message) const;

 private:
  void split();

  std::string text_;
  std::filesystem::path path_;
  size_t taken_ = 0;
  uint32_t lines_taken_ = 0;
  uint32_t line_ = 0;
  std::string statement_;
  std::string keyword_;
  std::vector<std::string_view> words_;
  std::vector<std::string_view> name_words_;
};

std::optional<double> finite_number(std::string_view word);

// In backticks, and cut short if it is long.
std::string quoted_word(std::string_view word);

// A path as a file names it, with the slashes of any system.
std::filesystem::path path_beside(const std::filesystem::path& file, std::string name);

}  // namespace leaven::readers
