#include "vm/kernels/patchwork.hpp"

#include <cstring>

namespace leaven::vm {
namespace {

using quilting::Axis;
using quilting::wrapped;

class Sewing {
 public:
  Sewing(const Step& step, const Batch& batch)
      : donor_(*step.planes), table_(batch.tables.numbers + step.settings.data), soft_(step.settings.real[0]) {
    std::memcpy(&work_, table_, sizeof work_);
  }

  void line(int32_t left, int32_t y, int32_t count, float* out) const {
    const Axis& down = work_.grid.axes[1];
    const int32_t grain = work_.grain;
    const int32_t row = down.index_at(y / grain);
    const int32_t depth = y - down.start(row) * grain;
    line_of_row(row, depth, left, count, out);
    if (depth >= down.band() * grain) return;
    float above[kBatchWidth];
    line_of_row(down.before(row), depth + down.cell(down.before(row)) * grain, left, count, above);
    const float* cuts = table_ + work_.cut_across(row);
    const int32_t band = down.band();
    for (int32_t x = 0; x < count; ++x)
      out[x] = joined(above[x], out[x], depth, cuts[grain == 1 ? left + x : (left + x) / grain], band);
  }

 private:
  // The fade stays inside the band.
  [[nodiscard]] float joined(float earlier, float later, int32_t depth, float cut, int32_t band) const {
    const auto grain = static_cast<float>(work_.grain);
    const float from = std::max(cut * grain - soft_, 0.0F);
    const float to = std::min(cut * grain + soft_, static_cast<float>(band) * grain);
    const float at = static_cast<float>(depth) + 0.5F;
    if (at <= from || at >= to) return at <= from ? earlier : later;
    return earlier + (later - earlier) * ((at - from) / (to - from));
  }

  void read_patch(int32_t column, int32_t row, int32_t x, int32_t y, int32_t count, float* out) const {
    const float* origin = table_ + Patchwork::origin(work_.grid.patch_at(column, row));
    const float* from =
        donor_.data +
        ptrdiff_t{wrapped(static_cast<int32_t>(origin[1]) * work_.grain + y, donor_.height)} * donor_.stride;
    for (x += static_cast<int32_t>(origin[0]) * work_.grain; count > 0;) {
      x = wrapped(x, donor_.width);
      const int32_t run = std::min(count, donor_.width - x);
      std::memcpy(out, from + x, run * sizeof(float));
      out += run;
      x += run;
      count -= run;
    }
  }

  void line_of_row(int32_t row, int32_t y, int32_t left, int32_t count, float* out) const {
    const Axis& across = work_.grid.axes[0];
    const int32_t grain = work_.grain;
    const int32_t band = across.band();
    for (int32_t column = across.index_at(left / grain); count > 0; ++column) {
      const int32_t depth = left - across.start(column) * grain;
      const int32_t run = std::min(count, across.start(column + 1) * grain - left);
      read_patch(column, row, depth, y, run, out);
      if (const int32_t shared = std::min(run, band * grain - depth); shared > 0) {
        float earlier[kBatchWidth];
        read_patch(across.before(column), row, depth + across.cell(across.before(column)) * grain, y, shared, earlier);
        const float cut = table_[work_.cut_down(column, row) + y / grain];
        for (int32_t x = 0; x < shared; ++x) out[x] = joined(earlier[x], out[x], depth + x, cut, band);
      }
      out += run;
      left += run;
      count -= run;
    }
  }

  Plane donor_;
  const float* table_;
  float soft_;
  Patchwork work_ = {};
};

}  // namespace

void run_patchwork(const Step& step, const Batch& batch) {
  const Sewing sewing(step, batch);
  float* out = batch.frame + step.out[0];
  std::fill_n(out, kBatchLanes, 0.0F);
  for (int32_t y = batch.y; y < std::min(batch.y + kBatchHeight, batch.domain.height); ++y, out += kBatchWidth)
    sewing.line(batch.x, y, std::min(kBatchWidth, batch.domain.width - batch.x), out);
}

}  // namespace leaven::vm
