#include "editor/words.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "syntax/ast.hpp"
#include "syntax/unicode.hpp"

namespace tween::editor {
namespace {

struct Help {
  /// Begins with the word.
  std::string_view usage;
  std::string_view description;
};

constexpr auto kKeywords = std::to_array<Help>({
    {"import \"PATH\"", "Uses the names of a file beside this one, or of the standard library."},
    {"component NAME { FIELD [= DEFAULT], ... }", "Declares numbers that the host stores."},
    {"property NAME = FIELDS", "Names one to four fields that move together."},
    {"const NAME = VALUE", "Names a value."},
    {"ease NAME = EASE", "Names a curve."},
    {"timeline NAME[(PARAMETER: TYPE [= DEFAULT], ...)] { ... }", "Declares an animation."},
    {"extern ease NAME\nextern property NAME: TYPE", "Declares a curve or an interpolator that the host supplies."},

    {"to PROPERTY VALUE over TIME [EASE]", "Moves a property to a value."},
    {"adjust PROPERTY VALUE over TIME [EASE]", "Moves a property by a value."},
    {"set PROPERTY VALUE", "Makes a property jump to a value."},
    {"keys PROPERTY { TIME: VALUE [EASE], ... }\nkeys PROPERTY over TIME { PERCENTAGE: VALUE [EASE], ... }",
     "Moves through keyframes. An ease shapes the way to its key."},
    {"emit EVENT[(VALUE)]", "Fires an event, with up to four numbers."},
    {"run TIMELINE[(ARGUMENTS)] [times N] [for TIME]", "Plays another timeline here."},
    {"step [TIME] [emit EVENT]", "Waits until everything so far has ended, fires the event, then waits the time."},
    {"label NAME", "Names this moment, for the host to seek to."},
    {"channel NAME [fade TIME]", "Playing this timeline cancels the entity's playback on the same channel."},
    {"additive", "Playbacks of this timeline add their offset to whatever else moves the field."},
    {"overlay [STATEMENT]",
     "Shows the timeline, or this statement, over what else moves the field, and leaves no trace."},
    {"takeOver", "Older playbacks stop writing each field that this one reaches."},
    {"onComplete EVENT", "Fires an event after the last cycle."},
    {"onCancel EVENT", "Fires an event when the playback is cancelled or displaced."},
    {"once", "Plays one cycle, which is the default."},
    {"loop [N]", "Plays N more cycles; without N, for ever."},
    {"pingPong [N]", "Plays N more cycles, every second one mirrored in time; without N, for ever."},

    {"from VALUE", "Begins at this value."},
    {"over TIME [EASE]", "How long it takes, and along which curve. The default is linear."},
    {"with spring(PERIOD[, BOUNCE])\nwith spring(stiffness: K, damping: C[, mass: M])",
     "Moves as a damped spring, which goes on with the speed that the field had."},
    {"velocity VALUE", "The speed with which the spring begins, in units a second."},
    {"after TIME", "Begins this long into the group."},
    {"on ENTITY", "Acts on an entity parameter, not on the entity played on."},
    {"track TARGET", "Chases an entity, or a parameter that the host keeps changing."},
    {"else VALUE", "The target while the tracked entity is gone."},
    {"via CONTROL [CONTROL]", "Follows a Bézier curve with these control points."},
    {"through POINT, ...", "Follows a smooth curve through the points, at even speed."},
    {"in [oklab] [premultiplied]", "Mixes colours in another way."},
    {"facing PROPERTY", "Turns an angle along the path."},
    {"fade TIME", "Displaces what is on the channel in a crossfade."},
    {"times N|forever", "The total of cycles."},
    {"for TIME", "Stretches the whole run to this length."},

    {"start", "The property's value when this timeline first touched it."},
    {"index", "The playback's place among those played together, from 0."},
    {"count", "How many playbacks were played together."},
    {"forever", "Cycles without end."},
    {"jumpNone", "Makes steps show both ends for as long as the others."},
    {"jumpEnd", "Makes steps jump at the end of each step, which is the default."},
    {"jumpStart", "Makes steps jump at the beginning of each step."},
    {"jumpBoth", "Makes steps jump at both ends."},
    {"premultiplied", "Weights colours by their alpha while they are mixed."},
    {"oklab", "A colour space in which equal steps look equal."},
});

constexpr auto kFunctions = std::to_array<Help>({
    {"quat", "A rotation from its parts, which are normalised for you."},
    {"axisAngle", "A rotation about an axis."},
    {"euler", "A rotation about the fixed X, then Y, then Z axis."},
    {"angle", "An angle that turns the shortest way."},
    {"discrete", "A field that a crossfade never mixes."},
    {"round", "The nearest whole number. Halves go away from zero."},
    {"atan2", "The angle of the point (x, y)."},
    {"mix", "a at a weight of 0, and b at 1."},
    {"normalize", "The vector with a length of 1, unless it has none."},
    {"random", "A draw between the two, part by part. The playback's seed decides it."},
    {"smoothStart", "t to the power n."},
    {"smoothStop", "1 - (1 - t) to the power n."},
    {"smoothStep", "Begins like smoothStart(n) and ends like smoothStop(n)."},
    {"crossFade", "Begins like A and ends like B."},
    {"bezier", "The cubic-bezier of CSS."},
    {"steps", "Moves in n equal jumps, as in CSS."},
    {"spring", "A damped spring that settles by the end. With a bounce of 0 it does not overshoot."},
    {"linear", "Straight lines between stops, as in CSS."},
});

constexpr bool hasHelp(std::string_view word) {
  return std::any_of(kKeywords.begin(), kKeywords.end(),
                     [&](const Help& help) { return help.usage.starts_with(word); });
}
static_assert(std::all_of(syntax::kDeclarationWords.begin(), syntax::kDeclarationWords.end(), hasHelp));
static_assert(std::all_of(syntax::kStatementWords.begin(), syntax::kStatementWords.end(), hasHelp));
static_assert(std::all_of(syntax::kClauseWords.begin(), syntax::kClauseWords.end(), hasHelp));

template <std::size_t kCount>
const Help* find(const std::array<Help, kCount>& list, std::string_view name) {
  for (const Help& help : list) {
    if (help.usage.substr(0, syntax::nameLength(help.usage)) == name) return &help;
  }
  return nullptr;
}

}  // namespace

Symbol builtIn(SymbolKind kind, std::string_view name, std::string usage) {
  const Help* help = kind == SymbolKind::kKeyword    ? find(kKeywords, name)
                     : kind == SymbolKind::kFunction ? find(kFunctions, name)
                                                     : nullptr;
  if (usage.empty()) usage = help != nullptr ? help->usage : name;
  return {std::string(name), kind, std::move(usage), std::string(help != nullptr ? help->description : "")};
}

}  // namespace tween::editor
