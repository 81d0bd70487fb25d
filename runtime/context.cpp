// Contexts, which hand requests to their workers.
#include "runtime/worker.hpp"
#include "vm/kernels/kernels.hpp"

using namespace leaven;
using namespace leaven::runtime;

namespace leaven::runtime {
namespace {

using vm::Status;

constexpr uint32_t kMaxWorkers = 256;

bool configure(leaven_context& context, const leaven_options& given) {
  if (!check_extension(given.extension, context.heap.error)) return false;
  vm::Options& options = context.options;
  if (given.jobs.run != nullptr && given.jobs.workers > 1) {
    options.jobs = {given.jobs.run, given.jobs.user,
                    given.jobs.workers < kMaxWorkers ? given.jobs.workers : kMaxWorkers};
  }
  context.progress.report = given.progress.report;
  context.progress.user = given.progress.user;
  options.progress = &context.progress;
  if (given.max_memory != 0) options.budget.memory = given.max_memory;
  if (given.max_work != 0) options.budget.work = given.max_work;
  if (given.max_steps != 0) options.budget.steps = given.max_steps;
  options.simd = vm::best_simd();
  if (given.simd != LEAVEN_SIMD_BEST) {
    const uint32_t asked = static_cast<uint32_t>(given.simd) - LEAVEN_SIMD_NONE;
    if (asked > static_cast<uint32_t>(options.simd) || vm::kSimdCount == 1) {
      return context.heap.error.fail(Status::Unsupported,
                                     "this processor or build lacks the instruction set asked for");
    }
    options.simd = static_cast<vm::Simd>(asked);
  }
  if (!context.workers.assign(options.jobs.workers, nullptr)) return false;
  for (Worker*& worker : context.workers) {
    void* block = context.heap.allocate(sizeof(Worker));
    if (block == nullptr) return false;
    worker = new (block) Worker(context.heap.allocator);
  }
  return true;
}

struct Many {
  leaven_context* context;
  const leaven_pack* pack;
  const leaven_request* requests;
  leaven_error* errors;
  vm::Options options;
  uint64_t first_failure[kMaxWorkers];  // for each worker: the request's index, and below it its status
};

void expand_one_of(void* data, uint32_t worker_index, uint32_t index) {
  Many& many = *static_cast<Many*>(data);
  Worker& worker = *many.context->workers[worker_index];
  worker.expand(many.pack, many.requests[index], many.options);
  many.context->progress.count_one();
  const leaven_status status = report(worker.error(), many.errors == nullptr ? nullptr : many.errors + index);
  const uint64_t failure = uint64_t{index} << 8 | status;
  if (status != LEAVEN_OK && failure < many.first_failure[worker_index]) many.first_failure[worker_index] = failure;
}

leaven_status expand_at(vm::Pace pace, leaven_context* context, const leaven_pack* pack, const leaven_request* request,
                        leaven_error* error) {
  if (context == nullptr || request == nullptr) return refuse("the context or the request is null", error);
  vm::Options options = context->options;
  options.pace = pace;
  Worker& worker = *context->workers[0];
  worker.machine().workshop().renderer.abandon();
  worker.expand(pack, *request, options);
  return report(worker.error(), error);
}

}  // namespace

leaven_status refuse(const char* message, leaven_error* to) {
  vm::Error error;
  error.fail(Status::BadArgument, message);
  return report(error, to);
}

bool check_extension(const void* extension, vm::Error& error) {
  return extension == nullptr ||
         error.fail(Status::Unsupported, "`extension` is not null: zero the struct first, or use a newer Leaven");
}

vm::Options& options_of(leaven_context* context) { return context->options; }
const vm::Plan& last_plan(leaven_context* context) { return context->workers[0]->machine().plan(); }

}  // namespace leaven::runtime

leaven_context* leaven_context_create(const leaven_options* options, leaven_error* error) {
  const leaven_options given = options == nullptr ? leaven_options{} : *options;
  auto* context = create<leaven_context>(allocator_or_default(&given.allocator), error);
  if (context == nullptr || configure(*context, given)) return context;
  report(context->heap.error, error);
  leaven_context_destroy(context);
  return nullptr;
}

void leaven_context_destroy(leaven_context* context) {
  if (context != nullptr) destroy(context, context->heap.allocator);
}

leaven_status leaven_resolve_size(const leaven_pack* pack, leaven_request* request, leaven_error* error) {
  if (request == nullptr) return refuse("the request is null", error);
  vm::Error found;
  resolve_size(pack, *request, found);
  return report(found, error);
}

leaven_status leaven_expand(leaven_context* context, const leaven_pack* pack, const leaven_request* request,
                            leaven_error* error) {
  return expand_at(vm::Pace::Whole, context, pack, request, error);
}

leaven_status leaven_expand_begin(leaven_context* context, const leaven_pack* pack, const leaven_request* request,
                                  leaven_error* error) {
  return expand_at(vm::Pace::Sliced, context, pack, request, error);
}

leaven_status leaven_expand_resume(leaven_context* context, float* done, leaven_error* error) {
  if (context == nullptr || done == nullptr) return refuse("the context or `done` is null", error);
  vm::Workshop& workshop = context->workers[0]->machine().workshop();
  if (!workshop.renderer.resumable()) return refuse("nothing has been begun, or other work has abandoned it", error);
  workshop.heap.error = {};
  *done = workshop.renderer.resume(workshop.options);
  return report(workshop.heap.error, error);
}

leaven_status leaven_expand_many(leaven_context* context, const leaven_pack* pack, const leaven_request* requests,
                                 uint32_t request_count, leaven_error* errors) {
  if (request_count == 0) return LEAVEN_OK;
  if (context == nullptr || requests == nullptr) return refuse("the context or the requests are null", errors);
  constexpr uint64_t kNoFailure = ~uint64_t{0xFF};
  Many many = {context, pack, requests, errors, context->options, {}};
  for (uint64_t& failure : many.first_failure) failure = kNoFailure;
  const vm::Progress::Tally tally(context->progress, request_count);

  // Whole variants share nothing, so they go first. The few left over would leave workers idle, so they go by tiles.
  const vm::Jobs jobs = context->options.jobs;
  const uint32_t whole = request_count - request_count % jobs.workers;
  many.options.jobs = {};
  vm::for_each_item(jobs, jobs.workers, whole, expand_one_of, &many);
  many.options.jobs = jobs;
  for (uint32_t index = whole; index < request_count; ++index) expand_one_of(&many, 0, index);

  uint64_t first = kNoFailure;
  for (const uint64_t failure : many.first_failure) first = failure < first ? failure : first;
  return static_cast<leaven_status>(first & 0xFF);
}

leaven_status leaven_param_default(leaven_context* context, const leaven_pack* pack, uint32_t asset, uint32_t param,
                                   uint64_t seed, float value[4], leaven_error* error) {
  if (context == nullptr || value == nullptr) return refuse("the context or the value is null", error);
  if (leaven_param(pack, asset, param).name == nullptr) return refuse("the pack has no such asset or param", error);
  Worker& worker = *context->workers[0];
  const vm::Program& program = pack->program;
  worker.machine().param_value(program, {program.assets()[asset], seed}, program.param(*pack->asset(asset), param),
                               value);
  return report(worker.error(), error);
}
