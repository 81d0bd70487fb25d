#include "tools/cli/command_line.hpp"

#include "tools/cli/command_table.hpp"

#include <CLI/CLI.hpp>

namespace leaven::cli {
namespace {

CLI::Option* add_option(CLI::App& parser, const Flag& flag) {
  if (flag.value.empty() && !flag.is_operand())
    return parser.add_flag_callback(
        flag.name, [take = flag.take] { take(""); }, flag.text);
  if (flag.count == Flag::Count::One) return parser.add_option_function<std::string>(flag.name, flag.take, flag.text);
  const auto take_each = [take = flag.take](const std::vector<std::string>& words) {
    for (const std::string& word : words) take(word);
  };
  return parser.add_option_function<std::vector<std::string>>(flag.name, take_each, flag.text)
      ->allow_extra_args(flag.count == Flag::Count::Many);
}

CLI::App& add_command(CLI::App& parser, const Command& command) {
  CLI::App& own = *parser.add_subcommand(command.name, command.text);
  const Flags flags = command.flags();
  for (const Flag& flag : flags) add_option(own, flag)->type_name(flag.value)->required(flag.is_required);
  for (const Flag& flag : flags) {
    if (!flag.needed.empty()) own.get_option(flag.name)->needs(flag.needed);
    for (const std::string& other : flag.excluded) own.get_option(flag.name)->excludes(other);
  }
  return own;
}

// A first word that is no command is a path for `render`, unless it looks like a misspelt one.
void supply_command(std::vector<std::string>& words, const std::vector<Command>& commands) {
  const std::string first = words[0];
  std::vector<std::string_view> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.emplace_back(command.name);
  if (first == "-h" || first == "--help" || first == "--version" || std::count(names.begin(), names.end(), first) > 0)
    return;
  std::error_code unknown;
  if (!first.starts_with('-') && first.find_first_of("./") == std::string::npos &&
      !std::filesystem::exists(first, unknown)) {
    throw BadUsage(fmt::format("`{}` is neither a command nor a file{}", first,
                               compiler::suggest_or_list(first, names, "the commands are")));
  }
  words.insert(words.begin(), "render");
}

// For a flag that another command has under that name.
const char* hint_for(const Command& command, std::string_view complaint) {
  if (complaint.find("--seed") == std::string_view::npos) return "";
  if (command.name == "check") return "; --seed-count N says how many seeds to try";
  const Flags flags = command.flags();
  const bool has_operand =
      std::any_of(flags.begin(), flags.end(), [](const Flag& flag) { return flag.name == "SEED"; });
  return has_operand ? "; seeds follow the path, as in `leaven wall.recipe 1 2 3`" : "";
}

}  // namespace

int run_command_line(std::vector<std::string> words) {
  Arguments arguments;
  const std::vector<Command> commands = all_commands(arguments);
  CLI::App parser(kSummary, "leaven");
  parser.set_version_flag("--version", fmt::format("leaven {}, bytecode format {}", LEAVEN_VERSION, kFormatVersion));
  parser.footer(kUsageNotes);
  parser.require_subcommand(1);
  for (const Command& command : commands) add_command(parser, command);
  if (words.empty()) {
    fmt::print(stderr, "{}", parser.help());
    return kBadUsage;
  }
  supply_command(words, commands);
  const auto chosen =
      std::find_if(commands.begin(), commands.end(), [&](const Command& command) { return command.name == words[0]; });
  std::reverse(words.begin(), words.end());
  try {
    parser.parse(words);
  } catch (const CLI::Success& request) {
    return parser.exit(request);
  } catch (const CLI::ParseError& error) {
    throw BadUsage(fmt::format("{}{}", error.what(), chosen == commands.end() ? "" : hint_for(*chosen, error.what())));
  }
  if (chosen == commands.end()) throw BadUsage("the command comes first");
  return chosen->run(arguments);
}

std::string usage_of(const Command& command) {
  CLI::App parser;
  parser.footer(kUsageNotes);
  return add_command(parser, command).help("leaven");
}

}  // namespace leaven::cli
