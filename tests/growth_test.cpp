// Automata against a plain Life, and reaction-diffusion against a plain Gray-Scott.
#include "tests/support/reference.hpp"

namespace leaven::test {
namespace {

Image generation_after(const Image& cells, const std::string& births, const std::string& survivals) {
  Image next = cells;
  for (int y = 0; y < cells.height; ++y) {
    for (int x = 0; x < cells.width; ++x) {
      char neighbours = '0';
      for (int i = 0; i < 9; ++i) neighbours += i != 4 && cells.at(x + i % 3 - 1, y + i / 3 - 1) > 0.5;
      const bool lives = (cells.at(x, y) > 0.5 ? survivals : births).find(neighbours) != std::string::npos;
      std::fill_n(&next.rgba[4 * size_t(y * cells.width + x)], 3, lives);
    }
  }
  return next;
}

TEST(Automaton, MatchesAPlainLifeUnderAnyRule) {
  for (const Size size : {Size{67, 5}, {9, 14}, {1, 9}, {2, 1}}) {
    for (const auto& [births, survivals] :
         {std::pair("3", "23"), {"5678", "45678"}, {"2", ""}, {"0178", "08"}, {"1357", "1357"}}) {
      Outputs got = draw(fmt::format("out start = white_noise()\nout end = start.automaton(\"B{}/S{}\", 3, {})", births,
                                     survivals, size.width),
                         size);
      Image cells = got["start"];
      for (int step = 0; step < 3; ++step) cells = generation_after(cells, births, survivals);
      EXPECT_TRUE(matches(got["end"], cells, 0)) << births << '/' << survivals;
    }
  }
}

TEST(Automaton, AGliderCrossesTheSeamAtEverySize) {
  const std::string glider = R"(pixels(".#......", "..#.....", "###.....", "........", "........", "........"))";
  const auto after = [&](int steps, Size size) {
    return draw_one(fmt::format("{}.automaton(\"b3/s23\", {}, cells: 8)", glider, steps), size);
  };
  const Image start = draw_one(glider, {8, 6});
  for (const int moves : {0, 1, 5, 7, 24}) {
    for (const int zoom : {1, 5}) {
      const auto moved = [&](int x, int y) { return start.at(x / zoom - moves, y / zoom - moves); };
      EXPECT_TRUE(matches(after(4 * moves, {8 * zoom, 6 * zoom}), moved, 0)) << moves;
    }
  }
}

TEST(Automaton, AComputedRuleIsCheckedWhenItRuns) {
  const auto life = [](const std::string& rule) {
    return compile(texture("rule = if true { \"" + rule + "\" } else { \"\" }\nout g = noise(9).automaton(rule)"));
  };
  EXPECT_EQ(render(life("S23/B3")), render(life("B3/S23")));
  EXPECT_THAT(error_of(life("B9/S23")).message, HasSubstr("as in \"B3/S23\""));
}

// Gray-Scott on a torus, with Sims's nine-point Laplacian. The start, the rates and the scale are the format's.
class Dish {
 public:
  explicit Dish(const Image& start) : width_(start.width), height_(start.height), growth_(values_of(start)) {
    for (double& growth : growth_) {
      food_.push_back(1 - 0.6 * growth);
      growth *= 0.3;
    }
  }

  void step(const std::vector<double>& feed, double kill) {
    const std::vector<double> food = food_;
    const std::vector<double> growth = growth_;
    for (int i = 0; i < width_ * height_; ++i) {
      const double eaten = food[i] * growth[i] * growth[i];
      food_[i] += 0.5 * laplacian(food.data(), i) - eaten + feed[i] * (1 - food[i]);
      growth_[i] += 0.25 * laplacian(growth.data(), i) + eaten - (feed[i] + kill) * growth[i];
    }
  }

  [[nodiscard]] double shown(int x, int y) const {
    return std::min(1.0, growth_[(y + height_) % height_ * width_ + (x + width_) % width_] / 0.4);
  }

 private:
  double laplacian(const double* plane, int at) const {
    double sum = -plane[at];
    for (int i = 0; i < 9; ++i) {
      const int x = (at % width_ + i % 3 - 1 + width_) % width_;
      const int y = (at / width_ + i / 3 - 1 + height_) % height_;
      if (i != 4) sum += plane[y * width_ + x] * (i % 2 == 0 ? 0.05 : 0.2);
    }
    return sum;
  }

  int width_;
  int height_;
  std::vector<double> growth_;
  std::vector<double> food_;
};

TEST(ReactionDiffusion, MatchesAPlainGrayScott) {
  for (const Size size : {Size{24}, {35, 14}, {1, 30}}) {
    Outputs got = draw(fmt::format("out start = waves(2, 1) * waves(0, 1) > 0.5; out feed = 0.04 + 0.02 * waves(1)\n"
                                   "out grown = start.reaction_diffusion(feed, 0.062, steps: 150, cells: {})",
                                   size.width),
                       size, 1);
    Dish dish(got["start"]);
    const std::vector<double> feed = values_of(got["feed"]);
    for (int step = 0; step < 150; ++step) dish.step(feed, 0.062);

    // The result is softened by a deviation of half a cell.
    const auto softened = [&](int x, int y) {
      const auto row = [&](int j) { return (dish.shown(x - 1, j) + 6 * dish.shown(x, j) + dish.shown(x + 1, j)) / 8; };
      return (row(y - 1) + 6 * row(y) + row(y + 1)) / 8;
    };
    EXPECT_TRUE(matches(got["grown"], softened, 0.01));
    EXPECT_GT(deviation_of(values_of(got["grown"])), 0.1) << "nothing grew at " << size.width;
  }
}

TEST(ReactionDiffusion, KillGivesHolesAMazeOrSpots) {
  const auto parts = [](double kill, const char* side) {
    const std::string grown = fmt::format("noise(12).reaction_diffusion(kill: {}, steps: 3000, cells: 48)", kill);
    return parts_of(draw_one(fmt::format("{} {} 0.5", grown, side), {48}), 0.5).size();
  };
  EXPECT_EQ(parts(0.061, ">"), 1);
  EXPECT_GT(parts(0.061, "<"), 5);
  EXPECT_EQ(parts(0.065, "<"), 1);
  EXPECT_GT(parts(0.065, ">"), 5);
}

TEST(ReactionDiffusion, NothingGrowsFromNothing) {
  EXPECT_LT(*levels_of(draw_one("(0.4 * u).reaction_diffusion(steps: 200, cells: 16)", {16})).rbegin(), 1e-6);
}

}  // namespace
}  // namespace leaven::test
