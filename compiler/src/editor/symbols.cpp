#include <algorithm>

#include "editor/candidates.hpp"
#include "editor/tokens.hpp"
#include "syntax/unicode.hpp"
#include "tween/editor.hpp"

namespace tween::editor {
namespace {

using syntax::Declaration;
using syntax::DeclarationKind;

/// A position among the tokens of the file that is asked about.
struct Cursor {
  Cursor(const Index& index, Position position) {
    const syntax::SourceFile& file = index.sources()[index.file()];
    const std::size_t start = file.lineStarts[std::clamp<std::size_t>(position.line, 1, file.lineStarts.size()) - 1];
    const std::size_t column = syntax::skipCharacters(file.text, start, std::max(position.column, 1U) - 1);
    offset = static_cast<std::uint32_t>(std::min(column, file.text.find('\n', start)));
    tokens = tokenize(file.text);
    for (const Token& token : tokens) {
      const bool isPunctuation = token.kind == TokenKind::kMark || token.kind == TokenKind::kLineEnd;
      if (!isPunctuation && token.begin <= offset && offset <= token.end() && word == nullptr) word = &token;
    }
  }
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;

  [[nodiscard]] Context context() const { return contextAt(tokens, word != nullptr ? word->begin : offset); }

  std::uint32_t offset = 0;
  std::vector<Token> tokens;
  /// The name, number, string or comment that it is in or touches.
  const Token* word = nullptr;
};

/// Editors replace the last word of a path, so the folders that are typed are left off.
std::vector<Symbol> restOfPaths(std::vector<Symbol> paths, std::string_view typed) {
  const std::string_view folder = typed.substr(0, typed.rfind('/') + 1);
  std::erase_if(paths, [&](const Symbol& path) { return !path.name.starts_with(folder); });
  for (Symbol& path : paths) path.name.erase(0, folder.size());
  return paths;
}

const syntax::Member* memberNamed(const Declaration* owner, std::string_view name) {
  if (owner == nullptr) return nullptr;
  const auto found = std::find_if(owner->members.begin(), owner->members.end(),
                                  [&](const syntax::Member& member) { return member.name.text == name; });
  return found == owner->members.end() ? nullptr : &*found;
}

std::optional<Symbol> declaredAt(const Index& index, std::uint32_t offset) {
  for (const Declaration& declaration : index.own()) {
    if (declaration.name.span.begin == offset) {
      return declaration.kind == DeclarationKind::kImport ? index.describeImported(declaration)
                                                          : index.describe(declaration);
    }
    for (const syntax::Member& member : declaration.members) {
      if (member.name.span.begin == offset) return index.describe(declaration, member);
    }
  }
  return std::nullopt;
}

std::optional<Symbol> meaningOf(const Index& index, const Cursor& cursor) {
  const Token& word = *cursor.word;
  if (auto declared = declaredAt(index, word.begin)) return declared;
  if (word.kind != TokenKind::kName) return std::nullopt;

  Context context = cursor.context();
  const Token next = &word == &cursor.tokens.back() ? Token() : (&word)[1];
  if (context.role == Role::kArgument && next.text == ":") {
    const Declaration* timeline = index.find(DeclarationKind::kTimeline, context.owner);
    const syntax::Member* parameter = memberNamed(timeline, word.text);
    return parameter != nullptr ? std::optional(index.describe(*timeline, *parameter)) : std::nullopt;
  }
  // Only the component is meant in `C.a`, whatever property has its name.
  if (context.role == Role::kProperty && next.text == ".") context.role = Role::kPropertyParts;
  // A constant can name an ease, and an ease can follow a control point.
  if (context.role == Role::kValue) context.role = Role::kArgument;
  const std::vector<Symbol> found = candidates(index, context, word.text);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace

std::vector<Symbol> complete(std::string_view source, Position position, const CompileOptions& options) {
  const Index index(source, options);
  const Cursor cursor(index, position);
  const Context context = cursor.context();
  const Token* word = cursor.word;
  if (context.role == Role::kImportPath) {
    if (word == nullptr || word->kind != TokenKind::kString || cursor.offset == word->begin) return {};
    return restOfPaths(candidates(index, context), word->text.substr(1, cursor.offset - word->begin - 1));
  }
  if (word != nullptr && word->kind != TokenKind::kName) return {};
  return candidates(index, context);
}

std::optional<Mention> lookUp(std::string_view source, Position position, const CompileOptions& options) {
  const Index index(source, options);
  const Cursor cursor(index, position);
  std::optional<Symbol> symbol = cursor.word != nullptr ? meaningOf(index, cursor) : std::nullopt;
  if (!symbol) return std::nullopt;
  return Mention{index.sources().locate({index.file(), cursor.word->begin, cursor.word->end()}), std::move(*symbol)};
}

std::vector<Symbol> outline(std::string_view source, const CompileOptions& options) {
  const Index index(source, options);
  std::vector<Symbol> symbols;
  for (const Declaration& declaration : index.own()) symbols.push_back(index.describe(declaration));
  return symbols;
}

std::string toName(std::string_view text) {
  std::string name;
  for (std::size_t at = 0; at < text.size();) {
    const std::string character(text.substr(at, std::max<std::size_t>(syntax::characterAt(text, at).size, 1)));
    name += syntax::nameLength("_" + character) > 1 ? character : "_";
    at += character.size();
  }
  return syntax::nameLength(name) == 0 ? "_" + name : name;
}

bool isReserved(std::string_view name) { return syntax::isReservedWord(name); }

}  // namespace tween::editor
