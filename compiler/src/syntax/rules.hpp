#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <tao/pegtl.hpp>

#include "syntax/ast.hpp"
#include "syntax/tree_builder.hpp"
#include "syntax/unicode.hpp"

// The rules that grammar.hpp needs beyond PEGTL's own.

namespace tween::syntax::rules {

namespace peg = tao::pegtl;

/// A string as a template argument.
template <std::size_t kSize>
struct Literal {
  constexpr Literal(const char (&text)[kSize]) { std::copy_n(text, kSize, characters); }
  [[nodiscard]] constexpr std::string_view view() const { return {characters, kSize - 1}; }
  char characters[kSize]{};
};

template <class Input>
std::string_view restOf(const Input& in) {
  return {in.current(), in.size()};
}

/// Matches the rules, then calls a method of TreeBuilder with their text.
template <auto kMethod, class... Rules>
struct Build : peg::seq<Rules...> {};

template <class Rule>
struct Action : peg::nothing<Rule> {};

template <auto kMethod, class... Rules>
struct Action<Build<kMethod, Rules...>> {
  template <class Input>
  static void apply(const Input& in, TreeBuilder& builder) {
    (builder.*kMethod)(in.string_view());
  }
};

/// The base of a rule that is plain code: `Rule::test(input, builder)`.
template <class Rule>
struct Custom {  // NOLINT(bugprone-crtp-constructor-accessibility): rules are never constructed.
  using rule_t = Rule;
  using subs_t = peg::empty_list;

  template <peg::apply_mode, peg::rewind_mode, template <class...> class, template <class...> class, class Input>
  static bool match(Input& in, TreeBuilder& builder) {
    return Rule::test(in, builder);
  }
};

/// Matches nothing, where a method of TreeBuilder says yes.
template <auto kQuestion>
struct If : Custom<If<kQuestion>> {
  static bool test(auto& /*in*/, const TreeBuilder& builder) { return (builder.*kQuestion)(); }
};

/// A name, in any script, for which the predicate holds.
template <class Predicate>
struct NameIf : Custom<NameIf<Predicate>> {
  static bool test(auto& in, const TreeBuilder& /*builder*/) {
    const std::string_view rest = restOf(in);
    const std::size_t length = nameLength(rest);
    if (length == 0 || !Predicate::holds(rest.substr(0, length))) return false;
    in.bump(length);
    return true;
  }
};

template <Literal... kWords>
struct IsOneOf {
  static bool holds(std::string_view word) { return ((word == kWords.view()) || ...); }
};
struct IsAnything {
  static bool holds(std::string_view /*word*/) { return true; }
};
struct IsNotReserved {
  static bool holds(std::string_view word) { return !isReservedWord(word); }
};

template <Literal... kWords>
using Word = NameIf<IsOneOf<kWords...>>;
using AnyName = NameIf<IsAnything>;
using ValueName = NameIf<IsNotReserved>;

struct AtBlockDeclaration : Custom<AtBlockDeclaration> {
  static bool test(auto& in, const TreeBuilder& /*builder*/) { return beginsBlockDeclaration(restOf(in)); }
};

/// A `--` with a space before it, which is far more often meant as a comment than as minus minus.
struct AtDashes : Custom<AtDashes> {
  static bool test(auto& in, const TreeBuilder& /*builder*/) {
    return restOf(in).starts_with("--") && (in.current()[-1] == ' ' || in.current()[-1] == '\t');
  }
};

/// Raises "expected ..., found ...".
template <Literal kExpected>
struct Fail : Custom<Fail<kExpected>> {
  [[noreturn]] static bool test(auto& in, const TreeBuilder& builder) {
    builder.fail(restOf(in).substr(0, 0), kExpected.view());
  }
};

template <class Rule, Literal kExpected>
using Expect = peg::sor<Rule, Fail<kExpected>>;

/// Matches the rule; after a syntax error in it, goes on from where a method of TreeBuilder says.
template <auto kRecover, class Rule>
struct Recover {
  using rule_t = Recover;
  using subs_t = peg::type_list<Rule>;

  template <peg::apply_mode kApply, peg::rewind_mode kRewind, template <class...> class Actions,
            template <class...> class Control, class Input>
  static bool match(Input& in, TreeBuilder& builder) {
    try {
      return Control<Rule>::template match<kApply, kRewind, Actions, Control>(in, builder);
    } catch (const SyntaxError& error) {
      in.iterator() = (builder.*kRecover)(error);
      return true;
    }
  }
};

}  // namespace tween::syntax::rules
