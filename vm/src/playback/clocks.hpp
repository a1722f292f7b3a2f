#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "playback/time_map.hpp"

namespace tween::detail {

struct ClockState {
  std::uint16_t parent = 0;
  double rate = 1;   ///< As the host gave it.
  TimeMap timeMap;   ///< On its parent's time.
  int rounding = 0;  ///< See takeWholeFlick.
};

/// The tree of clocks. A moment is a time on clock 0, the Vm's own.
class Clocks {
 public:
  static constexpr std::size_t kMaxClocks = 65535;
  static constexpr std::size_t kMaxDepth = 64;

  [[nodiscard]] bool has(Clock clock) const { return clock.id < times_.size(); }
  [[nodiscard]] Result<> check(Clock clock) const {
    return has(clock) ? Result<>() : Error(ErrorCode::kNotFound, "the clock is not one of this Vm's");
  }
  Result<Clock> add(Clock parent, Flicks now);
  void setRate(std::uint16_t clock, double rate, Flicks now);
  [[nodiscard]] double rate(std::uint16_t clock) const { return clocks_[clock].rate; }
  /// Against the Vm's own time.
  [[nodiscard]] double totalRate(std::uint16_t clock) const {
    return clock == 0 ? 1 : clocks_[clock].rate * totalRate(clocks_[clock].parent);
  }
  [[nodiscard]] bool isStopped(std::uint16_t clock) const {
    while (clock != 0 && clocks_[clock].rate != 0) clock = clocks_[clock].parent;
    return clock != 0;
  }
  /// Calls `visit` with a clock and all that descend from it.
  template <class Visit>
  void forEachFrom(std::uint16_t clock, Visit visit) const {
    visit(clock);
    for (std::uint16_t child = tree_[clock].firstChild; child != 0; child = tree_[child].nextSibling)
      forEachFrom(child, visit);
  }
  [[nodiscard]] std::size_t count() const { return clocks_.size(); }
  /// Says that the host has used a clock, so that snapshots must hold it from now on.
  void noteUse(Clock clock) { saved_ = std::max<std::size_t>(saved_, clock.id + 1); }

  [[nodiscard]] Flicks timeAt(std::uint16_t clock, Flicks moment) const {
    return clock == 0 ? moment : timeOfAdded(clock, moment);
  }
  /// The first moment at which a clock shows a time, as the rates stand; kNever if it will not.
  [[nodiscard]] Flicks momentOf(std::uint16_t clock, Flicks time) const {
    return clock == 0 ? time : momentOfAdded(clock, time);
  }
  /// Every clock's time. Lasts until the next call.
  std::span<const Flicks> timesAt(Flicks moment);

  /// What a snapshot holds. Restoring one keeps the clocks that were added since, at their rates, so that the host's
  /// ids stay valid. Until they are used again they are left out of snapshots, which thus come out as they went in.
  [[nodiscard]] std::span<const ClockState> states() const { return std::span(clocks_).first(saved_); }
  [[nodiscard]] static bool areValid(std::span<const ClockState> states, Flicks now);
  void restore(std::span<const ClockState> states, Flicks now);

 private:
  struct Node {
    std::uint16_t firstChild = 0;
    std::uint16_t nextSibling = 0;
  };
  [[nodiscard]] Flicks timeOfAdded(std::uint16_t clock, Flicks moment) const;
  [[nodiscard]] Flicks momentOfAdded(std::uint16_t clock, Flicks time) const;
  void addToTree(std::size_t clock) {
    tree_[clock] = {0, std::exchange(tree_[clocks_[clock].parent].firstChild, static_cast<std::uint16_t>(clock))};
  }

  std::vector<ClockState> clocks_{1};
  std::size_t saved_ = 1;
  std::vector<Node> tree_{1};
  std::vector<Flicks> times_{0};
};

}  // namespace tween::detail
