/* Writes seed 7 of the embedded wall as raw RGBA. */
#include "art.h"

#include <stdio.h>

int main(void) {
  static unsigned char pixels[48 * 48 * 4];
  const leaven_target target = {art_output_wall_color, LEAVEN_FORMAT_RGBA8, pixels};
  const leaven_request request = {art_asset_wall, 7, 0, 0, &target, 1};
  leaven_pack* pack = art_load(NULL, NULL);
  leaven_context* context = leaven_context_create(NULL, NULL);
  const leaven_status status = leaven_expand(context, pack, &request, NULL);
  leaven_context_destroy(context);
  leaven_unload(pack);
  return status == LEAVEN_OK && fwrite(pixels, sizeof pixels, 1, stdout) == 1 ? 0 : 1;
}
