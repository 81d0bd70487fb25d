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

const OperatorInfo* find_operator(uint8_t opcode) {
  return first_operator([opcode](const OperatorInfo& row) { return row.opcode == opcode; });
}

std::vector<std::string_view> choice_words(const manifest::Param& param) {
  std::vector<std::string_view> words;
  for (std::string_view rest = param.choices; !rest.empty();) {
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
