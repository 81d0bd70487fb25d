#include "compiler/format/formatter.hpp"
#include "tests/fuzz/targets.hpp"

namespace leaven::fuzz {
namespace {

std::optional<std::string> laid_out_or_refused(const std::string& text) {
  const compiler::Source source("fuzz.recipe", text);
  compiler::Diagnostics diagnostics;
  std::optional<std::string> formatted = compiler::format_recipe(source, diagnostics);
  insist(formatted || !diagnostics.render().empty(), "a refusal has a message");
  for (const auto& each : diagnostics.all())
    insist(!each.message.starts_with("formatting would change"), each.message.c_str());
  return formatted;
}

}  // namespace

bool try_syntax(std::span<const uint8_t> text) {
  const std::optional<std::string> once = laid_out_or_refused({text.begin(), text.end()});
  insist(!once || laid_out_or_refused(*once) == once, "what is formatted parses, and stays as it is");
  return once.has_value();
}

}  // namespace leaven::fuzz
