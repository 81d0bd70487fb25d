// The means of a part's materials over the ranges of its shared shape.
#pragma once

#include "runtime/instances/wiring.hpp"
#include "runtime/mesh/contents.hpp"

namespace leaven::runtime {

// Of its materials.
uint64_t hash_of_coats(Contents& contents, const vm::mesh::Part& part);

// Whether a coat of it depends on where it lies, apart from vertex colours.
bool is_patterned(const vm::mesh::Part& part);

// Appends one for each run. `tinted` says that the shape has vertex colours.
bool add_coats(ResultJob& job, const vm::mesh::Part& part, bool tinted, const SharedWiring& wiring,
               Array<leaven_coat>& coats);

}  // namespace leaven::runtime
