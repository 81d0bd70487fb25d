/* The map: a town square, and a chain of rooms that runs east through the biomes. */
#ifndef DUNGEON_LEVEL_H
#define DUNGEON_LEVEL_H

#include "art.h"

enum { kSlots = 6, kSlotWidth = 23, kSlotHeight = 18, kMargin = 3 };
enum { kColumns = kSlots * kSlotWidth + 2 * kMargin, kRows = 2 * kSlotHeight + 2 * kMargin };
enum { kMostRooms = 2 * kSlots, kMostOrnaments = 400 };

typedef enum Ground { kRock, kFloor, kDoor } Ground;

typedef struct Point {
  float x, y;
} Point;

typedef struct Room {
  int left, top, width, height;
  int pillars;
  int biome;
} Room;

/* An item of the atlas that stands still. */
typedef struct Ornament {
  Point at;
  int item;
} Ornament;

typedef struct Level {
  uint64_t seed;
  uint64_t dice;
  uint8_t ground[kRows][kColumns];
  Room rooms[kMostRooms]; /* in the order in which they are met, from the square */
  Ornament ornaments[kMostOrnaments];
  int room_count, ornament_count;
} Level;

void generate_level(Level* level, uint64_t seed);

/* From 0 to `sides` - 1. */
int roll(uint64_t* dice, int sides);

/* Beyond the map it is rock. */
Ground ground_at(const Level* level, int x, int y);

/* Of the tiles' corner at this cell. No tile has more than two, and those are neighbours. */
int biome_at(const Level* level, int x, int y);

Point middle_of(const Room* room);

#endif
