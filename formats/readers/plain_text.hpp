#pragma once

#include <string>
#include <string_view>

namespace leaven::readers {

// Takes text as any editor saved it, for formats in which only ASCII has meaning. Gives it with no BOM, LF at the end
// of each line, and a space for each tab or no-break space. Other letters of UTF-16 become question marks.
std::string plain_text(std::string_view bytes);

}  // namespace leaven::readers
