#include "playback/clocks.hpp"

#include "format/floats.hpp"

namespace tween::detail {
namespace {

std::size_t depthOf(std::span<const ClockState> clocks, std::size_t clock) {
  std::size_t depth = 0;
  for (; clock != 0; clock = clocks[clock].parent) ++depth;
  return depth;
}

}  // namespace

Result<Clock> Clocks::add(Clock parent, Flicks now) {
  if (!has(parent)) return Error(ErrorCode::kNotFound, "the parent is not a clock of this Vm");
  if (clocks_.size() > kMaxClocks) return Error(ErrorCode::kLimit, "a Vm has at most 65535 clocks");
  if (depthOf(clocks_, parent.id) >= kMaxDepth) return Error(ErrorCode::kLimit, "clocks nest at most 64 deep");
  const auto above = static_cast<std::uint16_t>(parent.id);
  clocks_.push_back({.parent = above, .timeMap = {.anchor = timeAt(above, now)}});
  times_.push_back(0);
  tree_.emplace_back();
  addToTree(clocks_.size() - 1);
  saved_ = clocks_.size();
  return Clock{static_cast<std::uint32_t>(clocks_.size() - 1)};
}

void Clocks::setRate(std::uint16_t clock, double rate, Flicks now) {
  ClockState& state = clocks_[clock];
  const Flicks above = timeAt(state.parent, now);
  const int whole = takeWholeFlick(state.rounding, state.timeMap.remainder(above), false);
  state.timeMap = {above, std::min(state.timeMap.at(above) + whole, kMaxTime), rateFor(rate)};
  state.rate = rate;
}

Flicks Clocks::timeOfAdded(std::uint16_t clock, Flicks moment) const {
  return clocks_[clock].timeMap.at(timeAt(clocks_[clock].parent, moment));
}

Flicks Clocks::momentOfAdded(std::uint16_t clock, Flicks time) const {
  return time == kNever ? kNever : momentOf(clocks_[clock].parent, clocks_[clock].timeMap.reaches(time, false));
}

std::span<const Flicks> Clocks::timesAt(Flicks moment) {
  times_[0] = moment;
  for (std::size_t i = 1; i < clocks_.size(); ++i) times_[i] = clocks_[i].timeMap.at(times_[clocks_[i].parent]);
  return times_;
}

bool Clocks::areValid(std::span<const ClockState> states, Flicks now) {
  if (states.empty() || states.size() > kMaxClocks + 1) return false;
  std::vector<Flicks> times{now};
  for (std::size_t i = 1; i < states.size(); ++i) {
    const ClockState& it = states[i];
    if (it.parent >= i || depthOf(states, i) > kMaxDepth || !format::isFinite(it.rate) || it.rate < 0 ||
        it.timeMap.anchor < 0 || it.timeMap.anchor > times[it.parent] || it.timeMap.base < 0 ||
        it.timeMap.base > kMaxTime || it.rounding < 0 || it.rounding > TimeMap::kRoundingUnits) {
      return false;
    }
    times.push_back(it.timeMap.at(times[it.parent]));
  }
  return true;
}

void Clocks::restore(std::span<const ClockState> states, Flicks now) {
  clocks_.resize(std::max(clocks_.size(), states.size()));
  times_.resize(clocks_.size());
  std::copy(states.begin() + 1, states.end(), clocks_.begin() + 1);
  for (std::size_t i = states.size(); i < clocks_.size(); ++i) {
    if (depthOf(clocks_, i) > kMaxDepth) clocks_[i].parent = 0;
    clocks_[i].timeMap = {timeAt(clocks_[i].parent, now), 0, clocks_[i].timeMap.rate};
  }
  saved_ = states.size();
  tree_.assign(clocks_.size(), {});
  for (std::size_t i = 1; i < clocks_.size(); ++i) addToTree(i);
}

}  // namespace tween::detail
