#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace leaven::compiler {

// What dense::decode turns back into these bytes.
std::vector<uint8_t> dense_form(std::span<const uint8_t> payload);

}  // namespace leaven::compiler
