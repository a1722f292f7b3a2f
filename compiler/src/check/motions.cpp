// The statements that move a property: to, adjust, set and keys.

#include <algorithm>

#include "check/timeline_checker.hpp"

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
  Motion result{kindOf(statement.kind), clause(ClauseKind::kIn) != nullptr, need(found)};
  // With no property there is no type to check values against, but the length and ease can still be wrong.
  const Property unknown;
  const Property& property = found ? context_.model.properties[*found] : unknown;

  if (statement.kind == StatementKind::kKeys) {
    if (statement.keys.empty()) fail({statement.braces, "'keys' needs at least one key", "write { 0s: 0, 1s: 100 }"});
    std::vector<Stretch> stretches;
    stretches.reserve(statement.keys.size());
    for (const syntax::Key& each : statement.keys) stretches.push_back(key(each, property));
    result.stretches = context_.model.arena.list(stretches);
  } else {
    result.stretches = context_.model.arena.list(std::array{tween(statement, property)});
  }
  if (const syntax::Clause* from = clause(ClauseKind::kFrom)) result.from = keep(point(from->values[0], property));
  if (clause(ClauseKind::kTrack) != nullptr) {
    result.tracker = keep(tracker(statement, property));
  } else if (const syntax::Clause* fallback = clause(ClauseKind::kElse)) {
    fail({fallback->span, "'else' goes with 'track'", "write: to P track S else V"});
  }
  if (result.inOklab && found) checkColorSpace(result, property);
  return result;
}

Point TimelineChecker::point(const Expr& expr, const Property& property) {
  if (property.fields.empty()) return {};
  const bool isAngle = property.fields.size() == 1 && declarations_.isAngleField(property.fields[0]);
  const Point result = need(expressions_.point(expr, property.type, isAngle));
  timeline_.usesStart = timeline_.usesStart || result.form != Point::Form::kPlain;
  return result;
}

Stretch TimelineChecker::tween(const syntax::Statement& statement, const Property& property) {
  Stretch result{.end = {Term{}, statement.span}, .line = line_};
  const syntax::Clause* via = clause(ClauseKind::kVia);
  const syntax::Clause* through = clause(ClauseKind::kThrough);
  // A clause that did not belong has been reported, and was probably meant as the length.
  const bool hadError = failed_;
  if (const syntax::Clause* over = clause(ClauseKind::kOver)) {
    result.end = need(expressions_.time(over->values[0]));
    if (over->values.size() > 1) result.ease = need(expressions_.check(over->values[1], Type::kEase)).index;
  } else if (statement.kind != StatementKind::kSet && !hadError) {
    fail({statement.span, quote(wordOf(statement.kind)) + " needs 'over' and a length",
          statement.kind == StatementKind::kTo ? "add 'over 0.5s', or write 'set' to jump"
                                               : "add 'over 0.5s', or 'over 0s' to jump"});
  }

  std::span<const Expr> waypoints = through != nullptr ? std::span(through->values) : std::span<const Expr>();
  if (statement.operands.size() > 1) {
    result.value = point(statement.operands[1], property);
  } else if (through != nullptr) {
    result.value = point(waypoints.back(), property);
    waypoints = waypoints.first(waypoints.size() - 1);
  }
  if (via != nullptr && through != nullptr) fail({through->span, "a tween can have 'via' or 'through', but not both"});
  if (via != nullptr) addRoute(result, Route::kVia, via->values, property);
  if (!waypoints.empty()) addRoute(result, Route::kThrough, waypoints, property);
  return result;
}

Stretch TimelineChecker::key(const syntax::Key& key, const Property& property) {
  Stretch result{need(expressions_.time(key.time)), point(key.value, property)};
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
  return result;
}

void TimelineChecker::checkColorSpace(const Motion& motion, const Property& property) {
  const syntax::Clause& in = *clause(ClauseKind::kIn);
  const Expr& space = in.values[0];
  const auto isCurved = [](const Stretch& stretch) { return stretch.route != Route::kStraight; };
  if (space.text != "oklab") {
    fail(syntax::suggesting({space.span, "there is no colour space called " + quote(space.text)}, "oklab"));
  } else if (property.isExtern) {
    fail({in.span, "an extern property is blended by the host, so it cannot be 'in oklab'"});
  } else if (property.type != Type::kColor) {
    fail({in.span, "'in oklab' needs a color, but this property is " + describe(property.type)});
  } else if (std::any_of(motion.stretches.begin(), motion.stretches.end(), isCurved)) {
    fail({in.span, "a tween 'in oklab' cannot follow a path"});
  }
}

}  // namespace tween::check
