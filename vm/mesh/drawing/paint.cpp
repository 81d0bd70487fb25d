// Builds the materials' formulas again on the samples of a drawn mesh.
#include "formats/hash.hpp"
#include "vm/mesh/drawing/samples.hpp"
#include "vm/mesh/surface.hpp"

#include <algorithm>
#include <bit>

namespace leaven::vm::mesh {
namespace {

const Kernel kLookup = {
    .role = Role::Positional, .inputs = 1, .traits = kAnyOrder, .cost = 10, .run = LEAVEN_PER_SIMD(run_lookup)};

// A material, and the most that a width of the canvas spans on any part that wears it.
struct Worn {
  const Material* material;
  float length = 0;
  float u = 0;
  float v = 0;
  Scalar where;
};

// To one of two steps in an octave, so that materials at much the same scale share their nodes.
float rounded(float scale) {
  const auto bits = std::bit_cast<uint32_t>(one_lane::clamp(scale, 1e-12F, 1e12F));
  return std::bit_cast<float>((bits + (1U << 21)) >> 22 << 22);
}

class Painter {
 public:
  Painter(const Stage& stage, Samples& samples)
      : stage_(stage),
        graph_(stage.workshop.graph),
        samples_(samples),
        worn_(graph_.heap()),
        index_(graph_.heap()),
        worn_by_(graph_.heap()),
        column_(graph_.heap()) {}

  void run(const Projected& seen) {
    if (!worn_by_.push(0) || !column_.assign(stage_.skin_count, 0)) return;
    for (const Actor& actor : stage_.actors) {
      for (uint32_t slot = 0; slot < actor.survey->slots; ++slot) {
        if (!wear(actor, actor.part->material(slot))) return;
      }
    }
    if (worn_.size() == 0 && !worn_.push({&kPlainMaterial})) return;
    for (uint32_t c = 0; c < kChannels; ++c) set_constants(c);
    const Scalar which = by_skin(graph_, samples_.skin, worn_by_);
    for (uint32_t i = 0; i < worn_.size(); ++i) worn_[i].where = equal(which, static_cast<float>(i));

    // These come after, so that packing can pass over them where no material needs them.
    samples_.rows[kPaintRows] = varyings_of(stage_, seen, kPaintRows);
    for (const Worn& worn : worn_) add_formulas(worn);
  }

 private:
  bool wear(const Actor& actor, const Material& material) {
    uint64_t hash = 0;
    for (const Term& term : material.channels) hash = combine(hash, std::bit_cast<uint64_t>(term));
    uint32_t known = index_.find(hash);
    if (known == kNone) {
      known = worn_.size();
      if (!worn_.push({&material}) || !index_.add(hash)) return false;
    }
    const Part& part = *actor.part;
    const float length = divide(stage_.view.span, part.placing.scale());
    Worn& worn = worn_[known];
    worn.length = max(length * part.to_rest.scale() * part.to_paint.scale(), worn.length);
    worn.u = max(length * actor.survey->u_rate, worn.u);
    worn.v = max(length * actor.survey->v_rate, worn.v);
    return graph_.afford(2) && worn_by_.extend(2, static_cast<float>(known));
  }

  // A skin with a formula takes another's number, so that one number for all needs no table.
  void set_constants(uint32_t channel) {
    const Term* some = nullptr;
    for (const Worn& worn : worn_)
      some = worn.material->channels[channel].constant() ? &worn.material->channels[channel] : some;
    is_set_[channel] = some != nullptr;
    if (some == nullptr) return;
    for (uint32_t skin = 0; skin < column_.size(); ++skin) {
      const Term& own = worn_[static_cast<uint32_t>(worn_by_[skin])].material->channels[channel];
      column_[skin] = own.constant() ? own.value : some->value;
    }
    samples_.channels[channel] = by_skin(graph_, samples_.skin, column_);
  }

  void add_formulas(const Worn& worn) {
    const auto& channels = worn.material->channels;
    if (std::all_of(channels, channels + kChannels, [](Term term) { return term.constant(); })) return;
    const Scalar rest = samples_.rows[kPaintRows];
    const Field3 normal = Field3::of(rest, kRestNormal).unit();
    Resampler textures(graph_, {rest.output(kRestU), rest.output(kRestV)}, {rounded(worn.u), rounded(worn.v)}, false);
    Substitution substitute(graph_);
    for (int axis = 0; axis < 3; ++axis) substitute.inputs[kX + axis] = rest.output(kRestPlace + axis);
    substitute.inputs[kFacingX] = normal.x;
    substitute.inputs[kFacingY] = normal.y;
    substitute.inputs[kFacingZ] = normal.z;
    substitute.textures = &textures;
    substitute.pixel = make_node(graph_, kernel::pixel) * rounded(worn.length);
    for (uint32_t c = 0; c < kChannels; ++c) {
      const Term formula = channels[c];
      if (formula.constant()) continue;
      const Scalar own = substitute(formula);
      samples_.channels[c] = std::exchange(is_set_[c], true) ? select(worn.where, own, samples_.channels[c]) : own;
    }
  }

  const Stage& stage_;
  Graph& graph_;
  Samples& samples_;
  Array<Worn> worn_;
  HashIndex index_;
  Array<float> worn_by_;  // for each skin
  Array<float> column_;
  bool is_set_[kChannels] = {};
};

}  // namespace

// The background's number counts only if it is the only one.
Scalar by_skin(Graph& graph, Scalar skin, const Array<float>& values) {
  bool alike = true;
  for (uint32_t i = 1; i < values.size(); ++i) alike = alike && values[i] == values.back();
  if (alike || skin.constant()) return values.size() == 0 ? 0 : values.back();
  const uint32_t table = graph.add_table(values.size());
  if (table == kNone) return {};
  std::memcpy(graph.table(table), values.begin(), values.size() * sizeof(float));
  return make_node(graph, kLookup, {0, {}, {}, table}, skin);
}

void paint(const Stage& stage, const Projected& seen, Samples& samples) { Painter(stage, samples).run(seen); }

}  // namespace leaven::vm::mesh
