// After this check no instruction can read outside its code or its routine's part of the stack. The kinds of values
// are checked as they are used, and work is held to the budgets.
#include "formats/picture_data.hpp"
#include "vm/program.hpp"

namespace leaven::vm {
namespace {

struct Verifier {
  const Program& program;
  Routine& routine;
  Error& error;

  // The code starts with `height` values in reach. It may pop down to `floor`, and must leave `results` above it.
  bool body(Bytes code, uint32_t height, uint32_t floor, uint32_t results, uint32_t depth) {
    if (depth > kMaxNesting) return malformed(error, program.offset_of(code.begin), "nested too deep");
    for (ByteReader reader(code); !reader.done();) {
      const Instruction instruction = program.decode(reader);
      if (instruction.code == Code::Operator && instruction.op == nullptr) {
        error.offset = instruction.offset;
        return error.fail(Status::Unsupported, "the bytecode uses operator %, which this build of Leaven lacks",
                          digits(instruction.index));
      }
      if (reader.failed()) return malformed(error, instruction.offset, "a bad instruction");
      if (instruction.pops > height - floor) return malformed(error, instruction.offset, "too few operands");
      height -= instruction.pops;
      if (!operands(instruction, height, depth + 1)) return malformed(error, instruction.offset, "a bad operand");
      if (instruction.code != Code::Require) ++height;
    }
    return height - floor >= results || malformed(error, program.offset_of(code.end), "too few results");
  }

  bool operands(const Instruction& instruction, uint32_t height, uint32_t depth) {
    switch (instruction.code) {
      case Code::Ref: return instruction.index < height;
      case Code::Field: return instruction.index <= kMaxFieldId;
      case Code::Data: return PictureData::read(instruction.second).width != 0;
      case Code::Record: return field_ids(instruction);
      case Code::If:
        return body(instruction.body, height, height, 1, depth) && body(instruction.second, height, height, 1, depth);
      case Code::Switch:
        for (ByteReader bodies(instruction.second); !bodies.done();) {
          if (!body(bodies.body(), height, height, 1, depth)) return false;
        }
        return instruction.index > 0;
      case Code::Repeat: return body(instruction.body, height + 2, height, 1, depth);
      case Code::Collect: return body(instruction.body, height + 1, height, 1, depth);
      case Code::Pin:
      case Code::Share:
      case Code::Offset: return body(instruction.body, height, height, 1, depth);
      case Code::Block: return body(instruction.body, instruction.pops + instruction.index, 0, 1, depth);
      case Code::Require: routine.constrained = true; return true;
      case Code::Call:
      case Code::CallAt: return callee(instruction).kind != RoutineKind::Asset;
      case Code::Use: return use(instruction);
      case Code::Operator:
        routine.constrained = routine.constrained || (instruction.op->flags & kConstrains) != 0;
        return true;
      default: return true;
    }
  }

  const Routine& callee(const Instruction& instruction) {
    const Routine& called = program.routines()[instruction.index];
    routine.constrained = routine.constrained || called.constrained;
    return called;
  }

  static bool field_ids(const Instruction& instruction) {
    for (ByteReader ids(instruction.second); !ids.done();) {
      if (ids.varint() > kMaxFieldId) return false;
    }
    return true;
  }

  bool use(const Instruction& instruction) {
    for (ByteReader params(instruction.body); !params.done();) {
      const uint32_t param = params.varint();
      if (param >= program.routines().size() || !program.routines()[param].is_param()) return false;
    }
    const Routine& asset = callee(instruction);
    return asset.kind == RoutineKind::Asset && !asset.is_crowd() &&
           asset.result_count() - asset.export_count == instruction.second_count && field_ids(instruction);
  }
};

bool may_constrain(const Program& program, Bytes code) {
  for (ByteReader reader(code); !reader.done();) {
    if (may_constrain(program, program.decode(reader))) return true;
  }
  return false;
}

}  // namespace

bool may_constrain(const Program& program, const Instruction& instruction) {
  switch (instruction.code) {
    case Code::Require:
    case Code::Invoke: return true;
    case Code::Operator: return (instruction.op->flags & kConstrains) != 0;
    case Code::Call:
    case Code::CallAt:
    case Code::Use: return program.routines()[instruction.index].constrained;
    case Code::Switch:
      for (ByteReader bodies(instruction.second); !bodies.done();) {
        if (may_constrain(program, bodies.body())) return true;
      }
      return false;
    case Code::If: return may_constrain(program, instruction.body) || may_constrain(program, instruction.second);
    default: return may_constrain(program, instruction.body);
  }
}

bool verify(const Program& program, Routine& routine, Error& error) {
  const uint32_t results = routine.kind == RoutineKind::Asset ? routine.result_count() : 1;
  return Verifier{program, routine, error}.body(routine.code, routine.arity, 0, results, 0);
}

}  // namespace leaven::vm
