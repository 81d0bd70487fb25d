// The meshes' part of leaven.h: runs the frames, and follows each part through them.
#include "formats/hash.hpp"
#include "runtime/mesh/shapes.hpp"
#include "runtime/worker.hpp"

using namespace leaven;
using namespace leaven::runtime;

namespace leaven::runtime {
namespace {

constexpr uint32_t kDefaultTextureSize = 1024;

// A part is the same in two frames if it has the same parent and name, and as many namesakes before it.
class Cast {
 public:
  explicit Cast(MeshJob& job)
      : job_(job), shapes_(job), parts_(job.heap), notes_(job.heap), known_(job.heap), sightings_(job.heap) {}

  bool add_frame(const vm::Value& value) {
    const vm::StandardFloats floats;
    job_.workshop.graph.take_effort();
    const vm::mesh::Mesh mesh(job_.workshop, value);
    Array<uint32_t> indices(job_.heap);
    if (!job_.has_room((uint64_t{sightings_.size()} + mesh.parts.size()) * 2 * sizeof(Sighting))) return false;
    for (const vm::mesh::Part& part : mesh.parts) {
      const uint32_t index = identify(part.name, part.parent == kNone ? kNone : indices[part.parent]);
      if (job_.failed() || !indices.push(index)) return false;
      const bool shaped = part.shape != nullptr && part.shape->faces.count > 0;
      const uint32_t shape = shaped ? shapes_.add(part, notes_[index].last_shape) : kNone;
      if (shape != kNone) notes_[index].last_shape = shape;
      if (job_.failed() || !sightings_.push({frames_, index, shape, part.opacity, part.placing})) return false;
    }
    ++frames_;
    return shapes_.end_frame();
  }

  // Gives the mesh its parts, and the poses of all the frames in a row.
  bool finish() {
    const vm::StandardFloats floats;
    const uint32_t count = parts_.size();
    auto* poses = job_.take<leaven_pose>(uint64_t{frames_} * count);
    job_.mesh.poses = poses;
    job_.mesh.parts = job_.keep(parts_);
    job_.mesh.part_count = count;
    const Sighting* seen = sightings_.begin();
    for (uint32_t frame = 0; frame < frames_ && !job_.failed(); ++frame, poses += count) {
      for (uint32_t part = 0; part < count; ++part) poses[part] = {0, kNone};
      for (; seen != sightings_.end() && seen->frame == frame; ++seen) {
        poses[seen->part] = {1, seen->shape, tidy(seen->opacity)};
        store(seen->placing, poses[seen->part].transform);
      }
      for (uint32_t part = 0; part < count; ++part) {
        leaven_pose& pose = poses[part];
        const Placing parent =
            parts_[part].parent == kNone ? Placing{} : placing_at(poses[parts_[part].parent].transform);
        if (pose.present == 0) store(parent, pose.transform);
        store(pose.present == 0 ? Placing{} : parent.inverse()(placing_at(pose.transform)), pose.local);
      }
    }
    return !job_.failed();
  }

 private:
  struct Note {
    uint32_t last_shape = kNone;
    uint32_t frame = kNone;  // in which this, the first of its name, had so many namesakes
    uint32_t namesakes = 0;
  };

  struct Sighting {
    uint32_t frame;
    uint32_t part;
    uint32_t shape;
    float opacity;
    Placing placing;
  };

  uint32_t identify(const char* name, uint32_t parent) {
    const uint64_t family = combine_name(parent, name);
    const uint32_t first = find_or_add(family, name, parent);
    if (job_.failed()) return kNone;
    Note& note = notes_[first];
    note.namesakes = std::exchange(note.frame, frames_) == frames_ ? note.namesakes + 1 : 0;
    return note.namesakes == 0 ? first : find_or_add(combine(family, note.namesakes), name, parent);
  }

  uint32_t find_or_add(uint64_t key, const char* name, uint32_t parent) {
    if (const uint32_t known = known_.find(key); known != kNone) return known;
    const size_t size = std::strlen(name) + 1;
    char* kept = job_.take<char>(size);
    if (kept == nullptr) return kNone;
    std::memcpy(kept, name, size);
    return parts_.push({kept, parent}) && notes_.push({}) && known_.add(key) ? parts_.size() - 1 : kNone;
  }

  MeshJob& job_;
  Shapes shapes_;
  Array<leaven_part> parts_;
  Array<Note> notes_;
  vm::HashIndex known_;
  Array<Sighting> sightings_;
  uint32_t frames_ = 0;
};

bool list_clips(const leaven_pack* pack, uint32_t asset, const leaven_mesh_options& options, vm::Error& error,
                Array<leaven_clip>& clips) {
  const leaven_asset_info info = leaven_asset(pack, asset);
  const bool all = (options.flags & LEAVEN_MESH_ALL_ANIMATIONS) != 0;
  if (!all && options.animation_count != 0 && options.animations == nullptr)
    return error.fail(vm::Status::BadArgument, "the list of animations is null");
  for (uint32_t i = 0; i < (all ? info.animation_count : options.animation_count); ++i) {
    const uint32_t animation = all ? i : options.animations[i];
    if (animation >= info.animation_count)
      return error.fail(vm::Status::BadArgument, "`%` has no such animation", vm::word(info.name));
    if (!clips.push({animation, leaven_animation(pack, asset, animation).frame_count})) return false;
  }
  return true;
}

// Errors go to the worker.
bool build_mesh(leaven_context& context, const leaven_pack* pack, leaven_request request,
                const leaven_mesh_options& options, OwnedMesh& mesh) {
  Worker& worker = *context.workers[0];
  vm::Error& error = worker.error() = {};
  const leaven_asset_info asset = leaven_asset(pack, request.asset);
  if (asset.name == nullptr) return error.fail(vm::Status::BadArgument, "the pack has no such asset");
  if (asset.mesh == 0) return error.fail(vm::Status::BadArgument, "`%` is not a `mesh`", vm::word(asset.name));
  if (options.texture_size > kMaxSide)
    return error.fail(vm::Status::BadArgument, "a map may be at most % pixels a side", vm::digits(kMaxSide));

  MeshJob job(worker.machine().workshop(), mesh);
  Array<leaven_clip> clips(job.heap);
  if (!list_clips(pack, request.asset, options, error, clips)) return false;
  job.texture_size = options.texture_size == 0 ? kDefaultTextureSize : options.texture_size;
  job.declared_width = asset.width;
  job.declared_height = asset.height;
  job.animated = clips.size() > 0;

  Cast cast(job);
  request.width = request.height = request.target_count = 0;
  const auto add_frame = [&](bool settled) {
    worker.expand(pack, request, context.options, settled);
    return !job.failed() && cast.add_frame(worker.machine().mesh());
  };
  if (!add_frame(false)) return false;
  request.exports = nullptr;
  for (const leaven_clip& clip : clips) {
    request.animation = clip.animation;
    for (request.frame = 0; request.frame < clip.frame_count; ++request.frame) {
      if (!add_frame(true)) return false;
    }
  }
  if (!cast.finish()) return false;

  const vm::StandardFloats floats;
  size_t frames = 1;
  for (leaven_clip& clip : clips) {
    clip.poses = mesh.poses + frames * mesh.part_count;
    frames += clip.frame_count;
  }
  if ((options.flags & LEAVEN_MESH_FLATTEN) != 0 && !flatten(job, {clips.begin(), clips.size()})) return false;
  mesh.shapes = job.keep(job.shapes);
  mesh.materials = job.keep(job.materials);
  mesh.maps = job.keep(job.maps);
  mesh.clips = job.keep(clips);
  mesh.shape_count = job.shapes.size();
  mesh.material_count = job.materials.size();
  mesh.map_count = job.maps.size();
  mesh.clip_count = clips.size();
  return !job.failed();
}

}  // namespace
}  // namespace leaven::runtime

const leaven_mesh* leaven_mesh_create(leaven_context* context, const leaven_pack* pack, const leaven_request* request,
                                      const leaven_mesh_options* options, leaven_error* error) {
  if (context == nullptr || request == nullptr) {
    vm::Error refusal;
    refusal.fail(vm::Status::BadArgument, "the context or the request is null");
    report(refusal, error);
    return nullptr;
  }
  auto* mesh = create<OwnedMesh>(context->heap.allocator, error);
  if (mesh == nullptr ||
      build_mesh(*context, pack, *request, options == nullptr ? leaven_mesh_options{} : *options, *mesh))
    return mesh;
  report(context->workers[0]->error(), error);
  leaven_mesh_destroy(mesh);
  return nullptr;
}

void leaven_mesh_destroy(const leaven_mesh* mesh) {
  if (mesh == nullptr) return;
  auto* owned = static_cast<OwnedMesh*>(const_cast<leaven_mesh*>(mesh));
  destroy(owned, owned->allocator);
}
