// A mesh embedded in bytecode. docs/bytecode.md lays it out.
#pragma once

#include <cstdint>

namespace leaven {

// What a corner refers to. Each has a table that grows as the part is read.
enum ModelTable : uint8_t { kModelPoints, kModelTexels, kModelNormals, kModelTables };
inline constexpr uint32_t kModelAxes[kModelTables] = {3, 2, 3};

// A part's flags have a bit for each table that it uses, and this one.
inline constexpr uint32_t kModelHasColors = 1U << kModelTables;

enum class ModelShading : uint8_t { Flat, Usual, Smooth };

// Red, green, blue, roughness, metallic, and the emission's red, green and blue.
inline constexpr uint32_t kModelMaterialBytes = 8;

// A table's numbers are whole, and count steps of 1 / 10^places.
inline constexpr uint32_t kMostModelPlaces = 15;

inline double power_of_ten(uint32_t places) {
  double power = 1;
  for (; places > 0; --places) power *= 10;
  return power;
}

}  // namespace leaven
