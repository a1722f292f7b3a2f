#include "flatten/frame.hpp"

#include <algorithm>
#include <limits>

namespace tween::flatten {

using check::Parameter;
using check::Term;
using format::CurveKind;

Frame::Frame(Shared& shared, const check::Timeline& timeline, std::uint32_t self, std::uint32_t outerOrigin)
    : shared_(shared),
      timeline_(timeline),
      origin_(outerOrigin),
      values_(timeline.formulas.count),
      eases_(timeline.signature.parameters.size()),
      self_(self),
      firstDraw_(shared.draws) {
  if (timeline.usesStart) {
    origin_ = static_cast<std::uint32_t>(shared.schedule.origins.size());
    shared.schedule.origins.push_back(outerOrigin);
  }
  for (std::uint32_t i = 0; i < eases_.size(); ++i) {
    const Parameter& parameter = timeline.signature.parameters[i];
    if (parameter.symbol.type == Type::kEntity) entities_.push_back(parameter.symbol.index);
    if (parameter.defaultValue) bind(i, *parameter.defaultValue, *this);
  }
}

Frame::Frame(Shared& shared, const check::Timeline& timeline) : Frame(shared, timeline, 0, kNone) {
  Schedule& schedule = shared.schedule;
  const auto nextRegister = [&] { return schedule.graph.reg(schedule.argumentRegisters++, kAtPlay); };
  std::uint32_t times = 0;
  for (std::uint32_t i = 0; i < eases_.size(); ++i) {
    const Parameter& parameter = timeline.signature.parameters[i];
    const check::Typed& symbol = parameter.symbol;
    if (symbol.type == Type::kTime && schedule.opensTimes) {
      Operand& time = slot(symbol.parts[0]);
      time.step =
          schedule.times.intern({.kind = format::TimeStep::Kind::kArgument, .inputs = {times++}}, {0, time.exact});
    }
    if (symbol.type == Type::kEase) eases_[i] = addCurve({.kind = CurveKind::kParameter, .numbers = {nextRegister()}});
    if (!check::isNumeric(symbol.type)) continue;
    for (const Term part : std::span(symbol.parts).first(check::partsOf(symbol.type))) {
      const float trial = parameter.defaultValue ? slot(part).node.value() : 1;
      slot(part) = ofRegister(nextRegister(), trial, shared.model.terms.formula(part.index).use);
    }
    if (symbol.hasTurn()) slot(symbol.turn[3]) = {};
  }
  if (timeline.usesPlace) std::ranges::generate(shared.place, nextRegister);
  if (timeline.draws) periods_.push_back(schedule.graph.periodOf(0));
  evaluate();
}

Frame::Frame(Frame& parent, const check::Statement& statement)
    : Frame(parent.shared_, parent.shared_.model.timelines[std::get<check::Run>(statement.action).timeline],
            parent.entity(statement.entity), parent.origin_) {
  for (const check::Argument& argument : std::get<check::Run>(statement.action).arguments) {
    bind(argument.parameter, argument.value, parent);
  }
  if (timeline_.draws) periods_ = parent.periods_;
  plainLayer_ = parent.layerOf(statement);
  evaluate();
}

void Frame::repeatAs(std::uint32_t scope) {
  if (!timeline_.draws) return;
  periods_.push_back(shared_.schedule.graph.periodOf(scope));
  evaluate();
}

std::uint32_t Frame::layerOf(const check::Statement& statement) {
  if (statement.isOverlay && ownLayer_ == 0) ownLayer_ = ++shared_.layers;
  return statement.isOverlay ? ownLayer_ : plainLayer_;
}

void Frame::bind(std::uint32_t parameter, const check::Typed& value, Frame& from) {
  const check::Typed& symbol = timeline_.signature.parameters[parameter].symbol;
  if (symbol.type == Type::kEase) eases_[parameter] = from.ease(value.index);
  if (symbol.type == Type::kEntity) entities_[symbol.index - 1] = from.entity(value.index);
  for (std::uint32_t part = 0; part < check::partsOf(symbol.type); ++part)
    slot(symbol.parts[part]) = from.operand(value.parts[part]);
  for (std::size_t part = 0; symbol.hasTurn() && part < 4; ++part)
    slot(symbol.turn[part]) = from.operand(value.turn[part]);
}

Frame::Operand Frame::ofRegister(Node node, float trial, check::Use use) {
  if (use != check::Use::kTimed) return {node};
  const check::Number number = detail::asWritten(trial);
  const format::TimeStep step{
      .kind = format::TimeStep::Kind::kRegister, .inputs = {shared_.schedule.graph[node].index()}, .number = {trial}};
  return {node, number.exact, shared_.schedule.times.intern(step, number)};
}

Frame::Operand Frame::draw(std::uint32_t salt, check::Use use) {
  Graph& graph = shared_.schedule.graph;
  const Operand low = ofRegister(shared_.place[2], 0, use);
  const Operand high = ofRegister(shared_.place[3], 0, use);
  Operand drawn = apply({.atPlay = true, .use = use, .op = format::Operator::kRandom},
                        {low, high, {graph.constant(static_cast<float>(salt)), static_cast<double>(salt)}});
  for (std::size_t i = 0; use == check::Use::kFreely && i < periods_.size(); ++i)
    drawn.node = graph.apply(format::Operator::kRandom, drawn.node, periods_[i], low.node);
  return drawn;
}

Frame::Operand Frame::apply(const check::Formula& formula, const std::array<Operand, 3>& inputs) {
  Schedule& schedule = shared_.schedule;
  const auto [a, b, c] = inputs;
  const auto valueNode = [&] {
    return schedule.graph.apply(formula.op, inputs[0].node, inputs[1].node, inputs[2].node);
  };
  if (formula.use != check::Use::kTimed) return {valueNode()};
  const auto numberOf = [&](const Operand& it) {
    return it.step != kNone ? schedule.times.number(it.step) : check::Number{it.node.value(), it.exact};
  };
  check::Number number = check::fold(formula.arithmetic, formula.op, {numberOf(a), numberOf(b), numberOf(c)});
  if (!check::isFinite(number)) {
    schedule.graph.constant(std::numeric_limits<float>::infinity());  // So that it is reported.
    number = {};
  }
  const auto isZero = [](const Operand& it) { return it.step == kNone && it.exact == 0; };
  const bool isOpen = std::min({a.step, b.step, c.step}) != kNone &&
                      !(formula.op == format::Operator::kMultiply && (isZero(a) || isZero(b)));
  if (!isOpen) return {schedule.graph.constant(number.value), number.exact};

  format::TimeStep step{format::TimeStep::Kind::kFold, formula.arithmetic, formula.op};
  for (std::size_t i = 0; i < inputCount(step); ++i)
    step.inputs[i] = inputs[i].step != kNone ? inputs[i].step : schedule.times.constant(numberOf(inputs[i]));
  Operand result{{}, number.exact, schedule.times.intern(step, number)};
  if (formula.arithmetic == check::Arithmetic::kValue) result.node = valueNode();
  if (formula.arithmetic != check::Arithmetic::kRatio) return result;
  const auto [known, isNew] = shared_.timed.try_emplace(result.step);
  if (isNew) {
    known->second = schedule.graph.reg(schedule.argumentRegisters++, kAtPlay);
    schedule.times.addRegister(result.step);
  }
  result.node = known->second;
  return result;
}

void Frame::evaluate() {
  using Source = check::Formula::Source;
  std::uint32_t salt = firstDraw_;
  for (std::uint32_t i = 0; i < values_.size(); ++i) {
    const check::Formula& it = shared_.model.terms.formula(timeline_.formulas.first + i);
    switch (it.source) {
      case Source::kParameter: break;
      case Source::kIndex: values_[i] = ofRegister(shared_.place[0], 0, it.use); break;
      case Source::kCount: values_[i] = ofRegister(shared_.place[1], 1, it.use); break;
      case Source::kDraw: values_[i] = draw(salt++, it.use); break;
      case Source::kOperation:
        values_[i] = apply(it, {operand(it.inputs[0]), operand(it.inputs[1]), operand(it.inputs[2])});
    }
  }
  shared_.draws = salt;
}

EaseRef Frame::addCurve(const OpenCurve& curve) {
  std::vector<OpenCurve>& curves = shared_.schedule.curves;
  const auto [place, isNew] = shared_.curves.emplace(curve, static_cast<std::uint32_t>(curves.size()));
  if (isNew) curves.push_back(curve);
  return EaseRef::open(place->second);
}

EaseRef Frame::ease(check::EaseId id) {
  const check::EaseForm& form = shared_.model.eases[id];
  if (form.isClosed) return EaseRef::closed(id);
  if (form.kind == CurveKind::kParameter) return eases_[form.a];

  OpenCurve curve{form.kind, form.a, form.b};
  for (std::size_t i = 0; i < form.numbers.size(); ++i) {
    const Node number = curve.numbers[i] = node(form.numbers[i]);
    const char* rule = number.isVertex() ? nullptr : check::brokenEaseRule(form.kind, form.a, i, number.value());
    if (rule != nullptr) shared_.easeFault = std::string("an argument of an ease is out of range: ") + rule;
  }
  if (form.kind == CurveKind::kCrossFade) {
    for (std::uint32_t* side : {&curve.a, &curve.b}) {
      const EaseRef inner = ease(*side);
      *side = inner.bits;
      curve.size +=
          inner.isOpen() ? shared_.schedule.curves[inner.index()].size : shared_.model.eases[inner.index()].size;
    }
  }
  if (curve.size <= format::kMaxCurveSize) return addCurve(curve);
  shared_.easeFault = "an ease passes the limit of " + std::to_string(format::kMaxCurveSize) + " parts";
  return {};
}

}  // namespace tween::flatten
