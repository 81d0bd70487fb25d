// The draws of a variant by name, and new variants from old ones.
#pragma once

#include "tools/editor/model/build.hpp"
#include "tools/editor/model/steps.hpp"

#include <atomic>

namespace leaven::editor {

struct Draw {
  Held held;                         // what locking it holds
  std::string value;                 // for reading; empty for a pattern
  std::vector<std::string> options;  // of a `choose`
  std::vector<uint32_t> offsets;     // in the recipe: where it is drawn, and the call that leads there

  [[nodiscard]] bool is_in(const Step& step) const;
};

// In the order of the text. Nothing if the variant fails.
std::vector<Draw> draws_of(const Build& build);

// Takes each variant as it is found, and says whether to look for another.
using Taker = std::function<bool(const Variant&)>;

// Variants from `seed` on that hold these draws. A seed under which one would break a rule is passed over. Throws
// Failure after too many of those.
void deal_variants(Draft draft, const std::vector<Held>& locks, uint64_t& seed, const std::atomic<bool>& stale,
                   const Taker& take);

// Children of the parents, of which the first are the likeliest. Each is crossed by a seed from `seed` on. It stops
// early if they keep coming out the same. Throws Failure.
void breed_variants(const Draft& draft, const Variants& parents, double mutation, uint64_t& seed,
                    const std::atomic<bool>& stale, const Taker& take);

}  // namespace leaven::editor
