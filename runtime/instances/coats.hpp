// The mean of a material over some triangles.
#pragma once

#include "runtime/instances/wiring.hpp"

namespace leaven::runtime {

// Of all that a coat takes from the material.
uint64_t hash_of_coat(const vm::Graph& graph, const vm::mesh::Material& material);

// Whether it has the same coat on any surface without vertex colours.
bool is_plain_coat(const vm::mesh::Material& material);

// `tinted` says that the shape has vertex colours. Check for an error.
leaven_coat mean_coat(ResultJob& job, const vm::mesh::Material& material, const Shape& shape, bool tinted,
                      Span<const SharedWiring::Triangle> triangles);

}  // namespace leaven::runtime
