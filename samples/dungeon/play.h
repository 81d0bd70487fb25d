/* The rules. Lengths are in cells, and time goes in ticks. Leaven's crowds move the bugs and the townsfolk. */
#ifndef DUNGEON_PLAY_H
#define DUNGEON_PLAY_H

#include "level.h"

enum { kTicksInSecond = 60, kMostBugs = 24, kMostShots = 96, kFullHealth = 6, kDeathTicks = 75 };

/* All of it follows from what the gun's recipe exports, so a gun does what it looks as if it would. */
typedef struct Weapon {
  const char* rarity_name;
  const char* kind_name;
  int rarity;
  int damage, pellets, reload_ticks;
  float range, scatter;
  Point muzzle; /* from the hand, when it points right */
} Weapon;

typedef struct Bug {
  int item;
  int health;
  int hit_at; /* the tick of its last wound */
  float radius;
  Point at;
  float heading;
} Bug;

typedef struct Nest {
  leaven_crowd* crowd;
  Bug bugs[kMostBugs];
  int count, alive;
  int prize; /* the gun that lies in the room once it is safe */
  Point prize_at;
} Nest;

typedef struct Shot {
  Point at, step;
  int ticks_left; /* below 0, it is a spark that fades */
  int damage;
} Shot;

typedef struct Controls {
  Point walk;
  float aim; /* in radians, clockwise from east */
  int fire, take;
} Controls;

typedef enum Outcome { kPlaying, kLost, kWon } Outcome;

typedef struct Game {
  Level level;
  Nest nests[kMostRooms]; /* the first has the townsfolk as its crowd, and no bugs */
  Weapon weapons[kGuns];
  Shot shots[kMostShots];
  Controls controls;
  Point hero;
  int tick, health, gun, kills;
  int fired_at, hurt_at;
  int room; /* the last that the hero entered */
  int next_shot;
  Outcome outcome;
} Game;

/* Both leave any failure in the art's `error`, and return 0. */
int start_game(Game* game, Art* art);
int play_tick(Game* game, Controls controls, Art* art);
void end_game(Game* game);

/* Whether the doors are barred. */
int in_fight(const Game* game);

/* The room whose gun is within reach, or -1. */
int prize_at_hand(const Game* game);

/* Its damage in a second. */
int power_of(const Weapon* weapon);

Point member_at(const Game* game, int room, int member);
Point muzzle_at(const Game* game);
float distance(Point a, Point b);

#endif
