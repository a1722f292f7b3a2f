#pragma once

#include <span>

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

  /// Checks them, and fills in the registers that a playback begins with, but for those of eases. `registers` has room
  /// for TimelineData::workingFloats. In immediate mode, entity parameters need no argument.
  [[nodiscard]] Result<> fill(const Kernels& kernels, const Environment& environment, float* registers, bool needsEntities = true) const;
  /// The parameter's argument or its default. Null if it has neither.
  [[nodiscard]] const Value* operator[](std::size_t parameter) const {
    return parameter < positional_ ? &given_[parameter].value : findNamed(parameter);
  }

 private:
  [[nodiscard]] const Value* findNamed(std::size_t parameter) const;
  [[nodiscard]] Result<> checkNames() const;

  const TimelineData& timeline_;
  std::span<const Argument> given_;
  std::size_t positional_ = 0;
};

/// The place of the parameter with this name.
Result<std::size_t> findParameter(const TimelineData& timeline, std::string_view name);
Result<> checkArgument(const TimelineData& timeline, std::size_t parameter, const Value& value, const Environment& environment);
/// Whether the host has supplied the extern eases that it is made of.
Result<> checkEase(const Ease& ease, const Environment& environment);
/// Whether the host has supplied all the extern eases and properties that the timeline's statements use.
Result<> checkExterns(const TimelineData& timeline, const Environment& environment);

inline bool isNumeric(Type type) { return type <= Type::kQuat; }
/// The registers for a value that fits a numeric type.
Parts numbersOf(const Kernels& kernels, Type type, const Value& value);

}  // namespace tween::detail
