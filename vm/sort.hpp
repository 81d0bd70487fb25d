#pragma once

#include "vm/memory.hpp"

#include <algorithm>

namespace leaven::vm {

// A heap sort is a tenth the code of std::sort. It is not stable, so keys must be unique to sort alike everywhere.
template <class T>
void sort(Array<T>& keys) {
  std::make_heap(keys.begin(), keys.end());
  std::sort_heap(keys.begin(), keys.end());
}

}  // namespace leaven::vm
