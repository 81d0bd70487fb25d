// Gradient noise (Perlin, "Improving Noise", 2002) on the pixel grid, a tile at a time.
//
// Along one row of the lattice, the noise is a height and a vertical slope for each x. These profiles are built once,
// and three multiply-adds a pixel remain. Each lattice point also has a height of its own, and each octave a phase of
// its own, or the noise would return to its middle on a visible grid.
#include "vm/kernels/kernels.hpp"
#include "vm/kernels/maths.hpp"

namespace leaven::vm::LEAVEN_SIMD {
namespace {

constexpr float kPointHeight = 0.5F;  // against slopes of at most 1 a cell
constexpr float kContrast = 0.5F;     // for a standard deviation of about 0.16
constexpr float kFinestCell = 0.5F;   // in pixels; finer octaves would average out
constexpr int kColumns = 2;           // vectors side by side, which share each row's weights

constexpr float kValueContrast = 1.42F;  // makes up for having no slopes
constexpr float kBillowMiddle = 0.4F;    // a folded sum is 0 where every octave has a crease
constexpr float kMeanSize = 0.26F;       // of one octave, without its sign

F fade(F t) { return t * t * t * (t * (t * 6 - 15) + 10); }

// One axis of an octave.
struct Axis {
  float cells;
  float per_pixel;
  float phase;

  [[nodiscard]] F at(int pixel) const {
    return (lane_numbers() + (static_cast<float>(pixel) + 0.5F)) * per_pixel + phase;
  }

  // About what averaging over a pixel leaves of this octave, so that a small render matches a large one.
  [[nodiscard]] float retained() const { return 1 / (1 + 0.62F * per_pixel * per_pixel); }
};

Axis make_axis(float cells, int32_t pixels, uint32_t phase_bits) {
  return {cells, cells / static_cast<float>(pixels), static_cast<float>(phase_bits & 0xFFFF) / 65536};
}

// What each pixel row of the tile takes from the lattice rows above and below it.
struct RowWeights {
  int32_t lattice_row[kTileHeight];
  uint32_t top_seed[kTileHeight];
  uint32_t bottom_seed[kTileHeight];
  float blend[kTileHeight];
  float top_slope[kTileHeight];
  float bottom_slope[kTileHeight];
};

void weigh_rows(const Axis& down, int first, int count, uint32_t seed, float slopes, RowWeights& rows) {
  for (int row = 0; row < count; row += kLanes) {
    const F y = down.at(first + row);
    const F top = floor(y);
    const F blend = fade(y - top);
    store(rows.lattice_row + row, to_int(top));
    store(rows.top_seed + row, hash(whole_bits(wrap(top, down.cells)) + seed));
    store(rows.bottom_seed + row, hash(whole_bits(wrap(top + 1, down.cells)) + seed));
    store(rows.blend + row, blend);
    store(rows.top_slope + row, (y - top) * (1 - blend) * slopes);
    store(rows.bottom_slope + row, ((y - top) - 1) * blend * slopes);
  }
}

struct Profile {
  F height;
  F slope;
};

// kLanes pixel columns, between two columns of the lattice.
class Column {
 public:
  Column() = default;
  Column(const Axis& across, int first, float amplitude, float slopes) {
    const F x = across.at(first);
    const F left = floor(x);
    const F blend = fade(x - left);
    const float scale = amplitude / 2147483648.0F;
    sides_[0] = {whole_bits(wrap(left, across.cells)) * 0x9E3779B1U, (x - left) * slopes, (1 - blend) * scale};
    sides_[1] = {whole_bits(wrap(left + 1, across.cells)) * 0x9E3779B1U, ((x - left) - 1) * slopes, blend * scale};
  }

  [[nodiscard]] Profile profile(uint32_t row_seed) const {
    const Profile left = from_side(sides_[0], row_seed);
    const Profile right = from_side(sides_[1], row_seed);
    return {left.height + right.height, left.slope + right.slope};
  }

 private:
  struct Side {
    U key;
    F offset;
    F weight;
  };

  static Profile from_side(const Side& side, uint32_t row_seed) {
    U bits = side.key ^ row_seed;
    bits = (bits ^ (bits >> 15)) * 0x735A2D97U;
    bits ^= bits >> 16;
    const F across = to_float(bits_as<I>(bits));
    const F down = to_float(bits_as<I>(bits << 11));
    const F height = to_float(bits_as<I>(bits << 22));
    return {(height * kPointHeight + across * side.offset) * side.weight, down * side.weight};
  }

  Side sides_[2];
};

// A folded octave adds its size, less the mean of that.
template <bool kFolded>
void add_columns(const Column (&columns)[kColumns], const RowWeights& rows, int count, float mean, float* sums) {
  Profile top[kColumns];
  Profile bottom[kColumns] = {};
  for (int row = 0; row < count;) {
    const int32_t lattice_row = rows.lattice_row[row];
    const bool follows = row > 0 && lattice_row == rows.lattice_row[row - 1] + 1;
    F rise[kColumns];
    for (int c = 0; c < kColumns; ++c) {
      top[c] = follows ? bottom[c] : columns[c].profile(rows.top_seed[row]);
      bottom[c] = columns[c].profile(rows.bottom_seed[row]);
      rise[c] = bottom[c].height - top[c].height;
    }
    for (; row < count && rows.lattice_row[row] == lattice_row; ++row, sums += kBatchWidth) {
      const F blend = splat(rows.blend[row]);
      const F top_slope = splat(rows.top_slope[row]);
      const F bottom_slope = splat(rows.bottom_slope[row]);
      for (ptrdiff_t c = 0; c < kColumns; ++c) {
        const F value = (top[c].height + rise[c] * blend) + (top[c].slope * top_slope + bottom[c].slope * bottom_slope);
        store(sums + c * kLanes, load(sums + c * kLanes) + (kFolded ? abs(value) - mean : value));
      }
    }
  }
}

// Independent octaves add in power, so this keeps the contrast of their sum the same.
float first_amplitude(NoiseKind kind, int octaves, float gain) {
  float power = 0;
  float total = 0;
  float weight = 1;
  for (int octave = 0; octave < octaves; ++octave, weight *= gain) {
    power += weight * weight;
    total += weight;
  }
  if (kind >= NoiseKind::Billow) return kBillowMiddle / (kMeanSize * total);
  return kContrast / sqrt(power) * (kind == NoiseKind::Value ? kValueContrast : 1);
}

void fill_tile(const Settings& settings, const Batch& batch, float* tile) {
  const int remaining = (batch.domain.height - batch.y + kBatchHeight - 1) / kBatchHeight * kBatchHeight;
  const int count = remaining < kTileHeight ? remaining : kTileHeight;
  const auto kind = static_cast<NoiseKind>(settings.whole[3]);
  const bool folded = kind >= NoiseKind::Billow;
  const float slopes = kind == NoiseKind::Value ? 0 : 1;
  for (int lane = 0; lane < count * kBatchWidth; lane += kLanes)
    store(tile + lane, splat(folded ? kBillowMiddle : 0.5F));

  const int octaves = settings.whole[2];
  const float gain = settings.real[0];
  auto cells = static_cast<float>(settings.whole[0]);
  auto rows = static_cast<float>(lattice_rows(settings, batch.domain));
  float amplitude = first_amplitude(kind, octaves, gain);
  for (int octave = 0; octave < octaves; ++octave, cells *= 2, rows *= 2, amplitude *= gain) {
    const uint32_t seed = hash(settings.seed + 0x9E3779B9U * static_cast<uint32_t>(octave));
    const Axis across = make_axis(cells, batch.domain.width, hash(seed));
    const Axis down = make_axis(rows, batch.domain.height, hash(seed) >> 16);
    if (across.per_pixel * kFinestCell > 1 || down.per_pixel * kFinestCell > 1) break;
    RowWeights weights;
    weigh_rows(down, batch.y, count, seed, slopes, weights);
    const float retained = amplitude * across.retained() * down.retained();
    for (int x = 0; x < kBatchWidth && batch.x + x < batch.domain.width; x += kColumns * kLanes) {
      Column columns[kColumns];
      for (int c = 0; c < kColumns; ++c) columns[c] = Column(across, batch.x + x + c * kLanes, retained, slopes);
      (folded ? add_columns<true> : add_columns<false>)(columns, weights, count, retained * kMeanSize, tile + x);
    }
  }
}

}  // namespace

void run_noise(const Step& step, const Batch& batch) {
  float* tile = batch.frame + step.scratch;
  const ptrdiff_t row = batch.y % kTileHeight;
  if (row == 0) fill_tile(step.settings, batch, tile);
  const float* sums = tile + row * kBatchWidth;
  float* out = batch.frame + step.out[0];
  for (int lane = 0; lane < kBatchLanes; lane += kLanes) store(out + lane, clamp(load(sums + lane), 0, 1));
}

}  // namespace leaven::vm::LEAVEN_SIMD
