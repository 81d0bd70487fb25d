/* The binary interface, which programs and bindings depend on. Add to these numbers, and never change one, except the
 * size of a struct that may grow. Layouts are for 64-bit platforms; runtime/web/module.c has WebAssembly's. */
#include <leaven.h>

#define FROZEN(facts) _Static_assert(facts, "leaven.h has changed in a way that breaks programs")
#define SIZE(bytes) (sizeof(STRUCT) == (bytes))
#define AT(field, offset) (offsetof(STRUCT, field) == (offset))

/* clang-format off */
FROZEN(LEAVEN_OK == 0 && LEAVEN_BAD_ARGUMENT == 1 && LEAVEN_BAD_BYTECODE == 2 && LEAVEN_UNSUPPORTED == 3 &&
       LEAVEN_UNSATISFIED == 4 && LEAVEN_OVER_MEMORY_BUDGET == 5 && LEAVEN_OVER_WORK_BUDGET == 6 &&
       LEAVEN_OUT_OF_MEMORY == 7 && LEAVEN_EXHAUSTED == 8 && LEAVEN_CANCELLED == 9);
FROZEN(LEAVEN_ASSET_TEXTURE == 0 && LEAVEN_ASSET_SPRITE == 1 && LEAVEN_ASSET_MESH == 2 && LEAVEN_ASSET_CROWD == 3);
FROZEN(LEAVEN_LOOP_REPEAT == 0 && LEAVEN_LOOP_ONCE == 1 && LEAVEN_LOOP_PING_PONG == 2);
FROZEN(LEAVEN_EXPORT_NUMBER == 0 && LEAVEN_EXPORT_COLOR == 1 && LEAVEN_EXPORT_POINT == 2 &&
       LEAVEN_EXPORT_CHOICE == 3 && LEAVEN_EXPORT_QUOTA == 4);
FROZEN(LEAVEN_SIMD_BEST == 0 && LEAVEN_SIMD_NONE == 1 && LEAVEN_SIMD_BASELINE == 2 && LEAVEN_SIMD_AVX2 == 3 && LEAVEN_SIMD_AVX512 == 4);
FROZEN(LEAVEN_FORMAT_RGBA8 == 0 && LEAVEN_FORMAT_RGB8 == 1 && LEAVEN_FORMAT_GREY8 == 2 && LEAVEN_FORMAT_RGBA16 == 3 &&
       LEAVEN_FORMAT_RGB16 == 4 && LEAVEN_FORMAT_GREY16 == 5 && LEAVEN_FORMAT_RGBA_FLOAT == 6 &&
       LEAVEN_FORMAT_RGB_FLOAT == 7 && LEAVEN_FORMAT_GREY_FLOAT == 8);
FROZEN(LEAVEN_ATLAS_NO_TRIM == 1 && LEAVEN_ATLAS_NO_BLEED == 2 && LEAVEN_ATLAS_POWER_OF_TWO == 4 &&
       LEAVEN_ATLAS_SPLIT_ANIMATIONS == 8);
FROZEN(LEAVEN_MAP_COLOR == 0 && LEAVEN_MAP_ORM == 1 && LEAVEN_MAP_EMISSION == 2 && LEAVEN_MAP_NORMAL == 3 &&
       LEAVEN_MAP_KINDS == 4);
FROZEN(LEAVEN_MESH_ALL_ANIMATIONS == 1 && LEAVEN_MESH_FLATTEN == 2);
FROZEN(LEAVEN_INSTANCES_ALL_ANIMATIONS == 1 && LEAVEN_INSTANCES_COAT_FACES == 2);
FROZEN(LEAVEN_EDGES_OPEN == 0 && LEAVEN_EDGES_WALLED == 1 && LEAVEN_EDGES_WRAPPING == 2);

#if UINTPTR_MAX == UINT64_MAX
#define STRUCT leaven_error
FROZEN(SIZE(256) && AT(status, 0) && AT(offset, 4) && AT(message, 8));
#undef STRUCT
#define STRUCT leaven_allocator
FROZEN(SIZE(24) && AT(allocate, 0) && AT(release, 8) && AT(user, 16));
#undef STRUCT
#define STRUCT leaven_asset_info
FROZEN(SIZE(48) && AT(name, 0) && AT(kind, 8) && AT(width, 12) && AT(height, 16) && AT(crisp, 20) &&
       AT(output_count, 24) && AT(param_count, 28) && AT(animation_count, 32) && AT(export_count, 36) &&
       AT(direction_count, 40));
#undef STRUCT
#define STRUCT leaven_output_info
FROZEN(SIZE(16) && AT(name, 0) && AT(channels, 8));
#undef STRUCT
#define STRUCT leaven_param_info
FROZEN(SIZE(24) && AT(name, 0) && AT(channels, 8) && AT(low, 12) && AT(high, 16) && AT(whole, 20));
#undef STRUCT
#define STRUCT leaven_animation_info
FROZEN(SIZE(24) && AT(name, 0) && AT(frame_count, 8) && AT(rate, 12) && AT(loop, 16));
#undef STRUCT
#define STRUCT leaven_export_info
FROZEN(SIZE(24) && AT(name, 0) && AT(kind, 8) && AT(option_count, 12) && AT(share, 16));
#undef STRUCT
#define STRUCT leaven_jobs
FROZEN(SIZE(24) && AT(run, 0) && AT(user, 8) && AT(workers, 16));
#undef STRUCT
#define STRUCT leaven_progress
FROZEN(SIZE(16) && AT(report, 0) && AT(user, 8));
#undef STRUCT
#define STRUCT leaven_options
FROZEN(SIZE(104) && AT(allocator, 0) && AT(jobs, 24) && AT(max_memory, 48) && AT(max_work, 56) && AT(max_steps, 64) &&
       AT(simd, 72) && AT(progress, 80) && AT(extension, 96));
#undef STRUCT
#define STRUCT leaven_target
FROZEN(SIZE(24) && AT(output, 0) && AT(format, 4) && AT(pixels, 8) && AT(stride, 16));
#undef STRUCT
#define STRUCT leaven_setting
FROZEN(SIZE(24) && AT(name, 0) && AT(value, 8));
#undef STRUCT
#define STRUCT leaven_value
FROZEN(SIZE(24) && AT(value, 0) && AT(option, 16));
#undef STRUCT
#define STRUCT leaven_request
FROZEN(SIZE(80) && AT(asset, 0) && AT(seed, 8) && AT(width, 16) && AT(height, 20) && AT(targets, 24) &&
       AT(target_count, 32) && AT(settings, 40) && AT(setting_count, 48) && AT(animation, 52) && AT(frame, 56) &&
       AT(direction, 60) && AT(exports, 64) && AT(extension, 72));
#undef STRUCT
#define STRUCT leaven_population_request
FROZEN(SIZE(48) && AT(asset, 0) && AT(seed, 8) && AT(settings, 16) && AT(setting_count, 24) && AT(distinct, 28) &&
       AT(max_attempts, 32) && AT(extension, 40));
#undef STRUCT
#define STRUCT leaven_atlas_item
FROZEN(SIZE(72) && AT(asset, 0) && AT(seed, 8) && AT(width, 16) && AT(height, 20) && AT(settings, 24) &&
       AT(setting_count, 32) && AT(first_animation, 36) && AT(animation_count, 40) && AT(first_frame, 44) &&
       AT(frame_count, 48) && AT(first_direction, 52) && AT(direction_count, 56) && AT(extension, 64));
#undef STRUCT
#define STRUCT leaven_atlas_options
FROZEN(SIZE(56) && AT(max_width, 0) && AT(max_height, 4) && AT(padding, 8) && AT(extrusion, 12) && AT(flags, 16) &&
       AT(layers, 24) && AT(layer_count, 32) && AT(max_bytes, 40) && AT(extension, 48));
#undef STRUCT
#define STRUCT leaven_page
FROZEN(SIZE(16) && AT(width, 0) && AT(height, 4) && AT(pixels, 8));
#undef STRUCT
#define STRUCT leaven_frame
FROZEN(SIZE(60) && AT(item, 0) && AT(animation, 4) && AT(frame, 8) && AT(direction, 12) && AT(page, 16) &&
       AT(x, 20) && AT(y, 24) && AT(width, 28) && AT(height, 32) && AT(offset_x, 36) && AT(offset_y, 40) &&
       AT(source_width, 44) && AT(source_height, 48) && AT(anchor_x, 52) && AT(anchor_y, 56));
#undef STRUCT
#define STRUCT leaven_atlas
FROZEN(SIZE(24) && AT(frames, 0) && AT(frame_count, 8) && AT(page_count, 12) && AT(layer_count, 16));
#undef STRUCT
#define STRUCT leaven_tileset_request
FROZEN(SIZE(80) && AT(asset, 0) && AT(seed, 8) && AT(width, 16) && AT(height, 20) && AT(settings, 24) &&
       AT(setting_count, 32) && AT(corner_kinds, 36) && AT(variants, 40) && AT(into, 48) && AT(layers, 56) &&
       AT(layer_count, 64) && AT(extension, 72));
#undef STRUCT
#define STRUCT leaven_tiling
FROZEN(SIZE(24) && AT(seed, 0) && AT(corner_kinds, 8) && AT(variants, 12) && AT(terrain, 16));
#undef STRUCT
#define STRUCT leaven_tileset
FROZEN(SIZE(48) && AT(tiling, 0) && AT(tile_count, 24) && AT(width, 28) && AT(height, 32) && AT(layer_count, 36) &&
       AT(layers, 40));
#undef STRUCT
#define STRUCT leaven_vertex
FROZEN(SIZE(48) && AT(position, 0) && AT(normal, 12) && AT(uv, 24) && AT(color, 32));
#undef STRUCT
#define STRUCT leaven_range
FROZEN(SIZE(12) && AT(material, 0) && AT(first_index, 4) && AT(index_count, 8));
#undef STRUCT
#define STRUCT leaven_shape
FROZEN(SIZE(48) && AT(vertices, 0) && AT(tangents, 8) && AT(indices, 16) && AT(ranges, 24) && AT(vertex_count, 32) &&
       AT(index_count, 36) && AT(range_count, 40) && AT(base, 44));
#undef STRUCT
#define STRUCT leaven_map
FROZEN(SIZE(24) && AT(width, 0) && AT(height, 4) && AT(pixels, 8) && AT(wraps, 16));
#undef STRUCT
#define STRUCT leaven_material
FROZEN(SIZE(48) && AT(color, 0) && AT(roughness, 12) && AT(metallic, 16) && AT(emission, 20) && AT(maps, 32));
#undef STRUCT
#define STRUCT leaven_part
FROZEN(SIZE(16) && AT(name, 0) && AT(parent, 8));
#undef STRUCT
#define STRUCT leaven_pose
FROZEN(SIZE(140) && AT(present, 0) && AT(shape, 4) && AT(opacity, 8) && AT(transform, 12) && AT(local, 76));
#undef STRUCT
#define STRUCT leaven_clip
FROZEN(SIZE(16) && AT(animation, 0) && AT(frame_count, 4) && AT(poses, 8));
#undef STRUCT
#define STRUCT leaven_mesh
FROZEN(SIZE(72) && AT(parts, 0) && AT(poses, 8) && AT(shapes, 16) && AT(materials, 24) && AT(maps, 32) &&
       AT(clips, 40) && AT(part_count, 48) && AT(shape_count, 52) && AT(material_count, 56) && AT(map_count, 60) &&
       AT(clip_count, 64));
#undef STRUCT
#define STRUCT leaven_mesh_options
FROZEN(SIZE(32) && AT(texture_size, 0) && AT(flags, 4) && AT(animations, 8) && AT(animation_count, 16) &&
       AT(extension, 24));
#undef STRUCT
#define STRUCT leaven_morph_vertex
FROZEN(SIZE(24) && AT(position, 0) && AT(normal, 12));
#undef STRUCT
#define STRUCT leaven_shared_shape
FROZEN(SIZE(48) && AT(vertices, 0) && AT(targets, 8) && AT(indices, 16) && AT(ranges, 24) && AT(vertex_count, 32) &&
       AT(target_count, 36) && AT(index_count, 40) && AT(range_count, 44));
#undef STRUCT
#define STRUCT leaven_coat
FROZEN(SIZE(8) && AT(color, 0) && AT(roughness, 3) && AT(emission, 4) && AT(metallic, 7));
#undef STRUCT
#define STRUCT leaven_member_pose
FROZEN(SIZE(68) && AT(shape, 0) && AT(first_weight, 4) && AT(weight_count, 8) && AT(first_coat, 12) &&
       AT(opacity, 16) && AT(transform, 20));
#undef STRUCT
#define STRUCT leaven_member
FROZEN(SIZE(48) && AT(parts, 0) && AT(poses, 8) && AT(weights, 16) && AT(coats, 24) && AT(part_count, 32) &&
       AT(weight_count, 36) && AT(coat_count, 40));
#undef STRUCT
#define STRUCT leaven_member_clip
FROZEN(SIZE(12) && AT(animation, 0) && AT(first_frame, 4) && AT(frame_count, 8));
#undef STRUCT
#define STRUCT leaven_instances
FROZEN(SIZE(40) && AT(shapes, 0) && AT(members, 8) && AT(clips, 16) && AT(shape_count, 24) && AT(member_count, 28) &&
       AT(clip_count, 32) && AT(frame_count, 36));
#undef STRUCT
#define STRUCT leaven_instances_options
FROZEN(SIZE(40) && AT(tolerance, 0) && AT(normal_tolerance, 4) && AT(max_targets, 8) && AT(flags, 12) &&
       AT(animations, 16) && AT(animation_count, 24) && AT(extension, 32));
#undef STRUCT
#define STRUCT leaven_group
FROZEN(SIZE(40) && AT(name, 0) && AT(first_member, 8) && AT(member_count, 12) && AT(look, 16) && AT(look_seed, 24) &&
       AT(span, 32) && AT(scale, 36));
#undef STRUCT
#define STRUCT leaven_obstacle
FROZEN(SIZE(24) && AT(points, 0) && AT(point_count, 8) && AT(radius, 12) && AT(rectangle, 16) && AT(color, 20));
#undef STRUCT
#define STRUCT leaven_crowd_target
FROZEN(SIZE(16) && AT(name, 0) && AT(x, 8) && AT(y, 12));
#undef STRUCT
#define STRUCT leaven_crowd_state
FROZEN(SIZE(112) && AT(width, 0) && AT(height, 4) && AT(rate, 8) && AT(edges, 12) && AT(collide, 16) &&
       AT(color, 20) && AT(frame, 24) && AT(positions, 32) && AT(headings, 40) && AT(speeds, 48) && AT(groups, 56) &&
       AT(obstacles, 64) && AT(targets, 72) && AT(triggers, 80) && AT(member_count, 88) && AT(group_count, 92) &&
       AT(obstacle_count, 96) && AT(target_count, 100) && AT(trigger_count, 104));
#undef STRUCT
#define STRUCT leaven_body
FROZEN(SIZE(48) && AT(name, 0) && AT(group, 8) && AT(velocity, 12) && AT(diameter, 20) && AT(mass, 24) &&
       AT(max_force, 28) && AT(max_speed, 32) && AT(min_speed, 36) && AT(color, 40));
#undef STRUCT
#endif
/* clang-format on */
