// Rasters that a kernel reads from canvases of their own, such as stamps and paints. Each is stored once.
#pragma once

#include "vm/raster/formula.hpp"

namespace leaven::vm {

class Shelf {
 public:
  explicit Shelf(Graph& graph) : graph_(graph), entries_(graph.heap()), index_(graph.heap()) {}

  // Where the kernel will find it. Its sides are in widths of the kernel's canvas, and `aspect` is its own.
  int32_t place(Scalar plane, float width, float height, float aspect = 1);

  // The kernel's input.
  [[nodiscard]] Scalar list() const;

 private:
  struct Entry {
    Scalar plane;
    Settings settings;
  };

  Graph& graph_;
  Array<Entry> entries_;
  HashIndex index_;
};

}  // namespace leaven::vm
