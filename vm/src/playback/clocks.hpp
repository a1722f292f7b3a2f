#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "playback/motion.hpp"

namespace tween::detail {

struct ClockState {
  std::uint16_t parent = 0;
  double rate = 1;  ///< As the host gave it.
  Motion motion;    ///< On its parent's time.
  int carry = 0;
};

/// The tree of clocks. A moment is a time on clock 0, the Vm's own.
class Clocks {
 public:
  static constexpr std::size_t kMaxClocks = 65535;
  static constexpr std::size_t kMaxDepth = 64;

  [[nodiscard]] bool has(Clock clock) const { return clock.id < clocks_.size(); }
  [[nodiscard]] Result<> check(Clock clock) const {
    return has(clock) ? Result<>() : Error(ErrorCode::kNotFound, "the clock is not one of this Vm's");
  }
  Result<Clock> add(Clock parent, Flicks now);
  void setRate(std::uint16_t clock, double rate, Flicks now);
  [[nodiscard]] double rate(std::uint16_t clock) const { return clocks_[clock].rate; }
  [[nodiscard]] bool isStopped(std::uint16_t clock) const {
    return clock != 0 && (clocks_[clock].rate == 0 || isStopped(clocks_[clock].parent));
  }
  [[nodiscard]] bool descendsFrom(std::uint16_t clock, std::uint16_t ancestor) const;

  [[nodiscard]] Flicks timeAt(std::uint16_t clock, Flicks moment) const {
    return clock == 0 ? moment : clocks_[clock].motion.at(timeAt(clocks_[clock].parent, moment));
  }
  /// The first moment at which a clock shows a time, as the rates stand; kNever if it will not.
  [[nodiscard]] Flicks momentOf(std::uint16_t clock, Flicks time) const {
    for (; clock != 0 && time != kNever; clock = clocks_[clock].parent)
      time = clocks_[clock].motion.reaches(time, false);
    return time;
  }
  /// Every clock's time. Lasts until the next call.
  std::span<const Flicks> timesAt(Flicks moment);

  /// For snapshots. Clocks that were added after the snapshot stay, at their rates.
  [[nodiscard]] const std::vector<ClockState>& states() const { return clocks_; }
  [[nodiscard]] static bool areValid(std::span<const ClockState> states, Flicks now);
  void restore(std::span<const ClockState> states, Flicks now);

 private:
  std::vector<ClockState> clocks_{1};
  std::vector<Flicks> times_{0};
};

}  // namespace tween::detail
