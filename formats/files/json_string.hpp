#pragma once

#include <string>
#include <string_view>

namespace leaven {

// In quotes, for JSON that is written without a tree. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

}  // namespace leaven
