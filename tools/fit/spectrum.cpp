#include "tools/fit/spectrum.hpp"

#include "formats/number_codec.hpp"

#include <complex>

namespace leaven::fit {
namespace {

using Complex = std::complex<float>;

// Of each row, and turned over, so that twice gives the whole. The sides are small and of any length.
Raster<Complex> transformed_rows(const Raster<Complex>& rows) {
  std::vector<Complex> roots(rows.width);
  for (int i = 0; i < rows.width; ++i)
    roots[i] = std::polar(1 / static_cast<float>(rows.width),
                          -2 * kPi * static_cast<float>(i) / static_cast<float>(rows.width));
  return raster_of(rows.height, rows.width, [&](int row, int cycles) {
    float real = 0;
    float imaginary = 0;
    for (int x = 0, turn = 0; x < rows.width; ++x, turn += cycles, turn -= turn >= rows.width ? rows.width : 0) {
      real += rows(x, row).real() * roots[turn].real() - rows(x, row).imag() * roots[turn].imag();
      imaginary += rows(x, row).real() * roots[turn].imag() + rows(x, row).imag() * roots[turn].real();
    }
    return Complex(real, imaginary);
  });
}

// A wave that does not fit the picture spreads over its neighbours.
std::vector<Wave> peaks_in(Plane power, float total) {
  constexpr size_t kMostWaves = 4;
  constexpr float kLeastShare = 0.015F;
  constexpr float kLeastProminence = 25;
  const auto mean_around = [&](int x, int y, int reach) {
    return raster_of(2 * reach + 1, 2 * reach + 1,
                     [&](int i, int j) { return power.wrapped(x + i - reach, y + j - reach); })
        .values;
  };
  std::vector<Wave> waves;
  for (int tries = 0; tries < 40 && waves.size() < kMostWaves; ++tries) {
    const auto index =
        static_cast<int>(std::max_element(power.values.begin(), power.values.end()) - power.values.begin());
    const int x = (index % power.width + power.width / 2) % power.width - power.width / 2;
    const int y = (index / power.width + power.height / 2) % power.height - power.height / 2;
    const int cycles = std::abs(x) + std::abs(y);
    const int reach = 1 + std::min(cycles / 10, 6);
    const std::vector<float> peak = mean_around(x, y, reach);
    const float ground = quantile_of(mean_around(x, y, 3 * reach), 0.5F);
    const float share = 2 * static_cast<float>(peak.size()) * (mean_of(peak) - ground);
    if (power.values[index] > kLeastProminence * ground && mean_of(peak) > 3 * ground && share > kLeastShare * total &&
        cycles >= 5)
      waves.push_back(
          {x < 0 ? -x : x, x < 0 ? -y : y, std::sqrt(share), std::max(1 - 2 * power.values[index] / share, 0.0F)});
    for (const int sign : {1, -1}) {
      for (int i = 0, side = 2 * reach + 1; i < side * side; ++i)
        power.wrapped(sign * x + i % side - reach, sign * y + i / side - reach) = 0;
    }
  }
  return waves;
}

std::vector<Wave> motif_in(const Raster<Complex>& waves, const Plane& power, float total) {
  constexpr float kLeastShare = 0.002F;
  constexpr float kLeastProminence = 20;
  constexpr float kLeastTogether = 0.45F;
  std::vector<Wave> motif;
  float together = 0;
  for (int x = 0; 2 * x < power.width; ++x) {
    for (int y = x == 0 ? 1 : 1 - power.height / 2; 2 * y < power.height; ++y) {
      const float share = 2 * power.wrapped(x, y);
      if (share < kLeastShare * total || x + std::abs(y) < 3) continue;
      const Plane around = raster_of(3, 3, [&](int i, int j) { return power.wrapped(x + i - 1, y + j - 1); });
      if (share < 2 * kLeastProminence * quantile_of(around.values, 0.5F)) continue;
      const float to_centre = 180 * (static_cast<float>(x) / static_cast<float>(power.width) +
                                     static_cast<float>(y) / static_cast<float>(power.height));
      motif.push_back({x, y, std::sqrt(share), 0, std::arg(-waves.wrapped(x, y)) / kDegree - to_centre});
      together += share;
    }
  }
  std::stable_sort(motif.begin(), motif.end(), [](const Wave& a, const Wave& b) { return a.strength > b.strength; });
  return together > kLeastTogether * total ? motif : std::vector<Wave>();
}

}  // namespace

Spectrum spectrum_of(const Plane& plane) {
  const float mean = mean_of(plane.values);
  const Raster<Complex> waves = transformed_rows(transformed_rows(
      raster_of(plane.width, plane.height, [&](int x, int y) { return Complex(plane(x, y) - mean); })));
  const Plane power = raster_of(plane.width, plane.height, [&](int x, int y) { return std::norm(waves(x, y)); });
  float energies[3][2] = {};  // of changes across, and down
  Complex direction;
  float total = 1e-12F;
  for (int y = 0; y < plane.height; ++y) {
    for (int x = y == 0 ? 1 : 0; x < plane.width; ++x) {
      const Complex cycles(std::remainder(static_cast<float>(x) / static_cast<float>(plane.width), 1.0F),
                           std::remainder(static_cast<float>(y) / static_cast<float>(plane.height), 1.0F));
      const Complex doubled = cycles * cycles / std::norm(cycles);
      float* band = energies[std::abs(cycles) < 1.0F / 32 ? 0 : (std::abs(cycles) < 1.0F / 8 ? 1 : 2)];
      band[0] += power(x, y) * (1 + doubled.real()) / 2;
      band[1] += power(x, y) * (1 - doubled.real()) / 2;
      direction += power(x, y) * doubled;
      total += power(x, y);
    }
  }
  Spectrum spectrum = {{}, peaks_in(power, total), std::arg(-direction) / 2 / kDegree, std::abs(direction) / total};
  spectrum.motif = motif_in(waves, power, total);
  for (size_t band = 0; band < 3; ++band) {
    spectrum.bands[band] = {std::sqrt(energies[band][0] + energies[band][1]),
                            (energies[band][1] + 1e-3F * total) / (energies[band][0] + 1e-3F * total)};
  }
  return spectrum;
}

}  // namespace leaven::fit
