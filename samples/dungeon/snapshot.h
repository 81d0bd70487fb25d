#ifndef DUNGEON_SNAPSHOT_H
#define DUNGEON_SNAPSHOT_H

#include "screen.h"

/* Writes what has been drawn as a PNG, or as a BMP if the path ends so. On failure it returns 0, and SDL has the
 * error. */
int save_snapshot(const Screen* screen, const char* path);

#endif
