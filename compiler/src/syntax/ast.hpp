#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "arena.hpp"
#include "syntax/source.hpp"

// The source as it was written. Every string_view points into Sources, and every span runs from the first token of its
// node to the last. The parser takes any clause on any statement; which ones belong there is the checker's business.

namespace tween::syntax {

/// Of parentheses, calls, signs and `.x` in an expression. It also bounds every recursion over an Expr.
inline constexpr std::uint32_t kMaxNesting = 64;

struct Name {
  std::string_view text;
  Span span;
};

enum class ExprKind : std::uint8_t {
  kNumber,   ///< `text` is the digits. See Expr::unit.
  kColor,    ///< `text` begins with the `#`.
  kName,     ///< `text`.
  kCall,     ///< `text(operands...)`. The name is at the beginning of the span.
  kMember,   ///< `operands[0].text`. The name is at the end of the span.
  kSign,     ///< `text` is "-" or "+"; one operand.
  kSum,      ///< Two or more operands, each but the first with its `joiner`. A long sum is wide, not deep.
  kProduct,  ///< Likewise.
  kTuple,    ///< `(operands...)`. With one operand it is just parentheses.
  kNamed,    ///< The argument `text: operands[0]`. The name is at the beginning of the span.
  kStop,     ///< An argument of `linear(...)` and the percentages that follow it.
};

enum class Unit : std::uint8_t { kNone, kSeconds, kMilliseconds, kDegrees, kTurns, kRadians, kPercent };
inline constexpr std::array<std::string_view, 7> kUnitWords{"", "s", "ms", "deg", "turn", "rad", "%"};

struct Expr {
  ExprKind kind = ExprKind::kName;
  Unit unit = Unit::kNone;
  char joiner = 0;  ///< In a sum or product: the operator in front of this operand.
  Span span;
  std::string_view text;
  List<Expr> operands;

  /// Of a name, call, member or named argument.
  [[nodiscard]] Name name() const {
    const auto size = static_cast<std::uint32_t>(text.size());
    const std::uint32_t begin = kind == ExprKind::kMember ? span.end - size : span.begin;
    return {text, {span.file, begin, begin + size}};
  }
};

enum class ClauseKind : std::uint8_t {
  kFrom,      ///< The value.
  kOver,      ///< The length, then perhaps the ease.
  kAfter,     ///< The time.
  kOn,        ///< A name.
  kTrack,     ///< The target.
  kElse,      ///< The value.
  kVia,       ///< One or two control points.
  kThrough,   ///< One or more points.
  kIn,        ///< A name, or two.
  kTimes,     ///< The count, or the name `forever`.
  kFor,       ///< The length.
  kEmit,      ///< A name or a call.
  kFacing,    ///< A property.
  kFade,      ///< The length.
  kWith,      ///< A call of `spring`.
  kVelocity,  ///< The value.
};
/// In the order of ClauseKind.
inline constexpr auto kClauseWords =
    std::to_array<std::string_view>({"from", "over", "after", "on", "track", "else", "via", "through", "in", "times",
                                     "for", "emit", "facing", "fade", "with", "velocity"});

struct Clause {
  ClauseKind kind = ClauseKind::kFrom;
  Span span;
  List<Expr> values;
};

/// `time: value [via C1 [C2]] [ease]`. In `via C1 name` only the checker can tell that the name is an ease.
struct Key {
  Span span;
  Expr time;
  Expr value;
  List<Expr> via;
  const Expr* ease = nullptr;
};

/// With what each has in Statement::operands. A property is a name, or a member of a name.
enum class StatementKind : std::uint8_t {
  kTo,          ///< The property, then the value unless `track` or `through` stands in for it.
  kAdjust,      ///< Likewise.
  kSet,         ///< The property and the value.
  kKeys,        ///< The property.
  kEmit,        ///< A name or a call.
  kRun,         ///< A name or a call.
  kStep,        ///< Perhaps the wait.
  kLabel,       ///< A name.
  kChannel,     ///< A name.
  kAdditive,    ///< Nothing.
  kOnComplete,  ///< A name.
  kOnCancel,    ///< A name.
  kOnce,        ///< Nothing.
  kLoop,        ///< Perhaps the count.
  kPingPong,    ///< Perhaps the count.
  kTakeOver,    ///< Nothing.
  kOverlay,     ///< Nothing. See Statement::isOverlay for the word before another statement.
};
/// In the order of StatementKind.
inline constexpr auto kStatementWords = std::to_array<std::string_view>(
    {"to", "adjust", "set", "keys", "emit", "run", "step", "label", "channel", "additive", "onComplete", "onCancel",
     "once", "loop", "pingPong", "takeOver", "overlay"});

struct Statement {
  StatementKind kind = StatementKind::kTo;
  bool isOverlay = false;
  Span span;
  List<Expr> operands;
  List<Clause> clauses;  ///< In source order. Those of `keys` may stand before or after its braces.
  List<Key> keys;
  Span braces;  ///< Of `keys`: from `{` to `}`.
};

/// A component's field, or a timeline's parameter.
struct Member {
  Name name;
  Name type;  ///< Of a parameter.
  const Expr* value = nullptr;
};

enum class DeclarationKind : std::uint8_t {
  kImport,          ///< `name` is the path without its quotes, though its span has them.
  kComponent,       ///< `members`.
  kProperty,        ///< `value`.
  kConst,           ///< `value`.
  kEase,            ///< `value`.
  kTimeline,        ///< `members` and `statements`.
  kExternEase,      ///< Just the name.
  kExternProperty,  ///< `type`.
};
/// In the order of DeclarationKind, as far as they go.
inline constexpr std::array<std::string_view, 7> kDeclarationWords{"import", "component", "property", "const",
                                                                   "ease",   "timeline",  "extern"};

struct Declaration {
  DeclarationKind kind = DeclarationKind::kImport;
  /// A syntax error cut it short. It is kept for its name, so that its uses are not errors as well.
  bool broken = false;
  /// Statements with syntax errors were left out of it.
  bool hasGaps = false;
  Span span;
  Name name;
  Name type;
  const Expr* value = nullptr;
  std::vector<Member> members;
  std::vector<Statement> statements;
  Span braces;  ///< From `{` to `}`, or to where the `}` is missing.
};

struct File {
  Arena arena;  ///< Has the lists and expressions that the declarations point to.
  std::vector<Declaration> declarations;
  std::vector<Span> comments;  ///< In order, with their `//` or `/* */` and without a line end.
};

/// The place of a word in one of the lists above.
template <class Kind, std::size_t kCount>
constexpr std::optional<Kind> findWord(const std::array<std::string_view, kCount>& words, std::string_view word) {
  const auto found = std::find(words.begin(), words.end(), word);
  if (found == words.end()) return std::nullopt;
  return static_cast<Kind>(found - words.begin());
}

constexpr bool isClauseWord(std::string_view word) { return findWord<ClauseKind>(kClauseWords, word).has_value(); }
/// No constant, ease or parameter may have such a name. The other clause words are younger than users' files.
constexpr bool isReservedWord(std::string_view word) {
  return findWord<ClauseKind>(kClauseWords, word).value_or(ClauseKind::kFacing) <= ClauseKind::kEmit;
}
constexpr std::string_view wordOf(ClauseKind kind) { return kClauseWords[static_cast<std::size_t>(kind)]; }
constexpr std::string_view wordOf(StatementKind kind) { return kStatementWords[static_cast<std::size_t>(kind)]; }

template <class... Kinds>
constexpr std::uint32_t setOf(Kinds... kinds) {
  return ((1U << static_cast<unsigned>(kinds)) | ...);
}

/// The clauses that a statement may have, as a set of bits.
constexpr std::uint32_t clausesOf(StatementKind kind) {
  using enum ClauseKind;
  constexpr std::uint32_t kPlace = setOf(kAfter, kOn);
  constexpr std::uint32_t kTween = kPlace | setOf(kFrom, kOver, kVia, kThrough, kIn, kFacing, kWith, kVelocity);
  switch (kind) {
    case StatementKind::kTo: return kTween | setOf(kTrack, kElse);
    case StatementKind::kAdjust: return kTween;
    case StatementKind::kKeys: return kPlace | setOf(kOver, kIn);
    case StatementKind::kRun: return kPlace | setOf(kTimes, kFor);
    case StatementKind::kSet:
    case StatementKind::kEmit: return kPlace;
    case StatementKind::kStep: return setOf(kEmit);
    case StatementKind::kChannel: return setOf(kFade);
    default: return 0;
  }
}

}  // namespace tween::syntax
