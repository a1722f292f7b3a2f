#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tween/editor.hpp"

namespace tween::editor {
namespace {

using testing::ElementsAre;

std::vector<std::string_view> wordsOf(std::string_view text, Style style, Extent part = {0, 1000}) {
  std::vector<std::string_view> words;
  for (const Highlight& it : highlight(text, part)) {
    if (it.style == style) words.push_back(text.substr(it.extent.begin, it.extent.end - it.extent.begin));
  }
  return words;
}

TEST(Highlight, StylesAWordByItsPlace) {
  constexpr std::string_view kText = R"(import "std/ui"  // to
timeline run(fade: float = 2) {
  to alpha fade from start over 0.5s quadOut
  keys tint { 0s: #f00, 1s: #00f steps(2) }
  step emit to
  label step
  run run times 2
})";
  EXPECT_THAT(wordsOf(kText, Style::kKeyword), ElementsAre("import", "timeline", "to", "from", "start", "over", "keys",
                                                           "step", "emit", "label", "run", "times"));
  EXPECT_THAT(wordsOf(kText, Style::kTimeline), ElementsAre("run", "run"));
  EXPECT_THAT(wordsOf(kText, Style::kProperty), ElementsAre("alpha", "tint"));
  EXPECT_THAT(wordsOf(kText, Style::kEase), ElementsAre("quadOut", "steps"));
  EXPECT_THAT(wordsOf(kText, Style::kEvent), ElementsAre("to", "step"));
  EXPECT_THAT(wordsOf(kText, Style::kType), ElementsAre("float"));
  EXPECT_THAT(wordsOf(kText, Style::kNumber), ElementsAre("2", "0.5s", "0s", "#f00", "1s", "#00f", "2", "2"));
  EXPECT_THAT(wordsOf(kText, Style::kString), ElementsAre("\"std/ui\""));
  EXPECT_THAT(wordsOf(kText, Style::kComment), ElementsAre("// to"));
}

TEST(Highlight, GivesWhatTouchesThePartWithTheContextOfTheWhole) {
  constexpr std::string_view kText = "timeline a { set alpha 1; set tint 1; set color 1 }";
  EXPECT_THAT(wordsOf(kText, Style::kProperty, {22, 31}), ElementsAre("tint"));
}

TEST(Highlight, GoesOnAfterWhatIsLeftOpen) {
  EXPECT_THAT(wordsOf("timeline a { to alpha min(1,\ntimeline b {", Style::kTimeline), ElementsAre("a", "b"));
}

TEST(Highlight, KnowsTheCommandsOfAScene) {
  EXPECT_THAT(wordsOf("load \"a\"\n0s play go on e", Style::kKeyword), ElementsAre("load", "play", "on"));
}

}  // namespace
}  // namespace tween::editor
