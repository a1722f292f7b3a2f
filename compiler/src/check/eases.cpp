// Eases in expressions.

#include <algorithm>

#include "check/expression.hpp"
#include "tween/diagnose.hpp"

namespace tween::check {
namespace {

using format::CurveKind;
using format::Direction;
using syntax::Expr;
using syntax::ExprKind;
using syntax::Problem;
using syntax::quote;

constexpr float kDefaultPeriod = 0.3F;

std::uint32_t directionAfter(std::string_view family, std::string_view name) {
  return syntax::findWord<std::uint32_t>(kDirections, name.substr(family.size())).value_or(0);
}

struct Stop {
  std::optional<double> input;
  float output = 0;
};

/// As CSS does: the ends default to 0 and 1, an input is never below the one before it, and those that are missing are
/// spread evenly between their neighbours.
std::vector<double> placeStops(std::span<const Stop> stops) {
  std::vector<double> inputs(stops.size(), stops[0].input.value_or(0));
  std::size_t placed = 0;
  for (std::size_t i = 1; i < stops.size(); ++i) {
    if (!stops[i].input && i + 1 < stops.size()) continue;
    inputs[i] = std::max(inputs[placed], stops[i].input.value_or(1));
    for (std::size_t between = placed + 1; between < i; ++between) {
      const double share = static_cast<double>(between - placed) / static_cast<double>(i - placed);
      inputs[between] = inputs[placed] + (inputs[i] - inputs[placed]) * share;
    }
    placed = i;
  }
  return inputs;
}

}  // namespace

Typed ExpressionChecker::addEase(EaseForm form) {
  form.isClosed =
      form.isClosed && std::none_of(form.numbers.begin(), form.numbers.end(), [](Term t) { return t.isFormula; });
  model_.eases.push_back(std::move(form));
  return {.type = Type::kEase, .index = static_cast<EaseId>(model_.eases.size() - 1)};
}

std::optional<Typed> ExpressionChecker::builtinEase(std::string_view name) {
  if (const auto code = syntax::findWord<EaseId>(kNamedEases, name)) return Typed{.type = Type::kEase, .index = *code};
  for (const CssEase& css : kCssEases) {
    if (css.name != name) continue;
    EaseForm form{CurveKind::kBezier};
    for (const float number : css.bezier) form.numbers.push_back(model_.terms.constant(number));
    return addEase(std::move(form));
  }
  return std::nullopt;
}

bool ExpressionChecker::namesEase(const Expr& expr) {
  if (expr.kind == ExprKind::kCall) return findFunction(kEaseFunctions, expr.text) != nullptr;
  if (expr.kind != ExprKind::kName) return false;
  const ValueNames::Found found = names_.find(expr.name());
  return found.isDeclared ? found.value && found.value->type == Type::kEase : builtinEase(expr.text).has_value();
}

std::optional<Typed> ExpressionChecker::ease(const Expr& expr) {
  if (namesEase(expr)) return check(expr);
  const bool isNamed = expr.kind == ExprKind::kName || expr.kind == ExprKind::kCall;
  if (isNamed && !names_.find(expr.name()).isDeclared && !builtinEase(expr.text))
    return unknownEase(expr.text, expr.name().span);
  // In an argument, power2.out has been read as an expression.
  if (!isNamed && translateEaseName(textOf(expr))) return unknownEase(textOf(expr), expr.span);
  return check(expr);
}

std::nullopt_t ExpressionChecker::unknownEase(std::string_view spelling, Span span) {
  if (names_.isIncomplete()) return std::nullopt;
  Problem problem{span, "there is no ease called " + quote(spelling)};
  if (reporter_.full()) return fail(problem);

  std::vector<std::string_view> candidates = builtinEaseNames();
  for (const Function& function : kEaseFunctions) {
    if (function.name == spelling) {
      return fail({span, quote(spelling) + " needs arguments",
                   "write " + std::string(spelling) + "(" + std::string(function.parameters) + ")"});
    }
    candidates.push_back(function.name);
  }
  const std::vector<std::string_view> declared = names_.all();
  candidates.insert(candidates.end(), declared.begin(), declared.end());

  const std::optional<std::string> ours = translateEaseName(spelling);
  return fail(suggesting(problem, ours ? std::optional<std::string_view>(*ours) : nearestName(spelling, candidates)));
}

std::optional<Typed> ExpressionChecker::withNumbers(EaseForm form, const Expr& call) {
  bool isValid = true;
  const std::size_t count = std::min(call.operands.size(), static_cast<std::size_t>(describe(form.kind).count));
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<Typed> value = check(call.operands[i], Type::kFloat);
    const Term term = value ? value->parts[0] : Term{};
    const char* rule =
        value && !term.isFormula ? brokenEaseRule(form.kind, form.a, i, model_.terms.number(term).value) : nullptr;
    if (rule != nullptr) fail({call.operands[i].span, "in " + quote(call.text) + ", " + rule});
    isValid = isValid && value && rule == nullptr;
    model_.terms.need(term, Use::kOnce);
    form.numbers.push_back(term);
  }
  if (!isValid) return std::nullopt;
  if (form.kind == CurveKind::kElastic && form.numbers.size() == 1)
    form.numbers.push_back(model_.terms.constant(kDefaultPeriod));
  return addEase(std::move(form));
}

std::optional<Typed> ExpressionChecker::easeCall(const Expr& call) {
  const std::string_view name = call.text;
  if (name == "steps") return steps(call);
  if (name == "linear") return stops(call);
  if (name == "crossFade") {
    const std::optional<Typed> first = check(call.operands[0], Type::kEase);
    return crossFade(first, check(call.operands[1], Type::kEase), call);
  }
  if (name == "bezier") return withNumbers({CurveKind::kBezier}, call);
  if (name == "spring") return withNumbers({CurveKind::kSpring}, call);
  if (name.starts_with("back")) return withNumbers({CurveKind::kBack, directionAfter("back", name)}, call);
  if (name.starts_with("elastic")) return withNumbers({CurveKind::kElastic, directionAfter("elastic", name)}, call);

  const Direction direction = name == "smoothStop" ? Direction::kOut : Direction::kIn;
  const std::optional<Typed> first = withNumbers({CurveKind::kPower, static_cast<std::uint32_t>(direction)}, call);
  if (!first || name != "smoothStep") return first;
  EaseForm stop = model_.eases[first->index];
  stop.a = static_cast<std::uint32_t>(Direction::kOut);
  return crossFade(first, addEase(std::move(stop)), call);
}

std::optional<Typed> ExpressionChecker::crossFade(const std::optional<Typed>& a, const std::optional<Typed>& b,
                                                  const Expr& call) {
  if (!a || !b) return std::nullopt;
  const EaseForm& first = model_.eases[a->index];
  const EaseForm& second = model_.eases[b->index];
  const std::uint32_t size = first.size + second.size + 1;
  if (size > format::kMaxCurveSize) {
    return fail({call.span, "this ease passes the limit of " + std::to_string(format::kMaxCurveSize) + " parts"});
  }
  return addEase({CurveKind::kCrossFade, a->index, b->index, {}, size, first.isClosed && second.isClosed});
}

std::optional<Number> ExpressionChecker::constantNumber(const Expr& expr, std::string_view function) {
  const std::optional<Typed> value = check(expr, Type::kFloat);
  if (!value) return std::nullopt;
  if (value->parts[0].isFormula) return fail({expr.span, "the arguments of " + quote(function) + " must be constants"});
  return model_.terms.number(value->parts[0]);
}

std::optional<Typed> ExpressionChecker::steps(const Expr& call) {
  const auto jump =
      syntax::findWord<std::uint32_t>(kJumps, call.operands.size() == 2 ? textOf(call.operands[1]) : kJumps[0]);
  if (jump) return withNumbers({CurveKind::kSteps, *jump}, call);
  return fail(syntax::suggesting({call.operands[1].span, "the second argument of 'steps' says where its jumps lie",
                                  "write jumpEnd, jumpStart, jumpBoth or jumpNone"},
                                 nearestName(textOf(call.operands[1]), kJumps)));
}

std::optional<Typed> ExpressionChecker::stops(const Expr& call) {
  std::vector<Stop> stops;
  for (const Expr& operand : call.operands) {
    const bool isPlaced = operand.kind == ExprKind::kStop;
    const std::optional<Number> output = constantNumber(isPlaced ? operand.operands[0] : operand, call.text);
    if (!output) return std::nullopt;
    if (!isPlaced) {
      stops.push_back({std::nullopt, output->value});
      continue;
    }
    for (std::size_t i = 1; i < operand.operands.size(); ++i) {
      Expr percentage = operand.operands[i];
      if (percentage.unit != syntax::Unit::kPercent || i > 2) {
        return fail({percentage.span, "a stop of 'linear' is a number and up to two percentages"});
      }
      percentage.unit = syntax::Unit::kNone;
      const std::optional<Number> input = constantNumber(percentage, call.text);
      if (!input) return std::nullopt;
      stops.push_back({input->exact / 100, output->value});
    }
  }

  if (stops.front().output != 0 || stops.back().output != 1) {
    reporter_.warning({call.span,
                       "every ease goes from 0 to 1, so this one jumps at its " +
                           std::string(stops.back().output != 1 ? "end" : "beginning"),
                       "begin with 0 and end with 1; to go out and come back, use 'keys' or 'pingPong 1'"});
  }
  EaseForm form{CurveKind::kStops};
  const std::vector<double> inputs = placeStops(stops);
  for (std::size_t i = 0; i < stops.size(); ++i) {
    form.numbers.push_back(model_.terms.constant(static_cast<float>(inputs[i])));
    form.numbers.push_back(model_.terms.constant(stops[i].output));
  }
  return addEase(std::move(form));
}

}  // namespace tween::check
