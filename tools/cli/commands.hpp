// The commands of `leaven`. Each returns its exit status, or throws Failure (1), Reported (1) or BadUsage (2).
#pragma once

#include "compiler/compiler.hpp"
#include "formats/files/atlas_json.hpp"
#include "formats/files/picture_file.hpp"
#include "leaven.h"
#include "tools/common/files.hpp"
#include "tools/fit/fit.hpp"

namespace leaven::cli {

inline constexpr int kFailed = 1;
inline constexpr int kBadUsage = 2;

class BadUsage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A failure whose message is ready to print as it is, with its source lines.
class Reported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct AtlasArguments {
  AtlasFormat format = AtlasFormat::Pixi;
  std::string max_size = "2048";
  uint32_t padding = 1;
  uint32_t extrusion = 1;
  bool no_trim = false;
  bool no_bleed = false;
  bool power_of_two = false;
  bool split_animations = false;
};

struct PopulationArguments {
  uint32_t count = 0;  // 0 for no population
  bool distinct = false;
  float min_distance = LEAVEN_DISTINCT;
  uint32_t attempts = 0;  // 0 for the runtime's default
  uint32_t pairs = 12;    // that `variety` shows
};

struct MotionArguments {
  std::string from = "0s";
  std::string to = "10s";
  uint32_t every = 1;
  double scale = 1;
  std::vector<std::string> groups;
  std::vector<std::string> firings;
  std::vector<std::string> labels;
  std::string start;  // a snapshot

  bool parent = false;  // these three are for a .glb
  bool turn = false;
  bool meshes = false;
};

struct TileArguments {
  uint32_t corners = 0;   // 0 for a Wang set, unless `variants` is given
  uint32_t variants = 0;  // 0 for the runtime's default
  std::string into;
};

struct FitArguments {
  fit::Mode mode = fit::Mode::Auto;
  std::string seed = "0";
  uint32_t bytes = 1024;
  uint32_t effort = fit::kUsualEffort;
  bool vary = false;
  bool donor = false;
};

struct HelpArguments {
  std::string topic;
  std::string shell;  // to write completions for
  bool markdown = false;
  bool manual = false;
};

struct Arguments {
  std::vector<std::string> paths;
  std::vector<std::string> seeds;
  std::string destination;
  std::string depfile;
  compiler::Compression compression = compiler::Compression::Auto;

  std::string size;
  std::vector<std::string> assets;
  std::vector<std::string> outputs;
  std::vector<std::string> settings;
  std::vector<std::string> animations;
  std::string frames;
  std::string directions;
  std::string name;
  std::optional<FileFormat> format;
  std::optional<Rgba8> background;
  uint32_t threads = 0;  // 0 for every core
  uint32_t depth = 8;
  uint32_t columns = 0;
  uint32_t repeat = 1;
  uint32_t seed_count = 1000;
  uint32_t texture_size = 1024;
  bool json = false;
  bool lit = false;
  bool orm = false;
  bool directx = false;
  bool watch = false;
  bool skip_existing = false;
  bool check_only = false;
  bool pairs_only = false;
  double mutation = 0.05;
  int descriptor = -1;  // of the file that `serve` shares

  std::string page = "README.md";
  uint32_t picture_width = 384;  // two fit across a README, and the usual sizes of pixel art divide it

  uint64_t max_memory_mib = 4096;
  uint64_t max_work = 0;
  uint64_t max_steps = 0;
  leaven_simd simd = LEAVEN_SIMD_BEST;

  AtlasArguments atlas;
  PopulationArguments population;
  MotionArguments motion;
  TileArguments tiles;
  FitArguments fit;
  HelpArguments help;
};

int compile(const Arguments& arguments);
int embed(const Arguments& arguments);
int serve(const Arguments& arguments);
int render(const Arguments& arguments);
int sheet(const Arguments& arguments);
int atlas(const Arguments& arguments);
int tiles(const Arguments& arguments);
int export_mesh(const Arguments& arguments);
int simulate(const Arguments& arguments);
int variety(const Arguments& arguments);
int keep(const Arguments& arguments);
int breed(const Arguments& arguments);
int fit_images(const Arguments& arguments);
int gallery(const Arguments& arguments);
int format(const Arguments& arguments);
int check(const Arguments& arguments);
int inspect(const Arguments& arguments);
int help(const Arguments& arguments);

// Writes to standard output at once, so that a launcher sees each line as it comes.
void print(std::string_view text);

// A line for each.
void print_paths(const std::vector<std::filesystem::path>& paths);

}  // namespace leaven::cli
