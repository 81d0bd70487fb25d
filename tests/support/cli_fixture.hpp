// Runs the programs as a user does, in a folder of their own. libpng reads what they write.
#pragma once

#include "tests/support/support.hpp"

#include <png.h>
#include <sys/wait.h>

namespace leaven::test {

namespace fs = std::filesystem;

struct Png {
  uint32_t width = 0;
  uint32_t height = 0;
  int channels = 0;
  int depth = 0;
  Bytecode pixels;  // as stored

  // At 8 bits.
  [[nodiscard]] int at(size_t x, size_t y, int channel = 0) const {
    return pixels[(y * width + x) * channels + channel];
  }
};

class Cli : public testing::Test {
 protected:
  struct Result {
    int status;
    std::string out;
    std::string err;
  };

  void SetUp() override {
    std::string name = (fs::temp_directory_path() / "leaven-test-XXXXXX").string();
    folder_ = mkdtemp(name.data());
    write("a.recipe",
          "param level = 0.5 in 0..1\nparam tint = #ff0000\n"
          "texture a { size 8x4; out color = tint * noise(); out flat = level }\n");
  }
  void TearDown() override { fs::remove_all(folder_); }

  [[nodiscard]] fs::path path_of(const std::string& name) const { return folder_ / name; }
  void write(const std::string& name, const std::string& text) const { write_file(folder_ / name, bytes_of(text)); }
  [[nodiscard]] std::string read(const std::string& name) const { return read_file(folder_ / name, 1 << 26); }
  [[nodiscard]] bool exists(const std::string& name) const { return fs::exists(folder_ / name); }

  [[nodiscard]] Result run(const std::string& script) const {
    const std::string command = "cd '" + folder_.string() + "' && PATH='" LEAVEN_BINARY_DIR "':$PATH && (" + script +
                                ") </dev/null >.out 2>.err";
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
  }

  std::string succeed(const std::string& script) const {  // NOLINT(modernize-use-nodiscard): often run for its files
    const Result result = run(script);
    EXPECT_EQ(result.status, 0) << script;
    EXPECT_EQ(result.err, "") << script;
    return result.out;
  }

  void expect_refusal(const std::string& script, int status, const std::string& message) const {
    const Result result = run(script);
    EXPECT_EQ(result.status, status) << script;
    EXPECT_EQ(result.out, "") << script;
    EXPECT_THAT(result.err, HasSubstr(message)) << script;
    EXPECT_EQ(result.err.find("error:"), result.err.rfind("error:")) << "one message, not: " << result.err;
  }

  [[nodiscard]] Png png(const std::string& name) const {
    std::FILE* file = std::fopen((folder_ / name).c_str(), "rb");
    if (file == nullptr) throw Failure("no file " + name);
    png_structp reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(reader);
    png_init_io(reader, file);
    png_read_png(reader, info, PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
    Png image = {png_get_image_width(reader, info), png_get_image_height(reader, info), png_get_channels(reader, info),
                 png_get_bit_depth(reader, info)};
    for (const png_byte* row : std::span(png_get_rows(reader, info), image.height))
      image.pixels.insert(image.pixels.end(), row, row + png_get_rowbytes(reader, info));
    png_destroy_read_struct(&reader, &info, nullptr);
    std::fclose(file);
    return image;
  }

 private:
  fs::path folder_;
};

}  // namespace leaven::test
