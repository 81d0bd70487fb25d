// `leaven variety`: which members of a population look most alike, and what the draws are good for.
#include "formats/files/png_writer.hpp"
#include "runtime/population/glance.hpp"
#include "runtime/worker.hpp"
#include "tools/cli/contact_sheet.hpp"
#include "tools/cli/draw_report.hpp"
#include "tools/cli/members.hpp"
#include "tools/cli/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace leaven::cli {
namespace {

using runtime::Glance;
using runtime::Lineup;

constexpr uint32_t kDefaultMembers = 200;
constexpr uint32_t kWidestOfPair = 192;

struct LookAlikes {
  float distance;
  uint32_t first;
  uint32_t second;

  bool operator==(const LookAlikes&) const = default;
  bool operator<(const LookAlikes& other) const {
    return std::tie(distance, first, second) < std::tie(other.distance, other.first, other.second);
  }
};

// What was found out about one asset.
struct Likeness {
  const View* view;
  std::vector<float> nearest;     // each member's distance to its nearest other, from the least up
  std::vector<LookAlikes> pairs;  // the nearest few, each of a member and its own nearest

  [[nodiscard]] size_t count_nearer(float distance) const {
    return std::lower_bound(nearest.begin(), nearest.end(), distance) - nearest.begin();
  }
};

std::vector<Seed> list_members(const Input& input, const Arguments& arguments, const std::vector<View>& views) {
  Seeds seeds(arguments.seeds);
  if (seeds.count() != 1)
    throw BadUsage("`variety` looks at one population, so it takes one seed; --count sets its size");
  populate(seeds, input, arguments, jobs_of(views));
  std::vector<Seed> members;
  while (const std::optional<Seed> member = seeds.next()) members.push_back(*member);
  return members;
}

// Just as --distinct sees them.
std::vector<Glance> glances_of(const Input& input, const Arguments& arguments, Job job,
                               const std::vector<Seed>& members) {
  const Glance::Size size = Glance::drawn_size(input.pack().asset(job.asset));
  job.width = size.width;
  job.height = size.height;
  job.outputs = {runtime::main_output(*input.pack().get(), job.asset)};
  require_room(arguments, job, 2 * sizeof(Glance) * members.size());
  std::vector<Glance> glances(members.size());
  Seeds seeds(members);
  for_each_seed(input, arguments, seeds, [&](Expander& expander, const Seed& member, uint64_t index) {
    glances[index].take(expander.expand(job, member, {Layout{}})[0].pixels.get(), size);
    return std::string();
  });
  return glances;
}

Lineup::Match nearest_other(const Lineup& lineup, const Glance& glance, uint32_t own_index) {
  Lineup::Match best = {vm::kNone, INFINITY};
  for (Lineup::Match next = lineup.find(glance, best.distance); next.index != vm::kNone;
       next = lineup.find(glance, best.distance, next.index + 1)) {
    if (next.index != own_index) best = next;
  }
  return best;
}

Likeness compare_members(const Expander& expander, const View& view, const std::vector<Seed>& members) {
  const std::vector<Glance> glances = glances_of(expander.input(), expander.arguments(), view.job, members);
  vm::Heap heap = {runtime::allocator_or_default(nullptr), {}};
  Lineup lineup(heap);
  for (const Glance& glance : glances) {
    if (!lineup.add(glance)) throw std::bad_alloc();
  }
  Likeness likeness = {&view, {}, std::vector<LookAlikes>(members.size())};
  std::vector<LookAlikes>& pairs = likeness.pairs;
  expander.in_parallel(members.size(), [&](size_t index) {
    const auto member = static_cast<uint32_t>(index);
    const Lineup::Match match = nearest_other(lineup, glances[member], member);
    pairs[member] = {match.distance, std::min(member, match.index), std::max(member, match.index)};
  });
  std::sort(pairs.begin(), pairs.end());
  for (const LookAlikes& pair : pairs) likeness.nearest.push_back(pair.distance);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  pairs.resize(std::min<size_t>(pairs.size(), expander.arguments().population.pairs));
  return likeness;
}

std::string label_of_pair(const LookAlikes& pair, const View& view, bool named) {
  return fmt::format("{}{} and {}: {:.1f}", named ? view.job.name + " " : "", pair.first, pair.second, pair.distance);
}

Picture side_by_side(Expander& expander, const View& view, const Seed& first, const Seed& second) {
  const Picture halves[] = {std::move(draw(expander, view, first)[0]), std::move(draw(expander, view, second)[0])};
  Picture both(2 * halves[0].width, halves[0].height, halves[0].channels, 8);
  uint8_t* to = both.pixels.get();
  for (size_t y = 0; y < both.height; ++y) {
    for (const Picture& half : halves) to = std::copy_n(&half.pixels[y * half.row_bytes()], half.row_bytes(), to);
  }
  return both;
}

// A cell for each pair. Each asset starts a row.
std::vector<uint8_t> encode_pairs(Expander& expander, const std::vector<Likeness>& all,
                                  const std::vector<Seed>& members) {
  ContactSheet::Cell cell;
  size_t most = 0;
  for (const Likeness& likeness : all) {
    const View& view = *likeness.view;
    for (const LookAlikes& pair : likeness.pairs)
      cell.width =
          std::max({cell.width, 2 * view.width, ContactSheet::width_of(label_of_pair(pair, view, all.size() > 1))});
    cell.height = std::max(cell.height, view.height);
    most = std::max(most, likeness.pairs.size());
  }
  const auto columns = static_cast<size_t>(std::ceil(std::sqrt(most)));
  const size_t cells_an_asset = (most + columns - 1) / columns * columns;
  ContactSheet sheet(cells_an_asset * all.size(), columns, cell, std::nullopt);
  for (size_t i = 0; i < all.size(); ++i) {
    const View& view = *all[i].view;
    const bool sprite = expander.pack().asset(view.job.asset).kind != LEAVEN_ASSET_TEXTURE;
    size_t place = i * cells_an_asset;
    for (const LookAlikes& pair : all[i].pairs) {
      const Picture both = side_by_side(expander, view, members[pair.first], members[pair.second]);
      sheet.put(place, both, sprite ? Backdrop::Light : Backdrop::Chequered);
      sheet.label(place++, both.height, label_of_pair(pair, view, all.size() > 1));
    }
  }
  drop_opaque_alpha(sheet.picture());
  return encode_png(sheet.picture());
}

std::string likeness_as_text(const Likeness& likeness, const std::vector<Seed>& members, float limit) {
  const size_t alike = likeness.count_nearer(limit);
  std::string text = fmt::format(
      "{}: {} members of seed {}\n  with a look-alike nearer than {}: {} ({:.1f}%)\n"
      "  distance to the nearest other: least {:.1f}, median {:.1f}\n",
      likeness.view->job.name, members.size(), members[0].text(), limit, alike,
      100 * static_cast<double>(alike) / static_cast<double>(members.size()), likeness.nearest[0],
      likeness.nearest[members.size() / 2]);
  for (const LookAlikes& pair : likeness.pairs)
    text += fmt::format("  {:5.1f}  members {} and {}\n", pair.distance, pair.first, pair.second);
  return text;
}

// The members of an object, without its braces.
std::string likeness_as_json(const Likeness& likeness, const std::vector<Seed>& members, float limit) {
  const Job& job = likeness.view->job;
  std::vector<std::string> pairs;
  pairs.reserve(likeness.pairs.size());
  for (const LookAlikes& pair : likeness.pairs) {
    pairs.push_back(fmt::format(R"({{"members":[{},{}],"member_seeds":["{}","{}"],"distance":{}}})", pair.first,
                                pair.second, members[pair.first].of(job.asset), members[pair.second].of(job.asset),
                                pair.distance));
  }
  return fmt::format(R"("asset":{},"seed":"{}","count":{},"look_alikes":{},"median_distance":{},"pairs":[{}])",
                     json_string(job.name), members[0].text(), members.size(), likeness.count_nearer(limit),
                     likeness.nearest[members.size() / 2], fmt::join(pairs, ","));
}

// Likeness is measured on outputs, and those of a crowd hold only its ground.
std::vector<View> without_crowds(const Input& input, const Arguments& arguments, std::vector<View> views) {
  const auto is_crowd = [&](const View& view) { return input.pack().asset(view.job.asset).kind == LEAVEN_ASSET_CROWD; };
  const bool refused = !arguments.assets.empty() || std::all_of(views.begin(), views.end(), is_crowd);
  for (const View& view : views) {
    if (!is_crowd(view)) continue;
    const std::string reason = fmt::format("`{}` is a crowd, and `variety` cannot compare motion", view.job.name);
    if (refused) throw Failure(reason + "; `leaven sheet` shows its seeds");
    fmt::print(stderr, "leaven: note: {}\n", reason);
  }
  std::erase_if(views, is_crowd);
  return views;
}

Arguments with_variety_defaults(Arguments arguments) {
  if (arguments.population.count == 0) arguments.population.count = kDefaultMembers;
  if (arguments.population.count < 2) throw BadUsage("--count 1: it takes two members to look alike");
  if (arguments.destination.empty()) arguments.destination = "variety.png";
  if (format_named_by(arguments.destination) != FileFormat::Png)
    throw BadUsage(fmt::format("-o {}: the picture is a PNG, so end it with .png", arguments.destination));
  return arguments;
}

}  // namespace

int variety(const Arguments& arguments) {
  const Arguments settled = with_variety_defaults(arguments);
  const Input input(settled.paths[0]);
  protect_inputs(settled.destination, input.files());
  const std::vector<View> views = without_crowds(input, settled, plan_views(input, settled, kWidestOfPair));
  const std::vector<Seed> members = list_members(input, settled, views);
  Expander expander(input, settled, thread_count(settled));
  std::vector<Likeness> all;
  all.reserve(views.size());
  for (const View& view : views) all.push_back(compare_members(expander, view, members));
  write_file(settled.destination, encode_pairs(expander, all, members));

  const float limit = settled.population.min_distance;
  for (const Likeness& likeness : all) {
    const Job& job = likeness.view->job;
    std::vector<uint64_t> seeds;
    seeds.reserve(members.size());
    for (const Seed& member : members) seeds.push_back(member.of(job.asset));
    const std::string draws = settled.pairs_only ? "" : draw_report(input, job, seeds, settled.json);
    print(settled.json ? fmt::format("{{\"path\":{},{}{}}}\n", json_string(settled.destination),
                                     likeness_as_json(likeness, members, limit), draws)
                       : likeness_as_text(likeness, members, limit) + draws);
  }
  if (!settled.json) print(settled.destination + '\n');
  return 0;
}

}  // namespace leaven::cli
