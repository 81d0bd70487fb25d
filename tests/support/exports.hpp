// What a sprite says of itself, through the public API.
#pragma once

#include "tests/support/support.hpp"

namespace leaven::test {

struct Told {
  double x = 0;  // or the number
  double y = 0;
  std::string option;

  bool operator==(const Told&) const = default;
};

class Exporter {
 public:
  explicit Exporter(const Bytecode& bytecode) : pack_(bytecode) {}
  explicit Exporter(const std::string& body) : Exporter(compile("sprite s {\nsize 64\n" + body + "\nout c = 0\n}\n")) {}

  // Throws on an error.
  std::map<std::string, Told> operator()(uint64_t seed, uint32_t animation = 0, uint32_t frame = 0) {
    std::vector<leaven_value> values(pack_.asset(0).export_count);
    leaven_error error;
    const leaven_request request = {.seed = seed, .animation = animation, .frame = frame, .exports = values.data()};
    if (context_.expand(pack_, request, &error) != LEAVEN_OK) throw Failure(error.message);
    std::map<std::string, Told> told;
    for (uint32_t i = 0; i < values.size(); ++i) {
      const leaven_value& value = values[i];
      told[leaven_export(pack_.get(), 0, i).name] = {value.value[0], value.value[1],
                                                     value.option == nullptr ? "" : value.option};
    }
    return told;
  }

  std::string failure(uint64_t seed, uint32_t animation = 0, uint32_t frame = 0) {
    try {
      (*this)(seed, animation, frame);
    } catch (const Failure& failure) {
      return failure.what();
    }
    return "";
  }

 private:
  Pack pack_;
  Context context_;
};

}  // namespace leaven::test
