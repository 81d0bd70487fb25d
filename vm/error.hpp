#pragma once

#include "formats/format.hpp"

namespace leaven::vm {

// The values are those of leaven_status.
enum class Status : uint8_t {
  Ok,
  BadArgument,
  BadBytecode,
  Unsupported,
  Unsatisfied,
  OverMemoryBudget,
  OverWorkBudget,
  OutOfMemory,
  Exhausted,
  Cancelled,
};

inline constexpr uint32_t kNoOffset = ~0U;

// A word or a number in a message. The VM formats them itself, since a game may have no printf.
struct Detail {
  const char* text = nullptr;
  uint64_t number = 0;
};

inline Detail word(const char* text) { return {text, 0}; }
inline Detail digits(uint64_t number) { return {nullptr, number}; }

// Keeps the first failure, so code may carry on harmlessly and check once.
struct Error {
  Status status = Status::Ok;
  uint32_t offset = kNoOffset;  // of the instruction at fault, in the unpacked payload
  char message[248] = {};

  [[nodiscard]] bool failed() const { return status != Status::Ok; }

  // Each % in the pattern takes the next detail. Always returns false.
  bool fail(Status reason, const char* pattern, Detail first = {}, Detail second = {}, Detail third = {});
};

}  // namespace leaven::vm
