#include "tools/editor/model/build.hpp"

#include "formats/files/file_io.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leaven::editor {
namespace {

constexpr const char* kShownName = "_shown_variant";

Problem problem_at(const compiler::Compilation& compilation, const compiler::Diagnostic& diagnostic) {
  const compiler::Span& span = diagnostic.span;
  if (span.source == nullptr) return {diagnostic.severity, std::nullopt, 0, diagnostic.message};
  if (span.source == &compilation.root()->source)
    return {diagnostic.severity, range_of(span), span.line(), diagnostic.message};
  return {diagnostic.severity, std::nullopt, 0, span.place() + ": " + diagnostic.message};
}

}  // namespace

std::unique_ptr<compiler::Compilation> compile(const std::filesystem::path& path, const std::string& text,
                                               const compiler::Purpose& purpose) {
  const std::filesystem::path own = path.empty() ? "untitled.recipe" : path;
  const auto read = [own, text](const std::filesystem::path& wanted) {
    return wanted == own ? text : compiler::read_recipe_file(wanted);
  };
  return std::make_unique<compiler::Compilation>(std::vector{own}, read, purpose);
}

std::vector<Problem> problems_of(const compiler::Compilation& compilation) {
  std::vector<Problem> problems;
  for (const compiler::Diagnostic& diagnostic : compilation.diagnostics().all())
    problems.push_back(problem_at(compilation, diagnostic));
  std::stable_sort(problems.begin(), problems.end(), [](const Problem& a, const Problem& b) {
    return std::pair(a.severity, a.line) < std::pair(b.severity, b.line);
  });
  return problems;
}

std::string keep_text(const std::string& name, const std::string& asset, const Variant& variant) {
  return fmt::format("\nkeep {} = {}(seed: {}) {{{}\n}}\n", name, asset, variant.seed, variant.lines());
}

Build::Build(Draft draft, std::vector<compiler::Probe> probes) : draft_(std::move(draft)), probes_(std::move(probes)) {
  Variant variant = draft_.variant;
  do {
    const std::string keep = variant.plain() ? "" : keep_text(kShownName, draft_.asset, variant);
    compilation_ = compile(draft_.path, draft_.text + keep, {false, draft_.asset, probes_});
  } while (!compilation_->ok() && drop_faulty(variant.held));
  if (!compilation_->ok()) return;
  leaven_error error;
  pack_ = Pack(compilation_->pack(), &error);
  const std::string name = variant.plain() ? draft_.asset : kShownName;
  asset_ = pack_ ? pack_.find_asset(name.c_str()) : LEAVEN_NO_INDEX;
  if (asset_ != LEAVEN_NO_INDEX) routine_ = compilation_->root()->names.at(name);
}

// Those that an error points to, or else all of them.
bool Build::drop_faulty(std::vector<Held>& held) {
  const std::vector<Problem> problems = problems_of(*compilation_);
  const std::string_view text = compilation_->root() == nullptr ? "" : compilation_->root()->source.text();
  std::vector<Held> sound;
  for (const Held& draw : held) {
    const size_t at = text.find('\n' + draw.line + '\n', draft_.text.size()) + 1;
    const auto blames = [&](const Problem& problem) {
      return problem.severity == compiler::Severity::Error && problem.range && problem.range->begin >= at &&
             problem.range->begin < at + draw.line.size();
    };
    if (std::none_of(problems.begin(), problems.end(), blames)) sound.push_back(draw);
  }
  if (sound.size() == held.size()) sound.clear();
  for (const Held& draw : held) {
    if (std::find(sound.begin(), sound.end(), draw) == sound.end()) dropped_.push_back(draw.name);
  }
  return !std::exchange(held, sound).empty();
}

uint32_t Build::main_output() const {
  const uint32_t output = pack_.find_output(asset_, "color");
  return output == LEAVEN_NO_INDEX ? 0 : output;
}

Problem Build::problem_of(const leaven_error& error) const {
  std::string message = error.message;
  const std::string place = fmt::format(" at byte {}", error.offset);
  if (const size_t at = message.find(place); at != std::string::npos) message.erase(at, place.size());
  const compiler::SourceNote* note = compilation_->note_at(error.offset);
  return problem_at(*compilation_,
                    {compiler::Severity::Error, note == nullptr ? compiler::Span() : note->span, message});
}

}  // namespace leaven::editor
