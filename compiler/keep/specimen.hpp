// Between a listing and the variant that it stands for.
#pragma once

#include "compiler/keep/resolver.hpp"

namespace leaven::compiler::keep {

struct Specimen {
  Choice choice;
  Resolved base;
  Resolved found;
};

// Reports what is wrong with the listing, and gives nothing if any of that is an error.
std::optional<Specimen> specimen_of(Subject& subject, const Listing& listing, Diagnostics& diagnostics);

enum class Detail : uint8_t {
  Readable,  // leaves out long runs that the base seed gives anyway
  Portable,  // lists every pattern, by bits that mean the same under any base seed
};

std::vector<Line> lines_of(const Resolved& variant, Detail detail);

}  // namespace leaven::compiler::keep
