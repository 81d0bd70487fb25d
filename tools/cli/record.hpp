// The line that --json prints for a file.
#pragma once

#include "formats/files/json_string.hpp"
#include "tools/cli/views.hpp"

namespace leaven::cli {

// 64-bit FNV-1a.
uint64_t hash_of(std::span<const Picture> pictures);

// An object of all the exports but a sprite's anchor.
std::string json_exports(const Pack& pack, uint32_t asset, const leaven_value* values);

// What a variant says about itself, as JSON members that each start with a comma: its place in a population, the
// animation, frame and direction, the anchor and the exports. Empty for an asset that has none.
std::string json_facts(const Pack& pack, const View& view, const Seed& seed, const std::vector<leaven_value>& values);
std::string json_facts(Expander& expander, const View& view, const Seed& seed);

// `stored` holds the file's pictures, and `more` further members.
std::string json_line(const std::string& path, const Job& job, const std::string& output, const Seed& seed,
                      std::span<const Picture> stored, const std::string& more);

}  // namespace leaven::cli
