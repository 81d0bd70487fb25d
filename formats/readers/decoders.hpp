// The parts of read_image. They throw a Failure with only the cause, and read_image adds the file's name.
#pragma once

#include "formats/files/png_writer.hpp"

#include <csetjmp>
#include <string_view>

namespace leaven::readers {

Picture decode_png(std::string_view bytes);
Picture decode_jpeg(std::string_view bytes);

// Refuses a picture that is too large. A header can claim any size, so this comes before any allocation.
void check_size(uint32_t width, uint32_t height, uint32_t channels, uint32_t depth);

// Both libraries leave an error by longjmp, which runs no destructors, so `calls` must own nothing.
template <class Calls>
bool completes(std::jmp_buf& escape, const Calls& calls) {
  if (setjmp(escape) != 0) return false;
  calls();
  return true;
}

}  // namespace leaven::readers
