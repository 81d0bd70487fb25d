#include "compiler/types.hpp"

#include <algorithm>

namespace leaven::compiler {

using Kind = Type::Kind;

const Type* Types::intern(Type type) {
  for (const Type* item : type.items) type.depth = std::max(type.depth, item->depth + 1);
  return &*all_.insert(std::move(type)).first;
}

const Type* Types::record(std::vector<const Type*> items, std::vector<std::string_view> names) {
  return intern({Kind::Record, false, false, true, std::move(items), std::move(names)});
}

const Type* Types::block(const Node& node, Frame& frame) {
  return intern({Kind::Block, false, false, true, {}, {}, &node, &frame, ++blocks_});
}

const Type* Types::join(const Type* a, const Type* b) {
  if (a == b || a == nullptr) return a;
  if (b == nullptr) return b;
  const auto known = joins_.find({a, b});
  return known != joins_.end() ? known->second : joins_[{a, b}] = join_anew(a, b);
}

const Type* Types::element(const Type* list) {
  const Type* joined = list->items.empty() ? unknown() : list->items[0];
  for (const Type* item : list->items) joined = join(joined, item);
  return joined;
}

const Type* Types::join_anew(const Type* a, const Type* b) {
  if (a->is(Kind::Unknown) || b->is(Kind::Unknown)) return unknown();
  if (a->kind != b->kind || a->is(Kind::Block)) return nullptr;
  if (a->is(Kind::Image)) return image(a->color || b->color, a->raster || b->raster);

  if (a->is(Kind::List) && (!a->sized || !b->sized || a->items.size() != b->items.size())) {
    const Type* item = join(element(a->items.empty() ? b : a), element(b->items.empty() ? a : b));
    return item == nullptr ? nullptr : list({item}, false);
  }

  // Two records have the fields that they share. The first must be one, since it can stand for the whole.
  Type joined = {a->kind};
  for (size_t i = 0; i < a->items.size(); ++i) {
    size_t other = i;
    if (a->is(Kind::Record)) {
      other = static_cast<size_t>(std::find(b->names.begin(), b->names.end(), a->names[i]) - b->names.begin());
      if (other == b->names.size() && i > 0) continue;
      if (other == b->names.size()) other = 0;
      joined.names.push_back(a->names[i] == b->names[other] ? a->names[i] : "");
    }
    const Type* item = join(a->items[i], b->items[other]);
    joined.items.push_back(i == 0 ? join(item, b->items[0]) : item);
    if (joined.items.back() == nullptr) return nullptr;
  }
  return intern(std::move(joined));
}

std::string describe(const Type& type) {
  switch (type.kind) {
    case Kind::Image:
      return type.raster ? (type.color ? "a colour raster" : "a raster") : (type.color ? "a colour" : "a number");
    case Kind::List: return type.items.empty() ? "an empty list" : "a list";
    case Kind::Record: return "a record";
    case Kind::Block: return "a block";
    default: return "a value";
  }
}

}  // namespace leaven::compiler
