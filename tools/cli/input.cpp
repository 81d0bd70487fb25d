#include "tools/cli/input.hpp"

#include "compiler/syntax/constant.hpp"
#include "formats/container.hpp"
#include "tools/cli/frames.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace leaven::cli {
namespace {

using Names = std::vector<std::string_view>;
using compiler::Constant;
using compiler::constant_in;
using compiler::suggest_or_list;

template <class NameAt>
void add_names(Names& names, NameAt name_at) {
  for (uint32_t i = 0; name_at(i) != nullptr; ++i) {
    if (std::find(names.begin(), names.end(), name_at(i)) == names.end()) names.emplace_back(name_at(i));
  }
}

}  // namespace

std::vector<Clip> clips_of(const Pack& pack, uint32_t asset) {
  std::vector<Clip> clips;
  for (uint32_t i = 0; i < pack.asset(asset).animation_count; ++i) {
    const leaven_animation_info info = pack.animation(asset, i);
    clips.push_back({i, info.name, 0, info.frame_count, info.rate, info.loop});
  }
  if (clips.empty()) clips.emplace_back();
  for (Clip& clip : clips) clip.turns = pack.asset(asset).direction_count > 1;
  return clips;
}

std::pair<uint32_t, uint32_t> parse_size(std::string_view flag, std::string_view text) {
  if (text.empty()) return {0, 0};
  const auto side = [&](std::string_view digits) {
    uint64_t pixels = 0;
    const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), pixels);
    if (end != digits.data() + digits.size() || fault == std::errc::invalid_argument) {
      throw BadUsage(fmt::format("{} takes a width such as 512, or both sides as in 512x256, not `{}`", flag, text));
    }
    if (pixels < 1 || pixels > kMaxSide)
      throw BadUsage(fmt::format("{} {}: a side must be from 1 to {} pixels", flag, text, kMaxSide));
    return static_cast<uint32_t>(pixels);
  };
  const size_t cross = text.find_first_of("xX");
  return {side(text.substr(0, cross)), cross == std::string_view::npos ? 0 : side(text.substr(cross + 1))};
}

Rgba8 parse_background(const std::string& text) {
  if (text == "clear") return {};
  const std::string digits = text == "black" ? "000000" : (text == "white" ? "ffffff" : text);
  // A shell takes a bare # for a comment, so it may be left out.
  const std::optional<Constant> given = constant_in(digits.starts_with('#') ? digits : '#' + digits, 1);
  if (!given || !given->color)
    throw BadUsage(
        fmt::format("--background takes a colour such as '#203040', or black, white or clear, not `{}`", text));
  Rgba8 color;
  for (int c = 0; c < 4; ++c) color[c] = static_cast<uint8_t>(std::lround(given->value[c] * 255));
  return color;
}

bool is_chosen(const std::vector<std::string>& filter, std::string_view name) {
  return filter.empty() || std::find(filter.begin(), filter.end(), name) != filter.end();
}

void report(const compiler::Compilation& compilation) {
  const std::string text = compilation.diagnostics().render();
  if (!compilation.ok()) throw Reported(text);
  fmt::print(stderr, "{}", text);
}

Input::Input(std::string path, const Observer& observer) : path_(std::move(path)), pack_(load(observer)) {}

Pack Input::load(const Observer& observer) {
  if (observer) observer(path_);
  const std::string file = read_file(path_, kHeaderBytes + kMaxUnpackedBytes);
  std::vector<uint8_t> bytes(file.begin(), file.end());
  if (!has_magic({bytes.data(), bytes.data() + bytes.size()}) && !path_.ends_with(".lvb")) {
    const auto read_once = [&](const std::filesystem::path& path) {
      if (observer) observer(path);
      return path == path_ ? file : compiler::read_recipe_file(path);
    };
    source_ = std::make_unique<compiler::Compilation>(std::vector<std::filesystem::path>{path_}, read_once);
    for (const std::filesystem::path& path : source_->files()) {
      if (observer) observer(path);
    }
    report(*source_);
    bytes = source_->pack();
  }
  stored_bytes_ = bytes.size();
  leaven_error error;
  Pack pack(bytes, &error);
  if (!pack) throw Reported(fmt::format("{}: error: {}\n", path_, error.message));
  return pack;
}

std::vector<std::filesystem::path> Input::files() const {
  return source_ == nullptr ? std::vector<std::filesystem::path>{path_} : source_->files();
}

std::vector<Job> Input::jobs(const Arguments& arguments) const {
  const auto [width, height] = parse_size("--size", arguments.size);
  if (pack_.asset_count() == 0)
    throw Failure(fmt::format("{} has no asset of its own; add a `texture NAME {{ ... }}` or a `sprite`", path_));
  Names assets;
  Names outputs;
  std::vector<Job> jobs;
  std::string_view lacking;
  for (uint32_t asset = 0; asset < pack_.asset_count(); ++asset) {
    const leaven_asset_info info = pack_.asset(asset);
    assets.emplace_back(info.name);
    if (!is_chosen(arguments.assets, info.name)) continue;
    if (!arguments.outputs.empty()) add_names(outputs, [&](uint32_t i) { return pack_.output(asset, i).name; });

    leaven_request sized = {asset, 0, width, height};
    leaven_error error;
    if (leaven_resolve_size(pack_.get(), &sized, &error) != LEAVEN_OK)
      throw Failure(fmt::format("`{}`: {}", info.name, error.message));
    Job job = {asset, info.name, sized.width, sized.height};
    for (uint32_t output = 0; output < info.output_count; ++output) {
      if (is_chosen(arguments.outputs, pack_.output(asset, output).name)) job.outputs.push_back(output);
    }
    if (job.outputs.empty() && !arguments.assets.empty()) lacking = info.name;
    if (!job.outputs.empty()) jobs.push_back(std::move(job));
  }
  for (const std::string& name : arguments.assets) require_known("asset", name, assets);
  for (const std::string& name : arguments.outputs) require_known("output", name, outputs);
  if (!lacking.empty()) throw Failure(fmt::format("`{}` has none of the outputs that --output names", lacking));
  for (const std::string& text : arguments.settings) apply_setting(text, jobs);
  choose_frames(*this, arguments, jobs);
  return jobs;
}

std::string Input::only_asset(const Arguments& arguments, leaven_asset_kind wanted, std::string_view kind,
                              std::string_view kinds) const {
  std::vector<std::string_view> assets;
  std::vector<std::string_view> suited;
  std::string listed;
  for (uint32_t asset = 0; asset < pack_.asset_count(); ++asset) {
    const leaven_asset_info info = pack_.asset(asset);
    assets.emplace_back(info.name);
    if (info.kind != wanted || !is_chosen(arguments.assets, info.name)) continue;
    listed += fmt::format("{}`{}`", suited.empty() ? "" : ", ", info.name);
    suited.emplace_back(info.name);
  }
  for (const std::string& name : arguments.assets) {
    require_known("asset", name, assets);
    if (suited.empty())
      throw Failure(fmt::format("`{}` is not a `{}`; `leaven render` writes its pictures", name, kind));
  }
  if (suited.empty()) throw Failure(fmt::format("{} has no `{}` asset of its own", path_, kind));
  if (suited.size() > 1)
    throw Failure(fmt::format("{} has several {}; choose one with --asset: {}", path_, kinds, listed));
  return std::string(suited[0]);
}

void Input::require_known(std::string_view what, const std::string& name, const Names& known) const {
  if (std::find(known.begin(), known.end(), name) != known.end()) return;
  throw Failure(fmt::format("{} has no {} `{}`{}", path_, what, name, suggest_or_list(name, known, "it has")));
}

void Input::apply_setting(const std::string& text, std::vector<Job>& jobs) const {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) throw BadUsage(fmt::format("--set takes NAME=VALUE, not `{}`", text));
  const std::string name = text.substr(0, text.find_first_of(" ="));
  const std::string value = text.substr(std::min(text.size(), text.find_first_not_of(' ', equals + 1)));
  Names known;
  for (Job& job : jobs) {
    add_names(known, [&](uint32_t i) { return pack_.param(job.asset, i).name; });
    const leaven_param_info param = pack_.param(job.asset, pack_.find_param(job.asset, name.c_str()));
    if (param.name == nullptr) continue;
    const std::optional<Constant> given = constant_in(value, pack_.asset(job.asset).width);
    if (!given || given->color != (param.channels == 4)) {
      const char* number =
          value.find(',') == std::string::npos ? "a number" : "a number, with a point and no decimal comma";
      throw Failure(fmt::format("--set {}: `{}` takes {}", text, name,
                                param.channels == 1 ? number : "a colour, such as #8a3b26"));
    }
    leaven_setting setting = {param.name};
    std::copy_n(given->value, 4, setting.value);
    if (setting.value[0] < param.low || setting.value[0] > param.high) {
      throw Failure(fmt::format("--set {}: `{}` must be from {} to {}", text, name, param.low, param.high));
    }
    job.settings.push_back(setting);
  }
  require_known("param", name, known);
}

std::string Input::describe(compiler::Severity severity, uint32_t offset, const std::string& message) const {
  const compiler::SourceNote* note = source_ == nullptr ? nullptr : source_->note_at(offset);
  if (note != nullptr) return compiler::render({severity, note->span, message});
  const std::string place = offset == LEAVEN_NO_OFFSET ? "" : fmt::format(" (at byte {} in `leaven inspect`)", offset);
  return fmt::format("{}: {}: {}{}\n", path_, severity == compiler::Severity::Error ? "error" : "warning", message,
                     place);
}

std::string Input::describe(const leaven_error& error, const Job& job, const Seed& seed) const {
  std::string message = error.message;
  if (error.status == LEAVEN_UNSATISFIED) {  // the seed as it was typed, and the constraint by its text
    const std::string place = fmt::format("at byte {} ", error.offset);
    const compiler::SourceNote* note = source_ == nullptr ? nullptr : source_->note_at(error.offset);
    const std::string_view constraint =
        note == nullptr ? "require" : note->span.text().substr(0, std::min<size_t>(note->span.text().find('\n'), 80));
    message = fmt::format("`{}` {}", constraint, message.substr(message.find(place) + place.size()));
  } else if (message.find("budget of") != std::string::npos || message.ends_with("work budget")) {
    const char* flag =
        error.status == LEAVEN_OVER_MEMORY_BUDGET ? "memory" : (message.ends_with("steps") ? "steps" : "work");
    message += fmt::format("; --max-{} raises it", flag);
  }
  const char* animation = pack_.animation(job.asset, job.animation).name;
  std::string moment = animation == nullptr ? "" : fmt::format(", frame {} of `{}`", job.frame, animation);
  if (seed.roster) moment.insert(0, fmt::format(", member {} (seed {})", seed.member, seed.of(job.asset)));
  if (job.direction != 0) moment += fmt::format(", direction {}", job.direction);
  return describe(compiler::Severity::Error, error.offset,
                  fmt::format("`{}`, seed {}{}: {}", job.name, seed.text(), moment, message));
}

}  // namespace leaven::cli
