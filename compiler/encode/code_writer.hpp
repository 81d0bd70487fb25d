// Writes one routine's graph as stack code.
#pragma once

#include "compiler/encode/chunk.hpp"
#include "compiler/ir.hpp"

#include <set>

namespace leaven::compiler {

// What routines need to know of one another.
struct Linkage {
  struct Facts {
    bool draws = false;       // so a call needs a site
    bool constrains = false;  // so a call is kept even if its value is not used
    bool acts = false;        // it adds to a crowd, so a call also keeps its place
  };

  std::map<const Routine*, Facts> facts;
  std::map<const Routine*, uint32_t> indices;
  std::map<std::string_view, uint32_t> field_ids;

  uint32_t field_id(std::string_view name);
};

// A value that is used once is computed where it is used, at no cost. Any other stays on the stack and is copied from
// there. Draws are named, not ordered, so this reordering changes no result. What adds to a crowd stays in order.
class CodeWriter {
 public:
  // The facts of every routine that it names must be known.
  CodeWriter(const Routine& routine, Linkage& linkage);

  [[nodiscard]] Linkage::Facts facts() const { return facts_; }
  [[nodiscard]] const std::vector<const Node*>& sites() const { return sites_; }
  [[nodiscard]] const std::vector<const Routine*>& needs() const { return needs_; }

  // The indices of all that it needs must be known.
  Chunk write();

 private:
  struct State {
    bool effect = false;
    bool acts = false;
    bool live = false;
    bool kept = false;  // on the stack, as against written at its use
    bool used_inside = false;
    uint32_t uses = 0;
    uint32_t depth = 0;  // of the operands that are written in place
    uint32_t position = 0;
  };

  State& state(const Node* node) { return states_[node->id]; }
  [[nodiscard]] bool has_site(const Node& node) const;
  bool acts(const Node& node);
  void mark_live(const Region& region);
  void choose_kept(const Node& node);
  void write_region(const Region& region, Chunk& code);
  void write_use(const Node& node, const Region& from, Chunk& code);
  void write_ref(const Node& node, Chunk& code);
  void write_node(const Node& node, const Region& from, Chunk& code);
  void write_instruction(const Node& node, Chunk& code);
  void write_body(const Region& region, Chunk& code);
  void write_block(const Node& node, Chunk& code);
  void collect_captures(const Region& region, std::set<const Region*>& inside,
                        std::map<uint32_t, const Node*>& captures);

  const Routine& routine_;
  Linkage& linkage_;
  std::vector<State> states_;
  Linkage::Facts facts_;
  std::vector<const Node*> sites_;
  std::vector<const Routine*> needs_;
  uint32_t height_ = 0;
};

}  // namespace leaven::compiler
