#include "screen.h"

enum { kTileSide = kCell * kCellsInTile, kLetterSide = 32 };

static SDL_Texture* texture_of(const Screen* screen, const uint8_t* pixels, uint32_t width, uint32_t height) {
  SDL_Surface* surface = SDL_CreateRGBSurfaceWithFormatFrom((void*)pixels, (int)width, (int)height, 32,
                                                            (int)(4 * width), SDL_PIXELFORMAT_RGBA32);
  SDL_Texture* texture = SDL_CreateTextureFromSurface(screen->renderer, surface);
  SDL_FreeSurface(surface);
  return texture;
}

static void set_tint(SDL_Texture* texture, uint32_t tint, SDL_BlendMode blend) {
  SDL_SetTextureColorMod(texture, tint >> 24, tint >> 16 & 255, tint >> 8 & 255);
  SDL_SetTextureAlphaMod(texture, tint & 255);
  SDL_SetTextureBlendMode(texture, blend);
}

void upload_sheet(Screen* screen, Sheet* sheet, const leaven_atlas* atlas) {
  sheet->atlas = atlas;
  for (uint32_t index = 0; index < atlas->page_count && index < kMostPages; ++index) {
    const leaven_page page = leaven_atlas_page(atlas, index, 0);
    sheet->pages[index] = texture_of(screen, page.pixels, page.width, page.height);
  }
}

static void forget_textures(SDL_Texture** textures, int count) {
  for (int i = 0; i < count; ++i) {
    if (textures[i] != NULL) SDL_DestroyTexture(textures[i]);
    textures[i] = NULL;
  }
}

void forget_art(Screen* screen) {
  forget_textures(screen->sprites.pages, kMostPages);
  for (int biome = 0; biome < kBiomes - 1; ++biome) {
    forget_textures(screen->tiles[kFloors][biome], kMostTiles);
    forget_textures(screen->tiles[kWalls][biome], kMostTiles);
  }
}

/* A frame is trimmed, so its anchor is found from the untrimmed one. */
static void draw_frame(const Screen* screen, const Sheet* sheet, const leaven_frame* frame, Pose pose) {
  if (frame == NULL || frame->page >= kMostPages) return;
  const Point scale = pose.scale.x == 0 ? (Point){1, 1} : pose.scale;
  const float left = frame->anchor_x * (float)frame->source_width - (float)frame->offset_x;
  const float top = frame->anchor_y * (float)frame->source_height - (float)frame->offset_y;
  const SDL_FPoint pivot = {scale.x * (scale.x < 0 ? left - (float)frame->width : left),
                            scale.y * (scale.y < 0 ? top - (float)frame->height : top)};
  const SDL_Rect from = {(int)frame->x, (int)frame->y, (int)frame->width, (int)frame->height};
  const SDL_FRect to = {SDL_floorf(pose.at.x - pivot.x), SDL_floorf(pose.at.y - pivot.y),
                        (float)frame->width * SDL_fabsf(scale.x), (float)frame->height * SDL_fabsf(scale.y)};
  SDL_Texture* page = sheet->pages[frame->page];
  set_tint(page, pose.tint == 0 ? kUntinted : pose.tint, pose.glows ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND);
  SDL_RenderCopyExF(screen->renderer, page, &from, &to, pose.degrees, &pivot,
                    (scale.x < 0 ? SDL_FLIP_HORIZONTAL : 0) | (scale.y < 0 ? SDL_FLIP_VERTICAL : 0));
}

void draw_sprite(const Screen* screen, int item, Pose pose) {
  const Sheet* sheet = &screen->sprites;
  draw_frame(screen, sheet, leaven_atlas_frame(sheet->atlas, item, animation_of(item), pose.frame, pose.direction),
             pose);
}

/* Two neighbouring sets have the same tiles of the biome that they share, so it does not matter which gives one. */
void draw_cell(Screen* screen, const Level* level, int surface, SDL_Point cell, SDL_Point at, SDL_Rect part,
               uint32_t tint) {
  const SDL_Point tile = {cell.x / kCellsInTile, cell.y / kCellsInTile};
  uint8_t corners[4];
  int border = kBiomes - 2;
  for (int i = 0; i < 4; ++i) {
    corners[i] = biome_at(level, (tile.x + i % 2) * kCellsInTile, (tile.y + i / 2) * kCellsInTile);
    border = SDL_min(border, corners[i]);
  }
  for (int i = 0; i < 4; ++i) corners[i] -= border;
  const leaven_tileset* set = screen->art->borders[surface][border];
  const uint32_t index = leaven_tile_at(&set->tiling, tile.x, tile.y, corners);
  SDL_Texture** texture = &screen->tiles[surface][border][index];
  if (*texture == NULL) *texture = texture_of(screen, leaven_tileset_pixels(set, index, 0), kTileSide, kTileSide);

  const SDL_Rect from = {cell.x % kCellsInTile * kCell + part.x, cell.y % kCellsInTile * kCell + part.y, part.w,
                         part.h};
  const SDL_Rect to = {at.x + part.x, at.y + part.y, part.w, part.h};
  set_tint(*texture, tint, SDL_BLENDMODE_NONE);
  SDL_RenderCopy(screen->renderer, *texture, &from, &to);
}

void draw_box(const Screen* screen, SDL_Rect box, uint32_t color) {
  SDL_SetRenderDrawBlendMode(screen->renderer, SDL_BLENDMODE_BLEND);
  SDL_SetRenderDrawColor(screen->renderer, color >> 24, color >> 16 & 255, color >> 8 & 255, color & 255);
  SDL_RenderFillRect(screen->renderer, &box);
}

void draw_text(const Screen* screen, Point at, float size, float align, uint32_t color, const char* text) {
  const float pitch = 0.56F * size;
  at.x += pitch * (0.5F - align * (float)SDL_strlen(text));
  for (; *text != 0; ++text, at.x += pitch) {
    const leaven_frame* frame = leaven_atlas_frame(screen->font.atlas, 0, 0, SDL_toupper(*text) - ' ', 0);
    draw_frame(screen, &screen->font, frame, (Pose){at, color, .scale = {size / kLetterSide, size / kLetterSide}});
  }
}
