// What lowering makes of the syntax: for each routine, a graph of values with names, arguments and sites resolved.
// It holds no types, so one graph serves every call.
#pragma once

#include "compiler/layout.hpp"
#include "compiler/probe.hpp"
#include "compiler/syntax/tree.hpp"
#include "formats/manual.hpp"
#include "vm/kept.hpp"

#include <deque>
#include <map>
#include <memory>
#include <optional>

namespace leaven::compiler {

struct Module;
struct Region;
struct Routine;

inline constexpr std::string_view kUnusedValue = "this value is not used; name it, as in `x = ...`";

// What lowering gives in place of a value that it has reported, and a routine's or body's own arguments.
enum class Origin : uint8_t { Instruction, Broken, Input };

// One of the names around a site: a binding or field, or with a `detail`, a callee and its parameter.
struct SiteWord {
  std::string_view name;
  std::string_view detail;
};

// One instruction, with its operands in the order in which they go on the stack.
struct Node {
  Code code = Code::Number;
  Span span;
  std::vector<Node*> in;
  Origin origin = Origin::Instruction;
  uint32_t id = 0;  // its place in its routine, after all its operands
  Region* home = nullptr;
  const Syntax* statement = nullptr;

  Literal literal;
  std::string bytes;  // of Text and Data
  std::shared_ptr<Layout> layout;
  const OperatorInfo* op = nullptr;
  std::vector<uint32_t> params;  // which of the operator's parameters each operand is
  Routine* routine = nullptr;
  std::vector<Routine*> settings;       // the params that Use sets
  std::vector<std::string_view> names;  // of a Record's fields, or of the one Field
  std::vector<Region*> bodies;

  std::optional<CastRole> role;  // of a Number that stands for a name in a crowd
  bool bare = false;             // it is a statement by itself, and so must add to a crowd

  uint64_t site = 0;    // the whole hash, of which the bytecode keeps 16 bits
  bool seeded = false;  // by `seed:`, so that its site cannot meet the others

  std::vector<SiteWord> words;       // from which `keep` makes a label for a site or a used asset
  const Syntax* modifier = nullptr;  // the line of the `modified` in whose blocks it is
  std::vector<Span> options;         // of a `choose`, or as they are written in a `pick`

  [[nodiscard]] bool is_number() const { return origin == Origin::Instruction && code == Code::Number && !role; }
};

// A routine's code, or the body of an `if`, loop, `seed:` or block.
struct Region {
  Region* parent = nullptr;
  std::vector<Node*> inputs;
  std::vector<Node*> nodes;
  std::vector<Node*> results;
};

struct OutputInfo {
  std::string_view name;
  bool color = false;
};

struct ExportInfo {
  std::string_view name;
  ExportKind kind = ExportKind::Number;  // the checker finds it, unless it is a choice, a quota or the anchor
  std::vector<std::string_view> options;
  float share = 0;
};

struct AnimationInfo {
  std::string_view name;
  uint32_t frames = 1;
  float rate = 12;
  Loop loop = Loop::Repeat;
};

struct ActorInfo {
  const Syntax* syntax = nullptr;  // where it is first declared
  CastRole role = CastRole::Group;
  const Routine* look = nullptr;
};

// What a kept asset holds in the bytecode, once its names have been resolved.
struct KeptAsset {
  uint64_t seed = 0;
  std::vector<std::pair<const Routine*, vm::KeptValue>> settings;
  std::map<uint64_t, vm::KeptValue> draws;
  std::vector<vm::ListedModifier> modifiers;
};

struct StepValue {
  Node* node = nullptr;
  Sort sort = Sort::Other;  // the checker sets these two
  std::string_view field;
};

struct Routine {
  RoutineKind kind = RoutineKind::Function;  // the checker tells the two kinds of param apart
  const Syntax* syntax = nullptr;
  Module* module = nullptr;
  Routine* owner = nullptr;  // the asset that a param is declared in

  std::deque<Node> nodes;
  std::deque<Region> regions;  // the first is its code

  float low = -kUnlimited;
  float high = kUnlimited;
  bool whole = false;
  uint32_t width = kDefaultSide;
  uint32_t height = kDefaultSide;
  uint32_t flags = 0;
  uint32_t directions = 1;
  std::vector<OutputInfo> outputs;
  std::vector<ExportInfo> exports;
  std::vector<AnimationInfo> animations;
  std::vector<ActorInfo> cast;
  std::vector<Routine*> params;  // declared inside an asset

  // The values at its top level, by the offset of a binding's name, a link of a chain, an `if` or a `repeat`.
  std::map<uint32_t, StepValue> steps;
  std::vector<Probe> probes;

  Routine* source = nullptr;  // the rest are a kept asset's
  KeptAsset kept;

  [[nodiscard]] std::string_view name() const { return syntax->text(); }
  [[nodiscard]] bool has_mesh() const { return (flags & kMeshAsset) != 0; }
  [[nodiscard]] bool is_crowd() const { return ((source != nullptr ? source : this)->flags & kCrowd) != 0; }
  [[nodiscard]] bool broken() const { return syntax->form == Form::Broken; }
  [[nodiscard]] bool is_param() const { return kind == RoutineKind::NumberParam || kind == RoutineKind::ColorParam; }
};

struct Module {
  Module(std::string name, std::string_view bytes) : source(std::move(name), bytes) {}

  Source source;
  Tree tree;
  bool standard = false;
  bool incomplete = false;  // an import failed, so an unknown name may not be the user's fault
  std::deque<Routine> routines;
  std::map<std::string_view, Routine*> names;
  std::vector<Routine*> params;
  std::vector<Module*> imports;
  std::map<std::string_view, Module*> aliases;
};

}  // namespace leaven::compiler
