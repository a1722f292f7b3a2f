#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "api/access.hpp"
#include "timeline/timing.hpp"

namespace tween::check {

using detail::fold;
using format::Arithmetic;
using format::Number;

/// One number of a checked expression: a constant, or a formula over a timeline's parameters.
struct Term {
  std::uint32_t index : 31 = 0;  ///< By default the constant 0.
  std::uint32_t isFormula : 1 = 0;
};

/// What a formula is needed for. Each asks more than the one before.
enum class Use : std::uint8_t {
  kFreely,
  kOnce,   ///< It must be known when a play begins, so its draws are the same in every cycle.
  kTimed,  ///< A time, a count or a spring depends on it, so it is worked out as a Number too.
};

struct Formula {
  enum class Source : std::uint8_t { kOperation, kParameter, kIndex, kCount, kDraw };
  Source source = Source::kOperation;  ///< The last three members are those of an operation.
  bool atPlay = false;                 ///< It depends on something other than the time parameters that a play gives.
  Use use = Use::kFreely;
  Arithmetic arithmetic = Arithmetic::kValue;
  format::Operator op = format::Operator::kAdd;
  std::array<Term, 3> inputs{};
};

bool isFinite(Number number);

/// All the terms of a compilation. A formula comes after its inputs, and those of one timeline lie together.
class Terms {
 public:
  using Value = Term;
  struct Mark {
    std::size_t constants = 0;
    std::size_t formulas = 0;
  };

  Terms() : constants_{Number{}} {}

  Term constant(float value) { return constant(Number{value, value}); }
  Term constant(Number number);
  Term parameter(bool atPlay);
  /// `index`, `count`, or a new random number from 0 to 1.
  Term given(Formula::Source source);
  Term apply(format::Operator op, Term a, Term b = {}, Term c = {}) { return apply(Arithmetic::kValue, op, {a, b, c}); }
  Term apply(Arithmetic arithmetic, format::Operator op, const std::array<Term, 3>& inputs);

  [[nodiscard]] Number number(Term constant) const { return constants_[constant.index]; }
  [[nodiscard]] const Formula& formula(std::uint32_t index) const { return formulas_[index]; }
  [[nodiscard]] std::uint32_t formulaCount() const { return static_cast<std::uint32_t>(formulas_.size()); }
  [[nodiscard]] bool atPlay(Term term) const { return term.isFormula && formulas_[term.index].atPlay; }
  /// Says what a term is needed for, at least.
  void need(Term term, Use use) {
    if (term.isFormula) formulas_[term.index].use = std::max(formulas_[term.index].use, use);
  }
  /// Forgets the constants made since the mark, all but those of `result`, so that a long sum does not keep every step.
  /// Nothing else may refer to them, unless it is a formula: then all are kept.
  void tidy(Mark mark, std::array<Term, 4>& result);
  [[nodiscard]] Mark mark() const { return {constants_.size(), formulas_.size()}; }
  /// Whether a constant that is not finite has been made since the last call.
  bool takeOverflow();

 private:
  Term add(const Formula& formula);

  std::vector<Number> constants_;
  std::vector<Formula> formulas_;
  bool overflowed_ = false;
};

}  // namespace tween::check
