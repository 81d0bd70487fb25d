#include "tools/fit/shapes.hpp"

#include "tools/fit/collage.hpp"
#include "tools/fit/silhouette.hpp"

#include <fmt/format.h>

namespace leaven::fit {
namespace {

constexpr int kGridSide = 256;
constexpr size_t kBytesInFigure = 20;  // at most, as a rule
constexpr size_t kBytesInCorner = 4;
constexpr size_t kBytesForMirror = 150;
constexpr size_t kBytesForFades = 400;  // and for params; with fewer, figures do more
constexpr uint32_t kAllKinds = (1 << Figure::kKinds) - 1;

// In the order of the kinds. {0} is the grid's width.
constexpr std::pair<const char*, const char*> kHelpers[] = {
    {"panel",
     "\nfn panel(canvas, color, left, top, right, bottom, angle, round) {{\nmiddle = at((left + right) / 2, (top + "
     "bottom) / 2)\n"
     "canvas.fill({1}, within: rect((right - left) / {0}, (bottom - top) / {0}, middle.x, middle.y,\nround: round / "
     "{0}, angle: angle))\n}}\n"},
    {"oval",
     "\nfn oval(canvas, color, left, top, right, bottom, angle) {{\nmiddle = at((left + right) / 2, (top + bottom) / "
     "2)\n"
     "canvas.fill({1}, within: ellipse((right - left) / {0}, (bottom - top) / {0}, middle.x, middle.y, angle))\n}}\n"},
    {"wedge",
     "\nfn wedge(canvas, color, x1, y1, x2, y2, x3, y3) {{\ncanvas.fill({1}, within: path([at(x1, y1), at(x2, y2), "
     "at(x3, y3)]))\n}}\n"},
    {"strip",
     "\nfn strip(canvas, color, x1, y1, x2, y2, width) {{\ncanvas.fill({1}, within: path([at(x1, y1), at(x2, y2)], "
     "width "
     "/ {0}))\n}}\n"}};

// Whether its edge is sharp, as that of smoke or a glow is not.
bool has_silhouette(const Plane& alpha) {
  size_t solid = 0;
  size_t soft = 0;
  for (int y = 0; y < alpha.height; ++y) {
    for (int x = 0; x < alpha.width; ++x) {
      const bool at_edge = std::abs(alpha.wrapped(x + 1, y) - alpha.wrapped(x - 1, y)) +
                               std::abs(alpha.wrapped(x, y + 1) - alpha.wrapped(x, y - 1)) >
                           0.35F;
      solid += alpha(x, y) >= 0.5F ? 1 : 0;
      soft += alpha(x, y) > 0.1F && alpha(x, y) < 0.9F && !at_edge ? 1 : 0;
    }
  }
  return solid > 0 && 2 * soft < solid;
}

// The squared error that a mirror brings to one half, if that is little and leaves the silhouette as it is.
std::optional<float> loss_by_mirror(const Colors& colors) {
  constexpr float kMostOfVariance = 0.035F;
  constexpr float kMostOfSilhouette = 0.02F;
  const Color mean = mean_of(colors.values);
  Color sums = {};  // the loss, the variance, the solid pixels, and those whose image is not
  for (int y = 0; y < colors.height; ++y) {
    for (int x = 0; x < colors.width; ++x) {
      const Color own = colors(x, y);
      const Color other = colors(colors.width - 1 - x, y);
      const float solid = own[3] >= 0.5F ? 1 : 0;
      sums += Color{dot(own - other, own - other) / 4, dot(own - mean, own - mean), solid, other[3] < 0.5F ? solid : 0};
    }
  }
  const bool slight = sums[0] < kMostOfVariance * sums[1] && sums[3] <= kMostOfSilhouette * sums[2];
  return colors.width >= 8 && slight ? std::optional(sums[0] / 2) : std::nullopt;
}

class ShapesFit {
 public:
  ShapesFit(Studio& studio, Colors target, bool mirrored)
      : studio_(studio), budget_(studio.request.bytes), roomy_(budget_ >= kBytesForFades), mirrored_(mirrored) {
    const int width = target.width;
    const int height = target.height;
    if (mirrored_)
      target =
          raster_of(width, height, [&](int x, int y) { return (target(x, y) + target(target.width - 1 - x, y)) / 2; });
    const Plane alpha = along(target, Color{0, 0, 0, 1});
    const bool opaque = *std::min_element(alpha.values.begin(), alpha.values.end()) > 0.99F;

    // Numbers up to 127 take two bytes, with either sign.
    origin_ = {width > 127 ? width / 2 : 0, height > 127 ? height / 2 : 0};
    const int painted = mirrored_ ? width / 2 + 1 : width;
    if (!opaque && has_silhouette(alpha)) {
      if (roomy_) rim_ = rim_of(target);
      trace(raster_of(std::min(painted + rim_.width, width), height, std::cref(alpha)));
      if (loops_.empty()) rim_.width = 0;
    }
    Plane weights = raster_of(width, height, [&](int x, int) { return x < painted ? 1.0F : 0.0F; });
    for (size_t i = 0; i < alpha.values.size() && !loops_.empty(); ++i) {
      weights.values[i] *= rim_.width > 0 && rim_.cover.values[i] > 0 ? 0 : alpha.values[i] * alpha.values[i];
      target.values[i] = straight(target.values[i]);
      target.values[i][3] = 1;
    }
    collage_.emplace(studio, std::move(target), std::move(weights), opaque || !loops_.empty());
  }

  std::optional<Fitted> run() {
    constexpr int kRefinements = 2;
    studio_.request.say("placing shapes");
    fill_budget(0.8F);
    for (int pass = 0; pass < studio_.scaled(kRefinements) && !studio_.stopped(); ++pass) {
      collage_->refine(roomy_);
      fill_budget(1);
    }
    if (!trim()) return std::nullopt;
    const size_t figures = collage_->cutouts().size() - 1;
    return Fitted{written(),
                  fmt::format("{} {}shapes{}", figures, mirrored_ ? "mirrored " : "",
                              loops_.empty() ? "" : fmt::format(" in a silhouette of {} points", corner_count())),
                  (figures + (corner_count() + 2) / 3) * (mirrored_ ? 2 : 1)};
  }

  [[nodiscard]] float squared_error() const { return collage_->squared_error(); }

 private:
  void trace(const Plane& alpha) {
    constexpr size_t kBytesOfTracing = 130;
    const size_t corners =
        std::min((std::max(budget_, kBytesOfTracing) - kBytesOfTracing) / kBytesInCorner, 6 * affordable_figures());
    loops_ = trace_silhouette(alpha, corners / 3, corners * 3 / 4);
  }

  // Every shape is worked out at every pixel, and the recipe must stay within the runtime's usual budget of work.
  [[nodiscard]] size_t affordable_figures() const {
    constexpr double kWork = 1.6e11;
    constexpr double kWorkInFigure = 170;
    return static_cast<size_t>(std::min(kWork / kWorkInFigure / studio_.image.width / studio_.image.height, 600.0));
  }

  [[nodiscard]] size_t corner_count() const {
    size_t count = 0;
    for (const Loop& loop : loops_) count += loop.size();
    return count;
  }

  // Says whether it is then within the budget.
  bool trim() {
    for (size_t bytes = studio_.bytes_of(written()); bytes > budget_; bytes = studio_.bytes_of(written())) {
      if (collage_->cutouts().size() == 1 && !collage_->cutouts()[0].paint.faded_to) return false;
      collage_->cutouts().size() == 1 ? collage_->flatten_ground() : collage_->remove_last();
      if (collage_->cutouts().size() == 1 && studio_.stopped()) return studio_.affords(written());
    }
    return true;
  }

  // Each kind costs its function, so a small budget gets few.
  void fill_budget(float share) {
    const uint32_t kinds = budget_ >= 600 ? kAllKinds : (budget_ >= 300 ? 0b1101 : 0b0100);
    const size_t most = affordable_figures() - std::min(corner_count() / 8, affordable_figures());
    const auto allowed = static_cast<size_t>(share * static_cast<float>(budget_));
    for (size_t bytes = studio_.bytes_of(written()); bytes + kBytesInFigure / 2 < allowed;
         bytes = studio_.bytes_of(written())) {
      studio_.request.report(static_cast<float>(bytes) / static_cast<float>(budget_));
      for (size_t count = (allowed - bytes) / (2 * kBytesInFigure) + 1; count > 0; --count) {
        if (studio_.stopped() || collage_->cutouts().size() > most || !collage_->add(kinds, roomy_)) return;
      }
    }
    trim();
  }

  [[nodiscard]] std::string points_text(std::span<const int> numbers) const {
    std::vector<int> shifted;
    for (const int number : numbers) shifted.push_back(number - origin_[shifted.size() % 2]);
    return fmt::format("{}", fmt::join(shifted, ", "));
  }

  [[nodiscard]] std::string paint_text(const Paint& paint) const {
    return paint.faded_to ? fmt::format("fade({}, {}, {})", color_text(paint.color), color_text(*paint.faded_to),
                                        points_text(paint.fade))
                          : color_text(paint.color);
  }

  [[nodiscard]] std::string call_of(const Cutout& cutout) const {
    using Kind = Figure::Kind;
    const Figure& figure = cutout.figure;
    std::string numbers = points_text(std::span(figure.numbers).first(figure.kind == Kind::Wedge ? 6 : 4));
    if (figure.kind != Kind::Wedge)
      numbers += figure.kind == Kind::Strip ? fmt::format(", {}", figure.numbers[4])
                                            : fmt::format(", {}deg", 5 * figure.numbers[4]);
    if (figure.kind == Kind::Panel) numbers += fmt::format(", {}", figure.numbers[5]);
    return fmt::format(".{}({}, {})\n", kHelpers[static_cast<int>(figure.kind)].first, paint_text(cutout.paint),
                       numbers);
  }

  [[nodiscard]] std::string silhouette_lines() const {
    constexpr size_t kPointsInLine = 10;
    std::string sum;
    for (const Loop& loop : loops_) {
      sum += sum.empty() ? (twice_area_of(loop) > 0 ? "" : "0 - ") : (twice_area_of(loop) > 0 ? " + " : " - ");
      sum += "traced([";
      for (size_t i = 0; i < loop.size(); ++i)
        sum += fmt::format("{}{},", i % kPointsInLine == 0 ? '\n' : ' ', points_text(loop[i]));
      sum += "\n])";
    }
    return mirrored_ ? fmt::format("half = {}\nsilhouette = half.mirror()\n", sum)
                     : fmt::format("silhouette = {}\n", sum);
  }

  [[nodiscard]] std::string functions() const {
    const std::vector<Cutout>& cutouts = collage_->cutouts();
    const Box grid = collage_->canvas();
    const auto from_origin = [&](const char* name, size_t axis) {
      return origin_[axis] == 0 ? name : fmt::format("({} + {})", name, origin_[axis]);
    };
    std::string text;
    for (size_t kind = 0; kind < Figure::kKinds; ++kind) {
      if (std::any_of(cutouts.begin() + 1, cutouts.end(),
                      [&](const Cutout& each) { return static_cast<size_t>(each.figure.kind) == kind; }))
        text += fmt::format(fmt::runtime(kHelpers[kind].second), grid.right,
                            studio_.request.vary ? "color * (1 ~ shading)" : "color");
    }
    if (std::any_of(cutouts.begin(), cutouts.end(),
                    [](const Cutout& each) { return each.paint.faded_to.has_value(); })) {
      text +=
          "\nfn fade(from, to, x1, y1, x2, y2) {\nstart = at(x1, y1)\nway = at(x2, y2)\nacross = way.x - start.x\ndown "
          "= (way.y - start.y) * aspect\n"
          "mix(from, to, ((u - start.x) * across + (v - start.y) * aspect * down) / (across ^ 2 + down ^ 2))\n}\n";
    }
    if (!loops_.empty())
      text +=
          "\nfn traced(numbers) { path(repeat numbers.length() / 2 as i { at(numbers[2 * i], numbers[2 * i + 1]) }) "
          "}\n";
    const std::string params = !studio_.request.vary
                                   ? (roomy_ ? "param hue = 0deg in -180deg..180deg\n" : "")
                                   : "param hue = -20deg..20deg in -180deg..180deg\nparam shading = 0.08 in 0..1  // "
                                     "how much each shape's colour varies\nparam wiggle = 0.02 in 0..0.2\n";
    if (text.empty()) return params + "\n";
    return fmt::format(
        "{}\n// Places are on a grid of {}x{}, with its origin at {}, {}.\nfn at(x, y) {{ [{} / {}, {} / {}] }}\n{}\n",
        params, grid.right, grid.bottom, origin_[0], origin_[1], from_origin("x", 0), grid.right, from_origin("y", 1),
        grid.bottom, text);
  }

  [[nodiscard]] Recipe written() const {
    constexpr const char* kGroups[] = {"masses", "details", "accents"};
    const std::vector<Cutout>& cutouts = collage_->cutouts();
    std::string last = "ground";
    std::string lines = fmt::format("\nground = {}\n", paint_text(cutouts[0].paint));
    for (size_t i = 1; i < cutouts.size(); ++i) {
      const char* group =
          kGroups[(i - 1) * std::size(kGroups) / std::max<size_t>(cutouts.size() - 1, 3 * std::size(kGroups))];
      if (last != group) lines += fmt::format("{} = {}\n", group, std::exchange(last, group));
      lines += call_of(cutouts[i]);
    }
    if (mirrored_) last += ".mirror()";
    if (!loops_.empty()) lines += silhouette_lines();
    if (rim_.width > 0) {
      lines += fmt::format("inked = {}.fill({}, within: silhouette.grow(-{} / {}))\n", color_text(rim_.ink), last,
                           rim_.width, collage_->canvas().right);
      last = "inked";
    }
    if (!loops_.empty()) last = fmt::format("fill({}, within: silhouette)", last);
    if (studio_.request.vary) last += ".warp(amount: wiggle, cells: 3, octaves: 1)";
    if (studio_.request.vary || roomy_) last += ".hsl(hue: hue)";
    return {studio_.asset("sprite", fmt::format("{}\nout color = {}\n", lines, last), functions())};
  }

  Studio& studio_;
  size_t budget_;
  bool roomy_;
  bool mirrored_;
  std::array<int, 2> origin_ = {};
  std::vector<Loop> loops_;
  Rim rim_;
  std::optional<Collage> collage_;
};

}  // namespace

// A mirror doubles the figures, and stays if what it loses is less than what they miss anyway.
std::optional<Fitted> fit_shapes(Studio& studio) {
  const auto [width, height] = size_within(studio.image, kGridSide);
  const Colors target = resized(studio.image, width, height);
  if (const std::optional<float> loss = loss_by_mirror(target); loss && studio.request.bytes >= kBytesForMirror) {
    ShapesFit half(studio, target, true);
    std::optional<Fitted> fitted = half.run();
    if (fitted && (*loss <= half.squared_error() || studio.stopped())) return fitted;
  }
  return ShapesFit(studio, target, false).run();
}

}  // namespace leaven::fit
