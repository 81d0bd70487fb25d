/* The PNG is not compressed, since a library for that would be larger than the game's own code. */
#include "snapshot.h"

#include <stdio.h>

/* Each row is a stored block of deflate: five bytes of header, then one for its filter. */
enum { kRowLead = 6, kRowBytes = 3 * kScreenWidth, kBlockBytes = kRowLead + kRowBytes };

static int write_chunk(SDL_RWops* file, const uint8_t* chunk, uint32_t size) {
  return SDL_WriteBE32(file, size - 4) && SDL_RWwrite(file, chunk, size, 1) &&
         SDL_WriteBE32(file, SDL_crc32(0, chunk, size));
}

static int write_png(SDL_RWops* file, const SDL_Surface* picture) {
  static const uint8_t kHeader[] = {
      'I', 'H', 'D', 'R', 0, 0, kScreenWidth >> 8, kScreenWidth & 255, 0, 0, kScreenHeight >> 8, kScreenHeight & 255,
      8,   2,   0,   0,   0};
  static uint8_t data[6 + kScreenHeight * kBlockBytes + 4];
  SDL_memcpy(data, "IDAT\x78\x01", 6);
  uint8_t* block = data + 6;
  uint32_t sums[2] = {1, 0};
  for (int y = 0; y < kScreenHeight; ++y, block += kBlockBytes) {
    const uint32_t lengths = SDL_SwapLE32((kRowBytes + 1U) | ~(kRowBytes + 1U) << 16);
    block[0] = y == kScreenHeight - 1;
    SDL_memcpy(block + 1, &lengths, 4);
    SDL_memcpy(block + kRowLead, (const uint8_t*)picture->pixels + y * picture->pitch, kRowBytes);
    for (int i = kRowLead - 1; i < kBlockBytes; ++i) {
      sums[0] = (sums[0] + block[i]) % 65521;
      sums[1] = (sums[1] + sums[0]) % 65521;
    }
  }
  const uint32_t adler = SDL_SwapBE32(sums[1] << 16 | sums[0]);
  SDL_memcpy(block, &adler, 4);
  return SDL_RWwrite(file, "\x89PNG\r\n\x1A\n", 8, 1) && write_chunk(file, kHeader, sizeof kHeader) &&
         write_chunk(file, data, sizeof data) && write_chunk(file, (const uint8_t*)"IEND", 4);
}

int save_snapshot(const Screen* screen, const char* path) {
  SDL_Surface* picture = SDL_CreateRGBSurfaceWithFormat(0, kScreenWidth, kScreenHeight, 24, SDL_PIXELFORMAT_RGB24);
  char partial[4096];
  SDL_snprintf(partial, sizeof partial, "%s.part", path);
  SDL_RWops* file = picture == NULL ? NULL : SDL_RWFromFile(partial, "wb");
  int saved = file != NULL;
  if (saved) {
    const char* extension = SDL_strrchr(path, '.');
    saved = SDL_RenderReadPixels(screen->renderer, NULL, SDL_PIXELFORMAT_RGB24, picture->pixels, picture->pitch) == 0 &&
            (extension != NULL && SDL_strcasecmp(extension, ".bmp") == 0 ? SDL_SaveBMP_RW(picture, file, 0) == 0
                                                                         : write_png(file, picture));
    saved = SDL_RWclose(file) == 0 && saved && rename(partial, path) == 0;
    if (!saved) {
      remove(partial);
      SDL_SetError("cannot write %s", path);
    }
  }
  SDL_FreeSurface(picture);
  return saved;
}
