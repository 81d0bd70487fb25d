#include "vm/mesh/mesh.hpp"

#include "formats/hash.hpp"

#include <bit>
#include <cstring>

namespace leaven::vm::mesh {
namespace {

uint64_t key_with_value(const Workshop& workshop, uint64_t key, const Value& value) {
  key = key_with(key, uint64_t{value.count} << 24 | uint64_t{value.field} << 8 | static_cast<uint8_t>(value.tag));
  if (value.tag > Tag::Record) return Archive::kNoKey;
  if (value.is_number()) return key_with(key, std::bit_cast<uint32_t>(value.number()));
  if (value.tag == Tag::Scalar) {
    const Node& node = workshop.graph[value.term.node()];
    return node.tabled ? Archive::kNoKey : key_with(key, node.hash + value.term.output());
  }
  for (uint32_t i = 0; i < value.count; ++i) key = key_with_value(workshop, key, workshop.store.item(value, i));
  return key;
}

}  // namespace

void Mesh::add(const Value& given) {
  for (uint32_t i = 0; i < given.count && given.tag == Tag::List; ++i) add(Value(workshop_.store.item(given, i)));
  if (given.tag == Tag::Record) add(workshop_.store.field(given, static_cast<uint32_t>(Field::mesh)));
  if (given.tag != Tag::Mesh) return;
  const Span<const Part> more = workshop_.archive.meshes()[given.code];
  const uint32_t first = parts.size();
  if (first + more.count > kMaxParts)
    workshop_.heap.error.fail(Status::OverMemoryBudget, "a mesh may have at most % parts", digits(kMaxParts));
  if (!workshop_.graph.afford(more.count / 2)) return;
  for (Part part : more) {
    if (part.parent != kNone) part.parent += first;
    if (!parts.push(part)) return;
  }
}

Value Mesh::give() {
  const Span<Part> kept = workshop_.archive.borrow<Part>(parts.size());
  for (uint32_t i = 0; i < kept.count; ++i) kept[i] = parts[i];
  Array<Span<const Part>>& meshes = workshop_.archive.meshes();
  if (workshop_.heap.error.failed() || !meshes.push({kept.items, kept.count})) return {};
  return {.tag = Tag::Mesh, .code = meshes.size() - 1};
}

bool Mesh::find_named(const char* name, Array<uint8_t>& found) const {
  if (!found.assign(parts.size(), 0)) return false;
  for (uint32_t i = 0; i < parts.size(); ++i) {
    const bool inherits = parts[i].parent != kNone && found[parts[i].parent] != 0;
    found[i] = inherits || (*name != 0 && std::strcmp(parts[i].name, name) == 0) ? 1 : 0;
  }
  return true;
}

Span<Material> borrow_materials(Workshop& workshop, uint32_t count) {
  if (count > kMaxSlots)
    workshop.heap.error.fail(Status::OverMemoryBudget, "a part may have at most % materials", digits(kMaxSlots));
  return workshop.archive.borrow<Material>(count);
}

Value give_shape(Workshop& workshop, const Shape* shape) {
  Mesh mesh(workshop);
  if (shape != nullptr && shape->faces.count > 0) mesh.parts.push({shape});
  return mesh.give();
}

// Names reach files, so all that is not printable ASCII is replaced.
const char* name_from(Workshop& workshop, const Argument& text) {
  const Span<char> name =
      workshop.archive.borrow<char>((text.size() < kMaxNameLength ? text.size() : kMaxNameLength) + 1);
  if (name.count == 0) return "";
  for (uint32_t i = 0; i + 1 < name.count; ++i) {
    const int32_t letter = text[i].whole();
    name[i] = letter >= ' ' && letter <= '~' ? static_cast<char>(letter) : '_';
  }
  name[name.count - 1] = 0;
  return name.items;
}

Value give_numbers(Workshop& workshop, std::initializer_list<float> numbers) {
  const Value list = workshop.store.reserve(Tag::List, static_cast<uint32_t>(numbers.size()));
  for (uint32_t i = 0; i < list.count; ++i) workshop.store.item(list, i) = Store::make(numbers.begin()[i]);
  return list;
}

uint64_t key_of_arguments(const Call& call, uint32_t first, uint32_t end) {
  const Operator& op = call.op();
  uint64_t key = combine(op.opcode, (op.flags & kDraws) != 0 ? call.drawn_bits() : 0);
  for (uint32_t i = first; i < end && i < op.param_count; ++i)
    key = key_with_value(call.workshop(), key, call.argument(i).value());
  return key;
}

uint64_t key_with(uint64_t key, uint64_t more) { return key == Archive::kNoKey ? key : combine(key, more); }

uint64_t key_with(uint64_t key, const Placing& placing) {
  for (const uint64_t word : std::bit_cast<std::array<uint64_t, sizeof placing / 8>>(placing))
    key = key_with(key, word);
  return key;
}

}  // namespace leaven::vm::mesh
