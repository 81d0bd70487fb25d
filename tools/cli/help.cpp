// `leaven help`.
#include "tools/cli/command_line.hpp"
#include "tools/cli/command_table.hpp"
#include "tools/cli/reference.hpp"
#include "tools/cli/shell_help.hpp"

namespace leaven::cli {
namespace {

// A name may be both a command's and an operator's, and then each is shown.
std::string all_meanings_of(const std::string& name, const std::vector<Command>& commands) {
  std::vector<std::string_view> names;
  std::string text;
  for (const Command& command : commands) {
    names.emplace_back(command.name);
    if (command.name == name) text = usage_of(command);
  }
  const std::vector<Topic> topics = reference_topics();
  for (const Topic& topic : topics) {
    names.emplace_back(topic.name);
    if (topic.name != name) continue;
    if (!text.empty()) text += fmt::format("\nIn a recipe, `{}` also means:\n\n", name);
    text += topic.text;
  }
  if (text.empty())
    throw Failure(fmt::format("there is no operator or command `{}`{}", name, compiler::did_you_mean(name, names)));
  return text;
}

}  // namespace

int help(const Arguments& arguments) {
  const HelpArguments& wanted = arguments.help;
  Arguments defaults;
  const std::vector<Command> commands = all_commands(defaults);
  if (wanted.manual) {
    print(manual_page(fmt::format("{}\n{}", kSummary, kUsageNotes), commands));
  } else if (!wanted.shell.empty()) {
    print(completions_for(wanted.shell, commands));
  } else {
    print(wanted.topic.empty() ? whole_reference(wanted.markdown) : all_meanings_of(wanted.topic, commands));
  }
  return 0;
}

}  // namespace leaven::cli
