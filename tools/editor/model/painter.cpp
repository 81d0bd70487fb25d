#include "tools/editor/model/painter.hpp"

#include "compiler/syntax/constant.hpp"
#include "formats/files/mipmaps.hpp"
#include "formats/hash.hpp"
#include "runtime/worker.hpp"
#include "tools/common/threads.hpp"
#include "tools/editor/model/values.hpp"
#include "tools/preview/material.hpp"

#include <algorithm>

namespace leaven::editor {
namespace {

leaven_options options_for(const Pool& pool, const std::atomic<bool>** stale) {
  leaven_options options = roomy_options();
  options.jobs = pool.jobs();
  options.progress = {[](void* user, float) {
                        const std::atomic<bool>* flag = *static_cast<const std::atomic<bool>**>(user);
                        return flag != nullptr && *flag ? 1 : 0;
                      },
                      stale};
  return options;
}

// The graph knows an embedded picture by its place in the pack.
uint64_t hash_of_embedded(const compiler::Compilation& compilation) {
  uint64_t hash = 0;
  for (const compiler::SourceNote& note : compilation.linked().payload.notes) {
    if (note.node != nullptr && note.node->code == Code::Data)
      hash = combine(combine(hash, note.offset), std::hash<std::string>()(note.node->bytes));
  }
  return hash;
}

vm::Machine& machine_of(const Context& context) { return context.get()->workers[0]->machine(); }

}  // namespace

Image::Image(Picture picture, bool is_sprite) : sprite(is_sprite) {
  constexpr uint32_t kNeverShrunk = 512;
  if (std::max(picture.width, picture.height) > kNeverShrunk) levels = smaller_levels(picture, Content::Data);
  levels.insert(levels.begin(), std::move(picture));
}

leaven_options roomy_options() {
  leaven_options options = {};
  options.max_memory = uint64_t{4} << 30;
  return options;
}

Painter::Painter(uint32_t threads, bool reuses)
    : pool_(threads), context_(options_for(pool_, &stale_)), reuses_(reuses) {}

bool Painter::run(const Build& build, Moment moment) {
  build_ = &build;
  const leaven_asset_info asset = build.info();
  leaven_request request = build.request();
  request.animation = std::min(moment.animation, std::max(asset.animation_count, 1U) - 1);
  request.frame =
      std::min(moment.frame, std::max(build.pack().animation(request.asset, request.animation).frame_count, 1U) - 1);
  request.direction = std::min(moment.direction, asset.direction_count - 1);
  return context_.expand(build.pack(), request, &error_) == LEAVEN_OK;
}

Picture Painter::blank(uint32_t width, uint32_t channels, uint32_t depth) const {
  leaven_request request = build_->request();
  request.width = width;
  if (leaven_resolve_size(build_->pack().get(), &request, nullptr) != LEAVEN_OK) {  // its height is over the limit
    request.width = 0;
    request.height = width;
    leaven_resolve_size(build_->pack().get(), &request, nullptr);
  }
  return {request.width, request.height, channels, depth};
}

bool Painter::fill(std::span<const uint32_t> outputs, std::span<Picture> pictures) {
  const vm::StandardFloats floats;
  vm::Machine& machine = machine_of(context_);
  vm::Workshop& workshop = machine.workshop();
  std::vector<vm::Sink> sinks;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Picture& picture = pictures[i];
    vm::Color color = machine.interpreter().result(outputs[i]);
    if (picture.channels == 1) color = {{luminance(color)}};
    sinks.push_back(
        {{color.rgb[0].term, color.rgb[1].term, color.rgb[2].term, color.alpha.term},
         {picture.pixels.get(), picture.row_bytes(), picture.depth == 8 ? vm::SampleType::U8 : vm::SampleType::F32,
          static_cast<uint8_t>(picture.channels)}});
  }
  const vm::Domain domain = vm::canvas(pictures[0].width, pictures[0].height);
  uint64_t work = 0;
  if (reuses_) {
    cache_.render(workshop, domain, sinks, hash_of_embedded(build_->compilation()));
  } else {
    workshop.renderer.render(workshop.graph, domain, sinks.data(), static_cast<uint32_t>(sinks.size()),
                             workshop.options, work);
  }
  return runtime::report(workshop.heap.error, &error_) == LEAVEN_OK;
}

bool Painter::paint(std::span<const uint32_t> outputs, uint32_t width, std::vector<Picture>& pictures) {
  pictures.clear();
  while (pictures.size() < outputs.size()) pictures.push_back(blank(width, 4, 8));
  return fill(outputs, pictures);
}

bool Painter::paint_as_stored(uint32_t output, uint32_t width, Picture& picture) {
  picture = blank(width, build_->pack().output(build_->request().asset, output).channels, 8);
  return fill({&output, 1}, {&picture, 1});
}

bool Painter::paint_lit(bool sphere, uint32_t width, Picture& picture) {
  std::vector<uint32_t> outputs;
  std::vector<size_t> kinds;
  std::vector<Picture> pictures;
  for (size_t map = 0; map < preview::kMapNames.size(); ++map) {
    const uint32_t output = build_->pack().find_output(build_->request().asset, preview::kMapNames[map].data());
    if (output == LEAVEN_NO_INDEX && (map + 1 < preview::kMapNames.size() || !outputs.empty())) continue;
    outputs.push_back(output == LEAVEN_NO_INDEX ? 0 : output);  // with no map at all, the first stands for the colour
    kinds.push_back(output == LEAVEN_NO_INDEX ? size_t{preview::kColor} : map);
    pictures.push_back(blank(width, preview::is_grey(static_cast<preview::Map>(kinds.back())) ? 1 : 4, 32));
  }
  if (!fill(outputs, pictures)) return false;
  preview::Maps maps;
  for (size_t i = 0; i < kinds.size(); ++i) maps[kinds[i]] = std::move(pictures[i]);
  const preview::Parallel parallel = [&](size_t count, const auto& work) {
    run_on(pool_.jobs(), count, [&](size_t index, size_t /*worker*/) { work(index); });
  };
  const preview::Material material(maps, 1, parallel);
  picture = with_depth(sphere ? light_sphere(material, 1, width, parallel)
                              : light_flat(material, 1, parallel, build_->info().kind == LEAVEN_ASSET_TEXTURE),
                       8);
  return true;
}

std::string Painter::flat_value(uint32_t output) const {
  const vm::Color color = machine_of(context_).interpreter().result(output);
  Rgba channels;
  for (size_t c = 0; c < channels.size(); ++c) {
    const vm::Scalar channel = c == 3 ? color.alpha : color.rgb[c];
    if (!channel.term.constant() || !std::isfinite(channel.number())) return "";
    channels[c] = channel.number();
  }
  return color.grey ? decimal(rounded(channels[0], 4)) : compiler::color_text(channels.data());
}

}  // namespace leaven::editor
