#include "syntax/syntax_error.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "syntax/ast.hpp"
#include "syntax/unicode.hpp"
#include "tween/diagnose.hpp"

namespace tween::syntax {
namespace {

constexpr const char* kNewLine = "begin a new line, or put ; before it";

using Synonym = std::pair<std::string_view, std::string_view>;

template <std::size_t kCount>
std::optional<std::string_view> findSynonym(const std::array<Synonym, kCount>& synonyms, std::string_view word) {
  const std::string lower = lowerCase(word);
  for (const auto& [theirs, ours] : synonyms) {
    if (theirs == lower) return ours;
  }
  return std::nullopt;
}

std::string_view wordAt(std::string_view text, std::size_t offset) {
  return text.substr(offset, nameLength(text.substr(offset)));
}

std::size_t skipBlanks(std::string_view text, std::size_t offset) {
  return std::min(text.find_first_not_of(" \t", offset), text.size());
}

bool isStatementWord(std::string_view word) { return findWord<StatementKind>(kStatementWords, word).has_value(); }
bool isDeclarationWord(std::string_view word) { return findWord<DeclarationKind>(kDeclarationWords, word).has_value(); }

Span stretch(Span from, std::size_t size) {
  return {from.file, from.begin, from.begin + static_cast<std::uint32_t>(size)};
}

/// The parser stops at the comma of `0,5`, or in a list just after it or after the digits that follow it.
std::optional<Problem> decimalComma(const Stuck& stuck) {
  const std::string_view text = stuck.text;
  for (const std::size_t comma : {stuck.at.begin, stuck.at.begin - 1, stuck.lastToken.begin - 1}) {
    if (comma == 0 || comma >= text.size() - 1 || text.empty() || text[comma] != ',') continue;
    if (!isDigit(text[comma - 1]) || !isDigit(text[comma + 1])) continue;
    if (comma + 1 < stuck.at.begin && !stuck.openParenthesis.empty()) continue;
    const Span span{stuck.at.file, static_cast<std::uint32_t>(comma), static_cast<std::uint32_t>(comma + 1)};
    return Problem{span, "a number cannot have a decimal comma or a thousands separator", "write a point, as in 0.5",
                   "."};
  }
  return std::nullopt;
}

std::optional<Problem> wrongCase(std::span<const std::string_view> keywords, std::string_view word, Span span) {
  for (const std::string_view keyword : keywords) {
    if (keyword != word && keyword.size() == word.size() && lowerCase(keyword) == lowerCase(word)) {
      return suggesting({span, "the keyword " + quote(word) + " is in the wrong case"}, keyword);
    }
  }
  return std::nullopt;
}

Problem unknownStatement(std::string_view word, Span span) {
  if (auto problem = wrongCase(kStatementWords, word, span)) return *problem;
  if (isDeclarationWord(word))
    return {span, quote(word) + " cannot stand inside a timeline", "move it to the top level"};
  if (isClauseWord(word)) {
    return {span, quote(word) + " cannot begin a statement", "a statement ends with its line: keep its clauses on it"};
  }
  constexpr auto kSynonyms = std::to_array<Synonym>({{"wait", "step"},
                                                     {"delay", "step"},
                                                     {"then", "step"},
                                                     {"repeat", "loop"},
                                                     {"yoyo", "pingPong"},
                                                     {"by", "adjust"},
                                                     {"move", "to"},
                                                     {"tween", "to"},
                                                     {"play", "run"},
                                                     {"call", "emit"},
                                                     {"keyframes", "keys"}});
  const auto synonym = findSynonym(kSynonyms, word);
  return suggesting({span, "there is no statement called " + quote(word)},
                    synonym ? synonym : nearestName(word, kStatementWords));
}

Problem unknownDeclaration(std::string_view word, Span span) {
  if (auto problem = wrongCase(kDeclarationWords, word, span)) return *problem;
  if (isStatementWord(word))
    return {span, quote(word) + " can only stand inside a timeline", "put it in timeline name { ... }"};
  return suggesting({span, "there is no declaration called " + quote(word),
                     "a file holds import, component, property, const, ease, extern and timeline"},
                    nearestName(word, kDeclarationWords));
}

/// A misspelt clause word is either what the parser stopped at, or was taken for an ease or a value just before.
std::optional<Problem> misspeltClause(const Stuck& stuck, std::string_view word) {
  const std::string_view last = stuck.text.substr(stuck.lastToken.begin, stuck.lastToken.end - stuck.lastToken.begin);
  const Span span = stretch(stuck.at, word.size());
  if (auto problem = wrongCase(kClauseWords, word, span)) return problem;
  if (auto problem = wrongCase(kClauseWords, last, stuck.lastToken)) return problem;
  for (const auto& [needless, at] : {std::pair{word, span}, std::pair{last, stuck.lastToken}}) {
    // A `to` before a name is more likely the next statement.
    if (needless == "ease" || needless == "by" || (needless == "to" && word.empty())) {
      return Problem{at, quote(needless) + " is not needed here", "write as in: to translateX 100 over 1s quadOut", ""};
    }
  }
  if (isStatementWord(last) && !word.empty()) {
    return Problem{stuck.lastToken, "expected the end of the statement, found " + quote(last), kNewLine};
  }
  constexpr auto kSynonyms = std::to_array<Synonym>({{"delay", "after"}, {"duration", "over"}, {"during", "over"}});
  for (const auto& [candidate, at] : {std::pair{word, span}, std::pair{last, stuck.lastToken}}) {
    const auto synonym = findSynonym(kSynonyms, candidate);
    const auto meant = synonym ? synonym : nearestName(candidate, kClauseWords);
    if (meant && *meant != candidate) return suggesting({at, "there is no clause called " + quote(candidate)}, meant);
  }
  return std::nullopt;
}

std::string describeAt(std::string_view text, std::size_t offset, std::size_t size) {
  if (offset >= text.size()) return "the end of the text";
  return text[offset] == '\n' ? "the end of the line" : quote(text.substr(offset, size));
}

bool isTimeAt(std::string_view text, std::size_t offset) {
  const std::string_view unit = wordAt(text, std::min(text.find_first_not_of("0123456789.", offset), text.size()));
  return unit == "s" || unit == "ms";
}

Problem explain(const Stuck& stuck, std::string_view expected) {
  const std::string_view text = stuck.text;
  const std::size_t offset = stuck.at.begin;
  const std::string_view word = wordAt(text, offset);
  const std::size_t digits = std::min(text.find_first_not_of("0123456789", offset), text.size()) - offset;
  const Span span = stretch(stuck.at, std::max({word.size(), digits, characterAt(text, offset).size}));

  const bool isColor = span.end < text.size() && text[offset] == '#' && expected != kAStatement &&
                       expected != kADeclaration && expected != kTheEnd && text[span.end] != ' ';
  constexpr std::size_t kLongestSlip = 64;
  if (auto slip = explainSlip({{}, 1, text.substr(offset, kLongestSlip)}, 0); slip && !isColor) {
    return {stretch(stuck.at, skipCharacters(text, offset, slip->location.length) - offset), slip->message, slip->fix,
            slip->replacement};
  }
  if (auto problem = decimalComma(stuck)) return *problem;
  if (!word.empty() && expected == kAStatement) return unknownStatement(word, span);
  if (!word.empty() && expected == kADeclaration) return unknownDeclaration(word, span);

  Problem problem{span,
                  "expected " + std::string(expected) + ", found " + describeAt(text, offset, span.end - span.begin)};
  const bool isTime = digits > 0 && isTimeAt(text, offset);
  if (isTime && expected == kTheEnd) problem.fix = "a length comes after 'over'";
  if (isTime && stuck.text.substr(stuck.lastToken.begin, stuck.lastToken.end - stuck.lastToken.begin) == "in") {
    return suggesting({stuck.lastToken, "'in' names a colour space, not a length"}, "over");
  }
  if (expected == kTheEnd) {
    if (auto clause = misspeltClause(stuck, word)) return *clause;
    if (!word.empty()) {
      problem.fix = isStatementWord(word) || isDeclarationWord(word)
                        ? kNewLine
                        : "an ease goes straight after the length: over 1s quadOut";
    }
  }
  return problem;
}

bool onLaterLine(const Stuck& stuck) {
  return stuck.text.substr(stuck.lastToken.end, stuck.at.begin - stuck.lastToken.end).find('\n') !=
         std::string_view::npos;
}

/// Past a comment or a quoted path, or else one byte on.
std::size_t skipItem(std::string_view text, std::size_t offset) {
  const std::string_view rest = text.substr(offset);
  if (rest.starts_with("//")) return std::min(text.find('\n', offset), text.size());
  if (rest.starts_with("/*")) return std::min(text.find("*/", offset + 2), text.size() - 2) + 2;
  if (rest.starts_with('"')) {
    const std::size_t end = std::min(text.find_first_of("\"\n", offset + 1), text.size());
    return end < text.size() && text[end] == '"' ? end + 1 : end;
  }
  return offset + 1;
}

}  // namespace

SyntaxError explainUnexpected(const Stuck& stuck, std::string_view expected) {
  const std::size_t offset = stuck.at.begin;
  if (!stuck.openParenthesis.empty()) {
    const std::string_view word = wordAt(stuck.text, offset);
    const bool ended = offset == stuck.text.size() || stuck.text[offset] == '}';
    if (ended || (onLaterLine(stuck) && (isStatementWord(word) || isDeclarationWord(word)))) {
      return {{stuck.openParenthesis, "this '(' is never closed", "add the )"}, stuck.lastToken.end};
    }
  }
  return {explain(stuck, expected), offset};
}

SyntaxError explainUnit(std::string_view word, Span span) {
  constexpr auto kSynonyms = std::to_array<Synonym>({{"s", "s"},
                                                     {"sec", "s"},
                                                     {"secs", "s"},
                                                     {"second", "s"},
                                                     {"seconds", "s"},
                                                     {"ms", "ms"},
                                                     {"msec", "ms"},
                                                     {"deg", "deg"},
                                                     {"degs", "deg"},
                                                     {"degrees", "deg"},
                                                     {"\xC2\xBA", "deg"},
                                                     {"turn", "turn"},
                                                     {"turns", "turn"},
                                                     {"rad", "rad"},
                                                     {"rads", "rad"},
                                                     {"radians", "rad"}});
  Problem problem{span, "there is no unit called " + quote(word),
                  "the units are s, ms, deg, turn and rad; other numbers have none"};
  return {suggesting(std::move(problem), findSynonym(kSynonyms, word)), span.end};
}

bool beginsBlockDeclaration(std::string_view text) {
  const std::string_view word = wordAt(text, 0);
  return (word == "timeline" || word == "component") && !wordAt(text, skipBlanks(text, word.size())).empty();
}

std::size_t skipBroken(std::string_view text, std::size_t offset, Enclosure enclosure) {
  std::size_t parentheses = enclosure.parentheses;
  std::size_t braces = enclosure.inBraces ? 1 : 0;
  // What follows a comment in another language's spelling is prose, whatever brackets it has.
  if (text.substr(offset).starts_with("# ") || text.substr(offset).starts_with("-- ")) {
    offset = std::min(text.find('\n', offset), text.size());
  }
  for (; offset < text.size(); offset = skipItem(text, offset)) {
    const char c = text[offset];
    if (c == '(') ++parentheses;
    if (c == ')' && parentheses > 0) --parentheses;
    if (c == '{') ++braces;
    if (c == '}' && braces == 0 && enclosure.inTimeline) break;
    if (c == '}' && braces > 0) --braces;
    if (c == ';' && braces == 0) break;
    if (c != '\n') continue;

    const std::string_view next = text.substr(skipBlanks(text, offset + 1));
    const std::string_view word = wordAt(next, 0);
    if (beginsBlockDeclaration(next) || (enclosure.inTimeline && isStatementWord(word))) break;
    if (braces == 0 && !next.starts_with('{') && (parentheses == 0 || isDeclarationWord(word))) break;
  }
  return offset;
}

}  // namespace tween::syntax
