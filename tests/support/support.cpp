#include "tests/support/support.hpp"

#include "runtime/internal.hpp"

namespace leaven::test {

std::vector<std::filesystem::path> recipes_in(const std::string& folder) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(kSourceDir / folder)) {
    if (entry.path().extension() == ".recipe") paths.push_back(entry.path());
  }
  if (paths.empty()) throw Failure("no recipes in " + folder);
  std::sort(paths.begin(), paths.end());
  return paths;
}

uint64_t sweep(uint64_t full, uint64_t quick) { return std::getenv("LEAVEN_SOAK") != nullptr ? full : quick; }

std::unique_ptr<compiler::Compilation> compilation_of(const Files& files) {
  const auto read = [&](const std::filesystem::path& path) {
    for (const auto& [name, text] : files) {
      if (path == name) return text;
    }
    throw Failure("cannot read " + path.string());
  };
  return std::make_unique<compiler::Compilation>(std::vector<std::filesystem::path>{files[0].first}, read);
}

std::string diagnostics_of(const std::string& recipe) {
  return compilation_of({{"t.recipe", recipe}})->diagnostics().render();
}

Bytecode compile_with(const std::string& recipe, Files files) {
  files.insert(files.begin(), {"t.recipe", recipe});
  const auto compilation = compilation_of(files);
  if (!compilation->ok()) throw Failure(compilation->diagnostics().render());
  return compilation->pack();
}

Bytecode compile(const std::string& recipe) { return compile_with(recipe, {}); }

Bytecode compile_file(const std::filesystem::path& path) {
  const compiler::Compilation compilation({path});
  if (!compilation.diagnostics().all().empty()) throw Failure(compilation.diagnostics().render());
  return compilation.pack();
}

std::string texture(const std::string& body) { return "texture t {\n" + body + "\n}\n"; }

std::string repeated(const std::string& text, size_t count) {
  std::string all;
  for (; count > 0; --count) all += text;
  return all;
}

double Image::mean(int channel) const {
  double sum = 0;
  for (size_t i = channel; i < rgba.size(); i += 4) sum += rgba[i];
  return sum / (width * height);
}

void PrintTo(const Image& image, std::ostream* out) {
  *out << image.width << 'x' << image.height << " with mean red " << std::setprecision(12) << image.mean();
}

Outputs render(const Bytecode& bytecode, const Render& how, leaven_error* error) {
  leaven_error found;
  const Pack pack(bytecode, &found);
  Outputs outputs;
  leaven_request request = {how.asset, how.seed, how.width,           how.height,
                            nullptr,   0,        how.settings.data(), uint32_t(how.settings.size())};
  if (pack && leaven_resolve_size(pack.get(), &request, &found) == LEAVEN_OK) {
    std::vector<leaven_target> targets;
    for (uint32_t i = 0; i < pack.asset(how.asset).output_count; ++i) {
      Image& image = outputs[pack.output(how.asset, i).name];
      image.width = int(request.width);
      image.height = int(request.height);
      image.rgba.resize(size_t{4} * request.width * request.height);
      targets.push_back({i, LEAVEN_FORMAT_RGBA_FLOAT, image.rgba.data()});
    }
    request.targets = targets.data();
    request.target_count = uint32_t(targets.size());
    const Pool pool(how.threads);
    leaven_options options = how.options;
    if (how.threads > 1) options.jobs = pool.jobs();
    Context context(options, &found);
    if (context) {
      runtime::options_of(context.get()).fuse = how.fuse;
      context.expand(pack, request, &found);
    }
  }
  if (error != nullptr) *error = found;
  if (error == nullptr && found.status != LEAVEN_OK) throw Failure(found.message);
  return outputs;
}

leaven_error error_of(const Bytecode& bytecode, const Render& how) {
  leaven_error error;
  render(bytecode, how, &error);
  return error;
}

Image picture(const std::string& formula, const Render& how) {
  return render(compile(texture("out p = " + formula)), how).at("p");
}

std::map<std::string, std::vector<double>> numbers(const std::string& recipe, uint64_t seeds) {
  const Bytecode bytecode = compile(recipe);
  std::map<std::string, std::vector<double>> all;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    for (const auto& [name, image] : render(bytecode, {.width = 1, .seed = seed})) all[name].push_back(image.at(0, 0));
  }
  return all;
}

std::vector<leaven_simd> available_simd() {
  std::vector<leaven_simd> all;
  for (const leaven_simd simd : {LEAVEN_SIMD_NONE, LEAVEN_SIMD_BASELINE, LEAVEN_SIMD_AVX2, LEAVEN_SIMD_AVX512}) {
    if (Context({.simd = simd})) all.push_back(simd);
  }
  return all;
}

}  // namespace leaven::test
