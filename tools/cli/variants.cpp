#include "tools/cli/variants.hpp"

#include "tools/cli/progress.hpp"
#include "tools/cli/watch.hpp"
#include "tools/common/threads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <mutex>

namespace leaven::cli {
namespace {

// Runs `work` on this thread and on `threads - 1` more, and throws what any of them threw.
void on_threads(size_t threads, const std::function<void()>& work) {
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < threads; ++i) others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

// Collects results that finish in any order.
class InOrder {
 public:
  explicit InOrder(std::optional<uint64_t> total) : progress_(total) {}

  void finish(uint64_t index, std::string text) {
    const std::scoped_lock lock(mutex_);
    waiting_[index] = std::move(text);
    for (; waiting_.contains(printed_); waiting_.erase(printed_++)) {
      if (waiting_[printed_].empty()) continue;
      progress_.hide();
      print(waiting_[printed_]);
    }
    progress_.advance();
  }

  void fail(uint64_t index, std::exception_ptr failure) {
    const std::scoped_lock lock(mutex_);
    failures_.emplace(index, std::move(failure));
  }

  // Files that were finished after the failure are still announced.
  void conclude() {
    progress_.hide();
    if (failures_.empty()) return;
    for (const auto& finished : waiting_) print(finished.second);
    std::rethrow_exception(failures_.begin()->second);
  }

 private:
  std::mutex mutex_;
  Progress progress_;
  std::map<uint64_t, std::string> waiting_;
  std::map<uint64_t, std::exception_ptr> failures_;
  uint64_t printed_ = 0;
};

}  // namespace

Context make_context(const Arguments& arguments, const Pool& pool, const leaven_progress& progress) {
  leaven_error error;
  Context context({{},
                   pool.jobs(),
                   arguments.max_memory_mib << 20,
                   arguments.max_work,
                   arguments.max_steps,
                   arguments.simd,
                   progress},
                  &error);
  if (!context) throw Failure(error.message);
  return context;
}

leaven_format format_of(Layout layout) {
  const bool grey = layout.channels == 1;
  if (layout.depth == 8) return grey ? LEAVEN_FORMAT_GREY8 : LEAVEN_FORMAT_RGBA8;
  if (layout.depth == 16) return grey ? LEAVEN_FORMAT_GREY16 : LEAVEN_FORMAT_RGBA16;
  return grey ? LEAVEN_FORMAT_GREY_FLOAT : LEAVEN_FORMAT_RGBA_FLOAT;
}

Expander::Expander(const Input& input, const Arguments& arguments, uint32_t threads)
    : input_(input), arguments_(arguments), pool_(threads), context_(make_context(arguments, pool_)) {}

void require_room(const Arguments& arguments, const Job& job, uint64_t bytes) {
  if (bytes <= arguments.max_memory_mib << 20) return;
  throw Failure(fmt::format("the pictures of `{}` are over the memory budget of {} MiB; --max-memory raises it",
                            job.name, arguments.max_memory_mib));
}

std::vector<Picture> Expander::expand(const Job& job, const Seed& seed, const std::vector<Layout>& layouts) {
  std::vector<Picture> pictures;
  std::vector<leaven_target> targets;
  uint64_t bytes = 0;
  for (const uint32_t output : job.outputs) {
    const Layout layout = layouts.empty() ? Layout{pack().output(job.asset, output).channels, arguments_.depth}
                                          : layouts[pictures.size()];
    const leaven_format format = format_of(layout);
    bytes += uint64_t{job.width} * job.height * leaven_pixel_bytes(format);
    require_room(job, bytes);
    pictures.emplace_back(job.width, job.height, layout.channels, layout.depth);
    targets.push_back({output, format, pictures.back().pixels.get()});
  }
  leaven_request request = job.request(seed.of(job.asset));
  request.targets = targets.data();
  request.target_count = static_cast<uint32_t>(targets.size());
  leaven_error error;
  if (context_.expand(input_.pack(), request, &error) != LEAVEN_OK) throw Reported(input_.describe(error, job, seed));
  return pictures;
}

std::vector<leaven_value> Expander::exports(const Job& job, const Seed& seed) {
  std::vector<leaven_value> values(pack().asset(job.asset).export_count);
  leaven_request request = job.request(seed.of(job.asset));
  request.exports = values.data();
  leaven_error error;
  if (context_.expand(pack(), request, &error) != LEAVEN_OK) throw Reported(input_.describe(error, job, seed));
  return values;
}

void Expander::in_parallel(size_t count, const std::function<void(size_t)>& work) const {
  run_on(pool_.jobs(), count, [&](size_t index, size_t /*worker*/) { work(index); });
}

uint32_t thread_count(const Arguments& arguments) { return arguments.threads != 0 ? arguments.threads : core_count(); }

void for_each_seed(const Input& input, const Arguments& arguments, Seeds& seeds,
                   const std::function<std::string(Expander&, const Seed&, uint64_t index)>& work) {
  const uint32_t threads = thread_count(arguments);
  const auto workers = static_cast<uint32_t>(std::clamp<uint64_t>(seeds.count().value_or(threads), 1, threads));
  InOrder results(seeds.count());
  std::mutex seeds_mutex;
  uint64_t taken = 0;
  on_threads(workers, [&] {
    uint64_t index = 0;
    const auto take = [&] {
      const std::scoped_lock lock(seeds_mutex);
      index = taken++;
      stop_if_interrupted();
      return seeds.next();
    };
    try {
      Expander expander(input, arguments, threads / workers);
      while (const std::optional<Seed> seed = take()) results.finish(index, work(expander, *seed, index));
    } catch (...) {
      seeds.stop();
      results.fail(index, std::current_exception());
    }
  });
  results.conclude();
}

}  // namespace leaven::cli
