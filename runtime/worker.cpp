#include "runtime/worker.hpp"

namespace leaven::runtime {
namespace {

using vm::digits;
using vm::Status;
using vm::word;

// Formats run through RGBA, RGB and grey for each type of sample.
constexpr uint32_t kLayouts = 3;
constexpr uint8_t kLayoutChannels[kLayouts] = {4, 3, 1};

}  // namespace

bool resolve_size(const leaven_pack* pack, leaven_request& request, vm::Error& error) {
  const leaven_asset_info asset = leaven_asset(pack, request.asset);
  if (asset.name == nullptr) return error.fail(Status::BadArgument, "the pack has no such asset");
  const auto scaled = [](uint64_t side, uint64_t to, uint64_t from) {
    const uint64_t rounded = (2 * side * to + from) / (2 * from);
    return static_cast<uint32_t>(rounded < 1 ? 1 : (rounded > UINT32_MAX ? UINT32_MAX : rounded));
  };
  if (request.width == 0)
    request.width = request.height == 0 ? asset.width : scaled(asset.width, request.height, asset.height);
  if (request.height == 0) request.height = scaled(asset.height, request.width, asset.width);
  return (request.width <= kMaxSide && request.height <= kMaxSide) ||
         error.fail(Status::BadArgument, "%x% is over the limit of % pixels a side", digits(request.width),
                    digits(request.height), digits(kMaxSide));
}

bool check_direction(const leaven_asset_info& asset, uint64_t direction, vm::Error& error) {
  return direction < asset.direction_count ||
         error.fail(Status::BadArgument, "`%` has no direction %; its last is %", word(asset.name), digits(direction),
                    digits(asset.direction_count - 1));
}

uint32_t main_output(const leaven_pack& pack, uint32_t asset) {
  const uint32_t output = leaven_find_output(&pack, asset, "color");
  return output == LEAVEN_NO_INDEX ? 0 : output;
}

void Worker::expand(const leaven_pack* pack, leaven_request request, const vm::Options& options, bool settled,
                    uint32_t tile) {
  error() = {};
  if (!check_extension(request.extension, error()) || !resolve_size(pack, request, error()) ||
      !check_frame(*pack, request) || !take_settings(*pack, request) || !take_targets(*pack, request))
    return;
  vm::Variant variant = {pack->program.assets()[request.asset],
                         request.seed,
                         settings_.begin(),
                         settings_.size(),
                         request.animation,
                         request.frame,
                         request.direction,
                         settled};
  variant.tile = tile;
  if (machine_.expand(pack->program, variant, request.width, request.height, targets_.begin(), targets_.size(),
                      options))
    give_exports(*pack, request);
}

bool Worker::check_frame(const leaven_pack& pack, const leaven_request& request) {
  if (!check_direction(leaven_asset(&pack, request.asset), request.direction, error())) return false;
  if (request.animation == 0 && request.frame == 0) return true;
  const leaven_animation_info animation = leaven_animation(&pack, request.asset, request.animation);
  if (animation.name == nullptr)
    return error().fail(Status::BadArgument, "`%` has no such animation",
                        word(leaven_asset(&pack, request.asset).name));
  return request.frame < animation.frame_count ||
         error().fail(Status::BadArgument, "`%` has no frame %; its frames are 0 to %", word(animation.name),
                      digits(request.frame), digits(animation.frame_count - 1));
}

bool Worker::take_settings(const leaven_pack& pack, const leaven_request& request) {
  settings_.truncate(0);
  const char* asset = leaven_asset(&pack, request.asset).name;
  for (uint32_t i = 0; i < request.setting_count; ++i) {
    const char* name = request.settings == nullptr ? nullptr : request.settings[i].name;
    if (name == nullptr) return error().fail(Status::BadArgument, "setting % has no name", digits(i));
    const uint32_t index = leaven_find_param(&pack, request.asset, name);
    if (index == LEAVEN_NO_INDEX) {
      return error().fail(Status::BadArgument, "`%` has no param `%`", word(asset), word(name));
    }
    const leaven_param_info param = leaven_param(&pack, request.asset, index);
    vm::Setting setting = {pack.program.param(*pack.asset(request.asset), index)};
    for (uint32_t c = 0; c < param.channels; ++c) {
      setting.value[c] = request.settings[i].value[c];
      const bool allowed = setting.value[c] >= param.low && setting.value[c] <= param.high;
      if (!allowed) return error().fail(Status::BadArgument, "the value for `%` is outside its limits", word(name));
    }
    if (!settings_.push(setting)) return false;
  }
  return true;
}

bool Worker::take_targets(const leaven_pack& pack, const leaven_request& request) {
  targets_.truncate(0);
  for (uint32_t i = 0; i < request.target_count; ++i) {
    const auto reject = [&](const char* fault) {
      return error().fail(Status::BadArgument, "target % has %", digits(i), word(fault));
    };
    if (request.targets == nullptr || request.targets[i].pixels == nullptr) return reject("no pixels");
    const leaven_target& target = request.targets[i];
    const size_t row_bytes = leaven_pixel_bytes(target.format) * request.width;
    if (target.output >= pack.asset(request.asset)->output_count) return reject("an output that the asset lacks");
    if (row_bytes == 0) return reject("an unknown format");
    if (target.stride != 0 && target.stride < row_bytes) return reject("a stride shorter than a row");
    const vm::Target layout = {static_cast<uint8_t*>(target.pixels), target.stride == 0 ? row_bytes : target.stride,
                               static_cast<vm::SampleType>(target.format / kLayouts),
                               kLayoutChannels[target.format % kLayouts]};
    if (!targets_.push({target.output, layout})) return false;
  }
  return true;
}

void Worker::give_exports(const leaven_pack& pack, const leaven_request& request) {
  const vm::Routine& asset = *pack.asset(request.asset);
  for (uint32_t i = 0; i < asset.export_count && request.exports != nullptr; ++i) {
    leaven_value& to = request.exports[i];
    machine_.exported(i, to.value);
    const vm::Export& entry = pack.program.exported(asset, i);
    to.option =
        entry.kind == ExportKind::Choice ? pack.program.option(entry, static_cast<uint32_t>(to.value[0])) : nullptr;
  }
}

}  // namespace leaven::runtime

size_t leaven_pixel_bytes(leaven_format format) {
  using namespace leaven::runtime;
  const auto index = static_cast<uint32_t>(format);
  return index > LEAVEN_FORMAT_GREY_FLOAT ? 0 : size_t{kLayoutChannels[index % kLayouts]} << (index / kLayouts);
}
