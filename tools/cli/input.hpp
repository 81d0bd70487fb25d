// A recipe or a pack named on the command line, and what the flags choose from it.
#pragma once

#include "leaven.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/seeds.hpp"

namespace leaven::cli {

// Some frames of one animation, in one direction. A still has one frame and no name.
struct Clip {
  uint32_t animation = 0;
  std::string_view name;
  uint32_t first = 0;
  uint32_t count = 1;
  float rate = 1;
  leaven_loop loop = LEAVEN_LOOP_ONCE;
  uint32_t direction = 0;
  bool turns = false;  // the asset has several directions

  [[nodiscard]] bool still() const { return name.empty(); }
};

// Every animation in full, or else the still, in the first direction.
std::vector<Clip> clips_of(const Pack& pack, uint32_t asset);

// One asset, as it is to be expanded.
struct Job {
  uint32_t asset = 0;
  std::string name;
  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<uint32_t> outputs;
  std::vector<leaven_setting> settings;
  std::vector<Clip> clips;  // in order of animation and direction
  uint32_t animation = 0;   // these three are expanded, and start at the first frame of the first clip
  uint32_t frame = 0;
  uint32_t direction = 0;

  // `index` counts from the clip's first frame.
  [[nodiscard]] Job at(const Clip& clip, uint32_t index) const {
    Job moved = *this;
    moved.animation = clip.animation;
    moved.frame = clip.first + index;
    moved.direction = clip.direction;
    return moved;
  }

  // With no targets yet.
  [[nodiscard]] leaven_request request(uint64_t seed) const {
    const auto setting_count = static_cast<uint32_t>(settings.size());
    return {asset, seed, width, height, nullptr, 0, settings.data(), setting_count, animation, frame, direction};
  }
};

// A recipe is compiled and then loaded like any pack, so the tools show just what a game gets.
class Input {
 public:
  // Told of each file before it is read, even one that is missing.
  using Observer = std::function<void(const std::filesystem::path&)>;

  explicit Input(std::string path, const Observer& observer = nullptr);

  [[nodiscard]] const Pack& pack() const { return pack_; }
  // Of the file, or for a recipe, of its bytecode without zstd.
  [[nodiscard]] size_t stored_bytes() const {
    return source_ ? source_->pack(compiler::Compression::None).size() : stored_bytes_;
  }

  // Null for bytecode.
  [[nodiscard]] const compiler::Compilation* source() const { return source_.get(); }
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  // Applies --asset, --output, --animation, --frame, --direction, --size and --set.
  [[nodiscard]] std::vector<Job> jobs(const Arguments& arguments) const;

  // For a command that takes one asset of a kind: the name of the only one that --asset leaves.
  [[nodiscard]] std::string only_asset(const Arguments& arguments, leaven_asset_kind wanted, std::string_view kind,
                                       std::string_view kinds) const;

  // Throws, with a suggestion, unless the asset, output or param is among those known.
  void require_known(std::string_view what, const std::string& name, const std::vector<std::string_view>& known) const;

  // A message about the instruction at `offset`, with its line if the source is at hand.
  [[nodiscard]] std::string describe(compiler::Severity severity, uint32_t offset, const std::string& message) const;
  [[nodiscard]] std::string describe(const leaven_error& error, const Job& job, const Seed& seed) const;

 private:
  Pack load(const Observer& observer);
  void apply_setting(const std::string& text, std::vector<Job>& jobs) const;

  std::string path_;
  std::unique_ptr<compiler::Compilation> source_;
  size_t stored_bytes_ = 0;
  Pack pack_;
};

// N or WxH. A side that is not given is 0.
std::pair<uint32_t, uint32_t> parse_size(std::string_view flag, std::string_view text);

// For --background.
Rgba8 parse_background(const std::string& text);

// An empty filter chooses everything.
bool is_chosen(const std::vector<std::string>& filter, std::string_view name);

// Prints the warnings, and throws the errors.
void report(const compiler::Compilation& compilation);

}  // namespace leaven::cli
