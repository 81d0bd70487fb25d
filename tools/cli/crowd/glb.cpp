// The nodes of a crowd's .glb, their names, and whether there is room for them.
#include "tools/cli/crowd/glb.hpp"

#include "formats/files/glb_props.hpp"
#include "formats/files/png_writer.hpp"

#include <fmt/core.h>

namespace leaven::cli {
namespace {

// Up to here a float holds several times within each step, which a jump needs. Blender's frames end soon after.
constexpr uint64_t kLastGlbFrame = 1'000'000;

// Namesakes become `pack`, `pack (2)` and so on.
class NodeNames {
 public:
  std::string claim(const std::string& wish) {
    const std::string text = as_gltf_text(wish);
    std::string name = text;
    while (!taken_.emplace(name, 1).second) name = fmt::format("{} ({})", text, ++taken_[text]);
    return name;
  }

 private:
  std::map<std::string, uint32_t> taken_;  // with the number of its latest namesake
};

class MotionGlbWriter {
 public:
  MotionGlbWriter(Playback& playback, Expander& expander)
      : playback_(playback), expander_(expander), motion_(expander.arguments().motion) {
    for (const leaven_group& group : playback.groups()) member_count_ += group.member_count;
  }

  void run(StagedFile& file) {
    if (playback_.first_frame() + (playback_.frame_count() - 1) * playback_.every() > kLastGlbFrame)
      throw Failure("a .glb cannot time frames past 1000000; write a .snapshot there, and --start from it");
    require_room({});
    std::vector<std::vector<MemberMesh>> looks;
    for (const leaven_group& group : playback_.groups()) {
      looks.emplace_back();
      if (motion_.meshes && group.look != LEAVEN_NO_INDEX)
        looks.back() = add_looks(glb_, expander_, group, member_count_,
                                 [this](GlbDocument::Cost coming) { require_room(coming); });
      for (const MemberMesh& mesh : looks.back()) {
        targets_ += mesh.gait.shapes.size();
        walkers_ += mesh.gait.shapes.empty() ? 0 : 1;
      }
    }
    require_room({});
    journeys_ = record_journeys(playback_, motion_, [this] {
      ++jumps_;
      require_room({});
    });
    if (member_count_ > 0) glb_.begin_animation({playback_.job().name.c_str(), 0, state().rate, LEAVEN_LOOP_ONCE});
    for (size_t i = 0; i < looks.size(); ++i) add_group(playback_.groups()[i], looks[i]);
    if (motion_.meshes) add_scenery();
    glb_.write([&](std::span<const uint8_t> piece) { file.append(piece); });
  }

 private:
  [[nodiscard]] const leaven_crowd_state& state() const { return playback_.crowd().state(); }

  // Until the members go in. Each then frees its journey, so keys count once, and one track's thrice more.
  [[nodiscard]] GlbDocument::Cost cost_of_motion() const {
    const double members = member_count_;
    const double channel = sizeof(float) * static_cast<double>(playback_.frame_count());
    const double track = channel * (motion_.turn ? 3 + 4 : 3);
    const double jumping = 32 * static_cast<double>(jumps_) + channel * std::min<double>(members, jumps_);
    const double keys = members * track + channel * (1 + static_cast<double>(targets_)) + jumping;
    const double speeds = motion_.meshes ? members * channel : 0;
    const double entries = members * (motion_.turn ? 9 : 5) + 4.0 * walkers_;
    return {keys + entries * GlbDocument::kEntry.file,
            keys + speeds + 3 * track + entries * GlbDocument::kEntry.memory};
  }

  void require_room(GlbDocument::Cost coming) const {
    const double file = glb_.cost().file + cost_of_motion().file + coming.file;
    const double memory = glb_.cost().memory + cost_of_motion().memory + coming.memory;
    const char* remedy = motion_.meshes ? "write less with --to, --every or --group, or leave out --meshes"
                                        : "write less with --to, --every or --group";
    if (file > GlbDocument::kMostBytes) {
      throw Failure(fmt::format("the .glb of `{}` would take about {:.1f} GiB, and the format holds at most 4; {}",
                                playback_.job().name, file / (1 << 30), remedy));
    }
    const uint64_t budget = expander_.arguments().max_memory_mib;
    if (memory > static_cast<double>(budget << 20)) {
      throw Failure(
          fmt::format("the .glb of `{}` needs about {:.0f} MiB, which is over the memory budget of {} MiB; "
                      "raise --max-memory, or {}",
                      playback_.job().name, std::ceil(memory / (1 << 20)), budget, remedy));
    }
  }

  Rig::Node node_named(const std::string& name, double size) {
    Rig::Node node = {names_.claim(name)};
    node.rest[Rig::kScale].assign(3, static_cast<float>(size));
    return node;
  }

  // Metres to a unit of the member's mesh.
  [[nodiscard]] double size_of(const leaven_group& group, const leaven_body& body) const {
    if (group.look == LEAVEN_NO_INDEX) return body.diameter;
    if (expander_.pack().asset(group.look).kind == LEAVEN_ASSET_MESH) return group.scale;
    return group.span > 0 ? group.span : 2 * body.diameter;
  }

  uint32_t dart_in(const Rgba8& color) {
    if (!darts_.contains(color)) darts_[color] = add_dart(glb_, color);
    return darts_[color];
  }

  void add_group(const leaven_group& group, const std::vector<MemberMesh>& looks) {
    const uint32_t parent = motion_.parent ? glb_.add_node(node_named(playback_.label(group), 1), {}) : LEAVEN_NO_INDEX;
    for (uint32_t index = 0; index < group.member_count; ++index) {
      const Journey journey = std::move(journeys_.members[members_added_++]);
      std::string name = playback_.label(group, index);
      if (journey.body.name == nullptr) name.insert(0, playback_.label(group) + '.');
      Rig::Node node = node_named(name, motion_.meshes ? size_of(group, journey.body) * motion_.scale : 1);
      node.parent = parent;
      MemberMesh mesh;
      if (motion_.meshes) mesh = looks.empty() ? MemberMesh{dart_in(std::to_array(journey.body.color))} : looks[index];
      add_moving_node(std::move(node), mesh, journey);
      diameters_ += journey.body.diameter;
    }
  }

  // At rest it is as in the first frame.
  void add_moving_node(Rig::Node node, const MemberMesh& mesh, const Journey& journey) {
    std::vector<Rig::Track> tracks;
    tracks.push_back(translation_track(journey, motion_.scale));
    if (motion_.turn) tracks.push_back(rotation_track(journey, journeys_.times));
    for (const Rig::Track& track : tracks)
      std::copy_n(track.values.begin(), node.rest[track.path].size(), node.rest[track.path].begin());
    if (!mesh.gait.shapes.empty()) tracks.push_back(gait_track(mesh.gait, journey.speeds, journeys_.times));
    const uint32_t index = glb_.add_node(node, mesh.index);
    for (Rig::Track& track : tracks) {
      track.node = index;
      glb_.add_track(track);
    }
  }

  uint32_t add_ground() {
    Job job = playback_.job();
    job.outputs = {expander_.pack().find_output(job.asset, "color")};
    Picture picture = std::move(expander_.expand(job, playback_.seed(), {Layout{}})[0]);
    drop_opaque_alpha(picture);
    const float width = state().width;
    const float depth = state().height;
    return add_decal(glb_, {.corners = {{{0, 0}, {0, depth}, {width, depth}, {width, 0}}},
                            .texture = glb_.add_texture(encode_png(picture), {}),
                            .blends = picture.channels == 4});
  }

  // An obstacle has no height of its own. At twice the width of a member, a wall comes up to a person's waist.
  void add_scenery() {
    glb_.add_node(node_named("ground", motion_.scale), add_ground());
    const double height = member_count_ == 0 ? 1 : 2 * diameters_ / member_count_;
    for (uint32_t i = 0; i < state().obstacle_count; ++i) {
      if (state().obstacles[i].color[3] == 0) continue;
      const double stagger = 1 - 0.002 * (i % 16);  // tops that overlap in one plane flicker
      glb_.add_node(node_named(fmt::format("obstacle.{}", i), motion_.scale),
                    add_obstacle(glb_, state().obstacles[i], static_cast<float>(height * stagger)));
    }
  }

  Playback& playback_;
  Expander& expander_;
  const MotionArguments& motion_;
  GlbDocument glb_;
  NodeNames names_;
  Journeys journeys_;
  std::map<Rgba8, uint32_t> darts_;
  uint32_t member_count_ = 0;
  uint32_t members_added_ = 0;
  uint32_t walkers_ = 0;  // members with a gait
  uint64_t targets_ = 0;  // of all their gaits
  uint64_t jumps_ = 0;
  double diameters_ = 0;  // of the members so far
};

}  // namespace

void write_motion_glb(Playback& playback, Expander& expander, const Arguments& /*arguments*/, StagedFile& file) {
  MotionGlbWriter(playback, expander).run(file);
}

}  // namespace leaven::cli
