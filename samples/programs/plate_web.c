/* The same as plate.c for a web page: `render` gives the address of 1024x1024 pixels of RGBA, or 0. */
#include "plate_art.h"

enum { kSide = 1024 };

const unsigned char* render(uint64_t seed) {
  static unsigned char pixels[kSide * kSide * 4];
  static leaven_context* context;
  static leaven_pack* pack;
  if (context == NULL) context = leaven_context_create(NULL, NULL);
  if (pack == NULL) pack = plate_art_load(NULL, NULL);
  const leaven_target target = {plate_art_output_plate_color, LEAVEN_FORMAT_RGBA8, pixels};
  const leaven_request request = {plate_art_asset_plate, seed, kSide, kSide, &target, 1};
  return leaven_expand(context, pack, &request, NULL) == LEAVEN_OK ? pixels : NULL;
}
