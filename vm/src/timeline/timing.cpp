#include "timeline/timing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <tuple>

#include "format/floats.hpp"
#include "format/sort.hpp"

namespace tween::detail {
namespace {

using format::Number;
using format::Operator;

bool isLength(double flicks) { return flicks >= 0 && flicks <= static_cast<double>(format::kMaxLength); }

std::optional<double> foldExactly(Operator op, double a, double b) {
  switch (op) {
    case Operator::kAdd: return a + b;
    case Operator::kSubtract: return a - b;
    case Operator::kMultiply: return a * b;
    case Operator::kDivide: return b == 0 ? std::numeric_limits<double>::infinity() : a / b;
    case Operator::kMin: return std::min(a, b);
    case Operator::kMax: return std::max(a, b);
    case Operator::kAbs: return std::abs(a);
    case Operator::kSqrt: return a >= 0 ? std::sqrt(a) : std::numeric_limits<double>::infinity();
    default: return std::nullopt;
  }
}

Error refusal(const TimelineData& timeline, std::string_view why, std::optional<format::Location> at = {}) {
  std::string text = "with these arguments " + inQuotes(timeline.code->name) + " cannot be played: ";
  text += why;
  if (at) {
    const std::string& file = timeline.module().files[at->file];
    text += " (" + (file.empty() ? "line " : file + ':') + std::to_string(at->line) + ')';
  }
  return Error(ErrorCode::kInvalidArgument, std::move(text));
}

/// The first of two jumps at one instant that are not in source order, or null.
const format::Instruction* findSwapped(const format::Timeline& code) {
  for (const format::Block& block : code.blocks) {
    const auto instructions = format::slice(code.instructions, block.instructions);
    const auto found = std::ranges::adjacent_find(instructions, [](auto& first, auto& second) {
      return first.begin == second.begin + second.length && second.order != 0 && first.order > second.order;
    });
    if (found != instructions.end()) return &*found;
  }
  return nullptr;
}

}  // namespace

Number fold(format::Arithmetic arithmetic, Operator op, const std::array<Number, 3>& inputs) {
  const auto [a, b, c] = inputs;
  const std::optional<double> exact = foldExactly(op, a.exact, b.exact);
  if (exact && arithmetic == format::Arithmetic::kTime) return {0, std::round(*exact)};
  if (exact && arithmetic == format::Arithmetic::kRatio) {
    const bool fits = std::abs(*exact) <= double{std::numeric_limits<float>::max()};
    return {fits ? static_cast<float>(*exact) : format::kNotANumber, *exact};
  }
  const float value = foldValues(op, a.value, b.value, c.value);
  return {value, exact.value_or(value)};
}

// The product needs 128 bits, but an estimate in doubles is only a little off, and the remainder that corrects it fits
// in 64.
double rescale(double time, double to, double from) {
  if (from == 0) return 0;
  const double estimate = time / from * to;
  if (!isLength(time) || !isLength(to) || !isLength(from) || from < 1 || !isLength(estimate))
    return format::kNotANumber;
  const auto wide = [](double whole) { return static_cast<std::uint64_t>(whole); };
  const auto remainder = static_cast<Flicks>(wide(time) * wide(to) - wide(estimate) * wide(from));
  const auto divisor = static_cast<Flicks>(from);
  const Flicks correction = remainder / divisor - (remainder % divisor < 0 ? 1 : 0);
  return static_cast<double>(static_cast<Flicks>(estimate) + correction);
}

Number asWritten(float value) {
  double scale = 1;
  for (int decimals = 0; decimals <= 22 && format::isFinite(value); ++decimals, scale *= 10) {
    const double written = std::round(double{value} * scale) / scale;
    if (static_cast<float>(written) == value) return {value, written};
  }
  return {value, value};
}

void runTiming(const TimelineData& timeline, std::span<const std::int64_t> key, std::vector<Number>& numbers) {
  using Kind = format::TimeStep::Kind;
  const std::vector<format::TimeStep>& steps = timeline.code->timing.steps;
  numbers.clear();
  numbers.reserve(steps.size());
  std::size_t nextRegister = key.size() - timeline.keyRegisters.size();
  for (const format::TimeStep& step : steps) {
    std::array<Number, 3> inputs{};
    for (std::size_t i = 0; step.kind >= Kind::kFold && i < inputCount(step); ++i) inputs[i] = numbers[step.inputs[i]];
    switch (step.kind) {
      case Kind::kConstant: numbers.push_back(step.number); break;
      case Kind::kArgument: numbers.push_back({0, static_cast<double>(key[step.inputs[0]])}); break;
      case Kind::kRegister:
        numbers.push_back(asWritten(std::bit_cast<float>(static_cast<std::uint32_t>(key[nextRegister++]))));
        break;
      case Kind::kFold: numbers.push_back(fold(step.arithmetic, step.op, inputs)); break;
      case Kind::kRescale: numbers.push_back({0, rescale(inputs[0].exact, inputs[1].exact, inputs[2].exact)}); break;
    }
  }
}

Variant::Variant(const TimelineData& original, bool isWeighted) : code(*original.code), data(original) {
  data.code = &code;
  code.timing = {};
  data.isWeighted = isWeighted;
  if (!isWeighted) return;
  code.overlays.insert(code.overlays.end(), code.tracks.begin(), code.tracks.end());
  code.tracks.clear();
  data.poses = nullptr;
  analyseTimes(data);
}

Result<> Variant::retime(std::span<const std::int64_t> key, std::vector<Number>& scratch) {
  const TimelineData& original = data.original();
  const format::Timing& timing = original.code->timing;
  runTiming(original, key, scratch);
  const std::span<const Number> numbers = scratch;
  std::ranges::copy(key, data.key.begin());
  for (const format::TimeRule& rule : timing.rules) {
    const double low = numbers[rule.low].exact;
    const double high = numbers[rule.high].exact;
    if (high < low || (high == low && describe(rule.fault).count == 0))
      return refusal(original, describe(rule.fault).name, rule.location);
  }
  if (!std::ranges::all_of(numbers, [](Number it) { return format::isFinite(it.value) && format::isFinite(it.exact); }))
    return refusal(original, "a time is not finite, or passes the limit of 100 days");
  for (std::size_t i = 0; i < timing.registers.size(); ++i) data.timed[i] = numbers[timing.registers[i]].value;
  if (timing.steps.empty()) return {};

  code.emits = original.code->emits;  // In the order that Timing::times has.
  bool fits = true;
  forEachTime(code, [&, step = timing.times.begin()](Flicks& time) mutable {
    const std::uint32_t given = *step++;
    if (given == 0) return;
    fits = fits && isLength(numbers[given - 1].exact);
    if (fits) time = static_cast<Flicks>(numbers[given - 1].exact);
  });
  if (!fits) return refusal(original, "it passes the limit of 100 days");
  for (const format::EventBlock& block : code.eventBlocks) {
    format::sortBy(std::span(code.emits).subspan(block.emits.first, block.emits.count),
                   [](const format::Emit& it) { return std::tuple(it.time, it.order); });
  }
  if (const char* fault = faultInTimes(code)) return refusal(original, fault);
  if (const format::Instruction* swapped = findSwapped(code))
    return refusal(original, describe(format::TimeFault::kOverlap).name, swapped->location);
  analyseTimes(data);
  return {};
}

}  // namespace tween::detail
