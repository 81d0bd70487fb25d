// Cuts a payload into its cheapest tokens, and range codes them. It needs no grammar: the cheapest cut finds the
// instructions, since the odds were counted on them.
#include "compiler/encode/dense_writer.hpp"

#include "formats/dense_code.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace leaven::compiler {
namespace {

constexpr uint32_t kUnwritable = 1U << 30;

// In eighths of a bit, and without a logarithm, so that every build writes the same bytes.
uint32_t cost_of(const dense::Odds& odds, uint32_t symbol) {
  double rarity = static_cast<double>(odds.total) / odds.weights[symbol];
  for (int i = 0; i < 3; ++i) rarity *= rarity;
  return static_cast<uint32_t>(std::ilogb(rarity));
}

// The cheapest way to reach a place in the payload with a token of one kind.
struct Route {
  uint32_t cost = kUnwritable;
  uint8_t length = 0;
  uint8_t kind_before = 0;
};

// Its cost is kUnwritable if no token of this kind starts there.
Route token_at(std::span<const uint8_t> rest, dense::Model& model, uint32_t kind) {
  if (model.first_byte[kind].weights[rest[0]] == 0) return {};
  Route token = {0};
  dense::for_each_byte(model, kind, [&](const dense::Odds& odds, uint32_t base) -> uint32_t {
    if (token.length++ >= rest.size()) return 0;
    token.cost += cost_of(odds, (rest[token.length - 1] - base) & 0xFF);
    return rest[token.length - 1];
  });
  return token.length <= rest.size() ? token : Route{};
}

// By the odds as they start.
std::vector<uint8_t> cheapest_kinds(std::span<const uint8_t> payload) {
  dense::Model model;
  uint32_t changes[dense::kKinds][dense::kKinds];
  for (uint32_t i = 0; i < dense::kKinds * dense::kKinds; ++i)
    changes[i / dense::kKinds][i % dense::kKinds] = cost_of(model.kinds_after[i / dense::kKinds], i % dense::kKinds);

  std::vector<std::array<Route, dense::kKinds>> routes(payload.size() + 1);
  routes[0][dense::kByte].cost = 0;
  for (size_t at = 0; at < payload.size(); ++at) {
    for (uint32_t kind = 0; kind < dense::kKinds; ++kind) {
      const Route token = token_at(payload.subspan(at), model, kind);
      Route& best = routes[at + token.length][kind];
      for (uint8_t before = 0; before < dense::kKinds && token.cost != kUnwritable; ++before) {
        const uint32_t cost = routes[at][before].cost + changes[before][kind] + token.cost;
        if (cost < best.cost) best = {cost, token.length, before};
      }
    }
  }

  const auto cheaper = [](const Route& a, const Route& b) { return a.cost < b.cost; };
  auto kind = static_cast<uint8_t>(std::min_element(routes.back().begin(), routes.back().end(), cheaper) -
                                   routes.back().begin());
  std::vector<uint8_t> kinds;
  for (size_t at = payload.size(); at > 0;) {
    kinds.push_back(kind);
    const Route& route = routes[at][kind];
    at -= route.length;
    kind = route.kind_before;
  }
  std::reverse(kinds.begin(), kinds.end());
  return kinds;
}

// Its bytes are the low end of the range, as one number of which the last four are level with `range_`.
class RangeEncoder {
 public:
  void write(dense::Odds& odds, uint32_t symbol) {
    const uint32_t unit = range_ / odds.total;
    uint32_t below = 0;
    for (uint32_t i = 0; i < symbol; ++i) below += odds.weights[i];
    raise(below * unit);
    for (range_ = odds.weights[symbol] * unit; range_ < dense::kLeastRange; range_ <<= 8) bytes_.push_back(0);
    odds.learn(symbol);
  }

  // Any number in the range will do, so it takes one that ends in zeros, which need not be stored.
  std::vector<uint8_t> finish() {
    raise(dense::kLeastRange - 1);
    bytes_.resize(bytes_.size() - 3);
    while (!bytes_.empty() && bytes_.back() == 0) bytes_.pop_back();
    return std::move(bytes_);
  }

 private:
  void raise(uint64_t amount) {
    for (auto byte = bytes_.rbegin(); amount != 0; ++byte, amount >>= 8) *byte = static_cast<uint8_t>(amount += *byte);
  }

  std::vector<uint8_t> bytes_ = {0, 0, 0, 0};
  uint32_t range_ = 0xFFFFFFFF;
};

}  // namespace

std::vector<uint8_t> dense_form(std::span<const uint8_t> payload) {
  dense::Model model;
  RangeEncoder encoder;
  size_t at = 0;
  uint32_t before = dense::kByte;
  for (const uint32_t kind : cheapest_kinds(payload)) {
    encoder.write(model.kinds_after[before], kind);
    dense::for_each_byte(model, kind, [&](dense::Odds& odds, uint32_t base) -> uint32_t {
      encoder.write(odds, (payload[at] - base) & 0xFF);
      return payload[at++];
    });
    before = kind;
  }
  return encoder.finish();
}

}  // namespace leaven::compiler
