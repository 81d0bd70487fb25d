// The planner's first half: on which domains each node is needed, in which pass, and what has to be stored.
#pragma once

#include "vm/raster/graph.hpp"

namespace leaven::vm {

// An output to write. A grey target takes the first channel.
struct Sink {
  Term channels[kMaxInputs];
  Target target;
};

// Loading a plane costs about this much work a pixel, and so does storing one.
inline constexpr uint32_t kTransferCost = 4;

inline bool passes_through(const Node& node, const Domain& domain) {
  const Kernel& kernel = *node.kernel;
  if ((kernel.traits & kResizes) != 0) return kernel.source_domain(node.settings, domain) == domain;
  return (kernel.traits & kAverages) != 0 && domain.samples != 0;
}

// A node on one domain.
struct Instance {
  uint32_t node = 0;
  uint32_t domain = 0;
  uint32_t next = kNone;  // the same node on another domain
  uint32_t in[kMaxInputs] = {kNone, kNone, kNone, kNone};
  uint32_t depth = 0;   // passes run from the greatest depth down to 0
  uint32_t cost = 0;    // of computing it again from what is stored
  uint16_t wanted = 0;  // these two have a bit for each output
  uint16_t stored = 0;
  uint16_t needed_later = 0;
  bool constant = false;
  float value = 0;
};

// Each instance is put in the last pass that can still deliver it, and so shares a tape with as much as possible.
class Placement {
 public:
  explicit Placement(Heap& heap) : heap_(heap), domains_(heap), instances_(heap), first_(heap) {}

  // Without fusing, every node gets a pass and a plane of its own, which tests compare against.
  bool place(const Graph& graph, const Domain& domain, const Sink* sinks, uint32_t sink_count, bool fuse);

  [[nodiscard]] const Array<Instance>& instances() const { return instances_; }
  [[nodiscard]] const Domain& domain(uint32_t index) const { return domains_[index]; }
  [[nodiscard]] uint32_t domain_count() const { return domains_.size(); }
  [[nodiscard]] uint32_t find(uint32_t node, uint32_t domain) const;

 private:
  uint32_t domain_index(const Domain& domain);
  uint32_t request(const Graph& graph, Term term, uint32_t domain, uint32_t depth, bool as_plane);
  void request_inputs(const Graph& graph, uint32_t index, bool fuse);
  void mark_later_uses(const Graph& graph, const Instance& user);
  void settle(const Graph& graph, Instance& instance);

  Heap& heap_;
  Array<Domain> domains_;
  Array<Instance> instances_;
  Array<uint32_t> first_;  // each node's first instance
};

}  // namespace leaven::vm
