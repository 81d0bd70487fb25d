// The window, its OpenGL context, and Dear ImGui's fonts and style.
#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

struct SDL_Window;

namespace leaven::editor {

struct Keystroke {
  int key = 0;           // SDL's code
  bool command = false;  // Ctrl, or Cmd
  bool shift = false;
};

struct Events {
  bool close = false;
  std::vector<Keystroke> keys;
  std::optional<std::string> dropped_file;
};

struct Fonts {
  ImFont* small = nullptr;
  ImFont* bold = nullptr;
  ImFont* mono = nullptr;
};

class Window {
 public:
  // A scale of 0 follows the display. Throws Failure.
  explicit Window(float scale);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // Unless something is `moving`, this first waits a moment for input or for wake().
  Events begin_frame(bool moving);
  void end_frame();
  static void wake();  // from any thread

  void set_title(const std::string& title);
  [[nodiscard]] const Fonts& fonts() const { return fonts_; }
  [[nodiscard]] float scale() const { return scale_; }
  void set_scale(float scale);

 private:
  void restyle(float density);

  SDL_Window* window_ = nullptr;
  void* context_ = nullptr;
  Fonts fonts_;
  float scale_ = 1;
  float styled_scale_ = 0;
  float styled_density_ = 0;
  ImVec2 mouse_ = {-FLT_MAX, -FLT_MAX};
  uint32_t buttons_ = 0;
  int frames_owed_ = 0;  // ImGui takes a few to settle after input
  uint32_t frame_began_ = 0;
};

}  // namespace leaven::editor
