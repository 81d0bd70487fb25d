// The evacuation and the plaza do what their names say.
#include "tests/support/crowds.hpp"

namespace leaven::test {
namespace {

constexpr double kDoorWall = 19;
constexpr double kDoorWidth = 1.3;
constexpr Place kHallDoor = {kDoorWall, 10};
constexpr Place kAssemblyPlace = {29.3, 10};
constexpr Place kPlazaFountain = {48, 30};

Bytecode crowd_sample_named(const std::string& name) {
  return compile_file(kSourceDir / "samples/crowds" / (name + ".recipe"));
}

std::vector<uint32_t> roll_of(const LiveCrowd& crowd, const char* name) {
  const leaven_group& group = crowd->groups()[crowd->find_group(name)];
  std::vector<uint32_t> members(group.member_count);
  for (uint32_t i = 0; i < group.member_count; ++i) members[i] = group.first_member + i;
  return members;
}

template <class Holds>
double share_who(const std::vector<uint32_t>& members, Holds holds) {
  return double(std::count_if(members.begin(), members.end(), holds)) / double(members.size());
}

// Notes when each member last crossed the hall's east wall outward, and that it did so in the doorway.
class DoorKeeper {
 public:
  explicit DoorKeeper(const LiveCrowd& crowd) : crowd_(crowd), left_at_(crowd.size(), HUGE_VAL) {}

  void watch() {
    const float* positions = crowd_.state().positions;
    for (size_t member = 0; member < left_at_.size(); ++member) {
      const bool outside = positions[2 * member] > kDoorWall;
      if (outside == (left_at_[member] != HUGE_VAL)) continue;
      EXPECT_LT(std::abs(crowd_.position(member) - kHallDoor), kDoorWidth / 2) << "member " << member;
      left_at_[member] = outside ? crowd_.seconds() : HUGE_VAL;
    }
  }

  [[nodiscard]] double first() const { return *std::min_element(left_at_.begin(), left_at_.end()); }
  [[nodiscard]] double last() const { return *std::max_element(left_at_.begin(), left_at_.end()); }
  [[nodiscard]] double left_at(uint32_t member) const { return left_at_[member]; }

 private:
  const LiveCrowd& crowd_;
  std::vector<double> left_at_;
};

TEST(Evacuation, EveryoneLeavesByTheDoorAndStopsAtTheAssemblyPlace) {
  const Bytecode bytecode = crowd_sample_named("evacuation");
  for (uint64_t seed = 0; seed < sweep(100, 1) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    LiveCrowd crowd(bytecode, seed);
    ASSERT_EQ(crowd.size(), 150U);
    DoorKeeper door(crowd);
    crowd.run(75, [&] {
      door.watch();
      if (crowd.state().frame % 150 != 0) return;
      EXPECT_GE(crowd.least_gap(), 0);
      EXPECT_GE(crowd.least_clearance(), 0);
    });
    EXPECT_GT(door.first(), 2);
    EXPECT_LT(door.last(), 60);
    EXPECT_EQ(door.left_at(crowd->find_member("warden")), door.last());
    const std::vector<uint32_t> guests = roll_of(crowd, "guests");
    for (const uint32_t guest : guests)
      EXPECT_LT(std::abs(crowd.position(guest) - kAssemblyPlace), 6.5) << "guest " << guest;
    EXPECT_GT(share_who(guests, [&](uint32_t guest) { return crowd.speed(guest) < 0.1; }), 0.9);
  }
}

TEST(Evacuation, TenSecondsShowAQueueAtTheDoorAndTheFirstGuestsSafe) {
  const Bytecode bytecode = crowd_sample_named("evacuation");
  for (uint64_t seed = 0; seed < sweep(100, 3); ++seed) {
    SCOPED_TRACE(seed);
    LiveCrowd crowd(bytecode, seed);
    const std::vector<uint32_t> guests = roll_of(crowd, "guests");
    const auto queues = [&](uint32_t guest) {
      return crowd.position(guest).real() < kDoorWall && std::abs(crowd.position(guest) - kHallDoor) < 5;
    };
    const auto strongest_in = [&](int channel) {
      return share_who(guests, [&](uint32_t guest) {
        const leaven_body body = crowd->body(guest);
        return std::max_element(body.color, body.color + 3) == body.color + channel;
      });
    };
    crowd.run(1.9);
    EXPECT_EQ(strongest_in(2), 1);
    EXPECT_LT(share_who(guests, queues), 0.25);
    crowd.run(8.1);
    EXPECT_EQ(strongest_in(2), 0);
    EXPECT_GT(strongest_in(1), 0.02);
    EXPECT_GT(share_who(guests, queues), 0.5);
  }
}

TEST(Evacuation, GuestsStayInUntilAGameFiresTheAlarm) {
  const Bytecode bytecode = crowd_sample_named("evacuation");
  const Pack pack(bytecode);
  Context context;
  const leaven_setting never = {"alarm_time", {100000}};
  for (uint64_t seed = 0; seed < sweep(20, 1); ++seed) {
    Crowd crowd(context, pack, {.seed = seed, .settings = &never, .setting_count = 1});
    ASSERT_TRUE(crowd);
    const auto outside_after = [&](uint32_t seconds) {
      EXPECT_EQ(crowd.step(30 * seconds), LEAVEN_OK);
      int count = 0;
      for (size_t i = 0; i < crowd.state().member_count; ++i) count += crowd.state().positions[2 * i] > kDoorWall;
      return count;
    };
    EXPECT_EQ(outside_after(uint32_t(sweep(300, 20))), 0) << "seed " << seed;
    ASSERT_EQ(crowd.fire(crowd.find_trigger("alarm")), LEAVEN_OK);
    EXPECT_GT(outside_after(10), 10) << "seed " << seed;
  }
}

TEST(Plaza, HasFifteenHundredWhoEachLookLikeAPerson) {
  const LiveCrowd crowd(crowd_sample_named("plaza"));
  EXPECT_EQ(crowd.size(), 1500U);
  for (const leaven_group& group : crowd->groups()) {
    EXPECT_NE(group.look, LEAVEN_NO_INDEX) << group.name;
    EXPECT_EQ(group.look, crowd->groups()[0].look) << group.name;
  }
}

// The distance to the nearest of the others, and who that is.
std::pair<double, uint32_t> closest_to(const LiveCrowd& crowd, uint32_t member, const std::vector<uint32_t>& others) {
  const float* xy = crowd.state().positions;
  double least = HUGE_VAL;
  uint32_t closest = member;
  for (const size_t other : others) {
    const double x = xy[2 * other] - xy[2 * size_t{member}];
    const double y = xy[2 * other + 1] - xy[2 * size_t{member} + 1];
    if (other == member || x * x + y * y >= least) continue;
    least = x * x + y * y;
    closest = uint32_t(other);
  }
  return {std::sqrt(least), closest};
}

// The cosine of the angle between a member's heading and the way to another.
double regard(const LiveCrowd& crowd, uint32_t member, uint32_t other) {
  return std::cos(std::arg((crowd.position(other) - crowd.position(member)) / crowd.facing(member)));
}

void expect_everyone_in_their_part(const LiveCrowd& crowd) {
  const std::vector<uint32_t> commuters = roll_of(crowd, "commuters");
  const auto in_lane = [&](uint32_t member) {
    return (crowd.facing(member) / crowd.facing(closest_to(crowd, member, commuters).second)).real() > 0;
  };
  EXPECT_GT(share_who(commuters, in_lane), 0.85);  // it would be a half if the two ways were mixed

  const std::vector<uint32_t> talkers = roll_of(crowd, "talkers");
  const auto converses = [&](uint32_t member) {
    const auto [distance, partner] = closest_to(crowd, member, talkers);
    return distance < 1.5 && regard(crowd, member, partner) > 0;
  };
  EXPECT_GT(share_who(talkers, converses), 0.95);

  const auto watches = [&](uint32_t member) { return regard(crowd, member, crowd->find_member("busker")) > 0.8; };
  EXPECT_GT(share_who(roll_of(crowd, "audience"), watches), 0.95);

  const uint32_t guide = crowd->find_member("guide");
  const auto trails = [&](uint32_t member) { return std::abs(crowd.position(member) - crowd.position(guide)) < 10; };
  EXPECT_GT(share_who(roll_of(crowd, "tour"), trails), 0.9);
}

// A spell is four seconds. The soak takes three minutes of them.
TEST(Plaza, WalkersKeepMovingAndTheRestKeepTheirPlaces) {
  const Bytecode bytecode = crowd_sample_named("plaza");
  for (uint64_t seed = 0; seed < sweep(3, 1); ++seed) {
    LiveCrowd crowd(bytecode, seed);
    for (uint64_t spell = 0; spell < sweep(45, 1) && !HasFailure(); ++spell) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", spell " << spell);
      std::vector<Place> before(crowd.size());
      for (uint32_t member = 0; member < crowd.size(); ++member) before[member] = crowd.position(member);
      crowd.run(4);
      const auto share_who_went = [&](const char* group, double metres) {
        return share_who(roll_of(crowd, group), [&](uint32_t member) {
          return std::abs(crowd.offset(before[member], crowd.position(member))) > metres;
        });
      };
      EXPECT_GT(share_who_went("commuters", 3), 0.95);
      for (const char* group : {"couriers", "strollers", "shoppers", "tour"})
        EXPECT_GT(share_who_went(group, 0.5), 0.8) << group;
      for (const char* group : {"talkers", "idlers"}) EXPECT_EQ(share_who_went(group, 0.5), 0) << group;
      expect_everyone_in_their_part(crowd);
      EXPECT_GE(crowd.least_gap(), 0);
      for (uint32_t member = 0; member < crowd.size(); ++member)
        EXPECT_GT(std::abs(crowd.position(member) - kPlazaFountain), 6.2) << "member " << member;
    }
  }
}

}  // namespace
}  // namespace leaven::test
