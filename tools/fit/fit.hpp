// Finds a short recipe that looks like an image.
#pragma once

#include "formats/files/picture.hpp"

#include <atomic>
#include <functional>
#include <string>

namespace leaven::fit {

enum class Mode : uint8_t { Auto, Material, Shapes };

inline constexpr uint32_t kUsualEffort = 5;

struct Request {
  std::string name;    // for the asset. What cannot be in a name is replaced
  std::string source;  // for the recipe's first comment
  Mode mode = Mode::Auto;
  size_t bytes = 1024;
  uint32_t effort = kUsualEffort;  // the search takes about as long as this is large
  uint64_t seed = 0;
  bool vary = false;
  std::string donor;  // the file that a donor would be written to, beside the recipe; empty if none is allowed
  uint32_t threads = 1;

  // Once this is true, the search ends with its best so far.
  const std::atomic<bool>* stop = nullptr;

  std::function<void(const std::string&)> say = [](const std::string&) {};
  std::function<void(float done)> report = [](float) {};
};

struct Result {
  Mode mode = Mode::Material;
  std::string recipe;
  std::vector<uint8_t> donor;  // a PNG, if the recipe has one
  size_t bytes = 0;
  std::string found;  // in a few words

  // For a material, a distance between texture statistics: 0 for the same, and 1 for no closer than a flat colour.
  // For shapes, the root mean square of the pixels' differences, from 0 to 1.
  double error = 0;
  size_t shapes = 0;  // with three points of a silhouette counted as one, and a mirrored one as two

  // The image, seed 0 and, if seeds differ, seed 1. They are RGBA in 8 bits, at one size that suits a screen.
  std::vector<Picture> pictures;
};

// The same image and request give the same result on any number of threads. Throws Failure if no recipe is so small.
Result fit(const Picture& image, const Request& request);

}  // namespace leaven::fit
