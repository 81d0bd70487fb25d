#include "tools/editor/ui/files.hpp"

#include "formats/files/file_io.hpp"

#include <fmt/core.h>

namespace leaven::editor {
namespace {

Document document_of(const Sample& sample) { return {std::string(sample.name) + ".recipe", std::string(sample.text)}; }

}  // namespace

Files::Files(std::optional<Document> document)
    : recovery_(Recovery::usual_folder()), folder_(std::filesystem::current_path()) {
  const bool named = document.has_value();
  const auto is_starter = [](const Sample& sample) { return sample.name == "material"; };
  begin(named ? std::move(*document) : document_of(*std::find_if(samples().begin(), samples().end(), is_starter)));
  offer_orphans();
  if (!named && dialogs_.empty()) choose_sample();
}

void Files::begin(Document document) {
  if (!document.path().empty()) folder_ = document.path().parent_path();
  session_ = nullptr;
  recovery_.discard();
  session_ = std::make_unique<Session>(std::move(document), Window::wake);
  ++sessions_opened_;
}

// One at a time, since recovering a second would bury the first. The others wait for the next start.
void Files::offer_orphans() {
  std::vector<Recovery::Orphan> orphans = recovery_.orphans();
  if (orphans.empty()) return;
  const auto same = std::find_if(orphans.begin(), orphans.end(),
                                 [&](const auto& each) { return each.document.path() == session_->document().path(); });
  const auto orphan = std::make_shared<Recovery::Orphan>(std::move(same == orphans.end() ? orphans[0] : *same));
  const auto recover = [this, orphan] {
    begin(std::move(orphan->document));
    recovery_.keep_up_with(session_->document());
    Recovery::discard(orphan->file);
  };
  const auto discard = [this, orphan] {
    Recovery::discard(orphan->file);
    offer_orphans();
  };
  dialogs_.push_back(question("Recover unsaved work?",
                              fmt::format("The editor last ended with unsaved work on {}.", orphan->document.title()),
                              {{"Recover", recover}, {"Discard it", discard}, {"Decide later"}}));
}

void Files::keep_watch(double seconds) {
  constexpr double kInterval = 0.15;
  if (seconds - watched_at_ < kInterval || finished_) return;
  watched_at_ = seconds;
  session_->look_at_files();
  Document& document = session_->document();
  if (document.in_conflict() && dialogs_.empty()) {
    dialogs_.push_back(question(
        "Changed on both sides",
        fmt::format("Another program has changed {}, and so have you. If you take its text, Undo brings yours back.",
                    document.title()),
        {{"Take the file's text", [&document] { document.settle(true); }},
         {"Keep mine", [&document] { document.settle(false); }}}));
  }
  try {
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) recovery_.keep_up_with(document);
  } catch (const Failure& failure) {
    session_->say(fmt::format("Unsaved work would not outlive a crash: {}", failure.what()), true);
  }
}

void Files::rescue() noexcept {
  try {
    recovery_.keep_up_with(session_->document());
  } catch (const std::exception&) {  // the earlier copy stands
  }
}

void Files::show_dialog(Desk& desk) {
  if (!dialogs_.empty() && !dialogs_.front()->show(desk)) dialogs_.pop_front();
}

void Files::ask(FileRequest request) {
  request.chosen = [this, chosen = std::move(request.chosen)](const std::filesystem::path& path) {
    folder_ = path.parent_path();
    chosen(path);
  };
  dialogs_.push_back(file_chooser(std::move(request), folder_));
}

void Files::tell(std::string title, std::string text) {
  dialogs_.push_back(question(std::move(title), std::move(text), {{"Close"}}));
}

void Files::when_nothing_would_be_lost(const std::function<void()>& then) {
  const auto next = [this, then] { when_variants_are_saved(then); };
  if (!session_->document().modified()) return next();
  dialogs_.push_back(question("Save your changes?",
                              fmt::format("{} has changes that are not saved.", session_->document().title()),
                              {{"Save", [this, next] { save(next); }}, {"Don't save", next}, {"Cancel"}}));
}

void Files::when_variants_are_saved(const std::function<void()>& then) {
  if (!session_->document().has_unsaved_variants()) return then();
  std::vector<Answer> answers = {{"Leave them", then}, {"Cancel"}};
  if (!session_->choices().kept().empty())
    answers.insert(answers.begin(), {"Save seeds…", [this] { export_as(Export::Seeds); }});
  dialogs_.push_back(
      question("Leave the kept variants?", "You have kept variants that are in no seed list.", std::move(answers)));
}

void Files::choose_sample() {
  const auto chosen = [this](const Sample& sample) {
    when_nothing_would_be_lost([this, &sample] { begin(document_of(sample)); });
  };
  dialogs_.push_back(sample_chooser(chosen, [this] { choose_file(); }));
}

void Files::choose_file() {
  ask({"Open a recipe", "Open", {".recipe"}, "", [this](const std::filesystem::path& path) { open(path); }});
}

void Files::open(const std::filesystem::path& path) {
  Document::open(path);  // a file that will not open should raise no question
  when_nothing_would_be_lost([this, path] { begin(Document::open(path)); });
}

void Files::save(const std::function<void()>& then) {
  Document& document = session_->document();
  if (document.path().empty()) return save_as(then);
  document.save();
  session_->say("Saved " + document.title());
  if (then) then();
}

void Files::save_as(const std::function<void()>& then) {
  ask({"Save the recipe",
       "Save",
       {".recipe"},
       session_->document().title(),
       [this, then](const std::filesystem::path& path) {
         session_->document().save_as(path);
         session_->say("Saved " + session_->document().title());
         if (then) then();
       }});
}

void Files::quit() {
  if (asking()) return;
  when_nothing_would_be_lost([this] {
    recovery_.discard();
    finished_ = true;
  });
}

// A kept variant imports the file, so that must hold what is on show.
void Files::after_saving_recipe(const std::function<void()>& then) {
  if (!session_->document().path().empty() && !session_->document().modified()) return then();
  dialogs_.push_back(question("Save the recipe first?",
                              "Seeds and kept variants stand for the recipe as its file has it.",
                              {{"Save", [this, then] { save(then); }}, {"Cancel"}}));
}

void Files::export_seed_list() {
  const Variants kept = session_->choices().kept();
  const auto write = [this, kept](const std::filesystem::path& path) {
    session_->write([draft = session_->draft(), kept, path] { return export_seeds(draft, kept, path); },
                    [this, asset = session_->asset(), kept] { session_->document().mark_variants_saved(asset, kept); });
  };
  const bool plain = std::all_of(kept.begin(), kept.end(), [](const Variant& each) { return each.plain(); });
  ask({"Save the kept variants",
       "Save",
       {".seeds", ".txt"},
       session_->asset() + ".seeds",
       write,
       [plain](const std::filesystem::path& path) {
         return plain ? Paths{path} : Paths{path, kept_path_of(path)};
       }});
}

void Files::export_as(Export kind) {
  using Path = std::filesystem::path;
  using Writer = std::function<Paths(const Draft&, const Path&)>;
  const View view = session_->view;
  const std::string asset = session_->asset();
  const std::string variant = fmt::format("{}_{}", asset, session_->choices().shown().seed);
  const auto request = [this](const char* title, const std::string& name, const Writer& writer) -> FileRequest {
    return {title, "Export", {Path(name).extension().string()}, name, [this, writer](const Path& path) {
              session_->write([writer, path, draft = session_->draft()] { return writer(draft, path); });
            }};
  };
  switch (kind) {
    case Export::Pictures: {
      const auto& animations = session_->facts().animations;
      const std::string frame = view.moment.animation < animations.size()
                                    ? fmt::format("_{}_{}", animations[view.moment.animation].name, view.moment.frame)
                                    : "";
      FileRequest pictures =
          request("Export each output as PNG", variant + frame + ".png", [view](const Draft& draft, const Path& path) {
            return export_pictures(draft, view.width, view.moment, path);
          });
      pictures.written = [outputs = session_->facts().outputs](const Path& path) {
        return picture_paths(outputs, path);
      };
      return ask(pictures);
    }
    case Export::Bytecode:
      return ask(
          request("Export the bytecode", Path(session_->document().title()).stem().string() + ".lvb", export_bytecode));
    case Export::Mesh: return ask(request("Export the mesh", variant + ".glb", export_mesh));
    case Export::Kept:
      return after_saving_recipe(
          [this, kept = request("Export this variant as a recipe", variant + ".recipe", export_kept)] { ask(kept); });
    case Export::Seeds: return after_saving_recipe([this] { export_seed_list(); });
    case Export::Start:
      return ask(request("Export the crowd's start", variant + ".snapshot",
                         [start = session_->choices().start](const Draft&, const Path& path) {
                           write_file(path, *start);
                           return Paths{path};
                         }));
  }
}

}  // namespace leaven::editor
