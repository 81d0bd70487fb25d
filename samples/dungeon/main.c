/* A small game, all of whose art is bytecode inside it. docs/dungeon.md is the guide. */
#include "pack.h"
#include "pilot.h"
#include "scene.h"
#include "snapshot.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct App {
  Art art;
  Screen screen;
  Game game;
  const char* screenshot;
  uint64_t pilot_seconds;
  int quitting, taking, confirming;
  Point pointer;
} App;

static int read_number(const char* text, uint64_t* number) {
  char* end = NULL;
  errno = 0;
  *number = strtoull(text, &end, 10);
  return end != text && *end == 0 && errno == 0;
}

static int read_arguments(App* app, char** words) {
  for (; words[0] != NULL; words += 2) {
    if (words[1] == NULL) return 0;
    if (SDL_strcmp(words[0], "--screenshot") == 0) {
      app->screenshot = words[1];
    } else if (SDL_strcmp(words[0], "--seed") == 0) {
      if (!read_number(words[1], &app->art.seed)) return 0;
    } else if (SDL_strcmp(words[0], "--play") != 0 || !read_number(words[1], &app->pilot_seconds) ||
               app->pilot_seconds > 3600) {
      return 0;
    }
  }
  return 1;
}

static SDL_Renderer* open_renderer(const App* app) {
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
  if (app->screenshot != NULL)
    return SDL_CreateSoftwareRenderer(
        SDL_CreateRGBSurfaceWithFormat(0, kScreenWidth, kScreenHeight, 32, SDL_PIXELFORMAT_RGB888));
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return NULL;
  SDL_Window* window = SDL_CreateWindow("Underleaven", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, kScreenWidth,
                                        kScreenHeight, SDL_WINDOW_RESIZABLE);
  SDL_Renderer* renderer = window == NULL ? NULL : SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC);
  if (renderer == NULL) return NULL;
  SDL_RenderSetLogicalSize(renderer, kScreenWidth, kScreenHeight);
  SDL_SetCursor(SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_CROSSHAIR));
  return renderer;
}

static void take_events(App* app) {
  for (SDL_Event event; SDL_PollEvent(&event);) {
    const SDL_Scancode key = event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.scancode : 0;
    app->quitting |= event.type == SDL_QUIT || key == SDL_SCANCODE_ESCAPE;
    app->taking |= key == SDL_SCANCODE_E;
    app->confirming |= key == SDL_SCANCODE_RETURN;
    if (event.type == SDL_MOUSEMOTION) app->pointer = (Point){(float)event.motion.x, (float)event.motion.y};
  }
}

static void present(const App* app) {
  SDL_RenderPresent(app->screen.renderer);
  SDL_SetRenderDrawColor(app->screen.renderer, 0, 0, 0, 255);
  SDL_RenderClear(app->screen.renderer);
}

/* The window stays alive meanwhile, and closing it cancels the work. */
static int load(App* app) {
  forget_art(&app->screen);
  free_art(&app->art);
  leaven_background* loading = leaven_background_start(app->art.context, expand_art, &app->art, &app->art.error);
  while (app->screenshot == NULL && leaven_background_progress(loading) < 1) {
    take_events(app);
    if (app->quitting) leaven_background_cancel(loading);
    draw_loading(&app->screen, leaven_background_progress(loading));
    present(app);
    SDL_Delay(30);
  }
  leaven_background_finish(loading);
  if (app->art.sprites == NULL) return 0;
  upload_sheet(&app->screen, &app->screen.sprites, app->art.sprites);
  return start_game(&app->game, &app->art);
}

static Controls read_controls(App* app) {
  const uint8_t* held = SDL_GetKeyboardState(NULL);
  const Point hand = on_screen(&app->game, (Point){app->game.hero.x, app->game.hero.y - 0.4F});
  const int across =
      (held[SDL_SCANCODE_D] | held[SDL_SCANCODE_RIGHT]) - (held[SDL_SCANCODE_A] | held[SDL_SCANCODE_LEFT]);
  const int down = (held[SDL_SCANCODE_S] | held[SDL_SCANCODE_DOWN]) - (held[SDL_SCANCODE_W] | held[SDL_SCANCODE_UP]);
  const Controls controls = {{(float)across, (float)down},
                             SDL_atan2f(app->pointer.y - hand.y, app->pointer.x - hand.x),
                             held[SDL_SCANCODE_SPACE] || (SDL_GetMouseState(NULL, NULL) & SDL_BUTTON_LMASK) != 0,
                             app->taking};
  app->taking = 0;
  return controls;
}

static int is_piloted(const App* app) { return (uint64_t)app->game.tick < app->pilot_seconds * kTicksInSecond; }

static void draw_game(App* app) {
  draw_world(&app->screen, &app->game);
  draw_lighting(&app->screen, &app->game);
  draw_hud(&app->screen, &app->game);
}

static int play_again(App* app) {
  end_game(&app->game);
  if (app->game.outcome == kLost) return start_game(&app->game, &app->art);
  ++app->art.seed;
  return load(app);
}

static int play(App* app) {
  enum { kMostTicksInFrame = 8 };
  for (uint64_t played = 0; !app->quitting; app->confirming = 0) {
    take_events(app);
    if (app->confirming && app->game.outcome != kPlaying && !play_again(app)) return 0;
    const uint64_t due = SDL_GetTicks64() * kTicksInSecond / 1000;
    if (due == played) SDL_Delay(1);
    if (due == played) continue;
    for (played = SDL_max(played + kMostTicksInFrame, due) - kMostTicksInFrame; played < due; ++played) {
      if (!play_tick(&app->game, is_piloted(app) ? pilot(&app->game) : read_controls(app), &app->art)) return 0;
    }
    draw_game(app);
    present(app);
  }
  return 1;
}

static int photograph(App* app) {
  static const char* const kOutcomes[] = {"playing", "lost", "won"};
  const Game* game = &app->game;
  while (is_piloted(app)) {
    if (!play_tick(&app->game, pilot(game), &app->art)) return 0;
  }
  draw_game(app);
  if (!save_snapshot(&app->screen, app->screenshot)) return 0;
  printf("%s, in room %d of %d, with %d bugs slain\n", kOutcomes[game->outcome], game->room + 1, game->level.room_count,
         game->kills);
  return 1;
}

static int run(App* app) {
  Art* art = &app->art;
  const leaven_options options = {.jobs = leaven_pool_jobs(leaven_pool_create(SDL_GetCPUCount(), NULL, NULL))};
  app->screen = (Screen){open_renderer(app), art};
  art->pack = pack_load(NULL, &art->error);
  if (app->screen.renderer == NULL || art->pack == NULL) return 0;
  art->context = leaven_context_create(&options, &art->error);
  const leaven_atlas* font = art->context == NULL ? NULL : expand_font(art);
  if (font == NULL) return 0;
  upload_sheet(&app->screen, &app->screen.font, font);
  return load(app) && (app->screenshot != NULL ? photograph(app) : play(app));
}

int main(int argc, char** argv) {
  static App app;
  app.art.seed = 1;
  app.pointer = (Point){kScreenWidth, kScreenHeight / 2.0F};
  if (argc < 1 || !read_arguments(&app, argv + 1)) {
    fputs("usage: dungeon [--seed N] [--play SECONDS] [--screenshot FILE]\n", stderr);
    return 2;
  }
  const int failed = !run(&app) && !app.quitting;
  if (failed)
    fprintf(stderr, "dungeon: %s\n", app.art.error.status != LEAVEN_OK ? app.art.error.message : SDL_GetError());
  SDL_Quit();
  return failed;
}
