// Turns one routine's syntax into its graph. Each group of its methods has a file.
#pragma once

#include "compiler/modules.hpp"
#include "compiler/syntax/parser.hpp"

#include <optional>
#include <span>

namespace leaven::compiler {

class Lowerer {
 public:
  // `nodes` counts those of the whole compilation.
  Lowerer(Modules& modules, Routine& routine, Diagnostics& diagnostics, size_t& nodes)
      : modules_(modules), routine_(routine), diagnostics_(diagnostics), nodes_(nodes), module_(routine.module) {}

  void run();

 private:
  struct Local {
    Node* node = nullptr;
    bool block = false;
    Node* chosen = nullptr;  // if it is bound to a `choose`: which option that drew
    const Syntax* choose = nullptr;
  };

  struct Scope {
    const Scope* parent = nullptr;
    std::map<std::string_view, Local> names;
    bool sealed = false;                                             // changes to outer names could not get out of it
    std::vector<std::pair<const Syntax*, decltype(names)>> members;  // a group's, with the names that each one sees
  };

  // How a draw is named: by the bindings and arguments around it, never by its line or its neighbours.
  struct Sites {
    uint64_t path = 0;
    std::map<uint64_t, uint32_t>* occurrences = nullptr;
    bool seeded = false;
    size_t first_word = 0;  // its own among words_
    size_t end_word = 0;
    const Syntax* modifier = nullptr;
  };

  struct Callee {
    Span name;
    const OperatorInfo* op = nullptr;
    Routine* routine = nullptr;
    Node* block = nullptr;
  };

  // An argument, lowered or waiting to be.
  struct Given {
    const Syntax* syntax = nullptr;
    Node* node = nullptr;
    Span span;
  };

  struct Matched {
    std::vector<std::vector<Given>> slots;  // for each parameter; several where they make a list
    const Syntax* seed = nullptr;
    const Syntax* within = nullptr;  // where the callee has no such parameter of its own
    bool failed = false;
  };

  class PointSolver;
  class ModifierKind;

  using Statements = std::span<const Syntax>;
  using Names = std::vector<std::string_view>;

  // statements.cpp
  void lower_function();
  void lower_global();
  Node* block_value(const Syntax& block, bool sealed = false);
  Node* run_statements(Statements statements, const std::function<Node*(Statements)>& finish, size_t keep);
  void statement(const Syntax& syntax);
  void bare_value(const Syntax& syntax);
  void bind(const Syntax& syntax);
  Node* changes_of(const Syntax& block, const Names& names);
  void changing_statement(const Syntax& syntax);
  Names changed_names(const Syntax& syntax);
  void unpack(Node* packed, const Names& names, const Span& span);
  Node* loop(const Syntax& syntax, std::string_view label, Node* initial,
             const std::function<Node*(Node* carried)>& body);
  Node* seeded(const Syntax& seed, const std::function<Node*()>& body);

  // assets.cpp
  void lower_asset();
  void asset_statement(const Syntax& line, Node*& model);
  Node* as_one_mesh(Node* given, const Span& span);
  Node* call_standard(std::string_view function, const std::vector<Node*>& arguments);
  bool asset_setting(const Syntax& syntax);
  void set_directions(const Syntax& given);
  void declare_animation(const Syntax& syntax);
  void set_animation(AnimationInfo& animation, std::string_view label, const Syntax& given);
  void export_value(const Syntax& syntax);
  void warn_of_lost_changes();

  // probes.cpp
  Node* note_step(const Span& at, Node* value);
  void add_probe(const Probe& probe);

  // choices.cpp
  Local choose(const Syntax& syntax);
  Node* option_test(const Syntax& subject, const Syntax& option);

  // crowds.cpp
  void declare_cast();
  void declare_actor(const Syntax& syntax);
  void declare_triggers(const Syntax& syntax);
  Node* actor_named(const Span& name);
  void actor_statement(const Syntax& syntax);
  void lower_actor(const Syntax& syntax);
  const Routine* look_named(const Syntax& given);
  Node* lines(const Given& given);
  void warn_of_lost_properties();
  [[nodiscard]] bool surely_acts(const Syntax& syntax) const;
  void check_crowd_call(const Node& call);
  Node* ground();

  // modifiers.cpp
  Node* call_modified(const Span& name, Node* piped, Statements arguments);
  Node* modified(const Span& name, Node* subject, const Syntax& count, const Syntax* view, const Syntax& kinds);

  // outlines.cpp
  Node* call_part(const Span& name, Statements arguments);
  Node* call_box(const Span& name, Statements arguments);
  Node* outline(const Span& name, Layout layout, const std::vector<const Syntax*>& settings);

  // values.cpp
  Node* value(const Syntax& syntax);
  Node* marked(const Syntax& syntax, bool whole);
  Node* whole_value(const Syntax& syntax);
  Node* name(const Syntax& syntax);
  Routine* find_value(const Span& name);
  [[nodiscard]] const Module* qualifier_at(Statements links) const;
  Node* global(Routine& routine, const Span& span);
  Node* prefix(const Syntax& syntax);
  Node* infix(const Syntax& syntax);
  Node* range(const Syntax& syntax, bool whole);
  Node* spread(const Syntax& syntax);
  Node* text(const Syntax& syntax);
  Node* single_value(const Syntax& syntax);
  Node* conditional(const Syntax& syntax);
  Node* record(const Syntax& syntax);
  Node* chain(const Syntax& syntax);
  Node* subscript(Node* list, const Syntax& link);
  Node* lambda(const Syntax& syntax);
  Node* block_of(const Span& span, const std::function<Node*()>& body);
  Node* unknown(const Span& name, bool called);

  // calls.cpp
  std::optional<Callee> find_callee(const Span& name, const Module* qualifier);
  Node* call(const Span& name, const Module* qualifier, Node* piped, const Syntax* arguments);
  static Names parameter_names(const Callee& callee);
  Node* call_unlisted(const Span& name, const Module* qualifier, Node* piped, Statements given);
  Node* call_int(const Span& name, Node* piped, Statements arguments);
  static bool wants_block(const Callee& callee, size_t index);
  [[nodiscard]] bool is_block(const Given& given) const;
  bool match_named(const Callee& callee, const Syntax& argument, Matched& matched);
  Matched match(const Callee& callee, Node* piped, Statements arguments);
  Node* call_operator(const Callee& callee, Matched& matched);
  static void note_options(Node& pick, const std::vector<Given>& choices);
  Node* operator_argument(const OperatorInfo& op, size_t index, std::vector<Given>& given);
  Node* embedded(const manifest::Param& param, const std::vector<Given>& given);
  Node* call_function(const Callee& callee, Matched& matched);
  Node* block_argument(const Given& given);
  Node* use_asset(const Callee& callee, Matched& matched);
  Node* invoke(const Callee& callee, Node* piped, Statements arguments);
  Node* lowered(Given& given);

  // literals.cpp
  void check_literal(const manifest::Param& param, const Syntax& syntax);
  void check_ends(const Syntax& ends);
  void check_habits(const OperatorInfo& op, const Matched& matched);
  void check_unit(const Routine& function, const Syntax& parameter, const Syntax* given);
  void check_list_lengths(const Node& call);

  // lowerer.cpp
  Node* add(Node node);
  Node* number(float value, const Span& span);
  Node* apply(std::string_view op, const Span& span, std::vector<Node*> operands);
  void draw_per_instance(Node& node);
  Node* input(const Span& span);
  Node* broken();
  Node* fail(const Span& span, const std::string& message);
  Region* region(const std::function<Node*()>& body);
  void assign_site(Node& node, std::string_view what) const;
  void assign_words(Node& node) const;
  [[nodiscard]] Scoped<Sites> under(std::string_view label, std::string_view detail = "");
  [[nodiscard]] Scoped<Sites> under(std::string_view label, std::string_view detail, SiteWord word);
  [[nodiscard]] Scoped<Sites> under_binding(const Syntax& binding, std::string_view owner = "");
  [[nodiscard]] const Local* local(std::string_view name) const;
  void declare(const Span& name, Local local);

  Modules& modules_;
  Routine& routine_;
  Diagnostics& diagnostics_;
  size_t& nodes_;
  const Module* module_;
  Region* region_ = nullptr;
  const Region* top_ = nullptr;  // where the steps of an asset are
  Scope* scope_ = nullptr;
  const Syntax* statement_ = nullptr;
  const manifest::Param* choice_ = nullptr;   // whose words are names for now
  bool per_instance_ = false;                 // in an argument that is drawn anew for each stamp
  const Syntax* letters_ = nullptr;           // text that is meant as text, even if it looks like a colour
  std::map<const Syntax*, Node*> stand_ins_;  // arguments of a modifier that have been drawn already
  std::map<const Syntax*, size_t> actors_;    // the lines that stand where they may, with their places in the cast
  Sites sites_;
  std::vector<SiteWord> words_;
  uint32_t defaults_depth_ = 0;
  std::vector<Node*> outputs_;
  std::vector<Node*> exports_;
};

inline bool is_whole(ParamType type) { return type == ParamType::Whole || type == ParamType::Choice; }

// The number that a literal stands for, with any sign. Pixels are no plain number until the size is known.
std::optional<float> literal_number(const Syntax& syntax);

}  // namespace leaven::compiler
