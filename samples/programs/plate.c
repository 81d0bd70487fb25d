/* The least that a program needs to carry one texture: plate 7 > plate.ppm */
#include "plate_art.h"

#include <stdio.h>
#include <stdlib.h>

enum { kSide = 1024 };

int main(int argc, char** argv) {
  static unsigned char pixels[kSide * kSide * 3];
  const leaven_target target = {plate_art_output_plate_color, LEAVEN_FORMAT_RGB8, pixels};
  const uint64_t seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
  const leaven_request request = {plate_art_asset_plate, seed, kSide, kSide, &target, 1};

  /* A null context or pack is refused like any other bad argument, so one check serves. */
  leaven_context* context = leaven_context_create(NULL, NULL);
  if (leaven_expand(context, plate_art_load(NULL, NULL), &request, NULL) != LEAVEN_OK) return 1;
  printf("P6 %d %d 255\n", kSide, kSide);
  return fwrite(pixels, sizeof pixels, 1, stdout) == 1 ? 0 : 1;
}
