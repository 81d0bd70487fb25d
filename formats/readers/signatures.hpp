// Tells kinds of file by their first bytes, so that a refusal can say what the file is.
#pragma once

#include <string>
#include <string_view>

namespace leaven::readers {

inline constexpr std::string_view kPngStart = "\x89PNG";
inline constexpr std::string_view kJpegStart = "\xFF\xD8";

// Such as "a GIF image". Empty if the kind is unknown.
std::string_view kind_of(std::string_view bytes);

// Such as "this is a GIF image, not a palette".
std::string wrong_kind(std::string_view bytes, std::string_view wanted);

}  // namespace leaven::readers
