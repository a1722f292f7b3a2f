#pragma once

#include <bit>
#include <span>

#include "timeline/evaluate.hpp"
#include "tween/value.hpp"

// From what the host passes to what a playback's registers hold.

namespace tween::detail {

/// A playback's place among those of its play.
struct Place {
  std::uint32_t index = 0;
  std::uint32_t count = 1;
  std::uint64_t seed = 0;
};

/// Arguments matched with a timeline's parameters.
class Arguments {
 public:
  Arguments(const TimelineData& timeline, std::span<const Argument> given) : timeline_(timeline), given_(given) {
    while (positional_ < given.size() && given[positional_].name.empty()) ++positional_;
  }

  /// Checks them, and fills in their registers, but for those of eases. `registers` has room for
  /// TimelineData::workingFloats. In immediate mode, entity parameters need no argument.
  [[nodiscard]] Result<> fill(const Kernels& kernels, const Environment& environment, float* registers,
                              bool needsEntities = true) const;
  /// Calls `visit` with each word of their TimingKey. The registers of the arguments and the place have been filled.
  template <class Visit>
  void forEachKeyWord(const float* registers, Visit visit) const {
    for (std::size_t i = 0; i < timeline_.parameters.size(); ++i) {
      if (timeline_.parameters[i].type == Type::kTime) visit((*this)[i]->time().flicks());
    }
    for (const std::uint32_t place : timeline_.keyRegisters) visit(std::bit_cast<std::uint32_t>(registers[place]));
  }
  /// Whether that is the key of the timeline itself, so that they need no variant.
  [[nodiscard]] bool keepTimes(const float* registers) const {
    bool isSame = true;
    auto word = timeline_.key.begin();
    if (!timeline_.key.empty()) forEachKeyWord(registers, [&](std::int64_t given) { isSame &= given == *word++; });
    return isSame;
  }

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

/// For a timeline that has registers for it.
void fillPlace(const TimelineData& timeline, const Place& place, float* registers);
/// Fills in the other registers that a playback begins with. The timeline is the variant that it plays.
Result<> fillRest(const Kernels& kernels, const Environment& environment, const TimelineData& timeline,
                  float* registers);

/// Stirs a word into a hash.
inline std::uint64_t stir(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 29;
}

Result<> checkWeight(double weight);

/// The place of the parameter with this name.
Result<std::size_t> findParameter(const TimelineData& timeline, std::string_view name);
Result<> checkArgument(const TimelineData& timeline, std::size_t parameter, const Value& value,
                       const Environment& environment);
/// Whether the host has supplied the extern eases that it is made of.
Result<> checkEase(const Ease& ease, const Environment& environment);
/// Whether the host has supplied all the extern eases and properties that the timeline's statements use.
Result<> checkExterns(const TimelineData& timeline, const Environment& environment);

inline bool isNumeric(Type type) { return type <= Type::kQuat; }
/// Writes the registers for a value that fits a numeric type. There must be room for four.
void copyNumbers(const Kernels& kernels, Type type, const Value& value, float* to);

}  // namespace tween::detail
