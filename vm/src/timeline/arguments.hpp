#pragma once

#include <algorithm>
#include <span>

#include "format/floats.hpp"
#include "timeline/evaluate.hpp"
#include "tween/value.hpp"

// From what the host passes to what a playback's registers hold.

namespace tween::detail {

/// Arguments matched with a timeline's parameters.
class Arguments {
 public:
  Arguments(const TimelineData& timeline, std::span<const Argument> given) : timeline_(timeline), given_(given) {
    while (positional_ < given.size() && given[positional_].name.empty()) ++positional_;
  }

  /// Whether each has a parameter that it fits, and each parameter a value.
  [[nodiscard]] Result<> check(const Environment& environment, bool needsEntities) const;
  /// The parameter's argument or its default. Null if it has neither.
  [[nodiscard]] const Value* operator[](std::size_t parameter) const;

 private:
  const TimelineData& timeline_;
  std::span<const Argument> given_;
  std::size_t positional_ = 0;
};

/// The place of the parameter with this name.
Result<std::size_t> findParameter(const TimelineData& timeline, std::string_view name);
Result<> checkArgument(const TimelineData& timeline, std::size_t parameter, const Value& value,
                       const Environment& environment);
/// Whether the host has supplied the extern eases that it is made of.
Result<> checkEase(const Ease& ease, const Environment& environment);
/// Whether the host has supplied all the extern eases and properties that the timeline's statements use.
Result<> checkExterns(const TimelineData& timeline, const Environment& environment);

/// For arguments that are each fine, but with which Evaluator::setUp fails.
Error notFiniteWith(const TimelineData& timeline);

inline bool isNumeric(Type type) { return type <= Type::kQuat; }
/// Null if some numbers can be a value of a type; else what is wrong with them.
inline const char* misfitOf(Type type, std::span<const float> numbers) {
  for (const float number : numbers) {
    if (!format::isFinite(number)) return "is not finite";
  }
  const bool isZero =
      type == Type::kQuat && std::all_of(numbers.begin(), numbers.end(), [](float x) { return x == 0; });
  return isZero ? "has no length, so it is not a rotation" : nullptr;
}
/// The registers for a value that fits a numeric type.
Parts numbersOf(const Kernels& kernels, Type type, const Value& value);

}  // namespace tween::detail
