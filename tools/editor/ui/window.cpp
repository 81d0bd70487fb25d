#include "tools/editor/ui/window.hpp"

#include "formats/files/file_io.hpp"
#include "tools/editor/ui/widgets.hpp"

#include <SDL.h>
#include <SDL_opengl.h>
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>

#include <algorithm>

namespace leaven::editor {
namespace {

constexpr float kFontPoints = 16;
constexpr int kIdleMilliseconds = 200;
constexpr uint32_t kFrameMilliseconds = 16;

[[noreturn]] void fail_to(const char* action) {
  throw Failure(std::string("cannot ") + action + ": " + SDL_GetError());
}

// Where a window is measured in points, the system has done the scaling already.
float scale_of_display() {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  if (driver == "cocoa" || driver == "wayland") return 1;
  for (const char* name : {"GDK_SCALE", "QT_SCALE_FACTOR"}) {
    const char* value = std::getenv(name);
    if (value != nullptr && SDL_atof(value) > 0) return static_cast<float>(SDL_atof(value));
  }
  float dpi = 0;
  SDL_GetDisplayDPI(0, nullptr, &dpi, nullptr);
  return dpi < 140 ? 1 : std::floor(dpi / 96 * 4 + 0.25F) / 4;
}

// The first of these that the system has, or else ImGui's own.
ImFont* load_font(std::initializer_list<const char*> files, float pixels) {
  static constexpr ImWchar kGlyphs[] = {0x20, 0x24F, 0x370, 0x4FF, 0x2010, 0x2026, 0};
  ImFontConfig config;
  config.SizePixels = std::round(pixels);
  config.PixelSnapH = true;
  for (const char* file : files) {
    for (const char* folder :
         {"/usr/share/fonts/truetype/dejavu", "/usr/share/fonts/dejavu-sans-fonts",
          "/usr/share/fonts/dejavu-sans-mono-fonts", "/usr/share/fonts/TTF", "/usr/share/fonts/truetype",
          "/usr/share/fonts/truetype/liberation", "/System/Library/Fonts/Supplemental"}) {
      const std::filesystem::path path = std::filesystem::path(folder) / file;
      if (std::error_code ignored; is_regular_file(path, ignored))
        return ImGui::GetIO().Fonts->AddFontFromFileTTF(path.c_str(), config.SizePixels, &config, kGlyphs);
    }
  }
  return ImGui::GetIO().Fonts->AddFontDefault(&config);
}

ImGuiStyle house_style() {
  ImGuiStyle style;
  style.WindowPadding = {10, 8};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {6, 5};
  style.IndentSpacing = 12;
  style.ScrollbarSize = 12;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = 3;
  style.WindowBorderSize = style.ChildBorderSize = 0;
  style.DisabledAlpha = 0.45F;
  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  paint(kInk, {ImGuiCol_Text});
  paint(kFaintInk, {ImGuiCol_TextDisabled});
  paint(kBackdrop, {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg});
  paint(kPanel, {ImGuiCol_ChildBg});
  paint(IM_COL32(44, 45, 51, 255), {ImGuiCol_PopupBg, ImGuiCol_TitleBg});
  paint(IM_COL32(0, 0, 0, 0), {ImGuiCol_ScrollbarBg});
  paint(IM_COL32(58, 60, 68, 255), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_TitleBgActive});
  paint(IM_COL32(76, 79, 90, 255),
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_Border});
  paint(IM_COL32(255, 255, 255, 22), {ImGuiCol_HeaderHovered});
  paint(kSelection, {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive});
  paint(faded(kAccent, 85), {ImGuiCol_SliderGrab});
  paint(IM_COL32(90, 140, 220, 100), {ImGuiCol_TextSelectedBg});
  paint(kAccent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_DragDropTarget, ImGuiCol_NavHighlight});
  paint(IM_COL32(0, 0, 0, 140), {ImGuiCol_ModalWindowDimBg});
  return style;
}

// Says whether the frame should be drawn before more is taken: this ImGui sees only one state of a key or button in
// each.
bool note_event(const SDL_Event& event, Events& events) {
  ImGui_ImplSDL2_ProcessEvent(&event);
  events.close = events.close || event.type == SDL_QUIT;
  if (event.type == SDL_DROPFILE) {
    events.dropped_file = event.drop.file;
    SDL_free(event.drop.file);
  }
  if (event.type != SDL_KEYDOWN) return false;
  const SDL_Keysym& key = event.key.keysym;
  ImGuiIO& io = ImGui::GetIO();
  io.KeyCtrl = (key.mod & KMOD_CTRL) != 0;  // the back end reads them as they are by now
  io.KeyShift = (key.mod & KMOD_SHIFT) != 0;
  events.keys.push_back({key.sym, (key.mod & (KMOD_CTRL | KMOD_GUI)) != 0, io.KeyShift});
  return events.keys.back().command || key.sym < SDLK_SPACE || key.sym >= SDLK_DELETE;
}

}  // namespace

Window::Window(float scale) {
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) fail_to("open a display");
  if (std::string_view(SDL_GetCurrentVideoDriver()) == "offscreen")
    throw Failure("there is no display; `leaven` works without one");
  set_scale(scale == 0 ? scale_of_display() : scale);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 2);
  SDL_Rect room = {0, 0, 1440, 900};
  SDL_GetDisplayUsableBounds(0, &room);
  window_ = SDL_CreateWindow("Leaven", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                             std::min(room.w, static_cast<int>(1440 * scale_)),
                             std::min(room.h, static_cast<int>(900 * scale_)),
                             SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (window_ == nullptr) fail_to("open a window");
  SDL_SetWindowMinimumSize(window_, 800, 520);
  context_ = SDL_GL_CreateContext(window_);
  if (context_ == nullptr) fail_to("start OpenGL 3.2");
  SDL_GL_SetSwapInterval(1);
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplSDL2_InitForOpenGL(window_, context_);
  ImGui_ImplOpenGL3_Init("#version 150");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
  SDL_GL_DeleteContext(context_);
  SDL_DestroyWindow(window_);
  SDL_Quit();
}

void Window::set_scale(float scale) { scale_ = std::clamp(scale, 0.75F, 4.0F); }

void Window::restyle(float density) {
  ImGuiIO& io = ImGui::GetIO();
  const float pixels = kFontPoints * scale_ * density;
  io.Fonts->Clear();
  load_font({"DejaVuSans.ttf", "LiberationSans-Regular.ttf", "Arial.ttf"}, pixels);
  fonts_.small = load_font({"DejaVuSans.ttf", "LiberationSans-Regular.ttf", "Arial.ttf"}, pixels * 0.85F);
  fonts_.bold = load_font({"DejaVuSans-Bold.ttf", "LiberationSans-Bold.ttf", "Arial Bold.ttf"}, pixels);
  fonts_.mono = load_font({"DejaVuSansMono.ttf", "LiberationMono-Regular.ttf", "Courier New.ttf"}, pixels * 0.94F);
  io.FontGlobalScale = 1 / density;
  if (styled_scale_ != 0) {  // the first frame makes the texture itself
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
  }
  ImGui::GetStyle() = house_style();
  ImGui::GetStyle().ScaleAllSizes(scale_);
  styled_scale_ = scale_;
  styled_density_ = density;
}

Events Window::begin_frame(bool moving) {
  if (const uint32_t spent = SDL_GetTicks() - frame_began_; spent < kFrameMilliseconds)
    SDL_Delay(kFrameMilliseconds - spent);
  if (frames_owed_ > 0) {
    --frames_owed_;
  } else if (!moving) {
    SDL_WaitEventTimeout(nullptr, kIdleMilliseconds);
  }
  frame_began_ = SDL_GetTicks();
  Events events;
  SDL_PumpEvents();
  const ImVec2 mouse_before = mouse_;
  for (SDL_Event event; SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;) {
    const bool clicks = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
    if (clicks && (mouse_.x != mouse_before.x || mouse_.y != mouse_before.y)) break;  // a widget must be hovered first
    SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
    frames_owed_ = std::max(frames_owed_, event.type == SDL_USEREVENT ? 1 : 3);
    if (event.type == SDL_MOUSEMOTION)
      mouse_ = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
    if (clicks)
      buttons_ = event.type == SDL_MOUSEBUTTONDOWN ? buttons_ | SDL_BUTTON(event.button.button)
                                                   : buttons_ & ~SDL_BUTTON(event.button.button);
    if (note_event(event, events) || clicks) break;
  }
  int points = 1;
  int pixels = 1;
  SDL_GetWindowSize(window_, &points, nullptr);
  SDL_GL_GetDrawableSize(window_, &pixels, nullptr);
  const float density = std::max(static_cast<float>(pixels) / static_cast<float>(std::max(points, 1)), 1.0F);
  if (scale_ != styled_scale_ || density != styled_density_) restyle(density);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplSDL2_NewFrame();
  // The back end asks where the mouse is by now, which a slow frame or a warped pointer puts out of step with its
  // clicks.
  ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsMousePosValid(&io.MousePos)) io.MousePos = mouse_;
  io.MouseDown[ImGuiMouseButton_Left] = (buttons_ & SDL_BUTTON_LMASK) != 0;
  io.MouseDown[ImGuiMouseButton_Right] = (buttons_ & SDL_BUTTON_RMASK) != 0;
  io.MouseDown[ImGuiMouseButton_Middle] = (buttons_ & SDL_BUTTON_MMASK) != 0;
  ImGui::NewFrame();
  return events;
}

void Window::end_frame() {
  ImGui::Render();
  const ImVec4 backdrop = ImGui::ColorConvertU32ToFloat4(kBackdrop);
  glClearColor(backdrop.x, backdrop.y, backdrop.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  SDL_GL_SwapWindow(window_);
}

void Window::wake() {
  SDL_Event event = {SDL_USEREVENT};
  SDL_PushEvent(&event);
}

void Window::set_title(const std::string& title) {
  if (title != SDL_GetWindowTitle(window_)) SDL_SetWindowTitle(window_, title.c_str());
}

}  // namespace leaven::editor
