// Works a Session as the window does.
#pragma once

#include "tests/support/cli_fixture.hpp"
#include "tools/editor/model/control_edits.hpp"
#include "tools/editor/model/session.hpp"

namespace leaven::test {

using editor::Control;
using editor::Document;
using editor::Proposal;
using editor::Session;
using editor::Step;
using editor::Steps;

inline std::string sample_text(const std::string& path) { return read_file(kSourceDir / "samples" / path, 1 << 20); }

inline const editor::Catalog& built_in_catalog() {
  static const editor::Catalog catalog;
  return catalog;
}

inline const Step& step_named(const Steps& steps, const std::string& key) {
  if (steps.find(key) == nullptr) throw Failure("no step " + key);
  return *steps.find(key);
}

// By the labels down to it, as in {"noise", "cells"}.
inline Control control_at(const Steps& steps, const std::string& key, const std::vector<std::string>& labels) {
  Control found;
  found.children = controls_of(steps, built_in_catalog(), step_named(steps, key));
  for (const std::string& label : labels) {
    const auto next = std::find_if(found.children.begin(), found.children.end(),
                                   [&](const Control& each) { return each.label == label; });
    if (next == found.children.end()) throw Failure("no control " + label);
    found = Control(*next);
  }
  return found;
}

inline void flatten_controls(const std::vector<Control>& controls, std::vector<Control>& all) {
  for (const Control& control : controls) {
    all.push_back(control);
    flatten_controls(control.children, all);
  }
}

inline std::vector<Control> all_controls(const Steps& steps, const editor::Catalog& catalog, const Step& step) {
  std::vector<Control> all;
  flatten_controls(controls_of(steps, catalog, step), all);
  return all;
}

inline Bytecode pixels_of(const Picture& picture) { return {picture.bytes().begin(), picture.bytes().end()}; }

inline Bytecode previewed(Session& session) {
  session.finish();
  if (session.preview().image == nullptr || !session.preview().finished) throw Failure("no preview");
  return pixels_of(session.preview().image->picture());
}

// An output of the last asset, through the public API.
inline Bytecode expanded(const std::string& text, uint64_t seed, uint32_t width, const char* output = "color") {
  const Pack pack(compile(text));
  leaven_request request = {pack.asset_count() - 1, seed, width};
  leaven_resolve_size(pack.get(), &request, nullptr);
  Bytecode pixels(size_t{4} * request.width * request.height);
  const leaven_target target = {pack.find_output(request.asset, output), LEAVEN_FORMAT_RGBA8, pixels.data()};
  request.targets = &target;
  request.target_count = 1;
  leaven_error error;
  if (Context().expand(pack, request, &error) != LEAVEN_OK) throw Failure(error.message);
  return pixels;
}

}  // namespace leaven::test
