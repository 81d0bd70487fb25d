// Reads a kept asset, and gives its values in place of draws.
#include "formats/container.hpp"
#include "formats/hash.hpp"
#include "vm/call.hpp"

namespace leaven::vm {
namespace {

uint64_t read_bits(ByteReader& reader) {
  const uint64_t low = reader.little_endian(4);
  return low | uint64_t{reader.little_endian(4)} << 32;
}

}  // namespace

KeptValue Program::read_kept_value(ByteReader& reader, uint64_t id) {
  KeptValue kept = {id, static_cast<KeptForm>(reader.byte())};
  if (kept_.size() + kept_modifiers_.size() > kMaxHeaderEntries) reader.fail();  // one asset may list any number
  switch (kept.form) {
    case KeptForm::Attempt:
    case KeptForm::Item: kept.bits = reader.varint(); break;
    case KeptForm::Bits: kept.bits = read_bits(reader); break;
    case KeptForm::Number: kept.value[0] = read_number(reader.byte(), reader); break;
    case KeptForm::Color:
      for (float& channel : kept.value) channel = static_cast<float>(reader.byte()) / 255;
      break;
    case KeptForm::List:
      kept.bits = kept_modifiers_.size();
      kept.count = reader.varint();
      if (kept.count > kMaxModifiers) reader.fail();
      for (uint32_t i = 0; i < kept.count && !reader.failed(); ++i)
        kept_modifiers_.push({reader.varint(), reader.varint(), reader.little_endian(4)});
      break;
    default: reader.fail();
  }
  return kept;
}

// It shares its source's header and code, which have been verified.
void Program::read_kept(ByteReader& reader, Routine& asset) {
  const uint32_t start = asset.start;
  const uint32_t name = read_name(reader);
  const uint32_t source = reader.varint();
  if (source >= routines_.size() || routines_[source].kind != RoutineKind::Asset || routines_[source].is_kept()) {
    reader.fail();
    return;
  }
  asset = routines_[source];
  asset.start = start;
  asset.name = name;
  asset.source = source;
  asset.number = kNone;
  asset.seed = read_bits(reader);
  asset.first_kept = kept_.size();
  asset.kept_settings = reader.varint();
  for (uint32_t i = 0; i < asset.kept_settings && !reader.failed(); ++i) {
    const uint32_t param = reader.varint();
    if (param >= source || !routines_[param].is_param()) reader.fail();
    kept_.push(read_kept_value(reader, param));
  }
  asset.kept_draws = reader.varint();
  for (uint64_t i = 0, last = 0; i < asset.kept_draws && !reader.failed(); ++i) {
    const uint64_t id = read_bits(reader);
    if (std::exchange(last, id) >= id && i > 0) reader.fail();
    kept_.push(read_kept_value(reader, id));
  }
}

Value give_kept(Call& call, const KeptValue& kept) {
  call.fix(kept.form == KeptForm::Attempt ? combine(call.key(), kept.bits) : kept.bits);
  if (kept.form <= KeptForm::Bits) return call.op().build(call);
  static_cast<void>(call.drawn_bits());  // so that stamps are known to differ
  const Argument choices = call.argument(0);
  if (kept.form == KeptForm::Item)
    return choices.value().tag == Tag::List && kept.bits < choices.size()
               ? choices[static_cast<uint32_t>(kept.bits)].value()
               : Value{};
  const float* value = kept.value;
  return call.give(
      Color{{value[0], value[1], value[2]}, kept.form == KeptForm::Color ? value[3] : 1, kept.form != KeptForm::Color});
}

Value KeptTable::build(Call& call) {
  uint32_t low = asset_->kept_settings;
  const uint32_t end = low + asset_->kept_draws;
  for (uint32_t high = end; low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    if (program_.kept(*asset_, middle).id < call.id()) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (low == end || program_.kept(*asset_, low).id != call.id()) return give_kept(call, {});
  const KeptValue& kept = program_.kept(*asset_, low);
  if (kept.form != KeptForm::List) return give_kept(call, kept);
  ModifierList list = {ModifierList::Use::Trust, program_.kept_modifiers(kept), kept.count};
  call.fix(&list);
  return give_kept(call, {});
}

}  // namespace leaven::vm
