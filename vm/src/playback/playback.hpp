#pragma once

#include <hwy/base.h>

#include <cstdint>

#include "eval/evaluate.hpp"
#include "eval/events.hpp"
#include "playback/clocks.hpp"
#include "schedule/tables.hpp"

namespace tween::detail {

/// A playback's index among the records, which is half of its handle.
using Slot = std::uint32_t;
inline constexpr Slot kNoSlot = format::kNone;
/// As Record::fired: none of the target's events is to fire.
inline constexpr std::uint32_t kAllFired = format::kNone;

enum class Phase : std::uint8_t { kFree, kWaiting, kRunning, kFinished, kCancelled };

/// The state of a playback that the schedulers do not need in every tick: one cache line.
struct alignas(64) Record {
  /// The order in which it was played.
  std::uint64_t serial = 0;
  std::int64_t cycles = 1;
  /// The next time on its way at which there is something to do: an event, a first read, or its end. The playhead does
  /// not pass it until that is done.
  Flicks target = 0;
  /// The other half of its handle.
  std::uint32_t stamp = 0;
  std::uint32_t link = 0;
  std::uint32_t place = 0;  ///< In its table.
  /// In its entity's chain, or among the free records.
  Slot next = kNoSlot;
  /// How many of TimelineData::touches it has read.
  std::uint32_t reads = 0;
  /// How many of the target's events have been delivered.
  std::uint32_t fired = 0;
  /// With `endingSide`: how far into the instant of its position its writes have been made.
  std::uint32_t cutOrder = 0;
  /// The fade that it is a side of. That keeps it here even after its end.
  std::uint32_t fade = format::kNone;
  /// The chain of callbacks that started it: see Outbox.
  std::uint32_t chain = 0;

  Phase phase : 3 = Phase::kFree;
  Home home : 2 = Home::kPool;
  bool paused : 1 = false;
  bool backwards : 1 = false;  ///< A speed of 0 keeps the direction.
  bool pingPong : 1 = false;

  bool keep : 1 = false;
  bool nudged : 1 = false;  ///< Its rate is one bit more than its speed.
  bool synced : 1 = false;
  bool wantsPrime : 1 = false;
  bool primed : 1 = false;
  bool endingSide : 1 = false;
  bool belowZero : 1 = false;  ///< It has run backwards, so an endless one has cycles before 0.
  bool mixed : 1 = false;

  /// Ends that have not been delivered.
  std::uint16_t owesComplete : 1 = 0;
  std::uint16_t owesCancel : 1 = 0;
  /// Its handle is stale, and only a fade holds it.
  std::uint16_t expired : 1 = 0;
  std::uint16_t settled : 1 = 0;  ///< The mixer has been through its group in this tick.
  std::uint16_t grouped : 1 = 0;  ///< The mixer has it in the group that it is settling.
  std::uint16_t layered : 1 = 0;  ///< Its additive offset is in its fields.
  std::int16_t carry : 10 = 0;    ///< See takeCarry.

  void setCarry(int units) { carry = static_cast<std::int16_t>(units); }
  [[nodiscard]] bool isUnderWay() const { return phase == Phase::kWaiting || phase == Phase::kRunning; }
  [[nodiscard]] bool isMoving() const { return phase == Phase::kRunning && !paused; }
  [[nodiscard]] bool owes() const { return owesComplete != 0 || owesCancel != 0; }
  [[nodiscard]] bool hasFade() const { return fade != format::kNone; }
  [[nodiscard]] bool isKept() const { return phase == Phase::kFinished && keep && expired == 0; }
  /// Whether it has a say in its fields.
  [[nodiscard]] bool isInPlay() const { return isMoving() || hasFade() || layered != 0; }
  /// Displaced, and still running while it fades out.
  [[nodiscard]] bool isGhost() const { return phase == Phase::kCancelled && hasFade(); }
};
static_assert(sizeof(Record) == 64);

/// A pose has four floats for each track.
inline std::uint32_t placeInPose(std::size_t track, std::size_t field) {
  return static_cast<std::uint32_t>(4 * track + field);
}
/// For a side of a crossfade: its place in PageContext::poses.
inline std::size_t poseIndexOf(const Record& side) { return 2 * std::size_t{side.fade} + (side.isGhost() ? 1 : 0); }

/// All the parts of one playback. Adding a playback can move them, so a view must not be held across a callback.
struct Playback {
  Slot slot;
  Record& record;
  Link& link;
  Table& table;
  Page& page;
  TimeColumns& columns;
  std::size_t lane;

  [[nodiscard]] const TimelineData& timeline() const { return *link.data; }
  [[nodiscard]] const format::Timeline& code() const { return *link.code; }
  [[nodiscard]] Handle handle() const { return {std::uint64_t{slot} << 32 | record.stamp}; }

  [[nodiscard]] Entity& entity(std::size_t number = 0) const { return table.entities(&columns, number)[lane]; }
  [[nodiscard]] bool isGone(std::size_t number) const { return (table.gone(&columns, number) >> lane & 1) != 0; }
  void setGone(std::size_t number, bool gone = true) const { assign(table.gone(&columns, number), gone); }
  [[nodiscard]] Registers registers() const { return table.registers(page, lane); }

  [[nodiscard]] format::Repeat repeat() const { return {code().repeat.length, record.cycles, record.pingPong}; }
  [[nodiscard]] Flicks length() const { return format::totalLength(repeat()); }
  /// The time at which it completes, going the way it is; beyond every time if it never does.
  [[nodiscard]] Flicks end() const { return !record.backwards ? length() : record.cycles == kForever ? -kNever : 0; }
  [[nodiscard]] Events events() const { return {timeline(), repeat(), record.belowZero}; }
  [[nodiscard]] TrackTimes times(std::size_t track) const { return {timeline(), code().tracks[track].block, repeat()}; }
  /// Whether it has read the track that is at this place in TimelineData::touches.
  [[nodiscard]] bool hasRead(std::size_t touch) const {
    return touch < record.reads || (record.primed && timeline().touches[touch].hasFrom);
  }

  [[nodiscard]] std::uint16_t clock() const { return columns.clock[lane]; }
  void setClock(std::uint16_t clock) const {
    columns.clock[lane] = clock;
    table.hasClocks = table.hasClocks || clock != 0;
  }
  [[nodiscard]] Motion motion() const {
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
    return clocks.momentOf(clock(), motion().reaches(time, record.backwards));
  }

  [[nodiscard]] Flicks position() const { return columns.position[lane]; }
  /// How far its writes have been made.
  [[nodiscard]] Mark mark() const { return {position(), {record.cutOrder, record.endingSide}}; }
  void setCut(Cut cut) const {
    record.cutOrder = cut.order;
    record.endingSide = cut.endingSide;
  }
  void setMark(Mark mark) const {
    columns.position[lane] = mark.time;
    setCut(mark.cut);
    assign(page.unwritten, false);
    dropRows();
  }
  /// Whether the tweens that begin at its position have yet to write. The scheduler will see to that.
  [[nodiscard]] bool isUnwritten() const { return (page.unwritten >> lane & 1) != 0; }
  /// Whether its writes have been made up to a mark.
  [[nodiscard]] bool isAt(const Mark& other) const {
    return position() == other.time && record.cutOrder == other.cut.order &&
           record.endingSide == other.cut.endingSide && !isUnwritten();
  }
  /// Whether it has got to its target, and has not yet done all that there is to do there.
  [[nodiscard]] bool isInInstant() const { return position() == record.target && record.fired != kAllFired; }
  /// Where the playhead is at a moment. It waits at the target, with only the endings of that instant behind it.
  [[nodiscard]] Mark markAt(Flicks moment, const Clocks& clocks) const {
    if (!record.isMoving()) return mark();
    const Flicks time = motion().at(clocks.timeAt(clock(), moment));
    if (record.backwards ? time > record.target : time < record.target) return {time, {}};
    if (position() == record.target) return mark();
    return {record.target, record.backwards ? Cut{} : Cut::endings()};
  }

  /// Lets its time run on from its position. One that is paused has no delay left.
  void anchor(Flicks clockTime) const {
    columns.anchorClock[lane] = record.paused ? 0 : clockTime;
    columns.anchorLocal[lane] = position();
  }
  /// For one that is waiting.
  void startFrom(Flicks time) const { columns.position[lane] = columns.anchorLocal[lane] = record.target = time; }
  /// Where it starts, unless it is synced.
  [[nodiscard]] Flicks beginning() const { return record.backwards && length() != kNever ? length() : 0; }

  /// Stops its time where it is: `anchorClock` is then what is left of the delay.
  void pause(Flicks clockTime) const {
    columns.anchorClock[lane] = std::max(columns.anchorClock[lane] - clockTime, Flicks{0});
    columns.anchorLocal[lane] = position();
    record.paused = true;
  }
  void resume(Flicks clockTime) const {
    columns.anchorClock[lane] += clockTime;
    record.paused = false;
  }

  /// Says that its time or registers have changed behind the pool's back.
  void dropRows() const {
    if (record.home == Home::kPool) page.special |= laneBit(lane);
  }
  /// Tells the scheduler whether to evaluate it.
  HWY_INLINE void updateActive() const {
    const bool isActive = record.isMoving() && !record.mixed && !link.tracks.empty();
    table.activeCount += static_cast<std::size_t>(isActive) - (page.active >> lane & 1);
    assign(page.active, isActive);
    if (record.home == Home::kPool) return;
    assign(page.special, record.primed);
    assign(page.atEnd, isActive && position() == length());
  }
  /// For one that is mixed: see Page::posed.
  void setPosed(bool isPosed) const {
    table.activeCount += static_cast<std::size_t>(isPosed) - (page.posed >> lane & 1);
    assign(page.posed, isPosed);
    if (record.home != Home::kPool) assign(page.special, record.primed);
  }
  /// The same as updateActive, for one that has stopped moving.
  void deactivate() const {
    table.activeCount -= page.active >> lane & 1;
    assign(page.active, false);
    assign(page.atEnd, false);
  }

 private:
  void assign(Lanes& lanes, bool value) const { lanes = (lanes & ~laneBit(lane)) | Lanes{value} << lane; }
};

}  // namespace tween::detail
