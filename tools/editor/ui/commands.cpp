// Everything in the menus, with its shortcut.
#include "tools/editor/ui/workspace.hpp"

namespace leaven::editor {

void Workspace::add_file_commands() {
  using Export = Files::Export;
  const auto compiles = [this] { return !files_.session().broken() && !files_.session().facts().outputs.empty(); };
  const auto exporting = [this](Export kind) { return [this, kind] { files_.export_as(kind); }; };
  commands_ = {
      {"File", "New…", "Ctrl+N", [this] { files_.choose_sample(); }},
      {"File", "Open…", "Ctrl+O", [this] { files_.choose_file(); }},
      {"File", "Save", "Ctrl+S", [this] { files_.save(); }},
      {"File", "Save as…", "Ctrl+Shift+S", [this] { files_.save_as(); }},
      {"File", "Quit", "Ctrl+Q", [this] { files_.quit(); }},
      {"Export", "Pictures…", "Ctrl+E", exporting(Export::Pictures), compiles},
      {"Export", "Bytecode…", nullptr, exporting(Export::Bytecode), compiles},
      {"Export", "Mesh…", nullptr, exporting(Export::Mesh),
       [this] { return files_.session().facts().asset.kind == LEAVEN_ASSET_MESH; }},
      {"Export", "This variant, kept…", nullptr, exporting(Export::Kept), compiles},
      {"Export", "The kept seeds…", nullptr, exporting(Export::Seeds),
       [this] { return !files_.session().choices().kept().empty(); }},
      {"Export", "The crowd's start…", nullptr, exporting(Export::Start),
       [this] { return files_.session().choices().start != nullptr; }},
  };
}

void Workspace::add_other_commands() {
  const auto has_step = [this] {
    return files_.session().selected() != nullptr && files_.session().steps_are_current();
  };
  const auto on_step = [this](Proposal (*change)(const Steps&, const Step&)) {
    return [this, change] {
      Session& session = files_.session();
      session.attempt([&] { return std::vector{change(session.steps(), *session.selected())}; });
    };
  };
  const auto rescale = [this](float by) { return [this, by] { window_.set_scale(window_.scale() + by); }; };
  const std::vector<Command> more = {
      {"Edit", "Undo", "Ctrl+Z", [this] { files_.session().document().undo(); },
       [this] { return files_.session().document().can_undo(); }},
      {"Edit", "Redo", "Ctrl+Shift+Z", [this] { files_.session().document().redo(); },
       [this] { return files_.session().document().can_redo(); }},
      {"", "Redo", "Ctrl+Y", [this] { files_.session().document().redo(); }},
      {"Edit", "Add a step…", "Ctrl+K", [this] { panes_->steps.open_menu(); }},
      {"Edit", "Switch the step on or off", "Ctrl+/", on_step(switched), has_step},
      {"Edit", "Delete the step", "Delete", on_step(deleted), has_step},
      {"Edit", "Tidy the text", "Ctrl+Shift+F", [this] { files_.session().tidy(); }},
      {"Edit", "Reroll", "Ctrl+R", [this] { files_.session().reroll(); }},
      {"Edit", "Unlock all draws", nullptr, [this] { files_.session().release(); },
       [this] { return !files_.session().choices().shown().plain(); }},
      {"View", "Preview", "Ctrl+1", [this] { panes_->shows_seeds = false; }},
      {"View", "Seeds", "Ctrl+2", [this] { panes_->shows_seeds = true; }},
      {"View", "Previous step", "Up", [this] { StepList::select_next(files_.session(), -1); }},
      {"View", "Next step", "Down", [this] { StepList::select_next(files_.session(), 1); }},
      {"View", "Play or pause", "Space", [this] { panes_->preview.play_or_pause(files_.session()); }},
      {"View", "Fit the picture", "F", [this] { panes_->preview.fit(); }},
      {"View", "Tile the picture", "T", [this] { panes_->preview.tile_or_not(); }},
      {"View", "Larger interface", "Ctrl+=", rescale(0.25F)},
      {"View", "Smaller interface", "Ctrl+-", rescale(-0.25F)},
  };
  commands_.insert(commands_.end(), more.begin(), more.end());
}

}  // namespace leaven::editor
