#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "format/bytecode.hpp"

// The parts of verify that snapshots and Program share with it.

namespace tween::format {

/// What a curve needs, with its crossFades written out.
struct CurveNeeds {
  std::uint32_t size = 1;
  std::uint32_t registers = 0;  ///< One more than the highest that it uses.
};

/// Checks curves against the numbers of constants and extern eases that go with them.
Result<std::vector<CurveNeeds>> verifyCurves(std::span<const Curve> curves, std::span<const float> constants,
                                             std::size_t externEases);

/// The rule that its times break, or null. All else in it must have been verified.
const char* faultInTimes(const Timeline& timeline);

/// The length of all of a repeat's cycles, or kEndless. Its cycles must be few enough not to overflow.
constexpr Flicks totalLength(const Repeat& repeat) {
  return repeat.cycles == kForever || repeat.length == kEndless ? kEndless : repeat.length * repeat.cycles;
}

template <class T>
std::span<const T> slice(const std::vector<T>& items, Range range) {
  return {items.data() + range.first, range.count};
}

}  // namespace tween::format
