// The interpreter's tagged values.
#pragma once

#include "vm/draws.hpp"
#include "vm/raster/formula.hpp"

namespace leaven::vm {

enum class Tag : uint8_t { Absent, Scalar, Color, List, Record, Block, Data, Layout, Part, Mesh, Model };

struct Value {
  Tag tag = Tag::Absent;
  uint16_t field = 0;   // its id, as an item of a record
  Sources sources = 0;  // the draws behind it; items of lists and records have more of their own
  Term term;            // of a Scalar
  uint32_t first =
      0;  // its items in the store: channels, elements, fields or captures. Embedded bytes are in the payload
  uint32_t count = 0;
  uint32_t code =
      0;  // the offset of a Block's instruction, or of a Part's node in the graph's tables, or a Mesh's index

  [[nodiscard]] bool given() const { return tag != Tag::Absent; }
  [[nodiscard]] bool is_number() const { return tag == Tag::Scalar && term.constant(); }
  [[nodiscard]] bool is_image() const { return tag == Tag::Scalar || tag == Tag::Color; }
  [[nodiscard]] float number() const { return term.value; }
};

// Holds the items of compound values, until the next attempt.
class Store {
 public:
  Store(Heap& heap, Graph& graph) : heap_(heap), graph_(graph), items_(heap) {}

  void clear() { items_.truncate(0); }

  // Drops the items made since the mark, to which nothing may refer any more.
  [[nodiscard]] uint32_t mark() const { return items_.size(); }
  void rewind(uint32_t mark) { items_.truncate(mark); }

  // Its items are Absent until they are set. After an error these three give Absent.
  Value reserve(Tag tag, uint32_t count);

  // `items` must lie outside the store.
  Value compound(Tag tag, const Value* items, uint32_t count);

  // A compound like `of`, whose items may then be replaced.
  Value copy(const Value& of);

  [[nodiscard]] Value& item(const Value& of, uint32_t index) const { return items_[of.first + index]; }

  // Absent if it has no such field.
  [[nodiscard]] Value field(const Value& of, uint32_t id) const;

  static Value make(Scalar scalar) { return {Tag::Scalar, 0, 0, scalar.term}; }
  Value make(const Color& color);
  [[nodiscard]] Scalar scalar(const Value& value) const { return {&graph_, value.term}; }
  [[nodiscard]] Color color(const Value& image) const;

 private:
  Heap& heap_;
  Graph& graph_;
  Array<Value> items_;
};

}  // namespace leaven::vm
