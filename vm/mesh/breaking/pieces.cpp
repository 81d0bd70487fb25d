// Makes shapes of the connected lumps of cells.
#include "vm/mesh/breaking/loops.hpp"

namespace leaven::vm::mesh {
namespace {

// A closed surface: the outside of a piece, or a cavity in one.
struct Shell {
  Box box;
  double volume = 0;
  uint32_t piece = 0;  // the shell that is its outside
  uint16_t slot = 0;   // for its caps
};

class PieceMaker {
 public:
  PieceMaker(Graph& graph, Archive& archive, const Solid& solid)
      : graph_(graph),
        solid_(solid),
        cell_(graph, solid),
        loops_(graph, cell_),
        builder_(graph, archive),
        shells_(graph.heap()),
        shell_of_(graph.heap()),
        numbers_(graph.heap()) {
    builder_.has_normals = true;
    builder_.marked = solid.shape->marked;
  }

  bool add_cell(Span<const Vec3> sites, uint32_t own, Array<const Shape*>& pieces) {
    if (!cell_.cut_out(sites, own) || !loops_.trace() || !builder_.afford(loops_.points.size()) || !find_shells() ||
        !numbers_.assign(cell_.spots.size(), kNone))
      return false;
    place_cavities();
    constexpr double kLeastShare = 1e-9;
    for (uint32_t piece = 0; piece < shells_.size(); ++piece) {
      if (!(shells_[piece].volume > solid_.volume * kLeastShare)) continue;
      if (!graph_.afford(loops_.all.size() / 16)) return false;
      for (uint32_t i = 0; i < loops_.all.size(); ++i) {
        if (shell_of_[i] != kNone && shells_[shell_of_[i]].piece == piece) add_face(loops_.all[i], shells_[piece].slot);
      }
      if (builder_.faces.size() > 0) pieces.push(builder_.finish());
    }
    return !builder_.failed();
  }

 private:
  [[nodiscard]] Face source_of(uint32_t triangle) const {
    return solid_.shape->faces[solid_.triangles->triangles[triangle].face];
  }

  // Twice the area, along the normal.
  [[nodiscard]] Vec3 area_of(Span<const uint32_t> points, Vec3 Cell::Spot::*of) const {
    const Vec3 first = cell_.spots[points[0]].*of;
    Vec3 sum;
    for (uint32_t i = 2; i < points.count; ++i)
      sum += (cell_.spots[points[i - 1]].*of - first).cross(cell_.spots[points[i]].*of - first);
    return sum;
  }

  uint32_t root_of(uint32_t point) {
    while (numbers_[point] != point) point = numbers_[point] = numbers_[numbers_[point]];
    return point;
  }

  bool find_shells() {
    const uint32_t spots = cell_.spots.size();
    shells_.truncate(0);
    if (!numbers_.assign(2 * spots, kNone) || !shell_of_.assign(loops_.all.size(), kNone)) return false;
    for (uint32_t i = 0; i < spots; ++i) numbers_[i] = i;
    for (const Loops::Loop& loop : loops_.all) {
      const uint32_t root = root_of(loops_.points[loop.first]);
      for (const uint32_t point : loops_.points_of(loop)) numbers_[root_of(point)] = root;
    }
    for (uint32_t i = 0; i < loops_.all.size(); ++i) {
      const Loops::Loop& loop = loops_.all[i];
      if (loop.count == 0) continue;
      const Span<const uint32_t> points = loops_.points_of(loop);
      const uint32_t root = root_of(points[0]);
      uint32_t& index = numbers_[spots + root];
      if (index == kNone) {  // triangles come before caps
        if (!shells_.push({{}, 0, shells_.size(), source_of(cell_.is_cap(loop.face) ? 0 : loop.face).slot}))
          return false;
        index = shells_.size() - 1;
      }
      Shell& shell = shells_[shell_of_[i] = index];
      const Vec3 first = cell_.spots[points[0]].at;
      shell.box.include(first);
      shell.volume += area_of(points, &Cell::Spot::at).dot(first - cell_.spots[root].at) / 6;
    }
    return true;
  }

  // A cavity that no plane has opened goes to the smallest shell whose box has its middle, or else to the first.
  void place_cavities() {
    for (Shell& cavity : shells_) {
      if (cavity.volume >= 0 || !graph_.afford(shells_.size() / 4)) continue;
      uint32_t best = kNone;
      for (uint32_t i = 0; i < shells_.size(); ++i) {
        Box grown = shells_[i].box;
        grown.include(cavity.box.middle());
        if (shells_[i].volume <= -cavity.volume) continue;
        const bool holds = grown.size() == shells_[i].box.size();
        if (holds && (best == kNone || shells_[i].volume < shells_[best].volume)) best = i;
      }
      cavity.piece = best == kNone ? 0 : best;
    }
  }

  [[nodiscard]] Attributes on_triangle(uint32_t triangle, uint32_t point) const {
    for (uint32_t i = 0; i < 3; ++i) {
      if (solid_.corner(triangle, i).point == point) return solid_.corner(triangle, i).at;
    }
    Vec3 arms[3];
    for (uint32_t i = 0; i < 3; ++i) arms[i] = solid_.point(triangle, i) - cell_.spots[point].at;
    const Vec3 areas = {arms[1].cross(arms[2]).length(), arms[2].cross(arms[0]).length(),
                        arms[0].cross(arms[1]).length()};
    const float whole = areas.x + areas.y + areas.z;
    if (!(whole > 0 && whole < kUnlimited)) return solid_.corner(triangle, 0).at;
    Attributes sum = kNoAttributes;
    for (uint32_t i = 0; i < 3; ++i) sum = add_weighted(sum, solid_.corner(triangle, i).at, areas[i] / whole);
    return sum;
  }

  void add_corner(uint32_t point, const Attributes& at) {
    if (numbers_[point] == kNone) numbers_[point] = builder_.add_point(cell_.spots[point].at);
    builder_.add_corner(numbers_[point], at);
  }

  void add_face(const Loops::Loop& loop, uint16_t cap_slot) {
    const Span<const uint32_t> points = loops_.points_of(loop);
    if (!cell_.is_cap(loop.face)) {
      for (const uint32_t point : points) add_corner(point, on_triangle(loop.face, point));
      Face like = source_of(loop.face);
      like.selected = false;
      return builder_.end_face(like);
    }
    const Vec3 normal = cell_.normal_of_cap(loop.face);
    const Vec3 rest_normal = area_of(points, &Cell::Spot::rest).limited().unit();
    const PlaneAxes axes(normal);
    for (const uint32_t point : points) {
      const Cell::Spot& spot = cell_.spots[point];
      const Point flat = axes(spot.at) * divide(1, solid_.size);
      add_corner(point, {0.5F + flat.x, 0.5F - flat.y, normal, spot.rest, rest_normal, spot.color});
    }
    builder_.end_face({.crease = kAllFlat, .slot = cap_slot, .selected = true});
  }

  Graph& graph_;
  const Solid& solid_;
  Cell cell_;
  Loops loops_;
  ShapeBuilder builder_;
  Array<Shell> shells_;
  Array<uint32_t> shell_of_;  // by loop
  Array<uint32_t> numbers_;   // by spot: first its set and that set's shell, later its point in its piece
};

}  // namespace

bool break_solid(Graph& graph, Archive& archive, const Solid& solid, Span<const Vec3> sites,
                 Array<const Shape*>& pieces) {
  PieceMaker maker(graph, archive, solid);
  for (uint32_t site = 0; site < sites.count; ++site) {
    if (!maker.add_cell(sites, site, pieces)) return false;
  }
  return true;
}

}  // namespace leaven::vm::mesh
