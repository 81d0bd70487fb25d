#pragma once

#include <string>

namespace leaven::cli {

// A spreadsheet would take a cell with one of these signs for a formula, so an apostrophe goes in front.
inline std::string csv_text(const std::string& text) {
  const size_t lead = text.find_first_not_of(' ');
  const bool formula =
      lead != std::string::npos && std::string_view("=+-@\t\r\n").find(text[lead]) != std::string::npos;
  if (!formula && text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = formula ? "\"'" : "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace leaven::cli
