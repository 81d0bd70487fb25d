#include "vm/mesh/faces/edges.hpp"

#include "formats/hash.hpp"

namespace leaven::vm::mesh {

uint64_t hash_of_edge(uint32_t from, uint32_t to) { return scramble(uint64_t{from} << 32 | to); }

bool Edges::find(Graph& graph, const Shape& shape) {
  HashIndex known(graph.heap());
  Array<uint32_t> waiting(graph.heap());  // for each pair of points, the newest edge that has no twin yet
  Array<uint32_t> older(graph.heap());
  if (!graph.afford(shape.corners.count) || !links_.assign(shape.corners.count, {}) ||
      !older.assign(shape.corners.count, kNone))
    return false;
  for (uint32_t f = 0; f < shape.faces.count; ++f) {
    const Face& face = shape.faces[f];
    for (uint32_t i = 0; i < face.count; ++i) {
      const uint32_t corner = face.first + i;
      const uint32_t next = face.first + Shape::next(face, i);
      links_[corner].face = f;
      links_[corner].next = next;
      links_[next].before = corner;
      const uint32_t from = shape.corners[corner].point;
      const uint32_t to = shape.corners[next].point;
      const uint64_t hash = from < to ? hash_of_edge(from, to) : hash_of_edge(to, from);
      const uint32_t pair = known.find(hash);
      if (pair == kNone) {
        if (!known.add(hash) || !waiting.push(corner)) return false;
      } else if (waiting[pair] == kNone || shape.corners[waiting[pair]].point == from) {
        older[corner] = std::exchange(waiting[pair], corner);
      } else {
        links_[corner].twin = std::exchange(waiting[pair], older[waiting[pair]]);
        links_[links_[corner].twin].twin = corner;
      }
    }
  }
  return true;
}

// Fans that have ends come first, so whatever is left goes all the way round.
bool Edges::list_fans(Heap& heap, const uint8_t* cut, Array<uint32_t>& fans) const {
  Array<uint8_t> listed(heap);
  if (!listed.assign(links_.size(), 0)) return false;
  const auto ends = [&](uint32_t edge) { return links_[edge].twin == kNone || (cut != nullptr && cut[edge] != 0); };
  for (const bool whole : {false, true}) {
    for (uint32_t first = 0; first < links_.size(); ++first) {
      if (listed[first] != 0 || !(whole || ends(first))) continue;
      const uint32_t head = fans.size();
      bool room = fans.push(0);
      for (uint32_t at = first; room && listed[at] == 0; at = ends(links_[at].before) ? first : around(at)) {
        listed[at] = 1;
        room = fans.push(at);
      }
      if (!room) return false;
      fans[head] = fans.size() - head - 1;
    }
  }
  return true;
}

void drop_loose_points(ShapeBuilder& builder) {
  Array<uint32_t> moved_to(builder.heap());
  if (builder.failed() || !moved_to.assign(builder.points.size(), kNone)) return;
  for (const Corner& corner : builder.corners) moved_to[corner.point] = 0;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < moved_to.size(); ++i) {
    if (moved_to[i] == kNone) continue;
    moved_to[i] = kept;
    builder.points[kept++] = builder.points[i];
  }
  builder.points.truncate(kept);
  for (Corner& corner : builder.corners) corner.point = moved_to[corner.point];
}

}  // namespace leaven::vm::mesh
