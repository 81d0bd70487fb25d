// Where meshes live. Geometry never changes once it is made, and is remembered by what it was made from, so that a
// further frame or attempt builds only what is new. Budgets are charged as if nothing were remembered.
#pragma once

#include "vm/raster/graph.hpp"

namespace leaven::vm::mesh {

template <class T>
struct Span {
  T* items = nullptr;
  uint32_t count = 0;

  [[nodiscard]] uint32_t size() const { return count; }
  [[nodiscard]] T* begin() const { return items; }
  [[nodiscard]] T* end() const { return items + count; }
  T& operator[](uint32_t index) const { return items[index]; }
};

// Hands out memory that is all given back at once.
class Arena {
 public:
  explicit Arena(Heap& heap) : heap_(heap), blocks_(heap) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  void* allocate(uint64_t size);
  void clear();
  [[nodiscard]] uint64_t used() const { return used_; }

 private:
  struct Block {
    uint8_t* data;
    size_t size;
  };

  Heap& heap_;
  Array<Block> blocks_;
  uint32_t current_ = 0;
  size_t taken_ = 0;
  uint64_t used_ = 0;
};

struct Part;

class Archive {
 public:
  explicit Archive(Graph& graph)
      : graph_(graph),
        lasting_(graph.heap()),
        passing_(graph.heap()),
        memories_(graph.heap()),
        index_(graph.heap()),
        meshes_(graph.heap()) {}

  // `fresh` says that another variant begins, for which little of the last is likely to serve.
  void begin_attempt(uint64_t memory_budget, bool fresh);

  // Room that is not cleared, or an empty span after an error. What `keep` gives may be remembered. What `borrow`
  // gives lasts until the next attempt, as the graph does.
  template <class T>
  Span<T> keep(uint64_t count) {
    return take<T>(lasting_, count);
  }
  template <class T>
  Span<T> borrow(uint64_t count) {
    return take<T>(passing_, count);
  }

  // Gives what `make` gave for this key before, or else calls it. It gives a pointer from `keep`, or null after an
  // error, and must not call `remembered` itself. The address of what is kept may go into a key. kNoKey always makes.
  static constexpr uint64_t kNoKey = 0;
  template <class Make>
  auto remembered(uint64_t key, Make make) {
    using Made = decltype(make());
    if (const void* known = recall(key)) return static_cast<Made>(known);
    const Memory before = {nullptr, graph_.effort(), charged_};
    return static_cast<Made>(note(key, before, make()));
  }

  // Charges memory that a builder holds for itself.
  bool afford(uint64_t bytes);

  // A mesh value's `code` is an index into these.
  [[nodiscard]] Array<Span<const Part>>& meshes() { return meshes_; }

 private:
  struct Memory {
    const void* made = nullptr;
    uint64_t effort = 0;
    uint64_t bytes = 0;
  };

  template <class T>
  Span<T> take(Arena& arena, uint64_t count) {
    const bool fits = count <= UINT32_MAX && charge(count * sizeof(T[1]));
    T* items = fits ? static_cast<T*>(arena.allocate(count * sizeof(T[1]))) : nullptr;
    return {items, items == nullptr ? 0 : static_cast<uint32_t>(count)};
  }
  bool charge(uint64_t bytes);
  const void* recall(uint64_t key);
  const void* note(uint64_t key, const Memory& before, const void* made);

  Graph& graph_;
  Arena lasting_;
  Arena passing_;
  Array<Memory> memories_;
  HashIndex index_;
  Array<Span<const Part>> meshes_;
  uint64_t budget_ = 0;
  uint64_t charged_ = 0;
};

}  // namespace leaven::vm::mesh
