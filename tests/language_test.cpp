// The scripts in language/ and errors/, text as people save it, and the compiler's limits.
#include "tests/support/support.hpp"

#include <regex>
#include <sstream>

namespace leaven::test {
namespace {

std::vector<std::string> lines_of(const std::filesystem::path& path) {
  std::istringstream text(compiler::read_recipe_file(path));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

TEST(Language, ScriptsGiveWhatTheyExpect) {
  const std::regex expectation(R"(out (\w+).*// expect: (.*))");
  for (const auto& path : recipes_in("tests/language")) {
    const Bytecode bytecode = compile_file(path);
    Outputs outputs;
    uint32_t assets = 0;
    for (const std::string& line : lines_of(path)) {
      std::smatch match;
      if (line.starts_with("texture ")) outputs = render(bytecode, {.width = 1, .height = 1, .asset = assets++});
      if (line == "}") EXPECT_THAT(outputs, testing::IsEmpty()) << path << " has an output with no expectation";
      if (!std::regex_search(line, match, expectation)) continue;
      std::istringstream values(match[2]);
      float expected = 0;
      for (int c = 0; values >> expected; ++c) EXPECT_NEAR(outputs.at(match[1]).at(0, 0, c), expected, 1e-5) << line;
      outputs.erase(match[1]);
    }
    EXPECT_EQ(assets, Pack(bytecode).asset_count()) << "an imported asset is listed";
  }
}

TEST(Language, ScriptsReportExactlyTheErrorsThatTheyExpect) {
  for (const auto& path : recipes_in("tests/errors")) {
    const compiler::Compilation compilation({path});
    std::map<size_t, std::string> reported;
    for (const compiler::Diagnostic& diagnostic : compilation.diagnostics().all()) {
      if (diagnostic.severity == compiler::Severity::Error) reported[diagnostic.span.line()] += diagnostic.message;
    }
    size_t number = 0;
    for (const std::string& line : lines_of(path)) {
      const size_t mark = line.find("// error: ");
      const std::string& message = reported[++number];
      if (mark == std::string::npos) {
        EXPECT_EQ(message, "") << path << ": " << line;
      } else {
        EXPECT_THAT(message, HasSubstr(line.substr(mark + 10))) << path << ": " << line;
      }
    }
  }
}

TEST(Language, ADiagnosticShowsItsLine) {
  EXPECT_EQ(diagnostics_of("texture t {\n\t/* é */ out g = noise(octves: 4)\n}"),
            "t.recipe:2:24: error: `noise` has no parameter `octves`; did you mean `octaves`?\n"
            "    2 | \t/* é */ out g = noise(octves: 4)\n"
            "      | \t                      ^~~~~~\n");
}

TEST(Language, AFaultInAFunctionNamesTheCall) {
  EXPECT_THAT(diagnostics_of("fn f(r) { u.blur(r) }\n" + texture("out g = f(v)")),
              HasSubstr("t.recipe:3:9: note: in this call of `f`"));
}

std::string utf16(const std::string& ascii, bool big_endian, bool bom) {
  std::string text = !bom ? "" : (big_endian ? "\xFE\xFF" : "\xFF\xFE");
  for (const char c : ascii) text += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return text;
}

TEST(Language, HowTheFileWasSavedChangesNoByte) {
  const std::string plain = compiler::read_recipe_file(kSourceDir / "samples/materials/bricks.recipe");
  const auto replaced = [&](const char* pattern, const char* with) {
    return std::regex_replace(plain, std::regex(pattern), with);
  };
  const std::string crlf = replaced("\n", "\r\n");
  std::string upper_hex = plain;
  for (size_t at = 0; (at = upper_hex.find('#', at)) != std::string::npos; at += 7) {
    for (size_t i = at; i < at + 7; ++i) upper_hex[i] = char(std::toupper(upper_hex[i]));
  }
  for (const std::string& saved :
       {"\xEF\xBB\xBF" + plain, crlf, replaced("\n", "\r"), replaced("  ", "\t"), replaced(" ", "\u00A0"), upper_hex,
        plain.substr(0, plain.size() - 1), replaced("\n", "  \n\n"), replaced("//.*", ""), utf16(crlf, false, true),
        utf16(crlf, true, true), utf16(plain, false, false)}) {
    ASSERT_NE(saved, plain);
    EXPECT_EQ(compile(saved), compile(plain));
  }
}

TEST(Language, ImportFaultsAreNamed) {
  const auto errors = [](const Files& files) { return compilation_of(files)->diagnostics().render(); };
  const std::string uses = texture("out g = f()");
  EXPECT_THAT(errors({{"a", "import \"b.recipe\"\n" + uses}}),
              testing::AllOf(HasSubstr("a:1:9: error: cannot read b.recipe"), Not(HasSubstr("unknown"))));
  EXPECT_THAT(errors({{"a.recipe", "import \"b\""}, {"b.recipe", "import \"a\""}}), HasSubstr("imports itself"));
  EXPECT_THAT(
      errors(
          {{"a", "import \"b\"\nimport \"c\"\n" + uses}, {"b.recipe", "fn f() { 1 }"}, {"c.recipe", "fn f() { 2 }"}}),
      HasSubstr("both b.recipe and c.recipe define `f`"));
  EXPECT_THAT(errors({{"a", "import \"b\"\n" + uses}, {"b.recipe", "fn f() { nope }"}}),
              HasSubstr("b.recipe:1:10: error"));
}

TEST(Language, AFunctionIsStoredOnceForAllKindsAndAssets) {
  const std::string function = "fn f(x) { " + repeated("sqrt(x * 0.37 + 0.11) + ", 20) + "x }\n";
  const size_t once = compile(function + texture("out a = f(1)")).size();
  const size_t often =
      compile(function + texture("out a = f(1) + f(u) + f(#123)") + "texture s { out a = f(v) }").size();
  EXPECT_LT(often, once + 35);
  EXPECT_EQ(compile(texture("x = 0\nrepeat 3 { x = x + noise() }\nout x")).size(),
            compile(texture("x = 0\nrepeat 64 { x = x + noise() }\nout x")).size());
  EXPECT_EQ(compile(function + texture("unused = f(noise())\nout a = 1")), compile(texture("out a = 1")));
}

TEST(Language, LikelySlipsGetAWarning) {
  EXPECT_THAT(diagnostics_of(texture("out c = 1\nif chance() { c = 0 }")),
              HasSubstr("t.recipe:3:1: warning: this changes `c` after its `out`"));
  EXPECT_EQ(diagnostics_of(texture("out c = u\nc = c.blur()\nout d = c")), "");
  EXPECT_THAT(diagnostics_of(texture("out c = rgb(255, 0, 0)")), HasSubstr("warning: a channel runs from 0 to 1"));
  EXPECT_THAT(diagnostics_of(texture("out c = noise(octaves: 0..3)")),
              HasSubstr("warning: `octaves` goes from 1 to 12"));
  EXPECT_THAT(diagnostics_of(texture("out c = sin(u * 360 + 1)")),
              HasSubstr("warning: an angle without a unit is in radians; did you mean `360deg`"));
  EXPECT_THAT(diagnostics_of(texture("out c = cos(180 * (u + v))")), HasSubstr("did you mean `180deg`"));
  EXPECT_THAT(diagnostics_of(texture("out c = smoothstep(0.5, 0.7, u)")), HasSubstr("warning: the value comes first"));
  EXPECT_EQ(diagnostics_of(
                texture("out c = sin(u * 360 * 1deg) + cos(100 * v) + smoothstep(0.5, 0, 1) + u.smoothstep(0, v)")),
            "");
}

TEST(Language, AnEmptyListKeepsKindsAndHasNoItem) {
  EXPECT_EQ(Pack(compile(texture("out c = #f00 + sum([])"))).output(0, 0).channels, 4);
  for (const std::string use : {"pick(none)", "none[0]", "u.ramp(none)"}) {
    EXPECT_THAT(error_of(compile(texture("none = repeat 0 { 1 }\nout g = " + use))).message,
                HasSubstr("the list is empty"));
  }
}

TEST(Limits, ParamsFieldsAndInstructions) {
  const auto numbered = [](const std::string& before, const std::string& after, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += before + std::to_string(i) + after;
    return text;
  };
  EXPECT_EQ(Pack(compile(numbered("param p", " = 1\n", 256) + texture("out g = 1"))).asset(0).param_count, 256);
  EXPECT_THAT(diagnostics_of(numbered("param p", " = 1\n", 257)), HasSubstr("at most 256 params"));
  EXPECT_EQ(diagnostics_of("r = {" + numbered("f", ": 1, ", 256) + "}"), "");
  EXPECT_THAT(diagnostics_of("r = {" + numbered("f", ": 1, ", 257) + "}"), HasSubstr("at most 256 fields"));
  const std::string defaults =
      "fn a(x = 1" + repeated(" + 1", 300) + ") { x }\nfn b(x = 1" + repeated(" + a()", 100) + ") { x }\n";
  EXPECT_THAT(diagnostics_of(defaults + numbered("fn f", "() { b() }\n", 100)),
              HasSubstr("more than 1048576 instructions"));
}

TEST(Limits, SourceSize) {
  std::string recipe = texture("out g = 1");
  recipe.resize(compiler::kMaxSourceBytes, ' ');
  EXPECT_EQ(diagnostics_of(recipe), "");
  EXPECT_THAT(diagnostics_of(recipe + ' '), HasSubstr("limit of 4 MiB"));
}

TEST(Limits, Nesting) {
  for (const auto& [open, close] :
       {std::pair("(", ")"), {"abs(", ")"}, {"if true { ", " } else { 0 }"}, {"+", ""}, {"{ ", " }"}, {"1 ^ ", ""}}) {
    const auto nested = [&, open = open, close = close](size_t depth) {  // the texture's own braces are the first level
      return texture("out g = " + repeated(open, depth - 1) + "1" + repeated(close, depth - 1));
    };
    EXPECT_EQ(render(compile(nested(200))).at("g").at(0, 0), 1) << open;
    EXPECT_THAT(diagnostics_of(nested(201)), HasSubstr("more than 200 deep")) << open;
    EXPECT_THAT(diagnostics_of(nested(20000)), HasSubstr("more than 200 deep")) << open;
  }
}

TEST(Limits, CallDepth) {
  const auto chain = [](int depth) {
    std::string recipe = "fn f2(x) { x + 1 }\n";
    for (int i = 3; i <= depth; ++i)
      recipe += "fn f" + std::to_string(i) + "(x) { f" + std::to_string(i - 1) + "(x) + 1 }\n";
    return recipe + texture("out g = f" + std::to_string(depth) + "(1)");
  };
  EXPECT_EQ(render(compile(chain(200))).at("g").at(0, 0), 200);
  EXPECT_THAT(diagnostics_of(chain(201)), HasSubstr("more than 200 deep"));
}

TEST(Limits, LongIsNotDeep) {
  EXPECT_EQ(picture("u * 2" + repeated(" + 1", 20000), {.width = 1}).at(0, 0), 20001);
  EXPECT_EQ(picture("(u" + repeated(".abs()", 20000) + ").transform(x: 0.25)", {.width = 1}).at(0, 0), 0.25);
  EXPECT_EQ(render(compile(texture("x = 0\n" + repeated("x = x + 1\n", 20000) + "out x"))).at("x").at(0, 0), 20000);
}

TEST(Limits, SideAndOutputs) {
  EXPECT_EQ(render(compile(texture("size 16384x1\nout g = u")), {.width = 0}).at("g").width, 16384);
  EXPECT_THAT(diagnostics_of(texture("size 1x16385\nout g = u")), HasSubstr("from 1 to 16384"));
  EXPECT_THAT(diagnostics_of(texture("size 0\nout g = u")), HasSubstr("from 1 to 16384"));
  std::string outputs;
  for (int i = 0; i < 64; ++i) outputs += "out o" + std::to_string(i) + " = u\n";
  EXPECT_EQ(render(compile(texture(outputs))).size(), 64);
  EXPECT_THAT(diagnostics_of(texture(outputs + "out last = v")), HasSubstr("at most 64 outputs"));
}

}  // namespace
}  // namespace leaven::test
