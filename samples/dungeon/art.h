/* Every picture in the game, expanded from the embedded pack. This part knows nothing of SDL. */
#ifndef DUNGEON_ART_H
#define DUNGEON_ART_H

#include <leaven.h>

enum { kCell = 48, kCellsInTile = 3, kBiomes = 4 };
enum { kTownsfolk = 18, kGuns = 12, kSpeciesInBiome = 2, kClutterInBiome = 3 };

/* People face down, right and up. Facing left is a mirror. */
enum { kFacings = 3, kStrides = 4, kHeroFacings = 5 };

/* The items of the atlas. */
enum {
  kHero,
  kHeroAtRest,
  kFirstTownsperson, /* then by person, facing and stride */
  kFirstBug = kFirstTownsperson + kTownsfolk * kFacings * kStrides,
  kQueen = kFirstBug + 2 * (kBiomes - 1) * kSpeciesInBiome, /* each bug has a walk and then a death */
  kFirstGun = kQueen + 2,
  kFirstGunPortrait = kFirstGun + kGuns,
  kFirstClutter = kFirstGunPortrait + kGuns,
  kFountain = kFirstClutter + kBiomes * kClutterInBiome,
  kSpikes,
  kTorch,
  kHalo,
  kShade,
  kHeart,
  kRing,
  kItems
};

enum { kFloors, kWalls, kSurfaces };

typedef struct Art {
  leaven_context* context;
  const leaven_pack* pack;
  uint64_t seed;
  const leaven_atlas* sprites;
  const leaven_tileset* borders[kSurfaces][kBiomes - 1]; /* from each biome to the next */
  leaven_error error;
} Art;

/* The font is quick, so that the loading screen can have it. */
const leaven_atlas* expand_font(Art* art);

/* For leaven_background_start, with an Art. On failure `sprites` stays null. */
void expand_art(leaven_background* background, void* user);
void free_art(Art* art);

/* The animation that an item holds. */
uint32_t animation_of(int item);

#endif
