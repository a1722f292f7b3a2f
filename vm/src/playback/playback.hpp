#pragma once

#include <hwy/base.h>

#include "playback/clocks.hpp"
#include "playback/record.hpp"
#include "playback/tables.hpp"
#include "timeline/events.hpp"

namespace tween::detail {

/// A view of all the parts of one playback. Adding a playback can move them, so a view must not be held across a
/// callback. The functions that only rare cases reach take an id and are not inlined, which lets the common cases keep
/// the view in registers.
struct Playback {
  PlaybackId id;
  Record& record;
  Link& link;
  Table& table;
  Page& page;
  TimeColumns& columns;
  std::size_t lane;
  Lanes bit = laneBit(lane);
  /// Set by Playbacks::specialise, for a playback that is known to have none of the rarer features.
  bool isOrdinary = false;

  static constexpr Flags kRareFlags =
      kPaused | kBackwards | kWantsPrime | kHasPrimed | kBelowZero | kLayered | kInFade | kQueued | kTakesOver;
  [[nodiscard]] bool has(unsigned any) const { return record.has(isOrdinary ? any & ~unsigned{kRareFlags} : any); }
  [[nodiscard]] bool isAdditive() const { return !isOrdinary && link.isAdditive; }
  [[nodiscard]] bool hasTrackers() const { return !isOrdinary && link.hasTrackers; }
  [[nodiscard]] bool hasOverlays() const { return !isOrdinary && link.hasOverlays; }
  [[nodiscard]] bool inherits() const { return !isOrdinary && link.inherits; }
  [[nodiscard]] std::uint32_t roleOf(const LinkedTrack& track) const { return isOrdinary ? 0 : track.role; }
  [[nodiscard]] bool isMoving() const { return record.phase() == Phase::kRunning && !has(kPaused); }
  /// Displaced, and still running while a crossfade takes it out.
  [[nodiscard]] bool isFadingOut() const { return has(kInFade) && record.phase() == Phase::kCancelled; }
  /// Whether its playhead follows its clock.
  [[nodiscard]] HWY_INLINE bool isAdvancing() const { return isMoving() || (isFadingOut() && !has(kPaused)); }

  /// Whether its overlays show: from its start or its priming to its end, and while it is kept or fades out.
  [[nodiscard]] bool showsOverlays() const {
    const bool hasBegun = record.phase() == Phase::kRunning || (record.isUnderWay() && has(kHasPrimed));
    return link.hasOverlays && (hasBegun || record.isKept() || isFadingOut());
  }

  [[nodiscard]] const TimelineData& timeline() const { return *link.data; }
  [[nodiscard]] const format::Timeline& code() const { return *link.code; }
  [[nodiscard]] std::uint32_t roles() const { return isOrdinary ? 1 : table.shape().roles; }
  [[nodiscard]] Entity& entity(std::size_t role = 0) const { return table.entities(page, role)[lane]; }
  [[nodiscard]] Registers registers() const { return table.registers(page, lane); }
  /// See Page::outputs.
  [[nodiscard]] float& output(std::size_t column, AdditiveOutput which = kValueOutput) const {
    return table.outputs(page)[which * link.fieldCount() + column].lanes[lane];
  }

  [[nodiscard]] bool isIn(LaneSet set) const { return (page[set] & bit) != 0; }
  void putIn(LaneSet set, bool value = true) const { assign(page[set], value); }
  [[nodiscard]] bool isGone(std::size_t role) const { return (table.lanes(page, kGone, role) & bit) != 0; }
  void setGone(std::size_t role, bool value = true) const { assign(table.lanes(page, kGone, role), value); }
  [[nodiscard]] bool isStacked(std::size_t role) const { return (table.lanes(page, kStacked, role) & bit) != 0; }
  void setStacked(std::size_t role, bool value) const { assign(table.lanes(page, kStacked, role), value); }
  /// Whether a crossfade writes its values for it. An additive playback's fade only scales its offset.
  [[nodiscard]] bool isBlended() const { return has(kInFade) && !link.isAdditive; }

  [[nodiscard]] format::Repeat repeat() const { return {link.cycleLength, record.cycles, has(kPingPong)}; }
  [[nodiscard]] Flicks length() const { return record.cycles == kForever ? kNever : link.cycleLength * record.cycles; }
  /// The time at which it completes, going the way it is; beyond every time if it never does.
  [[nodiscard]] Flicks end() const { return !has(kBackwards) ? length() : record.cycles == kForever ? -kNever : 0; }
  /// Where it starts, unless it is synced.
  [[nodiscard]] Flicks beginning() const { return has(kBackwards) && length() != kNever ? length() : 0; }
  [[nodiscard]] Events events() const { return {timeline(), repeat(), has(kBelowZero)}; }
  [[nodiscard]] TrackTimes times(std::size_t track) const { return {timeline(), code().tracks[track].block, repeat()}; }
  /// Whether it has read the track that is at this place in TimelineData::touches.
  [[nodiscard]] bool hasRead(std::size_t touch) const {
    return touch < record.reads || (has(kHasPrimed) && timeline().touches[touch].hasFrom);
  }

  // ---- Its time

  [[nodiscard]] std::uint16_t clock() const { return columns.clock[lane]; }
  [[nodiscard]] TimeMap timeMap() const {
    return {columns.anchorClock[lane], columns.anchorLocal[lane], columns.rate[lane]};
  }
  [[nodiscard]] double speed() const { return nudge(columns.rate[lane], has(kNudged) ? -1 : 0); }
  void setRate(double rate) const {
    columns.rate[lane] = rate;
    if (!table.hasRates) table.hasRates = rate != 1;
  }
  void setSpeed(double speed) const {
    setRate(rateFor(speed));
    record.set(kNudged, needsNudge(speed));
    if (speed < 0) record.set(kBackwards | kBelowZero);
    if (speed > 0) record.clear(kBackwards);
  }
  /// The first moment at which the playhead is at a time or past it, as things stand.
  [[nodiscard]] Flicks momentOf(Flicks time, const Clocks& clocks) const {
    return clocks.momentOf(clock(), timeMap().reaches(time, has(kBackwards)));
  }
  /// Lets its time run on from its position. One that is paused has no delay left.
  void anchor(Flicks clockTime) const {
    columns.anchorClock[lane] = has(kPaused) ? 0 : clockTime;
    columns.anchorLocal[lane] = position();
  }
  /// For one that is waiting.
  void startFrom(Flicks time) const { columns.position[lane] = columns.anchorLocal[lane] = record.stop = time; }
  /// Stops its time where it is: `anchorClock` is then what is left of the delay.
  void pause(Flicks clockTime) const {
    assert(!has(kPaused));
    columns.anchorClock[lane] = std::max(columns.anchorClock[lane] - clockTime, Flicks{0});
    columns.anchorLocal[lane] = position();
    record.set(kPaused);
  }
  void resume(Flicks clockTime) const {
    assert(has(kPaused));
    columns.anchorClock[lane] += clockTime;
    record.clear(kPaused);
  }

  // ---- Its playhead: how far its writes have been made

  [[nodiscard]] Flicks position() const { return columns.position[lane]; }
  [[nodiscard]] Playhead playhead() const { return {position(), {record.substep, record.endingSide != 0}}; }
  void setSubstep(const Substep& substep) const {
    record.substep = substep.order;
    record.endingSide = substep.endingSide;
  }
  void setPlayhead(const Playhead& playhead) const {
    columns.position[lane] = playhead.time;
    setSubstep(playhead.substep);
    putIn(kUnwritten, false);
    dropRows();
  }
  [[nodiscard]] bool isAt(const Playhead& other) const {
    return position() == other.time && record.substep == other.substep.order &&
           (record.endingSide != 0) == other.substep.endingSide && !isIn(kUnwritten);
  }
  /// Whether it has got to its stop, and has not yet done all that there is to do there.
  [[nodiscard]] bool isAtStop() const { return position() == record.stop && record.fired != kAllFired; }
  /// Where the playhead belongs at a moment. It waits at the stop, with only the endings of that instant behind it.
  [[nodiscard]] Playhead playheadAt(Flicks moment, const Clocks& clocks) const {
    if (!isMoving()) return playhead();
    const Flicks time = timeMap().at(clocks.timeAt(clock(), moment));
    if (has(kBackwards) ? time > record.stop : time < record.stop) return {time, {}};
    if (position() == record.stop) return playhead();
    return {record.stop, has(kBackwards) ? Substep{} : Substep::endings()};
  }

  /// The entity that it was played on, as the host knows it.
  [[nodiscard]] Entity hostEntity() const { return link.isBuiltIn ? kNoEntity : entity(); }

  // ---- What the sweep knows of it

  /// Says that its time or registers have changed behind the pool's back.
  void dropRows() const {
    if (table.plan() == nullptr) page[kStale] |= bit;
  }
  /// Brings the sets of lanes that follow from its record up to date. Returns whether kActive has changed.
  HWY_INLINE bool updateLanes() const {
    const bool isActive =
        isAdvancing() && (!link.tracks.empty() || hasOverlays()) && !(isFadingOut() && position() == end());
    if (hasTrackers()) putIn(kTracking, !has(kPaused) && (record.isUnderWay() || has(kInFade)));
    if (const bool isAtEnd = isActive && position() == length(); table.plan() != nullptr && isAtEnd != isIn(kAtEnd))
      page[kAtEnd] ^= bit;
    table.hasRepeats |= record.cycles != 1;
    if (isActive == isIn(kActive)) return false;
    page[kActive] ^= bit;
    table.activeCount = isActive ? table.activeCount + 1 : table.activeCount - 1;
    return true;
  }
  void setPrimed() const {
    record.set(kHasPrimed);
    if (table.plan() != nullptr) putIn(kPrimed);
  }

 private:
  void assign(Lanes& lanes, bool value) const { lanes = value ? lanes | bit : lanes & ~bit; }
};

}  // namespace tween::detail
