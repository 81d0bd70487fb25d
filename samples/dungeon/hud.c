/* What is drawn over the game, and in place of it while it loads. */
#include "scene.h"

enum { kCardWidth = 330, kCardHeight = 84 };

static const uint32_t kPanel = 0x141020C8;
static const uint32_t kPale = 0xF0E8D8FF;
static const uint32_t kGold = 0xFFC860FF;
static const Point kMiddle = {kScreenWidth / 2.0F, kScreenHeight / 2.0F};

static void draw_card(const Screen* screen, const Game* game, int gun, int left) {
  const Weapon* weapon = &game->weapons[gun];
  const int top = kScreenHeight - kCardHeight - 12;
  const Point corner = {(float)left, (float)top};
  const leaven_frame* frame = leaven_atlas_frame(screen->sprites.atlas, kFirstGunPortrait + gun, 0, 0, 0);
  draw_box(screen, (SDL_Rect){left, top, kCardWidth, kCardHeight}, kPanel);
  draw_box(screen, (SDL_Rect){left + 4, top + 4, 136, kCardHeight - 8}, rarity_color(weapon) - 0xB8);
  draw_sprite(screen, kFirstGunPortrait + gun,
              (Pose){{corner.x + 8 + 128 * frame->anchor_x, corner.y + 10 + 64 * frame->anchor_y}});
  char line[48];
  SDL_snprintf(line, sizeof line, "%s %s", weapon->rarity_name, weapon->kind_name);
  draw_text(screen, (Point){corner.x + 148, corner.y + 15}, 17, 0, rarity_color(weapon), line);
  static const char* const kNames[] = {"damage", "rate", "range"};
  const int bars[] = {weapon->damage * weapon->pellets * 4 / 3, 600 / weapon->reload_ticks, (int)(7 * weapon->range)};
  for (int i = 0; i < 3; ++i) {
    draw_text(screen, (Point){corner.x + 148, corner.y + 36 + 17 * (float)i}, 16, 0, kPale, kNames[i]);
    draw_box(screen, (SDL_Rect){left + 212, top + 32 + 17 * i, 108, 7}, 0xFFFFFF28);
    draw_box(screen, (SDL_Rect){left + 212, top + 32 + 17 * i, SDL_min(bars[i], 108), 7}, rarity_color(weapon));
  }
}

static void draw_map(const Screen* screen, const Game* game) {
  const int left = kScreenWidth - kColumns - 12;
  draw_box(screen, (SDL_Rect){left, 12, kColumns, kRows}, kPanel);
  for (int index = 0; index < game->level.room_count; ++index) {
    const Room* room = &game->level.rooms[index];
    draw_box(screen, (SDL_Rect){left + room->left, 12 + room->top, room->width, room->height},
             game->nests[index].alive > 0 ? 0x883848FF : 0x788088FF);
  }
  draw_box(screen, (SDL_Rect){left + (int)game->hero.x - 2, 10 + (int)game->hero.y, 4, 4}, kGold);
}

static void draw_banner(const Screen* screen, const char* title, const char* line) {
  draw_box(screen, (SDL_Rect){0, 130, kScreenWidth, 100}, kPanel);
  draw_text(screen, (Point){kMiddle.x, 168}, 44, 0.5F, kGold, title);
  draw_text(screen, (Point){kMiddle.x, 208}, 20, 0.5F, kPale, line);
}

void draw_hud(const Screen* screen, const Game* game) {
  for (int heart = 0; heart < kFullHealth; ++heart)
    draw_sprite(screen, kHeart, (Pose){{28 + 30 * (float)heart, 28}, heart < game->health ? kUntinted : 0x303040B0});
  draw_map(screen, game);
  draw_card(screen, game, game->gun, 12);
  if (prize_at_hand(game) >= 0) {
    draw_card(screen, game, game->nests[game->room].prize, kScreenWidth - kCardWidth - 12);
    draw_text(screen, (Point){kScreenWidth - 16, kScreenHeight - kCardHeight - 28}, 22, 1, kGold, "E: take it");
  }
  char line[48];
  SDL_snprintf(line, sizeof line, "%d left", game->nests[game->room].alive);
  if (in_fight(game)) draw_text(screen, (Point){kMiddle.x, 28}, 26, 0.5F, kGold, line);
  if (game->kills == 0 && game->room == 0) {
    draw_box(screen, (SDL_Rect){kScreenWidth / 2 - 220, 6, 440, 54}, kPanel);
    draw_text(screen, (Point){kMiddle.x, 22}, 22, 0.5F, kGold, "Their queen lies far to the east");
    draw_text(screen, (Point){kMiddle.x, 46}, 18, 0.5F, kPale, "WASD: walk   Mouse: aim and fire");
  }
  if (game->outcome == kLost) draw_banner(screen, "You were overrun", "Enter: try again");
  if (game->outcome == kWon) draw_banner(screen, "The queen is dead", "Enter: another dungeon");
}

void draw_loading(const Screen* screen, float done) {
  enum { kBarWidth = 480, kBarLeft = (kScreenWidth - kBarWidth) / 2, kBarTop = kScreenHeight / 2 + 20 };
  draw_box(screen, (SDL_Rect){0, 0, kScreenWidth, kScreenHeight}, 0x141020FF);
  draw_text(screen, (Point){kMiddle.x, kMiddle.y - 40}, 48, 0.5F, kGold, "Underleaven");
  draw_box(screen, (SDL_Rect){kBarLeft - 3, kBarTop - 3, kBarWidth + 6, 18}, 0xFFFFFF28);
  draw_box(screen, (SDL_Rect){kBarLeft, kBarTop, (int)(done * kBarWidth), 12}, kGold);
  draw_text(screen, (Point){kMiddle.x, kMiddle.y + 60}, 18, 0.5F, kPale, "Growing the art");
}
