#include "compiler/keep/listing.hpp"

#include "formats/files/file_io.hpp"
#include "formats/format.hpp"

#include <fmt/core.h>

#include <charconv>
#include <set>

namespace leaven::compiler::keep {
namespace {

std::vector<Line> read_lines(const std::vector<Syntax>& entries, Diagnostics& diagnostics);

Step read_step(const Syntax& syntax, Diagnostics& diagnostics) {
  Step step = {std::string(syntax[0].text())};
  step.span = syntax.span;
  for (Line& line : read_lines(syntax[1].children, diagnostics)) {
    if (line.name == "on") {
      step.part = line.value_span.text();
    } else {
      step.lines.push_back(std::move(line));
    }
  }
  return step;
}

std::vector<Line> read_lines(const std::vector<Syntax>& entries, Diagnostics& diagnostics) {
  std::vector<Line> lines;
  std::set<std::string> names;
  for (const Syntax& entry : entries) {
    Line line = {normalised(entry.text()), "", entry[0].form == Form::Steps};
    line.span = entry.name.source == nullptr ? entry.span : entry.name;
    line.value_span = entry[0].span;
    if (line.is_list) {
      for (const Syntax& step : entry[0].children) line.steps.push_back(read_step(step, diagnostics));
    } else {
      line.text = line.value_span.text();
    }
    if (line.name.empty()) {
      diagnostics.error(line.span, "this needs a name, as in `seed: 17`");
    } else if (!names.insert(line.name).second) {
      diagnostics.error(line.span, fmt::format("`{}` is given twice", line.name));
    } else {
      lines.push_back(std::move(line));
    }
  }
  return lines;
}

std::string written_value(const Line& line) {
  if (!line.is_list) return line.text;
  std::string text = "[";
  for (const Step& step : line.steps) {
    std::string arguments = step.part.empty() ? "" : "on: " + step.part;
    for (const Line& argument : step.lines)
      arguments += fmt::format("{}{}: {}", arguments.empty() ? "" : ", ", argument.name, written_value(argument));
    text += fmt::format("\n{}({})", step.kind, arguments);
  }
  return text + (line.steps.empty() ? "]" : "\n]");
}

}  // namespace

Listing read_listing(const Syntax& keep, Diagnostics& diagnostics) {
  Listing listing = {std::string(keep.text()), std::string(keep[0].text())};
  listing.span = keep.name;
  listing.lines = read_lines(keep[2].children, diagnostics);
  bool seeded = false;
  for (Line& line : read_lines(keep[1].children, diagnostics)) {
    if (line.name != "seed") {
      listing.settings.push_back(std::move(line));
      continue;
    }
    const std::optional<uint64_t> seed = whole_bits_in(line.text);
    if (!seed) diagnostics.error(line.value_span, "a seed is a whole number that fits 64 bits");
    listing.seed = seed.value_or(0);
    listing.negative_seed = line.text.starts_with('-') && listing.seed != 0;
    seeded = true;
  }
  if (!seeded)
    diagnostics.error(
        keep[1].span,
        fmt::format("this needs the seed that draws what is not listed, as in `{}(seed: 17)`", listing.source));
  return listing;
}

std::string written(const Line& line) { return fmt::format("{} = {}", line.name, written_value(line)); }

std::string written(const Listing& listing, const std::string& import_path) {
  std::string text =
      fmt::format("import \"{}\"\n\nkeep {} = {}(seed: {}{}", import_path, listing.name, listing.source,
                  listing.negative_seed ? "-" : "", listing.negative_seed ? 0 - listing.seed : listing.seed);
  for (const Line& setting : listing.settings) text += fmt::format(", {}: {}", setting.name, setting.text);
  text += listing.lines.empty() ? ") {" : ") {\n";
  for (const Line& line : listing.lines) text += written(line) + "\n";
  return text + "}\n";
}

std::string import_path(const std::filesystem::path& source, const std::filesystem::path& from) {
  namespace fs = std::filesystem;
  const fs::path file = fs::absolute(source);
  const fs::path folder = fs::weakly_canonical(fs::absolute(from).parent_path());
  std::string path = (fs::proximate(file.parent_path(), folder) / file.filename()).lexically_normal().generic_string();
  if (path.find_first_of("\"\\\n\r") != std::string::npos || file.extension().empty())
    throw Failure(fmt::format("{} cannot be imported by that name; rename it", source.string()));
  return path;
}

std::string normalised(std::string_view text) {
  std::string plain;
  bool in_color = false;
  for (const char c : text) {
    in_color = c == '#' || (in_color && is_name_part(c));
    if (c > ' ') plain += in_color && c >= 'A' && c <= 'F' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return plain;
}

std::optional<uint64_t> whole_bits_in(std::string_view text) {
  const std::string digits = normalised(text);
  const bool negative = digits.starts_with('-');
  const char* last = digits.data() + digits.size();
  uint64_t bits = 0;
  const auto [end, fault] = std::from_chars(digits.data() + (negative ? 1 : 0), last, bits);
  if (end != last || fault != std::errc() || (negative && bits > uint64_t{1} << 63)) return std::nullopt;
  return negative ? 0 - bits : bits;
}

}  // namespace leaven::compiler::keep
