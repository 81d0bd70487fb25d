// `model`: unpacks what formats/model_data.hpp describes. The verifier has not looked inside these bytes.
#include "formats/hash.hpp"
#include "formats/model_data.hpp"
#include "formats/picture_data.hpp"
#include "vm/mesh/mesh.hpp"
#include "vm/operators/pictures.hpp"

namespace leaven::vm::mesh {
namespace {

bool damaged(Heap& heap) { return heap.error.fail(Status::BadBytecode, "the embedded model is damaged"); }

float share_from(ByteReader& reader) { return static_cast<float>(reader.byte()) / 255; }

class Table {
 public:
  Table(Heap& heap, uint32_t axes) : items(heap), axes_(axes) {}

  // Reads a new item, or how far back an old one lies. kNone after an error.
  uint32_t next(ByteReader& reader) {
    const uint32_t back = reader.varint();
    if (back > 0) return back <= items.size() ? items.size() - back : kNone;
    float item[3] = {};
    for (uint32_t axis = 0; axis < axes_; ++axis) {
      const uint32_t zigzag = reader.varint();
      newest_[axis] += (zigzag >> 1) ^ (0 - (zigzag & 1));
      item[axis] = static_cast<float>(static_cast<int32_t>(newest_[axis]) / steps);
    }
    return items.push(Vec3{item[0], item[1], item[2]}.limited()) ? items.size() - 1 : kNone;
  }

  Array<Vec3> items;
  double steps = 0;  // to a length of 1; 0 if the part does without

 private:
  uint32_t axes_;
  uint32_t newest_[3] = {};
};

class ShapeReader {
 public:
  ShapeReader(Workshop& workshop, Bytes bytes)
      : builder_(workshop.graph, workshop.archive),
        reader_(bytes),
        tables_{{workshop.heap, kModelAxes[0]}, {workshop.heap, kModelAxes[1]}, {workshop.heap, kModelAxes[2]}},
        colors_(workshop.heap) {}

  const Shape* read() {
    const uint32_t flags = reader_.byte();
    colored_ = (flags & kModelHasColors) != 0;
    if ((flags & 1U << kModelPoints) == 0 || flags >= 2 * kModelHasColors) reader_.fail();
    for (uint32_t i = 0; i < kModelTables; ++i) {
      if ((flags >> i & 1) == 0) continue;
      const uint32_t places = reader_.byte();
      tables_[i].steps = power_of_ten(places <= kMostModelPlaces ? places : reader_.fail());
    }
    Face face;
    while (!reader_.done() && !builder_.failed()) read_face(face);
    if (reader_.failed()) damaged(builder_.heap());
    for (const Vec3 point : tables_[kModelPoints].items) builder_.add_point(point);
    builder_.has_normals = tables_[kModelNormals].steps != 0;
    return builder_.finish();
  }

 private:
  // It is added as it stands, even with no area or with a point twice.
  void read_face(Face& face) {
    constexpr float kCreases[] = {kAllFlat, kUsualCrease, kAllSmooth};
    const uint32_t head = reader_.varint();
    if ((head & 1) != 0) {
      const uint32_t look = reader_.varint();
      face.crease = kCreases[look % 3];
      face.slot = static_cast<uint16_t>(look / 3 < kMaxSlots ? look / 3 : reader_.fail());
    }
    face.first = builder_.corners.size();
    face.count = 3 + (head >> 1);
    if (!builder_.afford(face.count)) return;
    for (uint32_t i = 0; i < face.count; ++i) {
      if (!read_corner()) return static_cast<void>(reader_.fail());
    }
    builder_.faces.push(face);
  }

  bool read_corner() {
    const uint32_t point = tables_[kModelPoints].next(reader_);
    if (point == kNone) return false;
    if (colored_ && point == colors_.size() &&
        !colors_.push({share_from(reader_), share_from(reader_), share_from(reader_)}))
      return false;
    Vec3 items[kModelTables];
    for (uint32_t i = kModelTexels; i < kModelTables; ++i) {
      if (tables_[i].steps == 0) continue;
      const uint32_t index = tables_[i].next(reader_);
      if (index == kNone) return false;
      items[i] = tables_[i].items[index];
    }
    Attributes at = {items[kModelTexels].x, items[kModelTexels].y, items[kModelNormals].unit()};
    if (colored_) at.color = colors_[point];
    builder_.add_corner(point, at);
    return !reader_.failed();
  }

  ShapeBuilder builder_;
  ByteReader reader_;
  Table tables_[kModelTables];
  Array<Vec3> colors_;
  bool colored_ = false;
};

Span<const Material> read_materials(Workshop& workshop, ByteReader& reader) {
  Array<Bytes> pictures(workshop.heap);
  for (uint32_t left = reader.varint(); left > 0 && !reader.failed() && workshop.graph.afford(1); --left) {
    const Bytes picture = reader.body();
    if (PictureData::read(picture).width == 0 || !pictures.push(picture)) reader.fail();
  }
  const Span<Material> materials = borrow_materials(workshop, reader.varint());
  for (Material& material : materials) {
    material = kPlainMaterial;
    for (uint32_t i = 0; i < kModelMaterialBytes; ++i)
      material.channels[i < kOcclusion ? i : i + 1].value = share_from(reader);
    const uint32_t picture = reader.varint();
    if (picture > pictures.size() || !workshop.graph.afford(picture == 0 ? 1 : 16)) reader.fail();
    if (picture == 0 || reader.failed()) continue;
    const Color map = embedded_image(workshop.graph, pictures[picture - 1]);
    for (uint32_t c = 0; c < 3; ++c) material.channels[c] = (map.rgb[c] * material.channels[c].value).term;
  }
  return {materials.items, materials.count};
}

// Names reach files, so they must be printable.
const char* read_name(Workshop& workshop, ByteReader& reader) {
  const Bytes letters = reader.body();
  if (letters.size() > kMaxNameLength) reader.fail();
  const Span<char> name = workshop.archive.borrow<char>(reader.failed() ? 1 : letters.size() + 1);
  if (name.count == 0) return "";
  for (uint32_t i = 0; i + 1 < name.count; ++i) {
    name[i] = static_cast<char>(letters.begin[i]);
    if (letters.begin[i] < ' ' || letters.begin[i] > '~') reader.fail();
  }
  name[name.count - 1] = 0;
  return name.items;
}

const Shape* shape_from(Call& call, Bytes bytes) {
  if (bytes.size() == 0 || !call.graph().afford(bytes.size() / 64)) return nullptr;
  uint64_t key = combine(call.op().opcode, bytes.size());
  for (ByteReader words(bytes); !words.done();) key = combine(key, words.little_endian(4));
  const Shape* shape =
      call.workshop().archive.remembered(key, [&] { return ShapeReader(call.workshop(), bytes).read(); });
  return shape != nullptr && shape->faces.count > 0 ? shape : nullptr;
}

}  // namespace
}  // namespace leaven::vm::mesh

namespace leaven::vm {

Value build_model(Call& call) {
  Workshop& workshop = call.workshop();
  const Value bytes = call.argument(0).value();
  const uint8_t* first = call.graph().tables().payload + bytes.first;
  ByteReader reader({first, first + bytes.count});
  const mesh::Span<const mesh::Material> materials = mesh::read_materials(workshop, reader);
  mesh::Mesh whole(workshop);
  while (!reader.done() && call.graph().afford(8) && workshop.archive.afford(sizeof(mesh::Part) * whole.parts.size())) {
    const char* name = mesh::read_name(workshop, reader);
    const uint32_t parent = reader.varint();
    if (parent > whole.parts.size()) reader.fail();
    const mesh::Shape* shape = mesh::shape_from(call, reader.body());
    whole.parts.push({.shape = shape, .parent = parent - 1, .name = name, .materials = materials});
  }
  if (reader.failed()) mesh::damaged(workshop.heap);
  return whole.give();
}

}  // namespace leaven::vm
