// The VM trusts stored picks only under the fingerprint of their search. So a wrong guess here wastes bytes, and can
// never change a picture.
#include "compiler/stored_picks.hpp"

#include "compiler/keep/subject.hpp"
#include "compiler/lower/embedding.hpp"
#include "vm/kernels/kernels.hpp"

#include <algorithm>

namespace leaven::compiler {
namespace {

bool takes_picks(const Node& node) {
  return node.op != nullptr && !node.op->params.empty() && node.op->params.back().unit == manifest::Unit::Stored;
}

// Without a pin or a kept asset, every search draws from the seed.
bool may_have_fixed_search(const Linked& linked) {
  bool searches = false;
  bool pins = false;
  for (const Routine* routine : linked.routines) {
    pins = pins || routine->source != nullptr;
    for (const Node& node : routine->nodes) {
      searches = searches || takes_picks(node);
      pins = pins || node.code == Code::Pin;
    }
  }
  return searches && pins;
}

// Empty if there are too many.
std::string pack_picks(uint64_t fingerprint, std::span<const uint16_t> places) {
  constexpr uint32_t kRow = sizeof fingerprint;
  std::vector<uint16_t> samples;
  for (uint32_t i = 0; i < kRow; ++i) samples.push_back(fingerprint >> (8 * i) & 255);
  samples.insert(samples.end(), places.begin(), places.end());
  samples.resize((samples.size() + kRow - 1) / kRow * kRow);
  if (samples.size() > size_t{kRow} * kMaxSide) return {};
  const bool wide = *std::max_element(samples.begin(), samples.end()) > 255;
  std::vector<uint8_t> bytes;
  for (const uint16_t sample : samples) {
    bytes.push_back(sample & 255);
    if (wide) bytes.push_back(sample >> 8);
  }
  return pack_samples({kRow, static_cast<uint32_t>(samples.size() / kRow), 1, wide ? 16U : 8U}, {}, bytes);
}

// By the offset of the call, and the fingerprint.
using Searches = std::map<std::pair<uint32_t, uint64_t>, std::string>;

Searches searches_in(vm::Machine& machine, const vm::Program& program, uint32_t asset, uint64_t seed) {
  Searches found;
  vm::Options options;
  options.simd = vm::best_simd();
  options.observer.user = &found;
  options.observer.picked = [](void* user, uint32_t offset, uint64_t fingerprint, const uint16_t* places,
                               uint32_t count) {
    (*static_cast<Searches*>(user))[{offset, fingerprint}] = pack_picks(fingerprint, {places, count});
  };
  machine.expand(program, {asset, seed}, 0, 0, nullptr, 0, options);  // a failure is reported when it is rendered
  return found;
}

std::map<const Node*, std::string> fixed_picks(const Linked& linked) {
  vm::Heap heap = {keep::kMalloc, {}};
  vm::Program program(heap);
  vm::Machine machine(keep::kMalloc);
  const std::vector<uint8_t>& bytes = linked.payload.bytes;
  std::map<const Node*, std::string> fixed;
  if (!program.load({bytes.data(), bytes.data() + bytes.size()}, vm::kOperatorTable)) return fixed;
  for (const uint32_t asset : program.assets()) {
    const Searches first = searches_in(machine, program, asset, 0);
    if (first.empty()) continue;
    for (const auto& [key, picks] : searches_in(machine, program, asset, 1)) {
      if (first.contains(key) && !picks.empty()) fixed.emplace(linked.note_at(key.first)->node, picks);
    }
  }
  return fixed;
}

}  // namespace

bool store_picks(Modules& modules, const Linked& linked) {
  if (!may_have_fixed_search(linked)) return false;
  const std::map<const Node*, std::string> fixed = fixed_picks(linked);
  for (Module& module : modules.all()) {
    for (Routine& routine : module.routines) {
      for (size_t i = routine.nodes.size(); i-- > 0;) {
        Node& call = routine.nodes[i];
        const auto found = fixed.find(&call);
        if (found == fixed.end()) continue;
        Node picks = {Code::Data, call.span,     {}, Origin::Instruction, static_cast<uint32_t>(routine.nodes.size()),
                      call.home,  call.statement};
        picks.bytes = found->second;
        call.in.push_back(&routine.nodes.emplace_back(std::move(picks)));
        call.params.push_back(static_cast<uint32_t>(call.op->params.size() - 1));
      }
    }
  }
  return !fixed.empty();
}

}  // namespace leaven::compiler
