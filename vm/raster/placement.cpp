#include "vm/raster/placement.hpp"

namespace leaven::vm {
namespace {

constexpr uint32_t kMaxDomains = 1024;
constexpr uint32_t kMaxInstances = 2 * kMaxNodes;

// Up to here, computing a value again in a later pass is quicker than storing and loading it.
constexpr uint32_t kCheap = 3 * kTransferCost;

bool reads_plane(const Kernel& kernel, int input) {
  return input == 0 && (kernel.role == Role::Gather || kernel.role == Role::Shelf);
}

}  // namespace

uint32_t Placement::find(uint32_t node, uint32_t domain) const {
  uint32_t index = first_[node];
  while (index != kNone && instances_[index].domain != domain) index = instances_[index].next;
  return index;
}

uint32_t Placement::domain_index(const Domain& domain) {
  for (uint32_t index = 0; index < domains_.size(); ++index) {
    if (domains_[index] == domain) return index;
  }
  if (domains_.size() == kMaxDomains) {
    heap_.error.fail(Status::OverWorkBudget, "the recipe works at more than % different sizes", digits(kMaxDomains));
  }
  return !heap_.error.failed() && domains_.push(domain) ? domains_.size() - 1 : 0;
}

uint32_t Placement::request(const Graph& graph, Term term, uint32_t domain, uint32_t depth, bool as_plane) {
  if (term.constant()) return kNone;
  if (graph[term.node()].of_surface) return refuse_surface(heap_.error), kNone;
  uint32_t index = find(term.node(), domain);
  if (index == kNone) {
    if (instances_.size() == kMaxInstances) {
      heap_.error.fail(Status::OverWorkBudget, "the recipe needs more than % raster steps", digits(kMaxInstances));
    }
    if (heap_.error.failed() || !instances_.push({term.node(), domain, first_[term.node()]})) return kNone;
    index = first_[term.node()] = instances_.size() - 1;
  }
  Instance& instance = instances_[index];
  const auto output = static_cast<uint16_t>(1 << term.output());
  instance.wanted |= output;
  const Role role = graph[term.node()].kernel->role;
  if (role == Role::Planar || (as_plane && role != Role::Shelf)) {
    instance.stored |= output;
    ++depth;
  }
  if (depth > instance.depth) instance.depth = depth;
  return index;
}

void Placement::request_inputs(const Graph& graph, uint32_t index, bool fuse) {
  const Instance user = instances_[index];
  const Node& node = graph[user.node];
  for (int i = 0; i < node.kernel->inputs; ++i) {
    const bool as_plane = reads_plane(*node.kernel, i) && !passes_through(node, domains_[user.domain]);
    const bool own_domain = as_plane && node.kernel->source_domain != nullptr;
    const uint32_t domain =
        own_domain ? domain_index(node.kernel->source_domain(node.settings, domains_[user.domain])) : user.domain;
    const uint32_t input = request(graph, node.in[i], domain, user.depth, as_plane || !fuse);
    instances_[index].in[i] = input;
  }
}

void Placement::mark_later_uses(const Graph& graph, const Instance& user) {
  for (int i = 0; i < kMaxInputs; ++i) {
    if (user.in[i] == kNone || instances_[user.in[i]].depth == user.depth) continue;
    instances_[user.in[i]].needed_later |= 1 << graph[user.node].in[i].output();
  }
}

// Folds what is constant on the domain, and chooses between storing and recomputing the rest.
void Placement::settle(const Graph& graph, Instance& instance) {
  const Node& node = graph[instance.node];
  const Kernel& kernel = *node.kernel;
  if (!node.varies) {
    const auto input = [&](int i) {
      return instance.in[i] == kNone ? node.in[i].value : instances_[instance.in[i]].value;
    };
    instance.constant = true;
    instance.value = kernel.role == Role::OfDomain ? kernel.of_domain(domains_[instance.domain])
                                                   : kernel.fold(input(0), input(1), input(2));
    return;
  }
  if (kernel.role == Role::Shelf) return;
  instance.cost = kernel.cost;
  for (int i = 0; i < kernel.inputs; ++i) {
    if (instance.in[i] == kNone) continue;
    const Instance& input = instances_[instance.in[i]];
    const bool loaded = (input.stored >> node.in[i].output() & 1) != 0;
    if (!input.constant) instance.cost += loaded ? kTransferCost : input.cost;
  }
  if (instance.cost > kCheap) {
    instance.cost = kCheap + 1;
    instance.stored |= instance.needed_later;
  }
}

bool Placement::place(const Graph& graph, const Domain& domain, const Sink* sinks, uint32_t sink_count, bool fuse) {
  domains_.truncate(0);
  instances_.truncate(0);
  if (!domains_.push(domain) || !first_.assign(graph.size(), kNone)) return false;
  const auto for_each_channel = [&](auto visit) {
    for (const Sink* sink = sinks; sink != sinks + sink_count; ++sink) {
      for (const Term& channel : sink->channels) {
        if (!channel.constant()) visit(channel);
      }
    }
  };
  for_each_channel([&](Term channel) { request(graph, channel, 0, 0, !fuse); });
  for (uint32_t node = graph.size(); node-- > 0;) {
    for (uint32_t index = first_[node]; index != kNone; index = instances_[index].next)
      request_inputs(graph, index, fuse);
  }
  if (heap_.error.failed()) return false;

  for (const Instance& instance : instances_) mark_later_uses(graph, instance);
  for_each_channel([&](Term channel) {
    Instance& instance = instances_[find(channel.node(), 0)];
    if (instance.depth > 0) instance.needed_later |= 1 << channel.output();
  });
  for (uint32_t node = 0; node < graph.size(); ++node) {
    for (uint32_t index = first_[node]; index != kNone; index = instances_[index].next)
      settle(graph, instances_[index]);
  }
  return true;
}

}  // namespace leaven::vm
