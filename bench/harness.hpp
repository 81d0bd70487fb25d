// What the benchmarks share. Leaven's side loads the bytecode, takes a new seed and writes 8-bit pixels through the
// C API in every iteration; only its pooled memory is kept.
#pragma once

#include "formats/files/png_writer.hpp"
#include "leaven.hpp"

#include <benchmark/benchmark.h>

#include <atomic>
#include <functional>
#include <string>

namespace leaven::bench {

using benchmark::State;
using Bytecode = std::vector<uint8_t>;

inline constexpr uint32_t kSide = 1024;

// A row of the summary.
struct Comparison {
  std::string title;
  std::string ours;
  std::string peer;
  double target = 0;   // how many times as fast; 0 if there is none
  std::string family;  // it counts toward the median of these
  double family_target = 1;
};

using Comparisons = std::vector<Comparison>;

void add_atlas_benchmarks(Comparisons& comparisons);
void add_crowd_benchmarks(Comparisons& comparisons);
void add_editing_benchmarks(Comparisons& comparisons);
void add_material_benchmarks(Comparisons& comparisons);
void add_mesh_benchmarks(Comparisons& comparisons);
void add_motion_benchmarks(Comparisons& comparisons);
void add_operator_benchmarks(Comparisons& comparisons);
void add_quilting_benchmarks(Comparisons& comparisons);

void add(const std::string& name, const std::function<void(State&)>& body);

Bytecode compiled(const std::string& recipe);
Bytecode compiled_file(const std::string& path);
Bytecode material(const std::string& name);

// Of 1, 3 or 4 channels, at libpng's defaults.
using PngFile = std::vector<uint8_t>;
PngFile written_by_libpng(const uint8_t* pixels, uint32_t width, uint32_t height, uint32_t channels);
std::vector<PngFile> pages_by_libpng(const Atlas& atlas);

// Times the decoding of all the files, each as it is stored, into one buffer of `most_bytes`.
void decode_with_libpng(State& state, const std::vector<PngFile>& files, size_t most_bytes);

// An allocator that knows the most that it has held at once.
class Meter {
 public:
  leaven_allocator allocator();
  [[nodiscard]] size_t peak() const { return peak_; }
  [[nodiscard]] size_t allocations() const { return allocations_; }

 private:
  std::atomic<size_t> held_ = 0;
  std::atomic<size_t> peak_ = 0;
  std::atomic<size_t> allocations_ = 0;
};

struct Setup {
  uint32_t side = kSide;
  uint32_t color_channels = 4;
  uint32_t threads = 1;
  uint32_t variants = 1;  // in each iteration
  leaven_simd simd = LEAVEN_SIMD_BEST;
};

// Every output of a pack's first asset.
class Expansion {
 public:
  Expansion(Bytecode bytecode, const Setup& setup);

  void run();

  [[nodiscard]] const std::vector<Picture>& pictures() const { return pictures_; }

  // The most that was held at once, pixels included.
  [[nodiscard]] double peak_mib() const;

 private:
  Bytecode bytecode_;
  Setup setup_;
  Meter meter_;
  Pool pool_;
  Context context_;
  std::vector<Picture> pictures_;
  std::vector<leaven_target> targets_;
  uint64_t seed_ = 0;
};

// On a processor with wider vectors, repeats a row as one without them would run it.
void add_avx2_row(Comparisons& comparisons, const Bytecode& bytecode, Comparison row);

void add_expansion(const std::string& name, const Bytecode& bytecode, const Setup& setup = {});

}  // namespace leaven::bench
