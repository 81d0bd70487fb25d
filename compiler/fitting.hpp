// Whether a value suits a parameter, and what to say if it does not.
#pragma once

#include "compiler/types.hpp"

namespace leaven::compiler {

// Where one value is needed, a record stands for its first field.
inline const Type* single(const Type* type) { return type->is(Type::Kind::Record) ? type->items[0] : type; }

bool fits(ParamType wanted, const Type* type);

// "needs a number, but this is a colour", and any advice. `raster_advice` is for a raster in place of a number.
std::string misfit(ParamType wanted, const Type* type, std::string_view raster_advice);

// The same for an operator's parameter, where there is more to say than its type tells.
std::string misfit(const OperatorInfo& op, const manifest::Param& param, ParamType wanted, const Type* type);

// What to write in place of a step that is tried on a mesh and is not for one, or nothing.
std::string_view instead_for_meshes(std::string_view step);

}  // namespace leaven::compiler
