#include "editor/context.hpp"
#include "syntax/ast.hpp"
#include "tween/editor.hpp"

namespace tween::editor {
namespace {

std::optional<Style> styleOfName(std::string_view name, const Context& context, const Token& before) {
  const bool isClause = syntax::isClauseWord(name);
  switch (context.role) {
    case Role::kDeclaration:
    case Role::kExternKind:
    case Role::kStatement:
    case Role::kOverlaid:
    case Role::kColorSpace: return Style::kKeyword;
    case Role::kType: return Style::kType;
    case Role::kProperty:
    case Role::kPropertyParts:
    case Role::kMember: return Style::kProperty;
    case Role::kTimeline: return Style::kTimeline;
    case Role::kEvent:
    case Role::kChannel: return Style::kEvent;
    case Role::kSpring:
    case Role::kEase: return Style::kEase;
    case Role::kEaseOrClause: return isClause ? Style::kKeyword : Style::kEase;
    case Role::kClause: return isClause ? std::optional(Style::kKeyword) : std::nullopt;
    default: break;
  }
  if (before.text == context.statement) {
    if (before.text == "timeline") return Style::kTimeline;
    if (before.text == "label") return Style::kEvent;
    // A scene's command, after its time.
    if (before.kind == TokenKind::kNumber && !context.inKeys) return Style::kKeyword;
  }
  const bool isKeyword = syntax::isReservedWord(name) || name == "start";
  return isKeyword ? std::optional(Style::kKeyword) : std::nullopt;
}

}  // namespace

std::vector<Highlight> highlight(std::string_view text, Extent part) {
  std::vector<Highlight> found;
  Token before;
  forEachToken(tokenize(text), [&](const Token& token, const std::function<Context()>& context) {
    std::optional<Style> style;
    switch (token.end() > part.begin && token.begin < part.end ? token.kind : TokenKind::kMark) {
      case TokenKind::kComment: style = Style::kComment; break;
      case TokenKind::kString: style = Style::kString; break;
      case TokenKind::kNumber:
      case TokenKind::kColor: style = Style::kNumber; break;
      case TokenKind::kName: style = styleOfName(token.text, context(), before); break;
      default: break;
    }
    if (style) found.push_back({{token.begin, token.end()}, *style});
    if (token.kind != TokenKind::kComment) before = token;
  });
  return found;
}

}  // namespace tween::editor
