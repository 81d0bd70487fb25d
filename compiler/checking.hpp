// What the checker's files share. Others use checker.hpp.
#pragma once

#include "compiler/fitting.hpp"
#include "compiler/modules.hpp"

namespace leaven::compiler {

// One walk through a routine.
struct Frame {
  const Routine* routine = nullptr;
  const Node* caller = nullptr;
  const Frame* outer = nullptr;
  std::vector<const Type*> types;  // by node
};

class Checker {
 public:
  explicit Checker(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void check_alone(Routine& routine);

 private:
  using Kind = Type::Kind;
  using TypeList = std::vector<const Type*>;

  // What the code being walked describes. It is Unknown in a function or block that is checked by itself.
  enum class Subject : uint8_t { Unknown, Picture, Crowd, Member, Trigger, Together };

  struct Known {
    const Type* result;
    uint32_t depth;
    bool acts;
  };

  const Type* type_of(const Node* node) const { return frame_->types[node->id]; }

  // checker.cpp
  const Type* fail(const Span& span, const std::string& message);
  bool expect(ParamType wanted, const Type* type, const Span& span, std::string_view what,
              std::string_view raster_advice = "");
  static const Span& place_of(const Node& user, size_t operand);
  void expect_number(const Node& node, size_t operand, std::string_view what, std::string_view advice = "");
  bool expect_coordinates(const Node& list);
  const Type* joined(const Type* a, const Type* b, const Span& span, std::string_view what);
  void reach_depth(uint32_t depth);
  const Type* call(Routine& routine, const TypeList& arguments, const Node* caller);
  const Type* walk(const Region& region, const TypeList& arguments);
  const Type* infer(const Node& node);
  const Type* part_field(const Node& node, const Type& part);
  const Type* field(const Node& node, const Type& of);
  const Type* index(const Node& node, const Type* list);
  const Type* element(const Type* list, const Span& span);
  const Type* repeat(const Node& node, const Type* carried);
  const Type* use(const Node& node);
  const Type* invoke(const TypeList& in);

  // check_assets.cpp
  const Type* finish(Routine& routine, const Type* result);
  static Span written_at(const Routine& asset, Form form, std::string_view name);
  const Type* outputs_of(Routine& asset);
  void check_export(ExportInfo& entry, const Type* type, const Span& span);

  // check_crowds.cpp
  void act(const Node& node, const TypeList& in);
  void refuse_acts_as_values(const Node& user);
  [[nodiscard]] std::string misplaced(const OperatorInfo& op) const;

  // check_operators.cpp
  const Type* together(const TypeList& given, bool surely = true);
  const Type* stamp_of(const Type* given);
  static const Node* operand_named(const Node& call, std::string_view name);
  const Type* after_modifier(const Node& kind, const Type* part);
  const Type* modified_part(const Node& node, const Type* part, size_t index);
  const Type* modified(const Node& node, const Type* subject);
  static bool draws_per_value(const Node& call);
  static const Type* paint_of(const Type* stamp);
  static std::string operand_text(const Node& node, const manifest::Param& param);
  void refuse_operand(const Node& node, size_t operand, const Type* type, const std::string& message);
  const Type* apply(const Node& node, TypeList in);
  const Type* result_of(const Node& node, const TypeList& in, const Type* joined);
  const Type* fields_of(const OperatorInfo& op, const Type* joined);
  const Type* like_source(const OperatorInfo& op, const Type& source, bool raster);

  Diagnostics& diagnostics_;
  Types types_;
  std::map<std::tuple<const Routine*, TypeList, Subject>, Known> known_;
  Subject subject_ = Subject::Unknown;
  uint64_t acts_ = 0;  // goes up with whatever may add to a crowd
  Frame* frame_ = nullptr;
  uint32_t depth_ = 0;
  uint32_t deepest_ = 0;
  uint64_t steps_ = 0;
};

}  // namespace leaven::compiler
