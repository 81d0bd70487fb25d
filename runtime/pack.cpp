// Loading a pack, and listing what it holds.
#include "formats/container.hpp"
#include "formats/dense_code.hpp"
#include "runtime/internal.hpp"

#include <cstdlib>
#include <cstring>

#if defined(LEAVEN_WITH_ZSTD)
#define ZSTD_STATIC_LINKING_ONLY  // for a decoder in the caller's memory
#include <zstd.h>
#endif

namespace leaven::runtime {
namespace {

using vm::digits;
using vm::Status;

bool too_large(vm::Error& error) {
  return error.fail(Status::BadBytecode, "the pack holds more than the limit of % MiB of bytecode",
                    digits(kMaxUnpackedBytes >> 20));
}

#if defined(LEAVEN_WITH_ZSTD)
bool unpack_zstd(Bytes packed, leaven_pack& pack, size_t& size) {
  vm::Error& error = pack.heap.error;
  const auto damaged = [&] { return error.fail(Status::BadBytecode, "the pack's zstd data is damaged"); };
  const uint64_t stated = ZSTD_getFrameContentSize(packed.begin, packed.size());
  if (stated == ZSTD_CONTENTSIZE_ERROR || stated == ZSTD_CONTENTSIZE_UNKNOWN) return damaged();
  if (stated > kMaxUnpackedBytes) return too_large(error);
  vm::Storage workspace(pack.heap);
  if (!pack.payload.reserve(stated, 0) || !workspace.reserve(ZSTD_estimateDCtxSize(), 0)) return false;
  ZSTD_DCtx* decoder = ZSTD_initStaticDCtx(workspace.data(), ZSTD_estimateDCtxSize());
  if (decoder == nullptr) return error.fail(Status::BadArgument, "the allocator's blocks are not aligned");
  size = ZSTD_decompressDCtx(decoder, pack.payload.data(), stated, packed.begin, packed.size());
  return size == stated || damaged();
}
#else
bool unpack_zstd(Bytes /*packed*/, leaven_pack& pack, size_t& /*size*/) {
  return pack.heap.error.fail(Status::Unsupported,
                              "this build of Leaven lacks zstd: compile the pack with --compress none");
}
#endif

bool unpack_dense(Bytes packed, leaven_pack& pack, size_t& size) {
  ByteReader reader(packed);
  size = reader.varint();
  const bool sound = size > 0 && size <= dense::kMaxBytes && pack.payload.reserve(size, 0) &&
                     dense::decode({reader.position(), packed.end}, static_cast<uint8_t*>(pack.payload.data()), size);
  return sound || pack.heap.error.fail(Status::BadBytecode, "the pack's dense code is damaged");
}

bool unpack(const Header& header, leaven_pack& pack, size_t& size) {
  switch (header.form) {
    case PayloadForm::Zstd: return unpack_zstd(header.payload, pack, size);
    case PayloadForm::Dense: return unpack_dense(header.payload, pack, size);
    case PayloadForm::Plain:
      if (size > 0 && pack.payload.reserve(size, 0)) std::memcpy(pack.payload.data(), header.payload.begin, size);
      return !pack.heap.error.failed();
  }
  return pack.heap.error.fail(Status::Unsupported, "the pack is stored in form %, which this Leaven lacks",
                              digits(static_cast<uint32_t>(header.form)));
}

bool load(Bytes file, const vm::OperatorTable& table, leaven_pack& pack) {
  vm::Error& error = pack.heap.error;
  if (file.begin == nullptr || !has_magic(file)) return error.fail(Status::BadBytecode, "this is not Leaven bytecode");
  if (file.size() < kHeaderBytes) return error.fail(Status::BadBytecode, "the bytecode is truncated");
  const Header header = read_header(file);
  if (header.version > kFormatVersion) {
    return error.fail(Status::Unsupported,
                      "the bytecode has format version %, and this Leaven reads up to version %: use a newer one",
                      digits(header.version), digits(kFormatVersion));
  }
  size_t size = header.payload.size();
  if (size > kMaxUnpackedBytes) return too_large(error);
  if (header.version == 0 || header.checksum != checksum_of(header)) {
    return error.fail(Status::BadBytecode, "the bytecode is truncated or altered: its checksum does not match");
  }
  if (!unpack(header, pack, size)) return false;
  const vm::StandardFloats floats;
  const auto* begin = static_cast<const uint8_t*>(pack.payload.data());
  return pack.program.load({begin, begin + size}, table);
}

template <class NameAt>
uint32_t find_name(const char* name, NameAt name_at) {
  for (uint32_t index = 0; name != nullptr && name_at(index) != nullptr; ++index) {
    if (std::strcmp(name_at(index), name) == 0) return index;
  }
  return LEAVEN_NO_INDEX;
}

const vm::Routine* asset_in(const leaven_pack* pack, uint32_t index) {
  return pack == nullptr ? nullptr : pack->asset(index);
}

leaven_asset_kind kind_of_asset(const vm::Routine& asset) {
  if (asset.is_crowd()) return LEAVEN_ASSET_CROWD;
  if (asset.has_mesh()) return LEAVEN_ASSET_MESH;
  return (asset.flags & kSprite) != 0 ? LEAVEN_ASSET_SPRITE : LEAVEN_ASSET_TEXTURE;
}

}  // namespace

vm::Allocator allocator_or_default(const leaven_allocator* allocator) {
  if (allocator != nullptr && allocator->allocate != nullptr && allocator->release != nullptr) {
    return {allocator->allocate, allocator->release, allocator->user};
  }
  return {[](void*, size_t size) { return std::malloc(size); }, [](void*, void* block, size_t) { std::free(block); }};
}

leaven_status report(const vm::Error& from, leaven_error* to) {
  static_assert(static_cast<int>(Status::Cancelled) == LEAVEN_CANCELLED && sizeof to->message == sizeof from.message);
  const auto status = static_cast<leaven_status>(from.status);
  if (to != nullptr) {
    to->status = status;
    to->offset = from.offset;
    std::memcpy(to->message, from.message, sizeof to->message);
  }
  return status;
}

}  // namespace leaven::runtime

using namespace leaven::runtime;

const char* leaven_version() { return LEAVEN_VERSION; }

leaven_pack* leaven_load(const void* bytes, size_t size, const leaven_allocator* allocator, leaven_error* error) {
  const leaven::vm::OperatorTable& all = leaven::vm::kOperatorTable;
  return leaven_load_with(bytes, size, all.operators, all.count, allocator, error);
}

leaven_pack* leaven_load_with(const void* bytes, size_t size, const leaven_operator* const* operators,
                              uint32_t operator_count, const leaven_allocator* allocator, leaven_error* error) {
  const leaven::vm::OperatorTable table = {operators, operators == nullptr ? 0 : operator_count};
  auto* pack = create<leaven_pack>(allocator_or_default(allocator), error);
  const auto* begin = static_cast<const uint8_t*>(bytes);
  if (pack == nullptr || load({begin, begin == nullptr ? begin : begin + size}, table, *pack)) return pack;
  report(pack->heap.error, error);
  leaven_unload(pack);
  return nullptr;
}

void leaven_unload(leaven_pack* pack) {
  if (pack != nullptr) destroy(pack, pack->heap.allocator);
}

uint32_t leaven_asset_count(const leaven_pack* pack) { return pack == nullptr ? 0 : pack->program.listed_assets(); }

leaven_asset_info leaven_asset(const leaven_pack* pack, uint32_t asset) {
  const auto* found = asset_in(pack, asset);
  if (found == nullptr) return {};
  return {pack->program.name(found->name),
          kind_of_asset(*found),
          found->width,
          found->height,
          (found->flags & leaven::kCrisp) != 0 ? 1U : 0U,
          found->output_count,
          found->param_count,
          found->animation_count,
          found->export_count,
          found->direction_count};
}

leaven_output_info leaven_output(const leaven_pack* pack, uint32_t asset, uint32_t output) {
  const auto* owner = asset_in(pack, asset);
  if (owner == nullptr || output >= owner->output_count) return {};
  const auto& found = pack->program.output(*owner, output);
  return {pack->program.name(found.name), found.color ? 4U : 1U};
}

leaven_param_info leaven_param(const leaven_pack* pack, uint32_t asset, uint32_t param) {
  const auto* owner = asset_in(pack, asset);
  if (owner == nullptr || param >= owner->param_count) return {};
  const auto& found = pack->program.routines()[pack->program.param(*owner, param)];
  if (found.kind == leaven::RoutineKind::ColorParam) return {pack->program.name(found.name), 4, 0, 1};
  return {pack->program.name(found.name), 1, found.low, found.high, found.whole ? 1U : 0U};
}

leaven_animation_info leaven_animation(const leaven_pack* pack, uint32_t asset, uint32_t animation) {
  const auto* owner = asset_in(pack, asset);
  if (owner == nullptr || animation >= owner->animation_count) return {};
  const auto& found = pack->program.animation(*owner, animation);
  return {pack->program.name(found.name), found.frames, found.rate, static_cast<leaven_loop>(found.loop)};
}

leaven_export_info leaven_export(const leaven_pack* pack, uint32_t asset, uint32_t export_index) {
  const auto* owner = asset_in(pack, asset);
  if (owner == nullptr || export_index >= owner->export_count) return {};
  const auto& found = pack->program.exported(*owner, export_index);
  return {pack->program.name(found.name), static_cast<leaven_export_kind>(found.kind), found.option_count, found.share};
}

const char* leaven_export_option(const leaven_pack* pack, uint32_t asset, uint32_t export_index, uint32_t option) {
  if (option >= leaven_export(pack, asset, export_index).option_count) return nullptr;
  return pack->program.option(pack->program.exported(*pack->asset(asset), export_index), option);
}

uint32_t leaven_find_asset(const leaven_pack* pack, const char* name) {
  return find_name(name, [&](uint32_t index) { return leaven_asset(pack, index).name; });
}

uint32_t leaven_find_output(const leaven_pack* pack, uint32_t asset, const char* name) {
  return find_name(name, [&](uint32_t index) { return leaven_output(pack, asset, index).name; });
}

uint32_t leaven_find_param(const leaven_pack* pack, uint32_t asset, const char* name) {
  return find_name(name, [&](uint32_t index) { return leaven_param(pack, asset, index).name; });
}

uint32_t leaven_find_animation(const leaven_pack* pack, uint32_t asset, const char* name) {
  return find_name(name, [&](uint32_t index) { return leaven_animation(pack, asset, index).name; });
}

uint32_t leaven_find_export(const leaven_pack* pack, uint32_t asset, const char* name) {
  return find_name(name, [&](uint32_t index) { return leaven_export(pack, asset, index).name; });
}
