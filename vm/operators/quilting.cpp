// Efros and Freeman, "Image quilting for texture synthesis and transfer", 2001.
//
// The patches are picked and cut here, at the declared size, so every output size shows the same quilt. Each map of the
// donor then stays a raster, which one kernel reads through those cuts.
#include "formats/hash.hpp"
#include "formats/picture_data.hpp"
#include "vm/operators/patterns.hpp"
#include "vm/quilting/cuts.hpp"
#include "vm/quilting/transfer.hpp"

#include <bit>
#include <numeric>

namespace leaven::vm {
namespace {

using namespace quilting;

Domain donor_domain(const Settings& settings, const Domain& /*domain*/) {
  return {settings.whole[0], settings.whole[1], settings.real[1]};
}

const Kernel kPatchwork = {.role = Role::Gather,
                           .inputs = 1,
                           .traits = kEndless,
                           .cost = 80,
                           .run = LEAVEN_ANY_SIMD(run_patchwork),
                           .source_domain = donor_domain};

// The parameters that both operators end with.
struct Common {
  Argument donor, patch, overlap, tolerance, soft, size, replay, picks;
};

class Quilter {
 public:
  Quilter(Call& call, const Common& given)
      : call_(call), workshop_(call.workshop()), given_(given), guide_(workshop_.heap), picks_(workshop_.heap) {}

  // `share` is how many default patches fit along the donor.
  bool read_donor(int32_t share) {
    const Color shown = workshop_.store.color(
        layer(Field::color).given() ? layer(Field::color) : first_field(workshop_, given_.donor.value()));
    if (!measure(shown, share)) return false;
    const Scalar height = layer(Field::height).given() ? luminance(workshop_.store.color(layer(Field::height))) : 0;
    const Color weighted = map_rgb(shown, [&](Scalar channel) { return channel * shown.alpha; });
    brightness_ = luminance(weighted);
    Array<float> channels(workshop_.heap);
    if (!render(donor_,
                {weighted.rgb[0], weighted.rgb[1], weighted.rgb[2], shown.alpha.varies() ? shown.alpha : height}, 4,
                channels))
      return false;
    const auto sides = static_cast<int32_t>(std::gcd(call_.declared().width, call_.declared().height));
    if (!guide_.read(channels.begin(), donor_.width, donor_.height, sides, patch_.side / 3)) return false;

    const int32_t grain = guide_.grain;
    whole_pixels_ = whole_pixels_ || call_.graph().asset_is(kCrisp);
    patch_.side /= grain;
    patch_.overlap = std::clamp((patch_.overlap + grain / 2) / grain, 1, patch_.side - 1);
    size_[0] = static_cast<int32_t>(call_.declared().width) / grain;
    size_[1] = static_cast<int32_t>(call_.declared().height) / grain;
    for (const int32_t number : {size_[0], size_[1], guide_.size[0], patch_.side, patch_.overlap}) note(number);
    for (const uint64_t bits : {call_.drawn_bits(), call_.layout_bits()}) note(bits);
    note(std::bit_cast<uint32_t>(given_.tolerance.number()));
    note_all(guide_.pixels);
    return true;
  }

  bool read_maps(const Argument& target, const Argument& by, Correspondence& maps) {
    const float pixel = 1 / static_cast<float>(donor_.width);
    const Scalar own = by.given() ? by.scalar() : blur(call_.graph(), brightness_, 2 * pixel, 2 * pixel);
    const Color wanted = target.color();
    Domain reduced = donor_;
    reduced.width = guide_.size[0];
    reduced.height = guide_.size[1];
    if (!render_bytes(reduced, own, maps.donor) ||
        !render_bytes(canvas(size_[0], size_[1]), luminance(wanted) * wanted.alpha, maps.target))
      return false;
    if (!by.given()) match_ranges(maps);
    note_all(maps.donor);
    note_all(maps.target);
    note(combine(maps.passes, std::bit_cast<uint32_t>(maps.weight)));
    return true;
  }

  // `pick` runs the search, unless the picks are stored.
  template <class Picker>
  Value sew(int32_t passes, Picker pick) {
    Patch last = patch_;
    for (int32_t pass = 1; pass < passes; ++pass) last = last.shrunk();
    const Patchwork work = {last.over(size_), guide_.grain};
    const Observer& observer = workshop_.options.observer;
    if (observer.working != nullptr) observer.working(observer.user, call_.graph().origin());
    const uint64_t pixels = uint64_t{1} * size_[0] * size_[1];
    if (!workshop_.afford(work.floats() * sizeof(float) + 6 * uint64_t{1} * size_[0] * last.side, 100 * pixels))
      return {};
    const uint32_t table = call_.graph().add_table(static_cast<uint32_t>(std::min<uint64_t>(work.floats(), kNone)));
    if (table == kNone) return {};
    if (!replay(work.grid)) {
      Search search(workshop_, guide_, given_.tolerance.number());
      if (!guide_.find_tones() || !search.lay_courses(patch_.over(size_), call_.layout_bits()) ||
          !pick(search, guide_, size_, patch_, picks_))
        return {};
      if (observer.picked != nullptr && given_.replay.whole() != 0)
        observer.picked(observer.user, call_.graph().origin(), fingerprint_, picks_[0].at, 2 * picks_.size());
    }
    if (!cut_patches(workshop_.heap, guide_, work, picks_.begin(), call_.graph().table(table))) return {};
    return quilted_layers(table, last.overlap);
  }

 private:
  [[nodiscard]] Value layer(Field field) const {
    const Value& donor = given_.donor.value();
    return donor.tag == Tag::Record ? workshop_.store.field(donor, static_cast<uint32_t>(field)) : Value{};
  }

  bool measure(const Color& shown, int32_t share) {
    const Size asset = call_.declared();
    OwnSize own = own_size_of(call_.graph(), shown, whole_pixels_);
    const bool sized = own.width != 0;
    if (!sized) own = {asset.width, asset.height};
    const uint32_t width = given_.size.given() ? given_.size.whole() : (sized ? own.width : (own.width + 1) / 2);
    donor_ = canvas(width, std::clamp((own.height * width + own.width / 2) / own.width, 1U, kMaxSide));
    if (!own.square_pixels) donor_.aspect = canvas(asset.width, asset.height).aspect;

    const int32_t shorter = std::min(donor_.width, donor_.height);
    const int32_t usual = std::min(shorter / share, static_cast<int32_t>(std::max(asset.width, asset.height) / 2));
    patch_.side = given_.patch.given() ? given_.patch.whole() : std::max(usual, std::clamp(shorter / 2, 2, 8));
    patch_.overlap = given_.overlap.given() ? given_.overlap.whole() : std::max(patch_.side / 4, 1);
    Error& error = workshop_.heap.error;
    if (patch_.side > shorter) {
      return error.fail(Status::BadArgument, "the donor is %x% pixels, which is smaller than a `patch` of %",
                        digits(donor_.width), digits(donor_.height), digits(patch_.side));
    }
    return patch_.overlap < patch_.side ||
           error.fail(Status::BadArgument, "an `overlap` of % pixels must be smaller than the `patch`, which is %",
                      digits(patch_.overlap), digits(patch_.side));
  }

  bool render(const Domain& domain, const Scalar (&channels)[4], uint8_t count, Array<float>& pixels) {
    const uint64_t values = uint64_t{count} * domain.width * domain.height;
    if (!workshop_.afford(2 * values * sizeof(float), 96 * values) || !pixels.assign(static_cast<uint32_t>(values), 0))
      return false;
    const Sink sink = {
        {channels[0].term, channels[1].term, channels[2].term, channels[3].term},
        {reinterpret_cast<uint8_t*>(pixels.begin()), sizeof(float) * domain.width * count, SampleType::F32, count}};
    return workshop_.render(domain, &sink, 1);
  }

  bool render_bytes(const Domain& domain, Scalar grey, Array<uint8_t>& pixels) {
    const uint32_t count = domain.width * domain.height;
    if (!workshop_.afford(count, count) || !pixels.assign(count, 0)) return false;
    const Sink sink = {{grey.term}, {pixels.begin(), static_cast<size_t>(domain.width), SampleType::U8, 1}};
    return workshop_.render(domain, &sink, 1);
  }

  void note(uint64_t value) { fingerprint_ = combine(fingerprint_, value); }

  template <class Item>
  void note_all(const Array<Item>& items) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < items.size(); ++i) sum += scramble(uint64_t{i} << 32 | items[i]);
    note(sum);
  }

  // Stored picks are a picture of the fingerprint's bytes, and then of x and y for each patch. They count only if the
  // search would read just what it did then, so a param or a tile that changes the donor has it run after all.
  bool replay(const quilting::Grid& grid) {
    if (!given_.picks.given()) return false;
    const uint8_t* bytes = call_.graph().tables().payload + given_.picks.value().first;
    const PictureData stored = PictureData::read({bytes, bytes + given_.picks.value().count});
    if (stored.width * stored.height < sizeof fingerprint_ + 2 * uint64_t{grid.patches()}) return false;
    uint32_t next = 0;
    for (; next < sizeof fingerprint_; ++next) {
      if (stored.sample(next) != (fingerprint_ >> (8 * next) & 255)) return false;
    }
    if (!picks_.assign(grid.patches(), {})) return false;
    for (Pick& pick : picks_) {
      for (uint16_t& place : pick.at) place = static_cast<uint16_t>(stored.sample(next++));
    }
    return true;
  }

  [[nodiscard]] Value quilted_layers(uint32_t table, int32_t overlap) const {
    Graph& graph = call_.graph();
    const bool hard = whole_pixels_ || guide_.grain > 1;
    const float soft = given_.soft.given() ? given_.soft.number() : (hard ? 0 : 0.5F + static_cast<float>(overlap) / 8);
    const Settings settings = {0, {donor_.width, donor_.height}, {soft, donor_.aspect}, table};
    const auto quilted = [&](Scalar plane) {
      return plane.varies() ? make_node(graph, kPatchwork, settings, plane) : plane;
    };
    return call_.map_layers(given_.donor.value(), [&](const Color& layer) {
      return stretch(graph, filter_weighted(layer, quilted), {call_.declared().width, call_.declared().height, true},
                     whole_pixels_);
    });
  }

  Call& call_;
  Workshop& workshop_;
  Common given_;
  Domain donor_ = {};
  bool whole_pixels_ = false;
  Scalar brightness_;
  Guide guide_;
  Patch patch_ = {};  // these two are in grains
  int32_t size_[2] = {};
  uint64_t fingerprint_ = 0;
  Array<Pick> picks_;
};

}  // namespace

Value build_quilt(Call& call) {
  const auto [donor, patch, overlap, tolerance, soft, size, replay, picks] = call.arguments(params::of_quilt);
  Quilter quilter(call, {donor, patch, overlap, tolerance, soft, size, replay, picks});
  if (!quilter.read_donor(3)) return {};
  return quilter.sew(
      1, [&call](Search& search, const Guide& /*guide*/, const int32_t(&sides)[2], Patch first, Array<Pick>& found) {
        return search.run(first.over(sides), {}, call.drawn_bits(), found);
      });
}

Value build_transfer(Call& call) {
  const auto [donor, target, weight, passes, by, patch, overlap, tolerance, soft, size, replay, picks] =
      call.arguments(params::of_transfer);
  Quilter quilter(call, {donor, patch, overlap, tolerance, soft, size, replay, picks});
  Correspondence maps(call.workshop().heap);
  maps.weight = weight.number();
  maps.passes = passes.whole();
  if (!quilter.read_donor(8) || !quilter.read_maps(target, by, maps)) return {};
  return quilter.sew(
      maps.passes, [&](Search& search, const Guide& guide, const int32_t(&sides)[2], Patch first, Array<Pick>& found) {
        return transfer(call.workshop(), search, guide, maps, sides, first, call.drawn_bits(), found);
      });
}

}  // namespace leaven::vm
