// Compiles text that may not be saved, for one variant of one of its assets.
#pragma once

#include "compiler/compiler.hpp"
#include "leaven.hpp"
#include "tools/editor/model/choices.hpp"
#include "tools/editor/model/text.hpp"

namespace leaven::editor {

struct Draft {
  std::filesystem::path path;  // which imports are relative to
  std::string text;
  std::string asset;
  Variant variant;

  bool operator==(const Draft&) const = default;
};

struct Problem {
  compiler::Severity severity = compiler::Severity::Error;
  std::optional<Range> range;  // none if it is in another file, or in none
  uint32_t line = 0;
  std::string message;
};

std::unique_ptr<compiler::Compilation> compile(const std::filesystem::path& path, const std::string& text,
                                               const compiler::Purpose& purpose = {});

// Errors first.
std::vector<Problem> problems_of(const compiler::Compilation& compilation);

// A variant that holds draws is built as a `keep` after the text, so it is just what its exported recipe gives.
class Build {
 public:
  explicit Build(Draft draft, std::vector<compiler::Probe> probes = {});

  [[nodiscard]] const Draft& draft() const { return draft_; }
  [[nodiscard]] const std::vector<compiler::Probe>& probes() const { return probes_; }
  [[nodiscard]] const compiler::Compilation& compilation() const { return *compilation_; }

  // The held draws that the recipe has no place for, or that break one of its rules. It does without them.
  [[nodiscard]] const std::vector<std::string>& dropped() const { return dropped_; }

  // The rest need this.
  [[nodiscard]] bool ok() const { return routine_ != nullptr; }
  [[nodiscard]] const Pack& pack() const { return pack_; }
  [[nodiscard]] const compiler::Routine& routine() const { return *routine_; }
  [[nodiscard]] leaven_asset_info info() const { return pack_.asset(asset_); }
  [[nodiscard]] leaven_request request() const { return {asset_, draft_.variant.seed}; }

  // `color`, or else the first.
  [[nodiscard]] uint32_t main_output() const;

  [[nodiscard]] Problem problem_of(const leaven_error& error) const;

 private:
  bool drop_faulty(std::vector<Held>& held);

  Draft draft_;
  std::vector<compiler::Probe> probes_;
  std::unique_ptr<compiler::Compilation> compilation_;
  std::vector<std::string> dropped_;
  Pack pack_{nullptr};
  const compiler::Routine* routine_ = nullptr;
  uint32_t asset_ = 0;
};

// As in `keep name = asset(seed: 7) { ... }`.
std::string keep_text(const std::string& name, const std::string& asset, const Variant& variant);

}  // namespace leaven::editor
