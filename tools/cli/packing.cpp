#include "tools/cli/packing.hpp"

#include "tools/preview/preview.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leaven::cli {
namespace {

constexpr const char* kOrm = "orm";

// In glTF's order.
constexpr preview::Map kOrmMaps[] = {preview::kOcclusion, preview::kRoughness, preview::kMetallic};

std::optional<size_t> orm_channel(const Arguments& arguments, std::string_view output) {
  for (size_t c = 0; c < std::size(kOrmMaps) && arguments.orm; ++c) {
    if (preview::kMapNames[kOrmMaps[c]] == output) return c;
  }
  return std::nullopt;
}

Picture default_orm(const Job& job) {
  Picture orm(job.width, job.height, 4, 32);
  const std::span<float> samples = orm.floats();
  for (size_t i = 0; i < samples.size(); ++i) samples[i] = i % 4 == 3 ? 1 : preview::default_of(kOrmMaps[i % 4]);
  return orm;
}

}  // namespace

void plan_packed(const Pack& pack, const Arguments& arguments, View& view, std::set<std::string_view>& known) {
  for (const std::string& name : arguments.outputs) {
    if (orm_channel(arguments, name)) throw BadUsage(fmt::format("with --orm, `{}` is part of the output `orm`", name));
  }
  for (const uint32_t output : std::exchange(view.job.outputs, {})) {
    const char* name = pack.output(view.job.asset, output).name;
    if (orm_channel(arguments, name)) {
      if (pack.find_output(view.job.asset, kOrm) != LEAVEN_NO_INDEX)
        throw Failure(fmt::format("`{}` has an output `orm` of its own, which --orm would replace", view.job.name));
      name = kOrm;
    }
    known.insert(name);
    if (!is_chosen(arguments.outputs, name)) continue;
    view.job.outputs.push_back(output);
    if (std::count(view.names.begin(), view.names.end(), name) == 0) view.names.emplace_back(name);
  }
}

// What is to be changed is expanded as floats, so that it is rounded once, as the recipe's own arithmetic would be.
std::vector<Picture> draw_packed(Expander& expander, const View& view, const Seed& seed) {
  const Arguments& arguments = expander.arguments();
  const auto flipped = [&](const leaven_output_info& output) {
    return arguments.directx && output.channels == 4 && std::string_view(output.name) == "normal";
  };
  std::vector<leaven_output_info> outputs;
  std::vector<Layout> layouts;
  for (const uint32_t index : view.job.outputs) {
    const leaven_output_info& output = outputs.emplace_back(expander.pack().output(view.job.asset, index));
    layouts.push_back(orm_channel(arguments, output.name)
                          ? Layout{1, 32}
                          : Layout{output.channels, flipped(output) ? 32 : arguments.depth});
  }
  std::vector<Picture> expanded = expander.expand(view.job, seed, layouts);

  std::vector<Picture> pictures(view.names.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    const std::optional<size_t> channel = orm_channel(arguments, outputs[i].name);
    Picture& picture = pictures[std::find(view.names.begin(), view.names.end(), channel ? kOrm : outputs[i].name) -
                                view.names.begin()];
    if (channel) {
      if (picture.pixels == nullptr) picture = default_orm(view.job);
      for (size_t at = *channel; const float value : expanded[i].floats())
        picture.floats()[std::exchange(at, at + 4)] = value;
      continue;
    }
    picture = std::move(expanded[i]);
    if (!flipped(outputs[i])) continue;
    const std::span<float> samples = picture.floats();
    for (size_t green = 1; green < samples.size(); green += 4) samples[green] = 1 - samples[green];
  }
  for (Picture& picture : pictures) {
    if (picture.depth != arguments.depth) picture = with_depth(picture, arguments.depth);
  }
  return pictures;
}

}  // namespace leaven::cli
