/* What the dungeon's art costs to expand on two threads, and what it would take as files. */
#include "pack.h"
#include "samples/dungeon/art.h"

#include <png.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { kSeeds = 5 };

static atomic_size_t held;
static atomic_size_t peak;

static void* allocate_counted(void* user, size_t size) {
  (void)user;
  const size_t now = atomic_fetch_add(&held, size) + size;
  for (size_t seen = peak; seen < now && !atomic_compare_exchange_weak(&peak, &seen, now);) {
  }
  return malloc(size);
}

static void release_counted(void* user, void* block, size_t size) {
  (void)user;
  held -= size;
  free(block);
}

typedef struct Sizes {
  size_t raw, png;
} Sizes;

static void add_picture(Sizes* sizes, const uint8_t* pixels, uint32_t width, uint32_t height) {
  png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
  png_alloc_size_t bytes = 0;
  if (!png_image_write_get_memory_size(image, bytes, 0, pixels, 0, NULL)) exit(1);
  sizes->raw += (size_t)4 * width * height;
  sizes->png += bytes;
}

static void add_pages(Sizes* sizes, const leaven_atlas* atlas) {
  for (uint32_t i = 0; i < atlas->page_count; ++i) {
    const leaven_page page = leaven_atlas_page(atlas, i, 0);
    add_picture(sizes, page.pixels, page.width, page.height);
  }
}

static double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int measure(uint64_t seed) {
  const leaven_allocator allocator = {allocate_counted, release_counted};
  peak = held;
  const double start = seconds_now();
  leaven_pool* pool = leaven_pool_create(2, &allocator, NULL);
  leaven_pack* pack = pack_load(&allocator, NULL);
  const leaven_options options = {allocator, leaven_pool_jobs(pool)};
  Art art = {leaven_context_create(&options, NULL), pack, seed};
  const leaven_atlas* font = expand_font(&art);
  leaven_background_finish(leaven_background_start(art.context, expand_art, &art, &art.error));
  const double seconds = seconds_now() - start;
  if (art.sprites == NULL) {
    fprintf(stderr, "seed %d: %s\n", (int)seed, art.error.message);
    return 0;
  }

  Sizes sizes = {0, 0};
  add_pages(&sizes, font);
  add_pages(&sizes, art.sprites);
  for (int i = 0; i < kSurfaces * (kBiomes - 1); ++i) {
    const leaven_tileset* set = art.borders[i % kSurfaces][i / kSurfaces];
    add_picture(&sizes, leaven_tileset_pixels(set, 0, 0), set->width, set->height * set->tile_count);
  }
  printf("seed %d: %.2f s, %zu bytes raw, %zu as PNG, and a peak of %.1f MiB beyond the pixels\n", (int)seed, seconds,
         sizes.raw, sizes.png, (double)(peak - sizes.raw) / (1 << 20));
  leaven_atlas_destroy(font);
  free_art(&art);
  leaven_context_destroy(art.context);
  leaven_unload(pack);
  leaven_pool_destroy(pool);
  return 1;
}

int main(void) {
  for (uint64_t seed = 1; seed <= kSeeds; ++seed) {
    if (!measure(seed)) return 1;
  }
  return 0;
}
