// `render`: makes rasters of what the rasteriser gives. They are nodes, so one that is not used costs no pixel work.
#include "vm/mesh/drawing/samples.hpp"
#include "vm/raster/resample.hpp"

namespace leaven::vm {
namespace mesh {
namespace {

const Kernel kVaryings = {.role = Role::Positional,
                          .inputs = 3,
                          .outputs = kVaryingFloats,
                          .traits = kWritesAll | kAnyOrder,
                          .cost = 80,
                          .run = LEAVEN_PER_SIMD(run_varyings)};

// In the order of the manifest's words.
enum class Shadows : uint8_t { All, Ground, None };

Scalar multiply_add(Scalar a, Scalar b, Scalar added) {
  const bool simpler = a.constant() || b.constant() || added.is(0);
  return simpler ? a * b + added : pointwise(kernel::scale_add, a, b, added);
}

float lowest_point(const Stage& stage) {
  const Vec3 up = stage.view.from_world.y.unit();
  const float lowest = stage.bounds({{0, up.x, 0}, {0, up.y, 0}, {0, up.z, 0}, {}}).low.y;
  return (lowest - up.dot(stage.view.from_world.origin)) * stage.view.span;
}

// 1, or -1 where a face is seen from behind.
Scalar side_of(Graph& graph, Scalar skin, bool shows_backs) {
  return shows_backs && !graph.heap().error.failed() ? fract(skin * 0.5F) * 4 - 1 : 1;
}

Scalar part_numbers(const Stage& stage, const Mesh& mesh, Scalar skin) {
  Array<float> numbers(stage.workshop.heap);
  numbers.push(0);
  for (const Actor& actor : stage.actors)
    numbers.extend(2 * actor.survey->slots, static_cast<float>(actor.part - mesh.parts.begin() + 1));
  return select(skin, by_skin(stage.workshop.graph, skin, numbers), 0);
}

Field3 bumped(const Samples& samples, const Field3& normal) {
  const Scalar details = samples.rows[kDetailRows];
  const Field3 upward = normal.cross(Field3::of(details, kDetailTangent)).unit();
  const Scalar* bump = samples.channels + kBump;
  const Scalar hand = less(details.output(kDetailHand), 0) * -2 + 1;
  const Scalar rise = (bump[1] - 0.5F) * hand;
  const Field3 outward = normal.scaled(bump[2] - 0.5F);
  const Field3 leaning = upward.scaled(rise, outward);
  const Field3 rightward = upward.cross(normal);
  return rightward.scaled(bump[0] - 0.5F, leaning).unit();
}

// Trowbridge and Reitz's facets with Kelemen's visibility. Times a reflectance, it is the light that is reflected.
Scalar highlight(const Field3& normal, Scalar roughness, Vec3 sun) {
  constexpr float kSmoothest = 0.15F;  // or a highlight could fall between samples
  const Vec3 halfway = (sun + Vec3{0, 0, 1}).unit();
  const Scalar spread = pow(max(roughness, kSmoothest), 4);
  const Scalar aligned = pow(normal.dot(halfway), 2);
  const Scalar away = multiply_add(aligned, spread - 1, 1);
  const Scalar peak = spread * (0.25F / max(halfway.z * halfway.z, 0.1F));
  return peak / (away * away);
}

// Makes pixels of samples. Values are weighted by how much each covers, so that the background lends nothing.
class Averager {
 public:
  Averager(Graph& graph, Scalar alpha)
      : graph_(graph), alpha_(alpha), mask_(antialiased(graph, alpha)), per_mask_(1 / mask_) {}

  [[nodiscard]] Scalar mask() const { return mask_; }

  Scalar operator()(Scalar value) const {
    return value.varies() ? antialiased(graph_, value * alpha_) * per_mask_ : value;
  }

  [[nodiscard]] Color color(const Scalar* channels, Scalar alpha) const {
    return {{(*this)(channels[0]), (*this)(channels[1]), (*this)(channels[2])}, alpha, false};
  }

  // It is flat where nothing is drawn.
  [[nodiscard]] Color normal_map(const Field3& normal) const {
    const Field3 sum = {antialiased(graph_, normal.x), antialiased(graph_, normal.y),
                        antialiased(graph_, normal.z) + 1e-6F};
    const Field3 map = sum.scaled(0.5F / sqrt(sum.dot(sum)), {0.5F, 0.5F, 0.5F});
    return {{map.x, map.y, map.z}, mask_, false};
  }

 private:
  Graph& graph_;
  Scalar alpha_;
  Scalar mask_;
  Scalar per_mask_;
};

Samples samples_of(const Stage& stage, const Projected& seen) {
  Samples samples;
  samples.skin = seen.outputs.output(kFacetSkin);
  paint(stage, seen, samples);
  for (const Rows kind : {kPosedRows, kRestRows, kDetailRows}) samples.rows[kind] = varyings_of(stage, seen, kind);
  for (int c = 0; c < 3 && stage.painted; ++c)
    samples.channels[c] = samples.channels[c] * samples.rows[kDetailRows].output(kDetailColor + c);
  return samples;
}

}  // namespace

Scalar varyings_of(const Stage& stage, const Projected& seen, Rows kind) {
  if (stage.rows[kind].count == 0) return 0;
  Graph& graph = stage.workshop.graph;
  const Settings settings = {0, {}, {}, tabled(graph, VaryingTable{seen.facets, stage.rows[kind].items})};
  return make_node(graph, kVaryings, settings, seen.outputs.output(kFacetIndex), seen.outputs.output(kFacetSecond),
                   seen.outputs.output(kFacetThird));
}

Field3 Field3::scaled(Scalar factor, const Field3& added) const {
  return {multiply_add(x, factor, added.x), multiply_add(y, factor, added.y), multiply_add(z, factor, added.z)};
}

Scalar Field3::dot(const Field3& other, Scalar added) const {
  return multiply_add(z, other.z, multiply_add(y, other.y, multiply_add(x, other.x, added)));
}

Field3 Field3::cross(const Field3& other) const {
  const Field3 ahead = {y * other.z, z * other.x, x * other.y};
  return {ahead.x - z * other.y, ahead.y - x * other.z, ahead.z - y * other.x};
}

}  // namespace mesh

Value build_render(Call& call) {
  using mesh::Field3;
  const auto [given, camera, ground, line, angle, elevation, soft, cast] = call.arguments(params::of_render);
  Graph& graph = call.graph();
  const mesh::Mesh whole(call.workshop(), given.value());
  mesh::Stage stage(call.workshop());
  if (!stage.set(whole, camera.given() ? mesh::view_from(camera) : usual_view(call, whole))) return {};
  const mesh::Projected seen = project(stage, {nullptr, line.number() / static_cast<float>(call.declared().width)});
  const mesh::Samples samples = mesh::samples_of(stage, seen);
  const Scalar* channels = samples.channels;
  const Scalar rest = samples.rows[mesh::kRestRows];

  const Field3 place = Field3::of(samples.rows[mesh::kPosedRows], mesh::kPosedPlace);
  const Field3 outward = Field3::of(samples.rows[mesh::kPosedRows], mesh::kPosedNormal).unit();
  const Scalar side = mesh::side_of(graph, samples.skin, seen.shows_backs);
  const Field3 smooth = outward.scaled(side);
  const Field3 normal = stage.bumpy ? mesh::bumped(samples, outward).scaled(side) : smooth;

  const auto shadows = static_cast<mesh::Shadows>(cast.whole());
  const mesh::Sun sun(stage, angle.number(), elevation.number(), soft.number(), shadows != mesh::Shadows::None);
  const Scalar facing = saturate(normal.dot(sun.direction()));
  const Scalar light = shadows == mesh::Shadows::All ? facing * sun.reaching(place, smooth, facing) : facing;
  const Scalar shine = mesh::highlight(normal, channels[mesh::kRoughness], sun.direction()) * light;

  const mesh::Averager mean(graph, seen.outputs.output(kFacetAlpha));
  const Value rasters =
      call.give({{Field::color, call.give(mean.color(channels + mesh::kRed, mean.mask()))},
                 {Field::mask, mean.mask()},
                 {Field::normal, call.give(mean.normal_map(normal))},
                 {Field::lines, antialiased(graph, seen.outputs.output(kFacetLines))},
                 {Field::light, mean(light)},
                 {Field::shine, mean(shine)},
                 {Field::shadow, sun.on_ground(ground.given() ? ground.number() : mesh::lowest_point(stage))},
                 {Field::roughness, mean(channels[mesh::kRoughness])},
                 {Field::metallic, mean(channels[mesh::kMetallic])},
                 {Field::occlusion, mean(channels[mesh::kOcclusion])},
                 {Field::emission, call.give(mean.color(channels + mesh::kEmission, 1))},
                 {Field::depth, mean(place.z * -stage.view.span)},
                 {Field::x, mean(rest.output(mesh::kRestPlace))},
                 {Field::y, mean(rest.output(mesh::kRestPlace + 1))},
                 {Field::z, mean(rest.output(mesh::kRestPlace + 2))},
                 {Field::u, mean(rest.output(mesh::kRestU))},
                 {Field::v, mean(rest.output(mesh::kRestV))},
                 {Field::part, mesh::part_numbers(stage, whole, samples.skin)}});
  return camera.given() ? rasters : mesh::turned(call, rasters);
}

}  // namespace leaven::vm
