// A command line as data. The parser, the manual page and the shells' completions all derive from it.
#pragma once

#include "tools/cli/commands.hpp"
#include "tools/common/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace leaven::cli {

struct Flag {
  enum class Count { One, Repeated, Many };  // Many takes all the words up to the next flag

  [[nodiscard]] bool is_operand() const { return !name.starts_with('-'); }

  [[nodiscard]] Flag required() const { return with(&Flag::is_required, true); }
  [[nodiscard]] Flag needs(std::string other) const { return with(&Flag::needed, std::move(other)); }
  [[nodiscard]] Flag excludes(std::vector<std::string> others) const {
    return with(&Flag::excluded, std::move(others));
  }

  template <class Value>
  [[nodiscard]] Flag with(Value Flag::*field, Value to) const {
    Flag changed = *this;
    changed.*field = std::move(to);
    return changed;
  }

  std::string name;   // with its dashes, or in capitals for an operand
  std::string value;  // what a flag takes, if anything
  std::string text;
  std::function<void(const std::string&)> take;  // hears each value, and may throw BadUsage
  Count count = Count::One;
  std::vector<std::string> choices;
  bool is_required = false;
  std::string needed;
  std::vector<std::string> excluded;
};

using Flags = std::vector<Flag>;

struct Command {
  std::string name;
  std::string text;
  int (*run)(const Arguments&);
  std::vector<Flags> groups;

  [[nodiscard]] Flags flags() const;
};

// Each of these fills a variable. Where that starts with a value that could be typed, the text gives it as the default.

Flag toggle_flag(std::string name, bool& to, std::string text);
Flag word_flag(std::string name, std::string value, std::string& to, const std::string& text);
Flag list_flag(std::string name, std::string value, std::vector<std::string>& to, const std::string& text);

// One operand, or all the rest.
Flag operand(std::string name, std::vector<std::string>& to, std::string text, Flag::Count count = Flag::Count::One);

std::string with_default(const std::string& text, const std::string& fallback);

template <class Number>
Flag number_flag(const std::string& name, std::string value, Number& to, std::type_identity_t<Number> low,
                 std::type_identity_t<Number> high, const std::string& text) {
  const auto take = [name, &to, low, high](const std::string& word) {
    const std::optional<Number> number = number_in<Number>(word);
    const bool within = number && *number >= low && *number <= high;
    if (!within) {
      throw BadUsage(fmt::format("{} takes a {}number from {} to {}, not `{}`", name,
                                 std::is_integral_v<Number> ? "whole " : "", decimal(low), decimal(high), word));
    }
    to = *number;
  };
  return {name, std::move(value), with_default(text, to >= low ? decimal(to) : ""), take};
}

// `take` hears the index of the word.
Flag choice_flag(std::string name, const std::vector<std::string>& words, std::string text,
                 std::function<void(size_t)> take);

// The words are in the order of the enum.
template <class Enum>
Flag enum_flag(std::string name, const std::vector<std::string>& words, Enum& to, const std::string& text) {
  return choice_flag(std::move(name), words, with_default(text, words[static_cast<size_t>(to)]),
                     [&to](size_t index) { to = static_cast<Enum>(index); });
}

}  // namespace leaven::cli
