// Runs a source with the values that some lines give, and finds which draw each line names.
#pragma once

#include "compiler/keep/subject.hpp"

namespace leaven::compiler::keep {

// A draw that has a name.
struct Named {
  uint64_t id = 0;
  const Node* node = nullptr;
  Address address;
  Line shown;            // a list's steps have no lines yet
  uint64_t bits = 0;     // of one that is raw
  bool raw = false;      // see Dial
  bool listed = false;   // a line gave it
  bool changed = false;  // from what the base seed drew
};

// A variant, as it has settled.
struct Resolved {
  Snapshot snapshot;
  std::map<uint64_t, vm::KeptValue> given;  // by lines
  std::vector<Named> named;
  std::vector<Diagnostic> reports;
  vm::Error error;

  [[nodiscard]] size_t count(Severity severity) const;
  [[nodiscard]] bool ok() const { return !error.failed() && count(Severity::Error) == 0; }
};

enum class Manner : uint8_t {
  Strict,
  Mending,  // a line that cannot stand gives way, as a child's may
};

// What a seed draws. Check ok().
Resolved settle(Subject& subject, const Choice& choice);

// A draw that no line names is the base's. One that the base never drew is left to the constraints.
Resolved resolve(Subject& subject, const Choice& choice, const Resolved& base, const std::vector<Line>& lines,
                 Manner manner);

// One run of resolve(). Its methods for lists are in lists.cpp.
class Resolver final : public Replay {
 public:
  Resolver(Subject& subject, const Resolved& base, const Snapshot& known, const std::vector<Line>& lines, Manner manner)
      : Replay(known), subject_(subject), base_(base), top_lines_(lines), manner_(manner) {}

  vm::Value build(vm::Call& call) override;
  void begin_round() override;
  Resolved run(const Choice& choice);

 private:
  struct Waiting {
    const Line* line = nullptr;
    const Syntax* modifier = nullptr;  // the kind in whose step it stands
    bool read = false;
  };

  class Rules;
  using Modifiers = std::vector<vm::ListedModifier>;
  using Steps = std::vector<const Step*>;

  std::optional<Named> meet(const vm::Call& call);
  const Line* take_line(const std::string& name);
  vm::Value give_line(vm::Call& call, Named& named, const Line& line);
  vm::Value afresh(vm::Call& call, uint64_t salt);
  void report_unread();
  void report(Severity severity, const Span& span, std::string message);
  vm::Value refuse(vm::Call& call, const Span& span, std::string message);

  vm::Value build_modifiers(vm::Call& call);
  bool compose(vm::Call& call, const Line& line, const Rules& rules, Modifiers& modifiers, Steps& steps);
  void give_scopes(uint64_t list, const Steps& steps, Modifiers& modifiers) const;
  void check_rules(vm::Call& call, const Rules& rules, const Line* line, const Modifiers& modifiers,
                   const Steps& steps);
  void report_fault(const vm::ModifierList& list, const Rules& rules, const Steps& steps);
  void report_rule(const Rules& rules, uint32_t kind, std::string_view rule, const Span& span,
                   const std::string& fault);

  Subject& subject_;
  const Resolved& base_;
  const std::vector<Line>& top_lines_;
  Manner manner_;
  Resolved found_;
  std::map<std::string, Waiting> lines_;
  std::set<std::string> names_;
  std::unordered_map<uint64_t, uint64_t> met_;  // the named draws, with the salts of any that are drawn afresh
  std::vector<OpenList> open_;
};

}  // namespace leaven::compiler::keep
