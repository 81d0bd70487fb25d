// The layers make one grey tone, and a ramp gives that the image's colours. The search needs to find only the tone.
#include "tools/fit/material.hpp"

#include "tools/fit/design.hpp"
#include "tools/fit/palette.hpp"

#include <fmt/format.h>

#include <cstring>
#include <numeric>

namespace leaven::fit {
namespace {

constexpr int kSearchPixels = 256 * 256;
constexpr int kLongestSearchSide = 512;
constexpr size_t kMostStops = 9;
constexpr size_t kMostWaves = 32;

// In generations, at the usual effort.
constexpr int kFirstTuning = 22;
constexpr int kFeatureTuning = 7;
constexpr int kSettling = 8;
constexpr int kLastTuning = 45;
constexpr int kStainTuning = 8;
constexpr size_t kTriedInRound[] = {7, 4, 3};

// The side of the squares of pixel art that has been enlarged, or 1.
uint32_t block_size(const Picture& image) {
  uint32_t block = std::gcd(image.width, image.height);
  const size_t size = image.pixel_bytes();
  for (uint32_t y = 0; y < image.height && block > 1; ++y) {
    const uint8_t* row = &image.pixels[y * image.row_bytes()];
    if (y > 0 && std::memcmp(row, row - image.row_bytes(), image.row_bytes()) != 0) block = std::gcd(block, y);
    for (uint32_t x = 1; x < image.width; ++x) {
      if (std::memcmp(row + x * size, row + (x - 1) * size, size) != 0) block = std::gcd(block, x);
    }
  }
  return block;
}

// Noise for the detail of a large image that the search does not see, from the energy in each octave of its middle.
std::string grit_for(const Picture& image, int searched_width) {
  const int octaves =
      static_cast<int>(std::log2(static_cast<float>(image.width) / static_cast<float>(searched_width)) + 0.5F);
  const auto side = static_cast<int>(std::min({image.width, image.height, 512U}));
  if (octaves < 1 || side >> octaves < 2) return "";
  Plane level = raster_of(side, side, [&](int x, int y) {
    return dot(pixel_of(image, (image.width - side) / 2 + x, (image.height - side) / 2 + y),
               Color{0.3F, 0.6F, 0.1F, 0});
  });
  std::vector<float> energies;
  for (int octave = 0; octave < octaves; ++octave) {
    const Plane coarse = halved(level);
    const Plane detail = raster_of(2 * coarse.width, 2 * coarse.height,
                                   [&](int x, int y) { return level(x, y) - coarse(x / 2, y / 2); });
    energies.push_back(std::pow(deviation_of(detail.values), 2.0F) + 1e-12F);
    level = coarse;
  }
  const float deviation = std::sqrt(std::accumulate(energies.begin(), energies.end(), 0.0F));
  const float gain = std::pow(energies[0] / energies.back(), 0.5F / static_cast<float>(std::max(octaves - 1, 1)));
  if (deviation < 1.0F / 255) return "";
  return fmt::format("grit = {} * (noise(cells: {}, octaves: {}, gain: {}) - 0.5)\n", number_text(deviation / 0.16F),
                     std::min(searched_width, 4096), octaves, number_text(std::min(gain, 2.0F)));
}

// As glazed tiles are. Marks on those might help the statistics of their joints, but would be plain to see.
bool is_mostly_smooth(const Plane& tone) {
  const Plane bumps = raster_of(tone.width, tone.height, [&](int x, int y) {
    return std::abs(tone(x, y) - tone.wrapped(x + 1, y) - tone.wrapped(x, y + 1) + tone.wrapped(x + 1, y + 1));
  });
  return quantile_of(bumps.values, 0.85F) < 2.0F / 255;
}

// By which way the pixels stand out furthest from those around them.
bool has_dark_lines(const Plane& tone) {
  constexpr int kReach = 3;
  const Plane skews = raster_of(tone.width, tone.height, [&](int x, int y) {
    const float around = tone.wrapped(x - kReach, y) + tone.wrapped(x + kReach, y) + tone.wrapped(x, y - kReach) +
                         tone.wrapped(x, y + kReach);
    return std::pow(tone(x, y) - around / 4, 3.0F);
  });
  return mean_of(skews.values) < 0;
}

class MaterialFit {
 public:
  MaterialFit(Studio& studio, const Colors& view, std::optional<Courses> courses, uint32_t block)
      : studio_(studio),
        colors_(view),
        canvas_{colors_.width, colors_.height},
        pixel_art_(block > 1 && colors_.width * block == studio.image.width),
        palette_(colors_),
        courses_(std::move(courses)),
        spectrum_(spectrum_of(palette_.tone())),
        grit_(block > 1 ? "" : grit_for(studio.image, colors_.width)),
        tuner_(studio, palette_.tone(), [this](const Design& design) { return grey_recipe(design.lines("tone")); }) {}

  std::optional<Fitted> run() {
    std::optional<Design> design = first_design(false);
    if (!design) return std::nullopt;
    const bool try_stones = !courses_ && spectrum_.motif.empty();
    const size_t trials = std::accumulate(std::begin(kTriedInRound), std::end(kTriedInRound), size_t{0});
    tuner_.expect(
        studio_.scaled((try_stones ? 3 * kFirstTuning : 0) +
                       (try_stones ? 2 : 1) * (kFirstTuning + (kFeatureTuning + 1) * static_cast<int>(trials) +
                                               3 * kSettling + kLastTuning)));
    studio_.request.say(fmt::format("fitting {}", courses_ ? courses_->description() : "the spectrum"));
    develop(*design);
    if (std::optional<Design> stony = try_stones && !studio_.stopped() ? best_stones() : std::nullopt) {
      develop(*stony);
      if (stony->error < design->error) design = std::move(stony);
    }
    return finished(*design);
  }

 private:
  // What is left out where the bytes run short.
  struct Trim {
    size_t stops = kMostStops;
    bool params = true;
    bool stain = true;
  };

  [[nodiscard]] std::string courses_line(bool as_param) const {
    if (!courses_ || !courses_->uneven.empty()) return "";
    return as_param
               ? fmt::format("param courses = {} in int(1..{})\n", courses_->count, std::max(64, 4 * courses_->count))
               : fmt::format("courses = {}\n", courses_->count);
  }

  [[nodiscard]] std::string grey_recipe(const std::string& lines) const {
    return studio_.asset("texture", courses_line(false) + lines + "out color = tone\n");
  }

  [[nodiscard]] Recipe written(const Design& design, const Palette::Ramp& ramp, const Trim& trim) const {
    std::string lines = courses_line(trim.params);
    if (trim.params) lines += "param contrast = 1 in 0..3\nparam tint = #ffffff\n";
    lines += fmt::format("\n{}level = tone.levels({})\n", design.lines("tone"), ramp.levels);
    lines += fmt::format("paint = {}.ramp({})\n",
                         trim.params ? "mix(0.5, level, 0.5 * contrast).levels(0.25, 0.75)" : "level", ramp.stops);
    const std::string extras = trim.stain ? stain_ + grit_ : "";
    std::string color = "paint";
    if (trim.stain && !stain_.empty()) color += fmt::format(" + {}", stain_term_);
    if (trim.stain && !grit_.empty()) color += " + grit";
    std::vector<std::string> few;
    for (const Color& each : trim.stain ? distinct_colors(colors_, 16) : std::vector<Color>())
      few.push_back(color_text(straight(each)));
    if (!extras.empty()) color = fmt::format("({})", color);
    if (few.size() > 1) color += fmt::format("\n.quantize({})", fmt::join(few, ", "));
    if (pixel_art_) color += fmt::format("\n.resample({}, {}, nearest: true)", canvas_.width, canvas_.height);
    return {studio_.asset("texture",
                          fmt::format("{}{}\nout color = {}{}\n", lines, extras, color, trim.params ? " * tint" : ""))};
  }

  // With a ramp that takes as many bytes as any of three stops could.
  [[nodiscard]] bool affords(const Design& design) const {
    return studio_.affords(
        written(design, {"-10.01, 10.01", "#10203040, #40506070, #70809010, at: [0, 0.11, 1]"}, {3, false, false}));
  }

  void develop(Design& design) {
    improve(design, design.settings.size(), kFirstTuning, 0.12F);
    if (courses_ ? !is_mostly_smooth(palette_.tone()) : spectrum_.motif.empty()) add_features(design);
    studio_.request.say("tuning all the layers");
    improve(design, design.settings.size(), kLastTuning, 0.06F);
  }

  // Noise that is tuned already leaves stones nothing to explain, so they start afresh, at several sizes.
  std::optional<Design> best_stones() {
    const std::optional<Design> first = first_design(true);
    if (!first || first->layers[0].name != "stones") return std::nullopt;
    studio_.request.say("trying stones");
    std::optional<Design> best;
    for (const float size : {0.2F, 0.5F, 0.8F}) {
      Design trial = *first;
      trial.settings[0] = size;
      tuner_.measure(trial);
      improve(trial, trial.settings.size(), kFirstTuning, 0.1F);
      if (affords(trial) && (!best || trial.error < best->error)) best = std::move(trial);
    }
    return best;
  }

  // As much as fits of the structure and the bands, the strongest first.
  std::optional<Design> first_design(bool stony) {
    const float deviation = std::max(deviation_of(palette_.tone().values), 1e-4F);
    const std::span<const Wave> motif(spectrum_.motif.data(),
                                      std::min({spectrum_.motif.size(), studio_.request.bytes / 40, kMostWaves}));
    for (;; courses_.reset()) {
      Design design;
      if (courses_) design.add(wall_layer(canvas_, *courses_, deviation));
      if (courses_ && !affords(design)) continue;
      std::vector<Layer> layers =
          band_layers(canvas_, spectrum_, deviation, stony || courses_ || !motif.empty(), courses_.has_value());
      if (studio_.request.bytes < 256)
        std::stable_sort(layers.begin(), layers.end(),
                         [](const Layer& a, const Layer& b) { return a.knobs.back().start > b.knobs.back().start; });
      if (stony) {
        layers.insert(layers.begin(), stone_layer(canvas_, has_dark_lines(palette_.tone())));
      } else if (!courses_ && !(motif.empty() && spectrum_.waves.empty())) {
        layers.insert(layers.begin(),
                      motif.empty() ? wave_layer(spectrum_.waves, deviation) : motif_layer(motif, deviation));
      }
      for (const Layer& layer : layers) {
        Design larger = design;
        larger.add(layer);
        if (affords(larger)) design = std::move(larger);
      }
      if (design.layers.empty()) return std::nullopt;
      tuner_.measure(design);
      return design;
    }
  }

  // Says whether it did. Other numbers may take more bytes.
  bool improve(Design& design, size_t first_new, int generations, float step) {
    Design tuned = design;
    tuner_.tune(tuned, first_new, studio_.scaled(generations), step);
    const bool better = tuned.error < design.error && affords(tuned);
    if (better) design = std::move(tuned);
    return better;
  }

  // Each round adds the one that helps most, and tries again only those that came near it.
  void add_features(Design& design) {
    constexpr float kLeastGain = 0.004F;  // a smaller one is bought with rare marks that the picture lacks
    constexpr float kFavourToStructure = 0.95F;
    std::vector<Layer> features = feature_layers(canvas_, spectrum_);
    for (const size_t tried : kTriedInRound) {
      std::vector<Design> trials;
      for (size_t i = 0; i < std::min(tried, features.size()) && !studio_.stopped(); ++i) {
        Design trial = {design.layers, design.settings};
        trial.add(features[i]);
        if (affords(trial) && improve(trial, design.settings.size(), kFeatureTuning, 0.05F))
          trials.push_back(std::move(trial));
      }
      const auto score = [&](const Design& trial) {
        return trial.error * (trial.layers.back().is_structure && !courses_ ? kFavourToStructure : 1);
      };
      std::stable_sort(trials.begin(), trials.end(),
                       [&](const Design& a, const Design& b) { return score(a) < score(b); });
      if (trials.empty() || score(trials[0]) > design.error - kLeastGain) return;
      design = trials[0];
      studio_.request.say("adding " + design.layers.back().name);
      improve(design, design.settings.size(), kSettling, 0.07F);
      features.clear();
      for (size_t i = 1; i < trials.size(); ++i) features.push_back(trials[i].layers.back());
    }
  }

  void fit_stain(const Design& design) {
    const float deviation = deviation_of(palette_.stain().values);
    if (deviation < 0.7F / 255) return;
    const std::string wall = courses_ ? Design{{design.layers[0]}, design.settings}.lines("unused") : "";
    const auto frame = [&](const Design& each) { return grey_recipe(wall + each.lines("tone")); };
    Design stain;
    stain.add(stain_layer(canvas_, courses_.has_value()));
    Tuner(studio_, palette_.stain(), frame).tune(stain, 0, studio_.scaled(kStainTuning), 0);
    const float own = deviation_of(studio_.render_grey({frame(stain)}, 0, canvas_.width, canvas_.height).values);
    const std::string lines = stain.lines("tone");
    Color hue = palette_.stain_axis() / 2 + 0.5F;
    hue[3] = 1;
    stain_ = lines.substr(0, lines.find('\n') + 1);
    stain_term_ =
        fmt::format("{} * stain * ({} - 0.5)", number_text(2 * deviation / std::max(own, 0.01F)), color_text(hue));
  }

  Fitted finished(const Design& design) {
    constexpr uint64_t kSeeds = 6;
    fit_stain(design);
    std::vector<float> tones;
    for (uint64_t seed = 0; seed < kSeeds; ++seed) {
      const Plane tone = studio_.render_grey({grey_recipe(design.lines("tone"))}, seed, canvas_.width, canvas_.height);
      tones.insert(tones.end(), tone.values.begin(), tone.values.end());
    }
    std::vector<std::string> names;
    for (const Layer& layer : design.layers)
      names.push_back(courses_ && names.empty() ? courses_->description() : layer.name);
    Fitted fitted = {{}, fmt::format("{}", fmt::join(names, ", "))};
    for (const Trim& trim : {Trim(), Trim{6}, Trim{6, false}, Trim{6, false, false}, Trim{4, false, false},
                             Trim{3, false, false}, Trim{2, false, false}}) {
      fitted.recipe = written(design, palette_.ramp_for(tones, trim.stops), trim);
      if (studio_.affords(fitted.recipe)) break;
    }
    return fitted;
  }

  Studio& studio_;
  const Colors& colors_;
  Canvas canvas_;
  bool pixel_art_;
  Palette palette_;
  std::optional<Courses> courses_;
  Spectrum spectrum_;
  std::string grit_;
  std::string stain_;
  std::string stain_term_;
  Tuner tuner_;
};

}  // namespace

Colors material_view(const Picture& image) {
  const uint32_t block = block_size(image);
  const auto [width, height] = size_within(image, kLongestSearchSide, kSearchPixels);
  const bool blocks_fit = block > 1 && static_cast<int>(image.width / block) <= width;
  return blocks_fit ? resized(image, static_cast<int>(image.width / block), static_cast<int>(image.height / block))
                    : resized(image, width, height);
}

float texture_distance(const Colors& target, const Colors& colors) {
  const Color axis = principal_axis(target.values);
  return Statistics(along(target, axis)).distance(along(colors, axis));
}

std::optional<Fitted> fit_material(Studio& studio, const Colors& view, std::optional<Courses> courses) {
  return MaterialFit(studio, view, std::move(courses), block_size(studio.image)).run();
}

}  // namespace leaven::fit
