#include "compiler/format/formatter.hpp"

#include "compiler/syntax/lexer.hpp"
#include "tests/support/support.hpp"

#include <random>

namespace leaven::test {
namespace {

using compiler::Diagnostics;
using compiler::Source;

std::string formatted(const std::string& recipe) {
  const Source source("t.recipe", recipe);
  Diagnostics diagnostics;
  const std::optional<std::string> text = compiler::format_recipe(source, diagnostics);
  if (!text) throw Failure(diagnostics.render());
  return *text;
}

void expect_format(const std::string& before, const std::string& after) {
  EXPECT_EQ(formatted(before), after);
  EXPECT_EQ(formatted(after), after);
}

// Gives it the text with no indents and no padding.
void expect_restored(const std::string& text) {
  const std::string tidy = text.substr(1);
  std::string flat;
  for (const char c : tidy) {
    if (c != ' ' || (flat.back() != ' ' && flat.back() != '\n')) flat += c;
  }
  expect_format(flat, tidy);
}

TEST(Formatter, SpacesTokens) {
  const std::pair<std::string, std::string> cases[] = {
      {"a=1+2*- b^2/( c-d )", "a = 1 + 2 * -b ^ 2 / (c - d)"},
      {"a = 0 .. - 1 < x~+ 10%", "a = 0..-1 < x ~ +10%"},
      {"a = 0 .. .5", "a = 0 .. .5"},
      {"a = not(b)and-c or[1 ,2] [ 0 ]>=1", "a = not (b) and -c or [1, 2][0] >= 1"},
      {"a = #FFAa00 . mix (#ABC,by :1E3 , )", "a = #ffaa00.mix(#abc, by: 1E3,)"},
      {"a = { B :1,c:{ d:2 } }", "a = {B: 1, c: {d: 2}}"},
      {"a = {seed:+1;b}", "a = { seed: +1; b }"},
      {"a = f(1){x,y->-x}{ }", "a = f(1) { x, y -> -x } {}"},
      {"a = if(b){1}else if c{2}else{repeat x in[1]as i{x}}",
       "a = if (b) { 1 } else if c { 2 } else { repeat x in [1] as i { x } }"},
      {"a @ b=1 ;param  c=1 in-1 .. 2", "a@b = 1; param c = 1 in -1..2"},
      {"fn f (a=1,block  b){(a)}", "fn f(a = 1, block b) { (a) }"},
      {"import\"A  #FFF.recipe\"as  x", "import \"A  #FFF.recipe\" as x"},
      {"texture t{size  4  x  2;require(1);out a}", "texture t { size 4 x 2; require (1); out a }"},
      {"a = f( /*A*/1/*B*/ ,2//*C*/\n)", "a = f(/*A*/ 1 /*B*/, 2  //*C*/\n)"}};
  for (const auto& [before, after] : cases) expect_format(before, after + "\n");
}

TEST(Formatter, IndentsBlocksChainsAndContinuations) {
  expect_restored(R"(
fn f(a,
  b) {
  if a and
    b {
    1
  }
  else
  {
    -2
  }
}

texture t {
  kiln = pick(
    [1, 2],
    3 +
      4,
    weights: [1, 1])
  total = 1 +
    (
      2 *
      3
    )
  stone = {
    base: 1
    vein:
      2
  }
  side = if total { 1 }
    else { 2 }
  out color = kiln
    // Before a step.
    .fill(1,
      within: 2)
    .layered { i ->
      i
      // Before a brace.
    }
    .ramp([
      0,
    ])
}
)");
}

TEST(Formatter, AlignsRunsOfBindings) {
  expect_restored(R"(
param a = 1
param long = 2
texture t {
  a      = 1
  longer = 2
  b@c    = a
    .f()
  dd = 3
  // A comment ends a run.
  e = 4

  fff = {
    g = 5
  }
  hhhhhhhhhhhh = 6
  out i  = 7
  out jj = 8
  out a; k = 9
}
)");
}

TEST(Formatter, AlignsCommentsByCharactersWithinThePage) {
  expect_restored(R"(
a  = "é"  // one
bb = 1    /* two */
cc = 1000000
d  = 1  // three
e  = ")" + std::string(110, '.') +
                  R"("  // far out
f  = 1  // four
)");
}

TEST(Formatter, KeepsPixelArtSquare) {
  expect_restored(R"(
heart = [
  ".#.#.",
  "#####",
]
arrow = mask(["..#",
              "###",  // the shaft
              "..#"])
)");
}

TEST(Formatter, MovesABlockCommentAsAWhole) {
  expect_format("fn f() {\n\t/* a  \n\t *  b\n\nc */\n1 }", "fn f() {\n  /* a\n   *  b\n\nc */\n  1 }\n");
}

TEST(Formatter, TidiesLinesAndEncoding) {
  expect_format("\xEF\xBB\xBF\r\n\r\na\u00A0=\t1 \r\n\r\n\r\nfn f() {\r\r1\r\r}\n\n// end \n\n",
                "a = 1\n\nfn f() {\n  1\n}\n\n// end\n");
  expect_format(std::string("\xFF\xFE/\0/\0\xE9\0", 8), "//é\n");
  expect_format(" \n\n", "");
}

TEST(Formatter, RefusesOnlyWhatDoesNotParse) {
  const Source broken("t.recipe", "a = 1\nb = (2");
  Diagnostics diagnostics;
  EXPECT_EQ(compiler::format_recipe(broken, diagnostics), std::nullopt);
  EXPECT_THAT(diagnostics.render(), HasSubstr("t.recipe:2:5: error: this `(` is not closed"));
  EXPECT_EQ(compiler::format_recipe(Source("u.recipe", "a=unknown"), diagnostics), "a = unknown\n");
}

TEST(Formatter, RefusesToOutgrowWhatTheCompilerReads) {
  const auto recipe = [](size_t size) { return "a=1\n//" + std::string(size - 9, '.'); };
  EXPECT_EQ(formatted(recipe(compiler::kMaxSourceBytes)).size(), compiler::kMaxSourceBytes);
  EXPECT_THAT([&] { formatted(recipe(compiler::kMaxSourceBytes + 1)); },
              testing::ThrowsMessage<Failure>(HasSubstr("over 4 MiB")));
}

std::vector<std::filesystem::path> all_recipes() {
  std::vector<std::filesystem::path> paths;
  for (const char* folder : {"samples", "compiler/std", "tests/language"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(kSourceDir / folder)) {
      if (entry.path().extension() == ".recipe") paths.push_back(entry.path());
    }
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

// As if the file at `path` held `text`. A library has no assets, so it is given one.
Bytecode bytecode_of(const std::filesystem::path& path, const std::string& text) {
  const compiler::Compilation compilation({path}, [&](const std::filesystem::path& wanted) {
    return wanted == path ? text + "\ntexture added { out a = 1 }" : compiler::read_recipe_file(wanted);
  });
  if (!compilation.ok()) throw Failure(compilation.diagnostics().render());
  return compilation.pack();
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; });
  for (char& c : text) c = char(std::tolower(uint8_t(c)));
  return text;
}

void expect_faithful(const std::filesystem::path& path, const std::string& text, const Bytecode& bytecode) {
  const std::string tidy = formatted(text);
  EXPECT_EQ(bytecode_of(path, tidy), bytecode);
  EXPECT_EQ(without_blanks(tidy), without_blanks(text));  // so every comment is kept, and in its place
  EXPECT_EQ(formatted(tidy), tidy);
  for (const char* fault : {" \n", "\n\n\n", "\r"}) EXPECT_THAT(tidy, testing::Not(HasSubstr(fault)));
}

// Changes each gap between tokens. With `scatter`, it adds comments too, and line breaks where they mean nothing.
std::string mangled(const std::string& text, std::mt19937& random, bool scatter) {
  const Source source("t.recipe", text);
  Diagnostics diagnostics;
  const std::vector<compiler::Token> tokens = compiler::tokenize(source, diagnostics).tokens;
  const auto any = [&](std::vector<std::string> choices) { return choices[random() % choices.size()]; };
  std::string result;
  const compiler::Token* before = nullptr;
  bool in_size = false;
  for (const compiler::Token& token : tokens) {
    const std::string gap = before == nullptr ? text.substr(0, token.span.begin)
                                              : text.substr(before->span.end, token.span.begin - before->span.end);
    const bool may_break = token.starts_line || token.is(".") || token.is(")") || token.is("]") || before->is(",") ||
                           before->is("(") || before->is("[") || before->is("+") || before->is("->");
    result += any({"", " ", "\t  "}) + gap + any({"", " ", "\t  "});
    in_size = !token.starts_line && (in_size || before->is("size"));  // `size 4 x 2` allows no comment inside
    if (scatter && !in_size && random() % 8 == 0) {
      result += may_break
                    ? any({"\r\n", "\n\n\n", " // a  \n", "\n// b\n", " /* c\n  d */", "\n /* e\n f */\n", "\n/**/"})
                    : any({" /* g */", " /**//*//*/ "});
    }
    result += token.span.text();
    before = &token;
  }
  return result + text.substr(before->span.end);
}

TEST(Formatter, KeepsTheBytecodeAndCommentsOfEveryRecipe) {
  for (const std::filesystem::path& path : all_recipes()) {
    SCOPED_TRACE(path);
    const std::string text = compiler::read_recipe_file(path);
    expect_faithful(path, text, bytecode_of(path, text));
  }
}

TEST(Formatter, UndoesMangledSpacesAndSurvivesScatteredComments) {
  const std::vector<std::filesystem::path> paths = all_recipes();
  for (uint64_t seed = 0; seed < sweep(5000) && !HasFailure(); ++seed) {
    const std::filesystem::path& path = paths[seed % paths.size()];
    SCOPED_TRACE(path.string() + ", seed " + std::to_string(seed));
    const std::string text = formatted(compiler::read_recipe_file(path));
    std::mt19937 random(seed);
    EXPECT_EQ(formatted(mangled(text, random, false)), text);
    expect_faithful(path, mangled(text, random, true), bytecode_of(path, text));
  }
}

}  // namespace
}  // namespace leaven::test
