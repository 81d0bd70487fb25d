// The recipes that New starts from, which the build embeds.
#pragma once

#include <string_view>
#include <vector>

namespace leaven::editor {

struct Sample {
  std::string_view group;
  std::string_view name;
  std::string_view text;
};

const std::vector<Sample>& samples();

}  // namespace leaven::editor
