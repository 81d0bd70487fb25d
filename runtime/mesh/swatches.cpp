#include "runtime/mesh/swatches.hpp"

namespace leaven::runtime {

bool Swatches::add(Span<Facet> facets, const Page& page) {
  const uint32_t first_chart = charts_;
  const Vec3 texel = {1 / static_cast<float>(page.width), 1 / static_cast<float>(page.height)};
  if (!job_.has_room((uint64_t{swatches_.size()} + facets.count) * 2 * sizeof(Swatch))) return false;
  for (const Facet& facet : facets) {
    if (facet.chart == kNone) continue;
    Swatch swatch = {{}, {}, texel, 0, facet.paint, facet.material, first_chart + facet.chart};
    Box box;
    float rest_length = 0;
    float texels = 0;
    for (uint32_t i = 0; i < 3; ++i) {
      swatch.sites[i] = facet.site(i);
      swatch.uv[i] = {facet.at[i].x * texel.x, facet.at[i].y * texel.y};
      box.include(swatch.sites[i].position.limited());
      rest_length += (facet.site((i + 1) % 3).position - swatch.sites[i].position).length();
      texels += (facet.at[(i + 1) % 3] - facet.at[i]).length();
    }
    swatch.reach = tidy(rest_length / max(texels, 1));
    const Vec3 margin = Vec3{1, 1, 1} * swatch.reach;
    if (!swatches_.push(swatch) || !tree_.add({box.low - margin, box.high + margin})) return false;
    if (swatch.chart >= charts_) charts_ = swatch.chart + 1;
  }
  tree_is_stale_ = true;
  return true;
}

const Swatches::Swatch* Swatches::find(const Probe& site, const Facet& facet, const Paint& paint, uint32_t chart,
                                       Vec3& uv) {
  const Swatch* best = nullptr;
  float least = kUnlimited;
  if (!tree_.find({site.position, site.position}, near_) || !job_.spend_steps(near_.size())) return nullptr;
  for (const uint32_t index : near_) {
    const Swatch& swatch = swatches_[index];
    if (swatch.paint != facet.paint || (chart != kNone && swatch.chart != chart)) continue;
    const Vec3 shares =
        nearest_shares({swatch.sites[0].position, swatch.sites[1].position, swatch.sites[2].position}, site.position);
    const Probe shown = blend(swatch.sites, shares);
    const float gap = (shown.position - site.position).length();
    if (!(gap <= swatch.reach && gap < least && paint.agrees(shown, site))) continue;
    best = &swatch;
    least = gap;
    uv = blend(swatch.uv, shares);
  }
  return best;
}

void Swatches::reuse_for(Facet& facet, const Paint& paint) {
  if (std::exchange(tree_is_stale_, false)) tree_.build();
  if (job_.failed()) return;
  constexpr Vec3 kMiddle = {1.0F / 3, 1.0F / 3, 1.0F / 3};
  const Probe sites[3] = {facet.site(0), facet.site(1), facet.site(2)};
  Vec3 middle;
  Vec3 uv[3];
  const Swatch* under = find(blend(sites, kMiddle), facet, paint, kNone, middle);
  for (uint32_t i = 0; i < 3; ++i) {
    if (under == nullptr || find(sites[i], facet, paint, under->chart, uv[i]) == nullptr) return;
  }
  const Vec3 drift = blend(uv, kMiddle) - middle;
  if (abs(drift.x) > under->texel.x || abs(drift.y) > under->texel.y) return;
  facet.material = under->material;
  for (uint32_t i = 0; i < 3; ++i) facet.at[i] = uv[i];
}

}  // namespace leaven::runtime
