// Holds this build to what each release in tests/compat promised. run.sh there checks the pixels.
#include "compiler/disassembler.hpp"
#include "formats/container.hpp"
#include "runtime/internal.hpp"
#include "tests/support/cli_fixture.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <regex>

namespace leaven::test {
namespace {

using LineSet = std::set<std::string>;

std::vector<fs::path> releases() {
  std::vector<fs::path> folders;
  for (const auto& entry : fs::directory_iterator(kSourceDir / "tests/compat")) {
    if (entry.is_directory()) folders.push_back(entry.path());
  }
  return folders;
}

std::string frozen_text(const std::string& name) {
  std::string text;
  for (const fs::path& release : releases())
    text += fs::exists(release / name) ? read_file(release / name, 1 << 22) : "";
  return text;
}

std::vector<std::string> rows_in(const std::string& text) {
  std::vector<std::string> rows;
  std::istringstream stream(text);
  for (std::string row; std::getline(stream, row);) rows.push_back(row);
  return rows;
}

LineSet matches_in(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

void expect_as_frozen(const LineSet& now, const std::string& name) {
  const std::vector<std::string> rows = rows_in(frozen_text(name));
  const LineSet frozen(rows.begin(), rows.end());
  for (const std::string& row : frozen) EXPECT_TRUE(now.contains(row)) << "a release promised: " << row;
  std::string added;
  for (const std::string& row : now) added += frozen.contains(row) ? "" : row + '\n';
  if (!added.empty()) ADD_FAILURE() << "add these to " << name << " of the next release:\n" << added;
}

void list_operator(const OperatorInfo& op, LineSet& rows) {
  const std::string head = fmt::format("operator {:03X} {}", op.opcode, op.name);
  rows.insert(head + (op.has(kDraws) ? " draws" : ""));
  for (size_t i = 0; i < op.params.size(); ++i) {
    const ParamSpec& spec = op.params[i].spec;
    const char* absent = spec.presence == Presence::Required ? "required" : "optional";
    const std::string param = fmt::format("{} {:2} {}", head, i, op.params[i].name);
    const std::vector<std::string_view> words = choice_words(op.params[i]);
    for (size_t word = 0; word < words.size(); ++word)
      rows.insert(fmt::format("{}: {} is {}", param, word, words[word]));
    rows.insert(
        fmt::format("{}: type {}, {}{}", param, static_cast<int>(spec.type),
                    spec.presence == Presence::Defaulted ? fmt::format("default {}", spec.fallback) : absent,
                    words.empty() && spec.high != kUnlimited ? fmt::format(", {} to {}", spec.low, spec.high) : ""));
  }
  for (size_t i = 0; i < op.fields.size(); ++i)
    rows.insert(
        fmt::format("{} gives {:2} {}", head, i, builtin_field_names()[static_cast<size_t>(op.fields[i].field)]));
}

TEST(Compatibility, TheManifestAndTheLibraryAreAsFrozen) {
  LineSet rows;
  for (const OperatorInfo& op : all_operators()) list_operator(op, rows);
  for (size_t id = 0; id < builtin_field_names().size(); ++id)
    rows.insert(fmt::format("field {:2} {}", id, builtin_field_names()[id]));
  compiler::Diagnostics diagnostics;
  compiler::Modules modules(compiler::read_recipe_file, diagnostics);
  for (const compiler::Module& module : modules.all()) {
    for (const compiler::Syntax& declaration : module.tree.declarations) {
      if (declaration.text().starts_with('_')) continue;
      rows.insert(fmt::format("library {}", declaration.text()));
      for (size_t i = 0; declaration.form == compiler::Form::Function && i + 1 < declaration.children.size(); ++i)
        rows.insert(
            fmt::format("library {} {} {}{}", declaration.text(), i, declaration[i].text(),
                        declaration[i].children.empty() ? "" : fmt::format(" = {}", declaration[i][0].span.text())));
    }
  }
  expect_as_frozen(rows, "manifest.txt");
}

TEST(Compatibility, EveryOperatorSampleAndFunctionIsFrozen) {
  std::set<std::string_view> used;
  std::string listings;
  for (const fs::path& release : releases()) {
    const std::string bytes = read_file(release / "samples.lvb", 1 << 22);
    const Pack pack(bytes_of(bytes));
    used.merge(compiler::operators_in(pack.get()->program));
    listings += compiler::disassemble(pack.get()->program, nullptr);
  }
  for (auto code = static_cast<int>(Code::Text); code < static_cast<int>(Code::Operator); ++code)
    EXPECT_NE(listings.find(fmt::format("  {:02x} ", code)), std::string::npos) << code;
  for (const OperatorInfo& op : all_operators()) EXPECT_TRUE(used.contains(op.name)) << op.name;
  for (const auto& entry : fs::recursive_directory_iterator(kSourceDir / "samples")) {
    const fs::path& file = entry.path();
    if (file.extension() == ".recipe")
      EXPECT_NE(frozen_text("recipes" / file.parent_path().filename() / file.filename()), "") << file;
  }
  const std::string header = read_file(kSourceDir / "runtime/include/leaven.h", 1 << 20);
  EXPECT_THAT(matches_in(header, R"((leaven_\w+)\()"),
              testing::IsSubsetOf(matches_in(frozen_text("program.c"), R"((leaven_\w+)\()")));
}

TEST(Compatibility, EveryStoredFormOpens) {
  const fs::path release = kSourceDir / "tests/compat/1.0";
  const Outputs expected = render(compile_file(release / "recipes/materials/bricks.recipe"));
  uint8_t form = 0;
  for (const char* name : {"plain.lvb", "zstd.lvb", "dense.lvb"}) {
    const std::string bytes = read_file(release / "forms" / name, 1 << 20);
    EXPECT_EQ(bytes[3], form++);
    EXPECT_EQ(render({bytes.begin(), bytes.end()}), expected) << name;
  }
}

TEST_F(Cli, CommandsAndFlagsAreAsFrozen) {
  LineSet rows;
  for (const std::string& command : matches_in(succeed("leaven --help"), R"(\n  ([a-z]+) )")) {
    rows.insert(command);
    for (const std::string& flag :
         matches_in(succeed("leaven " + command + " --help"), R"((?:\n  |,)(--?[a-z][-a-z]*))"))
      rows.insert(fmt::format("{} {}", command, flag));
  }
  expect_as_frozen(rows, "flags.txt");
}

// A line that starts with $ is a command, and those after it are what it printed. JSON may gain keys.
TEST_F(Cli, CommandsAnswerAsTheyDidInEachRelease) {
  for (const fs::path& release : releases()) {
    succeed("rm -rf ./* && cp -r '" + (release / "recipes").string() + "'/* .");
    std::istringstream answers;
    for (const std::string& row : rows_in(read_file(release / "commands.txt", 1 << 20))) {
      std::string answer;
      if (row.starts_with("$ ")) {
        answers = std::istringstream(succeed(row.substr(2)));
      } else if (std::getline(answers, answer) && row.starts_with('{')) {
        const nlohmann::json now = nlohmann::json::parse(answer).flatten();
        const nlohmann::json then = nlohmann::json::parse(row).flatten();
        for (const auto& entry : then.items())
          EXPECT_EQ(now.value(entry.key(), nlohmann::json()), entry.value()) << entry.key();
      } else {
        EXPECT_EQ(answer, row);
      }
    }
  }
}

}  // namespace
}  // namespace leaven::test
