#include "tools/cli/members.hpp"

#include "tools/cli/progress.hpp"
#include "tools/cli/variants.hpp"
#include "tools/cli/watch.hpp"

#include <fmt/core.h>

namespace leaven::cli {
namespace {

// Between these the progress bar moves and Ctrl-C is heard.
constexpr size_t kMembersAtOnce = 256;

[[noreturn]] void refuse_shortfall(const Expander& expander, const Job& job, const Seed& seed, size_t found,
                                   std::string_view cause) {
  const PopulationArguments& asked = expander.arguments().population;
  throw Failure(fmt::format(
      "`{}`, seed {}: found only {} of {} {}members{}. Vary the recipe more, ask for fewer{} or allow more --attempts",
      job.name, seed.text(), found, asked.count, asked.distinct ? "distinct " : "", cause.substr(cause.find(';')),
      asked.distinct ? ", lower --min-distance" : ""));
}

std::vector<uint64_t> find_members(Expander& expander, const Job& job, const Seed& seed) {
  const PopulationArguments& asked = expander.arguments().population;
  leaven_error error;
  Population population(expander.context(), expander.pack(),
                        {job.asset, seed.bits, job.settings.data(), static_cast<uint32_t>(job.settings.size()),
                         asked.distinct ? asked.min_distance : 0, asked.attempts},
                        &error);
  if (!population) throw Failure(error.message);
  std::vector<uint64_t> members(asked.count);
  Progress progress(asked.count);
  for (size_t found = 0; found < members.size();) {
    stop_if_interrupted();
    const auto room = std::span(members).subspan(found, std::min(kMembersAtOnce, members.size() - found));
    for (size_t more = population.next(room, &error).size(); more > 0; --more, ++found) progress.advance();
    if (error.status == LEAVEN_EXHAUSTED) refuse_shortfall(expander, job, seed, found, error.message);
    if (error.status != LEAVEN_OK) {
      const Seed failed = {seed.bits, seed.negative, std::make_shared<const Roster>(Roster{{job.asset, members}}),
                           static_cast<uint32_t>(found)};
      throw Reported(expander.input().describe(error, job.at({}, 0), failed));
    }
  }
  return members;
}

}  // namespace

void populate(Seeds& seeds, const Input& input, const Arguments& arguments, std::vector<Job> jobs) {
  if (arguments.population.count == 0) return;
  for (const Job& job : jobs) {
    if (arguments.population.distinct && input.pack().asset(job.asset).kind == LEAVEN_ASSET_CROWD)
      throw Failure(fmt::format("`{}` is a crowd, and --distinct would compare only its ground", job.name));
  }
  seeds.populate(arguments.population.count, [&input, &arguments, all = std::move(jobs)](const Seed& seed) {
    Expander expander(input, arguments, thread_count(arguments));
    Roster roster;
    for (const Job& job : all) roster[job.asset] = find_members(expander, job, seed);
    return roster;
  });
}

}  // namespace leaven::cli
