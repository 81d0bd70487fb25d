// The editor's preview: from a slider's change to the first picture, and what a thousand changes leave in memory.
#include "bench/harness.hpp"
#include "tools/editor/model/control_edits.hpp"
#include "tools/editor/model/samples.hpp"
#include "tools/editor/model/session.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <semaphore>

namespace leaven::bench {
namespace {

constexpr uint32_t kPreviewWidth = 256;

void add_sliders(const std::vector<editor::Control>& controls, std::vector<editor::Control>& sliders) {
  for (const editor::Control& control : controls) {
    const bool real = control.kind == editor::Control::Kind::Number && !control.parameter.whole();
    if (real && control.given && control.number != 0) sliders.push_back(control);
    add_sliders(control.children, sliders);
  }
}

// Each text has one slider moved a little, in an order that visits all the steps evenly.
class Tweaks {
 public:
  explicit Tweaks(std::string_view text) : steps_(std::string(text)) {
    for (const editor::Step* step : steps_.asset("")->children) add_sliders(controls_of(steps_, {}, *step), sliders_);
  }

  [[nodiscard]] const std::string& asset() const { return steps_.asset("")->title; }

  std::string next() {
    constexpr size_t kPrime = 7919;
    const editor::Control& slider = sliders_[++count_ * kPrime % sliders_.size()];
    const double number = slider.number * (0.99 - 0.0001 * static_cast<double>(count_ % 100));
    return editor::applied(steps_.text(), with_number(steps_.text(), slider, number));
  }

 private:
  editor::Steps steps_;
  std::vector<editor::Control> sliders_;
  size_t count_ = 0;
};

class Editing {
 public:
  explicit Editing(std::string_view text)
      : tweaks_(text), session_({"", std::string(text)}, [this] { news_.release(); }) {
    session_.view.width = kPreviewWidth;
    session_.finish();
  }

  void change() {
    const editor::SharedImage before = session_.preview().image;
    session_.document().set_text(tweaks_.next());
    for (session_.update(); session_.preview().image == before && session_.busy(); session_.update())
      news_.try_acquire_for(std::chrono::milliseconds(1));
  }

  void finish() { session_.finish(); }

 private:
  Tweaks tweaks_;
  std::counting_semaphore<> news_{0};
  editor::Session session_;
};

// The same compilation and pixels through the C API, on as many threads.
void preview_from_scratch(State& state, std::string_view text) {
  Tweaks tweaks(text);
  const Pool pool(std::thread::hardware_concurrency());
  Context context({.jobs = pool.jobs()});
  std::vector<uint8_t> pixels(size_t{4} * kPreviewWidth * kPreviewWidth);
  while (state.KeepRunning()) {
    const editor::Build build({"", tweaks.next(), tweaks.asset()});
    if (!build.ok()) continue;
    const leaven_target target = {build.main_output(), LEAVEN_FORMAT_RGBA8, pixels.data()};
    context.expand(build.pack(), {build.request().asset, 1, kPreviewWidth, kPreviewWidth, &target, 1});
  }
}

double allocated_mib() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

void edit_a_thousand_times(State& state, std::string_view text) {
  Editing editing(text);
  std::string label = "MiB after each 250 edits:";
  while (state.KeepRunning()) {
    for (int edit = 1; edit <= 1000; ++edit) {
      editing.change();
      if (edit % 250 != 0) continue;
      editing.finish();
      label += fmt::format(" {:.1f}", allocated_mib());
    }
  }
  state.SetLabel(label);
  state.counters["area"] = 1000;
}

}  // namespace

void add_editing_benchmarks(Comparisons& comparisons) {
  for (const editor::Sample& sample : editor::samples()) {
    if (sample.group != "materials") continue;
    const std::string name = fmt::format("editor/{}", sample.name);
    add(name + "/session", [&sample](State& state) {
      Editing editing(sample.text);
      while (state.KeepRunning()) editing.change();
    });
    add(name + "/scratch", [&sample](State& state) { preview_from_scratch(state, sample.text); });
    comparisons.push_back({fmt::format("{} at 256, against no reuse", sample.name), name + "/session",
                           name + "/scratch", 0, "the edits"});
    if (sample.name != "bricks") continue;
    add(name + "/thousand", [&sample](State& state) { edit_a_thousand_times(state, sample.text); });
    comparisons.push_back({"one of 1,000 edits of bricks", name + "/thousand", name + "/scratch"});
  }
}

}  // namespace leaven::bench
