// `leaven fit`, on images whose making is known. What it writes is compiled and rendered apart, and measured here.
#include "tests/support/cli_fixture.hpp"

#include <nlohmann/json.hpp>

namespace leaven::test {
namespace {

constexpr const char* kFitWall = R"(texture t { size 64x48
  wall = bricks(rows: 4, columns: 2, gap: 0.04)
  out color = mix(#d0c8b8, #903020 * (0.8 + 0.4 * noise(16)), wall.mask) })";

constexpr const char* kFitBadge = R"(sprite s { size 48x40
  out color = fill(#2060c0, within: ellipse(0.8, 0.5, 0.45)).fill(#f0c020, within: rect(0.2, 0.7, 0.6)) })";

class FitCli : public Cli {
 protected:
  void draw(const std::string& name, const std::string& recipe) const {
    write("source.recipe", recipe);
    succeed("leaven render source.recipe --name '" + name + "'");
  }

  // Leaves f.recipe, and its render in f.png.
  nlohmann::json fit(const std::string& flags) const {  // NOLINT(modernize-use-nodiscard): often run for its files
    const Result result = run("leaven fit i.png -o f.recipe --effort 1 --json " + flags);
    EXPECT_EQ(result.status, 0) << result.err;
    succeed("leaven fmt --check f.recipe && leaven render f.recipe --name f.png");
    return nlohmann::json::parse(result.out);
  }

  [[nodiscard]] size_t compiled_size() const {
    succeed("leaven compile f.recipe -o f.lvb");
    return read("f.lvb").size();
  }

  static int alpha_at(const Png& image, size_t x, size_t y) { return image.channels == 4 ? image.at(x, y, 3) : 255; }

  // The root mean square over the channels, times alpha.
  [[nodiscard]] double difference(const std::string& first, const std::string& second) const {
    const Png a = png(first);
    const Png b = png(second);
    EXPECT_EQ(std::pair(a.width, a.height), std::pair(b.width, b.height));
    double sum = 0;
    for (size_t i = 0; i < size_t{3} * a.width * a.height; ++i) {
      const auto level = [&](const Png& image) {
        const size_t x = i / 3 % a.width;
        const size_t y = i / 3 / a.width;
        return image.at(x, y, image.channels < 3 ? 0 : static_cast<int>(i % 3)) * alpha_at(image, x, y) / 65025.0;
      };
      sum += std::pow(level(a) - level(b), 2);
    }
    return std::sqrt(sum / 3 / a.width / a.height);
  }

  // Of the silhouettes of the image and its fit.
  [[nodiscard]] double overlap() const {
    const Png image = png("i.png");
    const Png made = png("f.png");
    int both = 0;
    int either = 0;
    for (size_t y = 0; y < image.height; ++y) {
      for (size_t x = 0; x < image.width; ++x) {
        const int count = alpha_at(image, x, y) / 128 + alpha_at(made, x, y) / 128;
        both += count / 2;
        either += (count + 1) / 2;
      }
    }
    return static_cast<double>(both) / either;
  }

  // How often the mean of green along a row, or down a column, rises through the middle of its range.
  [[nodiscard]] int bright_lines(const std::string& name, bool upright) const {
    const Png image = png(name);
    std::vector<int> sums(upright ? image.width : image.height);
    for (size_t y = 0; y < image.height; ++y) {
      for (size_t x = 0; x < image.width; ++x) sums[upright ? x : y] += image.at(x, y, 1);
    }
    const int middle = (*std::min_element(sums.begin(), sums.end()) + *std::max_element(sums.begin(), sums.end())) / 2;
    int count = 0;
    for (size_t i = 0; i < sums.size(); ++i) count += sums[i] <= middle && sums[(i + 1) % sums.size()] > middle ? 1 : 0;
    return count;
  }
};

TEST_F(FitCli, AWallGivesAWallWithItsCoursesAndParams) {
  draw("i.png", kFitWall);
  const nlohmann::json result = fit("");
  EXPECT_EQ(result["mode"], "material");
  EXPECT_THAT(result["found"].get<std::string>(), HasSubstr("4 courses of 2"));
  EXPECT_THAT(read("f.recipe"), Not(HasSubstr("image(")));
  EXPECT_LT(difference("i.png", "f.png"), 0.12);
  EXPECT_EQ(bright_lines("f.png", false), 4);
  succeed("leaven render f.recipe 7 --set courses=6 --size 192x144 --name more.png");
  EXPECT_EQ(bright_lines("more.png", false), 6);
  succeed("leaven render f.recipe 1 --name other.png");
  EXPECT_NE(read("other.png"), read("f.png"));
  EXPECT_GT(png("f.fit.png").width, 3 * 64);
}

TEST_F(FitCli, PlanksKeepTheirDirection) {
  draw("i.png",
       "texture t { size 60x40; out color = mix(#604020 + 0.2 * noise(20), #e0e0d0, fract(5 * u + 0.3) < 0.17) }");
  EXPECT_THAT(fit("")["found"].get<std::string>(), HasSubstr("5 upright planks"));
  EXPECT_EQ(bright_lines("f.png", true), 5);
}

TEST_F(FitCli, CellsAreFittedAsStones) {
  draw("i.png",
       "texture t { size 64; c = cells(5); out color = (0.5 + 0.4 * c.random) * c.border.smoothstep(0, 0.15) }");
  EXPECT_THAT(fit("--mode material --bytes 300")["found"].get<std::string>(), HasSubstr("stones"));
  EXPECT_THAT(read("f.recipe"), HasSubstr("cells("));
}

TEST_F(FitCli, AMotifOnALatticeStaysInItsPlace) {
  draw("i.png",
       "texture t { size 48; out color = 0.5 + 0.25 * sin(360deg * (3 * u + 2 * v) + 1) + 0.2 * cos(360deg * (u - 4 * "
       "v)) }");
  EXPECT_THAT(fit("")["found"].get<std::string>(), HasSubstr("motif"));
  EXPECT_LT(difference("i.png", "f.png"), 0.05);
}

TEST_F(FitCli, ASpriteKeepsItsSilhouetteAndColours) {
  draw("i.png", kFitBadge);
  const Result said = run("leaven fit i.png -o g.recipe --effort 1");
  EXPECT_THAT(said.err, AllOf(HasSubstr("--mode shapes, since"), HasSubstr("see-through")));
  EXPECT_EQ(said.out, "g.recipe\ng.fit.png\n");
  const double stated = fit("")["error"];
  EXPECT_LT(difference("i.png", "f.png"), 0.05);
  EXPECT_NEAR(stated, difference("i.png", "f.png"), 0.02);
  EXPECT_GE(overlap(), 0.95);
}

TEST_F(FitCli, SmallPixelArtKeepsItsSilhouette) {
  for (const char* size : {"5", "12", "20"}) {
    draw("i.png", std::string("sprite s { size ") + size +
                      "; out color = fill(#c04020, within: circle(0.3, 0.4) + rect(0.5, 0.2, 0.7, 0.7) > 0.5) }");
    fit("");
    EXPECT_GE(overlap(), 0.95) << size;
  }
}

TEST_F(FitCli, AMirrorIsUsedOnlyWhereItLosesLittle) {
  const std::string disc = "sprite s { size 48; out color = #fff.fill(#104080, within: circle(0.45))";
  draw("i.png", disc + ".fill(#f00, within: circle(0.1, 0.3, 0.4)).mirror() }");
  EXPECT_THAT(fit("--mode shapes")["found"].get<std::string>(), HasSubstr("mirrored"));
  draw("i.png", disc + ".fill(#f00, within: circle(0.1, 0.3, 0.4)) }");
  fit("--mode shapes");
  EXPECT_GT(png("f.png").at(14, 19), 200);
  EXPECT_LT(png("f.png").at(33, 19), 60);
}

TEST_F(FitCli, ShapesVaryBySeedOnlyWhenAsked) {
  draw("i.png", kFitBadge);
  for (const bool vary : {false, true}) {
    fit(vary ? "--vary" : "");
    succeed("leaven render f.recipe 1 --name other.png");
    EXPECT_EQ(difference("f.png", "other.png") > 0.01, vary);
    EXPECT_LT(difference("i.png", "other.png"), 0.2);
  }
}

TEST_F(FitCli, TheBudgetIsHardAndTheLeastIsStated) {
  for (const char* recipe : {kFitWall, kFitBadge}) {
    draw("i.png", recipe);
    const Result refused = run("leaven fit i.png -o none.recipe --bytes 8");
    EXPECT_EQ(refused.status, 1);
    EXPECT_FALSE(exists("none.recipe"));
    ASSERT_THAT(refused.err, HasSubstr("the least that would do is "));
    const size_t least = std::stoul(refused.err.substr(refused.err.rfind(' ')));
    EXPECT_EQ(run("leaven fit i.png -o none.recipe --bytes " + std::to_string(least - 1)).status, 1);
    for (const size_t budget : {least, size_t{130}, size_t{260}}) {
      const size_t stated = fit("--bytes " + std::to_string(budget))["bytes"];
      EXPECT_LE(compiled_size(), stated);
      EXPECT_LE(stated, budget);
    }
  }
}

TEST_F(FitCli, TheRecipeDependsOnTheSeedAndNotOnTheThreads) {
  for (const char* recipe : {kFitWall, kFitBadge}) {
    draw("i.png", recipe);
    const auto text = [&](const std::string& flags) { return fit("--bytes 330 " + flags), read("f.recipe"); };
    const std::string first = text("--threads 1");
    EXPECT_EQ(text("--threads 3"), first);
    EXPECT_NE(text("--seed 1"), first);
  }
}

TEST_F(FitCli, TinyFlatAndClearImagesGiveValidRecipes) {
  for (const char* mode : {"auto", "material", "shapes"}) {
    for (const char* body :
         {"size 1; out color = #336699", "size 9x5; out color = #ff800080", "size 7; out color = #0000"}) {
      draw("i.png", std::string("sprite s { ") + body + " }");
      fit(std::string("--mode ") + mode);
      EXPECT_LT(difference("i.png", "f.png"), 0.005) << mode << body;
      EXPECT_EQ(alpha_at(png("f.png"), 0, 0), alpha_at(png("i.png"), 0, 0));
    }
    draw("i.png", "sprite s { size 1x3; out color = rgb(v, 0, 1 - v) }");
    fit(std::string("--mode ") + mode);
    EXPECT_LT(difference("i.png", "f.png"), 0.4) << mode;
  }
}

TEST_F(FitCli, ADonorIsEmbeddedOnlyWhenAllowedAndCountsInTheBudget) {
  draw("i.png",
       "texture t { size 48; out color = fill(#fff).fill(#000, within: abs(fract(6 * u) - 0.5) + abs(fract(6 * v) - "
       "0.5) < 0.3) }");
  EXPECT_FALSE(fit("--mode material --bytes 700").contains("donor"));
  EXPECT_EQ(fit("--mode material --bytes 700 --donor")["donor"], "f.donor.png");
  EXPECT_LE(compiled_size(), 700);
}

TEST_F(FitCli, AFolderGivesATableAndOneBadFileStopsNoOther) {
  fs::create_directory(path_of("in"));
  draw("in/=a, b.png", kFitBadge);
  for (const char* name : {"if", "hue", "shading", "wiggle", "wedge"})
    draw(std::string("in/") + name + ".png", kFitBadge);
  write("in/broken.png", "no picture");
  const Result result = run("leaven fit in -o out --effort 1 --bytes 500 --vary");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.err.find("error:"), result.err.rfind("error:")) << result.err;
  EXPECT_THAT(read("out/fits.csv"), AllOf(HasSubstr("\n\"'=a, b.png\",shapes,"), HasSubstr("\nbroken.png,failed,"),
                                          HasSubstr("\nif.png,shapes,")));
  succeed("leaven check out/*.recipe");
}

TEST_F(FitCli, CtrlCKeepsTheBestSoFar) {
  draw("i.png", kFitWall);
  const Result result =
      run("leaven fit i.png -o f.recipe --effort 100 2>said & "
          "until grep -qs fitting said || ! kill -0 $!; do sleep 0.05; done; kill -INT $!; wait $!");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(read("said"), HasSubstr("stopped early"));
  succeed("leaven render f.recipe --name f.png");
  EXPECT_EQ(bright_lines("f.png", false), 4);
}

TEST_F(FitCli, MistakesAreRefused) {
  draw("i.png", kFitBadge);
  expect_refusal("leaven fit missing.png -o f.recipe", 1, "missing.png");
  expect_refusal("leaven fit i.png -o i.png", 2, ".recipe");
  expect_refusal("leaven fit i.png -o f.recipe --mode shapes --donor", 2, "--donor");
  EXPECT_FALSE(exists("f.recipe"));
}

}  // namespace
}  // namespace leaven::test
