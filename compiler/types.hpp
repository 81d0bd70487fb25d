// What the checker knows about a value.
#pragma once

#include "compiler/ir.hpp"

#include <set>

namespace leaven::compiler {

struct Frame;

struct Type {
  enum class Kind : uint8_t { Unknown, Image, List, Record, Block, Part, Mesh, Zone, Actor };

  Kind kind = Kind::Unknown;  // Unknown fits everywhere: after an error, and in a function that nothing calls
  bool color = false;
  bool raster = false;
  bool sized = true;  // a list's length is known; if not, its one item stands for all
  std::vector<const Type*> items;
  std::vector<std::string_view> names;
  const Node* block = nullptr;
  Frame* frame = nullptr;     // where the block was written
  uint64_t serial = 0;        // tells two evaluations of a block apart
  bool text = false;          // a list that was written in quotes
  std::set<Layout*> layouts;  // of all that a part may hold. Its `names` are the points that it is sure to have
  uint32_t depth = 0;
  uint32_t roles = 0;  // a bit for each that an actor may have

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] bool is_nothing() const { return kind == Kind::Part && layouts.empty(); }
  [[nodiscard]] auto key() const {
    return std::tie(kind, color, raster, sized, items, names, serial, text, layouts, roles);
  }
  bool operator<(const Type& other) const { return key() < other.key(); }
};

constexpr uint32_t bit_of(CastRole role) { return 1U << static_cast<uint32_t>(role); }

// Equal types are one object, so pointers compare them.
class Types {
 public:
  const Type* unknown() { return intern({}); }
  const Type* image(bool color, bool raster) { return intern({Type::Kind::Image, color, raster}); }
  const Type* list(std::vector<const Type*> items, bool sized = true) {
    return intern({Type::Kind::List, false, false, sized, std::move(items)});
  }
  const Type* text() {
    return intern({Type::Kind::List, false, false, false, {image(false, false)}, {}, nullptr, nullptr, 0, true});
  }
  const Type* record(std::vector<const Type*> items, std::vector<std::string_view> names);
  const Type* block(const Node& node, Frame& frame);

  const Type* point() { return list({image(false, false), image(false, false)}); }
  const Type* mesh() { return intern({Type::Kind::Mesh}); }
  const Type* zone() { return intern({Type::Kind::Zone}); }
  const Type* actor(uint32_t roles);
  const Type* part(Layout* layout = nullptr);

  // A part that holds both, or with `either`, one of the two.
  const Type* combine_parts(const Type& a, const Type& b, bool either);

  // A type that covers both, or null if they are too different.
  const Type* join(const Type* a, const Type* b);

  // A type that covers a list's items, or null.
  const Type* element(const Type* list);

 private:
  const Type* intern(Type type);
  const Type* join_anew(const Type* a, const Type* b);
  const Type* join_lists(const Type* a, const Type* b);
  const Type* join_records(const Type* a, const Type* b);

  std::set<Type> all_;
  std::map<std::pair<const Type*, const Type*>, const Type*> joins_;
  uint64_t blocks_ = 0;
};

// "a colour raster", "a list" and so on.
std::string describe(const Type& type);

}  // namespace leaven::compiler
