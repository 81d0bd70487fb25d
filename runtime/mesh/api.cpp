// The meshes' part of leaven.h: runs the frames, and follows each part through them.
#include "runtime/mesh/roster.hpp"
#include "runtime/mesh/shapes.hpp"

using namespace leaven;
using namespace leaven::runtime;

namespace leaven::runtime {
namespace {

constexpr uint32_t kDefaultTextureSize = 1024;

class Cast {
 public:
  explicit Cast(MeshJob& job) : job_(job), shapes_(job), roster_(job), last_shapes_(job.heap), sightings_(job.heap) {}

  bool add_frame(const vm::mesh::Mesh& mesh) {
    Array<uint32_t> indices(job_.heap);
    if (!job_.has_room((uint64_t{sightings_.size()} + mesh.parts.size()) * 2 * sizeof(Sighting))) return false;
    if (!roster_.add_frame(mesh, indices) || !last_shapes_.extend(roster_.parts.size() - last_shapes_.size(), kNone))
      return false;
    for (uint32_t i = 0; i < indices.size(); ++i) {
      const vm::mesh::Part& part = mesh.parts[i];
      const uint32_t index = indices[i];
      const bool shaped = part.shape != nullptr && part.shape->faces.count > 0;
      const uint32_t shape = shaped ? shapes_.add(part, last_shapes_[index]) : kNone;
      if (shape != kNone) last_shapes_[index] = shape;
      if (job_.failed() || !sightings_.push({frames_, index, shape, part.opacity, part.placing})) return false;
    }
    ++frames_;
    return shapes_.end_frame();
  }

  // Gives the mesh its parts, and the poses of all the frames in a row.
  bool finish() {
    const vm::StandardFloats floats;
    const uint32_t count = roster_.parts.size();
    auto* poses = job_.take<leaven_pose>(uint64_t{frames_} * count);
    job_.mesh.poses = poses;
    job_.mesh.parts = job_.keep(roster_.parts);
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
            roster_.parts[part].parent == kNone ? Placing{} : placing_at(poses[roster_.parts[part].parent].transform);
        if (pose.present == 0) store(parent, pose.transform);
        store(pose.present == 0 ? Placing{} : parent.inverse()(placing_at(pose.transform)), pose.local);
      }
    }
    return !job_.failed();
  }

 private:
  struct Sighting {
    uint32_t frame;
    uint32_t part;
    uint32_t shape;
    float opacity;
    Placing placing;
  };

  MeshJob& job_;
  Shapes shapes_;
  Roster roster_;
  Array<uint32_t> last_shapes_;
  Array<Sighting> sightings_;
  uint32_t frames_ = 0;
};

// Errors go to the worker.
bool build_mesh(leaven_context& context, const leaven_pack* pack, leaven_request request,
                const leaven_mesh_options& options, OwnedMesh& mesh) {
  Worker& worker = *context.workers[0];
  vm::Error& error = worker.error() = {};
  const leaven_asset_info asset = leaven_asset(pack, request.asset);
  if (!check_extension(options.extension, error)) return false;
  if ((options.flags & ~uint32_t{LEAVEN_MESH_ALL_ANIMATIONS | LEAVEN_MESH_FLATTEN}) != 0)
    return error.fail(vm::Status::BadArgument, "a mesh takes no such flag");
  if (options.texture_size > kMaxSide)
    return error.fail(vm::Status::BadArgument, "a map may be at most % pixels a side", vm::digits(kMaxSide));

  MeshJob job(worker.machine().workshop(), asset, mesh);
  Array<leaven_clip> clips(job.heap);
  if (!list_clips(pack, request.asset, options, error, clips)) return false;
  job.texture_size = options.texture_size == 0 ? kDefaultTextureSize : options.texture_size;
  job.animated = clips.size() > 0;

  Cast cast(job);
  if (!for_each_frame(context, pack, request, clips,
                      [&](const vm::mesh::Mesh& frame) { return cast.add_frame(frame); }))
    return false;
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
    refuse("the context or the request is null", error);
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

void leaven_mesh_destroy(const leaven_mesh* mesh) { OwnedMesh::release(mesh); }
