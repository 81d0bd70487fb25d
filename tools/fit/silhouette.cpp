#include "tools/fit/silhouette.hpp"

#include <numeric>
#include <set>

namespace leaven::fit {
namespace {

using Corner = Loop::value_type;
using Loops = std::vector<Loop>;

// Along the sides of the pixels, with the solid ones on the right.
Loops exact_loops(const Plane& alpha) {
  constexpr Corner kWays[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  constexpr Corner kRightOf[] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};
  const auto solid = [&](Corner at, int way) {
    const int x = at[0] + kRightOf[way % 4][0];
    const int y = at[1] + kRightOf[way % 4][1];
    return x >= 0 && y >= 0 && x < alpha.width && y < alpha.height && alpha(x, y) >= 0.5F;
  };
  Raster<uint8_t> walked(alpha.width + 1, alpha.height + 1);
  Loops loops;
  for (int index = 0; index < alpha.width * alpha.height; ++index) {
    const Corner start = {index % alpha.width, index / alpha.width};
    if (!solid(start, 0) || solid(start, 3) || walked(start[0], start[1]) != 0) continue;
    Loop& loop = loops.emplace_back();
    Corner at = start;
    int way = 0;
    do {
      if (way == 0) walked(at[0], at[1]) = 1;
      at = {at[0] + kWays[way][0], at[1] + kWays[way][1]};
      const int next = solid(at, way + 3) ? (way + 3) % 4 : (solid(at, way) ? way : (way + 1) % 4);
      if (std::exchange(way, next) != next) loop.push_back(at);
    } while (at != start || way != 0);
  }
  return loops;
}

// Removes the corner that changes the least area, again and again (Visvalingam and Whyatt, 1993). It notes how long
// each corner lasts, so that any count of them can be had.
class Simplifier {
 public:
  explicit Simplifier(Loops loops) : loops_(std::move(loops)) {
    for (const Loop& loop : loops_) {
      const size_t first = links_.size();
      for (size_t i = 0; i < loop.size(); ++i)
        links_.push_back({loop[i], first + (i + loop.size() - 1) % loop.size(), first + (i + 1) % loop.size()});
    }
    std::set<std::pair<float, size_t>> queue;
    for (size_t i = 0; i < links_.size(); ++i) queue.emplace(cost_of(i), i);
    while (!queue.empty()) {
      const size_t index = queue.begin()->second;
      Link& link = links_[index];
      if (unseen_below_ == 0 && area_at(index) > 1.05F * base_at(index)) unseen_below_ = queue.size();
      link.lasts_until = queue.size();
      for (const size_t each : {index, link.before, link.after}) queue.erase({cost_of(each), each});
      links_[link.before].after = link.after;
      links_[link.after].before = link.before;
      for (const size_t each : {link.before, link.after}) {
        if (each != index) queue.emplace(cost_of(each), each);
      }
    }
  }

  [[nodiscard]] size_t size() const { return links_.size(); }

  // With fewer corners, an edge moves by more than a pixel.
  [[nodiscard]] size_t faithful_size() const { return unseen_below_; }

  [[nodiscard]] Loops with(size_t corners) const {
    Loops kept;
    const Link* link = links_.data();
    for (const Loop& loop : loops_) {
      Loop simple;
      for (const Corner& corner : loop) {
        if ((link++)->lasts_until <= corners) simple.push_back(corner);
      }
      if (twice_area_of(simple) != 0) kept.push_back(std::move(simple));
    }
    return kept;
  }

 private:
  struct Link {
    Corner at;
    size_t before;
    size_t after;
    size_t lasts_until = 0;
  };

  [[nodiscard]] float area_at(size_t index) const {
    const Link& link = links_[index];
    return static_cast<float>(std::abs(twice_area_of({links_[link.before].at, link.at, links_[link.after].at})));
  }

  [[nodiscard]] float base_at(size_t index) const {
    const Corner before = links_[links_[index].before].at;
    const Corner after = links_[links_[index].after].at;
    return std::max(std::hypot(static_cast<float>(after[0] - before[0]), static_cast<float>(after[1] - before[1])),
                    1.0F);
  }

  // By area alone, the steps of a long edge that is almost level would outlast real corners.
  [[nodiscard]] float cost_of(size_t index) const { return area_at(index) / std::sqrt(base_at(index)); }

  Loops loops_;
  std::vector<Link> links_;
  size_t unseen_below_ = 0;
};

// The share of what either covers that both do. A pixel that an edge cuts near its centre may go either way, so it
// counts against.
float overlap_of(const Loops& loops, const Plane& alpha) {
  constexpr float kDoubt = 0.03F;
  float both = 0;
  float either = 1e-6F;
  for (int y = 0; y < alpha.height; ++y) {
    std::vector<int> surely(alpha.width + 1);
    std::vector<int> maybe(alpha.width + 1);
    for (const Loop& loop : loops) {
      for (size_t i = 0; i < loop.size(); ++i) {
        const Corner from = loop[i];
        const Corner to = loop[(i + 1) % loop.size()];
        if ((from[1] <= y) == (to[1] <= y)) continue;
        const float x = static_cast<float>(from[0]) + static_cast<float>(to[0] - from[0]) *
                                                          (static_cast<float>(y - from[1]) + 0.5F) /
                                                          static_cast<float>(to[1] - from[1]);
        const int turn = to[1] < from[1] ? 1 : -1;
        surely[std::lround(x + kDoubt * static_cast<float>(turn))] += turn;
        maybe[std::lround(x - kDoubt * static_cast<float>(turn))] += turn;
      }
    }
    std::partial_sum(surely.begin(), surely.end(), surely.begin());
    std::partial_sum(maybe.begin(), maybe.end(), maybe.begin());
    for (int x = 0; x < alpha.width; ++x) {
      both += surely[x] > 0 && alpha(x, y) >= 0.5F ? 1 : 0;
      either += maybe[x] > 0 || alpha(x, y) >= 0.5F ? 1 : 0;
    }
  }
  return both / either;
}

}  // namespace

int twice_area_of(const Loop& loop) {
  int area = 0;
  for (size_t i = 0; i < loop.size(); ++i)
    area += loop[i][0] * loop[(i + 1) % loop.size()][1] - loop[i][1] * loop[(i + 1) % loop.size()][0];
  return area;
}

Rim rim_of(const Colors& colors) {
  constexpr int kWidest = 12;
  constexpr float kAlike = 0.04F;  // squared
  constexpr float kLeastShare = 0.65F;
  Rim rim = {Color(), 0, Plane(colors.width, colors.height)};
  Plane left = along(colors, Color{0, 0, 0, 1});
  const auto is_gone = [&](int x, int y) {
    return left(std::clamp(x, 0, left.width - 1), std::clamp(y, 0, left.height - 1)) < 0.5F;
  };
  for (; rim.width < kWidest; ++rim.width) {  // it peels one ring at a time
    std::vector<size_t> ring;
    std::vector<Color> inks;
    for (size_t i = 0; i < left.values.size(); ++i) {
      const int x = static_cast<int>(i) % left.width;
      const int y = static_cast<int>(i) / left.width;
      if (is_gone(x, y) || !(is_gone(x - 1, y) || is_gone(x + 1, y) || is_gone(x, y - 1) || is_gone(x, y + 1)))
        continue;
      ring.push_back(i);
      inks.push_back(straight(colors.values[i]));
      inks.back()[3] = 1;
    }
    if (rim.width == 0) rim.ink = mean_of(inks);
    std::erase_if(inks, [&](Color ink) { return dot(ink - rim.ink, ink - rim.ink) > kAlike; });
    if (rim.width == 0) rim.ink = mean_of(inks);
    if (static_cast<float>(inks.size()) < kLeastShare * static_cast<float>(ring.size())) return rim;
    for (const size_t i : ring) left.values[i] = 0, rim.cover.values[i] = 1;
  }
  return {Color(), 0, Plane(colors.width, colors.height)};
}

std::vector<Loop> trace_silhouette(const Plane& alpha, size_t spare, size_t most) {
  constexpr float kGoodOverlap = 0.985F;
  constexpr float kLeastOverlap = 0.965F;
  const Simplifier simplifier(exact_loops(alpha));
  const auto corners_for = [&](float overlap) {
    size_t corners = 3;
    while (corners < std::min(simplifier.size(), most) && overlap_of(simplifier.with(corners), alpha) < overlap)
      corners += 1 + corners / 16;
    return corners;
  };
  const size_t wanted = std::max(corners_for(kGoodOverlap), simplifier.faithful_size());
  return simplifier.with(std::min(std::max(std::min(wanted, spare), corners_for(kLeastOverlap)), most));
}

}  // namespace leaven::fit
