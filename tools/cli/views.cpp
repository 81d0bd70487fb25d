#include "tools/cli/views.hpp"

#include "tools/preview/material.hpp"

#include <fmt/core.h>

namespace leaven::cli {
namespace {

constexpr uint32_t kLargestPixelArt = 64;
constexpr uint32_t kLitPixelArtWidth = 512;

// Which map an output is, or the count of maps.
size_t map_of(std::string_view name) {
  return std::find(preview::kMapNames.begin(), preview::kMapNames.end(), name) - preview::kMapNames.begin();
}

std::vector<std::string> lit_names(const std::vector<std::string>& chosen) {
  std::vector<std::string> names = {"lit", "sphere"};
  for (const std::string& name : chosen) {
    if (std::count(names.begin(), names.end(), name) == 0)
      throw BadUsage(fmt::format("with --lit the outputs are `lit` and `sphere`, not `{}`", name));
  }
  if (!chosen.empty())
    std::erase_if(names, [&](const std::string& name) { return std::count(chosen.begin(), chosen.end(), name) == 0; });
  return names;
}

// An asset with none of a material's outputs shows its first as the colour.
void keep_maps(const Pack& pack, Job& job) {
  std::erase_if(job.outputs, [&](uint32_t output) {
    return map_of(pack.output(job.asset, output).name) == preview::kMapNames.size();
  });
  if (job.outputs.empty()) job.outputs = {0};
}

void fit(const Pack& pack, bool sized, uint32_t shown_width, View& view) {
  Job& job = view.job;
  const leaven_asset_info declared = pack.asset(job.asset);
  if (is_pixel_art(declared)) {
    const uint32_t zoom =
        sized ? std::min(job.width / declared.width, job.height / declared.height)
              : (shown_width != 0 ? shown_width : kLitPixelArtWidth) / std::max(declared.width, declared.height);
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

std::vector<Picture> draw_lit(Expander& expander, const View& view, const Seed& seed) {
  // Bytes at the peak: the maps and the material's levels, then the light, its glow and the picture.
  constexpr uint64_t kForTexel = 150;
  constexpr uint64_t kForPixel = 48;
  const Arguments& arguments = expander.arguments();
  const Job& job = view.job;
  expander.require_room(
      job, kForTexel * job.width * job.height * view.zoom * view.zoom + kForPixel * view.width * view.height);

  std::vector<size_t> kinds;
  std::vector<Layout> layouts;
  for (const uint32_t output : job.outputs) {
    kinds.push_back(map_of(expander.pack().output(job.asset, output).name) % preview::kMapNames.size());
    layouts.push_back({preview::is_grey(kinds.back()) ? 1U : 4U, 32});
  }
  std::vector<Picture> pictures = expander.expand(job, seed, layouts);
  preview::Maps maps;
  for (size_t i = 0; i < kinds.size(); ++i) maps[kinds[i]] = std::move(pictures[i]);
  pictures.clear();

  const preview::Parallel parallel = [&](size_t count, const auto& work) { expander.in_parallel(count, work); };
  const preview::Material material(maps, 1, parallel);
  for (const std::string& name : view.names) {
    const auto sphere_of = [&](const preview::Material& laid_on) {
      return with_depth(light_sphere(laid_on, arguments.repeat, view.width, parallel), arguments.depth);
    };
    if (name == "lit") {
      pictures.push_back(with_depth(light_flat(material, arguments.repeat, parallel), arguments.depth));
      if (view.zoom > 1) pictures.back() = enlarged(pictures.back(), view.zoom);
    } else {
      pictures.push_back(view.zoom > 1 ? sphere_of({maps, view.zoom, parallel}) : sphere_of(material));
    }
  }
  return pictures;
}

}  // namespace

bool is_pixel_art(const leaven_asset_info& asset) { return std::max(asset.width, asset.height) <= kLargestPixelArt; }

std::vector<View> plan_views(const Input& input, const Arguments& arguments, uint32_t shown_width) {
  Arguments selection = arguments;
  if (arguments.lit) selection.outputs.clear();
  std::vector<View> views;
  for (const Job& job : input.jobs(selection)) {
    View view = {job};
    if (arguments.lit) {
      view.names = lit_names(arguments.outputs);
      keep_maps(input.pack(), view.job);
    } else {
      const uint32_t color = input.pack().find_output(job.asset, "color");
      if (shown_width != 0 && arguments.outputs.empty()) view.job.outputs = {color == LEAVEN_NOT_FOUND ? 0 : color};
      for (const uint32_t output : view.job.outputs)
        view.names.emplace_back(input.pack().output(job.asset, output).name);
    }
    if (arguments.lit || shown_width != 0) fit(input.pack(), !arguments.size.empty(), shown_width, view);
    measure(arguments, view);
    views.push_back(std::move(view));
  }
  return views;
}

std::vector<Picture> draw(Expander& expander, const View& view, const Seed& seed) {
  const Arguments& arguments = expander.arguments();
  if (arguments.lit) return draw_lit(expander, view, seed);
  std::vector<Picture> pictures = expander.expand(view.job, seed);
  uint64_t pixel_bytes = 0;
  for (const Picture& picture : pictures) pixel_bytes += picture.pixel_bytes();
  expander.require_room(view.job, pixel_bytes * view.width * view.height);
  for (Picture& picture : pictures) {
    if (view.zoom > 1) picture = enlarged(picture, view.zoom);
    if (arguments.repeat > 1) picture = tiled(picture, arguments.repeat);
  }
  return pictures;
}

}  // namespace leaven::cli
