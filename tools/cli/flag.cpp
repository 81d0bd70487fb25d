#include "tools/cli/flag.hpp"

#include <fmt/format.h>

namespace leaven::cli {

Flags Command::flags() const {
  Flags all;
  for (const Flags& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

std::string with_default(const std::string& text, const std::string& fallback) {
  return fallback.empty() ? text : fmt::format("{}; {} if left out", text, fallback);
}

Flag toggle_flag(std::string name, bool& to, std::string text) {
  return {std::move(name), "", std::move(text), [&to](const std::string& /*word*/) { to = true; }};
}

Flag word_flag(std::string name, std::string value, std::string& to, const std::string& text) {
  return {std::move(name), std::move(value), with_default(text, to), [&to](const std::string& word) { to = word; }};
}

Flag list_flag(std::string name, std::string value, std::vector<std::string>& to, const std::string& text) {
  return {std::move(name), std::move(value), text + "; may be repeated",
          [&to](const std::string& word) { to.push_back(word); }, Flag::Count::Repeated};
}

Flag operand(std::string name, std::vector<std::string>& to, std::string text, Flag::Count count) {
  return {std::move(name), "", std::move(text), [&to](const std::string& word) { to.push_back(word); }, count};
}

Flag choice_flag(std::string name, const std::vector<std::string>& words, std::string text,
                 std::function<void(size_t)> take) {
  const auto choose = [name, words, take = std::move(take)](const std::string& word) {
    const auto found = std::find(words.begin(), words.end(), word);
    if (found == words.end())
      throw BadUsage(fmt::format("{} takes one of {}, not `{}`", name, fmt::join(words, ", "), word));
    take(found - words.begin());
  };
  return {std::move(name), fmt::format("{}", fmt::join(words, "|")), std::move(text), choose, Flag::Count::One, words};
}

}  // namespace leaven::cli
