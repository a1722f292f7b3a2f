#pragma once

#include <cassert>
#include <cstdint>

#include "playback/rings.hpp"
#include "timeline/locate.hpp"

// A playback's phase and flags. The runtime changes the phase; the sweep's jobs never write to a record.

namespace tween::detail {

/// A playback's index among the records, which is half of its handle.
using PlaybackId = std::uint32_t;
inline constexpr PlaybackId kNoPlayback = format::kNone;
/// As Record::fired: no event is left to fire at its stop.
inline constexpr std::uint32_t kAllFired = format::kNone;

/// The numbers are part of the snapshot format.
enum class Phase : std::uint8_t { kFree, kWaiting, kRunning, kFinished, kCancelled };

using Flags = std::uint32_t;
/// The numbers of kSavedFlags are part of the snapshot format.
enum Flag : Flags {
  kPaused = 1 << 0,
  kBackwards = 1 << 1,  ///< A speed of 0 keeps the direction.
  kPingPong = 1 << 2,
  kKeep = 1 << 3,
  kNudged = 1 << 4,  ///< Its rate is one bit more than its speed: see needsNudge.
  kSynced = 1 << 5,
  kWantsPrime = 1 << 6,
  kHasPrimed = 1 << 7,
  kBelowZero = 1 << 8,     ///< It has run backwards, so an endless one has cycles before 0.
  kOwesComplete = 1 << 9,  ///< This and the next are ends that have not been delivered.
  kOwesCancel = 1 << 10,
  kExpired = 1 << 11,  ///< Its handle is stale, and only a fade holds it.
  kLayered = 1 << 12,  ///< Its additive offset is in its fields.
  kInFade = 1 << 13,   ///< It is a side of a crossfade, which keeps it here even after its end.
  kJoined = 1 << 14,   ///< It writes its fields, either directly or through stacks: see Mixer::join.
  kInFront = 1 << 15,  ///< Of its ring: see Playbacks::forEachBusy.
  kQueued = 1 << 16,   ///< It waits for its turn on its channel, and meanwhile its clock counts as standing at 0.
  kTakesOver = 1 << 17,
};
inline constexpr Flags kVersion1Flags = kInFade - 1;
inline constexpr Flags kSavedFlags = kVersion1Flags | kQueued | kTakesOver;

/// The state of a playback that the sweep does not need in every tick: one cache line.
class alignas(64) Record {
 public:
  Record() = default;
  /// A new playback is waiting. One that is restored goes on in the phase that it had.
  explicit Record(Phase phase) : phase_(static_cast<std::uint32_t>(phase) & 7) {}

  [[nodiscard]] Phase phase() const { return static_cast<Phase>(phase_); }
  /// The only way from one phase to another.
  void moveTo(Phase next) {
    assert(phase() != Phase::kFree);
    assert(next != Phase::kWaiting);
    // Only a playback that is kept can run again, and a cancellation is final.
    assert(next != Phase::kRunning || phase() == Phase::kWaiting || isKept());
    assert(next != Phase::kFinished || phase() == Phase::kRunning);
    assert(next != Phase::kCancelled || isUnderWay());
    // A fade and a stack refer to it, and must let go first.
    assert(next != Phase::kFree || !has(kInFade | kJoined));
    phase_ = static_cast<std::uint32_t>(next) & 7;
  }

  /// Whether it has any of them.
  [[nodiscard]] bool has(unsigned any) const { return (flags & any) != 0; }
  void set(unsigned all, bool value = true) { flags = (value ? flags | all : flags & ~all) & (2 * kTakesOver - 1); }
  void clear(unsigned all) { set(all, false); }

  void setRounding(int value) { rounding = (value + 512) % 1024 - 512; }

  [[nodiscard]] bool isFree() const { return phase() == Phase::kFree; }
  [[nodiscard]] bool isUnderWay() const { return phase() == Phase::kWaiting || phase() == Phase::kRunning; }
  [[nodiscard]] bool isMoving() const { return phase() == Phase::kRunning && !has(kPaused); }
  [[nodiscard]] bool owesEnd() const { return has(kOwesComplete | kOwesCancel); }
  [[nodiscard]] bool isKept() const { return phase() == Phase::kFinished && has(kKeep) && !has(kExpired); }
  /// It has ended, and nothing holds its handle any more.
  [[nodiscard]] bool isSpent() const { return !isUnderWay() && !owesEnd() && !isKept() && !has(kExpired); }

  /// The order in which it was played.
  std::uint64_t serial = 0;
  std::int64_t cycles = 1;
  /// The next time on its way at which there is something to do: an event, a first read, or its end. The playhead does
  /// not pass it until that is done.
  Flicks stop = 0;
  /// The other half of its handle.
  std::uint32_t generation = 0;
  std::uint32_t home = 0;   ///< In Tables.
  std::uint32_t place = 0;  ///< In its table.
  /// Among the playbacks that name the entity that it was played on. A free record's `next` is the next free one.
  Ring ring;
  /// How many of TimelineData::touches it has read.
  std::uint32_t reads = 0;
  /// How many of the events at its stop have been delivered.
  std::uint32_t fired = 0;
  /// With `endingSide`, the Substep up to which its writes have been made.
  std::uint32_t substep = 0;
  /// The chain of callbacks that started it: see Chains.
  std::uint32_t chain = 0;
  Flags flags : 18 = 0;

 private:
  std::uint32_t phase_ : 3 = 0;

 public:
  std::uint32_t endingSide : 1 = 0;
  std::int32_t rounding : 10 = 0;  ///< See takeWholeFlick.
};
static_assert(sizeof(Record) == 64);

}  // namespace tween::detail
