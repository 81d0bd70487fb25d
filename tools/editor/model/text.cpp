#include "tools/editor/model/text.hpp"

#include <algorithm>

namespace leaven::editor {
namespace {

constexpr std::string_view kBlanks = " \t\n";

}  // namespace

std::string applied(std::string_view text, Edit edit) {
  std::stable_sort(edit.begin(), edit.end(), [](const Splice& a, const Splice& b) {
    return std::pair(a.range.begin, a.range.end) < std::pair(b.range.begin, b.range.end);
  });
  std::string result;
  uint32_t at = 0;
  for (const Splice& splice : edit) {
    result.append(Range{at, std::max(at, splice.range.begin)}.in(text)).append(splice.text);
    at = std::max(at, splice.range.end);
  }
  return result.append(text.substr(at));
}

Splice difference(std::string_view before, std::string_view after) {
  const auto head = static_cast<uint32_t>(
      std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first - before.begin());
  const auto tail = static_cast<uint32_t>(
      std::mismatch(before.rbegin(), before.rend() - head, after.rbegin(), after.rend() - head).first -
      before.rbegin());
  return {{head, static_cast<uint32_t>(before.size()) - tail},
          std::string(after.substr(head, after.size() - head - tail))};
}

uint32_t line_start(std::string_view text, uint32_t offset) {
  return static_cast<uint32_t>(text.substr(0, offset).rfind('\n') + 1);
}

uint32_t line_end(std::string_view text, uint32_t offset) {
  return static_cast<uint32_t>(std::min(text.find('\n', offset), text.size()));
}

std::string_view indent_at(std::string_view text, uint32_t offset) {
  const std::string_view line = Range{line_start(text, offset), line_end(text, offset)}.in(text);
  return line.substr(0, line.find_first_not_of(" \t"));
}

uint32_t skip_space(std::string_view text, uint32_t offset) {
  return static_cast<uint32_t>(std::min(text.find_first_not_of(kBlanks, offset), text.size()));
}

uint32_t skip_space_back(std::string_view text, uint32_t offset) {
  return static_cast<uint32_t>(text.substr(0, offset).find_last_not_of(kBlanks) + 1);
}

Range with_brackets(std::string_view text, Range range, Range outer) {
  for (;;) {
    const uint32_t before = skip_space_back(text, range.begin);
    const uint32_t after = skip_space(text, range.end);
    if (before <= outer.begin || after >= outer.end || text[before - 1] != '(' || text[after] != ')') return range;
    range = {before - 1, after + 1};
  }
}

Edit without_item(std::string_view text, Range item) {
  const Range line = {line_start(text, item.begin), line_end(text, item.end)};
  const uint32_t before = skip_space_back(text, item.begin);
  const uint32_t after = std::min(skip_space(text, item.end), line.end);
  const bool comma_follows = text.substr(after).starts_with(',');
  if (comma_follows) item.end = std::min(skip_space(text, after + 1), line.end);
  const bool ends_line = skip_space(text, item.end) >= line.end;
  if (before <= line.begin && ends_line && line.end < text.size()) return {{{line.begin, line.end + 1}, ""}};
  if (before <= line.begin) return {{item, ""}};
  if (!comma_follows && text[before - 1] == ',') return {{{before - 1, item.end}, ""}};
  return {{{ends_line ? before : item.begin, item.end}, ""}};
}

std::string excerpt(std::string_view text, size_t most) {
  std::string line;
  for (const char letter : text) {
    const bool blank = kBlanks.find(letter) != std::string_view::npos;
    if (blank && (line.empty() || line.back() == ' ')) continue;
    if (line.size() >= most && !compiler::is_utf8_continuation(letter)) return line + "…";
    line += blank ? ' ' : letter;
  }
  return line;
}

}  // namespace leaven::editor
