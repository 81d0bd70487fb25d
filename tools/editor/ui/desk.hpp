// What every pane works with during one frame.
#pragma once

#include "tools/editor/model/session.hpp"
#include "tools/editor/ui/textures.hpp"
#include "tools/editor/ui/widgets.hpp"
#include "tools/editor/ui/window.hpp"

namespace leaven::editor {

// Asks for a file, and then calls back.
struct FileRequest {
  std::string title;
  std::string verb;
  std::vector<std::string> extensions;  // the first is added to a name that has none of them
  std::string name;                     // if this is empty, the file must exist
  std::function<void(const std::filesystem::path&)> chosen;
  std::function<Paths(const std::filesystem::path&)> written = nullptr;  // if more than that one file
};

// The panes point into the session's steps, so whatever changes those waits for the end of the frame.
struct Desk {
  void later(std::function<void()> action) { actions.push_back(std::move(action)); }

  // For a drag, which is one step of the history. The second takes an edit of the text as it was at the press.
  void edit(const Edit& change) { set_text(applied(session.steps().text(), change)); }
  void drag(const Edit& change) { set_text(applied(text_at_press, change)); }
  void set_text(std::string text) {
    later([this, text = std::move(text), revision = session.document().revision()] {
      if (revision == session.document().revision()) session.document().set_text(text, gesture);
    });
  }

  // For a change that is refused if it breaks the recipe.
  void attempt(std::function<Proposal()> propose) {
    later([this, propose = std::move(propose)] { session.attempt([&] { return std::vector{propose()}; }); });
  }
  void attempt(const Edit& change) {
    if (!change.empty()) attempt([change] { return Proposal{change}; });
  }

  Session& session;
  Textures& textures;
  const Fonts& fonts;
  Gesture gesture;
  const std::string& text_at_press;
  bool moving = false;  // the next frame should not wait for input

  std::optional<FileRequest> file_request;
  std::vector<std::function<void()>> actions;
};

}  // namespace leaven::editor
