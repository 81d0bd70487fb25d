// What stands behind the handles of leaven.h. The tools include this to look inside; games never do.
#pragma once

#include "leaven.h"
#include "vm/machine.hpp"

#include <new>

struct leaven_pack {
  explicit leaven_pack(const leaven::vm::Allocator& allocator) : heap{allocator, {}}, payload(heap), program(heap) {}

  // Null for an index out of range.
  [[nodiscard]] const leaven::vm::Routine* asset(uint32_t index) const {
    return index < program.assets().size() ? &program.routines()[program.assets()[index]] : nullptr;
  }

  leaven::vm::Heap heap;
  leaven::vm::Storage payload;
  leaven::vm::Program program;
};

namespace leaven::runtime {

// The caller's allocator, or malloc.
vm::Allocator allocator_or_default(const leaven_allocator* allocator);

// Copies an error out, and gives its status.
leaven_status report(const vm::Error& from, leaven_error* to);

// Reports a bad argument.
leaven_status refuse(const char* message, leaven_error* to);

// This version knows none, and to ignore one would give what its caller did not ask for.
bool check_extension(const void* extension, vm::Error& error);

// For setting the observer, or turning fusion off.
vm::Options& options_of(leaven_context* context);

// The plan of the last call to leaven_expand.
const vm::Plan& last_plan(leaven_context* context);

template <class Object>
Object* create(const vm::Allocator& allocator, leaven_error* error) {
  vm::Heap heap = {allocator, {}};
  void* block = heap.allocate(sizeof(Object));
  report(heap.error, error);
  return block == nullptr ? nullptr : new (block) Object(allocator);
}

// The allocator is taken by value, since it may live in the object.
template <class Object>
void destroy(Object* object, vm::Allocator allocator) {
  object->~Object();
  allocator.release(allocator.user, object, sizeof(Object));
}

}  // namespace leaven::runtime
