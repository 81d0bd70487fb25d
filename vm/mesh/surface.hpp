// Formulas of a surface. `x`, `facing` and the like are nodes with no kernel of their own. Whatever evaluates such a
// formula first builds it again on real values: those of some vertices, or the planes of a drawn mesh.
#pragma once

#include "vm/mesh/mesh.hpp"
#include "vm/raster/resample.hpp"

namespace leaven::vm::mesh {

enum Input : uint8_t { kX, kY, kZ, kFacingX, kFacingY, kFacingZ, kSelected, kInputs, kInPart = kInputs };

Scalar input_node(Graph& graph, Input input, uint64_t name_hash = 0);

// Builds formulas again with other values for their inputs. What they share stays shared.
class Substitution {
 public:
  // At first every input stands for itself.
  explicit Substitution(Graph& graph);

  Scalar operator()(Term formula);

  // Set these before the first use. A material holds neither `selected` nor `in_part`.
  Scalar inputs[kInputs];
  const Mesh* mesh = nullptr;  // with `part`, answers `in_part`
  uint32_t part = 0;
  Resampler* textures = nullptr;   // reads the rasters that are no formula of the surface, at its `u` and `v`
  Scalar pixel;                    // with `textures`: the length of a pixel on the surface, for antialiasing
  const Domain* canvas = nullptr;  // the size of what `sample` reads, where the formula is not evaluated on a canvas

  // Whether a formula that it has built had this input.
  [[nodiscard]] bool has_met(Input which) const { return (met_ >> which & 1) != 0; }

 private:
  Term input(const Node& node);
  Term rebuilt(Node node);

  Graph& graph_;
  Array<Term> known_;
  Array<uint32_t> pending_;
  uint32_t met_ = 0;
};

// Has formulas see each position and normal where the placing puts it.
void see_through(const Placing& placing, Substitution& substitute);

// A part's material as formulas of its rest positions themselves.
Material material_at_rest(Graph& graph, const Part& part, uint32_t slot);

// A point at which formulas are evaluated.
struct Probe {
  Vec3 position;
  Vec3 normal;
  float u = 0;
  float v = 0;
  float selected = 0;
};

struct Probing {
  Domain canvas = {};          // the size at which textures are worked out
  const Mesh* mesh = nullptr;  // for `in_part`
  uint32_t part = 0;
  float pixel = 0;  // the length between probes, if edges are to be antialiased
};

// Gives formula f at probe i in values[f * probes.count + i], never as a NaN.
bool evaluate(Workshop& workshop, const Probing& probing, Span<const Probe> probes, Span<const Term> formulas,
              Array<float>& values);

// Probes in the mesh's coordinates, one for each face, point or corner of a part. Bare points have no normals,
// which take most of the time.
enum class Sites : uint8_t { Faces, Points, Corners, BarePoints };
bool probes_of(Graph& graph, const Part& part, Sites sites, Array<Probe>& probes);

// Evaluates at those, with textures at the asset's declared size.
bool evaluate_on(Call& call, const Mesh& mesh, uint32_t part, Span<const Probe> probes, Span<const Term> formulas,
                 Array<float>& values);

// The key of a part's shape as this call changes it: by its shape, place and names, and the arguments after the first.
uint64_t key_of_change(const Call& call, const Mesh& mesh, uint32_t part);

}  // namespace leaven::vm::mesh
