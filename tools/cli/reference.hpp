// The reference manual, from the operator manifest and the standard library's own comments.
#pragma once

#include <string>
#include <vector>

namespace leaven::cli {

// Of every operator and library function: their names by group, or as Markdown all that there is to say.
std::string whole_reference(bool markdown);

struct Topic {
  std::string name;
  std::string text;
};

std::vector<Topic> reference_topics();

// Those of them that are words of the language itself.
std::vector<Topic> keyword_topics();

}  // namespace leaven::cli
