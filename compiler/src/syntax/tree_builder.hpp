#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "syntax/ast.hpp"
#include "syntax/source.hpp"
#include "syntax/syntax_error.hpp"

namespace tween::syntax {

/// Makes the tree from the grammar's actions, each of which gets the text that its rule matched. The grammar never
/// goes back over an action, so none has to be undone. Expressions wait on a stack until their owner takes them.
class TreeBuilder {
 public:
  using Text = std::string_view;

  TreeBuilder(const Sources& sources, std::uint32_t file, Arena& arena, Reporter& reporter);

  /// Without its arena.
  File takeFile() { return std::move(tree_); }
  Expr takeExpr() { return pop(); }

  // What the grammar asks.
  [[nodiscard]] bool inParentheses() const { return !parentheses_.empty(); }
  /// In `via a (1, 2)` the parenthesis begins the second point; elsewhere it would make a call.
  [[nodiscard]] bool mayCallAcrossSpace() const { return !inVia_ || inParentheses(); }

  // Errors. `fail` throws SyntaxError, and whoever catches that passes it to `recover` to learn where to go on.
  [[noreturn]] void fail(Text at, Text expected) const;
  const char* recoverStatement(const SyntaxError& error);
  const char* recoverDeclaration(const SyntaxError& error);
  void unclosedComment(Text text);
  void unclosedBody(Text text);

  // Tokens.
  void token(Text text) { lastToken_ = spanOf(text); }
  void comment(Text text);
  void open(Text text);
  void close(Text text);

  // Expressions.
  void number(Text text) { push(ExprKind::kNumber, text); }
  void unit(Text text);
  void color(Text text) { push(ExprKind::kColor, text); }
  void name(Text text) { push(ExprKind::kName, text); }
  void member(Text text);
  void beginTuple(Text text);
  void beginCall(Text text);
  void endList(Text text);
  void beginNamed(Text text) { pushOwner(ExprKind::kNamed, text); }
  void beginSign(Text text);
  void endSign(Text text);
  void beginSum(Text /*text*/) { wrap(ExprKind::kSum); }
  void beginProduct(Text /*text*/) { wrap(ExprKind::kProduct); }
  void beginStop(Text /*text*/) { wrap(ExprKind::kStop); }
  void joiner(Text text) { joiners_.push_back(text[0]); }
  void join(Text text);
  /// Gives the innermost owner the expressions above it on the stack, as its operands.
  void endOwner(Text text);

  // Statements.
  void overlay(Text text) { statement_ = {.isOverlay = true, .span = spanOf(text)}; }
  void beginStatement(Text text);
  void beginClause(Text text);
  void endOperands(Text text);
  void endClause(Text text);
  void endStatement(Text text);
  void openKeys(Text text) { statement_.braces = spanOf(text); }
  void closeKeys(Text text) { statement_.braces.end = spanOf(text).end; }
  void beginKey(Text text);
  void beginKeyVia(Text /*text*/) { inVia_ = true; }
  void endKeyVia(Text text);
  void endKey(Text text);

  // Declarations.
  void beginDeclaration(Text text);
  void externKind(Text text);
  void declarationName(Text text);
  void importPath(Text text);
  void declarationType(Text text) { declaration_.type = {text, spanOf(text)}; }
  void declarationValue(Text /*text*/) { declaration_.value = arena_.keep(pop()); }
  void memberName(Text text) { declaration_.members.push_back({{text, spanOf(text)}}); }
  void memberType(Text text) { declaration_.members.back().type = {text, spanOf(text)}; }
  void memberValue(Text /*text*/) { declaration_.members.back().value = arena_.keep(pop()); }
  void openBody(Text text) { declaration_.braces = spanOf(text); }
  void closeBody(Text text) { declaration_.braces.end = spanOf(text).end; }
  void endDeclaration(Text text);

 private:
  [[nodiscard]] Span spanOf(Text text) const;
  void push(ExprKind kind, Text text) { stack_.push_back({.kind = kind, .span = spanOf(text), .text = text}); }
  void pushOwner(ExprKind kind, Text text);
  Expr pop();
  /// Takes all but the lowest `kept` expressions off the stack.
  List<Expr> popAll(std::size_t kept = 0);
  /// Makes the top expression the first operand of a new owner.
  void wrap(ExprKind kind);
  void checkNesting(std::size_t more) const;
  const char* recover(const SyntaxError& error, bool inBody);

  const SourceFile& source_;
  std::uint32_t file_;
  Arena& arena_;
  Reporter& reporter_;

  File tree_;
  Declaration declaration_;
  Statement statement_;
  std::vector<Clause> clauses_;  // Of that statement.
  std::vector<Key> keys_;        // Likewise.
  std::vector<Expr> stack_;
  std::vector<std::size_t> owners_;  // The places on the stack of the expressions whose operands are being read.
  std::vector<char> joiners_;
  std::vector<Span> parentheses_;  // Those that are open.
  std::uint32_t signs_ = 0;        // Likewise.
  Span lastToken_;
  bool inVia_ = false;
};

}  // namespace tween::syntax
