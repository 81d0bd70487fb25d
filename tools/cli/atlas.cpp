#include "formats/files/png_writer.hpp"
#include "tools/cli/members.hpp"
#include "tools/cli/record.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>

namespace leaven::cli {
namespace {

constexpr size_t kMostAtlasSeeds = 1'000'000;

bool is_utf8(const std::string& text) {
  const auto written = [&](nlohmann::json::error_handler_t handler) {
    return nlohmann::json(text).dump(-1, ' ', false, handler);
  };
  return written(nlohmann::json::error_handler_t::ignore) == written(nlohmann::json::error_handler_t::replace);
}

// The engines take the names in the JSON for parts of URLs.
std::string atlas_name(const Arguments& arguments) {
  if (arguments.name.empty()) return "atlas";
  std::string name = arguments.name;
  if (name.ends_with(".json") || name.ends_with(".png")) name.resize(name.rfind('.'));
  const auto is_control = [](uint8_t letter) { return letter < ' '; };
  if (name.empty() || name.find_first_of("/\\:?#%{}") != std::string::npos ||
      std::any_of(name.begin(), name.end(), is_control) || !is_utf8(name)) {
    throw BadUsage(
        fmt::format("--name {}: give a plain name for the atlas's files, without / \\ : ? # % {{ }}", arguments.name));
  }
  return name;
}

leaven_atlas_options atlas_options(const Arguments& arguments) {
  const AtlasArguments& given = arguments.atlas;
  if (given.split_animations && given.format != AtlasFormat::Phaser)
    throw BadUsage("--split-animations needs --format phaser; the others keep each page's animations to itself");
  leaven_atlas_options options = {};
  std::tie(options.max_width, options.max_height) = parse_size("--max-size", given.max_size);
  options.padding = given.padding == 0 ? LEAVEN_ATLAS_ZERO : given.padding;
  options.extrusion = given.extrusion == 0 ? LEAVEN_ATLAS_ZERO : given.extrusion;
  if (given.no_trim) options.flags |= LEAVEN_ATLAS_NO_TRIM;
  if (given.no_bleed) options.flags |= LEAVEN_ATLAS_NO_BLEED;
  if (given.power_of_two) options.flags |= LEAVEN_ATLAS_POWER_OF_TWO;
  if (given.split_animations) options.flags |= LEAVEN_ATLAS_SPLIT_ANIMATIONS;
  options.max_bytes = arguments.max_memory_mib << 20;
  return options;
}

// Each once, since frames are named by them.
std::vector<Seed> unique_seeds(const Input& input, const Arguments& arguments, const std::vector<Job>& jobs) {
  Seeds given(arguments.seeds);
  populate(given, input, arguments, jobs);
  std::vector<Seed> seeds;
  std::set<std::tuple<uint64_t, bool, uint32_t>> seen;
  for (;;) {
    if (given.count().value_or(seeds.size()) > kMostAtlasSeeds)
      throw BadUsage(fmt::format("an atlas takes at most {} seeds or members", kMostAtlasSeeds));
    const std::optional<Seed> seed = given.next();
    if (!seed) break;
    if (seen.emplace(seed->bits, seed->negative, seed->member).second) seeds.push_back(*seed);
  }
  if (seeds.empty()) throw Failure("standard input gave no seed");
  return seeds;
}

class AtlasCommand {
 public:
  explicit AtlasCommand(const Arguments& arguments)
      : arguments_(arguments),
        options_(atlas_options(arguments)),
        description_{atlas_name(arguments)},
        input_(arguments.paths[0]),
        jobs_(input_.jobs(arguments)),
        seeds_(unique_seeds(input_, arguments, jobs_)),
        expander_(input_, arguments, thread_count(arguments)) {}

  void run() {
    choose_layers();
    list_items();
    leaven_error error;
    uint32_t failed_item = 0;
    const Atlas atlas(expander_.context(), input_.pack(), items_, options_, &error, &failed_item);
    if (!atlas) fail(error, failed_item);
    describe(atlas);
    write(atlas);
  }

 private:
  // A variant's index counts through the seeds of each job.
  [[nodiscard]] const Job& job_of(size_t variant) const { return jobs_[variant / seeds_.size()]; }
  [[nodiscard]] const Seed& seed_of(size_t variant) const { return seeds_[variant % seeds_.size()]; }

  void choose_layers() {
    std::vector<std::string>& names = description_.layers;
    for (const std::string& output : arguments_.outputs) {
      if (std::count(names.begin(), names.end(), output) == 0) names.push_back(output);
    }
    const auto has_normal = [&](const Job& job) {
      return input_.pack().find_output(job.asset, "normal") != LEAVEN_NO_INDEX;
    };
    if (arguments_.outputs.empty()) {
      names = {"color"};
      if (std::any_of(jobs_.begin(), jobs_.end(), has_normal)) names.emplace_back("normal");
    }
    for (const std::string& name : names) layers_.push_back(name.c_str());
    if (arguments_.outputs.empty()) layers_[0] = nullptr;
    options_.layers = layers_.data();
    options_.layer_count = static_cast<uint32_t>(layers_.size());
  }

  void list_items() {
    for (size_t variant = 0; variant < jobs_.size() * seeds_.size(); ++variant) {
      const Job& job = job_of(variant);
      const leaven_request request = job.request(seed_of(variant).of(job.asset));
      const uint32_t directions = arguments_.directions.empty() ? 0 : job.clips.back().direction - job.direction + 1;
      const auto add = [&](uint32_t animations, const Clip& clip) {
        items_.push_back({job.asset, request.seed, job.width, job.height, request.settings, request.setting_count,
                          clip.animation, animations, clip.first, arguments_.frames.empty() ? 0 : clip.count,
                          job.direction, directions});
        variant_of_.push_back(variant);
      };
      if (arguments_.animations.empty() && arguments_.frames.empty()) {
        add(0, {});
      } else {
        for (const Clip& clip : job.clips) {
          if (clip.direction == job.direction) add(1, clip);
        }
      }
    }
  }

  // The runtime's naming of the item gives way to ours, which spells the seed as it was typed.
  [[noreturn]] void fail(leaven_error error, uint32_t item) const {
    if (item == LEAVEN_NO_INDEX) {
      throw Failure(fmt::format("{}{}", error.message,
                                error.status == LEAVEN_OVER_MEMORY_BUDGET ? "; --max-memory raises it" : ""));
    }
    std::string cause = error.message;
    cause.erase(0, cause.find(": ") + 2);
    if (error.status == LEAVEN_BAD_ARGUMENT && cause.find(" page ") != std::string::npos)
      cause += "; --max-size sets a page's size";
    error.message[cause.copy(error.message, sizeof error.message - 1)] = 0;
    Job job = job_of(variant_of_[item]);
    job.animation = LEAVEN_NO_INDEX;  // or its first frame would be named
    job.direction = 0;
    throw Reported(input_.describe(error, job, seed_of(variant_of_[item])));
  }

  void describe(const Atlas& atlas) {
    const Pack& pack = input_.pack();
    for (uint32_t page = 0; page < atlas.page_count(); ++page)
      description_.pages.push_back({0, 0, atlas.page(page).width, atlas.page(page).height});
    for (const leaven_frame& frame : atlas.frames()) {
      const size_t variant = variant_of_[frame.item];
      const Seed& seed = seed_of(variant);
      const Job& job = job_of(variant);
      const leaven_asset_info asset = pack.asset(job.asset);
      if (variant == description_.variants.size()) {
        description_.variants.push_back({job.name, seed.text(), asset.crisp != 0,
                                         json_exports(pack, job.asset, atlas.exports(frame.item)),
                                         asset.direction_count, seed.roster ? std::optional(seed.member) : std::nullopt,
                                         std::to_string(seed.of(job.asset))});
      }
      if (frame.frame == items_[frame.item].first_frame) {
        const leaven_animation_info info = pack.animation(job.asset, frame.animation);
        description_.clips.push_back(
            info.name == nullptr ? AtlasDescription::Clip{variant}
                                 : AtlasDescription::Clip{variant, info.name, info.rate, static_cast<Loop>(info.loop)});
        if (asset.direction_count > 1) description_.clips.back().direction = frame.direction;
        description_.clips.back().first_frame = frame.frame;
      }
      description_.clips.back().frames.push_back(
          {frame.page,
           {frame.x, frame.y, frame.width, frame.height},
           {frame.offset_x, frame.offset_y, frame.source_width, frame.source_height},
           frame.anchor_x,
           frame.anchor_y});
    }
  }

  // Every file is staged before any replaces an old one, so a failure never leaves new pages with old rectangles.
  void write(const Atlas& atlas) const {
    const std::vector<TextFile> texts = encode_atlas(arguments_.atlas.format, description_);
    const size_t picture_count = atlas.page_count() * layers_.size();
    std::vector<std::optional<StagedFile>> files(picture_count + texts.size());
    std::vector<std::string> lines(files.size());
    const auto stage = [&](size_t index, const std::string& name, std::span<const uint8_t> bytes) {
      const auto path = std::filesystem::path(arguments_.destination) / name;
      protect_inputs(path, input_.files());
      files[index].emplace(path, bytes);
      lines[index] = arguments_.json ? "{\"path\":" + json_string(path.string()) : path.string();
    };
    expander_.in_parallel(picture_count, [&](size_t index) {
      const auto page = static_cast<uint32_t>(index / layers_.size());
      const auto layer = static_cast<uint32_t>(index % layers_.size());
      const leaven_page pixels = atlas.page(page, layer);
      Picture picture(pixels.width, pixels.height, 4, 8);
      std::memcpy(picture.pixels.get(), pixels.pixels, picture.size());
      stage(index, description_.picture_name(page, layer), encode_png(picture));
      if (!arguments_.json) return;
      lines[index] +=
          fmt::format(R"(,"page":{},"output":{},"width":{},"height":{},"hash":"{:016x}")", page,
                      json_string(description_.layers[layer]), picture.width, picture.height, hash_of({&picture, 1}));
    });
    for (size_t i = 0; i < texts.size(); ++i) stage(picture_count + i, texts[i].name, bytes_of(texts[i].text));
    for (std::optional<StagedFile>& file : files) file->commit();
    for (const std::string& line : lines) print(line + (arguments_.json ? "}\n" : "\n"));
  }

  const Arguments& arguments_;
  leaven_atlas_options options_;
  AtlasDescription description_;
  Input input_;
  std::vector<Job> jobs_;
  std::vector<Seed> seeds_;
  Expander expander_;
  std::vector<const char*> layers_;
  std::vector<leaven_atlas_item> items_;
  std::vector<size_t> variant_of_;  // each item
};

}  // namespace

int atlas(const Arguments& arguments) {
  const std::string& folder = arguments.destination;
  if ((extension_of(folder) == ".json" || format_named_by(folder)) && !std::filesystem::is_directory(folder))
    throw BadUsage("-o names a folder; to name the atlas's files, use --name");
  AtlasCommand(arguments).run();
  return 0;
}

}  // namespace leaven::cli
