// A pack as C source, which names only the operators that it uses.
#pragma once

#include "leaven.hpp"

#include <string>

namespace leaven::cli {

// Starts both files.
inline constexpr std::string_view kEmbeddedNotice = "/* Written by `leaven embed`. Edit the recipes, not this. */";

struct EmbeddedSource {
  std::string header;
  std::string source;
};

// `bytes` are uncompressed. Every C name starts with `prefix`.
EmbeddedSource embedded_source(std::span<const uint8_t> bytes, const std::string& prefix);

}  // namespace leaven::cli
