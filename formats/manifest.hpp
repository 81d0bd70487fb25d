// The vocabulary of operators.def, and the numeric half of a row, which is all that a game links.
#pragma once

#include "formats/number_codec.hpp"

#include <array>

namespace leaven {

inline constexpr uint32_t kMaxOperatorParams = 14;
inline constexpr float kUnlimited = 3.4028234e38F;

enum class ParamType : uint8_t {
  Number,     // the same for every pixel
  Whole,      // a Number, rounded to the nearest whole one
  Choice,     // a Whole that is written as a word
  Grey,       // a number or a grey raster
  Image,      // a Grey or a colour, flat or raster
  Layers,     // an Image, or a record of them that is treated field by field
  Stamp,      // a Layers, or a block that gives one
  Data,       // an embedded picture
  Numbers,    // a list of Number
  Points,     // a list of [x, y]
  Colors,     // a list of flat colours or numbers, which may be written out as separate arguments
  Images,     // a list of Image, which may be written out as separate arguments
  Items,      // a list of anything, which may be written out as separate arguments
  List,       // a list of anything
  Layout,     // the points of a part
  Point,      // [x, y]
  Parts,      // a part, or a list of them that stand together
  Meshes,     // a mesh, a list of them that stand together, or a `mesh` asset
  Vector,     // [x, y, z]
  Vectors,    // a list of those, each of which may have a fourth number
  Model,      // an embedded mesh
  Flat,       // a colour or a number, the same for every pixel
  Zone,       // a place in a crowd's arena
  Target,     // a point, or the name of a target, member or group
  Groups,     // the name of a group, or a list of them
  Obstacles,  // an obstacle, or a list of them
  Lines,      // a block that describes members
  Any,        // what the compiler has put together
};

enum class Presence : uint8_t { Required, Defaulted, Optional };

struct ParamSpec {
  ParamType type = ParamType::Number;
  Presence presence = Presence::Required;
  float fallback = 0;
  float low = -kUnlimited;
  float high = kUnlimited;
};

// What an operator gives. Any raster among the arguments makes the result a raster.
enum class Result : uint8_t {
  Joined,   // a colour if an argument is one, else grey
  Paint,    // as Joined, and always a colour without its second argument
  Source,   // like the first argument
  Grey,     // grey
  Color,    // a colour
  Number,   // a number, even from a raster
  Element,  // an element of the first argument
  Colors,   // a list of flat colours
  Part,     // a part, with the points of all its arguments
  Record,   // what the row's fields() lists
  Mesh,
  Point,    // [x, y]
  Vector,   // [x, y, z]
  Numbers,  // a list of numbers
  Zone,
  Obstacle,
  Internal,  // the checker works it out
};

enum OperatorFlag : uint16_t {
  kDraws = 1 << 0,       // takes a site and draws from the seed
  kRaster = 1 << 1,      // gives a raster even from plain numbers
  kStep = 1 << 2,        // its first argument is the previous step of a chain
  kWithin = 1 << 3,      // its last argument is a mask, outside which the first comes through unchanged
  kSyntax = 1 << 4,      // has no name in recipes, only a symbol
  kWraps = 1 << 5,       // gives a result that tiles from arguments that tile
  kShifts = 1 << 6,      // commutes with shifting its arguments
  kScalable = 1 << 7,    // a large render, averaged down, matches a small one
  kConstrains = 1 << 8,  // may ask for its arguments to be drawn again, as `require` does
  kOfCrowd = 1 << 9,     // adds to the crowd that is being described
  kOfMember = 1 << 10,   // adds to the member that is being described
};

namespace manifest {

inline constexpr uint16_t kSharpMaths = kStep | kWraps | kShifts;
inline constexpr uint16_t kMaths = kSharpMaths | kScalable;
inline constexpr uint16_t kFilter = kStep | kWithin | kWraps | kShifts | kScalable;
inline constexpr uint16_t kGenerator = kRaster | kWraps | kScalable;

inline constexpr uint16_t kStepOnGrid = kStep | kRaster | kWraps | kScalable;

enum class Unit : uint8_t {
  None,
  Length,
  Angle,
  Channel,
  Text,
  Rule,
  ImageFile,
  PaletteFile,
  PixelRows,
  Pixels,
  Several,
  PartName,
  Stored  // by the compiler; a recipe cannot name it
};

struct Param {
  const char* name = "";
  const char* description = "";
  ParamSpec spec;
  Unit unit = Unit::None;
  const char* choices = "";   // words separated by spaces
  bool per_instance = false;  // random forms written in it are drawn anew for each stamp

  [[nodiscard]] constexpr Param is(float fallback) const {
    Param param = *this;
    param.spec.presence = Presence::Defaulted;
    param.spec.fallback = fallback;
    return param;
  }
  [[nodiscard]] constexpr Param optional() const {
    Param param = *this;
    param.spec.presence = Presence::Optional;
    return param;
  }
  [[nodiscard]] constexpr Param required() const {
    Param param = *this;
    param.spec.presence = Presence::Required;
    return param;
  }
  [[nodiscard]] constexpr Param in(float low, float high) const {
    Param param = *this;
    param.spec.low = low;
    param.spec.high = high;
    return param;
  }
  [[nodiscard]] constexpr Param as(Unit meaning) const { return {name, description, spec, meaning}; }
  [[nodiscard]] constexpr Param each() const { return {name, description, spec, unit, choices, true}; }
  [[nodiscard]] constexpr Param length() const { return as(Unit::Length); }
  [[nodiscard]] constexpr Param pixels() const { return as(Unit::Pixels); }
  [[nodiscard]] constexpr Param channel() const { return as(Unit::Channel); }
  [[nodiscard]] constexpr Param angle() const { return as(Unit::Angle); }
};

constexpr Param typed(ParamType type, const char* name, const char* text) { return {name, text, {type}}; }
constexpr Param number(const char* name, const char* text) { return typed(ParamType::Number, name, text); }
constexpr Param whole(const char* name, const char* text) { return typed(ParamType::Whole, name, text); }
constexpr Param grey(const char* name, const char* text) { return typed(ParamType::Grey, name, text); }
constexpr Param image(const char* name, const char* text) { return typed(ParamType::Image, name, text); }
constexpr Param layers(const char* name, const char* text) { return typed(ParamType::Layers, name, text); }

constexpr Param parts(const char* name, const char* text) { return typed(ParamType::Parts, name, text); }
constexpr Param meshes(const char* name, const char* text) { return typed(ParamType::Meshes, name, text); }
constexpr Param vector(const char* name, const char* text) {
  return typed(ParamType::Vector, name, text).in(-kFarthest, kFarthest);
}
constexpr Param part_name(const char* name, const char* text) {
  return typed(ParamType::Numbers, name, text).optional().in(0, 255).as(Unit::PartName);
}

constexpr Param choice(const char* name, const char* words, const char* text) {
  float last = 0;
  for (const char* at = words; *at != 0; ++at) last += *at == ' ' ? 1 : 0;
  return {name, text, {ParamType::Choice, Presence::Defaulted, 0, 0, last}, Unit::None, words};
}

constexpr Param toggle(const char* name, const char* text) { return choice(name, "false true", text); }
constexpr Param within() { return grey("within", "Where the step applies").optional().in(0, 1); }
constexpr Param faces_within() {
  return grey("within", "Selects the faces at whose middle this is over 0.5").optional();
}

constexpr Param per() {
  return grey("per", "Draws anew for each different value here, such as a brick's `random`").optional();
}
constexpr Param easing() {
  return choice("curve", "smooth linear ease_in ease_out back bounce hold",
                "`smooth` starts and ends gently, `back` overshoots, and `hold` jumps at the end");
}
constexpr Param soft() { return grey("soft", "How far inward the edge fades").is(0).in(0, 16).length(); }

constexpr Param donor() {
  return layers("donor", "An image, or a record such as another asset gives, all of whose maps are cut alike");
}
constexpr Param overlap() {
  return whole("overlap", "How far patches overlap; a quarter of one if left out").optional().in(1, kMaxSide).pixels();
}
constexpr Param tolerance() {
  return number("tolerance", "How much worse than the best a match may be. More also spreads the picks over the donor")
      .is(0.15F)
      .in(0, 4);
}
constexpr Param seam_softness() {
  return number("soft", "How far patches fade to each side of a cut; if left out, 0 for pixel art and else a little")
      .optional()
      .in(0, kMaxSide)
      .pixels();
}
constexpr Param donor_size() {
  return whole("size", "The donor's width. If left out, that of its image or asset, or half this asset's for a formula")
      .optional()
      .in(1, kMaxSide)
      .pixels();
}
constexpr Param replay() {
  return toggle("replay",
                "Lets the compiler store the picks, where no seed changes them, so that loading skips the search")
      .is(1);
}
constexpr Param stored_picks() { return typed(ParamType::Data, "picks", "").optional().as(Unit::Stored); }

constexpr Param place(const char* name, const char* text) {
  return typed(ParamType::Point, name, text).in(-kFarthest, kFarthest);
}
constexpr Param metres(const char* name, const char* text) { return number(name, text).in(0, kFarthest); }
constexpr Param zone(const char* name, const char* text) {
  return typed(ParamType::Zone, name, text).in(-kFarthest, kFarthest);
}
constexpr Param cast_name() { return whole("name", "Its place in the cast").in(0, kMaxCast - 1); }
constexpr Param lines(const char* text) { return typed(ParamType::Lines, "lines", text); }
constexpr Param target() {
  return typed(ParamType::Target, "target", "A point, a `target`, a named member, or the nearest member of a group")
      .in(-kFarthest, kFarthest);
}
constexpr Param weight() { return number("weight", "Multiplies its force. At 0 it is left out").is(1).in(0, 1000); }
constexpr Param sensor() { return metres("range", "It senses nothing farther off, centre to centre").optional(); }
constexpr Param view() {
  return number("view", "It senses nothing outside this angle, half of which lies to each side of the heading")
      .optional()
      .in(0, 2 * kPi)
      .angle();
}
constexpr Param neighbours() {
  return typed(ParamType::Groups, "of", "The groups that it senses; its own if left out").optional();
}

struct FieldRow {
  Field field{};
  const char* description = nullptr;
  Result holds = Result::Grey;  // or Color, Joined or Number
};

// The result column of a row: a Result, or fields(...).
struct Gives {
  Result result = Result::Record;
  std::array<FieldRow, 20> fields{};
};

inline constexpr Gives kJoined{Result::Joined};
inline constexpr Gives kPaint{Result::Paint};
inline constexpr Gives kLikeSource{Result::Source};
inline constexpr Gives kGrey{Result::Grey};
inline constexpr Gives kColor{Result::Color};
inline constexpr Gives kNumber{Result::Number};
inline constexpr Gives kElement{Result::Element};
inline constexpr Gives kColors{Result::Colors};
inline constexpr Gives kPart{Result::Part};
inline constexpr Gives kMesh{Result::Mesh};
inline constexpr Gives kPoint{Result::Point};
inline constexpr Gives kVector{Result::Vector};
inline constexpr Gives kNumbers{Result::Numbers};
inline constexpr Gives kZone{Result::Zone};
inline constexpr Gives kObstacle{Result::Obstacle};
inline constexpr Gives kInternal{Result::Internal};

template <class... Rows>
constexpr Gives fields(Rows... rows) {
  return {Result::Record, {rows...}};
}

constexpr FieldRow field(Field field, const char* text) { return {field, text}; }
constexpr FieldRow color_field(Field field, const char* text) { return {field, text, Result::Color}; }
constexpr FieldRow joined_field(Field field, const char* text) { return {field, text, Result::Joined}; }
constexpr FieldRow number_field(Field field, const char* text) { return {field, text, Result::Number}; }

inline constexpr Gives kShape = fields(field(Field::mask, "1 inside and 0 outside, antialiased"),
                                       field(Field::border, "The length from its edge, negative outside"));

// Evaluated by the compiler alone, so no name or description reaches a game.
template <class... Params>
consteval std::array<ParamSpec, sizeof...(Params)> specs(Params... params) {
  static_assert(sizeof...(Params) <= kMaxOperatorParams);
  return {params.spec...};
}

}  // namespace manifest
}  // namespace leaven
