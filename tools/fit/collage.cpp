#include "tools/fit/collage.hpp"

#include "formats/hash.hpp"

namespace leaven::fit {
namespace {

constexpr int kClimbers = 8;
constexpr int kStarts = 40;
constexpr int kClimbingSteps = 220;
constexpr float kNever = 1e30F;

// Less than one level of 255 on a few pixels.
constexpr float kLeastGain = 1e-3F;

constexpr Color kRgb = {1, 1, 1, 0};
constexpr Color kAlpha = {0, 0, 0, 1};

Color opaque_of(Color color) {
  for (int c = 0; c < 3; ++c) color[c] = std::clamp<float>(color[c], 0, 1);
  color[3] = 1;
  return color;
}

template <class Visit>
void for_each_covered(const Cutout& cutout, const Box& region, Visit visit) {
  const Box box = cutout.box.within(region);
  for (int y = box.top; y < box.bottom; ++y) {
    for (int x = box.left; x < box.right; ++x) {
      if (const float cover = cutout.coverage(x - cutout.box.left, y - cutout.box.top); cover > 0) visit(x, y, cover);
    }
  }
}

}  // namespace

float Paint::share_at(int x, int y) const {
  const auto across = static_cast<float>(fade[2] - fade[0]);
  const auto down = static_cast<float>(fade[3] - fade[1]);
  const float along =
      (static_cast<float>(x - fade[0]) + 0.5F) * across + (static_cast<float>(y - fade[1]) + 0.5F) * down;
  return std::clamp(along / std::max(across * across + down * down, 1.0F), 0.0F, 1.0F);
}

Collage::Sums& Collage::Sums::operator+=(const Sums& other) {
  miss += other.miss;
  below += other.below;
  scalars += other.scalars;
  return *this;
}

// Painting adds alpha * (color - below). With the colour free, that is a regression of the miss on what lies below.
Paint Collage::Sums::best_paint() const {
  constexpr float kLeastAlpha = 0.08F;
  const float weight = scalars[0];
  if (weight < 1e-4F) return {};
  const auto pull = [&](Color color) { return dot(color, miss) - scalars[1]; };
  const auto spread = [&](Color color) { return weight * dot(color, color) - 2 * dot(color, below) + scalars[2]; };
  const auto alpha_for = [&](Color color) {
    return spread(color) < 1e-4F * weight ? 1 : std::clamp(pull(color) / spread(color), kLeastAlpha, 1.0F);
  };
  const Color mean = below / weight * kRgb + kAlpha;
  Color color = opaque_of(mean + miss / weight / alpha_for(mean));
  const float alpha = alpha_for(color);
  color = opaque_of(mean + miss / weight / alpha);
  return {color * kRgb + alpha * kAlpha, std::nullopt, {}, alpha * (2 * pull(color) - alpha * spread(color))};
}

Collage::Collage(Studio& studio, Colors target, Plane weights, bool opaque)
    : studio_(studio),
      target_(std::move(target)),
      weights_(std::move(weights)),
      opaque_(opaque),
      below_(target_.width, target_.height),
      above_(below_),
      running_(target_.width + 1, target_.height) {
  const Figure ground = {Figure::Kind::Panel, {-1, -1, target_.width + 1, target_.height + 1}};
  cutouts_.push_back(opaque ? cut(ground, kNever) : Cutout{ground});
  lay_all();
}

float Collage::squared_error() const {
  float sum = 0;
  for (size_t i = 0; i < target_.values.size(); ++i)
    sum += weights_.values[i] * dot(target_.values[i] - below_.values[i], target_.values[i] - below_.values[i]);
  return sum;
}

Collage::Sums Collage::sums_at(int x, int y, float cover) const {
  const Color below = below_(x, y);
  const Color above = above_(x, y);
  const float seen = (1 - above[3]) * cover;
  const Color miss = (target_(x, y) - above - (1 - above[3]) * below) * (weights_(x, y) * seen);
  const float weight = weights_(x, y) * seen * seen;
  return {miss, below * weight, Color{weight, dot(miss, below), weight * dot(below, below), 0}};
}

void Collage::sum_rows(const Box& box) {
  for (int y = box.top; y < box.bottom; ++y) {
    Sums sums = running_(box.left, y) = {};
    for (int x = box.left; x < box.right; ++x) running_(x + 1, y) = sums += sums_at(x, y, 1);
  }
}

float Collage::gain_of(const Figure& figure, const Box& region, Spans& spans) const {
  if (!figure.is_sound(canvas())) return 0;
  if (region != canvas() && figure.bounds().within(canvas()) != figure.bounds().within(region)) return 0;
  figure.trace(region, spans);
  Sums sums;
  const auto column_at = [&](float x) {
    return static_cast<int>(std::clamp(x, static_cast<float>(region.left), static_cast<float>(region.right)) + 0.5F);
  };
  const Sums* row = spans.rows.empty() ? nullptr : &running_(0, spans.top);
  for (const auto& [left, right] : spans.rows) {
    if (left < right) sums += row[column_at(right)] - row[column_at(left)];
    row += running_.width;
  }
  return sums.best_paint().gain;
}

Figure Collage::climb(Figure figure, const Box& region, Random& random, int steps, float& gain) const {
  Spans spans;
  const Box box = figure.bounds();
  const float widest = 1 + static_cast<float>(box.right - box.left + box.bottom - box.top) / 10;
  gain = gain_of(figure, region, spans);
  for (int step = 0; step < steps; ++step) {
    const float share = random.unit();
    const Figure other = figure.mutated(random, widest * share * share);
    if (const float found = gain_of(other, region, spans); found > gain) gain = found, figure = other;
  }
  return figure;
}

// Starts lie where the picture is most wrong, as far as a few looks can tell.
Figure Collage::propose(uint32_t kinds, Random& random, float& gain) const {
  constexpr int kLooks = 4;
  Spans spans;
  Figure best = {Figure::Kind::Panel, {0, 0, 1, 1}};
  gain = 0;
  const auto longest = static_cast<float>(std::max(target_.width, target_.height));
  for (int start = 0; start < kStarts; ++start) {
    std::pair<int, int> place;
    float worst = -1;
    for (int look = 0; look < kLooks; ++look) {
      const int x = random.below(target_.width);
      const int y = random.below(target_.height);
      const float miss = weights_(x, y) * dot(target_(x, y) - below_(x, y), target_(x, y) - below_(x, y));
      if (miss > worst) worst = miss, place = {x, y};
    }
    const Figure figure =
        Figure::random(random, place.first, place.second, longest / 2 * std::exp2(-5 * random.unit()) + 1);
    if ((kinds >> static_cast<int>(figure.kind) & 1) == 0) continue;
    if (const float found = gain_of(figure, canvas(), spans); found > gain) gain = found, best = figure;
  }
  return gain > 0 ? climb(best, canvas(), random, kClimbingSteps, gain) : best;
}

// It runs the way that the miss changes most, from one side of the figure to the other.
Paint Collage::faded_paint(const Cutout& cutout) const {
  const float alpha = cutout.paint.color[3];
  const auto wanted_at = [&](const Sums& sums) { return (sums.miss / alpha + sums.below) * kRgb; };
  Color moments = {};  // of 1, x and y
  for_each_covered(cutout, canvas(), [&](int x, int y, float cover) {
    moments += sums_at(x, y, cover).scalars[0] * Color{1, static_cast<float>(x), static_cast<float>(y)};
  });
  const Color centre = moments / std::max<float>(moments[0], 1e-6F);
  Color slopes[2] = {};
  float spreads[2] = {1e-6F, 1e-6F};
  for_each_covered(cutout, canvas(), [&](int x, int y, float cover) {
    const Sums sums = sums_at(x, y, cover);
    const float offsets[2] = {static_cast<float>(x) - centre[1], static_cast<float>(y) - centre[2]};
    for (int axis = 0; axis < 2; ++axis)
      slopes[axis] += wanted_at(sums) * offsets[axis], spreads[axis] += sums.scalars[0] * offsets[axis] * offsets[axis];
  });
  for (int axis = 0; axis < 2; ++axis) slopes[axis] /= spreads[axis];
  const float angle =
      std::atan2(2 * dot(slopes[0], slopes[1]), dot(slopes[0], slopes[0]) - dot(slopes[1], slopes[1])) / 2;
  const float way[2] = {std::cos(angle), std::sin(angle)};
  const float reach = 1.8F * std::sqrt((way[0] * way[0] * spreads[0] + way[1] * way[1] * spreads[1]) /
                                       std::max<float>(moments[0], 1e-6F));
  Paint paint;
  for (int i = 0; i < 4; ++i)
    paint.fade[i] = static_cast<int>(std::lround(centre[1 + i % 2] + 0.5F + way[i % 2] * (i < 2 ? -reach : reach)));

  Color wanted[2] = {};
  float normal[3] = {1e-6F, 0, 1e-6F};
  for_each_covered(cutout, canvas(), [&](int x, int y, float cover) {
    const Sums sums = sums_at(x, y, cover);
    const float share = paint.share_at(x, y);
    wanted[0] += wanted_at(sums) * (1 - share);
    wanted[1] += wanted_at(sums) * share;
    normal[0] += sums.scalars[0] * (1 - share) * (1 - share);
    normal[1] += sums.scalars[0] * (1 - share) * share;
    normal[2] += sums.scalars[0] * share * share;
  });
  const float determinant = std::max(normal[0] * normal[2] - normal[1] * normal[1], 1e-9F);
  const Color from = rounded_to_bytes(opaque_of((wanted[0] * normal[2] - wanted[1] * normal[1]) / determinant));
  const Color to = rounded_to_bytes(opaque_of((wanted[1] * normal[0] - wanted[0] * normal[1]) / determinant));
  for_each_covered(cutout, canvas(), [&](int x, int y, float cover) {
    const Sums sums = sums_at(x, y, cover);
    const Color change = alpha * (from + paint.share_at(x, y) * (to - from) - below_(x, y));
    paint.gain += 2 * dot(change, sums.miss) - sums.scalars[0] * dot(change, change);
  });
  paint.color = from * kRgb + alpha * kAlpha;
  paint.faded_to = to * kRgb + alpha * kAlpha;
  return paint;
}

// A fade must gain this much more than a flat colour. Below 0, the price is that share of the flat colour's gain.
Cutout Collage::cut(const Figure& figure, float price_of_fade) const {
  Cutout cutout = {figure, figure.bounds().within(canvas())};
  cutout.coverage = figure.coverage(cutout.box);
  Sums sums;
  for (int y = cutout.box.top; y < cutout.box.bottom; ++y) {
    Sums row;  // apart, since a float cannot hold one long sum well
    for_each_covered(cutout, {0, y, target_.width, y + 1},
                     [&](int x, int, float cover) { row += sums_at(x, y, cover); });
    sums += row;
  }
  cutout.paint = sums.best_paint();
  cutout.paint.color = rounded_to_bytes(cutout.paint.color);
  if (price_of_fade == kNever || cutout.paint.color[3] == 0) return cutout;
  const Paint faded = faded_paint(cutout);
  if (faded.gain - cutout.paint.gain > std::max({price_of_fade, -price_of_fade * cutout.paint.gain, 100 * kLeastGain}))
    cutout.paint = faded;
  return cutout;
}

void Collage::lay(const Cutout& cutout, const Box& region, Colors& onto) {
  const Paint& paint = cutout.paint;
  const Color from = paint.color * kRgb + kAlpha;
  const Color change = (paint.faded_to.value_or(paint.color) - paint.color) * kRgb;
  for_each_covered(cutout, region, [&](int x, int y, float cover) {
    onto(x, y) += (from + (paint.faded_to ? paint.share_at(x, y) : 0) * change - onto(x, y)) * (cover * paint.color[3]);
  });
}

void Collage::lay_all() {
  below_ = above_ = Colors(target_.width, target_.height);
  for (const Cutout& cutout : cutouts_) lay(cutout, canvas(), below_);
  sum_rows(canvas());
}

bool Collage::add(uint32_t kinds, bool fades) {
  constexpr float kShareForFade = 0.2F;
  if (cutouts_.size() == 1 && opaque_ && fades && !cutouts_[0].paint.faded_to) refine(true);
  std::vector<std::pair<float, Figure>> found(studio_.scaled(kClimbers));
  const uint64_t search = combine(studio_.request.seed, ++searches_);
  studio_.in_parallel(found.size(), [&](size_t index, size_t /*worker*/) {
    Random random(combine(search, index));
    found[index].second = propose(kinds, random, found[index].first);
  });
  auto [gain, figure] =
      *std::max_element(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  if (gain < kLeastGain) return false;
  Random random(search);
  Cutout cutout = cut(climb(figure, canvas(), random, kClimbingSteps, gain), fades ? -kShareForFade : kNever);
  if (cutout.paint.gain < kLeastGain) return false;
  lay(cutout, canvas(), below_);
  sum_rows({0, cutout.box.top, target_.width, cutout.box.bottom});
  cutouts_.push_back(std::move(cutout));
  return true;
}

void Collage::remove_last() {
  cutouts_.pop_back();
  lay_all();
}

void Collage::flatten_ground() {
  if (cutouts_[0].paint.faded_to) refine(false);
}

// A fade takes about the bytes of a figure, so it must gain what the last figures do.
void Collage::refine(bool fades) {
  constexpr int kMargin = 10;
  constexpr size_t kRecent = 5;
  float price = 0;
  for (size_t i = std::max(cutouts_.size(), kRecent + 1) - kRecent; i < cutouts_.size(); ++i)
    price += cutouts_[i].paint.gain / kRecent;
  if (cutouts_.size() == 1)
    price = 0.02F * static_cast<float>(target_.values.size()) *
            std::pow(deviation_of(along(target_, kRgb / 2).values), 2.0F);
  Random random(combine(studio_.request.seed, ++searches_));
  below_ = Colors(target_.width, target_.height);
  for (size_t index = opaque_ ? 0 : 1; index < cutouts_.size() && !studio_.stopped(); ++index) {
    Cutout& cutout = cutouts_[index];
    const Box region = cutout.box.grown(kMargin).within(canvas());
    for (int y = region.top; y < region.bottom; ++y)
      std::fill_n(&above_(region.left, y), region.right - region.left, Color{});
    for (size_t later = index + 1; later < cutouts_.size(); ++later) lay(cutouts_[later], region, above_);
    const float own_price = !fades ? kNever : price * (cutout.paint.faded_to ? 0.7F : 1);
    const Cutout repainted = cut(cutout.figure, own_price);
    if (index > 0) {
      sum_rows(region);
      float gain = 0;
      const Figure moved = climb(cutout.figure, region, random, 2 * kClimbingSteps, gain);
      if (moved.numbers != cutout.figure.numbers) cutout = cut(moved, own_price);
      if (moved.numbers == repainted.figure.numbers || cutout.paint.gain < repainted.paint.gain) cutout = repainted;
    } else if (repainted.paint.color[3] > 0) {
      cutout.paint = repainted.paint;
      cutout.paint.color[3] = 1;
      if (cutout.paint.faded_to) (*cutout.paint.faded_to)[3] = 1;
    }
    lay(cutout, canvas(), below_);
  }
  if (cutouts_.size() > 1)
    cutouts_.erase(std::remove_if(cutouts_.begin() + 1, cutouts_.end(),
                                  [](const Cutout& each) { return each.paint.gain < kLeastGain; }),
                   cutouts_.end());
  lay_all();
}

}  // namespace leaven::fit
