// What the steps from a `mesh` asset to a leaven_mesh share.
#pragma once

#include "runtime/internal.hpp"
#include "vm/mesh/surface.hpp"

namespace leaven::runtime {

using vm::Array;
using vm::kNone;
using vm::mesh::abs;
using vm::mesh::Box;
using vm::mesh::divide;
using vm::mesh::max;
using vm::mesh::min;
using vm::mesh::Placing;
using vm::mesh::Probe;
using vm::mesh::Shape;
using vm::mesh::Span;
using vm::mesh::Vec3;
using vm::one_lane::clamp;

// A mesh with the blocks that it points into.
struct OwnedMesh : leaven_mesh {
  struct Block {
    Block* older;
    size_t size;
  };

  explicit OwnedMesh(const vm::Allocator& from) : leaven_mesh{}, allocator(from) {}
  OwnedMesh(const OwnedMesh&) = delete;
  OwnedMesh& operator=(const OwnedMesh&) = delete;
  ~OwnedMesh() { release_from(newest); }

  // Frees that block and all older ones, which nothing may link to afterwards.
  void release_from(Block* block) const;

  vm::Allocator allocator;
  Block* newest = nullptr;
};

// A triangle of a shape that is new in this frame.
struct Facet {
  const Shape* shape;
  uint32_t face;
  uint32_t corners[3];
  uint32_t paint;
  uint32_t material;  // kNone until its paint has been baked for it
  uint32_t chart = kNone;
  Vec3 at[3];  // x and y are its u and v; or while it is being baked, its place in its chart and then in texels

  [[nodiscard]] Vec3 point(uint32_t i) const { return shape->points[shape->corners[corners[i]].point]; }

  // What a material sees at a corner.
  [[nodiscard]] Probe site(uint32_t i) const;
};

// Errors go to the workshop's heap.
class MeshJob {
 public:
  MeshJob(vm::Workshop& machine, OwnedMesh& result)
      : workshop(machine), heap(machine.heap), shapes(heap), materials(heap), maps(heap), mesh(result), known_(heap) {}

  // Room in the result, which is not cleared. Null for no items, or after an error.
  template <class T>
  T* take(uint64_t count) {
    return static_cast<T*>(take_bytes(count * sizeof(T)));
  }
  template <class T>
  const T* keep(const Array<T>& items) {
    T* kept = take<T>(items.size());
    if (kept != nullptr) std::memcpy(kept, items.begin(), items.size() * sizeof(T));
    return kept;
  }

  // Whether the result and so many bytes more fit in the memory budget.
  bool has_room(uint64_t bytes);
  bool spend_steps(uint64_t steps) { return workshop.graph.afford(steps); }
  bool spend_work(uint64_t units);
  [[nodiscard]] bool failed() const { return heap.error.failed(); }

  // Equal materials are stored once.
  uint32_t add_material(const leaven_material& material);

  // Gives its pixels, or null after an error.
  uint8_t* add_map(uint32_t width, uint32_t height, bool wraps);

  // A canvas of the asset's aspect, whose longer side is this.
  [[nodiscard]] vm::Domain canvas(uint32_t side) const;

  vm::Workshop& workshop;
  vm::Heap& heap;
  Array<leaven_shape> shapes;
  Array<leaven_material> materials;
  Array<leaven_map> maps;
  OwnedMesh& mesh;
  uint32_t texture_size = 0;
  uint32_t declared_width = 1;
  uint32_t declared_height = 1;
  bool animated = false;

 private:
  void* take_bytes(uint64_t size);

  vm::HashIndex known_;
  uint64_t taken_ = 0;
};

// Finite, and with one zero.
float tidy(float value);
void store(Vec3 from, float* to);
inline Vec3 vector_at(const float* from) { return {from[0], from[1], from[2]}; }

// Of plain data with no padding, in whole words.
uint64_t hash_words(uint64_t hash, const void* data, size_t size);

// Column by column.
void store(const Placing& from, float (&to)[16]);
Placing placing_at(const float (&from)[16]);

// Makes one part of all, in every frame.
bool flatten(MeshJob& job, Span<leaven_clip> clips);

}  // namespace leaven::runtime
