#include "tools/cli/sheet.hpp"

#include "formats/files/gif_writer.hpp"
#include "formats/files/png_writer.hpp"
#include "tools/cli/contact_sheet.hpp"
#include "tools/cli/frames.hpp"
#include "tools/cli/members.hpp"
#include "tools/cli/timeline.hpp"
#include "tools/cli/watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace leaven::cli {
namespace {

constexpr uint32_t kDefaultCellWidth = 256;

// The frames of one clip in one output. Each seed has the same strips.
struct Strip {
  const View* view;
  Clip clip;
  std::string name;         // goes before the seed in a label
  uint64_t first_cell = 0;  // among those of its seed
  Backdrop backdrop = Backdrop::Chequered;
};

uint32_t directions_of(const View& view) { return view.job.clips.back().direction - view.job.clips[0].direction + 1; }

std::vector<Strip> strips_of(const std::vector<View>& views, const Arguments& arguments) {
  std::vector<Strip> strips;
  for (const View& view : views) {
    const std::vector<Clip>& clips = view.job.clips;
    for (const Clip& clip : clips) {
      for (const std::string& output : view.names) {
        std::string name = views.size() > 1 ? view.job.name + " " : "";
        if (clips[0].animation != clips.back().animation) name += fmt::format("{} ", clip.name);
        if (directions_of(view) > 1) name += fmt::format("dir {}, ", clip.direction);
        if (view.names.size() > 1 && !arguments.lit) name += output + " ";
        strips.push_back({&view, clip, name});
      }
    }
  }
  return strips;
}

// Sprites are seldom square, so this goes by pixels: the shape of a screen, with few cells left empty.
uint64_t columns_for_sprites(uint64_t cells, const ContactSheet::Cell& cell) {
  constexpr double kScreenAspect = 1.6;
  constexpr double kCostOfEmptyRow = 0.6;
  uint64_t best = 1;
  double least = INFINITY;
  for (uint64_t columns = 1; columns <= std::min<uint64_t>(cells, cell.columns_within(kMaxSide)); ++columns) {
    const uint64_t rows = (cells + columns - 1) / columns;
    const double aspect = static_cast<double>(columns * cell.pitch_x()) / static_cast<double>(rows * cell.pitch_y());
    const double empty = static_cast<double>(rows * columns - cells) / static_cast<double>(columns);
    const double cost = std::abs(std::log(aspect / kScreenAspect)) + kCostOfEmptyRow * std::sqrt(empty);
    if (cost < least) std::tie(best, least) = std::pair(columns, cost);
  }
  return best;
}

// The mean of the strongest channel where there is paint, from 0 to 1.
double brightness_of(const Picture& picture) {
  uint64_t light = 0;
  uint64_t paint = 1;
  for (size_t i = 0; i < picture.size() && picture.channels == 4; i += 4) {
    const uint8_t* rgba = &picture.pixels[i];
    light += uint64_t{std::max({rgba[0], rgba[1], rgba[2]})} * rgba[3];
    paint += rgba[3];
  }
  return static_cast<double>(light) / static_cast<double>(255 * paint);
}

class SheetMaker {
 public:
  SheetMaker(const Input& input, const Arguments& arguments, const SheetOrder& order)
      : input_(input),
        arguments_(arguments),
        order_(order),
        strips_(strips_of(order.views, arguments)),
        sheet_(lay_out()) {}

  std::vector<uint8_t> encode() {
    if (order_.animated) reserve_frames();
    if (!arguments_.background) choose_backdrops();
    Seeds seeds(order_.seeds);
    for_each_seed(input_, arguments_, seeds, [&](Expander& expander, const Seed& seed, uint64_t index) {
      for (size_t strip = 0; strip < strips_.size(); strip += strips_[strip].view->names.size())
        draw_clip(expander, strip, seed, index);
      return std::string();
    });
    if (order_.animated) return play();
    drop_opaque_alpha(sheet_.picture());
    return encode_png(sheet_.picture());
  }

 private:
  [[nodiscard]] bool is_sprite(const View& view) const {
    return input_.pack().asset(view.job.asset).kind != LEAVEN_ASSET_TEXTURE;
  }
  [[nodiscard]] uint32_t cells_of(const Strip& strip) const { return order_.animated ? 1 : strip.clip.count; }

  [[nodiscard]] std::string label_of(const Strip& strip, const std::string& seed, uint32_t index) const {
    if (cells_of(strip) == 1) return strip.name + seed;
    const std::string frame = fmt::format("#{}", strip.clip.first + index);
    return index == 0 ? fmt::format("{}{} {}", strip.name, seed, frame) : frame;
  }

  [[nodiscard]] ContactSheet::Cell measure_cell() const {
    const auto is_shorter = [](const Seed& a, const Seed& b) { return a.name().size() < b.name().size(); };
    const std::string longest = std::max_element(order_.seeds.begin(), order_.seeds.end(), is_shorter)->name();
    ContactSheet::Cell cell;
    for (const Strip& strip : strips_) {
      cell.width = std::max({cell.width, strip.view->width, ContactSheet::width_of(label_of(strip, longest, 0))});
      cell.height = std::max(cell.height, strip.view->height);
    }
    return cell;
  }

  // Textures make a near square, with a flat picture and its sphere side by side. Directions stand in columns.
  [[nodiscard]] uint64_t choose_columns(const ContactSheet::Cell& cell, uint32_t longest_strip) const {
    const uint64_t cells = longest_strip > 1 ? longest_strip : strips_.size() * order_.seeds.size();
    if (arguments_.columns != 0) return std::min<uint64_t>(arguments_.columns, cells);
    if (order_.most_width != 0 || longest_strip > 1) {
      const uint64_t most = cell.columns_within(order_.most_width != 0 ? order_.most_width : kMaxSide);
      const uint64_t rows = (cells + most - 1) / most;
      return (cells + rows - 1) / rows;
    }
    const uint64_t turn = directions_of(order_.views[0]) * order_.views[0].names.size();
    if (directions_of(order_.views[0]) > 1 && turn < cells && turn <= cell.columns_within(kMaxSide)) return turn;
    if (is_sprite(order_.views[0])) return columns_for_sprites(cells, cell);
    const auto columns = static_cast<uint64_t>(std::ceil(std::sqrt(cells)));
    return arguments_.lit && order_.views[0].names.size() == 2 ? columns + columns % 2 : columns;
  }

  // Where any strip has several cells, each starts a row.
  ContactSheet lay_out() {
    uint32_t longest = 1;
    for (const Strip& strip : strips_) longest = std::max(longest, cells_of(strip));
    const ContactSheet::Cell cell = measure_cell();
    const uint64_t columns = choose_columns(cell, longest);
    for (Strip& strip : strips_) {
      strip.first_cell = cells_a_seed_;
      cells_a_seed_ += longest > 1 ? (cells_of(strip) + columns - 1) / columns * columns : 1;
    }
    return {cells_a_seed_ * order_.seeds.size(), columns, cell, arguments_.background};
  }

  // A chequerboard would hide a sprite's outline. What is bright throughout, as fire is, shows best on a dark ground.
  void choose_backdrops() {
    constexpr size_t kSampledSeeds = 8;
    constexpr double kBright = 0.7;
    Expander expander(input_, arguments_, thread_count(arguments_));
    for (const View& view : order_.views) {
      if (!is_sprite(view) || input_.pack().asset(view.job.asset).kind == LEAVEN_ASSET_CROWD) continue;
      const View sampled = view.at(view.job.clips[0], view.job.clips[0].count / 2);
      const size_t count = std::min(kSampledSeeds, order_.seeds.size());
      double brightness = 0;
      for (const Seed& seed : std::span(order_.seeds).first(count))
        brightness += brightness_of(draw(expander, sampled, seed)[0]);
      for (Strip& strip : strips_) {
        if (strip.view == &view)
          strip.backdrop = brightness > kBright * static_cast<double>(count) ? Backdrop::Dark : Backdrop::Light;
      }
    }
  }

  void reserve_frames() {
    std::vector<Clip> clips;
    uint64_t bytes = 0;
    for (const Strip& strip : strips_) {
      clips.push_back(strip.clip);
      bytes += uint64_t{4} * strip.view->width * strip.view->height * strip.clip.count * order_.seeds.size();
    }
    require_room(arguments_, order_.views[0].job, bytes);
    timeline_ = timeline_of(clips, true);
    frames_.resize(cells_a_seed_ * order_.seeds.size());
  }

  // The outputs of a clip are drawn together, and have neighbouring strips.
  void draw_clip(Expander& expander, size_t first_strip, const Seed& seed, uint64_t seed_index) {
    const View& view = *strips_[first_strip].view;
    const Clip& clip = strips_[first_strip].clip;
    uint32_t index = 0;
    draw_each_frame(expander, view, clip, seed, [&](std::vector<Picture> pictures) {
      for (size_t i = 0; i < pictures.size(); ++i) {
        const Strip& strip = strips_[first_strip + i];
        const uint64_t cell = seed_index * cells_a_seed_ + strip.first_cell + (order_.animated ? 0 : index);
        if (index < cells_of(strip)) sheet_.label(cell, pictures[i].height, label_of(strip, seed.name(), index));
        if (order_.animated) {
          frames_[cell].push_back(std::move(pictures[i]));
        } else {
          sheet_.put(cell, pictures[i], strip.backdrop);
        }
      }
      ++index;
    });
  }

  std::vector<uint8_t> play() {
    const auto show = [&](size_t moment) -> const Picture& {
      stop_if_interrupted();
      for (size_t cell = 0; cell < frames_.size(); ++cell) {
        const size_t strip = cell % strips_.size();
        sheet_.put(cell, frames_[cell][timeline_.frames[moment][strip]], strips_[strip].backdrop);
      }
      return sheet_.picture();
    };
    return encode_gif({timeline_.delays, timeline_.repeats, show});
  }

  const Input& input_;
  const Arguments& arguments_;
  const SheetOrder& order_;
  std::vector<Strip> strips_;
  uint64_t cells_a_seed_ = 0;
  ContactSheet sheet_;
  Timeline timeline_;
  std::vector<std::vector<Picture>> frames_;  // of each cell, for a GIF
};

void write_sheet(const Input& input, const Arguments& arguments, bool animated) {
  constexpr size_t kMostSeeds = 1U << 20;
  Seeds given(arguments.seeds);
  SheetOrder order = {plan_views(input, arguments, kDefaultCellWidth), {}, animated};
  if (animated) animate_crowds(input.pack(), arguments, order.views);
  protect_inputs(arguments.destination, input.files());
  populate(given, input, arguments, jobs_of(order.views));
  while (const std::optional<Seed> seed = given.next()) {
    if (order.seeds.size() == kMostSeeds) ContactSheet::refuse_size();
    order.seeds.push_back(*seed);
  }
  if (order.seeds.empty()) throw Failure("standard input held no seeds");
  write_file(arguments.destination, encode_sheet(input, arguments, order));
  print(arguments.destination + '\n');
}

}  // namespace

std::vector<uint8_t> encode_sheet(const Input& input, const Arguments& arguments, const SheetOrder& order) {
  return SheetMaker(input, arguments, order).encode();
}

int sheet(const Arguments& arguments) {
  const FileFormat format = format_named_by(arguments.destination).value_or(FileFormat::Png);
  if (format != FileFormat::Png && format != FileFormat::Gif)
    throw BadUsage(fmt::format("-o {}: a sheet is a PNG or a GIF, so end it with .png or .gif", arguments.destination));
  const Arguments settled = with_default_frames(arguments, format);
  run_or_watch(settled, [&](const Input& input) { write_sheet(input, settled, format == FileFormat::Gif); });
  return 0;
}

}  // namespace leaven::cli
