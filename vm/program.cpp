// Reads the routines of a pack.
#include "vm/program.hpp"

#include "formats/container.hpp"

namespace leaven::vm {
namespace {

uint32_t read_side(ByteReader& reader, uint32_t side) { return side >= 1 && side <= kMaxSide ? side : reader.fail(); }

uint32_t read_count(ByteReader& reader, uint32_t most) {
  const uint32_t count = reader.varint();
  return count >= 1 && count <= most ? count : reader.fail();
}

constexpr uint32_t kAnchorName = sizeof kCommonOutputs;

}  // namespace

bool malformed(Error& error, uint32_t offset, const char* fault) {
  if (!error.failed()) error.offset = offset;
  return error.fail(Status::BadBytecode, "the bytecode is malformed at byte %: %", digits(offset), word(fault));
}

bool Program::load(Bytes payload, const OperatorTable& table) {
  payload_ = payload;
  for (uint32_t i = 0; i < table.count; ++i) {
    operators_[table.operators[i]->opcode - static_cast<int>(Code::Operator)] = table.operators[i];
  }
  for (const auto& common : kCommonOutputs) {
    for (const char letter : common) names_.push(letter);
  }
  for (const char letter : "anchor") names_.push(letter);
  for (ByteReader reader(payload); !reader.done() && !heap_.error.failed();) read_routine(reader);
  listed_ = assets_.size();
  for (const Actor& actor : cast_) {
    if (actor.look != kNone && !heap_.error.failed()) number_asset(actor.look);
  }
  return !heap_.error.failed();
}

void Program::number_asset(uint32_t routine) {
  if (routines_[routine].number != kNone) return;
  routines_[routine].number = assets_.size();
  assets_.push(routine);
}

// The last letter has its top bit set. Names reach file names and generated code, so only identifiers pass.
uint32_t Program::read_name(ByteReader& reader) {
  const uint32_t start = names_.size();
  for (uint32_t length = 0, byte = 0; byte < 0x80 && !reader.failed(); ++length) {
    byte = reader.byte();
    const auto letter = static_cast<char>(byte & 0x7F);
    if (length == kMaxNameLength || !(length == 0 ? is_name_start(letter) : is_name_part(letter))) reader.fail();
    names_.push(letter);
  }
  names_.push(0);
  return start;
}

void Program::read_asset(ByteReader& reader, Routine& asset) {
  asset.name = read_name(reader);
  const uint32_t size = reader.varint();
  asset.width = read_side(reader, size >> 1);
  asset.height = (size & 1) == 0 ? asset.width : read_side(reader, reader.varint());

  asset.first_output = outputs_.size();
  asset.output_count = read_count(reader, kMaxOutputs);
  for (uint32_t i = 0; i < asset.output_count && !reader.failed(); ++i) {
    const uint32_t entry = reader.byte();
    const uint32_t common = entry >> 1;
    if (common > kCommonOutputCount) reader.fail();
    const uint32_t name = common == 0 ? read_name(reader) : (common - 1) * uint32_t{sizeof kCommonOutputs[0]};
    outputs_.push({name, (entry & 1) != 0});
  }

  asset.first_param = params_.size();
  asset.param_count = reader.varint();
  if (asset.param_count > routines_.size()) reader.fail();
  for (uint32_t i = 0; i < asset.param_count && !reader.failed(); ++i) {
    const uint32_t param = reader.varint();
    if (param >= routines_.size() || !routines_[param].is_param()) reader.fail();
    params_.push(param);
  }
  if ((asset.flags & kExports) != 0) read_exports(reader, asset);
  if ((asset.flags & kAnimated) != 0) read_animations(reader, asset);
  if ((asset.flags & kTurned) != 0) asset.direction_count = read_count(reader, kMaxDirections);
  if (asset.is_crowd()) read_cast(reader, asset);
}

void Program::read_cast(ByteReader& reader, Routine& asset) {
  asset.first_actor = cast_.size();
  asset.actor_count = reader.varint();
  if (asset.actor_count > kMaxCast || (asset.flags & (kAnimated | kTurned | kMeshAsset)) != 0) reader.fail();
  for (uint32_t i = 0; i < asset.actor_count && !reader.failed(); ++i) {
    const uint32_t entry = reader.varint();
    const uint32_t look = entry / kNamedRoles - 1;
    const bool drawable =
        look < routines_.size() && routines_[look].kind == RoutineKind::Asset && !routines_[look].is_crowd();
    if (look != kNone && !drawable) reader.fail();
    cast_.push({read_name(reader), static_cast<CastRole>(entry % kNamedRoles), look});
  }
}

void Program::read_exports(ByteReader& reader, Routine& asset) {
  asset.first_export = exports_.size();
  asset.export_count = read_count(reader, kMaxExports);
  for (uint32_t i = 0; i < asset.export_count && !reader.failed(); ++i) {
    const uint32_t kind = reader.byte();
    if (kind >= kExportKinds) reader.fail();
    Export entry = {kAnchorName, ExportKind::Point, options_.size()};
    if (static_cast<ExportKind>(kind) != ExportKind::Anchor) {
      entry.name = read_name(reader);
      entry.kind = static_cast<ExportKind>(kind);
    }
    if (entry.kind == ExportKind::Choice) entry.option_count = read_count(reader, kMaxOptions);
    if (entry.kind == ExportKind::Quota) entry.share = read_number(reader.byte(), reader);
    if (entry.share < 0 || entry.share > 1) reader.fail();
    for (uint32_t option = 0; option < entry.option_count; ++option) options_.push(read_name(reader));
    exports_.push(entry);
  }
}

void Program::read_animations(ByteReader& reader, Routine& asset) {
  asset.first_animation = animations_.size();
  asset.animation_count = read_count(reader, kMaxAnimations);
  for (uint32_t i = 0; i < asset.animation_count && !reader.failed(); ++i) {
    const Animation animation = {read_name(reader), read_count(reader, kMaxFrames), read_number(reader.byte(), reader),
                                 static_cast<Loop>(reader.byte())};
    if (animation.rate < kSlowestRate || animation.rate > kFastestRate || animation.loop > Loop::PingPong)
      reader.fail();
    animations_.push(animation);
  }
}

void Program::read_routine(ByteReader& reader) {
  Routine routine;
  routine.start = offset_of(reader.position());
  const uint32_t head = reader.varint();  // the kind, and a detail above it
  const uint32_t detail = head >> 4;
  routine.kind = static_cast<RoutineKind>(head & 15);
  const uint32_t last_detail = routine.kind == RoutineKind::NumberParam
                                   ? kWholeParam
                                   : (routine.kind == RoutineKind::Asset ? 2 * kCrowd - 1 : 0);
  if (routine.kind == RoutineKind::Function) {
    routine.arity = detail;
  } else if ((head & ~(kImportedAsset << 4U)) == kKeptRoutine) {
    read_kept(reader, routine);
  } else if (routine.kind > RoutineKind::Asset || detail > last_detail) {
    reader.fail();
  } else if (routine.kind == RoutineKind::Asset) {
    routine.flags = detail;
    read_asset(reader, routine);
  } else if (routine.is_param()) {
    routine.name = read_name(reader);
    routine.whole = detail == kWholeParam;
    if (detail >= kLimitedParam) {
      routine.low = read_number(reader.byte(), reader);
      routine.high = read_number(reader.byte(), reader);
    }
  }
  if (!routine.is_kept()) routine.code = reader.body();
  if (outputs_.size() + params_.size() + exports_.size() + options_.size() + animations_.size() + cast_.size() +
          kept_.size() + kept_modifiers_.size() >
      kMaxHeaderEntries)
    malformed(heap_.error, routine.start, "too many entries in the headers");
  if (reader.failed() || routine.low > routine.high) malformed(heap_.error, routine.start, "a bad routine header");
  if (routines_.size() == kMaxRoutines) malformed(heap_.error, routine.start, "too many routines");
  if (heap_.error.failed() || !(routine.is_kept() || verify(*this, routine, heap_.error))) return;
  if (routines_.push(routine) && routine.kind == RoutineKind::Asset && (detail & kImportedAsset) == 0)
    number_asset(routines_.size() - 1);
}

}  // namespace leaven::vm
