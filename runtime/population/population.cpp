// Finds the seeds of a population's members.
//
// Member k is the first of its own run of candidates that fits in with members 0 to k - 1. Workers judge the next few
// members at once, against those found so far. More members can only rule out more, so a candidate that they reject
// stays rejected, and one that they pass is judged again, in order, against those that have joined since.
#include "formats/hash.hpp"
#include "runtime/population/excerpt.hpp"
#include "runtime/population/glance.hpp"
#include "runtime/worker.hpp"

#include <algorithm>

namespace leaven::runtime {
namespace {

using vm::digits;
using vm::kNone;
using vm::Status;
using vm::word;

constexpr uint32_t kDefaultAttempts = 500;
constexpr uint32_t kMembersToRecover = 25;
constexpr uint32_t kCandidatesForWorker = 4;
constexpr uint32_t kAttemptsInRound = 4;  // so that no worker waits long for another
constexpr uint32_t kAttemptsAhead = 64;   // at a member that may never be reached
constexpr uint32_t kCanvasBytes = 4 * 4 * kGlancePixels;

// This is part of the format.
uint64_t seed_of(uint64_t seed, uint64_t member, uint32_t attempt) {
  return member == 0 && attempt == 0 ? seed : combine(combine(combine_name(seed, "member"), member), attempt);
}

struct Quota {
  uint32_t export_index;
  uint32_t share;  // of kWholeShare
  uint64_t met;    // by the members so far
};

// How the search for one member stands.
struct Candidate {
  uint32_t attempt = 0;
  bool drawn = false;
  uint32_t compared = 0;    // it looks unlike this many members
  uint64_t quotas_met = 0;  // a bit for each
  vm::Error error;
  Glance glance;
};

static_assert(kMaxExports <= 64);

}  // namespace

class Census {
 public:
  explicit Census(const vm::Allocator& allocator)
      : heap_{allocator, {}},
        settings_(heap_),
        quotas_(heap_),
        excerpt_(heap_),
        candidates_(heap_),
        canvases_(heap_),
        lineup_(heap_) {}

  vm::Heap& heap() { return heap_; }

  bool prepare(leaven_context& context, const leaven_pack& pack, const leaven_population_request& request) {
    if (!check_extension(request.extension, heap_.error)) return false;
    context_ = &context;
    pack_ = &pack;
    request_ = request;
    if (request.max_attempts == 0) request_.max_attempts = kDefaultAttempts;
    patience_ = request_.max_attempts;
    asset_ = leaven_asset(&pack, request.asset);
    if (asset_.name == nullptr) return heap_.error.fail(Status::BadArgument, "the pack has no such asset");
    const bool sensible = request.distinct >= 0 && request.distinct <= kUncovered;
    if (!sensible) return heap_.error.fail(Status::BadArgument, "`distinct` must be from 0 to 50");
    if (!copy_settings() || !list_quotas()) return false;
    if (!distinct() && quotas_.size() == 0) return true;
    if (!distinct() && !excerpt_for_quotas(heap_, pack.program, *pack.asset(request.asset), excerpt_)) return false;
    const uint32_t workers = context.options.jobs.workers;
    return candidates_.assign(workers == 1 ? 1 : kCandidatesForWorker * workers, {}) &&
           canvases_.assign(distinct() ? workers * kCanvasBytes : 0, 0);
  }

  uint32_t next(uint64_t* seeds, uint32_t count) {
    heap_.error = {};
    const vm::Progress::Tally tally(context_->progress, count);
    for (uint32_t given = 0; given < count; ++given, ++found_, context_->progress.count_one()) {
      if (candidates_.size() == 0) {
        seeds[given] = seed_of(request_.seed, found_, 0);
      } else if (!find_member(count - given, seeds[given])) {
        return given;
      }
    }
    return count;
  }

 private:
  [[nodiscard]] bool distinct() const { return request_.distinct > 0; }

  // Look-alikes grow commoner with each member, so the tail of a search could take far longer than all before it.
  // Refusals therefore use up a store of patience, and a member found wins back only this much of it.
  [[nodiscard]] uint32_t recovery() const {
    return distinct() ? (request_.max_attempts - 1) / kMembersToRecover + 1 : request_.max_attempts;
  }

  [[nodiscard]] Candidate& candidate_for(uint64_t member) const {
    return candidates_[static_cast<uint32_t>(member % candidates_.size())];
  }

  bool copy_settings() {
    Worker& worker = *context_->workers[0];
    worker.error() = {};
    if (!worker.take_settings(*pack_,
                              {request_.asset, 0, 0, 0, nullptr, 0, request_.settings, request_.setting_count})) {
      heap_.error = worker.error();
      return false;
    }
    for (uint32_t i = 0; i < request_.setting_count; ++i) {
      leaven_setting setting = request_.settings[i];
      setting.name = leaven_param(pack_, request_.asset, leaven_find_param(pack_, request_.asset, setting.name)).name;
      if (!settings_.push(setting)) return false;
    }
    return true;
  }

  bool list_quotas() {
    const vm::StandardFloats floats;
    for (uint32_t i = 0; i < asset_.export_count; ++i) {
      const leaven_export_info info = leaven_export(pack_, request_.asset, i);
      const auto share = static_cast<uint32_t>(info.share * float{kWholeShare} + 0.5F);
      if (info.kind == LEAVEN_EXPORT_QUOTA && share < kWholeShare && !quotas_.push({i, share, 0})) return false;
    }
    return true;
  }

  // `wanted` counts this member too.
  bool find_member(uint32_t wanted, uint64_t& seed) {
    Candidate& candidate = candidate_for(found_);
    while (!passes(candidate, found_) && !candidate.error.failed() && candidate.attempt < patience_) {
      const auto work = [](void* data, uint32_t worker, uint32_t ahead) {
        static_cast<Census*>(data)->search(worker, ahead);
      };
      const vm::Jobs& jobs = context_->options.jobs;
      vm::for_each_item(jobs, jobs.workers, std::min(wanted, candidates_.size()), work, this);
    }
    seed = seed_of(request_.seed, found_, std::min(candidate.attempt, patience_ - 1));
    if (candidate.drawn) return admit(candidate);
    if (!candidate.error.failed()) return give_up(candidate);
    heap_.error = std::exchange(candidate.error, {});  // so that a later call may try again
    return false;
  }

  // Runs on any worker, and changes only its own candidate.
  void search(uint32_t worker, uint32_t ahead) const {
    const uint64_t member = found_ + ahead;
    Candidate& candidate = candidate_for(member);
    const uint32_t most = ahead == 0 ? patience_ : std::min(recovery(), kAttemptsAhead);  // each will have that many
    for (uint32_t tries = 0; !passes(candidate, member); ++tries) {
      if (tries == kAttemptsInRound || candidate.attempt >= most || candidate.error.failed()) return;
      draw(worker, candidate, member);
    }
  }

  void draw(uint32_t worker_index, Candidate& candidate, uint64_t member) const {
    const Glance::Size size = Glance::drawn_size(asset_);
    uint8_t* canvas = distinct() ? &canvases_[worker_index * kCanvasBytes] : nullptr;
    const leaven_target target = {main_output(*pack_, request_.asset), LEAVEN_FORMAT_RGBA8, canvas};
    leaven_value values[kMaxExports];
    const leaven_request request = {.asset = request_.asset,
                                    .seed = seed_of(request_.seed, member, candidate.attempt),
                                    .width = size.width,
                                    .height = size.height,
                                    .targets = &target,
                                    .target_count = distinct() ? 1U : 0U,
                                    .settings = settings_.begin(),
                                    .setting_count = settings_.size(),
                                    .exports = values};
    vm::Options options = context_->options;
    options.jobs = {};
    Worker& worker = *context_->workers[worker_index];
    worker.machine().set_excerpt(distinct() ? nullptr : excerpt_.begin());
    worker.expand(pack_, request, options);
    worker.machine().set_excerpt(nullptr);
    candidate.error = worker.error();
    if (candidate.error.failed()) return;
    candidate.drawn = true;
    candidate.compared = 0;
    candidate.quotas_met = 0;
    for (uint32_t i = 0; i < quotas_.size(); ++i) {
      if (values[quotas_[i].export_index].value[0] != 0) candidate.quotas_met |= uint64_t{1} << i;
    }
    if (distinct()) candidate.glance.take(canvas, size);
  }

  // A quota with no room for this candidate, or null. One more is over ceil(share * n) if `met` has reached share * n.
  [[nodiscard]] const Quota* full_quota(const Candidate& candidate, uint64_t member) const {
    for (uint32_t i = 0; i < quotas_.size(); ++i) {
      const Quota& quota = quotas_[i];
      if ((candidate.quotas_met >> i & 1) != 0 && quota.met * kWholeShare >= quota.share * (member + 1)) return &quota;
    }
    return nullptr;
  }

  // Whether it is drawn and fits in with the members so far. One that does not fit makes way for the next attempt.
  bool passes(Candidate& candidate, uint64_t member) const {
    if (!candidate.drawn) return false;
    candidate.drawn = full_quota(candidate, member) == nullptr &&
                      lineup_.find(candidate.glance, request_.distinct, candidate.compared).index == kNone;
    candidate.compared = lineup_.size();
    if (!candidate.drawn) ++candidate.attempt;
    return candidate.drawn;
  }

  bool admit(Candidate& candidate) {
    const uint64_t budget = context_->options.budget.memory;
    if (distinct() && lineup_.bytes() + sizeof(Glance) > budget) {
      return heap_.error.fail(Status::OverMemoryBudget, "telling % members apart needs more than the budget of % bytes",
                              digits(found_ + 1), digits(budget));
    }
    if (distinct() && !lineup_.add(candidate.glance)) return false;
    for (uint32_t i = 0; i < quotas_.size(); ++i) quotas_[i].met += candidate.quotas_met >> i & 1;
    patience_ = std::min(patience_ - candidate.attempt, request_.max_attempts - recovery()) + recovery();
    candidate.attempt = 0;
    candidate.drawn = false;
    return true;
  }

  bool give_up(const Candidate& last) {
    const Quota* quota = full_quota(last, found_);
    return heap_.error.fail(
        Status::Exhausted,
        quota == nullptr ? "found only %; % attempts at one more failed, the last by looking like an earlier member"
                         : "found only %; % attempts at one more failed, the last by going over the quota `%`",
        digits(found_), digits(patience_),
        word(quota == nullptr ? "" : leaven_export(pack_, request_.asset, quota->export_index).name));
  }

  vm::Heap heap_;
  leaven_context* context_ = nullptr;
  const leaven_pack* pack_ = nullptr;
  leaven_population_request request_ = {};
  leaven_asset_info asset_ = {};
  vm::Array<leaven_setting> settings_;
  vm::Array<Quota> quotas_;
  vm::Array<uint8_t> excerpt_;       // all that need run, unless there are pictures to compare
  vm::Array<Candidate> candidates_;  // a ring of the next members; empty if any seed will do
  vm::Array<uint8_t> canvases_;      // one for each worker
  Lineup lineup_;
  uint64_t found_ = 0;
  uint32_t patience_ = 0;  // the attempts that the next member may take
};

}  // namespace leaven::runtime

using namespace leaven;
using namespace leaven::runtime;

struct leaven_population : Census {
  using Census::Census;
};

leaven_population* leaven_population_create(leaven_context* context, const leaven_pack* pack,
                                            const leaven_population_request* request, leaven_error* error) {
  if (context == nullptr || pack == nullptr || request == nullptr) {
    refuse("the context, the pack or the request is null", error);
    return nullptr;
  }
  auto* population = create<leaven_population>(context->heap.allocator, error);
  if (population == nullptr || population->prepare(*context, *pack, *request)) return population;
  report(population->heap().error, error);
  leaven_population_destroy(population);
  return nullptr;
}

void leaven_population_destroy(leaven_population* population) {
  if (population != nullptr) destroy(population, population->heap().allocator);
}

uint32_t leaven_population_next(leaven_population* population, uint64_t* seeds, uint32_t count, leaven_error* error) {
  if (population == nullptr || (seeds == nullptr && count != 0)) {
    refuse("the population or the seeds are null", error);
    return 0;
  }
  const uint32_t found = population->next(seeds, count);
  report(population->heap().error, error);
  return found;
}
