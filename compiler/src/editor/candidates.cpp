#include "editor/candidates.hpp"

#include <set>
#include <string>
#include <utility>

#include "check/builtins.hpp"
#include "editor/words.hpp"
#include "stdlib.hpp"

namespace tween::editor {
namespace {

using syntax::Declaration;
using syntax::DeclarationKind;
using syntax::StatementKind;

/// The first to offer a name keeps it, so each method offers the innermost names first.
class Collector {
 public:
  Collector(const Index& index, const Context& context, std::optional<std::string_view> only)
      : index_(index), context_(context), only_(only) {}

  std::vector<Symbol> collect() && {
    switch (context_.role) {
      case Role::kNothing: break;
      case Role::kDeclaration: builtIns(SymbolKind::kKeyword, syntax::kDeclarationWords); break;
      case Role::kExternKind: builtIns(SymbolKind::kKeyword, std::array{"ease", "property"}); break;
      case Role::kImportPath: standardFiles(); break;
      case Role::kType: builtIns(SymbolKind::kType, check::kTypeNames); break;
      case Role::kStatement: builtIns(SymbolKind::kKeyword, syntax::kStatementWords); break;
      case Role::kOverlaid: builtIns(SymbolKind::kKeyword, std::array{"to", "adjust", "set", "keys", "run"}); break;
      case Role::kProperty: properties(); break;
      case Role::kPropertyParts: propertyParts(); break;
      case Role::kMember: members(); break;
      case Role::kTimeline: declared(SymbolKind::kTimeline); break;
      case Role::kEvent: mentioned(SymbolKind::kEvent); break;
      case Role::kChannel: mentioned(SymbolKind::kChannel); break;
      case Role::kEntity: parameters([](std::string_view type) { return type == "entity"; }); break;
      case Role::kColorSpace: builtIns(SymbolKind::kKeyword, std::array{"oklab", "premultiplied"}); break;
      case Role::kSpring: offer(SymbolKind::kFunction, "spring", "spring(period[, bounce])"); break;
      case Role::kValue: values(); break;
      case Role::kArgument: arguments(); break;
      case Role::kEase: eases(); break;
      case Role::kClause: clauses(); break;
      case Role::kEaseOrClause: easesAndClauses(); break;
    }
    return std::move(symbols_);
  }

 private:
  bool claim(std::string_view name) { return (!only_ || name == *only_) && names_.insert(name).second; }

  void offer(SymbolKind kind, std::string_view name, std::string usage = {}) {
    if (claim(name)) symbols_.push_back(builtIn(kind, name, std::move(usage)));
  }
  void keyword(std::string_view name) { offer(SymbolKind::kKeyword, name); }

  template <class Names>
  void builtIns(SymbolKind kind, const Names& names) {
    for (const std::string_view name : names) offer(kind, name);
  }

  void functions(std::span<const check::Function> list) {
    for (const check::Function& function : list) {
      offer(SymbolKind::kFunction, function.name,
            std::string(function.name).append("(").append(function.parameters).append(")"));
    }
  }

  void declared(SymbolKind kind) {
    for (const Declaration* declaration : index_.declarations()) {
      if (kindOf(*declaration) == kind && claim(declaration->name.text))
        symbols_.push_back(index_.describe(*declaration));
    }
  }

  void membersOf(const Declaration* owner, bool (*fits)(std::string_view type) = nullptr) {
    if (owner == nullptr) return;
    for (const syntax::Member& member : owner->members) {
      if ((fits == nullptr || fits(member.type.text)) && claim(member.name.text))
        symbols_.push_back(index_.describe(*owner, member));
    }
  }

  void parameters(bool (*fits)(std::string_view type)) {
    for (const Declaration& declaration : index_.own()) {
      if (context_.timeline != nullptr && declaration.name.span.begin == context_.timeline->begin)
        membersOf(&declaration, fits);
    }
  }

  void standardFiles() {
    for (const std::string_view name : standardNames()) {
      if (name.starts_with("std/")) offer(SymbolKind::kImport, name, "import \"" + std::string(name) + "\"");
    }
  }

  void properties() {
    declared(SymbolKind::kProperty);
    declared(SymbolKind::kComponent);
  }

  void propertyParts() {
    declared(SymbolKind::kComponent);
    offer(SymbolKind::kFunction, "angle", "angle(C.a)");
    offer(SymbolKind::kFunction, "discrete", "discrete(C.a)");
    offer(SymbolKind::kFunction, "color", "color(C.r, C.g, C.b[, C.a])");
    offer(SymbolKind::kType, "quat", "quat(C.x, C.y, C.z, C.w)");
  }

  void members() {
    const Declaration* component = index_.find(DeclarationKind::kComponent, context_.owner);
    if (component != nullptr) return membersOf(component);
    builtIns(SymbolKind::kField, std::array{"x", "y", "z", "w"});
  }

  /// Events and channels are not declared, so these are the ones in use, each where it is first met.
  void mentioned(SymbolKind kind) {
    for (const Declaration* declaration : index_.declarations()) {
      for (const syntax::Statement& statement : declaration->statements) {
        const bool fires = statement.kind == StatementKind::kEmit || statement.kind == StatementKind::kOnComplete ||
                           statement.kind == StatementKind::kOnCancel;
        if (kind == SymbolKind::kEvent ? fires : statement.kind == StatementKind::kChannel)
          mention(kind, statement.operands[0]);
        for (const syntax::Clause& clause : statement.clauses) {
          if (kind == SymbolKind::kEvent && clause.kind == syntax::ClauseKind::kEmit) mention(kind, clause.values[0]);
        }
      }
    }
  }

  void mention(SymbolKind kind, const syntax::Expr& expression) {
    const syntax::Name name = expression.name();
    // A name that is being typed is no suggestion for itself.
    const bool isBeingTyped = name.span.file == index_.file() && name.span.begin == context_.offset && !only_;
    if (isBeingTyped || !claim(name.text)) return;
    const std::string text(name.text);
    symbols_.push_back({text,
                        kind,
                        (kind == SymbolKind::kEvent ? "emit " : "channel ") + text,
                        {},
                        index_.sources().locate(name.span)});
  }

  void numbers() {
    parameters([](std::string_view type) { return type != "ease" && type != "entity"; });
    declared(SymbolKind::kConstant);
    functions(check::kValueFunctions);
  }

  void values() {
    if (context_.clause == "track") parameters(nullptr);
    numbers();
    if (context_.clause == "times") keyword("forever");
    if (context_.timeline != nullptr) {
      keyword("start");
      builtIns(SymbolKind::kKeyword, check::kPlaceNames);
    }
    if (context_.mayBeClause) clauses();
  }

  void arguments() {
    parameters(nullptr);
    values();
    eases();
    builtIns(SymbolKind::kKeyword, check::kJumps);
    membersOf(index_.find(DeclarationKind::kTimeline, context_.owner));
  }

  void eases() {
    parameters([](std::string_view type) { return type == "ease"; });
    declared(SymbolKind::kEase);
    builtIns(SymbolKind::kEase, check::builtinEaseNames());
    functions(check::kEaseFunctions);
  }

  void easesAndClauses() {
    eases();
    clauses();
  }

  void clauses() {
    if (context_.inKeys) return keyword("via");
    const auto statement = syntax::findWord<StatementKind>(syntax::kStatementWords, context_.statement);
    for (std::size_t i = 0; statement && i < syntax::kClauseWords.size(); ++i) {
      if ((syntax::clausesOf(*statement) >> i & 1) != 0) keyword(syntax::kClauseWords[i]);
    }
  }

  const Index& index_;
  const Context& context_;
  std::optional<std::string_view> only_;
  std::set<std::string_view> names_;
  std::vector<Symbol> symbols_;
};

}  // namespace

std::vector<Symbol> candidates(const Index& index, const Context& context, std::optional<std::string_view> only) {
  return Collector(index, context, only).collect();
}

}  // namespace tween::editor
