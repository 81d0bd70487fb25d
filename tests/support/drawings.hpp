// Fields of `render` as pictures.
#pragma once

#include "tests/support/support.hpp"

namespace leaven::test {

// The body names a `view`, and each of these fields of it becomes an output. It is drawn at its declared size.
inline Outputs fields_of(const std::string& body, std::initializer_list<const char*> fields,
                         const Render& how = {.width = 0}) {
  std::string recipe = "sprite s {\n" + body + "\n";
  for (const std::string field : fields) recipe.append("out " + field).append(" = view." + field + "\n");
  return render(compile(recipe + "}\n"), how);
}

// In pixels.
inline double sum_of(const Image& image, int channel = 0) { return image.mean(channel) * image.width * image.height; }

}  // namespace leaven::test
