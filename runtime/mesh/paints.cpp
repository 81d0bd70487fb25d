#include "runtime/mesh/paints.hpp"

#include "formats/hash.hpp"

#include <algorithm>

namespace leaven::runtime {
namespace {

using vm::Scalar;
using vm::Term;
using namespace vm::mesh;

// Occlusion and slopes have no factor, so any but the plain ones take a map.
leaven_material factors_of(const Material& material) {
  leaven_material factors = {};
  float values[kChannels];
  for (uint32_t kind = 0; kind < LEAVEN_MAP_KINDS; ++kind) {
    bool mapped = false;
    for (uint32_t c = 3 * kind; c < 3 * kind + 3; ++c) {
      const Term term = material.channels[c];
      values[c] = clamp(tidy(term.value), 0, 1);
      const bool has_factor = c != kOcclusion && c < kBump;
      mapped = mapped || !term.constant() || (!has_factor && values[c] != kPlainMaterial.channels[c].value);
    }
    factors.maps[kind] = mapped ? 0 : kNone;
    for (uint32_t c = 3 * kind; c < 3 * kind + 3 && mapped; ++c) values[c] = 1;
  }
  store(vector_at(values + kRed), factors.color);
  store(vector_at(values + kEmission), factors.emission);
  factors.roughness = tidy(values[kRoughness]);
  factors.metallic = tidy(values[kMetallic]);
  return factors;
}

}  // namespace

bool Paint::agrees(const Probe& a, const Probe& b) const {
  return (!reads_facing || a.normal.unit().dot(b.normal.unit()) > 0.995F) &&
         (!reads_uv || abs(a.u - b.u) + abs(a.v - b.v) < 0.002F);
}

// Inputs come before their users, so one pass backward visits all that the terms depend on.
Paints::Survey Paints::survey(Span<const Term> terms) {
  vm::Graph& graph = job_.workshop.graph;
  const Term facing[3] = {input_node(graph, kFacingX).term, input_node(graph, kFacingY).term,
                          input_node(graph, kFacingZ).term};
  Survey found;
  Array<uint8_t> used(job_.heap);
  if (!job_.spend_steps(graph.size() / 16) || !used.assign(graph.size(), 0)) return found;
  const auto use = [&](Term term) {
    if (!term.constant()) used[term.node()] = 1;
  };
  for (const Term term : terms) use(term);
  bool finer = false;
  for (uint32_t index = used.size(); index-- > 0;) {
    if (used[index] == 0) continue;
    const vm::Node& node = graph[index];
    const bool gathers = node.kernel->role == vm::Role::Gather;
    found.reads_uv = found.reads_uv || (node.varies && !node.of_surface);
    if (node.of_surface || node.kernel->role == vm::Role::Pointwise) {
      for (int i = gathers ? 1 : 0; i < node.kernel->inputs; ++i) use(node.in[i]);
    } else if (gathers && node.kernel->inputs == 1 && node.settings.whole[0] > 0) {  // it stretches a texture
      found.own_width = std::max(found.own_width, static_cast<uint32_t>(node.settings.whole[0]));
      found.own_height = std::max(found.own_height, static_cast<uint32_t>(node.settings.whole[1]));
    } else {
      finer = true;
    }
  }
  for (const Term term : facing) found.reads_facing = found.reads_facing || used[term.node()] != 0;
  if (finer) found.own_width = found.own_height = kNone;
  return found;
}

uint32_t Paints::tile(const Material& material, uint32_t kind) {
  vm::Workshop& workshop = job_.workshop;
  vm::Sink sink = {{{}, {}, {}, {0, 1}}};
  bool wraps = true;
  for (uint32_t c = 0; c < 3; ++c) {
    sink.channels[c] = material.channels[channel_of(kind, c)];
    wraps = wraps && !Scalar(&workshop.graph, sink.channels[c]).bounded();
  }
  const uint64_t hash = combine(contents_.hash_of({sink.channels, 3}), kind);
  if (const uint32_t known = known_tiles_.find(hash); known != kNone) return tiles_[known];

  const Survey found = survey({sink.channels, 3});
  vm::Domain domain = job_.canvas(job_.texture_size);
  if (found.own_width <= job_.texture_size && found.own_height <= job_.texture_size) {
    domain.width = static_cast<int32_t>(std::max(found.own_width, 1U));
    domain.height = static_cast<int32_t>(std::max(found.own_height, 1U));
  }
  sink.target = {job_.add_map(domain.width, domain.height, wraps), size_t{4} * domain.width, vm::SampleType::U8, 4};
  if (job_.failed() ||
      !workshop.renderer.admit(workshop.graph, domain, &sink, 1, workshop.options, workshop.work_spent) ||
      !job_.spend_steps(workshop.graph.size() / 16 + 2 * workshop.renderer.plan().effort()) ||
      !blank_tiles_.push({sink, domain}))
    return kNone;
  return tiles_.push(job_.maps.size() - 1) && known_tiles_.add(hash) ? tiles_.back() : kNone;
}

bool Paints::end_frame() {
  vm::Workshop& workshop = job_.workshop;
  for (const BlankTile& blank : blank_tiles_) {
    uint64_t paid = 0;
    if (!workshop.renderer.render(workshop.graph, blank.domain, &blank.sink, 1, workshop.options, paid)) return false;
  }
  blank_tiles_.truncate(0);
  contents_.end_frame();
  return true;
}

// What ends at the canvas does not repeat, so beyond it no tile can stand for it.
uint32_t Paints::find_or_add(const Material& material, bool strays) {
  bool charted = false;
  for (const Term term : material.channels) {
    const Scalar channel(&job_.workshop.graph, term);
    charted = charted || channel.of_surface() || (strays && channel.bounded());
  }
  const uint64_t hash = combine(contents_.hash_of({material.channels, kChannels}), charted ? 1 : 0);
  if (const uint32_t known = known_.find(hash); known != kNone) {
    paints_[known].formulas = material;
    return known;
  }
  Paint paint = {material, factors_of(material)};
  if (charted) {
    const Survey found = survey({material.channels, kChannels});
    paint.reads_uv = found.reads_uv || paint.needs(LEAVEN_MAP_NORMAL);
    paint.reads_facing = found.reads_facing;
  } else {
    leaven_material tiled = paint.factors;
    for (uint32_t kind = 0; kind < LEAVEN_MAP_KINDS; ++kind) {
      if (paint.needs(kind)) tiled.maps[kind] = tile(material, kind);
    }
    paint.material = job_.add_material(tiled);
  }
  return !job_.failed() && paints_.push(paint) && known_.add(hash) ? paints_.size() - 1 : kNone;
}

}  // namespace leaven::runtime
