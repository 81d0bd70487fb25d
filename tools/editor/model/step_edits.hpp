// Adding, deleting, moving, renaming and switching steps. These know only the syntax, so the caller compiles the
// result.
#pragma once

#include "tools/editor/model/catalog.hpp"
#include "tools/editor/model/steps.hpp"

namespace leaven::editor {

struct Proposal {
  Edit edit;
  std::optional<uint32_t> focus;  // in the new text, where the step to select begins
};

// The first five throw Failure where they cannot apply.
Proposal deleted(const Steps& steps, const Step& step);
Proposal switched(const Steps& steps, const Step& step);

// `target` is a sibling, whose place it takes.
Proposal moved(const Steps& steps, const Step& step, const Step& target);

// The binding and what reads it. Its old name stays on it, as in `new@old`, so its draws do not change.
Proposal renamed(const Steps& steps, const Catalog& catalog, const Step& step, const std::string& name);

// A statement after `anchor`, or inside it if that has braces.
Proposal with_statement(const Steps& steps, const Step& anchor, std::string_view statement);

// The ways to call something at a step, the likeliest first. `file` is for one that embeds a file.
std::vector<Proposal> additions(const Steps& steps, const Step& anchor, const Signature& callee,
                                std::string_view file = "");

// `stem`, with a number if the text has that word already.
std::string unused_name(const Steps& steps, std::string_view stem);

// The values that a step can read, the nearest first.
std::vector<const Step*> earlier_bindings(const Steps& steps, const Step& step);

}  // namespace leaven::editor
