// The gallery's page, as Markdown or HTML. All its strings are plain text, and are escaped here.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace leaven::cli {

struct Exhibit {
  struct Figure {
    std::string file;
    std::string caption;
  };

  std::string name;
  std::string description;
  std::string source;  // relative to the page
  size_t bytes = 0;
  size_t assets = 1;  // that share those bytes
  std::vector<std::string> outputs;
  std::vector<std::string> animations;
  std::vector<std::string> exports;
  std::vector<std::array<std::string, 4>> params;  // the name, default, limits and comment
  std::vector<Figure> large;
  std::vector<Figure> small;
};

// Every page has this, so that no other file is taken for one and replaced.
inline constexpr std::string_view kGalleryMark = "<!-- Written by `leaven gallery`. -->";

std::string markdown_page(const std::vector<Exhibit>& exhibits);
std::string html_page(const std::vector<Exhibit>& exhibits);

}  // namespace leaven::cli
