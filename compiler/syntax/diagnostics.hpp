#pragma once

#include "compiler/syntax/source.hpp"

namespace leaven::compiler {

enum class Severity : uint8_t { Error, Warning, Note };

struct Diagnostic {
  Severity severity = Severity::Error;
  Span span;  // may have no source
  std::string message;
};

// "file:line:column: error: message", then the line with the span underlined.
std::string render(const Diagnostic& diagnostic);

class Diagnostics {
 public:
  // These drop a second report for the same place, and all after the first few dozen. They say whether it was kept.
  bool error(const Span& span, std::string message) { return add({Severity::Error, span, std::move(message)}); }
  bool warning(const Span& span, std::string message) { return add({Severity::Warning, span, std::move(message)}); }
  void note(const Span& span, std::string message) { all_.push_back({Severity::Note, span, std::move(message)}); }

  [[nodiscard]] bool failed() const { return errors_ > 0; }
  [[nodiscard]] bool full() const { return errors_ >= kMaxReports; }
  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }

  // In the order of the text.
  [[nodiscard]] std::string render() const;

 private:
  static constexpr int kMaxReports = 30;

  bool add(Diagnostic diagnostic);

  std::vector<Diagnostic> all_;
  int errors_ = 0;
  int warnings_ = 0;
};

// "; did you mean `octaves`?" for the nearest candidate, or nothing if none is near.
std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& candidates);

// The same, but it falls back on listing the candidates: "; {lead} `a`, `b` and `c`".
std::string suggest_or_list(std::string_view word, const std::vector<std::string_view>& candidates,
                            std::string_view lead);

}  // namespace leaven::compiler
