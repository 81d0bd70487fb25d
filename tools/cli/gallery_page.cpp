#include "tools/cli/gallery_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace leaven::cli {
namespace {

constexpr const char* kColumns[] = {"Param", "Default", "Limits", "Meaning"};

constexpr std::string_view kHtmlHead = R"(<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gallery</title>
<style>
  body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif; }
  :root { color-scheme: dark; background: #202020; }
  h2 { margin-top: 3rem; }
  img { max-width: 100%; }
  th, td { padding-right: 1.5rem; text-align: left; }
</style>
)";

bool is_among(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

std::string as_markdown(std::string_view text) {
  std::string escaped;
  const size_t after_digits = text.find_first_not_of("0123456789");
  for (size_t i = 0; i < text.size(); ++i) {
    const bool makes_list =
        i == after_digits &&
        (i == 0 ? is_among(text[i], "-+=") : is_among(text[i], ".)") && (i + 1 == text.size() || text[i + 1] == ' '));
    if (makes_list || is_among(text[i], "\\`*_[]<>&#|~$")) escaped += '\\';
    escaped += static_cast<unsigned char>(text[i]) < ' ' ? ' ' : text[i];
  }
  return escaped;
}

std::string as_html(std::string_view text) {
  std::string escaped;
  for (const char letter : text)
    escaped += is_among(letter, "<>&\"") ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  return escaped;
}

std::string as_url(std::string_view path) {
  std::string escaped;
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    escaped +=
        std::isalnum(byte) != 0 || is_among(letter, "-._/") ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

std::string summary_of(const std::vector<Exhibit>& exhibits) {
  std::vector<size_t> sizes;
  sizes.reserve(exhibits.size());
  for (const Exhibit& exhibit : exhibits) sizes.push_back(exhibit.bytes);
  std::sort(sizes.begin(), sizes.end());
  const std::string median = fmt::format(" The median of these {} is {} bytes.", sizes.size(),
                                         (sizes[(sizes.size() - 1) / 2] + sizes[sizes.size() / 2] + 1) / 2);
  return "Each size is that of the recipe's bytecode, compiled alone and not compressed." +
         (sizes.size() > 1 ? median : "");
}

std::string size_of(const Exhibit& exhibit) {
  return fmt::format("{} bytes{}", exhibit.bytes,
                     exhibit.assets > 1 ? fmt::format(" for {} assets", exhibit.assets) : "");
}

std::string contents_of(const Exhibit& exhibit) {
  const auto sentence = [](const char* lead, const std::vector<std::string>& items) {
    return items.empty() ? "" : fmt::format(" {}: {}.", lead, fmt::join(items, ", "));
  };
  return sentence("Outputs", exhibit.outputs) + sentence("Animations", exhibit.animations) +
         sentence("Exports", exhibit.exports);
}

std::string_view file_name_of(const Exhibit& exhibit) {
  return std::string_view(exhibit.source).substr(exhibit.source.rfind('/') + 1);
}

// The last column is left out if no param has a comment.
size_t column_count(const Exhibit& exhibit) {
  const bool bare =
      std::all_of(exhibit.params.begin(), exhibit.params.end(), [](const auto& param) { return param.back().empty(); });
  return std::size(kColumns) - (bare ? 1 : 0);
}

std::string markdown_table(const Exhibit& exhibit) {
  const size_t columns = column_count(exhibit);
  std::string table = fmt::format("\n| {} |\n|", fmt::join(kColumns, kColumns + columns, " | "));
  for (size_t i = 0; i < columns; ++i) table += "---|";
  for (const auto& param : exhibit.params) {
    table += "\n|";
    for (size_t i = 0; i < columns; ++i) table += fmt::format(" {} |", as_markdown(param[i]));
  }
  return table + '\n';
}

std::string html_table(const Exhibit& exhibit) {
  const size_t columns = column_count(exhibit);
  std::string table =
      fmt::format("<table>\n<tr><th>{}</th></tr>\n", fmt::join(kColumns, kColumns + columns, "</th><th>"));
  for (const auto& param : exhibit.params) {
    table += "<tr>";
    for (size_t i = 0; i < columns; ++i) table += fmt::format("<td>{}</td>", as_html(param[i]));
    table += "</tr>\n";
  }
  return table + "</table>\n";
}

}  // namespace

std::string markdown_page(const std::vector<Exhibit>& exhibits) {
  std::string page = fmt::format("# Gallery\n\n{}\n\n{}\n", kGalleryMark, summary_of(exhibits));
  for (const Exhibit& exhibit : exhibits) {
    page += fmt::format("\n## {}\n", as_markdown(exhibit.name));
    if (!exhibit.description.empty()) page += fmt::format("\n{}\n", as_markdown(exhibit.description));
    for (const auto* row : {&exhibit.large, &exhibit.small}) {
      if (!row->empty()) page += '\n';
      for (const Exhibit::Figure& figure : *row)
        page += fmt::format("![{}]({})\n", as_markdown(figure.caption), as_url(figure.file));
    }
    page += fmt::format("\n**{}** from [{}]({}).{}\n", size_of(exhibit), as_markdown(file_name_of(exhibit)),
                        as_url(exhibit.source), as_markdown(contents_of(exhibit)));
    if (!exhibit.params.empty()) page += markdown_table(exhibit);
  }
  return page;
}

std::string html_page(const std::vector<Exhibit>& exhibits) {
  std::string page = fmt::format("<!DOCTYPE html>\n{}\n{}<h1>Gallery</h1>\n<p>{}</p>\n", kGalleryMark, kHtmlHead,
                                 summary_of(exhibits));
  for (const Exhibit& exhibit : exhibits) {
    page += fmt::format("\n<h2 id=\"{0}\">{0}</h2>\n", as_html(exhibit.name));
    if (!exhibit.description.empty()) page += fmt::format("<p>{}</p>\n", as_html(exhibit.description));
    for (const auto* row : {&exhibit.large, &exhibit.small}) {
      std::string images;
      for (const Exhibit::Figure& figure : *row)
        images +=
            fmt::format("<img src=\"{0}\" alt=\"{1}\" title=\"{1}\">\n", as_url(figure.file), as_html(figure.caption));
      if (!images.empty()) page += fmt::format("<div>\n{}</div>\n", images);
    }
    page += fmt::format("<p><b>{}</b> from <a href=\"{}\">{}</a>.{}</p>\n", size_of(exhibit), as_url(exhibit.source),
                        as_html(file_name_of(exhibit)), as_html(contents_of(exhibit)));
    if (!exhibit.params.empty()) page += html_table(exhibit);
  }
  return page + "</html>\n";
}

}  // namespace leaven::cli
