#include "flatten/times.hpp"

#include <bit>

namespace tween::flatten {

using format::TimeStep;

std::uint32_t Times::intern(const TimeStep& step, check::Number number) {
  const auto keyOfStep = [](const TimeStep& it) {
    return std::tuple(it.kind, it.arithmetic, it.op, it.inputs, std::bit_cast<std::uint32_t>(it.number.value),
                      std::bit_cast<std::uint64_t>(it.number.exact));
  };
  std::uint64_t hash = std::bit_cast<std::uint64_t>(step.number.exact) + static_cast<std::uint64_t>(step.op);
  for (const std::uint32_t input : step.inputs) hash = (hash ^ hash >> 32 ^ input) * 0x9E3779B97F4A7C15;
  const auto [place, isNew] = index_.findOrAdd(hash ^ hash >> 32, numbers_.size(), [&](std::uint32_t other) {
    return keyOfStep(timing_.steps[other]) == keyOfStep(step);
  });
  if (isNew) {
    timing_.steps.push_back(step);
    numbers_.push_back(number);
  }
  return place;
}

Flicks Times::apply(format::Operator op, Flicks a, Flicks b) {
  const std::uint32_t first = stepFor(a);
  const std::uint32_t second = stepFor(b);
  return open(intern({TimeStep::Kind::kFold, format::Arithmetic::kTime, op, {first, second}},
                     check::fold(format::Arithmetic::kTime, op, {numbers_[first], numbers_[second]})));
}

Flicks Times::rescale(Flicks time, Flicks to, Flicks from) {
  const auto exact = [&](Flicks it) { return static_cast<double>((*this)[it]); };
  const double result = detail::rescale(exact(time), exact(to), exact(from));
  if (time == 0 || !(isOpen(time) || isOpen(to) || isOpen(from))) return static_cast<Flicks>(result);
  return open(
      intern({.kind = TimeStep::Kind::kRescale, .inputs = {stepFor(time), stepFor(to), stepFor(from)}}, {0, result}));
}

void Times::addRule(const format::TimeRule& rule) {
  if (rules_.emplace(rule.fault, rule.low, rule.high).second) timing_.rules.push_back(rule);
}

void Times::fix(std::uint32_t step, format::Location location) {
  const std::uint32_t wanted = constant(numbers_[step]);
  addRule({format::TimeFault::kCount, step, wanted, location});
  addRule({format::TimeFault::kCount, wanted, step, location});
  for (std::vector<std::uint32_t> pending{step}; !pending.empty();) {
    const TimeStep& it = timing_.steps[pending.back()];
    const bool isNew = fixedSteps_.insert(pending.back()).second;
    pending.pop_back();
    if (it.kind == TimeStep::Kind::kArgument) fixedArguments_.insert(it.inputs[0]);
    if (isNew && it.kind >= TimeStep::Kind::kFold)
      pending.insert(pending.end(), it.inputs.data(), it.inputs.data() + inputCount(it));
  }
}

void Times::close(format::Timeline& timeline) {
  if (timing_.steps.empty()) return;
  forEachTime(timeline, [&](Flicks& time) {
    timing_.times.push_back(isOpen(time) ? stepOf(time) + 1 : 0);
    time = (*this)[time];
  });
  timeline.timing = std::move(timing_);
}

}  // namespace tween::flatten
