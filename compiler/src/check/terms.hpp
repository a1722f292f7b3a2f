#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "api/access.hpp"

namespace tween::check {

/// A number that is known at compile time. Values are folded in floats, to have the bits that the VM would give them.
/// Times and counts need more digits than that, so the same sum is also done in doubles.
struct Number {
  float value = 0;
  double exact = 0;  ///< Of a time: whole flicks.
};

/// One number of a checked expression: a constant, or a formula over a timeline's parameters.
struct Term {
  std::uint32_t index : 31 = 0;  ///< By default the constant 0.
  std::uint32_t isFormula : 1 = 0;
};

enum class Arithmetic : std::uint8_t {
  kValue,  ///< As the VM does it.
  kTime,   ///< In doubles, and rounded to a whole flick.
  kRatio,  ///< In doubles, from two times to a value.
};

struct Formula {
  bool isParameter = false;  ///< A part of one. The rest of this is then not used.
  bool atPlay = false;       ///< It depends on an argument that each `play` can give.
  Arithmetic arithmetic = Arithmetic::kValue;
  format::Operator op = format::Operator::kAdd;
  std::array<Term, 3> inputs{};
};

/// As detail::evaluate, with a short cut for the operations that IEEE 754 leaves no choice in.
inline float fold(format::Operator op, float a, float b, float c) {
  switch (op) {
    case format::Operator::kAdd: return a + b;
    case format::Operator::kSubtract: return a - b;
    case format::Operator::kMultiply: return a * b;
    default: return detail::evaluate(op, a, b, c);
  }
}
Number fold(Arithmetic arithmetic, format::Operator op, const std::array<Number, 3>& inputs);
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
  Term apply(format::Operator op, Term a, Term b = {}, Term c = {}) { return apply(Arithmetic::kValue, op, {a, b, c}); }
  Term apply(Arithmetic arithmetic, format::Operator op, const std::array<Term, 3>& inputs);

  [[nodiscard]] Number number(Term constant) const { return constants_[constant.index]; }
  [[nodiscard]] const Formula& formula(std::uint32_t index) const { return formulas_[index]; }
  [[nodiscard]] std::uint32_t formulaCount() const { return static_cast<std::uint32_t>(formulas_.size()); }
  [[nodiscard]] bool atPlay(Term term) const { return term.isFormula && formulas_[term.index].atPlay; }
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
