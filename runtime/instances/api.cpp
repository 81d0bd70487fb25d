// The instances' part of leaven.h: takes one member at a time, and keeps only its poses, weights and coats.
#include "formats/hash.hpp"
#include "runtime/instances/coats.hpp"
#include "runtime/instances/morphs.hpp"
#include "runtime/mesh/roster.hpp"

using namespace leaven;
using namespace leaven::runtime;

namespace leaven::runtime {
namespace {

using OwnedInstances = Owned<leaven_instances>;
using vm::mesh::Part;

constexpr float kDefaultTolerance = 0.002F;
constexpr float kDefaultNormalTolerance = 0.25F;
constexpr float kLeastNormalTolerance = 0.001F;
constexpr uint32_t kDefaultTargets = 32;
constexpr uint32_t kMostTargets = 256;

struct Fingerprint {
  uint64_t faces = 0;
  uint64_t form = 0;  // its points and normals
  uint64_t skin = 0;  // what a material sees of it
  bool tinted = false;
};

const Fingerprint* fingerprint_of(ResultJob& job, const Shape& shape) {
  constexpr uint32_t kPurpose = 0xF16E50;
  vm::mesh::Archive& archive = job.workshop.archive;
  return archive.remembered(vm::mesh::key_of(&shape, kPurpose), [&]() -> const Fingerprint* {
    if (!job.spend_steps(shape.corners.count / 2)) return nullptr;
    Fingerprint print = {shape.points.count, hash_words(0, shape.points.items, shape.points.count * sizeof(Vec3))};
    if (!shape.marked) print.skin = print.form;
    for (const vm::mesh::Face& face : shape.faces) {
      print.faces = combine(print.faces, uint64_t{face.count} << 16 | face.slot);
      print.form = hash_words(print.form, &face.crease, sizeof face.crease);
    }
    for (vm::mesh::Corner corner : shape.corners) {
      print.faces = combine(print.faces, corner.point);
      if (shape.has_normals) print.form = hash_words(print.form, &corner.at.normal, sizeof(Vec3));
      corner.at.normal = {};
      if (!shape.marked) corner.at.rest = corner.at.rest_normal = {};
      print.skin = hash_words(print.skin, &corner.at, sizeof corner.at);
      print.tinted = print.tinted || !(corner.at.color == Vec3{1, 1, 1});
    }
    return vm::mesh::keep_copy(archive, &print, 1).items;
  });
}

float longest_side(ResultJob& job, const vm::mesh::Mesh& mesh) {
  Box box;
  for (const Part& part : mesh.parts) {
    if (part.shape == nullptr || !job.spend_steps(part.shape->points.count / 16)) continue;
    for (const Vec3 point : part.shape->points) box.include(part.placing(point));
  }
  return box.empty() ? 0 : max(box.size().x, max(box.size().y, box.size().z));
}

// Within a member, frames and parts that have one form share their weights, and likewise their coats.
class Members {
 public:
  Members(ResultJob& job, Morphs& morphs, const leaven_instances_options& options)
      : job_(job),
        morphs_(morphs),
        tolerance_(options.tolerance),
        coats_faces_((options.flags & LEAVEN_INSTANCES_COAT_FACES) != 0),
        roster_(job),
        contents_(job),
        indices_(job.heap),
        sightings_(job.heap),
        weights_(job.heap),
        fits_(job.heap),
        known_fits_(job.heap),
        coats_(job.heap),
        first_coats_(job.heap),
        known_coats_(job.heap),
        part_lists_(job.heap),
        known_lists_(job.heap) {}

  bool add_frame(const vm::mesh::Mesh& mesh) {
    if (size_ == 0) size_ = longest_side(job_, mesh);
    if (!roster_.add_frame(mesh, indices_)) return false;
    for (uint32_t i = 0; i < indices_.size(); ++i) {
      const Part& part = mesh.parts[i];
      Sighting seen = {frames_, indices_[i], {kNone, 0, 0, 0, tidy(part.opacity)}};
      float* column = seen.pose.transform;
      for (const Vec3 axis : {part.placing.x, part.placing.y, part.placing.z, part.placing.origin})
        store(axis, std::exchange(column, column + 3));
      if (part.shape != nullptr && part.shape->faces.count > 0) dress(part, seen.pose);
      const uint64_t pending = uint64_t{sightings_.size()} * (sizeof(Sighting) + sizeof(Fit)) +
                               uint64_t{weights_.size()} * sizeof(float) +
                               uint64_t{coats_.size()} * sizeof(leaven_coat);
      if (!job_.has_room(2 * pending) || !sightings_.push(seen)) return false;
    }
    contents_.end_frame();
    ++frames_;
    return true;
  }

  // Gives what the frames since the last call add up to.
  bool end_member(leaven_member& member) {
    const uint32_t count = roster_.parts.size();
    auto* poses = job_.take<leaven_member_pose>(uint64_t{frames_} * count);
    member = {kept_parts(), poses, job_.keep(weights_), job_.keep(coats_), count, weights_.size(), coats_.size()};
    if (job_.failed()) return false;
    for (size_t i = 0; i < size_t{frames_} * count; ++i) poses[i] = {kNone};
    for (const Sighting& seen : sightings_) poses[size_t{seen.frame} * count + seen.part] = seen.pose;
    roster_.clear();
    sightings_.truncate(0);
    weights_.truncate(0);
    fits_.truncate(0);
    known_fits_.clear();
    coats_.truncate(0);
    first_coats_.truncate(0);
    known_coats_.clear();
    frames_ = 0;
    size_ = 0;
    return true;
  }

 private:
  struct Sighting {
    uint32_t frame;
    uint32_t part;
    leaven_member_pose pose;
  };

  struct Fit {
    Morph morph;
    uint32_t first_weight;
    uint32_t weight_count;
  };

  void dress(const Part& part, leaven_member_pose& pose) {
    const Fingerprint* print = fingerprint_of(job_, *part.shape);
    if (print == nullptr || !job_.spend_steps(part.materials.count)) return;
    const bool patterned = print->tinted || is_patterned(part);
    const bool by_face = coats_faces_ && patterned;
    const uint64_t faces = combine(print->faces, by_face ? 1 : 0);
    const uint64_t form = combine(faces, print->form);
    const float tolerance = tolerance_ * size_ / max(part.placing.scale(), 1e-12F);
    uint32_t known = known_fits_.find(form);
    if (known == kNone || !fits_well(fits_[known].morph, *part.shape, tolerance)) {
      const uint32_t first = weights_.size();
      const Morph morph = morphs_.fit(*part.shape, faces, by_face, tolerance, weights_);
      known = fits_.size();
      if (job_.failed() || !fits_.push({morph, first, weights_.size() - first}) || !known_fits_.add(form)) return;
    }
    pose.shape = fits_[known].morph.shape;
    pose.first_weight = fits_[known].first_weight;
    pose.weight_count = fits_[known].weight_count;
    uint64_t paint = combine(faces, hash_of_coats(contents_, part));
    if (patterned) paint = hash_words(combine(paint, print->skin), &part.to_paint, sizeof part.to_paint);
    pose.first_coat = coats_of(part, paint, print->tinted, morphs_.wiring(pose.shape));
  }

  // A part that has grown since it was fitted may need a closer fit. The count guards against a forged key.
  [[nodiscard]] bool fits_well(const Morph& morph, const Shape& shape, float tolerance) const {
    return morph.error <= tolerance && morphs_.wiring(morph.shape).points.count == shape.corners.count;
  }

  uint32_t coats_of(const Part& part, uint64_t key, bool tinted, const SharedWiring& wiring) {
    const uint32_t known = known_coats_.find(key);
    if (known != kNone && first_coats_[known] + wiring.runs.count <= coats_.size()) return first_coats_[known];
    const uint32_t first = coats_.size();
    return add_coats(job_, part, tinted, wiring, coats_) && first_coats_.push(first) && known_coats_.add(key) ? first
                                                                                                              : 0;
  }

  const leaven_part* kept_parts() {
    uint64_t key = 0;
    for (const leaven_part& part : roster_.parts) key = combine_name(combine(key, part.parent), part.name);
    const uint32_t known = known_lists_.find(key);
    if (known != kNone && part_lists_[known].count == roster_.parts.size()) return part_lists_[known].items;
    const leaven_part* kept = job_.keep(roster_.parts);
    return part_lists_.push({kept, roster_.parts.size()}) && known_lists_.add(key) ? kept : nullptr;
  }

  ResultJob& job_;
  Morphs& morphs_;
  float tolerance_;
  bool coats_faces_;
  float size_ = 0;  // of the member in hand, in the first frame in which it has any
  uint32_t frames_ = 0;
  Roster roster_;
  Contents contents_;
  Array<uint32_t> indices_;
  Array<Sighting> sightings_;
  Array<float> weights_;
  Array<Fit> fits_;
  vm::HashIndex known_fits_;
  Array<leaven_coat> coats_;
  Array<uint32_t> first_coats_;
  vm::HashIndex known_coats_;
  Array<Span<const leaven_part>> part_lists_;
  vm::HashIndex known_lists_;
};

bool settle_options(leaven_instances_options& options, vm::Error& error) {
  if (!check_extension(options.extension, error)) return false;
  if (!(options.tolerance >= 0 && options.tolerance <= 1))
    return error.fail(vm::Status::BadArgument, "the tolerance is a share of a member's size, from 0 to 1");
  if (!(options.normal_tolerance >= 0 && options.normal_tolerance <= 2))
    return error.fail(vm::Status::BadArgument, "the tolerance of normals is from 0 to 2");
  if (options.max_targets > kMostTargets)
    return error.fail(vm::Status::BadArgument, "a shape may have at most % targets", vm::digits(kMostTargets));
  if ((options.flags & ~uint32_t{LEAVEN_INSTANCES_ALL_ANIMATIONS | LEAVEN_INSTANCES_COAT_FACES}) != 0)
    return error.fail(vm::Status::BadArgument, "instances take no such flag");
  if (options.tolerance == 0) options.tolerance = kDefaultTolerance;
  if (options.normal_tolerance == 0) options.normal_tolerance = kDefaultNormalTolerance;
  options.normal_tolerance = max(options.normal_tolerance, kLeastNormalTolerance);
  if (options.max_targets == 0) options.max_targets = kDefaultTargets;
  return true;
}

// Errors go to the worker.
bool build_instances(leaven_context& context, const leaven_pack* pack, leaven_request request,
                     Span<const uint64_t> seeds, leaven_instances_options options, OwnedInstances& result) {
  Worker& worker = *context.workers[0];
  vm::Error& error = worker.error() = {};
  const leaven_asset_info asset = leaven_asset(pack, request.asset);
  ResultJob job(worker.machine().workshop(), asset, result);
  job.workshop.options.budget = context.options.budget;  // memory is taken before any expansion sets it
  Array<leaven_clip> clips(job.heap);
  const uint32_t flags =
      (options.flags & LEAVEN_INSTANCES_ALL_ANIMATIONS) != 0 ? uint32_t{LEAVEN_MESH_ALL_ANIMATIONS} : 0;
  if (!settle_options(options, error) ||
      !list_clips(pack, request.asset, {0, flags, options.animations, options.animation_count}, error, clips))
    return false;

  auto* kept_clips = job.take<leaven_member_clip>(clips.size());
  auto* kept_members = job.take<leaven_member>(seeds.count);
  if (job.failed()) return false;
  uint64_t frames = 1;
  for (uint32_t i = 0; i < clips.size(); frames += clips[i++].frame_count)
    kept_clips[i] = {clips[i].animation, static_cast<uint32_t>(frames), clips[i].frame_count};
  if (frames > UINT32_MAX) return error.fail(vm::Status::BadArgument, "the animations have too many frames");
  static_cast<leaven_instances&>(result) = {
      nullptr, kept_members, kept_clips, 0, seeds.count, clips.size(), static_cast<uint32_t>(frames)};

  Morphs morphs(job, options.max_targets, options.normal_tolerance);
  Members members(job, morphs, options);
  const vm::Progress::Tally tally(context.progress, seeds.count);
  for (uint32_t i = 0; i < seeds.count; ++i, context.progress.count_one()) {
    request.seed = seeds[i];
    if (!for_each_frame(context, pack, request, clips,
                        [&](const vm::mesh::Mesh& frame) { return members.add_frame(frame); }) ||
        !members.end_member(kept_members[i]))
      return false;
    if (request.exports != nullptr) request.exports += asset.export_count;
  }
  const vm::StandardFloats floats;
  return morphs.finish(result);
}

}  // namespace
}  // namespace leaven::runtime

const leaven_instances* leaven_instances_create(leaven_context* context, const leaven_pack* pack,
                                                const leaven_request* request, const uint64_t* seeds,
                                                uint32_t seed_count, const leaven_instances_options* options,
                                                leaven_error* error) {
  if (context == nullptr || request == nullptr || (seeds == nullptr && seed_count != 0)) {
    refuse("the context, the request or the list of seeds is null", error);
    return nullptr;
  }
  auto* result = create<OwnedInstances>(context->heap.allocator, error);
  if (result == nullptr || build_instances(*context, pack, *request, {seeds, seed_count},
                                           options == nullptr ? leaven_instances_options{} : *options, *result))
    return result;
  report(context->workers[0]->error(), error);
  leaven_instances_destroy(result);
  return nullptr;
}

void leaven_instances_destroy(const leaven_instances* instances) { OwnedInstances::release(instances); }
