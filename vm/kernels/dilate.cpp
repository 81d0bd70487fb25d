// The greatest value in a disc. The disc is a row of upright spans that grow toward its middle, so one running
// maximum down the columns serves them all. A span's fractional end counts in part, which keeps edges smooth.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"
#include "vm/kernels/neighbours.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr float kLargest = 1e30F;

class Spans {
 public:
  Spans(const Plane& source, int y, bool bounded, float* scratch)
      : source_(source),
        y_(y),
        bounded_(bounded),
        inner_(scratch),
        outer_(scratch + line_floats(source.width)),
        laps_(outer_ + line_floats(source.width)) {
    for (int x = 0; x < source.width; x += kLanes) store(outer_ + x, read(y, x));
    grow();
  }

  // Three laps of the row, with the greatest value within `reach` rows at each pixel. `reach` may only grow.
  const float* within(float reach) {
    while (static_cast<float>(rows_) <= reach) grow();
    const float share = reach - static_cast<float>(rows_ - 1);
    const int width = source_.width;
    for (int x = 0; x < width; x += kLanes)
      store(laps_ + x, load(inner_ + x) + (load(outer_ + x) - load(inner_ + x)) * share);
    for (ptrdiff_t lap = 1; lap < 3; ++lap) std::memcpy(laps_ + lap * width, laps_, sizeof(float) * width);
    if (bounded_) extend(laps_ + width, width);
    return laps_ + width;
  }

 private:
  // As far as a disc can reach, which is just over half the width.
  static void extend(float* row, int width) {
    for (int i = 0; i <= width / 2; ++i) {
      row[-1 - i] = row[0];
      row[width + i] = row[width - 1];
    }
  }

  [[nodiscard]] F read(int y, int x) const { return clamp(load(row_in(source_, y) + x), -kLargest, kLargest); }

  void grow() {
    ++rows_;
    const int height = source_.height;
    const int above = bounded_ && rows_ > y_ ? 0 : (y_ - rows_ % height + height) % height;
    const int below = bounded_ && y_ + rows_ >= height ? height - 1 : (y_ + rows_) % height;
    float* grown = inner_;
    inner_ = outer_;
    outer_ = grown;
    for (int x = 0; x < source_.width; x += kLanes)
      store(grown + x, max(max(read(above, x), read(below, x)), load(inner_ + x)));
  }

  Plane source_;
  int y_;
  bool bounded_;
  int rows_ = 0;  // that `outer_` reaches; `inner_` reaches one fewer
  float* inner_;
  float* outer_;
  float* laps_;
};

}  // namespace

void sweep_dilate(const Sweep& sweep) {
  const Plane& source = sweep.planes[0];
  const auto width = static_cast<float>(source.width);
  const auto height = static_cast<float>(source.height);
  const float radius = sweep.settings.real[0] * width;
  const float rows_a_column = height / (width * sweep.domain.aspect);
  const auto whole = static_cast<int>(radius);
  for (int y = sweep.first; y < sweep.first + kStripLanes && y < source.height; ++y) {
    Spans spans(source, y, sweep.bounded, sweep.scratch);
    float* out = row_in(sweep.planes[1], y);
    const float* tips = spans.within(0);
    for (int x = 0; x < source.width; x += kLanes) {
      const F inner = max(load(tips + x - whole), load(tips + x + whole));
      const F outer = max(load(tips + x - whole - 1), load(tips + x + whole + 1));
      store(out + x, inner + (outer - inner) * (radius - static_cast<float>(whole)));
    }
    for (int across = whole; across >= 0; --across) {
      const float reach = sqrt(radius * radius - static_cast<float>(across * across)) * rows_a_column;
      const float* span = spans.within(min(reach, height));
      for (int x = 0; x < source.width; x += kLanes) {
        store(out + x, max(max(load(span + x - across), load(span + x + across)), load(out + x)));
      }
    }
  }
}

}  // namespace leaven::vm::LEAVEN_SIMD
