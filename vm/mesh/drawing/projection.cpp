// Lists a stage's triangles and contours for the rasteriser: clipped, culled and on its grid.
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
  return static_cast<uint64_t>(40 * min(samples / (width * height), count) + count / 64);
}

const Kernel kFacets = {.role = Role::Positional,
                        .outputs = kFacetOutputs,
                        .traits = kBounded,
                        .cost = 24,
                        .labels = 1 << kFacetIndex | 1 << kFacetSkin,
                        .scratch = kFacetScratch,
                        .run = LEAVEN_PER_SIMD(run_facets),
                        .extra_cost = facet_cost};

float on_grid(float at) {
  constexpr double kRounder = 6755399441055744.0 / kGridSteps;  // adding it leaves no finer bits
  return static_cast<float>(double{one_lane::clamp(at, -kFarthest, kFarthest)} + kRounder - kRounder);
}

// Twice the area, positive if it is clockwise on the canvas. Near the canvas it is exact.
double area_of(const Spot& a, const Spot& b, const Spot& c) {
  return (double{b.x} - a.x) * (double{c.y} - a.y) - (double{b.y} - a.y) * (double{c.x} - a.x);
}

uint32_t groups_for(uint32_t count) { return count / kExtentGroup + 1; }

class Projector {
 public:
  Projector(Stage& stage, const Projection& projection)
      : stage_(stage), from_view_(projection.from_view), clips_(stage.clipped && from_view_ == nullptr) {
    Archive& archive = stage.workshop.archive;
    const uint32_t cuts = clips_ ? stage.triangle_count : 0;
    const uint32_t edges = projection.line > 0 ? stage.edge_count : 0;
    spots_ = archive.borrow<Spot>(stage.vertex_count + 2 * cuts).items;
    facets_ = archive.borrow<Facet>(1 + stage.triangle_count + cuts).items;
    facet_extents_ = archive.borrow<Extents>(groups_for(1 + stage.triangle_count + cuts)).items;
    contours_ = archive.borrow<Contour>(1 + edges).items;
    contour_extents_ = archive.borrow<Extents>(groups_for(edges)).items;
    clockwise_ = archive.borrow<bool>(1 + stage.triangle_count).items;
    scene_ = {spots_,
              facets_,
              facet_extents_,
              contours_,
              contour_extents_,
              1,
              0,
              projection.line,
              stage.workshop.graph.asset_is(kCrisp),
              from_view_ == nullptr && stage.view.taper > 0,
              stage.fading};
  }

  Projected run() {
    Graph& graph = stage_.workshop.graph;
    if (!graph.afford(stage_.vertex_count / 8 + stage_.triangle_count / 2)) return {};
    for (; spot_count_ < stage_.vertex_count; ++spot_count_) spots_[spot_count_] = spot_of(place_of(spot_count_));
    facets_[0] = {};
    set_nowhere(facet_extents_, 0);
    for (const Actor& actor : stage_.actors) {
      add_triangles(actor);
      if (scene_.line > 0) add_contours(actor);
    }
    for (uint32_t i = scene_.facet_count; i % kExtentGroup != 0; ++i) set_nowhere(facet_extents_, i);
    for (uint32_t i = scene_.contour_count; i % kExtentGroup != 0; ++i) set_nowhere(contour_extents_, i);
    const Settings settings = {scene_.facet_count + scene_.contour_count,
                               {},
                               {static_cast<float>(areas_), static_cast<float>(sides_)},
                               tabled(graph, scene_)};
    return {make_node(graph, kFacets, settings), facets_, shows_backs_};
  }

 private:
  [[nodiscard]] Vec3 place_of(uint32_t vertex) const { return vector_at(stage_.rows[kPosedRows][vertex], kPosedPlace); }
  [[nodiscard]] bool too_near(uint32_t vertex) const {
    return clips_ && stage_.view.remoteness(place_of(vertex)) < kNearestShare;
  }

  [[nodiscard]] Spot spot_of(Vec3 place) const {
    const float scale = scene_.perspective ? 1 / max(stage_.view.remoteness(place), kNearestShare / 2) : 1;
    const Vec3 seen = from_view_ != nullptr ? (*from_view_)(place) : place * scale;
    return {on_grid(seen.x), on_grid(-seen.y), seen.z, scale};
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
    spots_[spot_count_] = spot_of(place_of(spot_count_));
    return spot_count_++;
  }

  static void set_nowhere(Extents* all, uint32_t index) {
    set_extents(all, index, {-kNowhere, -kNowhere, 0}, {kNowhere, kNowhere, 0});
  }

  static void set_extents(Extents* all, uint32_t index, Vec3 low, Vec3 high) {
    Extents& group = all[index / kExtentGroup];
    const uint32_t i = index % kExtentGroup;
    group.left[i] = low.x;
    group.top[i] = low.y;
    group.right[i] = high.x;
    group.bottom[i] = high.y;
  }

  void add_extents(Extents* all, uint32_t index, const Spot& a, const Spot& b, const Spot& c, float margin) {
    const Vec3 low = {min(min(a.x, b.x), c.x) - margin, min(min(a.y, b.y), c.y) - margin, 0};
    const Vec3 high = {max(max(a.x, b.x), c.x) + margin, max(max(a.y, b.y), c.y) + margin, 0};
    set_extents(all, index, low, high);
    const float width = max(min(high.x, 0.5F) - max(low.x, -0.5F), 0);
    const float height = min(high.y - low.y, 1 + width * kMaxSide);
    areas_ += width * height;
    sides_ += width + height;
  }

  // Says whether it runs clockwise on the canvas, as a back face does unless it is mirrored.
  bool add_facet(const Actor& actor, uint32_t face, uint32_t a, uint32_t b, uint32_t c, bool culls) {
    const double area = area_of(spots_[a], spots_[b], spots_[c]);
    const bool clockwise = area > 0;
    const bool back = clockwise != actor.mirrored;
    if (area == 0) return !actor.mirrored;
    if (culls && back == (from_view_ == nullptr)) return clockwise;
    const uint32_t skin = actor.first_skin + 2 * actor.part->shape->faces[face].slot + (back ? 1 : 0);
    facets_[scene_.facet_count] = {{a, clockwise ? b : c, clockwise ? c : b},
                                   static_cast<float>(skin),
                                   1 / abs(static_cast<float>(area)),
                                   actor.part->opacity};
    add_extents(facet_extents_, scene_.facet_count++, spots_[a], spots_[b], spots_[c], 0);
    shows_backs_ = shows_backs_ || back;
    return clockwise;
  }

  // Sutherland and Hodgman, 1974. The eye may be inside a solid, so nothing is culled.
  bool add_clipped(const Actor& actor, const Triangles::Triangle& triangle) {
    uint32_t corners[4] = {};
    uint32_t count = 0;
    for (int i = 0; i < 3; ++i) {
      const uint32_t from = actor.first_vertex + triangle.vertices[i];
      const uint32_t to = actor.first_vertex + triangle.vertices[(i + 1) % 3];
      if (!too_near(from)) corners[count++] = from;
      if (too_near(from) != too_near(to)) corners[count++] = too_near(to) ? add_cut(from, to) : add_cut(to, from);
    }
    bool clockwise = false;
    for (uint32_t i = 2; i < count; ++i)
      clockwise = add_facet(actor, triangle.face, corners[0], corners[i - 1], corners[i], false);
    return clockwise;
  }

  void add_triangles(const Actor& actor) {
    const uint32_t first = actor.first_vertex;
    bool* clockwise = clockwise_;
    for (const Triangles::Triangle& triangle : actor.survey->buffer.triangles) {
      const uint32_t* corners = triangle.vertices;
      *clockwise++ = clips_ ? add_clipped(actor, triangle)
                            : add_facet(actor, triangle.face, first + corners[0], first + corners[1],
                                        first + corners[2], actor.survey->solid);
    }
  }

  [[nodiscard]] Spot end_of(uint32_t vertex, uint32_t other) const {
    Spot end = spots_[vertex];
    if (too_near(vertex)) {
      const float share = share_kept(other, vertex);
      end = spot_of(place_of(other) * (1 - share) + place_of(vertex) * share);
    }
    end.nearness -= kInkSetBack * scene_.line * end.scale;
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
      contours_[scene_.contour_count] = contour;
      add_extents(contour_extents_, scene_.contour_count++, contour.from, contour.to, contour.to, scene_.line);
    }
  }

  Stage& stage_;
  const Placing* from_view_;
  bool clips_;
  Spot* spots_;
  Facet* facets_;
  Extents* facet_extents_;
  Contour* contours_;
  Extents* contour_extents_;
  bool* clockwise_;  // for each triangle of the actor at hand
  Scene scene_ = {};
  uint32_t spot_count_ = 0;
  double areas_ = 0;
  double sides_ = 0;
  bool shows_backs_ = false;
};

}  // namespace

Projected project(Stage& stage, const Projection& projection) { return Projector(stage, projection).run(); }

}  // namespace leaven::vm::mesh
