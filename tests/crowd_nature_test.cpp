// The flock, the wolves and the moths each do what their name says, soon and for minutes.
#include "tests/support/crowds.hpp"

#include <numeric>

namespace leaven::test {
namespace {

// Calls check(crowd) on a fresh crowd for each of a few seeds.
template <class Check>
void for_nature_seeds(const std::string& name, Check check) {
  const Bytecode bytecode = compile_file(kSourceDir / "samples" / "crowds" / (name + ".recipe"));
  const uint32_t asset = Pack(bytecode).find_asset(name.c_str());
  for (uint64_t seed = 1; seed <= sweep(40, 2); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    LiveCrowd crowd(bytecode, seed, {}, asset);
    check(crowd);
  }
}

struct Animal {
  Place at;
  Place velocity;
};
using Animals = std::vector<Animal>;

Animals animals_of(const LiveCrowd& crowd, const char* name) {
  const leaven_group& group = crowd->groups()[crowd->find_group(name)];
  Animals animals;
  for (uint32_t member = group.first_member; member < group.first_member + group.member_count; ++member)
    animals.push_back({crowd.position(member), crowd.velocity(member)});
  return animals;
}

template <class Measure>
double animal_mean(const Animals& animals, Measure measure) {
  double sum = 0;
  for (const Animal& animal : animals) sum += measure(animal);
  return sum / double(animals.size());
}

double mean_pace(const Animals& animals) {
  return animal_mean(animals, [](const Animal& animal) { return std::abs(animal.velocity); });
}

// The mean distance from their middle.
double herd_spread(const Animals& animals) {
  Place middle;
  for (const Animal& animal : animals) middle += animal.at / double(animals.size());
  return animal_mean(animals, [&](const Animal& animal) { return std::abs(animal.at - middle); });
}

struct Flocking {
  double alignment = 0;  // the mean cosine between the courses of neighbours
  double largest = 0;    // the share of the birds in the largest chain of neighbours
};

// It compares every pair, in plain numbers because tests are not optimised.
Flocking flocking_of(const LiveCrowd& crowd) {
  constexpr float kReach = 3.5F;
  const leaven_crowd_state& sky = crowd.state();
  const size_t count = sky.groups[crowd->find_group("starlings")].member_count;
  const auto gap = [](float way, float side) {
    return way > side / 2 ? way - side : way < -side / 2 ? way + side : way;
  };
  std::vector<size_t> flocks(count);
  std::iota(flocks.begin(), flocks.end(), 0);
  const auto flock_of = [&](size_t bird) {
    while (flocks[bird] != bird) bird = flocks[bird] = flocks[flocks[bird]];
    return bird;
  };
  double cosines = 0;
  int pairs = 0;
  for (size_t a = 0; a < count; ++a) {
    for (size_t b = 0; b < a; ++b) {
      const float x = gap(sky.positions[2 * a] - sky.positions[2 * b], sky.width);
      const float y = gap(sky.positions[2 * a + 1] - sky.positions[2 * b + 1], sky.height);
      if (x * x + y * y > kReach * kReach) continue;
      cosines += std::cos((sky.headings[a] - sky.headings[b]) * std::numbers::pi / 180);
      ++pairs;
      flocks[flock_of(a)] = flock_of(b);
    }
  }
  std::vector<int> sizes(count);
  for (size_t bird = 0; bird < count; ++bird) ++sizes[flock_of(bird)];
  return {cosines / pairs, *std::max_element(sizes.begin(), sizes.end()) / double(count)};
}

TEST(FlockSample, ScatteredBirdsGatherAndAlignWithinTenSeconds) {
  for_nature_seeds("flock", [](LiveCrowd& crowd) {
    const Flocking start = flocking_of(crowd);
    EXPECT_LT(std::abs(start.alignment), 0.15);
    EXPECT_LT(start.largest, 0.15);
    crowd.run(7);
    Flocking mean;
    for (int second = 8; second <= 10; ++second) {
      crowd.run(1);
      const Flocking now = flocking_of(crowd);
      mean = {mean.alignment + now.alignment / 3, mean.largest + now.largest / 3};
    }
    EXPECT_GT(mean.alignment, 0.75);
    EXPECT_GT(mean.largest, 0.3);
  });
}

TEST(FlockSample, FlocksMergeSplitAndMergeAgain) {
  for_nature_seeds("flock", [](LiveCrowd& crowd) {
    for (const bool merged : {true, false, true}) {
      const auto is_reached = [&] {
        if (crowd.state().frame % 30 != 0) return false;
        const double largest = flocking_of(crowd).largest;
        return merged ? largest > 0.85 : largest < 0.65;
      };
      EXPECT_TRUE(crowd.run_until(90, is_reached)) << "merged: " << merged;
    }
  });
}

TEST(FlockSample, IsAFewHundredBytes) {
  EXPECT_LT(compile_file(kSourceDir / "samples" / "crowds" / "flock.recipe").size(), 500U);
}

TEST(WolvesSample, TheHerdGrazesThenBoltsAwayFromAPackThatFansOut) {
  for_nature_seeds("wolves", [](LiveCrowd& crowd) {
    EXPECT_NE(crowd->find_member("leader"), LEAVEN_NO_INDEX);
    const double huddle = herd_spread(animals_of(crowd, "pack"));
    crowd.run(2);
    EXPECT_LT(mean_pace(animals_of(crowd, "caribou")), 1);

    double fan = 0;
    Animals hunted;  // turned so that +x leads away from the nearest wolf
    for (int look = 0; look < 16; ++look) {
      crowd.run(0.5);
      const Animals pack = animals_of(crowd, "pack");
      fan = std::max(fan, herd_spread(pack));
      for (const Animal& deer : animals_of(crowd, "caribou")) {
        Place away = HUGE_VAL;
        for (const Animal& wolf : pack)
          away = std::norm(deer.at - wolf.at) < std::norm(away) ? deer.at - wolf.at : away;
        if (std::abs(away) < 8) hunted.push_back({away, deer.velocity / away * std::abs(away)});
      }
    }
    EXPECT_GT(fan, 1.5 * huddle);
    ASSERT_GT(hunted.size(), 100U);
    EXPECT_GT(mean_pace(hunted), 3);
    EXPECT_GT(animal_mean(hunted, [](const Animal& deer) { return deer.velocity.real(); }), 0.6 * mean_pace(hunted));
  });
}

TEST(WolvesSample, TheHerdScattersAndRegroupsAgainAndAgainClearOfRocksAndLake) {
  for_nature_seeds("wolves", [](LiveCrowd& crowd) {
    const double grazing = herd_spread(animals_of(crowd, "caribou"));
    int hunts = 0;
    bool scattered = false;
    while (hunts < 3 && crowd.seconds() < 180) {
      crowd.run(1);
      ASSERT_GT(crowd.least_clearance(), -1e-3);
      const double spread = herd_spread(animals_of(crowd, "caribou")) / grazing;
      if (spread > 1.7) scattered = true;
      if (spread < 1.3 && std::exchange(scattered, false)) ++hunts;
    }
    EXPECT_EQ(hunts, 3);
  });
}

// Each moth's mean over some seconds, of its distance from the lamp and of its speed outward and round.
struct MothFlight {
  double distance = 0;
  double outward = 0;
  double round = 0;
};

std::vector<MothFlight> watch_moths(LiveCrowd& crowd, int tenths) {
  const leaven_crowd_target& lamp = crowd->targets()[crowd->find_target("lamp")];
  std::vector<MothFlight> flights(crowd.size());
  for (int look = 0; look < tenths; ++look) {
    crowd.run(0.1);
    for (uint32_t moth = 0; moth < crowd.size(); ++moth) {
      const Place away = crowd.position(moth) - Place(lamp.x, lamp.y);
      const Place course = crowd.velocity(moth) / away * std::abs(away);
      flights[moth].distance += std::abs(away) / tenths;
      flights[moth].outward += course.real() / tenths;
      flights[moth].round += course.imag() / tenths;
    }
  }
  return flights;
}

// The value that this share of the moths are below, whichever way round they go.
double moth_quantile(const std::vector<MothFlight>& flights, double MothFlight::*field, double share) {
  std::vector<double> values;
  values.reserve(flights.size());
  for (const MothFlight& flight : flights)
    values.push_back(field == &MothFlight::round ? std::abs(flight.round) : flight.*field);
  std::sort(values.begin(), values.end());
  return values[size_t(share * double(values.size() - 1))];
}

void expect_moths_circle(LiveCrowd& crowd) {
  const std::vector<MothFlight> flights = watch_moths(crowd, 15);
  EXPECT_LT(moth_quantile(flights, &MothFlight::distance, 0.9), 1);
  EXPECT_GT(moth_quantile(flights, &MothFlight::round, 0.5), 0.6);  // a few turn back on themselves
  EXPECT_GT(moth_quantile(flights, &MothFlight::distance, 0.9),
            1.8 * moth_quantile(flights, &MothFlight::distance, 0.1))
      << "each has a radius of its own";
}

void expect_moths_spiral_away(LiveCrowd& crowd) {
  const std::vector<MothFlight> flights = watch_moths(crowd, 10);
  EXPECT_GT(moth_quantile(flights, &MothFlight::outward, 0.1), 0.15);
  EXPECT_GT(moth_quantile(flights, &MothFlight::round, 0.2), 0.5);
}

TEST(MothsSample, TheyComeInCircleSpiralAwayAndReturn) {
  for_nature_seeds("moths", [](LiveCrowd& crowd) {
    EXPECT_GT(moth_quantile(watch_moths(crowd, 1), &MothFlight::distance, 0), 0.9);
    crowd.run(11.9);
    expect_moths_circle(crowd);
    crowd.run(1);
    expect_moths_spiral_away(crowd);
    crowd.run(60);
    expect_moths_circle(crowd);
  });
}

TEST(MothsSample, AGameCanStartleThemAndMoveTheLamp) {
  for_nature_seeds("moths", [](LiveCrowd& crowd) {
    crowd.run(30);  // by when they are back from the recipe's own fright
    expect_moths_circle(crowd);
    ASSERT_EQ(crowd->fire(crowd->find_trigger("startle")), LEAVEN_OK);
    expect_moths_spiral_away(crowd);
    ASSERT_EQ(crowd->move_target(crowd->find_target("lamp"), 0, 0), LEAVEN_OK);
    ASSERT_EQ(crowd->fire(crowd->find_trigger("settle")), LEAVEN_OK);
    crowd.run(8);
    expect_moths_circle(crowd);
  });
}

}  // namespace
}  // namespace leaven::test
