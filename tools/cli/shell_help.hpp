// The manual page and the shells' completions, from the commands as the parser knows them.
#pragma once

#include <string>
#include <vector>

namespace leaven::cli {

struct FlagHelp {
  std::string name;   // with its dashes, or in capitals for an operand
  std::string value;  // what it takes, if anything
  std::string text;
  std::vector<std::string> choices;
};

struct CommandHelp {
  std::string name;
  std::string text;
  std::vector<FlagHelp> flags;
};

std::string manual_page(const std::string& summary, const std::vector<CommandHelp>& commands);

// For bash, zsh or fish.
std::string completions_for(const std::string& shell, const std::vector<CommandHelp>& commands);

}  // namespace leaven::cli
