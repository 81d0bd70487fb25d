// All that a recipe can call, from the operator manifest, the standard library and the recipe's own functions.
#pragma once

#include "compiler/compiler.hpp"

namespace leaven::editor {

struct Parameter {
  std::string name;
  std::string description;
  std::string fallback;  // as it would be written, if it has one
  std::string example;   // something to start from
  ParamType type = ParamType::Any;
  manifest::Unit unit = manifest::Unit::None;
  float low = -kUnlimited;
  float high = kUnlimited;
  std::vector<std::string> choices;
  bool required = false;
  bool written_out = false;  // it cannot be random

  [[nodiscard]] bool whole() const { return type == ParamType::Whole; }
  [[nodiscard]] bool is_block() const { return type == ParamType::Lines; }
  [[nodiscard]] bool is_file() const;
  [[nodiscard]] bool gathers() const;  // it takes all the remaining arguments that have no name
  [[nodiscard]] bool takes_rasters() const;
};

struct Signature {
  std::string name;
  std::string group;
  std::string description;
  std::vector<Parameter> parameters;
  bool step = false;    // it can follow a dot
  bool acts = false;    // it adds to a crowd
  bool listed = false;  // it can be added from a menu

  [[nodiscard]] const Parameter* find(std::string_view parameter) const;
};

class Catalog {
 public:
  Catalog() = default;
  explicit Catalog(const compiler::Compilation& compilation);

  [[nodiscard]] const Signature* find(std::string_view name) const;

  [[nodiscard]] bool is_import(std::string_view name) const { return aliases_.contains(name); }

  // Those listed that mention every word, with matching names first.
  [[nodiscard]] std::vector<const Signature*> search(std::string_view words) const;

 private:
  std::vector<Signature> own_;
  std::set<std::string, std::less<>> aliases_;
};

}  // namespace leaven::editor
