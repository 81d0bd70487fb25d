#pragma once

#include "tests/support/support.hpp"

namespace leaven::test {

// The step across the wrap edge over the largest step inside. Over 1.1 is a seam.
double seam(const Image& image);

// In decibels, of colour weighted by alpha.
double psnr_averaged_down(const Image& large, const Image& small);

}  // namespace leaven::test
