// Pictures, palettes and pixel art, from the file through bytecode to stored pixels.
#include "formats/readers/image_reader.hpp"
#include "formats/readers/palette_reader.hpp"
#include "tests/support/reference.hpp"

#include <random>

namespace leaven::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;

std::string png_of(const Picture& picture) {
  const std::vector<uint8_t> bytes = encode_png(picture);
  return {bytes.begin(), bytes.end()};
}

// With at most this many different pixels, of which some are clear.
Picture random_picture(Size size, uint32_t channels, uint32_t depth, uint32_t colors) {
  Picture picture(size.width, size.height, channels, depth);
  std::mt19937_64 random(colors);
  std::vector<uint64_t> palette(colors);
  for (uint64_t& color : palette) color = random() >> (channels == 4 && random() % 3 == 0 ? 64 - 3 * depth : 0);
  for (size_t at = 0; at < picture.size(); ++at)
    picture.bytes()[at] = uint8_t(palette[at / picture.pixel_bytes() % colors] >> (at % picture.pixel_bytes() * 8));
  return picture;
}

Size size_of(const Bytecode& bytecode) {
  const Pack pack(bytecode);
  return {int(pack.asset(0).width), int(pack.asset(0).height)};
}

// Each is an asset of one pack.
void expect_unchanged(const Files& files) {
  std::string recipe;
  for (size_t i = 0; i < files.size(); ++i)
    recipe += fmt::format("texture t{} {{ out color = image(\"{}\") }}\n", i, files[i].first);
  const Pack pack(compile_with(recipe, files));
  Context context;
  for (size_t i = 0; i < files.size(); ++i) {
    SCOPED_TRACE(files[i].first);
    const Picture picture = read_image(files[i].second, "f");
    const uint32_t asset = pack.find_asset(fmt::format("t{}", i).c_str());
    ASSERT_EQ(pack.asset(asset).width, picture.width);
    ASSERT_EQ(pack.asset(asset).height, picture.height);
    EXPECT_EQ(pack.output(asset, 0).channels == 1, picture.channels == 1);
    const int layout = picture.channels == 4 ? LEAVEN_FORMAT_RGBA8
                                             : (picture.channels == 3 ? LEAVEN_FORMAT_RGB8 : LEAVEN_FORMAT_GREY8);
    Bytecode stored(picture.size());
    const leaven_target target = {0, leaven_format(layout + (picture.depth == 16 ? LEAVEN_FORMAT_RGBA16 : 0)),
                                  stored.data()};
    EXPECT_EQ(context.expand(pack, {asset, 0, 0, 0, &target, 1}), LEAVEN_OK);
    EXPECT_TRUE(std::equal(stored.begin(), stored.end(), picture.pixels.get()));
  }
}

Files shared_files(const char* folder) {
  const std::set<std::filesystem::path> kinds = {".png", ".jpg", ".gpl", ".pal", ".hex"};
  Files files;
  for (const auto& entry : std::filesystem::directory_iterator(kSharedData / folder)) {
    if (kinds.contains(entry.path().extension()))
      files.emplace_back(entry.path().filename().string(), read_file(entry.path(), 1U << 24));
  }
  if (files.empty()) throw Failure(std::string("nothing in ") + folder);
  return files;
}

TEST(Image, ComesBackUnchangedHoweverItIsPacked) {
  Files files;
  const auto add = [&](Size size, uint32_t channels, uint32_t depth, uint32_t colors) {
    files.emplace_back(fmt::format("{} wide, {} colours of {}x{} bits", size.width, colors, channels, depth),
                       png_of(random_picture(size, channels, depth, colors)));
  };
  for (const uint32_t channels : {1, 3, 4}) {
    for (const uint32_t colors : {1, 2, 3, 5, 17, 256, 257}) add({67, 9}, channels, 8, colors);
    add({67, 9}, channels, 16, 600);
  }
  for (const Size size : {Size{1}, {2, 70}, {70, 1}}) add(size, 4, 8, 70);
  expect_unchanged(files);
}

TEST(Image, SmoothPicturesArePredictedAndPackFarSmaller) {
  for (const uint32_t channels : {3, 4}) {
    Picture picture(150, 21, channels, 8);
    std::mt19937 random(channels);
    for (size_t at = 0; at < picture.size(); ++at) {
      const size_t pixel = at / channels;
      picture.bytes()[at] = uint8_t(pixel % 150 * (at % channels + 1) + pixel / 150 * 7 + random() % 3);
    }
    Files files = {{"smooth.png", png_of(picture)}};
    expect_unchanged(files);
    files.insert(files.begin(), {"t.recipe", texture("out color = image(\"smooth.png\")")});
    EXPECT_LT(compilation_of(files)->pack(compiler::Compression::Zstd).size(), picture.size() / 2);
  }
}

TEST(Image, AllOfPngSuiteComesBackUnchanged) {
  if (!exists(kSharedData / "pngsuite")) GTEST_SKIP() << "no " << kSharedData / "pngsuite";
  expect_unchanged(shared_files("pngsuite"));
}

TEST(Image, PhotographsComeBackUpright) {
  if (!exists(kSharedData / "exif")) GTEST_SKIP() << "no " << kSharedData / "exif";
  expect_unchanged(shared_files("exif"));
}

const Files kTwoImages = {{"wide.png", png_of(random_picture({6, 2}, 3, 8, 12))},
                          {"tall.png", png_of(random_picture({3, 7}, 1, 8, 21))}};

TEST(Image, TheFirstGivesAnAssetItsSize) {
  const auto size = [](const std::string& before, const std::string& body) {
    return size_of(compile_with(before + "\n" + texture(body), kTwoImages));
  };
  EXPECT_THAT(size("", R"(out c = image("wide.png") * image("tall.png"))"), testing::FieldsAre(6, 2));
  EXPECT_THAT(size("", R"(a = image("tall.png"); out c = image("wide.png") * a)"), testing::FieldsAre(3, 7));
  EXPECT_THAT(size("", R"(out c = image("wide.png"); size 5x4)"), testing::FieldsAre(5, 4));
  EXPECT_THAT(size(R"(fn photo() { image("tall.png") })", "out c = photo()"), testing::FieldsAre(3, 7));
  EXPECT_THAT(size(R"(photo = image("tall.png"))", "out c = photo"), testing::FieldsAre(3, 7));
  EXPECT_THAT(size("", R"(out c = if chance() { image("tall.png") } else { 0 })"), testing::FieldsAre(3, 7));
  EXPECT_THAT(size(R"(fn unused() { image("tall.png") })", "out c = u"), testing::FieldsAre(256, 256));
}

TEST(Image, IsResampledWhereItIsMixedIn) {
  const Bytecode bytecode = compile_with(
      texture(R"(out smooth = image("wide.png"); out crisp = image("wide.png").sample(nearest: true))"), kTwoImages);
  const Image own = render(bytecode, {.width = 0})["smooth"];
  Outputs up = render(bytecode, {.width = 12, .height = 2});
  const auto down = [&](int x, int) {
    return (own.at(2 * x, 0) + own.at(2 * x + 1, 0) + own.at(2 * x, 1) + own.at(2 * x + 1, 1)) / 4;
  };
  const auto between = [&](int x, int y) {
    return 0.75 * own.at(x / 2, y) + 0.25 * own.at(x / 2 + 2 * (x % 2) - 1, y);
  };
  const auto whole = [&](int x, int y) { return own.at(x / 2, y); };
  EXPECT_TRUE(matches(render(bytecode, {.width = 3})["smooth"], down, 1e-6));
  EXPECT_TRUE(matches(up["smooth"], between, 1e-6));
  EXPECT_TRUE(matches(up["crisp"], whole, 1e-6));
}

TEST(Image, WithFewColoursTakesFewBits) {
  const Files files = {{"f.png", png_of(random_picture({32}, 4, 8, 4))}};
  EXPECT_LT(compile_with(texture(R"(f = image("f.png"); out a = f; out b = f.blur())"), files).size(),
            32 * 32 / 4 + 70);
}

TEST(Embedding, FilesLieBesideTheRecipeThatNamesThem) {
  const auto compilation = compilation_of(
      {{"art/t.recipe",
        "import \"parts/p\"\n" + texture(R"(out near = palette("c.hex")[0]; out far = tint(); out deep = photo())")},
       {"art/parts/p.recipe", "fn tint() { palette(\"c.hex\")[0] }\nfn photo() { image(\"more/f.png\") }"},
       {"art/c.hex", "ff0000"},
       {"art/parts/c.hex", "0000ff"},
       {"art/parts/more/f.png", kTwoImages[0].second}});
  ASSERT_EQ(compilation->diagnostics().render(), "");
  Outputs got = render(compilation->pack(), {.width = 1});
  EXPECT_THAT(got["near"].rgba, ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(got["far"].rgba, ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(compilation->files(), testing::UnorderedElementsAre("art/t.recipe", "art/parts/p.recipe", "art/c.hex",
                                                                  "art/parts/c.hex", "art/parts/more/f.png"));
}

TEST(Embedding, ABadFileIsRefusedWithItsNameAndTheCause) {
  const std::string png = kTwoImages[0].second;
  const auto refusal = [](const std::string& call, const std::string& contents) {
    const auto compilation =
        compilation_of({{"art/t.recipe", texture("x = " + call + "\nout g = 1")}, {"art/f", contents}});
    EXPECT_FALSE(compilation->ok()) << call;
    return compilation->diagnostics().render();
  };
  const auto names = [](const char* cause) {
    return AllOf(HasSubstr("art/t.recipe:2:"), HasSubstr("error: art/f"), HasSubstr(cause));
  };
  EXPECT_THAT(refusal("image(\"f\")", png.substr(0, png.size() - 20)), names("cut short"));
  EXPECT_THAT(refusal("image(\"f\")", "GIF89a" + png), names("GIF"));
  EXPECT_THAT(refusal("image(\"f\")", ""), names("empty"));
  EXPECT_THAT(refusal("palette(\"f\")", "ff0000\nnonsense\n"), names("art/f:2"));
  EXPECT_THAT(refusal("palette(\"f\")", png), names("palette"));
  EXPECT_THAT(refusal("image(\"g\")", png), HasSubstr("cannot read art/g"));
}

void expect_palette(const std::string& file) {
  const auto colors = read_palette(file, "f");
  const Bytecode bytecode =
      compile_with(texture("param i = 0\ncolors = palette(\"f\")\nout count = colors.length(); out color = colors[i]"),
                   {{"f", file}});
  for (size_t i = 0; i < colors.size(); i += 1 + colors.size() / 40) {
    Outputs got = render(bytecode, {.width = 1, .settings = {{"i", {float(colors.size() - 1 - i)}}}});
    ASSERT_EQ(got["count"].at(0, 0), colors.size());
    for (int c = 0; c < 4; ++c)
      ASSERT_NEAR(got["color"].at(0, 0, c) * 255, colors.rbegin()[ptrdiff_t(i)][c], 1e-3) << i;
  }
}

TEST(Palette, IsAListOfItsColours) {
  expect_palette("102030");
  expect_palette("10203040\n506070\n8090a000\n");
  expect_palette(repeated("0055aa\n", kMaxPaletteColors - 1) + "fedcba");
}

TEST(Palette, LoadsThoseOfRealTools) {
  if (!exists(kSharedData / "palettes")) GTEST_SKIP() << "no " << kSharedData / "palettes";
  for (const auto& [name, file] : shared_files("palettes")) {
    SCOPED_TRACE(name);
    expect_palette(file);
  }
}

TEST(Pixels, GiveTheirValuesCrisplyAtAnySize) {
  for (const auto& [rows, values] : {std::pair(R"(".# ", "#.#")", std::vector{0, 1, 0, 1, 0, 1}),
                                     {R"("012", "3.#")", {0, 1, 2, 3, 0, 1}},
                                     {R"("49a", "Ff.")", {4, 9, 10, 15, 15, 0}}}) {
    for (const Size size : {Size{3, 2}, {12, 10}, {10, 6}}) {
      const auto cell = [&, &values = values](int x, int y) {
        return values[int((y + 0.5) * 2 / size.height) * 3 + int((x + 0.5) * 3 / size.width)];
      };
      EXPECT_TRUE(matches(draw_one(fmt::format("pixels({})", rows), size), cell, 0)) << rows;
    }
  }
}

TEST(Pixels, TakeColoursWithZeroClear) {
  const Image image = draw_one(R"(pixels("21.3", colors: [#f00, #00ff0033, u]))", {4, 1});
  EXPECT_EQ(image.at(2, 0, 3), 0);
  EXPECT_THAT(std::vector(image.rgba.begin(), image.rgba.begin() + 8), ElementsAre(0, 1, 0, 0.2F, 1, 0, 0, 1));
  EXPECT_THAT(std::vector(image.rgba.begin() + 12, image.rgba.end()), ElementsAre(0.875, 0.875, 0.875, 1));
}

// The pack of one call, with other bytes in place of its picture.
Bytecode with_picture(const std::string& call, const Bytecode& picture) {
  const Bytecode original = {2, 1, 3, 8, 0, 1, 2, 3, 4, 5, 6};
  Picture two(2, 1, 3, 8);
  std::copy(original.begin() + 5, original.end(), two.bytes().begin());
  const auto compilation = compilation_of(
      {{"t", texture("size 4\nout color = " + call)}, {"f.png", png_of(two)}, {"f.hex", "010203\n040506"}});
  Bytecode payload = compilation->linked().payload.bytes;
  const auto at = std::search(payload.begin(), payload.end(), original.begin(), original.end());
  if (at == payload.end() || picture.size() != original.size()) throw Failure("the picture cannot be replaced");
  std::copy(picture.begin(), picture.end(), at);
  return compiler::make_pack(payload, compiler::Compression::Plain);
}

const std::array<std::string, 2> kReaders = {"image(\"f.png\")", "u.ramp(palette(\"f.hex\"))"};

TEST(EmbeddedBytes, ThatAreMalformedAreRefusedOnLoading) {
  const std::map<std::string, Bytecode> faults = {
      {"no width", {0, 1, 3, 8, 2, 1, 2, 3, 4, 5, 6}},
      {"too few samples", {3, 1, 3, 8, 0, 1, 2, 3, 4, 5, 6}},
      {"too many samples", {1, 1, 3, 8, 0, 1, 2, 3, 4, 5, 6}},
      {"two channels", {3, 1, 2, 8, 0, 1, 2, 3, 4, 5, 6}},
      {"a depth of 0", {2, 1, 3, 0, 2, 1, 2, 3, 4, 5, 6}},
      {"a depth of 6", {8, 1, 1, 6, 0, 1, 2, 3, 4, 5, 6}},
      {"a depth of 32", {0x81, 0x00, 0x81, 0x00, 1, 32, 0, 1, 2, 3, 4}},
      {"a palette past the end", {1, 1, 3, 8, 0xFF, 0xFF, 0xFF, 0x7F, 4, 5, 6}},
      {"a count of bits that overflows", {0x80, 0x80, 1, 0x80, 0x80, 1, 4, 16, 0x80, 0x80, 0}},
      {"an endless varint", Bytecode(11, 0xFF)}};
  for (const std::string& call : kReaders) {
    ASSERT_EQ(error_of(with_picture(call, {1, 2, 3, 8, 0, 6, 5, 4, 3, 2, 1})).status, LEAVEN_OK);
    for (const auto& [fault, picture] : faults) {
      leaven_error error;
      EXPECT_FALSE(Pack(with_picture(call, picture), &error)) << fault;
      EXPECT_EQ(error.status, LEAVEN_BAD_BYTECODE) << fault;
    }
  }
}

TEST(EmbeddedBytes, AnIndexPastThePaletteIsBlack) {
  for (const std::string& call : kReaders) {
    EXPECT_EQ(render(with_picture(call, {3, 1, 3, 8, 1, 9, 9, 9, 1, 2, 255}))["color"].mean(), 0) << call;
    EXPECT_EQ(render(with_picture(call, {1, 1, 4, 16, 1, 9, 9, 9, 9, 255, 255}))["color"].mean(), 0) << call;
  }
}

}  // namespace
}  // namespace leaven::test
