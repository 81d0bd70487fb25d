#include "scene.h"

enum { kMostFigures = kMostOrnaments + kTownsfolk + 32, kBugFrames = 15, kLedge = 9 };

static const float kDegreesInRadian = 57.29578F;
static const SDL_Rect kWholeCell = {0, 0, kCell, kCell};

SDL_Point camera_for(const Game* game) {
  const int shake = game->tick < game->hurt_at + 10 ? game->tick % 3 * 4 - 4 : 0;
  const Point middle = middle_of(&game->level.rooms[game->room]);

  /* It leans toward the middle of a room, and lets go along the passages. */
  const float lean = SDL_max(0.45F - distance(game->hero, middle) / 20, 0);
  return (SDL_Point){(int)(kCell * (game->hero.x + lean * (middle.x - game->hero.x))) - kScreenWidth / 2 + shake,
                     (int)(kCell * (game->hero.y + lean * (middle.y - game->hero.y))) - kScreenHeight / 2 - kCell};
}

Point on_screen(const Game* game, Point at) {
  const SDL_Point camera = camera_for(game);
  return (Point){kCell * at.x - (float)camera.x, kCell * at.y - (float)camera.y};
}

int is_in_view(const Game* game, Point at, float reach) {
  const Point place = on_screen(game, at);
  return SDL_fabsf(2 * place.x - kScreenWidth) < kScreenWidth + 2 * kCell * reach &&
         SDL_fabsf(2 * place.y - kScreenHeight) < kScreenHeight + 2 * kCell * reach;
}

static int is_rock(const Level* level, int x, int y) { return ground_at(level, x, y) == kRock; }

/* Rock shows its face where there is floor before it, and elsewhere its top. */
static int is_top(const Level* level, int x, int y) { return is_rock(level, x, y) && is_rock(level, x, y + 1); }

static void draw_rock(Screen* screen, const Level* level, SDL_Point cell, SDL_Point at) {
  if (!is_top(level, cell.x, cell.y)) {
    draw_cell(screen, level, kWalls, cell, at, kWholeCell, 0xE0E0E0FF);
    draw_sprite(screen, kShade,
                (Pose){{(float)at.x + kCell / 2.0F, (float)at.y + 8}, 0x100818C0, .scale = {kCell / 16.0F, 1}});
    return;
  }
  const int is_pillar = !is_rock(level, cell.x - 1, cell.y) && !is_rock(level, cell.x + 1, cell.y);
  draw_cell(screen, level, kWalls, cell, at, kWholeCell, is_pillar ? 0xA8A4B0FF : 0x484454FF);
  for (int i = 0; i < 9; ++i) {
    const int across = i % 3 - 1;
    const int down = i / 3 - 1;
    const SDL_Rect ledge = {across > 0 ? kCell - kLedge : 0, down > 0 ? kCell - kLedge : 0,
                            across != 0 ? kLedge : kCell, down != 0 ? kLedge : kCell};
    if (!is_top(level, cell.x + across, cell.y + down)) draw_cell(screen, level, kWalls, cell, at, ledge, kUntinted);
  }
}

static void draw_floor(Screen* screen, const Level* level, SDL_Point cell, SDL_Point at) {
  static const int8_t kSides[4][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
  draw_cell(screen, level, kFloors, cell, at, kWholeCell, kUntinted);
  for (int side = 0; side < 4; ++side) {
    if (!is_rock(level, cell.x + kSides[side][0], cell.y + kSides[side][1])) continue;
    const int depth = side % 3 == 0 ? 32 : 12; /* the light comes from the upper left */
    for (int step = 0; step < depth; step += 2) {
      const int along = side % 3 == 0 ? step : kCell - 2 - step;
      const SDL_Rect strip =
          side % 2 == 0 ? (SDL_Rect){at.x, at.y + along, kCell, 2} : (SDL_Rect){at.x + along, at.y, 2, kCell};
      draw_box(screen, strip, 0x10081800 + 170 * (depth - step) * (depth - step) / (depth * depth));
    }
  }
}

static void draw_bugs(const Screen* screen, const Game* game, int living) {
  for (const Nest* nest = game->nests; nest != game->nests + game->level.room_count; ++nest) {
    for (const Bug* bug = nest->bugs; bug != nest->bugs + nest->count; ++bug) {
      const int since_hit = game->tick - bug->hit_at;
      if ((bug->health > 0) != living || !is_in_view(game, bug->at, 2)) continue;
      Pose pose = {on_screen(game, bug->at), .degrees = bug->heading + 90};
      if (living) {
        pose.frame = (game->tick / 2 + 4 * (int)(bug - nest->bugs)) % kBugFrames;
        draw_sprite(screen, kHalo, (Pose){pose.at, 0x100818A0, .scale = {2.4F * bug->radius, 2.4F * bug->radius}});
        draw_sprite(screen, bug->item, pose);
        pose.glows = 1;
        if (since_hit < 5) draw_sprite(screen, bug->item, pose);
      } else {
        draw_sprite(screen, kHalo, (Pose){pose.at, 0x20301890, .scale = {2.4F * bug->radius, 2 * bug->radius}});
        pose.frame = SDL_min(since_hit * kBugFrames / kDeathTicks, kBugFrames - 1);
        draw_sprite(screen, bug->item + 1, pose);
      }
    }
  }
}

/* Something that stands upright, and so is drawn in order of depth. */
typedef struct Figure {
  float depth;
  int item;
  Pose pose;
} Figure;

typedef struct Figures {
  const Game* game;
  Figure all[kMostFigures];
  int count;
} Figures;

/* Takes a place in the level. */
static void add_figure(Figures* figures, int item, float depth, Pose pose) {
  if (!is_in_view(figures->game, pose.at, 3) || figures->count == kMostFigures) return;
  pose.at = on_screen(figures->game, pose.at);
  int place = figures->count++;
  for (; place > 0 && figures->all[place - 1].depth > depth; --place) figures->all[place] = figures->all[place - 1];
  figures->all[place] = (Figure){depth, item, pose};
}

/* Direction 0 faces down the screen, and the next ones turn to the left. Those to the right are mirrors. */
static Pose facing(Point at, float degrees, int eighths_apart) {
  const int eighth = (int)((degrees + 630) / (45.0F * (float)eighths_apart) + 0.5F) * eighths_apart % 8;
  return (Pose){at, .direction = eighth > 4 ? 8 - eighth : eighth, .scale = {eighth > 4 ? -1 : 1, 1}};
}

static void add_townsfolk(Figures* figures, const Game* game) {
  const leaven_crowd_state* crowd = leaven_crowd_state_of(game->nests[0].crowd);
  for (int person = 0; person < kTownsfolk; ++person) {
    Pose pose = facing(member_at(game, 0, person), crowd->headings[person], 2);
    const int stride = crowd->speeds[person] < 0.15F ? 0 : (game->tick + 7 * person) / 12 % kStrides;
    pose.frame = 3 * stride;
    add_figure(figures, kFirstTownsperson + (person * kFacings + pose.direction / 2) * kStrides + stride, pose.at.y,
               pose);
  }
}

static void add_hero(Figures* figures, const Game* game) {
  const float aim = game->controls.aim;
  const int moving = game->controls.walk.x != 0 || game->controls.walk.y != 0;
  Pose pose = facing(game->hero, aim * kDegreesInRadian, 1);
  pose.frame = moving ? game->tick / 3 % 12 : 0;
  pose.degrees = game->outcome == kLost ? 90 : 0;
  if (game->tick < game->hurt_at + 60 && game->tick / 4 % 2 == 0) pose.tint = 0xFF5050FF;
  add_figure(figures, moving ? kHero : kHeroAtRest, game->hero.y, pose);

  const float reach = game->tick < game->fired_at + 4 ? 0.1F : 0.2F;
  const Point hand = {game->hero.x + reach * SDL_cosf(aim), game->hero.y - 0.3F + reach * SDL_sinf(aim)};
  add_figure(figures, kFirstGun + game->gun, game->hero.y + (SDL_sinf(aim) < -0.5F ? -0.01F : 0.01F),
             (Pose){hand, .degrees = aim * kDegreesInRadian, .scale = {1, SDL_cosf(aim) < 0 ? -1 : 1}});
}

static void add_things(Figures* figures, const Game* game) {
  const Level* level = &game->level;
  for (const Ornament* own = level->ornaments; own != level->ornaments + level->ornament_count; ++own) {
    if (own->item != kTorch)
      add_figure(figures, own->item, own->at.y,
                 (Pose){own->at, .frame = own->item == kFountain ? game->tick / 6 % 6 : 0});
  }
  for (const Nest* nest = game->nests; nest != game->nests + level->room_count; ++nest) {
    const Point at = {nest->prize_at.x - 0.2F, nest->prize_at.y - 0.1F + 0.07F * SDL_sinf((float)game->tick / 14)};
    if (nest->alive == 0) add_figure(figures, kFirstGun + nest->prize, nest->prize_at.y, (Pose){at});
  }
}

void draw_world(Screen* screen, const Game* game) {
  static Figures figures;
  figures.game = game;
  figures.count = 0;
  const SDL_Point camera = camera_for(game);
  draw_box(screen, (SDL_Rect){0, 0, kScreenWidth, kScreenHeight}, 0x000000FF);
  for (int y = SDL_max(camera.y / kCell, 0); y * kCell < camera.y + kScreenHeight; ++y) {
    for (int x = SDL_max(camera.x / kCell, 0); x * kCell < camera.x + kScreenWidth; ++x) {
      const Ground ground = ground_at(&game->level, x, y);
      const SDL_Point at = {x * kCell - camera.x, y * kCell - camera.y};
      (ground == kRock ? draw_rock : draw_floor)(screen, &game->level, (SDL_Point){x, y}, at);
      if (ground == kDoor && in_fight(game))
        add_figure(&figures, kSpikes, (float)y + 0.5F, (Pose){{(float)x + 0.5F, (float)y + 0.5F}});
    }
  }
  draw_bugs(screen, game, 0);
  draw_sprite(screen, kRing, (Pose){on_screen(game, game->hero)});
  draw_bugs(screen, game, 1);
  add_things(&figures, game);
  add_townsfolk(&figures, game);
  add_hero(&figures, game);
  for (int i = 0; i < figures.count; ++i) draw_sprite(screen, figures.all[i].item, figures.all[i].pose);
}
