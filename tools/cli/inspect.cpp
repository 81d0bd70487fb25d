#include "compiler/disassembler.hpp"
#include "formats/container.hpp"
#include "runtime/internal.hpp"
#include "tools/cli/frames.hpp"
#include "tools/cli/playback.hpp"
#include "tools/cli/variants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <unordered_map>

namespace leaven::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kShownText = 90;
constexpr int kTimedRuns = 3;

double milliseconds(Clock::duration time) { return std::chrono::duration<double, std::milli>(time).count(); }

std::string where(const compiler::Span& span) {
  std::string_view text = span.source->line(span.line());
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  size_t shown = std::min(text.size(), kShownText);
  while (shown < text.size() && compiler::is_utf8_continuation(text[shown])) ++shown;
  const std::string place =
      fmt::format("{}:{}", std::filesystem::path(span.source->name()).filename().string(), span.line());
  return fmt::format("{:<20} {}{}", place, text.substr(0, shown), shown < text.size() ? "..." : "");
}

std::string kind_of_export(const Pack& pack, uint32_t asset, uint32_t index) {
  constexpr const char* kKinds[] = {"number", "colour", "point"};
  const leaven_export_info info = pack.exported(asset, index);
  if (info.kind == LEAVEN_EXPORT_QUOTA) return fmt::format("quota of {:g}%", info.share * 100);
  if (info.kind != LEAVEN_EXPORT_CHOICE) return kKinds[info.kind];
  std::vector<std::string_view> options(info.option_count);
  for (uint32_t i = 0; i < info.option_count; ++i) options[i] = pack.export_option(asset, index, i);
  return fmt::format("one of {}", fmt::join(options, ", "));
}

std::string outline_of(const Pack& pack, uint32_t asset) {
  const leaven_asset_info info = pack.asset(asset);
  constexpr const char* kKinds[] = {"texture", "sprite", "sprite", "crowd on a ground"};
  const char* kind = kKinds[info.kind];
  std::string text =
      fmt::format("{}: a {}{} of {}x{}\n", info.name, info.crisp != 0 ? "crisp " : "", kind, info.width, info.height);
  if (info.direction_count > 1) text += fmt::format("  directions {}\n", info.direction_count);
  for (const Clip& clip : clips_of(pack, asset)) {
    if (!clip.still()) text += fmt::format("  animation {}\n", summary_of(clip));
  }
  for (uint32_t i = 0; i < info.export_count; ++i)
    text += fmt::format("  export {} ({})\n", pack.exported(asset, i).name, kind_of_export(pack, asset, i));
  return text;
}

// Any of this may be drawn, hence the seed.
std::string cast_of(const Input& input, const Arguments& arguments, const Job& job, const Seed& seed) {
  constexpr const char* kEdges[] = {"open", "walled", "wrapping"};
  Expander expander(input, arguments, 1);
  const Playback playback(input, expander.context(), job, seed, {});
  const leaven_crowd_state& state = playback.crowd().state();
  std::string text =
      fmt::format("  arena of {}x{} m, {}, {} steps a second{}, with seed {}\n", state.width, state.height,
                  kEdges[state.edges], state.rate, state.collide != 0 ? ", colliding" : "", seed.text());
  for (const leaven_group& group : playback.groups()) {
    const char* look = input.pack().asset(group.look).name;
    text += fmt::format("  group {} ({} member{}{})\n", group.name, group.member_count,
                        group.member_count == 1 ? "" : "s", look == nullptr ? "" : fmt::format(", look {}", look));
  }
  for (const leaven_crowd_target& target : playback.crowd().targets())
    text += fmt::format("  target {}\n", target.name);
  for (const char* name : std::span(state.triggers, state.trigger_count)) text += fmt::format("  trigger {}\n", name);
  return text;
}

std::string bytes_by_statement(const compiler::Compilation& source) {
  const compiler::Chunk& payload = source.linked().payload;
  std::map<std::pair<std::string_view, uint32_t>, std::pair<compiler::Span, size_t>> rows;
  for (size_t i = 0; i < payload.notes.size(); ++i) {
    const compiler::SourceNote& note = payload.notes[i];
    auto& [span, bytes] = rows[{note.statement.source->name(), note.statement.begin}];
    span = note.statement;
    bytes += (i + 1 < payload.notes.size() ? payload.notes[i + 1].offset : payload.bytes.size()) - note.offset;
  }
  std::string text = fmt::format("\nBytes per statement, in the plain form\n{:5}  header\n", kHeaderBytes);
  for (const auto& row : rows) text += fmt::format("{:5}  {}\n", row.second.second, where(row.second.first));
  return text;
}

// Charges the time between two calls to the instruction named by the first.
struct Stopwatch {
  struct Row {
    Clock::duration time = {};
    uint64_t readings = 0;
  };

  static void on_work(void* user, uint32_t offset) {
    Stopwatch& self = *static_cast<Stopwatch*>(user);
    const Clock::time_point now = Clock::now();
    if (self.current != nullptr) self.current->time += now - self.since;
    self.current = &self.rows[offset];
    ++self.current->readings;
    self.since = now;
  }

  // What a reading itself costs, which is as much as a short instruction.
  static double overhead_ms() {
    constexpr int kReadings = 20000;
    Stopwatch idle;
    for (int i = 0; i < kReadings; ++i) on_work(&idle, 0);
    return milliseconds(idle.rows[0].time) / kReadings;
  }

  std::unordered_map<uint32_t, Row> rows;
  Row* current = nullptr;
  Clock::time_point since;
};

std::string time_by_operator(const Input& input, const Arguments& arguments, const Job& job, const Seed& seed) {
  Expander expander(input, arguments, 1);
  Clock::duration best = Clock::duration::max();
  for (int run = 0; run < kTimedRuns; ++run) {
    const Clock::time_point start = Clock::now();
    expander.expand(job, seed);
    best = std::min(best, Clock::now() - start);
  }
  Stopwatch stopwatch;
  runtime::options_of(expander.context().get()).observer = {&stopwatch, nullptr, Stopwatch::on_work};
  expander.expand(job, seed);

  const double overhead = Stopwatch::overhead_ms();
  std::vector<std::pair<double, uint32_t>> rows;
  for (const auto& [offset, row] : stopwatch.rows) {
    rows.emplace_back(std::max(0.0, milliseconds(row.time) - overhead * static_cast<double>(row.readings)), offset);
  }
  std::sort(rows.rbegin(), rows.rend());

  const vm::Plan& plan = runtime::last_plan(expander.context().get());
  std::string text = fmt::format(
      "\nTime per operator: `{}`, seed {}, {}x{}, one thread\n{:.2f} ms in all, {} passes, {:.1f} MiB of planes, {} "
      "units of work\n",
      job.name, seed.text(), job.width, job.height, milliseconds(best), plan.passes().size(),
      static_cast<double>(plan.plane_floats() * sizeof(float)) / (1 << 20), plan.work());
  constexpr double kLeastShare = 0.002;
  for (const auto& [time, offset] : rows) {
    if (time < kLeastShare * milliseconds(best)) return text + "    ...     (each of the rest takes under 0.2%)\n";
    const compiler::SourceNote* note = input.source() == nullptr ? nullptr : input.source()->note_at(offset);
    if (offset == vm::kNoOffset) {
      text += fmt::format("{:7.2f} ms  (writing the outputs)\n", time);
    } else {
      text +=
          fmt::format("{:7.2f} ms  {:<11} {}\n", time, compiler::instruction_name(input.pack().get()->program, offset),
                      note == nullptr ? fmt::format("at byte {}", offset) : where(note->span));
    }
  }
  return text;
}

}  // namespace

int inspect(const Arguments& arguments) {
  Seeds seeds(arguments.seeds);
  const Input input(arguments.paths[0]);
  const std::vector<Job> jobs = input.jobs(arguments);
  const vm::Program& program = input.pack().get()->program;
  const size_t plain = kHeaderBytes + program.payload().size();
  const size_t stored = input.stored_bytes();
  print(fmt::format("{}: format {}, {} bytes{}\n\n", arguments.paths[0], kFormatVersion, stored,
                    stored == plain ? "" : fmt::format(", or {} in the plain form that is listed below", plain)));
  std::optional<Seed> seed = seeds.next();
  std::exception_ptr failure;
  for (const Job& job : jobs) {
    print(outline_of(input.pack(), job.asset));
    if (input.pack().asset(job.asset).kind != LEAVEN_ASSET_CROWD) continue;
    try {
      print(cast_of(input, arguments, job, seed.value_or(Seed())));
    } catch (const Reported&) {  // its message may point into the listing, so that must still come
      failure = failure ? failure : std::current_exception();
    }
  }
  print('\n' + compiler::disassemble(program, input.source()));
  if (input.source() != nullptr) print(bytes_by_statement(*input.source()));
  print(compiler::embedded_costs(program, input.source()));
  if (failure) std::rethrow_exception(failure);
  for (; seed; seed = seeds.next()) {
    for (const Job& job : jobs) print(time_by_operator(input, arguments, job, *seed));
  }
  return 0;
}

}  // namespace leaven::cli
