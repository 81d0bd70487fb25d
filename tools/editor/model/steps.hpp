// A recipe as a list of steps: its statements, and the links of their chains.
//
// A step that is switched off stands in a comment that begins with `off:`. The list is parsed from the text with those
// marks blanked out, so such a step keeps its place and its controls.
#pragma once

#include "tools/editor/model/text.hpp"

#include <memory>
#include <optional>

namespace leaven::editor {

inline constexpr std::string_view kOffLine = "// off: ";
inline constexpr std::string_view kOffOpen = "/* off: ";
inline constexpr std::string_view kOffClose = " */";

// The head of a chain, or one call in it, with the fields that are read from its result.
struct Segment {
  Range range;
  size_t first = 0;  // among the chain's children
  size_t end = 0;
};

std::vector<Segment> segments_of(const Syntax& chain);

// What a statement gives a name to, or else the statement itself.
const Syntax& value_of(const Syntax& statement);

// The braces of an asset, function, group, member or trigger, or null.
const Syntax* body_of(const Syntax& statement);

struct Step {
  enum class Kind : uint8_t { Heading, Statement, Head, Link };

  Kind kind = Kind::Statement;
  std::string key;  // stays the same through edits of other steps
  std::string title;
  std::string summary;
  const Syntax* syntax = nullptr;  // for a Head or Link, the chain
  Segment segment;                 // of those two
  Range range;                     // with the marks that switch it off
  uint32_t value_at = 0;           // what the compiler knows its value by
  const Step* parent = nullptr;
  std::vector<const Step*> children;
  bool off = false;

  [[nodiscard]] bool in_chain() const { return kind == Kind::Head || kind == Kind::Link; }
  [[nodiscard]] bool is_asset() const { return syntax->form == Form::Asset || syntax->form == Form::Keep; }
  [[nodiscard]] bool binds() const;
  [[nodiscard]] const Step& statement() const { return in_chain() ? *parent : *this; }
  [[nodiscard]] const Step& outermost() const { return parent == nullptr ? *this : parent->outermost(); }
};

class Steps {
 public:
  explicit Steps(std::string text);
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const compiler::Tree& tree() const { return tree_; }
  [[nodiscard]] bool parsed() const { return parsed_; }

  // In the order of the text.
  [[nodiscard]] const std::vector<std::unique_ptr<Step>>& all() const { return all_; }
  [[nodiscard]] const std::vector<const Step*>& roots() const { return roots_; }
  [[nodiscard]] const std::vector<const Step*>& siblings(const Step& step) const;

  // These give null if there is none.
  [[nodiscard]] const Step* find(std::string_view key) const;
  [[nodiscard]] const Step* innermost_at(uint32_t offset) const;
  [[nodiscard]] const Step* asset(std::string_view name) const;  // or else the last

 private:
  bool parse(std::string_view text);
  Step& add(Step step, Step* parent);
  void add_statement(const Syntax& syntax, Step* parent);
  void add_chain(const Syntax& chain, Step& statement);
  void note_marks(Step& step) const;

  std::string text_;
  std::unique_ptr<compiler::Source> source_;
  compiler::Tree tree_;
  bool parsed_ = false;
  std::vector<std::unique_ptr<Step>> all_;
  std::vector<const Step*> roots_;
};

}  // namespace leaven::editor
