#include "pilot.h"

#include <SDL.h>

static Point toward(Point from, Point to) { return (Point){to.x - from.x, to.y - from.y}; }

/* Shoots at the nearest bug, and circles the room away from all of them. */
static Controls fight(const Game* game) {
  const Nest* nest = &game->nests[game->room];
  const Point inward = toward(game->hero, middle_of(&game->level.rooms[game->room]));
  Controls controls = {{0.03F * inward.x + 0.06F * inward.y, 0.05F * inward.y - 0.04F * inward.x}, .fire = 1};
  float nearest = kColumns;
  for (const Bug* bug = nest->bugs; bug != nest->bugs + nest->count; ++bug) {
    if (bug->health <= 0) continue;
    const Point way = toward(game->hero, bug->at);
    const float gap = distance(game->hero, bug->at) - bug->radius + 0.5F;
    controls.walk.x -= (way.x + 0.5F * way.y) / (gap * gap * gap) * 3;
    controls.walk.y -= (way.y - 0.5F * way.x) / (gap * gap * gap) * 3;
    if (gap >= nearest) continue;
    nearest = gap;
    controls.aim = SDL_atan2f(way.y + 0.4F, way.x);
  }
  return controls;
}

/* Rooms lie on one another's middle lines, which are always clear. */
static Controls travel(const Game* game) {
  const Nest* nest = &game->nests[game->room];
  const Point middle = middle_of(&game->level.rooms[game->room]);
  const Point next = middle_of(&game->level.rooms[SDL_min(game->room + 1, game->level.room_count - 1)]);
  const int greedy = power_of(&game->weapons[nest->prize]) > power_of(&game->weapons[game->gun]);
  const int on_line = next.x == middle.x ? SDL_fabsf(game->hero.x - next.x) < 1 : SDL_fabsf(game->hero.y - next.y) < 1;
  const Point way = toward(game->hero, greedy ? nest->prize_at : (on_line ? next : middle));
  return (Controls){way, SDL_atan2f(way.y, way.x), .take = greedy};
}

Controls pilot(const Game* game) {
  if (game->outcome != kPlaying) return (Controls){.aim = game->controls.aim};
  return in_fight(game) ? fight(game) : travel(game);
}
