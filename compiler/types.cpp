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

const Type* Types::actor(uint32_t roles) {
  Type type = {Kind::Actor};
  type.roles = roles;
  return intern(std::move(type));
}

const Type* Types::part(Layout* layout) {
  Type type = {Kind::Part};
  if (layout == nullptr) return intern(std::move(type));
  type.layouts = {layout};
  for (const LayoutPoint& point : layout->points) {
    if (!point.name.empty()) type.names.push_back(point.name);
  }
  std::sort(type.names.begin(), type.names.end());
  return intern(std::move(type));
}

const Type* Types::combine_parts(const Type& a, const Type& b, bool either) {
  Type type = {Kind::Part};
  if (either) {
    std::set_intersection(a.names.begin(), a.names.end(), b.names.begin(), b.names.end(),
                          std::back_inserter(type.names));
  } else {
    std::set_union(a.names.begin(), a.names.end(), b.names.begin(), b.names.end(), std::back_inserter(type.names));
  }
  type.layouts = a.layouts;
  type.layouts.insert(b.layouts.begin(), b.layouts.end());
  return intern(std::move(type));
}

const Type* Types::join(const Type* a, const Type* b) {
  if (a == b || a == nullptr) return a;
  if (b == nullptr) return b;
  const auto known = joins_.find({a, b});
  return known != joins_.end() ? known->second : joins_[{a, b}] = join_anew(a, b);
}

// An empty list has no item, so any type will do, and a number fits the most.
const Type* Types::element(const Type* list) {
  const Type* joined = list->items.empty() ? image(false, false) : list->items[0];
  for (const Type* item : list->items) joined = join(joined, item);
  return joined;
}

const Type* Types::join_anew(const Type* a, const Type* b) {
  if (a->is(Kind::Unknown) || b->is(Kind::Unknown)) return unknown();
  if (a->is(Kind::Record) && b->is(Kind::Image)) std::swap(a, b);
  if (a->is(Kind::Image) && b->is(Kind::Record)) {  // a record of images stands for its first
    const auto is_image = [](const Type* item) { return item->is(Kind::Image) || item->is(Kind::Unknown); };
    return std::all_of(b->items.begin(), b->items.end(), is_image) ? join(a, b->items[0]) : nullptr;
  }
  if ((a->is(Kind::Mesh) && b->is_nothing()) || (b->is(Kind::Mesh) && a->is_nothing())) return mesh();
  if (a->kind != b->kind || a->is(Kind::Block)) return nullptr;
  if (a->is(Kind::Part)) return combine_parts(*a, *b, true);
  if (a->is(Kind::Actor)) return actor(a->roles | b->roles);
  if (a->is(Kind::Image)) return image(a->color || b->color, a->raster || b->raster);
  return a->is(Kind::List) ? join_lists(a, b) : join_records(a, b);
}

const Type* Types::join_lists(const Type* a, const Type* b) {
  const bool sized = a->sized && b->sized && a->items.size() == b->items.size();
  std::vector<const Type*> items;
  if (!sized) items = {join(element(a->items.empty() ? b : a), element(b->items.empty() ? a : b))};
  for (size_t i = 0; sized && i < a->items.size(); ++i) items.push_back(join(a->items[i], b->items[i]));
  return std::count(items.begin(), items.end(), nullptr) > 0 ? nullptr : list(std::move(items), sized);
}

// They have the fields that they share. In front, with no name, is whichever first field stands for the whole.
const Type* Types::join_records(const Type* a, const Type* b) {
  std::vector<const Type*> items = {join(a->items[0], b->items[0])};
  std::vector<std::string_view> names = {""};
  for (size_t i = 0; i < a->items.size(); ++i) {
    const auto other = std::find(b->names.begin(), b->names.end(), a->names[i]);
    if (other == b->names.end() || other->empty()) continue;
    items.push_back(join(a->items[i], b->items[other - b->names.begin()]));
    names.push_back(*other);
  }
  return std::count(items.begin(), items.end(), nullptr) > 0 ? nullptr : record(std::move(items), std::move(names));
}

std::string describe(const Type& type) {
  switch (type.kind) {
    case Kind::Image:
      return type.raster ? (type.color ? "a colour raster" : "a raster") : (type.color ? "a colour" : "a number");
    case Kind::List: return type.text ? "text" : (type.items.empty() ? "an empty list" : "a list");
    case Kind::Record: return type.names == std::vector<std::string_view>{"mask", "border"} ? "a shape" : "a record";
    case Kind::Part: return "a part";
    case Kind::Mesh: return "a mesh";
    case Kind::Block: return "a block";
    case Kind::Zone: return "a zone";
    case Kind::Actor: {
      constexpr const char* kRoles[] = {"a group", "a member", "a target", "a trigger", "an obstacle"};
      std::string text;
      for (size_t role = 0; role < std::size(kRoles); ++role) {
        if ((type.roles >> role & 1) != 0) text += (text.empty() ? "" : " or ") + std::string(kRoles[role]);
      }
      return text;
    }
    default: return "a value";
  }
}

}  // namespace leaven::compiler
