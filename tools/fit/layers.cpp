#include "tools/fit/layers.hpp"

#include <fmt/format.h>

namespace leaven::fit {
namespace {

using Values = std::span<const float>;

// Noise varies by about this, so the tone is measured in it.
constexpr float kNoiseDeviation = 0.16F;

constexpr Knob linear(float low, float high, float start) { return {low, high, start, false}; }
constexpr Knob kStretch = {0.1F, 10, 1};
constexpr Knob kSignedWeight = linear(-1, 1, 0);

std::string n(double value) { return number_text(value); }

std::string term(float weight, std::string_view of) {
  return std::abs(weight) < 0.005F ? "" : fmt::format(" {} {} * {}", weight < 0 ? '-' : '+', n(std::abs(weight)), of);
}

// Squaring leaves room for weights near 0.
float squared_with_sign(float value, float most) { return most * value * std::abs(value); }

// For features of this many pixels.
std::string grid_of(Canvas canvas, float size, float stretch) {
  const auto count = [](int side, float pixels) {
    return std::clamp(static_cast<int>(static_cast<float>(side) / pixels + 0.5F), 1, 4096);
  };
  const int cells = count(canvas.width, std::max(size * std::sqrt(stretch), 0.7F));
  const int rows = count(canvas.height, std::max(size / std::sqrt(stretch), 0.7F));
  const bool round = std::abs(stretch - 1) < 0.1F;
  return round ? fmt::format("cells: {}", cells) : fmt::format("cells: {}, rows: {}", cells, rows);
}

std::string length_of(Canvas canvas, float pixels) { return n(pixels / static_cast<float>(canvas.width)); }

// So that they cover the canvas this many times over.
int stamp_count(Canvas canvas, float cover, float area) {
  constexpr float kMostStamps = 5000;
  return std::stoi(n(std::clamp(cover * static_cast<float>(canvas.width * canvas.height) / area, 1.0F, kMostStamps)));
}

Layer pebbles(Canvas canvas) {
  return {
      "pebbles",
      {{3, 40, 10}, {0.03F, 3, 0.7F}, {1, 6, 3}, {0.1F, 2.5F, 0.7F}, linear(-0.3F, 1.3F, 0.5F), {0.35F, 1, 0.7F}},
      [canvas](Values v) {
        const float mean_size = v[0] * (0.25F + 1 / (v[2] + 1));
        return Piece{
            fmt::format("pebbles = scatter({}, size: {} * (0.25 + (0..1) ^ {}), stretch: {}..1, angle: "
                        "0deg..360deg,\nblend: over, layout: random, variants: 3) {{ polygon(int(5..7), 0.5) }}\n",
                        stamp_count(canvas, v[1], 0.6F * mean_size * mean_size), length_of(canvas, v[0]), n(v[2]),
                        n(v[5])),
            term(v[3], fmt::format("pebbles.mask * (pebbles.random {} {})", v[4] < 0 ? '+' : '-', n(std::abs(v[4]))))};
      },
      true};
}

Layer blades(Canvas canvas, float angle) {
  return {
      "blades",
      {{0.8F, 4, 1.4F}, {2.5F, 30, 7}, {0.03F, 1.5F, 0.4F}, {5, 90, 30}, {0.1F, 2.5F, 0.7F}, linear(-0.3F, 1.3F, 0.4F)},
      [canvas, angle](Values v) {
        return Piece{
            fmt::format("blades = scatter(circle(0.5), {}, size: {} ~ 30%, stretch: {} ~ 50%, angle: {:.0f}deg ~ "
                        "{:.0f}deg,\nblend: over, layout: random)\n",
                        stamp_count(canvas, v[2], 0.8F * v[0] * v[0] * v[1]), length_of(canvas, v[0]), n(v[1]),
                        std::round(std::remainder(angle - 90, 180.0F)) + 0.0F, v[3]),
            term(v[4], fmt::format("blades.mask * (blades.random {} {})", v[5] < 0 ? '+' : '-', n(std::abs(v[5]))))};
      },
      true};
}

Layer specks(Canvas canvas) {
  return {
      "specks",
      {{1.5F, 40, 5}, kStretch, linear(0.2F, 1, 0.5F), linear(0.5F, 0.9F, 0.72F), {0.02F, 0.3F, 0.1F}, kSignedWeight},
      [canvas](Values v) {
        return Piece{fmt::format("specks = noise({}, octaves: 3, gain: {}).levels({}, {})\n",
                                 grid_of(canvas, v[0], v[1]), n(v[2]), n(v[3]), n(v[3] + v[4])),
                     term(squared_with_sign(v[5], 2), "specks")};
      }};
}

Layer dents(Canvas canvas) {
  return {
      "dents",
      {{2, 40, 7}, {0.5F, 2, 1}, linear(0.3F, 0.88F, 0.7F), kSignedWeight, kSignedWeight, kSignedWeight},
      [canvas](Values v) {
        const float reach = 2 * v[0] / static_cast<float>(canvas.width);
        const std::string across = number_text(squared_with_sign(v[3], reach));
        const std::string down = number_text(squared_with_sign(v[4], reach));
        return Piece{
            fmt::format(
                "dents = noise({}, octaves: 3).levels({}, 1)\nrise = dents.slope()\nlit = {} * rise.u + {} * rise.v\n",
                grid_of(canvas, v[0], v[1]), n(v[2]), across, down),
            " + lit" + term(squared_with_sign(v[5], 2), "dents")};
      }};
}

Layer veins(Canvas canvas) {
  return {"veins",
          {{12, 130, 60},
           {0.2F, 5, 1},
           linear(0.3F, 0.75F, 0.5F),
           {0.008F, 0.15F, 0.03F},
           linear(0, 0.6F, 0.35F),
           kSignedWeight},
          [canvas](Values v) {
            return Piece{
                fmt::format("veins = abs(noise({}, octaves: 5, gain: {}) - 0.5).levels({}, 0) * noise({}, octaves: "
                            "3).levels({}, 0.8)\n",
                            grid_of(canvas, v[0], v[1]), n(v[2]), n(v[3]), grid_of(canvas, 0.7F * v[0], 1), n(v[4])),
                term(squared_with_sign(v[5], 2), "veins")};
          },
          true};
}

Layer patches(Canvas canvas) {
  return {"patches",
          {{1, 12, 3}, {0.4F, 2.5F, 1}, {10, 100, 40}, {0.3F, 3, 1}, linear(0.3F, 0.65F, 0.45F), {0.1F, 4, 1}},
          [canvas](Values v) {
            return Piece{
                fmt::format("patches = (noise({}, octaves: 2) - 0.5) * noise({}, octaves: 2).levels({}, 0.75)\n",
                            grid_of(canvas, v[0], v[1]), grid_of(canvas, v[2], v[3]), n(v[4])),
                term(v[5], "patches")};
          }};
}

Layer streaks(Canvas canvas, float angle) {
  return {"streaks",
          {{1.2F, 24, 4}, {3, 40, 10}, {0.1F, 4, 1}},
          [canvas, angle](Values v) {
            return Piece{fmt::format("streaks = directional_noise({}, angle: {:.0f}deg, stretch: {})\n",
                                     grid_of(canvas, v[0], 1), angle, n(v[1])),
                         term(v[2], "streaks")};
          },
          true};
}

std::string shifted(std::string_view axis, float by) {
  return by < 0.0005F ? std::string(axis) : fmt::format("{} - {}", axis, number_text(std::round(by * 1000) / 1000, 3));
}

// Where `bricks` is to be read across its courses, so that its joints lie on the picture's.
std::string placing_of(const Courses& courses) {
  const std::string across = shifted(courses.upright ? "u" : "v", courses.first);
  std::vector<std::string> places;
  for (const float place : courses.uneven) places.push_back(number_text(std::round(place * 1000) / 1000, 3));
  return places.empty() ? across
                        : fmt::format("fract({}).ramp(repeat {} as joint {{ joint / {} }}, at: [{}, 1])", across,
                                      courses.count + 1, courses.count, fmt::join(places, ", "));
}

std::string ramp_through(const std::vector<Stop>& stops, float scale) {
  std::vector<std::string> levels;
  std::vector<std::string> places;
  for (const Stop& stop : stops) {
    levels.push_back(n(std::round(stop.level * scale * 100) / 100));
    places.push_back(n(std::round(stop.place * 100 + 0.01F) / 100));
  }
  return fmt::format("ramp({},{}at: [{}])", fmt::join(levels, ", "), stops.size() > 6 ? '\n' : ' ',
                     fmt::join(places, ", "));
}

}  // namespace

float Knob::value_at(float setting) const {
  return logarithmic ? low * std::pow(high / low, setting) : low + (high - low) * setting;
}

float Knob::starting_setting() const {
  const float value = std::clamp(start, low, high);
  return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

std::vector<Layer> band_layers(Canvas canvas, const Spectrum& spectrum, float deviation, bool on_structure,
                               bool in_courses) {
  struct Kind {
    const char* name;
    Knob size;
    int octaves;
  };
  constexpr Kind kKinds[] = {{"clouds", {16, 90, 40}, 3}, {"mottle", {4, 24, 9}, 2}, {"grain", {1, 6, 2.5F}, 2}};
  std::vector<Layer> layers;
  for (size_t band = 0; band < 3; ++band) {
    const Kind kind = kKinds[band];
    const Band& measured = spectrum.bands[band];
    const float weight = (on_structure ? 0.4F : 1) * measured.strength / deviation;
    const bool broken = in_courses && band == 0;
    layers.push_back({kind.name,
                      {kind.size, {0.03F, 30, measured.stretch}, linear(0, 1.3F, 0.6F), {0.008F, 2, weight}},
                      [canvas, kind, broken](Values v) {
                        return Piece{fmt::format("{} = noise({}, octaves: {}, gain: {}){}\n", kind.name,
                                                 grid_of(canvas, v[0], v[1]), kind.octaves, n(v[2]),
                                                 broken ? ".sample(u + wall.random, v + wall.random)" : ""),
                                     term(v[3], kind.name)};
                      }});
  }
  return layers;
}

Layer wall_layer(Canvas canvas, const Courses& courses, float deviation) {
  const float gap = std::max(courses.gap, 1.0F);
  const float depth = std::max(std::abs(courses.contrast) / deviation * kNoiseDeviation, 0.1F);
  const float pitch =
      static_cast<float>(courses.upright ? canvas.width : canvas.height) / static_cast<float>(courses.count);
  const std::vector<Knob> knobs = {{0.5F * gap, 1.5F * gap, gap},
                                   {(courses.columns > 0 ? 0.7F : 0.05F) * depth, 4 * depth, depth},
                                   linear(0, 1, 0.6F),
                                   {4, 40, 14},
                                   linear(0, 1, 0.4F),
                                   {0.6F, 3, 1},
                                   {0.3F, 2, 1},
                                   linear(0, 1, 0.2F),
                                   {1, std::max(0.15F * pitch, 1.5F), 2},
                                   kSignedWeight};
  return {
      "courses", knobs, [canvas, courses, pitch, unit = kNoiseDeviation / deviation](Values v) {
        const float scale = courses.upright ? static_cast<float>(canvas.height) / static_cast<float>(canvas.width) : 1;
        const std::string count = courses.uneven.empty() ? "courses" : std::to_string(courses.count);
        std::string lines = fmt::format(
            "across = {}\nwall = bricks(rows: {}, columns: {}, gap: {}, offset: {}, jitter: {}, vary: {})\n.sample({}, "
            "across)\n",
            placing_of(courses), count, std::max(courses.columns, 1), length_of(canvas, v[0] * scale),
            n(courses.offset), n(courses.jitter), n(courses.vary),
            courses.columns == 0 ? "0.5" : shifted(courses.upright ? "v" : "u", courses.first_end));
        const float waver = v[2] * std::min(3 * courses.waver, 0.12F * std::min(pitch, 2 * v[3]));
        if (waver > 0.25F)
          lines += fmt::format(".warp(amount: {}, {})\n", length_of(canvas, waver), grid_of(canvas, v[3], 1));
        lines += fmt::format("rims = wall.border.smoothstep({}, 0)\nrelief = {}.{}\n", length_of(canvas, v[8]),
                             courses.paired ? fmt::format("fract(across * {} / 2)", count) : "wall.v",
                             ramp_through(courses.section, unit));
        if (courses.columns > 0) lines += fmt::format("ends = wall.u.{}\n", ramp_through(courses.long_section, unit));
        return Piece{lines,
                     term(squared_with_sign(v[4], 1.2F), "(wall.random - 0.5)") +
                         term(squared_with_sign(v[7], 0.8F), "(wall.gradient_in() - 0.5)") +
                         term(squared_with_sign(v[9], 0.6F), "rims") +
                         (courses.columns > 0 ? term(v[5], fmt::format("(relief + {} * ends) * wall.mask", n(v[6])))
                                              : term(v[5], "relief")) +
                         term(std::copysign(v[1], -courses.contrast), "wall.mask")};
      }};
}

Layer wave_layer(const std::vector<Wave>& waves, float deviation) {
  std::vector<Knob> knobs = {linear(0.3F, 1, 0.6F)};
  for (const Wave& wave : waves) {
    const float weight = 2.8F * kNoiseDeviation * wave.strength / deviation;
    knobs.push_back({weight, 3 * weight, 1.3F * weight});
  }
  return {"waves", knobs, [waves](Values v) {
            std::vector<std::string> terms;
            for (size_t i = 0; i < waves.size(); ++i)
              terms.push_back(fmt::format("{} * waves({}, {}, phase: {} * noise({}, octaves: 3))", n(v[i + 1]),
                                          waves[i].across, waves[i].down, n(v[0] * (0.3F + 3 * waves[i].spread)),
                                          std::max(std::abs(waves[i].across) + std::abs(waves[i].down), 16) / 8));
            return Piece{fmt::format("ribs = {}\n", fmt::join(terms, " +\n")), " + ribs"};
          }};
}

Layer motif_layer(std::span<const Wave> waves, float deviation) {
  std::vector<std::string> terms;
  for (const Wave& wave : waves)
    terms.push_back(fmt::format("{} * waves({}, {}, {:.0f}deg)", n(2.8F * kNoiseDeviation * wave.strength / deviation),
                                wave.across, wave.down, std::round(std::remainder(wave.phase, 360.0F)) + 0.0F));
  return {"motif", {{1.2F, 4, 2}}, [lines = fmt::format("motif = {}\n", fmt::join(terms, " +\n"))](Values v) {
            return Piece{lines, term(v[0], "motif")};
          }};
}

Layer stone_layer(Canvas canvas, bool dark_joints) {
  const std::vector<Knob> knobs = {{8, 70, 24},
                                   {0.4F, 2.5F, 1},
                                   {0.03F, 0.4F, 0.1F},
                                   {0.03F, 0.3F, 0.1F},
                                   {0.1F, 1, 0.35F},
                                   {0.2F, 1.5F, 0.5F},
                                   kSignedWeight,
                                   linear(0, 1, 0.3F),
                                   {0.4F, 1, 0.85F},
                                   linear(0, 0.6F, 0.25F),
                                   linear(-0.6F, 0.3F, -0.1F)};
  return {"stones", knobs, [canvas, dark_joints](Values v) {
            return Piece{fmt::format("stones = cells({}, jitter: {}, round: {}).warp(amount: {}, {}, octaves: 4)\n"
                                     "cracks = stones.border.smoothstep({}, 0) * noise({}).levels({}, 0.6)\n",
                                     grid_of(canvas, v[0], v[1]), n(v[8]), n(v[9]), length_of(canvas, v[0] * v[2]),
                                     grid_of(canvas, v[0], 1), n(v[3]), grid_of(canvas, 0.6F * v[0], 1), n(v[10])),
                         term(v[4], "stones.random") + term(dark_joints ? -v[5] : v[5], "cracks") +
                             term(squared_with_sign(v[6], 0.8F), "stones.v") +
                             term(squared_with_sign(v[7], 0.8F), "stones.gradient_in()")};
          }};
}

// A direction along an axis is in the bands already.
std::vector<Layer> feature_layers(Canvas canvas, const Spectrum& spectrum) {
  constexpr float kLeastCoherence = 0.12F;
  std::vector<Layer> layers = {
      pebbles(canvas), blades(canvas, spectrum.angle), specks(canvas), dents(canvas), veins(canvas), patches(canvas)};
  if (spectrum.coherence > kLeastCoherence && std::abs(std::remainder(spectrum.angle, 90.0F)) > 5)
    layers.push_back(streaks(canvas, spectrum.angle));
  return layers;
}

Layer stain_layer(Canvas canvas, bool in_courses) {
  return {
      "stain", {{2, 90, 20}, kStretch, linear(0.3F, 1.5F, 0.8F), linear(0, 1, 0.3F)}, [canvas, in_courses](Values v) {
        return Piece{fmt::format("stain = noise({}, octaves: 5, gain: {}) - 0.5{}\n", grid_of(canvas, v[0], v[1]),
                                 n(v[2]), in_courses ? term(v[3], "(wall.random.random() - 0.5)") : ""),
                     " + stain"};
      }};
}

}  // namespace leaven::fit
