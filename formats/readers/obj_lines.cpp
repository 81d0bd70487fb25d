#include "formats/readers/obj_lines.hpp"

#include "formats/files/file_io.hpp"
#include "formats/readers/plain_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace leaven::readers {

ObjLines::ObjLines(std::string_view bytes, std::filesystem::path path)
    : text_(plain_text(bytes)), path_(std::move(path)) {}

bool ObjLines::next() {
  statement_.clear();
  while (taken_ < text_.size()) {
    const size_t end = std::min(text_.find('\n', taken_), text_.size());
    std::string_view row = std::string_view(text_).substr(taken_, end - taken_);
    taken_ = end + 1;
    ++lines_taken_;
    if (statement_.empty()) line_ = lines_taken_;
    row.remove_prefix(std::min(row.find_first_not_of(' '), row.size()));
    row = row.substr(0, row.find_last_not_of(' ') + 1);
    if (statement_.empty() && (row.empty() || row[0] == '#')) continue;
    const bool goes_on = row.ends_with('\\');
    statement_.append(row.substr(0, row.size() - (goes_on ? 1 : 0))).push_back(' ');
    if (!goes_on) break;
  }
  split();
  return !statement_.empty();
}

void ObjLines::split() {
  keyword_.clear();
  words_.clear();
  name_words_.clear();
  bool commented = false;
  const std::string_view text = statement_;
  for (size_t at = text.find_first_not_of(' '); at != std::string_view::npos; at = text.find_first_not_of(' ', at)) {
    const std::string_view word = text.substr(at, text.find(' ', at) - at);
    at += word.size();
    if (word == "#") break;
    if (keyword_.empty()) {
      for (const char letter : word)
        keyword_ += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
      continue;
    }
    name_words_.push_back(word);
    const size_t hash = word.find(".#") == std::string_view::npos ? word.find('#') : std::string_view::npos;  // 1.#INF
    if (!commented && hash != 0) words_.push_back(word.substr(0, hash));
    commented = commented || hash != std::string_view::npos;
  }
}

std::string ObjLines::name(size_t first) const {
  std::string joined;
  for (size_t i = first; i < name_words_.size(); ++i) joined.append(i > first ? " " : "").append(name_words_[i]);
  const bool in_quotes = joined.size() >= 2 && joined.starts_with('"') && joined.ends_with('"');
  return in_quotes ? joined.substr(1, joined.size() - 2) : joined;
}

double ObjLines::number(size_t word) const {
  if (word >= words_.size()) fail(fmt::format("{} lacks a number; it has {}", quoted_word(keyword_), words_.size()));
  const std::optional<double> value = finite_number(words_[word]);
  if (value) return *value;
  const bool comma = words_[word].find(',') != std::string_view::npos;
  fail(fmt::format("{} is not a number{}", quoted_word(words_[word]),
                   comma ? "; write a point for a decimal, and spaces between numbers" : ""));
}

std::string ObjLines::at(uint32_t line, const std::string& message) const {
  return fmt::format("{}:{}: {}", path_.string(), line, message);
}

void ObjLines::fail(const std::string& message) const { throw Failure(at(line_, message)); }

std::optional<double> finite_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(value)) return {};
  return value;
}

std::string quoted_word(std::string_view word) {
  constexpr size_t kLongest = 40;
  return fmt::format("`{}{}`", word.substr(0, kLongest), word.size() > kLongest ? "..." : "");
}

std::filesystem::path path_beside(const std::filesystem::path& file, std::string name) {
  std::replace(name.begin(), name.end(), '\\', '/');
  return (file.parent_path() / name).lexically_normal();
}

}  // namespace leaven::readers
