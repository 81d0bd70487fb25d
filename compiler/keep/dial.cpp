#include "compiler/keep/dial.hpp"

#include "formats/hash.hpp"
#include "formats/number_codec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace leaven::compiler::keep {
namespace {

constexpr size_t kLongestOption = 32;
constexpr int kMostDecimals = 12;

// A number below this is an attempt, and any other is the bits themselves.
constexpr uint64_t kLeastBits = uint64_t{1} << 32;

// Of a range's width. The ends of one may have been worked out from values that were rounded.
constexpr float kSlack = 0.01F;

std::string_view unit_written(const Node& node) {
  for (const Node* operand : node.in) {
    if (operand->op != nullptr && operand->op->name == "px") return "px";
    if (operand->is_number() && operand->span.text().ends_with("deg")) return "deg";
  }
  return "";
}

}  // namespace

vm::KeptValue kept_bits(uint64_t key, uint64_t bits) {
  for (uint32_t attempt = 0; attempt < kMaxAttempts; ++attempt) {
    if (combine(key, attempt) == bits) return {0, KeptForm::Attempt, 0, attempt};
  }
  return {0, KeptForm::Bits, 0, bits};
}

vm::KeptValue kept_constant(const Constant& constant) {
  vm::KeptValue kept = {0, constant.color ? KeptForm::Color : KeptForm::Number};
  std::copy_n(constant.value, 4, kept.value);
  return kept;
}

// A value that follows the frame would stop moving if it were listed.
Dial::Dial(const vm::Call& call, const Node& node) : call_(call), node_(node) {
  const std::string_view name = node.op->name;
  const bool each = node.op->params[node.params.empty() ? 0 : node.params.back()].name == std::string_view("per");
  if (node.op->group != "Random values" || each || (call.sources() & vm::kTimed) != 0) return;
  if (name == "pick" || name == "choose") {
    kind_ = name == "pick" ? Kind::Pick : Kind::Choose;
    options_ = name == "pick" ? call.argument(0).size() : call.argument(0).whole();
    return;
  }
  const std::optional<Constant> low = drawn_with(0);
  const std::optional<Constant> high = drawn_with(~uint64_t{0});
  if (!low || !high) return;
  kind_ = name == "whole_range" ? Kind::Whole : (name == "chance" ? Kind::Truth : Kind::Number);
  if (low->color) kind_ = Kind::Color;
  low_ = *low;
  high_ = *high;
  find_limits();
}

void Dial::find_limits() {
  for (int c = 0; c < 4; ++c) {
    if (low_.value[c] > high_.value[c]) std::swap(low_.value[c], high_.value[c]);
  }
  limited_ = node_.op->name != "gaussian";
  if (node_.op->name == "random") {
    low_.value[0] = 0;
    high_.value[0] = 1;
  }
  if (kind_ != Kind::Number) return;
  unit_ = unit_written(node_);
  if (!unit_.empty()) scale_ = unit_ == "deg" ? kDegree : 1.0 / call_.declared().width;
  double width = static_cast<double>(high_.value[0]) - low_.value[0];
  if (width == 0) width = std::abs(high_.value[0]);
  // The width has three figures, so that rounding moves a value by no more than a two-hundredth of it.
  decimals_ = unit_.empty() ? 0 : 1;
  for (double steps = width / scale_ * (unit_.empty() ? 1 : 10); steps < 99.9 && decimals_ < kMostDecimals; steps *= 10)
    ++decimals_;
}

std::optional<Constant> Dial::constant_of(const vm::Value& value) const {
  if (!value.is_image()) return std::nullopt;
  const vm::Color color = call_.workshop().store.color(value);
  Constant constant = {{}, !color.grey};
  for (int c = 0; c < (color.grey ? 1 : 4); ++c) {
    const vm::Scalar channel = c == 3 ? color.alpha : color.rgb[c];
    if (!channel.term.constant() || !std::isfinite(channel.number())) return std::nullopt;
    constant.value[c] = channel.number();
  }
  return constant;
}

std::optional<Constant> Dial::drawn_with(uint64_t bits) const {
  vm::Call probe = call_;
  probe.fix(bits);
  return constant_of(probe.op().build(probe));
}

std::string Dial::text_of(const Constant& constant) const {
  if (constant.color) return color_text(constant.value);
  if (kind_ == Kind::Truth) return constant.value[0] != 0 ? "true" : "false";
  if (kind_ == Kind::Pick) return fmt::format("{:g}", constant.value[0]);
  std::string text = fmt::format("{:.{}f}", constant.value[0] / scale_, decimals_);
  if (decimals_ > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return (text == "-0" ? "0" : text) + std::string(unit_);
}

std::string Dial::text_of(uint64_t bits) const {
  if (raw()) return std::to_string(kept_bits(call_.key(), bits).bits);
  if (options_ == 0) return text_of(drawn_with(bits).value_or(high_));
  vm::Call probe = call_;
  probe.fix(bits);
  return option_text(vm::drawn_index(probe, options_));
}

std::string Dial::option_text(uint32_t index) const {
  if (node_.options.size() == options_ && node_.options[index].source != nullptr) {
    const std::string_view text = node_.options[index].text();
    if (kind_ == Kind::Choose || (text.size() <= kLongestOption && text.find_first_of("\n[{") == std::string::npos))
      return std::string(text);
  }
  const std::optional<Constant> item = constant_of(call_.argument(0)[index].value());
  return item ? text_of(*item) : fmt::format("item({})", index);
}

// A `pick` with no weight at all takes any choice.
bool Dial::allows(uint32_t option) const {
  const vm::Argument weights = call_.argument(1);
  if (!weights.given() || (option < weights.size() && weights[option].number() > 0)) return true;
  for (uint32_t i = 0; i < options_ && i < weights.size(); ++i) {
    if (weights[i].number() > 0) return false;
  }
  return kind_ == Kind::Pick;
}

vm::KeptValue Dial::option(uint32_t index) const {
  return kind_ == Kind::Pick ? vm::KeptValue{0, KeptForm::Item, 0, index}
                             : kept_constant({{static_cast<float>(index)}});
}

Dial::Reading Dial::read(const std::string& text, uint64_t bits) const {
  if (raw()) return read_bits(text);
  const std::string drawn = text_of(bits);
  const std::optional<Constant> given = constant_in(text, call_.declared().width);
  const bool same = given ? given == constant_in(drawn, call_.declared().width) : normalised(text) == normalised(drawn);
  const bool any = kind_ != Kind::Choose || choices() > 0;
  if (same && any) return {Fit::Fits, kept_bits(call_.key(), bits)};
  return options_ > 0 ? read_option(text, given) : read_constant(given);
}

Dial::Reading Dial::read_bits(const std::string& text) const {
  const std::optional<uint64_t> number = whole_bits_in(text);
  if (!number) return {Fit::Wrong, {}, "seeds a pattern, and takes any whole number"};
  return {Fit::Fits, kept_bits(call_.key(), *number < kLeastBits ? combine(call_.key(), *number) : *number)};
}

Dial::Reading Dial::read_option(const std::string& text, const std::optional<Constant>& given) const {
  const std::string wanted = normalised(text);
  std::vector<std::string> words;
  std::optional<uint32_t> forbidden;
  bool like_some = false;
  for (uint32_t i = 0; i < options_; ++i) {
    words.push_back(option_text(i));
    bool by_value = false;
    if (given && kind_ == Kind::Pick) {
      const std::optional<Constant> item = constant_of(call_.argument(0)[i].value());
      like_some = like_some || (item && given->color == item->color);
      by_value = item && *given == *item;
    }
    const bool by_place = kind_ == Kind::Pick && wanted == fmt::format("item({})", i);
    if (!by_place && wanted != normalised(words.back()) && !by_value) continue;
    if (allows(i)) return {Fit::Fits, option(i)};
    forbidden = i;
  }
  if (forbidden)
    return {Fit::Forbidden, option(*forbidden), fmt::format("cannot be `{}`, whose weight is 0 in this variant", text)};
  const std::string hint = suggest_or_list(text, {words.begin(), words.end()}, "it is one of");
  if (given && like_some)
    return {Fit::Outside, kept_constant(*given), fmt::format("is never drawn as {}{}", text, hint)};
  return {Fit::Wrong, {}, fmt::format("is never `{}`{}", text, hint)};
}

Dial::Reading Dial::read_constant(const std::optional<Constant>& given) const {
  if (!given || given->color != (kind_ == Kind::Color)) {
    const char* kind = kind_ == Kind::Truth ? "`true` or `false`" : "a number, written out";
    return {Fit::Wrong, {}, fmt::format("takes {}", kind_ == Kind::Color ? "a colour, such as #8a3b26" : kind)};
  }
  Constant nearest = *given;
  if (kind_ == Kind::Whole || kind_ == Kind::Truth) nearest.value[0] = std::round(nearest.value[0]);
  bool inside = nearest == *given;
  for (int c = 0; c < 4 && limited_; ++c) {
    const auto limit = [&](const Constant& end) {
      return given->color ? std::clamp(end.value[c], 0.0F, 1.0F) : end.value[c];
    };
    nearest.value[c] = std::clamp(nearest.value[c], limit(low_), limit(high_));
    const float width = high_.value[c] == low_.value[c] ? std::abs(high_.value[c]) : high_.value[c] - low_.value[c];
    const float slack = given->color ? kSlack : (kind_ == Kind::Number ? kSlack * width : 0);
    inside = inside && std::abs(nearest.value[c] - given->value[c]) <= slack;
  }
  if (inside) return {Fit::Fits, kept_constant(*given)};
  const std::string low = text_of(low_);
  const std::string high = text_of(high_);
  return {Fit::Outside, kept_constant(*given),
          low == high ? fmt::format("is always drawn as {} in this variant", low)
                      : fmt::format("is outside what is drawn: {}{} to {}",
                                    kind_ == Kind::Whole ? "whole numbers from " : "", low, high),
          text_of(nearest)};
}

uint64_t Dial::choices() const {
  if (kind_ == Kind::Whole || kind_ == Kind::Truth) return static_cast<uint64_t>(high_.value[0] - low_.value[0]) + 1;
  uint64_t count = 0;
  for (uint32_t i = 0; i < options_; ++i) count += allows(i) ? 1 : 0;
  return count;
}

vm::KeptValue Dial::choice(uint64_t index) const {
  for (uint32_t i = 0; i < options_; ++i) {
    if (allows(i) && index-- == 0) return option(i);
  }
  return kept_constant({{low_.value[0] + static_cast<float>(index)}});
}

}  // namespace leaven::compiler::keep
