// What the builder of `scatter` hands to its kernel.
//
// The input is a shelf of the stamps' planes, each weighted by its cover. whole: stamps, a StampBlend, whether
// they are crisp. real: the area that they cover. data: a column for each ReachColumn, padded to a multiple of
// kStampPadding, and then the Stamps.
#pragma once

#include "vm/raster/kernel.hpp"

namespace leaven::vm {

enum class StampBlend : uint8_t { Auto, Max, Height, Over, Add };

enum StampOutput : uint8_t {
  kStampCover,
  kStampHeight,
  kStampRed,
  kStampGreen,
  kStampBlue,
  kStampRandom,
  kStampU,
  kStampV,
  kStampOutputs
};

inline constexpr uint8_t kWinnerOutputs = 1 << kStampRandom | 1 << kStampU | 1 << kStampV;

// A stamp's centre in u and v, and half the sides of its bounds in widths.
enum ReachColumn : uint8_t { kCentreU, kCentreV, kReachX, kReachY, kReachColumns };
inline constexpr uint32_t kStampPadding = 8;

// Where a stamp's planes stand on the shelf. Without a plane, the cover serves for the height or the channel.
struct StampPlanes {
  int32_t cover;
  int32_t height;  // or -1
  int32_t rgb[3];
  float sharpness;  // multiplies the cover
};

struct Stamp {
  StampPlanes planes;
  float width;
  float height;
  float cosine;
  float sine;
  float relief;  // multiplies its height
  float lift;
  float tint[4];
  float random;
};

inline constexpr uint32_t kStampFloats = sizeof(Stamp) / sizeof(float);

}  // namespace leaven::vm
