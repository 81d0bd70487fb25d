#include "tools/cli/crowd/looks.hpp"

namespace leaven::cli {
namespace {

constexpr float kNarrowestLook = 4;  // pixels
constexpr float kSpansInStride = 1.2F;
constexpr uint64_t kBatchBytes = 1 << 24;

float span_of(const Playback& playback, const leaven_group& group, uint32_t index) {
  return group.span > 0 ? group.span : 2 * playback.crowd().body(group.first_member + index).diameter;
}

// Ping-pong shows neither end twice.
uint32_t cycle_of(const Clip& clip) {
  return clip.loop == LEAVEN_LOOP_PING_PONG && clip.count > 1 ? 2 * clip.count - 2 : clip.count;
}

float cycles_a_second(const Clip& clip) { return clip.rate / static_cast<float>(cycle_of(clip)); }

uint32_t find_export_of_kind(const Pack& pack, uint32_t asset, const char* name, leaven_export_kind kind) {
  const uint32_t index = pack.find_export(asset, name);
  return index != LEAVEN_NO_INDEX && pack.exported(asset, index).kind == kind ? index : LEAVEN_NO_INDEX;
}

}  // namespace

bool Looks::suit(const Playback& playback, const Stage& stage, const leaven_group& group) {
  if (group.look == LEAVEN_NO_INDEX || group.member_count == 0) return false;
  return playback.input().pack().asset(group.look).output_count > 0 &&
         span_of(playback, group, 0) * stage.pixels_in_metre() >= kNarrowestLook;
}

Looks::Looks(const Playback& playback, Expander& expander, const Stage& stage, const leaven_group& group)
    : playback_(playback),
      expander_(expander),
      stage_(stage),
      group_(group),
      asset_(expander.pack().asset(group.look)),
      job_{group.look, asset_.name},
      clips_(clips_of(expander.pack(), group.look)),
      actors_(group.member_count) {
  const uint32_t color = expander.pack().find_output(group.look, "color");
  job_.outputs = {color == LEAVEN_NO_INDEX ? 0 : color};
  choose_clips();
  cast_actors();
}

void Looks::choose_clips() {
  const auto find = [&](auto suits, uint32_t otherwise) {
    const auto found = std::find_if(clips_.begin(), clips_.end(), [&](const Clip& clip) { return suits(clip.name); });
    return found == clips_.end() ? otherwise : static_cast<uint32_t>(found - clips_.begin());
  };
  moving_ = find([](std::string_view name) { return name != "idle"; }, 0);
  for (const std::string_view gait : {"swim", "fly", "run", "walk"})
    moving_ = find([&](std::string_view name) { return name == gait; }, moving_);
  running_ = find([](std::string_view name) { return name == "run"; }, moving_);
  resting_ = find([](std::string_view name) { return name == "idle"; }, moving_);
}

void Looks::refuse(const leaven_error& error, const Shot& shot) const {
  Job job = job_;
  std::tie(job.animation, job.direction, job.frame) = std::tuple(shot[1], shot[2], shot[3]);
  throw Reported(expander_.input().describe(error, job, {actors_[shot[0]].seed}));
}

// A mesh faces the viewer in direction 0, and anything else faces +x, unless it exports a `heading`.
void Looks::cast_actors() {
  constexpr float kDegreesInRadian = 57.29578F;
  leaven_error error;
  Population population(expander_.context(), expander_.pack(), {group_.look, group_.look_seed}, &error);
  if (!population) refuse(error, {});
  std::vector<uint64_t> seeds(actors_.size());
  const auto found = static_cast<uint32_t>(population.next(seeds, &error).size());
  const uint32_t heading = find_export_of_kind(expander_.pack(), group_.look, "heading", LEAVEN_EXPORT_NUMBER);
  for (uint32_t i = 0; i < actors_.size(); ++i) {
    Actor& actor = actors_[i];
    actor.seed = seeds[i];
    if (i == found) refuse(error, {i});
    actor.forward = asset_.kind == LEAVEN_ASSET_MESH && asset_.direction_count > 1 ? 90 : 0;
    if (heading != LEAVEN_NO_INDEX) {
      const float radians = expander_.exports(job_, {actor.seed})[heading].value[0];
      actor.forward = std::remainder(std::clamp(radians, -1e6F, 1e6F) * kDegreesInRadian, 360.0F);
    }
    actor.span = span_of(playback_, group_, i);
  }
}

// Feet keep pace with the ground, up to a rate that the eye can follow. Wings and fins never stop.
void Looks::animate(Actor& actor, float speed) const {
  const float step = 1 / playback_.crowd().state().rate;
  actor.pace += (speed - actor.pace) * std::min(1.0F, 8 * step);
  const float effort = actor.pace / (kSpansInStride * actor.span) / cycles_a_second(clips_[moving_]);
  const bool rests = effort < (actor.clip == resting_ ? 0.15F : 0.1F);
  const bool runs = effort > (actor.clip == running_ ? 1.4F : 1.6F);
  actor.clip = rests ? resting_ : (runs ? running_ : moving_);
  const Clip& clip = clips_[actor.clip];
  const float natural = cycles_a_second(clip);
  const float slowest = clip.name == "fly" || clip.name == "swim" ? 0.6F * natural : 0;
  const float cycles =
      clip.name == "idle" ? natural : std::clamp(speed / (kSpansInStride * actor.span), slowest, 1.75F * natural);
  actor.phase += cycles * step;
  actor.phase -= std::floor(actor.phase);
}

void Looks::follow() {
  const leaven_crowd_state& state = playback_.crowd().state();
  const auto directions = static_cast<float>(asset_.direction_count);
  for (uint32_t member = group_.first_member; Actor & actor : actors_) {
    if (state.frame == 0) {
      actor.pace = state.speeds[member];
      actor.phase = static_cast<float>(actor.seed * 0x9E3779B97F4A7C15 >> 40) / (1 << 24);
      actor.clip = moving_;
    }
    animate(actor, state.speeds[member]);
    // A little past the half-way mark, or one who walks along it would flicker between two views.
    const float turned = (state.headings[member++] - actor.forward + 360) / 360 * directions;
    if (state.frame == 0 || std::abs(std::remainder(turned - static_cast<float>(actor.direction), directions)) > 0.6F)
      actor.direction = static_cast<uint32_t>(std::lround(turned)) % asset_.direction_count;
  }
}

// The anchor may be at any corner.
float Looks::reach(uint32_t index) const {
  return shown_width(actors_[index]) * length_of({1, static_cast<float>(asset_.height) / asset_.width});
}

bool Looks::in_sight(uint32_t index) const {
  const Spot at = stage_.spot_of(stage_.metres_of(group_.first_member + index));
  return stage_.shows(at, reach(index));
}

// Pictures are what a preview spends its time on, and a small figure moves as well with a few of them.
Looks::Shot Looks::shot_of(uint32_t index) const {
  const Actor& actor = actors_[index];
  const Clip& clip = clips_[actor.clip];
  const float width = shown_width(actor);
  const uint32_t cycle = cycle_of(clip);
  const uint32_t few = clip.name == "idle" ? 2 : (width < 20 ? 4 : 6);
  const uint32_t poses = width < 40 ? std::min(cycle, few) : cycle;
  const uint32_t step = std::min(poses - 1, static_cast<uint32_t>(actor.phase * poses)) * cycle / poses;
  return {index, clip.animation, actor.direction, step < clip.count ? step : cycle - step};
}

// Up to its declared size, a look is drawn larger than it is kept, which keeps its outlines fine.
leaven_request Looks::request_for(const Shot& shot) const {
  const Actor& actor = actors_[shot[0]];
  leaven_request request = job_.request(actor.seed);
  std::tie(request.animation, request.direction, request.frame) = std::tuple(shot[1], shot[2], shot[3]);
  const uint32_t kept = Cutout::texels_across(shown_width(actor));
  if (asset_.crisp == 0) request.width = std::clamp(asset_.width, kept, 3 * kept);
  leaven_error error;
  if (leaven_resolve_size(expander_.pack().get(), &request, &error) != LEAVEN_OK) refuse(error, shot);
  return request;
}

void Looks::draw(std::span<const Shot> shots) {
  std::vector<leaven_request> requests(shots.size());
  std::vector<Picture> pictures(shots.size());
  std::vector<leaven_target> targets(shots.size());
  std::vector<leaven_value> exports(shots.size() * asset_.export_count);
  std::vector<leaven_error> errors(shots.size());
  for (size_t i = 0; i < shots.size(); ++i) {
    leaven_request& request = requests[i] = request_for(shots[i]);
    pictures[i] = Picture(request.width, request.height, 4, 8);
    targets[i] = {job_.outputs[0], LEAVEN_FORMAT_RGBA8, pictures[i].pixels.get()};
    request.targets = &targets[i];
    request.target_count = 1;
    request.exports = exports.data() + i * asset_.export_count;
  }
  expander_.context().expand(expander_.pack(), requests, errors.data());
  const uint32_t anchor = find_export_of_kind(expander_.pack(), group_.look, "anchor", LEAVEN_EXPORT_POINT);
  for (size_t i = 0; i < shots.size(); ++i) {
    if (errors[i].status != LEAVEN_OK) refuse(errors[i], shots[i]);
    Spot point = Spot{static_cast<float>(asset_.width), static_cast<float>(asset_.height)} * 0.5F;
    if (anchor != LEAVEN_NO_INDEX) point = {requests[i].exports[anchor].value[0], requests[i].exports[anchor].value[1]};
    point = point * (static_cast<float>(requests[i].width) / static_cast<float>(asset_.width));
    const auto entry = cutouts_.try_emplace(shots[i], pictures[i], point, shown_width(actors_[shots[i][0]])).first;
    cutout_bytes_ += entry->second.bytes();
  }
  expander_.require_room(job_, cutout_bytes_);
}

// The pictures are forgotten when they fill a quarter of the memory budget.
void Looks::prepare() {
  if (cutout_bytes_ * 4 * playback_.groups().size() > expander_.arguments().max_memory_mib << 20) {
    cutouts_.clear();
    cutout_bytes_ = 0;
  }
  std::vector<Shot> wanted;
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < actors_.size(); ++i) {
    if (!in_sight(i) || cutouts_.contains(shot_of(i))) continue;
    const leaven_request request = request_for(wanted.emplace_back(shot_of(i)));
    bytes += uint64_t{4} * request.width * request.height;
    if (bytes < kBatchBytes) continue;
    draw(wanted);
    wanted.clear();
    bytes = 0;
  }
  if (!wanted.empty()) draw(wanted);
  for (uint32_t i = 0; i < actors_.size(); ++i) actors_[i].cutout = in_sight(i) ? &cutouts_.at(shot_of(i)) : nullptr;
}

Spot Looks::axis_for(uint32_t index) const {
  if (asset_.direction_count > 1) return {1, 0};
  return axis_of(playback_.crowd().state().headings[group_.first_member + index] - actors_[index].forward);
}

// What is seen from above drops its own shape, and what stands has a soft patch under its anchor.
void Looks::paint_shadow(Picture& picture, uint32_t index, Spot at) const {
  const Actor& actor = actors_[index];
  if (actor.cutout == nullptr) return;
  if (asset_.direction_count == 1) {
    actor.cutout->paint_shadow(picture, at + Spot{0.03F, 0.05F} * shown_width(actor), axis_for(index), 0.3F);
    return;
  }
  const float radius = 0.36F * shown_width(actor);
  paint_around(picture, at, radius, [&](Spot offset) {
    const float out = length_of({offset.x, 2 * offset.y}) / radius;
    const float depth = unit_clamp(1 - out * out);
    return kShadow.faded(0.25F * depth * depth);
  });
}

void Looks::paint(Picture& picture, uint32_t index, Spot at) const {
  if (actors_[index].cutout != nullptr) actors_[index].cutout->paint(picture, at, axis_for(index));
}

}  // namespace leaven::cli
