// Lets a tool see the steps inside an asset. A probe becomes one more output, so it shows the very variant that the
// others do.
#pragma once

#include <cstdint>
#include <string>

namespace leaven::compiler {

// How a value can be shown. From Raster on, it makes a picture.
enum class Sort : uint8_t { Other, Flat, Raster, Colors, Part, Mesh };

struct Probe {
  uint32_t offset = 0;  // a key of Routine::steps, in the asset or in a param or constant of its file
  Sort sort = Sort::Other;
  std::string field;  // of a record, which is shown in its place
  float yaw = 0;      // these two turn the view of a mesh
  float pitch = 0;
  std::string output;

  bool operator==(const Probe&) const = default;
};

}  // namespace leaven::compiler
