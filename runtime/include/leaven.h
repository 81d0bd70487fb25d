/* Leaven's runtime: expands compiled recipes into pixels. docs/runtime.md is the guide.
 *
 * Zero each struct that you fill: 0 is every field's default, as a null pointer is for a whole struct of options.
 * Every `error` may be null, and so may what is destroyed. An empty array that the library gives may be null too. A
 * pack never changes, so threads may share it. A context serves one thread at a time.
 *
 * A program keeps compiling, and keeps running with a later shared library:
 * - No function, field or constant is removed, renamed, moved or given another type, value or meaning.
 * - No struct changes its size, except those marked "may grow". Only the library makes those, and they grow at the end.
 * - A release may add functions, structs, flags and enum values, so be ready for a status or a kind that you do not
 *   know. It adds inputs through `extension`, which is null until then.
 * - A library refuses a flag, a format or an extension that it does not know, and never ignores one. */
#ifndef LEAVEN_H
#define LEAVEN_H

/* NOLINTBEGIN(modernize-use-using, modernize-deprecated-headers): this header is C */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default) /* all else in a shared library is hidden */
#endif

#define LEAVEN_VERSION "1.0.0"

/* The LEAVEN_VERSION of the library, which for a shared one may not be this header's. */
const char* leaven_version(void);

/* An index of nothing: an unknown name, a part with no parent. */
#define LEAVEN_NO_INDEX 0xFFFFFFFFU

typedef enum leaven_status {
  LEAVEN_OK,
  LEAVEN_BAD_ARGUMENT, /* an unknown asset, output or param, a value outside its limits, or an empty list */
  LEAVEN_BAD_BYTECODE, /* not a pack, or a truncated or altered one */
  LEAVEN_UNSUPPORTED,  /* a newer format, or an operator, extension, zstd or instruction set that this build lacks */
  LEAVEN_UNSATISFIED,  /* a `require` could not be met for this seed */
  LEAVEN_OVER_MEMORY_BUDGET,
  LEAVEN_OVER_WORK_BUDGET,
  LEAVEN_OUT_OF_MEMORY,
  LEAVEN_EXHAUSTED, /* a population can find no further member */
  LEAVEN_CANCELLED
} leaven_status;

#define LEAVEN_NO_OFFSET 0xFFFFFFFFU

typedef struct leaven_error {
  leaven_status status;
  uint32_t offset; /* of the instruction at fault, as `leaven inspect` lists it, or LEAVEN_NO_OFFSET */
  char message[248];
} leaven_error;

/* Blocks must be aligned as malloc's are. With a job system, workers call these too. The default is malloc. */
typedef struct leaven_allocator {
  void* (*allocate)(void* user, size_t size);
  void (*release)(void* user, void* block, size_t size);
  void* user;
} leaven_allocator;

/* ---- Packs ---- */

typedef struct leaven_pack leaven_pack;

/* Verifies and copies the bytes, which may be freed afterwards. Returns null on failure. */
leaven_pack* leaven_load(const void* bytes, size_t size, const leaven_allocator* allocator, leaven_error* error);
void leaven_unload(leaven_pack* pack);

/* The same with only these operators, so that the linker can drop the rest. `leaven embed` writes the call. */
typedef struct leaven_operator leaven_operator;
leaven_pack* leaven_load_with(const void* bytes, size_t size, const leaven_operator* const* operators,
                              uint32_t operator_count, const leaven_allocator* allocator, leaven_error* error);

/* Only a texture wraps at its edges. The outputs of a mesh are sprites of it, and those of a crowd are its ground. */
typedef enum leaven_asset_kind {
  LEAVEN_ASSET_TEXTURE,
  LEAVEN_ASSET_SPRITE,
  LEAVEN_ASSET_MESH,
  LEAVEN_ASSET_CROWD
} leaven_asset_kind;

/* The names in these live as long as the pack. For an index out of range, `name` is null. */
typedef struct leaven_asset_info {
  const char* name;
  leaven_asset_kind kind;
  uint32_t width, height;
  uint32_t crisp; /* 1 for pixel art, which should be drawn without filtering */
  uint32_t output_count, param_count, animation_count, export_count;
  uint32_t direction_count; /* 1 or more. Direction k is turned by k / direction_count of a turn, clockwise */
} leaven_asset_info;

typedef struct leaven_output_info {
  const char* name;
  uint32_t channels; /* 1 for grey, 4 for colour */
} leaven_output_info;

typedef struct leaven_param_info {
  const char* name;
  uint32_t channels; /* 1 for a number, 4 for a colour */
  float low, high;
  uint32_t whole; /* 1 if a value is rounded to a whole number */
} leaven_param_info;

/* Ping-pong plays its frames forward and then back. */
typedef enum leaven_loop { LEAVEN_LOOP_REPEAT, LEAVEN_LOOP_ONCE, LEAVEN_LOOP_PING_PONG } leaven_loop;

typedef struct leaven_animation_info {
  const char* name;
  uint32_t frame_count;
  float rate; /* frames a second */
  leaven_loop loop;
} leaven_animation_info;

/* A point is in pixels at the declared size, from the top left. A sprite's anchor is the point called "anchor", or
 * without one its centre. A quota's value is 1 in a variant that meets its condition, and otherwise 0. */
typedef enum leaven_export_kind {
  LEAVEN_EXPORT_NUMBER,
  LEAVEN_EXPORT_COLOR,
  LEAVEN_EXPORT_POINT,
  LEAVEN_EXPORT_CHOICE,
  LEAVEN_EXPORT_QUOTA
} leaven_export_kind;

typedef struct leaven_export_info {
  const char* name;
  leaven_export_kind kind;
  uint32_t option_count; /* of a choice */
  float share;           /* of a quota, from 0 to 1 */
} leaven_export_info;

uint32_t leaven_asset_count(const leaven_pack* pack);
leaven_asset_info leaven_asset(const leaven_pack* pack, uint32_t asset);
leaven_output_info leaven_output(const leaven_pack* pack, uint32_t asset, uint32_t output);
leaven_param_info leaven_param(const leaven_pack* pack, uint32_t asset, uint32_t param);
leaven_animation_info leaven_animation(const leaven_pack* pack, uint32_t asset, uint32_t animation);
leaven_export_info leaven_export(const leaven_pack* pack, uint32_t asset, uint32_t export_index);
const char* leaven_export_option(const leaven_pack* pack, uint32_t asset, uint32_t export_index, uint32_t option);

/* These return LEAVEN_NO_INDEX for an unknown name, which leaven_expand refuses in turn. */
uint32_t leaven_find_asset(const leaven_pack* pack, const char* name);
uint32_t leaven_find_output(const leaven_pack* pack, uint32_t asset, const char* name);
uint32_t leaven_find_param(const leaven_pack* pack, uint32_t asset, const char* name);
uint32_t leaven_find_animation(const leaven_pack* pack, uint32_t asset, const char* name);
uint32_t leaven_find_export(const leaven_pack* pack, uint32_t asset, const char* name);

/* ---- Threads ---- */

/* `run` calls task(data, i) once for each i below `count`, on any threads in any order, and returns when all have
 * returned. `count` is at most `workers`, and tasks never wait for one another. */
typedef struct leaven_jobs {
  void (*run)(void* user, void (*task)(void* data, uint32_t index), void* data, uint32_t count);
  void* user;
  uint32_t workers;
} leaven_jobs;

/* A small job system for programs that have none. `threads` counts the calling one. Returns null on failure. */
typedef struct leaven_pool leaven_pool;
leaven_pool* leaven_pool_create(uint32_t threads, const leaven_allocator* allocator, leaven_error* error);
leaven_jobs leaven_pool_jobs(leaven_pool* pool);
void leaven_pool_destroy(leaven_pool* pool);

/* ---- Expanding ---- */

/* All give the same bits. */
typedef enum leaven_simd {
  LEAVEN_SIMD_BEST,
  LEAVEN_SIMD_NONE,
  LEAVEN_SIMD_BASELINE,
  LEAVEN_SIMD_AVX2,
  LEAVEN_SIMD_AVX512
} leaven_simd;

/* `report` hears often how much of the current call is done, from 0 to 1, and cancels it by returning anything but 0.
 * With a job system, several workers may call it at once. It must not use the context. */
typedef struct leaven_progress {
  int (*report)(void* user, float done);
  void* user;
} leaven_progress;

/* Budgets are for each variant, and do not depend on threads or SIMD. */
typedef struct leaven_options {
  leaven_allocator allocator;
  leaven_jobs jobs;    /* default: the calling thread alone */
  uint64_t max_memory; /* bytes of working planes; default 1 GiB */
  uint64_t max_work;   /* about one addition on one pixel each; default 200 billion */
  uint64_t max_steps;  /* instructions; default 10 million */
  leaven_simd simd;
  leaven_progress progress;
  const void* extension;
} leaven_options;

/* Holds working memory, which it keeps from one expansion to the next. Returns null on failure. */
typedef struct leaven_context leaven_context;
leaven_context* leaven_context_create(const leaven_options* options, leaven_error* error);
void leaven_context_destroy(leaven_context* context);

/* Straight alpha, in the machine's byte order. Grey takes a colour's luminance. Floats are not clamped. */
typedef enum leaven_format {
  LEAVEN_FORMAT_RGBA8,
  LEAVEN_FORMAT_RGB8,
  LEAVEN_FORMAT_GREY8,
  LEAVEN_FORMAT_RGBA16,
  LEAVEN_FORMAT_RGB16,
  LEAVEN_FORMAT_GREY16,
  LEAVEN_FORMAT_RGBA_FLOAT,
  LEAVEN_FORMAT_RGB_FLOAT,
  LEAVEN_FORMAT_GREY_FLOAT
} leaven_format;

/* 0 for an unknown format. */
size_t leaven_pixel_bytes(leaven_format format);

typedef struct leaven_target {
  uint32_t output;
  leaven_format format;
  void* pixels;  /* the top row first */
  size_t stride; /* bytes from one row to the next; 0 for no gap */
} leaven_target;

typedef struct leaven_setting {
  const char* name;
  float value[4]; /* a number, or red, green, blue and alpha from 0 to 1 */
} leaven_setting;

/* What a variant says about itself. */
typedef struct leaven_value {
  float value[4];     /* a number; red, green, blue and alpha; x and y; or the index of the option */
  const char* option; /* the name of that option, or null */
} leaven_value;

typedef struct leaven_request {
  uint32_t asset;
  uint64_t seed;
  uint32_t width, height; /* 0 and 0 for the declared size; one 0 keeps the aspect */
  const leaven_target* targets;
  uint32_t target_count; /* outputs asked for together share their work */
  const leaven_setting* settings;
  uint32_t setting_count;
  uint32_t animation, frame, direction; /* 0 suits any asset */
  leaven_value* exports;                /* null, or room for the asset's export_count. These need no target */
  const void* extension;
} leaven_request;

/* Fills in the request's width and height where they are 0, and checks them. */
leaven_status leaven_resolve_size(const leaven_pack* pack, leaven_request* request, leaven_error* error);

/* Expands one variant, with its tiles spread over the workers. Unless it is cancelled, a failure writes no pixel. */
leaven_status leaven_expand(leaven_context* context, const leaven_pack* pack, const leaven_request* request,
                            leaven_error* error);

/* Expands many, a variant to each worker. `errors` has an entry for each. Returns the first failure, if any; the
 * other requests are expanded all the same. */
leaven_status leaven_expand_many(leaven_context* context, const leaven_pack* pack, const leaven_request* requests,
                                 uint32_t request_count, leaven_error* errors);

/* The value that a param has when it is not set. A default may be drawn, hence the seed. */
leaven_status leaven_param_default(leaven_context* context, const leaven_pack* pack, uint32_t asset, uint32_t param,
                                   uint64_t seed, float value[4], leaven_error* error);

/* ---- Loading screens: docs/loading.md is the guide ---- */

/* leaven_expand in slices. This runs the recipe and fills the exports, but computes no pixel. The pack and the targets'
 * pixels must stay until the last slice. Any other work on the context abandons it. */
leaven_status leaven_expand_begin(leaven_context* context, const leaven_pack* pack, const leaven_request* request,
                                  leaven_error* error);

/* Takes one step on one tile for each worker. Sets `done` to the share that is done, which is 1 only at the end. */
leaven_status leaven_expand_resume(leaven_context* context, float* done, leaven_error* error);

/* Calls `work` on a new thread, which has the context until leaven_background_finish. Returns null on failure. */
typedef struct leaven_background leaven_background;
leaven_background* leaven_background_start(leaven_context* context, void (*work)(leaven_background* self, void* user),
                                           void* user, leaven_error* error);

/* For `work`: its next call fills this part of the whole, which is 0 to 1 until it says otherwise. */
void leaven_background_stage(leaven_background* background, float from, float to);

/* These two serve any thread. Progress never falls, and is 1 only once `work` has returned. After cancelling, the call
 * in hand and each later one fail with LEAVEN_CANCELLED. */
float leaven_background_progress(const leaven_background* background);
void leaven_background_cancel(leaven_background* background);

/* Waits for `work` to return, and frees the handle. */
void leaven_background_finish(leaven_background* background);

/* ---- Populations: docs/populations.md is the guide ---- */

/* The usual value for `distinct`, as a mean distance in CIELAB. */
#define LEAVEN_DISTINCT 8.0F

typedef struct leaven_population_request {
  uint32_t asset;
  uint64_t seed;
  const leaven_setting* settings; /* copied. Expand the members with the same */
  uint32_t setting_count;
  float distinct;        /* how far apart any two members must look, up to 50; 0 allows look-alikes */
  uint32_t max_attempts; /* at one member; default 500 */
  const void* extension;
} leaven_population_request;

/* Finds seeds for members that keep to the asset's quotas. It borrows the context and the pack, and both must outlive
 * it. The context may do other work between calls. Returns null on failure. */
typedef struct leaven_population leaven_population;
leaven_population* leaven_population_create(leaven_context* context, const leaven_pack* pack,
                                            const leaven_population_request* request, leaven_error* error);
void leaven_population_destroy(leaven_population* population);

/* Writes the seeds of the next `count` members, which do not depend on how many are asked for at a time. Returns how
 * many it found. If that is fewer, `error` says why, and the next entry of `seeds` is the last candidate tried. */
uint32_t leaven_population_next(leaven_population* population, uint64_t* seeds, uint32_t count, leaven_error* error);

/* ---- Atlases: docs/atlases.md is the guide ---- */

/* One variant. A count of 0 takes all from the first on. An asset with no animations has one, of one frame. */
typedef struct leaven_atlas_item {
  uint32_t asset;
  uint64_t seed;
  uint32_t width, height; /* as in a request */
  const leaven_setting* settings;
  uint32_t setting_count;
  uint32_t first_animation, animation_count;
  uint32_t first_frame, frame_count; /* in each animation, and one that ends sooner gives fewer */
  uint32_t first_direction, direction_count;
  const void* extension;
} leaven_atlas_item;

enum {
  LEAVEN_ATLAS_NO_TRIM = 1,         /* keep each frame's clear margin */
  LEAVEN_ATLAS_NO_BLEED = 2,        /* do not give clear pixels the nearest visible colour */
  LEAVEN_ATLAS_POWER_OF_TWO = 4,    /* for the sides of every page */
  LEAVEN_ATLAS_SPLIT_ANIMATIONS = 8 /* an animation's frames may lie on several pages */
};

/* For a padding or an extrusion of no pixels, since 0 means the default. */
#define LEAVEN_ATLAS_ZERO 0xFFFFFFFFU

typedef struct leaven_atlas_options {
  uint32_t max_width, max_height; /* of a page; default 2048, and one 0 takes the other */
  uint32_t padding;               /* clear pixels between extruded frames; default 1 */
  uint32_t extrusion;             /* how often a frame's edge is repeated around it; default 1 */
  uint32_t flags;
  /* Outputs, by name, that share one layout. A null name means `color`, or else the asset's first output, and is the
   * one layer by default. An asset that lacks a layer gets a flat normal for "normal", and otherwise clear pixels. */
  const char* const* layers;
  uint32_t layer_count;
  uint64_t max_bytes; /* of all pages together; default 4 GiB */
  const void* extension;
} leaven_atlas_options;

typedef struct leaven_page {
  uint32_t width, height;
  const uint8_t* pixels; /* LEAVEN_FORMAT_RGBA8, with no gap between rows */
} leaven_page;

typedef struct leaven_frame {
  uint32_t item, animation, frame, direction;
  uint32_t page, x, y, width, height;   /* without the extrusion. A wholly clear frame is trimmed to one pixel */
  uint32_t offset_x, offset_y;          /* of that rectangle within the untrimmed frame */
  uint32_t source_width, source_height; /* of the untrimmed frame */
  float anchor_x, anchor_y;             /* as fractions of the untrimmed frame */
} leaven_frame;

/* May grow. */
typedef struct leaven_atlas {
  const leaven_frame* frames; /* in order of item, animation, direction and frame */
  uint32_t frame_count, page_count, layer_count;
} leaven_atlas;

/* Expands every frame on the context's workers, and packs them. The atlas takes the context's allocator, and may
 * outlive the context. Returns null on failure; `failed_item`, which may be null, then gets the index of the item at
 * fault or LEAVEN_NO_INDEX. */
const leaven_atlas* leaven_atlas_create(leaven_context* context, const leaven_pack* pack,
                                        const leaven_atlas_item* items, uint32_t item_count,
                                        const leaven_atlas_options* options, uint32_t* failed_item,
                                        leaven_error* error);
void leaven_atlas_destroy(const leaven_atlas* atlas);

/* The pointers from these three live as long as the atlas, and are null for what it lacks. */
leaven_page leaven_atlas_page(const leaven_atlas* atlas, uint32_t page, uint32_t layer);

/* Takes constant time. `animation`, `frame` and `direction` are as in a request. */
const leaven_frame* leaven_atlas_frame(const leaven_atlas* atlas, uint32_t item, uint32_t animation, uint32_t frame,
                                       uint32_t direction);

/* The asset's export_count values, as they are on the item's first frame. */
const leaven_value* leaven_atlas_exports(const leaven_atlas* atlas, uint32_t item);

/* ---- Tile sets: docs/tiles.md is the guide ---- */

typedef struct leaven_tileset_request {
  uint32_t asset; /* a texture */
  uint64_t seed;
  uint32_t width, height; /* of a tile, as in a request */
  const leaven_setting* settings;
  uint32_t setting_count;
  uint32_t corner_kinds;     /* 1, the default, lets any two tiles join; 2 to 4 give a Wang set */
  uint32_t variants;         /* for each choice of four corners; default 8 with one kind or with `into`, and else 1 */
  const char* into;          /* null, or a second texture by name. There are then two kinds, and it is the second */
  const char* const* layers; /* outputs by name; all of them, or all that both textures have, by default */
  uint32_t layer_count;
  const void* extension;
} leaven_tileset_request;

/* All that choosing a tile needs. It is plain data, so a game may keep it after the set is destroyed. */
typedef struct leaven_tiling {
  uint64_t seed; /* change it for another map of the same tiles */
  uint32_t corner_kinds, variants;
  uint32_t terrain; /* 1 if the kinds are two materials, which then lie in patches */
} leaven_tiling;

/* May grow. */
typedef struct leaven_tileset {
  leaven_tiling tiling;
  uint32_t tile_count, width, height;
  uint32_t layer_count;
  const char* const* layers; /* their names, which live as long as the pack */
} leaven_tileset;

/* Makes every tile on the context's workers. The set may outlive the context. Returns null on failure. */
const leaven_tileset* leaven_tileset_create(leaven_context* context, const leaven_pack* pack,
                                            const leaven_tileset_request* request, leaven_error* error);
void leaven_tileset_destroy(const leaven_tileset* set);

/* LEAVEN_FORMAT_RGBA8 with no gap, or null for an index out of range. A layer's tiles follow one another, as an array
 * texture's do. */
const uint8_t* leaven_tileset_pixels(const leaven_tileset* set, uint32_t tile, uint32_t layer);

/* Corners are in the order top left, top right, bottom left, bottom right. Tiles join where theirs agree. */
void leaven_tile_corners(const leaven_tiling* tiling, uint32_t tile, uint8_t corners[4]);

/* The tile for a cell of an endless map, in constant time. y runs down. `corners` is null, or the game's own kind for
 * each of the four, where one out of range counts as the last. */
uint32_t leaven_tile_at(const leaven_tiling* tiling, int32_t x, int32_t y, const uint8_t* corners);

/* ---- Meshes: docs/exporting.md is the guide ---- */

/* Space is glTF's: y is up, +z is the front, and faces run counter-clockwise. Colours are sRGB, from 0 to 1. */

typedef struct leaven_vertex {
  float position[3];
  float normal[3]; /* of length 1 */
  float uv[2];     /* from the top left of a map */
  float color[4];  /* multiplies the material's. Alpha is 1, or in a flattened mesh its part's opacity */
} leaven_vertex;

typedef struct leaven_range {
  uint32_t material;
  uint32_t first_index, index_count;
} leaven_range;

/* Indexed triangles, of which there is at least one. */
typedef struct leaven_shape {
  const leaven_vertex* vertices;
  const float* tangents; /* four for each vertex, as in glTF; null unless a range has a normal map */
  const uint32_t* indices;
  const leaven_range* ranges; /* one for each material */
  uint32_t vertex_count, index_count, range_count;
  uint32_t base; /* itself, or an earlier shape from which only its positions, normals and tangents differ */
} leaven_shape;

typedef struct leaven_map {
  uint32_t width, height;
  const uint8_t* pixels; /* LEAVEN_FORMAT_RGBA8 and opaque, with no gap between rows */
  uint32_t wraps;        /* 1 if it repeats, and 0 if its edge goes on */
} leaven_map;

/* ORM is occlusion, roughness and metallic in red, green and blue. It is linear, as is the normal map, with +Y up. */
enum { LEAVEN_MAP_COLOR, LEAVEN_MAP_ORM, LEAVEN_MAP_EMISSION, LEAVEN_MAP_NORMAL, LEAVEN_MAP_KINDS };

/* A factor is 1 where there is a map. */
typedef struct leaven_material {
  float color[3];
  float roughness, metallic;
  float emission[3];
  uint32_t maps[LEAVEN_MAP_KINDS]; /* or LEAVEN_NO_INDEX */
} leaven_material;

typedef struct leaven_part {
  const char* name; /* printable ASCII. It may be empty, and others may have it too */
  uint32_t parent;  /* an earlier part, or LEAVEN_NO_INDEX */
} leaven_part;

/* A part in one frame. Matrices go column by column. They never shear, but may mirror, which turns faces over. */
typedef struct leaven_pose {
  uint32_t present;    /* 0 in a frame that lacks the part, which then has no shape and stands on its parent */
  uint32_t shape;      /* or LEAVEN_NO_INDEX */
  float opacity;       /* its own, and not handed down */
  float transform[16]; /* from the shape to the mesh */
  float local[16];     /* from the shape to the parent. Under a parent of scale 0 there is none, and this has scale 0 */
} leaven_pose;

typedef struct leaven_clip {
  uint32_t animation; /* the asset's own index */
  uint32_t frame_count;
  const leaven_pose* poses; /* poses[frame * part_count + part] */
} leaven_clip;

/* May grow. */
typedef struct leaven_mesh {
  const leaven_part* parts; /* of all its frames together */
  const leaven_pose* poses; /* one for each part, in the request's frame */
  const leaven_shape* shapes;
  const leaven_material* materials;
  const leaven_map* maps;
  const leaven_clip* clips;
  uint32_t part_count, shape_count, material_count, map_count, clip_count;
} leaven_mesh;

enum {
  LEAVEN_MESH_ALL_ANIMATIONS = 1, /* in place of `animations` */
  LEAVEN_MESH_FLATTEN = 2         /* one part, with one shape for each frame, in the mesh's coordinates */
};

typedef struct leaven_mesh_options {
  uint32_t texture_size; /* the side of a map; default 1024 */
  uint32_t flags;
  const uint32_t* animations; /* each gives a clip, with the poses of all its frames. Frames share shapes and maps */
  uint32_t animation_count;
  const void* extension;
} leaven_mesh_options;

/* Expands a `mesh` asset, and ignores the request's size and targets. The result takes the context's allocator, never
 * changes, and may outlive the context and the pack. Returns null on failure. */
const leaven_mesh* leaven_mesh_create(leaven_context* context, const leaven_pack* pack, const leaven_request* request,
                                      const leaven_mesh_options* options, leaven_error* error);
void leaven_mesh_destroy(const leaven_mesh* mesh);

/* Instances: many variants of a `mesh` asset, as a few numbers each over shapes that they share. */

typedef struct leaven_morph_vertex {
  float position[3];
  float normal[3];
} leaven_morph_vertex;

/* A part's vertex v is vertices[v] plus the sum of weights[t] * targets[t * vertex_count + v]. Then normalise its
 * normal. */
typedef struct leaven_shared_shape {
  const leaven_morph_vertex* vertices;
  const leaven_morph_vertex* targets;
  const uint32_t* indices;
  const leaven_range* ranges; /* `material` counts from a pose's first coat. No vertex is in two ranges */
  uint32_t vertex_count, target_count, index_count, range_count;
} leaven_shared_shape;

/* The mean of a material, with its vertex colours, over one range of one part. */
typedef struct leaven_coat {
  uint8_t color[3], roughness;
  uint8_t emission[3], metallic;
} leaven_coat;

/* A member's part in one frame. In a frame that lacks the part, it has no shape and all the rest is 0. */
typedef struct leaven_member_pose {
  uint32_t shape;                      /* or LEAVEN_NO_INDEX */
  uint32_t first_weight, weight_count; /* in the member's `weights`. Any further targets have weight 0 */
  uint32_t first_coat;                 /* in the member's `coats`: one for each range */
  float opacity;
  float transform[12]; /* from the shape to the mesh: three axes and the origin. It never shears, but may mirror */
} leaven_member_pose;

typedef struct leaven_member {
  const leaven_part* parts;        /* members with the same names and parents share these */
  const leaven_member_pose* poses; /* poses[frame * part_count + part]. Frame 0 is the request's */
  const float* weights;
  const leaven_coat* coats;
  uint32_t part_count, weight_count, coat_count;
} leaven_member;

typedef struct leaven_member_clip {
  uint32_t animation;                /* the asset's own index */
  uint32_t first_frame, frame_count; /* in each member's poses */
} leaven_member_clip;

/* May grow. */
typedef struct leaven_instances {
  const leaven_shared_shape* shapes;
  const leaven_member* members; /* one for each seed */
  const leaven_member_clip* clips;
  uint32_t shape_count, member_count, clip_count;
  uint32_t frame_count; /* of each member: 1, and those of the clips */
} leaven_instances;

enum {
  LEAVEN_INSTANCES_ALL_ANIMATIONS = 1, /* in place of `animations` */
  LEAVEN_INSTANCES_COAT_FACES = 2 /* each face of a part whose paint varies gets a range, and so a coat, of its own */
};

typedef struct leaven_instances_options {
  float tolerance;        /* how far a vertex may stray, as a share of its member's longest side; default 0.002 */
  float normal_tolerance; /* how far a normal may, where its length is 1; default 0.25. At 2 they are left free */
  uint32_t max_targets;   /* of one shape, up to 256; default 32. A part that would need more begins another */
  uint32_t flags;
  const uint32_t* animations;
  uint32_t animation_count;
  const void* extension;
} leaven_instances_options;

/* Expands the request once for each seed, in place of its own. Its `exports`, if any, have room for all the members'
 * in a row. The result is owned as a leaven_mesh is. Returns null on failure. */
const leaven_instances* leaven_instances_create(leaven_context* context, const leaven_pack* pack,
                                                const leaven_request* request, const uint64_t* seeds,
                                                uint32_t seed_count, const leaven_instances_options* options,
                                                leaven_error* error);
void leaven_instances_destroy(const leaven_instances* instances);

/* ---- Crowds in motion: docs/crowds.md is the guide ---- */

/* Units are metres, kilograms, newtons and seconds. The origin is at the top left, and y runs down. Colours are red,
 * green, blue and straight alpha, from 0 to 255. */

typedef enum leaven_edges { LEAVEN_EDGES_OPEN, LEAVEN_EDGES_WALLED, LEAVEN_EDGES_WRAPPING } leaven_edges;

typedef struct leaven_group {
  const char* name;
  uint32_t first_member, member_count;
  /* An asset or LEAVEN_NO_INDEX. An imported one lies beyond leaven_asset_count, and serves like any other. The k-th
   * member of the group looks like the k-th of the population of this asset and `look_seed`. */
  uint32_t look;
  uint64_t look_seed;
  float span;  /* metres across the look's picture, or 0 for twice a member's diameter */
  float scale; /* metres to a unit of the look's mesh */
} leaven_group;

/* All that lies within `radius` of the lines through the points, or with `rectangle`, between two corners. */
typedef struct leaven_obstacle {
  const float* points; /* x and y of each */
  uint32_t point_count;
  float radius;
  uint32_t rectangle;
  uint8_t color[4];
} leaven_obstacle;

typedef struct leaven_crowd_target {
  const char* name;
  float x, y;
} leaven_crowd_target;

/* May grow. */
typedef struct leaven_crowd_state {
  float width, height;
  float rate; /* steps a second */
  leaven_edges edges;
  uint32_t collide;
  uint8_t color[4];

  uint64_t frame;         /* steps since the start */
  const float* positions; /* x and y of each member. A group's members are together, and named ones come first */
  const float* headings;  /* degrees clockwise from +x, from 0 to under 360 */
  const float* speeds;
  const leaven_group* groups;
  const leaven_obstacle* obstacles;
  const leaven_crowd_target* targets;
  const char* const* triggers; /* their names */
  uint32_t member_count, group_count, obstacle_count, target_count, trigger_count;
} leaven_crowd_state;

/* A member as it is now: triggers change it. */
typedef struct leaven_body {
  const char* name; /* or null */
  uint32_t group;   /* LEAVEN_NO_INDEX for a member out of range */
  float velocity[2];
  float diameter, mass, max_force, max_speed, min_speed;
  uint8_t color[4];
} leaven_body;

/* Draws a `crowd` asset from the request's seed and settings, and places its members. It borrows the context and the
 * pack, and both must outlive it. It allocates nothing afterwards. Returns null on failure. */
typedef struct leaven_crowd leaven_crowd;
leaven_crowd* leaven_crowd_create(leaven_context* context, const leaven_pack* pack, const leaven_request* request,
                                  leaven_error* error);
void leaven_crowd_destroy(leaven_crowd* crowd);

/* The state and its arrays stay where they are for the life of the crowd, and each call below keeps them current. */
const leaven_crowd_state* leaven_crowd_state_of(const leaven_crowd* crowd);
leaven_body leaven_crowd_body(const leaven_crowd* crowd, uint32_t member);

/* These return LEAVEN_NO_INDEX for an unknown name. */
uint32_t leaven_crowd_find_group(const leaven_crowd* crowd, const char* name);
uint32_t leaven_crowd_find_member(const leaven_crowd* crowd, const char* name);
uint32_t leaven_crowd_find_target(const leaven_crowd* crowd, const char* name);
uint32_t leaven_crowd_find_trigger(const leaven_crowd* crowd, const char* name);

/* Takes whole steps of 1 / rate seconds, on the context's workers. One that would pass `max_work` is not taken. */
leaven_status leaven_crowd_step(leaven_crowd* crowd, uint32_t steps, leaven_error* error);

leaven_status leaven_crowd_move_target(leaven_crowd* crowd, uint32_t target, float x, float y, leaven_error* error);

/* Fires a trigger at once, for those of these members that have it. For all, give 0 and the state's count. */
leaven_status leaven_crowd_fire(leaven_crowd* crowd, uint32_t trigger, uint32_t first_member, uint32_t member_count,
                                leaven_error* error);

/* A snapshot is plain bytes, the same on every platform, of all that can change. It restores to a crowd made from the
 * same recipe, seed and settings. One that is refused changes nothing. */
size_t leaven_crowd_snapshot_size(const leaven_crowd* crowd);
leaven_status leaven_crowd_snapshot(const leaven_crowd* crowd, void* bytes, size_t size, leaven_error* error);
leaven_status leaven_crowd_restore(leaven_crowd* crowd, const void* bytes, size_t size, leaven_error* error);

/* Makes a snapshot frame 0, and goes there. One of another crowd with as many members gives only its time, and
 * their positions, headings and velocities. */
leaven_status leaven_crowd_start_from(leaven_crowd* crowd, const void* bytes, size_t size, leaven_error* error);

/* Goes back to frame 0, targets included. */
void leaven_crowd_rewind(leaven_crowd* crowd);

/* NOLINTEND(modernize-use-using, modernize-deprecated-headers) */

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
