// What both kinds of fit work with: the request, the compiler, the VM and the threads.
#pragma once

#include "compiler/compiler.hpp"
#include "leaven.hpp"
#include "tools/fit/fit.hpp"
#include "tools/fit/raster.hpp"

namespace leaven::fit {

struct Recipe {
  std::string text;
  std::vector<uint8_t> donor = {};
};

// What a kind of fit gives.
struct Fitted {
  Recipe recipe;
  std::string found;
  size_t shapes = 0;
};

class Studio {
 public:
  Studio(const Picture& source, const Request& given);

  [[nodiscard]] bool stopped() const { return request.stop != nullptr && *request.stop; }

  // A share of the default effort's work, and at least 1.
  [[nodiscard]] int scaled(int amount) const { return std::max<int>(amount * request.effort / kUsualEffort, 1); }

  // The asset with these lines, after `functions`. `kind` is `texture` or `sprite`.
  [[nodiscard]] std::string asset(std::string_view kind, const std::string& lines,
                                  const std::string& functions = "") const;

  // Uncompressed, as `leaven embed` has it. With a donor, as `leaven compile` writes it.
  [[nodiscard]] size_t bytes_of(const Recipe& recipe) const;
  [[nodiscard]] bool affords(const Recipe& recipe) const { return bytes_of(recipe) <= request.bytes; }

  // Of the first output. `worker` is what in_parallel gives, and 0 elsewhere.
  Plane render_grey(const Recipe& recipe, uint64_t seed, int width, int height, size_t worker = 0);
  Colors render(const Recipe& recipe, uint64_t seed, int width, int height);

  void in_parallel(size_t count, const std::function<void(size_t index, size_t worker)>& work);

  const Picture& image;
  const Request& request;

 private:
  [[nodiscard]] std::vector<uint8_t> compile(const Recipe& recipe, compiler::Compression compression) const;
  void expand(const Recipe& recipe, leaven_request wanted, const leaven_target& target, Context& context) const;

  std::string name_;
  Pool pool_;
  std::vector<Context> contexts_;
};

}  // namespace leaven::fit
