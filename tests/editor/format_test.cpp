#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <string>

#include "tween/disassemble.hpp"
#include "tween/editor.hpp"
#include "tween/text.hpp"

namespace {

using testing::HasSubstr;
using namespace std::string_literals;

std::string formatted(const std::string& source) {
  const auto result = tween::editor::format(source, "a.tween");
  for (const auto& diagnostic : result.diagnostics) ADD_FAILURE() << tween::render(diagnostic);
  std::string text = result.text.value_or("");
  EXPECT_EQ(tween::editor::format(text, "a.tween").text, text) << "a second pass changes it";
  return text;
}

/// The statements, formatted in a timeline of one line.
std::string statements(const std::string& body) {
  const std::string text = formatted("timeline t{" + body + "}");
  return text.substr(13, text.size() - 16);
}

TEST(Format, SpacesDeclarations) {
  EXPECT_EQ(formatted("import\"std/ui\"\ncomponent C{a ,b=-1}\nproperty p=( C . a,C.b )\nextern  property q :vec2\n"
                      "timeline t (a:float=1,b :vec2){}"),
            "import \"std/ui\"\ncomponent C { a, b = -1 }\nproperty p = (C.a, C.b)\nextern property q: vec2\n"
            "timeline t(a: float = 1, b: vec2) {}\n");
}

TEST(Format, TellsSignsFromOperators) {
  EXPECT_EQ(statements("set x - a*-2+( - 1e-3 )"), "set x -a * -2 + (-1e-3)");
  EXPECT_EQ(statements("adjust C.x -5 over a -b"), "adjust C.x -5 over a - b");
  EXPECT_EQ(statements("set x - - 1"), "set x - -1");
}

TEST(Format, TellsCallsFromTuples) {
  EXPECT_EQ(statements("to p(1,2)via a (3,4)over 1s steps (2)"), "to p (1, 2) via a (3, 4) over 1s steps(2)");
  EXPECT_EQ(statements("run f (1,b:min(a,b) . x)"), "run f(1, b: min(a, b).x)");
}

TEST(Format, SpacesOverlaysAndSprings) {
  EXPECT_EQ(statements("overlay;overlay  adjust C.x -5 with spring (stiffness:1,damping :2)velocity - 3"),
            "overlay; overlay adjust C.x -5 with spring(stiffness: 1, damping: 2) velocity -3");
}

TEST(Format, JoinsUnitsAndKeepsSpellings) {
  EXPECT_EQ(statements("to c #F00 over .50 s linear(0,1 25 % 50%)"), "to c #F00 over .50s linear(0, 1 25% 50%)");
  EXPECT_EQ(statements("to x 1 over 1s ease-in-out"), "to x 1 over 1s ease-in-out");
}

TEST(Format, DropsSemicolonsThatPartNothing) {
  EXPECT_EQ(statements(";step ;; step;"), "step; step");
  EXPECT_EQ(formatted("const a = 1; // one\n;\nconst b = 2;"), "const a = 1  // one\n\nconst b = 2\n");
}

TEST(Format, SettlesBracesIndentationAndBlankLines) {
  EXPECT_EQ(
      formatted(
          "\n\ntimeline a\n{\n\n\tstep\n\n\n   keys x { 0s:0,\n1s:1 quadIn } on e\n\n} timeline b { step\nloop }\n\n"),
      R"(timeline a {
  step

  keys x {
    0s: 0,
    1s: 1 quadIn
  } on e
}
timeline b {
  step
  loop
}
)");
}

TEST(Format, IndentsTheRestOfAStatement) {
  EXPECT_EQ(
      formatted("timeline 開く(a: float,\nb: float) {\nrun c(\n1,\n2\n)\nto p through (1, 2),\n(3, 4) over 1s\n}"),
      R"(timeline 開く(a: float,
            b: float) {
  run c(
    1,
    2
  )
  to p through (1, 2),
      (3, 4) over 1s
}
)");
}

TEST(Format, KeepsCommentsWhereTheyAre) {
  EXPECT_EQ(
      formatted("//a  \ntimeline t // b\n{ /*c*/ // d\n// e\nstep/*f*/1s // g\nemit é   // h\n/* i\n j */\n} // k"),
      R"(//a
timeline t  // b
{ /*c*/     // d
  // e
  step /*f*/ 1s  // g
  emit é         // h
  /* i
 j */
}  // k
)");
}

TEST(Format, WritesUtf8WithTheLineEndsOfTheSource) {
  EXPECT_EQ(formatted("\xEF\xBB\xBF"
                      "const a=1\r\n/* \xE9\r\n*/"),
            "const a = 1\r\n/* é\r\n*/\r\n");
  EXPECT_EQ(formatted("\xFF\xFE/\0/\0\r\0\n\0"s), "//\r\n");
  EXPECT_EQ(formatted("//a\r//b"), "//a\n//b\n");
  EXPECT_EQ(formatted(" \n"), "");
}

TEST(Format, GivesNoTextForSourceThatDoesNotParse) {
  for (const std::string& source : {"timeline t { to alpha }"s, "timeline t {"s, "/* a"s, "const a = 1\0"s}) {
    const auto result = tween::editor::format(source, "a.tween");
    EXPECT_FALSE(result.text) << source;
    ASSERT_FALSE(result.diagnostics.empty());
    EXPECT_THAT(tween::render(result.diagnostics[0]), HasSubstr("a.tween:1:"));
  }
}

std::vector<std::filesystem::path> projectSources() {
  std::vector<std::filesystem::path> paths;
  for (const char* folder : {TWEEN_SOURCE_DIR "/stdlib", TWEEN_SOURCE_DIR "/examples"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".tween") paths.push_back(entry.path());
    }
  }
  EXPECT_FALSE(paths.empty());
  return paths;
}

TEST(Format, TheProjectsOwnSourcesAreFormatted) {
  for (const auto& path : projectSources()) {
    const std::string source = tween::readSource(path).value();
    EXPECT_TRUE(formatted(source) == source) << "run: tweenc fmt " << path.string();
  }
}

std::string meaningOf(const std::string& source, const std::filesystem::path& path) {
  const auto compilation = tween::compile(source, {.path = path.generic_string()});
  if (!compilation) return tween::render(compilation.diagnostics.at(0));
  return tween::disassemble(tween::Program::load(compilation.bytes).value(), {.locations = false});
}

/// Adds spaces, numbered comments, semicolons and lines at random to the code of a source.
std::string untidy(const std::string& source, std::mt19937& random, int& comments) {
  std::string text;
  bool inComment = false;
  for (std::size_t i = 0; i < source.size(); ++i) {
    const char c = source[i];
    inComment = c != '\n' && (inComment || source.compare(i, 2, "//") == 0);
    const bool mayAdd = !inComment && random() % 3 == 0;
    text += c;
    if (mayAdd && c == ' ') text += random() % 2 == 0 ? "\t " : "/*#" + std::to_string(comments++) + "*/";
    if (mayAdd && c == '{') text += "\n;";
    if (mayAdd && (c == '(' || c == '\n'))
      text += random() % 2 == 0 ? "\n\n" : " //#" + std::to_string(comments++) + "\n";
  }
  return text;
}

TEST(Format, KeepsTheMeaningAndTheCommentsOfUntidySource) {
  std::mt19937 random(1);
  for (const auto& path : projectSources()) {
    const std::string source = tween::readSource(path).value();
    int comments = 0;
    const std::string text = formatted(untidy(source, random, comments));
    EXPECT_EQ(meaningOf(text, path), meaningOf(source, path)) << path;
    std::size_t at = 0;
    for (int i = 0; i < comments; ++i) at = text.find("#" + std::to_string(i), at);
    EXPECT_NE(at, std::string::npos) << path;
  }
}

}  // namespace
