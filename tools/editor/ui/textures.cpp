#include "tools/editor/ui/textures.hpp"

#include "tools/editor/ui/widgets.hpp"

#include <SDL_opengl.h>

namespace leaven::editor {
namespace {

constexpr size_t kBytesInAFrame = size_t{6} << 20;

}  // namespace

Textures::~Textures() {
  for (const auto& [image, texture] : textures_) glDeleteTextures(1, &texture.name);
}

void Textures::begin_frame() {
  allowance_ = kBytesInAFrame;
  uploading_ = false;
  for (auto at = textures_.begin(); at != textures_.end();) {
    const bool used = std::exchange(at->second.used, false);
    if (!used) glDeleteTextures(1, &at->second.name);
    at = used ? std::next(at) : textures_.erase(at);
  }
}

void Textures::upload(const Image& image, Texture& texture) {
  const auto size_of = [](uint32_t side) { return static_cast<GLsizei>(side); };
  if (texture.name == 0) {
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    while (size_of(std::max(image.levels[texture.level].width, image.levels[texture.level].height)) > largest)
      ++texture.level;
    texture.first_level = texture.level;
    glGenTextures(1, &texture.name);
    glBindTexture(GL_TEXTURE_2D, texture.name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(image.levels.size() - 1 - texture.level));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    image.levels.size() > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, image.sprite ? GL_NEAREST : GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      glTexParameteri(GL_TEXTURE_2D, axis, image.sprite ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    for (size_t level = texture.level; level < image.levels.size(); ++level) {
      glTexImage2D(GL_TEXTURE_2D, static_cast<GLint>(level - texture.level), GL_RGBA8,
                   size_of(image.levels[level].width), size_of(image.levels[level].height), 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, nullptr);
    }
  }
  glBindTexture(GL_TEXTURE_2D, texture.name);
  while (texture.level < image.levels.size() && allowance_ > 0) {
    const Picture& level = image.levels[texture.level];
    const auto rows =
        static_cast<uint32_t>(std::min<size_t>(level.height - texture.row, allowance_ / level.row_bytes() + 1));
    glTexSubImage2D(GL_TEXTURE_2D, static_cast<GLint>(texture.level - texture.first_level), 0, size_of(texture.row),
                    size_of(level.width), size_of(rows), GL_RGBA, GL_UNSIGNED_BYTE,
                    &level.pixels[texture.row * level.row_bytes()]);
    allowance_ -= std::min(allowance_, rows * level.row_bytes());
    texture.row = (texture.row + rows) % level.height;
    if (texture.row == 0) ++texture.level;
  }
}

ImTextureID Textures::of(const SharedImage& image) {
  constexpr size_t kAtOnce = size_t{1} << 20;
  if (image == nullptr) return nullptr;
  Texture& texture = textures_[image];
  texture.used = true;
  if (texture.level < image->levels.size()) {
    if (image->picture().size() <= kAtOnce) allowance_ = std::max(allowance_, kAtOnce);
    upload(*image, texture);
  }
  uploading_ = uploading_ || texture.level < image->levels.size();
  // NOLINTNEXTLINE(performance-no-int-to-ptr): as ImGui's back end wants it
  return texture.level < image->levels.size() ? nullptr : reinterpret_cast<ImTextureID>(uintptr_t{texture.name});
}

void Textures::draw_chequers(ImVec2 from, ImVec2 to) {
  if (chequers_ == nullptr) {
    Picture squares(2, 2, 4, 8);
    for (size_t i = 0; i < squares.size(); ++i) squares.pixels[i] = i % 4 == 3 ? 255 : (i / 4 % 3 == 0 ? 112 : 122);
    chequers_ = std::make_shared<const Image>(std::move(squares), true);
  }
  ImGui::GetWindowDrawList()->AddImage(of(chequers_), from, to, {0, 0}, (to - from) / em());
}

void Textures::draw(const SharedImage& image, ImVec2 from, ImVec2 to, ImU32 tint) {
  ImTextureID texture = of(image);
  if (texture == nullptr) return;
  const ImVec2 size = {static_cast<float>(image->picture().width), static_cast<float>(image->picture().height)};
  const ImVec2 half = size * (std::min((to.x - from.x) / size.x, (to.y - from.y) / size.y) / 2);
  const ImVec2 middle = (from + to) / 2;
  draw_chequers(ImFloor(middle - half), ImFloor(middle + half));
  ImGui::GetWindowDrawList()->AddImage(texture, ImFloor(middle - half), ImFloor(middle + half), {0, 0}, {1, 1}, tint);
}

}  // namespace leaven::editor
