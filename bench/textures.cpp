// Leaven and its peers at 1024x1024. Leaven's side loads the bytecode, takes a new seed and writes 8-bit pixels through
// the C API in every iteration; only its pooled memory is kept.
#include "bench/stb_peers.hpp"
#include "compiler/compiler.hpp"
#include "formats/files/file_io.hpp"
#include "formats/files/png_writer.hpp"
#include "leaven.hpp"

#include <benchmark/benchmark.h>
#include <png.h>
#include <opencv2/imgproc.hpp>

#include <atomic>

namespace leaven::bench {
namespace {

using benchmark::State;
using Bytecode = std::vector<uint8_t>;

constexpr uint32_t kSide = 1024;
constexpr const char* kMaterials[] = {"plate", "bricks", "planks", "marble", "rust", "cobbles"};

Bytecode compiled(const std::string& recipe) {
  const compiler::Compilation compilation({"bench.recipe"}, [&](const std::filesystem::path&) { return recipe; });
  if (!compilation.ok()) throw Failure(compilation.diagnostics().render());
  return compilation.pack();
}

Bytecode material(const std::string& name) {
  return compiled(compiler::read_recipe_file(LEAVEN_SOURCE_DIR "/samples/materials/" + name + ".recipe"));
}

// malloc, noting the most that was held at once.
struct Meter {
  std::atomic<size_t> held = 0;
  std::atomic<size_t> peak = 0;

  leaven_allocator allocator() {
    const auto allocate = [](void* user, size_t size) {
      Meter& meter = *static_cast<Meter*>(user);
      meter.peak = std::max(meter.peak.load(), meter.held += size);
      return std::malloc(size);
    };
    const auto release = [](void* user, void* block, size_t size) {
      static_cast<Meter*>(user)->held -= size;
      std::free(block);
    };
    return {allocate, release, this};
  }
};

struct Setup {
  uint32_t channels = 4;
  uint32_t threads = 1;
  uint32_t variants = 1;  // in each iteration
};

class Expansion {
 public:
  Expansion(Bytecode bytecode, const Setup& setup)
      : bytecode_(std::move(bytecode)), pool_(setup.threads), context_({meter_.allocator(), pool_.jobs()}) {
    const leaven_format format =
        setup.channels == 1 ? LEAVEN_GREY8 : (setup.channels == 3 ? LEAVEN_RGB8 : LEAVEN_RGBA8);
    for (uint32_t i = 0; i < setup.variants; ++i) {
      targets_.push_back({0, format, pictures_.emplace_back(kSide, kSide, setup.channels, 8).pixels.get()});
    }
    run();
  }

  void run() {
    const leaven_allocator allocator = meter_.allocator();
    const Pack pack(bytecode_, nullptr, &allocator);
    std::vector<leaven_request> requests;
    for (const leaven_target& target : targets_) requests.push_back({0, ++seed_, kSide, kSide, &target, 1});
    if (context_.expand(pack, requests) != LEAVEN_OK) throw Failure("an expansion failed");
  }

  [[nodiscard]] const Picture& picture() const { return pictures_[0]; }
  [[nodiscard]] double peak_mib() const {
    return static_cast<double>(meter_.peak + pictures_.size() * picture().size()) / (1 << 20);
  }

 private:
  Bytecode bytecode_;
  Meter meter_;
  Pool pool_;
  Context context_;
  std::vector<Picture> pictures_;
  std::vector<leaven_target> targets_;
  uint64_t seed_ = 0;
};

void expand(State& state, const Bytecode& bytecode, const Setup& setup) {
  Expansion expansion(bytecode, setup);
  while (state.KeepRunning()) expansion.run();
  state.counters["bytes"] = static_cast<double>(bytecode.size());
  state.counters["MiB"] = expansion.peak_mib();
}

// The PNG is RGB, written at libpng's defaults, and is decoded as it is stored.
void decode_with_libpng(State& state, const Bytecode& bytecode) {
  const Expansion expansion(bytecode, {3});
  png_image written = {nullptr, PNG_IMAGE_VERSION, kSide, kSide, PNG_FORMAT_RGB};
  std::vector<uint8_t> file(PNG_IMAGE_PNG_SIZE_MAX(written));
  size_t size = file.size();
  uint8_t* pixels = expansion.picture().pixels.get();
  if (png_image_write_to_memory(&written, file.data(), &size, 0, pixels, 0, nullptr) == 0)
    throw Failure(written.message);
  while (state.KeepRunning()) {
    png_image image = {nullptr, PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_memory(&image, file.data(), size) == 0 ||
        png_image_finish_read(&image, nullptr, pixels, 0, nullptr) == 0) {
      throw Failure(image.message);
    }
  }
  state.counters["bytes"] = static_cast<double>(size);
}

void write_png(State& state, const Bytecode& bytecode, bool with_stb) {
  const Expansion expansion(bytecode, {3});
  size_t size = 0;
  while (state.KeepRunning()) {
    size = with_stb ? stb_png_size(expansion.picture().pixels.get(), kSide) : encode_png(expansion.picture()).size();
  }
  state.counters["bytes"] = static_cast<double>(size);
}

void noise_with_stb(State& state) {
  const Picture picture(kSide, kSide, 1, 8);
  for (int seed = 0; state.KeepRunning(); ++seed) stb_noise(picture.pixels.get(), kSide, 4, 6, seed);
}

// OpenCV is timed on the blur alone, and Leaven also on making the source, weighting by alpha and writing the pixels.
void blur_with_opencv(State& state) {
  cv::setNumThreads(1);
  cv::Mat source(kSide, kSide, CV_32FC4);
  cv::Mat blurred;
  cv::randu(source, 0, 1);
  while (state.KeepRunning()) cv::GaussianBlur(source, blurred, {0, 0}, 8);
}

template <class Body>
void add(const std::string& name, Body body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond)->UseRealTime();
}

}  // namespace

void add_texture_benchmarks() {
  for (const std::string name : kMaterials) {
    const Bytecode bytecode = material(name);
    add(name + "/leaven", [=](State& state) { expand(state, bytecode, {}); });
    add(name + "/libpng", [=](State& state) { decode_with_libpng(state, bytecode); });
    if (name != "plate" && name != "bricks") continue;
    add("png_" + name + "/leaven", [=](State& state) { write_png(state, bytecode, false); });
    add("png_" + name + "/stb", [=](State& state) { write_png(state, bytecode, true); });
  }
  add("noise/leaven",
      [](State& state) { expand(state, compiled("texture t { out g = noise(cells: 4, octaves: 6) }"), {1}); });
  add("noise/stb", noise_with_stb);
  add("blur/leaven", [](State& state) {
    const char* recipe = "texture t { size 1024; n = noise(cells: 16); out c = rgb(n, u, v, 1 - n).blur(8px) }";
    expand(state, compiled(recipe), {});
  });
  add("blur/opencv", blur_with_opencv);
  for (const uint32_t threads : {1, 2}) {
    add("tiles/" + std::to_string(threads), [=](State& state) { expand(state, material("plate"), {4, threads, 1}); });
    add("seeds/" + std::to_string(threads), [=](State& state) { expand(state, material("plate"), {4, threads, 8}); });
  }
}

}  // namespace leaven::bench
