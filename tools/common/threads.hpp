// The tools' own work, on the threads that they expand with.
#pragma once

#include "leaven.h"

#include <functional>

namespace leaven {

uint32_t core_count();

// Calls `work` for each index below `count`, and throws what a call threw. `work` must not use the same jobs.
void run_on(const leaven_jobs& jobs, size_t count, const std::function<void(size_t index, size_t worker)>& work);

}  // namespace leaven
