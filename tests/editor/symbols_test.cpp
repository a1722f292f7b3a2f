#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "tween/editor.hpp"
#include "tween/text.hpp"

namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;
using tween::editor::Position;
using Names = std::vector<std::string>;

tween::CompileOptions options() {
  return {.path = "game/main.tween", .readImport = [](const std::string& path) -> tween::Result<std::string> {
            static const std::map<std::string, std::string> files{
                {"game/a.tween", "import \"lib/b.tween\"\nconst shared = 1\ntimeline fromA(far: float = 1) {}"},
                {"game/lib/b.tween", "import \"../a.tween\"\nconst fromB = 2"}};
            if (files.contains(path)) return files.at(path);
            return tween::Error(tween::ErrorCode::kNotFound, "there is no such file");
          }};
}

/// Takes the `|` out of ASCII source, and says where it was.
Position cursorOf(std::string& source) {
  const std::size_t offset = source.find('|');
  source.erase(offset, 1);
  Position position;
  for (const char c : source.substr(0, offset)) {
    position = c == '\n' ? Position{position.line + 1, 1} : Position{position.line, position.column + 1};
  }
  return position;
}

Names offered(std::string source) {
  const Position cursor = cursorOf(source);
  Names names;
  for (const auto& symbol : tween::editor::complete(source, cursor, options())) names.push_back(symbol.name);
  return names;
}

Names inBody(const std::string& body) {
  return offered(
      "const size = 1\nease snap = quadIn\ntimeline other(n: float) { channel walk; emit hit }\n"
      "timeline t(foe: entity, far: float, curve: ease) {\n" +
      body);
}

auto offers(const Names& some, const Names& none) {
  return AllOf(IsSupersetOf(some), Not(Contains(testing::AnyOfArray(none))));
}

std::optional<tween::editor::Symbol> symbolAt(std::string source) {
  const Position cursor = cursorOf(source);
  const auto mention = tween::editor::lookUp(source, cursor, options());
  return mention ? std::optional(mention->symbol) : std::nullopt;
}

std::string definition(const std::string& source) {
  const auto location = symbolAt(source).value_or(tween::editor::Symbol()).location;
  return location ? location->file + ":" + std::to_string(location->line) + ":" + std::to_string(location->column) : "";
}

tween::editor::Symbol hover(const std::string& source) { return symbolAt(source).value_or(tween::editor::Symbol()); }

TEST(Complete, OffersDeclarationsOutsideATimelineAndStatementsInside) {
  EXPECT_THAT(offered("timeline a {}\ntim|"), offers({"timeline", "import", "const"}, {"to"}));
  EXPECT_THAT(inBody("step; |"), offers({"to", "keys", "pingPong"}, {"timeline", "over"}));
  EXPECT_THAT(offered("extern |"), UnorderedElementsAre("ease", "property"));
}

TEST(Complete, FollowsAStatementWordByWord) {
  EXPECT_THAT(inBody("to tra|"), offers({"translateX", "Transform"}, {"size", "quadIn"}));
  EXPECT_THAT(inBody("to Color.|"), ElementsAre("r", "g", "b", "a"));
  EXPECT_THAT(inBody("to Color.a |"), offers({"size", "far", "start", "min", "track"}, {"alpha", "snap"}));
  EXPECT_THAT(inBody("to alpha far * |"), offers({"size", "far"}, {"over"}));
  EXPECT_THAT(inBody("to alpha far |"), offers({"over", "from", "on"}, {"times", "quadIn", "size"}));
  EXPECT_THAT(inBody("to alpha 1 over 1s |"), offers({"snap", "curve", "quadIn", "bezier", "after"}, {"far"}));
  EXPECT_THAT(inBody("to alpha 1 over 1s on |"), ElementsAre("foe"));
  EXPECT_THAT(inBody("to color 1 in |"), ElementsAre("oklab", "premultiplied"));
  EXPECT_THAT(inBody("to alpha track |"), Contains("foe"));
  EXPECT_THAT(inBody("overlay |"), UnorderedElementsAre("to", "adjust", "set", "keys", "run"));
  EXPECT_THAT(inBody("overlay to tra|"), Contains("translateX"));
  EXPECT_THAT(inBody("to alpha 1 with |"), ElementsAre("spring"));
  EXPECT_THAT(inBody("to alpha 1 with spring(1s) |"), Contains("velocity"));
  EXPECT_THAT(inBody("to alpha |"), offers({"index", "count", "random"}, {"quadIn"}));
  EXPECT_THAT(inBody("set alpha far.|"), ElementsAre("x", "y", "z", "w"));
}

TEST(Complete, KnowsRunsEventsAndChannels) {
  EXPECT_THAT(inBody("run |"), UnorderedElementsAre("other", "t"));
  EXPECT_THAT(inBody("run other(|"), offers({"n", "size", "snap"}, {"other"}));
  EXPECT_THAT(inBody("run other |"), UnorderedElementsAre("times", "for", "after", "on"));
  EXPECT_THAT(inBody("run other times |"), Contains("forever"));
  EXPECT_THAT(inBody("step emit h|\n}"), ElementsAre("hit"));
  EXPECT_THAT(inBody("channel |"), ElementsAre("walk"));
}

TEST(Complete, KnowsKeys) {
  EXPECT_THAT(inBody("keys alpha {\n0s: 1, 1s: |"), offers({"size"}, {"to"}));
  EXPECT_THAT(inBody("keys alpha { 1s: 0 |"), offers({"quadIn", "via"}, {"over"}));
  EXPECT_THAT(inBody("keys alpha { 1s: 0 } |"), offers({"on", "after"}, {"to"}));
  EXPECT_THAT(inBody("keys alpha { 1s: 0 }\n|"), Contains("to"));
}

TEST(Complete, KnowsDeclarations) {
  EXPECT_THAT(offered("timeline t(a: |"), offers({"vec2", "entity"}, {"min"}));
  EXPECT_THAT(offered("timeline t(a: ease = |"), Contains("quadIn"));
  EXPECT_THAT(offered("ease e = crossFade(|"), Contains("quadIn"));
  EXPECT_THAT(offered("property p = (|"), offers({"Transform", "angle"}, {"min"}));
  EXPECT_THAT(offered("import \"|\""), Contains("std/ui"));
  EXPECT_THAT(offered("import \"std/|"), Contains("ui"));
}

TEST(Complete, OffersNothingForANewNameOrInACommentOrNumber) {
  for (const char* source :
       {"timeline |", "timeline t(a|", "component C { a, |", "// to |", "/* | */", "const a = 1.|"}) {
    EXPECT_THAT(offered(source), IsEmpty()) << source;
  }
}

TEST(Complete, RecoversFromWhatWasLeftOpen) {
  EXPECT_THAT(inBody("to alpha min(1,\nto |"), Contains("alpha"));
  EXPECT_THAT(inBody("to alpha (\ntimeline u(near: float) { set alpha |"), offers({"near"}, {"far"}));
}

TEST(Complete, SeesThroughImportsThatAreMissingOrCircular) {
  EXPECT_THAT(offered("import \"none.tween\"\nimport \"a.tween\"\nconst c = |"), IsSupersetOf({"shared", "fromB"}));
}

TEST(Complete, EveryEaseThatItOffersCompiles) {
  std::string source = "ease e = |";
  const Position cursor = cursorOf(source);
  const auto eases = tween::editor::complete(source, cursor, {});
  EXPECT_GT(eases.size(), 37U);
  for (const auto& ease : eases) {
    if (ease.name == "e") continue;
    const auto compilation = tween::compile(source + ease.name);
    // A function needs its arguments, but must be known.
    if (!compilation) {
      EXPECT_THAT(compilation.diagnostics[0].message, Not(HasSubstr("there is no"))) << ease.name;
    }
  }
}

TEST(LookUp, FindsTheDeclarationThatTheCompilerUses) {
  const std::string head = "const a = 1\nproperty alpha = Color.r\ntimeline a(b: float) {}\n";
  EXPECT_EQ(definition(head + "timeline t { set alpha |a }"), "game/main.tween:1:7");
  EXPECT_EQ(definition(head + "timeline t(a: float) { set alpha a| }"), "game/main.tween:4:12");
  EXPECT_EQ(definition(head + "timeline t { set al|pha a }"), "game/main.tween:2:10");
  EXPECT_EQ(definition(head + "timeline t { run |a(1) }"), "game/main.tween:3:10");
  EXPECT_EQ(definition(head + "timeline t(b: float) { run a(|b: b) }"), "game/main.tween:3:12");
  EXPECT_EQ(definition(head + "timeline t(b: float) { run a(|b) }"), "game/main.tween:4:12");
  EXPECT_EQ(definition("timeline t { set C.|b 1 }\ncomponent C { a, b }"), "game/main.tween:2:18");
  EXPECT_EQ(definition("component C { a, |b }"), "game/main.tween:1:18");
}

TEST(LookUp, FollowsImports) {
  EXPECT_EQ(definition("import \"a.tween\"\nconst c = from|B"), "game/lib/b.tween:2:7");
  EXPECT_EQ(definition("import \"a.tween\"\nconst shared = 2\nconst c = |shared"), "game/main.tween:2:7");
  EXPECT_EQ(definition("import \"a.t|ween\""), "game/a.tween:1:1");
  const std::string file = hover("timeline t { set |alpha 1 }").location.value_or(tween::SourceLocation()).file;
  EXPECT_THAT(tween::standardSource(file), HasSubstr("property alpha"));
}

TEST(LookUp, ShowsASignatureAndTheCommentAboveOrBeside) {
  const auto timeline = hover("// Not this.\n\n// Opens\n/// it.\ntimeline o|pen(a: float = 1,\n  b: vec2) { step }");
  EXPECT_EQ(timeline.signature, "timeline open(a: float = 1, b: vec2)");
  EXPECT_EQ(timeline.description, "Opens\nit.");
  EXPECT_EQ(hover("const a = 1 // Of a.\nconst |b = 2 /* Of b. */").description, "Of b.");
  EXPECT_EQ(hover("const a = 1 // Of a.\nconst |b = 2").description, "");
  EXPECT_EQ(hover("timeline t { set Color.|a 1 }").signature, "Color.a = 1");
}

TEST(LookUp, ExplainsBuiltInWordsWhereTheyAreKeywords) {
  EXPECT_THAT(hover("timeline t { lo|op 2 }").description, HasSubstr("more"));
  EXPECT_EQ(hover("timeline t { to alpha 1 |over 1s }").signature, "over TIME [EASE]");
  EXPECT_EQ(hover("timeline loop {}\ntimeline t { run lo|op }").signature, "timeline loop");
  EXPECT_FALSE(symbolAt("const a = no|thing"));
  EXPECT_FALSE(symbolAt("// con|st"));
}

}  // namespace
