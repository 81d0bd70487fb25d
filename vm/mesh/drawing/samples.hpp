// A drawn mesh as rasters, before they are antialiased.
#pragma once

#include "vm/mesh/drawing/stage.hpp"

namespace leaven::vm::mesh {

// A vector at each sample.
struct Field3 {
  Scalar x, y, z;

  // Three outputs of one node.
  static Field3 of(Scalar node, int first) {
    return {node.output(first), node.output(first + 1), node.output(first + 2)};
  }

  // `this * factor + added`.
  [[nodiscard]] Field3 scaled(Scalar factor, const Field3& added = {}) const;
  [[nodiscard]] Scalar dot(const Field3& other, Scalar added = 0) const;
  [[nodiscard]] Scalar dot(Vec3 other, Scalar added = 0) const { return dot(Field3{other.x, other.y, other.z}, added); }
  [[nodiscard]] Field3 cross(const Field3& other) const;
  [[nodiscard]] Field3 unit() const { return scaled(1 / sqrt(dot(*this))); }
};

// Where nothing is drawn, the Varyings are 0.
struct Samples {
  Scalar rows[kRowKinds];  // each is the node whose outputs are those Varyings
  Scalar skin;
  Scalar channels[kChannels];
};

// A raster of one number for each skin.
Scalar by_skin(Graph& graph, Scalar skin, const Array<float>& values);

// The node of one kind of rows, or 0 if the stage has none.
Scalar varyings_of(const Stage& stage, const Projected& seen, Rows kind);

// Sets the paint rows, and the channels from the materials.
void paint(const Stage& stage, const Projected& seen, Samples& samples);

// The sun, and the shadows that it casts.
class Sun {
 public:
  // Without `casts` it is only a direction.
  Sun(Stage& stage, float angle, float elevation, float soft, bool casts);

  [[nodiscard]] Vec3 direction() const { return axes_.z; }

  // How much of it reaches places on a surface. That is worked out only where `needed` is not 0.
  [[nodiscard]] Scalar reaching(const Field3& place, const Field3& normal, Scalar needed) const;

  // Its shadow on the level ground that lies at this height in the world.
  [[nodiscard]] Scalar on_ground(float height) const;

 private:
  [[nodiscard]] Vector on_map(const Field3& place) const;

  Graph& graph_;
  const View& view_;
  Placing axes_;
  Placing to_map_;  // which is a width across, about the origin
  float side_ = 1;  // of the map, in widths of the canvas
  float soft_;
  Scalar map_;
};

}  // namespace leaven::vm::mesh
