#include "runtime/mesh/job.hpp"

#include "formats/hash.hpp"

namespace leaven::runtime {

void Blocks::release_from(Block* block) const {
  while (block != nullptr) {
    const Block was = *block;
    allocator.release(allocator.user, block, was.size);
    block = was.older;
  }
}

Probe Facet::site(uint32_t i) const {
  const vm::mesh::Attributes& corner = shape->corners[corners[i]].at;
  if (shape->marked) return {corner.rest, corner.rest_normal, corner.u, corner.v};
  return {point(i), (point(1) - point(0)).cross(point(2) - point(0)).unit(), corner.u, corner.v};
}

bool ResultJob::has_room(uint64_t bytes) {
  const uint64_t budget = workshop.options.budget.memory;
  if (taken_ + bytes <= budget) return !failed();
  return heap.error.fail(vm::Status::OverMemoryBudget,
                         "the mesh's buffers and maps need more than the budget of % bytes", vm::digits(budget));
}

bool ResultJob::spend_work(uint64_t units) {
  if ((workshop.work_spent += units) <= workshop.options.budget.work) return !failed();
  return heap.error.fail(vm::Status::OverWorkBudget, "the mesh's maps need more than the budget of % units of work",
                         vm::digits(workshop.options.budget.work));
}

void* ResultJob::take_bytes(uint64_t size) {
  using Block = Blocks::Block;
  void* room = size != 0 && has_room(size) ? heap.allocate(size + sizeof(Block)) : nullptr;
  if (room == nullptr) return nullptr;
  taken_ += size;
  blocks_.newest = new (room) Block{blocks_.newest, static_cast<size_t>(size + sizeof(Block))};
  return blocks_.newest + 1;
}

uint32_t MeshJob::add_material(const leaven_material& material) {
  const uint64_t hash = hash_words(0, &material, sizeof material);
  const uint32_t known = known_.find(hash);
  if (known != kNone) return known;
  return !failed() && materials.push(material) && known_.add(hash) ? materials.size() - 1 : 0;
}

uint8_t* MeshJob::add_map(uint32_t width, uint32_t height, bool wraps) {
  auto* pixels = take<uint8_t>(uint64_t{4} * width * height);
  return pixels != nullptr && maps.push({width, height, pixels, wraps ? 1U : 0U}) ? pixels : nullptr;
}

vm::Domain ResultJob::canvas(uint32_t side) const {
  const uint32_t longer = width_ > height_ ? width_ : height_;
  return vm::canvas((side * width_ + longer - 1) / longer, (side * height_ + longer - 1) / longer);
}

bool list_clips(const leaven_pack* pack, uint32_t asset, const leaven_mesh_options& options, vm::Error& error,
                Array<leaven_clip>& clips) {
  const leaven_asset_info info = leaven_asset(pack, asset);
  if (info.name == nullptr) return error.fail(vm::Status::BadArgument, "the pack has no such asset");
  if (info.kind != LEAVEN_ASSET_MESH)
    return error.fail(vm::Status::BadArgument, "`%` is not a `mesh`", vm::word(info.name));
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

float tidy(float value) { return value == value ? clamp(value, -1e30F, 1e30F) + 0.0F : 0; }

void store(Vec3 from, float* to) {
  for (uint32_t axis = 0; axis < 3; ++axis) to[axis] = tidy(from[axis]);
}

// Both zeros count as one, and so do all NaNs, since platforms differ in them.
uint64_t hash_words(uint64_t hash, const void* data, size_t size) {
  for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
    const auto word = vm::one_lane::load<uint32_t>(static_cast<const uint8_t*>(data) + at);
    const uint32_t size_bits = word & 0x7FFFFFFF;
    hash = scramble(hash + 0x9E3779B97F4A7C15) ^ (size_bits == 0 ? 0 : (size_bits > 0x7F800000 ? kNone : word));
  }
  return scramble(hash);
}

void store(const Placing& from, float (&to)[16]) {
  store(from.x, to);
  store(from.y, to + 4);
  store(from.z, to + 8);
  store(from.origin, to + 12);
  to[3] = to[7] = to[11] = 0;
  to[15] = 1;
}

Placing placing_at(const float (&from)[16]) {
  return {vector_at(from), vector_at(from + 4), vector_at(from + 8), vector_at(from + 12)};
}

}  // namespace leaven::runtime
