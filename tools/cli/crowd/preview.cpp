#include "tools/cli/crowd/preview.hpp"

#include "formats/files/gif_writer.hpp"
#include "formats/files/png_writer.hpp"
#include "tools/cli/crowd/figures.hpp"
#include "tools/cli/crowd/tails.hpp"
#include "tools/cli/crowd/trails.hpp"
#include "tools/cli/watch.hpp"

#include <fmt/core.h>

#include <cstring>

namespace leaven::cli {
namespace {

constexpr size_t kMostFilmFrames = 10'000;
constexpr uint64_t kLongestGifDelay = 65'535;
constexpr float kClipRate = 15;
constexpr uint32_t kClipFrames = 150;

// Soft edges make millions of colours, and a GIF's writer spends time and memory on each before it keeps 256.
void coarsen_changes(Picture& picture, const Picture& ground) {
  for (size_t at = 0; at < picture.size(); at += 4) {
    uint8_t* rgba = &picture.pixels[at];
    if (std::memcmp(rgba, &ground.pixels[at], 4) == 0) continue;
    for (int c = 0; c < 3; ++c) rgba[c] = static_cast<uint8_t>((rgba[c] + 2) / 5 * 5);
  }
}

// Draws any frame of an animation. Going forward is quick, and going back starts again.
class Projector {
 public:
  // The crowd should be at frame 0.
  Projector(Playback& playback, Expander& expander, const Stage& stage)
      : playback_(playback),
        stage_(stage),
        figures_(playback, expander, stage),
        tails_(playback, stage, figures_.tail_widths()) {}

  Picture show(uint64_t frame) {
    stop_if_interrupted();
    if (frame + 1 < next_) next_ = 0;
    if (next_ == 0) playback_.restart();
    for (; next_ <= frame; ++next_) {
      playback_.step_to(next_);
      figures_.follow();
      tails_.follow();
    }
    Picture picture = stage_.backdrop();
    tails_.paint(picture);
    figures_.paint(picture);
    coarsen_changes(picture, stage_.ground());
    return picture;
  }

 private:
  Playback& playback_;
  const Stage& stage_;
  Figures figures_;
  Tails tails_;
  uint64_t next_ = 0;
};

struct Reel {
  std::vector<uint64_t> frames;
  std::vector<uint32_t> delays;
};

// Each frame starts on the hundredth nearest to its true time. Those that come too fast are skipped.
Reel reel_of(const Playback& playback) {
  const double ticks_in_frame = 100.0 * playback.every() / playback.crowd().state().rate;
  const auto tick_of = [&](uint64_t index) -> uint64_t { return std::llround(index * ticks_in_frame); };
  Reel reel;
  for (uint64_t index = 0, next = 1; index < playback.frame_count(); index = next++) {
    if (reel.frames.size() == kMostFilmFrames) {
      throw Failure(
          fmt::format("the GIF would have over {} frames; bring --to nearer or raise --every", kMostFilmFrames));
    }
    while (tick_of(next) < tick_of(index) + kShortestGifDelay) ++next;
    reel.frames.push_back(playback.first_frame() + index * playback.every());
    reel.delays.push_back(static_cast<uint32_t>(std::min(tick_of(next) - tick_of(index), kLongestGifDelay)));
  }
  return reel;
}

Picture picture_of_trails(Playback& playback, Expander& expander, const Stage& stage) {
  Figures figures(playback, expander, stage);
  Picture picture = stage.backdrop();
  paint_trails(playback, stage, picture, [&] { figures.follow(); });
  figures.paint(picture);
  return picture;
}

// With --size N, the height follows the arena, whose shape may be drawn from the seed.
Stage stage_for(const Playback& playback, Expander& expander, const Arguments& arguments) {
  const auto [width, height] = parse_size("--size", arguments.size);
  return {playback, expander, playback.job().width, width != 0 && height == 0 ? kMaxSide : playback.job().height};
}

// In the middle of a clear picture, if it does not fill these sides.
Picture letterboxed(Picture picture, uint32_t width, uint32_t height) {
  if (picture.width == width && picture.height == height) return picture;
  Picture boxed(width, height, 4, 8);
  std::fill_n(boxed.pixels.get(), boxed.size(), 0);
  const auto left = static_cast<int>((width - picture.width) / 2);
  const auto top = static_cast<int>((height - picture.height) / 2);
  for (int y = 0; y < static_cast<int>(picture.height); ++y)
    std::copy_n(pixel_at(picture, 0, y), picture.row_bytes(), pixel_at(boxed, left, top + y));
  return boxed;
}

Picture sized_as_asked(Picture picture, const Arguments& arguments) {
  const auto [width, height] = parse_size("--size", arguments.size);
  if (height == 0) return picture;
  return letterboxed(std::move(picture), width, height);
}

}  // namespace

void write_trails_png(Playback& playback, Expander& expander, const Arguments& arguments, StagedFile& file) {
  const Stage stage = stage_for(playback, expander, arguments);
  Picture picture = sized_as_asked(picture_of_trails(playback, expander, stage), arguments);
  drop_opaque_alpha(picture);
  file.append(encode_png(picture));
}

// Only the file is held in memory, and a pixel takes about a byte of it at worst.
void write_motion_gif(Playback& playback, Expander& expander, const Arguments& arguments, StagedFile& file) {
  const Reel reel = reel_of(playback);
  const Stage stage = stage_for(playback, expander, arguments);
  expander.require_room(playback.job(), uint64_t{stage.width()} * stage.height() * reel.frames.size());
  Projector projector(playback, expander, stage);
  Picture shown;
  const auto show = [&](size_t index) -> const Picture& {
    return shown = sized_as_asked(projector.show(reel.frames[index]), arguments);
  };
  file.append(encode_gif({reel.delays, reel.frames.size() > 1, show}));
}

Picture draw_crowd(Expander& expander, const Job& job, const Seed& seed) {
  Playback playback(expander.input(), expander.context(), job, seed, {});
  const Stage stage(playback, expander, job.width, job.height);
  return letterboxed(picture_of_trails(playback, expander, stage), job.width, job.height);
}

Clip crowd_clip() { return {0, "", 0, kClipFrames, kClipRate, LEAVEN_LOOP_REPEAT}; }

void film_crowd(Expander& expander, const Job& job, const Seed& seed, const std::function<void(Picture)>& take) {
  Playback playback(expander.input(), expander.context(), job, seed, {});
  const Stage stage(playback, expander, job.width, job.height);
  Projector projector(playback, expander, stage);
  for (uint32_t i = 0; i < kClipFrames; ++i) {
    const uint64_t frame = std::llround(static_cast<float>(i) * playback.crowd().state().rate / kClipRate);
    take(letterboxed(projector.show(frame), job.width, job.height));
  }
}

}  // namespace leaven::cli
