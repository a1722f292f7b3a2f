// Calls in expressions: the value functions, and the arguments of timelines.

#include <algorithm>
#include <unordered_set>

#include "check/expression.hpp"
#include "check/geometry.hpp"
#include "tween/diagnose.hpp"

namespace tween::check {
namespace {

using format::Operator;
using syntax::Expr;
using syntax::ExprKind;
using syntax::Problem;
using syntax::quote;

std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace

std::optional<Typed> ExpressionChecker::call(const Expr& expr) {
  if (const Function* function = findFunction(kEaseFunctions, expr.text)) {
    return checkArity(expr, *function) ? easeCall(expr) : std::nullopt;
  }
  if (const Function* function = findFunction(kValueFunctions, expr.text)) {
    if (!checkArity(expr, *function)) return std::nullopt;
    const std::string_view name = expr.text;
    if (name == "quat" || name == "axisAngle" || name == "euler") return rotation(expr);
    if (name == "min" || name == "max" || name == "clamp" || name == "abs") return bound(expr);
    if (name == "length" || name == "normalize") return measure(expr);
    if (name == "mix") return mix(expr);
    if (name == "random") return random(expr);
    // The others are the VM's operations, and have their names.
    const auto op =
        std::ranges::find(format::kOperators, name, &format::Description::name) - format::kOperators.begin();
    return partByPart(expr, static_cast<Operator>(op));
  }
  if (names_.find(expr.name()).isDeclared || builtinEase(expr.text)) {
    return fail({expr.span, quote(expr.text) + " takes no arguments"});
  }
  Problem problem{expr.name().span, "there is no function called " + quote(expr.text)};
  if (expr.text.starts_with("vec") || expr.text.starts_with("rgb") || expr.text == "color") {
    problem.fix = "write the parts in plain parentheses: (1, 0.5, 0)";
  }
  std::vector<std::string_view> candidates;
  candidates.reserve(kValueFunctions.size() + kEaseFunctions.size());
  for (const Function& function : kValueFunctions) candidates.push_back(function.name);
  for (const Function& function : kEaseFunctions) candidates.push_back(function.name);
  return fail(suggesting(problem, nearestName(expr.text, candidates)));
}

bool ExpressionChecker::checkArity(const Expr& call, const Function& function) {
  const std::size_t given = call.operands.size();
  if (given >= function.fewest && given <= function.most) return true;
  std::string takes = function.fewest == function.most ? "" : (given < function.fewest ? "at least " : "at most ");
  takes += counted(given < function.fewest ? function.fewest : function.most, "argument");
  const std::string fix = "write " + std::string(function.name) + "(" + std::string(function.parameters) + ")";
  fail({call.span, quote(function.name) + " takes " + takes + ", not " + std::to_string(given),
        given > function.most ? unlessDecimalComma(call, fix) : fix});
  return false;
}

std::optional<Typed> ExpressionChecker::bound(const Expr& call) {
  const Expr& first = call.operands[0];
  std::optional<Typed> result = check(first);
  if (result && (partsOf(result->type) == 0 || result->type == Type::kQuat)) {
    return fail({first.span, quote(call.text) + " cannot take " + describe(result->type)});
  }
  if (result && call.text == "abs") {
    const Arithmetic arithmetic = result->type == Type::kTime ? Arithmetic::kTime : Arithmetic::kValue;
    for (Term& part : std::span(result->parts).first(partsOf(result->type))) {
      part = model_.terms.apply(arithmetic, Operator::kAbs, {part});
    }
  }
  for (std::size_t i = 1; i < call.operands.size(); ++i) {
    const Operator op = call.text == "max" || (call.text == "clamp" && i == 1) ? Operator::kMax : Operator::kMin;
    const std::optional<Typed> next = check(call.operands[i]);
    result = result && next ? combine(op, *result, *next, first, call.operands[i]) : std::nullopt;
  }
  return result;
}

std::optional<Typed> ExpressionChecker::numbers(const Expr& call, std::size_t place) {
  const Expr& operand = call.operands[place];
  const std::optional<Typed> value = check(operand);
  if (!value || value->type < Type::kQuat) return value;
  return fail({operand.span, quote(call.text) + " cannot take " + describe(value->type),
               value->type == Type::kTime ? "for its seconds, divide it by 1s" : ""});
}

std::optional<Typed> ExpressionChecker::partByPart(const Expr& call, Operator op) {
  const std::optional<Typed> first = numbers(call, 0);
  if (call.operands.size() == 2) {
    const std::optional<Typed> second = numbers(call, 1);
    return first && second ? combine(op, *first, *second, call.operands[0], call.operands[1]) : std::nullopt;
  }
  if (!first) return std::nullopt;
  if (op == Operator::kSin || op == Operator::kCos) warnOfDegrees(*first, call.operands[0]);
  Typed result{first->type};
  for (std::size_t i = 0; i < partsOf(result.type); ++i) result.parts[i] = model_.terms.apply(op, first->parts[i]);
  return result;
}

/// a * (1 - weight) + b * weight, which is exact at both ends.
std::optional<Typed> ExpressionChecker::mix(const Expr& call) {
  const Expr& first = call.operands[0];
  const Expr& last = call.operands[2];
  std::optional<Typed> a = check(first);
  std::optional<Typed> b = check(call.operands[1]);
  const std::optional<Typed> weight = numbers(call, 2);
  if (!a || !b || !weight) return std::nullopt;
  if (a->type == Type::kQuat || partsOf(a->type) == 0)
    return fail({first.span, "'mix' cannot take " + describe(a->type)});
  const std::optional<Typed> rest =
      combine(Operator::kSubtract, {.parts = {model_.terms.constant(1)}}, *weight, last, last);
  a = rest ? combine(Operator::kMultiply, *a, *rest, first, last) : std::nullopt;
  b = a ? combine(Operator::kMultiply, *b, *weight, call.operands[1], last) : std::nullopt;
  return a && b ? combine(Operator::kAdd, *a, *b, first, call.operands[1]) : std::nullopt;
}

bool ExpressionChecker::requireTimeline(const Expr& expr) {
  if (names_.isInTimeline()) return true;
  fail({expr.name().span, quote(expr.text) + " is known only when a timeline is played",
        "use it in the body of a timeline"});
  return false;
}

/// low + (high - low) * draw, with a draw for each part.
std::optional<Typed> ExpressionChecker::random(const Expr& call) {
  const Expr& first = call.operands[0];
  const Expr& second = call.operands[1];
  const std::optional<Typed> low = check(first);
  const std::optional<Typed> high = check(second);
  if (!low || !high || !requireTimeline(call)) return std::nullopt;
  if (low->type == Type::kQuat || partsOf(low->type) == 0)
    return fail({first.span, "'random' cannot take " + describe(low->type),
                 low->type == Type::kQuat ? "draw its angles: euler(0, random(0, 1turn), 0)" : ""});
  std::optional<Typed> range = combine(Operator::kSubtract, *high, *low, second, first);
  if (!range) return std::nullopt;
  Typed draws{range->type == Type::kTime ? Type::kFloat : range->type};
  for (Term& part : std::span(draws.parts).first(partsOf(draws.type)))
    part = model_.terms.given(Formula::Source::kDraw);
  range = combine(Operator::kMultiply, *range, draws, call, call);
  return range ? combine(Operator::kAdd, *low, *range, first, second) : std::nullopt;
}

std::optional<Typed> ExpressionChecker::measure(const Expr& call) {
  const std::optional<Typed> vector = numbers(call, 0);
  if (!vector) return std::nullopt;
  Geometry geometry(model_.terms);
  const Term length = geometry.length(std::span(vector->parts).first(partsOf(vector->type)));
  if (call.text == "length") return Typed{.parts = {length}};
  const Term divisor = geometry.nonZero(length);
  Typed unit{vector->type};
  for (std::size_t i = 0; i < partsOf(unit.type); ++i) unit.parts[i] = geometry.divide(vector->parts[i], divisor);
  return unit;
}

bool ExpressionChecker::isZero(std::span<const Term> parts) {
  if (std::any_of(parts.begin(), parts.end(), [](Term part) { return part.isFormula; })) return false;
  return std::all_of(parts.begin(), parts.end(), [&](Term part) {
    const float value = model_.terms.number(part).value;
    return value * value == 0;
  });
}

std::optional<Typed> ExpressionChecker::unitQuat(const std::array<Term, 4>& parts, const Expr& expr) {
  if (isZero(parts)) {
    return fail({expr.span, "a quat of zero length is not a rotation", "for no rotation, write quat(0, 0, 0, 1)"});
  }
  return Typed{Type::kQuat, Geometry(model_.terms).normalise(parts)};
}

std::optional<Term> ExpressionChecker::angle(const Expr& expr) {
  const std::optional<Typed> value = check(expr, Type::kFloat);
  if (!value) return std::nullopt;
  warnOfDegrees(*value, expr);
  return value->parts[0];
}

std::optional<Typed> ExpressionChecker::rotation(const Expr& call) {
  Geometry geometry(model_.terms);
  if (call.text == "quat") {
    const std::optional<Typed> parts = tuple(call);
    return parts ? unitQuat(parts->parts, call) : std::nullopt;
  }
  if (call.text == "axisAngle") {
    const std::optional<Typed> axis = check(call.operands[0], Type::kVec3);
    const std::optional<Term> by = angle(call.operands[1]);
    if (!axis || !by) return std::nullopt;
    if (isZero(std::span(axis->parts).first(3))) {
      return fail({call.operands[0].span, "an axis cannot have zero length", "for the Y axis, write (0, 1, 0)"});
    }
    const Term half = geometry.scale(*by, 0.5F);
    return Typed{.type = Type::kQuat,
                 .parts = geometry.turn(axis->parts, half),
                 .turn = {axis->parts[0], axis->parts[1], axis->parts[2], half}};
  }

  std::optional<Typed> result = Typed{Type::kQuat};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::optional<Term> by = angle(call.operands[axis]);
    if (!by || !result) {
      result.reset();
      continue;
    }
    std::array<Term, 4> direction{};
    direction[axis] = model_.terms.constant(1);
    const std::array<Term, 4> turn = geometry.turn(direction, geometry.scale(*by, 0.5F));
    // The axes are fixed, so each later turn goes on the left.
    result->parts = axis == 0 ? turn : geometry.product(turn, result->parts);
  }
  return result;
}

std::vector<std::pair<std::uint32_t, const Expr*>> ExpressionChecker::matchArguments(const Expr& call,
                                                                                     const Signature& signature) {
  std::vector<std::pair<std::uint32_t, const Expr*>> matches;
  std::unordered_set<std::uint32_t> given;
  bool named = false;
  for (std::uint32_t position = 0; position < call.operands.size(); ++position) {
    const Expr& argument = call.operands[position];
    if (argument.kind != ExprKind::kNamed) {
      if (named) {
        fail({argument.span, "an argument by position cannot follow one by name", "give this one its name too"});
      } else if (position >= signature.parameters.size()) {
        fail({argument.span,
              "too many arguments: " + quote(signature.name) + " has " +
                  counted(signature.parameters.size(), "parameter"),
              unlessDecimalComma(call)});
        break;
      } else {
        given.insert(position);
        matches.emplace_back(position, &argument);
      }
      continue;
    }

    named = true;
    const auto place = signature.places.find(argument.text);
    if (place == signature.places.end()) {
      std::vector<std::string_view> candidates;
      for (std::size_t i = 0; i < signature.parameters.size() && !reporter_.full(); ++i)
        candidates.push_back(signature.parameters[i].name);
      fail(syntax::suggesting(
          {argument.name().span, quote(signature.name) + " has no parameter called " + quote(argument.text)},
          nearestName(argument.text, candidates)));
    } else if (!given.insert(place->second).second) {
      fail({argument.name().span, "the argument " + quote(argument.text) + " is given twice"});
    } else {
      matches.emplace_back(place->second, argument.operands.data());
    }
  }
  return matches;
}

}  // namespace tween::check
