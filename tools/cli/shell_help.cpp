#include "tools/cli/shell_help.hpp"

#include <fmt/format.h>

namespace leaven::cli {
namespace {

std::string with_backslashes(std::string_view text, std::string_view before) {
  std::string safe;
  for (const char letter : text) {
    if (before.find(letter) != std::string_view::npos) safe += '\\';
    safe += letter;
  }
  return safe;
}

std::string roff(std::string_view text) { return "\\&" + with_backslashes(text, "-\\"); }

// Inside double quotes.
std::string for_zsh(std::string_view text) { return with_backslashes(text, "\"`$\\[]:"); }
std::string for_fish(std::string_view text) { return with_backslashes(text, "\"$\\"); }

// The parser gives every command --help.
Flags flags_of(const Command& command) {
  Flags flags = command.flags();
  flags.push_back({"--help", "", "Describe this command"});
  return flags;
}

// An empty reply makes bash offer files.
std::string bash_completions(const std::vector<Command>& commands) {
  std::vector<std::string_view> names;
  std::string cases;
  for (const Command& command : commands) {
    names.emplace_back(command.name);
    std::vector<std::string> flags;
    for (const Flag& flag : flags_of(command)) {
      if (!flag.is_operand()) flags.emplace_back(flag.name);
      if (!flag.choices.empty())
        cases += fmt::format("    {},{},*) words='{}' ;;\n", command.name, flag.name, fmt::join(flag.choices, " "));
    }
    cases += fmt::format("    {},*,-*) words='{}' ;;\n", command.name, fmt::join(flags, " "));
  }
  return fmt::format(R"sh(_leaven() {{
  local words='' word=${{COMP_WORDS[COMP_CWORD]}} command=${{COMP_WORDS[1]}}
  [[ $command != *[./]* ]] || command=render
  case $command,${{COMP_WORDS[COMP_CWORD - 1]}},$word in
{}  esac
  [ "$COMP_CWORD" != 1 ] || words='{}'
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _leaven leaven
)sh",
                     cases, fmt::join(names, " "));
}

std::string zsh_completions(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += fmt::format("    \"{}:{}\"\n", command.name, for_zsh(command.text));
    cases += fmt::format("  {}{}) _arguments \\\n", command.name, command.name == "render" ? "|*[./]*" : "");
    for (const Flag& flag : flags_of(command)) {
      const std::string offer = flag.choices.empty() ? "_files" : fmt::format("({})", fmt::join(flag.choices, " "));
      if (!flag.is_operand())
        cases += fmt::format("    \"*{}[{}]{}\" \\\n", flag.name, for_zsh(flag.text),
                             flag.value.empty() ? "" : ":value:" + offer);
    }
    cases += "    '*:file:_files' ;;\n";
  }
  return fmt::format(
      "#compdef leaven\nif (( CURRENT == 2 )); then\n  local -a names=(\n{}  )\n  _describe command names\n  _files\n"
      "  return\nfi\ncase $words[2] in\n{}esac\n",
      names, cases);
}

std::string fish_completions(const std::vector<Command>& commands) {
  std::string text;
  for (const Command& command : commands) {
    text += fmt::format("complete -c leaven -n __fish_use_subcommand -a {} -d \"{}\"\n", command.name,
                        for_fish(command.text));
    for (const Flag& flag : flags_of(command)) {
      if (flag.is_operand()) continue;
      const std::string takes = flag.choices.empty() ? " -r" : fmt::format(" -x -a '{}'", fmt::join(flag.choices, " "));
      text += fmt::format("complete -c leaven -n '__fish_seen_subcommand_from {}' -{} {}{} -d \"{}\"\n", command.name,
                          flag.name[1] == '-' ? 'l' : 's', flag.name.substr(flag.name.find_first_not_of('-')),
                          flag.value.empty() ? "" : takes, for_fish(flag.text));
    }
  }
  return text;
}

}  // namespace

std::string manual_page(const std::string& summary, const std::vector<Command>& commands) {
  std::string page = fmt::format(R"(.TH LEAVEN 1 "" "Leaven {}"
.SH NAME
leaven \- compile recipes, and expand them into game art
.SH SYNOPSIS
.B leaven
.IR "COMMAND " [ ARGUMENT ...]
.br
.B leaven
.IR "PATH SEED" ...
.SH DESCRIPTION
{}
.SH COMMANDS
)",
                                 LEAVEN_VERSION, roff(summary));
  for (const Command& command : commands) {
    page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.text));
    for (const Flag& flag : flags_of(command)) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(flag.name), roff(flag.value), roff(flag.text));
    }
  }
  return page + ".SH EXIT STATUS\n0 when done, 1 for bad input or a failed write, and 2 for bad usage.\n";
}

std::string completions_for(const std::string& shell, const std::vector<Command>& commands) {
  if (shell == "bash") return bash_completions(commands);
  return shell == "zsh" ? zsh_completions(commands) : fish_completions(commands);
}

}  // namespace leaven::cli
