// Keeps and breeds variants of a recipe in memory, and looks at them through the public API.
#pragma once

#include "compiler/keep/breeding.hpp"
#include "tests/support/support.hpp"

namespace leaven::test {

namespace keep = compiler::keep;

// All that a game gets of one frame.
struct Sight {
  std::vector<std::vector<float>> outputs;
  std::vector<float> exports;

  bool operator==(const Sight&) const = default;
};

inline Sight sight_of(const Bytecode& bytecode, leaven_request request) {
  const Pack pack(bytecode);
  const leaven_asset_info asset = pack.asset(request.asset);
  request.width = request.height = 24;
  Sight sight = {{asset.output_count, std::vector<float>(size_t{4} * 24 * 24)}};
  std::vector<leaven_target> targets;
  for (uint32_t i = 0; i < asset.output_count; ++i)
    targets.push_back({i, LEAVEN_FORMAT_RGBA_FLOAT, sight.outputs[i].data()});
  std::vector<leaven_value> exports(asset.export_count);
  request.targets = targets.data();
  request.target_count = asset.output_count;
  request.exports = exports.data();
  leaven_error error;
  if (Context().expand(pack, request, &error) != LEAVEN_OK) throw Failure(error.message);
  for (const leaven_value& value : exports) sight.exports.insert(sight.exports.end(), value.value, value.value + 4);
  return sight;
}

// The last asset of a recipe, which kept recipes import as "source.recipe".
class Stock {
 public:
  explicit Stock(std::string recipe, std::filesystem::path folder = "")
      : recipe_(std::move(recipe)), folder_(std::move(folder)), source_(compilation(recipe_)) {
    if (!source_->ok()) throw Failure(source_->diagnostics().render());
    bytecode = source_->pack();
    asset = Pack(bytecode).asset_count() - 1;
    name_ = Pack(bytecode).asset(asset).name;
    for (const compiler::Routine* routine : source_->linked().routines) {
      if (routine->kind == RoutineKind::Asset && routine->name() == name_) subject.emplace(*routine);
    }
  }

  static Stock sample(const std::filesystem::path& path) {
    return Stock(compiler::read_recipe_file(kSourceDir / path), (kSourceDir / path).parent_path());
  }

  [[nodiscard]] std::unique_ptr<compiler::Compilation> compilation(const std::string& text) const {
    return std::make_unique<compiler::Compilation>(
        std::vector<std::filesystem::path>{folder_ / "kept.recipe"}, [&](const std::filesystem::path& path) {
          if (path.filename() == "kept.recipe") return text;
          return path.filename() == "source.recipe" ? recipe_ : compiler::read_recipe_file(path);
        });
  }

  keep::Listing listing(uint64_t seed, const std::vector<keep::Line>& settings = {}) {
    keep::Listing kept = {"kept", name_, seed, false, settings};
    compiler::Diagnostics faults;
    const std::optional<keep::Specimen> specimen = specimen_of(*subject, kept, faults);
    if (!specimen) throw Failure(faults.render());
    kept.lines = lines_of(specimen->found, keep::Detail::Readable);
    return kept;
  }

  static std::string text_of(keep::Listing listing) {
    listing.name = "kept";
    return written(listing, "source.recipe");
  }

  // With these lines, and no others.
  [[nodiscard]] std::string text_of(const std::string& lines, uint64_t seed = 1) const {
    return "import \"source.recipe\"\nkeep kept = " + name_ + "(seed: " + std::to_string(seed) + ") {\n" + lines +
           "\n}\n";
  }

  [[nodiscard]] std::string diagnostics(const std::string& text) const {
    return compilation(text)->diagnostics().render();
  }

  // Throws on a warning too.
  [[nodiscard]] Bytecode compiled(const std::string& text) const {
    const auto kept = compilation(text);
    if (!kept->diagnostics().all().empty()) throw Failure(text + kept->diagnostics().render());
    return kept->pack();
  }

  [[nodiscard]] Sight seen(const std::string& text, uint64_t seed = 99) const {
    return sight_of(compiled(text), {0, seed});
  }
  [[nodiscard]] Sight original(uint64_t seed) const { return sight_of(bytecode, {asset, seed}); }

  Bytecode bytecode;
  uint32_t asset = 0;
  std::optional<keep::Subject> subject;

 private:
  std::string recipe_;
  std::filesystem::path folder_;
  std::unique_ptr<compiler::Compilation> source_;
  std::string name_;
};

inline std::vector<std::filesystem::path> samples_to_keep() {
  std::vector<std::filesystem::path> paths = {kSourceDir / "samples/crowds/people.recipe"};
  for (const char* folder : {"samples/materials", "samples/sprites", "samples/creatures", "samples/meshes"}) {
    for (const auto& path : recipes_in(folder)) paths.push_back(path);
  }
  return paths;
}

// Exports show what its modifiers did: `total` adds them up, and `digits` shows their order.
inline const std::string kShield = R"(
fn raise(x, by, at) { x + by }
fn lower(x, by) { x - by }
fn tag(x, digit) { 10 * x + digit }
texture shield {
  style = choose { plain, fancy }
  parts = {boss: 0, rim: 0}.modified(2..4) {
    raise(1..2, 0..1, region: [at, 0.1], least: 1)
    lower(10..20, on: rim, most: 1, weight: style is fancy)
  }
  export total = parts.boss + parts.rim
  export digits = 0.modified(3) { tag(1..9) }
  out g = total / 10
}
)";

}  // namespace leaven::test
