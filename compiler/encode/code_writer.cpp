#include "compiler/encode/code_writer.hpp"

#include "compiler/encode/layout_writer.hpp"

#include <algorithm>
#include <utility>

namespace leaven::compiler {
namespace {

// Bounds this writer's own recursion on a long chain.
constexpr uint32_t kMaxInlineDepth = 32;

void opcode(Chunk& code, Code base, uint32_t offset = 0) { code.byte(static_cast<uint32_t>(base) + offset); }

void near_or_far(Chunk& code, Code near, uint32_t near_count, Code far, uint32_t value) {
  if (value < near_count) return opcode(code, near, value);
  opcode(code, far);
  code.varint(value);
}

void write_operator(const Node& node, Chunk& code) {
  if (node.op->opcode >= kFirstEscaped) opcode(code, Code::Escape);
  code.byte(node.op->opcode);
  uint32_t mask = 0;
  uint32_t optional = 0;
  for (uint32_t i = 0; i < node.op->params.size(); ++i) {
    if (node.op->params[i].spec.presence == Presence::Required) continue;
    if (std::find(node.params.begin(), node.params.end(), i) != node.params.end()) mask |= 1U << optional;
    ++optional;
  }
  if (optional > 0) code.varint(mask);
}

// Its site is never used, so a function needs no scope of its own for it.
bool is_rigid_outline(const Node& node) {
  const Layout* layout = node.op == nullptr || node.in.empty() ? nullptr : node.in[0]->layout.get();
  return layout != nullptr && !layout->wiggles();
}

// Whether writing it at each use takes no more bytes than keeping it and copying it.
bool cheap_to_repeat(const Node& node, uint32_t uses) {
  if (node.code == Code::Operator) return node.op->params.empty();
  if (node.code == Code::Call) return node.routine->kind != RoutineKind::Function && uses <= 2;
  if (node.code != Code::Number) return false;
  Chunk literal;
  literal.number(node.literal.number);
  return literal.bytes.size() * uses <= literal.bytes.size() + uses;
}

}  // namespace

uint32_t Linkage::field_id(std::string_view name) {
  if (field_ids.empty()) {
    for (const std::string_view builtin : builtin_field_names()) field_ids.emplace(builtin, field_ids.size());
  }
  return field_ids.emplace(name, field_ids.size()).first->second;
}

CodeWriter::CodeWriter(const Routine& routine, Linkage& linkage)
    : routine_(routine), linkage_(linkage), states_(routine.nodes.size()) {
  for (const Node& node : routine.nodes) {
    bool effect = node.code == Code::Require || node.code == Code::Invoke;
    if (node.routine != nullptr) effect = linkage.facts.at(node.routine).constrains;
    for (const Region* body : node.bodies) {
      effect = effect || std::any_of(body->nodes.begin(), body->nodes.end(),
                                     [&](const Node* inner) { return state(inner).effect; });
    }
    state(&node).acts = acts(node);
    state(&node).effect = effect || state(&node).acts;
    facts_.acts = facts_.acts || state(&node).acts;
    facts_.constrains = facts_.constrains || effect;
  }
  mark_live(routine.regions[0]);
  for (const Node& node : routine.nodes) {
    if (!state(&node).live) continue;
    choose_kept(node);
    if (has_site(node) && !is_rigid_outline(node)) sites_.push_back(&node);
    if (node.routine != nullptr) needs_.push_back(node.routine);
    needs_.insert(needs_.end(), node.settings.begin(), node.settings.end());
  }
  facts_.draws = !sites_.empty();
}

// A block acts where it is passed.
bool CodeWriter::acts(const Node& node) {
  const auto does = [&](const Node* other) { return state(other).acts; };
  const auto is_acting_block = [&](const Node* operand) { return operand->code == Code::Block && does(operand); };
  const auto holds_act = [&](const Region* body) { return std::any_of(body->nodes.begin(), body->nodes.end(), does); };
  return (node.op != nullptr && node.op->acts()) || (node.code == Code::Call && linkage_.facts.at(node.routine).acts) ||
         std::any_of(node.in.begin(), node.in.end(), is_acting_block) ||
         std::any_of(node.bodies.begin(), node.bodies.end(), holds_act);
}

bool CodeWriter::has_site(const Node& node) const {
  if (node.code == Code::Call)
    return node.routine->kind == RoutineKind::Function && linkage_.facts.at(node.routine).draws;
  return node.code == Code::Invoke || (node.code == Code::Operator && node.op->has(kDraws));
}

void CodeWriter::mark_live(const Region& region) {
  const auto use = [&](const Node* operand) {
    State& used = state(operand);
    used.live = true;
    ++used.uses;
    used.used_inside = used.used_inside || operand->home != &region;
  };
  std::for_each(region.results.begin(), region.results.end(), use);
  for (size_t index = region.nodes.size(); index-- > 0;) {
    const Node* node = region.nodes[index];
    State& current = state(node);
    current.live = current.live || current.effect;
    if (!current.live) continue;
    std::for_each(node->in.begin(), node->in.end(), use);
    for (const Region* body : node->bodies) mark_live(*body);
  }
}

void CodeWriter::choose_kept(const Node& node) {
  State& current = state(&node);
  for (const Node* operand : node.in) {
    if (!state(operand).kept) current.depth = std::max(current.depth, state(operand).depth + 1);
  }
  const bool shared = current.uses != 1 || current.used_inside || current.depth >= kMaxInlineDepth;
  const bool repeatable = node.origin != Origin::Input && !current.effect && cheap_to_repeat(node, current.uses);
  current.kept = node.origin == Origin::Input || (shared && !repeatable) || (current.acts && node.code != Code::Block);
}

Chunk CodeWriter::write() {
  Chunk code;
  write_region(routine_.regions[0], code);
  return code;
}

// The region's inputs are the next things on the stack, unless it is a block's and they have been placed.
void CodeWriter::write_region(const Region& region, Chunk& code) {
  if (region.parent == nullptr) {
    for (const Node* input : region.inputs) state(input).position = height_++;
  }
  for (const Node* node : region.nodes) {
    if (!state(node).live || !state(node).kept) continue;
    write_node(*node, region, code);
    state(node).position = height_ - 1;
  }
  for (const Node* result : region.results) write_use(*result, region, code);
}

// The last use of the value on top of the stack takes it from there, at no cost.
void CodeWriter::write_use(const Node& node, const Region& from, Chunk& code) {
  State& used = state(&node);
  if (!used.kept) return write_node(node, from, code);
  if (--used.uses > 0 || node.home != &from || used.position + 1 != height_) write_ref(node, code);
}

void CodeWriter::write_ref(const Node& node, Chunk& code) {
  near_or_far(code, Code::Ref, kNearRefs, Code::FarRef, height_ - 1 - state(&node).position);
  ++height_;
}

void CodeWriter::write_node(const Node& node, const Region& from, Chunk& code) {
  code.note(node.span, node.statement->span, &node);
  if (node.code == Code::Block) return write_block(node, code);
  for (const Node* operand : node.in) {
    write_use(*operand, from, code);
    code.note(node.span, node.statement->span, &node);
  }
  height_ -= static_cast<uint32_t>(node.in.size());
  write_instruction(node, code);
  if (has_site(node)) code.little_endian(static_cast<uint32_t>(node.site), 2);
  if (node.code != Code::Require) ++height_;
}

void CodeWriter::write_instruction(const Node& node, Chunk& code) {
  switch (node.code) {
    case Code::Number: return code.number(node.literal.number);
    case Code::Rgb: {
      const bool opaque = node.literal.rgba[3] == 255;
      opcode(code, opaque ? Code::Rgb : Code::Rgba);
      code.bytes.insert(code.bytes.end(), node.literal.rgba.begin(), node.literal.rgba.end() - (opaque ? 1 : 0));
      return;
    }
    case Code::Field:
      return near_or_far(code, Code::Field, kNearFields, Code::FarField, linkage_.field_id(node.names[0]));
    case Code::Text:
    case Code::Model:
    case Code::Data: opcode(code, node.code); return code.body({{node.bytes.begin(), node.bytes.end()}});
    case Code::Layout:
      opcode(code, node.code);
      return code.body(
          encode_layout(*node.layout, [this](std::string_view name) { return linkage_.field_id(name); }).code);
    case Code::Operator: return write_operator(node, code);
    default: opcode(code, node.code == Code::Call && has_site(node) ? Code::CallAt : node.code);
  }

  if (node.code == Code::Call || node.code == Code::Use) code.varint(linkage_.indices.at(node.routine));
  if (node.code == Code::List || node.code == Code::Record || node.code == Code::Use) code.varint(node.in.size());
  if (node.code == Code::Switch) code.varint(node.bodies.size());
  if (node.code == Code::Invoke) code.varint(node.in.size() - 1);
  for (const std::string_view name : node.names) code.varint(linkage_.field_id(name));
  if (node.code == Code::Use) {
    for (const Routine* param : node.settings) code.varint(linkage_.indices.at(param));
    code.varint(node.routine->outputs.size() + (node.routine->has_mesh() ? 1 : 0));
    for (const OutputInfo& output : node.routine->outputs) code.varint(linkage_.field_id(output.name));
    if (node.routine->has_mesh()) code.varint(linkage_.field_id("mesh"));
  }
  for (const Region* body : node.bodies) {
    const uint32_t base = height_;
    for (const Node* input : body->inputs) state(input).position = height_++;
    write_body(*body, code);
    height_ = base;
  }
}

void CodeWriter::write_body(const Region& region, Chunk& code) {
  Chunk body;
  write_region(region, body);
  code.body(body);
}

void CodeWriter::collect_captures(const Region& region, std::set<const Region*>& inside,
                                  std::map<uint32_t, const Node*>& captures) {
  inside.insert(&region);
  const auto use = [&](const Node* operand) {
    if (state(operand).kept && !inside.contains(operand->home)) captures.emplace(operand->id, operand);
  };
  std::for_each(region.results.begin(), region.results.end(), use);
  for (const Node* node : region.nodes) {
    if (!state(node).live) continue;
    std::for_each(node->in.begin(), node->in.end(), use);
    for (const Region* body : node->bodies) collect_captures(*body, inside, captures);
  }
}

// A block runs on another routine's stack, so it takes copies of the outer values that it uses.
void CodeWriter::write_block(const Node& node, Chunk& code) {
  const Region& body = *node.bodies[0];
  std::set<const Region*> inside;
  std::map<uint32_t, const Node*> captures;
  collect_captures(body, inside, captures);
  const uint32_t base = height_;
  for (const auto& capture : captures) write_ref(*capture.second, code);
  opcode(code, Code::Block);
  code.varint(captures.size());
  code.varint(body.inputs.size());

  height_ = 0;
  std::vector<std::pair<State*, uint32_t>> outer_positions;
  for (const Node* input : body.inputs) state(input).position = height_++;
  for (const auto& capture : captures) {
    State& captured = state(capture.second);
    outer_positions.emplace_back(&captured, std::exchange(captured.position, height_++));
  }
  write_body(body, code);
  for (const auto& [captured, position] : outer_positions) captured->position = position;
  height_ = base + 1;
}

}  // namespace leaven::compiler
