// Images as OpenGL textures, for as long as they are drawn.
#pragma once

#include "tools/editor/model/painter.hpp"

#include <imgui.h>

namespace leaven::editor {

class Textures {
 public:
  Textures() = default;
  Textures(const Textures&) = delete;
  Textures& operator=(const Textures&) = delete;
  ~Textures();

  // Null until all of it is there: a large one goes up a strip in each frame, so that none takes long.
  ImTextureID of(const SharedImage& image);

  // Frees those that the last frame did not use.
  void begin_frame();
  [[nodiscard]] bool uploading() const { return uploading_; }

  // The largest picture that fits between the corners, on a chequerboard.
  void draw(const SharedImage& image, ImVec2 from, ImVec2 to, ImU32 tint = IM_COL32_WHITE);
  void draw_chequers(ImVec2 from, ImVec2 to);

 private:
  struct Texture {
    unsigned name = 0;
    size_t first_level = 0;  // those before are larger than OpenGL takes
    size_t level = 0;        // these two are the next to upload
    uint32_t row = 0;
    bool used = true;
  };

  void upload(const Image& image, Texture& texture);

  std::map<SharedImage, Texture> textures_;
  SharedImage chequers_;
  size_t allowance_ = 0;
  bool uploading_ = false;
};

}  // namespace leaven::editor
