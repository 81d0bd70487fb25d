// Chooses among the writers, and puts a picture in the form that each one stores.
#pragma once

#include "formats/files/mipmaps.hpp"

#include <array>
#include <filesystem>
#include <optional>
#include <string_view>

namespace leaven {

enum class FileFormat : uint8_t { Png, Tga, Raw, Ktx2, Gif };

struct FileFormatInfo {
  std::string_view name;  // also the extension
  uint32_t most_bits;
};

inline constexpr std::array<FileFormatInfo, 5> kFileFormats = {
    {{"png", 16}, {"tga", 8}, {"raw", 32}, {"ktx2", 32}, {"gif", 8}}};

constexpr const FileFormatInfo& info_of(FileFormat format) { return kFileFormats[static_cast<size_t>(format)]; }

// By the extension, in either case.
std::optional<FileFormat> format_named_by(const std::filesystem::path& path);

// Takes grey or RGBA, or RGB for PNG and TGA. It leaves `picture` as the file has it.
std::vector<uint8_t> encode_as(FileFormat format, Picture& picture, Content content);

}  // namespace leaven
