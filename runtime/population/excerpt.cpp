#include "runtime/population/excerpt.hpp"

namespace leaven::runtime {
namespace {

// Follows the stack as the verifier does, and notes which outermost instructions read the results of which.
class Readings {
 public:
  Readings(vm::Heap& heap, const vm::Program& program) : program_(program), makers_(heap), readings_(heap) {}

  bool follow(Bytes code, vm::Array<uint8_t>& needed) {
    for (ByteReader reader(code); !reader.done();) {
      const vm::Instruction instruction = program_.decode(reader);
      current_ = needed.size();
      bool constrains = vm::may_constrain(program_, instruction);
      const bool is_constraining_block = constrains && instruction.code == Code::Block;
      for (uint32_t i = 0; i < instruction.pops; ++i) {
        constrains = constrains || makers_.back().constraining_block;  // which runs where it is passed
        read(makers_.size() - 1);
        makers_.truncate(makers_.size() - 1);
      }
      read_inside(instruction, makers_.size());
      if (!needed.push(constrains ? 1 : 0)) return false;
      if (instruction.code != Code::Require && !makers_.push({current_, is_constraining_block})) return false;
    }
    return true;
  }

  [[nodiscard]] uint32_t maker_of(uint32_t from_top) const { return makers_[makers_.size() - from_top].instruction; }

  void add_what_is_read(vm::Array<uint8_t>& needed) const {
    for (uint32_t i = readings_.size(); i-- > 0;) needed[readings_[i].maker] |= needed[readings_[i].reader];
  }

 private:
  struct Maker {
    uint32_t instruction;
    bool constraining_block;
  };

  struct Reading {
    uint32_t reader;
    uint32_t maker;
  };

  void read(uint32_t slot) {
    if (slot < makers_.size()) readings_.push({current_, makers_[slot].instruction});
  }

  // `height` is that of the stack without the instruction's operands. A block sees only what it has captured.
  void read_inside(const vm::Instruction& instruction, uint32_t height) {
    switch (instruction.code) {
      case Code::Ref: return read(height - 1 - instruction.index);
      case Code::If: read_body(instruction.second, height); [[fallthrough]];
      case Code::Pin:
      case Code::Share:
      case Code::Offset: return read_body(instruction.body, height);
      case Code::Collect: return read_body(instruction.body, height + 1);
      case Code::Repeat: return read_body(instruction.body, height + 2);
      case Code::Switch:
        for (ByteReader bodies(instruction.second); !bodies.done();) read_body(bodies.body(), height);
        return;
      default: return;
    }
  }

  void read_body(Bytes code, uint32_t height) {
    for (ByteReader reader(code); !reader.done();) {
      const vm::Instruction instruction = program_.decode(reader);
      height -= instruction.pops;
      read_inside(instruction, height);
      if (instruction.code != Code::Require) ++height;
    }
  }

  const vm::Program& program_;
  vm::Array<Maker> makers_;  // of each value on the stack
  vm::Array<Reading> readings_;
  uint32_t current_ = 0;
};

}  // namespace

bool excerpt_for_quotas(vm::Heap& heap, const vm::Program& program, const vm::Routine& asset,
                        vm::Array<uint8_t>& needed) {
  Readings readings(heap, program);
  if (!readings.follow(asset.code, needed) || heap.error.failed()) return false;
  for (uint32_t i = 0; i < asset.export_count; ++i) {
    if (program.exported(asset, i).kind == ExportKind::Quota)
      needed[readings.maker_of(asset.result_count() - asset.output_count - i)] = 1;
  }
  readings.add_what_is_read(needed);
  return true;
}

}  // namespace leaven::runtime
