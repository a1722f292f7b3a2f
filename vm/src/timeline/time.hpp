#pragma once

#include <cstdint>
#include <optional>

#include "timeline/program_data.hpp"

// Whole-number arithmetic on timeline time.

namespace tween::detail {

/// 100 years: the range of a Time, and of every clock. Sums of a few such times do not overflow.
inline constexpr Flicks kMaxTime = Flicks{36525} * 24 * 60 * 60 * Time::kFlicksPerSecond;
/// Later than any time.
inline constexpr Flicks kNever = format::kEndless;

inline bool isValid(Time time) { return time.flicks() >= -kMaxTime && time.flicks() <= kMaxTime; }
inline bool isSpan(Time time) { return time.flicks() >= 0 && time.flicks() <= kMaxTime; }
/// For a time that is not a span.
Error badTime(const char* name);

/// Rounds down. The divisor is positive.
inline std::int64_t floorDivide(Flicks time, Flicks divisor) {
  if (time >= 0 && time < divisor) return 0;
  const std::int64_t quotient = time / divisor;
  return quotient - (time % divisor < 0 ? 1 : 0);
}

/// A time within a repeat.
struct CycleTime {
  std::int64_t cycle = 0;
  Flicks time = 0;  ///< In the body, so it runs backwards in a mirrored cycle.
  bool mirrored = false;
};

/// The end of the last cycle belongs to that cycle; any other boundary to the new one, unless `endingSide`. Only an
/// endless repeat has times below 0.
inline CycleTime split(const format::Repeat& repeat, Flicks time, bool endingSide = false) {
  if (repeat.cycles == 1) return {0, time, false};
  std::int64_t cycle = floorDivide(time, repeat.length);
  Flicks rest = time - cycle * repeat.length;
  if (cycle == repeat.cycles || (endingSide && rest == 0 && cycle != 0)) {
    --cycle;
    rest = repeat.length;
  }
  const bool mirrored = repeat.pingPong && (cycle & 1) != 0;
  return {cycle, mirrored ? repeat.length - rest : rest, mirrored};
}

/// A timeline's own repeat, with what a play or a sample puts in its place.
Result<format::Repeat> chooseRepeat(const format::Timeline& timeline, std::optional<std::int64_t> times,
                                    std::optional<bool> pingPong);

struct Progress {
  double fraction = 0;
  CycleTime at;
  std::uint32_t step = 0;
};
Progress progressOf(const format::Timeline& timeline, const format::Repeat& repeat, Flicks time,
                    bool endingSide = false);

}  // namespace tween::detail
