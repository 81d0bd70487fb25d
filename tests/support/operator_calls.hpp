// For the tests that walk the manifest.
#pragma once

#include "formats/manual.hpp"
#include "tests/support/support.hpp"

namespace leaven::test {

// A call with a raster for each required image: `source` for the first, and `other` for the rest.
std::string plain_call(const OperatorInfo& op, const std::string& extra = "");

}  // namespace leaven::test
