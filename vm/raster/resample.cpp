#include "vm/raster/resample.hpp"

#include "vm/kernels/kernels.hpp"

namespace leaven::vm {
namespace {

constexpr uint32_t kUnvisited = kNone;

// whole: a fixed width and height. Without them, real: how much smaller than the consumer's domain.
Domain source_domain(const Settings& settings, const Domain& domain) {
  if (settings.whole[0] != 0) return canvas(settings.whole[0], settings.whole[1]);
  const auto shrunk = [](int32_t size, float by) {
    const auto pixels = static_cast<int32_t>(static_cast<float>(size) / by + 0.5F);
    return pixels < 1 ? 1 : pixels;
  };
  return {shrunk(domain.width, settings.real[0]), shrunk(domain.height, settings.real[1]), domain.aspect};
}

uint64_t resize_taps(const Settings& settings, const Domain& domain) {
  return uint64_t{16} * (settings.whole[0] / domain.width + 2) * (settings.whole[1] / domain.height + 2);
}

const Kernel kBilinear = {.role = Role::Gather,
                          .inputs = 3,
                          .traits = kMovable | kPeriodic,
                          .cost = 60,
                          .run = LEAVEN_PER_SIMD(run_bilinear),
                          .source_domain = source_domain};
const Kernel kNearest = {.role = Role::Gather,
                         .inputs = 3,
                         .traits = kMovable | kPeriodic,
                         .cost = 30,
                         .run = LEAVEN_PER_SIMD(run_nearest),
                         .source_domain = source_domain};
const Kernel kResize = {.role = Role::Gather,
                        .inputs = 1,
                        .cost = 60,
                        .run = LEAVEN_PER_SIMD(run_resize),
                        .source_domain = source_domain,
                        .extra_cost = resize_taps};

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
  if (node.kernel == &kernel::fract) return input(0, 1);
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
      settings_{0, {}, {nearest ? 1 : limited_shrink(shrink.x), nearest ? 1 : limited_shrink(shrink.y)}},
      nearest_(nearest),
      moved_(graph.heap()),
      pending_(graph.heap()) {}

bool Resampler::can_move(Scalar source) const { return !source.varies() || (source.node().movable && !nearest_); }

Color Resampler::read(const Color& color) {
  const auto one = [this](Scalar channel) { return read(channel); };
  const bool exact =
      can_move(color.rgb[0]) && can_move(color.rgb[1]) && can_move(color.rgb[2]) && can_move(color.alpha);
  if (!exact && !nearest_) return filter_weighted(color, one);
  Color result = map_rgb(color, one);
  result.alpha = read(color.alpha);
  return result;
}

Scalar Resampler::read(Scalar source) {
  if (!source.varies()) return source;
  if (can_move(source)) return {&graph_, moved(source.term)};
  if (!nearest_) return make_node(graph_, kBilinear, settings_, source, at_.x, at_.y);

  // Whole pixels of something with a size of its own are its own pixels. keep_size divides by alpha last.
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
  return make_node(graph_, kNearest, settings_, source, at_.x, at_.y);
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
      if (!input.constant() && moved_[input.node()].ref == kUnvisited) room = pending_.push(input.node());
    }
    if (!room || pending_.size() > waiting) continue;
    if (moved_[index].ref == kUnvisited) moved_[index] = rebuilt(node);
    pending_.truncate(waiting - 1);
  }
  if (graph_.heap().error.failed()) return {};
  return Scalar(&graph_, moved_[source.node()]).output(source.output()).term;
}

// The node's inputs have been rebuilt already.
Term Resampler::rebuilt(Node node) {
  if (node.kernel == &kernel::u) return fract(at_.x).term;
  if (node.kernel == &kernel::v) return fract(at_.y).term;
  if (node.kernel == &kernel::pixel) {
    return (make_node(graph_, kernel::pixel) * max(settings_.real[0], settings_.real[1])).term;
  }
  const bool gathers = node.kernel->role == Role::Gather;
  for (int i = gathers ? 1 : 0; i < node.kernel->inputs; ++i) {
    Term& input = node.in[i];
    if (input.constant()) continue;
    const Kernel* from = graph_[input.node()].kernel;
    const bool unwrapped = (node.kernel->traits & kPeriodic) != 0 && (from == &kernel::u || from == &kernel::v);
    const Scalar wrapped = Scalar(&graph_, moved_[input.node()]).output(input.output());
    input = unwrapped ? (from == &kernel::u ? at_.x : at_.y).term : wrapped.term;
  }
  if (node.kernel == &kBilinear) {
    for (int axis = 0; axis < 2; ++axis)
      node.settings.real[axis] = limited_shrink(node.settings.real[axis] * settings_.real[axis]);
  }
  if (node.kernel->role != Role::Pointwise) return graph_.add(node);
  return pointwise(*node.kernel, {&graph_, node.in[0]}, {&graph_, node.in[1]}, {&graph_, node.in[2]}).term;
}

Color keep_size(Graph& graph, const Color& color, uint32_t width, uint32_t height) {
  const Settings size = {0, {static_cast<int32_t>(width), static_cast<int32_t>(height)}, {}};
  return filter_weighted(
      color, [&](Scalar channel) { return channel.varies() ? make_node(graph, kResize, size, channel) : channel; });
}

}  // namespace leaven::vm
