#include "flatten/frame.hpp"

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
      self_(self) {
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
  for (std::uint32_t i = 0; i < eases_.size(); ++i) {
    const check::Typed& symbol = timeline.signature.parameters[i].symbol;
    if (symbol.type == Type::kEase) eases_[i] = addCurve({.kind = CurveKind::kParameter, .numbers = {nextRegister()}});
    if (!check::isNumeric(symbol.type)) continue;
    for (std::uint32_t part = 0; part < check::partsOf(symbol.type); ++part)
      slot(symbol.parts[part]) = {nextRegister()};
    if (symbol.hasTurn()) slot(symbol.turn[3]) = {};
  }
  evaluate();
}

Frame::Frame(Frame& parent, const check::Statement& statement)
    : Frame(parent.shared_, parent.shared_.model.timelines[std::get<check::Run>(statement.action).timeline],
            parent.entity(statement.entity), parent.origin_) {
  for (const check::Argument& argument : std::get<check::Run>(statement.action).arguments) {
    bind(argument.parameter, argument.value, parent);
  }
  evaluate();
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

void Frame::evaluate() {
  Graph& graph = shared_.schedule.graph;
  for (std::uint32_t i = 0; i < values_.size(); ++i) {
    const check::Formula& formula = shared_.model.terms.formula(timeline_.formulas.first + i);
    if (formula.isParameter) continue;
    const Operand a = operand(formula.inputs[0]);
    const Operand b = operand(formula.inputs[1]);
    const Operand c = operand(formula.inputs[2]);
    if (formula.atPlay) {
      values_[i] = {graph.apply(formula.op, a.node, b.node, c.node)};
      continue;
    }
    const check::Number number =
        check::fold(formula.arithmetic, formula.op,
                    {{{a.node.value(), a.exact}, {b.node.value(), b.exact}, {c.node.value(), c.exact}}});
    const bool isFinite = check::isFinite(number);
    values_[i] = {graph.constant(isFinite ? number.value : std::numeric_limits<float>::infinity()),
                  isFinite ? number.exact : 0};
  }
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
