// What a `keep` says, as text: read from its syntax, or written as a recipe.
#pragma once

#include "compiler/syntax/tree.hpp"

#include <filesystem>
#include <optional>

namespace leaven::compiler::keep {

struct Step;

// A name and its value, or its list of modifiers.
struct Line {
  std::string name;
  std::string text;
  bool is_list = false;
  std::vector<Step> steps;
  Span span;  // these have no source unless the line was read from one
  Span value_span;

  // The rest are for a child that is being bred.
  std::string second_text;  // the other parent's, for when `text` cannot be
  uint64_t mutation = 0;    // if not 0, it is drawn afresh with this salt
  bool wild = false;        // a person put it outside its range
  size_t wanted = 0;        // how many of the steps to take; the rest stand in for any that break a rule
};

struct Step {
  std::string kind;
  std::string part;
  std::vector<Line> lines;
  Span span;
  uint64_t mutation = 0;  // if not 0, its kind and part are drawn with this salt
};

struct Listing {
  std::string name;
  std::string source;
  uint64_t seed = 0;
  bool negative_seed = false;  // as it was spelt
  std::vector<Line> settings;
  std::vector<Line> lines;
  Span span;
};

Listing read_listing(const Syntax& keep, Diagnostics& diagnostics);

// As in `x = 0.4`, or with a list over several lines.
std::string written(const Line& line);

// A whole file, before it is formatted.
std::string written(const Listing& listing, const std::string& import_path);

// What the file at `from` writes to import `source`. Throws Failure for a name that cannot stand in quotes.
std::string import_path(const std::filesystem::path& source, const std::filesystem::path& from);

// Without blanks, and with colours in lower case.
std::string normalised(std::string_view text);

// Digits, with any sign, that fit 64 bits.
std::optional<uint64_t> whole_bits_in(std::string_view text);

}  // namespace leaven::compiler::keep
