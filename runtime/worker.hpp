// What stands behind a context: a machine for each thread, and the checking of requests.
#pragma once

#include "runtime/internal.hpp"

namespace leaven::runtime {

// Fills in the request's width and height where they are 0.
bool resolve_size(const leaven_pack* pack, leaven_request& request, vm::Error& error);

bool check_direction(const leaven_asset_info& asset, uint64_t direction, vm::Error& error);

// `color`, or else the first.
uint32_t main_output(const leaven_pack& pack, uint32_t asset);

// A machine, and room for a request in the VM's terms.
class Worker {
 public:
  explicit Worker(const vm::Allocator& allocator)
      : machine_(allocator), settings_(machine_.heap()), targets_(machine_.heap()) {}

  vm::Machine& machine() { return machine_; }
  vm::Error& error() { return machine_.heap().error; }

  // `settled` says that its last expansion was a successful one of another frame of the same variant.
  void expand(const leaven_pack* pack, leaven_request request, const vm::Options& options, bool settled = false,
              uint32_t tile = 0);

  // Checks the request's settings, as `expand` does.
  bool take_settings(const leaven_pack& pack, const leaven_request& request);

 private:
  bool check_frame(const leaven_pack& pack, const leaven_request& request);
  bool take_targets(const leaven_pack& pack, const leaven_request& request);
  void give_exports(const leaven_pack& pack, const leaven_request& request);

  vm::Machine machine_;
  vm::Array<vm::Setting> settings_;
  vm::Array<vm::OutputTarget> targets_;
};

}  // namespace leaven::runtime

struct leaven_context {
  explicit leaven_context(const leaven::vm::Allocator& allocator) : heap{allocator, {}}, workers(heap) {}
  leaven_context(const leaven_context&) = delete;
  leaven_context& operator=(const leaven_context&) = delete;
  ~leaven_context() {
    for (leaven::runtime::Worker* worker : workers) {
      if (worker != nullptr) leaven::runtime::destroy(worker, heap.allocator);
    }
  }

  leaven::vm::Heap heap;
  leaven::vm::Options options;
  leaven::vm::Progress progress;
  leaven::vm::Array<leaven::runtime::Worker*> workers;
};
