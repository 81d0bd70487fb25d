// What `leaven help` says of the words of the language. The pages named say the rest.
#include "tools/cli/reference.hpp"

#include <fmt/core.h>

namespace leaven::cli {
namespace {

struct Keyword {
  const char* name;
  const char* form;
  const char* meaning;
  const char* page;
};

constexpr Keyword kKeywords[] = {
    {"texture", "texture NAME { ... }", "An asset that wraps at its edges", "language"},
    {"sprite", "sprite NAME { ... }", "An asset that does not wrap, and may be animated or built from parts",
     "sprites"},
    {"mesh", "mesh NAME { out mesh = ... }", "A model in 3D, which can also be drawn as a sprite", "meshes"},
    {"crowd", "crowd NAME { arena(20, 10); group all(50) { wander() } }", "Members that move by steering behaviours",
     "crowds"},
    {"keep", "keep NAME = asset(seed: 17) { ... }", "One variant of another asset, with its draws listed", "keeping"},
    {"fn", "fn NAME(a, b = default) { ... }", "A function, whose last line is its value", "language"},
    {"param", "param NAME = default in low..high", "A number or colour that a game or --set can change", "language"},
    {"import", "import \"file.recipe\" as NAME", "Makes another file's names visible; `as NAME` may be left out",
     "language"},
    {"size", "size 512x256", "An asset's declared size, which one number makes square", "language"},
    {"out", "out NAME = value", "An output of an asset", "language"},
    {"export", "export NAME = value", "A number, colour, point or choice that the game can read", "sprites"},
    {"anchor", "anchor [x, y]", "The point, in pixels, that an engine puts at a sprite's position", "sprites"},
    {"animation", "animation walk(frames: 8, rate: 12, mode: loop)",
     "Declares an animation, whose mode is loop, once or ping_pong", "sprites"},
    {"directions", "directions 8", "Gives each frame so many views, evenly turned", "sprites"},
    {"snap", "snap", "Makes the wiggles of an asset's parts go by whole pixels", "sprites"},
    {"crisp", "crisp", "Makes an asset pixel art", "sprites"},
    {"require", "require condition", "Draws again until the condition holds", "language"},
    {"quota", "quota NAME = condition in 5%", "Limits the share of a population that meets the condition",
     "populations"},
    {"structural", "structural NAME = value", "Draws that all the tiles of a set share", "tiles"},
    {"incidental", "incidental NAME = value", "Draws that differ among the tiles of a set", "tiles"},
    {"if", "if number { ... } else { ... }", "Chooses on a number. To choose pixel by pixel, use `mix`", "language"},
    {"repeat", "repeat 5 as i { ... }, repeat item in list { ... }", "A loop, which as a value gives a list",
     "language"},
    {"seed", "noise(seed: 7), noise(seed: +1)", "Pins the draws of a call or of braces, or draws them anew",
     "language"},
    {"within", "image.blur(within: mask)", "Applies a step only where the mask is", "language"}};

}  // namespace

std::vector<Topic> keyword_topics() {
  std::vector<Topic> topics;
  for (const Keyword& word : kKeywords)
    topics.push_back(
        {word.name, fmt::format("{}\n\n{}. See {}.md in the manual.\n", word.form, word.meaning, word.page)});
  return topics;
}

}  // namespace leaven::cli
