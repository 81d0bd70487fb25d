#pragma once

#include "compiler/compiler.hpp"
#include "vm/program.hpp"

#include <set>

namespace leaven::compiler {

// A line for each instruction: its offset, its bytes and their meaning. With `source`, functions and fields have names.
std::string disassemble(const vm::Program& program, const Compilation* source);

// What each embedded picture, model and list of stored picks costs. Empty if there are none.
std::string embedded_costs(const vm::Program& program, const Compilation* source);

std::set<std::string_view> operators_in(const vm::Program& program);

// What the instruction at this offset is called.
std::string instruction_name(const vm::Program& program, uint32_t offset);

}  // namespace leaven::compiler
