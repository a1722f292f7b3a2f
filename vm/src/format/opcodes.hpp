#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// Every number that bytecode gives a meaning to. Each list yields an enum and a table for the verifier and the
// disassembler. Entries are only ever appended: their numbers are in users' files.

namespace tween::format {

// Operations of the straight-line code that works out end points. Each makes one float from up to three: a, b, c.
// X(enumerator, name, inputs)
#define TWEEN_OPERATIONS(X)                                                                                        \
  X(kAdd, "add", 2)                                                                                                \
  X(kSubtract, "sub", 2)                                                                                           \
  X(kMultiply, "mul", 2)                                                                                           \
  X(kDivide, "div", 2)                                                                                             \
  X(kMin, "min", 2) /* b < a ? b : a */                                                                            \
  X(kMax, "max", 2) /* b > a ? b : a */                                                                            \
  X(kAbs, "abs", 1)                                                                                                \
  X(kSqrt, "sqrt", 1)                                                                                              \
  X(kSin, "sin", 1) /* of radians */                                                                               \
  X(kCos, "cos", 1)                                                                                                \
  X(kAtan2, "atan2", 2)           /* the angle of the point (b, a); 0 at the origin */                             \
  X(kIfZero, "ifZero", 3)         /* a == 0 ? b : c */                                                             \
  X(kOrElse, "orElse", 2)         /* a if it is finite, else b */                                                  \
  X(kNearestAngle, "nearest", 2)  /* b plus the whole turns that bring it nearest to a; half a turn goes up */     \
  X(kCycle, "cycle", 0)           /* the cycle of the block that owns the code; always 0 under pingPong */         \
  X(kCycleAngle, "cycleAngle", 1) /* a * cycle, less whole turns: worked out in doubles, so spins do not judder */ \
  X(kFloor, "floor", 1)                                                                                            \
  X(kRound, "round", 1) /* halves go away from zero */                                                             \
  X(kPower, "pow", 2)                                                                                              \
  X(kRandom, "random", 3) /* in [0, 1): a hash of the bits of all three */                                         \
  X(kPeriod, "period", 1) /* as kCycle, but under pingPong the pair of cycles; a: how many repeats lie around it */

// Instructions of a track. `points` is how many values of the instruction's width its operands hold: from, to, and then
// any control points.
// X(enumerator, name, points)
#define TWEEN_OPCODES(X)                                                                                           \
  X(kLinear, "tween", 2)                /* from + (to - from) * weight. With no length it is a jump */             \
  X(kRepeat, "repeat", 2)               /* plays the block `extra`; `to` is what it leaves, `from` is not used */  \
  X(kSlerp, "slerp", 2)                 /* width 4, unit quaternions, by the short arc */                          \
  X(kCubic, "cubic", 4)                 /* the Bezier curve from, control 1, control 2, to */                      \
  X(kCubicQuat, "cubicQuat", 4)         /* width 4: the same, then normalised */                                   \
  X(kOklab, "oklab", 2)                 /* width 3 or 4: sRGB mixed in Oklab; a fourth part is mixed linearly */   \
  X(kPath, "path", 2)                   /* `extra` cubic spans at even speed; see Instruction */                   \
  X(kExtern, "extern", 2)               /* the host's interpolator for the track's component */                    \
  X(kPremultiplied, "premultiplied", 2) /* width 4: a colour whose parts are weighted by its alpha */              \
  X(kOklabPremultiplied, "oklabPremultiplied", 2) /* the same, in Oklab */                                         \
  X(kTurn, "turn", 3)             /* width 4: turns `from` about the third point's x, y, z, by twice its w */      \
  X(kFacing, "facing", 4)         /* width 3: z is the angle of the cubic in x, y, nearest to control 1's z */     \
  X(kFacingPath, "facingPath", 2) /* the same for each span of a path */                                           \
  X(kSpring, "spring", 4)         /* dies away as exp(-10 weight); from, to, velocity per weight, damping ratio */ \
  X(kSpringQuat, "springQuat", 4) /* width 4: the same in the rotation vector; the last point: see Instruction */  \
  X(kFollow, "follow", 3) /* endless: shows a follower, whose velocity a second is the third point; see Tracker */

// Why a play's times are refused: see TimeRule.
// X(enumerator, what is wrong, whether the two sides may be equal)
#define TWEEN_TIME_FAULTS(X)                                                          \
  X(kNegative, "a length or a delay is negative", 1)                                  \
  X(kOverlap, "two statements overlap in driving a field, or change places on it", 1) \
  X(kKeys, "its keys are out of order", 1)                                            \
  X(kStep, "a negative step begins a group before the one before it", 1)              \
  X(kEmpty, "something that repeats or is stretched has no length", 1)                \
  X(kSpring, "a number of a spring is out of its range", 0)                           \
  X(kCount, "a count changes, though counts are fixed when it is compiled", 1)        \
  X(kTurn, "a pingPong that it runs turns back to another value than it was compiled for", 1)

// Kinds of ease. `numbers` is how many parameters a curve has; -1 for any even count from 4.
// X(enumerator, name, numbers)
#define TWEEN_CURVES(X)                                                                          \
  X(kNamed, "named", 0)         /* a: the place in TWEEN_NAMED_EASES */                          \
  X(kPower, "power", 1)         /* In(t) = t^n, n > 0; a: the Direction */                       \
  X(kBack, "back", 1)           /* the overshoot s; a: the Direction */                          \
  X(kElastic, "elastic", 2)     /* amplitude >= 1, period > 0; a: the Direction */               \
  X(kBezier, "bezier", 4)       /* x1, y1, x2, y2, with x in 0..1 */                             \
  X(kSteps, "steps", 1)         /* the count; a: the Jump */                                     \
  X(kSpring, "spring", 1)       /* the bounce, 0 <= bounce < 1 */                                \
  X(kStops, "linear", -1)       /* (input, output) pairs of constants, by input: CSS linear() */ \
  X(kCrossFade, "crossFade", 0) /* a, b: earlier curves */                                       \
  X(kParameter, "parameter", 1) /* the register of an ease parameter */                          \
  X(kExtern, "extern", 0)       /* a: the place in Module::externEases */

#define TWEEN_ENUMERATOR(enumerator, name, count) enumerator,
enum class Operator : std::uint8_t { TWEEN_OPERATIONS(TWEEN_ENUMERATOR) };
enum class Opcode : std::uint8_t { TWEEN_OPCODES(TWEEN_ENUMERATOR) };
enum class CurveKind : std::uint8_t { TWEEN_CURVES(TWEEN_ENUMERATOR) };
enum class TimeFault : std::uint8_t { TWEEN_TIME_FAULTS(TWEEN_ENUMERATOR) };
#undef TWEEN_ENUMERATOR

/// A named ease's code is 0 for linear, else 1 + 4 * its family + its direction.
enum class Direction : std::uint8_t { kIn, kOut, kInOut, kOutIn };
inline constexpr std::uint32_t kFirstCircEase = 37;
inline constexpr std::uint32_t kNamedEaseCount = 41;
/// Where the jumps of `steps` lie, as in CSS.
enum class Jump : std::uint8_t { kEnd, kNone, kStart, kBoth };

struct Description {
  std::string_view name;
  int count;
};

#define TWEEN_DESCRIPTION(enumerator, name, count) Description{name, count},
inline constexpr std::array kOperators{TWEEN_OPERATIONS(TWEEN_DESCRIPTION)};
inline constexpr std::array kOpcodes{TWEEN_OPCODES(TWEEN_DESCRIPTION)};
inline constexpr std::array kCurveKinds{TWEEN_CURVES(TWEEN_DESCRIPTION)};
inline constexpr std::array kTimeFaults{TWEEN_TIME_FAULTS(TWEEN_DESCRIPTION)};
#undef TWEEN_DESCRIPTION

constexpr Description describe(Operator op) { return kOperators[static_cast<std::size_t>(op)]; }
constexpr Description describe(Opcode opcode) { return kOpcodes[static_cast<std::size_t>(opcode)]; }
constexpr Description describe(CurveKind kind) { return kCurveKinds[static_cast<std::size_t>(kind)]; }

constexpr Description describe(TimeFault fault) { return kTimeFaults[static_cast<std::size_t>(fault)]; }

/// Whether it depends on the cycle of the block that owns the code.
constexpr bool usesCycle(Operator op) {
  return op == Operator::kCycle || op == Operator::kCycleAngle || op == Operator::kPeriod;
}

}  // namespace tween::format
