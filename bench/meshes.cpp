// The rasteriser against Mesa's llvmpipe on the same triangles and samples.
#include "bench/harness.hpp"
#include "bench/mesa_peer.hpp"
#include "formats/files/file_io.hpp"

#include <fmt/core.h>

namespace leaven::bench {
namespace {

struct Subject {
  const char* name;
  const char* mesh;
  uint32_t side;  // in pixels, of four samples each
};

// From triangles smaller than a sample to ones that cover thousands, with much of each hidden behind others.
constexpr Subject kSubjects[] = {
    {"sprite", "torus(0.55, 0.16, 48, 12).pose(x: 0.15).array(3, yaw: 40deg, pitch: 50deg, roll: 100deg)", 128},
    {"fine", "torus(0.6, 0.2, 256, 64).pose(x: 0.15).array(3, yaw: 40deg, pitch: 50deg, roll: 100deg)", 512},
    {"coarse", "cube(0.7).pose(x: 0.42).array(12, yaw: 40deg, pitch: 50deg, roll: 100deg)", 512},
};

// Each drawing runs the bytecode too. A context keeps only small meshes between variants, so the fine one is built
// anew.
class Drawing {
 public:
  explicit Drawing(const Subject& subject)
      : bytecode_(compiled(fmt::format(R"(mesh subject {{
          size {}
          out mesh = {}
          view = mesh.render(camera(2), line: 0, shadows: none)
          out color = fill(view.light, within: view.mask).resample(scale: 2)
        }})",
                                       subject.side, subject.mesh))),
        pack_(bytecode_),
        pixels_(size_t{4} * subject.side * subject.side) {
    draw();
  }

  void draw() {
    const leaven_target target = {0, LEAVEN_FORMAT_RGBA8, pixels_.data()};
    if (context_.expand(pack_, {0, 0, 0, 0, &target, 1}) != LEAVEN_OK) throw Failure("a drawing failed");
  }

  MeshBuffers triangles() { return {context_, pack_, {}, {0, LEAVEN_MESH_FLATTEN}}; }
  [[nodiscard]] const std::vector<uint8_t>& pixels() const { return pixels_; }

 private:
  Bytecode bytecode_;
  Pack pack_;
  Context context_;
  std::vector<uint8_t> pixels_;
};

// The two must draw one picture, but for where their samples lie within a pixel.
void check_alike(const std::vector<uint8_t>& ours, const std::vector<uint8_t>& samples, size_t side) {
  double apart = 0;
  for (size_t i = 0; i < side * side; ++i) {
    const uint8_t* corner = &samples[8 * (i / side * 2 * side + i % side)];
    const double mean = (corner[0] + corner[4] + corner[8 * side] + corner[8 * side + 4]) / 4.0;
    apart += std::abs(mean - ours[4 * i] * ours[4 * i + 3] / 255.0);
  }
  if (apart > static_cast<double>(side * side)) throw Failure("Mesa and Leaven drew different pictures");
}

void draw_with_leaven(State& state, const Subject& subject) {
  Drawing drawing(subject);
  while (state.KeepRunning()) drawing.draw();
  state.SetLabel(fmt::format("{} triangles", drawing.triangles().shapes()[0].index_count / 3));
}

// Mesa is spared the averaging of its samples.
void draw_with_mesa(State& state, const Subject& subject) {
  Drawing drawing(subject);
  const MesaPeer mesa(drawing.triangles().shapes()[0], 2 * subject.side);
  while (state.KeepRunning()) mesa.draw();
  check_alike(drawing.pixels(), mesa.pixels(), subject.side);
}

}  // namespace

void add_mesh_benchmarks(Comparisons& comparisons) {
  for (const Subject& subject : kSubjects) {
    const std::string name = fmt::format("raster/{}/", subject.name);
    add(name + "leaven", [&](State& state) { draw_with_leaven(state, subject); });
    add(name + "llvmpipe", [&](State& state) { draw_with_mesa(state, subject); });
    comparisons.push_back({fmt::format("{0} mesh, {1}x{1}x4, against llvmpipe", subject.name, subject.side),
                           name + "leaven", name + "llvmpipe", 1});
  }
}

}  // namespace leaven::bench
