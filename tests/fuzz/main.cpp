#include "tests/fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  leaven::fuzz::LEAVEN_FUZZ_TARGET({data, size});
  return 0;
}
