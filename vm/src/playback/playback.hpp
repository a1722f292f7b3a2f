#pragma once

#include <hwy/base.h>

#include "playback/clocks.hpp"
#include "playback/record.hpp"
#include "playback/tables.hpp"
#include "timeline/events.hpp"

namespace tween::detail {

/// A view of all the parts of one playback. Adding a playback can move them, so a view must not be held across a
/// callback.
struct Playback {
  PlaybackId id;
  Record& record;
  Link& link;
  Table& table;
  Page& page;
  TimeColumns& columns;
  std::size_t lane;

  [[nodiscard]] const TimelineData& timeline() const { return *link.data; }
  [[nodiscard]] const format::Timeline& code() const { return *link.code; }
  [[nodiscard]] std::uint32_t roles() const { return table.shape().roles; }
  [[nodiscard]] Entity& entity(std::size_t role = 0) const { return table.entities(page, role)[lane]; }
  [[nodiscard]] Registers registers() const { return table.registers(page, lane); }
  /// See Page::outputs.
  [[nodiscard]] float& output(std::size_t column, AdditiveOutput which = kValueOutput) const {
    return table.outputs(page)[which * link.fieldCount() + column].lanes[lane];
  }

  [[nodiscard]] bool isIn(LaneSet set) const { return hasLane(page[set], lane); }
  void putIn(LaneSet set, bool value = true) const { assign(page[set], value); }
  [[nodiscard]] bool isGone(std::size_t role) const { return hasLane(table.lanes(page, kGone, role), lane); }
  void setGone(std::size_t role, bool value = true) const { assign(table.lanes(page, kGone, role), value); }
  [[nodiscard]] bool isStacked(std::size_t role) const { return hasLane(table.lanes(page, kStacked, role), lane); }
  void setStacked(std::size_t role, bool value) const { assign(table.lanes(page, kStacked, role), value); }
  /// Whether a crossfade writes its values for it. An additive playback's fade only scales its offset.
  [[nodiscard]] bool isBlended() const { return record.inFade && !link.isAdditive; }

  [[nodiscard]] format::Repeat repeat() const { return {code().repeat.length, record.cycles, record.pingPong}; }
  [[nodiscard]] Flicks length() const { return format::totalLength(repeat()); }
  /// The time at which it completes, going the way it is; beyond every time if it never does.
  [[nodiscard]] Flicks end() const { return !record.backwards ? length() : record.cycles == kForever ? -kNever : 0; }
  /// Where it starts, unless it is synced.
  [[nodiscard]] Flicks beginning() const { return record.backwards && length() != kNever ? length() : 0; }
  [[nodiscard]] Events events() const { return {timeline(), repeat(), record.belowZero}; }
  [[nodiscard]] TrackTimes times(std::size_t track) const { return {timeline(), code().tracks[track].block, repeat()}; }
  /// Whether it has read the track that is at this place in TimelineData::touches.
  [[nodiscard]] bool hasRead(std::size_t touch) const {
    return touch < record.reads || (record.primed && timeline().touches[touch].hasFrom);
  }

  // ---- Its time

  [[nodiscard]] std::uint16_t clock() const { return columns.clock[lane]; }
  [[nodiscard]] TimeMap timeMap() const {
    return {columns.anchorClock[lane], columns.anchorLocal[lane], columns.rate[lane]};
  }
  [[nodiscard]] double speed() const { return nudge(columns.rate[lane], record.nudged ? -1 : 0); }
  void setRate(double rate) const {
    columns.rate[lane] = rate;
    table.hasRates |= rate != 1;
  }
  void setSpeed(double speed) const {
    setRate(rateFor(speed));
    record.nudged = needsNudge(speed);
    if (speed != 0) record.backwards = speed < 0;
    record.belowZero = record.belowZero || record.backwards;
  }
  /// The first moment at which the playhead is at a time or past it, as things stand.
  [[nodiscard]] Flicks momentOf(Flicks time, const Clocks& clocks) const {
    return clocks.momentOf(clock(), timeMap().reaches(time, record.backwards));
  }
  /// Lets its time run on from its position. One that is paused has no delay left.
  void anchor(Flicks clockTime) const {
    columns.anchorClock[lane] = record.paused ? 0 : clockTime;
    columns.anchorLocal[lane] = position();
  }
  /// For one that is waiting.
  void startFrom(Flicks time) const { columns.position[lane] = columns.anchorLocal[lane] = record.stop = time; }
  /// Stops its time where it is: `anchorClock` is then what is left of the delay.
  void pause(Flicks clockTime) const {
    assert(!record.paused);
    columns.anchorClock[lane] = std::max(columns.anchorClock[lane] - clockTime, Flicks{0});
    columns.anchorLocal[lane] = position();
    record.paused = true;
  }
  void resume(Flicks clockTime) const {
    columns.anchorClock[lane] += clockTime;
    record.paused = false;
  }

  // ---- Its playhead: how far its writes have been made

  [[nodiscard]] Flicks position() const { return columns.position[lane]; }
  [[nodiscard]] Playhead playhead() const { return {position(), {record.substep, record.endingSide}}; }
  void setSubstep(Substep substep) const {
    record.substep = substep.order;
    record.endingSide = substep.endingSide;
  }
  void setPlayhead(Playhead playhead) const {
    columns.position[lane] = playhead.time;
    setSubstep(playhead.substep);
    putIn(kUnwritten, false);
    dropRows();
  }
  [[nodiscard]] bool isAt(const Playhead& other) const {
    return position() == other.time && record.substep == other.substep.order &&
           record.endingSide == other.substep.endingSide && !isIn(kUnwritten);
  }
  /// Whether it has got to its stop, and has not yet done all that there is to do there.
  [[nodiscard]] bool isAtStop() const { return position() == record.stop && record.fired != kAllFired; }
  /// Where the playhead belongs at a moment. It waits at the stop, with only the endings of that instant behind it.
  [[nodiscard]] Playhead playheadAt(Flicks moment, const Clocks& clocks) const {
    if (!record.isMoving()) return playhead();
    const Flicks time = timeMap().at(clocks.timeAt(clock(), moment));
    if (record.backwards ? time > record.stop : time < record.stop) return {time, {}};
    if (position() == record.stop) return playhead();
    return {record.stop, record.backwards ? Substep{} : Substep::endings()};
  }

  // ---- What the sweep knows of it

  /// Says that its time or registers have changed behind the pool's back.
  void dropRows() const {
    if (table.plan() == nullptr) page[kStale] |= laneBit(lane);
  }
  /// Brings the sets of lanes that follow from its record up to date. Returns whether kActive has changed.
  HWY_INLINE bool updateLanes() const {
    const bool isActive =
        record.isAdvancing() && !link.tracks.empty() && !(record.isFadingOut() && position() == end());
    if (link.hasTrackers) putIn(kTracking, !record.paused && (record.isUnderWay() || record.inFade));
    if (table.plan() != nullptr) putIn(kAtEnd, isActive && position() == length());
    table.hasRepeats |= record.cycles != 1;
    if (isActive == isIn(kActive)) return false;
    page[kActive] ^= laneBit(lane);
    table.activeCount = isActive ? table.activeCount + 1 : table.activeCount - 1;
    return true;
  }
  void setPrimed() const {
    record.primed = true;
    if (table.plan() != nullptr) putIn(kPrimed);
  }

 private:
  void assign(Lanes& lanes, bool value) const { lanes = (lanes & ~laneBit(lane)) | Lanes{value} << lane; }
};

}  // namespace tween::detail
