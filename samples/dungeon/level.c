#include "level.h"

#include <string.h>

int roll(uint64_t* dice, int sides) {
  uint64_t bits = *dice += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  return (int)((bits ^ bits >> 31) * 0x94D049BB133111EBU >> 33) % sides;
}

Ground ground_at(const Level* level, int x, int y) {
  return x < 0 || y < 0 || x >= kColumns || y >= kRows ? kRock : level->ground[y][x];
}

/* The borders run through rooms, where they can be seen. */
int biome_at(const Level* level, int x, int y) {
  uint64_t dice = level->seed + (uint64_t)(x / kCellsInTile * kRows + y / kCellsInTile) * 0x10001;
  const int east = x - kMargin + roll(&dice, 7) - 3;
  return (east > kSlotWidth) + (east > 5 * kSlotWidth / 2) + (east > 9 * kSlotWidth / 2);
}

Point middle_of(const Room* room) {
  return (Point){(float)room->left + (float)room->width / 2, (float)room->top + (float)room->height / 2};
}

static void dig(Level* level, int left, int top, int width, int height, Ground ground) {
  for (int y = top; y < top + height; ++y) memset(&level->ground[y][left], ground, width);
}

static void add_room(Level* level, int slot, int row) {
  const int grand = slot == 0 || slot == kSlots - 1;
  const int width = grand ? 20 : 14 + 2 * roll(&level->dice, 3);
  const int height = grand ? 13 : 11 + 2 * roll(&level->dice, 2);
  const int x = kMargin + slot * kSlotWidth + kSlotWidth / 2;
  const int y = kMargin + row * kSlotHeight + kSlotHeight / 2;
  if (level->room_count > 0) {
    const Point from = middle_of(&level->rooms[level->room_count - 1]);
    const int top = y < (int)from.y ? y : (int)from.y;
    dig(level, (int)from.x - 1, top - 1, x - (int)from.x + 3, y + (int)from.y - 2 * top + 3, kFloor);
  }
  level->rooms[level->room_count++] = (Room){
      x - width / 2, y - height / 2, width, height, !grand && height == 13, slot == 0 ? 0 : biome_at(level, x, y)};
}

/* Where a passage meets a room is a door. Elsewhere, the walls of a cave have hollows. */
static void shape_room(Level* level, const Room* room) {
  for (int y = room->top - 1; y <= room->top + room->height; ++y) {
    for (int x = room->left - 1; x <= room->left + room->width; ++x) {
      const int rims =
          (x < room->left || x == room->left + room->width) + (y < room->top || y == room->top + room->height);
      uint64_t dice = level->seed + (uint64_t)(x / 3 * kRows + y / 3);
      uint8_t* cell = &level->ground[y][x];
      if (rims == 1 && *cell == kFloor) {
        *cell = kDoor;
      } else if (rims == 0 || (rims == 1 && biome_at(level, x, y) > 1 && roll(&dice, 2) != 0)) {
        *cell = kFloor;
      }
    }
  }
  /* swarms.recipe puts its obstacles in the same places. */
  for (int i = 0; i < 4 * room->pillars; ++i) {
    dig(level, room->left + (i % 2 != 0 ? room->width - 4 : 3), room->top + room->height / 2 + (i < 2 ? -4 : 2), 1, 2,
        kRock);
  }
}

static void add_ornament(Level* level, float x, float y, int item) {
  if (level->ornament_count < kMostOrnaments) level->ornaments[level->ornament_count++] = (Ornament){{x, y}, item};
}

static void furnish(Level* level) {
  for (int y = 0; y < kRows; ++y) {
    for (int x = 0; x < kColumns; ++x) {
      if (ground_at(level, x, y) != kFloor) continue;
      const int under_wall = ground_at(level, x, y - 1) == kRock;
      const int walls = under_wall + (ground_at(level, x - 1, y) == kRock) + (ground_at(level, x + 1, y) == kRock);
      const int biome = biome_at(level, x, y);
      if (under_wall && x % 5 == 1) {
        add_ornament(level, (float)x + 0.5F, (float)y - 0.55F, kTorch);
      } else if (roll(&level->dice, 100) < (biome > 0) + 13 * walls * walls) {
        add_ornament(level, (float)x + 0.35F + 0.1F * (float)roll(&level->dice, 4),
                     (float)y + 0.3F + 0.1F * (float)roll(&level->dice, 4),
                     kFirstClutter + biome * kClutterInBiome + roll(&level->dice, kClutterInBiome));
      }
    }
  }
}

void generate_level(Level* level, uint64_t seed) {
  *level = (Level){seed, seed};
  int row = roll(&level->dice, 2);
  for (int slot = 0; slot < kSlots; ++slot) {
    add_room(level, slot, row);
    if (slot > 0 && slot < kSlots - 1 && roll(&level->dice, 3) != 0) add_room(level, slot, row ^= 1);
  }
  for (int i = 0; i < level->room_count; ++i) shape_room(level, &level->rooms[i]);
  const Point well = middle_of(&level->rooms[0]);
  add_ornament(level, well.x, well.y, kFountain);
  furnish(level);
}
