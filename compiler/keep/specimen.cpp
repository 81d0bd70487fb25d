#include "compiler/keep/specimen.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler::keep {
namespace {

constexpr size_t kLongestSeries = 8;
constexpr size_t kFewPatterns = 4;
constexpr size_t kMostSuspects = 16;
constexpr size_t kLongestQuote = 80;

class Lister {
 public:
  Lister(const Resolved& variant, Detail detail) : detail_(detail) {
    for (const Named& named : variant.named) {
      ++series_[named.address.series];
      owned_[{named.address.list, named.address.place}].push_back(&named);
    }
    patterns_ = std::count_if(variant.named.begin(), variant.named.end(),
                              [this](const Named& named) { return named.raw && !in_long_series(named); });
  }

  std::vector<Line> lines(uint64_t list, uint32_t place) {
    std::vector<Line> all;
    for (const Named* named : owned_[{list, place}]) {
      if (!shows(*named)) continue;
      Line& line = all.emplace_back(named->shown);
      if (named->raw && detail_ == Detail::Portable) line.text = std::to_string(named->bits);
      for (uint32_t i = 0; i < line.steps.size(); ++i) line.steps[i].lines = lines(named->id, i);
    }
    return all;
  }

 private:
  bool in_long_series(const Named& named) { return series_[named.address.series] > kLongestSeries; }

  bool shows(const Named& named) {
    if (in_long_series(named)) return named.listed && named.changed;
    return !named.raw || named.changed || patterns_ <= kFewPatterns || detail_ == Detail::Portable;
  }

  Detail detail_;
  size_t patterns_ = 0;
  std::map<std::string_view, size_t> series_;
  std::map<std::pair<uint64_t, uint32_t>, std::vector<const Named*>> owned_;
};

// A line that differs from the base's, and without which the rule that failed holds.
const Line* culprit(Subject& subject, const Specimen& specimen, const std::vector<Line>& lines) {
  std::set<std::string> drawn;
  for (const Line& line : lines_of(specimen.base, Detail::Readable)) drawn.insert(normalised(written(line)));
  size_t tried = 0;
  for (size_t i = 0; i < lines.size() && tried < kMostSuspects; ++i) {
    if (drawn.contains(normalised(written(lines[i])))) continue;
    std::vector<Line> others = lines;
    others.erase(others.begin() + static_cast<ptrdiff_t>(i));
    const vm::Error error = resolve(subject, specimen.choice, specimen.base, others, Manner::Strict).error;
    if (!error.failed() || error.offset != specimen.found.error.offset) return &lines[i];
    ++tried;
  }
  return nullptr;
}

void report_failure(const Subject& subject, const vm::Error& error, const Span& span, const std::string& lead,
                    Diagnostics& diagnostics) {
  const SourceNote* note = subject.linked().note_at(error.offset);
  const bool required = note != nullptr && note->node != nullptr && note->node->code == Code::Require &&
                        error.status == vm::Status::Unsatisfied;
  const std::string_view text = required ? note->span.text() : "";
  const std::string message =
      required ? fmt::format("{} breaks `{}`", lead, text.substr(0, std::min(text.find('\n'), kLongestQuote)))
               : fmt::format("{} fails: {}", lead, complaint_in(error));
  if (diagnostics.error(span, message) && note != nullptr)
    diagnostics.note(note->span, required ? "the rule is here" : "it fails here");
}

}  // namespace

std::vector<Line> lines_of(const Resolved& variant, Detail detail) { return Lister(variant, detail).lines(0, 0); }

std::optional<Specimen> specimen_of(Subject& subject, const Listing& listing, Diagnostics& diagnostics) {
  Specimen specimen = {{listing.seed, subject.settings(listing.settings, diagnostics)}};
  if (specimen.choice.settings.size() < listing.settings.size()) return std::nullopt;
  specimen.base = settle(subject, specimen.choice);
  if (specimen.base.error.failed()) {
    report_failure(subject, specimen.base.error, listing.span, fmt::format("this seed of `{}`", listing.source),
                   diagnostics);
    return std::nullopt;
  }
  specimen.found = listing.lines.empty()
                       ? specimen.base
                       : resolve(subject, specimen.choice, specimen.base, listing.lines, Manner::Strict);
  bool shown = false;
  for (const Diagnostic& report : specimen.found.reports) {
    const Span& span = report.span.source == nullptr ? listing.span : report.span;
    if (report.severity != Severity::Note) {
      shown = report.severity == Severity::Error ? diagnostics.error(span, report.message)
                                                 : diagnostics.warning(span, report.message);
    } else if (shown) {
      diagnostics.note(span, report.message);
    }
  }
  if (specimen.found.ok()) return specimen;
  if (specimen.found.count(Severity::Error) > 0) return std::nullopt;
  const Line* line = culprit(subject, specimen, listing.lines);
  report_failure(subject, specimen.found.error, line == nullptr ? listing.span : line->span,
                 line == nullptr ? "this variant" : fmt::format("this `{}`", line->name), diagnostics);
  return std::nullopt;
}

}  // namespace leaven::compiler::keep
