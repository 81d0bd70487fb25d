// Whole materials: against decoding and writing them as PNG, on two threads, and at four times the size.
#include "bench/harness.hpp"
#include "bench/stb_peers.hpp"
#include "formats/files/file_io.hpp"

#include <set>

namespace leaven::bench {
namespace {

constexpr Setup kAsFiles = {.color_channels = 3};

// Each map is decoded as it is stored.
void add_decoding(const std::string& name, const Bytecode& bytecode) {
  add(name, [bytecode, files = std::vector<PngFile>()](State& state) mutable {
    if (files.empty()) {
      const Expansion expansion(bytecode, kAsFiles);
      for (const Picture& picture : expansion.pictures())
        files.push_back(written_by_libpng(picture.pixels.get(), kSide, kSide, picture.channels));
    }
    decode_with_libpng(state, files, size_t{3} * kSide * kSide);
  });
}

void add_writing(const std::string& name, const Bytecode& bytecode, bool with_stb) {
  add(name, [=](State& state) {
    const Expansion expansion(bytecode, kAsFiles);
    const Picture& picture = expansion.pictures()[0];
    size_t size = 0;
    while (state.KeepRunning())
      size = with_stb ? stb_png_size(picture.pixels.get(), kSide) : encode_png(picture).size();
    state.counters["bytes"] = static_cast<double>(size);
  });
}

void add_first_expansion(const std::string& name, const Bytecode& bytecode) {
  const auto body = [bytecode](State& state) {
    write_file(LEAVEN_BINARY_DIR "/first.lvb", bytecode);
    while (state.KeepRunning()) {
      // NOLINTNEXTLINE(cert-env33-c): a program of this build
      FILE* child = popen("'" LEAVEN_BINARY_DIR "/leaven-first' <'" LEAVEN_BINARY_DIR "/first.lvb'", "r");
      char seconds[32] = "";
      if (child == nullptr || std::fgets(seconds, sizeof seconds, child) == nullptr || pclose(child) != 0)
        throw Failure("leaven-first failed");
      state.SetIterationTime(std::stod(seconds));
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond)->UseManualTime();
}

}  // namespace

void add_material_benchmarks(Comparisons& comparisons) {
  std::set<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(LEAVEN_SOURCE_DIR "/samples/materials"))
    names.insert(file.path().stem());
  for (const std::string& name : names) {
    add_expansion("material/" + name + "/leaven", material(name));
    add_decoding("material/" + name + "/libpng", material(name));
    comparisons.push_back({name + ", against libpng", "material/" + name + "/leaven", "material/" + name + "/libpng",
                           name == "plate" ? 1 / 0.6 : 0.0, "the materials", 1 / 0.7});
    add_avx2_row(comparisons, material(name), comparisons.back());
  }

  const Bytecode plate = material("plate");
  add_first_expansion("material/plate/first", plate);
  comparisons.push_back(
      {"plate in a fresh process, against libpng", "material/plate/first", "material/plate/libpng", 1 / 1.5});
  add_writing("png/leaven", plate, false);
  add_writing("png/stb", plate, true);
  comparisons.push_back({"plate as PNG, against stb", "png/leaven", "png/stb", 4});
  for (const uint32_t threads : {1, 2}) {
    add_expansion("tiles/" + std::to_string(threads), plate, {.threads = threads});
    add_expansion("seeds/" + std::to_string(threads), plate, {.threads = threads, .variants = 8});
  }
  comparisons.push_back({"two threads on one plate, against one", "tiles/2", "tiles/1", 1.7});
  comparisons.push_back({"two threads on 8 plates, against one", "seeds/2", "seeds/1", 1.7});
  for (const std::string name : {"plate", "bricks", "gravel"}) {
    add_expansion("large/" + name, material(name), {.side = 4 * kSide});
    comparisons.push_back(
        {name + " at 4096, a sixteenth, against 1024", "large/" + name, "material/" + name + "/leaven", 1 / 1.5});
  }
}

}  // namespace leaven::bench
