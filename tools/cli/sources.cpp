#include "tools/cli/sources.hpp"

#include "compiler/syntax/constant.hpp"
#include "runtime/internal.hpp"

#include <fmt/core.h>

namespace leaven::cli {

const compiler::Routine& routine_of(const Input& input, uint32_t asset, std::string_view command) {
  if (input.source() == nullptr) {
    throw Failure(fmt::format("{} is bytecode, which has no names of draws; `{}` needs a recipe",
                              input.files()[0].string(), command));
  }
  return *input.source()->linked().routines[input.pack().get()->program.assets()[asset]];
}

std::vector<compiler::keep::Line> setting_lines(const Input& input, const Job& job) {
  std::vector<compiler::keep::Line> lines;
  for (const leaven_setting& setting : job.settings) {
    std::erase_if(lines, [&](const compiler::keep::Line& earlier) { return earlier.name == setting.name; });
    const leaven_param_info param = input.pack().param(job.asset, input.pack().find_param(job.asset, setting.name));
    lines.push_back({setting.name,
                     param.channels == 1 ? fmt::format("{}", setting.value[0]) : compiler::color_text(setting.value)});
  }
  return lines;
}

}  // namespace leaven::cli
