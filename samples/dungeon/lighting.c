/* Darkens the picture by a coarse map of the light, and then draws what gives that light. */
#include "scene.h"

enum { kLightColumns = kScreenWidth / kLightCell, kLightRows = kScreenHeight / kLightCell };

typedef struct LightMap {
  float cells[kLightRows][kLightColumns][3];
} LightMap;

static float channel_of(uint32_t color, int channel) { return (float)(color >> (24 - 8 * channel) & 255); }

static uint32_t light_of(int item) {
  static const uint32_t kClutter[kBiomes] = {0, 0, 0x205060FF, 0x703010FF};
  if (item == kTorch) return 0xC08040FF;
  return item < kFountain ? kClutter[(item - kFirstClutter) / kClutterInBiome] : 0;
}

uint32_t rarity_color(const Weapon* weapon) {
  static const uint32_t kColors[] = {0xD8D8D0FF, 0x60B0FFFF, 0xD080FFFF, 0xFFC040FF};
  return kColors[weapon->rarity];
}

/* Each biome's own, mixed from the middle of one to the middle of the next. */
static void fill_ambient(LightMap* map, const Game* game) {
  static const uint32_t kAmbient[kBiomes + 1] = {0xC8B8B4FF, 0x606890FF, 0x608080FF, 0x886464FF, 0x886464FF};
  for (int x = 0; x < kLightColumns; ++x) {
    const float slot = ((float)(camera_for(game).x + x * kLightCell) / kCell - kMargin) / kSlotWidth;
    const float biome = SDL_clamp(slot < 1.2F ? 2 * slot - 1.4F : 0.5F * slot + 0.4F, 0, kBiomes - 1);
    for (int c = 0; c < 3; ++c) {
      const float west = channel_of(kAmbient[(int)biome], c);
      const float level = west + (channel_of(kAmbient[(int)biome + 1], c) - west) * (biome - (float)(int)biome);
      for (int y = 0; y < kLightRows; ++y) map->cells[y][x][c] = level;
    }
  }
}

static void add_light(LightMap* map, const Game* game, Point at, float radius, uint32_t color) {
  if (color == 0 || !is_in_view(game, at, radius)) return;
  const Point middle = on_screen(game, at);
  for (int y = 0; y < kLightRows; ++y) {
    for (int x = 0; x < kLightColumns; ++x) {
      const float across = ((float)x + 0.5F) * kLightCell - middle.x;
      const float down = ((float)y + 0.5F) * kLightCell - middle.y;
      const float near = 1 - (across * across + down * down) / (radius * radius * kCell * kCell);
      for (int c = 0; c < 3 && near > 0; ++c) map->cells[y][x][c] += near * near * near * channel_of(color, c);
    }
  }
}

static void darken(Screen* screen, const Game* game) {
  static LightMap map;
  static uint8_t pixels[kLightRows][kLightColumns][4];
  const Level* level = &game->level;
  fill_ambient(&map, game);
  add_light(&map, game, game->hero, 10, 0x988870FF);
  if (game->tick < game->fired_at + 3) add_light(&map, game, muzzle_at(game), 4, 0x605030FF);
  for (int i = 0; i < level->ornament_count; ++i) {
    const Ornament* own = &level->ornaments[i];
    const float flicker = 0.15F * SDL_sinf((float)game->tick / 5 + (float)i) * SDL_sinf((float)game->tick / 13);
    add_light(&map, game, own->at, own->item == kTorch ? 4.5F + flicker : 2.5F, light_of(own->item));
  }
  for (int i = 0; i < kLightRows * kLightColumns * 3; ++i) {
    const int y = i / 3 / kLightColumns;
    const int x = i / 3 % kLightColumns;
    pixels[y][x][i % 3] = (uint8_t)SDL_min(map.cells[y][x][i % 3], 255);
    pixels[y][x][3] = 255;
  }
  if (screen->light == NULL) {
    screen->light = SDL_CreateTexture(screen->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING,
                                      kLightColumns, kLightRows);
    SDL_SetTextureBlendMode(screen->light, SDL_BLENDMODE_MOD);
  }
  SDL_UpdateTexture(screen->light, NULL, pixels, sizeof pixels[0]);
  SDL_RenderCopy(screen->renderer, screen->light, NULL, NULL);
}

static void draw_glow(const Screen* screen, const Game* game, Point at, float size, uint32_t color) {
  draw_sprite(screen, kHalo, (Pose){on_screen(game, at), color, .scale = {size, size}, .glows = 1});
}

static void draw_shot(const Screen* screen, const Game* game, const Shot* shot) {
  const uint32_t color = rarity_color(&game->weapons[game->gun]);
  if (shot->ticks_left < 0) draw_glow(screen, game, shot->at, -0.1F * (float)shot->ticks_left, 0xFFC060FF);
  for (int tail = 0; tail < 6 && shot->ticks_left > 0; ++tail) {
    const float behind = 0.3F * (float)tail;
    draw_glow(screen, game, (Point){shot->at.x - behind * shot->step.x, shot->at.y - behind * shot->step.y},
              0.3F - 0.035F * (float)tail, tail == 0 ? kUntinted : color);
  }
}

void draw_lighting(Screen* screen, const Game* game) {
  const Level* level = &game->level;
  darken(screen, game);
  for (int i = 0; i < level->ornament_count; ++i) {
    const Ornament* own = &level->ornaments[i];
    if (light_of(own->item) == 0 || !is_in_view(game, own->at, 2)) continue;
    draw_glow(screen, game, (Point){own->at.x, own->at.y - 0.25F}, 1.6F, light_of(own->item) - 0x60);
    if (own->item == kTorch)
      draw_sprite(screen, kTorch, (Pose){on_screen(game, own->at), .frame = (game->tick / 5 + 3 * i) % 8});
  }
  for (const Nest* nest = game->nests; nest != game->nests + level->room_count; ++nest) {
    if (nest->alive == 0)
      draw_glow(screen, game, nest->prize_at, 1.8F, rarity_color(&game->weapons[nest->prize]) - 0xB0);
  }
  for (int i = 0; i < kMostShots; ++i) draw_shot(screen, game, &game->shots[i]);
  if (game->tick < game->fired_at + 3) draw_glow(screen, game, muzzle_at(game), 0.7F, 0xFFE0A0FF);
}
