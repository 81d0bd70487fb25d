#include "vm/raster/graph.hpp"

#include "formats/hash.hpp"

#include <bit>
#include <cstring>

namespace leaven::vm {

void Graph::clear(const uint8_t* payload) {
  payload_ = payload;
  numbers_.truncate(0);
  nodes_.truncate(0);
  index_.clear();
  numbers_.push(0);  // so that a node with no `data` reads no table
}

void Graph::rewind(const Mark& mark) {
  numbers_.truncate(mark.numbers);
  nodes_.truncate(mark.nodes);
  index_.truncate(mark.nodes);
}

uint32_t Graph::add_table(uint32_t count) {
  constexpr uint32_t kMaxNumbers = 1U << 24;
  const uint32_t offset = numbers_.size();
  if (count > kMaxNumbers - offset) {
    heap_.error.fail(Status::OverMemoryBudget, "the recipe's stamps and paths take more than % numbers",
                     digits(kMaxNumbers));
  }
  effort_ += count / 16;
  return !heap_.error.failed() && numbers_.extend(count, 0) ? offset : kNone;
}

bool Graph::refuse_steps() {
  return heap_.error.fail(Status::OverWorkBudget, "the recipe runs for more than its budget of % steps",
                          digits(step_budget_));
}

bool refuse_surface(Error& error) {
  return error.fail(Status::BadArgument,
                    "a formula of `x`, `y`, `z` or `facing` has values only on a mesh, so it cannot be filtered, "
                    "measured or shown; give it to `material` or `displace`");
}

// Where a gather reads makes no difference to whether its plane has an end.
bool Graph::ends_at_canvas(const Node& node) const {
  const Kernel& kernel = *node.kernel;
  if (!asset_is(kSprite) || (kernel.traits & kEndless) != 0) return false;
  for (int i = 0; i < (kernel.role == Role::Gather ? 1 : kernel.inputs); ++i) {
    if (!node.in[i].constant() && nodes_[node.in[i].node()].bounded) return true;
  }
  return (kernel.traits & kBounded) != 0;
}

static uint64_t hash_before_inputs(const Node& node) {
  uint64_t hash = reinterpret_cast<uintptr_t>(node.kernel) + (node.bounded ? 1 : 0);
  uint64_t words[sizeof(Settings) / sizeof(uint64_t)];
  std::memcpy(words, &node.settings, sizeof words);
  const bool plain = (words[0] | words[1] | words[2] | words[3]) == 0;  // as most are
  static_assert(sizeof words == 4 * sizeof(uint64_t));
  for (int i = 0; i < 4 && !plain; ++i) hash = scramble(hash) ^ words[i];
  return hash;
}

Term Graph::add(Node node) {
  if (heap_.error.failed()) return {};
  ++effort_;
  const Kernel& kernel = *node.kernel;
  node.origin = origin_;
  node.varies = kernel.role != Role::Pointwise && kernel.role != Role::OfDomain;
  node.movable = !node.varies || (kernel.traits & kMovable) != 0;
  node.blocky = !node.varies || ((kernel.traits & kBlocky) != 0 && node.settings.whole[0] != 0);
  node.bounded = ends_at_canvas(node);
  node.of_surface = (kernel.traits & kOfSurface) != 0;
  node.tabled = node.settings.data != 0;
  if (node.tables_end == 0) node.tables_end = numbers_.size();  // a copy keeps its original's
  node.hash = hash_before_inputs(node);
  for (int i = 0; i < kernel.inputs; ++i) {
    Term& term = node.in[i];
    if (term.constant()) {
      // One zero and one NaN, so that every platform finds the same nodes equal.
      term.value = term.value == term.value ? term.value + 0.0F : std::bit_cast<float>(0x7FC00000);
      node.hash = scramble(node.hash) ^ std::bit_cast<uint32_t>(term.value);
      continue;
    }
    const Node& input = nodes_[term.node()];
    const bool stays_put = i == 0 && kernel.role == Role::Gather;
    node.hash = scramble(node.hash) ^ (input.hash + term.output());
    const bool at_any_point = kernel.role == Role::Pointwise || (kernel.traits & kMovable) != 0;
    if (input.of_surface && (stays_put || !at_any_point)) return refuse_surface(heap_.error), Term{};
    node.of_surface = node.of_surface || input.of_surface;
    node.tabled = node.tabled || input.tabled;
    node.varies = node.varies || input.varies;
    node.movable = node.movable && (input.movable || stays_put);
    node.blocky = node.blocky && (input.blocky || kernel.role == Role::Gather);
  }
  node.hash = scramble(node.hash);

  const uint32_t twin = index_.find(node.hash);
  if (twin != kNone && nodes_[twin].kernel == node.kernel) return Term::of(twin, 0);
  if (nodes_.size() == kMaxNodes) {
    heap_.error.fail(Status::OverWorkBudget, "the recipe makes more than % raster steps", digits(kMaxNodes));
    return {};
  }
  return nodes_.push(node) && index_.add(node.hash) ? Term::of(nodes_.size() - 1, 0) : Term{};
}

}  // namespace leaven::vm
