// The formatter keeps the author's line breaks, and settles spacing, indentation, braces and blank lines. It copies
// tokens and never prints from the tree, so it cannot lose a comment; the tree only tells it which tokens cling.

#include <algorithm>
#include <string>
#include <vector>

#include "editor/tokens.hpp"
#include "syntax/parser.hpp"
#include "syntax/unicode.hpp"
#include "tween/editor.hpp"
#include "tween/text.hpp"

namespace tween::editor {
namespace {

using syntax::Expr;
using syntax::ExprKind;

constexpr std::size_t kIndent = 2;
/// Nothing is aligned further out than this, so one long line cannot push its neighbours off the screen.
constexpr std::size_t kMaxAlignment = 80;

/// What the text alone does not tell: a sign from an operator, or a call from a name and a tuple.
class Hints {
 public:
  Hints(const syntax::File& file, std::size_t size) : clings_(size + 1), continues_(size + 1) {
    for (const syntax::Declaration& declaration : file.declarations) visit(declaration);
  }

  /// No space follows a token that ends here.
  [[nodiscard]] bool clings(std::uint32_t offset) const { return clings_[offset]; }
  /// A line that begins here is the rest of a statement.
  [[nodiscard]] bool continues(std::uint32_t offset) const { return continues_[offset]; }

 private:
  void visit(const syntax::Declaration& declaration) {
    if (declaration.kind == syntax::DeclarationKind::kTimeline) clings_[declaration.name.span.end] = true;
    if (declaration.value) visit(*declaration.value);
    for (const syntax::Member& member : declaration.members) {
      if (member.value) visit(*member.value);
    }
    for (const syntax::Statement& statement : declaration.statements) visit(statement);
  }

  void visit(const syntax::Statement& statement) {
    visit(statement.operands);
    for (const syntax::Clause& clause : statement.clauses) {
      visit(clause.values);
      std::fill(continues_.begin() + clause.span.begin + 1, continues_.begin() + clause.span.end, true);
    }
    for (const syntax::Key& key : statement.keys) {
      visit(key.time);
      visit(key.value);
      visit(key.via);
      if (key.ease) visit(*key.ease);
    }
  }

  void visit(List<Expr> expressions) {
    for (const Expr& expression : expressions) visit(expression);
  }

  void visit(const Expr& expression) {
    const syntax::Span span = expression.span;
    if (expression.kind == ExprKind::kSign) clings_[span.begin + 1] = true;
    if (expression.kind == ExprKind::kNumber) clingWithin(span);
    if (expression.kind == ExprKind::kName || expression.kind == ExprKind::kCall) clingWithin(expression.name().span);
    if (expression.kind == ExprKind::kCall) clings_[expression.name().span.end] = true;
    visit(expression.operands);
  }

  void clingWithin(syntax::Span span) { std::fill(clings_.begin() + span.begin + 1, clings_.begin() + span.end, true); }

  std::vector<bool> clings_;
  std::vector<bool> continues_;
};

/// Drops each `;` that parts nothing, and the line ends before a `{` that stands on its own line.
std::vector<Token> tidied(const std::vector<Token>& tokens) {
  std::vector<Token> kept;
  bool inStatement = false;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    if (token->isOneOf(";")) {
      if (!inStatement) continue;
      inStatement = false;
      const auto next = std::find_if(token, tokens.end(), [](const Token& other) {
        return other.kind != TokenKind::kComment && !other.isOneOf(";");
      });
      if (next == tokens.end() || next->isOneOf("}\n")) continue;
    } else if (token->kind != TokenKind::kComment) {
      inStatement = !token->isOneOf("{\n");
    }
    if (token->isOneOf("{")) {
      const auto last =
          std::find_if(kept.rbegin(), kept.rend(), [](const Token& other) { return !other.isOneOf("\n"); });
      if (last != kept.rend() && last->kind != TokenKind::kComment) kept.erase(last.base(), kept.end());
    }
    kept.push_back(*token);
  }
  return kept;
}

/// For each token, whether it is a brace of a block that has more than one line.
std::vector<bool> tallBraces(const std::vector<Token>& tokens) {
  std::vector<bool> tall(tokens.size());
  std::vector<std::size_t> open;
  std::size_t lastLineEnd = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].isOneOf("\n")) lastLineEnd = i;
    if (tokens[i].isOneOf("{")) open.push_back(i);
    if (tokens[i].isOneOf("}")) {
      tall[i] = tall[open.back()] = lastLineEnd > open.back();
      open.pop_back();
    }
  }
  return tall;
}

struct Line {
  /// With its indentation. Empty for a blank line.
  std::string code;
  /// A `//` comment that follows the code.
  std::string_view comment;
};

class Layout {
 public:
  Layout(const std::vector<Token>& tokens, const Hints& hints) : hints_(hints) {
    const std::vector<bool> tall = tallBraces(tokens);
    std::size_t lineEnds = 1;
    bool breakIsDue = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token.kind == TokenKind::kLineEnd) {
        ++lineEnds;
        continue;
      }
      const bool trails = token.kind == TokenKind::kComment || token.isOneOf(";");
      if (lineEnds > 0 || (breakIsDue && !trails) || (tall[i] && token.isOneOf("}"))) {
        beginLine(token, lineEnds > 1);
        breakIsDue = false;
      } else if (token.text.starts_with("//")) {
        lines_.back().comment = withoutTrailingSpace(token.text);
        continue;
      } else if (needsSpace(token)) {
        write(" ");
      }
      put(token, i + 1 == tokens.size() || tokens[i + 1].isOneOf("\n") || tokens[i + 1].text.starts_with("//"));
      lineEnds = 0;
      breakIsDue |= tall[i] && (token.isOneOf("{") || braces_ == 0);
    }
  }

  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

 private:
  /// The columns of the lines within a parenthesis, and of one that begins with its `)`.
  struct Parenthesis {
    std::size_t inner;
    std::size_t outer;
  };

  static std::string_view withoutTrailingSpace(std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \t") + 1);
  }

  void beginLine(const Token& first, bool afterBlank) {
    if (afterBlank && !lines_.empty() && !previous_.isOneOf("{(") && !first.isOneOf("})")) lines_.emplace_back();
    if (!parentheses_.empty()) {
      indent_ = first.isOneOf(")") ? parentheses_.back().outer : parentheses_.back().inner;
    } else {
      indent_ = kIndent * (braces_ + (hints_.continues(first.begin) ? 2 : 0) - (first.isOneOf("}") ? 1 : 0));
    }
    lines_.push_back({std::string(indent_, ' '), {}});
    column_ = indent_;
  }

  [[nodiscard]] bool needsSpace(const Token& token) const {
    if (token.isOneOf(",;:)") || previous_.isOneOf("(")) return false;
    if (token.kind == TokenKind::kComment || previous_.kind == TokenKind::kComment) return true;
    if (token.isOneOf(".") || previous_.isOneOf(".")) return false;
    if (token.isOneOf("{}")) return !previous_.isOneOf("{");
    // `--` would be taken for an attempt at a comment.
    if (token.isOneOf("-") && previous_.isOneOf("-")) return true;
    return !hints_.clings(previous_.end());
  }

  void put(const Token& token, bool endsLine) {
    write(token.text.starts_with("//") ? withoutTrailingSpace(token.text) : token.text);
    if (token.isOneOf("{")) ++braces_;
    if (token.isOneOf("}")) --braces_;
    if (token.isOneOf("(")) {
      parentheses_.push_back({endsLine || column_ > kMaxAlignment ? indent_ + kIndent : column_, indent_});
    }
    if (token.isOneOf(")")) parentheses_.pop_back();
    previous_ = token;
  }

  void write(std::string_view text) {
    lines_.back().code += text;
    column_ += syntax::countCharacters(text);
  }

  const Hints& hints_;
  std::vector<Line> lines_;
  Token previous_;
  std::size_t indent_ = 0;
  std::size_t column_ = 0;
  std::size_t braces_ = 0;
  std::vector<Parenthesis> parentheses_;
};

/// The comments that end neighbouring lines stand in one column.
std::string joined(const std::vector<Line>& lines) {
  const auto widthOf = [](const Line& line) { return syntax::countCharacters(line.code); };
  const auto aligns = [&](const Line& line) { return !line.comment.empty() && widthOf(line) <= kMaxAlignment; };
  std::string text;
  for (auto line = lines.begin(); line != lines.end();) {
    const auto end = aligns(*line) ? std::find_if_not(line, lines.end(), aligns) : line + 1;
    std::size_t widest = 0;
    for (auto each = line; each != end; ++each) widest = std::max(widest, widthOf(*each));
    for (; line != end; ++line) {
      text += line->code;
      if (!line->comment.empty()) text.append(widest - widthOf(*line) + 2, ' ').append(line->comment);
      text += '\n';
    }
  }
  return text;
}

/// Goes by the first line, in UTF-8 or UTF-16.
bool usesCrLf(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::string_view rest = bytes.substr(std::min(bytes.find_first_of("\r\n"), bytes.size()));
  return rest.starts_with("\r\n") || rest.starts_with("\r\0\n"sv);
}

std::string withCrLf(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '\n') result += '\r';
    result += c;
  }
  return result;
}

Formatted refusal(const std::string& path, const std::string& reason) {
  return {.diagnostics = {{.location = {.file = path}, .message = "this file cannot be formatted: " + reason}}};
}

}  // namespace

Formatted format(std::string_view source, const std::string& path) {
  Result<std::string> decoded = decodeText(source);
  if (!decoded) return refusal(path, decoded.error().message());
  syntax::Sources sources;
  const std::uint32_t file = sources.add(path, *std::move(decoded));
  syntax::Reporter reporter;
  const syntax::File tree = syntax::parse(sources, file, reporter);
  if (reporter.errorCount() > 0) return {.diagnostics = reporter.diagnostics(sources)};

  const std::string& original = sources[file].text;
  const Hints hints(tree, original.size());
  std::string text = joined(Layout(tidied(tokenize(original)), hints).lines());
  if (usesCrLf(source)) text = withCrLf(text);
  if (text.size() > kMaxSourceBytes) return refusal(path, "it would pass the limit of 16 MiB for a source file");
  return {.text = std::move(text)};
}

}  // namespace tween::editor
