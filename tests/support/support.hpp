// Compiles recipes from strings and renders them through the public API.
#pragma once

#include "compiler/compiler.hpp"
#include "formats/files/file_io.hpp"
#include "leaven.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace leaven::test {

using testing::HasSubstr;
using Bytecode = std::vector<uint8_t>;

inline const std::filesystem::path kSourceDir = LEAVEN_SOURCE_DIR;
inline const std::filesystem::path kSharedData = kSourceDir / ".." / "shared" / "data";  // may be absent

std::vector<std::filesystem::path> recipes_in(const std::string& folder);

// How many seeds a sweep takes: `full` under ./dev soak.
uint64_t sweep(uint64_t full, uint64_t quick = 200);

// The first file is the recipe, and the others may be imported.
using Files = std::vector<std::pair<std::string, std::string>>;
std::unique_ptr<compiler::Compilation> compilation_of(const Files& files);
std::string diagnostics_of(const std::string& recipe);

// These throw on an error.
Bytecode compile(const std::string& recipe);
Bytecode compile_with(const std::string& recipe, Files files);
Bytecode compile_file(const std::filesystem::path& path);

std::string texture(const std::string& body);
std::string repeated(const std::string& text, size_t count);

struct Image {
  int width = 0;
  int height = 0;
  std::vector<float> rgba;

  // Wraps.
  [[nodiscard]] float at(int x, int y, int channel = 0) const {
    return rgba[4 * size_t((y % height + height) % height * width + (x % width + width) % width) + channel];
  }
  [[nodiscard]] double mean(int channel = 0) const;
  bool operator==(const Image&) const = default;
};

void PrintTo(const Image& image, std::ostream* out);  // NOLINT(readability-identifier-naming): GoogleTest's name

template <class Visit>
void for_each_pixel(const Image& image, Visit visit) {
  for (int y = 0; y < image.height && !testing::Test::HasFailure(); ++y) {
    for (int x = 0; x < image.width; ++x) visit(x, y);
  }
}

struct Render {
  uint32_t width = 32;
  uint32_t height = 0;
  uint64_t seed = 0;
  uint32_t asset = 0;
  uint32_t threads = 1;
  bool fuse = true;
  leaven_options options = {};
  std::vector<leaven_setting> settings = {};
};

using Outputs = std::map<std::string, Image>;

// Every output, as floats. With `error`, a failure goes there and is not thrown.
Outputs render(const Bytecode& bytecode, const Render& how = {}, leaven_error* error = nullptr);
leaven_error error_of(const Bytecode& bytecode, const Render& how = {});

// The picture of one formula.
Image picture(const std::string& formula, const Render& how = {});

// The numbers that a texture's body gives for each seed, by output.
std::map<std::string, std::vector<double>> numbers(const std::string& recipe, uint64_t seeds);

std::vector<leaven_simd> available_simd();

}  // namespace leaven::test
