// Files as people save and type them.

#include "tween/text.hpp"

#include <clocale>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <locale>
#include <random>

#include "support.hpp"

namespace tween::test {
namespace {

const std::string kClean =
    "// A door.\n"
    "import \"std/eases\"\n"
    "timeline t(k: float = 0.5) {\n"
    "  to translateXY (1.5, k) over 1.0s quadOut\n"
    "  step 200ms\n"
    "}\n";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string utf16(std::u16string_view text, bool bigEndian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + std::u16string(text)) {
    bytes += static_cast<char>(bigEndian ? unit >> 8 : unit & 0xFF);
    bytes += static_cast<char>(bigEndian ? unit & 0xFF : unit >> 8);
  }
  return bytes;
}

void expectAsClean(const std::string& source) {
  const Compilation compilation = compile(source);
  EXPECT_EQ(report(compilation), "");
  EXPECT_EQ(compilation.bytes, compile(kClean).bytes) << source;
}

TEST(Text, MayHaveAnyLineEndsAndSpaces) {
  ASSERT_TRUE(accepts(kClean));
  expectAsClean(replaced(kClean, "\n", "\r\n"));
  expectAsClean(replaced(kClean, "\n", "\r"));
  expectAsClean(replaced(kClean, "\n", " \t\n"));
  expectAsClean(replaced(kClean, " ", "\t"));
  expectAsClean(replaced(kClean, " ", "\xC2\xA0"));
  expectAsClean(replaced(kClean, " ", "\xA0"));
  expectAsClean(replaced(replaced(kClean, "0s", "0 s"), "ms", "\xE2\x80\xAFms"));
  expectAsClean(kClean.substr(0, kClean.size() - 1));
}

TEST(Text, MayHaveAnyCommonEncoding) {
  expectAsClean("\xEF\xBB\xBF" + kClean);
  expectAsClean(replaced(kClean, "door", "caf\xE9 \x93porte\x94"));
  const std::u16string wide = u"/* \U0001F6AA */" + std::u16string(kClean.begin(), kClean.end());
  expectAsClean(utf16(wide, false));
  expectAsClean(utf16(wide, true));
  EXPECT_EQ(decodeText(utf16(u"\u00E9\U0001F6AA\r\n", false)).value(), "\xC3\xA9\xF0\x9F\x9A\xAA\n");
}

TEST(Text, ThatIsNotTextIsRefused) {
  EXPECT_TRUE(refuses(utf16(u"timeline t {}", false).substr(2), {"byte order mark"}));
  EXPECT_TRUE(refuses(utf16(u"timeline t {}", false) + "x", {"middle of a character"}));
  EXPECT_TRUE(accepts(""));
}

TEST(Text, MayBreakLinesBeforeBracesAndInParentheses) {
  const Played played(
      "component C\n{\n  a,\n  b = 1\n}\n"
      "timeline t(\n  k: float = 2, // why\n)\n// what\n{\n"
      "  set translateX (k +\n 1) /* a\n b */ after 0s;; keys C.a\n  {\n 1s: 1,\n }\n}");
  EXPECT_EQ(played.at(0), 3);
}

TEST(Text, ThatIsAmbiguousGetsItsCauseNamed) {
  const auto in = [](const std::string& statement) { return "timeline t {\n" + statement + "\n}"; };
  EXPECT_TRUE(refuses(in("step 0,5s"), {"decimal comma"}));
  EXPECT_TRUE(refuses(in("set alpha 0,5"), {"decimal comma"}));
  EXPECT_TRUE(refuses(in("set translateXY (0,5, 1)"), {"decimal comma"}));
  EXPECT_TRUE(refuses(in("keys alpha { 1s: 0,5 }"), {"decimal comma"}));
  EXPECT_TRUE(refuses(in("keys alpha { 0,5s: 1 }"), {"decimal comma"}));
  EXPECT_TRUE(refuses(in("to alpha 0 over 1s backIn(1,5)"), {"decimal comma"}));
  EXPECT_TRUE(refuses("component C { a = 0,5 }", {"decimal comma"}));
  EXPECT_TRUE(refuses("timeline t(k: float = 0,5) {}", {"decimal comma"}));
  EXPECT_TRUE(refuses("import \xE2\x80\x9Cstd/ui\xE2\x80\x9D", {"curly quote"}));
  EXPECT_TRUE(refuses("import \x93std/ui\x94", {"curly quote"}));
  EXPECT_TRUE(refuses(in("set alpha \xE2\x88\x92"
                         "1"),
                      {"Unicode minus"}));
  EXPECT_TRUE(refuses(in("set alpha 1 \xE2\x80\x93 1"), {"Unicode dash"}));
  EXPECT_TRUE(refuses(in("set\xE2\x80\x8B alpha 1"), {"invisible", "U+200B"}));
  EXPECT_TRUE(refuses(in("\x1B[32mset alpha 1\x1B[0m"), {"terminal's colour code", " ^^^^^ delete it"}));
  EXPECT_EQ(compile(in("set alpha \x1B[38;5;208m1")).diagnostics.at(0).location.length, 11U);
  EXPECT_TRUE(refuses(in("set alpha 1\x1B["), {"invisible", "U+001B"}));
  EXPECT_TRUE(refuses("Timeline t {}", {"wrong case", "'timeline'"}));
  EXPECT_TRUE(refuses(in("pingpong"), {"wrong case", "'pingPong'"}));
  EXPECT_TRUE(refuses(in("to alpha 0 OVER 1s"), {"wrong case", "'over'"}));
  for (const char* comment :
       {"# it's (odd", "step 1s # wait", "#wait", "-- it's {odd", "step 1s -- wait", "step -- 1"}) {
    EXPECT_TRUE(refuses(in(comment), {"does not begin a comment", "write //"})) << comment;
  }
}

TEST(Text, HasColumnsThatCountCharacters) {
  const Compilation compilation = compile("const \xE9\xAB\x98\xC3\xA9\t= nope");
  ASSERT_EQ(compilation.diagnostics.size(), 1U);
  EXPECT_EQ(compilation.diagnostics[0].location.column, 12U);
}

TEST(Text, CannotActOnTheTerminal) {
  EXPECT_THAT(report(compile("const a = nope // \x1B[2J")), testing::Not(testing::HasSubstr("\x1B")));
}

TEST(Text, IsReadTheSameInAnyLocale) {
  struct Commas : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
  };
  const std::vector<std::uint8_t> wanted = compile(kClean).bytes;
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Commas));
  std::setlocale(LC_ALL, "de_DE.UTF-8");
  const Compilation compilation = compile(kClean);
  const std::string message = report(compile(inTimeline("to alpha 0 over -1.5s")));
  std::locale::global(before);
  EXPECT_EQ(compilation.bytes, wanted);
  EXPECT_THAT(message, testing::HasSubstr("this is -1.5s"));
}

TEST(Files, MayHaveAnyPathWhichDoesNotShowInTheBytecode) {
  namespace fs = std::filesystem;
  const fs::path root = fs::path(testing::TempDir()) / ("tween-" + std::to_string(std::random_device()()));
  const fs::path folder = root / u8"d\u00E9p\u00F4t \u6226";
  const std::string source = "import \"\xC3\xBC.tween\"\n" + inTimeline("step d");
  fs::create_directories(folder);
  std::ofstream(folder / u8"\u00FC.tween") << "const d = 1s";
  std::ofstream(folder / u8"\u0434.tween") << source;

  const Compilation compilation = compileFile(folder / u8"\u0434.tween");
  EXPECT_EQ(report(compilation), "");
  EXPECT_EQ(compilation.bytes, compile(source, withFiles({{"\xC3\xBC.tween", "const d = 1s"}})).bytes);
  EXPECT_TRUE(says(compileFile(folder), Severity::kError, {"folder"}));
  EXPECT_TRUE(says(compileFile(folder / "gone.tween"), Severity::kError, {"no such file"}));
  fs::remove_all(root);
}

TEST(Text, ANumberIsTheNearestDouble) {
  EXPECT_EQ(readNumber("0.1"), 0.1);
  EXPECT_EQ(readNumber("-.5e1"), -5);
  EXPECT_EQ(readNumber("2."), 2);
  EXPECT_EQ(readNumber("9007199254740993"), 0x1p53);  // Halfway, so to the even one.
  EXPECT_EQ(readNumber("9007199254740993.00000000000000000001"), 0x1p53 + 2);
  EXPECT_EQ(readNumber("1e-999"), 0);
  EXPECT_EQ(readNumber("1e999"), HUGE_VAL);
  for (const char* text : {"", ".", "1,5", "1 ", " 1", "+1", "1e", "0x10"}) EXPECT_FALSE(readNumber(text)) << text;
}

}  // namespace
}  // namespace tween::test
