/* Reads a pack from standard input and prints a hash of each asset's pixels, vertex buffers and motion. Every
 * platform must print expected.txt. Each instruction set and number of threads that this build has must agree, or it
 * fails. */
#include <leaven.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

enum { kWidth = 261, kHeight = 75, kSeeds = 2, kMostOutputs = 8 }; /* more than one task each way, and no whole batch */
enum { kFewSteps = 20, kManySteps = 1000 };

static void fail(const char* what, const char* detail) {
  fprintf(stderr, "%s: %s\n", what, detail);
  exit(1);
}

static const uint64_t kEmptyHash = 0xCBF29CE484222325U;

static uint64_t hash_bytes(uint64_t hash, const void* bytes, size_t size) {
  for (size_t i = 0; i < size; ++i) hash = (hash ^ ((const unsigned char*)bytes)[i]) * 0x100000001B3U;
  return hash;
}

static uint64_t hash_shape(uint64_t hash, const leaven_shape* shape) {
  hash = hash_bytes(hash, shape->vertices, shape->vertex_count * sizeof(leaven_vertex));
  hash = hash_bytes(hash, shape->tangents, shape->tangents == NULL ? 0 : shape->vertex_count * sizeof(float[4]));
  hash = hash_bytes(hash, shape->indices, shape->index_count * sizeof(uint32_t));
  hash = hash_bytes(hash, shape->ranges, shape->range_count * sizeof(leaven_range));
  return hash_bytes(hash, &shape->base, sizeof shape->base);
}

/* All that it points to. None of these structs has padding. */
static uint64_t hash_mesh(uint64_t hash, const leaven_mesh* mesh) {
  const size_t frame_bytes = mesh->part_count * sizeof(leaven_pose);
  for (uint32_t i = 0; i < mesh->part_count; ++i) {
    hash = hash_bytes(hash, mesh->parts[i].name, strlen(mesh->parts[i].name));
    hash = hash_bytes(hash, &mesh->parts[i].parent, sizeof(uint32_t));
  }
  for (uint32_t i = 0; i < mesh->shape_count; ++i) hash = hash_shape(hash, &mesh->shapes[i]);
  for (uint32_t i = 0; i < mesh->map_count; ++i)
    hash = hash_bytes(hash, mesh->maps[i].pixels, (size_t)4 * mesh->maps[i].width * mesh->maps[i].height);
  for (uint32_t i = 0; i < mesh->clip_count; ++i)
    hash = hash_bytes(hash, mesh->clips[i].poses, mesh->clips[i].frame_count * frame_bytes);
  hash = hash_bytes(hash, mesh->materials, mesh->material_count * sizeof(leaven_material));
  return hash_bytes(hash, mesh->poses, frame_bytes);
}

/* One seed gives every animation in parts, and the other one flat frame. */
static uint64_t hash_buffers(uint64_t hash, leaven_context* context, const leaven_pack* pack,
                             const leaven_request* request) {
  const leaven_mesh_options options = {128, request->seed == 0 ? LEAVEN_MESH_ALL_ANIMATIONS : LEAVEN_MESH_FLATTEN};
  leaven_error error;
  const leaven_mesh* mesh = leaven_mesh_create(context, pack, request, &options, &error);
  if (mesh == NULL) fail(leaven_asset(pack, request->asset).name, error.message);
  hash = hash_mesh(hash, mesh);
  leaven_mesh_destroy(mesh);
  return hash;
}

static uint64_t hash_instances(uint64_t hash, leaven_context* context, const leaven_pack* pack, uint32_t asset) {
  const uint64_t seeds[] = {1, 2, 3, 4};
  const leaven_request request = {.asset = asset};
  leaven_error error;
  const leaven_instances* all = leaven_instances_create(context, pack, &request, seeds, 4, NULL, &error);
  if (all == NULL) fail(leaven_asset(pack, asset).name, error.message);
  for (uint32_t i = 0; i < all->shape_count; ++i) {
    const leaven_shared_shape* shape = &all->shapes[i];
    const size_t vertex_bytes = shape->vertex_count * sizeof(leaven_morph_vertex);
    hash = hash_bytes(hash, shape->vertices, vertex_bytes);
    hash = hash_bytes(hash, shape->targets, shape->target_count * vertex_bytes);
    hash = hash_bytes(hash, shape->indices, shape->index_count * sizeof(uint32_t));
  }
  for (uint32_t i = 0; i < all->member_count; ++i) {
    const leaven_member* member = &all->members[i];
    hash = hash_bytes(hash, member->poses, member->part_count * sizeof(leaven_member_pose));
    hash = hash_bytes(hash, member->weights, member->weight_count * sizeof(float));
    hash = hash_bytes(hash, member->coats, member->coat_count * sizeof(leaven_coat));
  }
  leaven_instances_destroy(all);
  return hash;
}

/* The arrays and a snapshot after so many steps, with a target moved on the way. */
static uint64_t hash_motion(uint64_t hash, leaven_context* context, const leaven_pack* pack, uint32_t asset,
                            uint32_t steps) {
  const leaven_request request = {.asset = asset, .seed = 1};
  const char* name = leaven_asset(pack, asset).name;
  leaven_error error;
  leaven_crowd* crowd = leaven_crowd_create(context, pack, &request, &error);
  if (crowd == NULL || leaven_crowd_step(crowd, steps / 2, &error) != LEAVEN_OK) fail(name, error.message);
  const leaven_crowd_state* state = leaven_crowd_state_of(crowd);
  if (state->target_count > 0) leaven_crowd_move_target(crowd, 0, state->width / 4, state->height / 2, NULL);
  const size_t size = leaven_crowd_snapshot_size(crowd);
  void* snapshot = malloc(size);
  if (leaven_crowd_step(crowd, steps / 2, &error) != LEAVEN_OK ||
      leaven_crowd_snapshot(crowd, snapshot, size, &error) != LEAVEN_OK)
    fail(name, error.message);
  hash = hash_bytes(hash, state->positions, state->member_count * sizeof(float[2]));
  hash = hash_bytes(hash, state->headings, state->member_count * sizeof(float));
  hash = hash_bytes(hash, state->speeds, state->member_count * sizeof(float));
  hash = hash_bytes(hash, snapshot, size);
  free(snapshot);
  leaven_crowd_destroy(crowd);
  return hash;
}

static uint64_t hash_asset(leaven_context* context, const leaven_pack* pack, uint32_t asset) {
  static unsigned char pixels[kMostOutputs * kWidth * kHeight * (16 + 4)];
  const leaven_asset_info info = leaven_asset(pack, asset);
  if (info.output_count > kMostOutputs) fail(info.name, "too many outputs");
  leaven_target targets[2 * kMostOutputs];
  size_t size = 0;
  for (uint32_t i = 0; i < 2 * info.output_count; ++i) {
    targets[i] = (leaven_target){i / 2, i % 2 == 0 ? LEAVEN_FORMAT_RGBA_FLOAT : LEAVEN_FORMAT_RGBA8, pixels + size, 0};
    size += leaven_pixel_bytes(targets[i].format) * kWidth * kHeight;
  }
  uint64_t hash = kEmptyHash;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    const leaven_request request = {asset, 0 - seed, kWidth, kHeight, targets, 2 * info.output_count, NULL, 0};
    leaven_error error;
    if (leaven_expand(context, pack, &request, &error) != LEAVEN_OK) fail(info.name, error.message);
    hash = hash_bytes(hash, pixels, size);
    if (info.kind == LEAVEN_ASSET_MESH) hash = hash_buffers(hash, context, pack, &request);
  }
  if (info.kind == LEAVEN_ASSET_MESH) hash = hash_instances(hash, context, pack, asset);
  if (info.kind == LEAVEN_ASSET_CROWD) hash = hash_motion(hash, context, pack, asset, kFewSteps);
  return hash;
}

/* The rectangles and both layers of several pages. */
static uint64_t hash_atlas(leaven_context* context, const leaven_pack* pack) {
  enum { kItems = 24, kLayers = 2 };
  const char* const assets[] = {"hopper", "gem", "spark"};
  const char* const layers[kLayers] = {"color", "normal"};
  leaven_atlas_item items[kItems];
  for (uint32_t i = 0; i < kItems; ++i)
    items[i] = (leaven_atlas_item){.asset = leaven_find_asset(pack, assets[i % 3]), .seed = i % 21};
  const leaven_atlas_options options = {.max_width = 128, .layers = layers, .layer_count = kLayers};
  leaven_error error;
  const leaven_atlas* atlas = leaven_atlas_create(context, pack, items, kItems, &options, NULL, &error);
  if (atlas == NULL) fail("the atlas", error.message);
  uint64_t hash = hash_bytes(kEmptyHash, atlas->frames, atlas->frame_count * sizeof(leaven_frame));
  for (uint32_t i = 0; i < kLayers * atlas->page_count; ++i) {
    const leaven_page page = leaven_atlas_page(atlas, i / kLayers, i % kLayers);
    hash = hash_bytes(hash, page.pixels, (size_t)4 * page.width * page.height);
  }
  leaven_atlas_destroy(atlas);
  return hash;
}

/* The distance is so large that many candidates are refused. */
static uint64_t hash_populations(leaven_context* context, const leaven_pack* pack) {
  enum { kMembers = 60 };
  const leaven_population_request requests[] = {{leaven_find_asset(pack, "person"), 1, NULL, 0, 25},
                                                {leaven_find_asset(pack, "gun"), 2, NULL, 0, 22}};
  uint64_t hash = kEmptyHash;
  for (int i = 0; i < 2; ++i) {
    uint64_t seeds[kMembers];
    leaven_error error;
    leaven_population* population = leaven_population_create(context, pack, &requests[i], &error);
    if (population == NULL || leaven_population_next(population, seeds, kMembers, &error) < kMembers)
      fail("a population", error.message);
    hash = hash_bytes(hash, seeds, sizeof seeds);
    leaven_population_destroy(population);
  }
  return hash;
}

/* A Wang set and a terrain, with a map of each. */
static uint64_t hash_tiles(leaven_context* context, const leaven_pack* pack) {
  const leaven_tileset_request requests[] = {
      {.asset = leaven_find_asset(pack, "bricks"), .seed = 1, .width = 40, .corner_kinds = 2},
      {.asset = leaven_find_asset(pack, "cobbles"), .seed = 2, .width = 100, .variants = 2, .into = "sand"}};
  uint64_t hash = kEmptyHash;
  for (int i = 0; i < 2; ++i) {
    leaven_error error;
    const leaven_tileset* set = leaven_tileset_create(context, pack, &requests[i], &error);
    if (set == NULL) fail("a tile set", error.message);
    const size_t layer_bytes = (size_t)4 * set->width * set->height * set->tile_count;
    for (uint32_t layer = 0; layer < set->layer_count; ++layer)
      hash = hash_bytes(hash, leaven_tileset_pixels(set, 0, layer), layer_bytes);
    for (int32_t cell = -200; cell < 200; ++cell) {
      const uint32_t tile = leaven_tile_at(&set->tiling, cell % 20, cell / 20, NULL);
      hash = hash_bytes(hash, &tile, sizeof tile);
    }
    leaven_tileset_destroy(set);
  }
  return hash;
}

/* The only crowd that is large enough for threads. */
static uint64_t hash_throng(leaven_context* context, const leaven_pack* pack) {
  return hash_motion(kEmptyHash, context, pack, leaven_find_asset(pack, "throng"), kManySteps);
}

static int add_context(leaven_context** contexts, int count, leaven_options options) {
  contexts[count] = leaven_context_create(&options, NULL);
  return contexts[count] == NULL ? count : count + 1;
}

static void compare(const char* name, uint64_t (*hash_of)(leaven_context*, const leaven_pack*),
                    leaven_context** contexts, int count, const leaven_pack* pack) {
  const uint64_t hash = hash_of(contexts[0], pack);
  for (int i = 1; i < count; ++i) {
    if (hash_of(contexts[i], pack) != hash) fail(name, "two ways of making it disagree");
  }
  printf("%016llx %s\n", (unsigned long long)hash, name);
}

int main(void) {
  static unsigned char bytes[1 << 20];
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
#endif
  leaven_error error;
  leaven_pack* pack = leaven_load(bytes, fread(bytes, 1, sizeof bytes, stdin), NULL, &error);
  if (pack == NULL) fail("standard input", error.message);

  leaven_context* contexts[6];
  int count = 0;
#ifdef LEAVEN_ONLY_BEST
  count = add_context(contexts, count, (leaven_options){.simd = LEAVEN_SIMD_BEST});
  if (count == 0) fail("this build", "it cannot make a context");
#else
  for (int simd = LEAVEN_SIMD_NONE; simd <= LEAVEN_SIMD_AVX512; ++simd)
    count = add_context(contexts, count, (leaven_options){.simd = simd});
  if (count < 2) fail("this build", "it has no SIMD to compare");
  fprintf(stderr, "comparing %d instruction sets\n", count);
#endif
#ifdef LEAVEN_WITH_POOL
  leaven_pool* pools[2] = {leaven_pool_create(2, NULL, NULL), leaven_pool_create(8, NULL, NULL)};
  for (int i = 0; i < 2; ++i)
    count = add_context(contexts, count, (leaven_options){.jobs = leaven_pool_jobs(pools[i])});
#endif

  for (uint32_t asset = 0; asset < leaven_asset_count(pack); ++asset) {
    uint64_t hash = hash_asset(contexts[0], pack, asset);
    for (int i = 1; i < count; ++i) {
      if (hash_asset(contexts[i], pack, asset) != hash)
        fail(leaven_asset(pack, asset).name, "two ways of expanding it disagree");
    }
    if (leaven_asset(pack, asset).kind == LEAVEN_ASSET_CROWD)
      hash = hash_motion(hash, contexts[count - 1], pack, asset, kManySteps);
    printf("%016llx %s\n", (unsigned long long)hash, leaven_asset(pack, asset).name);
  }

  compare("an atlas", hash_atlas, contexts, count, pack);
  compare("a throng", hash_throng, contexts, count, pack);
  compare("two populations", hash_populations, contexts, count, pack);
  compare("two tile sets", hash_tiles, contexts, count, pack);

  while (count > 0) leaven_context_destroy(contexts[--count]);
#ifdef LEAVEN_WITH_POOL
  for (int i = 0; i < 2; ++i) leaven_pool_destroy(pools[i]);
#endif
  leaven_unload(pack);
  return 0;
}
