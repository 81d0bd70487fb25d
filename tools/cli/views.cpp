#include "tools/cli/views.hpp"

#include "tools/cli/crowd/preview.hpp"
#include "tools/cli/frames.hpp"
#include "tools/cli/lit.hpp"
#include "tools/cli/packing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::cli {
namespace {

constexpr uint32_t kLargestPixelArt = 64;
constexpr uint32_t kLitPixelArtWidth = 512;

// Sprites come many to a sheet, so they are enlarged only to about half of what a texture is.
uint32_t default_zoom(const leaven_asset_info& asset, uint32_t shown_width) {
  const uint32_t side = std::max(asset.width, asset.height);
  if (shown_width == 0) return kLitPixelArtWidth / side;
  return asset.kind != LEAVEN_ASSET_TEXTURE ? (shown_width / 2 + side - 1) / side : shown_width / side;
}

void fit(const Pack& pack, bool sized, uint32_t shown_width, View& view) {
  Job& job = view.job;
  const leaven_asset_info declared = pack.asset(job.asset);
  if (is_pixel_art(declared)) {
    const uint32_t zoom = sized ? std::min(job.width / declared.width, job.height / declared.height)
                                : default_zoom(declared, shown_width);
    if (zoom > 0) std::tie(job.width, job.height, view.zoom) = std::tuple(declared.width, declared.height, zoom);
  } else if (!sized && shown_width != 0 && job.width > shown_width) {
    leaven_request smaller = {job.asset, 0, shown_width};
    leaven_resolve_size(pack.get(), &smaller, nullptr);
    std::tie(job.width, job.height) = std::pair(smaller.width, smaller.height);
  }
}

void measure(const Arguments& arguments, View& view) {
  const uint64_t times = uint64_t{view.zoom} * arguments.repeat;
  const uint64_t side = times * std::max(view.job.width, view.job.height);
  if (side > kMaxSide) {
    throw Failure(fmt::format("--repeat {} would take `{}` over the limit of {} pixels a side", arguments.repeat,
                              view.job.name, kMaxSide));
  }
  const bool round = arguments.lit && view.names.back() == "sphere";
  view.width = static_cast<uint32_t>(round ? side : times * view.job.width);
  view.height = static_cast<uint32_t>(round ? side : times * view.job.height);
}

bool shows_crowd(const Pack& pack, const View& view) {
  return pack.asset(view.job.asset).kind == LEAVEN_ASSET_CROWD &&
         std::count(view.names.begin(), view.names.end(), "color") > 0;
}

// Puts a crowd's picture in the place of `color`, among any other outputs.
std::vector<Picture> draw_beside(Expander& expander, View view, const Seed& seed, Picture crowd) {
  const auto place = std::find(view.names.begin(), view.names.end(), "color") - view.names.begin();
  view.names.erase(view.names.begin() + place);
  std::erase(view.job.outputs, expander.pack().find_output(view.job.asset, "color"));
  std::vector<Picture> pictures = view.names.empty() ? std::vector<Picture>() : draw_packed(expander, view, seed);
  const uint32_t depth = expander.arguments().depth;
  pictures.insert(pictures.begin() + place, depth == crowd.depth ? std::move(crowd) : with_depth(crowd, depth));
  return pictures;
}

std::vector<Picture> magnified(Expander& expander, const View& view, std::vector<Picture> pictures) {
  const uint32_t repeat = expander.arguments().repeat;
  uint64_t pixel_bytes = 0;
  for (const Picture& picture : pictures) pixel_bytes += picture.pixel_bytes();
  expander.require_room(view.job, pixel_bytes * view.width * view.height);
  for (Picture& picture : pictures) {
    if (view.zoom > 1) picture = enlarged(picture, view.zoom);
    if (repeat > 1) picture = tiled(picture, repeat);
  }
  return pictures;
}

std::vector<Picture> on_background(const Arguments& arguments, std::vector<Picture> pictures) {
  if (arguments.background) {
    for (Picture& picture : pictures) lay_over(picture, *arguments.background);
  }
  return pictures;
}

}  // namespace

bool is_pixel_art(const leaven_asset_info& asset) {
  return asset.kind != LEAVEN_ASSET_TEXTURE ? asset.crisp != 0
                                            : std::max(asset.width, asset.height) <= kLargestPixelArt;
}

std::vector<View> plan_views(const Input& input, const Arguments& arguments, uint32_t shown_width) {
  Arguments selection = arguments;
  if (arguments.lit || arguments.orm) selection.outputs.clear();  // they may name what the recipe does not
  std::vector<View> views;
  std::set<std::string_view> known;
  for (const Job& job : input.jobs(selection)) {
    View view = {job};
    if (arguments.lit) {
      plan_lit(input.pack(), arguments, view);
    } else {
      const uint32_t color = input.pack().find_output(job.asset, "color");
      if (shown_width != 0 && arguments.outputs.empty()) view.job.outputs = {color == LEAVEN_NO_INDEX ? 0 : color};
      plan_packed(input.pack(), arguments, view, known);
    }
    if (view.names.empty()) continue;
    if (arguments.lit || shown_width != 0) fit(input.pack(), !arguments.size.empty(), shown_width, view);
    measure(arguments, view);
    views.push_back(std::move(view));
  }
  if (arguments.lit && views.empty()) throw Failure("a sprite has no `sphere`; with --lit its one output is `lit`");
  if (arguments.orm) {
    for (const std::string& name : arguments.outputs) input.require_known("output", name, {known.begin(), known.end()});
  }
  return views;
}

void animate_crowds(const Pack& pack, const Arguments& arguments, std::vector<View>& views) {
  for (View& view : views) {
    if (!shows_crowd(pack, view) || !asks_for_many_frames(arguments)) continue;
    if (view.job.clips.size() == 1 && view.job.clips[0].still()) view.job.clips = {crowd_clip()};
  }
}

std::vector<Job> jobs_of(const std::vector<View>& views) {
  std::vector<Job> jobs;
  jobs.reserve(views.size());
  for (const View& view : views) jobs.push_back(view.job);
  return jobs;
}

std::vector<Picture> draw(Expander& expander, const View& view, const Seed& seed) {
  const Arguments& arguments = expander.arguments();
  if (arguments.lit) return on_background(arguments, draw_lit(expander, view, seed));
  std::vector<Picture> pictures = shows_crowd(expander.pack(), view)
                                      ? draw_beside(expander, view, seed, draw_crowd(expander, view.job, seed))
                                      : draw_packed(expander, view, seed);
  return on_background(arguments, magnified(expander, view, std::move(pictures)));
}

void draw_each_frame(Expander& expander, const View& view, const Clip& clip, const Seed& seed,
                     const std::function<void(std::vector<Picture>)>& take) {
  if (clip.still() && clip.count > 1) {  // only a crowd moves with no animation
    film_crowd(expander, view.job, seed, [&](Picture frame) {
      std::vector<Picture> pictures = draw_beside(expander, view, seed, std::move(frame));
      take(on_background(expander.arguments(), magnified(expander, view, std::move(pictures))));
    });
    return;
  }
  for (uint32_t index = 0; index < clip.count; ++index) take(draw(expander, view.at(clip, index), seed));
}

}  // namespace leaven::cli
