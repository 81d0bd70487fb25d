// Makes the large picture: small first, and then in full.
#pragma once

#include "tools/editor/model/catalog.hpp"
#include "tools/editor/model/painter.hpp"
#include "tools/editor/model/rehearsal.hpp"

#include <chrono>

namespace leaven::editor {

// The offset by which the compiler knows each step, by the step's key.
using StepOffsets = std::map<std::string, uint32_t>;

// What a recipe that compiles says of itself, and of the asset in hand.
struct Facts {
  struct Animation {
    std::string name;
    uint32_t frames = 1;
    float rate = 1;
    leaven_loop loop = LEAVEN_LOOP_REPEAT;
  };

  size_t bytes = 0;
  leaven_asset_info asset = {};  // without its name
  std::vector<std::string> outputs;
  std::vector<Animation> animations;
  std::map<std::string, compiler::Probe> probes;  // for each step that can be shown
};

struct View {
  enum class Kind : uint8_t { Output, Lit, Sphere, Mesh };

  Kind kind = Kind::Output;
  std::string output = "color";
  std::string step;    // is shown in their place, if it makes a picture
  uint32_t width = 0;  // 0 for the declared one
  Moment moment;
  float yaw = 0.6F;
  float pitch = 0.45F;

  bool operator==(const View&) const = default;
};

struct Preview {
  SharedImage image;
  SharedImage result;  // the asset itself, small, while a step is shown
  uint32_t full_width = 0;
  std::string step;
  bool orbits = false;
  bool finished = false;
  double milliseconds = 0;  // from the request to this picture
};

class Previewer {
 public:
  struct Request {
    Draft draft;
    uint64_t imports_changed = 0;  // a count
    StepOffsets steps;
    View view;
    Snapshot start;
    double crowd_time = 0;
  };

  // All that has not changed is left out.
  struct News {
    std::optional<std::vector<Problem>> problems;
    std::shared_ptr<const Catalog> catalog;
    std::optional<std::vector<std::filesystem::path>> files;
    std::shared_ptr<const Facts> facts;
    std::optional<std::vector<std::string>> dropped;
    std::optional<Preview> preview;
    std::shared_ptr<Rehearsal> rehearsal;
  };

  // The small picture is always finished, or a steady drag would show nothing.
  void run(const Request& request, const std::atomic<bool>& stale, const std::function<void(News)>& tell);

 private:
  bool compile(const Request& request, News& news);
  [[nodiscard]] std::vector<compiler::Probe> probes_for(const View& view) const;
  bool run_variant(const Draft& draft, View view);
  [[nodiscard]] Preview planned(const View& view) const;
  bool paint(const View& view, uint32_t width, Preview& preview);
  bool paint_result(Preview& preview);

  std::unique_ptr<Painter> painter_;  // made on the thread that uses it, whose priority its own threads then take
  std::shared_ptr<const Build> plain_;
  std::shared_ptr<const Build> staged_;
  std::shared_ptr<const Facts> facts_;
  std::chrono::steady_clock::time_point began_;
  uint64_t imports_changed_ = 0;
  std::optional<std::pair<Draft, Snapshot>> rehearsed_;
};

std::shared_ptr<const Facts> facts_of(const Build& plain, const StepOffsets& steps);

}  // namespace leaven::editor
