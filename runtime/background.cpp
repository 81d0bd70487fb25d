// Runs the caller's loading on a thread of its own, and keeps its progress where any other can read it.
#include "runtime/worker.hpp"

#include <pthread.h>

using namespace leaven;

struct leaven_background {
  explicit leaven_background(const vm::Allocator& /*allocator*/) {}

  leaven_context* context = nullptr;
  void (*work)(leaven_background* self, void* user) = nullptr;
  void* user = nullptr;
  leaven_progress own_progress = {};  // the context's, which still hears of each call
  pthread_t thread = {};
  float from = 0;
  float to = 1;
  std::atomic<float> done = 0;
  std::atomic<bool> cancelled = false;
};

namespace {

void raise_progress(leaven_background& background, float share_of_stage) {
  constexpr float kNearlyDone = 0.999F;
  const float share = background.from + share_of_stage * (background.to - background.from);
  const float done = share < kNearlyDone ? share : kNearlyDone;
  for (float seen = background.done; seen < done && !background.done.compare_exchange_weak(seen, done);) {
  }
}

int hear_progress(void* user, float done) {
  leaven_background& background = *static_cast<leaven_background*>(user);
  raise_progress(background, done);
  const leaven_progress& own = background.own_progress;
  return background.cancelled || (own.report != nullptr && own.report(own.user, done) != 0) ? 1 : 0;
}

void* run_in_background(void* user) {
  leaven_background& background = *static_cast<leaven_background*>(user);
  vm::Progress& progress = background.context->progress;
  background.own_progress = {std::exchange(progress.report, hear_progress), std::exchange(progress.user, user)};
  background.work(&background, background.user);
  progress.report = background.own_progress.report;
  progress.user = background.own_progress.user;
  background.done = 1;
  return nullptr;
}

}  // namespace

leaven_background* leaven_background_start(leaven_context* context, void (*work)(leaven_background* self, void* user),
                                           void* user, leaven_error* error) {
  if (context == nullptr || work == nullptr) {
    runtime::refuse("the context or the work is null", error);
    return nullptr;
  }
  auto* background = runtime::create<leaven_background>(context->heap.allocator, error);
  if (background == nullptr) return nullptr;
  background->context = context;
  background->work = work;
  background->user = user;

  // Some systems give a thread less than a context needs.
  constexpr size_t kStackBytes = 2 << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const bool started = pthread_create(&background->thread, &attributes, run_in_background, background) == 0;
  pthread_attr_destroy(&attributes);
  if (started) return background;
  runtime::destroy(background, context->heap.allocator);
  vm::Error failure;
  failure.fail(vm::Status::OutOfMemory, "the system could not start a thread");
  runtime::report(failure, error);
  return nullptr;
}

void leaven_background_stage(leaven_background* background, float from, float to) {
  if (background == nullptr) return;
  background->from = from;
  background->to = to;
  raise_progress(*background, 0);
}

float leaven_background_progress(const leaven_background* background) {
  return background == nullptr ? 1 : background->done.load();
}

void leaven_background_cancel(leaven_background* background) {
  if (background != nullptr) background->cancelled = true;
}

void leaven_background_finish(leaven_background* background) {
  if (background == nullptr) return;
  pthread_join(background->thread, nullptr);
  runtime::destroy(background, background->context->heap.allocator);
}
