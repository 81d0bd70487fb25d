#include "vm/raster/resample.hpp"

#include "vm/kernels/kernels.hpp"

#include <initializer_list>

namespace leaven::vm {
namespace {

constexpr uint32_t kUnvisited = kNone;

// whole: a fixed width and height, and whether it keeps the aspect. Without them, real: how much smaller than the
// consumer's domain.
Domain source_domain(const Settings& settings, const Domain& domain) {
  if (settings.whole[2] != 0) return canvas(settings.whole[0], settings.whole[1]);
  if (settings.whole[0] != 0) return {settings.whole[0], settings.whole[1], domain.aspect};
  const auto shrunk = [](int32_t size, float by) {
    const auto pixels = static_cast<int32_t>(static_cast<float>(size) / by + 0.5F);
    return pixels < 1 ? 1 : (pixels > int32_t{kMaxSide} ? int32_t{kMaxSide} : pixels);
  };
  return {shrunk(domain.width, settings.real[0]), shrunk(domain.height, settings.real[1]), domain.aspect};
}

// A whole multiple of the consumer's domain is one of samples.
Domain resized_domain(const Settings& settings, const Domain& domain) {
  constexpr int32_t kMostSamples = 16;
  Domain source = source_domain(settings, domain);
  const int32_t times = source.width / domain.width;
  const bool multiple = source.width == times * domain.width && source.height == times * domain.height;
  const int32_t samples = times * (domain.samples == 0 ? 1 : domain.samples);
  if (settings.whole[0] == 0 && multiple && samples > 1 && samples <= kMostSamples) source.samples = samples;
  return source;
}

uint64_t resize_taps(const Settings& settings, const Domain& domain) {
  const Domain source = source_domain(settings, domain);
  return uint64_t{16} * (source.width / domain.width + 2) * (source.height / domain.height + 2);
}

const Kernel kBilinear = {.role = Role::Gather,
                          .inputs = 3,
                          .traits = kMovable | kPeriodic,
                          .cost = 60,
                          .run = LEAVEN_WIDE_SIMD(run_bilinear),
                          .source_domain = source_domain};
const Kernel kNearest = {.role = Role::Gather,
                         .inputs = 3,
                         .traits = kMovable | kPeriodic | kBlocky,
                         .cost = 30,
                         .run = LEAVEN_PER_SIMD(run_nearest),
                         .source_domain = source_domain};
const Kernel kResize = {.role = Role::Gather,
                        .inputs = 1,
                        .traits = kResizes,
                        .cost = 60,
                        .run = LEAVEN_PER_SIMD(run_resize),
                        .source_domain = resized_domain,
                        .extra_cost = resize_taps};
const Kernel kAverage = {.role = Role::Gather,
                         .inputs = 1,
                         .traits = kAverages,
                         .cost = 60,
                         .run = LEAVEN_PER_SIMD(run_resize),
                         .source_domain = resized_domain};

const Kernel kAsPixels = {.role = Role::Positional, .inputs = 1, .run = LEAVEN_WIDE_SIMD(run_copy)};
const Kernel kAsBoundedPixels = {
    .role = Role::Positional, .inputs = 1, .traits = kBounded, .run = LEAVEN_WIDE_SIMD(run_copy)};

const Kernel kColumns = {.role = Role::OfDomain,
                         .of_domain = [](const Domain& domain) { return static_cast<float>(domain.width); }};
const Kernel kRows = {.role = Role::OfDomain,
                      .of_domain = [](const Domain& domain) { return static_cast<float>(domain.height); }};

// In whole[3] of a kNearest: it is the output of a crisp asset.
constexpr int32_t kCrispOutput = 1;

bool is_crisp_output(Scalar channel) {
  return channel.varies() && channel.node().kernel == &kNearest && channel.node().settings.whole[3] == kCrispOutput;
}

bool is_crisp_output(const Color& color, const OwnSize& size) {
  bool found = false;
  for (const Scalar channel : {color.rgb[0], color.rgb[1], color.rgb[2], color.alpha}) {
    if (!channel.varies()) continue;
    found = is_crisp_output(channel) && channel.node().settings.whole[0] == static_cast<int32_t>(size.width);
    if (!found) break;
  }
  return found;
}

Scalar nearest_pixel(Graph& graph, const Settings& settings, Scalar source) {
  const Scalar u = make_node(graph, kernel::u);
  return make_node(graph, kNearest, settings, source, u, make_node(graph, kernel::v));
}

// How far a coordinate lies inside the canvas. One that is known to stay there has no edge, and so no seam.
Scalar inside_canvas(Scalar coordinate) {
  const bool stays = !coordinate.varies() || (coordinate.node().kernel->traits & kUnitRange) != 0;
  const Scalar inside = min(coordinate, 1 - coordinate);
  if (!stays) return inside;
  return coordinate.varies() ? 1 : select(less(inside, 0), inside, 1);
}

struct Slope {
  float per_u = 0;
  float per_v = 0;
};

Slope slope_of(const Graph& graph, Term term, int depth) {
  if (term.constant() || depth == 0) return {};
  const Node& node = graph[term.node()];
  const auto input = [&](int i, float factor) {
    const Slope slope = slope_of(graph, node.in[i], depth - 1);
    return Slope{slope.per_u * factor, slope.per_v * factor};
  };
  if (node.kernel == &kernel::u) return {1, 0};
  if (node.kernel == &kernel::v) return {0, 1};
  if (node.kernel == &kernel::fract || node.kernel == &kernel::repeating) return input(0, 1);
  if (node.kernel == &kernel::multiply) return input(0, node.in[1].value);
  if (node.kernel == &kernel::divide) return input(0, (1 / Scalar(node.in[1].value)).number());
  const bool scaled = node.kernel == &kernel::scale_add;
  if (!scaled && node.kernel != &kernel::add && node.kernel != &kernel::subtract) return {};
  const Slope a = input(0, scaled ? node.in[1].value : 1);
  const Slope b = input(scaled ? 2 : 1, node.kernel == &kernel::subtract ? -1 : 1);
  return {a.per_u + b.per_u, a.per_v + b.per_v};
}

float limited_shrink(Scalar shrink) { return clamp(shrink, 1, float{kMaxSide}).number(); }

}  // namespace

float steepness(Scalar coordinate) {
  constexpr int kDepth = 8;
  if (coordinate.constant()) return 1;
  const Slope slope = slope_of(*coordinate.graph, coordinate.term, kDepth);
  return limited_shrink(hypot(slope.per_u, slope.per_v));
}

Resampler::Resampler(Graph& graph, Vector at, Vector shrink, bool nearest)
    : graph_(graph),
      at_(at),
      shrink_(shrink),
      settings_{0, {}, {nearest ? 1 : limited_shrink(shrink.x), nearest ? 1 : limited_shrink(shrink.y)}},
      nearest_(nearest),
      pixel_scale_(clamp(max(shrink.x, shrink.y), 1.0F / kMaxSide, float{kMaxSide})),
      moved_(graph.heap()),
      pending_(graph.heap()) {}

Resampler::Resampler(Graph& graph, Vector at, Scalar key, const Domain& size) : Resampler(graph, at, {1, 1}, false) {
  key_ = key;
  settings_ = {0, {size.width, size.height, 1}, {1, 1}};
}

void Resampler::snap_to_pixels() {
  const auto snapped = [this](Scalar coordinate, const Kernel& side) {
    constexpr float kTieBreak = 1.0F / 128;  // or a move by half a pixel would round both ways
    const Scalar pixels = make_node(graph_, side);
    return (floor(coordinate * pixels + kTieBreak) + 0.5F) / pixels;
  };
  at_ = {snapped(at_.x, kColumns), snapped(at_.y, kRows)};
  settings_ = {0, {}, {1, 1}};
  nearest_ = snapped_ = true;
  pixel_scale_ = 1;
}

bool Resampler::stays_put(Term source) const {
  const Kernel& kernel = *graph_[source.node()].kernel;
  const bool formula =
      kernel.role == Role::Pointwise || kernel.role == Role::OfDomain || (kernel.traits & kMovable) != 0;
  return !key_.constant() && !formula;
}

Term Resampler::whole_pixel(Term source) {
  return make_node(graph_, kNearest, settings_, {&graph_, source}, at_.x, at_.y).term;
}

bool Resampler::can_move(Scalar source) const {
  return !source.varies() || (source.node().movable && (!nearest_ || snapped_ || source.node().blocky));
}

// How much of each pixel reads from within the canvas.
Scalar Resampler::on_canvas() const {
  const auto along = [this](Scalar coordinate, const Kernel& side, Scalar shrink) -> Scalar {
    constexpr float kSteepness = 1.004F;  // over 1, so that rounding leaves the outermost pixels whole
    const Scalar inside = inside_canvas(coordinate);
    if (inside.is(1)) return 1;
    if (nearest_) return less(0, inside);
    return saturate(inside * (make_node(graph_, side) * kSteepness / max(shrink, 1.0F / kMaxSide)) + 0.5F);
  };
  const Scalar across = along(at_.x, kColumns, shrink_.x);
  return across * along(at_.y, kRows, shrink_.y);
}

// Every channel is stored, even a formula, so that all of them end together.
Color Resampler::read_cut(const Color& color) {
  const auto stored = [this](Scalar channel) { return channel.varies() ? read_stored(channel) : channel; };
  Color result = nearest_ ? map_rgb(color, stored) : filter_weighted(color, stored);
  const Scalar cover = on_canvas();
  result = map_rgb(result, [&](Scalar channel) { return channel.varies() ? select(cover, channel, 0) : channel; });
  result.alpha = stored(color.alpha) * cover;
  return result;
}

Color Resampler::read(const Color& color) {
  if (color.grey && is_cut(color.rgb[0])) return Color::of(read(color.rgb[0]));
  if (is_cut(color.rgb[0]) || is_cut(color.rgb[1]) || is_cut(color.rgb[2]) || is_cut(color.alpha))
    return read_cut(color);
  const auto one = [this](Scalar channel) { return read(channel); };
  const bool exact =
      can_move(color.rgb[0]) && can_move(color.rgb[1]) && can_move(color.rgb[2]) && can_move(color.alpha);

  // An endless paint has its colour under the clear pixels too, so its shape can stay exact.
  if (!exact && !nearest_ && !color.bounded()) return filter_weighted(color, one);
  Color result = map_rgb(color, one);
  result.alpha = read(color.alpha);
  return result;
}

Scalar Resampler::read(Scalar source) {
  if (!source.constant() && !key_.constant())
    return {&graph_, stays_put(source.term) ? whole_pixel(source.term) : moved(source.term)};
  if (!source.varies()) return source;
  if (can_move(source)) return {&graph_, moved(source.term)};
  const Scalar stored = read_stored(source);
  return is_cut(source) ? stored * on_canvas() : stored;
}

Scalar Resampler::read_border(Scalar border) {
  const Scalar shrink = max(shrink_.x, shrink_.y);
  if (!is_cut(border)) return read(border) / shrink;
  const Scalar across = min(inside_canvas(at_.x), 0);
  const Scalar down = min(inside_canvas(at_.y), 0);
  const Scalar beyond = hypot(across, down * make_node(graph_, kernel::aspect));
  const Scalar x = saturate(at_.x);
  Resampler at_edge(graph_, {x, saturate(at_.y)}, shrink_, nearest_);
  return (at_edge.read_stored(border) - beyond) / shrink;
}

Scalar Resampler::read_stored(Scalar source) {
  const bool label = (source.node().kernel->labels >> source.term.output() & 1) != 0;
  if (!nearest_ && !label) return make_node(graph_, kBilinear, settings_, source, at_.x, at_.y);

  // Whole pixels of something with a size of its own are its own pixels. stretch() divides by alpha last.
  const bool weighted = source.node().kernel == &kernel::divide;
  const Node node = source.node();
  const auto own_pixels = [&](Term term) -> Scalar {
    if (term.constant() || graph_[term.node()].kernel != &kResize) return {};
    const Node resized = graph_[term.node()];
    return make_node(graph_, kNearest, resized.settings, {&graph_, resized.in[0]}, at_.x, at_.y);
  };
  const Scalar value = own_pixels(weighted ? node.in[0] : source.term);
  const Scalar alpha = weighted ? own_pixels(node.in[1]) : 1;
  if (!value.constant() && !alpha.is(0)) return value / alpha;
  return {&graph_, whole_pixel(source.term)};
}

// With a stack of its own, since a formula may be deeper than the machine's.
Term Resampler::moved(Term source) {
  if (moved_.size() <= source.node()) {
    graph_.add_effort((source.node() - moved_.size()) / 16);
    if (!moved_.extend(source.node() + 1 - moved_.size(), {kUnvisited, 0})) return {};
  }
  for (bool room = pending_.push(source.node()); room && pending_.size() > 0;) {
    const uint32_t index = pending_.back();
    const Node node = graph_[index];
    const uint32_t waiting = pending_.size();
    for (int i = node.kernel->role == Role::Gather ? 1 : 0; i < node.kernel->inputs && room; ++i) {
      const Term input = node.in[i];
      if (!input.constant() && moved_[input.node()].ref == kUnvisited && !stays_put(input))
        room = pending_.push(input.node());
    }
    if (!room || pending_.size() > waiting) continue;
    if (moved_[index].ref == kUnvisited) moved_[index] = rebuilt(node);
    pending_.truncate(waiting - 1);
  }
  if (graph_.heap().error.failed()) return {};
  return in_place_of(graph_, source, moved_[source.node()]).term;
}

Term Resampler::rebuilt(const Node& node) {
  if (node.kernel == &kernel::u || node.kernel == &kernel::v) {
    const Scalar at = node.kernel == &kernel::u ? at_.x : at_.y;
    return (node.bounded ? at : fract(at)).term;
  }
  if (node.kernel == &kernel::instance && !key_.constant()) return key_.term;
  if (node.kernel == &kernel::pixel) {
    if (!pixel_.is(0)) return pixel_.term;
    if (!key_.constant()) return {0, 1 / static_cast<float>(settings_.whole[0])};
    return (make_node(graph_, kernel::pixel) * pixel_scale_).term;
  }
  if (node.kernel == &kColumns || node.kernel == &kRows) {
    if (!key_.constant()) return {0, static_cast<float>(settings_.whole[node.kernel == &kRows ? 1 : 0])};
    return (make_node(graph_, *node.kernel) / pixel_scale_).term;
  }
  return rebuilt_from_inputs(node);
}

// The node's inputs have been rebuilt already.
Term Resampler::rebuilt_from_inputs(Node node) {
  const bool gathers = node.kernel->role == Role::Gather;
  for (int i = gathers ? 1 : 0; i < node.kernel->inputs; ++i) {
    Term& input = node.in[i];
    if (input.constant()) continue;
    if (stays_put(input)) {
      input = whole_pixel(input);
      continue;
    }
    const Kernel* from = graph_[input.node()].kernel;
    const bool unwrapped = (node.kernel->traits & kPeriodic) != 0 && (from == &kernel::u || from == &kernel::v);
    const Scalar wrapped = in_place_of(graph_, input, moved_[input.node()]);
    input = unwrapped ? (from == &kernel::u ? at_.x : at_.y).term : wrapped.term;
  }
  if (gathers && !key_.constant() && node.settings.whole[0] == 0) {  // the points' own domain is no size for a source
    const Domain source = source_domain(node.settings, source_domain(settings_, {}));
    node.settings = {0, {source.width, source.height}};
  } else if (node.kernel == &kBilinear) {
    for (int axis = 0; axis < 2; ++axis)
      node.settings.real[axis] = limited_shrink(node.settings.real[axis] * settings_.real[axis]);
  }
  if (node.kernel->role != Role::Pointwise) return graph_.add(node);
  return pointwise(*node.kernel, {&graph_, node.in[0]}, {&graph_, node.in[1]}, {&graph_, node.in[2]}).term;
}

Scalar with_pixel(Graph& graph, Scalar source, Scalar pixel) {
  Resampler resampler(graph, {}, {1, 1}, false);
  resampler.pixel_ = pixel;
  return {&graph, resampler.moved(source.term)};
}

OwnSize own_size_of(Graph& graph, const Color& color, bool& whole_pixels) {
  enum Reach : uint8_t { kUnreached, kInner, kOutermost };
  Array<Reach> reached(graph.heap());
  if (!reached.assign(graph.size(), kUnreached)) return {};
  graph.add_effort(graph.size() / 16);
  for (const Scalar channel : {color.rgb[0], color.rgb[1], color.rgb[2], color.alpha}) {
    if (!channel.constant()) reached[channel.term.node()] = kOutermost;
  }
  for (uint32_t index = graph.size(); index-- > 0;) {
    const Node& node = graph[index];
    if (reached[index] == kUnreached || node.kernel->role == Role::Shelf) continue;
    const int32_t* size = node.settings.whole;
    if ((node.kernel == &kResize || node.kernel == &kNearest) && size[0] != 0) {
      if (size[2] == 0 && reached[index] == kInner) continue;
      whole_pixels = node.kernel == &kNearest;
      return {static_cast<uint32_t>(size[0]), static_cast<uint32_t>(size[1]), size[2] != 0};
    }
    for (const Term input : node.in) {
      if (!input.constant() && reached[input.node()] == kUnreached) reached[input.node()] = kInner;
    }
  }
  return {};
}

Scalar stretch(Graph& graph, Scalar source, const OwnSize& size, bool nearest) {
  if (!source.varies()) return source;
  const Settings settings = {
      0,
      {static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), size.square_pixels ? 1 : 0},
      {1 / size.scale, 1 / size.scale}};
  return nearest ? nearest_pixel(graph, settings, source) : make_node(graph, kResize, settings, source);
}

Color stretch(Graph& graph, const Color& color, const OwnSize& size, bool nearest) {
  // A clear pixel keeps a trace of weight, so that its colour comes back unchanged at its own size.
  constexpr float kTrace = 1e-12F;
  nearest = nearest || is_crisp_output(color, size);
  const auto one = [&](Scalar channel) { return stretch(graph, channel, size, nearest); };
  Color weighted = color;
  weighted.alpha = nearest ? 1 : max(color.alpha, kTrace);
  Color result = filter_weighted(weighted, one);

  // Whole pixels are rebuilt when they are moved, and then an opaque colour needs an alpha that ends with it.
  const bool ends = nearest && !color.grey && result.bounded() && !color.alpha.bounded();
  result.alpha = one(ends ? make_node(graph, kAsBoundedPixels, {}, color.alpha) : color.alpha);
  return result;
}

Scalar antialiased(Graph& graph, Scalar source) {
  if (!source.varies() || graph.asset_is(kCrisp)) return source;
  return make_node(graph, kAverage, {0, {}, {0.5F, 0.5F}}, source);
}

Color crisp_pixels(Graph& graph, const Color& color, uint32_t width, uint32_t height) {
  const Settings settings = {0, {static_cast<int32_t>(width), static_cast<int32_t>(height), 1, kCrispOutput}};
  const auto one = [&](Scalar channel) {
    if (channel.constant()) return channel;
    return nearest_pixel(graph, settings, channel.varies() ? channel : as_pixels(graph, channel));
  };
  Color result = map_rgb(color, one);
  result.alpha = one(color.alpha);
  return result;
}

Scalar as_pixels(Graph& graph, Scalar source) {
  return source.varies() && !source.node().movable ? source : make_node(graph, kAsPixels, {}, source);
}

}  // namespace leaven::vm
