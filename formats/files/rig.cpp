// Each part becomes a joint that turns and moves but never scales, so no parent is singular. Size, fading and absence
// all go into the scale of a leaf beneath it. The two are one node where that shows the same.
#include "formats/files/rig.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

namespace leaven {
namespace {

using Triple = std::array<double, 3>;

double dot_of(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// It may mirror.
struct Rigid {
  std::array<Triple, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Triple origin = {};

  bool operator==(const Rigid&) const = default;
  [[nodiscard]] Triple turn(const Triple& by, Triple from = {}) const {
    for (int i = 0; i < 9; ++i) from[i % 3] += axes[i / 3][i % 3] * by[i / 3];
    return from;
  }
  [[nodiscard]] Triple turn_back(const Triple& of) const {
    return {dot_of(axes[0], of), dot_of(axes[1], of), dot_of(axes[2], of)};
  }
  [[nodiscard]] Rigid operator*(const Rigid& first) const {
    return {{turn(first.axes[0]), turn(first.axes[1]), turn(first.axes[2])}, turn(first.origin, origin)};
  }
  [[nodiscard]] bool mirrors() const {
    const auto& [x, y, z] = axes;
    return dot_of({x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0]}, z) < 0;
  }
};

Triple column_of(const leaven_pose& pose, int column) {
  return {pose.transform[4 * column], pose.transform[4 * column + 1], pose.transform[4 * column + 2]};
}

double length_of(const leaven_pose& pose, int column) {
  return std::sqrt(dot_of(column_of(pose, column), column_of(pose, column)));
}

// Of what is left once x is mirrored back. Any row gives it, and the one with the largest diagonal keeps most digits.
std::vector<float> quaternion_of(Rigid rigid) {
  if (rigid.mirrors()) rigid.axes[0] = {-rigid.axes[0][0], -rigid.axes[0][1], -rigid.axes[0][2]};
  const auto& [x, y, z] = rigid.axes;
  const double rows[4][4] = {{1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
                             {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
                             {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
                             {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}};
  int best = 3;
  for (int i = 0; i < 3; ++i) best = rows[i][i] > rows[best][best] ? i : best;
  double squares = 0;
  for (const double each : rows[best]) squares += each * each;
  std::vector<float> unit;
  for (const double each : rows[best]) unit.push_back(static_cast<float>(each / std::sqrt(squares)));
  return unit;
}

// A node in one frame.
struct Stance {
  Rigid rigid;
  double size = 1;
  uint32_t target = 0;  // among the node's shapes
  bool shown = true;    // a change in this is a jump
};

std::vector<float> value_of(const Stance& stance, Rig::Path path, size_t shapes) {
  const Triple& origin = stance.rigid.origin;
  const auto size = static_cast<float>(stance.size);
  if (path == Rig::kTranslation) return {origin.begin(), origin.end()};
  if (path == Rig::kRotation) return quaternion_of(stance.rigid);
  if (path == Rig::kScale) return {stance.rigid.mirrors() && size > 0 ? -size : size, size, size};
  std::vector<float> weights(std::max<size_t>(shapes, 1) - 1);
  if (stance.target > 0) weights[stance.target - 1] = 1;
  return weights;
}

// Poses come from floats that have been multiplied together, so what stands still trembles in its last digits.
bool alike(const std::vector<float>& a, const std::vector<float>& b) {
  return std::equal(a.begin(), a.end(), b.begin(),
                    [](float x, float y) { return std::abs(x - y) <= 2e-6F * std::max(1.0F, std::abs(x)); });
}

struct Key {
  float time;
  std::vector<float> value;
  bool jumps;  // from the key before
};

// Keeps the first and last keys, which give the clip its length.
Rig::Track track_of(uint32_t node, Rig::Path path, const std::vector<Key>& keys) {
  Rig::Track track = {node, path, true};
  for (size_t i = 1; i < keys.size(); ++i)
    track.stepped = track.stepped && (keys[i].jumps || alike(keys[i].value, keys[i - 1].value));
  std::vector<Key> eased;
  for (const Key& key : keys) {
    if (key.jumps && !track.stepped) {
      const Key before = eased.back();
      eased.push_back({before.time + (key.time - before.time) * 0.99F, before.value});
    }
    eased.push_back(key);
  }
  for (size_t i = 0, kept = 0; i < eased.size(); ++i) {
    const bool idle = i > 0 && i + 1 < eased.size() && alike(eased[i].value, eased[kept].value) &&
                      (track.stepped || alike(eased[i + 1].value, eased[kept].value));
    if (idle) continue;
    kept = i;
    track.times.push_back(eased[i].time);
    track.values.insert(track.values.end(), eased[i].value.begin(), eased[i].value.end());
  }
  return track;
}

class Rigger {
 public:
  Rigger(const leaven_mesh& mesh, std::span<const leaven_animation_info> animations)
      : mesh_(mesh),
        animations_(animations),
        frames_{mesh.poses},
        worlds_(mesh.part_count),
        children_(mesh.part_count) {
    for (const leaven_clip& clip : std::span(mesh.clips, mesh.clip_count)) {
      starts_.push_back(frames_.size());
      for (size_t frame = 0; frame < clip.frame_count; ++frame) frames_.push_back(clip.poses + frame * mesh.part_count);
    }
    starts_.push_back(frames_.size());
    for (const leaven_part& part : std::span(mesh.parts, mesh.part_count)) {
      if (part.parent != LEAVEN_NO_INDEX) ++children_[part.parent];
    }
  }

  Rig run() {
    rig_.nodes.emplace_back();
    rig_.clips.resize(mesh_.clip_count);
    for (uint32_t part = 0; part < mesh_.part_count; ++part) add_part(part);
    for (size_t clip = 0; clip < rig_.clips.size(); ++clip) {
      if (!rig_.clips[clip].empty()) continue;
      const std::vector<Stance> still(frames_.size());
      rig_.clips[clip].push_back(
          track_of(0, Rig::kTranslation, keys_of(clip, still, Rig::kTranslation, rig_.nodes[0])));
    }
    return std::move(rig_);
  }

 private:
  // What is unknown in a frame stays as it last was in that clip, or as it will first be, or else as at rest.
  template <class T>
  [[nodiscard]] std::vector<T> filled(const std::vector<std::optional<T>>& known, const T& otherwise) const {
    std::vector<T> all(known.size(), known[0].value_or(otherwise));
    for (size_t clip = 0; clip + 1 < starts_.size(); ++clip) {
      const auto end = known.begin() + starts_[clip + 1];
      const auto first =
          std::find_if(known.begin() + starts_[clip], end, [](const auto& each) { return each.has_value(); });
      for (size_t frame = starts_[clip]; frame < starts_[clip + 1] && first != end; ++frame)
        all[frame] = known[frame].value_or(frame == starts_[clip] ? **first : all[frame - 1]);
    }
    return all;
  }

  std::vector<Stance> joint_of(uint32_t part) {
    const uint32_t parent = mesh_.parts[part].parent;
    const auto above = [&](size_t frame) { return parent == LEAVEN_NO_INDEX ? Rigid{} : worlds_[parent][frame]; };
    std::vector<std::optional<std::array<Triple, 3>>> axes(frames_.size());
    std::vector<std::optional<Triple>> origins(frames_.size());
    for (size_t frame = 0; frame < frames_.size(); ++frame) {
      const leaven_pose& pose = frames_[frame][part];
      if (pose.present == 0) continue;
      const Rigid from = above(frame);
      const Triple at = column_of(pose, 3);
      origins[frame] = from.turn_back({at[0] - from.origin[0], at[1] - from.origin[1], at[2] - from.origin[2]});
      if (std::min({length_of(pose, 0), length_of(pose, 1), length_of(pose, 2)}) < 1e-20) continue;
      std::array<Triple, 3>& own = axes[frame].emplace();
      for (int i = 0; i < 3; ++i) {
        own[i] = from.turn_back(column_of(pose, i));
        for (double& each : own[i]) each /= length_of(pose, i);
      }
    }
    const auto all_axes = filled(axes, Rigid{}.axes);
    const auto all_origins = filled(origins, Triple{});
    std::vector<Stance> joint;
    for (size_t frame = 0; frame < frames_.size(); ++frame) {
      joint.push_back({{all_axes[frame], all_origins[frame]}});
      if (children_[part] > 0) worlds_[part].push_back(above(frame) * joint.back().rigid);
    }
    return joint;
  }

  [[nodiscard]] Triple middle_of(uint32_t shape) const {
    Triple sum = {};
    const uint32_t count = mesh_.shapes[shape].vertex_count;
    for (const leaven_vertex& vertex : std::span(mesh_.shapes[shape].vertices, count)) {
      for (int i = 0; i < 3; ++i) sum[i] += double{vertex.position[i]} / count;
    }
    return sum;
  }

  // One for each set of the part's shapes that can morph into each other. A leaf is as opaque as it ever gets.
  // three.js turns a normal map over under a mirroring node, so such a leaf mirrors back and shows a flipped copy.
  [[nodiscard]] std::map<uint32_t, Rig::Node> leaves_of(uint32_t part) const {
    std::map<uint32_t, Rig::Node> leaves;
    for (const leaven_pose* poses : frames_) {
      const leaven_pose& pose = poses[part];
      if (pose.shape == LEAVEN_NO_INDEX || pose.opacity <= 0) continue;
      Rig::Node& leaf = leaves[mesh_.shapes[pose.shape].base];
      if (leaf.shapes.empty())
        leaf.flipped = mesh_.shapes[pose.shape].tangents != nullptr &&
                       Rigid{{column_of(pose, 0), column_of(pose, 1), column_of(pose, 2)}}.mirrors();
      leaf.opacity = leaf.shapes.empty() ? pose.opacity : std::max(leaf.opacity, pose.opacity);
      if (std::count(leaf.shapes.begin(), leaf.shapes.end(), pose.shape) == 0) leaf.shapes.push_back(pose.shape);
    }
    return leaves;
  }

  // It fades by shrinking to its middle.
  [[nodiscard]] std::vector<Stance> stances_of(uint32_t part, const Rig::Node& leaf) const {
    const Triple middle = middle_of(leaf.shapes[0]);
    std::vector<std::optional<Stance>> known(frames_.size());
    for (size_t frame = 0; frame < frames_.size(); ++frame) {
      const leaven_pose& pose = frames_[frame][part];
      const auto target = std::find(leaf.shapes.begin(), leaf.shapes.end(), pose.shape);
      if (target == leaf.shapes.end()) continue;
      const double whole = std::abs(length_of(pose, 0) - 1) < 1e-5 ? 1 : length_of(pose, 0);
      Stance& stance = known[frame].emplace();
      stance.size = whole * pose.opacity / leaf.opacity;
      stance.target = static_cast<uint32_t>(target - leaf.shapes.begin());
      for (int i = 0; i < 3; ++i) stance.rigid.origin[i] = middle[i] * (whole - stance.size);
    }
    std::vector<Stance> stances = filled(known, Stance{});
    for (size_t frame = 0; frame < frames_.size(); ++frame) {
      stances[frame].shown = known[frame].has_value();
      if (!stances[frame].shown) stances[frame].size = 0;
      if (leaf.flipped) stances[frame].rigid.axes[0][0] = -1;
    }
    return stances;
  }

  void add_part(uint32_t part) {
    const leaven_part& own = mesh_.parts[part];
    const uint32_t above = own.parent == LEAVEN_NO_INDEX ? 0 : joints_[own.parent];
    const std::vector<Stance> joint = joint_of(part);
    const std::map<uint32_t, Rig::Node> leaves = leaves_of(part);
    joints_.push_back(static_cast<uint32_t>(rig_.nodes.size()));
    if (leaves.size() == 1) {
      std::vector<Stance> both = stances_of(part, leaves.begin()->second);
      const auto plain = [](const Stance& each) { return each.size == 1 && each.rigid == Rigid{}; };
      if (children_[part] == 0 || std::all_of(both.begin(), both.end(), plain)) {
        for (size_t frame = 0; frame < both.size(); ++frame) both[frame].rigid = joint[frame].rigid * both[frame].rigid;
        return add_node(leaves.begin()->second, own.name, above, both);
      }
    }
    add_node({}, own.name, above, joint);
    for (const auto& leaf : leaves) add_node(leaf.second, "", joints_.back(), stances_of(part, leaf.second));
  }

  // A loop ends on its first frame again, and a ping-pong goes there and back.
  [[nodiscard]] std::vector<Key> keys_of(size_t clip, const std::vector<Stance>& stances, Rig::Path path,
                                         const Rig::Node& node) const {
    const leaven_animation_info& info = animations_[clip];
    const size_t count = mesh_.clips[clip].frame_count;
    const size_t steps =
        info.loop == LEAVEN_LOOP_REPEAT ? count : (info.loop == LEAVEN_LOOP_ONCE ? count - 1 : 2 * count - 2);
    std::vector<Key> keys;
    const Stance* before = nullptr;
    for (size_t step = 0; step <= steps; ++step) {
      const Stance& stance = stances[starts_[clip] + (step < count ? step : steps - step)];
      const bool jumps = path == Rig::kScale && before != nullptr &&
                         (before->shown != stance.shown || before->rigid.mirrors() != stance.rigid.mirrors());
      Key key = {static_cast<float>(static_cast<double>(step) / info.rate), value_of(stance, path, node.shapes.size()),
                 jumps};
      const std::vector<float>& last = keys.empty() ? node.rest[path] : keys.back().value;
      float agreement = 0;
      for (size_t i = 0; i < 4 && path == Rig::kRotation; ++i) agreement += last[i] * key.value[i];
      for (float& each : key.value) each = agreement < 0 ? -each : each;
      keys.push_back(std::move(key));
      before = &stance;
    }
    return keys;
  }

  // What any clip changes, every clip sets, since some engines leave a node as the last clip did. Nothing hangs on a
  // hidden node, so only its scale matters.
  void add_tracks(const Rig::Node& node, Rig::Path path, const std::vector<Stance>& stances) {
    std::vector<std::vector<Key>> clips;
    bool moves = false;
    for (size_t clip = 0; clip < rig_.clips.size(); ++clip) {
      const bool hidden = std::none_of(stances.begin() + starts_[clip], stances.begin() + starts_[clip + 1],
                                       [](const Stance& each) { return each.shown; });
      clips.push_back(hidden && path != Rig::kScale ? std::vector<Key>{} : keys_of(clip, stances, path, node));
      for (const Key& key : clips.back()) moves = moves || !alike(key.value, node.rest[path]);
    }
    for (size_t clip = 0; clip < clips.size() && moves; ++clip) {
      if (!clips[clip].empty())
        rig_.clips[clip].push_back(track_of(static_cast<uint32_t>(rig_.nodes.size()), path, clips[clip]));
    }
  }

  void add_node(Rig::Node node, const char* name, uint32_t parent, const std::vector<Stance>& stances) {
    node.name = name;
    node.parent = parent;
    for (const Rig::Path path : {Rig::kTranslation, Rig::kRotation, Rig::kScale, Rig::kWeights}) {
      const std::vector<float> rest = value_of(stances[0], path, node.shapes.size());
      if (path == Rig::kWeights || path == Rig::kScale || !alike(rest, node.rest[path])) node.rest[path] = rest;
      add_tracks(node, path, stances);
    }
    rig_.nodes.push_back(std::move(node));
  }

  const leaven_mesh& mesh_;
  std::span<const leaven_animation_info> animations_;
  std::vector<const leaven_pose*> frames_;  // the one at rest, then those of every clip
  std::vector<size_t> starts_;              // of each clip, and then the end of the last
  std::vector<std::vector<Rigid>> worlds_;  // of each part that has children, in each frame
  std::vector<uint32_t> children_;
  std::vector<uint32_t> joints_;
  Rig rig_;
};

}  // namespace

Rig rig_of(const leaven_mesh& mesh, std::span<const leaven_animation_info> animations) {
  return Rigger(mesh, animations).run();
}

}  // namespace leaven
