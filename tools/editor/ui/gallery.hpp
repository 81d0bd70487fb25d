// Many variants at once, to keep, reject, breed and rank.
#pragma once

#include "tools/editor/ui/desk.hpp"

namespace leaven::editor {

class Gallery {
 public:
  enum class Outcome : uint8_t { Nothing, Open, Save };  // to look at one alone, or to write the kept ones

  Outcome draw(Desk& desk);

 private:
  void draw_tools(Desk& desk);
  void draw_tiles(Desk& desk, const Variants& variants, bool kept, float side);
  void draw_tile(Desk& desk, const Variant& variant, const std::string& name, const std::string& label, float side);
  static void draw_pair(Desk& desk, const std::pair<Variant, Variant>& pair);

  float mutation_ = 5;  // in percent
  bool ranking_ = false;
  Outcome outcome_ = Outcome::Nothing;
};

}  // namespace leaven::editor
