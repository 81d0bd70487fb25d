#include "vm/mesh/archive.hpp"

namespace leaven::vm::mesh {
namespace {

constexpr size_t kBlockBytes = 256 << 10;
constexpr uint64_t kKeptAcrossVariants = 1 << 20;
constexpr uint64_t kKeptForSharing = 8 << 20;
constexpr uint64_t kKeptAcrossFrames = 24 << 20;

// Copying this many bytes takes about as long as an instruction.
constexpr uint64_t kBytesToAStep = 512;

// A run takes its memory bit by bit, so on the budget of memory alone it would fill a gigabyte before it was refused.
constexpr uint64_t kHeldBytesForStep = 20;

}  // namespace

Arena::~Arena() {
  for (const Block& block : blocks_) heap_.release(block.data, block.size);
}

void* Arena::allocate(uint64_t size) {
  size = (size + 15) / 16 * 16;
  end_.used += size;
  for (; end_.block < blocks_.size(); ++end_.block, end_.taken = 0) {
    const Block& block = blocks_[end_.block];
    if (size <= block.size - end_.taken) return block.data + std::exchange(end_.taken, end_.taken + size);
  }
  const uint64_t whole = size > kBlockBytes ? size : kBlockBytes;
  if (!blocks_.push({nullptr, 0})) return nullptr;
  auto* data = static_cast<uint8_t*>(heap_.allocate(whole));
  if (data == nullptr) return nullptr;
  blocks_.back() = {data, static_cast<size_t>(whole)};
  end_.taken = static_cast<size_t>(size);
  return data;
}

// Blocks of the usual size stay, since touching new memory is slow.
void Arena::rewind(const Mark& to) {
  uint32_t kept = to.taken == 0 ? to.block : to.block + 1;
  for (uint32_t i = kept; i < blocks_.size(); ++i) {
    const Block block = blocks_[i];
    if (block.size == kBlockBytes) {
      blocks_[kept++] = block;
    } else {
      heap_.release(block.data, block.size);
    }
  }
  blocks_.truncate(kept);
  end_ = to;
}

// What is kept points only to what was kept before it, so any first part of the archive can stay while the rest goes.
// The part that seeds share stays, and a population builds its common shapes once.
void Archive::begin_attempt(uint64_t memory_budget, bool fresh, uint64_t seed) {
  budget_ = memory_budget;
  seed_ = seed;
  charged_ = 0;
  meshes_.truncate(0);
  passing_.clear();
  const auto shared_end = [&] { return shared_ == 0 ? Arena::Mark{} : memories_[shared_ - 1].end; };
  // The last variant does not count, or one that is large would go before it could share anything.
  if ((fresh && used_before_ > shared_end().used + kKeptAcrossVariants) || lasting_.used() > kKeptAcrossFrames) {
    if (shared_end().used > kKeptForSharing) shared_ = 0;
    lasting_.rewind(shared_end());
    memories_.truncate(shared_);
    index_.truncate(shared_);
  }
  if (fresh) used_before_ = lasting_.used();
}

bool Archive::afford(uint64_t bytes) {
  Error& error = graph_.heap().error;
  if (charged_ + bytes > most_asked_) most_asked_ = charged_ + bytes;
  if (charged_ + bytes > budget_)
    return error.fail(Status::OverMemoryBudget, "the meshes need more than the budget of % bytes", digits(budget_));
  if ((charged_ + bytes) / kHeldBytesForStep > graph_.step_budget()) {
    return error.fail(Status::OverWorkBudget,
                      "the recipe holds % bytes while it runs, which is too much for its budget of % steps",
                      digits(charged_ + bytes), digits(graph_.step_budget()));
  }
  return !error.failed();
}

bool Archive::charge(uint64_t bytes) {
  if (!afford(bytes)) return false;
  charged_ += bytes;
  return graph_.afford(bytes / kBytesToAStep);
}

const void* Archive::recall(uint64_t key) {
  const uint32_t known = key == kNoKey ? kNone : index_.find(key);
  if (known == kNone) return nullptr;
  if (known >= shared_ && memories_[known].seed != seed_) shared_ = known + 1;
  if (afford(memories_[known].most_bytes)) charged_ += memories_[known].bytes;
  graph_.afford(memories_[known].effort);
  return memories_[known].made;
}

const void* Archive::note(uint64_t key, const Memory& before, const void* made) {
  if (graph_.heap().error.failed()) return nullptr;
  ++made_count_;
  if (key == kNoKey || made == nullptr) return made;
  const Memory memory = {
      made,           graph_.effort() - before.effort, charged_ - before.bytes, most_asked_ - before.bytes, seed_,
      lasting_.mark()};
  if (memories_.push(memory) && !index_.add(key)) memories_.truncate(memories_.size() - 1);
  return made;
}

}  // namespace leaven::vm::mesh
