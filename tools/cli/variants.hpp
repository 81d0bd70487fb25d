// Expands variants on several threads.
#pragma once

#include "formats/files/picture.hpp"
#include "tools/cli/input.hpp"

#include <functional>

namespace leaven::cli {

struct Layout {
  uint32_t channels = 4;  // or 1
  uint32_t depth = 8;
};

leaven_format format_of(Layout layout);

// With the budgets and the instruction set that the flags give.
Context make_context(const Arguments& arguments, const Pool& pool, const leaven_progress& progress = {});

// Throws if pictures of so many bytes are over --max-memory.
void require_room(const Arguments& arguments, const Job& job, uint64_t bytes);

// A context, with threads of its own for tiles.
class Expander {
 public:
  Expander(const Input& input, const Arguments& arguments, uint32_t threads);

  // A picture for each of the job's outputs. Without `layouts`, each has its own channels and the depth of --depth.
  std::vector<Picture> expand(const Job& job, const Seed& seed, const std::vector<Layout>& layouts = {});

  // Runs the recipe, and computes no pixel.
  std::vector<leaven_value> exports(const Job& job, const Seed& seed);

  void require_room(const Job& job, uint64_t bytes) const { cli::require_room(arguments_, job, bytes); }

  [[nodiscard]] Context& context() { return context_; }
  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const Pack& pack() const { return input_.pack(); }
  [[nodiscard]] const Arguments& arguments() const { return arguments_; }

  // Calls work(i) for each i below `count`, on this expander's threads. `work` must not use its context.
  void in_parallel(size_t count, const std::function<void(size_t)>& work) const;

 private:
  const Input& input_;
  const Arguments& arguments_;
  Pool pool_;
  Context context_;
};

// As --threads says, or one for each core.
uint32_t thread_count(const Arguments& arguments);

// Prints what `work` returns, in the order of the seeds. The first failure stops the rest and is thrown.
// Threads take whole seeds, and share out the tiles if there are too few of those.
void for_each_seed(const Input& input, const Arguments& arguments, Seeds& seeds,
                   const std::function<std::string(Expander&, const Seed&, uint64_t index)>& work);

}  // namespace leaven::cli
