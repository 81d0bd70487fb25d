/* Prints the seconds that a fresh process takes from a pack's bytes to its first asset's pixels, with all the memory
 * that it must first touch: the context's, and the pixels' own. */
#include <leaven.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(void) {
  static unsigned char bytes[1 << 16];
  const size_t size = fread(bytes, 1, sizeof bytes, stdin);
  const double start = now();
  leaven_pack* pack = leaven_load(bytes, size, NULL, NULL);
  leaven_context* context = leaven_context_create(NULL, NULL);
  const leaven_asset_info info = leaven_asset(pack, 0);
  const leaven_target target = {0, LEAVEN_FORMAT_RGBA8, malloc((size_t)4 * info.width * info.height)};
  const leaven_request request = {.seed = 1, .targets = &target, .target_count = 1};
  const leaven_status status = leaven_expand(context, pack, &request, NULL);
  printf("%.6f\n", now() - start);
  free(target.pixels);
  leaven_context_destroy(context);
  leaven_unload(pack);
  return status == LEAVEN_OK ? 0 : 1;
}
