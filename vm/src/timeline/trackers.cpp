#include "timeline/trackers.hpp"

#include <algorithm>

#include "format/floats.hpp"

namespace tween::detail {

void TrackerState::look(const Kernels& kernels, const Frame& frame, const Parts* seen) const {
  Parts target{format::kNotANumber, format::kNotANumber, format::kNotANumber, format::kNotANumber};
  if (seen != nullptr || !tracker_.value.empty()) {
    for (std::size_t i = 0; i < tracker_.width; ++i)
      target[i] = seen != nullptr ? (*seen)[i] : frame[tracker_.value[i]];
    if (tracker_.isQuat) target = kernels.normalize(target);
  }
  // A target that is gone, or that the host has left a NaN in, stays where it was last seen.
  for (std::size_t i = 0; i < tracker_.width; ++i) {
    if (format::isFinite(target[i])) at(kSeen, i) = target[i];
  }
}

void TrackerState::followBySpring(const Evaluator& evaluator, const format::Repeat& repeat, Flicks from,
                                  Playhead to) const {
  Cursor cursor;
  TrackTimes(evaluator.timeline(), tracker_.block, repeat).locate(to, cursor);
  if (cursor.instruction == nullptr) return;
  const std::size_t width = tracker_.width;
  if (!format::isFinite(at(kLive, 0))) {
    from = cursor.instruction->begin;
    const format::Slot* points = evaluator.operandsAt(cursor);
    for (std::size_t i = 0; i < width; ++i) {
      at(kLive, i) = evaluator.frame()[points[i]];
      at(kFallback, i) = evaluator.frame()[points[width + i]];
      at(kVelocity, i) = evaluator.frame()[points[2 * width + i]];
      at(kKept, i) = format::isFinite(at(kSeen, i)) ? format::kNotANumber : 0;  // Anything else, so that it sets out.
    }
  }
  constexpr std::size_t kMostRegisters = 7 * 4 + 2;
  float columns[kMostRegisters * kVectorLanes] = {};
  const double before[kVectorLanes] = {static_cast<double>(from)};
  const double now[kVectorLanes] = {static_cast<double>(to.time)};
  for (std::size_t i = 0; i < registersOf(tracker_); ++i) columns[i * kVectorLanes] = registers_[first_ + i];
  evaluator.kernels().follow(evaluator.frame(), {tracker_, columns, kVectorLanes}, before, now, 1);
  for (std::size_t i = 0; i < registersOf(tracker_); ++i) registers_[first_ + i] = columns[i * kVectorLanes];
}

void TrackerState::fillIn(const Evaluator& evaluator, const format::Repeat& repeat, Playhead playhead) const {
  if (!tracker_.spring.empty()) return followBySpring(evaluator, repeat, playhead.time, playhead);
  Cursor cursor;
  TrackTimes(evaluator.timeline(), tracker_.block, repeat).locate(playhead, cursor);
  if (playhead.time >= 0 && cursor.instruction == nullptr) return;
  const auto isLater = [](const Cursor::Level& level) { return level.period != 0; };
  const bool isPast = playhead.time < 0 || !cursor.moving || cursor.mirrored ||
                      std::any_of(cursor.levels, cursor.levels + cursor.depth, isLater);
  for (std::size_t i = 0; i < tracker_.width; ++i) {
    if (!format::isFinite(at(kLive, i))) at(kLive, i) = at(kSeen, i);
    if (isPast && !format::isFinite(at(kKept, i))) at(kKept, i) = at(kSeen, i);
  }
}

void TrackerState::follow(const Evaluator& evaluator, const format::Repeat& repeat, Playhead from, Playhead to) const {
  if (!tracker_.spring.empty()) return followBySpring(evaluator, repeat, from.time, to);
  bool isKnown = true;
  for (std::size_t i = 0; i < tracker_.width; ++i) isKnown = isKnown && format::isFinite(at(kKept, i));
  if (!isKnown) fillIn(evaluator, repeat, to);
  const TrackTimes times(evaluator.timeline(), tracker_.block, repeat);
  Cursor cursor;
  times.locate(to, cursor);
  if (times.lastTouch(from, to, cursor) == kNever) return;

  // It has ended on the way, unless the way lies within the tween or the hold before it.
  bool hasEnded = to.time >= from.time;
  if (cursor.moving && hasEnded) {
    hasEnded = false;
    if (const Playhead edge{cursor.begin - 1, {}}; from.time <= edge.time) {
      times.locate(edge, cursor);
      hasEnded = times.lastTouch(from, edge, cursor) != kNever;
    }
  }
  for (std::size_t i = 0; i < tracker_.width; ++i) {
    at(kLive, i) = at(kSeen, i);
    if (hasEnded) at(kKept, i) = at(kSeen, i);
  }
}

}  // namespace tween::detail
