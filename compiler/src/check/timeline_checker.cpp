#include "check/timeline_checker.hpp"
#include "tween/diagnose.hpp"

#include <algorithm>
#include <unordered_set>

namespace tween::check {
namespace {

using syntax::ClauseKind;
using syntax::ExprKind;
using syntax::Problem;
using syntax::quote;
using syntax::StatementKind;

Problem misplaced(StatementKind statement, const syntax::Clause& clause) {
  const std::string_view word = wordOf(clause.kind);
  const Span span{clause.span.file, clause.span.begin, clause.span.begin + static_cast<std::uint32_t>(word.size())};
  Problem problem{span, quote(wordOf(statement)) + " does not take " + quote(word)};
  for (std::size_t i = 0; i < syntax::kClauseWords.size(); ++i) {
    if ((clausesOf(statement) >> i & 1) == 0) continue;
    problem.fix.append(problem.fix.empty() ? "it takes " : ", ").append(syntax::kClauseWords[i]);
  }
  const bool tweens = statement == StatementKind::kTo || statement == StatementKind::kAdjust;
  if (tweens && (clause.kind == ClauseKind::kFor || clause.kind == ClauseKind::kIn)) return suggesting(problem, "over");
  if (statement == StatementKind::kRun && clause.kind == ClauseKind::kOver) return suggesting(problem, "for");
  if (statement == StatementKind::kSet && clause.kind == ClauseKind::kOver)
    problem.fix = "'set' jumps; to take time, write 'to'";
  return problem;
}

}  // namespace

Signature checkSignature(const syntax::Declaration& declaration, const Context& context, Declarations& declarations) {
  Signature signature{declaration.name.text};
  if (declaration.broken) return signature;
  declarations.enter(declaration.span.file);
  ExpressionChecker expressions(context.model, context.sources, context.reporter, declarations);
  for (const syntax::Member& member : declaration.members) {
    const auto place = static_cast<std::uint32_t>(signature.parameters.size());
    declarations.checkValueName(member.name, "a parameter");
    if (const auto [first, isNew] = signature.places.emplace(member.name.text, place); !isNew) {
      context.reporter.error(duplicate("parameter", member.name, declaration.members[first->second].name.span));
    }
    const std::optional<Type> type = declarations.type(member.type);
    Parameter parameter{member.name.text, {type.value_or(Type::kFloat)}, std::nullopt, type.has_value()};
    if (type == Type::kEntity && member.value) {
      context.reporter.error({member.value->span, "an entity parameter cannot have a default"});
    } else if (type && member.value) {
      parameter.defaultValue = expressions.check(*member.value, *type);
      parameter.isValid = parameter.defaultValue.has_value();
    } else if (type == Type::kTime) {
      context.reporter.error({member.name.span, "a time parameter needs a default, which the timeline is laid out for",
                              "write " + std::string(member.name.text) + ": time = 1s"});
      parameter.isValid = false;
    }
    if (parameter.isValid && !parameter.defaultValue) signature.required.push_back(place);
    signature.parameters.push_back(parameter);
  }
  return signature;
}

TimelineChecker::TimelineChecker(const Context& context, Declarations& declarations, NameTable& timelineNames,
                                 Timeline& timeline)
    : context_(context),
      declarations_(declarations),
      timelineNames_(timelineNames),
      timeline_(timeline),
      expressions_(context.model, context.sources, context.reporter, *this) {}

ValueNames::Found TimelineChecker::find(const syntax::Name& name) {
  const auto place = timeline_.signature.places.find(name.text);
  if (place == timeline_.signature.places.end()) return declarations_.find(name);
  const Parameter& parameter = timeline_.signature.parameters[place->second];
  return {true, parameter.isValid ? std::optional(parameter.symbol) : std::nullopt};
}

std::vector<std::string_view> TimelineChecker::all() const {
  std::vector<std::string_view> names = declarations_.all();
  for (const Parameter& parameter : timeline_.signature.parameters) names.push_back(parameter.name);
  return names;
}

void TimelineChecker::fail(Problem problem) {
  context_.reporter.error(std::move(problem));
  failed_ = true;
}

void TimelineChecker::check(const syntax::Declaration& declaration) {
  declarations_.enter(declaration.span.file);
  timeline_.formulas.first = context_.model.terms.formulaCount();
  timeline_.hasGaps = timeline_.isFlawed = declaration.hasGaps || declaration.broken;
  declareParameters();
  timeline_.statements.reserve(declaration.statements.size());
  for (const syntax::Statement& statement : declaration.statements) checkStatement(statement);
  checkOverlay();
  timeline_.formulas.count = context_.model.terms.formulaCount() - timeline_.formulas.first;
}

void TimelineChecker::declareParameters() {
  Model& model = context_.model;
  std::uint32_t entities = 0;
  std::uint32_t place = 0;
  for (Parameter& parameter : timeline_.signature.parameters) {
    Typed& symbol = parameter.symbol;
    for (Term& part : std::span(symbol.parts).first(partsOf(symbol.type)))
      part = model.terms.parameter(symbol.type != Type::kTime);
    for (Term& part : std::span(symbol.turn).first(symbol.type == Type::kQuat ? 4 : 0))
      part = model.terms.parameter(true);
    if (symbol.type == Type::kEntity) symbol.index = ++entities;
    if (symbol.type == Type::kEase) {
      symbol.index = static_cast<EaseId>(model.eases.size());
      model.eases.push_back({.kind = format::CurveKind::kParameter, .a = place, .isClosed = false});
    }
    ++place;
  }
}

void TimelineChecker::collectClauses(const syntax::Statement& statement) {
  clauses_ = {};
  for (const syntax::Clause& given : statement.clauses) {
    const syntax::Clause*& slot = clauses_[static_cast<std::size_t>(given.kind)];
    if ((clausesOf(statement.kind) & syntax::setOf(given.kind)) == 0) {
      fail(misplaced(statement.kind, given));
    } else if (slot != nullptr) {
      fail({given.span, quote(wordOf(given.kind)) + " is given twice", "keep one of them"});
    } else {
      slot = &given;
    }
  }
}

void TimelineChecker::checkStatement(const syntax::Statement& statement) {
  failed_ = false;
  if (ending_ != nullptr) {
    const std::string word = quote(wordOf(ending_->kind));
    fail({statement.span,
          "nothing may come after " + word + ", which must be last in its timeline",
          "move this before the " + word,
          std::nullopt,
          {{ending_->span, "the timeline ends here"}}});
    // What follows this is the same mistake.
    ending_ = nullptr;
  }
  collectClauses(statement);

  line_ = context_.sources.lineNumber(statement.span);
  Statement checked{statement.span, line_};
  if (const syntax::Clause* on = clause(ClauseKind::kOn)) checked.entity = entity(on->values[0]);
  if (const syntax::Clause* after = clause(ClauseKind::kAfter))
    checked.after = need(expressions_.time(after->values[0]));
  checked.isOverlay = statement.isOverlay;
  if (statement.isOverlay && statement.kind > StatementKind::kKeys && statement.kind != StatementKind::kRun) {
    fail({statement.span, "'overlay' cannot stand before " + quote(wordOf(statement.kind)),
          "it marks a to, adjust, set, keys or run; on a line of its own, it marks the whole timeline"});
  }
  bool acts = true;
  switch (statement.kind) {
    case StatementKind::kTo:
    case StatementKind::kAdjust:
    case StatementKind::kSet:
    case StatementKind::kKeys: checked.action = motion(statement); break;
    case StatementKind::kEmit: checked.action = emit(statement.operands[0]); break;
    case StatementKind::kRun: checked.action = run(statement); break;
    case StatementKind::kStep: checked.action = step(statement); break;
    case StatementKind::kLabel: checked.action = label(statement.operands[0].name()); break;
    default: checkSetting(statement); acts = false;
  }
  timeline_.isFlawed = timeline_.isFlawed || failed_;
  // Even a faulty step parts its groups, and without it they would seem to overlap.
  if (acts && (!failed_ || statement.kind == StatementKind::kStep)) timeline_.statements.push_back(checked);
}

bool TimelineChecker::isFirstOfItsKind(const syntax::Statement& statement) {
  const syntax::Statement*& first = firsts_[static_cast<std::size_t>(statement.kind)];
  if (first != nullptr) {
    fail({statement.span,
          "the timeline already has " + quote(wordOf(statement.kind)) + "; it cannot be given twice",
          "keep one of them",
          std::nullopt,
          {{first->span, "the first is here"}}});
    return false;
  }
  first = &statement;
  return true;
}

void TimelineChecker::checkSetting(const syntax::Statement& statement) {
  if (!isFirstOfItsKind(statement)) return;
  switch (statement.kind) {
    case StatementKind::kChannel: checkChannel(statement); break;
    case StatementKind::kTakeOver: timeline_.takesOver = true; break;
    case StatementKind::kAdditive: timeline_.additive = true; break;
    case StatementKind::kOverlay: break;
    case StatementKind::kOnComplete: timeline_.onComplete = declarations_.event(statement.operands[0].text); break;
    case StatementKind::kOnCancel: timeline_.onCancel = declarations_.event(statement.operands[0].text); break;
    default: checkEnding(statement);
  }
}

void TimelineChecker::checkOverlay() {
  const syntax::Statement* overlay = firsts_[static_cast<std::size_t>(StatementKind::kOverlay)];
  if (overlay == nullptr) return;
  for (Statement& statement : timeline_.statements) statement.isOverlay = true;
  if (const syntax::Statement* additive = firsts_[static_cast<std::size_t>(StatementKind::kAdditive)]) {
    fail({overlay->span,
          "a timeline cannot be both an overlay and additive",
          "keep one of them",
          std::nullopt,
          {{additive->span, "it is made additive here"}}});
  }
}

void TimelineChecker::checkChannel(const syntax::Statement& statement) {
  timeline_.channel = statement.operands[0].text;
  if (const syntax::Clause* fade = clause(ClauseKind::kFade))
    timeline_.channelFade = need(expressions_.time(fade->values[0]));
}

void TimelineChecker::checkEnding(const syntax::Statement& statement) {
  ending_ = &statement;
  Ending ending{statement.span, statement.kind != StatementKind::kOnce, statement.kind == StatementKind::kPingPong};
  if (!statement.operands.empty()) {
    const Expr& count = statement.operands[0];
    if (count.kind == ExprKind::kName && count.text == "forever" && !find(count.name()).isDeclared) {
      fail({count.span, quote(wordOf(statement.kind)) + " without a count is already endless", "leave out 'forever'",
            ""});
    } else {
      ending.more = need(expressions_.count(count));
    }
  }
  timeline_.ending = ending;
}

std::uint32_t TimelineChecker::entity(const Expr& expr) {
  if (expr.kind != ExprKind::kName || find(expr.name()).isDeclared)
    return need(expressions_.check(expr, Type::kEntity)).index;
  std::vector<std::string_view> candidates;
  for (const Parameter& parameter : timeline_.signature.parameters) {
    if (context_.reporter.full()) break;
    if (parameter.symbol.type == Type::kEntity) candidates.push_back(parameter.name);
  }
  fail(syntax::suggesting({expr.span, "there is no entity parameter called " + quote(expr.text),
                           "add " + quote(std::string(expr.text) + ": entity") + " to the timeline's parameters"},
                          nearestName(expr.text, candidates)));
  return 0;
}

Emit TimelineChecker::emit(const Expr& call) {
  const std::uint32_t name = declarations_.event(call.text);
  std::vector<Term> values;
  for (const Expr& operand : call.operands) {
    const Typed value = need(expressions_.check(operand));
    if (!isNumeric(value.type)) {
      fail({operand.span, "an event carries numbers, but this is " + describe(value.type),
            value.type == Type::kTime ? "for its seconds, divide it by 1s" : ""});
    }
    values.insert(values.end(), value.parts.begin(), value.parts.begin() + partsOf(value.type));
  }
  if (values.size() > 4) {
    fail({call.span, "an event carries up to four numbers, but this has " + std::to_string(values.size())});
  }
  return {name, context_.model.arena.list(values)};
}

Run TimelineChecker::run(const syntax::Statement& statement) {
  Run result;
  if (const syntax::Clause* times = clause(ClauseKind::kTimes)) {
    result.forever = times->values[0].kind == ExprKind::kName && times->values[0].text == "forever";
    if (!result.forever) result.times = keep(need(expressions_.count(times->values[0])));
  }
  if (const syntax::Clause* length = clause(ClauseKind::kFor))
    result.length = keep(need(expressions_.time(length->values[0])));

  const Expr& call = statement.operands[0];
  const std::optional<std::uint32_t> found = timelineNames_.require(call.name());
  result.timeline = need(found);
  if (!found) return result;
  const Timeline& callee = context_.model.timelines[*found];
  if (callee.hasGaps && callee.signature.parameters.empty()) {
    failed_ = true;  // Its parameters may be what could not be read.
    return result;
  }

  const std::size_t errors = context_.reporter.errorCount();
  std::unordered_set<std::uint32_t> given;
  std::vector<Argument> arguments;
  for (const auto& [place, expr] : expressions_.matchArguments(call, callee.signature)) {
    const Parameter& parameter = callee.signature.parameters[place];
    given.insert(place);
    failed_ = failed_ || !parameter.isValid;
    if (!parameter.isValid) continue;
    const Type type = parameter.symbol.type;
    arguments.push_back({place, type == Type::kEntity ? Typed{.type = type, .index = entity(*expr)}
                                                      : need(expressions_.check(*expr, type))});
  }
  result.arguments = context_.model.arena.list(arguments);
  failed_ = failed_ || context_.reporter.errorCount() != errors;
  for (const std::uint32_t place : callee.signature.required) {
    if (failed_) break;
    const Parameter& parameter = callee.signature.parameters[place];
    if (given.contains(place)) continue;
    fail({call.span, quote(call.text) + " needs an argument for " + quote(parameter.name),
          "give it " + describe(parameter.symbol.type) + ": " + std::string(call.text) + "(" +
              std::string(parameter.name) + ": ...)"});
  }
  return result;
}

Step TimelineChecker::step(const syntax::Statement& statement) {
  Step result{{Term{}, statement.span}};
  if (!statement.operands.empty()) result.wait = need(expressions_.time(statement.operands[0]));
  if (const syntax::Clause* event = clause(ClauseKind::kEmit)) result.emit = keep(emit(event->values[0]));
  return failed_ ? Step{{Term{}, statement.span}} : result;
}

Label TimelineChecker::label(const syntax::Name& name) {
  if (const auto [first, isNew] = labels_.emplace(name.text, name.span); !isNew)
    fail(duplicate("label", name, first->second));
  return {name.text};
}

}  // namespace tween::check
