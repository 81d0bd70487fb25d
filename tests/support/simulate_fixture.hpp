// Runs `leaven simulate`, and reads its CSV as RFC 4180 says.
#pragma once

#include "tests/support/cli_fixture.hpp"
#include "tests/support/crowds.hpp"

namespace leaven::test {

inline std::vector<std::vector<std::string>> cells_of_csv(const std::string& text) {
  std::vector<std::vector<std::string>> rows = {{""}};
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool doubled = quoted && text.compare(i, 2, "\"\"") == 0;
    if (text[i] == '"' && !doubled) {
      quoted = !quoted;
    } else if (text[i] == ',' && !quoted) {
      rows.back().emplace_back();
    } else if (text[i] == '\n' && !quoted) {
      rows.push_back({""});
    } else {
      rows.back().back() += text[i];
      i += doubled ? 1 : 0;
    }
  }
  rows.pop_back();
  return rows;
}

struct MotionRow {
  int frame;
  double time;
  std::string group;
  std::string agent;
  float x, y, heading, speed;

  [[nodiscard]] Place place() const { return {x, y}; }
  bool operator==(const MotionRow&) const = default;
};

class SimulateCli : public Cli {
 protected:
  void write_crowd(const std::string& body, const std::string& before = "") const {
    write("c.recipe", before + crowd_recipe(body));
  }

  void simulate(const std::string& flags) const { succeed("leaven simulate c.recipe " + flags); }

  [[nodiscard]] std::vector<MotionRow> table(const std::string& flags) const {
    const auto cells = cells_of_csv(succeed("leaven simulate c.recipe -o - " + flags));
    EXPECT_THAT(cells.at(0), testing::ElementsAre("frame", "time", "group", "agent", "x", "y", "heading", "speed"));
    std::vector<MotionRow> rows;
    for (const std::vector<std::string>& row : std::span(cells).subspan(1)) {
      EXPECT_EQ(row.size(), 8U);
      const auto number = [&](size_t column) { return std::strtof(row.at(column).c_str(), nullptr); };
      rows.push_back(
          {std::stoi(row[0]), std::stod(row[1]), row[2], row[3], number(4), number(5), number(6), number(7)});
    }
    return rows;
  }
};

}  // namespace leaven::test
