#include "tools/cli/record.hpp"

#include "compiler/syntax/constant.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace leaven::cli {

uint64_t hash_of(std::span<const Picture> pictures) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const Picture& picture : pictures) {
    for (const uint8_t byte : picture.bytes()) hash = (hash ^ byte) * 0x100000001B3;
  }
  return hash;
}

namespace {

// fmt writes a float in the fewest digits that read back as it. As a double, 0.1 would be 0.10000000149011612.
std::string json_value(leaven_export_kind kind, const leaven_value& given) {
  if (kind == LEAVEN_EXPORT_COLOR) return json_string(compiler::color_text(given.value));
  if (kind == LEAVEN_EXPORT_QUOTA) return given.value[0] != 0 ? "true" : "false";
  if (kind == LEAVEN_EXPORT_CHOICE) return json_string(given.option);
  return kind == LEAVEN_EXPORT_POINT ? fmt::format("[{},{}]", given.value[0], given.value[1])
                                     : fmt::format("{}", given.value[0]);
}

bool is_anchor(const Pack& pack, uint32_t asset, uint32_t index) {
  return pack.asset(asset).kind != LEAVEN_ASSET_TEXTURE && pack.exported(asset, index).kind == LEAVEN_EXPORT_POINT &&
         index == pack.find_export(asset, "anchor");
}

}  // namespace

std::string json_exports(const Pack& pack, uint32_t asset, const leaven_value* values) {
  std::vector<std::string> members;
  for (uint32_t i = 0; i < pack.asset(asset).export_count; ++i) {
    const leaven_export_info info = pack.exported(asset, i);
    if (!is_anchor(pack, asset, i)) members.push_back(json_string(info.name) + ':' + json_value(info.kind, values[i]));
  }
  return fmt::format("{{{}}}", fmt::join(members, ","));
}

std::string json_facts(Expander& expander, const View& view, const Seed& seed) {
  const bool exports = expander.pack().asset(view.job.asset).export_count != 0;
  return json_facts(expander.pack(), view, seed,
                    exports ? expander.exports(view.job, seed) : std::vector<leaven_value>());
}

std::string json_facts(const Pack& pack, const View& view, const Seed& seed, const std::vector<leaven_value>& values) {
  const Job& job = view.job;
  const leaven_asset_info asset = pack.asset(job.asset);
  std::string facts;
  if (seed.roster) facts = fmt::format(R"(,"member":{},"member_seed":"{}")", seed.member, seed.of(job.asset));
  if (asset.animation_count > 0) {
    facts += fmt::format(R"(,"animation":{},"frame":{})", json_string(pack.animation(job.asset, job.animation).name),
                         job.frame);
  }
  if (asset.direction_count > 1) facts += fmt::format(R"(,"direction":{})", job.direction);
  leaven_value anchor = {{static_cast<float>(asset.width) / 2, static_cast<float>(asset.height) / 2}};
  for (uint32_t i = 0; i < values.size(); ++i) {
    if (is_anchor(pack, job.asset, i)) anchor = values[i];
  }
  if (asset.kind != LEAVEN_ASSET_TEXTURE) {
    anchor.value[0] *= static_cast<float>(job.width * view.zoom) / static_cast<float>(asset.width);
    anchor.value[1] *= static_cast<float>(job.height * view.zoom) / static_cast<float>(asset.height);
    facts += ",\"anchor\":" + json_value(LEAVEN_EXPORT_POINT, anchor);
  }
  const std::string exports = json_exports(pack, job.asset, values.data());
  return exports == "{}" ? facts : facts + ",\"exports\":" + exports;
}

std::string json_line(const std::string& path, const Job& job, const std::string& output, const Seed& seed,
                      std::span<const Picture> stored, const std::string& more) {
  return fmt::format(
      R"({{"path":{},"asset":{},"output":{},"seed":"{}","width":{},"height":{},"channels":{},"depth":{},)"
      R"("hash":"{:016x}"{}}})",
      json_string(path), json_string(job.name), json_string(output), seed.text(), stored[0].width, stored[0].height,
      stored[0].channels, stored[0].depth, hash_of(stored), more);
}

}  // namespace leaven::cli
