// The flags that several commands have, so that each means one thing. They fill the `given` that they are made with.
#pragma once

#include "tools/cli/flag.hpp"

namespace leaven::cli {

Flag path_operand(Arguments& given);
Flag seeds_operand(Arguments& given);
Flag one_seed_operand(Arguments& given, const std::string& text = "One seed");

Flag destination_flag(Arguments& given, std::string value, const std::string& text);
Flag depfile_flag(Arguments& given);
Flag json_flag(Arguments& given, std::string text = "Print a JSON object for each file, in place of its path");

Flag output_flag(Arguments& given, const std::string& text = "Only this output");
Flag one_asset_flag(Arguments& given, std::string_view kind);
Flag size_flag(Arguments& given, const std::string& text = "The width, keeping the aspect, or both sides");
Flag set_flag(Arguments& given);
Flag threads_flag(Arguments& given);

Flags selection_flags(Arguments& given);  // --asset, --size and --set
Flags frame_flags(Arguments& given);
Flags view_flags(Arguments& given);
Flags resource_flags(Arguments& given);

// Unless the command `always` takes a population, the others need --count.
Flags population_flags(Arguments& given, const std::string& count_text, bool always);
Flags optional_population_flags(Arguments& given);

}  // namespace leaven::cli
