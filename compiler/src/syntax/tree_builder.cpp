#include "syntax/tree_builder.hpp"

#include <span>
#include <utility>

#include "syntax/unicode.hpp"

namespace tween::syntax {

TreeBuilder::TreeBuilder(const Sources& sources, std::uint32_t file, Arena& arena, Reporter& reporter)
    : source_(sources[file]), file_(file), arena_(arena), reporter_(reporter), lastToken_{file} {}

Span TreeBuilder::spanOf(Text text) const {
  const auto begin = static_cast<std::uint32_t>(text.data() - source_.text.data());
  return {file_, begin, begin + static_cast<std::uint32_t>(text.size())};
}

void TreeBuilder::fail(Text at, Text expected) const {
  const Span open = inParentheses() ? parentheses_.back() : Span{};
  throw explainUnexpected({source_.text, spanOf(at), lastToken_, open}, expected);
}

const char* TreeBuilder::recover(const SyntaxError& error, bool inBody) {
  reporter_.error(error.problem);
  const bool inBraces = inBody ? statement_.braces.end == statement_.braces.begin + 1
                               : declaration_.braces.end == declaration_.braces.begin + 1;
  const std::size_t resume = reporter_.full()
                                 ? source_.text.size()
                                 : skipBroken(source_.text, error.offset, {parentheses_.size(), inBraces, inBody});
  statement_ = {};
  clauses_.clear();
  keys_.clear();
  stack_.clear();
  owners_.clear();
  joiners_.clear();
  parentheses_.clear();
  signs_ = 0;
  inVia_ = false;
  return source_.text.data() + resume;
}

const char* TreeBuilder::recoverStatement(const SyntaxError& error) {
  declaration_.hasGaps = true;
  return recover(error, true);
}

const char* TreeBuilder::recoverDeclaration(const SyntaxError& error) {
  const char* resume = recover(error, false);
  declaration_.broken = true;
  if (!declaration_.name.text.empty()) endDeclaration({});
  declaration_ = {};
  return resume;
}

void TreeBuilder::unclosedComment(Text text) {
  reporter_.error({spanOf(text.substr(0, 2)), "this comment is never closed", "end it with */"});
}

void TreeBuilder::unclosedBody(Text text) {
  reporter_.error({declaration_.braces, "this '{' is never closed", "end the timeline with }"});
  closeBody(text);
}

void TreeBuilder::comment(Text text) {
  // Looking for a `{` on a later line passes over comments that may be met again.
  const Span span = spanOf(text);
  if (tree_.comments.empty() || tree_.comments.back().end <= span.begin) tree_.comments.push_back(span);
}

void TreeBuilder::checkNesting(std::size_t more) const {
  if (parentheses_.size() + signs_ + more <= kMaxNesting) return;
  throw SyntaxError{{lastToken_, "this expression nests deeper than the limit of " + std::to_string(kMaxNesting)},
                    lastToken_.end};
}

void TreeBuilder::open(Text text) {
  parentheses_.push_back(spanOf(text));
  checkNesting(0);
}

void TreeBuilder::close(Text /*text*/) { parentheses_.pop_back(); }

Expr TreeBuilder::pop() {
  const Expr top = stack_.back();
  stack_.pop_back();
  return top;
}

List<Expr> TreeBuilder::popAll(std::size_t kept) {
  const List<Expr> all = arena_.list(std::span(stack_).subspan(kept));
  stack_.resize(kept);
  return all;
}

void TreeBuilder::pushOwner(ExprKind kind, Text text) {
  owners_.push_back(stack_.size());
  push(kind, text);
}

void TreeBuilder::wrap(ExprKind kind) {
  const Expr first = pop();
  owners_.push_back(stack_.size());
  stack_.push_back({.kind = kind, .span = first.span});
  stack_.push_back(first);
}

void TreeBuilder::endOwner(Text /*text*/) {
  Expr& owner = stack_[owners_.back()];
  owner.span.end = stack_.back().span.end;
  owner.operands = popAll(owners_.back() + 1);
  owners_.pop_back();
}

void TreeBuilder::join(Text /*text*/) {
  stack_.back().joiner = joiners_.back();
  joiners_.pop_back();
}

void TreeBuilder::unit(Text text) {
  const std::optional<Unit> unit = findWord<Unit>(kUnitWords, text);
  if (!unit) throw explainUnit(text, spanOf(text));
  stack_.back().unit = *unit;
  stack_.back().span.end = spanOf(text).end;
}

void TreeBuilder::member(Text text) {
  wrap(ExprKind::kMember);
  endOwner(text);
  stack_.back().text = text;
  stack_.back().span.end = spanOf(text).end;
  std::size_t depth = 0;
  for (const Expr* inner = &stack_.back(); inner->kind == ExprKind::kMember; inner = inner->operands.data()) ++depth;
  checkNesting(depth - 1);
}

void TreeBuilder::beginTuple(Text text) {
  pushOwner(ExprKind::kTuple, text);
  open(text);
}

void TreeBuilder::beginCall(Text text) {
  stack_.back().kind = ExprKind::kCall;
  owners_.push_back(stack_.size() - 1);
  open(text);
}

void TreeBuilder::endList(Text text) {
  endOwner(text);
  stack_.back().span.end = spanOf(text).end;
  close(text);
}

void TreeBuilder::beginSign(Text text) {
  pushOwner(ExprKind::kSign, text);
  ++signs_;
  checkNesting(0);
}

void TreeBuilder::endSign(Text text) {
  --signs_;
  endOwner(text);
}

void TreeBuilder::beginStatement(Text text) {
  statement_.kind = findWord<StatementKind>(kStatementWords, text).value_or(StatementKind::kTo);
  if (!statement_.isOverlay) statement_.span = spanOf(text);
}

void TreeBuilder::endOperands(Text /*text*/) { statement_.operands = popAll(); }

void TreeBuilder::beginClause(Text text) {
  clauses_.push_back({findWord<ClauseKind>(kClauseWords, text).value_or(ClauseKind::kFrom), spanOf(text)});
  inVia_ = clauses_.back().kind == ClauseKind::kVia;
}

void TreeBuilder::endClause(Text /*text*/) {
  clauses_.back().values = popAll();
  clauses_.back().span.end = lastToken_.end;
  inVia_ = false;
}

void TreeBuilder::endStatement(Text /*text*/) {
  statement_.span.end = lastToken_.end;
  statement_.clauses = arena_.list(clauses_);
  statement_.keys = arena_.list(keys_);
  clauses_.clear();
  keys_.clear();
  declaration_.statements.push_back(std::exchange(statement_, {}));
}

void TreeBuilder::beginKey(Text /*text*/) {
  Key& key = keys_.emplace_back();
  key.value = pop();
  key.time = pop();
  key.span = key.time.span;
}

void TreeBuilder::endKeyVia(Text /*text*/) {
  keys_.back().via = popAll();
  inVia_ = false;
}

void TreeBuilder::endKey(Text /*text*/) {
  if (!stack_.empty()) keys_.back().ease = arena_.keep(pop());
  keys_.back().span.end = lastToken_.end;
}

void TreeBuilder::beginDeclaration(Text text) {
  declaration_ = {.kind = findWord<DeclarationKind>(kDeclarationWords, text).value_or(DeclarationKind::kImport),
                  .span = spanOf(text)};
}

void TreeBuilder::externKind(Text text) {
  declaration_.kind = text == "ease" ? DeclarationKind::kExternEase : DeclarationKind::kExternProperty;
}

void TreeBuilder::declarationName(Text text) { declaration_.name = {text, spanOf(text)}; }

void TreeBuilder::importPath(Text text) { declaration_.name = {text.substr(1, text.size() - 2), spanOf(text)}; }

void TreeBuilder::endDeclaration(Text /*text*/) {
  declaration_.span.end = lastToken_.end;
  tree_.declarations.push_back(std::exchange(declaration_, {}));
}

}  // namespace tween::syntax
