// The points of a `part` or `box`, with their pins resolved: each coordinate is a plain sum.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace leaven::compiler {

struct Node;

// A value from outside the part, or else a draw from 0 to `span`.
struct Addend {
  Node* value = nullptr;
  uint32_t key = 0;
  float span = 0;
  float factor = 1;

  bool operator==(const Addend&) const = default;
};

struct Sum {
  float constant = 0;
  std::vector<Addend> addends;
};

struct LayoutPoint {
  std::string_view name;
  std::array<Sum, 2> axes;
  bool curve = false;
  bool socket = false;
};

struct Layout {
  std::vector<LayoutPoint> points;            // the corners, then the sockets
  std::optional<bool> anticlockwise = false;  // if the compiler can tell
  std::set<std::string_view> read;            // the names that the checker has seen read; the others cost no bytes

  [[nodiscard]] const LayoutPoint* find(std::string_view name) const {
    for (const LayoutPoint& point : points) {
      if (point.name == name) return &point;
    }
    return nullptr;
  }

  [[nodiscard]] bool wiggles() const {
    for (const LayoutPoint& point : points) {
      for (const Sum& axis : point.axes) {
        for (const Addend& addend : axis.addends) {
          if (addend.value == nullptr) return true;
        }
      }
    }
    return false;
  }
};

}  // namespace leaven::compiler
