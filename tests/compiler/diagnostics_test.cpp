#include "support.hpp"

namespace tween::test {
namespace {

struct Case {
  std::string source;
  std::vector<std::string> words;
};

void expectErrors(const std::vector<Case>& cases, const std::string& declarations = "") {
  for (const Case& each : cases) {
    const std::string source = declarations + "\ntimeline t(p: entity, k: float) {\n" + each.source + "\n}";
    EXPECT_TRUE(refuses(source, each.words)) << each.source;
  }
}

std::vector<std::uint32_t> linesOf(std::string_view source) {
  std::vector<std::uint32_t> lines;
  for (const Diagnostic& diagnostic : compile(source).diagnostics) lines.push_back(diagnostic.location.line);
  return lines;
}

TEST(Diagnostics, SayWhereWhatAndWhatToDo) {
  const Compilation compilation = compile("timeline t {\n  to translateX 200 over 0.5s easeOutQuad\n}", {"door.tween"});
  EXPECT_EQ(report(compilation),
            "door.tween:2:31: error: there is no ease called 'easeOutQuad'\n"
            "   2 |   to translateX 200 over 0.5s easeOutQuad\n"
            "     |                               ^^^^^^^^^^^ did you mean 'quadOut'?\n");
  EXPECT_EQ(compilation.diagnostics[0].replacement, "quadOut");
  EXPECT_TRUE(compilation.bytes.empty());
}

TEST(Diagnostics, ComeFromEveryPassInOneRun) {
  EXPECT_THAT(linesOf("const a = (1 +\n"
                      "timeline t {\n"
                      "  to translateX 1 ovr 1s\n"
                      "  to alfa 1 over 1s\n"
                      "}\n"
                      "timeline u {\n"
                      "  to alpha 1 over -1s\n"
                      "  to scaleXY 1 over 1s\n"
                      "  to scaleX 1 over 1s\n"
                      "}\n"),
              testing::ElementsAre(1, 3, 4, 7, 9));
}

TEST(Diagnostics, DoNotFollowFromOneAnother) {
  EXPECT_TRUE(refuses("const a = nope\nconst b = a\n" + inTimeline("set alpha b"), {"'nope'"}));
  EXPECT_TRUE(
      refuses("import \"gone.tween\"\n" + inTimeline("run theirs; set their value"), {"gone.tween"}, withFiles({})));
  EXPECT_TRUE(refuses(inTimeline("to alpha 0 over 1s; stepp; to alpha 1 over 1s"), {"did you mean 'step'?"}));
  EXPECT_TRUE(refuses(inTimeline("to alpha 0 over 1; loop"), {"unit"}));
  EXPECT_TRUE(refuses("timeline a { step -1s }\n" + inTimeline("run a; run a"), {"negative step"}));
}

TEST(Diagnostics, KnowOtherLibrariesEases) {
  const std::map<std::string, std::string> spellings{
      {"easeInOutCubic", "cubicInOut"}, {"power2.out", "cubicOut"},   {"Ease.OutBack", "backOut"},
      {"ease-in-out", "cssEaseInOut"},  {"outQuad", "quadOut"},       {"EASE_IN_SINE", "sineIn"},
      {"Quadratic.InOut", "quadInOut"}, {"\"expo.in\"", "expoIn"},    {"cubic-bezier(0, 0, 1, 1)", "bezier"},
      {"bounceout", "bounceOut"},       {"elasticOutt", "elasticOut"}};
  for (const auto& [theirs, ours] : spellings) {
    EXPECT_TRUE(refuses(inTimeline("to alpha 0 over 1s " + theirs), {"did you mean '" + ours + "'?"}));
  }
}

TEST(Diagnostics, SuggestNearNames) {
  expectErrors({{"set opacity 1", {"'alpha'?"}},
                {"set Transform.scalex 1", {"'scaleX'?"}},
                {"set Transfrom.x 1", {"'Transform'?"}},
                {"set fill 1", {"'Bar.fill'?"}},
                {"set alpha heigth", {"'height'?"}},
                {"run pulze", {"'pulse'?"}},
                {"run pulse(sise: 1)", {"'size'?"}},
                {"wait 1s", {"'step'?"}}},
               "component Bar { fill }; const height = 1; timeline pulse(size: float = 1) {}");
}

TEST(Diagnostics, ExplainMisplacedWords) {
  expectErrors({{"to alpha 1", {"needs 'over'"}},
                {"to alpha 1 1s", {"after 'over'"}},
                {"to alpha 1 in 1s", {"'over'?"}},
                {"to alpha 1 for 1s", {"'over'?"}},
                {"to alpha 1 quadOut over 1s", {"straight after the length"}},
                {"to alpha 1 over 1s ease quadOut", {"'ease' is not needed"}},
                {"adjust alpha by 1 over 1s", {"'by' is not needed"}},
                {"to alpha 1 over 1s to scaleX 1 over 1s", {"new line"}},
                {"to alpha 1 over 1s over 2s", {"twice"}},
                {"set alpha 1 from 0", {"'set' does not take 'from'"}},
                {"to alpha 1 else 0 over 1s", {"goes with 'track'"}},
                {"channel a; channel b", {"twice", "note:"}},
                {"step 1s; loop; emit a", {"after 'loop'"}},
                {"const a = 1", {"top level"}}});
}

TEST(Diagnostics, CheckTypes) {
  expectErrors({{"set translateXY (1, 2, 3)", {"expected a vec2", "a vec3"}},
                {"set alpha 1s", {"expected a float"}},
                {"set rotate3D 1", {"axisAngle"}},
                {"set rotate3D quat(0, 0, 0, 0)", {"zero length"}},
                {"set color #f0", {"not a colour"}},
                {"set alpha (1, 2).z", {"no part called 'z'"}},
                {"to alpha p over 1s", {"track p"}},
                {"to alpha track 1 over 1s", {"never changes"}},
                {"set alpha 1 on k", {"expected an entity"}},
                {"set alpha 1 on q", {"no entity parameter"}},
                {"set alpha 2 * start", {"start * E"}},
                {"set alpha start / 2", {"start * E"}},
                {"step 1s; loop k", {"compile time"}},
                {"step 300", {"300s or 300ms"}},
                {"emit a(1, (2, 3), (4, 5))", {"four numbers"}}});
}

TEST(Diagnostics, CheckRanges) {
  expectErrors({{"to alpha 1 over -1s", {"negative"}},
                {"set alpha 1 after -1s", {"negative"}},
                {"step 1s; loop -1", {"negative"}},
                {"step 1s; loop 1.5", {"whole number"}},
                {"step 1s; to alpha 0 over 1s; step -1.5s", {"at most 1s"}},
                {"to alpha 1 over 1s bezier(2, 0, 1, 1)", {"between 0 and 1"}},
                {"to alpha 1 over 1s steps(0)", {"whole number"}},
                {"to alpha 1 over 1s steps(1, jumpNone)", {"at least 2"}},
                {"to alpha 1 over 1s spring(1)", {"below 1"}},
                {"to alpha 1 over 1s smoothStep(0)", {"above 0"}},
                {"to alpha 1 over 1s elasticIn(1, 0)", {"period"}}});
}

TEST(Diagnostics, CheckRuns) {
  expectErrors({{"run spin", {"needs 'times'"}},
                {"run spin times 0", {"at least 1"}},
                {"run spin times forever; step; emit a", {"wait forever"}},
                {"run spin times forever; loop", {"never ends"}},
                {"run spin times forever for 1s", {"cannot stretch"}},
                {"run spin times 1 for 0s", {"too short"}},
                {"run ping times 2", {"no length"}},
                {"run fade", {"needs an argument for 'n'"}},
                {"run fade(1, 1s, 3)", {"too many"}},
                {"run fade(1, n: 2)", {"twice"}},
                {"run fade(1, -1s)", {":3:1: error", "negative", ":1:", "note"}},
                {"run fade(-1)", {":3:1: error", "power must be above 0"}},
                {"run fade(0)", {":3:1: error", "not finite"}},
                {"run t(p, k)", {"t -> t"}}},
               "timeline spin { adjust rotation 1 over 1s; loop }; timeline ping { emit a }; "
               "timeline fade(n: float, d: time = 1s) { to alpha 1 / n over d smoothStart(n) }");
}

TEST(Diagnostics, ShowBothDriversOfAField) {
  expectErrors({{"to translateXY 1 over 1s\nto translateY 1 over 2s", {":4:1: error", "Transform.y", ":3:1: note"}},
                {"to rotation 1 over 1s; to rotationShortest 1 over 1s", {"Transform.rotation"}},
                {"to alpha 0 over 1s on p; set alpha 1 after 0.5s on p", {"Color.a of 'p'"}},
                {"to alpha 0 over 1s; step -1ms; to color #fff over 1s", {"Color.a"}},
                {"run late; to alpha 0 over 0.5s", {"holds all its fields"}}},
               "timeline late { step 1s; to alpha 1 over 1s }");
  EXPECT_TRUE(accepts(inTimeline("to alpha 0 over 1s; set alpha 1; set alpha 1 after 1s; to tint #f00 over 1s")));
}

TEST(Diagnostics, RefuseLoopsThatCompound) {
  expectErrors({{"run grow; loop", {"compound", "Transform.scaleX", "multiplied here"}},
                {"run wrapped times 3", {"compound"}},
                {"run double; loop 1", {"compound", "multiplied here"}}},
               "timeline grow { to scaleX start * 2 over 1s }; timeline wrapped { run grow }; "
               "timeline double { adjust scaleX start over 1s }");
  EXPECT_TRUE(accepts("timeline grow { to scaleX start * 2 over 1s }\n" + inTimeline("run grow; pingPong")));
}

TEST(Diagnostics, CheckDeclarations) {
  const std::vector<Case> cases{{"const a = b\nconst b = a", {"a -> b -> a"}},
                                {"const over = 1", {"clause word"}},
                                {"timeline t(on: float) {}", {"clause word"}},
                                {"timeline t {}\ntimeline t {}", {"already declared", ":1:10: note"}},
                                {"timeline t(d: time) {}", {"needs a default"}},
                                {"timeline t(n: int) {}", {"'float'?"}},
                                {"component C { a, a }", {"already declared"}},
                                {"property p = (Color.r, Color.r)", {"twice"}},
                                {"property p = quat(Color.r)", {"4 fields"}},
                                {"extern property p: time", {"cannot be a time"}},
                                {"timeline t {", {"never closed"}},
                                {"/* open", {"never closed"}},
                                {"import \"std/uii\"", {"\"std/ui\""}}};
  for (const Case& each : cases) EXPECT_TRUE(refuses(each.source, each.words)) << each.source;
}

TEST(Diagnostics, ShowCyclesAndClashesOfImports) {
  const CompileOptions options = withFiles({{"a.tween", "import \"sub/../main.tween\""},
                                            {"b.tween", "const n = 1"},
                                            {"c.tween", "const n = 2"},
                                            {"d.tween", "\nconst d = nope"}});
  EXPECT_TRUE(refuses("import \"main.tween\"", {"main.tween -> main.tween"}, options));
  EXPECT_TRUE(refuses("import \"a.tween\"", {"main.tween -> a.tween -> main.tween"}, options));
  EXPECT_TRUE(refuses("import \"d.tween\"", {"d.tween:2:11: error"}, options));
  const std::string both = "import \"b.tween\"\nimport \"c.tween\"\nimport \"b.tween\"\n";
  EXPECT_TRUE(accepts(both, options));
  EXPECT_TRUE(refuses(both + "const m = n", {"two imports"}, options));
  EXPECT_THAT(compile(both, options).imports, testing::ElementsAre("b.tween", "c.tween"));
}

TEST(Warnings, PointOutLoopsThatStandStill) {
  const std::string slide = "timeline slide { to translateX 9 over 1s; pingPong 2 }\n";
  EXPECT_TRUE(warns(inTimeline("to translateX 9 over 1s; adjust alpha 1 over 1s; loop"), {"Transform.x", "from"}));
  EXPECT_TRUE(warns(inTimeline("to translateX start + 1 over 1s; loop 1"), {"stands still"}));
  EXPECT_TRUE(warns(slide + inTimeline("run slide; loop"), {"stands still"}));
  for (const char* body : {"to translateX 9 from start over 1s; loop", "to translateX 9 over 1s; pingPong",
                           "to translateXY (9, 0) over 1s; step; to translateXY 0 over 1s; loop",
                           "set translateX 0; to translateX 9 over 1s; loop", "run slide times 2; loop"}) {
    EXPECT_TRUE(accepts(slide + inTimeline(body))) << body;
  }
}

TEST(Warnings, PointOutNumbersOnTheWrongScale) {
  EXPECT_TRUE(warns(inTimeline("adjust rotation -45 over 1s"), {"-45deg"}));
  EXPECT_TRUE(warns(inTimeline("set rotate3D euler(0, 90, 0)"), {"90deg"}));
  EXPECT_TRUE(warns(inTimeline("set tint (255, 128, 0)"), {"0 to 1"}));
  EXPECT_TRUE(accepts(inTimeline("set rotation 3.14; set rotation 90rad; set translateX 90; set tint (4, 2, 1)")));
}

}  // namespace
}  // namespace tween::test
