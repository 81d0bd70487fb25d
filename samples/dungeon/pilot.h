/* Plays the game, for --play. */
#ifndef DUNGEON_PILOT_H
#define DUNGEON_PILOT_H

#include "play.h"

Controls pilot(const Game* game);

#endif
