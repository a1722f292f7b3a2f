// The statements that move a property: to, adjust, set and keys.

#include <algorithm>

#include "check/timeline_checker.hpp"
#include "tween/diagnose.hpp"

namespace tween::check {
namespace {

using syntax::ExprKind;
using syntax::quote;
using syntax::StatementKind;

Motion::Kind kindOf(StatementKind kind) {
  switch (kind) {
    case StatementKind::kAdjust: return Motion::Kind::kAdjust;
    case StatementKind::kSet: return Motion::Kind::kSet;
    case StatementKind::kKeys: return Motion::Kind::kKeys;
    default: return Motion::Kind::kTo;
  }
}

}  // namespace

Motion TimelineChecker::motion(const syntax::Statement& statement) {
  const std::optional<std::uint32_t> found = declarations_.property(statement.operands[0]);
  Motion result{.kind = kindOf(statement.kind), .property = need(found)};
  // With no property there is no type to check values against, but the length and ease can still be wrong.
  const Property unknown;
  const Property& property = found ? context_.model.properties[*found] : unknown;

  if (statement.kind == StatementKind::kKeys) {
    result.stretches = context_.model.arena.list(keys(statement, property));
  } else {
    std::optional<Point> turn;
    Stretch stretch = tween(statement, property, turn);
    if (clause(ClauseKind::kWith) != nullptr) result.spring = keep(spring(stretch, property));
    result.stretches = context_.model.arena.list(std::array{stretch});
    if (turn && statement.kind == StatementKind::kAdjust && result.stretches[0].route == Route::kStraight)
      result.turn = keep(*turn);
  }
  if (const syntax::Clause* from = clause(ClauseKind::kFrom)) result.from = keep(point(from->values[0], property));
  if (clause(ClauseKind::kTrack) != nullptr) {
    result.tracker = keep(tracker(statement, property));
  } else if (const syntax::Clause* fallback = clause(ClauseKind::kElse)) {
    fail({fallback->span, "'else' goes with 'track'", "write: to P track S else V"});
  }
  if (const syntax::Clause* velocity = clause(ClauseKind::kVelocity); velocity != nullptr && result.spring == nullptr)
    fail({velocity->span, "'velocity' goes with a spring", "write 'with spring(0.5s)' in place of 'over'"});
  if (clause(ClauseKind::kIn) != nullptr && found) checkColorSpace(result, property);
  if (clause(ClauseKind::kFacing) != nullptr && found) result.facing = facing(Property(property));
  return result;
}

Point TimelineChecker::point(const Expr& expr, const Property& property, std::optional<Point>* turn) {
  if (property.fields.empty()) return {};
  const bool isAngle = property.fields.size() == 1 && declarations_.isAngleField(property.fields[0]);
  const Point result = need(expressions_.point(expr, property.type, isAngle, turn));
  timeline_.usesStart = timeline_.usesStart || result.form != Point::Form::kPlain;
  return result;
}

Stretch TimelineChecker::tween(const syntax::Statement& statement, const Property& property,
                               std::optional<Point>& turn) {
  Stretch result{.end = {Term{}, statement.span}, .line = line_};
  const syntax::Clause* via = clause(ClauseKind::kVia);
  const syntax::Clause* through = clause(ClauseKind::kThrough);
  // A clause that did not belong has been reported, and was probably meant as the length.
  const bool hadError = failed_;
  if (const syntax::Clause* over = clause(ClauseKind::kOver)) {
    result.end = need(expressions_.time(over->values[0]));
    if (over->values.size() > 1) result.ease = need(expressions_.check(over->values[1], Type::kEase)).index;
  } else if (statement.kind != StatementKind::kSet && !hadError && clause(ClauseKind::kWith) == nullptr) {
    fail({statement.span, quote(wordOf(statement.kind)) + " needs 'over' and a length",
          statement.kind == StatementKind::kTo ? "add 'over 0.5s', or write 'set' to jump"
                                               : "add 'over 0.5s', or 'over 0s' to jump"});
  }

  std::span<const Expr> waypoints = through != nullptr ? std::span(through->values) : std::span<const Expr>();
  if (statement.operands.size() > 1) {
    result.value = point(statement.operands[1], property, &turn);
  } else if (through != nullptr) {
    result.value = point(waypoints.back(), property);
    waypoints = waypoints.first(waypoints.size() - 1);
  }
  if (via != nullptr && through != nullptr) fail({through->span, "a tween can have 'via' or 'through', but not both"});
  if (via != nullptr) addRoute(result, Route::kVia, via->values, property);
  if (!waypoints.empty()) addRoute(result, Route::kThrough, waypoints, property);
  return result;
}

Spring TimelineChecker::spring(Stretch& stretch, const Property& property) {
  const syntax::Clause& with = *clause(ClauseKind::kWith);
  if (const syntax::Clause* over = clause(ClauseKind::kOver))
    fail({over->span, "a spring has a length of its own, so it takes no 'over'", "keep one of 'over' and 'with'"});
  for (const ClauseKind kind : {ClauseKind::kVia, ClauseKind::kThrough, ClauseKind::kFacing, ClauseKind::kIn}) {
    if (clause(kind) != nullptr)
      fail({clause(kind)->span, "a spring takes no " + quote(wordOf(kind)), "for that, write 'over 1s spring(0.3)'"});
  }
  if (property.isExtern)
    fail({with.span, "an extern property is blended by the host, so it cannot spring", "write 'over 1s spring(0.3)'"});
  Spring result;
  stretch.end = need(expressions_.spring(with.values[0], result));
  const syntax::Clause* velocity = clause(ClauseKind::kVelocity);
  if (velocity != nullptr && !property.fields.empty()) {
    const Type type = property.type == Type::kQuat ? Type::kVec3 : property.type;
    result.velocity = Point{Point::Form::kPlain, need(expressions_.check(velocity->values[0], type)).parts};
  }
  if (velocity != nullptr || clause(ClauseKind::kTrack) != nullptr)
    result.seconds = expressions_.secondsOf(stretch.end.term);
  return result;
}

std::vector<Stretch> TimelineChecker::keys(const syntax::Statement& statement, const Property& property) {
  if (statement.keys.empty()) fail({statement.braces, "'keys' needs at least one key", "write { 0s: 0, 1s: 100 }"});
  std::optional<Quantity> length;
  if (const syntax::Clause* over = clause(ClauseKind::kOver)) {
    length = need(expressions_.time(over->values[0]));
    if (over->values.size() > 1)
      fail({over->values[1].span, "each key has an ease of its own", "write it after the key's value"});
  }
  std::vector<Stretch> stretches;
  stretches.reserve(statement.keys.size());
  for (const syntax::Key& each : statement.keys) stretches.push_back(key(each, property, length));
  // The last key holds for the rest of the length.
  if (length && !stretches.empty() && statement.keys.back().time.text != "100")
    stretches.push_back({.end = *length, .value = stretches.back().value, .line = stretches.back().line});
  return stretches;
}

Stretch TimelineChecker::key(const syntax::Key& key, const Property& property, const std::optional<Quantity>& length) {
  Stretch result{need(length ? expressions_.percentage(key.time, *length) : expressions_.time(key.time)),
                 point(key.value, property)};
  result.line = context_.sources.lineNumber(key.span);
  std::span<const Expr> controls = key.via;
  const Expr* ease = key.ease;
  if (ease == nullptr && controls.size() == 2 && expressions_.namesEase(controls[1])) {
    ease = &controls[1];
    controls = controls.first(1);
  }
  if (ease != nullptr) result.ease = need(expressions_.check(*ease, Type::kEase)).index;
  if (!controls.empty()) addRoute(result, Route::kVia, controls, property);
  return result;
}

void TimelineChecker::addRoute(Stretch& stretch, Route route, std::span<const Expr> points, const Property& property) {
  const Span span{points[0].span.file, points[0].span.begin, points.back().span.end};
  const bool isQuat = property.type == Type::kQuat;
  if (property.isExtern) return fail({span, "an extern property is blended by the host, so it cannot follow a path"});
  if (isQuat && route == Route::kThrough)
    return fail({span, "a quat cannot go 'through' points", "write 'keys' instead"});
  if (points.size() >= format::kMaxPathSpans) {
    return fail({span, "this path passes the limit of " + std::to_string(format::kMaxPathSpans) + " points"});
  }
  stretch.route = route;
  std::vector<Point> checked;
  for (const Expr& expr : points) {
    // A control point of a curve between rotations is not a rotation itself, and must keep its length.
    const bool isRaw = isQuat && expr.kind == ExprKind::kTuple && expr.operands.size() == 4;
    checked.push_back(isRaw ? Point{Point::Form::kPlain, need(expressions_.check(expr)).parts} : point(expr, property));
  }
  stretch.points = context_.model.arena.list(checked);
}

Tracker TimelineChecker::tracker(const syntax::Statement& statement, const Property& property) {
  const syntax::Clause& track = *clause(ClauseKind::kTrack);
  const syntax::Clause* fallback = clause(ClauseKind::kElse);
  if (statement.operands.size() > 1)
    fail({track.span, "a tween has a value or tracks a target, but not both", "write: to P track S"});
  if (clause(ClauseKind::kVia) != nullptr || clause(ClauseKind::kThrough) != nullptr) {
    fail({track.span, "a tween that tracks a target cannot follow a path"});
  }

  Tracker result;
  const Expr& target = track.values[0];
  const Typed value = need(expressions_.check(target));
  if (failed_) return result;
  const auto atPlay = [&](Term part) { return context_.model.terms.atPlay(part); };
  if (value.type == Type::kEntity) {
    result.entity = value.index;
    if (fallback != nullptr) result.value = point(fallback->values[0], property);
  } else if (std::none_of(value.parts.begin(), value.parts.end(), atPlay)) {
    fail({target.span, "'track' follows an entity parameter or a value parameter, but this never changes",
          "leave out 'track'"});
  } else {
    // An argument is never gone, so an `else` is only checked.
    if (fallback != nullptr) point(fallback->values[0], property);
    result.value = Point{Point::Form::kPlain, need(expressions_.convert(value, property.type, target)).parts};
  }
  for (const Term part : result.value.value_or(Point{}).parts) context_.model.terms.need(part, Use::kOnce);
  return result;
}

std::uint32_t TimelineChecker::facing(const Property& property) {
  const syntax::Clause& given = *clause(ClauseKind::kFacing);
  const std::optional<std::uint32_t> found = declarations_.property(given.values[0]);
  if (!found) return need(found);
  const Property& angle = context_.model.properties[*found];
  if (property.type != Type::kVec2 || property.isExtern) {
    fail({given.span, "'facing' needs a tween of two fields that the host does not blend, such as translateXY"});
  } else if (angle.type != Type::kFloat || angle.isExtern) {
    fail({given.values[0].span, "'facing' drives one field, an angle", "write: facing rotation"});
  } else if (clause(ClauseKind::kTrack) != nullptr) {
    fail({given.span, "a tween that tracks a target has no path to face along"});
  }
  return *found;
}

void TimelineChecker::checkColorSpace(Motion& motion, const Property& property) {
  const syntax::Clause& in = *clause(ClauseKind::kIn);
  const Expr& space = in.values[0];
  motion.inOklab = space.text == "oklab";
  motion.isPremultiplied = in.values.back().text == "premultiplied";
  const std::string words = quote("in " + std::string(space.text));
  const auto isCurved = [](const Stretch& stretch) { return stretch.route != Route::kStraight; };
  if (!motion.inOklab && (!motion.isPremultiplied || in.values.size() > 1)) {
    const auto meant = nearestName(space.text, std::array<std::string_view, 1>{"premultiplied"});
    fail(syntax::suggesting({space.span, "there is no colour space called " + quote(space.text)},
                            in.values.size() == 1 ? meant.value_or("oklab") : "oklab"));
  } else if (property.isExtern) {
    fail({in.span, "an extern property is blended by the host, so it cannot be " + words});
  } else if (property.type != Type::kColor) {
    fail({in.span, words + " needs a color, but this property is " + describe(property.type)});
  } else if (motion.isPremultiplied && property.fields.size() < 4) {
    fail({in.span, "'premultiplied' needs a color with an alpha, but this property has three fields",
          "move 'color' in place of 'tint'"});
  } else if (std::any_of(motion.stretches.begin(), motion.stretches.end(), isCurved)) {
    fail({in.span, "a tween " + words + " cannot follow a path"});
  }
}

}  // namespace tween::check
