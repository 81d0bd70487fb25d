#include "bench/harness.hpp"

#include "compiler/compiler.hpp"
#include "formats/files/file_io.hpp"

#include <png.h>

namespace leaven::bench {
namespace {

constexpr uint64_t kMemoryBudget = uint64_t{8} << 30;

}  // namespace

void add(const std::string& name, const std::function<void(State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond)->UseRealTime();
}

Bytecode compiled(const std::string& recipe) {
  const compiler::Compilation compilation({"bench.recipe"}, [&](const std::filesystem::path&) { return recipe; });
  if (!compilation.ok()) throw Failure(compilation.diagnostics().render());
  return compilation.pack(compiler::Compression::None);
}

Bytecode compiled_file(const std::string& path) {
  const compiler::Compilation compilation({path}, compiler::read_recipe_file);
  if (!compilation.ok()) throw Failure(compilation.diagnostics().render());
  return compilation.pack(compiler::Compression::None);
}

Bytecode material(const std::string& name) {
  return compiled_file(LEAVEN_SOURCE_DIR "/samples/materials/" + name + ".recipe");
}

PngFile written_by_libpng(const uint8_t* pixels, uint32_t width, uint32_t height, uint32_t channels) {
  png_image image = {nullptr, PNG_IMAGE_VERSION, width, height, PNG_FORMAT_GRAY};
  if (channels > 1) image.format = channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA;
  PngFile file(PNG_IMAGE_PNG_SIZE_MAX(image));
  size_t size = file.size();
  if (png_image_write_to_memory(&image, file.data(), &size, 0, pixels, 0, nullptr) == 0) throw Failure(image.message);
  file.resize(size);
  return file;
}

std::vector<PngFile> pages_by_libpng(const Atlas& atlas) {
  std::vector<PngFile> files;
  files.reserve(atlas.page_count());
  for (uint32_t i = 0; i < atlas.page_count(); ++i)
    files.push_back(written_by_libpng(atlas.page(i).pixels, atlas.page(i).width, atlas.page(i).height, 4));
  return files;
}

void decode_with_libpng(State& state, const std::vector<PngFile>& files, size_t most_bytes) {
  std::vector<uint8_t> decoded(most_bytes);
  while (state.KeepRunning()) {
    for (const PngFile& file : files) {
      png_image image = {nullptr, PNG_IMAGE_VERSION};
      if (png_image_begin_read_from_memory(&image, file.data(), file.size()) == 0 ||
          png_image_finish_read(&image, nullptr, decoded.data(), 0, nullptr) == 0) {
        throw Failure(image.message);
      }
    }
  }
  for (const PngFile& file : files) state.counters["bytes"].value += static_cast<double>(file.size());
}

Expansion::Expansion(Bytecode bytecode, const Setup& setup)
    : bytecode_(std::move(bytecode)),
      setup_(setup),
      pool_(setup.threads),
      context_(
          {.allocator = meter_.allocator(), .jobs = pool_.jobs(), .max_memory = kMemoryBudget, .simd = setup.simd}) {
  const Pack pack(bytecode_);
  const uint32_t outputs = pack.asset(0).output_count;
  for (uint32_t i = 0; i < setup.variants * outputs; ++i) {
    const uint32_t channels = pack.output(0, i % outputs).channels == 1 ? 1 : setup.color_channels;
    const leaven_format format =
        channels == 1 ? LEAVEN_FORMAT_GREY8 : (channels == 3 ? LEAVEN_FORMAT_RGB8 : LEAVEN_FORMAT_RGBA8);
    targets_.push_back({i % outputs, format, pictures_.emplace_back(setup.side, setup.side, channels, 8).pixels.get()});
  }
  run();
}

leaven_allocator Meter::allocator() {
  const auto allocate = [](void* user, size_t size) {
    Meter& self = *static_cast<Meter*>(user);
    ++self.allocations_;
    self.peak_ = std::max(self.peak_.load(), self.held_ += size);
    return std::malloc(size);
  };
  const auto release = [](void* user, void* block, size_t size) {
    static_cast<Meter*>(user)->held_ -= size;
    std::free(block);
  };
  return {allocate, release, this};
}

void Expansion::run() {
  const leaven_allocator metered = meter_.allocator();
  const Pack pack(bytecode_, nullptr, &metered);
  const uint32_t outputs = pack.asset(0).output_count;
  std::vector<leaven_request> requests;
  for (size_t first = 0; first < targets_.size(); first += outputs) {
    requests.push_back({0, ++seed_, setup_.side, setup_.side, &targets_[first], outputs});
  }
  if (context_.expand(pack, requests) != LEAVEN_OK) throw Failure("an expansion failed");
}

double Expansion::peak_mib() const {
  size_t bytes = meter_.peak();
  for (const Picture& picture : pictures_) bytes += picture.size();
  return static_cast<double>(bytes) / (1 << 20);
}

void add_avx2_row(Comparisons& comparisons, const Bytecode& bytecode, Comparison row) {
  if (!Context({.simd = LEAVEN_SIMD_AVX512})) return;
  row.title += ", AVX2";
  row.ours += "/avx2";
  if (!row.family.empty()) row.family += ", AVX2";
  add_expansion(row.ours, bytecode, {.simd = LEAVEN_SIMD_AVX2});
  comparisons.push_back(row);
}

void add_expansion(const std::string& name, const Bytecode& bytecode, const Setup& setup) {
  add(name, [=](State& state) {
    Expansion expansion(bytecode, setup);
    while (state.KeepRunning()) expansion.run();
    state.counters["bytes"] = static_cast<double>(bytecode.size());
    state.counters["MiB"] = expansion.peak_mib();
    state.counters["area"] = static_cast<double>(setup.side) * setup.side / (kSide * kSide);
  });
}

}  // namespace leaven::bench
