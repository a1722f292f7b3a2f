#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "check/declarations.hpp"

namespace tween::check {

/// The names, types and defaults of a timeline's parameters, which its runs need before its body is checked.
Signature checkSignature(const syntax::Declaration& declaration, const Context& context, Declarations& declarations);

/// Checks the body of one timeline, and fills in the rest of it.
class TimelineChecker final : public ValueNames {
 public:
  TimelineChecker(const Context& context, Declarations& declarations, NameTable& timelineNames, Timeline& timeline);

  void check(const syntax::Declaration& declaration);

  Found find(const syntax::Name& name) override;
  [[nodiscard]] std::vector<std::string_view> all() const override;
  [[nodiscard]] bool isIncomplete() const override { return declarations_.isIncomplete(); }
  [[nodiscard]] bool isInTimeline() const override { return true; }

 private:
  using Expr = syntax::Expr;
  using ClauseKind = syntax::ClauseKind;

  /// Passes a result on, and notes if there is none: the statement is then left out.
  template <class T>
  T need(const std::optional<T>& result) {
    failed_ = failed_ || !result;
    return result.value_or(T{});
  }
  template <class T>
  const T* keep(const T& item) {
    return context_.model.arena.keep(item);
  }
  void fail(syntax::Problem problem);
  [[nodiscard]] const syntax::Clause* clause(ClauseKind kind) const { return clauses_[static_cast<std::size_t>(kind)]; }

  void declareParameters();
  void checkStatement(const syntax::Statement& statement);
  void collectClauses(const syntax::Statement& statement);
  bool isFirstOfItsKind(const syntax::Statement& statement);
  void checkSetting(const syntax::Statement& statement);
  void checkOverlay();
  void checkChannel(const syntax::Statement& statement);
  void checkEnding(const syntax::Statement& statement);
  std::uint32_t entity(const Expr& expr);
  Emit emit(const Expr& call);
  Run run(const syntax::Statement& statement);
  Step step(const syntax::Statement& statement);
  Label label(const syntax::Name& name);

  // motions.cpp
  Motion motion(const syntax::Statement& statement);
  Point point(const Expr& expr, const Property& property, std::optional<Point>* turn = nullptr);
  Stretch tween(const syntax::Statement& statement, const Property& property, std::optional<Point>& turn);
  /// Gives the stretch its length.
  Spring spring(Stretch& stretch, const Property& property);
  std::vector<Stretch> keys(const syntax::Statement& statement, const Property& property);
  Stretch key(const syntax::Key& key, const Property& property, const std::optional<Quantity>& length);
  std::uint32_t facing(const Property& property);
  void addRoute(Stretch& stretch, Route route, std::span<const Expr> points, const Property& property);
  Tracker tracker(const syntax::Statement& statement, const Property& property);
  void checkColorSpace(Motion& motion, const Property& property);

  Context context_;
  Declarations& declarations_;
  NameTable& timelineNames_;
  Timeline& timeline_;
  ExpressionChecker expressions_;
  std::array<const syntax::Clause*, syntax::kClauseWords.size()> clauses_{};  // Of the statement in hand.
  std::uint32_t line_ = 0;                                                    // Likewise.
  bool failed_ = false;                                                       // Likewise.
  std::array<const syntax::Statement*, syntax::kStatementWords.size()> firsts_{};
  const syntax::Statement* ending_ = nullptr;
  std::unordered_map<std::string_view, Span> labels_;
};

}  // namespace tween::check
