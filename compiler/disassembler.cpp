#include "compiler/disassembler.hpp"

#include "compiler/lower/embedding.hpp"
#include "formats/picture_data.hpp"

#include <fmt/format.h>

#include <cmath>

namespace leaven::compiler {
namespace {

constexpr size_t kShownBytes = 6;

std::string_view mnemonic(const vm::Instruction& instruction) {
  constexpr std::string_view kControl[] = {"list",  "record", "index",   "if",    "repeat", "collect",
                                           "pin",   "offset", "require", "call",  "call",   "use",
                                           "block", "invoke", "switch",  "layout"};
  switch (instruction.code) {
    case Code::Number: return "number";
    case Code::Rgb: return "color";
    case Code::Ref: return "copy";
    case Code::Field: return "field";
    case Code::Text: return "text";
    case Code::Data: return "picture";
    case Code::Model: return "polygons";
    case Code::Share: return "share";
    case Code::Operator: return find_operator(instruction.op->opcode)->name;
    default: return kControl[static_cast<int>(instruction.code) - static_cast<int>(Code::List)];
  }
}

std::string given_params(const vm::Instruction& instruction) {
  const OperatorInfo& op = *find_operator(instruction.op->opcode);
  std::vector<std::string_view> names;
  uint32_t mask = instruction.index;
  for (const manifest::Param& param : op.params) {
    const bool required = param.spec.presence == Presence::Required;
    if (required || (mask & 1) != 0) names.emplace_back(param.name);
    if (!required) mask >>= 1;
  }
  return op.has(kSyntax) || names.empty() ? "" : fmt::format("({})", fmt::join(names, ", "));
}

class Listing {
 public:
  Listing(const vm::Program& program, const Compilation* source) : program_(program), source_(source) {}

  std::string run() {
    for (uint32_t index = 0; index < program_.routines().size(); ++index) {
      const vm::Routine& routine = program_.routines()[index];
      if (index > 0) text_ += '\n';
      if (routine.is_kept()) {
        kept(routine);
        continue;
      }
      line(routine.start, routine.code.begin, 0, heading(routine, index));
      body(routine.code, 1);
    }
    return std::move(text_);
  }

 private:
  void line(uint32_t offset, const uint8_t* end, int indent, const std::string& meaning) {
    const uint8_t* begin = program_.reader_at(offset).position();
    const auto size = static_cast<size_t>(end - begin);
    const std::string bytes = fmt::format("{:02x}{}", fmt::join(begin, begin + std::min(size, kShownBytes), " "),
                                          size > kShownBytes ? ".." : "");
    text_ += fmt::format("{:5}  {:<20} {:{}}{}\n", offset, bytes, "", 2 * indent, meaning);
  }

  void kept(const vm::Routine& asset) {
    line(asset.start, program_.reader_at(asset.start).position() + kShownBytes + 1, 0,
         fmt::format("keep {} = {}, seed {}, {} params and {} draws given", program_.name(asset.name),
                     routine_name(asset.source), asset.seed, asset.kept_settings, asset.kept_draws));
  }

  [[nodiscard]] std::string routine_name(uint32_t index) const {
    const vm::Routine& routine = program_.routines()[index];
    if (routine.is_param() || routine.kind == RoutineKind::Asset) return program_.name(routine.name);
    return source_ == nullptr ? fmt::format("#{}", index) : std::string(source_->linked().routines[index]->name());
  }

  [[nodiscard]] std::string heading(const vm::Routine& routine, uint32_t index) const {
    const std::string name = routine_name(index);
    if (routine.kind == RoutineKind::Function) return fmt::format("fn {}, {} arguments", name, routine.arity);
    if (routine.kind == RoutineKind::Constant) return "constant " + name;
    if (routine.is_param())
      return "param " + name +
             (routine.high == kUnlimited ? ""
                                         : fmt::format(fmt::runtime(routine.whole ? " in int({}..{})" : " in {}..{}"),
                                                       routine.low, routine.high));
    std::vector<std::string_view> outputs;
    for (uint32_t i = 0; i < routine.output_count; ++i)
      outputs.emplace_back(program_.name(program_.output(routine, i).name));
    const char* flat = (routine.flags & kSprite) != 0 ? "sprite" : "texture";
    const std::string turned =
        routine.direction_count == 1 ? "" : fmt::format(", {} directions", routine.direction_count);
    std::string quotas;
    for (uint32_t i = 0; i < routine.export_count; ++i) {
      const vm::Export& entry = program_.exported(routine, i);
      if (entry.kind == ExportKind::Quota)
        quotas += fmt::format(", quota {} in {:g}%", program_.name(entry.name), entry.share * 100);
    }
    const char* kind = routine.is_crowd() ? "crowd" : (routine.has_mesh() ? "mesh" : flat);
    return fmt::format("{} {}, {}x{}{}, out {}{}{}", kind, name, routine.width, routine.height, turned,
                       fmt::join(outputs, ", "), quotas, cast_of(routine));
  }

  // Code refers to each name by its number.
  [[nodiscard]] std::string cast_of(const vm::Routine& routine) const {
    constexpr std::string_view kRoles[kNamedRoles] = {"group", "member", "target", "trigger"};
    std::string text;
    for (uint32_t i = 0; i < routine.actor_count; ++i) {
      const vm::Actor& actor = program_.actor(routine, i);
      text += fmt::format(", {} {} {}", i, kRoles[static_cast<int>(actor.role)], program_.name(actor.name));
      if (actor.look != vm::kNone) text += " as " + routine_name(actor.look);
    }
    return text;
  }

  [[nodiscard]] std::string operands(const vm::Instruction& instruction) const {
    const auto channel = [&](int c) { return std::lround(instruction.value[c] * 255); };
    const std::string site = fmt::format(" @{:04x}", instruction.site);
    switch (instruction.code) {
      case Code::Number: return fmt::format(" {}", instruction.value[0]);
      case Code::Rgb: return fmt::format(" #{:02x}{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2), channel(3));
      case Code::Text: return fmt::format(" of {} letters", instruction.second.size());
      case Code::Data: {
        const PictureData data = PictureData::read(instruction.second);
        return fmt::format(" {}x{}, {} bytes", data.width, data.height, instruction.second.size());
      }
      case Code::Model:
      case Code::Layout: return fmt::format(" of {} bytes", instruction.second.size());
      case Code::Ref: return fmt::format(" {} back", instruction.index);
      case Code::Field:
        if (instruction.index < builtin_field_names().size())
          return fmt::format(" {}", builtin_field_names()[instruction.index]);
        return source_ == nullptr ? fmt::format(" #{}", instruction.index)
                                  : fmt::format(" {}", source_->note_at(instruction.offset)->span.text());
      case Code::List:
      case Code::Record: return fmt::format(" of {}", instruction.pops);
      case Code::Call:
      case Code::Use: return " " + routine_name(instruction.index);
      case Code::CallAt: return " " + routine_name(instruction.index) + site;
      case Code::Block: return fmt::format(" of {} arguments, capturing {}", instruction.index, instruction.pops);
      case Code::Invoke: return fmt::format(" with {}{}", instruction.pops - 1, site);
      case Code::Operator: return given_params(instruction) + ((instruction.op->flags & kDraws) != 0 ? site : "");
      default: return "";
    }
  }

  void cases(const vm::Instruction& instruction, int indent) {
    line(instruction.offset, instruction.second.begin, indent, "switch");
    ByteReader bodies(instruction.second);
    for (uint32_t i = 0; i < instruction.index; ++i) {
      const uint32_t offset = program_.offset_of(bodies.position());
      const Bytes code = bodies.body();
      line(offset, code.begin, indent, fmt::format("case {}", i));
      body(code, indent + 1);
    }
  }

  void body(Bytes code, int indent) {
    for (ByteReader reader(code); !reader.done();) {
      const vm::Instruction instruction = program_.decode(reader);
      if (instruction.code == Code::Switch) {
        cases(instruction, indent);
        continue;
      }
      const bool nests = instruction.body.begin != nullptr && instruction.code != Code::Use;
      line(instruction.offset, nests ? instruction.body.begin : reader.position(), indent,
           std::string(mnemonic(instruction)) + operands(instruction));
      if (nests) body(instruction.body, indent + 1);
      if (instruction.code != Code::If) continue;
      line(program_.offset_of(instruction.body.end), instruction.second.begin, indent, "else");
      body(instruction.second, indent + 1);
    }
  }

  const vm::Program& program_;
  const Compilation* source_;
  std::string text_;
};

bool reads_stored_picks(const vm::Instruction& instruction) {
  if (instruction.code != Code::Operator) return false;
  const auto& params = find_operator(instruction.op->opcode)->params;
  return !params.empty() && params.back().unit == manifest::Unit::Stored &&
         given_params(instruction).ends_with(params.back().name + std::string(")"));
}

// `rest` is the code that follows it.
std::string kind_of_data(const vm::Program& program, const vm::Instruction& data, ByteReader rest) {
  if (data.code == Code::Model) return "a model";
  if (!rest.done() && reads_stored_picks(program.decode(rest))) return "stored picks";
  const PictureData picture = PictureData::read(data.second);
  const std::string form = picture.colors > 0 ? fmt::format("a palette of {}", picture.colors) : "plain";
  return fmt::format("{}x{}, {}", picture.width, picture.height, picture.predicted ? "predicted" : form);
}

// `rest` reads on from the instruction.
using InstructionVisitor = std::function<void(const vm::Instruction& instruction, const ByteReader& rest)>;

void visit_code(const vm::Program& program, Bytes code, const InstructionVisitor& visit) {
  for (ByteReader reader(code); !reader.done();) {
    const vm::Instruction instruction = program.decode(reader);
    visit(instruction, reader);
    if (instruction.code == Code::Switch) {
      for (ByteReader bodies(instruction.second); !bodies.done();) visit_code(program, bodies.body(), visit);
    } else if (instruction.code != Code::Use) {
      visit_code(program, instruction.body, visit);
      if (instruction.code == Code::If) visit_code(program, instruction.second, visit);
    }
  }
}

void for_each_instruction(const vm::Program& program, const InstructionVisitor& visit) {
  for (const vm::Routine& routine : program.routines()) {
    if (!routine.is_kept()) visit_code(program, routine.code, visit);
  }
}

}  // namespace

std::set<std::string_view> operators_in(const vm::Program& program) {
  std::set<std::string_view> names;
  for_each_instruction(program, [&](const vm::Instruction& instruction, const ByteReader& /*rest*/) {
    if (instruction.code == Code::Operator) names.insert(mnemonic(instruction));
  });
  return names;
}

std::string embedded_costs(const vm::Program& program, const Compilation* source) {
  std::string rows;
  for_each_instruction(program, [&](const vm::Instruction& instruction, const ByteReader& rest) {
    if (instruction.code != Code::Data && instruction.code != Code::Model) return;
    const std::string_view bytes(reinterpret_cast<const char*>(instruction.second.begin), instruction.second.size());
    const Span* span = source == nullptr ? nullptr : &source->note_at(instruction.offset)->span;
    rows += fmt::format("{:8}{:11}  {:<26} {}\n", bytes.size(), std::min(compressed_size(bytes), bytes.size()),
                        kind_of_data(program, instruction, rest),
                        span == nullptr ? fmt::format("at byte {}", instruction.offset)
                                        : fmt::format("{}:{}", span->source->name(), span->line()));
  });
  return rows.empty() ? "" : "\nEmbedded data\n   bytes  with zstd\n" + rows;
}

std::string disassemble(const vm::Program& program, const Compilation* source) {
  return Listing(program, source).run();
}

std::string instruction_name(const vm::Program& program, uint32_t offset) {
  ByteReader reader = program.reader_at(offset);
  return std::string(mnemonic(program.decode(reader)));
}

}  // namespace leaven::compiler
