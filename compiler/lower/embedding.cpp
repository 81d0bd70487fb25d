#include "compiler/lower/embedding.hpp"

#include "compiler/encode/chunk.hpp"
#include "formats/files/file_io.hpp"
#include "formats/readers/image_reader.hpp"
#include "formats/readers/palette_reader.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace leaven::compiler {
namespace {

constexpr size_t kMaxColors = 256;

uint32_t depth_for(size_t largest) { return largest < 2 ? 1 : (largest < 4 ? 2 : (largest < 16 ? 4 : 8)); }

std::string pack_predicted(const Picture& picture) {
  const PictureData layout = {picture.width, picture.height, picture.channels, picture.depth, 0, true};
  const size_t pixels = size_t{picture.width} * picture.height;
  const auto step = static_cast<ptrdiff_t>(picture.channels);
  const auto surprise = [&](size_t pixel, uint32_t channel) {
    const uint8_t* value = &picture.pixels[pixel * step + channel];
    return *value - PictureData::guess(value, step, step * picture.width, pixel % picture.width, pixel / picture.width);
  };
  std::vector<uint8_t> samples;
  for (uint32_t channel = 0; channel < picture.channels; ++channel) {
    for (size_t pixel = 0; pixel < pixels; ++pixel)
      samples.push_back(surprise(pixel, channel) - (layout.follows_green(channel) ? surprise(pixel, 1) : 0));
  }
  return pack_samples(layout, {}, samples);
}

// With a palette, where that is smaller.
std::string pack_plain(const Picture& picture) {
  PictureData layout = {picture.width, picture.height, picture.channels, picture.depth};
  std::unordered_map<uint32_t, uint8_t> known;
  std::vector<uint8_t> palette;
  std::vector<uint8_t> indices;
  for (size_t at = 0; at < picture.size() && picture.depth == 8 && known.size() <= kMaxColors; at += picture.channels) {
    const std::span<const uint8_t> pixel = picture.bytes().subspan(at, picture.channels);
    uint32_t key = 0;
    std::memcpy(&key, pixel.data(), pixel.size());
    const auto [entry, fresh] = known.emplace(key, static_cast<uint8_t>(known.size()));
    if (fresh) palette.insert(palette.end(), pixel.begin(), pixel.end());
    indices.push_back(entry->second);
  }
  const uint32_t depth = depth_for(known.size() - 1);
  if (known.empty() || known.size() > kMaxColors || palette.size() + indices.size() * depth / 8 >= picture.size()) {
    return pack_samples(layout, {}, picture.bytes());
  }
  layout.depth = depth;
  return pack_samples(layout, palette, indices);
}

std::string pack_palette(const std::vector<std::array<uint8_t, 4>>& colors) {
  const bool opaque = std::all_of(colors.begin(), colors.end(), [](const auto& color) { return color[3] == 255; });
  std::vector<uint8_t> samples;
  for (const auto& color : colors) samples.insert(samples.end(), color.begin(), color.end() - (opaque ? 1 : 0));
  return pack_samples({static_cast<uint32_t>(colors.size()), 1, opaque ? 3U : 4U, 8}, {}, samples);
}

// Or -1.
int value_of_cell(char letter) {
  if (letter == '.' || letter == ' ') return 0;
  if (letter == '#') return 1;
  if (is_digit(letter)) return letter - '0';
  const int lower = letter | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

const Node* first_image(const Routine& routine, std::map<const Routine*, const Node*>& known) {
  const auto [entry, fresh] = known.emplace(&routine, nullptr);
  for (auto node = routine.nodes.begin(); fresh && node != routine.nodes.end() && entry->second == nullptr; ++node) {
    if (node->code == Code::Operator && node->op->name == "image") entry->second = node->in[0];
    if (node->code == Code::Call) entry->second = first_image(*node->routine, known);
  }
  return entry->second;
}

}  // namespace

std::string pack_samples(const PictureData& layout, std::span<const uint8_t> palette,
                         std::span<const uint8_t> samples) {
  Chunk out;
  for (const size_t number : {layout.width, layout.height, layout.channels}) out.varint(number);
  out.byte(layout.predicted ? PictureData::kPredicted : layout.depth);
  out.varint(palette.size() / layout.channels);
  out.bytes.insert(out.bytes.end(), palette.begin(), palette.end());
  for (size_t i = 0; i < samples.size(); ++i) {
    const size_t shift = i * layout.depth % 8;
    if (shift == 0) out.byte(0);
    out.bytes.back() |= samples[i] << shift;
  }
  return {out.bytes.begin(), out.bytes.end()};
}

size_t compressed_size(std::string_view bytes) {
  constexpr int kQuickLevel = 3;
  std::vector<uint8_t> room(ZSTD_compressBound(bytes.size()));
  return ZSTD_compress(room.data(), room.size(), bytes.data(), bytes.size(), kQuickLevel);
}

// A pack may also go without zstd, so prediction never replaces a smaller palette.
std::string pack_picture(const Picture& picture) {
  std::string plain = pack_plain(picture);
  if (picture.depth != 8 || plain.size() < picture.size()) return plain;
  std::string predicted = pack_predicted(picture);
  return compressed_size(predicted) < compressed_size(plain) ? std::move(predicted) : std::move(plain);
}

std::string pack_file(bool palette, const Span& name, Modules& modules, Diagnostics& diagnostics) {
  try {
    const auto [bytes, path] = modules.read_beside(name);
    return palette ? pack_palette(read_palette(bytes, path.string())) : pack_picture(read_image(bytes, path.string()));
  } catch (const Failure& failure) {
    diagnostics.error(name, failure.what());
    return {};
  }
}

std::string pack_pixel_art(const std::vector<Span>& rows, Diagnostics& diagnostics) {
  const auto refuse = [&](const Span& span, const std::string& message) {
    return diagnostics.error(span, message), std::string();
  };
  const size_t width = rows[0].text().size();
  if (width == 0 || width > kMaxSide || rows.size() > kMaxSide)
    return refuse(rows[0], fmt::format("a side must be from 1 to {} pixels", kMaxSide));
  std::vector<uint8_t> samples;
  for (const Span& row : rows) {
    for (uint32_t at = row.begin; at < row.end; ++at) {
      const int value = value_of_cell(row.source->text()[at]);
      if (value < 0)
        return refuse({row.source, at, row.end}, "a pixel is `.` or a space for 0, `#` for 1, or a hex digit");
      samples.push_back(static_cast<uint8_t>(value));
    }
    if (row.text().size() != width)
      return refuse(row, fmt::format("this row has {} pixels, and the first has {}", row.text().size(), width));
  }
  const uint32_t depth = depth_for(*std::max_element(samples.begin(), samples.end()));
  return pack_samples({static_cast<uint32_t>(width), static_cast<uint32_t>(rows.size()), 1, depth}, {}, samples);
}

PictureData data_of(const Node& data) {
  const std::span<const uint8_t> bytes = bytes_of(data.bytes);
  return PictureData::read({bytes.data(), bytes.data() + bytes.size()});
}

void take_sizes_from_images(Modules& modules) {
  std::map<const Routine*, const Node*> known;
  for (Module& module : modules.all()) {
    for (Routine& asset : module.routines) {
      if (asset.syntax->form != Form::Asset || asset.is_crowd()) continue;
      const std::vector<Syntax>& body = (*asset.syntax)[0].children;
      const bool sized =
          std::any_of(body.begin(), body.end(), [](const Syntax& line) { return line.form == Form::Size; });
      const Node* image = sized ? nullptr : first_image(asset, known);
      if (image == nullptr) continue;
      asset.width = data_of(*image).width;
      asset.height = data_of(*image).height;
    }
  }
}

}  // namespace leaven::compiler
