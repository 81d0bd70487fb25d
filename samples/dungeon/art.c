#include "art.h"

#include "pack.h"

enum { kBugSide = 72, kQueenSide = 160, kWalkFrames = 12 };

/* About how much of the time the tiles take. */
static const float kTileShare = 0.3F;

/* A terrain names its second texture. */
static const char* name_of(const Art* art, uint32_t asset) { return leaven_asset(art->pack, asset).name; }

static int expand_tiles(leaven_background* background, Art* art) {
  static const uint8_t kTextures[kSurfaces][kBiomes] = {
      {pack_asset_town_floor, pack_asset_crypt_floor, pack_asset_grotto_floor, pack_asset_furnace_floor},
      {pack_asset_town_wall, pack_asset_crypt_wall, pack_asset_grotto_wall, pack_asset_furnace_wall}};
  static const char* const kColor = "color";
  enum { kSets = kSurfaces * (kBiomes - 1) };
  for (int set = 0; set < kSets; ++set) {
    const int surface = set / (kBiomes - 1);
    const int biome = set % (kBiomes - 1);
    const leaven_tileset_request request = {.asset = kTextures[surface][biome],
                                            .seed = art->seed,
                                            .variants = surface == kFloors ? 6 : 2,
                                            .into = name_of(art, kTextures[surface][biome + 1]),
                                            .layers = &kColor,
                                            .layer_count = 1};
    leaven_background_stage(background, kTileShare * (float)set / kSets, kTileShare * (float)(set + 1) / kSets);
    art->borders[surface][biome] = leaven_tileset_create(art->context, art->pack, &request, &art->error);
    if (art->borders[surface][biome] == NULL) return 0;
  }
  return 1;
}

uint32_t animation_of(int item) {
  /* The bug's two other deaths have more pieces than would show at this size, and take most of the time. */
  static const uint8_t kDeaths[] = {pack_animation_bug_recoil, pack_animation_bug_whirl, pack_animation_bug_burst,
                                    pack_animation_bug_split};
  if (item >= kFirstBug && item < kFirstGun)
    return (item - kFirstBug) % 2 == 0 ? pack_animation_bug_walk : kDeaths[(item - kFirstBug) / 2 % 4];
  return item < kFirstBug && item != kHeroAtRest ? pack_animation_person_walk : 0;
}

static leaven_atlas_item item_for(int item, uint64_t seed) {
  static const leaven_setting kBiome[kBiomes] = {{"biome", {0}}, {"biome", {1}}, {"biome", {2}}, {"biome", {3}}};
  static const uint8_t kProps[] = {pack_asset_fountain, pack_asset_spikes, pack_asset_torch, pack_asset_halo,
                                   pack_asset_shade,    pack_asset_heart,  pack_asset_ring};
  if (item < kFirstTownsperson) {
    return (leaven_atlas_item){pack_asset_person, seed, kCell, .direction_count = kHeroFacings,
                               .frame_count = item == kHeroAtRest};
  }
  if (item < kFirstBug) {
    const uint32_t nth = item - kFirstTownsperson;
    return (leaven_atlas_item){pack_asset_person,
                               seed + 1 + nth / (kFacings * kStrides),
                               kCell,
                               .first_direction = nth / kStrides % kFacings * 2,
                               .direction_count = 1,
                               .first_frame = nth % kStrides * kWalkFrames / kStrides,
                               .frame_count = 1};
  }
  if (item < kFirstGun)
    return (leaven_atlas_item){pack_asset_bug, seed + (item - kFirstBug) / 2, item < kQueen ? kBugSide : kQueenSide};
  if (item < kFirstClutter)
    return (leaven_atlas_item){pack_asset_gun, seed + (item - kFirstGun) % kGuns, item < kFirstGunPortrait ? 64 : 0};
  if (item < kFountain) {
    return (leaven_atlas_item){pack_asset_clutter, seed + item,
                               .settings = &kBiome[(item - kFirstClutter) / kClutterInBiome], .setting_count = 1};
  }
  return (leaven_atlas_item){kProps[item - kFountain], seed};
}

const leaven_atlas* expand_font(Art* art) {
  const leaven_atlas_item letters = {pack_asset_letter};
  return leaven_atlas_create(art->context, art->pack, &letters, 1, NULL, NULL, &art->error);
}

void expand_art(leaven_background* background, void* user) {
  Art* art = user;
  if (!expand_tiles(background, art)) return;
  leaven_atlas_item items[kItems];
  for (int item = 0; item < kItems; ++item) {
    items[item] = item_for(item, 1000 * art->seed);
    items[item].first_animation = animation_of(item);
    items[item].animation_count = 1;
  }
  leaven_background_stage(background, kTileShare, 1);
  const leaven_atlas_options options = {.max_width = 1024};
  art->sprites = leaven_atlas_create(art->context, art->pack, items, kItems, &options, NULL, &art->error);
}

void free_art(Art* art) {
  leaven_atlas_destroy(art->sprites);
  for (int biome = 0; biome < kBiomes - 1; ++biome) {
    leaven_tileset_destroy(art->borders[kFloors][biome]);
    leaven_tileset_destroy(art->borders[kWalls][biome]);
  }
  *art = (Art){art->context, art->pack, art->seed};
}
