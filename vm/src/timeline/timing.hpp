#pragma once

#include <memory>
#include <span>
#include <vector>

#include "timeline/program_data.hpp"

// Times that a play gives. The VM does the compiler's sums again, and plays a copy of the timeline that has the
// results: a variant. Nothing else in the VM needs to know that a time was not written in the source.
namespace tween::detail {

/// What the VM makes of an operation in cycle 0, with a short cut for those that IEEE 754 leaves no choice in. The
/// compiler folds constants with this, so that they have the bits that the same arguments would give.
inline float foldValues(format::Operator op, float a, float b, float c) {
  switch (op) {
    case format::Operator::kAdd: return a + b;
    case format::Operator::kSubtract: return a - b;
    case format::Operator::kMultiply: return a * b;
    default: return kernels().operateOne(op, a, b, c);
  }
}

/// The arithmetic of format::TimeStep, with which the compiler folds its constants too.
format::Number fold(format::Arithmetic arithmetic, format::Operator op, const std::array<format::Number, 3>& inputs);
/// `time * to / from`, rounded down; 0 if `from` is. All four are whole numbers from 0 to kMaxLength, or it is NaN.
double rescale(double time, double to, double from);
/// A float as it would have been written in a source: with the fewest decimals that give it.
format::Number asWritten(float value);

/// What each step of a timeline's timing comes to.
void runTiming(const TimelineData& timeline, std::span<const std::int64_t> key, std::vector<format::Number>& numbers);

/// A copy of a timeline of a program; if `isWeighted`, with its plain statements as an overlay.
struct Variant {
  Variant(const TimelineData& original, bool isWeighted);
  Variant(const Variant&) = delete;
  Variant& operator=(const Variant&) = delete;

  /// Gives it the times for a key, whatever it had before. After an error it has none.
  Result<> retime(std::span<const std::int64_t> key, std::vector<format::Number>& scratch);

  format::Timeline code;
  TimelineData data;
};

}  // namespace tween::detail
