/* The art as SDL's textures, and the few ways of drawing it. Places here are in pixels. */
#ifndef DUNGEON_SCREEN_H
#define DUNGEON_SCREEN_H

#include "level.h"

#include <SDL.h>

enum { kScreenWidth = 960, kScreenHeight = 600, kMostPages = 8, kMostTiles = 16 * 6, kLightCell = 12 };

/* Tints are 0xRRGGBBAA. */
static const uint32_t kUntinted = 0xFFFFFFFF;

typedef struct Sheet {
  const leaven_atlas* atlas;
  SDL_Texture* pages[kMostPages];
} Sheet;

typedef struct Screen {
  SDL_Renderer* renderer;
  const Art* art;
  Sheet font, sprites;
  SDL_Texture* tiles[kSurfaces][kBiomes - 1][kMostTiles]; /* each is made when it is first seen */
  SDL_Texture* light;
} Screen;

/* A sprite's anchor goes `at`, and it turns about that. */
typedef struct Pose {
  Point at;
  uint32_t tint; /* 0 leaves it as it is */
  int frame, direction;
  float degrees;
  Point scale; /* 0 for 1. A negative side mirrors it */
  int glows;
} Pose;

void upload_sheet(Screen* screen, Sheet* sheet, const leaven_atlas* atlas);

/* Frees the textures of the sprites and the tiles. */
void forget_art(Screen* screen);

void draw_sprite(const Screen* screen, int item, Pose pose);

/* Draws part of a cell of the level, whose top left corner is `at`. */
void draw_cell(Screen* screen, const Level* level, int surface, SDL_Point cell, SDL_Point at, SDL_Rect part,
               uint32_t tint);

void draw_box(const Screen* screen, SDL_Rect box, uint32_t color);

/* `align` is the share of its width that lies left of `at`. */
void draw_text(const Screen* screen, Point at, float size, float align, uint32_t color, const char* text);

#endif
