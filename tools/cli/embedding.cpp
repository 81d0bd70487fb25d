// The names in a pack are identifiers, which the loader has checked, so none can break out of the source.
#include "tools/cli/embedding.hpp"

#include "compiler/disassembler.hpp"
#include "formats/files/file_io.hpp"
#include "runtime/internal.hpp"

#include <fmt/format.h>

namespace leaven::cli {
namespace {

constexpr size_t kEmbeddedBytesInLine = 20;

class IdList {
 public:
  explicit IdList(std::string prefix) : prefix_(std::move(prefix)) {}

  void add(std::string_view kind, const std::string& name, uint32_t index) {
    const std::string id = fmt::format("{}_{}_{}", prefix_, kind, name);
    if (!taken_.insert(id).second)
      throw Failure(fmt::format("two things would both be `{}` in C; rename an asset or one of its names", id));
    lines_ += fmt::format("  {} = {},\n", id, index);
  }

  template <class Info>
  void add_all(std::string_view kind, const Pack& pack, uint32_t asset, Info (Pack::*info)(uint32_t, uint32_t) const) {
    for (uint32_t i = 0; (pack.*info)(asset, i).name != nullptr; ++i)
      add(kind, fmt::format("{}_{}", pack.asset(asset).name, (pack.*info)(asset, i).name), i);
  }

  [[nodiscard]] const std::string& lines() const { return lines_; }

 private:
  std::string prefix_;
  std::set<std::string> taken_;
  std::string lines_;
};

std::string load_signature(const std::string& prefix) {
  return fmt::format("leaven_pack* {}_load(const leaven_allocator* allocator, leaven_error* error)", prefix);
}

std::string in_c_linkage(const std::string& text) {
  return fmt::format("#ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n{}\n#ifdef __cplusplus\n}}\n#endif\n", text);
}

std::string embedded_header(const Pack& pack, const std::string& prefix) {
  IdList ids(prefix);
  for (uint32_t asset = 0; asset < pack.asset_count(); ++asset) {
    ids.add("asset", pack.asset(asset).name, asset);
    ids.add_all("output", pack, asset, &Pack::output);
    ids.add_all("animation", pack, asset, &Pack::animation);
    ids.add_all("export", pack, asset, &Pack::exported);
  }
  return fmt::format(
      "{0}\n#ifndef LEAVEN_EMBEDDED_{1}\n#define LEAVEN_EMBEDDED_{1}\n\n#include \"leaven.h\"\n\n"
      "enum {{\n{2}  {1}_assets = {3}\n}};\n\n{4}\n#endif\n",
      kEmbeddedNotice, prefix, ids.lines(), pack.asset_count(),
      in_c_linkage(fmt::format("/* As leaven_load. */\n{};\n", load_signature(prefix))));
}

std::string embedded_body(const Pack& pack, std::span<const uint8_t> bytes, const std::string& prefix) {
  std::string text;
  std::string table;
  const std::set<std::string_view> operators = compiler::operators_in(pack.get()->program);
  for (const std::string_view name : operators) {
    text += fmt::format("extern const leaven_operator leaven_operator_{};\n", name);
    table += fmt::format("    &leaven_operator_{},\n", name);
  }
  text += fmt::format("\n{0};\n\n{0} {{\n  static const leaven_operator* const operators[] = {{\n{1}    NULL}};\n",
                      load_signature(prefix), table);
  text += "  static const unsigned char bytes[] = {\n";
  for (size_t at = 0; at < bytes.size(); at += kEmbeddedBytesInLine)
    text +=
        fmt::format("    {},\n", fmt::join(bytes.subspan(at, std::min(kEmbeddedBytesInLine, bytes.size() - at)), ", "));
  text += fmt::format("  }};\n  return leaven_load_with(bytes, sizeof bytes, operators, {}, allocator, error);\n}}\n",
                      operators.size());
  return fmt::format("{}\n#include \"leaven.h\"\n\n{}", kEmbeddedNotice, in_c_linkage(text));
}

}  // namespace

EmbeddedSource embedded_source(std::span<const uint8_t> bytes, const std::string& prefix) {
  leaven_error error;
  const Pack pack(bytes, &error);
  if (!pack) throw Failure(error.message);
  return {embedded_header(pack, prefix), embedded_body(pack, bytes, prefix)};
}

}  // namespace leaven::cli
