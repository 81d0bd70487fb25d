/* Spawns the renderer, and loads each picture as its line arrives: launcher bricks.recipe 1..20 -o cache */
#include <png.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char** environ;

/* No shell stands between, so a path may hold any character. Gives its standard output, or null. */
static FILE* spawn_renderer(char** arguments, pid_t* child) {
  int ends[2];
  if (pipe(ends) != 0) return NULL;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addclose(&actions, ends[0]);
  const int fault = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  return fault == 0 ? fdopen(ends[0], "r") : NULL;
}

/* A game would make a texture of the pixels here. */
static int load_picture(const char* path) {
  png_image image = {.version = PNG_IMAGE_VERSION};
  if (!png_image_begin_read_from_file(&image, path)) return 0;
  image.format = PNG_FORMAT_RGBA;
  const size_t size = (size_t)4 * image.width * image.height;
  unsigned char* pixels = malloc(size);
  const int loaded = pixels != NULL && png_image_finish_read(&image, NULL, pixels, 0, NULL);
  if (loaded) {
    printf("%ux%u, starting #%02x%02x%02x: %s\n", image.width, image.height, pixels[0], pixels[1], pixels[2], path);
    fflush(stdout);
  }
  png_image_free(&image);
  free(pixels);
  return loaded;
}

int main(int argc, char** argv) {
  if (argc < 2) {
    fputs("usage: launcher PATH [SEED...] [the flags of leaven render]\n", stderr);
    return 2;
  }
  pid_t child = 0;
  argv[0] = "leaven";
  FILE* lines = spawn_renderer(argv, &child);
  if (lines == NULL) {
    fputs("launcher: cannot start `leaven`; is it on the PATH?\n", stderr);
    return 1;
  }

  int failed = 0;
  char* line = NULL;
  for (size_t room = 0; getline(&line, &room, lines) > 0;) {
    line[strcspn(line, "\n")] = 0;
    if (load_picture(line)) continue;
    fprintf(stderr, "launcher: cannot load %s\n", line);
    failed = 1;
  }
  free(line);
  fclose(lines);

  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) && WEXITSTATUS(status) != 0 ? WEXITSTATUS(status) : (failed || !WIFEXITED(status));
}
