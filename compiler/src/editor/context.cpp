#include "editor/context.hpp"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "syntax/ast.hpp"

namespace tween::editor {
namespace {

bool among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Follows the tokens just far enough to know which block and which statement they end in.
class Walker {
 public:
  /// Calls `visit` before it takes each token.
  template <class Visit>
  void walk(std::span<const Token> tokens, Visit visit) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const bool beginsLine = i > 0 && tokens[i - 1].kind == TokenKind::kLineEnd;
      if (beginsLine && (i + 1 == tokens.size() || tokens[i + 1].kind == TokenKind::kName)) recoverAt(tokens[i].text);
      visit(tokens[i]);
      if (tokens[i].kind != TokenKind::kComment) take(tokens[i]);
    }
  }

  [[nodiscard]] Context context() const {
    Context context{.role = role(), .timeline = timeline_, .statement = word(0), .inKeys = block_ == Block::kKeys};
    if (context.role == Role::kMember) context.owner = fromEnd(1);
    if (context.role == Role::kArgument && word(0) == "run" && parentheses_ == 1) context.owner = word(1);
    if (context.role == Role::kValue) {
      context.clause = fromEnd(0);
      context.mayBeClause = followsOperand() && !beginsClause(words_.size() - 1);
    }
    return context;
  }

 private:
  enum class Block : std::uint8_t { kFile, kComponent, kTimeline, kKeys };

  /// A line that can only be a new declaration or statement ends whatever was left open above it.
  void recoverAt(std::string_view first) {
    const bool declares = among(first, {"timeline", "component"});
    const bool states = parentheses_ > 0 && first != "emit" && block_ == Block::kTimeline &&
                        syntax::findWord<syntax::StatementKind>(syntax::kStatementWords, first);
    if (declares) enter(Block::kFile);
    if (states) endStatement();
  }

  void take(const Token& token) {
    if (token.isOneOf("\n")) {
      if (parentheses_ == 0 && !awaitsMore()) endStatement();
    } else if (token.isOneOf("{")) {
      enter(block_ != Block::kFile ? Block::kKeys : word(0) == "component" ? Block::kComponent : Block::kTimeline);
    } else if (token.isOneOf("}")) {
      closeBlock(token);
    } else if (token.isOneOf(";") || (token.isOneOf(",") && parentheses_ == 0 && hasEntries())) {
      endStatement();
    } else {
      if (block_ == Block::kFile && words_.size() == 1 && word(0) == "timeline") timeline_ = &token;
      if (block_ == Block::kTimeline && words_.size() == 1 && word(0) == "overlay") words_.clear();
      if (token.isOneOf("(")) ++parentheses_;
      if (token.isOneOf(")") && parentheses_ > 0) --parentheses_;
      words_.push_back(&token);
    }
  }

  [[nodiscard]] bool hasEntries() const { return block_ == Block::kComponent || block_ == Block::kKeys; }

  /// Whether the statement goes on past a line end: to its `{`, or to the next point of a `through`.
  [[nodiscard]] bool awaitsMore() const {
    return fromEnd(0) == "," || (block_ == Block::kFile && among(word(0), {"timeline", "component"}));
  }

  void closeBlock(const Token& brace) {
    const bool wasKeys = block_ == Block::kKeys;
    enter(wasKeys ? Block::kTimeline : Block::kFile);
    // Clauses may follow the braces, as they may follow the property.
    static constexpr Token kKeys{TokenKind::kName, 0, "keys"};
    if (wasKeys) words_ = {&kKeys, &brace};
  }

  void enter(Block block) {
    block_ = block;
    if (block == Block::kFile) timeline_ = nullptr;
    endStatement();
  }

  void endStatement() {
    words_.clear();
    parentheses_ = 0;
  }

  [[nodiscard]] std::string_view word(std::size_t index) const {
    return index < words_.size() ? words_[index]->text : std::string_view();
  }
  [[nodiscard]] std::string_view fromEnd(std::size_t index) const { return word(words_.size() - 1 - index); }

  [[nodiscard]] bool followsOperand() const {
    return !words_.empty() && (words_.back()->kind != TokenKind::kMark || words_.back()->isOneOf(")}"));
  }

  [[nodiscard]] Role role() const {
    if (fromEnd(0) == ".") return Role::kMember;
    switch (block_) {
      case Block::kFile: return roleInDeclaration();
      case Block::kComponent: return words_.size() < 2 || followsOperand() ? Role::kNothing : Role::kValue;
      case Block::kTimeline: return roleInStatement();
      case Block::kKeys: break;
    }
    if (parentheses_ > 0) return roleInParentheses();
    return followsOperand() && fromEnd(0) != "via" ? Role::kEaseOrClause : Role::kValue;
  }

  [[nodiscard]] Role roleInParentheses() const {
    if (followsOperand()) return Role::kNothing;
    return words_.back()->isOneOf("(,:") ? Role::kArgument : Role::kValue;
  }

  [[nodiscard]] Role roleInDeclaration() const {
    if (words_.empty()) return Role::kDeclaration;
    if (words_.size() == 1 && word(0) == "extern") return Role::kExternKind;
    if (words_.size() == 1 && word(0) == "import") return Role::kImportPath;
    if (fromEnd(0) == ":" && parentheses_ <= 1 && among(word(0), {"timeline", "extern"})) return Role::kType;
    if (followsOperand()) return Role::kNothing;
    if (word(0) == "property") return Role::kPropertyParts;
    if (fromEnd(0) == "=") return word(0) == "ease" || fromEnd(1) == "ease" ? Role::kEase : Role::kValue;
    if (word(0) == "timeline" && parentheses_ == 1 && words_.back()->isOneOf("(,")) return Role::kNothing;
    return parentheses_ > 0 ? roleInParentheses() : Role::kValue;
  }

  [[nodiscard]] Role roleInStatement() const {
    if (words_.empty()) return Role::kStatement;
    if (words_.size() == 1 && word(0) == "overlay") return Role::kOverlaid;
    if (parentheses_ > 0) return roleInParentheses();
    const std::string_view last = fromEnd(0);
    if (words_.size() == 1) {
      if (among(last, {"to", "adjust", "set", "keys"})) return Role::kProperty;
      if (among(last, {"emit", "onComplete", "onCancel"})) return Role::kEvent;
      if (among(last, {"step", "loop", "pingPong"})) return Role::kValue;
      return last == "run" ? Role::kTimeline : last == "channel" ? Role::kChannel : Role::kNothing;
    }
    if (among(word(0), {"to", "adjust", "set"}) && words_.size() == (word(2) == "." ? 4 : 2)) return Role::kValue;
    // A timeline or an event may be named like a clause word.
    if ((words_.size() > 2 || word(0) == "step") && beginsClause(words_.size() - 1)) {
      return last == "on"       ? Role::kEntity
             : last == "facing" ? Role::kProperty
             : last == "in"     ? Role::kColorSpace
             : last == "emit"   ? Role::kEvent
             : last == "with"   ? Role::kSpring
                                : Role::kValue;
    }
    if (!followsOperand()) return Role::kValue;
    std::size_t clause = words_.size() - 1;
    while (clause > 0 && !beginsClause(clause)) --clause;
    if (word(clause) == "via") return Role::kValue;
    return word(clause) == "over" ? Role::kEaseOrClause : Role::kClause;
  }

  /// A word that is not reserved is a name where a value is still wanted.
  [[nodiscard]] bool beginsClause(std::size_t index) const {
    if (!syntax::isClauseWord(word(index)) || syntax::isReservedWord(word(index)))
      return syntax::isReservedWord(word(index));
    const Token& before = *words_[index - 1];
    const bool isFirstValue = word(0) != "channel" && index == (word(2) == "." ? 4U : 2U);
    return !isFirstValue && !syntax::isReservedWord(before.text) &&
           (before.kind != TokenKind::kMark || before.isOneOf(")}"));
  }

  Block block_ = Block::kFile;
  const Token* timeline_ = nullptr;
  /// The statement, declaration, field or key so far.
  std::vector<const Token*> words_;
  std::size_t parentheses_ = 0;
};

}  // namespace

Context contextAt(std::span<const Token> tokens, std::uint32_t offset) {
  const auto end =
      std::partition_point(tokens.begin(), tokens.end(), [&](const Token& token) { return token.begin < offset; });
  Walker walker;
  walker.walk({tokens.begin(), end}, [](const Token& /*token*/) {});
  Context context = walker.context();
  context.offset = offset;
  return context;
}

void forEachToken(std::span<const Token> tokens,
                  const std::function<void(const Token&, const std::function<Context()>&)>& visit) {
  Walker walker;
  const std::function<Context()> context = [&] { return walker.context(); };
  walker.walk(tokens, [&](const Token& token) { visit(token, context); });
}

}  // namespace tween::editor
