// Draws that are given, and not drawn: by a kept asset's table, or by a tool.
#pragma once

#include "formats/kept_code.hpp"
#include "vm/operator.hpp"

namespace leaven::vm {

class Program;
struct Routine;

// How the interpreter came to a draw, from the inside out. Tools name draws by it.
struct Trail {
  enum class Step : uint8_t {
    Site,    // a call, a used asset or an operator
    Lap,     // `index` counts them
    Block,   // a run of a block by the operator in `outer`, with its `index`
    Global,  // the param or constant that is routine `index`
  };

  const Trail* outer = nullptr;
  Step step = Step::Site;
  uint32_t offset = 0;  // of a site's instruction
  uint32_t index = 0;   // for an operator: the draws that decided that it runs
};

// The items of what `modifier` gives, in the order of its parameters.
enum Rule : uint8_t { kDraw, kApply, kWeight, kLeast, kMost, kOn, kSymmetric, kVisible, kRules };

struct ListedModifier {
  uint32_t kind = 0;
  uint32_t part = 0;
  uint32_t scope = 0;  // the index under which its blocks run, and so draw
};

// What `modified` is to apply, or where it is to report what it draws.
struct ModifierList {
  enum class Use : uint8_t {
    Trust,   // applies it
    Check,   // also tests `region` and `visible`
    Record,  // draws one. `entries` has room for kMaxModifiers
  };

  Use use = Use::Trust;
  ListedModifier* entries = nullptr;
  uint32_t count = 0;
  uint32_t faulty = ~0U;   // the place of one that fails a test
  uint32_t crowder = ~0U;  // and of one whose region it overlaps, which is its own for a twin
};

struct KeptValue {
  uint64_t id = 0;  // Call::id(), or the routine of a param
  KeptForm form = KeptForm::Attempt;
  uint32_t count = 0;  // of a List
  uint64_t bits = 0;   // or the attempt, the item, or where a List starts among the program's
  float value[4] = {};
};

// Stands between the interpreter and each operator that draws.
class Keeper {
 public:
  // Gives the operator's result. It may fix the call's draw, or its list, and must have it built or use give_kept().
  virtual Value build(Call& call) = 0;

  // The asset is about to run from its first frame, for the first time or because a constraint failed.
  virtual void begin_round() {}

 protected:
  ~Keeper() = default;
};

// The call's result with this in place of its draw, which is no List. It then has no sources of its own.
Value give_kept(Call& call, const KeptValue& kept);

// A kept asset's table. What that leaves out is drawn at its first attempt, and never again.
class KeptTable final : public Keeper {
 public:
  KeptTable(const Program& program, const Routine* asset) : program_(program), asset_(asset) {}

  Value build(Call& call) override;

 private:
  const Program& program_;
  const Routine* asset_;
};

// Which of its choices a `pick` or `choose` draws.
uint32_t drawn_index(const Call& call, uint32_t count);

}  // namespace leaven::vm
