#include "runtime/instances/morphs.hpp"

#include "formats/hash.hpp"

namespace leaven::runtime {
namespace {

// Of the shapes with one set of faces. Were all tried, parts that never repeat would take quadratic time.
constexpr uint32_t kMostTried = 16;

// As a share of the largest coordinate. Anything finer would make targets of the rounding.
constexpr float kFinest = 2e-6F;

float dot(const Vec3* a, const Vec3* b, uint32_t count) {
  double sum = 0;
  for (uint32_t i = 0; i < count; ++i) sum += a[i].dot(b[i]);
  return static_cast<float>(sum);
}

}  // namespace

// A shape that serves as it is comes before one that needs a further target.
Morph Morphs::fit(const Shape& shape, uint64_t faces, bool by_face, float tolerance, Array<float>& weights) {
  if (!corner_normals(job_.workshop.graph, shape, normals_)) return {};
  float reach = 1e-6F;
  for (const Vec3 point : shape.points) reach = max(reach, point.length());
  tolerance = clamp(tolerance, kFinest * reach, reach);

  const uint32_t first = weights.size();
  uint32_t roomy = kNone;
  uint32_t projected = kNone;
  const auto try_basis = [&](uint32_t index) {
    weights.truncate(first);
    projected = index;
    return load(bases_[index], shape) && weights.extend(bases_[index].target_count, 0) &&
           project(bases_[index], weights.begin() + first);
  };
  uint32_t index = known_.find(faces);
  for (uint32_t tried = 0; index != kNone && tried < kMostTried; ++tried, index = bases_[index].older) {
    const Basis& basis = bases_[index];
    if (!basis.wiring.suits(job_, shape)) continue;
    if (!try_basis(index)) return {};
    const float error = longest(0, basis.wiring.point_count);
    if (error <= tolerance &&
        longest(basis.wiring.point_count, basis.size()) <= normal_tolerance_ * basis.normal_length) {
      while (weights.size() > first && weights.back() == 0) weights.truncate(weights.size() - 1);
      return {index, error};
    }
    if (basis.target_count < max_targets_) roomy = index;
  }
  if (roomy != kNone && (projected == roomy || try_basis(roomy)) && add_target(bases_[roomy], first, weights))
    return {roomy};
  weights.truncate(first);
  return job_.failed() ? Morph{} : add_basis(shape, faces, by_face, tolerance);
}

Morph Morphs::add_basis(const Shape& shape, uint64_t faces, bool by_face, float tolerance) {
  Basis basis = {{.by_face = by_face}, known_.find(faces), tolerance / (2 * normal_tolerance_)};
  basis.vectors = hold_room<Vec3*>(job_, arena_, 1 + max_targets_);
  if (!job_.hold(4 * sizeof(Basis)) || !basis.wiring.make(job_, arena_, shape)) return {};
  basis.vectors[0] = nullptr;
  if (!load(basis, shape) || !keep_residue(basis.vectors[0], 1) || !bases_.push(basis) || !known_.add(faces)) return {};
  return {bases_.size() - 1};
}

// Makes the residue this shape, less the basis's first if it has one yet.
bool Morphs::load(const Basis& basis, const Shape& shape) {
  if (!job_.spend_steps(basis.size() / 16) || !residue_.assign(basis.size(), {})) return false;
  Vec3* to = residue_.begin();
  for (const Vec3 point : shape.points) *to++ = point;
  for (const Vec3 normal : normals_) *to++ = normal * basis.normal_length;
  const Vec3* first = basis.vectors[0];
  for (uint32_t i = 0; i < basis.size() && first != nullptr; ++i) residue_[i] = residue_[i] - first[i];
  return true;
}

// Moves what each target explains from the residue to its weight.
bool Morphs::project(const Basis& basis, float* weights) {
  const uint32_t size = basis.size();
  if (!job_.spend_steps(uint64_t{size} * basis.target_count / 32)) return false;
  Vec3* residue = residue_.begin();
  for (uint32_t t = 0; t < basis.target_count; ++t) {
    const Vec3* target = basis.vectors[1 + t];
    const float weight = dot(residue, target, size);
    for (uint32_t i = 0; i < size; ++i) residue[i] = residue[i] - target[i] * weight;
    weights[t] = tidy(weights[t] + weight);
  }
  return true;
}

float Morphs::longest(uint32_t first, uint32_t end) const {
  float most = 0;
  for (uint32_t i = first; i < end; ++i) most = max(most, residue_[i].dot(residue_[i]));
  return vm::one_lane::sqrt(most);
}

bool Morphs::keep_residue(Vec3*& kept, float scale) {
  const Span<Vec3> room = hold_room<Vec3>(job_, arena_, residue_.size());
  for (uint32_t i = 0; i < room.count; ++i) room[i] = residue_[i] * scale;
  kept = room.items;
  return !job_.failed();
}

// A second projection takes out the rounding of the first, which would grow with the residue's length brought to 1.
bool Morphs::add_target(Basis& basis, uint32_t first_weight, Array<float>& weights) {
  if (!project(basis, weights.begin() + first_weight)) return false;
  const float length = vm::one_lane::sqrt(dot(residue_.begin(), residue_.begin(), basis.size()));
  return keep_residue(basis.vectors[++basis.target_count], divide(1, length)) && weights.push(length);
}

// Corners share a vertex if they have one point and range, and their normals agree in every vector.
bool Morphs::build(const Basis& basis, leaven_shared_shape& shape) {
  const SharedWiring& wiring = basis.wiring;
  auto* indices = job_.take<uint32_t>(uint64_t{3} * wiring.triangles.count);
  auto* ranges = job_.take<leaven_range>(wiring.runs.count);
  if (job_.failed()) return false;
  Array<uint32_t> sources(job_.heap);
  vm::HashIndex known(job_.heap);
  uint32_t written = 0;
  for (uint32_t run = 0; run < wiring.runs.count; ++run) {
    const Span<const SharedWiring::Triangle> triangles = wiring.runs[run].triangles;
    ranges[run] = {run, written, 3 * triangles.count};
    for (uint32_t i = 0; i < 3 * triangles.count; ++i, ++written) {
      const uint32_t corner = triangles[i / 3].corners[i % 3];
      uint64_t hash = combine(run, wiring.points[corner]);
      for (uint32_t t = 0; t <= basis.target_count; ++t)
        hash = hash_words(hash, &basis.vectors[t][wiring.point_count + corner], sizeof(Vec3));
      indices[written] = known.find(hash);
      if (indices[written] != kNone) continue;
      indices[written] = sources.size();
      if (!sources.push(corner) || !known.add(hash)) return false;
    }
  }

  auto* vertex = job_.take<leaven_morph_vertex>(uint64_t{sources.size()} * (1 + basis.target_count));
  if (vertex == nullptr) return false;
  shape = {vertex,         basis.target_count == 0 ? nullptr : vertex + sources.size(),
           indices,        ranges,
           sources.size(), basis.target_count,
           written,        wiring.runs.count};
  for (uint32_t t = 0; t <= basis.target_count; ++t) {
    for (const uint32_t corner : sources) {
      store(basis.vectors[t][wiring.points[corner]], vertex->position);
      store(basis.vectors[t][wiring.point_count + corner] * (1 / basis.normal_length), vertex++->normal);
    }
  }
  return true;
}

bool Morphs::finish(leaven_instances& result) {
  auto* shapes = job_.take<leaven_shared_shape>(bases_.size());
  for (uint32_t i = 0; i < bases_.size() && !job_.failed(); ++i) build(bases_[i], shapes[i]);
  result.shapes = shapes;
  result.shape_count = bases_.size();
  return !job_.failed();
}

}  // namespace leaven::runtime
