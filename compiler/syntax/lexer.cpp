#include "compiler/syntax/lexer.hpp"

#include "formats/number_codec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace leaven::compiler {
namespace {

constexpr std::string_view kPairs[] = {"..", "<=", ">=", "==", "!=", "->"};
constexpr std::string_view kSingles = "()[]{},;:.=+-*/^~<>@";

// Spaces that word processors and web pages put in: no-break, narrow, thin, zero-width and a stray BOM.
constexpr std::string_view kSpaces[] = {" ", "\t", "\f", "\u00A0", "\u202F", "\u2009", "\u200B", "\uFEFF"};

struct Mistake {
  std::string_view text;
  std::string_view advice;
};

constexpr std::string_view kCurlyQuotes = "curly quotes are not quotes in a recipe; type a straight \"";
constexpr std::string_view kDash = "this is a typographic dash; type a plain -";
constexpr Mistake kMistakes[] = {
    {"\u201C", kCurlyQuotes},
    {"\u201D", kCurlyQuotes},
    {"\u201E", kCurlyQuotes},
    {"\u2018", kCurlyQuotes},
    {"\u2019", kCurlyQuotes},
    {"\u00AB", kCurlyQuotes},
    {"\x93", kCurlyQuotes},
    {"\x94", kCurlyQuotes},
    {"\u2013", kDash},
    {"\u2014", kDash},
    {"\u2212", kDash},
    {"\u2026", "this is an ellipsis; a range is written with two dots, as in 1..2"},
    {"...", "a range is written with two dots, as in 1..2"},
    {"\u00D7", "this is a multiplication sign; type * to multiply, or x in a size"},
    {"\u00B0", "degrees are written as in 90deg"},
    {"'", "text is written in double quotes"},
    {"&&", "write `and` in place of &&"},
    {"||", "write `or` in place of ||"},
    {"**", "a power is written a ^ b"},
    {"+=", "there is no +=; write x = x + y"},
    {"*=", "there is no *=; write x = x * y"},
    {"%", "% only follows a number, as in 50%; for a remainder write mod(a, b)"},
    {"?", "there is no ?: here; write if c { a } else { b }"},
};

class Lexer {
 public:
  Lexer(const Source& source, Diagnostics& diagnostics)
      : source_(source), text_(source.text()), diagnostics_(diagnostics) {}

  Tokens run() {
    for (starts_line_ = true; skip_blanks(), at_ < text_.size() && !diagnostics_.full(); starts_line_ = false) {
      start_ = at_;
      literal_ = {};
      const TokenKind kind = read_token();
      result_.tokens.push_back({kind, starts_line_, span(), literal_});
    }
    const uint32_t end = result_.tokens.empty() ? 0 : result_.tokens.back().span.end;
    result_.tokens.push_back({TokenKind::End, true, {&source_, end, end}});
    return std::move(result_);
  }

 private:
  [[nodiscard]] char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  [[nodiscard]] Span span() const { return {&source_, static_cast<uint32_t>(start_), static_cast<uint32_t>(at_)}; }

  bool take(std::string_view text) {
    if (peek() != text[0] || !text_.substr(at_).starts_with(text)) return false;
    at_ += text.size();
    return true;
  }

  template <class Predicate>
  std::string_view take_while(Predicate matches) {
    const size_t first = at_;
    while (at_ < text_.size() && matches(text_[at_])) ++at_;
    return text_.substr(first, at_ - first);
  }

  void skip_line() {
    take_while([](char c) { return c != '\n'; });
  }

  TokenKind invalid(std::string message) {
    diagnostics_.error(span(), std::move(message));
    return TokenKind::Invalid;
  }

  void skip_blanks() {
    for (start_ = std::string_view::npos; start_ != at_;) {
      start_ = at_;
      if (take("\n")) {
        starts_line_ = true;
      } else if (take("//")) {
        skip_line();
        result_.comments.push_back(span());
      } else if (take("/*")) {
        const size_t close = text_.find("*/", at_);
        if (close == std::string_view::npos) invalid("this comment is never closed with */");
        at_ = close == std::string_view::npos ? text_.size() : close + 2;
        starts_line_ = starts_line_ || span().text().find('\n') != std::string_view::npos;
        result_.comments.push_back(span());
      } else {
        for (const std::string_view space : kSpaces) take(space);
      }
    }
  }

  TokenKind read_token() {
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) return read_number();
    if (is_name_start(peek())) return read_name();
    if (take("#")) return read_color();
    if (take("\"")) return read_string();
    for (const Mistake& mistake : kMistakes) {
      if (!take(mistake.text)) continue;
      invalid(std::string(mistake.advice));
      if (mistake.advice == kCurlyQuotes || mistake.text == "'") skip_line();
      return TokenKind::Invalid;
    }
    for (const std::string_view pair : kPairs) {
      if (take(pair)) return TokenKind::Symbol;
    }
    const char first = text_[at_++];
    if (kSingles.find(first) != std::string_view::npos) return TokenKind::Symbol;
    if (first == '!') return invalid("write `not` in place of !");
    take_while([](char c) { return (c & 0x80) != 0; });
    if (first >= 0 && first < ' ') return invalid("this is a control character; is the file a text recipe?");
    return invalid(fmt::format("unexpected `{}`{}", span().text(),
                               (first & 0x80) != 0 ? "; outside comments, a recipe is plain ASCII" : ""));
  }

  TokenKind read_name() {
    if (take_while(is_name_part).size() <= kMaxNameLength) return TokenKind::Name;
    return invalid(fmt::format("a name may have at most {} characters", kMaxNameLength));
  }

  TokenKind read_color() {
    const std::string_view digits = take_while(is_name_part);
    if (parse_hex_color(digits, literal_.rgba)) return TokenKind::Color;
    invalid("a colour is # and 3, 4, 6 or 8 hex digits, as in #8a3b26; a comment starts with //");
    if (digits.empty()) skip_line();
    return TokenKind::Invalid;
  }

  TokenKind read_string() {
    take_while([](char c) { return c != '"' && c != '\n'; });
    if (take("\"")) return TokenKind::String;
    return invalid(span().text().find("\u201D") != std::string_view::npos ? std::string(kCurlyQuotes)
                                                                          : "this text is never closed with \"");
  }

  TokenKind read_number() {
    const bool whole = !take_while(is_digit).empty();
    if (whole && (peek() == 'x' || peek() == 'X') && is_digit(peek(1))) {
      ++at_;
      take_while(is_digit);
      take("px");
      return TokenKind::Size;
    }
    if (peek() == '.' && is_digit(peek(1)) && take(".")) take_while(is_digit);
    const std::string digits(span().text());
    int exponent = 0;
    const size_t sign = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) {
      const bool negative = peek(1) == '-';
      at_ += 1 + sign;
      for (const char digit : take_while(is_digit)) exponent = std::min(exponent * 10 + (digit - '0'), 9999);
      if (negative) exponent = -exponent;
    }

    const std::string_view unit = take("%") ? "%" : take_while(is_name_part);
    constexpr std::string_view kUnits[] = {"", "px", "deg", "%", "s"};
    const auto* found = std::find(std::begin(kUnits), std::end(kUnits), unit);
    if (found == std::end(kUnits))
      return invalid(fmt::format("`{}` is not a unit; the units are px, deg, % and s", unit));
    literal_.suffix = static_cast<Suffix>(found - kUnits);

    // A percentage moves the decimal point, so that 12% is the same float as 0.12.
    const std::string decimal = fmt::format("{}e{}", digits, exponent - (literal_.suffix == Suffix::Percent ? 2 : 0));
    if (std::from_chars(decimal.data(), decimal.data() + decimal.size(), literal_.number).ec != std::errc()) {
      return invalid("this number is too large or too small for a 32-bit float");
    }
    if (literal_.suffix == Suffix::Degrees) literal_.number *= kDegree;
    return TokenKind::Number;
  }

  const Source& source_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  Tokens result_;
  size_t start_ = 0;
  size_t at_ = 0;
  bool starts_line_ = true;
  Literal literal_;
};

}  // namespace

Tokens tokenize(const Source& source, Diagnostics& diagnostics) { return Lexer(source, diagnostics).run(); }

bool parse_hex_color(std::string_view digits, std::array<uint8_t, 4>& rgba) {
  const size_t size = digits.size();
  if (size != 3 && size != 4 && size != 6 && size != 8) return false;
  const size_t each = size <= 4 ? 1 : 2;
  rgba[3] = 255;
  for (size_t channel = 0; channel < size / each; ++channel) {
    const char* first = digits.data() + channel * each;
    if (std::from_chars(first, first + each, rgba[channel], 16).ptr != first + each) return false;
    if (each == 1) rgba[channel] *= 17;
  }
  return true;
}

}  // namespace leaven::compiler
