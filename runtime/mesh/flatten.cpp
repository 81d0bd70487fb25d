// LEAVEN_MESH_FLATTEN.
#include "runtime/mesh/search.hpp"
#include "vm/sort.hpp"

namespace leaven::runtime {
namespace {

class Flattener {
 public:
  explicit Flattener(MeshJob& job) : job_(job), order_(job.heap), ranges_(job.heap), runs_(job.heap) {}

  // Adds a shape of all that shows in these poses, and gives the pose of that.
  leaven_pose add(const leaven_pose* poses) {
    leaven_pose whole = {1, kNone, 1};
    store(Placing{}, whole.transform);
    store(Placing{}, whole.local);
    const Span<const leaven_pose> all = {poses, job_.mesh.part_count};
    uint64_t vertex_count = 0;
    uint64_t index_count = 0;
    bool bumpy = false;
    for (const leaven_pose& pose : all) {
      if (!shows(pose)) continue;
      vertex_count += job_.shapes[pose.shape].vertex_count;
      index_count += job_.shapes[pose.shape].index_count;
      bumpy = bumpy || job_.shapes[pose.shape].tangents != nullptr;
    }
    if (index_count > INT32_MAX)
      job_.heap.error.fail(vm::Status::OverMemoryBudget, "the mesh has too many triangles for one buffer");
    vertices_ = job_.take<leaven_vertex>(vertex_count);
    tangents_ = job_.take<float>(bumpy ? 4 * vertex_count : 0);
    auto* indices = job_.take<uint32_t>(index_count);
    if (indices == nullptr) return whole;

    vertex_count_ = 0;
    order_.truncate(0);
    runs_.truncate(0);
    for (const leaven_pose& pose : all) {
      if (shows(pose)) add_part(pose);
    }
    if (job_.failed()) return whole;
    add_ranges(indices);
    whole.shape = job_.shapes.size();
    job_.shapes.push({vertices_, tangents_, indices, job_.keep(ranges_), vertex_count_,
                      static_cast<uint32_t>(index_count), ranges_.size()});
    return whole;
  }

 private:
  // A range of one part.
  struct Run {
    const uint32_t* indices;
    uint32_t count;
    uint32_t first_vertex;
    bool mirrors;
  };

  static bool shows(const leaven_pose& pose) {
    return pose.shape != kNone && pose.opacity > 0 && placing_at(pose.transform).scale() > 1e-15F;
  }

  void add_part(const leaven_pose& pose) {
    const leaven_shape& shape = job_.shapes[pose.shape];
    const Placing placing = placing_at(pose.transform);
    const bool mirrors = placing.mirrors();
    for (const leaven_range& range : Span<const leaven_range>{shape.ranges, shape.range_count}) {
      order_.push(uint64_t{range.material} << 32 | runs_.size());
      runs_.push({shape.indices + range.first_index, range.index_count, vertex_count_, mirrors});
    }
    for (uint32_t i = 0; i < shape.vertex_count; ++i, ++vertex_count_) {
      leaven_vertex& vertex = vertices_[vertex_count_] = shape.vertices[i];
      const Vec3 normal = placing.turn(vector_at(vertex.normal)).unit();
      store(placing(vector_at(vertex.position)), vertex.position);
      store(normal, vertex.normal);
      vertex.color[3] = pose.opacity;
      if (tangents_ == nullptr) continue;
      const float* own = shape.tangents == nullptr ? nullptr : shape.tangents + size_t{4} * i;
      float* tangent = tangents_ + size_t{4} * vertex_count_;
      store(squared({own == nullptr ? Vec3{} : placing.turn(vector_at(own))}, normal).right, tangent);
      tangent[3] = (own != nullptr && own[3] < 0) == mirrors ? 1 : -1;
    }
  }

  void add_ranges(uint32_t* indices) {
    sort(order_);
    ranges_.truncate(0);
    uint32_t written = 0;
    for (const uint64_t key : order_) {
      const Run& run = runs_[static_cast<uint32_t>(key)];
      const auto material = static_cast<uint32_t>(key >> 32);
      if ((written == 0 || ranges_.back().material != material) && !ranges_.push({material, written, 0})) return;
      ranges_.back().index_count += run.count;
      for (uint32_t i = 0; i < run.count; ++i)
        indices[written++] = run.first_vertex + run.indices[run.mirrors ? i - i % 3 + (3 - i % 3) % 3 : i];
    }
  }

  MeshJob& job_;
  Array<uint64_t> order_;
  Array<leaven_range> ranges_;
  Array<Run> runs_;
  leaven_vertex* vertices_ = nullptr;
  float* tangents_ = nullptr;
  uint32_t vertex_count_ = 0;
};

}  // namespace

// All that is in the result so far gives way to what is made here, save the maps, which are copied.
bool flatten(MeshJob& job, Span<leaven_clip> clips) {
  OwnedMesh& mesh = job.mesh;
  OwnedMesh::Block* unflattened = std::exchange(mesh.newest, nullptr);
  const uint32_t first = job.shapes.size();
  Flattener flattener(job);
  const auto flat_poses = [&](const leaven_pose* from, uint32_t frames) {
    auto* poses = job.take<leaven_pose>(frames);
    for (uint32_t frame = 0; frame < frames && !job.failed(); ++frame) {
      poses[frame] = flattener.add(from + size_t{frame} * mesh.part_count);
      if (poses[frame].shape != kNone) poses[frame].shape -= first;
    }
    return poses;
  };
  mesh.poses = flat_poses(mesh.poses, 1);
  for (leaven_clip& clip : clips) clip.poses = flat_poses(clip.poses, clip.frame_count);
  for (leaven_map& map : job.maps) {
    const size_t size = size_t{4} * map.width * map.height;
    auto* pixels = job.take<uint8_t>(size);
    if (pixels != nullptr) map.pixels = static_cast<uint8_t*>(std::memcpy(pixels, map.pixels, size));
  }
  mesh.release_from(unflattened);

  for (uint32_t i = first; i < job.shapes.size(); ++i) (job.shapes[i - first] = job.shapes[i]).base = i - first;
  job.shapes.truncate(job.shapes.size() - first);
  static constexpr leaven_part kWhole = {"", kNone};
  mesh.parts = &kWhole;
  mesh.part_count = 1;
  return !job.failed();
}

}  // namespace leaven::runtime
