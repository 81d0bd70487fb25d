// Lists a stage's triangles and contours for the rasteriser: clipped, culled and on its grid.
#include "vm/mesh/drawing/extents.hpp"
#include "vm/mesh/drawing/packing.hpp"
#include "vm/mesh/drawing/stage.hpp"

namespace leaven::vm::mesh {
namespace {

// Ink lies this share of its width behind its contour, so that a mere ripple gets none.
constexpr float kInkSetBack = 0.5F;

// seed: how many things are drawn. real: the sums of their bounds' areas and of their sides, as shares of the canvas.
uint64_t facet_cost(const Settings& settings, const Domain& domain) {
  const auto width = static_cast<float>(domain.width);
  const auto height = static_cast<float>(domain.height);
  const auto count = static_cast<float>(settings.seed);
  const float samples = settings.real[0] * width * width + 16 * settings.real[1] * width + 64 * count;
  const float layers = domain.aspect > kTallestMeasured ? count : min(samples / (width * height), count);
  return static_cast<uint64_t>(40 * layers + count / 64);
}

const Kernel kFacetKernel = {.role = Role::Positional,
                             .outputs = kFacetOutputs,
                             .traits = kBounded | kOfArchive,
                             .cost = 24,
                             .labels = 1 << kFacetIndex | 1 << kFacetSkin,
                             .scratch = kFacetScratch,
                             .run = LEAVEN_PER_SIMD(run_facets),
                             .extra_cost = facet_cost,
                             .quicken = pack_tapes};

decltype(&one_lane::spot_rows) const kSpotRows[kSimdCount] = LEAVEN_PER_SIMD(spot_rows);

float on_grid(float at) { return one_lane::clamp(at, -kFarthest, kFarthest) + kGridRounder - kGridRounder; }

// Twice the area, positive if it is clockwise on the canvas. Near the canvas it is exact.
double area_of(const Spot& a, const Spot& b, const Spot& c) {
  return (double{b.x} - a.x) * (double{c.y} - a.y) - (double{b.y} - a.y) * (double{c.x} - a.x);
}

class Projector {
 public:
  Projector(Stage& stage, const Projection& projection)
      : stage_(stage),
        archive_(stage.workshop.archive),
        from_view_(projection.from_view),
        line_(projection.line),
        perspective_(from_view_ == nullptr && stage.view.taper > 0),
        clips_(stage.clipped && from_view_ == nullptr),
        most_facets_(1 + (clips_ ? 2 : 1) * stage.triangle_count),
        most_contours_(1 + (line_ > 0 ? stage.edge_count : 0)),
        spots_(archive_.borrow<Spot>(stage.vertex_count + (clips_ ? 2 * stage.triangle_count : 0)).items),
        facets_(archive_.borrow<Facet>(most_facets_).items),
        contours_(archive_.borrow<Contour>(most_contours_).items),
        clockwise_(archive_.borrow<bool>(1 + stage.triangle_count).items),
        facet_extents_(archive_, most_facets_),
        contour_extents_(archive_, most_contours_) {}

  Projected run() {
    Graph& graph = stage_.workshop.graph;
    if (!graph.afford(stage_.vertex_count / 8 + stage_.triangle_count / 2)) return {};
    add_spots();
    facets_[0] = {};
    facet_extents_.add_nothing();
    for (const Actor& actor : stage_.actors) {
      clips_ ? add_clipped(actor) : add_whole(actor);
      if (line_ > 0) add_contours(actor);
    }
    Settings settings = {facet_extents_.size() + contour_extents_.size()};
    settings.data =
        tabled(graph, vm::Scene{spots_, facets_, contours_, facet_extents_.finish(stage_.simd(), settings.real),
                                contour_extents_.finish(stage_.simd(), settings.real), line_, graph.asset_is(kCrisp),
                                perspective_, stage_.fading});
    return {make_node(graph, kFacetKernel, settings), facets_, shows_backs_};
  }

 private:
  [[nodiscard]] Vec3 place_of(uint32_t vertex) const { return vector_at(stage_.rows[kPosedRows][vertex], kPosedPlace); }
  [[nodiscard]] bool too_near(uint32_t vertex) const {
    return clips_ && stage_.view.remoteness(place_of(vertex)) < kNearestShare;
  }

  [[nodiscard]] Spot in_perspective(Vec3 place) const {
    const float scale = 1 / max(stage_.view.remoteness(place), kNearestShare / 2);
    return {on_grid(place.x * scale), on_grid(-place.y * scale), place.z * scale, scale};
  }

  void add_spots() {
    spot_count_ = stage_.vertex_count;
    for (uint32_t i = 0; i < spot_count_ && perspective_; ++i) spots_[i] = in_perspective(place_of(i));
    if (perspective_) return;
    const Placing y_down = {.y = {0, -1, 0}};
    Posing posing = posing_of(from_view_ == nullptr ? y_down : y_down(*from_view_), {{}, {}, {}, {}});
    posing.constant.values[offsetof(Spot, scale) / sizeof(float)] = 1;
    kSpotRows[stage_.simd()](stage_.rows[kPosedRows].items, spot_count_, posing, spots_);
  }

  // How far along an edge the near plane lies. Both of its triangles ask from the same end, and so agree.
  [[nodiscard]] float share_kept(uint32_t kept, uint32_t lost) const {
    const float from = stage_.view.remoteness(place_of(kept));
    return (from - kNearestShare) / (from - stage_.view.remoteness(place_of(lost)));
  }

  uint32_t add_cut(uint32_t kept, uint32_t lost) {
    const float share = share_kept(kept, lost);
    for (const Span<Varyings>& rows : stage_.rows) {
      for (int i = 0; i < kVaryingFloats && rows.count > 0; ++i)
        rows[spot_count_].values[i] = one_lane::mix(rows[kept].values[i], rows[lost].values[i], share);
    }
    spots_[spot_count_] = in_perspective(place_of(spot_count_));
    return spot_count_++;
  }

  void add_facet(const Actor& actor, uint32_t face, const uint32_t (&corners)[3], double area) {
    const bool clockwise = area > 0;
    const bool back = clockwise != actor.mirrored;
    const uint32_t slot = actor.survey->slots == 1 ? 0 : actor.part->shape->faces[face].slot;
    const Spot a = spots_[corners[0]];
    const Spot b = spots_[corners[1]];
    const Spot c = spots_[corners[2]];
    facets_[facet_extents_.size()] = {
        {corners[0], corners[clockwise ? 1 : 2], corners[clockwise ? 2 : 1]},
        static_cast<float>(static_cast<int32_t>(actor.first_skin + 2 * slot + (back ? 1 : 0))),
        1 / abs(static_cast<float>(area)),
        actor.part->opacity};
    facet_extents_.add(min(min(a.x, b.x), c.x), min(min(a.y, b.y), c.y), max(max(a.x, b.x), c.x),
                       max(max(a.y, b.y), c.y));
    shows_backs_ |= back;
  }

  // A back face runs clockwise on the canvas, unless it is mirrored. One that is seen edge on counts as such.
  LEAVEN_FLATTEN void add_whole(const Actor actor) {
    const uint32_t first = actor.first_vertex;
    const bool culls = actor.survey->solid;
    const bool culled_way = (from_view_ == nullptr) != actor.mirrored;
    const Spot* spots = spots_;
    bool* clockwise = clockwise_;
    for (const Triangles::Triangle& triangle : actor.survey->buffer.triangles) {
      const uint32_t corners[3] = {first + triangle.vertices[0], first + triangle.vertices[1],
                                   first + triangle.vertices[2]};
      const double area = area_of(spots[corners[0]], spots[corners[1]], spots[corners[2]]);
      *clockwise++ = area == 0 ? !actor.mirrored : area > 0;
      if (area != 0 && !(culls && (area > 0) == culled_way)) add_facet(actor, triangle.face, corners, area);
    }
  }

  // Sutherland and Hodgman, 1974. It leaves up to four corners.
  uint32_t clip(uint32_t first_vertex, const Triangles::Triangle& triangle, uint32_t (&corners)[4]) {
    uint32_t count = 0;
    for (int i = 0; i < 3; ++i) {
      const uint32_t from = first_vertex + triangle.vertices[i];
      const uint32_t to = first_vertex + triangle.vertices[(i + 1) % 3];
      if (!too_near(from)) corners[count++] = from;
      if (too_near(from) != too_near(to)) corners[count++] = too_near(to) ? add_cut(from, to) : add_cut(to, from);
    }
    return count;
  }

  // The eye may be inside a solid, so nothing is culled.
  void add_clipped(const Actor& actor) {
    bool* clockwise = clockwise_;
    for (const Triangles::Triangle& triangle : actor.survey->buffer.triangles) {
      uint32_t corners[4] = {};
      const uint32_t count = clip(actor.first_vertex, triangle, corners);
      double whole = 0;
      for (uint32_t i = 2; i < count; ++i) {
        const double area = area_of(spots_[corners[0]], spots_[corners[i - 1]], spots_[corners[i]]);
        if (area != 0) add_facet(actor, triangle.face, {corners[0], corners[i - 1], corners[i]}, area);
        whole += area;
      }
      *clockwise++ = whole == 0 ? !actor.mirrored : whole > 0;
    }
  }

  [[nodiscard]] Spot end_of(uint32_t vertex, uint32_t other) const {
    Spot end = spots_[vertex];
    if (too_near(vertex)) {
      const float share = share_kept(other, vertex);
      end = in_perspective(place_of(other) * (1 - share) + place_of(vertex) * share);
    }
    end.nearness -= kInkSetBack * line_ * end.scale;
    return end;
  }

  // A contour is an edge with both of its triangles on one side, or with only one.
  void add_contours(const Actor& actor) {
    for (const Survey::Edge& edge : actor.survey->edges) {
      const bool clockwise = clockwise_[edge.first];
      if (edge.second != kNone && clockwise_[edge.second] == clockwise) continue;
      const uint32_t from = actor.first_vertex + (clockwise ? edge.from : edge.to);
      const uint32_t to = actor.first_vertex + (clockwise ? edge.to : edge.from);
      if (too_near(from) && too_near(to)) continue;
      const Contour contour = {end_of(from, to), end_of(to, from), actor.part->opacity};
      if (contour.from.x == contour.to.x && contour.from.y == contour.to.y) continue;
      contours_[contour_extents_.size()] = contour;
      contour_extents_.add(min(contour.from.x, contour.to.x) - line_, min(contour.from.y, contour.to.y) - line_,
                           max(contour.from.x, contour.to.x) + line_, max(contour.from.y, contour.to.y) + line_);
    }
  }

  Stage& stage_;
  Archive& archive_;
  const Placing* from_view_;
  float line_;
  bool perspective_;
  bool clips_;
  uint32_t most_facets_;
  uint32_t most_contours_;
  Spot* spots_;
  Facet* facets_;
  Contour* contours_;
  bool* clockwise_;  // for each triangle of the actor at hand
  ExtentList facet_extents_;
  ExtentList contour_extents_;
  uint32_t spot_count_ = 0;
  bool shows_backs_ = false;
};

}  // namespace

Projected project(Stage& stage, const Projection& projection) { return Projector(stage, projection).run(); }

}  // namespace leaven::vm::mesh
