// The triangles that the parts with one set of faces share.
#pragma once

#include "runtime/mesh/job.hpp"

namespace leaven::runtime {

// Room that is held until the job ends, and counts toward its budget. It is not cleared, and is empty after an error.
template <class T>
Span<T> hold_room(ResultJob& job, vm::mesh::Arena& arena, uint32_t count) {
  const uint64_t bytes = uint64_t{count} * sizeof(T[1]);
  T* items = job.hold(bytes) ? static_cast<T*>(arena.allocate(bytes)) : nullptr;
  return {items, items == nullptr ? 0 : count};
}

struct SharedWiring {
  struct Triangle {
    uint32_t corners[3];
    uint32_t face;
  };

  // The triangles of one of a part's materials, or of one face.
  struct Run {
    uint32_t slot;
    Span<const Triangle> triangles;
  };

  bool make(ResultJob& job, vm::mesh::Arena& arena, const Shape& shape);

  // Of a shape with the same faces: whether these triangles cover each as well as its own would.
  [[nodiscard]] bool suits(ResultJob& job, const Shape& shape) const;

  Span<Triangle> triangles;  // by slot, and then by face
  Span<Run> runs;
  Span<uint32_t> points;  // of each corner
  uint32_t point_count = 0;
  uint32_t face_count = 0;
  bool by_face = false;  // set it before `make`
};

}  // namespace leaven::runtime
