// Bytecode that has been read and verified. It does not change afterwards, so any number of threads may run it.
#pragma once

#include "formats/byte_reader.hpp"
#include "vm/kept.hpp"
#include "vm/memory.hpp"
#include "vm/operator.hpp"

namespace leaven::vm {

struct Output {
  uint32_t name = 0;
  bool color = false;
};

struct Animation {
  uint32_t name = 0;
  uint32_t frames = 1;
  float rate = 1;  // frames a second
  Loop loop = Loop::Repeat;
};

struct Export {
  uint32_t name = 0;
  ExportKind kind = ExportKind::Number;
  uint32_t first_option = 0;  // of a choice
  uint32_t option_count = 0;
  float share = 0;  // of a quota
};

// A name in a crowd.
struct Actor {
  uint32_t name = 0;
  CastRole role = CastRole::Group;
  uint32_t look = kNone;  // of a group: a routine
};

struct Routine {
  RoutineKind kind = RoutineKind::Function;
  bool constrained = false;  // it can reach a `require`
  uint32_t start = 0;        // the offset of its header
  uint32_t arity = 0;
  uint32_t name = 0;  // of a param or an asset
  Bytes code;

  float low = -kUnlimited;  // of a number param
  float high = kUnlimited;
  bool whole = false;

  uint32_t flags = 0;  // the rest are an asset's
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t first_output = 0;
  uint32_t output_count = 0;
  uint32_t first_param = 0;
  uint32_t param_count = 0;
  uint32_t first_export = 0;
  uint32_t export_count = 0;
  uint32_t first_animation = 0;
  uint32_t animation_count = 0;
  uint32_t direction_count = 1;
  uint32_t first_actor = 0;
  uint32_t actor_count = 0;
  uint32_t number = kNone;  // its place in Program::assets()

  uint32_t source = kNone;  // the rest are a kept asset's. This is the routine whose code it runs
  uint32_t first_kept = 0;
  uint32_t kept_settings = 0;  // they come first
  uint32_t kept_draws = 0;     // in order of id
  uint64_t seed = 0;

  [[nodiscard]] bool is_kept() const { return source != kNone; }
  [[nodiscard]] bool has_mesh() const { return (flags & kMeshAsset) != 0; }
  [[nodiscard]] bool is_crowd() const { return (flags & kCrowd) != 0; }
  [[nodiscard]] uint32_t result_count() const { return output_count + export_count + (has_mesh() ? 1 : 0); }
  [[nodiscard]] bool is_param() const { return kind == RoutineKind::NumberParam || kind == RoutineKind::ColorParam; }
};

struct Instruction {
  Code code = Code::Number;  // Rgb, Ref and Field also stand for their other encodings
  uint32_t offset = 0;
  uint32_t pops = 0;
  uint32_t index =
      0;  // a distance, field, routine, block's arity, count of bodies or operator's mask of optional arguments
  uint16_t site = 0;
  float value[4] = {};
  const Operator* op = nullptr;
  Bytes body;    // or the params that Use sets
  Bytes second;  // If's other body, Switch's bodies, the field ids of Record and Use, or embedded bytes
  uint32_t second_count = 0;
};

class Program {
 public:
  explicit Program(Heap& heap)
      : heap_(heap),
        routines_(heap),
        assets_(heap),
        outputs_(heap),
        params_(heap),
        exports_(heap),
        options_(heap),
        animations_(heap),
        cast_(heap),
        kept_(heap),
        kept_modifiers_(heap),
        names_(heap) {}

  // The payload must outlive the program.
  bool load(Bytes payload, const OperatorTable& table);

  // Fails the reader on a malformed instruction.
  Instruction decode(ByteReader& reader) const;

  [[nodiscard]] Bytes payload() const { return payload_; }
  [[nodiscard]] const Array<Routine>& routines() const { return routines_; }

  // Those that the pack lists, and then any imported ones that give a group its look.
  [[nodiscard]] const Array<uint32_t>& assets() const { return assets_; }
  [[nodiscard]] uint32_t listed_assets() const { return listed_; }

  [[nodiscard]] const Actor& actor(const Routine& crowd, uint32_t i) const { return cast_[crowd.first_actor + i]; }
  [[nodiscard]] const Output& output(const Routine& asset, uint32_t i) const {
    return outputs_[asset.first_output + i];
  }
  [[nodiscard]] uint32_t param(const Routine& asset, uint32_t i) const { return params_[asset.first_param + i]; }
  [[nodiscard]] const Export& exported(const Routine& asset, uint32_t i) const {
    return exports_[asset.first_export + i];
  }
  [[nodiscard]] const char* option(const Export& choice, uint32_t i) const {
    return name(options_[choice.first_option + i]);
  }
  [[nodiscard]] const Animation& animation(const Routine& asset, uint32_t i) const {
    return animations_[asset.first_animation + i];
  }
  [[nodiscard]] const KeptValue& kept(const Routine& asset, uint32_t i) const { return kept_[asset.first_kept + i]; }
  [[nodiscard]] ListedModifier* kept_modifiers(const KeptValue& list) const {
    return kept_modifiers_.begin() + list.bits;
  }
  [[nodiscard]] const char* name(uint32_t id) const { return &names_[id]; }
  [[nodiscard]] uint32_t offset_of(const uint8_t* at) const { return static_cast<uint32_t>(at - payload_.begin); }
  [[nodiscard]] ByteReader reader_at(uint32_t offset) const {
    return ByteReader({payload_.begin + offset, payload_.end});
  }

 private:
  void read_routine(ByteReader& reader);
  void read_asset(ByteReader& reader, Routine& asset);
  void read_exports(ByteReader& reader, Routine& asset);
  void read_animations(ByteReader& reader, Routine& asset);
  void read_cast(ByteReader& reader, Routine& asset);
  void read_kept(ByteReader& reader, Routine& asset);
  void number_asset(uint32_t routine);
  KeptValue read_kept_value(ByteReader& reader, uint64_t id);
  uint32_t read_name(ByteReader& reader);
  void decode_operator(uint32_t opcode, ByteReader& reader, Instruction& instruction) const;
  void decode_control(ByteReader& reader, Instruction& instruction) const;

  Heap& heap_;
  Bytes payload_;
  const Operator* operators_[kOpcodes - static_cast<int>(Code::Operator)] = {};
  Array<Routine> routines_;
  Array<uint32_t> assets_;
  uint32_t listed_ = 0;
  Array<Output> outputs_;
  Array<uint32_t> params_;
  Array<Export> exports_;
  Array<uint32_t> options_;
  Array<Animation> animations_;
  Array<Actor> cast_;
  Array<KeptValue> kept_;
  Array<ListedModifier> kept_modifiers_;
  Array<char> names_;
};

// Checks the structure of a routine that is about to join the program, and sets `constrained`.
bool verify(const Program& program, Routine& routine, Error& error);

// Whether a verified instruction, or one of its bodies, can reach a constraint.
bool may_constrain(const Program& program, const Instruction& instruction);

// Sets the error for a fault in structure. Always returns false.
bool malformed(Error& error, uint32_t offset, const char* fault);

}  // namespace leaven::vm
