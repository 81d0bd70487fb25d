/* Draws a moment of the game. */
#ifndef DUNGEON_SCENE_H
#define DUNGEON_SCENE_H

#include "play.h"
#include "screen.h"

/* The pixel of the level that is at the top left of the screen. */
SDL_Point camera_for(const Game* game);
Point on_screen(const Game* game, Point at);
int is_in_view(const Game* game, Point at, float reach);

uint32_t rarity_color(const Weapon* weapon);

/* In this order. */
void draw_world(Screen* screen, const Game* game);
void draw_lighting(Screen* screen, const Game* game);
void draw_hud(const Screen* screen, const Game* game);

void draw_loading(const Screen* screen, float done);

#endif
