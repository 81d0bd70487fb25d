#include "play.h"

#include "pack.h"

#include <SDL.h>

enum { kAlarm, kSlain }; /* the triggers of `nest` */
enum { kMercyTicks = 70, kSparkTicks = 8 };

static const float kHeroRadius = 0.3F;
static const float kHeroStep = 5.2F / kTicksInSecond;
static const float kShotStep = 17.0F / kTicksInSecond;
static const float kFountainRadius = 1.9F;

float distance(Point a, Point b) { return SDL_sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }

int in_fight(const Game* game) { return game->nests[game->room].alive > 0; }

Point member_at(const Game* game, int room, int member) {
  const float* place = leaven_crowd_state_of(game->nests[room].crowd)->positions + 2 * member;
  return (Point){(float)game->level.rooms[room].left + place[0], (float)game->level.rooms[room].top + place[1]};
}

Point muzzle_at(const Game* game) {
  const float cosine = SDL_cosf(game->controls.aim);
  const float sine = SDL_sinf(game->controls.aim);
  const Point muzzle = game->weapons[game->gun].muzzle;
  const float aside = cosine < 0 ? -muzzle.y : muzzle.y;
  return (Point){game->hero.x + (muzzle.x + 0.2F) * cosine - aside * sine,
                 game->hero.y - 0.3F + (muzzle.x + 0.2F) * sine + aside * cosine};
}

static Weapon weapon_of(const leaven_value* facts) {
  /* For a pistol, a revolver, a submachine gun, a rifle, a shotgun and a sniper's rifle. */
  static const uint8_t kDamage[] = {10, 20, 6, 10, 7, 45};
  static const uint8_t kReload[] = {14, 26, 6, 9, 38, 44};
  const int kind = (int)facts[pack_export_gun_kind].value[0];
  const int rarity = (int)facts[pack_export_gun_rarity].value[0];
  const float barrel = facts[pack_export_gun_reach].value[0];
  const float* hand = facts[pack_export_gun_anchor].value;
  const float* muzzle = facts[pack_export_gun_muzzle].value;
  const int shotgun = kind == 4;
  return (Weapon){facts[pack_export_gun_rarity].option,
                  facts[pack_export_gun_kind].option,
                  rarity,
                  kDamage[kind] * (4 + rarity) / 4,
                  shotgun ? 6 : 1,
                  kReload[kind],
                  shotgun ? 3 + barrel / 12 : 6 + barrel / 5,
                  shotgun ? 0.3F : 1 / (10 + barrel),
                  {(muzzle[0] - hand[0]) / (2 * kCell), (muzzle[1] - hand[1]) / (2 * kCell)}};
}

int power_of(const Weapon* weapon) { return 60 * weapon->damage * weapon->pellets / weapon->reload_ticks; }

/* The hero starts with the weakest, and the rooms hold the rest in rising order. */
static int gun_of_rank(const Game* game, int rank) {
  for (int gun = 0;; ++gun) {
    int weaker = 0;
    for (int other = 0; other < kGuns; ++other)
      weaker += kGuns * power_of(&game->weapons[other]) + other < kGuns * power_of(&game->weapons[gun]) + gun;
    if (weaker == rank) return gun;
  }
}

static int fill_nest(Game* game, int index, Art* art) {
  const Room* room = &game->level.rooms[index];
  Nest* nest = &game->nests[index];
  const int royal = index == game->level.room_count - 1;
  nest->alive = nest->count = index == 0 ? 0 : 6 + 3 * index / 2;
  nest->prize = gun_of_rank(game, royal ? kGuns - 1 : 1 + index * (kGuns - 2) / (game->level.room_count - 1));
  nest->prize_at = middle_of(room);
  if (index == 0) nest->prize_at.x += 6;
  for (int i = 0; i < nest->count; ++i) {
    const int species = (room->biome - 1) * kSpeciesInBiome + i % kSpeciesInBiome;
    nest->bugs[i] = royal && i == 0 ? (Bug){kQueen, 900, -kDeathTicks, 1}
                                    : (Bug){kFirstBug + 2 * species, 14 + 6 * species, -kDeathTicks, 0.45F};
  }
  const leaven_setting settings[] = {{"width", {(float)room->width}},
                                     {"height", {(float)room->height}},
                                     {"count", {(float)nest->count}},
                                     {"pillars", {(float)room->pillars}},
                                     {"queens", {(float)royal}}};
  const leaven_request request = {index == 0 ? pack_asset_square : pack_asset_nest, art->seed + index,
                                  .settings = settings, .setting_count = index == 0 ? 0 : 5};
  nest->crowd = leaven_crowd_create(art->context, art->pack, &request, &art->error);
  return nest->crowd != NULL;
}

int start_game(Game* game, Art* art) {
  *game = (Game){.health = kFullHealth, .fired_at = -kDeathTicks, .hurt_at = -kMercyTicks};
  generate_level(&game->level, art->seed);
  for (int gun = 0; gun < kGuns; ++gun)
    game->weapons[gun] = weapon_of(leaven_atlas_exports(art->sprites, kFirstGun + gun));
  game->gun = gun_of_rank(game, 0);
  game->hero = middle_of(&game->level.rooms[0]);
  game->hero.x += 3;
  for (int room = 0; room < game->level.room_count; ++room) {
    if (!fill_nest(game, room, art)) return 0;
  }
  return 1;
}

void end_game(Game* game) {
  for (int room = 0; room < kMostRooms; ++room) {
    leaven_crowd_destroy(game->nests[room].crowd);
    game->nests[room].crowd = NULL;
  }
}

static int is_solid(const Game* game, float x, float y) {
  const Ground ground = ground_at(&game->level, (int)x, (int)y);
  return ground == kRock || (ground == kDoor && in_fight(game));
}

static int has_room(const Game* game, Point at) {
  for (int corner = 0; corner < 4; ++corner) {
    if (is_solid(game, at.x + (corner % 2 != 0 ? kHeroRadius : -kHeroRadius), at.y + (corner < 2 ? -0.2F : 0.15F)))
      return 0;
  }
  const Point well = middle_of(&game->level.rooms[0]);
  return distance((Point){at.x, well.y + 1.5F * (at.y - well.y + 0.15F)}, well) > kFountainRadius;
}

/* An axis at a time, so that the hero slides along a wall. */
static void walk(Game* game) {
  const Point way = game->controls.walk;
  const float length = distance(way, (Point){0, 0});
  if (length == 0) return;
  const Point across = {game->hero.x + way.x / length * kHeroStep, game->hero.y};
  if (has_room(game, across)) game->hero = across;
  const Point down = {game->hero.x, game->hero.y + way.y / length * kHeroStep};
  if (has_room(game, down)) game->hero = down;
}

static void notice_room(Game* game) {
  for (int index = 0; index < game->level.room_count; ++index) {
    const Room* room = &game->level.rooms[index];
    const Point middle = middle_of(room);
    if (index == game->room || SDL_fabsf(game->hero.x - middle.x) > (float)room->width / 2 - 0.6F ||
        SDL_fabsf(game->hero.y - middle.y) > (float)room->height / 2 - 0.6F)
      continue;
    game->room = index;
    if (in_fight(game)) leaven_crowd_fire(game->nests[index].crowd, kAlarm, 0, game->nests[index].count, NULL);
  }
}

int prize_at_hand(const Game* game) {
  return !in_fight(game) && distance(game->hero, game->nests[game->room].prize_at) < 1.3F ? game->room : -1;
}

static void use_gun(Game* game) {
  if (game->controls.take && prize_at_hand(game) >= 0) {
    const int dropped = game->gun;
    game->gun = game->nests[game->room].prize;
    game->nests[game->room].prize = dropped;
  }
  const Weapon* weapon = &game->weapons[game->gun];
  if (!game->controls.fire || game->tick < game->fired_at + weapon->reload_ticks) return;
  game->fired_at = game->tick;
  for (int pellet = 0; pellet < weapon->pellets; ++pellet) {
    const float angle = game->controls.aim + weapon->scatter * (float)(roll(&game->level.dice, 201) - 100) / 100;
    const Point step = {kShotStep * SDL_cosf(angle), kShotStep * SDL_sinf(angle)};
    const Point muzzle = muzzle_at(game);

    /* It starts inside the barrel, so that a bug at arm's length is not missed. */
    game->shots[game->next_shot++ % kMostShots] =
        (Shot){{muzzle.x - 2 * step.x, muzzle.y - 2 * step.y}, step, (int)(weapon->range / kShotStep), weapon->damage};
  }
}

static void wound(Game* game, int member, int damage) {
  Nest* nest = &game->nests[game->room];
  Bug* bug = &nest->bugs[member];
  bug->hit_at = game->tick;
  bug->health -= damage;
  if (bug->health > 0) return;
  leaven_crowd_fire(nest->crowd, kSlain, member, 1, NULL);
  ++game->kills;
  if (--nest->alive > 0) return;
  game->health = SDL_min(game->health + 2, kFullHealth);
  if (game->room == game->level.room_count - 1 && game->outcome == kPlaying) game->outcome = kWon;
}

static void fly(Game* game, Shot* shot) {
  if (shot->ticks_left <= 0) {
    shot->ticks_left += shot->ticks_left < 0;
    return;
  }
  --shot->ticks_left;
  shot->at = (Point){shot->at.x + shot->step.x, shot->at.y + shot->step.y};

  /* It flies at the height of the gun, so it is over the ground a little further down the screen. */
  int stopped = is_solid(game, shot->at.x, shot->at.y + 0.4F) && is_solid(game, shot->at.x, shot->at.y);
  const Nest* nest = &game->nests[game->room];
  for (int i = 0; i < nest->count && !stopped; ++i) {
    stopped = nest->bugs[i].health > 0 && distance(shot->at, nest->bugs[i].at) < nest->bugs[i].radius + 0.1F;
    if (stopped) wound(game, i, shot->damage);
  }
  if (stopped) shot->ticks_left = -kSparkTicks;
}

static int move_crowd(Game* game, int index, Art* art) {
  Nest* nest = &game->nests[index];
  const Room* room = &game->level.rooms[index];
  /* Bugs keep to the room's rectangle, but can bite into a hollow beyond it. */
  const Point prey = {SDL_clamp(game->hero.x, (float)room->left, (float)(room->left + room->width)),
                      SDL_clamp(game->hero.y, (float)room->top, (float)(room->top + room->height))};
  if (index > 0) leaven_crowd_move_target(nest->crowd, 0, prey.x - (float)room->left, prey.y - (float)room->top, NULL);
  if (leaven_crowd_step(nest->crowd, 1, &art->error) != LEAVEN_OK) return 0;
  for (int i = 0; i < nest->count; ++i) {
    Bug* bug = &nest->bugs[i];
    if (bug->health <= 0) continue;
    bug->at = member_at(game, index, i);
    bug->heading = leaven_crowd_state_of(nest->crowd)->headings[i];
    if (index != game->room || game->outcome != kPlaying || game->tick < game->hurt_at + kMercyTicks ||
        distance(bug->at, prey) > bug->radius + kHeroRadius)
      continue;
    game->hurt_at = game->tick;
    if (--game->health == 0) game->outcome = kLost;
  }
  return 1;
}

int play_tick(Game* game, Controls controls, Art* art) {
  ++game->tick;
  game->controls = game->outcome == kLost ? (Controls){.aim = game->controls.aim} : controls;
  walk(game);
  notice_room(game);
  use_gun(game);
  for (int room = 0; room < game->level.room_count; ++room) {
    if (distance(game->hero, middle_of(&game->level.rooms[room])) < kSlotWidth + 2 && !move_crowd(game, room, art))
      return 0;
  }
  for (int i = 0; i < kMostShots; ++i) fly(game, &game->shots[i]);
  return 1;
}
