#include "runtime/mesh/shapes.hpp"

#include "formats/hash.hpp"
#include "runtime/mesh/baking.hpp"
#include "vm/sort.hpp"

namespace leaven::runtime {
namespace {

using vm::mesh::Corner;
using vm::mesh::Face;

struct Digest {
  uint64_t faces = 0;   // all that stays when the shape is displaced
  uint64_t points = 0;  // and all the rest
  uint32_t slots = 1;
  bool strays = false;
};

const Digest* digest_of(MeshJob& job, const Shape& shape) {
  constexpr uint32_t kPurpose = 0xD16E57;
  constexpr float kStray = 0.501F;
  vm::mesh::Archive& archive = job.workshop.archive;
  return archive.remembered(vm::mesh::key_of(&shape, kPurpose), [&]() -> const Digest* {
    Digest digest = {0, hash_words(0, shape.points.items, shape.points.count * sizeof(Vec3))};
    for (const Face& face : shape.faces) {
      digest.faces = combine(digest.faces, uint64_t{face.count} << 16 | face.slot);
      digest.points = hash_words(digest.points, &face.crease, sizeof face.crease);
      if (face.slot >= digest.slots) digest.slots = face.slot + 1;
    }
    for (Corner corner : shape.corners) {
      if (shape.has_normals) digest.points = hash_words(digest.points, &corner.at.normal, sizeof(Vec3));
      corner.at.normal = {};
      if (!shape.marked) corner.at.rest = corner.at.rest_normal = {};
      digest.faces = hash_words(digest.faces, &corner, sizeof corner);
      digest.strays = digest.strays || abs(corner.at.u - 0.5F) > kStray || abs(corner.at.v - 0.5F) > kStray;
    }
    job.spend_steps(shape.corners.count / 2);
    return vm::mesh::keep_copy(archive, &digest, 1).items;
  });
}

// Exactly of length 1, however long or short it was.
Vec3 as_normal(Vec3 vector) {
  const Vec3 unit = vector.unit();
  return unit.dot(unit) > 0.5F ? unit.unit() : Vec3{0, 1, 0};
}

}  // namespace

uint32_t Shapes::add(const vm::mesh::Part& part, uint32_t last) {
  const Shape& shape = *part.shape;
  const Digest* digest = digest_of(job_, shape);
  if (digest == nullptr || !job_.spend_steps(uint64_t{4} * digest->slots) || !slots_.assign(digest->slots, 0))
    return kNone;
  uint64_t key = digest->faces;
  for (uint32_t slot = 0; slot < digest->slots && !job_.failed(); ++slot) {
    slots_[slot] = paints_.find_or_add(material_at_rest(job_.workshop.graph, part, slot), digest->strays);
    key = combine(key, slots_[slot]);
  }
  const uint64_t whole_key = combine(key, digest->points);
  const uint32_t known = known_.find(whole_key);
  if (known != kNone || job_.failed()) return known;

  const uint32_t index = job_.shapes.size();
  if (!known_.add(whole_key) || !wirings_.push({key, shape.faces.count, shape.corners.count}) ||
      !job_.shapes.push({.base = index}))
    return kNone;
  const uint32_t base = last == kNone ? kNone : job_.shapes[last].base;
  if (base != kNone && wirings_[base].key == key && can_follow(shape, base)) {
    follow(shape, base);
  } else {
    const uint32_t first = facets_.size();
    add_facets(shape);
    const float scale = part.placing.scale();
    pending_.push({index, first, facets_.size() - first, scale > 0 ? scale : 1});
  }
  return index;
}

// The old triangles still cover each face, unless one of them has turned over. Bytecode can forge an equal key, so
// the counts keep the old indices in range.
bool Shapes::can_follow(const Shape& shape, uint32_t base) const {
  const leaven_shape& like = job_.shapes[base];
  if (wirings_[base].faces != shape.faces.count || wirings_[base].corners != shape.corners.count) return false;
  if (wirings_[base].first_source == kNone || !job_.spend_steps(like.index_count / 4)) return false;
  const uint32_t* corners = &sources_[wirings_[base].first_source];
  const uint32_t* faces = corners + like.vertex_count;
  for (uint32_t i = 0; i < like.index_count; i += 3) {
    const Face& face = shape.faces[faces[i / 3]];
    if (face.count <= 4) continue;  // a quad is better left to fold than made a shape of its own
    const auto point = [&](uint32_t of) { return shape.points[shape.corners[corners[like.indices[i + of]]].point]; };
    const Vec3 area = shape.area_of(face);
    if (double_area({point(0), point(1), point(2)}).dot(area) < -0.01F * area.dot(area)) return false;
    if (!job_.spend_steps(face.count / 16)) return false;
  }
  return true;
}

void Shapes::follow(const Shape& shape, uint32_t base) {
  leaven_shape& to = job_.shapes.back();
  to = job_.shapes[base];
  if (corner_normals(job_.workshop.graph, shape, normals_)) place_vertices(shape, to, to.vertices);
}

void Shapes::add_facets(const Shape& shape) {
  Array<uint32_t> corners(job_.heap);
  const uint32_t count = shape.corners.count - 2 * shape.faces.count;
  if (!job_.spend_steps(count) || !job_.has_room((uint64_t{facets_.size()} + count) * 4 * sizeof(Facet))) return;
  for (uint32_t face = 0; face < shape.faces.count; ++face) {
    corners.truncate(0);
    if (!triangulate(job_.workshop.graph, shape, shape.faces[face], corners)) return;
    const uint32_t paint = slots_[shape.faces[face].slot];
    for (uint32_t first = 0; first < corners.size(); first += 3) {
      Facet facet = {
          &shape, face, {corners[first], corners[first + 1], corners[first + 2]}, paint, paints_[paint].material};
      for (uint32_t i = 0; i < 3; ++i)
        facet.at[i] = {shape.corners[facet.corners[i]].at.u, shape.corners[facet.corners[i]].at.v};
      if (paints_[paint].baked) swatches_.reuse_for(facet, paints_[paint]);
      if (!facets_.push(facet)) return;
    }
  }
}

// About how long a texel will be. A very coarse page counts as a finer one, or every facet would be near all others.
float Shapes::expected_texel() const {
  constexpr float kPageInUse = 0.4F;
  constexpr float kCoarsest = 256;
  float area = 0;
  for (const Pending& each : pending_) {
    for (const Facet& facet : Span<const Facet>{&facets_[each.first_facet], each.facet_count}) {
      if (facet.material != kNone) continue;
      area += double_area({facet.point(0), facet.point(1), facet.point(2)}).length() / 2 * each.scale * each.scale;
    }
  }
  const auto side = static_cast<float>(job_.texture_size);
  const float to_fit = vm::one_lane::sqrt(tidy(area / kPageInUse));
  return max(to_fit, divide(side, density_)) / max(side, kCoarsest);
}

// What an animation lays bare, as `fracture` does, is seen briefly and often has more area than all the rest.
bool Shapes::chart_facets(BakingPlan& plan) {
  constexpr float kLaidBare = 0.5F;
  const float texel = expected_texel();
  Array<Chart>& charts = plan.charts;
  for (const Pending& each : pending_) {
    if (!add_charts(job_, paints_, {&facets_[each.first_facet], each.facet_count}, each.scale,
                    each.scale * (density_ > 0 ? kLaidBare : 1), texel, charts))
      return false;
  }
  if (charts.size() == 0) return true;
  const Span<Facet> facets = {facets_.begin(), facets_.size()};
  if (!pack_charts(job_, {charts.begin(), charts.size()}, density_, plan.page) ||
      !plan_baking(job_, paints_, facets, plan) || (job_.animated && !swatches_.add(facets, plan.page)))
    return false;
  if (density_ == 0) density_ = plan.page.density;
  for (const Chart& chart : charts) paints_[chart.paint].baked = true;
  return true;
}

// Pixels come last, when no budget can refuse the frame any more.
bool Shapes::end_frame() {
  BakingPlan plan(job_.heap);
  if (job_.failed() || !chart_facets(plan)) return false;
  for (const Pending& each : pending_) {
    if (!wire(each, plan.page)) return false;
  }
  if (plan.charts.size() > 0 && !bake(job_, paints_, {facets_.begin(), facets_.size()}, plan)) return false;
  pending_.truncate(0);
  facets_.truncate(0);
  return paints_.end_frame();
}

// Corners that look alike share a vertex. Those of flat faces never do in an animation, since it may part their
// normals.
bool Shapes::wire(const Pending& pending, const Page& page) {
  const Facet* facets = &facets_[pending.first_facet];
  const Shape& shape = *facets->shape;
  Array<uint64_t> order(job_.heap);
  for (uint32_t i = 0; i < pending.facet_count; ++i) order.push(uint64_t{facets[i].material} << 32 | i);
  auto* indices = job_.take<uint32_t>(uint64_t{3} * pending.facet_count);
  if (!job_.spend_steps(uint64_t{3} * pending.facet_count) || !corner_normals(job_.workshop.graph, shape, normals_))
    return false;
  sort(order);

  Array<leaven_vertex> vertices(job_.heap);
  Array<leaven_range> ranges(job_.heap);
  vm::HashIndex known(job_.heap);
  wirings_[pending.shape].first_source = sources_.size();
  for (uint32_t i = 0; i < 3 * pending.facet_count; ++i) {
    const Facet& facet = facets[static_cast<uint32_t>(order[i / 3])];
    if ((i == 0 || ranges.back().material != facet.material) && !ranges.push({facet.material, i, 0})) return false;
    ++ranges.back().index_count;
    const uint32_t corner = facet.corners[i % 3];
    Vec3 uv = facet.at[i % 3];
    if (facet.chart != kNone) uv = {uv.x / static_cast<float>(page.width), uv.y / static_cast<float>(page.height)};
    leaven_vertex vertex = {{}, {}, {tidy(uv.x), tidy(uv.y)}, {0, 0, 0, 1}};
    store(normals_[corner], vertex.normal);
    for (uint32_t c = 0; c < 3; ++c) vertex.color[c] = tidy(clamp(shape.corners[corner].at.color[c], 0, 1));
    const bool apart = job_.animated && shape.faces[facet.face].crease > 0.999F;
    const uint64_t hash =
        hash_words(combine(shape.corners[corner].point, apart ? facet.face : kNone), &vertex, sizeof vertex);
    indices[i] = known.find(hash);
    if (indices[i] != kNone) continue;
    indices[i] = vertices.size();
    if (!vertices.push(vertex) || !known.add(hash) || !sources_.push(corner)) return false;
  }
  for (const uint64_t key : order) sources_.push(facets[static_cast<uint32_t>(key)].face);
  leaven_shape& to = job_.shapes[pending.shape];
  to = {nullptr,       nullptr,      indices, job_.keep(ranges), vertices.size(), 3 * pending.facet_count,
        ranges.size(), pending.shape};
  place_vertices(shape, to, vertices.begin());
  return !job_.failed();
}

// Takes the u, v and colours of `like`, and the shape's normals from `normals_`.
void Shapes::place_vertices(const Shape& shape, leaven_shape& to, const leaven_vertex* like) {
  auto* vertices = job_.take<leaven_vertex>(to.vertex_count);
  if (vertices == nullptr) return;
  for (uint32_t i = 0; i < to.vertex_count; ++i) {
    const uint32_t corner = sources_[wirings_[to.base].first_source + i];
    vertices[i] = like[i];
    store(shape.points[shape.corners[corner].point], vertices[i].position);
    store(as_normal(normals_[corner]), vertices[i].normal);
  }
  to.vertices = vertices;
  bool bumpy = false;
  for (uint32_t i = 0; i < to.range_count; ++i)
    bumpy = bumpy || job_.materials[to.ranges[i].material].maps[LEAVEN_MAP_NORMAL] != kNone;
  if (bumpy) to.tangents = tangents_of(to);
}

const float* Shapes::tangents_of(const leaven_shape& shape) {
  Array<Bearings> sums(job_.heap);
  auto* tangents = job_.take<float>(uint64_t{4} * shape.vertex_count);
  if (!job_.spend_steps(shape.index_count / 2) || !sums.assign(shape.vertex_count, {})) return nullptr;
  for (const uint32_t* triangle = shape.indices; triangle != shape.indices + shape.index_count; triangle += 3) {
    Vec3 points[3];
    Vec3 uv[3];
    for (uint32_t i = 0; i < 3; ++i) {
      const leaven_vertex& vertex = shape.vertices[triangle[i]];
      points[i] = vector_at(vertex.position);
      uv[i] = {vertex.uv[0], vertex.uv[1]};
    }
    const Bearings own = bearings_of(points, uv);
    for (uint32_t i = 0; i < 3; ++i) {
      sums[triangle[i]].right += own.right.unit();
      sums[triangle[i]].up += own.up.unit();
    }
  }
  for (uint32_t i = 0; i < shape.vertex_count; ++i) {
    const Vec3 normal = vector_at(shape.vertices[i].normal);
    const Bearings own = squared(sums[i], normal);
    store(own.right, tangents + 4 * i);
    tangents[4 * i + 3] = normal.cross(own.right).dot(own.up) < 0 ? -1 : 1;
  }
  return tangents;
}

}  // namespace leaven::runtime
