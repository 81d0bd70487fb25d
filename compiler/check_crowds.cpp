// Checks that the lines of a crowd stand where they can take effect, through any functions and blocks.
#include "compiler/checking.hpp"
#include "compiler/syntax/parser.hpp"

#include <fmt/core.h>

namespace leaven::compiler {

std::string Checker::misplaced(const OperatorInfo& op) const {
  if (subject_ == Subject::Unknown) return "";
  if (op.has(kOfCrowd)) {
    if (subject_ == Subject::Crowd) return "";
    return subject_ == Subject::Picture ? "belongs inside a `crowd`" : "belongs to the whole crowd, outside its groups";
  }
  if (subject_ == Subject::Picture) return "belongs inside a `group` of a `crowd`";
  if (subject_ == Subject::Crowd) return "belongs inside a `group`";
  if (subject_ == Subject::Trigger && op.name == "trigger")
    return "cannot stand inside another; put it beside that one";
  const bool steers = op.name != "trigger" && op.name != "body" && op.name != "combine";
  return subject_ == Subject::Together && !steers ? "is no behaviour, so it belongs outside `together`" : "";
}

// `pick(seek(a), seek(b))` would do both, since arguments are worked out first.
void Checker::refuse_acts_as_values(const Node& user) {
  for (const Node* operand : user.in) {
    if (operand->op == nullptr || !operand->op->has(kOfMember)) continue;
    fail(operand->span, fmt::format("`{}` takes effect where it stands and gives no value; to do one thing or another, "
                                    "write `if` or `choose`",
                                    operand->op->name));
    return;
  }
}

void Checker::act(const Node& node, const TypeList& in) {
  const OperatorInfo& op = *node.op;
  ++acts_;
  if (const std::string fault = misplaced(op); !fault.empty()) fail(node.span, fmt::format("`{}` {}", op.name, fault));
  const Subject inside =
      op.name == "trigger" ? Subject::Trigger : (op.name == "together" ? Subject::Together : Subject::Member);
  const Scoped subject(subject_, inside);
  for (size_t i = 0; i < in.size(); ++i) {
    if (op.params[node.params[i]].spec.type == ParamType::Lines) stamp_of(in[i]);
  }
}

}  // namespace leaven::compiler
