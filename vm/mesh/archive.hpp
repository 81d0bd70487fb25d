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

// Hands out memory that is given back all at once, or from some point on.
class Arena {
 public:
  struct Mark {
    uint32_t block = 0;
    size_t taken = 0;  // of that block
    uint64_t used = 0;
  };

  explicit Arena(Heap& heap) : heap_(heap), blocks_(heap) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  void* allocate(uint64_t size);
  void rewind(const Mark& to);
  void clear() { rewind({}); }
  [[nodiscard]] const Mark& mark() const { return end_; }
  [[nodiscard]] uint64_t used() const { return end_.used; }

 private:
  struct Block {
    uint8_t* data;
    size_t size;
  };

  Heap& heap_;
  Array<Block> blocks_;
  Mark end_;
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

  // `fresh` says that another variant begins, which is likely to need only what earlier seeds have shared.
  void begin_attempt(uint64_t memory_budget, bool fresh, uint64_t seed = 0);

  // How often `remembered` has had to make something.
  [[nodiscard]] uint64_t made_count() const { return made_count_; }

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
    most_asked_ = charged_;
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
    uint64_t most_bytes = 0;  // while it was being made
    uint64_t seed = 0;
    Arena::Mark end = {};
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
  uint64_t most_asked_ = 0;
  uint64_t seed_ = 0;
  uint64_t made_count_ = 0;
  uint64_t used_before_ = 0;  // of `lasting_`, when the last variant began
  uint32_t shared_ = 0;       // the memories up to the last that has served two seeds
};

}  // namespace leaven::vm::mesh
