// Owning wrappers for the handles of leaven.h. They throw nothing: test a new one with `if (!pack)`
// before you use it.
#pragma once

#include "leaven.h"

#include <memory>
#include <span>

namespace leaven {

template <class Object, void (*kDestroy)(Object*)>
class Handle {
 public:
  explicit operator bool() const { return object_ != nullptr; }
  [[nodiscard]] Object* get() const { return object_.get(); }

 protected:
  explicit Handle(Object* object) : object_(object) {}

 private:
  struct Destroy {
    void operator()(Object* object) const { kDestroy(object); }
  };
  std::unique_ptr<Object, Destroy> object_;
};

class Pack : public Handle<leaven_pack, leaven_unload> {
 public:
  explicit Pack(std::span<const uint8_t> bytes, leaven_error* error = nullptr,
                const leaven_allocator* allocator = nullptr)
      : Handle(leaven_load(bytes.data(), bytes.size(), allocator, error)) {}

  // Takes over what an embedded pack's load function gives.
  explicit Pack(leaven_pack* loaded) : Handle(loaded) {}

  [[nodiscard]] uint32_t asset_count() const { return leaven_asset_count(get()); }
  [[nodiscard]] leaven_asset_info asset(uint32_t index) const { return leaven_asset(get(), index); }
  [[nodiscard]] leaven_output_info output(uint32_t asset, uint32_t index) const {
    return leaven_output(get(), asset, index);
  }
  [[nodiscard]] leaven_param_info param(uint32_t asset, uint32_t index) const {
    return leaven_param(get(), asset, index);
  }
  [[nodiscard]] leaven_animation_info animation(uint32_t asset, uint32_t index) const {
    return leaven_animation(get(), asset, index);
  }
  [[nodiscard]] leaven_export_info exported(uint32_t asset, uint32_t index) const {
    return leaven_export(get(), asset, index);
  }
  [[nodiscard]] const char* export_option(uint32_t asset, uint32_t index, uint32_t option) const {
    return leaven_export_option(get(), asset, index, option);
  }
  [[nodiscard]] uint32_t find_asset(const char* name) const { return leaven_find_asset(get(), name); }
  [[nodiscard]] uint32_t find_output(uint32_t asset, const char* name) const {
    return leaven_find_output(get(), asset, name);
  }
  [[nodiscard]] uint32_t find_param(uint32_t asset, const char* name) const {
    return leaven_find_param(get(), asset, name);
  }
  [[nodiscard]] uint32_t find_animation(uint32_t asset, const char* name) const {
    return leaven_find_animation(get(), asset, name);
  }
  [[nodiscard]] uint32_t find_export(uint32_t asset, const char* name) const {
    return leaven_find_export(get(), asset, name);
  }
};

class Pool : public Handle<leaven_pool, leaven_pool_destroy> {
 public:
  explicit Pool(uint32_t threads, leaven_error* error = nullptr, const leaven_allocator* allocator = nullptr)
      : Handle(leaven_pool_create(threads, allocator, error)) {}

  [[nodiscard]] leaven_jobs jobs() const { return leaven_pool_jobs(get()); }
};

class Context : public Handle<leaven_context, leaven_context_destroy> {
 public:
  explicit Context(const leaven_options& options = {}, leaven_error* error = nullptr)
      : Handle(leaven_context_create(&options, error)) {}

  leaven_status expand(const Pack& pack, const leaven_request& request, leaven_error* error = nullptr) {
    return leaven_expand(get(), pack.get(), &request, error);
  }

  leaven_status expand(const Pack& pack, std::span<const leaven_request> requests, leaven_error* errors = nullptr) {
    return leaven_expand_many(get(), pack.get(), requests.data(), static_cast<uint32_t>(requests.size()), errors);
  }

  leaven_status begin(const Pack& pack, const leaven_request& request, leaven_error* error = nullptr) {
    return leaven_expand_begin(get(), pack.get(), &request, error);
  }
  leaven_status resume(float& done, leaven_error* error = nullptr) { return leaven_expand_resume(get(), &done, error); }
};

// Going out of scope waits for the work.
class Background : public Handle<leaven_background, leaven_background_finish> {
 public:
  // Calls work(leaven_background*), which must outlive this.
  template <class Work>
  Background(Context& context, Work& work, leaven_error* error = nullptr)
      : Handle(leaven_background_start(
            context.get(), [](leaven_background* self, void* user) { (*static_cast<Work*>(user))(self); }, &work,
            error)) {}

  [[nodiscard]] float progress() const { return leaven_background_progress(get()); }
  void cancel() { leaven_background_cancel(get()); }
};

class Population : public Handle<leaven_population, leaven_population_destroy> {
 public:
  Population(Context& context, const Pack& pack, const leaven_population_request& request,
             leaven_error* error = nullptr)
      : Handle(leaven_population_create(context.get(), pack.get(), &request, error)) {}

  // Gives the part of `seeds` that it filled.
  std::span<uint64_t> next(std::span<uint64_t> seeds, leaven_error* error = nullptr) {
    return seeds.first(leaven_population_next(get(), seeds.data(), static_cast<uint32_t>(seeds.size()), error));
  }
};

class Atlas : public Handle<const leaven_atlas, leaven_atlas_destroy> {
 public:
  Atlas(Context& context, const Pack& pack, std::span<const leaven_atlas_item> items,
        const leaven_atlas_options& options = {}, leaven_error* error = nullptr, uint32_t* failed_item = nullptr)
      : Handle(leaven_atlas_create(context.get(), pack.get(), items.data(), static_cast<uint32_t>(items.size()),
                                   &options, failed_item, error)) {}

  [[nodiscard]] uint32_t page_count() const { return get()->page_count; }
  [[nodiscard]] leaven_page page(uint32_t index, uint32_t layer = 0) const {
    return leaven_atlas_page(get(), index, layer);
  }
  [[nodiscard]] std::span<const leaven_frame> frames() const { return {get()->frames, get()->frame_count}; }
  [[nodiscard]] const leaven_frame* frame(uint32_t item, uint32_t animation = 0, uint32_t index = 0,
                                          uint32_t direction = 0) const {
    return leaven_atlas_frame(get(), item, animation, index, direction);
  }
  [[nodiscard]] const leaven_value* exports(uint32_t item) const { return leaven_atlas_exports(get(), item); }
};

class Tileset : public Handle<const leaven_tileset, leaven_tileset_destroy> {
 public:
  Tileset(Context& context, const Pack& pack, const leaven_tileset_request& request, leaven_error* error = nullptr)
      : Handle(leaven_tileset_create(context.get(), pack.get(), &request, error)) {}

  [[nodiscard]] std::span<const char* const> layers() const { return {get()->layers, get()->layer_count}; }
  [[nodiscard]] const uint8_t* pixels(uint32_t tile, uint32_t layer = 0) const {
    return leaven_tileset_pixels(get(), tile, layer);
  }
  [[nodiscard]] uint32_t tile_at(int32_t x, int32_t y, const uint8_t* corners = nullptr) const {
    return leaven_tile_at(&get()->tiling, x, y, corners);
  }
};

class MeshBuffers : public Handle<const leaven_mesh, leaven_mesh_destroy> {
 public:
  MeshBuffers(Context& context, const Pack& pack, const leaven_request& request,
              const leaven_mesh_options& options = {}, leaven_error* error = nullptr)
      : Handle(leaven_mesh_create(context.get(), pack.get(), &request, &options, error)) {}

  [[nodiscard]] std::span<const leaven_part> parts() const { return {get()->parts, get()->part_count}; }
  [[nodiscard]] std::span<const leaven_shape> shapes() const { return {get()->shapes, get()->shape_count}; }
  [[nodiscard]] std::span<const leaven_material> materials() const { return {get()->materials, get()->material_count}; }
  [[nodiscard]] std::span<const leaven_map> maps() const { return {get()->maps, get()->map_count}; }
  [[nodiscard]] std::span<const leaven_clip> clips() const { return {get()->clips, get()->clip_count}; }
  [[nodiscard]] std::span<const leaven_pose> poses() const { return {get()->poses, get()->part_count}; }
  [[nodiscard]] std::span<const leaven_pose> poses(uint32_t clip, uint32_t frame) const {
    return {get()->clips[clip].poses + size_t{frame} * get()->part_count, get()->part_count};
  }
};

class Instances : public Handle<const leaven_instances, leaven_instances_destroy> {
 public:
  Instances(Context& context, const Pack& pack, const leaven_request& request, std::span<const uint64_t> seeds,
            const leaven_instances_options& options = {}, leaven_error* error = nullptr)
      : Handle(leaven_instances_create(context.get(), pack.get(), &request, seeds.data(),
                                       static_cast<uint32_t>(seeds.size()), &options, error)) {}

  [[nodiscard]] std::span<const leaven_shared_shape> shapes() const { return {get()->shapes, get()->shape_count}; }
  [[nodiscard]] std::span<const leaven_member> members() const { return {get()->members, get()->member_count}; }
  [[nodiscard]] std::span<const leaven_member_clip> clips() const { return {get()->clips, get()->clip_count}; }
};

class Crowd : public Handle<leaven_crowd, leaven_crowd_destroy> {
 public:
  Crowd(Context& context, const Pack& pack, const leaven_request& request, leaven_error* error = nullptr)
      : Handle(leaven_crowd_create(context.get(), pack.get(), &request, error)) {}

  [[nodiscard]] const leaven_crowd_state& state() const { return *leaven_crowd_state_of(get()); }
  [[nodiscard]] std::span<const leaven_group> groups() const { return {state().groups, state().group_count}; }
  [[nodiscard]] std::span<const leaven_obstacle> obstacles() const {
    return {state().obstacles, state().obstacle_count};
  }
  [[nodiscard]] std::span<const leaven_crowd_target> targets() const { return {state().targets, state().target_count}; }
  [[nodiscard]] leaven_body body(uint32_t member) const { return leaven_crowd_body(get(), member); }
  [[nodiscard]] uint32_t find_group(const char* name) const { return leaven_crowd_find_group(get(), name); }
  [[nodiscard]] uint32_t find_member(const char* name) const { return leaven_crowd_find_member(get(), name); }
  [[nodiscard]] uint32_t find_target(const char* name) const { return leaven_crowd_find_target(get(), name); }
  [[nodiscard]] uint32_t find_trigger(const char* name) const { return leaven_crowd_find_trigger(get(), name); }

  leaven_status step(uint32_t steps = 1, leaven_error* error = nullptr) {
    return leaven_crowd_step(get(), steps, error);
  }
  leaven_status move_target(uint32_t target, float x, float y, leaven_error* error = nullptr) {
    return leaven_crowd_move_target(get(), target, x, y, error);
  }
  leaven_status fire(uint32_t trigger, leaven_error* error = nullptr) {
    return fire(trigger, 0, state().member_count, error);
  }
  leaven_status fire(uint32_t trigger, uint32_t first_member, uint32_t member_count, leaven_error* error = nullptr) {
    return leaven_crowd_fire(get(), trigger, first_member, member_count, error);
  }

  [[nodiscard]] size_t snapshot_size() const { return leaven_crowd_snapshot_size(get()); }
  leaven_status snapshot(std::span<uint8_t> bytes, leaven_error* error = nullptr) const {
    return leaven_crowd_snapshot(get(), bytes.data(), bytes.size(), error);
  }
  leaven_status restore(std::span<const uint8_t> bytes, leaven_error* error = nullptr) {
    return leaven_crowd_restore(get(), bytes.data(), bytes.size(), error);
  }
  leaven_status start_from(std::span<const uint8_t> bytes, leaven_error* error = nullptr) {
    return leaven_crowd_start_from(get(), bytes.data(), bytes.size(), error);
  }
  void rewind() { leaven_crowd_rewind(get()); }
};

}  // namespace leaven
