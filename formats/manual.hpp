// The manifest with its names and descriptions. Only tools link this.
#pragma once

#include "formats/manifest.hpp"

#include <string_view>
#include <vector>

namespace leaven {

struct OperatorInfo {
  uint16_t opcode = 0;
  std::string_view name;
  std::string_view group;
  std::string_view description;
  Result result = Result::Joined;
  uint16_t flags = 0;
  std::vector<manifest::FieldRow> fields;
  std::vector<manifest::Param> params;

  [[nodiscard]] bool has(OperatorFlag flag) const { return (flags & flag) != 0; }
  [[nodiscard]] bool acts() const { return has(kOfCrowd) || has(kOfMember); }

  // Whether it is about the pixels of a canvas, and not about draws, lists, measures, meshes or crowds.
  [[nodiscard]] bool makes_rasters() const {
    return result != Result::Number && result != Result::Colors && result != Result::Part && result <= Result::Record &&
           group != "Random values" && group != "Animation" && group != "Formulas of a surface" &&
           !group.ends_with("meshes") && !acts();
  }
};

const std::vector<OperatorInfo>& all_operators();
const OperatorInfo* find_operator(std::string_view name);
const OperatorInfo* find_operator(uint16_t opcode);

// Why some operators lack a guarantee that the others give.
struct Exemption {
  OperatorFlag flag;           // kWraps, kShifts or kScalable
  std::string_view operators;  // separated by spaces
  std::string_view reason;
};

const std::vector<Exemption>& exemptions();

std::vector<std::string_view> words_in(std::string_view text);
inline std::vector<std::string_view> choice_words(const manifest::Param& param) { return words_in(param.choices); }

// The names of the fields below Field::Count, in order.
const std::vector<std::string_view>& builtin_field_names();

}  // namespace leaven
