// `modified`: draws a list of modifiers that keeps their rules, applies it, and sees that each of them shows.
#include "vm/call.hpp"

#include <bit>

namespace leaven::vm {
namespace {

constexpr uint32_t kTries = 32;  // for each place in the list
constexpr uint32_t kMaxArguments = 32;
constexpr uint32_t kMaxSubjects = 24;  // `on` has a bit for each, in a float

// A pixel counts as changed once a channel has moved this far.
constexpr float kNoticeable = 0.1F;

struct Drawn {
  uint32_t kind = kNone;
  uint32_t part = 0;
  uint32_t scope = 0;   // of its draws. It is a draw itself, so making that again renews them all
  Sources sources = 0;  // of that draw
  Value values;         // for itself and then its twin: the arguments, and the region if it has one
};

class Modifying {
 public:
  Modifying(Call& call, const Value& subject, const Value& kinds, bool several)
      : call_(call),
        store_(call.workshop().store),
        subject_(subject),
        kinds_(kinds),
        parts_(several ? subject.count : 1),
        several_(several),
        list_(call.workshop().heap),
        counts_(call.workshop().heap) {}

  [[nodiscard]] bool well_formed() const {
    if (kinds_.tag != Tag::List || (several_ && (subject_.tag != Tag::Record || parts_ > kMaxSubjects))) return false;
    for (uint32_t kind = 0; kind < kinds_.count && call_.graph().afford(kRules); ++kind) {
      const Value rules = store_.item(kinds_, kind);
      if (rules.tag != Tag::List || rules.count != kRules) return false;
      const uint32_t arity = call_.blocks().arity_of(rule(kind, kApply));
      if (arity == 0 || arity > kMaxArguments) return false;
    }
    return !failed();
  }

  void draw(uint32_t count, Sources of_count) {
    note(of_count);
    if (!counts_.assign(kinds_.count * parts_, 0)) return;
    for (uint32_t kind = 0; kind < kinds_.count; ++kind) note(store_.item(kinds_, kind).sources);
    ModifierList* given = call_.list();
    if (given != nullptr && given->use != ModifierList::Use::Record) return take(*given);
    const uint32_t needed = still_owed();
    count = needed > count ? (needed < kMaxModifiers ? needed : kMaxModifiers) : count;
    for (uint32_t place = 0; place < count && !failed(); ++place) {
      Drawn drawn;
      const bool found = draw_one(place, count - place, drawn);
      note(drawn.sources);
      if (!found && drawn.kind == kNone && still_owed() == 0) return;
      if (!found)
        return call_.blocks().redraw(
            sources_, drawn.kind == kNone
                          ? "seed %: the `modified` at byte % has a `least` that its `most` forbids, after % attempts"
                          : "seed %: the `modified` at byte % finds no room for a `region` after % attempts");
      ++counts_[drawn.kind * parts_ + drawn.part];
      list_.push(drawn);
      report(place, drawn);
      if (given != nullptr) given->entries[given->count++] = {drawn.kind, drawn.part, drawn.scope};
    }
  }

  // A list that was kept. Those of its arguments that were not may be drawn again.
  void take(ModifierList& given) {
    if (given.count > 0) call_.workshop().draws.count_fixed();
    for (uint32_t place = 0; place < given.count && call_.graph().afford(1 + place); ++place) {
      const ListedModifier listed = given.entries[place];
      if (listed.kind >= kinds_.count || listed.part >= parts_) {
        malformed(call_.workshop().heap.error, call_.graph().origin(), "a kept modifier of no kind, or on no part");
        return;
      }
      Drawn drawn = {listed.kind, listed.part, listed.scope};
      drawn.values = call_.blocks().run_block(rule(drawn.kind, kDraw), drawn.scope, nullptr, 0);
      for (uint32_t i = 0; value_of(drawn, 0, i).given(); ++i)
        drawn.sources = call_.workshop().draws.join(drawn.sources, value_of(drawn, 0, i).sources);
      const uint32_t crowder = given.use == ModifierList::Use::Check ? crowder_of(drawn) : kNone;
      if (!list_.push(drawn)) return;
      report(place, drawn);
      if (crowder == kNone) continue;
      given.faulty = place;
      given.crowder = crowder;
      return call_.blocks().redraw(call_.workshop().draws.join(drawn.sources, list_[crowder].sources),
                                   "seed %: the `modified` at byte % has regions that overlap");
    }
  }

  // The subject with all modifiers but one.
  Value applied(uint32_t left_out = kNone) {
    Value whole = several_ ? store_.copy(subject_) : subject_;
    for (uint32_t place = 0; place < list_.size() && !failed(); ++place) {
      const Drawn drawn = list_[place];
      for (uint32_t twin = 0; twin < copies(drawn.kind) && place != left_out && !failed(); ++twin) {
        Value arguments[kMaxArguments] = {part_of(whole, drawn.part)};
        for (uint32_t i = 0; i < argument_count(drawn.kind); ++i) arguments[i + 1] = value_of(drawn, twin, i);
        Value changed =
            call_.blocks().run_block(rule(drawn.kind, kApply), drawn.scope, arguments, argument_count(drawn.kind) + 1);
        changed.field = arguments[0].field;
        if (!failed()) (several_ ? store_.item(whole, drawn.part) : whole) = changed;
      }
    }
    whole.sources = call_.workshop().draws.join(whole.sources, sources_);
    return failed() ? Value{} : whole;
  }

  // One that does not show is drawn again, and so are those that may be hiding it.
  void see_that_each_shows(const Value& whole, const Value& view) {
    Array<float> with(call_.workshop().heap);
    Array<float> without(call_.workshop().heap);
    uint32_t pictured = kNone;
    for (uint32_t place = 0; place < list_.size(); ++place) {
      const float least = rule(list_[place].kind, kVisible).number();
      const uint32_t part = view.given() ? 0 : list_[place].part;
      if (!(least > 0)) continue;
      if (std::exchange(pictured, part) != part && !picture(whole, view, part, with)) return;
      if (!picture(applied(place), view, part, without)) return;
      if (share_changed(with, without) >= least) continue;
      if (call_.list() != nullptr) call_.list()->faulty = place;
      Sources again = 0;
      for (uint32_t later = place; later < list_.size(); ++later) {
        if (list_[later].part == list_[place].part) again = call_.workshop().draws.join(again, list_[later].sources);
      }
      return call_.blocks().redraw(
          again, "seed %: the `modified` at byte % has a step that is not `visible` after % attempts");
    }
  }

 private:
  [[nodiscard]] bool failed() const { return call_.workshop().heap.error.failed(); }
  [[nodiscard]] Value rule(uint32_t kind, Rule which) const { return store_.item(store_.item(kinds_, kind), which); }
  [[nodiscard]] uint32_t whole_rule(uint32_t kind, Rule which) const {
    return static_cast<uint32_t>(clamp(rule(kind, which).number(), 0, 1 << kMaxSubjects).number());
  }
  [[nodiscard]] uint32_t copies(uint32_t kind) const { return whole_rule(kind, kSymmetric) != 0 ? 2 : 1; }
  [[nodiscard]] uint32_t argument_count(uint32_t kind) const { return call_.blocks().arity_of(rule(kind, kApply)) - 1; }
  [[nodiscard]] Value part_of(const Value& whole, uint32_t part) const {
    return several_ ? store_.item(whole, part) : whole;
  }
  void note(Sources more) { sources_ = call_.workshop().draws.join(sources_, more); }

  // Absent beyond the last.
  [[nodiscard]] Value value_of(const Drawn& drawn, uint32_t twin, uint32_t index) const {
    const uint32_t each = drawn.values.tag == Tag::List ? drawn.values.count / copies(drawn.kind) : 0;
    return index < each ? store_.item(drawn.values, twin * each + index) : Value{};
  }

  [[nodiscard]] uint32_t owed(uint32_t kind) const {
    uint32_t had = 0;
    for (uint32_t part = 0; part < parts_; ++part) had += counts_[kind * parts_ + part];
    const uint32_t least = whole_rule(kind, kLeast);
    return least > had ? (least - had < kMaxModifiers ? least - had : kMaxModifiers) : 0;
  }

  [[nodiscard]] uint32_t still_owed() const {
    uint32_t all = 0;
    for (uint32_t kind = 0; kind < kinds_.count; ++kind) all += owed(kind);
    return all;
  }

  // A bit for each part on which there is room for one more.
  [[nodiscard]] uint32_t open_parts(uint32_t kind) const {
    uint32_t open = 0;
    for (uint32_t part = 0; part < parts_; ++part)
      open |= (counts_[kind * parts_ + part] < whole_rule(kind, kMost) ? 1U : 0U) << part;
    return open & whole_rule(kind, kOn);
  }

  [[nodiscard]] float weight_of(uint32_t kind, bool only_owed) const {
    if (open_parts(kind) == 0) return 0;
    return only_owed ? static_cast<float>(owed(kind)) : rule(kind, kWeight).number();
  }

  [[nodiscard]] uint32_t pick_kind(float unit, bool only_owed) const {
    float left = 0;
    for (uint32_t kind = 0; kind < kinds_.count; ++kind) left += weight_of(kind, only_owed);
    left *= unit;
    uint32_t chosen = kNone;
    for (uint32_t kind = 0; kind < kinds_.count && left >= 0; ++kind) {
      if (weight_of(kind, only_owed) > 0) chosen = kind;
      left -= weight_of(kind, only_owed);
    }
    return chosen;
  }

  // What `least` asks for is spread evenly over the places that are left.
  bool draw_one(uint32_t place, uint32_t places_left, Drawn& drawn) {
    for (uint32_t attempt = 0; attempt < kTries && call_.graph().afford(uint64_t{4} * counts_.size() + list_.size());
         ++attempt) {
      const uint64_t bits = call_.drawn_bits(place * kTries + attempt, drawn.sources);
      const auto unit = [bits](int shift) { return static_cast<float>(bits >> shift & 0xFFFF) / 65536; };
      const bool only_owed = unit(0) * static_cast<float>(places_left) < static_cast<float>(still_owed());
      drawn.kind = pick_kind(unit(16), only_owed);
      if (drawn.kind == kNone) drawn.kind = only_owed ? kNone : pick_kind(unit(16), true);
      if (drawn.kind == kNone) return false;
      uint32_t open = open_parts(drawn.kind);
      for (auto skipped = static_cast<int>(unit(32) * static_cast<float>(std::popcount(open))); skipped > 0; --skipped)
        open &= open - 1;
      drawn.part = std::countr_zero(open);
      drawn.scope = static_cast<uint32_t>(bits >> 32 ^ bits);
      drawn.values = call_.blocks().run_block(rule(drawn.kind, kDraw), drawn.scope, nullptr, 0);
      if (crowder_of(drawn) == kNone) return !failed();
    }
    return false;
  }

  [[nodiscard]] Value region_of(const Drawn& drawn, uint32_t twin) const {
    return value_of(drawn, twin, argument_count(drawn.kind));
  }

  // A region is the coordinates of a centre, and then a radius.
  bool overlap(const Value& a, const Value& b) {
    if (a.tag != Tag::List || b.tag != Tag::List || a.count == 0 || b.count == 0) return false;
    const auto number = [this](const Value& region, uint32_t i) {
      const Value item = first_field(call_.workshop(), store_.item(region, i));
      note(item.sources);
      return item.number();
    };
    float squared = 0;
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const float first = axis + 1 < a.count ? number(a, axis) : 0;
      const float gap = first - (axis + 1 < b.count ? number(b, axis) : 0);
      squared += gap * gap;
    }
    const float first_radius = number(a, a.count - 1);
    return sqrt(squared).number() < first_radius + number(b, b.count - 1);
  }

  // The place of one whose region it overlaps, which for its twin is the next. kNone if it has room.
  uint32_t crowder_of(const Drawn& drawn) {
    if (copies(drawn.kind) == 2 && overlap(region_of(drawn, 0), region_of(drawn, 1))) return list_.size();
    for (uint32_t place = 0; place < list_.size(); ++place) {
      const Drawn& earlier = list_[place];
      for (uint32_t pair = 0; pair < 2 * copies(earlier.kind) && earlier.part == drawn.part; ++pair) {
        if (pair % 2 < copies(drawn.kind) && overlap(region_of(earlier, pair / 2), region_of(drawn, pair % 2)))
          return place;
      }
    }
    return kNone;
  }

  void report(uint32_t place, const Drawn& drawn) const {
    const Observer& observer = call_.workshop().options.observer;
    for (uint32_t twin = 0; twin < copies(drawn.kind) && observer.modified != nullptr; ++twin) {
      float numbers[kMaxArguments];
      for (uint32_t i = 0; i < argument_count(drawn.kind); ++i) numbers[i] = value_of(drawn, twin, i).number();
      observer.modified(observer.user, call_.graph().origin(),
                        {place, drawn.kind, drawn.part, twin != 0, numbers, argument_count(drawn.kind)});
    }
  }

  bool picture(const Value& whole, const Value& view, uint32_t part, Array<float>& pixels) {
    if (failed()) return false;
    const Value seen = first_field(call_.workshop(),
                                   view.given() ? call_.blocks().run_block(view, 0, &whole, 1) : part_of(whole, part));
    if (!seen.is_image()) return call_.refuse("`visible` needs a `view` that gives an image").given();
    return measure_pixels(call_, store_.color(seen), 4, pixels);
  }

  static float share_changed(const Array<float>& a, const Array<float>& b) {
    uint32_t changed = 0;
    for (uint32_t i = 0; i < a.size(); i += 4) {
      bool differs = false;
      for (uint32_t c = 0; c < 4; ++c) {
        const float gap = c == 3 ? a[i + 3] - b[i + 3] : a[i + c] * a[i + 3] - b[i + c] * b[i + 3];
        differs = differs || gap >= kNoticeable || gap <= -kNoticeable;
      }
      changed += differs ? 1 : 0;
    }
    return static_cast<float>(4 * changed) / static_cast<float>(a.size());
  }

  Call& call_;
  Store& store_;
  Value subject_;
  Value kinds_;
  uint32_t parts_;
  bool several_;
  Array<Drawn> list_;
  Array<uint32_t> counts_;  // by kind and part
  Sources sources_ = 0;     // of all that decided the list
};

}  // namespace

Value build_modifier(Call& call) {
  Value rules[kRules];
  for (uint32_t i = 0; i < kRules; ++i) rules[i] = call.argument(i).value();
  if (!rules[kOn].given()) rules[kOn] = Call::give(static_cast<float>((1 << kMaxSubjects) - 1));
  return call.workshop().store.compound(Tag::List, rules, kRules);
}

Value build_modified(Call& call) {
  const auto [subject, kinds, count, several, view] = call.arguments(params::of_modified);
  Modifying modifying(call, subject.value(), kinds.value(), several.whole() != 0);
  if (!modifying.well_formed()) return {};
  modifying.draw(static_cast<uint32_t>(count.whole()), count.value().sources);
  const Value whole = modifying.applied();
  const bool trusted = call.list() != nullptr && call.list()->use == ModifierList::Use::Trust;
  if (whole.given() && !trusted && call.blocks().judging()) modifying.see_that_each_shows(whole, view.value());
  return whole;
}

}  // namespace leaven::vm
