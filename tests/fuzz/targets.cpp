#include "tests/fuzz/targets.hpp"

#include "compiler/disassembler.hpp"
#include "formats/container.hpp"
#include "formats/files/file_io.hpp"
#include "leaven.hpp"
#include "runtime/internal.hpp"

#include <algorithm>
#include <cmath>

namespace leaven::fuzz {
namespace {

constexpr uint32_t kMostAssets = 6;

void insist_on_identifier(std::string_view name) {
  insist(!name.empty() && name.size() <= kMaxNameLength && is_name_start(name[0]) &&
             std::all_of(name.begin(), name.end(), is_name_part),
         "a name is an identifier");
}

void list_names(const Pack& pack, uint32_t asset) {
  const leaven_asset_info info = pack.asset(asset);
  insist_on_identifier(info.name);
  for (uint32_t i = 0; i < info.output_count; ++i) insist_on_identifier(pack.output(asset, i).name);
  for (uint32_t i = 0; i < info.param_count; ++i) insist_on_identifier(pack.param(asset, i).name);
  for (uint32_t i = 0; i < info.animation_count; ++i) insist_on_identifier(pack.animation(asset, i).name);
  for (uint32_t i = 0; i < info.export_count; ++i) {
    insist_on_identifier(pack.exported(asset, i).name);
    for (uint32_t option = 0; option < pack.exported(asset, i).option_count; ++option)
      insist_on_identifier(pack.export_option(asset, i, option));
  }
}

// The still frame flattened, then the last animation in parts, then a few instances. Each frame has a budget of its
// own, so long ones are left out.
void make_buffers(const Pack& pack, uint32_t asset, uint32_t animation) {
  Context context({.max_memory = 16 << 20, .max_work = 50'000'000, .max_steps = 100'000, .simd = LEAVEN_SIMD_NONE});
  const uint32_t frames = pack.animation(asset, animation).frame_count;
  const leaven_mesh_options ways[] = {{8, LEAVEN_MESH_FLATTEN},
                                      {16, 0, &animation, frames > 0 && frames <= 8 ? 1U : 0U}};
  for (const leaven_mesh_options& options : ways) {
    leaven_error error;
    const MeshBuffers mesh(context, pack, {asset, 1}, options, &error);
    insist(static_cast<bool>(mesh) == (error.status == LEAVEN_OK), "there is a mesh or an error, and not both");
    const char* flaw = mesh ? flaw_in(*mesh.get()) : nullptr;
    insist(flaw == nullptr, flaw);
  }
  const uint64_t seeds[] = {1, 2, 3};
  const Instances instances(context, pack, {asset}, seeds, {0, 0, 1, LEAVEN_INSTANCES_COAT_FACES});
  const char* flaw = instances ? flaw_in(*instances.get()) : nullptr;
  insist(flaw == nullptr, flaw);
}

// Whatever its numbers, a crowd stays finite and takes back its own snapshot.
void step_crowd(const Pack& pack, uint32_t asset, bool from_compiler) {
  Context context({.max_memory = 1 << 20, .max_work = 20'000'000, .max_steps = 100'000, .simd = LEAVEN_SIMD_NONE});
  leaven_error error;
  Crowd crowd(context, pack, {asset, 1}, &error);
  insist(!from_compiler || error.status != LEAVEN_BAD_BYTECODE, error.message);
  if (!crowd) return;
  crowd.step(3);
  for (uint32_t trigger = 0; trigger < crowd.state().trigger_count; ++trigger) crowd.fire(trigger);
  crowd.move_target(0, -1e6F, 1e6F);
  crowd.step(3);
  const leaven_crowd_state& state = crowd.state();
  for (size_t i = 0; i < state.member_count; ++i) {
    insist(std::isfinite(state.positions[2 * i] + state.positions[2 * i + 1] + state.headings[i] + state.speeds[i]),
           "a member's motion is finite");
    insist(crowd.body(static_cast<uint32_t>(i)).group < state.group_count, "a member has a group");
  }
  std::vector<uint8_t> snapshot(crowd.snapshot_size());
  insist(crowd.snapshot(snapshot, &error) == LEAVEN_OK && crowd.restore(snapshot, &error) == LEAVEN_OK, error.message);
}

// On one lane, where UBSan sees every conversion.
void expand_all(const Pack& pack, bool from_compiler) {
  Context context({.max_memory = 16 << 20, .max_work = 20'000'000, .max_steps = 60'000, .simd = LEAVEN_SIMD_NONE});
  for (uint32_t asset = 0; asset < std::min(pack.asset_count(), kMostAssets); ++asset) {
    uint8_t pixels[5 * 3 * 4];
    std::vector<leaven_target> targets;
    for (uint32_t i = 0; i < pack.asset(asset).output_count; ++i) targets.push_back({i, LEAVEN_FORMAT_RGBA8, pixels});
    leaven_error error;
    leaven_value exports[kMaxExports];
    const uint32_t animation = std::max(pack.asset(asset).animation_count, 1U) - 1;
    const uint32_t frame = pack.animation(asset, animation).frame_count / 2;
    const auto target_count = static_cast<uint32_t>(targets.size());
    context.expand(pack, {asset, 1, 5, 3, targets.data(), target_count, nullptr, 0, animation, frame, 0, exports},
                   &error);
    insist(!from_compiler || error.status != LEAVEN_BAD_BYTECODE, error.message);
    insist((error.status == LEAVEN_OK) == (error.message[0] == 0), "an error has a message, and success has none");
    float value[4];
    leaven_param_default(context.get(), pack.get(), asset, 0, 1, value, nullptr);
    if (pack.asset(asset).kind == LEAVEN_ASSET_MESH) make_buffers(pack, asset, animation);
    if (pack.asset(asset).kind == LEAVEN_ASSET_CROWD) step_crowd(pack, asset, from_compiler);
  }
}

}  // namespace

void insist(bool promise, const char* detail) {
  if (promise) return;
  std::fprintf(stderr, "a promise is broken: %s\n", detail);
  std::abort();
}

bool try_pack(std::span<const uint8_t> file) {
  std::vector<uint8_t> bytes(file.begin(), file.end());
  if (bytes.size() >= kHeaderBytes) {
    const uint32_t checksum = checksum_of(read_header({bytes.data(), bytes.data() + bytes.size()}));
    for (size_t i = 0; i < sizeof checksum; ++i)
      bytes[kHeaderBytes - sizeof checksum + i] = static_cast<uint8_t>(checksum >> (8 * i));
  }
  leaven_error error;
  const Pack pack(bytes, &error);
  insist(static_cast<bool>(pack) == (error.message[0] == 0), "there is a pack or a message, and not both");
  for (uint32_t asset = 0; pack && asset < pack.asset_count(); ++asset) list_names(pack, asset);
  return static_cast<bool>(pack);
}

bool try_payload(std::span<const uint8_t> payload) {
  const Pack pack(compiler::make_pack({payload.begin(), payload.end()}, compiler::Compression::Plain));
  if (!pack) return false;
  compiler::disassemble(pack.get()->program, nullptr);
  expand_all(pack, false);
  return true;
}

bool try_recipe(std::span<const uint8_t> text) {
  const auto read = [&](const std::filesystem::path& path) {
    if (path != "fuzz.recipe") throw Failure("there are no other files");
    return std::string(text.begin(), text.end());
  };
  const compiler::Compilation compilation({"fuzz.recipe"}, read);
  const std::string report = compilation.diagnostics().render();
  insist(compilation.ok() || !report.empty(), "a refusal has a message");
  if (!compilation.ok()) return false;
  leaven_error error;
  const Pack pack(compilation.pack(), &error);
  insist(static_cast<bool>(pack), error.message);
  compiler::disassemble(pack.get()->program, &compilation);
  expand_all(pack, true);
  return true;
}

}  // namespace leaven::fuzz
