#include "tests/support/operator_calls.hpp"

namespace leaven::test {
namespace {

// What an operator needs beyond `source` and `other`, or to do anything at all.
std::string further_arguments(const OperatorInfo& op) {
  static const std::map<std::string_view, std::string> further = {
      {"path", "points: [[0.1, 0.3], [1.2, 0.5], [0.4, 0.9]]"},
      {"text", R"(letters: "Ab", size: 0.4, x: 0.1)"},
      {"image", R"(file: ")" + (kSourceDir / "samples/operators/badge.png").string() + '"'},
      {"pixels", R"(rows: ["#...", "##.#"])"},
      {"automaton", R"(rule: "B5678/S45678", cells: 16)"},
      {"reaction_diffusion", "steps: 20, cells: 16"},
      {"scatter", "count: 9, size: 0.4, angle: 0..6"},
      {"quilt", "size: 32"},
      {"transfer", "size: 32, patch: 16, passes: 1"},
      {"quantize", "colors: [#000, #c84, #48c, #fff]"},
      {"ramp", "stops: [#123, other]"},
      {"fill", "color: other"},
      {"smoothstep", "low: 0.2, high: 0.8"},
      {"transform", "x: 0.25"},
      {"hsl", "hue: 1"},
      {"levels", "low: 0.3"},
      {"sample", "u: v"},
      {"resample", "scale: 0.5"},
      {"dilate", "radius: 0.04"},
      {"draw", "part: disc(70, 100, 90).paint(source, bevel: 30).attach(box(60, 60, 200, 120))"},
      {"regions", "cells: 32"}};
  return further.contains(op.name) ? further.at(op.name) : "";
}

}  // namespace

std::string plain_call(const OperatorInfo& op, const std::string& extra) {
  const std::string further = further_arguments(op);
  std::string arguments;
  for (const manifest::Param& param : op.params) {
    if (param.spec.presence != Presence::Required || further.find(param.name + std::string(":")) != std::string::npos)
      continue;
    arguments +=
        std::string(arguments.empty() ? "source" : "other") + (param.spec.type == ParamType::Grey ? ".g, " : ", ");
  }
  if (op.has(kSyntax)) {  // as its description spells it
    std::string formula;
    for (const std::string_view word : words_in(op.description.substr(1, op.description.find('`', 1) - 1))) {
      formula += word == "a" ? "source.g"
                             : (word == "b" ? "other.g" : (word == "-x" ? "-source" : " " + std::string(word) + " "));
    }
    return "(" + formula + ")";
  }
  return std::string(op.name) + "(" + arguments + further + (further.empty() ? "" : ", ") + extra + "seed: 1)";
}

}  // namespace leaven::test
