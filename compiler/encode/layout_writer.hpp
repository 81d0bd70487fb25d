// Writes a Layout in the tokens of formats/layout_code.hpp.
#pragma once

#include "compiler/encode/chunk.hpp"
#include "compiler/layout.hpp"

#include <functional>

namespace leaven::compiler {

struct EncodedLayout {
  Chunk code;
  std::vector<Node*> values;  // in the order in which the code takes them, whichever names are read
};

EncodedLayout encode_layout(const Layout& layout, const std::function<uint32_t(std::string_view)>& field_id);

}  // namespace leaven::compiler
