// Finds morph targets as parts come, by Gram and Schmidt's orthogonalisation. A part is one long vector: its points,
// and then its corners' normals. What the targets so far leave of it becomes one more, unless it is within tolerance.
#pragma once

#include "runtime/instances/wiring.hpp"

namespace leaven::runtime {

struct Morph {
  uint32_t shape = kNone;
  float error = 0;  // of its farthest point, in the shape's own lengths
};

class Morphs {
 public:
  Morphs(ResultJob& job, uint32_t max_targets, float normal_tolerance)
      : job_(job),
        max_targets_(max_targets),
        normal_tolerance_(normal_tolerance),
        arena_(job.heap),
        bases_(job.heap),
        known_(job.heap),
        normals_(job.heap),
        residue_(job.heap) {}

  // Appends the weights that bring a shared shape within `tolerance` of this one. `faces` is a hash of its faces and of
  // `by_face`, which gives each a range. Check for an error.
  Morph fit(const Shape& shape, uint64_t faces, bool by_face, float tolerance, Array<float>& weights);

  [[nodiscard]] const SharedWiring& wiring(uint32_t shape) const { return bases_[shape].wiring; }

  // Makes the vertex buffers.
  bool finish(leaven_instances& result);

 private:
  struct Basis {
    SharedWiring wiring;
    uint32_t older = kNone;   // one with the same faces
    float normal_length = 1;  // in the vectors, so that both tolerances weigh about alike
    Span<Vec3*> vectors;      // the first part itself, and then the targets, which are orthonormal
    uint32_t target_count = 0;

    [[nodiscard]] uint32_t size() const { return wiring.point_count + wiring.points.count; }
  };

  Morph add_basis(const Shape& shape, uint64_t faces, bool by_face, float tolerance);
  bool load(const Basis& basis, const Shape& shape);
  bool project(const Basis& basis, float* weights);
  [[nodiscard]] float longest(uint32_t first, uint32_t end) const;
  bool keep_residue(Vec3*& kept, float scale);
  bool add_target(Basis& basis, uint32_t first_weight, Array<float>& weights);
  bool build(const Basis& basis, leaven_shared_shape& shape);

  ResultJob& job_;
  uint32_t max_targets_;
  float normal_tolerance_;
  vm::mesh::Arena arena_;
  Array<Basis> bases_;
  vm::HashIndex known_;
  Array<Vec3> normals_;
  Array<Vec3> residue_;
};

}  // namespace leaven::runtime
