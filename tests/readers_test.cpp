// Pictures are checked against stb_image, which shares no code with libpng or libjpeg.
#include "formats/readers/image_reader.hpp"
#include "formats/readers/palette_reader.hpp"
#include "tests/support/support.hpp"

#include <libdeflate.h>

#include <cstdio>
#include <cstring>
#include <random>
#include <regex>

#include <jpeglib.h>

#ifndef __clang_analyzer__
#endif
#include <stb/stb_image.h>

namespace leaven::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::StartsWith;
using Palette = std::vector<std::array<uint8_t, 4>>;

std::string contents(const std::filesystem::path& path) { return read_file(path, 1U << 24); }

std::vector<int> samples_of(const Picture& picture) {
  if (picture.depth == 8) return {picture.bytes().begin(), picture.bytes().end()};
  std::vector<uint16_t> wide(picture.size() / 2);
  std::memcpy(wide.data(), picture.pixels.get(), picture.size());
  return {wide.begin(), wide.end()};
}

std::vector<int> samples_of(const std::string& file) { return samples_of(read_image(file, "f")); }

std::string shape_of(const std::string& file) {
  const Picture picture = read_image(file, "f");
  return std::to_string(picture.width) + "x" + std::to_string(picture.height) + "x" + std::to_string(picture.channels) +
         ", " + std::to_string(picture.depth) + " bits";
}

std::vector<int> stb_samples(const std::string& file, int channels) {
  const uint8_t* bytes = bytes_of(file).data();
  const int size = int(file.size());
  int width = 0;
  int height = 0;
  const auto take = [&](auto* pixels) {
    if (pixels == nullptr) throw std::runtime_error(stbi_failure_reason());
    std::vector<int> samples(pixels, pixels + width * height * channels);
    stbi_image_free(pixels);
    return samples;
  };
  if (stbi_is_16_bit_from_memory(bytes, size))
    return take(stbi_load_16_from_memory(bytes, size, &width, &height, nullptr, channels));
  return take(stbi_load_from_memory(bytes, size, &width, &height, nullptr, channels));
}

double mean_difference(const std::vector<int>& a, const std::vector<int>& b) {
  if (a.size() != b.size()) return INFINITY;
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return sum / double(a.size());
}

template <class Read>
std::string refusal(Read read, const std::string& file) {
  // A copy of the exact size lets the sanitizer see a read past the end.
  const std::vector<char> exact(file.begin(), file.end());
  try {
    read({exact.data(), exact.size()}, "f");
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "accepted";
}

std::string image_refusal(const std::string& file) { return refusal(read_image, file); }
std::string palette_refusal(const std::string& file) { return refusal(read_palette, file); }

std::string big_endian(uint32_t value, int size) {
  std::string bytes;
  while (size-- > 0) bytes += char(value >> (8 * size));
  return bytes;
}

std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size(), 4) + body + big_endian(libdeflate_crc32(0, body.data(), body.size()), 4);
}

enum PngType : char { kGrey = 0, kRgb = 2, kIndexed = 3, kGreyAlpha = 4, kRgba = 6 };

struct RawPng {
  uint32_t width;
  uint32_t height;
  char depth;
  PngType type;
  std::vector<std::string> rows;
  std::string chunks;
  bool interlaced = false;

  // The rows go unfiltered into one stored block.
  [[nodiscard]] std::string file() const {
    std::string raw;
    for (const std::string& row : rows) raw += '\0' + row;
    const std::string size = {char(raw.size()), char(raw.size() >> 8), char(~raw.size()), char(~raw.size() >> 8)};
    const std::string stream =
        "\x78\x01\x01" + size + raw + big_endian(libdeflate_adler32(1, raw.data(), raw.size()), 4);
    const std::string header =
        big_endian(width, 4) + big_endian(height, 4) + std::string{depth, type, 0, 0, interlaced};
    return "\x89PNG\r\n\x1A\n" + chunk("IHDR", header) + chunks + chunk("IDAT", stream) + chunk("IEND", "");
  }
};

const std::string kThreeColors = chunk("PLTE", "\1\2\3\4\5\6\7\10\11");

struct Jpeg {
  J_COLOR_SPACE stored = JCS_YCbCr;
  bool progressive = false;
  bool adobe = true;
  uint32_t width = 21;
  uint32_t height = 13;
  std::vector<uint8_t> flat;  // one pixel, or none for smooth ramps

  [[nodiscard]] std::string file() const {
    jpeg_compress_struct jpeg;
    jpeg_error_mgr errors;
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &bytes, &size);
    const bool inks = stored == JCS_CMYK || stored == JCS_YCCK;
    const int channels = inks ? 4 : (stored == JCS_GRAYSCALE ? 1 : 3);
    jpeg.image_width = width;
    jpeg.image_height = height;
    jpeg.input_components = channels;
    jpeg.in_color_space = inks ? JCS_CMYK : (channels == 1 ? JCS_GRAYSCALE : JCS_RGB);
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, stored);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (!adobe) jpeg.write_Adobe_marker = FALSE;
    if (progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (uint32_t y = 0; y < height; ++y) {
      std::vector<uint8_t> row(width * channels);
      for (size_t i = 0; i < row.size(); ++i)
        row[i] = flat.empty() ? 40 * (i % channels) + 2 * (i / channels) + 7 * y : flat[i % channels];
      uint8_t* start = row.data();
      jpeg_write_scanlines(&jpeg, &start, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    std::string file(bytes, bytes + size);
    std::free(bytes);
    return file;
  }
};

std::string with_segment(std::string jpeg, const std::string& data) {
  return jpeg.insert(2, "\xFF\xE1" + big_endian(data.size() + 2, 2) + data);
}

std::string with_orientation(const std::string& jpeg, uint32_t tag, bool little_endian = false) {
  const auto number = [&](uint32_t value, int size) {
    const std::string bytes = big_endian(value, size);
    return little_endian ? std::string(bytes.rbegin(), bytes.rend()) : bytes;
  };
  const std::string entry = number(0x112, 2) + number(3, 2) + number(1, 4) + number(tag, 2) + number(0, 2);
  return with_segment(jpeg, "Exif\0\0"s + (little_endian ? "II" : "MM") + number(42, 2) + number(8, 4) + number(1, 2) +
                                entry + number(0, 4));
}

// Overwrites part of the frame header: the precision is at 4, the height at 5 and the width at 7.
std::string with_frame(std::string jpeg, size_t offset, const std::string& bytes) {
  return jpeg.replace(jpeg.find("\xFF\xC0") + offset, bytes.size(), bytes);
}

TEST(PngReader, ScalesShallowGreyAndKeepsSixteenBits) {
  EXPECT_THAT(samples_of(RawPng{3, 1, 1, kGrey, {"\xA0"}}.file()), ElementsAre(255, 0, 255));
  EXPECT_THAT(samples_of(RawPng{3, 1, 2, kGrey, {"\x6C"}}.file()), ElementsAre(85, 170, 255));
  EXPECT_THAT(samples_of(RawPng{1, 2, 4, kGrey, {"\x10", "\xE0"}}.file()), ElementsAre(17, 238));
  EXPECT_THAT(samples_of(RawPng{1, 1, 16, kRgb, {"\1\2\3\4\5\6"}}.file()), ElementsAre(0x102, 0x304, 0x506));
}

TEST(PngReader, HasAlphaOnlyWhereAPixelIsNotOpaque) {
  EXPECT_THAT(samples_of(RawPng{2, 1, 8, kGreyAlpha, {"\7\xFF\10\x80"}}.file()),
              ElementsAre(7, 7, 7, 255, 8, 8, 8, 128));
  EXPECT_THAT(samples_of(RawPng{2, 1, 16, kGreyAlpha, {"\1\2\xFF\xFF\3\4\xFF\xFF"}}.file()), ElementsAre(0x102, 0x304));
  EXPECT_THAT(samples_of(RawPng{2, 1, 8, kRgba, {"\1\2\3\xFF\4\5\6\xFF"}}.file()), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(samples_of(RawPng{2, 1, 8, kGrey, {"\7\10"}, chunk("tRNS", "\0\10"s)}.file()),
              ElementsAre(7, 7, 7, 255, 8, 8, 8, 0));
}

TEST(PngReader, LooksUpAPalette) {
  EXPECT_THAT(samples_of(RawPng{2, 1, 2, kIndexed, {"\x90"}, kThreeColors}.file()), ElementsAre(7, 8, 9, 4, 5, 6));
  EXPECT_THAT(samples_of(RawPng{2, 1, 4, kIndexed, {"\x02"}, kThreeColors + chunk("tRNS", "\x90")}.file()),
              ElementsAre(1, 2, 3, 144, 7, 8, 9, 255));
  EXPECT_EQ(image_refusal(RawPng{1, 1, 8, kIndexed, {"\3"}, kThreeColors}.file()),
            "f: the PNG is damaged (it uses colour 4 of a palette of 3)");
}

TEST(PngReader, WeavesInterlacedPasses) {
  EXPECT_THAT(samples_of(RawPng{3, 2, 8, kGrey, {"\1", "\3", "\2", "\4\5\6"}, "", true}.file()),
              ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(PngReader, IgnoresWhatDoesNotChangeStoredValues) {
  const std::string gamma = chunk("gAMA", big_endian(100000, 4)) + chunk("sBIT", "\4\4\4\4");
  for (const std::string& chunks : {gamma, chunk("iCCP", "not a profile"), chunk("tRNS", "\0\1\0\2\0\3"s),
                                    chunk("prVt", std::string(9 << 20, 'x'))}) {
    EXPECT_THAT(samples_of(RawPng{1, 1, 8, kRgba, {"\x11\x40\x83\x7F"}, chunks}.file() + "trailer"),
                ElementsAre(0x11, 0x40, 0x83, 0x7F));
  }
}

TEST(PngReader, RefusesWhatLibpngWouldPatchUp) {
  EXPECT_THAT(image_refusal(RawPng{1, 1, 8, kRgb, {"\1\2\3"}, chunk("tRNS", "\1")}.file()), HasSubstr("damaged (tRNS"));
  EXPECT_THAT(image_refusal(RawPng{1, 2, 8, kGrey, {"\1"}}.file()), HasSubstr("damaged"));
  EXPECT_THAT(image_refusal(RawPng{0, 1, 8, kGrey, {""}}.file()), HasSubstr("width is zero"));
}

TEST(PngReader, AgreesWithStbOnPngSuite) {
  if (!exists(kSharedData / "pngsuite")) GTEST_SKIP() << "no " << kSharedData / "pngsuite";
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(kSharedData / "pngsuite")) {
    if (entry.path().extension() != ".png") continue;
    SCOPED_TRACE(entry.path());
    const std::string file = contents(entry.path());
    const Picture picture = read_image(file, "f");
    const std::vector<int> rgba = stb_samples(file, 4);
    bool opaque = true;
    for (size_t i = 3; i < rgba.size(); i += 4) opaque = opaque && rgba[i] == (1 << picture.depth) - 1;
    const bool grey = (file[25] & 2) == 0;
    EXPECT_EQ(picture.channels, !opaque ? 4U : (grey ? 1U : 3U));
    EXPECT_EQ(big_endian(picture.width, 4) + big_endian(picture.height, 4), file.substr(16, 8));
    EXPECT_EQ(samples_of(picture), stb_samples(file, int(picture.channels)));
    ++count;
  }
  EXPECT_GE(count, 161);
}

TEST(JpegReader, AgreesWithStb) {
  for (const J_COLOR_SPACE stored : {JCS_GRAYSCALE, JCS_YCbCr, JCS_RGB, JCS_CMYK, JCS_YCCK}) {
    SCOPED_TRACE(stored);
    const std::string file = Jpeg{stored}.file();
    const int channels = stored == JCS_GRAYSCALE ? 1 : 3;
    EXPECT_EQ(shape_of(file), "21x13x" + std::to_string(channels) + ", 8 bits");
    EXPECT_LT(mean_difference(samples_of(file), stb_samples(file, channels)), 0.5);
    EXPECT_EQ(samples_of(Jpeg{stored, true}.file()), samples_of(file));
  }
}

TEST(JpegReader, InvertsInksOnlyForAdobe) {
  Jpeg inks = {.stored = JCS_CMYK, .width = 1, .height = 1, .flat = {255, 0, 100, 51}};
  EXPECT_THAT(samples_of(inks.file()), ElementsAre(51, 0, 20));
  inks.adobe = false;
  EXPECT_THAT(samples_of(inks.file()), ElementsAre(0, 204, 124));
}

// These bits end up in bytecode, so they must not depend on the machine.
TEST(JpegReader, GivesTheSameBitsEverywhere) {
  const Picture picture = read_image(Jpeg{}.file(), "f");
  EXPECT_EQ(libdeflate_crc32(0, picture.pixels.get(), picture.size()), 2427401005U);
}

TEST(JpegReader, TurnsThePictureUpright) {
  const std::string plain = Jpeg{.stored = JCS_GRAYSCALE, .width = 3, .height = 2}.file();
  const std::vector<int> stored = samples_of(plain);
  ASSERT_EQ(std::set(stored.begin(), stored.end()).size(), 6U);
  // The stored pixels are abc over def. Tags 0 and 9 mean nothing.
  const std::string orders[] = {"abcdef", "abcdef", "cbafed", "fedcba", "defabc",
                                "adbecf", "daebfc", "fcebda", "cfbead", "abcdef"};
  for (uint32_t tag = 0; tag < std::size(orders); ++tag) {
    SCOPED_TRACE(tag);
    std::vector<int> expected;
    for (const char letter : orders[tag]) expected.push_back(stored[letter - 'a']);
    EXPECT_EQ(samples_of(with_orientation(plain, tag, true)), expected);
    EXPECT_EQ(samples_of(with_segment(with_orientation(plain, tag), "XMP comes in the same marker")), expected);
    EXPECT_THAT(shape_of(with_orientation(plain, tag)), StartsWith(tag >= 5 && tag <= 8 ? "2x3" : "3x2"));
  }
}

// Each shows its own digit and was compressed by itself, so they are close but not equal.
TEST(JpegReader, TurnsPhotographsUpright) {
  if (!exists(kSharedData / "exif")) GTEST_SKIP() << "no " << kSharedData / "exif";
  for (const std::string kind : {"Landscape_", "Portrait_"}) {
    const std::vector<int> upright = stb_samples(contents(kSharedData / "exif" / (kind + "1.jpg")), 3);
    for (int tag = 0; tag <= 8; ++tag) {
      const std::string file = contents(kSharedData / "exif" / (kind + std::to_string(tag) + ".jpg"));
      EXPECT_THAT(shape_of(file), StartsWith(kind == "Landscape_" ? "450x300x3" : "300x450x3"));
      EXPECT_LT(mean_difference(samples_of(file), upright), 6) << kind << tag;
    }
  }
}

TEST(JpegReader, RefusesWhatLibjpegWouldPatchUp) {
  const std::string file = Jpeg{}.file();
  EXPECT_THAT(image_refusal(file.substr(0, file.size() - 40) + "\xFF\xD9"), HasSubstr("premature end"));
  EXPECT_THAT(image_refusal(with_frame(file, 4, "\14")), HasSubstr("not supported"));
  EXPECT_EQ(samples_of(file + "a phone's own trailer"), samples_of(file));

  std::string stopped = Jpeg{.progressive = true}.file();
  stopped = stopped.substr(0, stopped.rfind("\xFF\xC4")) + "\xFF\xD9";
  EXPECT_EQ(image_refusal(stopped), "f: the JPEG is cut short");
}

TEST(JpegReader, RefusesEndlessScans) {
  std::string file = Jpeg{.stored = JCS_GRAYSCALE}.file();
  file = with_frame(file, 1, "\xC2");
  file.resize(file.find("\xFF\xDA"));
  // Six blocks, each with no change of level.
  const std::string scan = "\xFF\xDA\0\10\1\1\0\0\0\0\0\x0F"s;
  EXPECT_EQ(image_refusal(file + repeated(scan, 257) + "\xFF\xD9"), "f: the JPEG has more than 256 scans");
}

TEST(ImageReader, NamesOtherKindsOfFile) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "f: the file is empty"},
      {"GIF89a\1\0\1\0"s, "f: this is a GIF image, not a PNG or JPEG image"},
      {"BM\x46\0\0\0\0\0\0\0\x36\0"s, "a BMP image"},
      {"RIFF\x24\0\0\0WEBPVP8 "s, "a WebP image"},
      {"II*\0\10\0\0\0"s, "a TIFF image"},
      {"8BPS\0\1"s, "PSD"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:", "git lfs pull"},
      {"BMW and other words", "f: this is not a PNG or JPEG image"},
      {"\x89PNG\n\x1A\n\0\0\0\rIHDR"s, "ASCII conversion"}};
  for (const auto& [file, message] : cases) EXPECT_THAT(image_refusal(file), HasSubstr(message));
}

// The files hold no rows, so one that passes the limits fails as damaged.
TEST(ImageReader, LimitsTheSize) {
  const auto png = [](uint32_t width, uint32_t height, char depth, PngType type) {
    return image_refusal(RawPng{width, height, depth, type}.file());
  };
  EXPECT_THAT(png(16384, 4096, 8, kGrey), HasSubstr("damaged"));
  EXPECT_THAT(png(4096, 2048, 16, kRgba), HasSubstr("damaged"));
  EXPECT_EQ(png(16385, 1, 8, kGrey), "f: the image is 16385x1, and a side can be at most 16384");
  EXPECT_THAT(png(1, INT32_MAX, 8, kGrey), HasSubstr("a side can be at most"));
  EXPECT_EQ(png(4096, 2049, 16, kRgba),
            "f: the image is 4096x2049, which takes 65 MiB of pixels, and the most is 64 MiB");

  const auto jpeg = [](uint32_t width, uint32_t height) {
    return image_refusal(with_frame(Jpeg{}.file(), 5, big_endian(height, 2) + big_endian(width, 2)));
  };
  EXPECT_THAT(jpeg(16384, 1365), HasSubstr("damaged"));
  EXPECT_THAT(jpeg(16384, 1366), HasSubstr("the most is 64 MiB"));
  EXPECT_THAT(jpeg(65535, 1), HasSubstr("a side can be at most"));
}

std::vector<std::string> small_images() {
  return {RawPng{2, 1, 4, kIndexed, {"\x02"}, kThreeColors + chunk("tRNS", "\x90")}.file(),
          RawPng{3, 2, 8, kGrey, {"\1", "\3", "\2", "\4\5\6"}, chunk("tEXt", "a\0b"s), true}.file(),
          with_orientation(Jpeg{}.file(), 6), Jpeg{JCS_YCCK, true}.file()};
}

std::string corrupted(std::string file, std::mt19937& random) {
  for (uint32_t count = 1 + random() % 3; count > 0; --count) {
    const size_t at = random() % file.size();
    const size_t removed = random() % 8 == 0 ? random() % 4 : 1;
    file.replace(at, removed, 1, char(random()));
  }
  return file;
}

TEST(ImageReader, RefusesEveryTruncationQuietly) {
  testing::internal::CaptureStderr();
  for (const std::string& file : small_images()) {
    EXPECT_EQ(image_refusal(file), "accepted");
    for (size_t size = 0; size < file.size(); ++size)
      EXPECT_THAT(image_refusal(file.substr(0, size)), size < 4 ? HasSubstr("f: ") : HasSubstr("cut short")) << size;
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

// A PNG has checksums, so no damage goes unseen. A JPEG has none, and may give another picture.
TEST(ImageReader, SurvivesCorruptionQuietly) {
  testing::internal::CaptureStderr();
  std::mt19937 random(1);
  for (const std::string& file : small_images()) {
    for (uint64_t lap = 0; lap < 5 * sweep(20000); ++lap) {
      const std::string damaged = corrupted(file, random);
      const std::string message = image_refusal(damaged);
      if (message != "accepted" || (file.starts_with("\x89PNG") && !damaged.starts_with(file)))
        EXPECT_THAT(message, StartsWith("f: "));
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

const Palette kTwoColors = {{255, 128, 0, 255}, {1, 2, 171, 255}};
const std::string kPaletteFiles[] = {
    "GIMP Palette\nName: Two\nColumns: 2\n#\n255 128   0\tOrange 100\n\n# blue\n  1   2 171 7\n",
    "JASC-PAL\n0100\n2\n255 128 0\n1 2 171\n",
    "#Palette Name: Two\nFF8000 orange\n\n; blue\n#0102ab // deep\n",
};

std::string utf16(const std::string& text, bool big) {
  std::string wide;
  for (const char c : text) wide += big ? std::string{0, c} : std::string{c, 0};
  return wide;
}

TEST(PaletteReader, ReadsEachKindAsEditorsSaveIt) {
  for (const std::string& text : kPaletteFiles) {
    const auto with = [&](const char* from, const char* to) { return std::regex_replace(text, std::regex(from), to); };
    for (const std::string& file :
         {text, "\xEF\xBB\xBF" + text, with("\n", "\r\n") + "\x1A", with("\n", "\r"), with("\n", " \t\n\n"),
          with("(\\d) ", "$1\t"), with(" ", "\u00A0"), "\n" + text.substr(0, text.size() - 1), utf16(text, false),
          utf16(text, true), "\xFF\xFE" + utf16(text, false), "\xFE\xFF" + utf16(text, true)}) {
      EXPECT_EQ(read_palette(file, "f"), kTwoColors) << file;
    }
  }
}

TEST(PaletteReader, ReadsAlpha) {
  for (const char* file : {"GIMP Palette\nChannels: RGBA\n1 2 3 4 Name", "JASC-PAL\n0100\n1\n1 2 3 4", "#01020304"})
    EXPECT_EQ(read_palette(file, "f"), (Palette{{1, 2, 3, 4}})) << file;
}

TEST(PaletteReader, GivesTheLineAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "f: the file is empty"},
      {"GIMP Palette\n# none\n", "f: the palette has no colours"},
      {" \n", "f: the palette has no colours"},
      {"GIMP Palette\r\n\r\n1 256 3", "f:3: green must be a whole number from 0 to 255, not `256`"},
      {"GIMP Palette\n4294967297 2 3", "f:2: red must be"},
      {"GIMP Palette\n1 2 -3", "f:2: blue must be"},
      {"GIMP Palette\n1 2 0.5", "f:2: blue must be"},
      {"GIMP Palette\n1 2", "f:2: the colour has no blue value"},
      {"GIMP Palette\nChannels: RGBA\n1 2 3 Name", "f:3: alpha must be"},
      {"GIMP Palette\nChannels: CMYK", "f:2: the channels must be RGB or RGBA"},
      {"JASC-PAL\n0100\n2\n1 2 3", "f:3: the count of colours is `2`, but the file has 1"},
      {"JASC-PAL\n0100\n1\n1 2 3\n4 5 6", "f:3: the count of colours is `1`, but the file has 2"},
      {"JASC-PAL\n0100\n1 2 3", "f:3: expected the number of colours"},
      {"JASC-PAL\n1\n1 2 3", "f:2: expected the version 0100"},
      {"ff0000\n#ff00O0", "f:2: expected a colour as RRGGBB or RRGGBBAA, not `#ff00O0`"},
      {"#f80 orange", "f:1: expected a colour"},
      {"#ff0000, #00ff00", "f:1: put each colour on a line of its own"},
      {"255 0 0 red", "f:1: expected"},
      {"Colours", "f:1: expected `GIMP Palette`, `JASC-PAL` or a colour"},
      {"; paint.net Palette File\nFF102030", "f:1: this is a Paint.NET palette"},
      {"RIFF\x14\0\0\0PAL data"s, "f: this is a RIFF palette, not a GIMP .gpl, JASC .pal or .hex palette"},
      {RawPng{1, 1, 8, kGrey, {"\1"}}.file(), "f: this is a PNG image"},
      {"\0\0\0\x80\0\0"s, "f: this is not a GIMP"},
      {repeated("010203\n", 4096), "accepted"},
      {repeated("010203\n", 4097), "f:4097: a palette can have at most 4096 colours"}};
  for (const auto& [file, message] : cases) EXPECT_THAT(palette_refusal(file), StartsWith(message));
}

TEST(PaletteReader, SurvivesTruncationAndCorruption) {
  std::mt19937 random(2);
  const auto is_verdict = testing::MatchesRegex("accepted|f(:[1-9][0-9]*)?: [ -~]+");
  for (const std::string& text : kPaletteFiles) {
    for (const std::string& file : {text, utf16(text, false)}) {
      for (size_t size = 0; size < file.size(); ++size) EXPECT_THAT(palette_refusal(file.substr(0, size)), is_verdict);
      for (uint64_t lap = 0; lap < sweep(50000); ++lap)
        EXPECT_THAT(palette_refusal(corrupted(file, random)), is_verdict);
    }
  }
}

TEST(PaletteReader, ReadsPalettesFromRealTools) {
  const std::filesystem::path folder = kSharedData / "palettes";
  if (!exists(folder)) GTEST_SKIP() << "no " << folder;
  const std::string credits = contents(folder / "SOURCES.md");
  std::map<std::string, Palette> palettes;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (entry.is_directory() || name == "SOURCES.md") continue;
    std::smatch row;
    ASSERT_TRUE(std::regex_search(credits, row, std::regex("\\| " + name + " \\|.*\\| (\\d+) \\|"))) << name;
    palettes[name] = read_palette(contents(entry.path()), name);
    EXPECT_EQ(palettes[name].size(), std::stoul(row[1])) << name;
  }
  EXPECT_EQ(palettes.at("pear36.hex"), palettes.at("pear36-lospec.gpl"));
  EXPECT_THAT(palettes.at("pear36-alpha.hex").front(), ElementsAre(0x5E, 0x31, 0x5B, 0xBB));
  EXPECT_THAT(palettes.at("aseprite-rgba.gpl").back(), ElementsAre(34, 32, 52, 128));
  EXPECT_THAT(palettes.at("db16.pal").back(), ElementsAre(210, 170, 153, 255));
}

}  // namespace
}  // namespace leaven::test
