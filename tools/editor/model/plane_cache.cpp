#include "tools/editor/model/plane_cache.hpp"

#include "formats/hash.hpp"
#include "vm/kernels/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace leaven::editor {
namespace {

using vm::Term;

constexpr size_t kCacheBytes = size_t{192} << 20;
constexpr size_t kLargestPlane = size_t{1100} * 1100 * sizeof(float);
constexpr uint64_t kRenderingsKept = 8;

// A plane is stored batch by batch, and a step's settings hold its address.
float* batch_in_plane(const vm::Step& step, const vm::Batch& batch) {
  float* plane = nullptr;
  std::memcpy(&plane, step.settings.whole, sizeof plane);
  const size_t across = vm::round_up(batch.domain.width, vm::kBatchWidth) / vm::kBatchWidth;
  return plane + (batch.y / vm::kBatchHeight * across + batch.x / vm::kBatchWidth) * vm::kBatchLanes;
}

void run_recall(const vm::Step& step, const vm::Batch& batch) {
  std::copy_n(batch_in_plane(step, batch), vm::kBatchLanes, batch.frame + step.out[0]);
}

void run_remember(const vm::Step& step, const vm::Batch& batch) {
  std::copy_n(batch.frame + step.in[0], vm::kBatchLanes, batch_in_plane(step, batch));
  std::copy_n(batch.frame + step.in[0], vm::kBatchLanes, batch.frame + step.out[0]);
}

const vm::Kernel kRecall = {.role = vm::Role::Positional,
                            .traits = vm::kBounded,
                            .cost = vm::kTransferCost,
                            .run = LEAVEN_ANY_SIMD(run_recall)};
const vm::Kernel kRemember = {
    .role = vm::Role::Positional, .inputs = 1, .cost = vm::kTransferCost, .run = LEAVEN_ANY_SIMD(run_remember)};

bool is_costly(const vm::Node& node) {
  const vm::Kernel& kernel = *node.kernel;
  return node.varies && kernel.role != vm::Role::Pointwise &&
         (kernel.cost > 2 * vm::kTransferCost || kernel.extra_cost != nullptr);
}

// A node's own hash knows only where its tables lie. They may point to any earlier ones, so all those count.
// What is drawn from a mesh has no hash, which is 0 here.
std::vector<uint64_t> contents_of(const vm::Graph& graph, uint64_t salt) {
  std::vector<uint64_t> tables = {0};
  std::vector<uint64_t> contents(graph.size());
  for (uint32_t index = 0; index < graph.size(); ++index) {
    const vm::Node& node = graph[index];
    uint64_t content = combine(salt, node.hash);
    bool known = (node.kernel->traits & vm::kOfArchive) == 0;
    if (node.settings.data != 0 && (node.kernel->traits & vm::kOfPayload) == 0) {
      while (tables.size() <= node.tables_end)
        tables.push_back(scramble(tables.back() + 1) ^ std::bit_cast<uint32_t>(*graph.table(tables.size() - 1)));
      content = combine(content, tables[node.tables_end]);
    }
    for (const Term& input : std::span(node.in, node.kernel->inputs)) {
      known = known && (input.constant() || contents[input.node()] != 0);
      if (!input.constant()) content = combine(content, contents[input.node()]);
    }
    contents[index] = known ? content | 1 : 0;
  }
  return contents;
}

}  // namespace

// Only what is needed on the output's own domain is copied. All else goes on reading the original nodes.
class PlaneCache::Rewriter {
 public:
  Rewriter(PlaneCache& cache, vm::Graph& graph, const vm::Domain& domain, uint64_t embedded, size_t plane_bytes)
      : cache_(cache),
        graph_(graph),
        domain_(domain),
        plane_bytes_(plane_bytes),
        contents_(contents_of(graph, combine(combine(embedded, domain.width), domain.height))),
        wanted_(graph.size()) {}

  void rewrite(std::vector<vm::Sink>& sinks) {
    for (const vm::Sink& sink : sinks) {
      for (const Term& channel : sink.channels) want(channel);
    }
    const auto count = static_cast<uint32_t>(contents_.size());
    for (uint32_t index = count; index-- > 0;) pass_on_wants(index);
    for (uint32_t index = 0; index < count; ++index) {
      if (wanted_[index] != 0) copy(index);
    }
    for (vm::Sink& sink : sinks) {
      for (Term& channel : sink.channels) channel = replacement_of(channel);
    }
  }

 private:
  void want(Term term) {
    if (!term.constant() && contents_[term.node()] != 0 && graph_[term.node()].kernel->role != vm::Role::Shelf)
      wanted_[term.node()] |= 1U << term.output();
  }

  [[nodiscard]] bool stays_on_domain(const vm::Node& node, int input) const {
    const vm::Kernel& kernel = *node.kernel;
    return input > 0 || kernel.role != vm::Role::Gather || kernel.source_domain == nullptr ||
           kernel.source_domain(node.settings, domain_) == domain_;
  }

  // Planes that lie behind a known one are kept fresh too, for the edit that will need them.
  void pass_on_wants(uint32_t index) {
    uint32_t missing = wanted_[index];
    auto& planes = cache_.planes_;
    for (auto at = planes.lower_bound({contents_[index], 0}); at != planes.end() && at->first.first == contents_[index];
         ++at) {
      at->second.last_use = cache_.renderings_;
      missing &= ~(1U << at->first.second);
    }
    const vm::Node& node = graph_[index];
    for (int i = 0; i < node.kernel->inputs && missing != 0; ++i) {
      if (stays_on_domain(node, i)) want(node.in[i]);
    }
  }

  [[nodiscard]] Term replacement_of(Term term) const {
    const auto found = replacements_.find(term.ref);
    return found == replacements_.end() ? term : found->second;
  }

  // The graph finds whether a node ends at the canvas from the asset that is running, so that is put back.
  Term add(const vm::Node& node, bool bounded) {
    graph_.set_asset_flags(bounded ? kSprite : 0);
    return graph_.add(node);
  }

  Term through_plane(const vm::Kernel& kernel, const Plane& plane, Term input, bool bounded) {
    vm::Node node = {&kernel, {input}};
    const float* address = plane.values.get();
    std::memcpy(node.settings.whole, &address, sizeof address);
    return add(node, bounded);
  }

  void copy(uint32_t index) {
    vm::Node node = graph_[index];
    for (int i = 0; i < node.kernel->inputs; ++i) {
      if (stays_on_domain(node, i)) node.in[i] = replacement_of(node.in[i]);
    }
    for (uint32_t output = 0; wanted_[index] >> output != 0; ++output) {
      if ((wanted_[index] >> output & 1) == 0) continue;
      const Key key = {contents_[index], output};
      Term& replacement = replacements_[Term::of(index, output).ref];
      if (const auto known = cache_.planes_.find(key); known != cache_.planes_.end()) {
        replacement = through_plane(kRecall, known->second, {}, node.bounded);
        ++cache_.reused_;
        continue;
      }
      const Term first = add(node, node.bounded);
      if (first.constant()) return;  // the graph has failed
      replacement = Term::of(first.node(), output);
      if (!is_costly(node) || cache_.bytes_ + plane_bytes_ > kCacheBytes) continue;
      cache_.bytes_ += plane_bytes_;
      const Plane& plane = cache_.planes_[key] = {std::make_unique_for_overwrite<float[]>(plane_bytes_ / sizeof(float)),
                                                  plane_bytes_, cache_.renderings_};
      replacement = through_plane(kRemember, plane, replacement, node.bounded);
    }
  }

  PlaneCache& cache_;
  vm::Graph& graph_;
  vm::Domain domain_;
  size_t plane_bytes_;
  std::vector<uint64_t> contents_;
  std::vector<uint32_t> wanted_;  // a bit for each output
  std::map<uint32_t, Term> replacements_;
};

bool PlaneCache::render(vm::Workshop& workshop, const vm::Domain& domain, std::span<const vm::Sink> sinks,
                        uint64_t embedded) {
  vm::Graph& graph = workshop.graph;
  const vm::Graph::Mark mark = graph.mark();
  const size_t plane_bytes =
      sizeof(float) * vm::round_up(domain.width, vm::kBatchWidth) * vm::round_up(domain.height, vm::kBatchHeight);
  std::vector<vm::Sink> rewritten(sinks.begin(), sinks.end());
  ++renderings_;
  reused_ = 0;
  if (plane_bytes <= kLargestPlane && graph.size() < vm::kMaxNodes / 4)
    Rewriter(*this, graph, domain, embedded, plane_bytes).rewrite(rewritten);
  uint64_t work = 0;
  const bool finished = !workshop.heap.error.failed() &&
                        workshop.renderer.render(graph, domain, rewritten.data(),
                                                 static_cast<uint32_t>(rewritten.size()), workshop.options, work);
  graph.rewind(mark);
  drop_old(finished);
  return finished;
}

void PlaneCache::drop_old(bool finished) {
  bytes_ = 0;
  for (auto at = planes_.begin(); at != planes_.end();) {
    Plane& plane = at->second;
    plane.filled = plane.filled || finished;
    const bool keep = plane.filled && plane.last_use + kRenderingsKept > renderings_;
    bytes_ += keep ? plane.bytes : 0;
    at = keep ? std::next(at) : planes_.erase(at);
  }
}

}  // namespace leaven::editor
