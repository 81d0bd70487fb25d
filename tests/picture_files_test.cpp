// TGA, raw and KTX2, and the packed outputs. stb_image reads the TGAs, and interop/ktx2.mjs gives the KTX2s to
// three.js.
#include "tests/support/cli_fixture.hpp"

#include <stb/stb_image.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <cstring>
#include <numeric>

namespace leaven::test {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::FieldsAre;

template <class Sample>
std::vector<Sample> samples_of(const std::string& bytes) {
  std::vector<Sample> samples(bytes.size() / sizeof(Sample));
  std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(Sample));
  return samples;
}

struct Ktx2 {
  uint32_t format = 0;
  std::vector<std::string> levels;

  [[nodiscard]] Bytecode bytes(size_t level) const { return samples_of<uint8_t>(levels.at(level)); }
};

class PictureFiles : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    write("t.recipe", texture("size 7x3\nout grey = noise()\nout opaque = rgb(u, v, u.random())\n"
                              "out clear = rgb(noise(), v.random(), 1, u)"));
  }

  // The one output of a texture, with the layout checked against the specification.
  Ktx2 ktx2(const std::string& body, const std::string& flags = "") {
    write("k.recipe", texture(body));
    const auto line = nlohmann::json::parse(succeed("leaven k.recipe --name k.ktx2 --json " + flags));
    const size_t texel = line["channels"].get<size_t>() * line["depth"].get<size_t>() / 8;
    const std::string file = read("k.ktx2");
    const std::vector<uint32_t> words = samples_of<uint32_t>(file);
    EXPECT_EQ(file.substr(0, 12), "\xABKTX 20\xBB\r\n\x1A\n");
    EXPECT_EQ(words[5], line["width"]);
    EXPECT_EQ(words[6], line["height"]);
    EXPECT_EQ(words[10], std::bit_width(std::max(words[5], words[6]))) << "a full chain";
    EXPECT_EQ(words[12], 80 + 24 * words[10]);
    EXPECT_EQ(words[14], words[12] + words[13]);

    Ktx2 result = {words[3], std::vector<std::string>(words[10])};
    size_t end = words[14] + words[15];
    for (size_t level = words[10]; level-- > 0;) {
      while (end % texel != 0 || end % 4 != 0) EXPECT_EQ(file[end++], 0);
      const size_t size = texel * std::max(1U, words[5] >> level) * std::max(1U, words[6] >> level);
      EXPECT_THAT(std::vector(&words[20 + 6 * level], &words[26 + 6 * level]), ElementsAre(end, 0, size, 0, size, 0));
      result.levels[level] = file.substr(end, size);
      end += size;
    }
    EXPECT_EQ(end, file.size());
    return result;
  }
};

TEST_F(PictureFiles, ATgaHoldsWhatThePngDoes) {
  succeed("leaven t.recipe --name '{output}' && leaven t.recipe --name '{output}.TGA'");
  for (const std::string output : {"grey", "opaque", "clear"}) {
    const std::string file = read(output + ".TGA");
    int width = 0;
    int height = 0;
    int channels = 0;
    uint8_t* pixels =
        stbi_load_from_memory(bytes_of(file).data(), static_cast<int>(file.size()), &width, &height, &channels, 0);
    ASSERT_NE(pixels, nullptr) << stbi_failure_reason();
    const Bytecode loaded(pixels, pixels + ptrdiff_t{width} * height * channels);
    stbi_image_free(pixels);
    EXPECT_THAT(png(output + ".png"), FieldsAre(width, height, channels, 8, loaded));
  }
}

TEST_F(PictureFiles, RawIsTheBareSamples) {
  for (const std::string depth : {"8", "16"}) {
    succeed("leaven t.recipe --depth " + depth + " && leaven t.recipe --format raw --depth " + depth);
    for (const std::string name : {"t-grey-0", "t-clear-0"})
      EXPECT_EQ(samples_of<uint8_t>(read(name + ".raw")), png(name + ".png").pixels);
  }
  write("f.recipe", texture("size 2x1\nout f = rgb(u, v, 0.125) * 8 - 3"));
  const auto line = nlohmann::json::parse(succeed("leaven f.recipe --format raw --depth 32 --json"));
  EXPECT_EQ(line["channels"], 4);
  EXPECT_EQ(line["depth"], 32);
  EXPECT_THAT(samples_of<float>(read(line["path"])), ElementsAre(-1, 1, -2, 1, 3, 1, -2, 1));
}

TEST_F(PictureFiles, ImpossibleChoicesAreRefused) {
  expect_refusal("leaven t.recipe --format tga --depth 16", 2, "at most 8 bits");
  expect_refusal("leaven t.recipe --depth 32", 2, "at most 16 bits");
  expect_refusal("leaven t.recipe --format raw --name '{output}.png'", 2, "end it with .raw");
  expect_refusal("leaven t.recipe --format dds", 2, "ktx2");
  expect_refusal("leaven t.recipe -o t.ktx2", 2, "write --name t.ktx2");
  expect_refusal("leaven sheet t.recipe -o t.tga", 2, "is a PNG");
  expect_refusal("leaven t.recipe --lit --orm", 2, "excludes");
}

TEST_F(PictureFiles, Ktx2LevelsKeepTheMeanAtAnySize) {
  for (const std::string size : {"1x1", "1x6", "7x3", "13x16"}) {
    const Ktx2 file = ktx2("out height = noise() * u", "--depth 32 --size " + size);
    EXPECT_EQ(file.format, 100) << "R32_SFLOAT";
    const auto mean = [](const std::vector<float>& all) {
      return std::accumulate(all.begin(), all.end(), 0.0) / all.size();
    };
    for (const std::string& level : file.levels)
      EXPECT_NEAR(mean(samples_of<float>(level)), mean(samples_of<float>(file.levels[0])), 1e-6) << size;
  }
  EXPECT_THAT(ktx2("size 6x1\nout height = u").bytes(1),
              ElementsAre(testing::AnyOf(42, 43), testing::AnyOf(127, 128), testing::AnyOf(212, 213)));
}

TEST_F(PictureFiles, ColourIsAveragedAsLightAndDataAsNumbers) {
  const std::string checker = " = (u < 0.5) == (v < 0.5)\nsize 2";
  for (const std::string name : {"color", "emission"}) {
    const Ktx2 color = ktx2("out " + name + checker);
    EXPECT_EQ(color.format, 43) << "R8G8B8A8_SRGB";
    EXPECT_THAT(color.bytes(1), ElementsAre(188, 188, 188, 255));
  }
  const Ktx2 data = ktx2("out roughness" + checker);
  EXPECT_EQ(data.format, 9) << "R8_UNORM";
  EXPECT_THAT(data.bytes(1), ElementsAre(128));

  const Ktx2 deep = ktx2("size 2\nout color = rgb(0.5, u < 0.5, 0)", "--depth 16");
  EXPECT_EQ(deep.format, 91) << "R16G16B16A16_UNORM, which is linear";
  EXPECT_THAT(samples_of<uint16_t>(deep.levels[1]), ElementsAre(14028, 32768, 0, 65535));
}

TEST_F(PictureFiles, ClearPixelsLendNoColourAndGlassStaysGlass) {
  EXPECT_THAT(ktx2("size 2\nout color = rgb(u < 0.5, u > 0.5, 0, u < 0.5)").bytes(1), ElementsAre(255, 0, 0, _));
  EXPECT_THAT(ktx2("size 2\nout color = rgb(0, 1, 0, 0)").bytes(1), ElementsAre(0, 255, 0, 0));
  EXPECT_THAT(ktx2("size 4x1\nout color = rgb(1, 1, 1, 0.2 + 0.4 * (fract(2 * u) < 0.5))").bytes(1),
              ElementsAre(255, 255, 255, 102, 255, 255, 255, 102));
}

TEST_F(PictureFiles, CutOutsKeepTheirCoverage) {
  for (const std::string mask : {"noise(cells: 16) > 0.6", "noise(cells: 16) > 0.4", "fract(u * 16) < 0.25"}) {
    const Ktx2 file = ktx2("size 64\nout color = rgb(0, 1, 0, " + mask + ")");
    const auto coverage = [&](size_t level) {
      const Bytecode rgba = file.bytes(level);
      double passing = 0;
      for (size_t i = 3; i < rgba.size(); i += 4) passing += rgba[i] >= 128 ? 4 : 0;
      return passing / static_cast<double>(rgba.size());
    };
    for (size_t level = 1; level <= 4; ++level) EXPECT_NEAR(coverage(level), coverage(0), 1.0 / 32) << mask;
  }
}

TEST_F(PictureFiles, NormalsStayUnitLength) {
  const Ktx2 file = ktx2("size 24x10\nout normal = noise(cells: 8).normals(20)");
  EXPECT_EQ(file.format, 37) << "R8G8B8A8_UNORM";
  for (size_t level = 0; level < file.levels.size(); ++level) {
    const Bytecode rgba = file.bytes(level);
    for (size_t i = 0; i < rgba.size(); i += 4)
      EXPECT_NEAR(std::hypot(rgba[i] - 127.5, rgba[i + 1] - 127.5, rgba[i + 2] - 127.5), 127.5, 1) << level;
  }
  EXPECT_THAT(ktx2("size 2x1\nout normal = rgb(u < 0.5, 0.5, 0.5)").bytes(1), ElementsAre(128, 128, 255, 255));
}

TEST_F(PictureFiles, OrmTakesThePlaceOfItsThreeMaps) {
  write("m.recipe",
        "texture m { size 5x3; out metallic = u; out color = 1; out occlusion = v; out roughness = noise() }\n"
        "texture n { size 1; out metallic = 0.4 }");
  succeed("leaven m.recipe");
  EXPECT_EQ(succeed("leaven m.recipe --orm"), "m-orm-0.png\nm-color-0.png\nn-orm-0.png\n");
  const Png orm = png("m-orm-0.png");
  int channel = 0;
  for (const Png& map : {png("m-occlusion-0.png"), png("m-roughness-0.png"), png("m-metallic-0.png")}) {
    for (size_t i = 0; i < map.pixels.size(); ++i) EXPECT_EQ(orm.at(i, 0, channel), map.pixels[i]);
    ++channel;
  }
  EXPECT_THAT(png("n-orm-0.png").pixels, ElementsAre(255, 204, 102));
  EXPECT_EQ(succeed("leaven m.recipe --orm --output color"), "m-color-0.png\n");
  EXPECT_EQ(succeed("leaven m.recipe --orm --output orm --asset m"), "m-orm-0.png\n");
  expect_refusal("leaven m.recipe --orm --output roughness", 2, "part of the output `orm`");
  expect_refusal("leaven t.recipe --orm --output orm", 1, "has no output `orm`");
  write("own.recipe", texture("out orm = 1\nout roughness = 1"));
  expect_refusal("leaven own.recipe --orm", 1, "of its own");
}

TEST_F(PictureFiles, DirectXGivesWhatTheRecipeWould) {
  write(
      "n.recipe",
      texture(
          "size 16\nh = circle(0.3, soft: 0.3)\nout normal = h.normals(5)\nout theirs = h.normals(5, directx: true)"));
  succeed("leaven n.recipe --directx");
  const Png flipped = png("t-normal-0.png");
  EXPECT_EQ(flipped.pixels, png("t-theirs-0.png").pixels);
  EXPECT_LT(flipped.at(8, 5, 1), 110);
}

}  // namespace
}  // namespace leaven::test
