#include "check/terms.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace tween::check {
namespace {

using format::Operator;

constexpr std::uint32_t kIndexMask = 0x7FFFFFFF;

std::optional<double> foldExactly(Operator op, double a, double b) {
  switch (op) {
    case Operator::kAdd: return a + b;
    case Operator::kSubtract: return a - b;
    case Operator::kMultiply: return a * b;
    case Operator::kDivide: return b == 0 ? std::numeric_limits<double>::infinity() : a / b;
    case Operator::kMin: return std::min(a, b);
    case Operator::kMax: return std::max(a, b);
    case Operator::kAbs: return std::abs(a);
    default: return std::nullopt;
  }
}

}  // namespace

Number fold(Arithmetic arithmetic, Operator op, const std::array<Number, 3>& inputs) {
  const std::optional<double> exact = foldExactly(op, inputs[0].exact, inputs[1].exact);
  if (exact && arithmetic == Arithmetic::kTime) return {0, std::round(*exact)};
  if (exact && arithmetic == Arithmetic::kRatio) return {static_cast<float>(*exact), *exact};
  const float value = fold(op, inputs[0].value, inputs[1].value, inputs[2].value);
  return {value, exact.value_or(value)};
}

bool isFinite(Number number) { return std::isfinite(number.value) && std::isfinite(number.exact); }

Term Terms::constant(Number number) {
  if (!isFinite(number)) {
    overflowed_ = true;
    return {};
  }
  constants_.push_back(number);
  return {static_cast<std::uint32_t>(constants_.size() - 1) & kIndexMask, 0};
}

Term Terms::add(const Formula& formula) {
  formulas_.push_back(formula);
  return {(formulaCount() - 1) & kIndexMask, 1};
}

Term Terms::parameter(bool atPlay) { return add({.isParameter = true, .atPlay = atPlay}); }

Term Terms::apply(Arithmetic arithmetic, Operator op, const std::array<Term, 3>& inputs) {
  const auto [a, b, c] = inputs;
  if (op == Operator::kDivide && !b.isFormula && number(b).exact == 0) overflowed_ = true;
  if (!a.isFormula && !b.isFormula && !c.isFormula)
    return constant(fold(arithmetic, op, {number(a), number(b), number(c)}));
  return add({.atPlay = atPlay(a) || atPlay(b) || atPlay(c), .arithmetic = arithmetic, .op = op, .inputs = inputs});
}

void Terms::tidy(Mark mark, std::array<Term, 4>& result) {
  if (formulas_.size() != mark.formulas || constants_.size() <= mark.constants + result.size()) return;
  const auto isNew = [&](Term term) { return !term.isFormula && term.index >= mark.constants; };
  std::array<Number, 4> kept{};
  for (std::size_t i = 0; i < result.size(); ++i) kept[i] = isNew(result[i]) ? number(result[i]) : Number{};
  constants_.resize(mark.constants);
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = isNew(result[i]) ? constant(kept[i]) : result[i];
}

bool Terms::takeOverflow() { return std::exchange(overflowed_, false); }

}  // namespace tween::check
