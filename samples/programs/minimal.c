/* Expands the first output of a pack's first asset: leaven-minimal bricks.lvb 7 > wall.ppm */
#include <leaven.h>
#include <stdio.h>
#include <stdlib.h>

static int fail(const char* message) {
  fprintf(stderr, "%s\n", message);
  return 1;
}

int main(int argc, char** argv) {
  static unsigned char bytes[1 << 20];
  FILE* file = argc == 3 ? fopen(argv[1], "rb") : NULL;
  if (!file) return fail("usage: leaven-minimal PACK.lvb SEED > OUT.ppm");
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  leaven_error error;
  leaven_pack* pack = leaven_load(bytes, size, NULL, &error);
  if (!pack) return fail(error.message);
  leaven_context* context = leaven_context_create(NULL, &error);

  const leaven_asset_info asset = leaven_asset(pack, 0);
  const size_t pixels = (size_t)asset.width * asset.height;
  const leaven_target target = {.output = 0, .format = LEAVEN_FORMAT_RGB8, .pixels = malloc(pixels * 3)};
  const leaven_request request = {
      .asset = 0, .seed = strtoull(argv[2], NULL, 10), .targets = &target, .target_count = 1};
  if (leaven_expand(context, pack, &request, &error) == LEAVEN_OK) {
    printf("P6 %u %u 255\n", asset.width, asset.height);
    fwrite(target.pixels, 3, pixels, stdout);
  }

  free(target.pixels);
  leaven_context_destroy(context);
  leaven_unload(pack);
  return error.status == LEAVEN_OK ? 0 : fail(error.message);
}
