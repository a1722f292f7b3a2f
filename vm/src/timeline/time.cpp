#include "timeline/time.hpp"

#include <hwy/base.h>

#include <algorithm>

namespace tween::detail {

HWY_NOINLINE Error badTime(const char* name) {
  return Error(ErrorCode::kInvalidArgument, std::string(name) + " must be a time from 0 to 100 years");
}

HWY_NOINLINE Result<format::Repeat> chooseRepeat(const format::Timeline& timeline, std::optional<std::int64_t> times,
                                                 std::optional<bool> pingPong) {
  format::Repeat repeat = timeline.repeat;
  repeat.pingPong = pingPong.value_or(repeat.pingPong);
  repeat.cycles = times.value_or(pingPong.value_or(false) && repeat.cycles == 1 ? kForever : repeat.cycles);
  if (repeat.cycles == 1) return repeat;

  const auto refuse = [&](ErrorCode code, const char* why) { return Error(code, inQuotes(timeline.name) + why); };
  if (repeat.cycles < 1)
    return refuse(ErrorCode::kInvalidArgument, " cannot play less than once: times must be 1 or more");
  if (repeat.length == 0) return refuse(ErrorCode::kNotAllowed, " cannot repeat: it has no length");
  if (repeat.length == format::kEndless) return refuse(ErrorCode::kNotAllowed, " cannot repeat: it never ends");
  if (!timeline.canLoop && !repeat.pingPong) {
    return refuse(ErrorCode::kNotAllowed,
                  " cannot loop: 'start *' would compound from cycle to cycle, or its random draws would add up");
  }
  if (repeat.cycles != kForever && repeat.cycles > format::kMaxLength / repeat.length) {
    return refuse(ErrorCode::kLimit, " would pass the limit of 100 days for a finite timeline");
  }
  return repeat;
}

Progress progressOf(const format::Timeline& timeline, const format::Repeat& repeat, Flicks time, bool endingSide) {
  Progress progress{.at = split(repeat, time, endingSide)};
  const auto share = [](Flicks part, Flicks whole) { return static_cast<double>(part) / static_cast<double>(whole); };
  if (repeat.cycles == kForever) {
    progress.fraction = share(time - progress.at.cycle * repeat.length, repeat.length);
  } else if (repeat.length != format::kEndless) {
    progress.fraction = repeat.length == 0 ? 1 : share(time, format::totalLength(repeat));
  }
  const auto& groups = timeline.groups;
  progress.step = static_cast<std::uint32_t>(std::upper_bound(groups.begin() + 1, groups.end(), progress.at.time) -
                                             groups.begin() - 1);
  return progress;
}

}  // namespace tween::detail
