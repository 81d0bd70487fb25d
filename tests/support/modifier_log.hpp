// The lists that `modified` draws, as the VM reports them.
#pragma once

#include "runtime/internal.hpp"

#include <map>
#include <vector>

namespace leaven::test {

struct LoggedModifier {
  uint32_t place = 0;
  uint32_t kind = 0;
  uint32_t part = 0;
  std::vector<float> arguments;
};

using ModifierList = std::vector<LoggedModifier>;

class ModifierLog {
 public:
  explicit ModifierLog(leaven_context* context) {
    vm::Observer& observer = runtime::options_of(context).observer;
    observer.user = this;
    observer.modified = [](void* user, uint32_t offset, const vm::DrawnModifier& drawn) {
      ModifierList& list = static_cast<ModifierLog*>(user)->lists_[offset];
      if (drawn.place == 0 && !drawn.twin) list.clear();
      list.push_back({drawn.place, drawn.kind, drawn.part, {drawn.arguments, drawn.arguments + drawn.argument_count}});
    };
  }

  void clear() { lists_.clear(); }

  // Of the last attempt, in the order of the bytecode.
  [[nodiscard]] std::vector<ModifierList> lists() const {
    std::vector<ModifierList> all;
    all.reserve(lists_.size());
    for (const auto& entry : lists_) all.push_back(entry.second);
    return all;
  }

 private:
  std::map<uint32_t, ModifierList> lists_;
};

}  // namespace leaven::test
