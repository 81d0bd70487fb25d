#include "tools/fit/courses.hpp"

#include "formats/number_codec.hpp"

#include <fmt/core.h>

#include <complex>
#include <numeric>

namespace leaven::fit {
namespace {

using Profile = std::vector<float>;

constexpr float kLeastPitch = 6;  // in pixels. Anything finer is a weave
constexpr float kLineStrength = 3.6F;

float cyclic(const Profile& profile, int index) {
  const auto size = static_cast<int>(profile.size());
  return profile[(index % size + size) % size];
}

float fraction(float value) { return value - std::floor(value); }

Profile gaps_between(const Profile& places) {
  Profile gaps;
  for (size_t i = 1; i < places.size(); ++i) gaps.push_back(places[i] - places[i - 1]);
  return gaps;
}

Profile row_means(const Plane& plane) {
  Profile means(plane.height);
  for (int y = 0; y < plane.height; ++y) means[y] = mean_of(Profile(&plane(0, y), &plane(0, y) + plane.width));
  return means;
}

Profile column_means(const Plane& plane, int top, int bottom) {
  Profile means(plane.width);
  for (int y = top; y < bottom; ++y) {
    for (int x = 0; x < plane.width; ++x) means[x] += plane.wrapped(x, y) / static_cast<float>(bottom - top);
  }
  return means;
}

// The centres of the runs over a threshold. The two sides of one joint count as one.
Profile peaks_of(const Profile& profile, float threshold, float nearest) {
  Profile places;
  float weight = 0;
  float last = -1e9F;
  for (size_t i = 0; i < profile.size(); ++i) {
    if (profile[i] <= threshold) continue;
    const float place = static_cast<float>(i) + 0.5F;
    if (place - std::exchange(last, place) > nearest) places.push_back(place), weight = 0;
    places.back() += (place - places.back()) * profile[i] / (weight += profile[i]);
  }
  return places;
}

// A joint is an edge along most of a row. Each row is cut in stretches, and `share` says which of those speaks for it.
Profile edge_profile(const Plane& plane, float share) {
  const int stretches = std::clamp(plane.width / 8, 1, 16);
  Profile profile;
  for (int y = 0; y < plane.height; ++y) {
    Profile rises(stretches);
    for (int x = 0; x < plane.width; ++x)
      rises[x * stretches / plane.width] += plane.wrapped(x, y + 1) - plane.wrapped(x, y - 1);
    for (float& rise : rises) rise = std::abs(rise) * static_cast<float>(stretches) / static_cast<float>(plane.width);
    profile.push_back(quantile_of(rises, share));
  }
  return profile;
}

// In pixels, with the first row's centre at 0.5.
Profile lines_by_edges(const Plane& plane) {
  const Profile profile = edge_profile(plane, 0.5F);
  const Profile inner(profile.begin() + 1, profile.end() - 1);
  const float usual = std::max(quantile_of(profile, 0.35F), 0.02F * deviation_of(plane.values));
  const float threshold = std::max(kLineStrength * usual, 0.15F * quantile_of(inner, 0.98F));
  const float nearest = std::max(1.5F, 0.28F * quantile_of(gaps_between(peaks_of(profile, threshold, 1.5F)), 0.75F));
  Profile places = peaks_of(profile, threshold, nearest);
  const auto height = static_cast<float>(plane.height);
  if (places.size() > 2 && places[0] + height - places.back() < 2 * nearest) {  // one, cut by the edge
    places[0] = std::max((places[0] + places.back() - height) / 2, 0.0F);
    places.pop_back();
  }
  return places;
}

// How strong the joints are where they are weakest.
float continuity_of(const Plane& plane, const Profile& places) {
  const Profile weakest = edge_profile(plane, 0.2F);
  Profile strengths;
  for (const float place : places) {
    float strength = 0;
    for (int step = -3; step <= 3; ++step)
      strength = std::max(strength, cyclic(weakest, static_cast<int>(place) + step));
    strengths.push_back(strength);
  }
  return quantile_of(strengths, 0.5F);
}

// For small or soft pictures, whose edges do not stand out: much of the variance repeats from course to course.
Profile lines_by_period(const Plane& plane) {
  constexpr float kLeastShare = 0.2F;
  const Profile means = row_means(plane);
  const auto height = static_cast<float>(plane.height);
  Profile powers(plane.height / 2);
  for (size_t cycles = 1; cycles < powers.size(); ++cycles) {
    std::complex<float> sum;
    for (size_t y = 0; y < means.size(); ++y)
      sum += std::polar(means[y], 2 * kPi * static_cast<float>(cycles * y % means.size()) / height);
    powers[cycles] = 2 * std::norm(sum / height);
  }
  size_t count = 0;
  float best = kLeastShare * std::pow(deviation_of(plane.values), 2.0F);
  for (auto cycles = static_cast<size_t>(height / kLeastPitch); cycles >= 3; --cycles) {
    float power = 0;
    for (size_t harmonic = cycles; harmonic < powers.size(); harmonic += cycles) power += powers[harmonic];
    if (power > best && power > 1.25F * powers[cycles]) count = cycles, best = 1.25F * power;  // a mere sine is a wave
  }
  Profile places;
  const float pitch = height / static_cast<float>(std::max<size_t>(count, 1));
  Profile folded(static_cast<size_t>(pitch));
  for (size_t i = 0; i < count * folded.size(); ++i)
    folded[i / count] +=
        cyclic(means, static_cast<int>(static_cast<float>(i % count) * pitch + 0.5F) + static_cast<int>(i / count));
  const float middle = quantile_of(folded, 0.5F);
  const auto joint = std::max_element(folded.begin(), folded.end(),
                                      [&](float a, float b) { return std::abs(a - middle) < std::abs(b - middle); });
  for (size_t i = 0; i < count; ++i)
    places.push_back(static_cast<float>(joint - folded.begin()) + 0.5F + static_cast<float>(i) * pitch);
  return places;
}

// A picture that does not tile has an edge where it wraps, joint or no joint, so that one counts only among uneven
// courses.
bool space_out(Profile places, float height, Courses& courses) {
  const auto at_edge = [&](float place) {
    return std::min(place, height - place) < std::min(0.016F * height + 1, 4.0F);
  };
  const bool edge_line = std::erase_if(places, at_edge) > 0;
  const Profile gaps = gaps_between(places);
  const float pitch = quantile_of(gaps, 0.5F);
  if (places.size() < 2 || pitch < kLeastPitch) return false;
  const bool even = std::all_of(gaps.begin(), gaps.end(), [&](float gap) {
    return std::abs(gap - pitch * std::round(gap / pitch)) < 0.07F * pitch + 0.75F;
  });
  if (even) {
    const float span = places.back() - places[0];
    courses.count = static_cast<int>(std::round(height * std::round(span / pitch) / span));
    courses.first =
        fraction((places[0] + places.back() - std::round(span / pitch) * height / static_cast<float>(courses.count)) /
                 2 / height * static_cast<float>(courses.count)) /
        static_cast<float>(courses.count);
    return courses.count >= 2 && 2 * (places.size() + 1) > static_cast<size_t>(courses.count) + 1;
  }
  if (edge_line && std::min(places[0], height - places.back()) > 0.3F * pitch) places.insert(places.begin(), 0);
  courses.count = static_cast<int>(places.size());
  courses.first = places[0] / height;
  for (const float place : places) courses.uneven.push_back((place - places[0]) / height);
  return courses.count >= 3;
}

float joint_place(const Courses& courses, int index) {
  const bool listed = !courses.uneven.empty() && index < courses.count;
  return courses.first +
         (listed ? courses.uneven[index] : static_cast<float>(index) / static_cast<float>(courses.count));
}

// The mean level at each step from the joints, against that of the faces.
Profile across_joints(const Plane& plane, const Courses& courses) {
  const Profile means = row_means(plane);
  const int reach = std::max(plane.height / courses.count / 3, 3);
  Profile across(2 * reach + 1);
  for (int joint = 0; joint < courses.count; ++joint) {
    const auto row = static_cast<int>(joint_place(courses, joint) * static_cast<float>(plane.height));
    for (int step = -reach; step <= reach; ++step)
      across[step + reach] += cyclic(means, row + step) / static_cast<float>(courses.count);
  }
  const float face = quantile_of(across, 0.5F);
  for (float& level : across) level -= face;
  return across;
}

// As dark lines if `sign` is -1, and as bright ones if it is 1.
void measure_joints(const Plane& plane, float sign, Courses& courses) {
  const Profile across = across_joints(plane, courses);
  const auto reach = static_cast<int>(across.size() / 2);
  const auto peak = std::max_element(across.begin() + reach / 2, across.end() - reach / 2,
                                     [&](float a, float b) { return sign * a < sign * b; });
  courses.contrast = sign * std::max(sign * *peak, 1e-6F);
  float shift = 0;
  for (int step = -reach; step <= reach; ++step) {
    if (const float share = across[step + reach] / courses.contrast; share > 0.3F)
      shift += (static_cast<float>(step) - shift) * share / (courses.gap += share);
  }
  if (std::abs(shift) >= 1) courses.first = fraction(courses.first + shift / static_cast<float>(plane.height));
}

// From where each short stretch of a joint lies, against the rest of that joint.
float waver_of(const Plane& plane, const Courses& courses) {
  constexpr int kStretch = 6;
  const int reach = static_cast<int>(courses.gap / 2) + 3;
  Profile strays;
  for (int joint = 0; joint < courses.count; ++joint) {
    const auto row = static_cast<int>(joint_place(courses, joint) * static_cast<float>(plane.height));
    Profile places;
    for (int left = 0; left + kStretch <= plane.width; left += kStretch) {
      Profile levels(2 * reach + 1);
      for (int i = 0; i < kStretch * (2 * reach + 1); ++i)
        levels[i / kStretch] += plane.wrapped(left + i % kStretch, row - reach + i / kStretch) / courses.contrast;
      const float half = (quantile_of(levels, 0) + quantile_of(levels, 1)) / 2;
      for (float& level : levels) level -= half;
      if (const Profile peaks = peaks_of(levels, 0, 1e6F); !peaks.empty()) places.push_back(peaks[0]);
    }
    const float usual = quantile_of(places, 0.5F);
    for (const float place : places) strays.push_back(std::abs(place - usual));
  }
  return quantile_of(strays, 0.5F);
}

// In pixels. They are known by being as dark, or as bright, as the long joints.
Profile ends_in_course(const Plane& plane, const Courses& courses, int course) {
  const auto row_of = [&](int joint) { return joint_place(courses, joint) * static_cast<float>(plane.height); };
  const float margin = std::max(courses.gap, 0.15F * (row_of(course + 1) - row_of(course)));
  const auto top = static_cast<int>(row_of(course) + margin + 0.5F);
  const int bottom = std::max(static_cast<int>(row_of(course + 1) - margin), top + 1);
  const int reach = static_cast<int>(courses.gap) + 2;
  const int strips = std::clamp((bottom - top) / 4, 1, 3);
  Profile ridges(plane.width, 1e9F);
  Profile sizes;
  for (int strip = 0; strip < strips; ++strip) {  // a joint crosses them all, and a knot does not
    Profile columns =
        column_means(plane, top + (bottom - top) * strip / strips, top + (bottom - top) * (strip + 1) / strips);
    for (float& level : columns) level *= std::copysign(1.0F, courses.contrast);
    Profile own;
    for (int x = 0; x < plane.width; ++x) {
      own.push_back(columns[x] - std::max(cyclic(columns, x - reach), cyclic(columns, x + reach)));
      sizes.push_back(std::abs(columns[x] - cyclic(columns, x - reach)));
    }
    for (int x = 0; x < plane.width; ++x)
      ridges[x] = std::min(ridges[x], std::max({cyclic(own, x - 1), own[x], cyclic(own, x + 1)}));
  }
  Profile ends = peaks_of(ridges, std::max(0.25F * std::abs(courses.contrast), 1.6F * quantile_of(sizes, 0.4F)),
                          2.0F * static_cast<float>(reach));
  if (ends.size() > 1 && ends[0] + static_cast<float>(plane.width) - ends.back() < 2.0F * static_cast<float>(reach))
    ends.pop_back();
  return ends;
}

void measure_bond(const Plane& plane, Courses& courses) {
  std::vector<Profile> ends;
  Profile counts;
  for (int course = 0; course < courses.count; ++course)
    counts.push_back(static_cast<float>(ends.emplace_back(ends_in_course(plane, courses, course)).size()));
  courses.columns = static_cast<int>(std::round((quantile_of(counts, 0.3F) + quantile_of(counts, 0.7F)) / 2));
  if (quantile_of(counts, 0.3F) == 0) courses.columns = 0;
  if (courses.columns == 0) return;
  const float turn = 2 * kPi * static_cast<float>(courses.columns) / static_cast<float>(plane.width);
  std::vector<std::complex<float>> phases;
  Profile evenness;
  for (const Profile& course : ends) {
    std::complex<float> sum;
    for (const float end : course) sum += std::polar(1 / static_cast<float>(course.size()), turn * end);
    phases.push_back(sum);
    if (!course.empty()) evenness.push_back(std::abs(sum));
  }
  std::complex<float> shift;
  for (size_t i = 1; i < phases.size(); ++i)
    shift += i % 2 == 1 ? phases[i - 1] * std::conj(phases[i]) : phases[i] * std::conj(phases[i - 1]);
  const bool bonded = std::abs(shift) > 0.6F * static_cast<float>(phases.size() - 1);
  courses.first_end = fraction(std::arg(phases[0]) / (2 * kPi)) / static_cast<float>(courses.columns);
  courses.offset = bonded ? fraction(std::round(std::arg(shift) / (2 * kPi) * 20) / 20) : 0.5F;
  courses.jitter = bonded ? 0 : 1;
  courses.vary = std::min(std::round(std::sqrt(std::max(0.97F - quantile_of(evenness, 0.5F), 0.0F)) * 10) / 10, 0.8F);
}

// The few samples that lines through them stray least from, about their median.
std::vector<Stop> stops_of(const Profile& samples, size_t most, float tolerance) {
  std::vector<size_t> kept = {0, samples.size() - 1};
  while (kept.size() < most) {
    float worst = tolerance;
    size_t chosen = 0;
    for (size_t k = 1; k < kept.size(); ++k) {
      for (size_t i = kept[k - 1] + 1; i < kept[k]; ++i) {
        const float share = static_cast<float>(i - kept[k - 1]) / static_cast<float>(kept[k] - kept[k - 1]);
        const float stray = std::abs(samples[i] - std::lerp(samples[kept[k - 1]], samples[kept[k]], share));
        if (stray > worst) worst = stray, chosen = i;
      }
    }
    if (chosen == 0) break;
    kept.insert(std::upper_bound(kept.begin(), kept.end(), chosen), chosen);
  }
  std::vector<Stop> stops;
  stops.reserve(kept.size());
  for (const size_t i : kept)
    stops.push_back(
        {(static_cast<float>(i) + 0.5F) / static_cast<float>(samples.size()), samples[i] - quantile_of(samples, 0.5F)});
  return stops;
}

// The mean of some stretches of a profile, each drawn out to one length.
class Folding {
 public:
  explicit Folding(float length) : sums_(std::clamp(static_cast<size_t>(length), size_t{2}, size_t{50})) {}

  void add(const Profile& profile, float from, float to) {
    ++count_;
    for (size_t i = 0; i < sums_.size(); ++i) {
      const float place = std::lerp(from, to, (static_cast<float>(i) + 0.5F) / static_cast<float>(sums_.size()));
      sums_[i] += (cyclic(profile, static_cast<int>(std::floor(place))) - sums_[i]) / count_;
    }
  }
  [[nodiscard]] const Profile& mean() const { return sums_; }

 private:
  Profile sums_;
  float count_ = 0;
};

void measure_sections(const Plane& plane, Courses& courses) {
  const auto row_of = [&](int joint) { return joint_place(courses, joint) * static_cast<float>(plane.height); };
  const Profile means = row_means(plane);
  const Folding empty(static_cast<float>(plane.height) / static_cast<float>(courses.count));
  Folding all = empty;
  Folding alternate[2] = {empty, empty};
  Folding bricks(static_cast<float>(plane.width) / static_cast<float>(std::max(courses.columns, 1)));
  std::vector<Profile> sections;
  for (int course = 0; course < courses.count; ++course) {
    Folding own = empty;
    for (Folding* each : {&own, &all, &alternate[course % 2]}) each->add(means, row_of(course), row_of(course + 1));
    sections.push_back(own.mean());
    const Profile columns = column_means(plane, static_cast<int>(row_of(course)), static_cast<int>(row_of(course + 1)));
    const Profile ends = courses.columns == 0 ? Profile() : ends_in_course(plane, courses, course);
    for (size_t i = 0; i < ends.size(); ++i)
      bricks.add(columns, ends[i], i + 1 < ends.size() ? ends[i + 1] : ends[0] + static_cast<float>(plane.width));
  }
  const float tolerance = 0.12F * deviation_of(plane.values);
  const auto apart = [](const Profile& a, const Profile& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F, std::plus(),
                              [](float x, float y) { return (x - y) * (x - y); });
  };
  float from_all = 0;
  float from_alternate = 0;
  for (size_t course = 0; course < sections.size(); ++course) {
    from_all += apart(sections[course], all.mean());
    from_alternate += apart(sections[course], alternate[course % 2].mean());
  }
  courses.paired = courses.count % 2 == 0 && courses.count >= 6 && from_alternate < 0.5F * from_all;
  Profile section = courses.paired ? alternate[0].mean() : all.mean();
  if (courses.paired) section.insert(section.end(), alternate[1].mean().begin(), alternate[1].mean().end());
  courses.section = stops_of(section, courses.paired ? 14 : 8, tolerance);
  if (courses.columns > 0) courses.long_section = stops_of(bricks.mean(), 6, 2 * tolerance);
}

// A lit edge beside a dark joint may be the stronger line of the two, but the joint goes round each brick.
Courses measured(const Plane& plane, const Courses& spaced) {
  Courses ways[2] = {spaced, spaced};
  for (size_t way = 0; way < 2; ++way) {
    measure_joints(plane, way == 0 ? -1 : 1, ways[way]);
    measure_bond(plane, ways[way]);
  }
  const auto strength = [](const Courses& each) { return std::abs(each.contrast) * (each.columns > 0 ? 2.0F : 1); };
  Courses& best = ways[1.3F * strength(ways[0]) >= strength(ways[1]) ? 0 : 1];
  best.waver = waver_of(plane, best);
  measure_sections(plane, best);
  return best;
}

}  // namespace

std::string Courses::description() const {
  if (columns == 0) return fmt::format("{} {}planks", count, upright ? "upright " : "");
  return fmt::format("{} {}{}courses of {}", count, uneven.empty() ? "" : "uneven ", upright ? "upright " : "",
                     columns);
}

// Of two directions, the courses run in the one whose joints are unbroken.
std::optional<Courses> find_courses(const Plane& plane) {
  if (std::min(plane.width, plane.height) < 2 * static_cast<int>(kLeastPitch)) return std::nullopt;
  const Plane planes[2] = {plane, raster_of(plane.height, plane.width, [&](int x, int y) { return plane(y, x); })};
  std::optional<Courses> best;
  float to_beat = -1;
  for (const bool upright : {false, true}) {
    const Plane& laid = planes[upright ? 1 : 0];
    for (const auto find_lines : {lines_by_edges, lines_by_period}) {
      const Profile places = find_lines(laid);
      Courses courses = {upright};
      if (!space_out(places, static_cast<float>(laid.height), courses)) continue;
      // The edges of cells line up here and there too, but no more than in any other row.
      const float by_chance = 1.2F * quantile_of(edge_profile(laid, 0.8F), 0.5F);
      if (const float continuity = continuity_of(laid, places); continuity > std::max(to_beat, by_chance))
        best = measured(laid, courses), to_beat = 1.3F * continuity;
      break;
    }
  }
  return best;
}

}  // namespace leaven::fit
