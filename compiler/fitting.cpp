#include "compiler/fitting.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler {
namespace {

using Kind = Type::Kind;

// A list of parts may stand among others.
bool holds_parts(const Type& type, int depth) {
  if (!type.is(Kind::List) || depth == 0) return type.is(Kind::Part) || type.is(Kind::Unknown);
  return std::all_of(type.items.begin(), type.items.end(),
                     [&](const Type* item) { return holds_parts(*item, depth - 1); });
}

bool holds_meshes(const Type& type, uint32_t depth) {
  if (type.is(Kind::Mesh) || type.is_nothing() || type.is(Kind::Unknown)) return true;
  if (depth == kDeepestMeshList) return false;
  const auto holds = [&](const Type* item) { return holds_meshes(*item, depth + 1); };
  const auto named = std::find(type.names.begin(), type.names.end(), "mesh");
  if (type.is(Kind::Record)) return named != type.names.end() && holds(type.items[named - type.names.begin()]);
  return type.is(Kind::List) && std::all_of(type.items.begin(), type.items.end(), holds);
}

// Actors of these roles, which may be in lists.
bool holds_actors(const Type& type, uint32_t roles, uint32_t depth) {
  if (type.is(Kind::Unknown) || type.is(Kind::Actor)) return (type.roles & ~roles) == 0;
  return type.is(Kind::List) && depth > 0 && std::all_of(type.items.begin(), type.items.end(), [&](const Type* item) {
           return holds_actors(*item, roles, depth - 1);
         });
}

std::string_view crowd_advice(ParamType wanted, const Type& found) {
  if (wanted == ParamType::Obstacles && found.is(Kind::Zone))
    return "; make it one first, as in `rock = obstacle(zone)`";
  if (wanted == ParamType::Zone && found.raster) return "; `circle`, `rect` and `line` draw pixels";
  if (wanted == ParamType::Flat && found.raster) return "; only the ground can be painted, by `out color = ...`";
  return "";
}

bool is_vector(const Type* type, size_t most) {
  return fits(ParamType::Numbers, type) && !type->text &&
         (!type->is(Kind::List) || !type->sized || (type->items.size() >= 3 && type->items.size() <= most));
}

std::string_view mesh_advice(ParamType wanted, const Type& found) {
  if (wanted <= ParamType::Stamp && found.is(Kind::Mesh)) return "; turn it into pixels with .render(camera())";
  if (wanted == ParamType::Parts && found.is(Kind::Mesh))
    return "; meshes take `join`, `pose`, `material` and `render`";
  if (wanted == ParamType::Meshes && found.is(Kind::Part)) return "; give it depth with .slab(), or start from `cube`";
  const auto is_mesh = [](const Type* item) { return item->is(Kind::Mesh); };
  if (wanted == ParamType::Meshes && found.is(Kind::Record) &&
      std::any_of(found.items.begin(), found.items.end(), is_mesh))
    return "; name it and list its fields, as in [shapes.head, shapes.body], or `join` them";
  return "";
}

// Describes a value that does not fit, down to the item that is the cause.
std::string fault_in(ParamType wanted, const Type& type) {
  if (wanted < ParamType::Layers) return describe(*single(&type));
  const bool layers = wanted == ParamType::Layers || wanted == ParamType::Stamp;
  if (type.text || !type.is(layers ? Kind::Record : Kind::List)) return describe(type);
  ParamType each = wanted == ParamType::Numbers || wanted == ParamType::Point || wanted == ParamType::Vector
                       ? ParamType::Number
                       : ParamType::Image;
  if (wanted == ParamType::Points) each = ParamType::Numbers;
  if (wanted == ParamType::Vectors) each = ParamType::Vector;
  if (wanted == ParamType::Zone || wanted == ParamType::Flat) return describe(type);
  if (wanted == ParamType::Target) each = ParamType::Number;
  if (wanted == ParamType::Parts || wanted == ParamType::Meshes || wanted == ParamType::Groups ||
      wanted == ParamType::Obstacles)
    each = wanted;
  for (const Type* item : type.items) {
    if (!fits(each, item) || (wanted == ParamType::Colors && single(item)->raster))
      return describe(type) + " that holds " + fault_in(each, *item);
  }
  if (wanted == ParamType::Vector || wanted == ParamType::Target) return fmt::format("a list of {}", type.items.size());
  return describe(type) +
         (wanted == ParamType::Points && !type.items.empty() ? " with a point that is not two numbers" : "");
}

}  // namespace

bool fits(ParamType wanted, const Type* type) {
  if (wanted < ParamType::Layers) type = single(type);
  if (type->is(Kind::Unknown)) return true;
  if (type->text && (wanted == ParamType::Colors || wanted == ParamType::Images)) return false;
  const auto all_fit = [&](ParamType each) {
    return std::all_of(type->items.begin(), type->items.end(), [&](const Type* item) { return fits(each, item); });
  };
  const auto is_point = [&](const Type* item) {
    return fits(ParamType::Numbers, item) && (!item->is(Kind::List) || !item->sized || item->items.size() == 2);
  };
  const auto is_raster = [](const Type* item) { return single(item)->raster; };
  switch (wanted) {
    case ParamType::Grey: return type->is(Kind::Image) && !type->color;
    case ParamType::Image: return type->is(Kind::Image);
    case ParamType::Layers: return type->is(Kind::Image) || (type->is(Kind::Record) && all_fit(ParamType::Image));
    case ParamType::Stamp: return fits(ParamType::Layers, type);
    case ParamType::Data:
    case ParamType::Model:
    case ParamType::Any:
    case ParamType::Layout: return true;
    case ParamType::Flat: return fits(ParamType::Image, type) && !single(type)->raster;
    case ParamType::Zone: return type->is(Kind::Zone);
    case ParamType::Target:
      return fits(ParamType::Point, type) ||
             holds_actors(*type, bit_of(CastRole::Group) | bit_of(CastRole::Member) | bit_of(CastRole::Target), 0);
    case ParamType::Groups: return holds_actors(*type, bit_of(CastRole::Group), kDeepestMeshList);
    case ParamType::Obstacles: return holds_actors(*type, bit_of(CastRole::Obstacle), kDeepestMeshList);
    case ParamType::Lines: return type->is(Kind::Block);
    case ParamType::Meshes: return holds_meshes(*type, 0);
    case ParamType::Vector: return is_vector(type, 3);
    case ParamType::Vectors:
      return type->is(Kind::List) && !type->items.empty() &&
             std::all_of(type->items.begin(), type->items.end(), [](const Type* item) { return is_vector(item, 4); });
    case ParamType::Point: return fits(ParamType::Numbers, type) && type->sized && type->items.size() == 2;
    case ParamType::Parts: return holds_parts(*type, 2);
    case ParamType::Points:
      return type->is(Kind::List) && !type->items.empty() &&
             std::all_of(type->items.begin(), type->items.end(), is_point);
    case ParamType::Colors:
      return fits(ParamType::Images, type) && std::none_of(type->items.begin(), type->items.end(), is_raster);
    case ParamType::Numbers: return type->is(Kind::List) && all_fit(ParamType::Number);
    case ParamType::Images: return type->is(Kind::List) && !type->items.empty() && all_fit(ParamType::Image);
    case ParamType::Items: return type->is(Kind::List) && !type->items.empty();
    case ParamType::List: return type->is(Kind::List);
    default: return type->is(Kind::Image) && !type->color && !type->raster;
  }
}

std::string misfit(ParamType wanted, const Type* type, std::string_view raster_advice) {
  constexpr std::string_view kWanted[] = {"a number",
                                          "a whole number",
                                          "one of its words",
                                          "a number or a grey raster",
                                          "a number, colour or raster",
                                          "an image or a record of images",
                                          "an image, a record of images, or a block that gives one",
                                          "a file",
                                          "text or a list of numbers",
                                          "a list of points, as in [[0.1, 0.2], [0.8, 0.5]]",
                                          "two or more flat colours",
                                          "two or more colours or numbers",
                                          "two or more choices, or a list of them",
                                          "a list",
                                          "points",
                                          "a point, as in [4, 10] or body.muzzle",
                                          "a part or a list of parts",
                                          "a mesh or a list of meshes",
                                          "a point in space, as in [0, 1, 0.5]",
                                          "a list of points in space, as in [[0, 0, 0], [0, 1, 0.5]]",
                                          "a file",
                                          "one colour",
                                          "a `spot`, `area` or `fence`",
                                          "a point or the name of a target, member or group",
                                          "a group or a list of groups",
                                          "an obstacle or a list of obstacles",
                                          "a block",
                                          "a value"};
  static_assert(std::size(kWanted) == static_cast<size_t>(ParamType::Any) + 1);
  const Type& found = *single(type);
  std::string_view advice = mesh_advice(wanted, wanted == ParamType::Meshes ? *type : found);
  if (advice.empty()) advice = crowd_advice(wanted, found);
  const bool has_mask = std::find(type->names.begin(), type->names.end(), "mask") != type->names.end();
  if (wanted <= ParamType::Grey && found.color)
    advice = has_mask ? "; use its .mask" : "; use .luminance() or a channel such as .r or .a";
  if (type->text && (wanted == ParamType::Colors || wanted == ParamType::Images))
    advice = "; to read a file, write palette(\"name.gpl\")";
  if (wanted <= ParamType::Stamp && found.is(Kind::Part)) advice = "; turn it into pixels with .draw()";
  if (wanted == ParamType::Parts && found.is(Kind::List)) advice = "; a socket is named, as in `at: body.muzzle`";
  if (wanted == ParamType::Parts && found.raster)
    advice = "; make one with `part { ... }`, `box` or `disc`, and `paint` rasters on it";
  if (wanted < ParamType::Grey && found.raster)
    advice = raster_advice.empty() ? "; it cannot differ from pixel to pixel" : raster_advice;
  return fmt::format("needs {}, but this is {}{}", kWanted[static_cast<int>(wanted)], fault_in(wanted, *type), advice);
}

std::string misfit(const OperatorInfo& op, const manifest::Param& param, ParamType wanted, const Type* type) {
  const std::string_view name = param.name;
  if (param.unit == manifest::Unit::PartName) {
    return fmt::format("needs one name in quotes, but this is {}{}", describe(*type),
                       type->is(Kind::List) ? "; take a step for each name, or give the parts one name" : "");
  }
  if (name == "camera") return fmt::format("needs what camera() gives, but this is {}", describe(*type));
  if (wanted == ParamType::Numbers && param.unit == manifest::Unit::None)
    return fmt::format("needs a list of numbers, but this is {}", fault_in(wanted, *type));
  const bool posed_by_list = op.name == "pose" && type->is(Kind::List) && wanted == ParamType::Number;
  if (!posed_by_list) return misfit(wanted, type, "");
  return misfit(wanted, type, "") + (name == "scale" ? "; for a scale along each axis, write .stretched(1, 2, 1)"
                                                     : "; give the numbers one by one, as in .pose(0, 1, 0)");
}

std::string_view instead_for_meshes(std::string_view step) {
  constexpr std::pair<std::string_view, std::string_view> kGuesses[] = {
      {"rotate scale translate transform move multiply",
       "a mesh is moved, turned and scaled by `pose`, as in .pose(y: 1, yaw: 30deg, scale: 2)"},
      {"add union combine", "meshes are put together by `join`, as in a.join(b), or in a list"},
      {"minus subtract difference", "one mesh cannot be cut out of another; `extrude` or `displace` its faces inward"},
      {"bevel", "a mesh's edges are bevelled by `chamfer`, as in .chamfer(0.05)"},
      {"mirror flip", "a mesh is mirrored by `reflect`"},
      {"paint fill", "a mesh is painted by `material`, as in .material(#c04030)"}};
  for (const auto& [steps, advice] : kGuesses) {
    const std::vector<std::string_view> words = words_in(steps);
    if (std::find(words.begin(), words.end(), step) != words.end()) return advice;
  }
  return "";
}

}  // namespace leaven::compiler
