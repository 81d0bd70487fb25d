// Places stamps, and works out each one's arguments, before any size of output is known.
//
// A stamp's picture is a raster like any other, stored at about the size at which it will show. So it is as sharp and
// as well antialiased as a formula, and stamps that are alike share their planes.
#include "formats/hash.hpp"
#include "vm/call.hpp"
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/stamps.hpp"
#include "vm/operators/layouts.hpp"
#include "vm/operators/shelf.hpp"
#include "vm/raster/resample.hpp"

#include <bit>
#include <cstring>

namespace leaven::vm {
namespace {

constexpr float kSmallest = 1e-5F;
constexpr float kLargest = 2;

// Under `height`, a grey stamp covers fully from one over this up.
constexpr float kHeightSharpness = 12;

// For each pixel of whole batches. A stamp also takes a margin of pixels and a vector's worth of each row, and a test
// in each tile. On a flat canvas it repeats down the height.
uint64_t stamp_cost(const Settings& settings, const Domain& domain) {
  const auto count = static_cast<float>(settings.whole[0]);
  const auto width = static_cast<float>(domain.width);
  const auto height = static_cast<float>(domain.height);
  const float pixel = max(1 / width, domain.aspect / height).number();
  const float side = sqrt(settings.real[0]).number() + 3 * pixel * sqrt(count).number();
  const float touched = side * side / domain.aspect * (width + 16) * height;
  const auto padded = static_cast<float>(round_up(domain.width, kBatchWidth) * round_up(domain.height, kBatchHeight));
  return static_cast<uint64_t>(min(200 * touched / padded + count / 256, 1e9F).number());
}

const Kernel kScatter = {.role = Role::Positional,
                         .inputs = 1,
                         .outputs = kStampOutputs,
                         .traits = kBounded,
                         .cost = 16,
                         .labels = kWinnerOutputs,
                         .scratch = kStampOutputs * kBatchWidth * kTileHeight,
                         .run = LEAVEN_PER_SIMD(run_scatter),
                         .extra_cost = stamp_cost};

// The next of 1, 1.5, 2, 3, 4 and so on, times any power of two.
float size_class(float length) {
  constexpr uint32_t kLowBits = (1U << 22) - 1;
  return std::bit_cast<float>((std::bit_cast<uint32_t>(length < 0.002F ? 0.002F : length) + kLowBits) & ~kLowBits);
}

// What is worked out for each spot.
enum Trait : uint8_t { kWidth, kLength, kCosine, kSine, kRed, kGreen, kBlue, kAlpha, kLift, kKept, kKey, kTraits };

// One drawing of the stamp.
struct Drawing {
  Scalar cover;
  Scalar height;  // these are weighted by the cover
  Color color;
  bool only_grey = false;
};

class Scatterer {
 public:
  Scatterer(Call& call, StampBlend blend, bool snap)
      : call_(call),
        graph_(call.graph()),
        blend_(blend),
        snap_(snap),
        spots_(graph_.heap()),
        traits_(graph_.heap()),
        drawings_(graph_.heap()),
        drawing_index_(graph_.heap()),
        shelf_(graph_) {}

  bool place(const Layout& layout) {
    place_spots(layout, graph_.heap(), spots_);
    graph_.add_effort(layout.count * (layout.kind == LayoutKind::Poisson ? 8 : 1) + spots_.size());
    padded_ = round_up(spots_.size() + 1, kBatchLanes);
    return traits_.assign(kTraits * padded_, 0);
  }

  // Reads each formula at every spot, as a picture with one spot to a pixel.
  bool work_out(const Scalar (&formulas)[kTraits]) {
    const uint32_t table = graph_.add_table(3 * padded_);
    if (table == kNone) return false;
    for (uint32_t i = 0; i < spots_.size(); ++i) {
      float* row = graph_.table(table) + i;
      row[0] = spots_[i].u;
      row[padded_] = spots_[i].v;
      row[size_t{2} * padded_] = static_cast<float>(i);
    }
    const auto column = [&](uint32_t index) {
      return make_node(graph_, kernel::table, {0, {}, {}, table + index * padded_});
    };
    const Domain declared = canvas(call_.declared().width, call_.declared().height);
    const Vector at = {column(0), column(1)};
    Resampler resampler(graph_, at, column(2), declared);
    Sink sinks[kTraits];
    for (uint32_t i = 0; i < kTraits; ++i) {
      sinks[i] = {{resampler.read(formulas[i]).term},
                  {reinterpret_cast<uint8_t*>(&traits_[i * padded_]), kBatchWidth * sizeof(float), SampleType::F32, 1}};
    }
    return call_.workshop().render({kBatchWidth, static_cast<int32_t>(padded_ / kBatchWidth), declared.aspect}, sinks,
                                   kTraits);
  }

  // The kernel's node, or a constant if no stamp is kept or there is an error.
  Scalar stamp_all(const Argument& stamp, uint32_t variants, bool grey_tint) {
    grey_ = grey_tint;
    uint32_t count = 0;
    float largest = kSmallest;
    for (uint32_t i = 0; i < spots_.size(); ++i) {
      count += trait(kKept, i) != 0 ? 1 : 0;
      largest = trait(kWidth, i) > largest ? trait(kWidth, i) : largest;
    }
    const uint32_t padded = round_up(count, kStampPadding);
    Settings settings = {0,
                         {0, static_cast<int32_t>(blend_), graph_.asset_is(kCrisp) ? 1 : 0},
                         {},
                         graph_.add_table((kReachColumns + kStampFloats) * padded)};
    variants_ = variants == 0 ? kNone : variants;
    if (drawing(stamp, 0) == nullptr) return {};
    for (uint32_t i = 0; i < spots_.size(); ++i) {
      if (trait(kKept, i) == 0) continue;
      const Drawing* drawn = drawing(stamp, i);
      if (drawn == nullptr || graph_.heap().error.failed()) return {};
      const Stamp placed = stamp_at(i, *drawn, largest);
      write(placed, spots_[i], graph_.table(settings.data), settings.whole[0]++, padded);
      const float longer = placed.width > placed.height ? placed.width : placed.height;
      settings.real[0] += placed.width * placed.height + longer * longer / 16;
    }
    if (blend_ == StampBlend::Auto)
      settings.whole[1] = static_cast<int32_t>(grey_ ? StampBlend::Max : StampBlend::Over);
    return count == 0 ? Scalar() : make_node(graph_, kScatter, settings, shelf_.list());
  }

  [[nodiscard]] bool grey() const { return grey_; }
  [[nodiscard]] bool refused() const { return refused_; }

 private:
  [[nodiscard]] float trait(int which, uint32_t spot) const { return traits_[which * padded_ + spot]; }

  const Drawing* drawing(const Argument& stamp, uint32_t spot) {
    const uint32_t index = alike_ ? 0 : spot % variants_;
    if (const uint32_t known = drawing_index_.find(index); known != kNone) return &drawings_[known];
    bool alike = false;
    const Value made = call_.stamp(stamp, index, alike);
    if (index == 0) alike_ = alike;
    refused_ = !first_field(call_.workshop(), made).is_image();
    if (refused_ || !drawings_.push(drawing_of(made)) || !drawing_index_.add(index)) return nullptr;
    grey_ = grey_ && drawings_.back().color.grey;
    return &drawings_.back();
  }

  [[nodiscard]] Drawing drawing_of(const Value& made) const {
    const Store& store = call_.workshop().store;
    const auto field = [&](Field id) {
      return made.tag == Tag::Record ? store.field(made, static_cast<uint32_t>(id)) : Value{};
    };
    const Value mask = field(Field::mask);
    const Value height = field(Field::height);
    const Color first = store.color(first_field(call_.workshop(), made));
    const Color paint =
        field(Field::color).given() ? store.color(field(Field::color)) : (first.grey ? Color::of(1) : first);
    const Scalar level = height.given() ? luminance(store.color(height)) : first.rgb[0];
    if (!mask.given() && !field(Field::color).given() && first.grey) return {level, level, paint, true};

    Scalar cover = mask.given() ? saturate(luminance(store.color(mask))) : 1;
    if (!mask.given() && height.given() && paint.alpha.is(1)) cover = saturate(level * kHeightSharpness);
    cover = cover * paint.alpha;
    return {cover, height.given() ? level * cover : cover,
            map_rgb(paint, [&](Scalar c) { return c.constant() ? c : c * cover; })};
  }

  Stamp stamp_at(uint32_t spot, const Drawing& drawn, float largest) {
    const float width = trait(kWidth, spot);
    const float height = trait(kLength, spot);
    const auto shelve = [&](Scalar plane) {
      return shelf_.place(plane, snap_ ? width : size_class(width), snap_ ? height : size_class(height));
    };
    Stamp stamp = {{shelve(drawn.cover),
                    drawn.height.term == drawn.cover.term ? -1 : shelve(drawn.height),
                    {},
                    drawn.only_grey && blend_ == StampBlend::Height ? kHeightSharpness : 1},
                   width,
                   height,
                   trait(kCosine, spot),
                   trait(kSine, spot),
                   width / largest,
                   trait(kLift, spot),
                   {},
                   trait(kKey, spot)};
    for (int c = 0; c < 3; ++c) {
      const Scalar channel = drawn.color.rgb[c];
      stamp.planes.rgb[c] = channel.constant() ? -1 : shelve(channel);
      stamp.tint[c] = trait(kRed + c, spot) * (channel.constant() ? channel.number() : 1);
    }
    stamp.tint[3] = trait(kAlpha, spot);
    return stamp;
  }

  void write(const Stamp& stamp, StampSpot centre, float* table, size_t index, size_t padded) const {
    const float cosine = stamp.cosine < 0 ? -stamp.cosine : stamp.cosine;
    const float sine = stamp.sine < 0 ? -stamp.sine : stamp.sine;
    const float reach_x = (stamp.width * cosine + stamp.height * sine) / 2;
    const float reach_y = (stamp.width * sine + stamp.height * cosine) / 2;
    const auto snapped = [this](float middle, float reach, uint32_t side) {
      const float half = reach * static_cast<float>(call_.declared().width);
      return (floor(middle * static_cast<float>(side) - half + 0.5F).number() + half) / static_cast<float>(side);
    };
    if (snap_)
      centre = {snapped(centre.u, reach_x, call_.declared().width),
                snapped(centre.v, reach_y, call_.declared().height)};
    const float reach[kReachColumns] = {centre.u, centre.v, reach_x, reach_y};
    for (size_t column = 0; column < kReachColumns; ++column) table[column * padded + index] = reach[column];
    std::memcpy(table + kReachColumns * padded + index * kStampFloats, &stamp, sizeof stamp);
  }

  Call& call_;
  Graph& graph_;
  StampBlend blend_;
  bool snap_;
  Array<StampSpot> spots_;
  uint32_t padded_ = 0;
  Array<float> traits_;
  uint32_t variants_ = kNone;
  Array<Drawing> drawings_;
  HashIndex drawing_index_;
  bool alike_ = false;
  bool grey_ = true;
  bool refused_ = false;  // a block gave no image
  Shelf shelf_;
};

}  // namespace

Value build_scatter(Call& call) {
  const auto [stamp, count, size, angle, tint, blend, kind, density, stretch, lift, variants, jitter, rows, snap] =
      call.arguments(params::of_scatter);
  const Layout layout = {static_cast<LayoutKind>(kind.whole()),
                         static_cast<uint32_t>(count.whole()),
                         static_cast<uint32_t>(rows.whole()),
                         jitter.number(),
                         canvas(call.declared().width, call.declared().height).aspect,
                         call.drawn_bits()};
  const Scalar width = size.given() ? size.scalar() : spacing_of(layout);
  const Scalar spot = call.leaf(kernel::instance);
  const Scalar kept = less(random(spot, combine(layout.seed, ~0ULL)), density.scalar()) * less(0, width);
  const Color paint = tint.color();
  const bool crisp = call.graph().asset_is(kCrisp);
  const bool snaps = crisp || snap.whole() != 0;
  const auto side = [&](Scalar length) {
    const auto pixels = static_cast<float>(call.declared().width);
    return clamp(snaps ? floor(length * pixels + 0.5F) / pixels : length, crisp ? 1 / pixels : kSmallest, kLargest);
  };
  const Scalar formulas[kTraits] = {side(width),
                                    side(width * stretch.scalar()),
                                    cos(angle.scalar()),
                                    sin(angle.scalar()),
                                    paint.rgb[0],
                                    paint.rgb[1],
                                    paint.rgb[2],
                                    saturate(paint.alpha),
                                    lift.scalar(),
                                    kept,
                                    random(spot, combine(layout.seed, ~1ULL))};

  Scatterer scatterer(call, static_cast<StampBlend>(blend.whole()), snaps);
  if (!scatterer.place(layout) || !scatterer.work_out(formulas)) return {};
  const Scalar node = scatterer.stamp_all(stamp, static_cast<uint32_t>(variants.whole()), paint.grey);
  if (scatterer.refused()) return {};
  const Scalar cover = saturate(node.output(kStampCover));
  Color color = Color::of(node.output(kStampRed));
  if (!scatterer.grey()) {
    color = {{node.output(kStampRed) / cover, node.output(kStampGreen) / cover, node.output(kStampBlue) / cover},
             cover,
             false};
  }
  return call.give({{Field::color, call.give(color)},
                    {Field::height, node.output(kStampHeight)},
                    {Field::mask, cover},
                    {Field::random, node.output(kStampRandom)},
                    {Field::u, node.output(kStampU)},
                    {Field::v, node.output(kStampV)}});
}

}  // namespace leaven::vm
