// One use of an operator: what its builder sees.
#pragma once

#include "vm/mesh/archive.hpp"
#include "vm/program.hpp"
#include "vm/raster/renderer.hpp"
#include "vm/value.hpp"

namespace leaven::vm {

namespace crowd {
struct Blueprint;
}

// Where the running asset stands in its animations.
struct Moment {
  uint32_t animation = 0;
  float progress = 0;
  float seconds = 0;
  float direction = 0;  // an angle
};

// What the interpreter and the builders share while a variant is made.
struct Workshop {
  explicit Workshop(Heap& memory)
      : heap(memory), graph(memory), store(memory, graph), draws(memory), renderer(memory), archive(graph) {}
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;
  ~Workshop() { forget_crowd(); }

  void forget_crowd() {
    if (crowd != nullptr) destroy_crowd(std::exchange(crowd, nullptr));
  }

  // Works out rasters now, for a builder that needs their values.
  [[nodiscard]] bool render(const Domain& domain, const Sink* sinks, uint32_t count);

  // The parts of that: how such a rendering runs, the steps for the renderer's plan, and what follows it.
  [[nodiscard]] Options options_alone() const;
  bool afford_plan(uint64_t pixels, uint64_t work);
  void release_large_planes();

  // Holds to the budgets what a builder is about to do, and the memory that it takes meanwhile.
  bool afford(uint64_t bytes, uint64_t work);

  Heap& heap;
  Graph graph;
  Store store;
  Draws draws;
  Renderer renderer;
  mesh::Archive archive;
  Options options;
  Moment moment;
  bool outlines_move = false;  // one with draws behind it has depended on the frame
  uint64_t work_spent = 0;

  // `arena` sets both, so that a game without crowds links none of their code.
  crowd::Blueprint* crowd = nullptr;
  void (*destroy_crowd)(crowd::Blueprint*) = nullptr;
};

// An argument, already of its parameter's type and within its limits.
class Argument {
 public:
  Argument() = default;
  Argument(const Store& store, const Value& value) : store_(&store), value_(value) {}

  [[nodiscard]] bool given() const { return value_.given(); }
  [[nodiscard]] const Value& value() const { return value_; }
  [[nodiscard]] float number() const { return value_.number(); }
  [[nodiscard]] int32_t whole() const { return static_cast<int32_t>(value_.number()); }
  [[nodiscard]] Scalar scalar() const { return store_->scalar(value_); }
  [[nodiscard]] Color color() const { return store_->color(value_); }
  [[nodiscard]] const Argument& or_else(const Argument& other) const { return given() ? *this : other; }

  [[nodiscard]] uint32_t size() const { return value_.count; }
  Argument operator[](uint32_t index) const { return {*store_, store_->item(value_, index)}; }

 private:
  const Store* store_ = nullptr;
  Value value_;
};

// How a builder has the interpreter run a block, with draws of its own for each index.
class BlockRunner {
 public:
  // The arguments must lie outside the stack. Absent after an error.
  virtual Value run_block(const Value& block, uint32_t index, const Value* arguments, uint32_t count) = 0;

  // Runs a block for what it does, with the index as its argument if it takes one, and frees the values that it made.
  virtual void run_lines(const Value& block, uint32_t index) = 0;

  [[nodiscard]] virtual uint32_t arity_of(const Value& block) const = 0;

  // Whether a costly rule about the look is worth testing: the first frame is being settled, and nothing has failed.
  [[nodiscard]] virtual bool judging() const = 0;

  // Has these draws made again, and fails with the complaint if that never helps.
  virtual void redraw(Sources sources, const char* complaint) = 0;

 protected:
  ~BlockRunner() = default;
};

struct Size {
  uint32_t width;
  uint32_t height;
};

class Call {
 public:
  Call(Workshop& workshop, Size declared, BlockRunner& blocks)
      : workshop_(workshop), declared_(declared), blocks_(blocks) {}

  // Fills in defaults, checks and clamps the arguments, and runs the builder. `key` names the draw, if it makes one.
  Value run(const Instruction& instruction, const Value* operands, uint64_t key, uint64_t pin, const Trail& trail,
            Keeper* keeper);

  // For a Keeper. An id tells a draw from every other of its variant.
  [[nodiscard]] uint64_t key() const { return key_; }
  [[nodiscard]] uint64_t pin() const { return pin_; }
  [[nodiscard]] uint64_t id() const { return key_ ^ pin_; }
  [[nodiscard]] const Trail& trail() const { return *trail_; }
  [[nodiscard]] bool has_drawn() const { return has_drawn_; }
  [[nodiscard]] ModifierList* list() const { return list_; }
  void fix(ModifierList* list) { list_ = list; }
  void fix(uint64_t bits) {
    drawn_ = fixed_bits_ = bits;
    fixed_ = true;
  }

  void set_tile(uint32_t tile, Sharing sharing) {
    tile_ = sharing == Sharing::Structural ? 0 : tile;
    sharing_ = sharing;
  }

  // Pass the operator's own params::of_NAME, so that a structured binding must match the manifest's row.
  template <size_t kCount>
  [[nodiscard]] std::array<Argument, kCount> arguments(const std::array<ParamSpec, kCount>& /*row*/) const {
    std::array<Argument, kCount> arguments;
    for (size_t i = 0; i < kCount; ++i) arguments[i] = argument(i);
    return arguments;
  }
  [[nodiscard]] Argument argument(size_t index) const { return {workshop_.store, arguments_[index]}; }

  // The draw is made when it is first asked for, so a call that needs none depends on none.
  [[nodiscard]] uint64_t drawn_bits() const;
  [[nodiscard]] float drawn_unit() const { return static_cast<float>(drawn_bits() >> 40) / 16777216; }

  // The same draw, except that the tiles of a set share it: for what must run on from one to the next.
  [[nodiscard]] uint64_t layout_bits() const;

  // One number, or with `per`, one for each different value of that.
  [[nodiscard]] Scalar drawn_unit(const Argument& per) const {
    return per.given() ? random(per.scalar(), drawn_bits()) : drawn_unit();
  }

  // Further draws, one for each index. They are added to `sources`, and not to the call's.
  [[nodiscard]] uint64_t drawn_bits(uint32_t index, Sources& sources) const;

  [[nodiscard]] BlockRunner& blocks() const { return blocks_; }

  // An image or a record of them from a Stamp argument, or Absent. Sets `alike` if every index gives the same.
  Value stamp(const Argument& given, uint32_t index, bool& alike);

  // Sets the error, and gives Absent.
  [[nodiscard]] Value refuse(const char* message) const;

  // For an operator that constrains: has the draws behind its arguments made again.
  // The complaint is for when that never helps, and takes the seed, the offset and the attempts.
  void reject(const char* complaint) { complaint_ = complaint; }
  [[nodiscard]] const char* complaint() const { return complaint_; }
  [[nodiscard]] Sources sources() const { return sources_; }

  // Leaves the result with the draws of the first argument alone, and gives those of all.
  Sources set_sources_aside() { return std::exchange(sources_, first_sources_); }

  [[nodiscard]] Workshop& workshop() const { return workshop_; }
  [[nodiscard]] const Operator& op() const { return *op_; }
  [[nodiscard]] Graph& graph() const { return workshop_.graph; }
  [[nodiscard]] Size declared() const { return declared_; }

  [[nodiscard]] Scalar leaf(const Kernel& kernel) const { return make_node(graph(), kernel); }
  static Value give(Scalar scalar) { return Store::make(scalar); }
  [[nodiscard]] Value give(const Color& color) const { return workshop_.store.make(color); }

  struct Named {
    Named(Field name, Scalar grey) : field(name), value(give(grey)) {}
    Named(Field name, float number) : Named(name, Scalar(number)) {}
    Named(Field name, const Value& image) : field(name), value(image) {}

    Field field;
    Value value;
  };
  [[nodiscard]] Value give(std::initializer_list<Named> fields) const;

  // Replaces an image, or each image in a record, by change(color).
  template <class Change>
  [[nodiscard]] Value map_layers(const Value& layers, Change change) const {
    Store& store = workshop_.store;
    if (layers.tag != Tag::Record) return give(change(store.color(layers)));
    const Value record = store.copy(layers);
    for (uint32_t i = 0; i < record.count; ++i) {
      Value layer = give(change(store.color(store.item(record, i))));
      layer.field = store.item(record, i).field;
      store.item(record, i) = layer;
    }
    return record;
  }

 private:
  bool accept(const ParamSpec& spec, ParamType type, Value& value);
  bool accept_items(const ParamSpec& spec, ParamType type, Value& compound);
  bool accept_parts(const Value& list, bool inner = false);
  bool accept_meshes(const Value& given, uint32_t depth = 0);
  [[nodiscard]] uint64_t bits_of_tile(uint32_t tile) const;
  Value limit_to(const Value& mask, const Value& result);

  Workshop& workshop_;
  Size declared_;
  BlockRunner& blocks_;
  const Operator* op_ = nullptr;
  Value arguments_[kMaxOperatorParams];
  mutable Sources sources_ = 0;
  Sources first_sources_ = 0;
  uint64_t key_ = 0;
  uint64_t pin_ = 0;
  mutable uint64_t drawn_ = 0;
  mutable bool has_drawn_ = false;
  bool fixed_ = false;
  uint64_t fixed_bits_ = 0;
  uint32_t tile_ = 0;
  Sharing sharing_ = Sharing::Usual;
  const Trail* trail_ = nullptr;
  ModifierList* list_ = nullptr;
  const char* complaint_ = nullptr;
};

// An image's pixels as floats, at the one size at which it is measured. `channels` is 1 or 4.
bool measure_pixels(Call& call, const Color& image, uint8_t channels, Array<float>& pixels);

// Sets the error for taking an item of a list that turned out empty, and gives Absent.
Value empty_list(Workshop& workshop);

// Where one value is needed, a record stands for its first field.
Value first_field(Workshop& workshop, Value value);

}  // namespace leaven::vm
