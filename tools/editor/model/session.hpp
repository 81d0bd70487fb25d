// An open document and all that is worked out from it. The window only shows this and calls it, from one thread.
#pragma once

#include "tools/editor/model/document.hpp"
#include "tools/editor/model/draws.hpp"
#include "tools/editor/model/exports.hpp"
#include "tools/editor/model/lane.hpp"
#include "tools/editor/model/step_edits.hpp"
#include "tools/editor/model/thumbnails.hpp"

namespace leaven::editor {

struct Notice {
  std::string text;
  bool failure = false;
  uint64_t serial = 0;
};

class Session {
 public:
  // `wake` is called on other threads, whenever update() has something to take in.
  explicit Session(Document document, std::function<void()> wake = nullptr);

  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] const Document& document() const { return document_; }

  // Takes in finished work, and starts what the changes since the last call need.
  void update();
  [[nodiscard]] bool busy() const;
  void finish();  // waits until there is nothing left to do

  // Reloads the recipe, and what it imports, if they have changed on disk.
  void look_at_files();

  // The last that parsed. They can be edited only while they are those of the text.
  [[nodiscard]] const Steps& steps() const { return *steps_; }
  [[nodiscard]] bool steps_are_current() const { return steps_->text() == document_.text(); }
  [[nodiscard]] const Step* selected() const { return steps_->find(selected_); }
  void select(const Step* step);

  [[nodiscard]] const std::string& asset() const { return asset_; }
  [[nodiscard]] const Choices& choices() const { return document_.choices(asset_); }
  void choose(const std::function<void(Choices&)>& change);
  [[nodiscard]] Draft draft() const { return {document_.path(), document_.text(), asset_, choices().shown()}; }

  // Makes the first of the proposals that does not break a recipe that compiles, or else says why none would do.
  bool attempt(const std::function<std::vector<Proposal>()>& propose);
  bool add(const Signature& callee, std::string_view file = "");

  // The current text, checked but not linked.
  [[nodiscard]] const compiler::Compilation& checked();

  void tidy();  // as `leaven fmt` does

  // Locks a draw at another value. If the variant cannot have that, this goes on to a seed that can.
  void hold(const Held& draw);
  void release();

  // Each keeps the locked draws.
  void show_seed(uint64_t seed);
  void reroll();
  void deal();
  void breed(double mutation);

  // Runs after any earlier one, and says what it wrote.
  void write(std::function<Paths()> job, std::function<void()> then = nullptr);

  View view;
  bool follows_selection = true;
  bool wants_tiles = false;  // of the page and the kept variants
  uint32_t thumbnail_side = 80;
  uint32_t tile_side = 160;
  double crowd_time = 0;

  // While the text is broken, the last four are those of the last that was not.
  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }
  [[nodiscard]] bool broken() const { return !problems_.empty() && problems_[0].severity == compiler::Severity::Error; }
  [[nodiscard]] const Catalog& catalog() const { return *catalog_; }
  [[nodiscard]] const std::vector<std::string>& dropped() const { return dropped_; }
  [[nodiscard]] const Thumbnails& tiles() const { return tiles_; }  // by the variants' keys
  [[nodiscard]] Rehearsal* rehearsal() const { return rehearsal_.get(); }
  [[nodiscard]] const std::optional<Cost>& cost() const { return cost_; }
  [[nodiscard]] const Facts& facts() const { return *facts_; }
  [[nodiscard]] const Preview& preview() const { return preview_; }
  [[nodiscard]] const Thumbnails& thumbnails() const { return thumbnails_; }
  [[nodiscard]] const std::vector<Draw>& draws() const { return draws_; }
  [[nodiscard]] bool draws_are_current() const { return draws_text_ == document_.text(); }

  [[nodiscard]] const Notice& notice() const { return notice_; }
  void say(std::string text, bool failure = false) { notice_ = {std::move(text), failure, notice_.serial + 1}; }

 private:
  using Dealer = std::function<void(uint64_t& seed, const std::atomic<bool>& stale, const Taker& take)>;

  void read_steps();
  void take(Previewer::News news);
  void start_preview(const Draft& draft, const View& wanted);
  void start_survey(const Draft& draft);
  void start_tiles(const Draft& draft);
  void seek(uint64_t first, std::vector<Held> locks);
  void deal_with(Dealer dealer);
  void hold_locks_on_page();
  std::function<void(const std::string&)> reporter();

  Document document_;
  std::unique_ptr<const Steps> steps_;
  uint64_t parsed_revision_ = 0;
  std::string selected_;
  std::string asset_;
  std::unique_ptr<compiler::Compilation> checked_;
  std::pair<uint64_t, uint64_t> checked_revision_;
  std::map<std::filesystem::path, std::filesystem::file_time_type> imports_;
  uint64_t imports_changed_ = 0;
  Notice notice_;

  std::vector<Problem> problems_;
  std::shared_ptr<const Catalog> catalog_ = std::make_shared<const Catalog>();
  std::shared_ptr<const Facts> facts_ = std::make_shared<const Facts>();
  std::vector<std::string> dropped_;
  Preview preview_;
  std::shared_ptr<Rehearsal> rehearsal_;
  Thumbnails thumbnails_;
  std::vector<Draw> draws_;
  std::string draws_text_;
  std::optional<Cost> cost_;
  Thumbnails tiles_;
  std::set<std::string> fresh_tiles_;

  // What each lane was last asked for.
  Draft asked_draft_;
  uint64_t asked_imports_ = ~uint64_t{0};
  View asked_view_;
  Snapshot asked_start_;
  std::vector<std::string> asked_tiles_;
  std::vector<Held> page_locks_;
  uint64_t tiles_round_ = 0;
  Gesture deal_ = Gesture{1} << 63;  // clear of the window's own

  // The lanes come last, so that they stop before all that they use goes.
  Previewer previewer_;
  Mailbox mailbox_;
  Lane previewing_;
  Lane surveying_;
  Lane tiling_;
  Lane dealing_;
  Lane writing_;
};

}  // namespace leaven::editor
