#include "compiler/syntax/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace leaven::compiler {
namespace {

constexpr size_t kContextBytes = 100;  // shown on each side of a fault in a long line
constexpr size_t kMostListed = 16;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> before;
  std::vector<size_t> above;
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    before = above;
    above = row;
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

// A damaged file must not send control codes to the terminal.
std::string printable(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](char c) { return (c >= 0 && c < ' ' && c != '\t') || c == 0x7F; }, '?');
  return shown;
}

}  // namespace

std::string render(const Diagnostic& diagnostic) {
  constexpr const char* kLabels[] = {"error", "warning", "note"};
  const Span& span = diagnostic.span;
  std::string headline = fmt::format("{}: {}: {}\n", span.source == nullptr ? "leaven" : span.place(),
                                     kLabels[static_cast<int>(diagnostic.severity)], printable(diagnostic.message));
  if (span.source == nullptr) return headline;

  const std::string_view line = span.source->line(span.line());
  const size_t column = span.begin - span.source->line_start(span.line());
  size_t first = column > kContextBytes ? column - kContextBytes : 0;
  size_t last = std::min(line.size(), column + kContextBytes);
  while (first < column && is_utf8_continuation(line[first])) ++first;
  while (last > column && last < line.size() && is_utf8_continuation(line[last])) --last;

  std::string underline;
  for (const char byte : line.substr(first, column - first)) {
    if (!is_utf8_continuation(byte)) underline += byte == '\t' ? '\t' : ' ';
  }
  const size_t length = count_characters(line.substr(column, std::min<size_t>(span.end - span.begin, last - column)));
  underline += '^' + std::string(std::max<size_t>(length, 1) - 1, '~');
  return fmt::format("{}{:>5} | {}\n      | {}\n", headline, span.line(), printable(line.substr(first, last - first)),
                     underline);
}

bool Diagnostics::add(Diagnostic diagnostic) {
  int& count = diagnostic.severity == Severity::Error ? errors_ : warnings_;
  const auto same = [&](const Diagnostic& known) {
    return known.severity == diagnostic.severity && known.span.source == diagnostic.span.source &&
           known.span.begin == diagnostic.span.begin &&
           (known.span.source != nullptr || known.message == diagnostic.message);
  };
  if (count == kMaxReports || std::any_of(all_.begin(), all_.end(), same)) return false;
  ++count;
  all_.push_back(std::move(diagnostic));
  return true;
}

std::string Diagnostics::render() const {
  struct Report {
    std::string file;
    uint32_t offset;
    std::string text;
  };
  std::vector<Report> reports;
  for (const Diagnostic& diagnostic : all_) {
    const Span& span = diagnostic.span;
    if (diagnostic.severity != Severity::Note)
      reports.push_back({span.source == nullptr ? "" : span.source->name(), span.begin, ""});
    reports.back().text += compiler::render(diagnostic);
  }
  std::stable_sort(reports.begin(), reports.end(), [](const Report& a, const Report& b) {
    return std::tie(a.file, a.offset) < std::tie(b.file, b.offset);
  });
  std::string text;
  for (const Report& report : reports) text += report.text;
  return full() ? text + fmt::format("leaven: stopped after {} errors\n", kMaxReports) : text;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& candidates) {
  size_t best = word.size() < 3 ? 1 : (word.size() + 1) / 3 + 1;
  std::string_view nearest;
  for (const std::string_view candidate : candidates) {
    if (word.size() > candidate.size() + best || candidate.size() > word.size() + best) continue;
    const size_t distance = edit_distance(word, candidate);
    if (distance < best) std::tie(best, nearest) = std::pair(distance, candidate);
  }
  return nearest.empty() ? "" : fmt::format("; did you mean `{}`?", nearest);
}

std::string suggest_or_list(std::string_view word, const std::vector<std::string_view>& candidates,
                            std::string_view lead) {
  std::string text = did_you_mean(word, candidates);
  if (!text.empty() || candidates.empty() || candidates.size() > kMostListed) return text;
  text = fmt::format("; {} ", lead);
  for (size_t i = 0; i < candidates.size(); ++i) {
    text += fmt::format("{}`{}`", i == 0 ? "" : (i + 1 == candidates.size() ? " and " : ", "), candidates[i]);
  }
  return text;
}

}  // namespace leaven::compiler
