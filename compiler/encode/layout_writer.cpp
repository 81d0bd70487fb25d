#include "compiler/encode/layout_writer.hpp"

#include "formats/layout_code.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace leaven::compiler {
namespace {

// Whether `number` is whole, and among those that the tokens from `first` up to `end` stand for.
bool has_token(float number, int lowest, LayoutToken first, LayoutToken end) {
  const float place = number - static_cast<float>(lowest);
  return number == std::floor(number) && place >= 0 && place < static_cast<float>(byte_of(end) - byte_of(first));
}

class LayoutWriter {
 public:
  // A coordinate with the same addends as an earlier one is a copy of that, so a pin holds to the bit. None is a
  // copy of a socket, whose presence depends on the other recipes in the pack.
  void write(const Sum& sum, bool of_socket) {
    const size_t back = nearest_like(sum);
    size_t done = 0;
    if (back > 0) {
      const Sum& earlier = *written_[written_.size() - back];
      copy(back);
      add_constant(sum.constant - earlier.constant);
      done = earlier.addends.size();
    } else if (!sum.addends.empty() && sum.addends[0].value != nullptr && sum.addends[0].factor == 1) {
      token(LayoutToken::Value);
      out.values.push_back(sum.addends[done++].value);
      add_constant(sum.constant);
    } else if (has_token(sum.constant, kLowestWhole, LayoutToken::Whole, LayoutToken::Copy)) {
      token(LayoutToken::Whole, static_cast<int>(sum.constant) - kLowestWhole);
    } else {
      token(LayoutToken::Number);
      out.code.number(sum.constant);
    }
    for (; done < sum.addends.size(); ++done) add(sum.addends[done]);
    written_.push_back(of_socket ? &no_sum_ : &sum);
  }

  [[nodiscard]] bool takes_value(const Sum& sum) const {
    const size_t back = nearest_like(sum);
    const size_t copied = back == 0 ? 0 : written_[written_.size() - back]->addends.size();
    return std::any_of(sum.addends.begin() + static_cast<ptrdiff_t>(copied), sum.addends.end(),
                       [](const Addend& addend) { return addend.value != nullptr; });
  }

  void token(LayoutToken first, uint32_t offset = 0) { out.code.byte(byte_of(first) + offset); }

  EncodedLayout out;

 private:
  // How far back the coordinate is that shares most with it, or 0.
  [[nodiscard]] size_t nearest_like(const Sum& sum) const {
    size_t best = 0;
    size_t best_worth = 0;
    for (size_t back = 1; back <= written_.size(); ++back) {
      const Sum& earlier = *written_[written_.size() - back];
      const size_t shared = earlier.addends.size();
      if (shared == 0 || shared > sum.addends.size()) continue;
      if (!std::equal(earlier.addends.begin(), earlier.addends.end(), sum.addends.begin())) continue;
      const size_t worth = 2 * shared + (earlier.constant == sum.constant ? 1 : 0);
      if (worth > best_worth) best = back;
      best_worth = std::max(worth, best_worth);
    }
    return best;
  }

  void copy(size_t back) {
    if (back % 2 == 0 && back / 2 <= byte_of(LayoutToken::FarCopy) - byte_of(LayoutToken::Copy))
      return token(LayoutToken::Copy, back / 2 - 1);
    token(LayoutToken::FarCopy);
    out.code.varint(back - 1);
  }

  void add_constant(float number) {
    if (number == 0) return;
    if (has_token(number, kLowestStep, LayoutToken::Step, LayoutToken::AddNumber))
      return token(LayoutToken::Step, static_cast<int>(number) - kLowestStep);
    token(LayoutToken::AddNumber);
    out.code.number(number);
  }

  void add(const Addend& addend) {
    if (addend.factor != 1) {
      token(LayoutToken::Times);
      out.code.number(addend.factor);
    }
    if (addend.value != nullptr) {
      token(LayoutToken::AddValue);
      return out.values.push_back(addend.value);
    }
    const uint8_t* common = std::find(std::begin(kWiggleSpans), std::end(kWiggleSpans), addend.span);
    const bool free = common == std::end(kWiggleSpans);
    token(free ? LayoutToken::FreeWiggle : LayoutToken::Wiggle,
          (free ? 0 : 16 * (common - kWiggleSpans)) + (addend.key >> 8));
    out.code.byte(addend.key & 0xFF);
    if (free) out.code.number(addend.span);
  }

  std::vector<const Sum*> written_;
  Sum no_sum_;
};

}  // namespace

EncodedLayout encode_layout(const Layout& layout, const std::function<uint32_t(std::string_view)>& field_id) {
  LayoutWriter writer;
  bool in_sockets = false;
  for (const LayoutPoint& point : layout.points) {
    const bool read = layout.read.contains(point.name);
    if (point.socket && !read && !writer.takes_value(point.axes[0]) && !writer.takes_value(point.axes[1])) continue;
    if (point.socket && !std::exchange(in_sockets, true)) writer.token(LayoutToken::Sockets);
    for (const Sum& axis : point.axes) writer.write(axis, point.socket);
    if (point.curve) writer.token(LayoutToken::Curve);
    if (read) {
      writer.token(LayoutToken::Name);
      writer.out.code.varint(field_id(point.name));
    }
  }
  if (layout.anticlockwise != false)
    writer.token(layout.anticlockwise ? LayoutToken::Anticlockwise : LayoutToken::EitherWay);
  return std::move(writer.out);
}

}  // namespace leaven::compiler
