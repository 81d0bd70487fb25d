// The one reader of instructions, which the verifier, the interpreter and the disassembler share.
#include "vm/program.hpp"

namespace leaven::vm {

Instruction Program::decode(ByteReader& reader) const {
  Instruction instruction;
  instruction.offset = offset_of(reader.position());
  const uint8_t opcode = reader.byte();
  const auto code = static_cast<Code>(opcode);
  if (code < Code::Rgb) {
    instruction.value[0] = read_number(opcode, reader);
  } else if (code < Code::Ref) {
    instruction.code = Code::Rgb;
    for (int i = 0; i < 4; ++i)
      instruction.value[i] = i == 3 && code == Code::Rgb ? 1 : static_cast<float>(reader.byte()) / 255;
  } else if (code < Code::Field || code == Code::FarRef) {
    instruction.code = Code::Ref;
    instruction.index = code == Code::FarRef ? reader.varint() : opcode - static_cast<uint32_t>(Code::Ref);
  } else if (code == Code::Text || code == Code::Data || code == Code::Layout || code == Code::Model) {
    instruction.code = code;
    instruction.second = reader.body();
  } else if (code <= Code::FarField) {
    instruction.code = Code::Field;
    instruction.index = code == Code::FarField ? reader.varint() : opcode - static_cast<uint32_t>(Code::Field);
    instruction.pops = 1;
  } else if (code < Code::Escape || code == Code::Share) {
    instruction.code = code;
    decode_control(reader, instruction);
  } else {
    instruction.code = Code::Operator;
    decode_operator(code == Code::Escape ? kFirstEscaped + reader.byte() : opcode, reader, instruction);
  }
  return instruction;
}

void Program::decode_control(ByteReader& reader, Instruction& instruction) const {
  const auto read_site = [&] { instruction.site = static_cast<uint16_t>(reader.little_endian(2)); };
  const auto read_ids = [&](uint32_t count) {
    instruction.second_count = count;
    instruction.second = reader.varints(count);
  };
  switch (instruction.code) {
    case Code::List: instruction.pops = reader.varint(); break;
    case Code::Record: read_ids(instruction.pops = reader.varint()); break;
    case Code::Index: instruction.pops = 2; break;
    case Code::Require: instruction.pops = 1; break;
    case Code::Call:
    case Code::CallAt:
      instruction.index = reader.varint();
      instruction.pops = instruction.index < routines_.size() ? routines_[instruction.index].arity : reader.fail();
      if (instruction.code == Code::CallAt) read_site();
      break;
    case Code::Use:
      instruction.index = reader.varint();
      if (instruction.index >= routines_.size()) reader.fail();
      instruction.pops = reader.varint();
      instruction.body = reader.varints(instruction.pops);
      read_ids(reader.varint());
      break;
    case Code::Block:
      instruction.pops = reader.varint();
      instruction.index = reader.varint();
      instruction.body = reader.body();
      break;
    case Code::Invoke:
      instruction.pops = reader.varint() + 1;
      read_site();
      break;
    case Code::Switch:
      instruction.pops = 1;
      instruction.index = reader.varint();
      instruction.second.begin = reader.position();
      for (uint32_t i = 0; i < instruction.index && !reader.failed(); ++i) reader.body();
      instruction.second.end = reader.position();
      break;
    default:  // If, Repeat, Collect, Pin, Offset and Share
      instruction.pops = instruction.code == Code::Repeat ? 2 : 1;
      instruction.body = reader.body();
      if (instruction.code == Code::If) instruction.second = reader.body();
  }
}

void Program::decode_operator(uint32_t opcode, ByteReader& reader, Instruction& instruction) const {
  const Operator* op = instruction.op = operators_[opcode - static_cast<int>(Code::Operator)];
  if (op == nullptr) {
    instruction.index = opcode;
    reader.fail();
    return;
  }
  uint32_t optional = 0;
  for (uint32_t i = 0; i < op->param_count; ++i) optional += op->params[i].presence == Presence::Required ? 0 : 1;
  instruction.index = optional > 0 ? reader.varint() : 0;
  if (instruction.index >> optional != 0) reader.fail();
  instruction.pops = op->param_count - optional;
  for (uint32_t given = instruction.index; given != 0; given >>= 1) instruction.pops += given & 1;
  if ((op->flags & kDraws) != 0) instruction.site = static_cast<uint16_t>(reader.little_endian(2));
}

}  // namespace leaven::vm
