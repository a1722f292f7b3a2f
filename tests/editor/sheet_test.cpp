#include "tween/sheet.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

namespace tween::editor {
namespace {

using testing::ElementsAre;

Sheet sheetOf(std::string_view source, std::string_view timeline = "a", const Arguments& arguments = {}) {
  return layOut(source, timeline, arguments, {.path = "a.tween"}).value_or(Sheet());
}

std::string textOf(const Sheet& sheet, Extent extent) {
  return sheet.text.substr(extent.begin, extent.end - extent.begin);
}

/// Each as "WORD NAME BEGIN-END ROWS [AFTER|LENGTH]".
std::vector<std::string> barsOf(const Sheet& sheet) {
  std::vector<std::string> bars;
  bars.reserve(sheet.bars.size());
  for (const Bar& bar : sheet.bars) {
    std::ostringstream line;
    line << bar.word << ' ' << bar.name << ' ' << bar.begin << '-' << bar.end << ' ';
    for (const std::size_t row : bar.rows) line << sheet.rows[row].property << '@' << sheet.rows[row].entity << ' ';
    line << '[' << textOf(sheet, bar.after) << '|' << textOf(sheet, bar.length) << ']';
    bars.push_back(line.str());
  }
  return bars;
}

TEST(Sheet, HasABarForEachStatement) {
  const Sheet sheet = sheetOf(R"(
    timeline hop { adjust translateY -9 over 1s; set alpha 1; pingPong }
    timeline a(friend: entity) {
      channel moves
      to translateXY (9, 0) via (4, 4) over 2s facing rotation after 500ms
      step -1s emit arrived
      label later
      run hop times 4 for 2 * 1s on friend
      emit done after 1s
      step
      run hop times forever
    })");
  EXPECT_THAT(barsOf(sheet),
              ElementsAre("to  0.5-2.5 rotation@ translateXY@ [500ms|2s]", "step arrived 2.5-1.5 [|-1s]",
                          "label later 1.5-1.5 [|]", "run hop 1.5-3.5 translateY@friend alpha@friend [|2 * 1s]",
                          "emit done 2.5-2.5 [1s|]", "step  3.5-3.5 [|]", "run hop 3.5-inf translateY@ alpha@ [|]"));
  EXPECT_THAT(sheet.rows.at(1).fields, ElementsAre("Transform.x", "Transform.y"));
  EXPECT_EQ(textOf(sheet, sheet.bars.at(2).text), "label later");
  EXPECT_EQ(sheet.bars.at(0).segments.size(), 1);
}

TEST(Sheet, HasASegmentForEachKeyWithItsTimeAndItsEase) {
  const Sheet sheet = sheetOf(R"(
    ease snappy = bezier(0.2, 0, 0, 1)
    timeline a { keys alpha over 4s after 1s { 0%: 0, 25%: 1 snappy, 50%: 0 quadIn } })");
  std::vector<std::string> segments;
  for (const Segment& it : sheet.bars.at(0).segments) {
    segments.push_back(std::to_string(std::lround(it.begin)) + std::to_string(std::lround(it.end)) + " " +
                       textOf(sheet, it.time) + " " + textOf(sheet, it.ease));
  }
  EXPECT_THAT(segments, ElementsAre("12 25% bezier(0.2, 0, 0, 1)", "23 50% quadIn", "35  "));
}

TEST(Sheet, TakesAParameterForTheEaseThatItHides) {
  const Sheet sheet = sheetOf("ease e = quadIn\ntimeline a(e: ease) { to alpha 0 over 1s e }");
  EXPECT_EQ(textOf(sheet, sheet.bars.at(0).segments.at(0).ease), "e");
}

TEST(Sheet, FindsASpringsPeriod) {
  const Sheet sheet = sheetOf(R"(timeline a {
    to alpha 0 with spring(1s)
    to scaleX 0 with spring(bounce: 0.5, period: 2s)
    to scaleY 0 with spring(stiffness: 100, damping: 20)
  })");
  EXPECT_THAT(barsOf(sheet),
              ElementsAre("to  0-1.59155 alpha@ [|1s]", "to  0-6.3662 scaleX@ [|2s]", "to  0-1 scaleY@ [|]"));
}

TEST(Sheet, IsLaidOutForTheArguments) {
  constexpr std::string_view kSource =
      "timeline a(far: float, rest: time = 1s) { step rest; to translateX far over far / 100 * 1s }";
  EXPECT_THAT(barsOf(sheetOf(kSource, "a", {{"far", {300}}, {"rest", {0.5}}})),
              ElementsAre("step  0-0.5 [|rest]", "to  0.5-3.5 translateX@ [|far / 100 * 1s]"));
  EXPECT_FALSE(layOut(kSource, "a", {{"far", {-1}}}, {}));
}

TEST(Sheet, IsInTheFileThatDeclaresTheTimeline) {
  const Sheet sheet = sheetOf("import \"std/ui\"", "fadeOut");
  EXPECT_THAT(sheet.file, testing::HasSubstr("std/ui"));
  EXPECT_THAT(barsOf(sheet), ElementsAre("to  0-0.2 alpha@ [|duration]"));
}

TEST(Sheet, IsNothingForSourceWithErrorsOrAnUnknownTimeline) {
  EXPECT_FALSE(layOut("timeline a { to alpha }", "a", {}, {}));
  EXPECT_FALSE(layOut("timeline a { run a }", "a", {}, {}));
  EXPECT_FALSE(layOut("timeline a { step 1s }", "b", {}, {}));
}

}  // namespace
}  // namespace tween::editor
