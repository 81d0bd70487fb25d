// Gives each member of a group its own variant of the group's look, as a mesh of a .glb.
#include "formats/files/glb_props.hpp"
#include "formats/files/mesh_files.hpp"
#include "formats/files/png_writer.hpp"
#include "tools/cli/crowd/glb.hpp"
#include "tools/cli/progress.hpp"

#include <numbers>

namespace leaven::cli {
namespace {

constexpr uint32_t kLooksAtOnce = 64;

// The members of a file share so many texels, within these limits for a side.
constexpr uint64_t kTexelsOfLooks = 1 << 25;
constexpr uint32_t kLargestLookMap = 512;
constexpr uint32_t kSmallestLookMap = 32;

// Likewise for morph targets. A gait needs at least two.
constexpr uint32_t kTargetsOfLooks = 4096;
constexpr uint32_t kMostGaitTargets = 12;

class LookMaker {
 public:
  LookMaker(GlbDocument& glb, Expander& expander, const leaven_group& group, uint32_t members_in_all)
      : glb_(glb), expander_(expander), group_(group), look_(expander.pack().asset(group.look)) {
    while (side_ > kSmallestLookMap && uint64_t{side_} * side_ * members_in_all > kTexelsOfLooks) side_ /= 2;
    targets_ = std::min(kTargetsOfLooks / std::max(members_in_all, 1U) / 2 * 2, kMostGaitTargets);
    if (targets_ > 0) gait_ = gait_animation(expander.pack(), group.look);
  }

  // What one batch adds foretells the rest, but for the first, which also brings all that they share.
  std::vector<MemberMesh> run(const RoomCheck& require_room) {
    leaven_error error;
    Population population(expander_.context(), expander_.pack(), {group_.look, group_.look_seed}, &error);
    if (!population) throw Failure(error.message);
    Progress progress(group_.member_count);
    while (meshes_.size() < group_.member_count) {
      std::vector<uint64_t> seeds(std::min<size_t>(kLooksAtOnce, group_.member_count - meshes_.size()));
      if (const size_t found = population.next(seeds, &error).size(); found < seeds.size()) refuse(error, seeds[found]);
      const GlbDocument::Cost before = glb_.cost();
      look_.kind == LEAVEN_ASSET_MESH ? add_figures(seeds) : add_sprites(seeds);
      const auto left = static_cast<double>(group_.member_count - meshes_.size());
      const double batches = meshes_.size() > kLooksAtOnce ? left / kLooksAtOnce : 0;
      require_room({batches * (glb_.cost().file - before.file), batches * (glb_.cost().memory - before.memory)});
      for (size_t i = 0; i < seeds.size(); ++i) progress.advance();
    }
    return std::move(meshes_);
  }

 private:
  [[noreturn]] void refuse(const leaven_error& error, uint64_t seed) const {
    throw Reported(expander_.input().describe(error, {group_.look, look_.name}, {seed}));
  }

  void add_figures(const std::vector<uint64_t>& seeds) {
    struct Made {
      std::optional<MeshBuffers> mesh;
      std::vector<std::vector<uint8_t>> maps;
      leaven_error error;
    };
    std::vector<Made> all(seeds.size());
    const leaven_mesh_options options = {side_, LEAVEN_MESH_FLATTEN, gait_ ? &*gait_ : nullptr, gait_ ? 1U : 0};
    expander_.in_parallel(seeds.size(), [&](size_t i) {
      Expander own(expander_.input(), expander_.arguments(), 1);
      const MeshBuffers& mesh =
          all[i].mesh.emplace(own.context(), own.pack(), leaven_request{group_.look, seeds[i]}, options, &all[i].error);
      if (!mesh) return;
      for (const leaven_map& map : mesh.maps()) all[i].maps.push_back(encode_map(map));
    });
    for (size_t i = 0; i < seeds.size(); ++i) {
      if (!*all[i].mesh) refuse(all[i].error, seeds[i]);
      meshes_.push_back(figure_of(*all[i].mesh->get(), all[i].maps));
    }
  }

  MemberMesh figure_of(const leaven_mesh& mesh, std::span<const std::vector<uint8_t>> maps) {
    if (mesh.part_count == 0 || mesh.poses[0].shape == LEAVEN_NO_INDEX) return {};
    Gait gait;
    if (gait_) gait = gait_of(mesh, expander_.pack().animation(group_.look, *gait_), targets_, group_.scale);
    gait.phase = std::fmod(static_cast<double>(meshes_.size()) * std::numbers::phi, 1);  // nobody marches in step
    const leaven_shape& rest = mesh.shapes[gait.shapes.empty() ? mesh.poses[0].shape : gait.rest];
    return {add_figure(glb_, mesh, rest, maps, gait.shapes), gait};
  }

  // They share an atlas, and so a material.
  void add_sprites(const std::vector<uint64_t>& seeds) {
    leaven_atlas_item item = {.asset = group_.look, .animation_count = 1, .frame_count = 1, .direction_count = 1};
    (look_.width >= look_.height ? item.width : item.height) = std::min(std::max(look_.width, look_.height), side_);
    std::vector<leaven_atlas_item> items(seeds.size(), item);
    for (size_t i = 0; i < seeds.size(); ++i) items[i].seed = seeds[i];
    leaven_error error;
    uint32_t failed = 0;
    const Atlas atlas(expander_.context(), expander_.pack(), items, {.padding = 4}, &error, &failed);
    if (!atlas) refuse(error, failed < seeds.size() ? seeds[failed] : group_.look_seed);
    std::vector<uint32_t> textures;
    for (uint32_t index = 0; index < atlas.page_count(); ++index) {
      const leaven_page page = atlas.page(index);
      const Picture picture(page.width, page.height, 4, 8);
      std::copy_n(page.pixels, picture.size(), picture.pixels.get());
      textures.push_back(glb_.add_texture(encode_png(picture), {.crisp = look_.crisp != 0}));
    }
    for (const leaven_frame& frame : atlas.frames()) {
      Decal decal = decal_of(frame, atlas.page(frame.page), turn_of(atlas.exports(frame.item)));
      decal.texture = textures[frame.page];
      meshes_.push_back({add_decal(glb_, decal)});
    }
  }

  // A sprite faces right unless it exports a `heading`. Under --turn that side must lie toward +z. In radians.
  [[nodiscard]] double turn_of(const leaven_value* exports) const {
    if (!expander_.arguments().motion.turn) return 0;
    const uint32_t index = expander_.pack().find_export(group_.look, "heading");
    const bool told =
        index != LEAVEN_NO_INDEX && expander_.pack().exported(group_.look, index).kind == LEAVEN_EXPORT_NUMBER;
    return std::numbers::pi / 2 - (told ? std::clamp(exports[index].value[0], -1e6F, 1e6F) : 0);
  }

  [[nodiscard]] Decal decal_of(const leaven_frame& frame, const leaven_page& page, double turn) const {
    const auto share = [](uint32_t part, uint32_t whole) {
      return static_cast<float>(part) / static_cast<float>(whole);
    };
    const auto corner = [&](uint32_t across, uint32_t down) {
      const float x = share(frame.offset_x + across, frame.source_width) - frame.anchor_x;
      const float y =
          (share(frame.offset_y + down, frame.source_height) - frame.anchor_y) * share(look_.height, look_.width);
      return GroundPoint{static_cast<float>(x * std::cos(turn) - y * std::sin(turn)),
                         static_cast<float>(x * std::sin(turn) + y * std::cos(turn))};
    };
    // Sprites that overlap in one plane flicker, so each lies at one of many heights.
    const float height = 0.02F + 0.04F * share(meshes_.size() % kLooksAtOnce, kLooksAtOnce);
    return {{corner(0, 0), corner(0, frame.height), corner(frame.width, frame.height), corner(frame.width, 0)},
            height,
            {share(frame.x, page.width), share(frame.y, page.height), share(frame.x + frame.width, page.width),
             share(frame.y + frame.height, page.height)},
            0,
            true};
  }

  GlbDocument& glb_;
  Expander& expander_;
  const leaven_group& group_;
  leaven_asset_info look_;
  uint32_t side_ = kLargestLookMap;
  uint32_t targets_ = 0;
  std::optional<uint32_t> gait_;
  std::vector<MemberMesh> meshes_;
};

}  // namespace

std::vector<MemberMesh> add_looks(GlbDocument& glb, Expander& expander, const leaven_group& group,
                                  uint32_t members_in_all, const RoomCheck& require_room) {
  return LookMaker(glb, expander, group, members_in_all).run(require_room);
}

}  // namespace leaven::cli
