// Bytecode as it is written, with a note of where each instruction came from.
#pragma once

#include "compiler/syntax/source.hpp"

#include <string_view>
#include <vector>

namespace leaven::compiler {

struct Node;

// The side table that tools use, and that games never see.
struct SourceNote {
  uint32_t offset = 0;  // in the unpacked payload; the note holds until the next one
  Span span;
  Span statement;
  const Node* node = nullptr;  // null in a header
};

struct Chunk {
  std::vector<uint8_t> bytes;
  std::vector<SourceNote> notes;

  void note(const Span& span, const Span& statement, const Node* node = nullptr) {
    notes.push_back({static_cast<uint32_t>(bytes.size()), span, statement, node});
  }
  void byte(uint32_t value) { bytes.push_back(static_cast<uint8_t>(value)); }
  void little_endian(uint32_t value, int count);
  void varint(size_t value);
  void name(std::string_view text);

  // In the shortest form that decodes to exactly this float.
  void number(float value);

  // Its length, then its bytes.
  void body(const Chunk& code);
};

}  // namespace leaven::compiler
