#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <limits>

namespace tween {

/// A moment or a length, as a whole number of flicks. Whole numbers add up exactly, which is why results do not depend
/// on how time is cut into ticks.
class Time {
 public:
  /// Divides by every common frame rate, and by 1000.
  static constexpr std::int64_t kFlicksPerSecond = 705'600'000;

  constexpr Time() = default;
  /// Rounds to the nearest flick. NaN, infinity and anything past 100 years give a time that every call refuses.
  Time(double seconds);
  template <class Rep, class Period>
  Time(std::chrono::duration<Rep, Period> duration) : Time(std::chrono::duration<double>(duration).count()) {}

  static constexpr Time fromFlicks(std::int64_t flicks) {
    Time time;
    time.flicks_ = flicks;
    return time;
  }
  /// The length of something endless. It has two names, since Qt makes a macro of the second.
  static constexpr Time endless() { return fromFlicks(INT64_MAX); }
#pragma push_macro("forever")
#undef forever
  static constexpr Time forever() { return endless(); }
#pragma pop_macro("forever")

  [[nodiscard]] constexpr std::int64_t flicks() const { return flicks_; }
  [[nodiscard]] double seconds() const;

  friend constexpr auto operator<=>(const Time&, const Time&) = default;
  /// A sum or difference past 100 years is forever().
  friend Time operator+(Time a, Time b);
  friend Time operator-(Time a, Time b);

 private:
  std::int64_t flicks_ = 0;
};

/// As a number of cycles: no end.
inline constexpr std::int64_t kForever = INT64_MAX;

}  // namespace tween
