#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "check/builtins.hpp"
#include "check/model.hpp"
#include "syntax/ast.hpp"

namespace tween::check {

/// The constants, eases and parameters that an expression can name.
class ValueNames {
 public:
  struct Found {
    bool isDeclared = false;
    std::optional<Typed> value;  ///< Empty if it is declared but has had an error.
  };

  virtual ~ValueNames() = default;
  virtual Found find(const syntax::Name& name) = 0;
  /// To suggest from.
  [[nodiscard]] virtual std::vector<std::string_view> all() const = 0;
  /// An import failed, so a name that is not found may be no mistake.
  [[nodiscard]] virtual bool isIncomplete() const { return false; }
  /// Only a timeline's body has a place and a seed.
  [[nodiscard]] virtual bool isInTimeline() const { return false; }
};

/// Gives expressions their types and terms. Whatever returns nothing has reported why, or follows from an earlier
/// error.
class ExpressionChecker {
 public:
  using Expr = syntax::Expr;

  ExpressionChecker(Model& model, const syntax::Sources& sources, syntax::Reporter& reporter, ValueNames& names)
      : model_(model), sources_(sources), reporter_(reporter), names_(names) {}

  std::optional<Typed> check(const Expr& expr);
  /// And converts it: one number fills all parts, three make an opaque colour, four a quat.
  std::optional<Typed> check(const Expr& expr, Type wanted);
  std::optional<Typed> convert(const Typed& value, Type wanted, const Expr& expr);
  std::optional<Quantity> time(const Expr& expr);
  /// A number that is known at compile time.
  std::optional<Quantity> count(const Expr& expr);
  /// Of a key: that part of a length.
  std::optional<Quantity> percentage(const Expr& expr, const Quantity& whole);
  /// A value that may be one of the forms of `start`. `turn` gets its Typed::turn, if it has one.
  std::optional<Point> point(const Expr& expr, Type wanted, bool isAngle, std::optional<Point>* turn = nullptr);
  /// Of `with`. Fills in all of the spring but its velocity, and gives its length.
  std::optional<Quantity> spring(const Expr& call, Spring& spring);
  /// A time as a number of seconds.
  Term secondsOf(Term time);

  /// Whether the expression is just the name of an ease.
  bool namesEase(const Expr& expr);

  /// Matches the operands of a call to parameters, by position and by name.
  std::vector<std::pair<std::uint32_t, const Expr*>> matchArguments(const Expr& call, const Signature& signature);

 private:
  std::nullopt_t fail(syntax::Problem problem);
  [[nodiscard]] std::string_view textOf(const Expr& expr) const { return sources_.text(expr.span); }
  /// The fix for a list that has too many items.
  [[nodiscard]] std::string unlessDecimalComma(const Expr& list, std::string fix = {}) const;

  std::optional<Typed> evaluate(const Expr& expr);
  std::optional<Typed> number(const Expr& expr);
  std::optional<Typed> color(const Expr& expr);
  std::optional<Typed> name(const Expr& expr);
  std::optional<Typed> member(const Expr& expr);
  std::optional<Typed> sign(const Expr& expr);
  std::optional<Typed> tuple(const Expr& expr);
  /// Applies the operands of a sum or product, from the second on, to `first`.
  std::optional<Typed> chain(std::optional<Typed> first, const Expr& expr);
  std::optional<Typed> combine(format::Operator op, Typed a, Typed b, const Expr& left, const Expr& right);
  std::optional<Typed> combineTimes(format::Operator op, const Typed& a, const Typed& b, const Expr& left,
                                    const Expr& right);
  std::optional<Typed> finite(std::optional<Typed> value, const Expr& expr);
  std::optional<Typed> tidied(std::optional<Typed> value, Terms::Mark mark);
  std::nullopt_t mismatch(const Typed& value, Type wanted, const Expr& expr);
  bool isStart(const Expr& expr);
  void warnOfDegrees(const Typed& value, const Expr& expr);
  void warnOfBytes(const Typed& color, const Expr& expr);

  // functions.cpp
  std::optional<Typed> call(const Expr& expr);
  bool checkArity(const Expr& call, const Function& function);
  std::optional<Typed> bound(const Expr& call);
  std::optional<Typed> numbers(const Expr& call, std::size_t place);
  std::optional<Typed> partByPart(const Expr& call, format::Operator op);
  std::optional<Typed> mix(const Expr& call);
  std::optional<Typed> random(const Expr& call);
  bool requireTimeline(const Expr& expr);
  std::optional<Typed> measure(const Expr& call);
  std::optional<Typed> rotation(const Expr& call);
  std::optional<Typed> unitQuat(const std::array<Term, 4>& parts, const Expr& expr);
  std::optional<Term> angle(const Expr& expr);
  bool isZero(std::span<const Term> parts);

  // eases.cpp
  std::optional<Typed> ease(const Expr& expr);
  std::optional<Typed> builtinEase(std::string_view name);
  std::nullopt_t unknownEase(std::string_view spelling, Span span);
  std::optional<Typed> easeCall(const Expr& call);
  std::optional<Typed> withNumbers(EaseForm form, const Expr& call);
  std::optional<Typed> crossFade(const std::optional<Typed>& a, const std::optional<Typed>& b, const Expr& call);
  std::optional<Typed> steps(const Expr& call);
  std::optional<Typed> stops(const Expr& call);
  std::optional<Number> constantNumber(const Expr& expr, std::string_view function);
  Typed addEase(EaseForm form);

  Model& model_;
  const syntax::Sources& sources_;
  syntax::Reporter& reporter_;
  ValueNames& names_;
};

/// "a vec2", "an ease".
std::string describe(Type type);

}  // namespace tween::check
