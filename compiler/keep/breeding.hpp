// Crosses two kept variants of one source.
#pragma once

#include "compiler/keep/specimen.hpp"

namespace leaven::compiler::keep {

// Both must compile. `mutation` is the share of draws that are drawn afresh. The child obeys every rule, and has no
// name.
Listing breed(Subject& subject, const Listing& first, const Listing& second, uint64_t seed, double mutation);

}  // namespace leaven::compiler::keep
