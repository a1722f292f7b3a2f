// Each limit from both sides.

#include <algorithm>

#include "support.hpp"
#include "tween/text.hpp"

namespace tween::test {
namespace {

std::string constant(const std::string& expression) { return "const a = " + expression; }

/// `timeline a` has a thousand instructions once it is run.
std::string thousands(const std::string& name, std::size_t count, const std::string& more = "") {
  return "timeline " + name + " {\n" + repeated("run a\n", count) + more + "}\n";
}
const std::string kThousand = "timeline a {\n" + repeated("emit e\n", 999) + "}\n";

TEST(Limits, SourceFile) {
  std::string source = "//" + std::string(kMaxSourceBytes - 2, ' ');
  EXPECT_TRUE(accepts(source));
  source += ' ';
  EXPECT_TRUE(refuses(source, {"16 MiB"}));
  EXPECT_TRUE(refuses("import \"big.tween\"", {"big.tween", "16 MiB"}, withFiles({{"big.tween", source}})));
}

TEST(Limits, SourceWithItsImports) {
  const std::string big = "//" + std::string(kMaxSourceBytes * 3 / 4, ' ');
  const CompileOptions options = withFiles({{"0.tween", big}, {"1.tween", big}, {"2.tween", big}});
  EXPECT_TRUE(accepts(repeated("import \"#.tween\"\n", 2), options));
  EXPECT_TRUE(refuses(repeated("import \"#.tween\"\n", 3), {"32 MiB"}, options));
}

TEST(Limits, NumberOfFiles) {
  const CompileOptions options{"main.tween", [](const std::string& /*path*/) { return std::string(); }};
  // The prelude and the file itself count.
  EXPECT_TRUE(accepts(repeated("import \"#.tween\"\n", 4094), options));
  EXPECT_TRUE(refuses(repeated("import \"#.tween\"\n", 4095), {"limit of 4096"}, options));
}

TEST(Limits, NestingOfExpressions) {
  const std::vector<std::pair<std::string, std::string>> forms{{"(", ")"}, {"-", ""}, {"abs(", ")"}};
  for (const auto& form : forms) {
    const auto nested = [&](std::size_t depth) {
      return constant(repeated(form.first, depth) + "1" + repeated(form.second, depth));
    };
    EXPECT_TRUE(accepts(nested(64))) << form.first;
    EXPECT_TRUE(refuses(nested(65), {"limit of 64"})) << form.first;
    EXPECT_TRUE(refuses(nested(100'000), {"limit of 64"})) << form.first;
  }
}

TEST(Limits, NestingOfRuns) {
  const auto chain = [](std::size_t depth) {
    return "timeline t0 { adjust translateX 1 over 1s }\n" + repeated("timeline t@ { run t# }\n", depth);
  };
  EXPECT_TRUE(accepts(chain(64)));
  EXPECT_TRUE(refuses(chain(65), {"limit of 64"}));
  EXPECT_TRUE(refuses(chain(50'000), {"limit of 64"}));
}

TEST(Limits, NestingOfImports) {
  const auto chain = [](std::size_t depth) {
    std::map<std::string, std::string> files;
    for (std::size_t i = 1; i <= depth; ++i) {
      files[std::to_string(i)] = i == depth ? "" : "import \"" + std::to_string(i + 1) + "\"";
    }
    return withFiles(files);
  };
  EXPECT_TRUE(accepts("import \"1\"", chain(64)));
  EXPECT_TRUE(refuses("import \"1\"", {"limit of 64"}, chain(65)));
}

TEST(Limits, InstructionsInATimeline) {
  EXPECT_TRUE(accepts(kThousand + thousands("t", 1000)));
  EXPECT_TRUE(refuses(kThousand + thousands("t", 1000, "emit e"), {"one million"}));
  EXPECT_TRUE(refuses("timeline t0 {}\n" + repeated("timeline t@ { run t#; run t# }\n", 60), {"one million"}));
}

TEST(Limits, InstructionsInAFile) {
  const std::string most = kThousand + thousands("b", 1000) + thousands("c", 1000) + thousands("d", 1000);
  EXPECT_TRUE(compile(most + thousands("e", 999, "emit e")));
  EXPECT_TRUE(refuses(most + thousands("e", 999, "emit e; emit e"), {"four million"}));
}

TEST(Limits, OperationsInAFile) {
  const std::string sum = "timeline a(k: float) { emit e(k" + repeated(" + k", 99'999) + ") }\n";
  const auto runs = [](std::size_t count) { return "timeline t(k: float) {\n" + repeated("run a(k)\n", count) + "}"; };
  EXPECT_TRUE(compile(sum + runs(10)));
  EXPECT_TRUE(refuses(sum + runs(160), {"16 million"}));
}

TEST(Limits, CyclesThatMustBeWrittenOut) {
  const std::string source = "timeline t0 { set translateX 1; adjust translateX 1 over 0.01ms }\n" +
                             repeated("timeline t@ { run t# times 2; set translateX 2 }\n", 38);
  EXPECT_TRUE(refuses(source, {"16 million"}));
}

TEST(Limits, RepeatsWithinRepeats) {
  // Each field's track has 0 + 1 + ... + 37 = 703 of them, at four operations each.
  const auto nested = [](std::size_t fields) {
    return "component C {" + repeated("f#\n", fields) + "}\ntimeline t0 {" +
           repeated("to C.f# 1 over 0.001ms\n", fields) + "pingPong 1 }\n" +
           repeated("timeline t@ { run t#; pingPong 1 }\n", 38);
  };
  EXPECT_TRUE(accepts(nested(100)));
  EXPECT_TRUE(refuses(nested(6000), {"16 million"}));
}

TEST(Limits, LengthOfATimeline) {
  EXPECT_TRUE(accepts(inTimeline("step 8640000s")));
  EXPECT_TRUE(accepts(inTimeline("step 1s; loop 8639999")));
  EXPECT_TRUE(accepts(inTimeline("step 8640000s; loop")));
  for (const char* body : {"step 8640000.001s", "step 8640000s; step 1ms", "emit e after 1e30s",
                           "step 1s; loop 8640000", "step 1s; loop 99999999999999999999", "run second times 8640001",
                           "run second times 18446744073709551617", "step 1s; run second for 8640000s"}) {
    EXPECT_TRUE(refuses("timeline second { step 1s }\n" + inTimeline(body), {"100 days"})) << body;
  }
}

TEST(Limits, LengthBeforeAnEndlessRun) {
  const std::string declarations =
      "timeline saw { set alpha 0; emit e; adjust alpha 1 over 1s }\n"
      "timeline late { step 8640000s; run saw times forever }\n";
  EXPECT_TRUE(accepts(declarations));
  for (const char* body : {"step 8640000s; run saw times forever after 1s", "step 1s; run late times forever",
                           "step 8640000s; run saw times forever; set alpha 1"}) {
    EXPECT_TRUE(refuses(declarations + inTimeline(body), {"100 days"})) << body;
  }
}

TEST(Limits, SizeOfValues) {
  EXPECT_TRUE(accepts(inTimeline("to translateX 3.4028234e38 from 0 over 1s; set alpha 1e-999")));
  for (const char* body : {"set alpha 3.5e38", "set alpha 1e999", "set alpha 2e38 * 2", "set alpha 0 / 0",
                           "to alpha 3e38 from -3e38 over 1s", "adjust alpha 2e38 over 1s; loop 1",
                           "adjust alpha 2e38 over 1s; step; adjust alpha 2e38 over 1s"}) {
    EXPECT_TRUE(refuses(inTimeline(body), {"finite"})) << body;
  }
}

TEST(Limits, PartsOfAnEase) {
  const auto doubled = [](std::size_t count) {
    return "ease e0 = linear\n" + repeated("ease e@ = crossFade(e#, e#)\n", count);
  };
  EXPECT_TRUE(accepts(doubled(7)));
  EXPECT_TRUE(refuses(doubled(8), {"limit of 256"}));
}

TEST(Limits, PointsOfAPath) {
  const auto path = [](std::size_t points) {
    return inTimeline("to translateXY through " + repeated("(#, 1), ", points - 1) + "0 over 1s");
  };
  EXPECT_TRUE(accepts(path(1024)));
  EXPECT_TRUE(refuses(path(1025), {"limit of 1024"}));
}

TEST(Limits, LongSumsAndChainsOfConstantsHaveNone) {
  EXPECT_EQ(Played(inTimeline("set translateX 0" + repeated(" + 1", 200'000))).at(0), 200'000);
  EXPECT_EQ(Played("timeline t(k: float) { set translateX 0" + repeated(" + k", 200'000) + " }", {}, {1}).at(0),
            200'000);
  EXPECT_EQ(
      Played(repeated("const c# = c@ + 1\n", 50'000) + "const c50000 = 0\n" + inTimeline("set translateX c0")).at(0),
      50'000);
}

TEST(Limits, ErrorsAreCutShort) {
  const Compilation compilation = compile(repeated("const c# = nope\n", 1000));
  ASSERT_EQ(compilation.diagnostics.size(), 101U);
  EXPECT_THAT(compilation.diagnostics.back().message, testing::HasSubstr("more than 100 errors"));
  EXPECT_LT(report(compile(constant(repeated("1 + ", 100'000) + "nope"))).size(), 1000U);
}

TEST(Limits, ALargeFileReportsTheErrorsThatAreQuickToFindFirst) {
  const auto source = [](std::size_t thousands, const std::string& more) {
    return "timeline huge { to alpha 3e38 from -3e38 over 1s }\ntimeline a {" + repeated("set alpha 1\n", 1000) +
           "}\ntimeline t {" + repeated("run a\n", thousands) + "}\n" + more;
  };
  const std::string overlap = "timeline late { to alpha 1 over 1s; to alpha 0 over 1s }";
  EXPECT_EQ(compile(source(248, overlap)).diagnostics.size(), 2U);
  EXPECT_TRUE(refuses(source(249, overlap), {"overlap"}));
  EXPECT_TRUE(refuses(source(249, "const c = nope"), {"'nope'"}));
  EXPECT_TRUE(refuses(source(249, ""), {"finite"}));
}

/// Timelines with more output than the compiler keeps while it looks for errors, so what follows is at first only
/// checked. They have too few tweens to count as a large file.
const std::string kBallast = "timeline chase(p: entity) {" + repeated("to color track p over 1s; step\n", 1000) +
                             "}\ntimeline ballast(p: entity) {" + repeated("run chase(p); step\n", 150) + "}\n";

TEST(Limits, ErrorsAfterMuchOutputAreFoundAlike) {
  // The second overflows only once it is known what each cycle of its run begins from.
  const std::string faulty =
      "timeline far { to alpha 3e38 from -3e38 over 1s }\n"
      "timeline blip { adjust alpha 3e38 over 1s; step; set alpha 3e38 }\n"
      "timeline blips { set alpha 3e38; run blip times 2 }\n"
      "timeline grow { to scaleX start * 2 over 1s }\n"
      "timeline grows { run grow; loop }\n";
  const Compilation alone = compile(faulty);
  ASSERT_EQ(alone.diagnostics.size(), 3U) << report(alone);
  const Compilation late = compile(kBallast + faulty);
  ASSERT_EQ(late.diagnostics.size(), 3U) << report(late);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(late.diagnostics[i].message, alone.diagnostics[i].message);
    EXPECT_THAT(late.diagnostics[i].message, testing::HasSubstr(i < 2 ? "finite" : "compound"));
  }
}

TEST(Limits, TimelinesAfterMuchOutputAreCompiledAlike) {
  // Some arguments would overflow here, which is no error.
  const Played played(kBallast + "timeline t(k: float) { adjust translateX k * 1e30 * 1e30 + 1 over 1s; loop 2 }", {},
                      {0});
  EXPECT_EQ(played.at(2.5), 2.5F);
}

TEST(Limits, OperationsOfTrackStatements) {
  const std::string chase = "timeline a(p: entity) {" + repeated("to color track p over 1s; step\n", 1000) + "}\n";
  EXPECT_TRUE(refuses(chase + repeated("timeline t#(p: entity) {" + repeated("run a(p); step\n", 100) + "}\n", 14),
                      {"16 million"}));
}

}  // namespace
}  // namespace tween::test
