// `leaven gallery`. stb_image reads its JPEGs.
#include "tests/support/cli_fixture.hpp"

#include <stb/stb_image.h>

namespace leaven::test {
namespace {

using testing::_;
using testing::AllOf;
using testing::FieldsAre;
using testing::Not;

class Gallery : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    write("my (old) recipes/wall.recipe",
          "// - A <b>wall</b> & [a](link),\n// on *two* lines.\n\n// Not this.\n"
          "param rows = (2..4) + 1 in 1..8  // how | many\n"
          "texture _wall_ { size 128; out color = #a04020 * (1 + v / rows); out height = noise() }\n");
    write("library.recipe", "fn f(x) { x }");
  }
};

TEST_F(Gallery, ThePageTellsOfEachAssetInPlainText) {
  succeed("leaven gallery my*/wall.recipe library.recipe a.recipe -o docs/g --size 32 --seeds 5,6");
  succeed("leaven compile my*/wall.recipe --compress none -o wall.lvb");
  const std::string bytes = std::to_string(read("wall.lvb").size());
  EXPECT_THAT(read("docs/g/README.md"), HasSubstr(R"(
## \_wall\_

\- A \<b\>wall\</b\> \& \[a\](link), on \*two\* lines.

![\_wall\_, seed 5](_wall_-lit-5.jpg)
![\_wall\_ on a sphere, seed 5](_wall_-sphere-5.jpg)

![\_wall\_, seed 6](_wall_-lit-6.jpg)

**)" + bytes + R"( bytes** from [wall.recipe](../../my%20%28old%29%20recipes/wall.recipe). Outputs: color, height.

| Param | Default | Limits | Meaning |
|---|---|---|---|
| rows | (2..4) + 1 | 1..8 | how \| many |

## a
)"));
  succeed("leaven gallery my*/wall.recipe -o docs/g --size 32 --name index.html");
  EXPECT_THAT(read("docs/g/index.html"),
              AllOf(HasSubstr("A &#60;b&#62;wall&#60;/b&#62; &#38; [a]"), HasSubstr("<img src=\"_wall_-sphere-0.jpg\""),
                    HasSubstr(bytes + " bytes"), HasSubstr("<td>how | many</td>"), Not(HasSubstr("Not this"))));
}

TEST_F(Gallery, ItsPicturesAreThoseOfRender) {
  succeed(
      "leaven gallery my*/wall.recipe a.recipe -o g --size 32 && leaven my*/wall.recipe --lit --size 32 && leaven "
      "a.recipe --lit --size 32");
  EXPECT_THAT(png("g/a-lit-0.png"), FieldsAre(32, 16, 3, 8, png("a-lit-0.png").pixels)) << "pixel art is exact";

  const std::string file = read("g/_wall_-lit-0.jpg");
  int width = 0;
  int height = 0;
  uint8_t* pixels =
      stbi_load_from_memory(bytes_of(file).data(), static_cast<int>(file.size()), &width, &height, nullptr, 3);
  ASSERT_NE(pixels, nullptr) << stbi_failure_reason();
  const Bytecode loaded(pixels, pixels + ptrdiff_t{3} * width * height);
  stbi_image_free(pixels);
  const Png exact = png("_wall_-lit-0.png");
  ASSERT_THAT(exact, FieldsAre(width, height, 3, 8, _));
  double error = 0;
  for (size_t i = 0; i < loaded.size(); ++i) error += std::abs(loaded[i] - exact.pixels[i]);
  EXPECT_LT(error / static_cast<double>(loaded.size()), 2);
}

TEST_F(Gallery, ASpriteGetsASheetAndAGifForEachAnimation) {
  write("s.recipe",
        "sprite s { size 48x16; animation idle(frames: 1); animation run_on(frames: 3)\n"
        "export speed = 1..2; out color = rgb(progress, 0..1, 0) }");
  EXPECT_EQ(succeed("leaven gallery s.recipe -o g"), "g/s-seeds.png\ng/s-run_on.gif\ng/README.md\n");
  EXPECT_THAT(
      read("g/README.md"),
      AllOf(HasSubstr("![s, run\\_on](s-run_on.gif)"),
            HasSubstr("Animations: idle (1 frame), run\\_on (3 frames at 12 a second, loop). Exports: speed.")));
  succeed("leaven sheet s.recipe 0..11 --columns 12 -o s.png");
  succeed("leaven sheet s.recipe 0..3 --columns 4 --animation run_on -o s.gif");
  EXPECT_EQ(read("g/s-seeds.png"), read("s.png"));
  EXPECT_EQ(read("g/s-run_on.gif"), read("s.gif"));
}

TEST_F(Gallery, BadInputWritesNothing) {
  write("bad.recipe", texture("out g = nosie()"));
  write("README.md", "# My game\n");
  expect_refusal("leaven gallery a.recipe bad.recipe -o g --size 16", 1, "nosie");
  expect_refusal("leaven gallery a.recipe ./a.recipe -o g --size 16", 1, "already has an asset called `a`");
  expect_refusal("leaven gallery library.recipe -o g", 1, "no asset");
  expect_refusal("leaven compile a.recipe -o a.lvb >/dev/null; leaven gallery a.lvb -o g", 1, "is bytecode");
  expect_refusal("leaven gallery a.recipe -o g --name page.txt", 2, ".md or .html");
  expect_refusal("leaven gallery a.recipe -o g --seeds 0..64", 2, "at most 64");
  EXPECT_FALSE(exists("g"));
  expect_refusal("leaven gallery a.recipe -o .", 1, "is not a gallery");
  EXPECT_EQ(read("README.md"), "# My game\n");
  succeed("leaven gallery a.recipe -o g --size 16 && leaven gallery a.recipe -o g --size 16");
}

}  // namespace
}  // namespace leaven::test
