#include "runtime/mesh/roster.hpp"

#include "formats/hash.hpp"

namespace leaven::runtime {

bool Roster::add_frame(const vm::mesh::Mesh& mesh, Array<uint32_t>& indices) {
  indices.truncate(0);
  for (const vm::mesh::Part& part : mesh.parts) {
    const uint32_t index = identify(part.name, part.parent == kNone ? kNone : indices[part.parent]);
    if (job_.failed() || !indices.push(index)) return false;
  }
  ++frame_;
  return !job_.failed();
}

void Roster::clear() {
  parts.truncate(0);
  notes_.truncate(0);
  known_.clear();
  frame_ = 0;
}

uint32_t Roster::identify(const char* name, uint32_t parent) {
  const uint64_t family = combine_name(parent, name);
  const uint32_t first = find_or_add(family, name, parent);
  if (job_.failed()) return kNone;
  Note& note = notes_[first];
  note.namesakes = std::exchange(note.frame, frame_) == frame_ ? note.namesakes + 1 : 0;
  return note.namesakes == 0 ? first : find_or_add(combine(family, note.namesakes), name, parent);
}

uint32_t Roster::find_or_add(uint64_t key, const char* name, uint32_t parent) {
  if (const uint32_t known = known_.find(key); known != kNone) return known;
  const char* kept = kept_name(name);
  return kept != nullptr && parts.push({kept, parent}) && notes_.push({}) && known_.add(key) ? parts.size() - 1 : kNone;
}

const char* Roster::kept_name(const char* name) {
  const uint64_t hash = combine_name(0, name);
  if (const uint32_t known = known_names_.find(hash); known != kNone) return names_[known];
  const size_t size = std::strlen(name) + 1;
  char* kept = job_.take<char>(size);
  if (kept == nullptr || !names_.push(kept) || !known_names_.add(hash)) return nullptr;
  return static_cast<const char*>(std::memcpy(kept, name, size));
}

}  // namespace leaven::runtime
