// Walks the manifest and the library, so that whatever takes a mesh is covered as it is added.
#include "formats/manual.hpp"
#include "tests/support/meshes.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

namespace leaven::test {
namespace {

const std::vector<std::string> kAwkwardMeshes = {
    "nothing.pose()",
    R"x(nothing.named("bare").join(nothing.named("joint"), toward: [0, 1, 0]))x",
    "cube().weld(9)",
    "cube(0)",
    "cube(1, 0)",
    "cube(1, 0, 0)",
    "cube(1e-20)",
    "cube().pose(scale: 0)",
    "sphere(sides: 5).displace(x: 0, y: 0, z: 0)",
    "sphere(sides: 4).displace(x: 1e30 * 1e30 * x - 1e30 * 1e30)",
    "sphere(sides: 5).displace(1e30 * (solid_noise() - 0.5))",
    "cube().pose(scale: 1e6).pose(scale: 1e6).pose(yaw: 1, scale: 1e6)",
    "cube(0.001).pose(1e6, -1e6, 1e6)",
    "grid(columns: 1)",
    "lathe([[1, 0], [1, 1]], 3)",
    "cube().displace(x: -x)",
    "merge(cube(), cube())",
    "merge(cube(), cube().pose(1, 1), cube().pose(-1, 1, 1)).weld()",       // they share an edge, and a point
    "grid(columns: 1).pose(x: 0.5).array(3, roll: 120deg).merge().weld()",  // three faces on one edge
    "sphere(sides: 6).displace(x: x + 3 * solid_noise(9))",
    "cube(0).join(cube(0).material(x * noise()), toward: [0, 0, 0]).reflect()"};

// For the parameters that have no default, or do little with it. Any other that needs a value gets 0.5.
const std::map<std::string_view, std::string> kValuesByName = {
    {"name", "\"k\""}, {"part", "\"k\""}, {"toward", "[1, 0, 0]"}, {"color", "x * noise()"}, {"count", "3"},
    {"time", "0.3"},   {"pieces", "3"},   {"by", "0.1"},           {"lens", "40deg"}};

struct MeshUse {
  std::string name;
  std::vector<std::string> arguments;
  std::string block;

  void add(std::string_view param, bool needed) {
    if (needed || kValuesByName.contains(param))
      arguments.push_back(
          fmt::format("{}: {}", param, kValuesByName.contains(param) ? kValuesByName.at(param) : "0.5"));
  }
  [[nodiscard]] std::string call() const { return fmt::format("{}({}){}", name, fmt::join(arguments, ", "), block); }
};

// An operator's call is made again for each switch and word that it has.
void add_uses_of(const OperatorInfo& op, std::vector<MeshUse>& uses) {
  MeshUse use = {std::string(op.name)};
  std::vector<std::string> variations;
  bool takes_mesh = false;
  for (const manifest::Param& param : op.params) {
    const std::vector<std::string_view> words = choice_words(param);
    for (size_t i = 1; i < words.size(); ++i) variations.push_back(fmt::format("{}: {}", param.name, words[i]));
    if (std::string_view(param.name) == "within") variations.emplace_back("within: facing.x + solid_noise(9)");
    takes_mesh = takes_mesh || param.spec.type == ParamType::Meshes;
    if (param.spec.type == ParamType::Meshes) {
      use.arguments.push_back(fmt::format("{}: subject", param.name));
    } else {
      use.add(param.name, param.spec.presence == Presence::Required);
    }
  }
  if (!takes_mesh) return;
  uses.push_back(use);
  for (const std::string& variation : variations) uses.emplace_back(use).arguments.push_back(variation);
}

// The library has no types, but calls such a parameter `mesh`.
void add_use_of(const compiler::Routine& function, std::vector<MeshUse>& uses) {
  MeshUse use = {std::string(function.name())};
  bool takes_mesh = false;
  for (const compiler::Syntax& param : function.syntax->children) {
    if (param.form != compiler::Form::Parameter) continue;
    takes_mesh = takes_mesh || param.text() == "mesh";
    if (param.text() == "mesh") {
      use.arguments.emplace_back("mesh: subject");
    } else if (!param.alias_text().empty()) {
      use.block = " { subject }";
    } else {
      use.add(param.text(), param.children.empty());
    }
  }
  if (takes_mesh) uses.push_back(use);
}

std::vector<std::string> calls_on_a_mesh() {
  std::vector<MeshUse> uses = {{"modified", {"subject", "2"}, " { roughen(0.1..0.2) }"}};
  for (const OperatorInfo& op : all_operators()) add_uses_of(op, uses);
  compiler::Diagnostics diagnostics;
  compiler::Modules library(compiler::read_recipe_file, diagnostics);
  for (const compiler::Module& module : library.all()) {
    for (const auto& [name, routine] : module.names) {
      if (!name.starts_with('_') && routine->syntax->form == compiler::Form::Function) add_use_of(*routine, uses);
    }
  }
  std::vector<std::string> calls;
  calls.reserve(uses.size());
  for (const MeshUse& use : uses) calls.push_back(use.call());
  return calls;
}

// The param `which` picks the subject. The result goes to the first of these endings that suits its kind.
Bytecode compile_on_awkward_meshes(const std::string& steps) {
  std::string recipe = "mesh m {\nsize 6\nparam which = 0\nsubject = nothing.pose()\n";
  for (size_t i = 0; i < kAwkwardMeshes.size(); ++i)
    recipe += fmt::format("if which == {} {{ subject = {}.named(\"k\") }}\n", i, kAwkwardMeshes[i]);
  recipe += steps + "\n";
  for (const std::string ending : {"out mesh = result", "out mesh = subject; out color = result",
                                   "out mesh = subject; out color = result.x + result.y + result.z",
                                   "out mesh = subject; out color = subject.render(result).lit()"}) {
    const auto compilation = compilation_of({{"t.recipe", recipe + ending + "\n}"}});
    if (compilation->ok()) return compilation->pack();
  }
  throw Failure(diagnostics_of(recipe + "out mesh = result\n}"));
}

void expect_sound(const SolidPart& part) {
  for (const Vec3 point : part.points) ASSERT_TRUE(std::isfinite(point.x + point.y + point.z));
  for (const Polygon& face : part.faces) {
    ASSERT_GE(face.corners.size(), 3);
    for (const auto& [point, at] : face.corners) {
      ASSERT_LT(point, part.points.size());
      ASSERT_TRUE(std::isfinite(at.u + at.v + (at.normal + at.rest + at.rest_normal + at.color).length()));
    }
  }
}

void expect_safe(const Bytecode& bytecode, size_t which) {
  SCOPED_TRACE(kAwkwardMeshes[which]);
  const leaven_setting setting = {"which", {float(which)}};
  leaven_error error = {};
  Outputs outputs = render(bytecode, {.width = 6, .settings = {setting}}, &error);
  ASSERT_STREQ(error.message, "");
  for (const float value : outputs["color"].rgba) ASSERT_TRUE(std::isfinite(value));
  for (const SolidPart& part : Modeller(bytecode)({.settings = &setting, .setting_count = 1})) expect_sound(part);
}

TEST(DegenerateMeshes, PassThroughEveryOperatorAndLibraryFunction) {
  const std::vector<std::string> calls = calls_on_a_mesh();
  for (const std::string name : {"extrude(", "bounds(", "render(", "camera(", "twist(", "flat_normals("})
    EXPECT_THAT(calls, testing::Contains(testing::StartsWith(name)));
  for (const std::string& call : calls) {
    SCOPED_TRACE(call);
    const Bytecode bytecode = compile_on_awkward_meshes("result = " + call);
    for (size_t which = 0; which < kAwkwardMeshes.size(); ++which) expect_safe(bytecode, which);
  }
}

TEST(DegenerateMeshes, PassThroughRunsOfOperators) {
  std::vector<MeshUse> uses;
  for (const OperatorInfo& op : all_operators()) {
    if (op.result == Result::Mesh) add_uses_of(op, uses);
  }
  for (uint64_t seed = 0; seed < sweep(20000) / 4 && !HasFailure(); ++seed) {
    std::mt19937_64 random(seed);
    std::string steps;
    for (int step = 0; step < 3; ++step) steps += "subject = " + uses[random() % uses.size()].call() + "\n";
    SCOPED_TRACE(steps);
    const Bytecode bytecode = compile_on_awkward_meshes(steps + "result = subject");
    for (int i = 0; i < 4; ++i) expect_safe(bytecode, random() % kAwkwardMeshes.size());
  }
}

}  // namespace
}  // namespace leaven::test
