#include "formats/readers/palette_reader.hpp"

#include "formats/files/file_io.hpp"
#include "formats/readers/signatures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace leaven {
namespace {

using Color = std::array<uint8_t, 4>;

constexpr std::string_view kWanted = "a GIMP .gpl, JASC .pal or .hex palette";

// Only ASCII has meaning in a palette, so UTF-16 needs no true decoding. Without a BOM it shows in a zero byte.
std::string narrowed(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF") || bytes.size() < 2) return std::string(bytes.substr(bytes.size() < 2 ? 0 : 3));
  const bool little = bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0);
  const bool big = bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0);
  if (!little && !big) return std::string(bytes);
  std::string text;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const int unit =
        static_cast<uint8_t>(bytes[at + (big ? 0 : 1)]) << 8 | static_cast<uint8_t>(bytes[at + (big ? 1 : 0)]);
    if (unit == 0xA0) {
      text += ' ';
    } else if (unit != 0xFEFF) {
      text += unit < 0x80 ? static_cast<char>(unit) : '?';
    }
  }
  return text;
}

// LF ends each line, and a plain space stands for a tab or for the no-break space that comes with text from the web.
std::string plain_text(std::string_view bytes) {
  const std::string text = narrowed(bytes);
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    if (rest.starts_with("\r\n") || rest == "\x1A") continue;  // DOS ends a file with Ctrl-Z
    if (rest.starts_with("\xC2\xA0") || rest[0] == '\t') {
      at += rest[0] == '\t' ? 0 : 1;
      plain += ' ';
    } else {
      plain += rest[0] == '\r' ? '\n' : rest[0];
    }
  }
  return plain;
}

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
  return fmt::format("'{}{}'", shown, text.size() > kLongest ? "..." : "");
}

bool is_comment(std::string_view line) {
  return line.starts_with('#') || line.starts_with(';') || line.starts_with("//");
}

class PaletteReader {
 public:
  PaletteReader(std::string_view text, const std::string& name) : rest_(text), name_(name) {}

  std::vector<Color> read() {
    const bool has_text = next_line();
    // Its colours are AARRGGBB, which would pass for RRGGBBAA.
    if (starts_like(line_, ";paint.net") || starts_like(line_, "; paint.net"))
      fail(fmt::format("this is a Paint.NET palette, not {}", kWanted));
    PaletteReader start = *this;
    while (is_comment(line_) && next_line()) {
    }
    if (starts_like(line_, "gimp palette")) {
      read_gimp();
    } else if (starts_like(line_, "jasc-pal")) {
      read_jasc();
    } else if (has_text) {
      start.read_hex();
      colors_ = std::move(start.colors_);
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

  void read_hex() {
    do {
      while (!line_.empty() && take_hex()) {
        // A list may run on along the line after a comma. Anything else after a colour is its name.
        if (line_.starts_with(',')) {
          line_ = trimmed(line_.substr(1));
          if (!is_hex(line_)) break;
        } else if (!is_hex(line_)) {
          break;
        } else if (!line_.starts_with('#')) {
          fail("put each colour on a line of its own, or commas between them");
        }
      }
    } while (next_line());
  }

  static std::string_view hex_digits(std::string_view line) {
    if (line.starts_with('#')) line.remove_prefix(1);
    return take_word(line, " ,;/");
  }

  static bool is_hex(std::string_view line) {
    const std::string_view digits = hex_digits(line);
    return (digits.size() == 6 || digits.size() == 8) && number_of(digits, 16).has_value();
  }

  // False at a comment. A # starts one, unless what follows looks like a mistyped colour.
  bool take_hex() {
    const std::string_view digits = hex_digits(line_);
    if (!is_hex(line_)) {
      const auto count = static_cast<size_t>(std::count_if(digits.begin(), digits.end(), [](char letter) {
        return number_of({&letter, 1}, 16).has_value();
      }));
      const bool is_alone = digits.size() + 1 == line_.size();
      const bool is_typo = line_.starts_with('#') && count >= (is_alone ? 1 : 5) &&
                           digits.size() - count <= (count >= 5 && digits.size() <= 8 ? 1 : 0);
      if (is_comment(line_) && !is_typo) return false;
      if (colors_.empty() && !is_typo)
        fail(fmt::format("expected 'GIMP Palette', 'JASC-PAL' or a colour as RRGGBB or RRGGBBAA, not {}",
                         quoted(line_)));
      fail(fmt::format("expected a colour as RRGGBB or RRGGBBAA, not {}", quoted(line_)));
    }
    Color color = {0, 0, 0, 255};
    for (size_t i = 0; i < digits.size() / 2; ++i) color[i] = number_of(digits.substr(2 * i, 2), 16).value_or(0);
    add(color);
    take_word(line_, " ,;/");
    return true;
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
  const std::string text = plain_text(bytes);
  if (!readers::kind_of(bytes).empty() || text.find('\0') != std::string::npos)
    throw Failure(fmt::format("{}: {}", name, readers::wrong_kind(bytes, kWanted)));
  return PaletteReader(text, name).read();
}

}  // namespace leaven
