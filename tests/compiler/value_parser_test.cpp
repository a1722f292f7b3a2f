#include "tween/value_parser.hpp"

#include "support.hpp"
#include "tween/diagnose.hpp"

namespace tween::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kSource =
    "const home = (3, 4)\nconst beat = 0.5s\nease soft = crossFade(quadIn, linear)\n"
    "timeline t(at: vec2, prey: entity, curve: ease = linear) {}";

SourceLine line(std::string_view text) { return {"a.scene", 7, text}; }

TEST(ValueParser, ReadsAsMuchAsItCanWithTheProgramsNames) {
  const ValueParser parser(build(kSource));
  const Parsed<Value> parsed = parser.value(Type::kVec2, line("set  home * 2 within 1"), 3);
  EXPECT_THAT(parsed.value.value_or(Value()).numbers(), ElementsAre(6, 8));
  EXPECT_EQ(parsed.end, 13U);
  EXPECT_EQ(parser.value(Type::kTime, line("-beat")).value.value_or(Value()).time(), Time(-0.5));
  EXPECT_EQ(parser.value(Type::kEase, line("soft")).value.value_or(Value()).ease()(0.5F), 0.375F);
}

TEST(ValueParser, GivesAPropertyOneNumberForEachField) {
  const Program program = build("");
  for (const PropertyInfo& property : program.properties()) {
    const Parsed<Value> parsed =
        ValueParser().value(property, line(property.type == Type::kQuat ? "euler(0, 0, 0)" : "1"));
    EXPECT_EQ(parsed.value.value_or(Value()).numbers().size(), property.fields.size()) << property.name;
  }
}

TEST(ValueParser, NamesArguments) {
  const Program program = build(kSource);
  const auto parsed = ValueParser(program).arguments(program.timeline("t"), line("(1, prey: fox) on e"));
  const std::vector<ParsedArgument> arguments = parsed.value.value_or(std::vector<ParsedArgument>());
  ASSERT_EQ(arguments.size(), 2U);
  EXPECT_EQ(arguments[0].name, "at");
  EXPECT_THAT(arguments[0].value.numbers(), ElementsAre(1, 1));
  EXPECT_EQ(arguments[1].entity, "fox");
}

TEST(ValueParser, ReportsErrorsAtTheCallersLine) {
  const Parsed<Value> parsed = ValueParser(build(kSource)).value(Type::kVec2, line("set hoem"), 3);
  EXPECT_FALSE(parsed.value);
  ASSERT_EQ(parsed.diagnostics.size(), 1U);
  EXPECT_THAT(render(parsed.diagnostics[0]), testing::AllOf(HasSubstr("a.scene:7:5: error"), HasSubstr("'home'?")));
}

}  // namespace
}  // namespace tween::test
