#include "tools/editor/model/session.hpp"

#include "compiler/format/formatter.hpp"
#include "formats/files/file_io.hpp"
#include "tools/common/threads.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace leaven::editor {
namespace {

using namespace std::chrono_literals;

constexpr int kForeground = 2;
constexpr int kBackground = 10;

StepOffsets offsets_of(const Steps& steps) {
  StepOffsets offsets;
  for (const auto& step : steps.all()) {
    if (!step->off && step->kind != Step::Kind::Heading) offsets[step->key] = step->value_at;
  }
  return offsets;
}

// Leaves the processor to the preview while changes keep coming. Says whether they have stopped.
bool wait_for_a_pause(const std::atomic<bool>& stale) {
  for (int tick = 0; tick < 12 && !stale; ++tick) std::this_thread::sleep_for(5ms);
  return !stale;
}

// By the step, since the line would be one of a text that the user never sees.
std::string objection_to(const std::string& text, const Problem& problem) {
  const Steps steps(text);
  const Step* step = problem.range ? steps.innermost_at(problem.range->begin) : nullptr;
  return step == nullptr ? problem.message
                         : fmt::format("`{}` would break: {}", step->statement().title, problem.message);
}

std::filesystem::file_time_type time_of(const std::filesystem::path& path) {
  std::error_code missing;
  return std::filesystem::last_write_time(path, missing);
}

}  // namespace

Session::Session(Document document, std::function<void()> wake)
    : document_(std::move(document)),
      steps_(std::make_unique<const Steps>(document_.text())),
      mailbox_(std::move(wake)),
      previewing_(kForeground, reporter()),
      surveying_(kBackground, reporter()),
      tiling_(kBackground, reporter()),
      dealing_(kForeground, reporter()),
      writing_(kForeground, reporter()) {
  read_steps();
  select(steps_->asset(asset_));
}

std::function<void(const std::string&)> Session::reporter() {
  return [this](const std::string& message) { mailbox_.send([this, message] { say(message, true); }); };
}

void Session::read_steps() {
  if (std::exchange(parsed_revision_, document_.revision()) == document_.revision()) return;
  auto steps = std::make_unique<const Steps>(document_.text());
  if (!steps->parsed() && steps_->parsed()) return;
  const std::vector<const Step*>& before = steps_->roots();
  for (size_t i = 0; i < before.size() && before.size() == steps->roots().size(); ++i) {
    const Step& now = *steps->roots()[i];
    if (!now.is_asset() || steps_->find(now.key) != nullptr || steps->find(before[i]->key) != nullptr) continue;
    document_.rename_asset(before[i]->title, now.title);
    if (asset_ == before[i]->title) asset_ = now.title;
  }
  steps_ = std::move(steps);
  if (const Step* asset = steps_->asset(asset_)) asset_ = asset->title;
}

void Session::select(const Step* step) {
  selected_ = step == nullptr ? "" : step->key;
  if (step != nullptr && step->outermost().is_asset() && !step->outermost().off) asset_ = step->outermost().title;
}

void Session::choose(const std::function<void(Choices&)>& change) {
  Choices changed = choices();
  change(changed);
  document_.set_choices(asset_, std::move(changed));
}

void Session::update() {
  mailbox_.deliver();
  read_steps();
  const Draft now = draft();
  View wanted = view;
  wanted.step = follows_selection ? selected_ : "";
  const bool imports_changed = std::exchange(asked_imports_, imports_changed_) != imports_changed_;
  const bool changed = imports_changed || now != asked_draft_;
  if (imports_changed || now.text != asked_draft_.text || now.asset != asked_draft_.asset) {
    fresh_tiles_.clear();
    asked_tiles_.clear();
    ++tiles_round_;
  }
  if (changed || wanted != asked_view_ || choices().start != asked_start_) start_preview(now, wanted);
  if (changed) start_survey(asked_draft_ = now);
  if (wants_tiles) hold_locks_on_page();
  if (wants_tiles) start_tiles(now);
}

bool Session::busy() const {
  return previewing_.busy() || surveying_.busy() || tiling_.busy() || dealing_.busy() || writing_.busy();
}

void Session::finish() {
  do {
    update();
    while (busy()) std::this_thread::sleep_for(1ms);
  } while (mailbox_.deliver());
}

void Session::start_preview(const Draft& draft, const View& wanted) {
  if (std::exchange(asked_start_, choices().start) != choices().start) crowd_time = 0;
  asked_view_ = wanted;
  Previewer::Request request = {draft,  imports_changed_, steps_are_current() ? offsets_of(*steps_) : StepOffsets(),
                                wanted, asked_start_,     crowd_time};
  previewing_.replace([this, request = std::move(request)](const std::atomic<bool>& stale) {
    previewer_.run(request, stale,
                   [this](Previewer::News news) { mailbox_.send([this, news = std::move(news)] { take(news); }); });
  });
}

void Session::take(Previewer::News news) {
  if (news.problems) problems_ = std::move(*news.problems);
  if (news.catalog != nullptr) catalog_ = news.catalog;
  if (news.facts != nullptr) facts_ = news.facts;
  if (news.dropped) dropped_ = std::move(*news.dropped);
  if (news.rehearsal != nullptr) {
    rehearsal_ = news.rehearsal;
    crowd_time = rehearsal_->seconds();
    if (rehearsal_->lost_its_start()) say("The crowd has other members now, so it starts from its own beginning", true);
  }
  if (facts_->asset.kind != LEAVEN_ASSET_CROWD) rehearsal_ = nullptr;
  if (news.preview) {
    if (news.preview->result == nullptr && !news.preview->step.empty()) news.preview->result = preview_.result;
    preview_ = std::move(*news.preview);
  }
  for (const std::filesystem::path& file : news.files.value_or(Paths())) {
    if (file != document_.path()) imports_.try_emplace(file, time_of(file));
  }
}

void Session::start_survey(const Draft& draft) {
  surveying_.replace(
      [this, draft, offsets = offsets_of(*steps_), side = thumbnail_side](const std::atomic<bool>& stale) {
        if (!wait_for_a_pause(stale)) return;
        const Build plain({draft.path, draft.text, draft.asset, {draft.variant.seed}});
        Painter painter(1, false);
        painter.watch(&stale);
        if (!plain.ok()) return;
        const Build held(draft);
        if (!painter.run(held)) return;
        mailbox_.send([this, draws = draws_of(held), text = draft.text] { draws_ = draws, draws_text_ = text; });
        const Thumbnails made = step_thumbnails(painter, draft, *facts_of(plain, offsets), side, stale);
        if (stale) return;
        mailbox_.send([this, made] { thumbnails_ = made; });
        if (const std::optional<Cost> cost = cost_of(painter, held)) mailbox_.send([this, cost] { cost_ = cost; });
      });
}

// A tile keeps its old picture until the new one comes.
void Session::start_tiles(const Draft& draft) {
  Variants variants = choices().page();
  variants.insert(variants.begin(), choices().kept().begin(), choices().kept().end());
  std::vector<std::string> keys;
  for (const Variant& variant : variants) keys.push_back(variant.key());
  if (keys == asked_tiles_) return;
  const bool edited = std::exchange(asked_tiles_, keys).empty();
  const auto unwanted = [&](const std::string& key) { return std::find(keys.begin(), keys.end(), key) == keys.end(); };
  std::erase_if(tiles_, [&](const auto& tile) { return unwanted(tile.first); });
  std::erase_if(fresh_tiles_, unwanted);
  std::erase_if(variants, [&](const Variant& variant) { return fresh_tiles_.contains(variant.key()); });
  tiling_.replace(
      [this, draft, variants, edited, side = tile_side, round = tiles_round_](const std::atomic<bool>& stale) {
        if (edited && !wait_for_a_pause(stale)) return;
        Painter painter(core_count(), false);
        for (const Variant& variant : variants) {
          if (stale) return;
          const Thumbnail tile = variant_thumbnail(painter, {draft.path, draft.text, draft.asset, variant}, side);
          mailbox_.send([this, tile, round, key = variant.key()] {
            if (tile.image != nullptr || !broken()) tiles_[key] = tile;
            if (round == tiles_round_) fresh_tiles_.insert(key);
          });
        }
      });
}

void Session::look_at_files() {
  if (document_.reload_if_changed()) say(fmt::format("Reloaded {}, which another program changed", document_.title()));
  for (auto& [path, time] : imports_) {
    const std::filesystem::file_time_type now = time_of(path);
    if (std::exchange(time, now) != now) ++imports_changed_;
  }
}

const compiler::Compilation& Session::checked() {
  const std::pair revision(document_.revision(), imports_changed_);
  if (std::exchange(checked_revision_, revision) != revision)
    checked_ = compile(document_.path(), document_.text(), {true});
  return *checked_;
}

bool Session::attempt(const std::function<std::vector<Proposal>()>& propose) {
  try {
    if (!steps_are_current()) throw Failure("mend the text first");
    std::string complaint;
    for (const Proposal& proposal : propose()) {
      const std::string text = applied(document_.text(), proposal.edit);
      const auto trial = compile(document_.path(), text, {true});
      if (!trial->ok() && (checked().ok() || !Steps(text).parsed())) {
        if (complaint.empty()) complaint = objection_to(text, problems_of(*trial)[0]);
        continue;
      }
      document_.set_text(text);
      read_steps();
      if (proposal.focus) select(steps_->innermost_at(*proposal.focus));
      return true;
    }
    throw Failure(complaint);
  } catch (const Failure& failure) {
    say(fmt::format("Not done: {}", failure.what()), true);
    return false;
  }
}

// With the asset itself selected, a step goes on the end of its first picture.
bool Session::add(const Signature& callee, std::string_view file) {
  const bool added = attempt([&] {
    const Step* anchor = selected() != nullptr ? selected() : steps_->asset(asset_);
    if (anchor == nullptr) throw Failure("the recipe needs an asset first, such as `texture name { }`");
    if (anchor->parent == nullptr && anchor->kind != Step::Kind::Heading && steps_->asset(asset_) != nullptr)
      anchor = steps_->asset(asset_);
    std::vector<Proposal> ways;
    for (const char* output : {"/color", "/mesh"}) {
      const Step* last = anchor->is_asset() && callee.step ? steps_->find(anchor->key + output) : nullptr;
      if (last != nullptr) ways.push_back(additions(*steps_, *last, callee, file).at(0));
    }
    return ways.empty() ? additions(*steps_, *anchor, callee, file) : ways;
  });
  if (added && selected() != nullptr && selected()->binds())
    say(fmt::format("To use `{}`, choose it from the arrow beside a later step's value", selected()->title));
  return added;
}

void Session::show_seed(uint64_t seed) {
  choose([&](Choices& chosen) { chosen.show({seed, chosen.locks()}); });
}

void Session::tidy() {
  compiler::Diagnostics faults;
  const std::optional<std::string> text = compiler::format_recipe({"", document_.text()}, faults);
  text ? document_.set_text(*text) : say("Not done: mend the text first", true);
}

void Session::hold(const Held& draw) {
  Choices trial = choices();
  trial.lock(draw);
  seek(trial.shown().seed, trial.locks());
}

void Session::release() {
  choose([](Choices& chosen) { chosen.show({chosen.shown().seed}); });
}

void Session::reroll() {
  const uint64_t next = choices().shown().seed + 1;
  choices().locks().empty() ? show_seed(next) : seek(next, choices().locks());
}

void Session::seek(uint64_t first, std::vector<Held> locks) {
  dealing_.replace(
      [this, seed = first, draft = draft(), locks = std::move(locks)](const std::atomic<bool>& stale) mutable {
        deal_variants(draft, locks, seed, stale, [&](const Variant& variant) {
          mailbox_.send([this, variant, asset = draft.asset] {
            if (asset != asset_) return;
            choose([&](Choices& chosen) {
              chosen.show({variant.seed});
              for (const Held& draw : variant.held) chosen.lock(draw);
            });
          });
          return false;
        });
      });
}

// The page fills as its variants come, and is one step of the history.
void Session::deal_with(Dealer dealer) {
  dealing_.replace([this, dealer = std::move(dealer), asset = asset_, seed = choices().next_seed(),
                    deal = ++deal_](const std::atomic<bool>& stale) mutable {
    Variants page;
    dealer(seed, stale, [&](const Variant& variant) {
      page.push_back(variant);
      mailbox_.send([this, asset, page, seed, deal] {
        Choices chosen = document_.choices(asset);
        chosen.deal(page, seed);
        if (deal == deal_ && (page.size() == 1 || !document_.can_redo()))
          document_.set_choices(asset, std::move(chosen), deal);
      });
      return page.size() < kPageSize;
    });
  });
}

void Session::deal() {
  deal_with(
      [draft = draft(), locks = choices().locks()](uint64_t& seed, const std::atomic<bool>& stale, const Taker& take) {
        deal_variants(draft, locks, seed, stale, take);
      });
}

// Once for each set of locks, so that it can be undone.
void Session::hold_locks_on_page() {
  const std::vector<Held> locks = choices().locks();
  const Variant first = choices().page().at(0);
  if (std::exchange(page_locks_, locks) == locks || locks.empty() || first.bred || first.held == locks) return;
  deal_with([draft = draft(), locks, first](uint64_t& seed, const std::atomic<bool>& stale, const Taker& take) {
    deal_variants(draft, locks, seed = first.seed, stale, take);
  });
}

void Session::breed(double mutation) {
  if (choices().kept().empty()) return say("Keep the parents first", true);
  deal_with([mutation, draft = draft(), parents = choices().kept(), locks = choices().locks()](
                uint64_t& seed, const std::atomic<bool>& stale, const Taker& take) {
    breed_variants(draft, parents, mutation, seed, stale, [&](Variant child) {
      for (const Held& lock : locks)
        std::erase_if(child.held, [&](const Held& held) { return held.name == lock.name; });
      child.held.insert(child.held.end(), locks.begin(), locks.end());
      return take(child);
    });
  });
}

void Session::write(std::function<Paths()> job, std::function<void()> then) {
  say("Writing…");
  writing_.append([this, job = std::move(job), then = std::move(then)](const std::atomic<bool>& /*stale*/) {
    std::vector<std::string> names;
    for (const std::filesystem::path& path : job()) names.push_back(path.filename().string());
    mailbox_.send([this, then, names] {
      say(fmt::format("Wrote {}", fmt::join(names, ", ")));
      if (then) then();
    });
  });
}

}  // namespace leaven::editor
