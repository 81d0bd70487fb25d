// Checks requests and hands them to the VM.
#include "runtime/internal.hpp"
#include "vm/kernels/kernels.hpp"

namespace leaven::runtime {
namespace {

using vm::digits;
using vm::Status;
using vm::word;

constexpr uint32_t kMaxWorkers = 256;

// Formats run through RGBA, RGB and grey for each type of sample.
constexpr uint32_t kLayouts = 3;
constexpr uint8_t kChannels[kLayouts] = {4, 3, 1};

bool resolve_size(const leaven_pack* pack, leaven_request& request, vm::Error& error) {
  const leaven_asset_info asset = leaven_asset(pack, request.asset);
  if (asset.name == nullptr) return error.fail(Status::BadArgument, "the pack has no such asset");
  const auto scaled = [](uint64_t side, uint64_t to, uint64_t from) {
    const uint64_t rounded = (2 * side * to + from) / (2 * from);
    return static_cast<uint32_t>(rounded < 1 ? 1 : (rounded > UINT32_MAX ? UINT32_MAX : rounded));
  };
  if (request.width == 0)
    request.width = request.height == 0 ? asset.width : scaled(asset.width, request.height, asset.height);
  if (request.height == 0) request.height = scaled(asset.height, request.width, asset.width);
  return (request.width <= kMaxSide && request.height <= kMaxSide) ||
         error.fail(Status::BadArgument, "%x% is over the limit of % pixels a side", digits(request.width),
                    digits(request.height), digits(kMaxSide));
}

// A machine, and room for a request in the VM's terms.
class Worker {
 public:
  explicit Worker(const vm::Allocator& allocator)
      : machine_(allocator), settings_(machine_.heap()), targets_(machine_.heap()) {}

  vm::Machine& machine() { return machine_; }
  vm::Error& error() { return machine_.heap().error; }

  void expand(const leaven_pack* pack, leaven_request request, const vm::Options& options) {
    error() = {};
    if (!resolve_size(pack, request, error()) || !take_settings(*pack, request) || !take_targets(*pack, request))
      return;
    const vm::Variant variant = {pack->program.assets()[request.asset], request.seed, settings_.begin(),
                                 settings_.size()};
    machine_.expand(pack->program, variant, request.width, request.height, targets_.begin(), targets_.size(), options);
  }

 private:
  bool take_settings(const leaven_pack& pack, const leaven_request& request) {
    settings_.truncate(0);
    const char* asset = leaven_asset(&pack, request.asset).name;
    for (uint32_t i = 0; i < request.setting_count; ++i) {
      const char* name = request.settings == nullptr ? nullptr : request.settings[i].name;
      if (name == nullptr) return error().fail(Status::BadArgument, "setting % has no name", digits(i));
      const uint32_t index = leaven_find_param(&pack, request.asset, name);
      if (index == LEAVEN_NOT_FOUND) {
        return error().fail(Status::BadArgument, "`%` has no param `%`", word(asset), word(name));
      }
      const leaven_param_info param = leaven_param(&pack, request.asset, index);
      vm::Setting setting = {pack.program.param(*pack.asset(request.asset), index)};
      for (uint32_t c = 0; c < param.channels; ++c) {
        setting.value[c] = request.settings[i].value[c];
        const bool allowed = setting.value[c] >= param.low && setting.value[c] <= param.high;
        if (!allowed) return error().fail(Status::BadArgument, "the value for `%` is outside its limits", word(name));
      }
      if (!settings_.push(setting)) return false;
    }
    return true;
  }

  bool take_targets(const leaven_pack& pack, const leaven_request& request) {
    targets_.truncate(0);
    for (uint32_t i = 0; i < request.target_count; ++i) {
      const auto refuse = [&](const char* fault) {
        return error().fail(Status::BadArgument, "target % has %", digits(i), word(fault));
      };
      if (request.targets == nullptr || request.targets[i].pixels == nullptr) return refuse("no pixels");
      const leaven_target& target = request.targets[i];
      const size_t row_bytes = leaven_pixel_bytes(target.format) * request.width;
      if (target.output >= pack.asset(request.asset)->output_count) return refuse("an output that the asset lacks");
      if (row_bytes == 0) return refuse("an unknown format");
      if (target.stride != 0 && target.stride < row_bytes) return refuse("a stride shorter than a row");
      const vm::Target layout = {static_cast<uint8_t*>(target.pixels), target.stride == 0 ? row_bytes : target.stride,
                                 static_cast<vm::SampleType>(target.format / kLayouts),
                                 kChannels[target.format % kLayouts]};
      if (!targets_.push({target.output, layout})) return false;
    }
    return true;
  }

  vm::Machine machine_;
  vm::Array<vm::Setting> settings_;
  vm::Array<vm::OutputTarget> targets_;
};

}  // namespace
}  // namespace leaven::runtime

using namespace leaven;
using namespace leaven::runtime;

struct leaven_context {
  explicit leaven_context(const vm::Allocator& allocator) : heap{allocator, {}}, workers(heap) {}
  leaven_context(const leaven_context&) = delete;
  leaven_context& operator=(const leaven_context&) = delete;
  ~leaven_context() {
    for (Worker* worker : workers) {
      if (worker != nullptr) destroy(worker, heap.allocator);
    }
  }

  vm::Heap heap;
  vm::Options options;
  vm::Array<Worker*> workers;
};

namespace leaven::runtime {
namespace {

bool configure(leaven_context& context, const leaven_options& given) {
  vm::Options& options = context.options;
  if (given.jobs.run != nullptr && given.jobs.workers > 1) {
    options.jobs = {given.jobs.run, given.jobs.user,
                    given.jobs.workers < kMaxWorkers ? given.jobs.workers : kMaxWorkers};
  }
  if (given.max_memory != 0) options.budget.memory = given.max_memory;
  if (given.max_work != 0) options.budget.work = given.max_work;
  if (given.max_steps != 0) options.budget.steps = given.max_steps;
  options.simd = vm::best_simd();
  if (given.simd != LEAVEN_SIMD_BEST) {
    const uint32_t asked = static_cast<uint32_t>(given.simd) - LEAVEN_SIMD_NONE;
    if (asked > static_cast<uint32_t>(options.simd)) {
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

leaven_status refuse(const char* message, leaven_error* to) {
  vm::Error error;
  error.fail(Status::BadArgument, message);
  return report(error, to);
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
  const leaven_status status = report(worker.error(), many.errors == nullptr ? nullptr : many.errors + index);
  const uint64_t failure = uint64_t{index} << 8 | status;
  if (status != LEAVEN_OK && failure < many.first_failure[worker_index]) many.first_failure[worker_index] = failure;
}

}  // namespace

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

size_t leaven_pixel_bytes(leaven_format format) {
  const auto index = static_cast<uint32_t>(format);
  return index > LEAVEN_GREY_FLOAT ? 0 : size_t{kChannels[index % kLayouts]} << (index / kLayouts);
}

leaven_status leaven_resolve_size(const leaven_pack* pack, leaven_request* request, leaven_error* error) {
  if (request == nullptr) return refuse("the request is null", error);
  vm::Error found;
  resolve_size(pack, *request, found);
  return report(found, error);
}

leaven_status leaven_expand(leaven_context* context, const leaven_pack* pack, const leaven_request* request,
                            leaven_error* error) {
  if (context == nullptr || request == nullptr) return refuse("the context or the request is null", error);
  context->workers[0]->expand(pack, *request, context->options);
  return report(context->workers[0]->error(), error);
}

leaven_status leaven_expand_many(leaven_context* context, const leaven_pack* pack, const leaven_request* requests,
                                 uint32_t count, leaven_error* errors) {
  if (count == 0) return LEAVEN_OK;
  if (context == nullptr || requests == nullptr) return refuse("the context or the requests are null", errors);
  constexpr uint64_t kNoFailure = ~uint64_t{0xFF};
  Many many = {context, pack, requests, errors, context->options, {}};
  for (uint64_t& failure : many.first_failure) failure = kNoFailure;

  // Whole variants share nothing, so they go first. The few left over would leave workers idle, so they go by tiles.
  const vm::Jobs jobs = context->options.jobs;
  const uint32_t whole = count - count % jobs.workers;
  many.options.jobs = {};
  vm::for_each_item(jobs, jobs.workers, whole, expand_one_of, &many);
  many.options.jobs = jobs;
  for (uint32_t index = whole; index < count; ++index) expand_one_of(&many, 0, index);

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
