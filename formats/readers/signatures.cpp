#include "formats/readers/signatures.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::readers {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kLfsPointer = "a Git LFS pointer";

struct Signature {
  std::string_view start;  // ? stands for any byte
  std::string_view kind;
};

constexpr Signature kSignatures[] = {
    {kPngStart, "a PNG image"},
    {kJpegStart, "a JPEG image"},
    {"GIF8", "a GIF image"},
    {"BM????\0\0\0\0"sv, "a BMP image"},
    {"RIFF????WEBP", "a WebP image"},
    {"II*\0"sv, "a TIFF image"},
    {"MM\0*"sv, "a TIFF image"},
    {"8BPS", "a Photoshop PSD file"},
    {"gimp xcf", "a GIMP XCF file"},
    {"????\xE0\xA5", "an Aseprite file"},
    {"????ftypavi", "an AVIF image"},
    {"????ftyphei", "a HEIC image"},
    {"????ftypmif1", "a HEIC image"},
    {"\xFF\x0A", "a JPEG XL image"},
    {"????JXL ", "a JPEG XL image"},
    {"????jP  ", "a JPEG 2000 image"},
    {"v/1\x01", "an OpenEXR image"},
    {"#?RADIANCE", "a Radiance HDR image"},
    {"DDS ", "a DDS texture"},
    {"\xABKTX", "a KTX texture"},
    {"qoif", "a QOI image"},
    {"%PDF", "a PDF document"},
    {"PK\x03\x04", "a ZIP archive"},
    {"<svg", "an SVG drawing"},
    {"<?xml", "an SVG or other XML file"},
    {"<!DOCTYPE html", "a web page"},
    {"<!doctype html", "a web page"},
    {"<html", "a web page"},
    {"version https://git-lfs", kLfsPointer},
    {"RIFF????PAL ", "a RIFF palette"},
    {"ASEF", "an Adobe swatch exchange file"},
};

bool matches(std::string_view bytes, std::string_view start) {
  return bytes.size() >= start.size() &&
         std::equal(start.begin(), start.end(), bytes.begin(),
                    [](char wanted, char got) { return wanted == '?' || wanted == got; });
}

}  // namespace

std::string_view kind_of(std::string_view bytes) {
  for (const Signature& signature : kSignatures) {
    if (matches(bytes, signature.start)) return signature.kind;
  }
  return bytes.ends_with("TRUEVISION-XFILE.\0"sv) ? "a TGA image" : "";
}

std::string wrong_kind(std::string_view bytes, std::string_view wanted) {
  const std::string_view kind = kind_of(bytes);
  if (kind.empty()) return fmt::format("this is not {}", wanted);
  if (kind == kLfsPointer) return fmt::format("this is {}; fetch the real file with `git lfs pull`", kind);
  return fmt::format("this is {}, not {}", kind, wanted);
}

}  // namespace leaven::readers
