// Finds the joints of bricks, tiles and planks.
#pragma once

#include "tools/fit/raster.hpp"

#include <optional>

namespace leaven::fit {

struct Stop {
  float place = 0;  // from 0 to 1
  float level = 0;
};

// Places are shares of the picture, across the courses or along them.
struct Courses {
  bool upright = false;
  int count = 0;
  float first = 0;            // where a joint is
  std::vector<float> uneven;  // where each is, from that one on, unless they are evenly spaced
  float gap = 0;              // in pixels
  float waver = 0;            // how far a joint strays from a straight line as a rule, in pixels
  float contrast = 0;         // how much brighter a joint is than a face

  int columns = 0;      // 0 for planks, which have no joints across them
  float first_end = 0;  // where the first course has one
  float offset = 0;
  float jitter = 0;
  float vary = 0;

  // The mean light and shade across a course, and along a brick.
  std::vector<Stop> section;
  std::vector<Stop> long_section;
  bool paired = false;  // every other course is different, and the section takes in two

  [[nodiscard]] std::string description() const;
};

std::optional<Courses> find_courses(const Plane& plane);

}  // namespace leaven::fit
