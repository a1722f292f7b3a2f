#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "arena.hpp"
#include "check/terms.hpp"
#include "format/bytecode.hpp"
#include "syntax/source.hpp"

// A program with its names resolved and its types checked. Times are still symbolic, because each `run` can give a
// timeline's `time` parameters other values.

namespace tween::check {

using format::kNone;
using syntax::Span;

inline constexpr std::uint64_t kMaxTimelineInstructions = 1'000'000;
inline constexpr std::uint64_t kMaxFileInstructions = 4'000'000;
/// Of arithmetic in a file, with runs written out: instructions alone do not bound it, as one can hold a huge sum.
inline constexpr std::uint64_t kMaxFileOperations = 16'000'000;
/// For the three passes that can find that limit passed.
inline constexpr std::string_view kTooManyOperations = "the file passes the limit of 16 million arithmetic operations";

/// A play that changes a timeline's times copies it, and the bytecode grows by what that takes. So time parameters are
/// fixed in a timeline of more tweens than this, and in a file of more instructions and operations than this.
inline constexpr std::uint64_t kMaxOpenTweens = 10'000;
inline constexpr std::uint64_t kMaxOpenFile = 1'000'000;

/// In Model::eases, which begins with the named eases in the order of their codes. So 0 is `linear`.
using EaseId = std::uint32_t;

/// As format::Curve, but `a` and `b` of a crossFade are EaseIds, and `a` of a kParameter is the parameter's place.
struct EaseForm {
  format::CurveKind kind = format::CurveKind::kNamed;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::vector<Term> numbers;
  std::uint32_t size = 1;  ///< With every crossFade written out.
  bool isClosed = true;    ///< It uses no parameter.
};

/// The rule that an ease function's argument breaks, or null. `place` is in format::Curve::numbers.
const char* brokenEaseRule(format::CurveKind kind, std::uint32_t variant, std::size_t place, float number);

struct Typed {
  Type type = Type::kFloat;
  std::array<Term, 4> parts{};  ///< A time has one.
  /// Of an ease, its EaseId. Of an entity, 1 + its place among the timeline's entity parameters.
  std::uint32_t index = 0;
  bool isBareNumber = false;  ///< One number, written without a unit or any arithmetic.
  /// Of a quat that is just an `axisAngle`: the axis, and half the angle. A quat alone cannot tell 360deg from none.
  std::array<Term, 4> turn{};

  [[nodiscard]] bool hasTurn() const { return turn[3].isFormula || turn[3].index != 0; }
};

/// How many terms a value of the type has.
constexpr std::uint32_t partsOf(Type type) {
  if (type == Type::kTime) return 1;
  return type == Type::kEase ? 0 : format::registersOf(type);
}
constexpr bool isNumeric(Type type) { return type <= Type::kQuat; }
constexpr Type vectorType(std::size_t parts) { return static_cast<Type>(parts - 1); }

struct Property {
  Type type = Type::kFloat;
  bool isAngle = false;
  bool isExtern = false;
  bool isDiscrete = false;
  std::vector<std::uint32_t> fields;  ///< In Module::fields.
};

/// A time or a count, whose range can only be checked once the `time` parameters are known.
struct Quantity {
  Term term;
  Span span;
};

/// A value for a property.
struct Point {
  enum class Form : std::uint8_t {
    kPlain,
    kStartPlus,   ///< `start + parts`.
    kStartTimes,  ///< `start * parts`; on a quat, the product of rotations.
  };
  Form form = Form::kPlain;
  std::array<Term, 4> parts{};
};

enum class Route : std::uint8_t { kStraight, kVia, kThrough };

/// A tween, or the stretch that arrives at a key.
struct Stretch {
  Quantity end;  ///< From the beginning of the statement.
  Point value;
  Route route = Route::kStraight;
  EaseId ease = 0;
  std::uint32_t line = 0;
  List<Point> points;  ///< Of the route.
};

struct Tracker {
  std::uint32_t entity = kNone;  ///< kNone to follow `value`.
  std::optional<Point> value;    ///< Or the `else`.
};

/// Of `with spring(...)`, whose length is that of its statement's stretch.
struct Spring {
  Term damping;  ///< The ratio.
  Term seconds;  ///< Its length, if it follows or has a velocity.
  std::optional<Point> velocity;
  /// Each must be above 0.
  List<Quantity> conditions;
};

/// `to`, `adjust`, `set` or `keys`.
struct Motion {
  enum class Kind : std::uint8_t { kTo, kAdjust, kSet, kKeys };
  Kind kind = Kind::kTo;
  bool inOklab = false;
  bool isPremultiplied = false;
  std::uint32_t property = 0;    ///< In Model::properties.
  std::uint32_t facing = kNone;  ///< Likewise.
  const Point* turn = nullptr;   ///< Of an `adjust`: see Typed::turn.
  const Point* from = nullptr;
  List<Stretch> stretches;  ///< Just one, but for `keys`.
  const Tracker* tracker = nullptr;
  const Spring* spring = nullptr;
};

struct Emit {
  std::uint32_t name = 0;  ///< In Module::events.
  List<Term> values;
};

struct Argument {
  std::uint32_t parameter = 0;
  Typed value;
};

struct Run {
  std::uint32_t timeline = 0;  ///< In Model::timelines.
  bool forever = false;
  List<Argument> arguments;  ///< Those that were given.
  const Quantity* times = nullptr;
  const Quantity* length = nullptr;
};

struct Step {
  Quantity wait;
  const Emit* emit = nullptr;
};

struct Label {
  std::string_view name;
};

struct Statement {
  Span span;
  std::uint32_t line = 0;
  std::uint32_t entity = 0;  ///< As Typed::index; 0 without `on`.
  Quantity after;
  bool isOverlay = false;  ///< By its own word, or by its timeline's.
  std::variant<Motion, Emit, Run, Step, Label> action;
};

struct Parameter {
  std::string_view name;
  /// What the name means in the body. Its terms are the first of the timeline's formulas.
  Typed symbol;
  std::optional<Typed> defaultValue;
  bool isValid = true;  ///< False after an error in its declaration.
};

struct Signature {
  std::string_view name;
  std::vector<Parameter> parameters;
  std::unordered_map<std::string_view, std::uint32_t> places;
  std::vector<std::uint32_t> required;  ///< The parameters without a default.
};

struct Ending {
  Span span;  ///< Empty if none was written.
  bool repeats = false;
  bool pingPong = false;
  std::optional<Quantity> more;  ///< Additional cycles. A repeat without them is endless.
};

struct Timeline {
  Signature signature;
  Span span;  ///< Of its name.
  std::uint32_t line = 0;
  format::Range formulas;
  std::vector<Statement> statements;
  Ending ending;
  std::string_view channel;
  Quantity channelFade;
  bool additive = false;
  bool takesOver = false;
  std::uint32_t onComplete = kNone;
  std::uint32_t onCancel = kNone;

  std::uint32_t tweenCount = 0;  ///< With its runs written out.
  bool usesStart = false;
  /// With its runs written out, it has an `index`, a `count` or a `random`; and a `random` that differs by cycle.
  bool usesPlace = false;
  bool draws = false;
  /// False if another timeline has taken its name; it can still be run by those that see it.
  bool isVisible = true;
  /// Statements were left out because of errors, so its length means nothing.
  bool isFlawed = false;
  /// A `step` may be among them, so what seems to overlap may not.
  bool hasGaps = false;
};

struct Model {
  Model();

  /// Has its files, components, fields, properties, extern eases and events; the rest is for the encoder.
  format::Module module;
  Terms terms;
  Arena arena;                      ///< Has all that statements point to.
  bool hasTooManyFormulas = false;  ///< That has been reported, and no more expressions are checked.
  /// The file is small enough for plays to give its time parameters.
  bool opensTimes = true;
  std::vector<EaseForm> eases;
  std::vector<Property> properties;
  std::vector<std::pair<std::string_view, Typed>> constants;  ///< Those that the compiled file sees, eases too.
  std::vector<Timeline> timelines;                            ///< Those of imports first, then in source order.
  /// The timelines that can be flattened, each after those that it runs.
  std::vector<std::uint32_t> order;
};

/// "Transform.x", or for an extern property of one number just its name.
std::string fieldName(const format::Module& module, std::uint32_t field);

}  // namespace tween::check
