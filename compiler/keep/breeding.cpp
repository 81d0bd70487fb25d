#include "compiler/keep/breeding.hpp"

#include "formats/files/file_io.hpp"
#include "formats/hash.hpp"

#include <algorithm>
#include <array>

namespace leaven::compiler::keep {
namespace {

// After the fair attempts, each leans further toward one parent and mutates less. The last would be that parent.
constexpr uint32_t kFairAttempts = 24;
constexpr uint32_t kBreedingAttempts = 64;

using Parents = std::array<const std::vector<Line>*, 2>;

const Line* line_called(const std::vector<Line>& lines, const std::string& name) {
  const auto found = std::find_if(lines.begin(), lines.end(), [&](const Line& line) { return line.name == name; });
  return found == lines.end() ? nullptr : &*found;
}

// Names that are inherited together, such as `eye.pupil` and `eye.lid`, share their first part. Where most of a
// variant is under one name, they share the next part too.
std::string trait_of(const std::string& name, const Parents& parents) {
  for (size_t end = name.find('.'); end != std::string::npos; end = name.find('.', end + 1)) {
    const std::string lead = name.substr(0, end + 1);
    size_t under = 0;
    for (const std::vector<Line>* lines : parents)
      under +=
          std::count_if(lines->begin(), lines->end(), [&](const Line& line) { return line.name.starts_with(lead); });
    if (2 * under <= parents[0]->size() + parents[1]->size()) return name.substr(0, end);
  }
  return name;
}

size_t count_wild(const std::vector<Line>& lines) {
  size_t count = 0;
  for (const Line& line : lines) {
    count += line.wild ? 1 : 0;
    for (const Step& step : line.steps) count += count_wild(step.lines);
  }
  return count;
}

// One attempt at a child.
class Crossing {
 public:
  Crossing(uint64_t seed, uint32_t attempt, double mutation)
      : bits_(combine(seed, attempt)), favourite_(combine(seed, ~uint64_t{0}) & 1) {
    const double lean =
        std::max(0.0, (static_cast<double>(attempt) - kFairAttempts) / (kBreedingAttempts - kFairAttempts));
    other_share_ = (1 - lean) / 2;
    mutation_ = mutation * (1 - lean) * (1 - lean);
  }

  [[nodiscard]] size_t favourite() const { return favourite_; }
  [[nodiscard]] size_t parent_of(const std::string& trait) const {
    return unit("parent", trait) < other_share_ ? 1 - favourite_ : favourite_;
  }

  // A parent that sets no value for a param passes that on too.
  [[nodiscard]] std::vector<Line> settings(const Parents& parents) const {
    std::vector<Line> child;
    for (size_t parent = 0; parent < 2; ++parent) {
      std::copy_if(parents[parent]->begin(), parents[parent]->end(), std::back_inserter(child),
                   [&](const Line& line) { return parent_of(line.name) == parent; });
    }
    return child;
  }

  // What only one parent draws comes from that one, in case the child draws it too.
  [[nodiscard]] std::vector<Line> lines(const Parents& parents) const {
    std::vector<Line> child;
    for (size_t parent = 0; parent < 2; ++parent) {
      for (const Line& line : *parents[parent]) {
        const Line* other = line_called(*parents[1 - parent], line.name);
        if (other != nullptr && parent_of(trait_of(line.name, parents)) != parent) continue;
        Line& inherited = child.emplace_back(line);
        if (other != nullptr) inherited.second_text = other->text;
        if (other != nullptr && line.is_list) inherited.steps = crossed_steps(line, *other, parent);
        mutate(inherited, line.name, line.steps.size());
      }
    }
    return child;
  }

 private:
  [[nodiscard]] uint64_t bits(const char* purpose, const std::string& name) const {
    return combine_name(combine_name(bits_, purpose), name.c_str());
  }
  [[nodiscard]] double unit(const char* purpose, const std::string& name) const {
    return static_cast<double>(bits(purpose, name) >> 11) / 0x1p53;
  }
  [[nodiscard]] uint64_t salt(const std::string& name) const {
    return unit("mutation", name) < mutation_ ? bits("salt", name) | 1 : 0;
  }

  // The list is as long as its own parent's. Each place is filled from either, and those left over wait behind.
  [[nodiscard]] std::vector<Step> crossed_steps(const Line& own, const Line& other, size_t parent) const {
    std::vector<Step> steps;
    std::vector<Step> spares;
    for (size_t place = 0; place < std::max(own.steps.size(), other.steps.size()); ++place) {
      const bool both = place < own.steps.size() && place < other.steps.size();
      const bool swapped = both && parent_of(own.name + std::to_string(place)) != parent;
      if (place < own.steps.size()) (swapped ? spares : steps).push_back(own.steps[place]);
      if (place < other.steps.size()) (swapped ? steps : spares).push_back(other.steps[place]);
    }
    steps.insert(steps.end(), spares.begin(), spares.end());
    return steps;
  }

  void mutate(Line& line, const std::string& path, size_t wanted) const {
    line.wanted = wanted;
    if (!line.is_list) line.mutation = salt(path);
    for (size_t place = 0; place < line.steps.size(); ++place) {
      const std::string step_path = path + "[" + std::to_string(place) + "]";
      Step& step = line.steps[place];
      if (const uint64_t mutation = salt(step_path); mutation != 0) step = {"", "", {}, {}, mutation};
      for (Line& argument : step.lines) mutate(argument, step_path + argument.name, argument.steps.size());
    }
  }

  uint64_t bits_;
  size_t favourite_;
  double other_share_ = 0;
  double mutation_ = 0;
};

}  // namespace

Listing breed(Subject& subject, const Listing& first, const Listing& second, uint64_t seed, double mutation) {
  const std::array<const Listing*, 2> parents = {&first, &second};
  std::array<std::vector<Line>, 2> traits;
  for (size_t i = 0; i < 2; ++i) {
    Diagnostics faults;
    const std::optional<Specimen> parent = specimen_of(subject, *parents[i], faults);
    if (!parent) throw Failure(faults.render());
    traits[i] = lines_of(parent->found, Detail::Portable);
  }

  std::map<std::string, Resolved> bases;  // by seed and settings
  for (uint32_t attempt = 0; attempt < kBreedingAttempts; ++attempt) {
    const Crossing crossing(seed, attempt, mutation);
    const Listing& basis = *parents[crossing.parent_of("")];
    Listing child = {"", basis.source, basis.seed, basis.negative_seed,
                     crossing.settings({&first.settings, &second.settings})};
    Diagnostics ignored;
    const Choice choice = {child.seed, subject.settings(child.settings, ignored)};
    const auto [base, fresh] = bases.try_emplace(written(child, ""));
    if (fresh) base->second = settle(subject, choice);
    if (!base->second.ok()) continue;

    const std::vector<Line> crossed = crossing.lines({traits.data(), &traits[1]});
    const Resolved mended = resolve(subject, choice, base->second, crossed, Manner::Mending);
    if (!mended.ok()) continue;
    child.lines = lines_of(mended, Detail::Readable);

    // Its values have been rounded since, and so must be tried again as they will be read.
    const Resolved read = resolve(subject, choice, base->second, child.lines, Manner::Strict);
    if (read.ok() && read.count(Severity::Warning) <= count_wild(child.lines)) return child;
  }
  return *parents[Crossing(seed, 0, 0).favourite()];
}

}  // namespace leaven::compiler::keep
