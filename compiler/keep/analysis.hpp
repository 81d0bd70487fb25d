// What an asset's draws are good for.
#pragma once

#include "compiler/keep/subject.hpp"

namespace leaven::compiler::keep {

// A draw, with all its laps and places in lists.
struct IdleDraw {
  enum class Why : uint8_t { Unused, Unseen, OnlyExported };

  std::string name;
  Span span;
  Why why = Why::Unseen;
  uint32_t variants = 0;  // in how many it was tried
};

struct Effects {
  uint32_t draws = 0;  // how many were looked at
  std::vector<IdleDraw> idle;
};

// Gives each named draw other values in the variants of these seeds, and compares the pictures.
Effects find_effects(Subject& subject, const std::vector<vm::Setting>& settings, const std::vector<uint64_t>& seeds);

struct Combinations {
  double log10 = 0;           // of the estimate
  double relative_error = 0;  // its standard error, as a share of it
  uint32_t walks = 0;
  uint32_t met = 0;  // walks that met the constraints. Without any there is no estimate
};

// Estimates how many ways the discrete draws that the outputs depend on can fall.
Combinations count_combinations(Subject& subject, const std::vector<vm::Setting>& settings, uint32_t walks);

}  // namespace leaven::compiler::keep
