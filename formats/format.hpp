// The constants of the bytecode format. docs/bytecode.md describes them in prose.
#pragma once

#include "formats/strict_float.hpp"

#include <cstddef>
#include <cstdint>

namespace leaven {

inline constexpr uint8_t kFormatVersion = 1;

inline constexpr uint32_t kMaxSide = 16384;
inline constexpr uint32_t kDefaultSide = 256;
inline constexpr uint32_t kMeasureSide = 64;
inline constexpr uint32_t kMaxUnpackedBytes = 64U << 20;
inline constexpr uint32_t kMaxNesting = 200;
inline constexpr uint32_t kMaxAttempts = 1000;
inline constexpr uint32_t kMaxRepeats = 65536;
inline constexpr uint32_t kMaxStamps = 65536;
inline constexpr uint32_t kMaxNameLength = 64;
inline constexpr uint32_t kMaxOutputs = 64;
inline constexpr uint32_t kMaxExports = 64;
inline constexpr uint32_t kMaxAnimations = 256;
inline constexpr uint32_t kMaxFrames = 1024;
inline constexpr uint32_t kMaxOptions = 256;
inline constexpr uint32_t kMaxModifiers = 256;
inline constexpr uint32_t kMaxDirections = 360;
inline constexpr uint32_t kMaxCast = 256;  // the names in one crowd
inline constexpr uint32_t kMaxMembers = 1U << 22;
inline constexpr uint32_t kDeepestMeshList = 4;
inline constexpr float kFarthest = 1e6F;  // of a mesh from its origin
inline constexpr uint32_t kMaxRoutines = 1U << 18;
inline constexpr uint32_t kMaxFieldId = 0xFFFF;

// The first byte of an instruction. Code works on a stack, and a named value is simply left there.
// n is a varint, a site is two bytes, and a body is its length followed by its code.
// clang-format off
enum class Code : uint8_t {
  Number  = 0x00,  // ..0x3D, see number_codec.hpp                    -> number
  Rgb     = 0x3E,  // r g b                                           -> colour
  Rgba    = 0x3F,  // r g b a                                         -> colour
  Ref     = 0x40,  // ..0x57: the distance is in the opcode           -> a copy of stack[top - distance]
  Field   = 0x58,  // ..0x5D: the id is in the opcode          record -> record.id
  Text    = 0x5E,  // n, n bytes                                      -> a list of their values
  Data    = 0x5F,  // n, n bytes                                      -> those bytes, for an operator to unpack
  FarRef  = 0x60,  // n
  FarField= 0x61,  // n
  List    = 0x62,  // n                                      n values -> list
  Record  = 0x63,  // n, n ids                               n values -> record
  Index   = 0x64,  //                                         list, i -> list[i]
  If      = 0x65,  // body, body                            condition -> the first body's value, or the second's
  Repeat  = 0x66,  // body                               value, count -> value = body(value, i) for each i
  Collect = 0x67,  // body                                      count -> [body(i) for each i]
  Pin     = 0x68,  // body                                       seed -> body(), drawn from that seed alone
  Offset  = 0x69,  // body                                     offset -> body(), drawn anew
  Require = 0x6A,  //                                       condition ->
  Call    = 0x6B,  // routine                               arguments -> result
  CallAt  = 0x6C,  // routine, site                         arguments -> result, in a scope of its own
  Use     = 0x6D,  // asset, n, n params, m, m ids           n values -> record of the asset's m outputs
  Block   = 0x6E,  // captures, arity, body                  captures -> block
  Invoke  = 0x6F,  // n, site                      block, n arguments -> result
  Switch  = 0x70,  // n, n bodies                                   i -> the value of body i
  Layout  = 0x71,  // n, n bytes, see layout_code.hpp                 -> those bytes, for `part` or `box`
  Model   = 0x72,  // n, n bytes                                      -> those bytes, for `model`
  Escape  = 0x73,  // a byte b, and then as for operator 0x100 + b
  Share   = 0x74,  // body                                    Sharing -> body(), whose draws tiles share or do not
  Operator= 0x75,  // ..0xFF, see operators.def: [mask] [site], given arguments -> result
};
// clang-format on

// Which draws differ among the tiles of a set: those of rasters, none, all, or those of rasters and numbers.
enum class Sharing : uint8_t { Usual, Structural, Incidental, Repeated };

inline constexpr uint32_t kFirstEscaped = 0x100;
inline constexpr uint32_t kOpcodes = 0x200;
inline constexpr uint32_t kNearRefs = 24;
inline constexpr uint32_t kNearFields = 6;

// A pack is a run of routines, each of which may refer only to those before it.
enum class RoutineKind : uint8_t { Function, Constant, NumberParam, ColorParam, Asset };

// A routine starts with a varint: its kind, plus 16 times a detail. That is a function's arity, or one of these.
inline constexpr uint32_t kLimitedParam = 1;  // its limits follow its name
inline constexpr uint32_t kWholeParam = 2;    // likewise, and it is rounded to a whole number

// An asset's detail is a sum of these.
enum AssetFlag : uint16_t {
  kImportedAsset = 1 << 0,  // other assets use it, but the pack does not list it
  kSprite = 1 << 1,         // it does not wrap
  kExports = 1 << 2,        // its header lists exports
  kSnapped = 1 << 3,        // its parts wiggle by whole pixels
  kCrisp = 1 << 4,          // it is worked out at its declared size, with hard edges
  kAnimated = 1 << 5,       // its header lists animations
  kMeshAsset = 1 << 6,      // its last result is a mesh
  kTurned = 1 << 7,         // its header ends with its count of directions
  kCrowd = 1 << 8,          // its code describes a crowd, and its header ends with its cast
};

// What a name in a crowd stands for. Code refers to one by its place in the cast, and to an obstacle by a number.
enum class CastRole : uint8_t { Group, Member, Target, Trigger, Obstacle };
inline constexpr uint32_t kNamedRoles = 4;

// The values are those of leaven_loop.
enum class Loop : uint8_t { Repeat, Once, PingPong };
inline constexpr uint32_t kLoopModes = 3;
inline constexpr float kSlowestRate = 0.01F;
inline constexpr float kFastestRate = 1000;

// The first five are the values of leaven_export_kind. An anchor is a point whose name is not stored.
enum class ExportKind : uint8_t { Number, Color, Point, Choice, Quota, Anchor };
inline constexpr uint32_t kExportKinds = 6;

// A quota's share counts as the nearest number of millionths, so that 5% of 20 is exactly 1.
inline constexpr uint32_t kWholeShare = 1'000'000;

// The fields that colours and operators have. A recipe's own fields are numbered from Count up.
// clang-format off
#define LEAVEN_FIELDS(X) \
  X(mask) X(random) X(border) X(u) X(v) X(distance) X(r) X(g) X(b) X(a) X(color) X(width) X(height) X(second) \
  X(x) X(y) X(left) X(top) X(right) X(bottom) X(normal) X(lines) X(shadow) X(shine) \
  X(z) X(mesh) X(back) X(front) X(depth) X(volume) X(roughness) X(metallic) X(emission) X(occlusion) X(light) X(part)
// clang-format on

enum class Field : uint16_t {
#define LEAVEN_FIELD_ENUMERATOR(name) name,
  LEAVEN_FIELDS(LEAVEN_FIELD_ENUMERATOR)
#undef LEAVEN_FIELD_ENUMERATOR
      Count
};

// Outputs with these names store an index, counted from 1, in place of their letters.
inline constexpr char kCommonOutputs[][10] = {"color",    "normal",    "height",  "roughness",
                                              "metallic", "occlusion", "emission"};
inline constexpr uint32_t kCommonOutputCount = sizeof kCommonOutputs / sizeof kCommonOutputs[0];

constexpr bool is_name_start(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_name_part(char c) { return is_name_start(c) || is_digit(c); }

}  // namespace leaven
