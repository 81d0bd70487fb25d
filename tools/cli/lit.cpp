#include "tools/cli/lit.hpp"

#include "tools/preview/material.hpp"

#include <fmt/core.h>

namespace leaven::cli {
namespace {

std::optional<preview::Map> map_of(std::string_view name) {
  for (size_t map = 0; map < preview::kMapNames.size(); ++map) {
    if (preview::kMapNames[map] == name) return static_cast<preview::Map>(map);
  }
  return std::nullopt;
}

}  // namespace

void plan_lit(const Pack& pack, const Arguments& arguments, View& view) {
  view.names = {"lit", "sphere"};
  for (const std::string& name : arguments.outputs) {
    if (!is_chosen(view.names, name))
      throw BadUsage(fmt::format("with --lit the outputs are `lit` and `sphere`, not `{}`", name));
  }
  if (pack.asset(view.job.asset).kind != LEAVEN_ASSET_TEXTURE) view.names.pop_back();
  std::erase_if(view.names, [&](const std::string& name) { return !is_chosen(arguments.outputs, name); });

  Job& job = view.job;
  std::erase_if(job.outputs, [&](uint32_t output) { return !map_of(pack.output(job.asset, output).name); });
  if (job.outputs.empty()) job.outputs = {0};  // it stands for the colour
}

std::vector<Picture> draw_lit(Expander& expander, const View& view, const Seed& seed) {
  // Bytes at the peak: the maps and the material's levels, then the light, its glow and the picture.
  constexpr uint64_t kForTexel = 150;
  constexpr uint64_t kForPixel = 48;
  const Arguments& arguments = expander.arguments();
  const Job& job = view.job;
  expander.require_room(
      job, kForTexel * job.width * job.height * view.zoom * view.zoom + kForPixel * view.width * view.height);

  std::vector<preview::Map> kinds;
  std::vector<Layout> layouts;
  for (const uint32_t output : job.outputs) {
    kinds.push_back(map_of(expander.pack().output(job.asset, output).name).value_or(preview::kColor));
    layouts.push_back({preview::is_grey(kinds.back()) ? 1U : 4U, 32});
  }
  std::vector<Picture> pictures = expander.expand(job, seed, layouts);
  preview::Maps maps;
  for (size_t i = 0; i < kinds.size(); ++i) maps[kinds[i]] = std::move(pictures[i]);
  pictures.clear();

  const preview::Parallel parallel = [&](size_t count, const auto& work) { expander.in_parallel(count, work); };
  const bool wraps = expander.pack().asset(job.asset).kind == LEAVEN_ASSET_TEXTURE;
  const preview::Material material(maps, 1, parallel);
  for (const std::string& name : view.names) {
    const auto sphere_of = [&](const preview::Material& laid_on) {
      return with_depth(light_sphere(laid_on, arguments.repeat, view.width, parallel), arguments.depth);
    };
    if (name == "lit") {
      pictures.push_back(with_depth(light_flat(material, arguments.repeat, parallel, wraps), arguments.depth));
      if (view.zoom > 1) pictures.back() = enlarged(pictures.back(), view.zoom);
    } else {
      pictures.push_back(view.zoom > 1 ? sphere_of({maps, view.zoom, parallel}) : sphere_of(material));
    }
  }
  return pictures;
}

}  // namespace leaven::cli
