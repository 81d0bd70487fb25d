#include "runtime/instances/coats.hpp"

#include "formats/hash.hpp"
#include "runtime/mesh/search.hpp"

namespace leaven::runtime {
namespace {

using namespace vm::mesh;

// In the order of a coat's bytes.
constexpr uint32_t kCoatBytes = 8;
constexpr uint8_t kCoatChannels[kCoatBytes] = {kRed,      kGreen,        kBlue,         kRoughness,
                                               kEmission, kEmission + 1, kEmission + 2, kMetallic};

constexpr uint32_t kSamples = 256;
constexpr uint32_t kCanvasSide = 128;

float area_of(const Facet& facet) {
  constexpr float kLeast = 1e-30F;  // so that triangles with no area at all count alike
  return max(tidy(double_area({facet.point(0), facet.point(1), facet.point(2)}).length()), kLeast);
}

// Each sample stands for an equal area. Within a triangle they follow the R2 sequence (Roberts, 2018), which falls in
// step with no pattern.
bool spread_samples(const Shape& shape, Span<const SharedWiring::Triangle> triangles, Array<Probe>& probes,
                    Array<Vec3>& tints) {
  const auto facet_of = [&](uint32_t index) {
    const SharedWiring::Triangle& triangle = triangles[index];
    return Facet{&shape, triangle.face, {triangle.corners[0], triangle.corners[1], triangle.corners[2]}};
  };
  double whole = 0;
  for (uint32_t i = 0; i < triangles.count; ++i) whole += area_of(facet_of(i));
  double passed = 0;
  for (uint32_t i = 0; i < triangles.count; ++i) {
    const Facet facet = facet_of(i);
    passed += area_of(facet);
    const auto tint = [&](uint32_t corner) { return shape.corners[facet.corners[corner]].at.color; };
    for (uint32_t n = probes.size(); n < kSamples && (n + 0.5) * whole <= passed * kSamples; ++n) {
      const float a = static_cast<float>((n + 1) * 0xC13FA9A9U >> 8) / (1 << 24);
      const float b = static_cast<float>((n + 1) * 0x91E10DA5U >> 8) / (1 << 24);
      const Vec3 shares = a + b > 1 ? Vec3{a + b - 1, 1 - a, 1 - b} : Vec3{1 - a - b, a, b};
      const Probe sites[3] = {facet.site(0), facet.site(1), facet.site(2)};
      const Vec3 colors[3] = {tint(0), tint(1), tint(2)};
      if (!probes.push(blend(sites, shares)) || !tints.push(blend(colors, shares))) return false;
    }
  }
  return true;
}

}  // namespace

uint64_t hash_of_coat(const vm::Graph& graph, const Material& material) {
  uint64_t hash = 0;
  for (const uint8_t channel : kCoatChannels) hash = hash_of_term(hash, graph, material.channels[channel]);
  return hash;
}

bool is_plain_coat(const Material& material) {
  bool plain = true;
  for (const uint8_t channel : kCoatChannels) plain = plain && material.channels[channel].constant();
  return plain;
}

leaven_coat mean_coat(ResultJob& job, const Material& material, const Shape& shape, bool tinted,
                      Span<const SharedWiring::Triangle> triangles) {
  Array<Probe> probes(job.heap);
  Array<Vec3> tints(job.heap);
  Array<float> values(job.heap);
  vm::Term formulas[kCoatBytes];
  for (uint32_t c = 0; c < kCoatBytes; ++c) formulas[c] = material.channels[kCoatChannels[c]];
  const bool sampled = tinted || !is_plain_coat(material);
  if (sampled && !(job.spend_steps(triangles.count / 2 + kSamples) && spread_samples(shape, triangles, probes, tints) &&
                   evaluate(job.workshop, {{probes.begin(), probes.size()}, job.canvas(kCanvasSide)},
                            {formulas, kCoatBytes}, values)))
    return {};
  uint8_t bytes[kCoatBytes];
  for (uint32_t c = 0; c < kCoatBytes; ++c) {
    float sum = 0;
    for (uint32_t i = 0; i < probes.size(); ++i)
      sum += clamp(values[c * probes.size() + i], 0, 1) * (c < 3 ? tints[i][c] : 1);
    const float mean = sampled ? divide(sum, static_cast<float>(probes.size())) : formulas[c].value;
    bytes[c] = static_cast<uint8_t>(static_cast<uint32_t>(clamp(tidy(mean), 0, 1) * 510 + 1) / 2);
  }
  return {{bytes[0], bytes[1], bytes[2]}, bytes[3], {bytes[4], bytes[5], bytes[6]}, bytes[7]};
}

}  // namespace leaven::runtime
