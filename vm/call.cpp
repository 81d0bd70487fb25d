#include "vm/call.hpp"

#include "formats/hash.hpp"
#include "vm/redraw.hpp"

namespace leaven::vm {
namespace {

// Work that is done during the run also costs steps. Nobody knows yet how much more is to come, so on the far larger
// budget of work alone a refusal could take minutes. A search stops far short of its upper bound.
constexpr uint64_t kPixelWorkToAStep = 768;
constexpr uint64_t kSearchWorkToAStep = 1024;

// Larger planes would stay beside the meshes that come next, and double what a run can hold.
constexpr uint64_t kKeptForMeasures = 16 << 20;

}  // namespace

Value first_field(Workshop& workshop, Value value) {
  if (value.tag != Tag::Record || value.count == 0) return value;
  Value first = workshop.store.item(value, 0);
  first.sources = workshop.draws.join(first.sources, value.sources);
  return first;
}

Value empty_list(Workshop& workshop) {
  workshop.heap.error.fail(Status::BadArgument, "this needs an item of a list, and the list is empty");
  return {};
}

bool Call::accept_items(const ParamSpec& spec, ParamType type, Value& compound) {
  Store& store = workshop_.store;
  compound = store.copy(compound);
  workshop_.graph.add_effort(compound.count);
  for (uint32_t i = 0; i < compound.count; ++i) {
    Value item = store.item(compound, i);
    const uint16_t field = item.field;
    if (!accept(spec, type, item)) return false;
    item.field = field;
    store.item(compound, i) = item;
  }
  return true;
}

// Among several, one may be a list itself.
bool Call::accept_parts(const Value& list, bool inner) {
  if (!workshop_.graph.afford(list.count)) return false;
  for (uint32_t i = 0; i < list.count && list.tag == Tag::List; ++i) {
    const Value item = workshop_.store.item(list, i);
    sources_ = workshop_.draws.join(sources_, item.sources);
    if (item.tag != Tag::Part && (inner || !accept_parts(item, true))) return false;
  }
  return list.tag == Tag::List;
}

// `nothing` serves as an empty mesh too.
bool Call::accept_meshes(const Value& given, uint32_t depth) {
  sources_ = workshop_.draws.join(sources_, given.sources);
  if (given.tag == Tag::Mesh || (given.tag == Tag::Part && given.code == kNone)) return true;
  if (depth == kDeepestMeshList || !workshop_.graph.afford(given.count)) return false;
  if (given.tag == Tag::Record)
    return accept_meshes(workshop_.store.field(given, static_cast<uint32_t>(Field::mesh)), depth + 1);
  for (uint32_t i = 0; i < given.count && given.tag == Tag::List; ++i) {
    if (!accept_meshes(workshop_.store.item(given, i), depth + 1)) return false;
  }
  return given.tag == Tag::List;
}

bool Call::accept(const ParamSpec& spec, ParamType type, Value& value) {
  if (type < ParamType::Layers && value.tag == Tag::Record) value = first_field(workshop_, value);
  sources_ = workshop_.draws.join(sources_, value.sources);
  const bool needs_items = type == ParamType::Images || type == ParamType::Items || type == ParamType::Points ||
                           type == ParamType::Colors || type == ParamType::Vectors;
  if (needs_items && value.tag == Tag::List && value.count == 0) value = empty_list(workshop_);
  switch (type) {
    case ParamType::Image: return value.is_image();
    case ParamType::Layers:
      return value.tag == Tag::Record ? accept_items(spec, ParamType::Image, value) : value.is_image();
    case ParamType::Stamp: return value.tag == Tag::Block || accept(spec, ParamType::Layers, value);
    case ParamType::Data: return value.tag == Tag::Data;
    case ParamType::Points: return value.tag == Tag::List && accept_items(spec, ParamType::Numbers, value);
    case ParamType::Layout: return value.tag == Tag::Layout;
    case ParamType::Parts: return value.tag == Tag::Part || accept_parts(value);
    case ParamType::Point: return value.count == 2 && accept(spec, ParamType::Numbers, value);
    case ParamType::Meshes: return accept_meshes(value);
    case ParamType::Vector: return value.count >= 3 && accept(spec, ParamType::Numbers, value);
    case ParamType::Vectors: return value.tag == Tag::List && accept_items(spec, ParamType::Vector, value);
    case ParamType::Model: return value.tag == Tag::Model;
    case ParamType::Flat: value = first_field(workshop_, value); return value.is_image();
    case ParamType::Target: return accept(spec, value.tag == Tag::List ? ParamType::Point : ParamType::Whole, value);
    case ParamType::Lines: return value.tag == Tag::Block;
    case ParamType::Groups:
    case ParamType::Obstacles:
    case ParamType::Any: return true;
    case ParamType::Zone:
    case ParamType::Numbers: return value.tag == Tag::List && accept_items(spec, ParamType::Number, value);
    case ParamType::Colors:
    case ParamType::Images: return value.tag == Tag::List && accept_items(spec, ParamType::Image, value);
    case ParamType::Items:
    case ParamType::List: return value.tag == Tag::List;
    default: break;
  }
  if (type == ParamType::Grey ? value.tag != Tag::Scalar : !value.is_number()) return false;
  Scalar scalar = workshop_.store.scalar(value);
  if (spec.high != kUnlimited || type != ParamType::Grey) scalar = clamp(scalar, spec.low, spec.high);
  if (type == ParamType::Whole || type == ParamType::Choice) scalar = floor(scalar + 0.5F);
  value.term = scalar.term;
  return true;
}

Value Call::limit_to(const Value& mask, const Value& result) {
  const Store& store = workshop_.store;
  const Value source = arguments_[0];
  uint32_t layer = 0;
  return map_layers(result, [&](const Color& changed) {
    return mix(store.color(source.tag == Tag::Record ? store.item(source, layer++) : source), changed,
               store.scalar(mask));
  });
}

Value Call::run(const Instruction& instruction, const Value* operands, uint64_t key, uint64_t pin, const Trail& trail,
                Keeper* keeper) {
  const Operator& op = *(op_ = instruction.op);
  uint32_t mask = instruction.index;
  for (uint32_t i = 0; i < op.param_count; ++i) {
    const ParamSpec& spec = op.params[i];
    const bool given = spec.presence == Presence::Required || (mask & 1) != 0;
    if (spec.presence != Presence::Required) mask >>= 1;
    if (!given) {
      if (spec.presence == Presence::Defaulted) arguments_[i] = give(spec.fallback);
      continue;
    }
    arguments_[i] = *operands++;
    if (!accept(spec, spec.type, arguments_[i])) return {};
    if (i == 0) first_sources_ = sources_;
  }
  if (workshop_.heap.error.failed()) return {};
  key_ = key;
  pin_ = pin;
  trail_ = &trail;
  Value result = keeper != nullptr && (op.flags & kDraws) != 0 ? keeper->build(*this) : op.build(*this);
  if ((op.flags & kWithin) != 0 && arguments_[op.param_count - 1].given())
    result = limit_to(arguments_[op.param_count - 1], result);
  result.sources = workshop_.draws.join(result.sources, sources_);
  return result;
}

uint64_t Call::bits_of_tile(uint32_t tile) const {
  if (!fixed_) return workshop_.draws.draw(key_ + scramble(tile), pin_, sources_);
  workshop_.draws.count_fixed();
  return tile == 0 ? fixed_bits_ : combine(fixed_bits_, tile);
}

// A `per`, or the key of `random`, is the last argument.
uint64_t Call::drawn_bits() const {
  if (std::exchange(has_drawn_, true)) return drawn_;
  const bool of_raster = (op_->flags & kRaster) != 0 || !arguments_[op_->param_count - 1].term.constant();
  return drawn_ = bits_of_tile(of_raster || sharing_ != Sharing::Usual ? tile_ : 0);
}

uint64_t Call::layout_bits() const {
  return tile_ == 0 || sharing_ == Sharing::Incidental ? drawn_bits() : bits_of_tile(0);
}

uint64_t Call::drawn_bits(uint32_t index, Sources& sources) const {
  const uint64_t key = combine(~key_, index) + scramble(tile_);
  if (!fixed_) return workshop_.draws.draw(key, pin_, sources);
  workshop_.draws.count_fixed();
  return combine(key, 0);
}

Value Call::stamp(const Argument& given, uint32_t index, bool& alike) {
  alike = true;
  if (given.value().tag != Tag::Block) return given.value();
  const uint32_t draws = workshop_.draws.made();
  const uint32_t takes_index = blocks_.arity_of(given.value()) != 0 ? 1 : 0;
  const Value number = give(static_cast<float>(index));
  Value made = blocks_.run_block(given.value(), index, &number, takes_index);
  alike = takes_index == 0 && draws == workshop_.draws.made();
  return !workshop_.heap.error.failed() && accept({}, ParamType::Layers, made) ? made : Value{};
}

void redraw(const Call& call, Sources sources, const char* complaint) { call.blocks().redraw(sources, complaint); }

Value Call::refuse(const char* message) const {
  workshop_.heap.error.fail(Status::BadArgument, message);
  return {};
}

Options Workshop::options_alone() const {
  Options alone = options;
  alone.jobs = {};
  alone.pace = Pace::Part;
  return alone;
}

bool Workshop::afford_plan(uint64_t pixels, uint64_t work) {
  return archive.afford(renderer.needed_bytes()) &&
         graph.afford(graph.size() / 16 + 2 * renderer.plan().effort() + pixels / 16 + work / kPixelWorkToAStep);
}

void Workshop::release_large_planes() {
  if (renderer.needed_bytes() > kKeptForMeasures) renderer.release();
}

bool Workshop::render(const Domain& domain, const Sink* sinks, uint32_t count) {
  const Options alone = options_alone();
  if (heap.error.failed() || !renderer.admit(graph, domain, sinks, count, alone, work_spent)) return false;
  const bool done =
      afford_plan(uint64_t{1} * domain.width * domain.height, renderer.plan().work()) && renderer.start(graph, alone);
  release_large_planes();
  return done;
}

bool Workshop::afford(uint64_t bytes, uint64_t work) {
  return within_budget(options.budget, bytes, work_spent += work, heap.error) && archive.afford(bytes) &&
         graph.afford(work / kSearchWorkToAStep);
}

Value Call::give(std::initializer_list<Named> fields) const {
  Value items[std::tuple_size_v<decltype(manifest::Gives::fields)>];
  uint32_t count = 0;
  for (const Named& named : fields) {
    items[count] = named.value;
    items[count++].field = static_cast<uint16_t>(named.field);
  }
  return workshop_.store.compound(Tag::Record, items, count);
}

}  // namespace leaven::vm
