// `with spring(...)`: from its arguments to a damping ratio and a length.
#include <numbers>

#include "check/expression.hpp"
#include "check/geometry.hpp"

namespace tween::check {
namespace {

using format::Operator;
using syntax::Expr;

enum SpringParameter : std::uint8_t { kPeriod, kBounce, kStiffness, kDamping, kMass, kSpringParameters };
constexpr std::array<std::string_view, kSpringParameters> kSpringNames{"period", "bounce", "stiffness", "damping",
                                                                       "mass"};
constexpr const char* kSpringForms =
    "write spring(0.5s, 0.3) for a period and a bounce, or spring(stiffness: 170, damping: 26)";

Signature springSignature() {
  Signature signature{"spring"};
  for (const std::string_view name : kSpringNames) {
    signature.places.emplace(name, static_cast<std::uint32_t>(signature.parameters.size()));
    signature.parameters.push_back({name});
  }
  return signature;
}

}  // namespace

Term ExpressionChecker::secondsOf(Term time) {
  const Term second = model_.terms.constant(Number{0, Time::kFlicksPerSecond});
  return model_.terms.apply(Arithmetic::kRatio, Operator::kDivide, {time, second});
}

std::optional<Quantity> ExpressionChecker::spring(const Expr& call, Spring& spring) {
  if (call.kind != syntax::ExprKind::kCall || call.text != "spring")
    return fail({call.span, "'with' takes a spring", kSpringForms});
  const std::size_t errors = reporter_.errorCount();
  std::array<const Expr*, kSpringParameters> given{};
  for (const auto& [place, expr] : matchArguments(call, springSignature())) given[place] = expr;
  if (reporter_.errorCount() != errors) return std::nullopt;
  const bool hasPeriod = given[kPeriod] != nullptr;
  if (hasPeriod ? given[kStiffness] || given[kDamping] || given[kMass]
                : !given[kStiffness] || !given[kDamping] || given[kBounce])
    return fail({call.span, "a spring has a period and perhaps a bounce, or a stiffness, a damping and perhaps a mass",
                 kSpringForms});

  Terms& terms = model_.terms;
  Geometry math(terms);
  const Term one = terms.constant(1);
  std::array<Term, kSpringParameters> numbers{Term{}, Term{}, one, one, one};
  std::vector<Quantity> conditions;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i] == nullptr) continue;
    const std::optional<Typed> value = check(*given[i], i == kPeriod ? Type::kTime : Type::kFloat);
    if (!value) return std::nullopt;
    numbers[i] = value->parts[0];
    const Term condition = i == kBounce ? math.subtract(one, terms.apply(Operator::kAbs, numbers[i])) : numbers[i];
    if (!condition.isFormula && terms.number(condition).exact <= 0) {
      return fail({given[i]->span, "a spring's " + std::string(kSpringNames[i]) +
                                       (i == kBounce ? " must be above -1 and below 1" : " must be above 0")});
    }
    terms.need(condition, Use::kTimed);
    conditions.push_back({condition, given[i]->span});
  }

  // The time in which it would swing through one radian, if it were not damped, is `unit` times `scale`.
  Term unit = numbers[kPeriod];
  Term scale;
  if (hasPeriod) {
    scale = terms.constant(Number{0.5F * std::numbers::inv_pi_v<float>, 0.5 * std::numbers::inv_pi});
    const Term under = math.subtract(one, terms.apply(Operator::kMax, numbers[kBounce], Term{}));
    spring.damping = math.divide(under, math.add(one, terms.apply(Operator::kMin, numbers[kBounce], Term{})));
  } else {
    unit = terms.constant(Number{0, Time::kFlicksPerSecond});
    scale = terms.apply(Operator::kSqrt, math.divide(numbers[kMass], numbers[kStiffness]));
    const Term critical =
        math.scale(terms.apply(Operator::kSqrt, math.multiply(numbers[kStiffness], numbers[kMass])), 2);
    spring.damping = math.divide(numbers[kDamping], critical);
  }
  const Term over = terms.apply(Operator::kMax, spring.damping, one);
  const Term creep = math.add(over, terms.apply(Operator::kSqrt, math.subtract(math.multiply(over, over), one)));
  const Term decay = math.divide(creep, terms.apply(Operator::kMin, spring.damping, one));
  scale = math.multiply(math.scale(scale, 10), decay);
  const Term length = terms.apply(Arithmetic::kTime, Operator::kMultiply, {unit, scale});
  if (!finite(Typed{Type::kTime, {length}}, call)) return std::nullopt;
  conditions.push_back({length, call.span});
  spring.conditions = model_.arena.list(conditions);
  return Quantity{length, call.span};
}

}  // namespace tween::check
