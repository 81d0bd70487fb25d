// What the fuzzers try. Each says whether its input was accepted, and aborts if a promise is broken.
#pragma once

#include "leaven.h"

#include <cstdint>
#include <span>

namespace leaven::fuzz {

// Seals it with a good checksum, then loads, lists and expands it.
bool try_payload(std::span<const uint8_t> payload);

// Whatever compiles must also verify, and never meet a value of the wrong kind.
bool try_recipe(std::span<const uint8_t> text);

// The first promise of leaven.h that a mesh breaks, or null.
const char* flaw_in(const leaven_mesh& mesh);
const char* flaw_in(const leaven_instances& instances);

}  // namespace leaven::fuzz
