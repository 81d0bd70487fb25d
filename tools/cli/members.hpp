// What --count and --distinct ask for.
#pragma once

#include "tools/cli/input.hpp"

namespace leaven::cli {

// Under --count, makes `seeds` give the members of each seed's population, which are found for each job apart. Its
// next() then throws if there are too few. `input` and `arguments` must outlive it.
void populate(Seeds& seeds, const Input& input, const Arguments& arguments, std::vector<Job> jobs);

}  // namespace leaven::cli
