#include "vm/error.hpp"

namespace leaven::vm {

bool Error::fail(Status reason, const char* pattern, Detail first, Detail second, Detail third) {
  if (failed()) return false;
  status = reason;
#if defined(LEAVEN_SMALL)  // with the arguments unread, link-time optimisation drops every other message
  pattern = "leaven_status %: a build without LEAVEN_SMALL says more";
  first = second = third = digits(static_cast<uint64_t>(reason));
#endif
  size_t length = 0;
  const auto put = [&](char c) {
    if (length + 1 < sizeof message) message[length++] = c;
  };
  for (; *pattern != 0; ++pattern) {
    if (*pattern != '%') {
      put(*pattern);
      continue;
    }
    if (first.text != nullptr) {
      for (uint32_t i = 0; i < kMaxNameLength && first.text[i] != 0; ++i) put(first.text[i]);
    } else {
      uint64_t place = 1;
      while (first.number / place >= 10) place *= 10;
      for (; place > 0; place /= 10) put(static_cast<char>('0' + first.number / place % 10));
    }
    first = second;
    second = third;
  }
  message[length] = 0;
  return false;
}

}  // namespace leaven::vm
