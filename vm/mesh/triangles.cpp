// Normals and triangles from polygons.
#include "formats/hash.hpp"
#include "vm/mesh/shape.hpp"
#include "vm/parts/geometry.hpp"

namespace leaven::vm::mesh {
namespace {

// Faces that are meant to lie in one plane differ by about this much.
constexpr float kCreaseSlack = 1e-5F;

float angle_at(const Shape& shape, const Face& face, uint32_t i) {
  const Vec3 ahead = shape.point(face, Shape::next(face, i)) - shape.point(face, i);
  const Vec3 behind = shape.point(face, i == 0 ? face.count - 1 : i - 1) - shape.point(face, i);
  return one_lane::atan2(ahead.cross(behind).length(), ahead.dot(behind));
}

// A corner among the others on its point.
struct Wedge {
  Vec3 normal;  // of its face
  float angle = 0;
  float crease = 0;
  uint32_t next = kNone;
};

// Cuts off ears (Meisters, 1975), in the plane that the polygon faces most.
class EarClipper {
 public:
  explicit EarClipper(Graph& graph) : graph_(graph), ring_(graph.heap()) {}

  bool clip(const Shape& shape, const Face& face, Vec3 normal, Array<uint32_t>& triangles) {
    const float across[3] = {abs(normal.x), abs(normal.y), abs(normal.z)};
    const uint32_t axis = across[0] > across[1] && across[0] > across[2] ? 0 : (across[1] > across[2] ? 1 : 2);
    for (uint32_t i = 0; i < face.count; ++i) {
      const Vec3 point = shape.point(face, i);
      const Point flat = {point[(axis + 1) % 3], point[(axis + 2) % 3] * (normal[axis] < 0 ? -1.0F : 1.0F)};
      if (!ring_.push({flat, i == 0 ? face.count - 1 : i - 1, Shape::next(face, i)})) return false;
    }
    left_ = face.count;
    uint32_t at = 1;
    for (uint32_t i = 0; i < face.count && left_ > 3; ++i)
      at = is_spike(at) ? cut_off(at, face, triangles) : ring_[at].after;
    for (uint32_t passed = 0; left_ > 2;) {
      if (!graph_.afford(1 + left_ / 16)) return false;
      const bool cuts = passed >= 2 * left_ || left_ == 3 || is_ear(at, passed >= left_);
      at = cuts ? cut_off(at, face, triangles) : ring_[at].after;
      passed = cuts ? 0 : passed + 1;
    }
    return !graph_.heap().error.failed();
  }

 private:
  struct Link {
    Point at;
    uint32_t before;
    uint32_t after;
  };

  // Cuts off the spikes that this leaves too, since they would mislead the search for ears. Gives the next corner.
  uint32_t cut_off(uint32_t tip, const Face& face, Array<uint32_t>& triangles) {
    for (;;) {
      const Link link = ring_[tip];
      for (const uint32_t corner : {link.before, tip, link.after}) triangles.push(face.first + corner);
      ring_[link.before].after = link.after;
      ring_[link.after].before = link.before;
      tip = is_spike(link.before) ? link.before : link.after;
      if (--left_ <= 3 || !is_spike(tip)) return link.after;
    }
  }

  // The outline turns straight back, or stands still.
  [[nodiscard]] bool is_spike(uint32_t tip) const {
    const Link& link = ring_[tip];
    const Point a = ring_[link.before].at;
    const Point c = ring_[link.after].at;
    return turn_at(a, link.at, c) == 0 && (link.at - a).dot(c - link.at) <= 0;
  }

  // With no true ear left, one without area does least harm.
  [[nodiscard]] bool is_ear(uint32_t tip, bool or_flat) const {
    const Link& link = ring_[tip];
    const Point a = ring_[link.before].at;
    const Point c = ring_[link.after].at;
    const double area = turn_at(a, link.at, c);
    if (area <= 0) return or_flat && area == 0;
    const auto enters = [&](uint32_t end) {
      return turn_at(a, link.at, ring_[end].at) > 0 && turn_at(link.at, c, ring_[end].at) > 0;
    };
    for (uint32_t other = ring_[link.after].after; other != link.before; other = ring_[other].after) {
      const Point p = ring_[other].at;
      if (p == link.at && (enters(ring_[other].before) || enters(ring_[other].after))) return false;
      const bool shared = p == a || p == link.at || p == c;
      if (!shared && turn_at(a, link.at, p) >= 0 && turn_at(link.at, c, p) >= 0 && turn_at(c, a, p) >= 0) return false;
    }
    return true;
  }

  Graph& graph_;
  Array<Link> ring_;
  uint32_t left_ = 0;
};

bool is_convex(const Shape& shape, const Face& face, Vec3 normal) {
  for (uint32_t i = 0; i < face.count; ++i) {
    const uint32_t next = Shape::next(face, i);
    const Vec3 edge = shape.point(face, next) - shape.point(face, i);
    if (!(edge.cross(shape.point(face, Shape::next(face, next)) - shape.point(face, next)).dot(normal) > 0))
      return false;
  }
  return true;
}

const Triangles* make_triangles(Graph& graph, Archive& archive, const Shape& shape, const Vec3* normals) {
  Array<uint32_t> links(graph.heap());  // for each point its newest vertex, then for each corner its own
  Array<uint32_t> older(graph.heap());
  Array<Corner> vertices(graph.heap());
  if (!links.assign(shape.points.count + shape.corners.count, kNone)) return nullptr;
  uint32_t* vertex_of = links.begin() + shape.points.count;
  for (uint32_t i = 0; i < shape.corners.count; ++i) {
    constexpr uint32_t kLongestSearch = 8;
    Corner corner = shape.corners[i];
    corner.at.normal = normals[i];
    if (!shape.marked) {
      corner.at.rest = shape.points[corner.point];
      corner.at.rest_normal = normals[i];
    }
    uint32_t same = links[corner.point];
    for (uint32_t tried = 1; same != kNone && !(vertices[same].at == corner.at); ++tried)
      same = tried == kLongestSearch ? kNone : older[same];
    if (same == kNone) {
      if (!older.push(links[corner.point]) || !vertices.push(corner)) return nullptr;
      same = links[corner.point] = vertices.size() - 1;
    }
    vertex_of[i] = same;
  }

  const Span<Triangles::Triangle> triangles =
      archive.keep<Triangles::Triangle>(shape.corners.count - 2 * shape.faces.count);
  Array<uint32_t>& corners = older;
  for (uint32_t face = 0, made = 0; face < shape.faces.count; ++face) {
    corners.truncate(0);
    if (graph.heap().error.failed() || !triangulate(graph, shape, shape.faces[face], corners)) return nullptr;
    for (uint32_t i = 0; i < corners.size(); i += 3)
      triangles[made++] = {{vertex_of[corners[i]], vertex_of[corners[i + 1]], vertex_of[corners[i + 2]]}, face};
  }
  const Span<Corner> kept = keep_copy(archive, vertices.begin(), vertices.size());
  const Triangles result = {{kept.items, kept.count}, {triangles.items, triangles.count}};
  return keep_copy(archive, &result, 1).items;
}

}  // namespace

bool point_normals(const Shape& shape, Array<Vec3>& normals) {
  if (!normals.assign(shape.points.count, {})) return false;
  for (const Face& face : shape.faces) {
    const Vec3 normal = shape.area_of(face).unit();
    for (uint32_t i = 0; i < face.count; ++i) normals[shape.corner(face, i).point] += normal * angle_at(shape, face, i);
  }
  for (Vec3& normal : normals) normal = normal.unit();
  return true;
}

bool corner_normals(Graph& graph, const Shape& shape, Array<Vec3>& normals) {
  Array<Wedge> wedges(graph.heap());
  Array<uint32_t> newest(graph.heap());
  if (!newest.assign(shape.points.count, kNone) || !wedges.assign(shape.corners.count, {}) ||
      !normals.assign(shape.corners.count, {}))
    return false;
  for (const Face& face : shape.faces) {
    const Vec3 normal = shape.area_of(face).unit();
    for (uint32_t i = 0; i < face.count; ++i) {
      const uint32_t older = std::exchange(newest[shape.corner(face, i).point], face.first + i);
      wedges[face.first + i] = {normal, angle_at(shape, face, i), face.crease, older};
    }
  }
  for (uint32_t i = 0; i < shape.corners.count; ++i) {
    const Wedge& own = wedges[i];
    Vec3 sum = shape.has_normals ? shape.corners[i].at.normal : Vec3{};
    uint32_t visited = 0;
    for (uint32_t at = sum == Vec3{} ? newest[shape.corners[i].point] : kNone; at != kNone; at = wedges[at].next) {
      const Wedge& other = wedges[at];
      if (other.normal.dot(own.normal) >= max(own.crease, other.crease) - kCreaseSlack)
        sum += other.normal * other.angle;
      ++visited;
    }
    constexpr float kShortest = 1e-12F;
    if (!(sum.dot(sum) > kShortest)) sum = own.normal.dot(own.normal) > 0.5F ? own.normal : Vec3{0, 1, 0};
    normals[i] = sum.unit();
    if (!graph.afford(visited / 16 + (i & 1))) return false;
  }
  return true;
}

bool triangulate(Graph& graph, const Shape& shape, const Face& face, Array<uint32_t>& triangles) {
  const Vec3 normal = shape.area_of(face).unit();
  if (face.count > 3 && !is_convex(shape, face, normal)) return EarClipper(graph).clip(shape, face, normal, triangles);
  for (uint32_t i = 2; i < face.count; ++i) {
    for (const uint32_t corner : {0U, i - 1, i}) triangles.push(face.first + corner);
  }
  return !graph.heap().error.failed();
}

// Copies that differ only in their paint share their points and faces, and so their normals.
const Vec3* normals_of(Graph& graph, Archive& archive, const Shape& shape) {
  const uint64_t key = combine(key_of(shape.points.items, 0), key_of(shape.faces.items, 0));
  return archive.remembered(
      combine(key, key_of(shape.has_normals ? shape.corners.items : nullptr, 0)), [&]() -> const Vec3* {
        Array<Vec3> normals(graph.heap());
        return corner_normals(graph, shape, normals) ? keep_copy(archive, normals.begin(), normals.size()).items
                                                     : nullptr;
      });
}

const Triangles* triangles_of(Graph& graph, Archive& archive, const Shape* shape) {
  const Vec3* normals = normals_of(graph, archive, *shape);
  if (graph.heap().error.failed()) return nullptr;
  return archive.remembered(key_of(shape, 0), [&] { return make_triangles(graph, archive, *shape, normals); });
}

}  // namespace leaven::vm::mesh
