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

}  // namespace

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

Term Terms::parameter(bool atPlay) {
  return add({Formula::Source::kParameter, atPlay, atPlay ? Use::kFreely : Use::kTimed});
}

Term Terms::given(Formula::Source source) { return add({source, true}); }

Term Terms::apply(Arithmetic arithmetic, Operator op, const std::array<Term, 3>& inputs) {
  const auto [a, b, c] = inputs;
  if (op == Operator::kDivide && !b.isFormula && number(b).exact == 0) overflowed_ = true;
  if (!a.isFormula && !b.isFormula && !c.isFormula)
    return constant(fold(arithmetic, op, {number(a), number(b), number(c)}));
  return add({.atPlay = atPlay(a) || atPlay(b) || atPlay(c),
              .use = arithmetic == Arithmetic::kValue ? Use::kFreely : Use::kTimed,
              .arithmetic = arithmetic,
              .op = op,
              .inputs = inputs});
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
