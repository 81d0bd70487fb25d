#pragma once

#include "tools/preview/vector.hpp"

#include <vector>

namespace leaven::preview {

// A raster that wraps.
template <class Value>
struct Grid {
  Grid(int columns, int rows) : width(columns), height(rows), values(static_cast<size_t>(columns) * rows) {}

  Value& at(int x, int y) { return values[static_cast<size_t>(y) * width + x]; }
  [[nodiscard]] const Value& at(int x, int y) const { return values[static_cast<size_t>(y) * width + x]; }
  [[nodiscard]] const Value& wrapped(int x, int y) const { return at(wrap(x, width), wrap(y, height)); }

  // Bilinear, with 0 to 1 across and down the grid.
  [[nodiscard]] Value sample(float u, float v) const {
    const Between x = between(u, width);
    const Between y = between(v, height);
    return mix(mix(at(x.first, y.first), at(x.second, y.first), x.amount),
               mix(at(x.first, y.second), at(x.second, y.second), x.amount), y.amount);
  }

  [[nodiscard]] Grid halved() const {
    Grid half(std::max(1, width / 2), std::max(1, height / 2));
    for (int y = 0; y < half.height; ++y) {
      for (int x = 0; x < half.width; ++x) half.at(x, y) = sample((x + 0.5F) / half.width, (y + 0.5F) / half.height);
    }
    return half;
  }

  int width;
  int height;
  std::vector<Value> values;

 private:
  struct Between {
    int first;
    int second;
    float amount;
  };

  static int wrap(int index, int size) { return index >= 0 && index < size ? index : (index % size + size) % size; }

  // Truncation stands in for floor(), which is a call on the baseline processor.
  static Between between(float position, int size) {
    const float inside = position - static_cast<float>(static_cast<int>(position) - (position < 0 ? 1 : 0));
    const float shifted = inside * static_cast<float>(size) + 0.5F;
    const int next = static_cast<int>(shifted);
    return {(next == 0 ? size : next) - 1, next == size ? 0 : next, shifted - static_cast<float>(next)};
  }
};

}  // namespace leaven::preview
