#include "tools/cli/crowd/gait.hpp"

#include <algorithm>
#include <cmath>

namespace leaven::cli {
namespace {

constexpr double kFullSwingAt = 0.3;      // of the speed that the animation shows
constexpr double kSwingSeconds = 0.15;    // in which the swing follows the speed
constexpr double kFastestCadence = 2;     // times the recipe's
constexpr double kMostCycleInKey = 0.25;  // with keys farther apart, legs would seem to twitch or run backward

// Flattened shapes name no common base, so they are compared.
bool can_morph(const leaven_mesh& mesh, uint32_t first, uint32_t second) {
  if (first == LEAVEN_NO_INDEX || second == LEAVEN_NO_INDEX) return false;
  const leaven_shape& from = mesh.shapes[first];
  const leaven_shape& to = mesh.shapes[second];
  const auto same_range = [](const leaven_range& a, const leaven_range& b) {
    return a.material == b.material && a.index_count == b.index_count;
  };
  return from.vertex_count == to.vertex_count &&
         std::equal(from.indices, from.indices + from.index_count, to.indices, to.indices + to.index_count) &&
         std::equal(from.ranges, from.ranges + from.range_count, to.ranges, to.ranges + to.range_count, same_range);
}

// From the shape `origin` to each of the cycle's.
std::vector<double> pose_distances(const leaven_mesh& mesh, const std::vector<uint32_t>& cycle, uint32_t origin) {
  const leaven_shape& from = mesh.shapes[origin];
  std::vector<double> distances;
  for (const uint32_t shape : cycle) {
    double squares = 0;
    for (size_t i = 0; i < size_t{3} * from.vertex_count; ++i) {
      const double way = mesh.shapes[shape].vertices[i / 3].position[i % 3] - from.vertices[i / 3].position[i % 3];
      squares += way * way;
    }
    distances.push_back(squares);
  }
  return distances;
}

// Its place in the cycle.
size_t farthest_pose(const leaven_mesh& mesh, const std::vector<uint32_t>& cycle, uint32_t origin) {
  const std::vector<double> distances = pose_distances(mesh, cycle, origin);
  return std::max_element(distances.begin(), distances.end()) - distances.begin();
}

// A quarter of a cycle after one end of a stride, the feet pass each other.
uint32_t middle_pose(const leaven_mesh& mesh, const std::vector<uint32_t>& cycle) {
  return cycle[(farthest_pose(mesh, cycle, cycle[0]) + (cycle.size() + 2) / 4) % cycle.size()];
}

// The farthest that a vertex swings from front to back.
double longest_swing(const leaven_mesh& mesh, const std::vector<uint32_t>& shapes) {
  double longest = 0;
  for (size_t i = 0; i < mesh.shapes[shapes[0]].vertex_count; ++i) {
    const auto depth = [&](uint32_t shape) { return mesh.shapes[shape].vertices[i].position[2]; };
    const auto [back, front] =
        std::minmax_element(shapes.begin(), shapes.end(), [&](uint32_t a, uint32_t b) { return depth(a) < depth(b); });
    longest = std::max<double>(longest, depth(*front) - depth(*back));
  }
  return longest;
}

}  // namespace

std::optional<uint32_t> gait_animation(const Pack& pack, uint32_t look) {
  for (const char* name : {"walk", "run", "fly", "swim"}) {
    const uint32_t index = pack.find_animation(look, name);
    if (index != LEAVEN_NO_INDEX && pack.animation(look, index).loop != LEAVEN_LOOP_ONCE) return index;
  }
  return {};
}

Gait gait_of(const leaven_mesh& mesh, const leaven_animation_info& animation, uint32_t most_shapes, double scale) {
  const size_t frames = mesh.clips[0].frame_count;
  const size_t steps = animation.loop == LEAVEN_LOOP_PING_PONG ? 2 * frames - 2 : frames;
  std::vector<uint32_t> cycle;
  for (size_t step = 0; step < steps; ++step) {
    cycle.push_back(mesh.clips[0].poses[step < frames ? step : steps - step].shape);
    if (!can_morph(mesh, cycle[0], cycle.back())) return {};
  }
  if (cycle.size() < 2) return {};
  Gait gait = {.cadence = double{animation.rate} / static_cast<double>(steps)};
  gait.rest = can_morph(mesh, mesh.poses[0].shape, cycle[0]) ? mesh.poses[0].shape : middle_pose(mesh, cycle);
  // Starting at the widest pose, even two shapes are the two ends of a stride.
  const size_t widest = farthest_pose(mesh, cycle, gait.rest);
  const size_t count = std::min<size_t>(steps, most_shapes);
  for (size_t i = 0; i < count; ++i) gait.shapes.push_back(cycle[(widest + i * steps / count) % steps]);
  // A foot is on the ground for half the cycle.
  const std::string_view name = animation.name;
  if (name == "walk" || name == "run") gait.stride = std::max(2 * longest_swing(mesh, cycle) * scale, 1e-9);
  return gait;
}

Rig::Track gait_track(const Gait& gait, const std::vector<float>& speeds, const std::vector<float>& times) {
  const size_t count = gait.shapes.size();
  Rig::Track track = {.path = Rig::kWeights, .times = times, .values = std::vector<float>(count * times.size())};
  double phase = gait.phase;
  double swing = 0;
  for (size_t key = 0; key < times.size(); ++key) {
    const double effort = gait.stride == 0 ? 1 : speeds[key] / (gait.stride * gait.cadence);
    const double seconds = key == 0 ? 0 : times[key] - times[key - 1];
    swing += (std::min(effort / kFullSwingAt, 1.0) - swing) * (key == 0 ? 1 : std::min(seconds / kSwingSeconds, 1.0));
    phase += std::min(std::min(effort, kFastestCadence) * gait.cadence * seconds, kMostCycleInKey);
    const double place = phase * static_cast<double>(count);
    const auto shape = static_cast<size_t>(place);
    const double onward = place - std::floor(place);
    track.values[key * count + shape % count] = static_cast<float>(swing * (1 - onward));
    track.values[key * count + (shape + 1) % count] = static_cast<float>(swing * onward);
  }
  return track;
}

}  // namespace leaven::cli
