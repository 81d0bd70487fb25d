#include "vm/mesh/archive.hpp"

namespace leaven::vm::mesh {
namespace {

constexpr size_t kBlockBytes = 256 << 10;
constexpr uint64_t kKeptAcrossVariants = 1 << 20;
constexpr uint64_t kKeptAcrossFrames = 24 << 20;

// Copying this many bytes takes about as long as an instruction.
constexpr uint64_t kBytesToAStep = 512;

}  // namespace

Arena::~Arena() {
  for (const Block& block : blocks_) heap_.release(block.data, block.size);
}

void* Arena::allocate(uint64_t size) {
  size = (size + 15) / 16 * 16;
  used_ += size;
  for (; current_ < blocks_.size(); ++current_, taken_ = 0) {
    if (size <= blocks_[current_].size - taken_) return blocks_[current_].data + std::exchange(taken_, taken_ + size);
  }
  const uint64_t whole = size > kBlockBytes ? size : kBlockBytes;
  if (!blocks_.push({nullptr, 0})) return nullptr;
  auto* data = static_cast<uint8_t*>(heap_.allocate(whole));
  if (data == nullptr) return nullptr;
  blocks_.back() = {data, static_cast<size_t>(whole)};
  taken_ = static_cast<size_t>(size);
  return data;
}

// Blocks of the usual size stay, since touching new memory is slow.
void Arena::clear() {
  uint32_t kept = 0;
  for (const Block block : blocks_) {
    if (block.size == kBlockBytes) {
      blocks_[kept++] = block;
    } else {
      heap_.release(block.data, block.size);
    }
  }
  blocks_.truncate(kept);
  current_ = 0;
  taken_ = 0;
  used_ = 0;
}

void Archive::begin_attempt(uint64_t memory_budget, bool fresh) {
  budget_ = memory_budget;
  charged_ = 0;
  meshes_.truncate(0);
  passing_.clear();
  if (lasting_.used() <= (fresh ? kKeptAcrossVariants : kKeptAcrossFrames)) return;
  lasting_.clear();
  memories_.truncate(0);
  index_.clear();
}

bool Archive::afford(uint64_t bytes) {
  Error& error = graph_.heap().error;
  return charged_ + bytes <= budget_
             ? !error.failed()
             : error.fail(Status::OverMemoryBudget, "the meshes need more than the budget of % bytes", digits(budget_));
}

bool Archive::charge(uint64_t bytes) {
  if (!afford(bytes)) return false;
  charged_ += bytes;
  return graph_.afford(bytes / kBytesToAStep);
}

const void* Archive::recall(uint64_t key) {
  const uint32_t known = key == kNoKey ? kNone : index_.find(key);
  if (known == kNone) return nullptr;
  if (afford(memories_[known].bytes)) charged_ += memories_[known].bytes;
  graph_.afford(memories_[known].effort);
  return memories_[known].made;
}

const void* Archive::note(uint64_t key, const Memory& before, const void* made) {
  if (graph_.heap().error.failed()) return nullptr;
  if (key == kNoKey || made == nullptr) return made;
  if (memories_.push({made, graph_.effort() - before.effort, charged_ - before.bytes}) && !index_.add(key))
    memories_.truncate(memories_.size() - 1);
  return made;
}

}  // namespace leaven::vm::mesh
