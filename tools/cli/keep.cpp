// `keep` and `breed`, which both write a kept recipe.
#include "compiler/format/formatter.hpp"
#include "compiler/keep/breeding.hpp"
#include "compiler/syntax/parser.hpp"
#include "tools/cli/sources.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::cli {
namespace {

using compiler::keep::Listing;

std::string name_for(const Arguments& arguments, const std::string& source, std::string_view kind, const Seed& seed) {
  const std::string& name = arguments.name;
  if (name.empty()) {
    const std::string tail = fmt::format("{}_{}", kind, seed.negative ? "minus_" + seed.text().substr(1) : seed.text());
    return source.substr(0, kMaxNameLength - tail.size()) + tail;
  }
  if (name.size() > kMaxNameLength || !is_name_start(name[0]) || !std::all_of(name.begin(), name.end(), is_name_part) ||
      compiler::is_keyword(name) || name == source) {
    throw BadUsage(fmt::format("--name takes up to {} letters, digits and _, and no keyword or `{}`; not `{}`",
                               kMaxNameLength, source, name));
  }
  return name;
}

// It is compiled first, as if it stood where it will.
void write_kept(const Arguments& arguments, const Listing& listing, const compiler::Routine& source,
                const std::vector<std::filesystem::path>& inputs) {
  namespace fs = std::filesystem;
  const fs::path destination = arguments.destination;
  protect_inputs(destination, inputs);
  const fs::path folder = fs::weakly_canonical(fs::absolute(destination).parent_path());
  const std::string path = compiler::keep::import_path(source.module->source.name(), destination);

  compiler::Diagnostics faults;
  const compiler::Source plain(destination.string(), written(listing, path));
  const std::optional<std::string> text = compiler::format_recipe(plain, faults);
  if (!text) throw Reported(faults.render());
  const fs::path settled = folder / destination.filename();
  const compiler::Compilation trial({settled}, [&](const fs::path& wanted) {
    return wanted == settled ? *text : compiler::read_recipe_file(wanted.lexically_normal());
  });
  if (!trial.ok()) throw Reported(trial.diagnostics().render());
  write_file(destination, bytes_of(*text));
  print(destination.string() + "\n");
}

const compiler::Routine& parent_in(const Input& input, const std::string& path) {
  const compiler::Routine* parent = nullptr;
  for (uint32_t asset = 0; asset < input.pack().asset_count(); ++asset) {
    const compiler::Routine& routine = routine_of(input, asset, "breed");
    if (routine.source == nullptr) continue;
    if (parent != nullptr) throw Failure(fmt::format("{} keeps several variants, and a parent's file holds one", path));
    parent = &routine;
  }
  if (parent == nullptr) throw Failure(fmt::format("{} keeps no variant; make a parent with `leaven keep`", path));
  return *parent;
}

}  // namespace

int keep(const Arguments& arguments) {
  const Seed seed = only_seed(arguments.seeds, "keep");
  const Input input(arguments.paths[0]);
  const std::vector<Job> jobs = input.jobs(arguments);
  const compiler::Routine& source = routine_of(input, jobs[0].asset, "keep");
  if (jobs.size() > 1) {
    std::string names;
    for (const Job& job : jobs) names += fmt::format("{}`{}`", names.empty() ? "" : ", ", job.name);
    throw Failure(fmt::format("{} has several assets; choose one with --asset: {}", arguments.paths[0], names));
  }
  const Job& job = jobs[0];
  if (source.source != nullptr) throw Failure(fmt::format("`{}` is kept already; copy its file", job.name));

  Listing listing = {name_for(arguments, job.name, "", seed), job.name, seed.bits, seed.negative,
                     setting_lines(input, job)};
  listing.span = source.syntax->name;
  compiler::keep::Subject subject(source);
  compiler::Diagnostics faults;
  const std::optional<compiler::keep::Specimen> specimen = specimen_of(subject, listing, faults);
  if (!specimen) throw Reported(faults.render());
  listing.lines = lines_of(specimen->found, compiler::keep::Detail::Readable);
  write_kept(arguments, listing, source, input.files());
  return 0;
}

int breed(const Arguments& arguments) {
  if (!(arguments.mutation >= 0 && arguments.mutation <= 1)) throw BadUsage("--mutation takes a share from 0 to 1");
  const Seed seed = only_seed(arguments.seeds, "breed");
  const Input first_input(arguments.paths[0]);
  const Input second_input(arguments.paths[1]);
  const compiler::Routine& first = parent_in(first_input, arguments.paths[0]);
  const compiler::Routine& second = parent_in(second_input, arguments.paths[1]);
  const compiler::Routine& source = *first.source;
  const std::string& second_file = second.source->module->source.name();
  if (source.name() != second.source->name() ||
      !std::filesystem::equivalent(source.module->source.name(), second_file)) {
    throw Failure(fmt::format("parents must have one source, but `{}` keeps `{}` of {}, and `{}` keeps `{}` of {}",
                              first.name(), source.name(), source.module->source.name(), second.name(),
                              second.source->name(), second_file));
  }

  compiler::keep::Subject subject(source);
  compiler::Diagnostics known;
  Listing child =
      compiler::keep::breed(subject, compiler::keep::read_listing(*first.syntax, known),
                            compiler::keep::read_listing(*second.syntax, known), seed.bits, arguments.mutation);
  child.name = name_for(arguments, child.source, "_child", seed);
  std::vector<std::filesystem::path> inputs = first_input.files();
  for (const std::filesystem::path& file : second_input.files()) inputs.push_back(file);
  write_kept(arguments, child, source, inputs);
  return 0;
}

}  // namespace leaven::cli
