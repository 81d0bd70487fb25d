#include "formats/manual.hpp"

#include <algorithm>

namespace leaven {
namespace {

std::vector<manifest::FieldRow> listed_fields(const manifest::Gives& gives) {
  std::vector<manifest::FieldRow> rows;
  for (const manifest::FieldRow& row : gives.fields) {
    if (row.description != nullptr) rows.push_back(row);
  }
  return rows;
}

std::vector<OperatorInfo> read_manifest() {
  using namespace manifest;
  std::vector<OperatorInfo> rows;
  std::string_view group;
#define LEAVEN_GROUP(title) group = title;
#define LEAVEN_OPERATOR(opcode, name, gives, flags, description, ...) \
  rows.push_back({opcode, #name, group, description, (gives).result, flags, listed_fields(gives), {__VA_ARGS__}});
#include "formats/operators.def"
  return rows;
}

template <class Predicate>
const OperatorInfo* first_operator(Predicate matches) {
  const auto found = std::find_if(all_operators().begin(), all_operators().end(), matches);
  return found == all_operators().end() ? nullptr : &*found;
}

}  // namespace

const std::vector<OperatorInfo>& all_operators() {
  static const std::vector<OperatorInfo> rows = read_manifest();
  return rows;
}

const OperatorInfo* find_operator(std::string_view name) {
  return first_operator([name](const OperatorInfo& row) { return row.name == name; });
}

const OperatorInfo* find_operator(uint16_t opcode) {
  return first_operator([opcode](const OperatorInfo& row) { return row.opcode == opcode; });
}

const std::vector<Exemption>& exemptions() {
  static const std::vector<Exemption> rows = {
      {kWraps, "u v", "They run from 0 to 1, and start again at the edge"},
      {kWraps, "offset_from", "It starts again half the canvas from its centre"},
      {kWraps, "sample transform", "They tile where their coordinates repeat a whole number of times"},
      {kWraps, "image pixels", "They tile if the picture does"},
      {kShifts, "u v pixel aspect offset_from noise cells bricks circle rect path text image pixels",
       "They have no source to shift"},
      {kWraps, "draw", "Parts end at the edge of the canvas, even in a texture"},
      {kShifts, "draw", "It has no source to shift"},
      {kShifts, "sample transform", "They read from fixed positions, or turn and scale about a fixed centre"},
      {kShifts, "warp", "Its own noise stays in place"},
      {kShifts, "scatter", "Its layout stays in place"},
      {kShifts, "automaton reaction_diffusion resample",
       "Their grid stays in place, so they commute only with shifts by whole cells"},
      {kShifts, "quilt transfer", "Their grid of patches stays in place"},
      {kShifts, "regions", "A region's value is drawn from where it lies"},
      {kShifts, "quantize", "The dither pattern stays in place"},
      {kScalable, "pixel", "It is the size of a pixel"},
      {kScalable, "less at_most equal both either floor fract atan2 quantize",
       "They jump, and a jump is not antialiased; `smoothstep` and `shape` are"},
      {kScalable, "divide pow log",
       "They have no bound near 0, where the function of an average is far from the average of the function"},
  };
  return rows;
}

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::string_view rest = text; !rest.empty();) {
    words.push_back(rest.substr(0, rest.find(' ')));
    rest.remove_prefix(std::min(rest.size(), words.back().size() + 1));
  }
  return words;
}

const std::vector<std::string_view>& builtin_field_names() {
#define LEAVEN_FIELD_NAME(name) #name,
  static const std::vector<std::string_view> names = {LEAVEN_FIELDS(LEAVEN_FIELD_NAME)};
#undef LEAVEN_FIELD_NAME
  return names;
}

}  // namespace leaven
