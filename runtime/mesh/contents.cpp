#include "runtime/mesh/contents.hpp"

#include "formats/hash.hpp"

namespace leaven::runtime {

using vm::Term;

// A node's own hash knows only where its tables lie, and the next frame may put other strokes or stamps there.
uint64_t Contents::content_of(uint32_t node) {
  const vm::Graph& graph = job_.workshop.graph;
  if (!graph[node].tabled) return graph[node].hash;
  while (contents_.size() <= node) {
    const vm::Node& next = graph[contents_.size()];
    const uint32_t first = next.settings.data;
    const uint32_t numbers = first == 0 || (next.kernel->traits & vm::kOfPayload) != 0 ? 0 : next.tables_end - first;
    if (!job_.spend_steps(numbers / 16)) return 0;
    uint64_t hash = numbers == 0 ? next.hash : hash_words(next.hash, graph.table(first), numbers * sizeof(float));
    if ((next.kernel->traits & vm::kOfArchive) != 0) hash = combine(hash, frame_);
    for (int i = 0; i < next.kernel->inputs && next.tabled; ++i) {
      if (!next.in[i].constant()) hash = combine(hash, contents_[next.in[i].node()]);
    }
    if (!contents_.push(hash)) return 0;
  }
  return contents_[node];
}

void Contents::end_frame() {
  contents_.truncate(0);
  ++frame_;
}

uint64_t Contents::hash_of(Span<const Term> terms) {
  uint64_t hash = 0;
  for (const Term& term : terms) {
    hash = term.constant() ? hash_words(hash, &term.value, sizeof term.value)
                           : combine(hash, content_of(term.node()) + term.output());
  }
  return hash;
}

}  // namespace leaven::runtime
