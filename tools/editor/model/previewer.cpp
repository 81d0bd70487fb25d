#include "tools/editor/model/previewer.hpp"

#include "tools/common/threads.hpp"

namespace leaven::editor {
namespace {

constexpr uint32_t kFirstWidth = 256;
constexpr uint32_t kResultWidth = 160;
constexpr uint32_t kOrbitWidth = 640;
constexpr uint32_t kWidestLit = 1024;
constexpr double kCatchingUpSeconds = 1;

const compiler::StepValue* step_at(const compiler::Routine& asset, uint32_t offset) {
  for (const compiler::Routine& routine : asset.module->routines) {
    const bool visible = &routine == &asset ||
                         (routine.kind != RoutineKind::Asset && (routine.owner == nullptr || routine.owner == &asset));
    if (visible && routine.steps.contains(offset) && (&routine == &asset || routine.syntax->name.begin == offset))
      return &routine.steps.at(offset);
  }
  return nullptr;
}

}  // namespace

std::shared_ptr<const Facts> facts_of(const Build& plain, const StepOffsets& steps) {
  Facts facts = {plain.compilation().pack(compiler::Compression::None).size(), plain.info()};
  const uint32_t asset = plain.request().asset;
  facts.asset.name = nullptr;
  for (uint32_t i = 0; i < facts.asset.output_count; ++i)
    facts.outputs.emplace_back(plain.pack().output(asset, i).name);
  for (uint32_t i = 0; i < facts.asset.animation_count; ++i) {
    const leaven_animation_info animation = plain.pack().animation(asset, i);
    facts.animations.push_back({animation.name, animation.frame_count, animation.rate, animation.loop});
  }
  const bool has_room = facts.outputs.size() < kMaxOutputs && plain.routine().source == nullptr;
  for (const auto& [key, offset] : steps) {
    const compiler::StepValue* step = has_room ? step_at(plain.routine(), offset) : nullptr;
    if (step == nullptr || step->sort == compiler::Sort::Other) continue;
    facts.probes[key] = {offset,     step->sort,   std::string(step->field),
                         View().yaw, View().pitch, "_step_" + std::to_string(offset)};
  }
  return std::make_shared<const Facts>(std::move(facts));
}

bool Previewer::compile(const Request& request, News& news) {
  Draft plain = request.draft;
  plain.variant = {request.draft.variant.seed};
  if (request.imports_changed != std::exchange(imports_changed_, request.imports_changed))
    plain_ = staged_ = nullptr, rehearsed_.reset();
  if (plain_ == nullptr || plain_->draft() != plain) {
    plain_ = std::make_shared<const Build>(std::move(plain));
    news.catalog = std::make_shared<const Catalog>(plain_->compilation());
    news.files = plain_->compilation().files();
    if (plain_->ok() && plain_->info().kind != LEAVEN_ASSET_CROWD) rehearsed_.reset();
    if (plain_->ok()) news.facts = facts_ = facts_of(*plain_, request.steps);
  }
  news.problems = problems_of(plain_->compilation());
  if (!plain_->ok() && plain_->compilation().ok())
    news.problems->insert(news.problems->begin(),
                          {compiler::Severity::Error, std::nullopt, 0,
                           "there is no asset to show, such as `texture name { out color = noise() }`"});
  return plain_->ok();
}

// A step that cannot be shown, such as a formula of a surface, gives way to the view that it stood in for.
bool Previewer::run_variant(const Draft& draft, View view) {
  const std::vector<compiler::Probe> probes = probes_for(view);
  if (probes.empty() && draft.variant.plain()) {
    staged_ = plain_;
  } else if (staged_ == nullptr || staged_->draft() != draft || staged_->probes() != probes) {
    staged_ = std::make_shared<const Build>(draft, probes);
  }
  if (staged_->ok() && painter_->run(*staged_, view.moment)) return true;
  if (std::exchange(view.step, "").empty()) view.kind = View::Kind::Output;
  return !probes.empty() && run_variant(draft, view);
}

std::vector<compiler::Probe> Previewer::probes_for(const View& view) const {
  auto found = facts_->probes.find(view.step);
  if (found != facts_->probes.end() && found->second.sort < compiler::Sort::Raster) found = facts_->probes.end();
  if (found == facts_->probes.end() && view.kind == View::Kind::Mesh)
    found = facts_->probes.find(plain_->draft().asset + "/mesh");
  if (found == facts_->probes.end()) return {};
  compiler::Probe probe = found->second;
  if (probe.sort == compiler::Sort::Mesh) probe.yaw = view.yaw, probe.pitch = view.pitch;
  return {probe};
}

bool Previewer::paint(const View& view, uint32_t width, Preview& preview) {
  const Build& build = *staged_;
  std::vector<Picture> pictures(1);
  uint32_t output = build.probes().empty() ? build.pack().find_output(build.request().asset, view.output.c_str())
                                           : build.info().output_count - 1;
  if (output == LEAVEN_NO_INDEX) output = build.main_output();
  const bool lit = build.probes().empty() && (view.kind == View::Kind::Lit || view.kind == View::Kind::Sphere);
  if (!(lit ? painter_->paint_lit(view.kind == View::Kind::Sphere, width, pictures[0])
            : painter_->paint({&output, 1}, width, pictures)))
    return false;
  const bool figure = build.info().kind == LEAVEN_ASSET_SPRITE || build.info().kind == LEAVEN_ASSET_MESH;
  const bool whole_pixels = (figure && !preview.orbits) || build.info().crisp != 0;
  preview.image = std::make_shared<const Image>(std::move(pictures[0]), whole_pixels);
  preview.finished = width == preview.full_width;
  preview.milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began_).count();
  return true;
}

bool Previewer::paint_result(Preview& preview) {
  const uint32_t output = staged_->main_output();
  const uint32_t width = staged_->info().width;
  std::vector<Picture> pictures;
  if (!painter_->paint({&output, 1}, std::min(width, kResultWidth), pictures)) return false;
  preview.result = std::make_shared<const Image>(std::move(pictures[0]), width <= kResultWidth);
  return true;
}

Preview Previewer::planned(const View& view) const {
  const compiler::Probe* probe = staged_->probes().empty() ? nullptr : staged_->probes().data();
  const auto selected = facts_->probes.find(view.step);
  Preview preview;
  preview.orbits = probe != nullptr && probe->sort == compiler::Sort::Mesh;
  if (probe != nullptr && selected != facts_->probes.end() && selected->second.offset == probe->offset)
    preview.step = view.step;
  preview.full_width = view.width != 0 ? view.width : (preview.orbits ? kOrbitWidth : staged_->info().width);
  if (probe == nullptr && view.kind != View::Kind::Output)
    preview.full_width = std::min(preview.full_width, kWidestLit);
  return preview;
}

void Previewer::run(const Request& request, const std::atomic<bool>& stale, const std::function<void(News)>& tell) {
  began_ = std::chrono::steady_clock::now();
  if (painter_ == nullptr) painter_ = std::make_unique<Painter>(core_count(), true);
  painter_->watch(nullptr);
  News news;
  if (!compile(request, news)) return tell(std::move(news));
  const auto give_up = [&](const leaven_error& error) {
    news.problems = problems_of(plain_->compilation());
    news.problems->insert(news.problems->begin(), staged_->problem_of(error));
    if (error.status != LEAVEN_CANCELLED) tell(std::move(news));
  };
  const View& view = request.view;
  if (!run_variant(request.draft, view)) return give_up(painter_->error());
  news.dropped = staged_->dropped();
  Preview preview = planned(view);
  const auto show = [&] {
    news.preview = preview;
    tell(std::exchange(news, {}));
  };
  if (!paint(view, std::min(preview.full_width, kFirstWidth), preview)) return give_up(painter_->error());
  show();
  if (!preview.step.empty() && paint_result(preview)) show();
  if (staged_->info().kind == LEAVEN_ASSET_CROWD && rehearsed_ != std::pair(request.draft, request.start)) {
    const auto rehearsal = std::make_shared<Rehearsal>(staged_, request.start);
    if (!rehearsal->ok()) return give_up(rehearsal->error());
    rehearsal->go_to(request.crowd_time, kCatchingUpSeconds);
    rehearsed_ = {request.draft, request.start};
    news.rehearsal = rehearsal;
    show();
  }
  painter_->watch(&stale);
  if (preview.finished || stale) return;
  paint(view, preview.full_width, preview) ? show() : give_up(painter_->error());
}

}  // namespace leaven::editor
