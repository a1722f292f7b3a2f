#pragma once

#include "syntax/rules.hpp"

// The language's grammar. Every choice is made by looking at what comes next, and from there on a mismatch is an error.
// So nothing is parsed twice, and no action has to be undone.

namespace tween::syntax::grammar {

using namespace rules;
using peg::at, peg::not_at, peg::one, peg::opt, peg::plus, peg::seq, peg::sor, peg::star;
using B = TreeBuilder;

// Space. Every token takes what follows it.

struct LineComment : seq<peg::two<'/'>, star<peg::not_one<'\n'>>> {};
struct BlockComment : seq<peg::string<'/', '*'>, peg::until<peg::string<'*', '/'>>> {};
struct Comment : sor<Build<&B::comment, sor<LineComment, BlockComment>>,
                     Build<&B::unclosedComment, peg::string<'/', '*'>, star<peg::any>>> {};
// A parenthesis that was left open does not swallow the next timeline.
struct InnerLineEnd : seq<If<&B::inParentheses>, one<'\n'>, not_at<star<peg::blank>, AtBlockDeclaration>> {};
struct Gap : star<sor<peg::blank, Comment, InnerLineEnd>> {};
struct Lines : star<sor<peg::blank, Comment, one<'\n'>>> {};

template <class Rule>
using Token = seq<Build<&B::token, Rule>, Gap>;
template <auto kMethod, class Rule>
using Take = seq<Build<kMethod, Build<&B::token, Rule>>, Gap>;
template <char... kCharacters>
using Mark = Token<one<kCharacters...>>;
/// Items with commas between them and perhaps after the last, then the closing parenthesis.
template <class Item, auto kClose>
using ListTail = seq<opt<Item, star<Mark<','>, not_at<one<')'>>, Expect<Item, "more after the comma">>, opt<Mark<','>>>,
                     Expect<Take<kClose, one<')'>>, "',' or ')'">>;

// Expressions.

struct Digits : plus<peg::digit> {};
struct Decimal : seq<sor<seq<Digits, opt<one<'.'>, opt<Digits>>>, seq<one<'.'>, Digits>>,
                     opt<one<'e', 'E'>, opt<one<'+', '-'>>, Digits>> {};
struct SpacedUnit : sor<Word<"s", "ms", "deg", "turn", "rad">, one<'%'>> {};
struct Number : seq<Build<&B::number, Build<&B::token, Decimal>>,
                    sor<Take<&B::unit, AnyName>, seq<star<peg::blank>, Take<&B::unit, SpacedUnit>>, Gap>> {};
struct Color : Take<&B::color, seq<one<'#'>, plus<peg::alnum>>> {};

struct Expression;
struct Value : Expect<Expression, "a value"> {};

struct NamedArgument
    : seq<at<AnyName, Gap, one<':'>>, Take<&B::beginNamed, AnyName>, Mark<':'>, Value, Build<&B::endOwner>> {};
struct Percentages
    : seq<at<Decimal, star<peg::blank>, one<'%'>>, Build<&B::beginStop>, plus<Number>, Build<&B::endOwner>> {};
struct Argument : sor<NamedArgument, seq<Expression, opt<Percentages>>> {};
struct ArgumentsTail : ListTail<Argument, &B::endList> {};
struct Arguments : seq<Take<&B::beginCall, one<'('>>, ArgumentsTail> {};

template <class NameRule>
using NameOrCall = seq<Build<&B::name, Build<&B::token, NameRule>>,
                       sor<Arguments, seq<Gap, opt<If<&B::mayCallAcrossSpace>, Arguments>>>>;

// Parentheses and tuples are one rule: as two, each level of nesting would double the time.
struct Tuple
    : seq<Take<&B::beginTuple, one<'('>>, sor<not_at<one<')'>>, Fail<"a value">>, ListTail<Expression, &B::endList>> {};
struct Member : seq<not_at<Decimal>, Mark<'.'>, Expect<Take<&B::member, AnyName>, "a name after '.'">> {};
struct Operand : sor<ValueName, seq<AnyName, at<one<'.'>, AnyName>>> {};
struct Primary : sor<Number, Color, seq<sor<Tuple, NameOrCall<Operand>>, star<Member>>> {};
struct Signed : sor<seq<Take<&B::beginSign, one<'-', '+'>>, Expect<Signed, "a value">, Build<&B::endSign>>, Primary> {};

template <class Item, class Operator, auto kBegin>
using Chain =
    seq<Item, opt<at<Operator>, Build<kBegin>,
                  plus<Take<&B::joiner, Operator>, Expect<Item, "a value">, Build<&B::join>>, Build<&B::endOwner>>>;
struct Product : Chain<Signed, one<'*', '/'>, &B::beginProduct> {};
struct Expression : Chain<Product, seq<not_at<AtDashes>, one<'+', '-'>>, &B::beginSum> {};

// Other libraries' spellings, such as ease-in-out and "power2.out", are read as names so that the checker can answer
// them.
struct Quoted : seq<one<'"'>, star<peg::not_one<'"', '\n'>>, one<'"'>> {};
struct Ease : NameOrCall<sor<seq<ValueName, star<one<'-', '.'>, AnyName>>, Quoted>> {};

// Statements.

struct PlainName : Expect<Take<&B::name, AnyName>, "a name"> {};
struct Call : Expect<NameOrCall<AnyName>, "a name"> {};
struct Property : seq<Expect<Take<&B::name, AnyName>, "a property">, opt<Member>> {};
struct Time : Expect<Expression, "a time"> {};

template <class Words, class... Rules>
using ClauseOf = seq<Take<&B::beginClause, Words>, Rules..., Build<&B::endClause>>;
/// A clause word that is not reserved may be the name of an ease or a value, but then no name or number follows it.
struct AtClause : at<Word<"facing", "with", "velocity">, star<peg::blank>, sor<ValueName, peg::digit>> {};
template <class Rule>
using Unless = opt<not_at<AtClause>, Rule>;
struct Clause
    : sor<ClauseOf<Word<"over">, Time, Unless<Ease>>,
          ClauseOf<Word<"from", "else", "track", "times", "velocity">, Value>,
          ClauseOf<Word<"after", "for", "fade">, Time>, ClauseOf<Word<"on">, PlainName>,
          ClauseOf<Word<"in">, PlainName, opt<Take<&B::name, Word<"premultiplied">>>>,
          ClauseOf<Word<"facing">, Property>,
          ClauseOf<Word<"via">, Value, sor<seq<Mark<','>, Value>, Unless<Expression>>>,
          ClauseOf<Word<"through">, Value, star<Mark<','>, Lines, Value>>, ClauseOf<Word<"emit", "with">, Call>> {};

template <auto kMethod>
using OpenBrace = Expect<seq<Lines, Take<kMethod, one<'{'>>>, "'{'">;
/// What parts the entries in the braces of `keys` and of `component`.
struct Separators : plus<sor<Mark<',', ';'>, seq<one<'\n'>, Gap>>> {};
template <class Entry, auto kClose, Literal kExpected>
using BracesTail =
    seq<opt<Separators>, star<not_at<AtBlockDeclaration>, Entry, sor<Separators, at<one<'}'>>, Fail<"',' or '}'">>>,
        Expect<Take<kClose, one<'}'>>, kExpected>>;

struct KeyVia : seq<Take<&B::beginKeyVia, Word<"via">>, Value, opt<Expression>, Build<&B::endKeyVia>> {};
struct Key : seq<Expression, Expect<Mark<':'>, "':' after the key's time">, Value, Build<&B::beginKey>, opt<KeyVia>,
                 opt<Ease>, Build<&B::endKey>> {};
struct Keys : seq<OpenBrace<&B::openKeys>, BracesTail<Key, &B::closeKeys, "a key or '}'">> {};

template <class Words, class... Operands>
using StatementOf = seq<Take<&B::beginStatement, Words>, Operands..., Build<&B::endOperands>, star<Clause>>;
struct Statement : sor<StatementOf<Word<"to", "adjust">, Property, sor<at<Word<"track", "through">>, Value>>,
                       StatementOf<Word<"step", "loop", "pingPong">, opt<not_at<AtDashes>, Expression>>,
                       StatementOf<Word<"set">, Property, Value>, StatementOf<Word<"emit", "run">, Call>,
                       seq<StatementOf<Word<"keys">, Property>, Keys, star<Clause>>,
                       StatementOf<Word<"label", "channel", "onComplete", "onCancel">, PlainName>,
                       StatementOf<Word<"additive", "once", "takeOver", "overlay">>> {};
struct Overlay : seq<at<Word<"overlay">, Gap, AnyName>, Take<&B::overlay, AnyName>> {};

struct End : Expect<sor<at<one<'\n', ';', '}'>>, peg::eof>, kTheEnd> {};
struct Breaks : star<sor<peg::blank, Comment, one<'\n', ';'>>> {};
struct BodyEnd : sor<Take<&B::closeBody, one<'}'>>, Build<&B::unclosedBody, sor<peg::eof, AtBlockDeclaration>>> {};
struct BodyStatement : seq<opt<Overlay>, Expect<Statement, kAStatement>, End, Build<&B::endStatement>> {};
struct Body
    : seq<OpenBrace<&B::openBody>, Breaks, peg::until<BodyEnd, Recover<&B::recoverStatement, BodyStatement>, Breaks>> {
};

// Declarations.

struct Declared : Expect<Take<&B::declarationName, AnyName>, "a name"> {};
template <class Rule>
using Definition = seq<Declared, Expect<Mark<'='>, "'='">, Rule, Build<&B::declarationValue>, End>;
template <auto kMethod>
using Typed = seq<Expect<Mark<':'>, "':' and a type">, Expect<Take<kMethod, AnyName>, "a type">>;
struct Default : opt<Mark<'='>, Value, Build<&B::memberValue>> {};

struct Field : seq<Take<&B::memberName, AnyName>, Default> {};
struct Parameter : seq<Take<&B::memberName, AnyName>, Typed<&B::memberType>, Default> {};
struct Parameters : seq<Take<&B::open, one<'('>>, ListTail<Parameter, &B::close>> {};
struct Extern : sor<seq<Take<&B::externKind, Word<"ease">>, Declared>,
                    seq<Take<&B::externKind, Word<"property">>, Declared, Typed<&B::declarationType>>,
                    Fail<"'ease' or 'property'">> {};

template <Literal kWord, class... Rules>
using DeclarationOf = seq<Take<&B::beginDeclaration, Word<kWord>>, Rules..., Build<&B::endDeclaration>>;
struct Declaration : sor<DeclarationOf<"timeline", Declared, opt<Parameters>, Body>,
                         DeclarationOf<"import", Expect<Take<&B::importPath, Quoted>, "a path in double quotes">, End>,
                         DeclarationOf<"component", Declared, OpenBrace<&B::openBody>,
                                       BracesTail<Field, &B::closeBody, "a field or '}'">>,
                         DeclarationOf<"property", Definition<Value>>, DeclarationOf<"const", Definition<Value>>,
                         DeclarationOf<"ease", Definition<Expect<Ease, "an ease">>>,
                         DeclarationOf<"extern", Extern, End>, Fail<kADeclaration>> {};

struct WholeFile : seq<Breaks, peg::until<peg::eof, Recover<&B::recoverDeclaration, Declaration>, Breaks>> {};

struct ValueFragment : seq<Gap, Value> {};
struct EaseFragment : seq<Gap, Expect<Ease, "an ease">> {};
struct ArgumentsFragment : seq<Gap, Expect<Take<&B::beginTuple, one<'('>>, "'('">, ArgumentsTail> {};

}  // namespace tween::syntax::grammar
