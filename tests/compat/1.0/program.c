/* A program as it was written against leaven.h 1.0, which calls every function. It reads samples.lvb from standard
 * input, and must print hashes.txt on every platform and with every later Leaven. */
#include <leaven.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

enum { kColumns = 75, kRows = 43, kPixelBytes = kColumns * kRows * 16, kMost = 64 };

static leaven_pack* pack;
static leaven_context* context;
static leaven_error error;
static uint64_t digest;

static void insist(int held, const char* what) {
  if (held) return;
  fprintf(stderr, "%s failed: %s\n", what, error.message);
  exit(1);
}

#define MUST(call) insist((call) == LEAVEN_OK, #call)
#define TAKE(value) take(&(value), sizeof(value))

static void take(const void* bytes, size_t size) {
  for (const unsigned char* at = bytes; size-- > 0; ++at)
    digest = (digest + *at + 1) * 0x9E3779B97F4A7C15U ^ digest >> 29;
}

static void take_number(uint32_t number) { TAKE(number); }
static void take_name(const char* name) { take(name, name == NULL ? 0 : strlen(name) + 1); }

static void print(const char* name, uint64_t seed) {
  printf("%016llx %s, seed %llu\n", (unsigned long long)digest, name, (unsigned long long)seed);
  digest = 0;
}

static void take_listing(uint32_t asset, uint64_t seed) {
  const leaven_asset_info info = leaven_asset(pack, asset);
  const uint32_t facts[] = {info.kind, info.width, info.height, info.crisp, info.direction_count};
  TAKE(facts);
  for (uint32_t i = 0; i < info.param_count; ++i) {
    const leaven_param_info param = leaven_param(pack, asset, i);
    float numbers[6] = {param.low, param.high};
    MUST(leaven_param_default(context, pack, asset, leaven_find_param(pack, asset, param.name), seed, numbers + 2,
                              &error));
    take_name(param.name);
    take(numbers, (2 + param.channels) * sizeof(float));
  }
  for (uint32_t i = 0; i < info.animation_count; ++i) {
    const leaven_animation_info animation = leaven_animation(pack, asset, i);
    take_name(animation.name);
    TAKE(animation.rate);
    take_number(animation.loop + 4 * leaven_find_animation(pack, asset, animation.name));
  }
  for (uint32_t i = 0; i < info.export_count; ++i) {
    const leaven_export_info exported = leaven_export(pack, asset, i);
    take_name(exported.name);
    take_name(leaven_export_option(pack, asset, i, 0));
    take_number(exported.kind + 8 * leaven_find_export(pack, asset, exported.name));
  }
}

static void take_pictures(leaven_request request, leaven_format format) {
  static unsigned char pixels[kMost][kPixelBytes];
  const leaven_asset_info info = leaven_asset(pack, request.asset);
  leaven_target targets[kMost];
  leaven_value exports[kMost] = {{{0}}};
  for (uint32_t i = 0; i < info.output_count; ++i) {
    take_name(leaven_output(pack, request.asset, i).name);
    targets[i] = (leaven_target){i, format, pixels[i], 0};
  }
  request.targets = targets;
  request.target_count = info.output_count;
  request.exports = exports;
  MUST(leaven_expand(context, pack, &request, &error));
  for (uint32_t i = 0; i < info.output_count; ++i) take(pixels[i], leaven_pixel_bytes(format) * kColumns * kRows);
  for (uint32_t i = 0; i < info.export_count; ++i) {
    for (int c = 0; c < 4; ++c) exports[i].value[c] += 0.0F; /* the sign of a zero is not promised */
    TAKE(exports[i].value);
    take_name(exports[i].option);
  }
}

static void take_mesh(const leaven_request* request) {
  const leaven_mesh_options options = {.texture_size = 64};
  const leaven_mesh* mesh = leaven_mesh_create(context, pack, request, &options, &error);
  insist(mesh != NULL, "a mesh");
  for (uint32_t i = 0; i < mesh->shape_count; ++i) {
    const leaven_shape* shape = &mesh->shapes[i];
    take(shape->vertices, shape->vertex_count * sizeof *shape->vertices);
    take(shape->indices, shape->index_count * sizeof *shape->indices);
  }
  for (uint32_t i = 0; i < mesh->map_count; ++i)
    take(mesh->maps[i].pixels, (size_t)4 * mesh->maps[i].width * mesh->maps[i].height);
  take(mesh->materials, mesh->material_count * sizeof *mesh->materials);
  take(mesh->poses, mesh->part_count * sizeof *mesh->poses);
  leaven_mesh_destroy(mesh);
}

static void take_crowd(const leaven_request* request) {
  leaven_crowd* crowd = leaven_crowd_create(context, pack, request, &error);
  insist(crowd != NULL, "a crowd");
  const leaven_crowd_state* state = leaven_crowd_state_of(crowd);
  const size_t size = leaven_crowd_snapshot_size(crowd);
  void* snapshot = malloc(size);
  MUST(leaven_crowd_step(crowd, 30, &error));
  if (state->target_count > 0)
    MUST(leaven_crowd_move_target(crowd, leaven_crowd_find_target(crowd, state->targets[0].name), 1, 2, &error));
  if (state->trigger_count > 0)
    MUST(
        leaven_crowd_fire(crowd, leaven_crowd_find_trigger(crowd, state->triggers[0]), 0, state->member_count, &error));
  MUST(leaven_crowd_snapshot(crowd, snapshot, size, &error));
  MUST(leaven_crowd_restore(crowd, snapshot, size, &error));
  MUST(leaven_crowd_start_from(crowd, snapshot, size, &error));
  leaven_crowd_rewind(crowd);
  MUST(leaven_crowd_step(crowd, 30, &error));
  take(snapshot, size);
  take(state->positions, state->member_count * sizeof(float[2]));
  take(state->headings, state->member_count * sizeof(float));
  const leaven_body body = leaven_crowd_body(crowd, 0);
  TAKE(body.diameter);
  take_number(leaven_crowd_find_member(crowd, body.name));
  take_number(leaven_crowd_find_group(crowd, state->group_count > 0 ? state->groups[0].name : ""));
  free(snapshot);
  leaven_crowd_destroy(crowd);
}

/* The first seed is a still in floats. The second is partway through the last animation, from the last direction. */
static void print_asset(uint32_t asset) {
  const leaven_asset_info info = leaven_asset(pack, asset);
  leaven_request request = {.asset = asset, .seed = 1, .width = kColumns, .height = kRows};
  take_listing(asset, request.seed);
  take_pictures(request, LEAVEN_FORMAT_RGBA_FLOAT);
  if (info.kind == LEAVEN_ASSET_MESH) take_mesh(&request);
  if (info.kind == LEAVEN_ASSET_CROWD) take_crowd(&request);
  print(info.name, request.seed);

  request.seed = 0xFEDCBA9876543210U;
  request.animation = info.animation_count > 0 ? info.animation_count - 1 : 0;
  request.frame = leaven_animation(pack, asset, request.animation).frame_count / 2;
  request.direction = info.direction_count - 1;
  take_pictures(request, (leaven_format)(asset % (LEAVEN_FORMAT_GREY_FLOAT + 1)));
  print(info.name, request.seed);
}

static void print_population_in_an_atlas(void) {
  enum { kMembers = 12 };
  const leaven_population_request request = {.asset = leaven_find_asset(pack, "gun"), .seed = 3, .distinct = 20};
  leaven_population* population = leaven_population_create(context, pack, &request, &error);
  uint64_t seeds[kMembers];
  insist(population != NULL && leaven_population_next(population, seeds, kMembers, &error) == kMembers, "a population");
  leaven_population_destroy(population);

  leaven_atlas_item items[kMembers];
  for (int i = 0; i < kMembers; ++i) items[i] = (leaven_atlas_item){.asset = request.asset, .seed = seeds[i]};
  const leaven_atlas_options options = {.max_width = 256};
  const leaven_atlas* atlas = leaven_atlas_create(context, pack, items, kMembers, &options, NULL, &error);
  insist(atlas != NULL, "an atlas");
  for (uint32_t i = 0; i < kMembers; ++i) {
    TAKE(*leaven_atlas_frame(atlas, i, 0, 0, 0));
    take_name(leaven_atlas_exports(atlas, i)->option);
  }
  for (uint32_t i = 0; i < atlas->page_count; ++i) {
    const leaven_page page = leaven_atlas_page(atlas, i, 0);
    take(page.pixels, (size_t)4 * page.width * page.height);
  }
  leaven_atlas_destroy(atlas);
  print("a population in an atlas", request.seed);
}

static void print_tiles(void) {
  const leaven_tileset_request request = {
      .asset = leaven_find_asset(pack, "shared_draws"), .seed = 4, .width = 48, .corner_kinds = 2};
  const leaven_tileset* set = leaven_tileset_create(context, pack, &request, &error);
  insist(set != NULL, "a tile set");
  for (int32_t x = -20; x < 20; ++x) {
    const uint32_t tile = leaven_tile_at(&set->tiling, x, 3 * x, NULL);
    uint8_t corners[4];
    leaven_tile_corners(&set->tiling, tile, corners);
    TAKE(corners);
    take(leaven_tileset_pixels(set, tile, 0), (size_t)4 * set->width * set->height);
  }
  leaven_tileset_destroy(set);
  print("a tile set", request.seed);
}

static void print_instances(void) {
  const uint64_t seeds[] = {5, 6, 7};
  const leaven_request request = {.asset = leaven_find_asset(pack, "person")};
  const leaven_instances* all = leaven_instances_create(context, pack, &request, seeds, 3, NULL, &error);
  insist(all != NULL, "instances");
  for (uint32_t i = 0; i < all->member_count; ++i) {
    const leaven_member* member = &all->members[i];
    take(member->poses, member->part_count * sizeof *member->poses);
    take(member->weights, member->weight_count * sizeof *member->weights);
    take(member->coats, member->coat_count * sizeof *member->coats);
  }
  leaven_instances_destroy(all);
  print("instances", seeds[0]);
}

#ifdef LEAVEN_WITH_POOL
static void expand_behind(leaven_background* background, void* request) {
  leaven_background_stage(background, 0, 0.5F);
  MUST(leaven_expand(context, pack, request, &error));
  leaven_background_cancel(background);
  insist(leaven_background_progress(background) < 1, "progress");
}
#endif

/* Each way must give what the first does. */
static void print_ways_to_expand(void) {
  static unsigned char pixels[2][64 * 64 * 4];
  const uint32_t asset = leaven_find_asset(pack, "bricks");
  const leaven_setting rows = {"rows", {6}};
  leaven_target target = {leaven_find_output(pack, asset, "color"), LEAVEN_FORMAT_RGBA8, pixels[0], 0};
  leaven_request request = {asset, 8, 64, 0, &target, 1, &rows, 1};
  MUST(leaven_resolve_size(pack, &request, &error));
  MUST(leaven_expand_many(context, pack, &request, 1, &error));
  target.pixels = pixels[1];
  MUST(leaven_expand_begin(context, pack, &request, &error));
  for (float done = 0; done < 1;) MUST(leaven_expand_resume(context, &done, &error));
#ifdef LEAVEN_WITH_POOL
  insist(memcmp(pixels[0], pixels[1], sizeof pixels[0]) == 0, "slices");
  memset(pixels[1], 0, sizeof pixels[1]);
  leaven_background* background = leaven_background_start(context, expand_behind, &request, &error);
  insist(background != NULL, "the background");
  leaven_background_finish(background);
#endif
  TAKE(pixels);
  print("every way to expand", request.seed);
}

int main(void) {
  static unsigned char bytes[1 << 20];
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
#endif
  const size_t size = fread(bytes, 1, sizeof bytes, stdin);
  insist(strlen(leaven_version()) >= strlen("1.0.0"), "the version");
  insist(leaven_load_with(bytes, size, NULL, 0, NULL, &error) == NULL && error.status == LEAVEN_UNSUPPORTED,
         "loading with no operators");
  pack = leaven_load(bytes, size, NULL, &error);
  insist(pack != NULL, "loading");
  leaven_options options = {.simd = LEAVEN_SIMD_BEST};
#ifdef LEAVEN_WITH_POOL
  leaven_pool* pool = leaven_pool_create(2, NULL, &error);
  options.jobs = leaven_pool_jobs(pool);
#endif
  context = leaven_context_create(&options, &error);
  insist(context != NULL, "a context");

  for (uint32_t asset = 0; asset < leaven_asset_count(pack); ++asset) print_asset(asset);
  print_population_in_an_atlas();
  print_tiles();
  print_instances();
  print_ways_to_expand();

  leaven_context_destroy(context);
#ifdef LEAVEN_WITH_POOL
  leaven_pool_destroy(pool);
#endif
  leaven_unload(pack);
  return 0;
}
