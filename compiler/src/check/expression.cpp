#include "check/expression.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>
#include <utility>

#include "check/geometry.hpp"
#include "spelling.hpp"
#include "syntax/unicode.hpp"
#include "tween/diagnose.hpp"
#include "tween/text.hpp"

namespace tween::check {
namespace {

using format::Operator;
using syntax::Expr;
using syntax::ExprKind;
using syntax::Problem;
using syntax::quote;
using syntax::Unit;

Span join(const Expr& left, const Expr& right) { return {left.span.file, left.span.begin, right.span.end}; }

Operator operatorOf(char joiner) {
  switch (joiner) {
    case '+': return Operator::kAdd;
    case '-': return Operator::kSubtract;
    case '*': return Operator::kMultiply;
    default: return Operator::kDivide;
  }
}

const Expr& withoutParentheses(const Expr& expr) {
  const Expr* inner = &expr;
  while (inner->kind == ExprKind::kTuple && inner->operands.size() == 1) inner = inner->operands.data();
  return *inner;
}

bool isLiteral(const Expr& expr) {
  return expr.kind == ExprKind::kNumber || (expr.kind == ExprKind::kSign && expr.operands[0].kind == ExprKind::kNumber);
}

/// The type in which two values meet, if there is one.
std::optional<Type> commonType(Type a, Type b) {
  if (!isNumeric(a) || !isNumeric(b) || a == Type::kQuat || b == Type::kQuat) return std::nullopt;
  const auto [narrow, wide] = std::minmax(a, b);
  if (narrow == wide || narrow == Type::kFloat || (wide == Type::kColor && narrow != Type::kVec2)) return wide;
  return std::nullopt;
}

Problem cannotCombine(Operator op, Type a, Type b, Span span) {
  std::string verb = "compare";
  if (op == Operator::kAdd) verb = "add";
  if (op == Operator::kSubtract) verb = "subtract";
  if (op == Operator::kMultiply) verb = "multiply";
  if (op == Operator::kDivide) verb = "divide";
  if (op == Operator::kPower || op == Operator::kAtan2) verb = "combine";
  Problem problem{span, "cannot " + verb + " " + describe(a) + " and " + describe(b)};
  if (a == Type::kQuat || b == Type::kQuat) problem.fix = "a quat can only be multiplied by another quat";
  return problem;
}

}  // namespace

std::string describe(Type type) {
  const std::string_view name = nameOf(type);
  return (name[0] == 'e' ? "an " : "a ") + std::string(name);
}

std::string ExpressionChecker::unlessDecimalComma(const Expr& list, std::string fix) const {
  const std::string_view text = textOf(list);
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] == ',' && syntax::isDigit(text[at - 1]) && syntax::isDigit(text[at + 1])) {
      return "if one of these is a decimal comma, write a point: 0.5";
    }
  }
  return fix;
}

std::nullopt_t ExpressionChecker::fail(Problem problem) {
  reporter_.error(std::move(problem));
  return std::nullopt;
}

std::optional<Typed> ExpressionChecker::finite(std::optional<Typed> value, const Expr& expr) {
  if (model_.terms.takeOverflow() && value) {
    return fail({expr.span, "this value is not finite in 32-bit floats",
                 "it divides by zero, takes a root of a negative number, or passes the limit of about 3.4e38"});
  }
  const bool isKnownTime = value && value->type == Type::kTime && !value->parts[0].isFormula;
  if (isKnownTime && std::abs(model_.terms.number(value->parts[0]).exact) > static_cast<double>(format::kMaxLength)) {
    return fail({expr.span, "this time passes the limit of 100 days"});
  }
  return value;
}

std::optional<Typed> ExpressionChecker::tidied(std::optional<Typed> value, Terms::Mark mark) {
  // An ease and a turn keep numbers elsewhere.
  if (value && value->type != Type::kEase && !value->hasTurn()) model_.terms.tidy(mark, value->parts);
  return value;
}

std::optional<Typed> ExpressionChecker::check(const Expr& expr) {
  if (model_.terms.formulaCount() > kMaxFileOperations) {
    if (!std::exchange(model_.hasTooManyFormulas, true)) {
      fail({expr.span, "here " + std::string(kTooManyOperations)});
    }
    return std::nullopt;
  }
  const Terms::Mark mark = model_.terms.mark();
  return tidied(finite(evaluate(expr), expr), mark);
}

std::optional<Typed> ExpressionChecker::check(const Expr& expr, Type wanted) {
  const std::optional<Typed> value = wanted == Type::kEase ? ease(expr) : check(expr);
  return value ? convert(*value, wanted, expr) : std::nullopt;
}

std::optional<Typed> ExpressionChecker::evaluate(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::kNumber: return number(expr);
    case ExprKind::kColor: return color(expr);
    case ExprKind::kName: return name(expr);
    case ExprKind::kCall: return call(expr);
    case ExprKind::kMember: return member(expr);
    case ExprKind::kSign: return sign(expr);
    case ExprKind::kTuple: return tuple(expr);
    case ExprKind::kSum:
    case ExprKind::kProduct: return chain(check(expr.operands[0]), expr);
    case ExprKind::kNamed: return fail({expr.name().span, "only the arguments of a timeline can have names"});
    case ExprKind::kStop: break;
  }
  return fail({expr.operands[1].span, "a percentage can only place a stop of linear(...)"});
}

std::optional<Typed> ExpressionChecker::number(const Expr& expr) {
  constexpr auto kSecond = static_cast<double>(Time::kFlicksPerSecond);
  double value = readNumber(expr.text).value_or(HUGE_VAL);
  switch (expr.unit) {
    case Unit::kSeconds:
    case Unit::kMilliseconds:
      value *= expr.unit == Unit::kSeconds ? kSecond : kSecond / 1000;
      return Typed{Type::kTime, {model_.terms.constant(Number{0, std::round(std::min(value, 1e30))})}};
    case Unit::kPercent:
      return fail({expr.span, "a percentage can only place a stop of linear(...), or a key of 'keys P over T'",
                   "write " + numberText(static_cast<float>(value / 100))});
    case Unit::kDegrees: value = value / 180 * std::numbers::pi; break;
    case Unit::kTurns: value *= 2 * std::numbers::pi; break;
    default: break;
  }
  const Term term = model_.terms.constant(Number{static_cast<float>(value), value});
  return Typed{.parts = {term}, .isBareNumber = expr.unit == Unit::kNone};
}

std::optional<Typed> ExpressionChecker::color(const Expr& expr) {
  const std::string_view digits = expr.text.substr(1);
  const std::size_t size = digits.size();
  if ((size != 3 && size != 4 && size != 6 && size != 8) ||
      digits.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
    return fail(
        {expr.span, quote(expr.text) + " is not a colour", "write 3, 4, 6 or 8 hexadecimal digits: #f00, #ff000080"});
  }
  const std::size_t each = size < 6 ? 1 : 2;
  Typed result{Type::kColor};
  for (std::size_t i = 0; i < 4; ++i) {
    const int full = each == 1 ? 15 : 255;
    int level = full;
    if (i * each < size) std::from_chars(digits.data() + i * each, digits.data() + (i + 1) * each, level, 16);
    result.parts[i] = model_.terms.constant(static_cast<float>(level) / static_cast<float>(full));
  }
  return result;
}

std::optional<Typed> ExpressionChecker::name(const Expr& expr) {
  const ValueNames::Found found = names_.find(expr.name());
  if (found.isDeclared) return found.value;
  if (auto builtin = builtinEase(expr.text)) return builtin;
  if (const auto place = syntax::findWord<int>(kPlaceNames, expr.text)) {
    if (!requireTimeline(expr)) return std::nullopt;
    return Typed{.parts = {model_.terms.given(*place == 0 ? Formula::Source::kIndex : Formula::Source::kCount)}};
  }
  if (expr.text == "start") {
    return fail({expr.span, "'start' cannot be used in this way",
                 "it can be a property's value, as start, start + E, start - E or start * E"});
  }
  if (names_.isIncomplete()) return std::nullopt;
  Problem problem{expr.span, "there is no constant or parameter called " + quote(expr.text)};
  if (reporter_.full()) return fail(problem);
  const std::string lower = syntax::lowerCase(expr.text);
  if (lower == "pi" || lower == "tau") problem.fix = "write an angle with its unit: 180deg, 0.5turn";
  std::vector<std::string_view> candidates;
  if (const auto declared = nearestName(expr.text, names_.all())) candidates.push_back(*declared);
  candidates.emplace_back("start");
  candidates.insert(candidates.end(), syntax::kClauseWords.begin(), syntax::kClauseWords.end());
  return fail(suggesting(problem, nearestName(expr.text, candidates)));
}

std::optional<Typed> ExpressionChecker::member(const Expr& expr) {
  const std::optional<Typed> whole = check(expr.operands[0]);
  if (!whole) return std::nullopt;
  const std::size_t parts = isNumeric(whole->type) && whole->type != Type::kFloat ? partsOf(whole->type) : 0;
  std::size_t part = std::string_view("xyzw").find(expr.text);
  if (whole->type == Type::kColor) part = std::min(part, std::string_view("rgba").find(expr.text));
  if (expr.text.size() != 1 || part >= parts) {
    const std::string fix = parts == 0 ? "" : "its parts are " + std::string(".x .y .z .w").substr(0, 3 * parts - 1);
    return fail({expr.name().span, describe(whole->type) + " has no part called " + quote(expr.text), fix});
  }
  return Typed{.parts = {whole->parts[part]}};
}

std::optional<Typed> ExpressionChecker::sign(const Expr& expr) {
  std::optional<Typed> value = check(expr.operands[0]);
  if (!value) return std::nullopt;
  if (partsOf(value->type) == 0) return fail({expr.span, describe(value->type) + " cannot have a sign"});
  if (expr.text == "+") return value;
  const Arithmetic arithmetic = value->type == Type::kTime ? Arithmetic::kTime : Arithmetic::kValue;
  for (Term& part : std::span(value->parts).first(partsOf(value->type))) {
    part = model_.terms.apply(arithmetic, Operator::kSubtract, {Term{}, part});
  }
  return value;
}

std::optional<Typed> ExpressionChecker::tuple(const Expr& expr) {
  const std::size_t size = expr.operands.size();
  if (size == 1) return check(expr.operands[0]);
  if (size > 4) {
    return fail({expr.span, "a value has at most four parts (a vec4), but this has " + std::to_string(size),
                 unlessDecimalComma(expr)});
  }
  Typed result{vectorType(size)};
  bool isValid = true;
  for (std::size_t i = 0; i < size; ++i) {
    const std::optional<Typed> part = check(expr.operands[i], Type::kFloat);
    if (part) result.parts[i] = part->parts[0];
    isValid = isValid && part;
  }
  return isValid ? std::optional(result) : std::nullopt;
}

std::optional<Typed> ExpressionChecker::chain(std::optional<Typed> first, const Expr& expr) {
  const Terms::Mark mark = model_.terms.mark();
  for (const Expr& operand : std::span(expr.operands).subspan(1)) {
    const std::optional<Typed> next = check(operand);
    first =
        first && next ? combine(operatorOf(operand.joiner), *first, *next, expr.operands[0], operand) : std::nullopt;
    first = tidied(finite(first, expr), mark);
  }
  return first;
}

std::optional<Typed> ExpressionChecker::combine(Operator op, Typed a, Typed b, const Expr& left, const Expr& right) {
  if (a.type == Type::kTime || b.type == Type::kTime) return combineTimes(op, a, b, left, right);
  if (a.type == Type::kQuat && b.type == Type::kQuat && op == Operator::kMultiply) {
    return Typed{Type::kQuat, Geometry(model_.terms).product(a.parts, b.parts)};
  }
  const std::optional<Type> type = commonType(a.type, b.type);
  if (!type) return fail(cannotCombine(op, a.type, b.type, join(left, right)));
  a = convert(a, *type, left).value_or(a);
  b = convert(b, *type, right).value_or(b);
  Typed result{*type};
  for (std::size_t i = 0; i < partsOf(*type); ++i) result.parts[i] = model_.terms.apply(op, a.parts[i], b.parts[i]);
  return result;
}

std::optional<Typed> ExpressionChecker::combineTimes(Operator op, const Typed& a, const Typed& b, const Expr& left,
                                                     const Expr& right) {
  const std::array<Term, 3> inputs{a.parts[0], b.parts[0]};
  const bool scales = op == Operator::kMultiply || op == Operator::kDivide;
  if (a.type == b.type && op == Operator::kDivide)
    return Typed{.parts = {model_.terms.apply(Arithmetic::kRatio, op, inputs)}};

  const bool timeFirst = a.type == Type::kTime;
  const Typed& other = timeFirst ? b : a;
  const Expr& otherExpr = timeFirst ? right : left;
  if (!scales && other.type == Type::kFloat) return mismatch(other, Type::kTime, otherExpr);
  const bool fits = scales ? other.type == Type::kFloat && (timeFirst || op == Operator::kMultiply) : a.type == b.type;
  if (!fits) return fail(cannotCombine(op, a.type, b.type, join(left, right)));
  return Typed{Type::kTime, {model_.terms.apply(Arithmetic::kTime, op, inputs)}};
}

std::optional<Typed> ExpressionChecker::convert(const Typed& value, Type wanted, const Expr& expr) {
  if (value.type == wanted) return value;
  Typed result{wanted, value.parts};
  const bool isFour = value.type == Type::kVec4 || value.type == Type::kColor;
  if (value.type == Type::kFloat && isNumeric(wanted) && wanted != Type::kQuat) {
    result.parts.fill(value.parts[0]);
  } else if (value.type == Type::kVec3 && wanted == Type::kColor) {
    result.parts[3] = model_.terms.constant(1);
  } else if (value.type == Type::kVec4 && wanted == Type::kQuat) {
    return finite(unitQuat(value.parts, expr), expr);
  } else if (!isFour || (wanted != Type::kVec4 && wanted != Type::kColor)) {
    return mismatch(value, wanted, expr);
  }
  return result;
}

std::nullopt_t ExpressionChecker::mismatch(const Typed& value, Type wanted, const Expr& expr) {
  const std::string text(textOf(expr));
  if (wanted == Type::kTime && value.type == Type::kFloat) {
    Problem problem{expr.span, "a time needs its unit", "give it one where it is written, or multiply it by 1s"};
    if (isLiteral(expr) && value.isBareNumber && text.size() < 32) {
      const bool looksLikeMilliseconds = std::abs(model_.terms.number(value.parts[0]).exact) >= 50;
      problem.fix = "write " + text + "s or " + text + "ms";
      problem.replacement = text + (looksLikeMilliseconds ? "ms" : "s");
    }
    return fail(problem);
  }
  Problem problem{expr.span, "expected " + describe(wanted) + ", but this is " + describe(value.type)};
  if (wanted == Type::kQuat) problem.fix = "write quat(x, y, z, w), axisAngle(axis, angle) or euler(x, y, z)";
  if (wanted == Type::kEntity) problem.fix = "name a parameter of type entity";
  if (value.type == Type::kEntity) problem.fix = "to move towards an entity, write: to P track " + text;
  if (expr.kind == ExprKind::kTuple && partsOf(value.type) > partsOf(wanted)) {
    problem.fix = unlessDecimalComma(expr, problem.fix);
  }
  return fail(problem);
}

std::optional<Quantity> ExpressionChecker::time(const Expr& expr) {
  const std::optional<Typed> value = check(expr, Type::kTime);
  if (!value) return std::nullopt;
  return Quantity{value->parts[0], expr.span};
}

std::optional<Quantity> ExpressionChecker::count(const Expr& expr) {
  const std::optional<Typed> value = check(expr);
  if (!value) return std::nullopt;
  if (value->type != Type::kFloat) return fail({expr.span, "expected a count, but this is " + describe(value->type)});
  if (model_.terms.atPlay(value->parts[0])) {
    return fail({expr.span, "a count must be known at compile time, but this is given at each play",
                 "use a constant, or the times option of play"});
  }
  model_.terms.need(value->parts[0], Use::kTimed);
  return Quantity{value->parts[0], expr.span};
}

std::optional<Quantity> ExpressionChecker::percentage(const Expr& expr, const Quantity& whole) {
  if (expr.kind != ExprKind::kNumber || expr.unit != Unit::kPercent) {
    return fail(
        {expr.span, "with 'over', each key is at a percentage of the length", "write 0% to 100%, or leave out 'over'"});
  }
  const double share = readNumber(expr.text).value_or(HUGE_VAL) / 100;
  if (share > 1) return fail({expr.span, "a key cannot come after 100%"});
  const Term factor = model_.terms.constant(Number{static_cast<float>(share), share});
  return Quantity{model_.terms.apply(Arithmetic::kTime, Operator::kMultiply, {whole.term, factor}), expr.span};
}

bool ExpressionChecker::isStart(const Expr& expr) {
  const Expr& inner = withoutParentheses(expr);
  return inner.kind == ExprKind::kName && inner.text == "start" && !names_.find(inner.name()).isDeclared;
}

void ExpressionChecker::warnOfDegrees(const Typed& value, const Expr& expr) {
  if (!value.isBareNumber) return;
  const float radians = model_.terms.number(value.parts[0]).value;
  // Whole numbers are suspect as soon as they pass one turn; others may well be a few turns written out in radians.
  if (std::abs(radians) < (radians == std::round(radians) ? 7.0F : 20.0F)) return;
  const std::string text = isLiteral(expr) ? std::string(textOf(expr)) : numberText(radians);
  Problem problem{expr.span, "this angle is in radians, but looks like degrees",
                  "write " + text + "deg, or " + text + "rad if that is meant"};
  if (isLiteral(expr)) problem.replacement = text + "deg";
  reporter_.warning(problem);
}

void ExpressionChecker::warnOfBytes(const Typed& color, const Expr& expr) {
  // Parts somewhat above 1 are usual for colours that glow.
  constexpr float kBrightest = 32;
  const auto isByte = [&](Term part) {
    const float level = part.isFormula ? 0 : model_.terms.number(part).value;
    return level > kBrightest && level <= 255 && level == std::round(level);
  };
  if (expr.kind == ExprKind::kTuple && std::any_of(color.parts.begin(), color.parts.end(), isByte) &&
      std::all_of(expr.operands.begin(), expr.operands.end(), isLiteral)) {
    reporter_.warning({expr.span, "a colour's parts go from 0 to 1, but these look like 0 to 255",
                       "write it as #rrggbb, or divide the parts by 255"});
  }
}

std::optional<Point> ExpressionChecker::point(const Expr& expr, Type wanted, bool isAngle, std::optional<Point>* turn) {
  const Expr& inner = withoutParentheses(expr);
  const bool isChain = inner.kind == ExprKind::kSum || inner.kind == ExprKind::kProduct;
  if (!isStart(inner) && !(isChain && isStart(inner.operands[0]) && inner.operands[1].joiner != '/')) {
    const std::optional<Typed> value = check(expr, wanted);
    if (!value) return std::nullopt;
    if (isAngle) warnOfDegrees(*value, expr);
    if (wanted == Type::kColor) warnOfBytes(*value, expr);
    if (turn != nullptr && value->hasTurn()) *turn = Point{Point::Form::kPlain, value->turn};
    return Point{Point::Form::kPlain, value->parts};
  }

  if (wanted == Type::kQuat && inner.kind == ExprKind::kSum) {
    return fail({inner.span, "a quat cannot be added to", "to turn on from start, write start * E"});
  }
  // The rest of the chain is applied to what leaves a value as it is, which gives E.
  const bool multiplies = inner.kind == ExprKind::kProduct || wanted == Type::kQuat;
  std::optional<Typed> rest = Typed{wanted};
  if (multiplies) rest->parts.fill(model_.terms.constant(1));
  if (wanted == Type::kQuat) rest->parts = Geometry(model_.terms).identity();
  if (isChain) rest = chain(rest, inner);
  if (rest) rest = convert(*rest, wanted, inner);
  if (!rest) return std::nullopt;
  if (isAngle && !multiplies && isChain && inner.operands.size() == 2 && isLiteral(inner.operands[1])) {
    warnOfDegrees(check(inner.operands[1]).value_or(Typed{}), inner.operands[1]);
  }
  return Point{multiplies ? Point::Form::kStartTimes : Point::Form::kStartPlus, rest->parts};
}

}  // namespace tween::check
