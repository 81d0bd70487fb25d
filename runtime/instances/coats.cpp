#include "runtime/instances/coats.hpp"

#include "formats/hash.hpp"
#include "runtime/mesh/search.hpp"

#include <algorithm>

namespace leaven::runtime {
namespace {

using namespace vm::mesh;

// In the order of a coat's bytes.
constexpr uint32_t kCoatBytes = 8;
constexpr uint8_t kCoatChannels[kCoatBytes] = {kRed,      kGreen,        kBlue,         kRoughness,
                                               kEmission, kEmission + 1, kEmission + 2, kMetallic};

constexpr uint32_t kSamplesOfRange = 256;
constexpr uint32_t kSamplesOfFace = 8;
constexpr uint32_t kRunsAtOnce = 1024;
constexpr uint32_t kCanvasSide = 128;

float area_of(const Facet& facet) {
  constexpr float kLeast = 1e-30F;  // so that triangles with no area at all count alike
  return max(tidy(double_area({facet.point(0), facet.point(1), facet.point(2)}).length()), kLeast);
}

// Each sample stands for an equal area. Within a triangle they follow the R2 sequence (Roberts, 2018), which falls in
// step with no pattern.
bool spread_samples(const Shape& shape, Span<const SharedWiring::Triangle> triangles, uint32_t samples,
                    Array<Probe>& probes, Array<Vec3>& tints) {
  const auto facet_of = [&](uint32_t index) {
    const SharedWiring::Triangle& triangle = triangles[index];
    return Facet{&shape, triangle.face, {triangle.corners[0], triangle.corners[1], triangle.corners[2]}};
  };
  double whole = 0;
  for (uint32_t i = 0; i < triangles.count; ++i) whole += area_of(facet_of(i));
  double passed = 0;
  uint32_t taken = 0;
  for (uint32_t i = 0; i < triangles.count; ++i) {
    const Facet facet = facet_of(i);
    passed += area_of(facet);
    const auto tint = [&](uint32_t corner) { return shape.corners[facet.corners[corner]].at.color; };
    for (; taken < samples && (taken + 0.5) * whole <= passed * samples; ++taken) {
      const uint32_t n = probes.size() + 1;
      const float a = static_cast<float>(n * 0xC13FA9A9U >> 8) / (1 << 24);
      const float b = static_cast<float>(n * 0x91E10DA5U >> 8) / (1 << 24);
      const Vec3 shares = a + b > 1 ? Vec3{a + b - 1, 1 - a, 1 - b} : Vec3{1 - a - b, a, b};
      const Probe sites[3] = {facet.site(0), facet.site(1), facet.site(2)};
      const Vec3 colors[3] = {tint(0), tint(1), tint(2)};
      if (!probes.push(blend(sites, shares)) || !tints.push(blend(colors, shares))) return false;
    }
  }
  return true;
}

bool varies(const Material& material) {
  bool constant = true;
  for (const uint8_t channel : kCoatChannels) constant = constant && material.channels[channel].constant();
  return !constant;
}

leaven_coat coat_from(const float (&means)[kCoatBytes]) {
  const auto byte = [&](uint32_t c) {
    return static_cast<uint8_t>(static_cast<uint32_t>(clamp(tidy(means[c]), 0, 1) * 510 + 1) / 2);
  };
  return {{byte(0), byte(1), byte(2)}, byte(3), {byte(4), byte(5), byte(6)}, byte(7)};
}

// For runs of one material, which is worked out at all their samples together.
bool add_means(ResultJob& job, const Part& part, Span<const SharedWiring::Run> runs, uint32_t samples,
               Array<leaven_coat>& coats) {
  Array<Probe> probes(job.heap);
  Array<Vec3> tints(job.heap);
  for (const SharedWiring::Run& run : runs) {
    if (!job.spend_steps(run.triangles.count / 2 + samples) ||
        !spread_samples(*part.shape, run.triangles, samples, probes, tints))
      return false;
  }
  const Material material = material_at_rest(job.workshop.graph, part, runs[0].slot);
  vm::Term formulas[kCoatBytes];
  for (uint32_t c = 0; c < kCoatBytes; ++c) formulas[c] = material.channels[kCoatChannels[c]];
  Array<float> values(job.heap);
  if (job.failed() || !evaluate(job.workshop, {job.canvas(kCanvasSide)}, {probes.begin(), probes.size()},
                                {formulas, kCoatBytes}, values))
    return false;
  for (uint32_t first = 0; first < probes.size(); first += samples) {
    float means[kCoatBytes] = {};
    for (uint32_t c = 0; c < kCoatBytes; ++c) {
      for (uint32_t i = first; i < first + samples; ++i)
        means[c] += clamp(values[c * probes.size() + i], 0, 1) * (c < 3 ? tints[i][c] : 1);
      means[c] /= static_cast<float>(samples);
    }
    if (!coats.push(coat_from(means))) return false;
  }
  return true;
}

}  // namespace

uint64_t hash_of_coats(Contents& contents, const Part& part) {
  uint64_t hash = 0;
  for (const Material& material : part.materials)
    hash = combine(hash, contents.hash_of({material.channels, kChannels}));
  return hash;
}

bool is_patterned(const Part& part) { return std::any_of(part.materials.begin(), part.materials.end(), varies); }

bool add_coats(ResultJob& job, const Part& part, bool tinted, const SharedWiring& wiring, Array<leaven_coat>& coats) {
  const Span<SharedWiring::Run> runs = wiring.runs;
  for (uint32_t first = 0, count = 0; first < runs.count && job.spend_steps(1 + count); first += count) {
    count = 1;
    while (count < kRunsAtOnce && first + count < runs.count && runs[first + count].slot == runs[first].slot) ++count;
    const Material& material = part.material(runs[first].slot);
    if (tinted || varies(material)) {
      add_means(job, part, {&runs[first], count}, wiring.by_face ? kSamplesOfFace : kSamplesOfRange, coats);
    } else {
      float values[kCoatBytes];
      for (uint32_t c = 0; c < kCoatBytes; ++c) values[c] = material.channels[kCoatChannels[c]].value;
      coats.extend(count, coat_from(values));
    }
  }
  return !job.failed();
}

}  // namespace leaven::runtime
