#include "formats/readers/palette_reader.hpp"

#include "formats/files/file_io.hpp"
#include "formats/readers/plain_text.hpp"
#include "formats/readers/signatures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace leaven {
namespace {

using Color = std::array<uint8_t, 4>;

constexpr std::string_view kWanted = "a GIMP .gpl, JASC .pal or .hex palette";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string_view take_word(std::string_view& line, std::string_view ends = " ") {
  const std::string_view word = line.substr(0, line.find_first_of(ends));
  line = trimmed(line.substr(word.size()));
  return word;
}

bool starts_like(std::string_view text, std::string_view lower_case) {
  const auto same = [](char wanted, char got) {
    return wanted == (got >= 'A' && got <= 'Z' ? got + ('a' - 'A') : got);
  };
  return text.size() >= lower_case.size() && std::equal(lower_case.begin(), lower_case.end(), text.begin(), same);
}

// Saturates, so that a huge number is still reported as too large.
std::optional<uint32_t> number_of(std::string_view word, int base = 10) {
  uint32_t value = UINT32_MAX;
  const char* end = word.data() + word.size();
  if (word.empty() || std::from_chars(word.data(), end, value, base).ptr != end) return std::nullopt;
  return value;
}

std::string quoted(std::string_view text) {
  constexpr size_t kLongest = 32;
  std::string shown(text.substr(0, kLongest));
  std::replace_if(
      shown.begin(), shown.end(), [](uint8_t byte) { return byte < ' ' || byte > '~'; }, '?');
  return fmt::format("`{}{}`", shown, text.size() > kLongest ? "..." : "");
}

bool is_comment(std::string_view line) {
  return line.starts_with('#') || line.starts_with(';') || line.starts_with("//");
}

std::string_view take_hex_word(std::string_view& line) {
  if (line.starts_with('#')) line.remove_prefix(1);
  return take_word(line, " ,;/");
}

bool is_color(std::string_view word) { return (word.size() == 6 || word.size() == 8) && number_of(word, 16); }

// A # starts both colours and comments. A mistyped colour must not pass for a comment, and be lost.
bool resembles_color(std::string_view word) {
  const size_t strays = std::count_if(word.begin(), word.end(), [](char c) { return !number_of({&c, 1}, 16); });
  const bool has_digit = word.find_first_of("0123456789") != std::string_view::npos;
  return word.size() >= 3 && strays <= word.size() / (has_digit ? 3 : 5);
}

class PaletteReader {
 public:
  PaletteReader(std::string_view text, const std::string& name) : rest_(text), name_(name) {}

  std::vector<Color> read() {
    const std::string_view text = rest_;
    while (next_line() && is_comment(line_)) {
      // Its colours are AARRGGBB, which would pass for RRGGBBAA.
      if (starts_like(trimmed(line_.substr(1)), "paint.net palette"))
        fail(fmt::format("this is a Paint.NET palette, not {}", kWanted));
    }
    if (starts_like(line_, "gimp palette")) {
      read_gimp();
    } else if (starts_like(line_, "jasc-pal")) {
      read_jasc();
    } else {
      rest_ = text;
      line_number_ = 0;
      read_hex();
    }
    if (colors_.empty()) throw Failure(fmt::format("{}: the palette has no colours", name_));
    return std::move(colors_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw Failure(fmt::format("{}:{}: {}", name_, line_number_, cause));
  }

  // Skips blank lines.
  bool next_line() {
    for (line_ = {}; line_.empty() && !rest_.empty(); ++line_number_) {
      const size_t end = std::min(rest_.find('\n'), rest_.size());
      line_ = trimmed(rest_.substr(0, end));
      rest_.remove_prefix(std::min(end + 1, rest_.size()));
    }
    return !line_.empty();
  }

  bool next_entry() {
    while (next_line()) {
      if (!is_comment(line_)) return true;
    }
    return false;
  }

  void add(const Color& color) {
    if (colors_.size() == kMaxPaletteColors)
      fail(fmt::format("a palette can have at most {} colours", kMaxPaletteColors));
    colors_.push_back(color);
  }

  uint8_t take_channel(std::string_view channel) {
    if (line_.empty()) fail(fmt::format("the colour has no {} value", channel));
    const std::string_view word = take_word(line_, " #;");
    const std::optional<uint32_t> value = number_of(word);
    if (!value || *value > 255)
      fail(
          fmt::format("{} must be a whole number from 0 to 255, not {}", channel, quoted(word.empty() ? line_ : word)));
    return static_cast<uint8_t>(*value);
  }

  Color take_rgb() { return {take_channel("red"), take_channel("green"), take_channel("blue"), 255}; }

  // Whatever follows the numbers is the colour's name, even if it is a number too.
  void read_gimp() {
    bool has_alpha = false;
    while (next_entry()) {
      if (starts_like(line_, "name:") || starts_like(line_, "columns:")) continue;
      if (starts_like(line_, "channels:")) {
        const std::string_view channels = trimmed(line_.substr(line_.find(':') + 1));
        has_alpha = channels.size() == 4 && starts_like(channels, "rgba");
        if (!has_alpha && (channels.size() != 3 || !starts_like(channels, "rgb")))
          fail(fmt::format("the channels must be RGB or RGBA, not {}", quoted(channels)));
        continue;
      }
      Color color = take_rgb();
      if (has_alpha) color[3] = take_channel("alpha");
      add(color);
    }
  }

  void read_jasc() {
    if (!next_entry()) return;
    if (line_ != "0100") fail(fmt::format("expected the version 0100, not {}", quoted(line_)));
    if (!next_entry()) return;
    const std::string_view count_text = take_word(line_);
    const std::optional<uint32_t> count = number_of(count_text);
    if (!count || (!line_.empty() && !is_comment(line_))) fail("expected the number of colours, alone on its line");
    const size_t count_line = line_number_;
    while (next_entry()) {
      Color color = take_rgb();
      if (!line_.empty() && line_[0] >= '0' && line_[0] <= '9') color[3] = take_channel("alpha");  // from Aseprite
      add(color);
    }
    line_number_ = count_line;
    if (colors_.size() != *count)
      fail(fmt::format("the count of colours is {}, but the file has {}", quoted(count_text), colors_.size()));
  }

  // Whatever follows a colour is its name.
  void read_hex() {
    while (next_line()) {
      const std::string_view whole = line_;
      const std::string_view digits = take_hex_word(line_);
      if (is_comment(whole) && !(whole.starts_with('#') && resembles_color(digits))) continue;
      if (!is_color(digits)) {
        const bool may_be_header = colors_.empty() && !resembles_color(digits);
        fail(fmt::format("expected {}a colour as RRGGBB or RRGGBBAA, not {}",
                         may_be_header ? "`GIMP Palette`, `JASC-PAL` or " : "", quoted(whole)));
      }
      if (line_.starts_with(',')) line_ = trimmed(line_.substr(1));
      if (is_color(take_hex_word(line_))) fail("put each colour on a line of its own");
      Color color = {0, 0, 0, 255};
      for (size_t i = 0; i < digits.size() / 2; ++i) color[i] = number_of(digits.substr(2 * i, 2), 16).value_or(0);
      add(color);
    }
  }

  std::string_view rest_;
  std::string_view line_;
  size_t line_number_ = 0;
  const std::string& name_;
  std::vector<Color> colors_;
};

}  // namespace

std::vector<Color> read_palette(std::string_view bytes, const std::string& name) {
  if (bytes.empty()) throw Failure(fmt::format("{}: the file is empty", name));
  const std::string text = readers::plain_text(bytes);
  if (!readers::kind_of(bytes).empty() || text.find('\0') != std::string::npos)
    throw Failure(fmt::format("{}: {}", name, readers::wrong_kind(bytes, kWanted)));
  return PaletteReader(text, name).read();
}

}  // namespace leaven
