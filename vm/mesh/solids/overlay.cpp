// Lays outlines over each other: cuts their edges where they cross, and keeps the stretches that part two regions.
#include "formats/hash.hpp"
#include "vm/kernels/pieces.hpp"
#include "vm/mesh/solids/section.hpp"
#include "vm/sort.hpp"

#include <algorithm>

namespace leaven::vm::mesh {
namespace {

using Wide = Outlines::Wide;

// A stretch of the border of the region on its left.
struct Border {
  Wide at;
  uint64_t next_key = 0;
  uint32_t slot = 0;
  bool on_rim = false;
  bool seen = false;
  uint32_t next = kNone;
  uint32_t before = kNone;
  uint32_t point = 0;
};

// The share of the way from a to b at which it crosses the edge from c to d, or -1.
double crossing(Wide a, Wide b, Wide c, Wide d) {
  const double from = (d - c).cross(a - c);
  const double to = (d - c).cross(b - c);
  const bool crosses = from * to < 0 && (b - a).cross(c - a) * (b - a).cross(d - a) < 0;
  return crosses ? from / (from - to) : -1;
}

class Overlay {
 public:
  Overlay(Graph& graph, const Array<Outlines::Vertex>& vertices, const Array<Outlines::Loop>& loops)
      : graph_(graph), vertices_(vertices), loops_(loops), borders_(graph.heap()), index_(graph.heap()) {}

  void run(float grain, Section& section) {
    for (uint32_t edge = 0; edge < vertices_.size() && afford_search(vertices_.size()); ++edge) cut(edge);
    if (!link()) return;
    for (Border& border : borders_) border.point = point_for(border.at, grain, section);
    Array<Mark> holes(graph_.heap());
    for (uint32_t i = 0; i < borders_.size(); ++i) trace(i, section, holes);
    sort(holes);
    for (const Mark& hole : holes) bridge(static_cast<uint32_t>(hole.id));
    for (uint32_t i = 0; i < borders_.size(); ++i) {
      if (!borders_[i].seen) continue;
      for (uint32_t at = i; std::exchange(borders_[at].seen, false); at = borders_[at].next)
        section.corners.push(borders_[at].point);
      section.caps.push({section.corners.size(), borders_[i].slot});
    }
  }

 private:
  struct Mark {
    double place;
    uint64_t id;

    bool operator<(const Mark& other) const { return place < other.place || (place == other.place && id < other.id); }
  };

  bool afford_search(uint32_t items) { return graph_.afford(1 + items / 16); }

  // A vertex is known by its index, and a crossing by those of its two edges.
  void cut(uint32_t edge) {
    const Wide start = vertices_[edge].at;
    const Wide end = vertices_[vertices_[edge].next].at;
    Array<Mark> marks(graph_.heap());
    marks.push({2, vertices_[edge].next});
    for (uint32_t other = 0; other < vertices_.size(); ++other) {
      const double share = crossing(start, end, vertices_[other].at, vertices_[vertices_[other].next].at);
      if (share >= 0) marks.push({share, uint64_t{std::max(edge, other)} << 32 | std::min(edge, other)});
    }
    sort(marks);
    Wide from = start;
    uint64_t from_id = edge;
    for (const Mark& mark : marks) {
      const Wide to = mark.place > 1 ? end : start + (end - start) * mark.place;
      uint32_t sides[2] = {kNone, kNone};
      if (!afford_search(vertices_.size())) return;
      find_slots(edge, (from + to) * 0.5, end - start, sides);
      add_border(from, from_id, mark.id, sides[0], sides[1]);
      add_border(to, mark.id, from_id, sides[1], sides[0]);
      from = to;
      from_id = mark.id;
    }
  }

  // Those on the left and on the right of a point of an edge, from the crossings of a ray to its right.
  void find_slots(uint32_t edge, Wide point, Wide along, uint32_t (&sides)[2]) const {
    uint32_t i = 0;
    for (const Outlines::Loop& loop : loops_) {
      int32_t winding = 0;
      const int32_t own = edge >= i && edge < loop.end ? 1 : 0;
      for (; i < loop.end; ++i) {
        const Wide a = vertices_[i].at - point;
        const Wide b = vertices_[vertices_[i].next].at - point;
        const bool ends_ahead = b.dot(along) > 0;
        if (i != edge && (a.dot(along) > 0) != ends_ahead && (a.cross(b) > 0) == ends_ahead)
          winding += ends_ahead ? 1 : -1;
      }
      if (winding + own > 0) cover(loop, sides[0]);
      if (winding > 0) cover(loop, sides[1]);
    }
  }

  static void cover(const Outlines::Loop& loop, uint32_t& slot) {
    const auto mode = static_cast<PieceMode>(loop.mode);
    if (mode != PieceMode::Decal || slot != kNone) slot = mode == PieceMode::Hole ? kNone : loop.slot;
  }

  void add_border(Wide at, uint64_t from, uint64_t to, uint32_t slot, uint32_t beyond) {
    if (slot != kNone && slot != beyond && index_.add(combine(scramble(from), slot)))
      borders_.push({at, combine(scramble(to), slot), slot, beyond == kNone});
  }

  // Only coordinates too large for their detail can leave a border with no next, or with two before it.
  bool link() {
    for (uint32_t i = 0; i < borders_.size() && !graph_.heap().error.failed(); ++i) {
      const uint32_t next = borders_[i].next = index_.find(borders_[i].next_key);
      if (next == kNone || std::exchange(borders_[next].before, i) != kNone)
        return graph_.heap().error.fail(Status::BadArgument,
                                        "this part is too small for how far it is from its origin");
    }
    return !graph_.heap().error.failed();
  }

  uint32_t point_for(Wide at, float grain, Section& section) {
    const auto snapped = [grain](double x) {
      return static_cast<float>(static_cast<int64_t>(x / grain + (x < 0 ? -0.5 : 0.5))) * grain;
    };
    const Point point = {snapped(at.x), snapped(at.y)};
    if (!afford_search(section.points.size())) return 0;
    for (uint32_t i = section.points.size(); i-- > 0;) {
      if (abs(section.points[i].x - point.x) + abs(section.points[i].y - point.y) <= 3 * grain) return i;
    }
    section.points.push(point);
    section.bounds.include(point);
    return section.points.size() - 1;
  }

  // Lists a loop's rim. One that runs clockwise is a hole, and is marked at its rightmost corner.
  void trace(uint32_t first, Section& section, Array<Mark>& holes) {
    double area = 0;
    uint32_t rightmost = first;
    for (uint32_t at = first; !std::exchange(borders_[at].seen, true); at = borders_[at].next) {
      const Border& border = borders_[at];
      const Border& next = borders_[border.next];
      area += (border.at - borders_[first].at).cross(next.at - borders_[first].at);
      if (border.at.x > borders_[rightmost].at.x) rightmost = at;
      if (border.on_rim && border.point != next.point) section.rim.push({border.point, next.point, border.slot});
    }
    if (area < 0) holes.push({-borders_[rightmost].at.x, rightmost});
  }

  bool sees(const Border& corner, Wide point) {
    const Wide in = corner.at - borders_[corner.before].at;
    const Wide out = borders_[corner.next].at - corner.at;
    const bool left_of_in = in.cross(point - corner.at) > 0;
    const bool left_of_out = out.cross(point - corner.at) > 0;
    if (!(in.cross(out) > 0 ? left_of_in && left_of_out : left_of_in || left_of_out)) return false;
    return afford_search(borders_.size()) && std::none_of(borders_.begin(), borders_.end(), [&](const Border& other) {
             return other.slot == corner.slot && crossing(corner.at, point, other.at, borders_[other.next].at) >= 0;
           });
  }

  // Holes are taken from right to left, so whatever lies further right is already part of an outer loop.
  void bridge(uint32_t hole) {
    const Border from = borders_[hole];
    uint32_t best = kNone;
    double nearest = kUnlimited;
    if (!afford_search(borders_.size())) return;
    for (uint32_t i = 0; i < borders_.size(); ++i) {
      const Wide way = borders_[i].at - from.at;
      if (borders_[i].slot != from.slot || way.x <= 0 || way.dot(way) >= nearest || !sees(borders_[i], from.at))
        continue;
      best = i;
      nearest = way.dot(way);
    }
    if (best == kNone || !borders_.push(from) || !borders_.push(borders_[best])) return;
    const uint32_t copies = borders_.size() - 2;
    chain(from.before, copies);
    chain(copies, copies + 1);
    chain(copies + 1, borders_[best].next);
    chain(best, hole);
  }

  void chain(uint32_t first, uint32_t second) {
    borders_[first].next = second;
    borders_[second].before = first;
  }

  Graph& graph_;
  const Array<Outlines::Vertex>& vertices_;
  const Array<Outlines::Loop>& loops_;
  Array<Border> borders_;
  HashIndex index_;
};

}  // namespace

void Outlines::overlay(Section& section) const {
  if (!graph_.heap().error.failed()) Overlay(graph_, vertices_, loops_).run(grain_, section);
}

}  // namespace leaven::vm::mesh
