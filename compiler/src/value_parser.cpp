#include "tween/value_parser.hpp"

#include <algorithm>

#include "api/access.hpp"
#include "check/expression.hpp"
#include "encode/module_writer.hpp"
#include "syntax/parser.hpp"
#include "tween/diagnose.hpp"

namespace tween {

struct ValueParser::State {
  Program program;
  std::unordered_map<std::string_view, const format::Literal*> constants;
};

namespace {

using syntax::Expr;
using syntax::Fragment;
using Constants = std::unordered_map<std::string_view, const format::Literal*>;

/// One call of a ValueParser: the compiler's own parser and checker, over the constants that the bytecode has kept.
class Reading final : public check::ValueNames {
 public:
  Reading(const Program& program, const Constants& constants, const SourceLine& line, std::size_t offset)
      : module_(detail::moduleOf(program)),
        constants_(constants),
        end_(static_cast<std::uint32_t>(std::min(offset, line.text.size()))),
        checker_(model_, sources_, reporter_, *this) {
    sources_.add(std::string(line.file), std::string(line.text), line.number);
  }

  Found find(const syntax::Name& name) override {
    const auto found = constants_.find(name.text);
    if (found == constants_.end()) return {};
    const format::Literal& literal = *found->second;
    check::Typed value{literal.type};
    for (std::size_t i = 0; i < 4; ++i) value.parts[i] = model_.terms.constant(literal.numbers[i]);
    if (literal.type == Type::kTime)
      value.parts[0] = model_.terms.constant(check::Number{0, static_cast<double>(literal.time)});
    if (literal.type == Type::kEase) value.index = adopt(literal.curve);
    return {true, value};
  }

  [[nodiscard]] std::vector<std::string_view> all() const override {
    std::vector<std::string_view> names;
    names.reserve(module_.namedConstants.size());
    for (const format::Constant& constant : module_.namedConstants) names.emplace_back(constant.name);
    return names;
  }

  std::optional<Expr> parse(Fragment fragment) {
    std::optional<Expr> expr = syntax::parseFragment(sources_, 0, end_, fragment, arena_, reporter_);
    if (expr) end_ = expr->span.end;
    return expr;
  }

  std::optional<Value> value(const Expr& expr, Type type, std::size_t parts = 4) {
    const std::optional<check::Typed> checked = checker_.check(expr, type);
    if (!checked) return std::nullopt;
    encode::ModuleWriter writer(model_);
    const format::Literal literal = writer.literal(*checked);
    if (type == Type::kEase) return detail::easeOf(writer.module(), literal.curve);
    if (type == Type::kTime) return Value::fromTime(Time::fromFlicks(literal.time));
    return Value::fromNumbers(std::span(literal.numbers).first(std::min<std::size_t>(parts, check::partsOf(type))));
  }

  Parsed<Value> read(Type type, std::size_t parts) {
    const std::optional<Expr> expr = parse(type == Type::kEase ? Fragment::kEase : Fragment::kValue);
    return finish(expr ? value(*expr, type, parts) : std::nullopt);
  }

  std::vector<ParsedArgument> arguments(const Expr& list, const Timeline& timeline) {
    check::Signature signature{timeline.name()};
    for (const ParameterInfo& parameter : timeline.parameters()) {
      signature.places.emplace(parameter.name, static_cast<std::uint32_t>(signature.parameters.size()));
      signature.parameters.push_back({parameter.name});
    }
    std::vector<ParsedArgument> result;
    for (const auto& [place, expr] : checker_.matchArguments(list, signature)) {
      const ParameterInfo& parameter = timeline.parameters()[place];
      result.push_back({std::string(parameter.name)});
      if (parameter.type != Type::kEntity) {
        result.back().value = value(*expr, parameter.type).value_or(Value());
      } else if (expr->kind == syntax::ExprKind::kName) {
        result.back().entity = expr->text;
      } else {
        reporter_.error({expr->span, "expected the name of an entity for " + syntax::quote(parameter.name)});
      }
    }
    return result;
  }

  template <class T>
  Parsed<T> finish(std::optional<T> value) {
    return {reporter_.errorCount() == 0 ? std::move(value) : std::nullopt, end_, reporter_.diagnostics(sources_)};
  }

 private:
  check::EaseId adopt(std::uint32_t index) {
    const format::Curve& curve = module_.curves[index];
    check::EaseForm form{curve.kind, curve.a, curve.b};
    if (curve.kind == format::CurveKind::kCrossFade) {
      form.a = adopt(curve.a);
      form.b = adopt(curve.b);
      form.size += model_.eases[form.a].size + model_.eases[form.b].size;
    } else if (curve.kind == format::CurveKind::kExtern) {
      form.a = static_cast<std::uint32_t>(model_.module.externEases.size());
      model_.module.externEases.push_back(module_.externEases[curve.a]);
    }
    for (const format::Slot slot : curve.numbers)
      form.numbers.push_back(model_.terms.constant(module_.constants[slot.index()]));
    model_.eases.push_back(std::move(form));
    return static_cast<check::EaseId>(model_.eases.size() - 1);
  }

  const format::Module& module_;
  const Constants& constants_;
  std::uint32_t end_;
  syntax::Sources sources_;
  syntax::Reporter reporter_;
  Arena arena_;
  check::Model model_;
  check::ExpressionChecker checker_;
};

}  // namespace

ValueParser::ValueParser(Program program) {
  auto state = std::make_shared<State>();
  state->program = std::move(program);
  for (const format::Constant& constant : detail::moduleOf(state->program).namedConstants) {
    state->constants.emplace(constant.name, &constant.value);
  }
  state_ = std::move(state);
}

Parsed<Value> ValueParser::value(Type type, const SourceLine& line, std::size_t offset) const {
  return Reading(state_->program, state_->constants, line, offset).read(type, 4);
}

Parsed<Value> ValueParser::value(const PropertyInfo& property, const SourceLine& line, std::size_t offset) const {
  return Reading(state_->program, state_->constants, line, offset).read(property.type, property.fields.size());
}

Parsed<std::vector<ParsedArgument>> ValueParser::arguments(const Timeline& timeline, const SourceLine& line,
                                                           std::size_t offset) const {
  Reading reading(state_->program, state_->constants, line, offset);
  std::optional<std::vector<ParsedArgument>> result(std::in_place);
  const std::size_t next = line.text.find_first_not_of(" \t", offset);
  if (next != std::string_view::npos && line.text[next] == '(') {
    if (const std::optional<Expr> list = reading.parse(Fragment::kArguments))
      result = reading.arguments(*list, timeline);
  }
  return reading.finish(std::move(result));
}

}  // namespace tween
