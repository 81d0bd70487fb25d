// What the fuzzers try. Each says whether its input was accepted, and aborts if a promise is broken.
#pragma once

#include "leaven.h"

#include <cstdint>
#include <span>

namespace leaven::fuzz {

// A whole file, with its checksum put right. It is only loaded and listed, which is quick enough to explore zstd.
bool try_pack(std::span<const uint8_t> file);

// Seals it with a good checksum, then loads, lists and expands it.
bool try_payload(std::span<const uint8_t> payload);

// Whatever compiles must also verify, and never meet a value of the wrong kind.
bool try_recipe(std::span<const uint8_t> text);

// Only the parser and the formatter, which are far quicker than a compilation.
bool try_syntax(std::span<const uint8_t> text);

bool try_palette(std::span<const uint8_t> file);

// Lines for one server, which can reach only a.recipe, broken.recipe and all.lvb, in a folder of their own.
bool try_serve(std::span<const uint8_t> requests);

void insist(bool promise, const char* detail);

// The first promise of leaven.h that a mesh breaks, or null.
const char* flaw_in(const leaven_mesh& mesh);
const char* flaw_in(const leaven_instances& instances);

}  // namespace leaven::fuzz
