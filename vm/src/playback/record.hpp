#pragma once

#include <cassert>
#include <cstdint>

#include "playback/rings.hpp"
#include "timeline/locate.hpp"

namespace tween::detail {

/// A playback's index among the records, which is half of its handle.
using PlaybackId = std::uint32_t;
inline constexpr PlaybackId kNoPlayback = format::kNone;
/// As Record::fired: no event is left to fire at its stop.
inline constexpr std::uint32_t kAllFired = format::kNone;

/// The numbers are part of the snapshot format.
enum class Phase : std::uint8_t { kFree, kWaiting, kRunning, kFinished, kCancelled };

/// The state of a playback that the sweep does not need in every tick: one cache line.
class alignas(64) Record {
 public:
  Record() = default;
  /// A new playback is waiting. One that is restored goes on in the phase that it had.
  explicit Record(Phase phase) : phase_(phase) {}

  [[nodiscard]] Phase phase() const { return phase_; }
  /// The only way from one phase to another.
  void moveTo(Phase next) {
    assert(phase_ != Phase::kFree);
    assert(next != Phase::kWaiting);
    // Only a playback that is kept can run again, and a cancellation is final.
    assert(next != Phase::kRunning || phase_ == Phase::kWaiting || isKept());
    assert(next != Phase::kFinished || phase_ == Phase::kRunning);
    assert(next != Phase::kCancelled || isUnderWay());
    // A fade and a stack refer to it, and must let go first.
    assert(next != Phase::kFree || !(inFade || joined));
    phase_ = next;
  }

  [[nodiscard]] bool isFree() const { return phase_ == Phase::kFree; }
  [[nodiscard]] bool isUnderWay() const { return phase_ == Phase::kWaiting || phase_ == Phase::kRunning; }
  [[nodiscard]] bool isMoving() const { return phase_ == Phase::kRunning && !paused; }
  [[nodiscard]] bool owesEnd() const { return owesComplete || owesCancel; }
  [[nodiscard]] bool isKept() const { return phase_ == Phase::kFinished && keep && !expired; }
  /// It has ended, and nothing holds its handle any more.
  [[nodiscard]] bool isSpent() const { return !isUnderWay() && !owesEnd() && !isKept() && expired == 0; }
  /// Displaced, and still running while a crossfade takes it out.
  [[nodiscard]] bool isFadingOut() const { return phase_ == Phase::kCancelled && inFade; }
  /// Whether its playhead follows its clock.
  [[nodiscard]] bool isAdvancing() const { return !paused && (phase_ == Phase::kRunning || isFadingOut()); }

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

 private:
  Phase phase_ : 3 = Phase::kFree;

 public:
  bool paused : 1 = false;
  bool backwards : 1 = false;  ///< A speed of 0 keeps the direction.
  bool pingPong : 1 = false;
  bool keep : 1 = false;
  bool endingSide : 1 = false;

  bool nudged : 1 = false;  ///< Its rate is one bit more than its speed: see needsNudge.
  bool synced : 1 = false;
  bool wantsPrime : 1 = false;
  bool primed : 1 = false;
  bool belowZero : 1 = false;  ///< It has run backwards, so an endless one has cycles before 0.
  bool inFade : 1 = false;     ///< It is a side of a crossfade, which keeps it here even after its end.
  bool joined : 1 = false;     ///< It writes its fields, either directly or through stacks: see Mixer::join.
  bool inFront : 1 = false;    ///< Of its ring: see Playbacks::forEachBusy.

  // These share one type with `rounding`, since MSVC packs only bit-fields whose types have one size.
  std::uint16_t owesComplete : 1 = 0;  ///< Ends that have not been delivered.
  std::uint16_t owesCancel : 1 = 0;
  std::uint16_t expired : 1 = 0;   ///< Its handle is stale, and only a fade holds it.
  std::uint16_t layered : 1 = 0;   ///< Its additive offset is in its fields.
  std::int16_t rounding : 10 = 0;  ///< See takeWholeFlick.
};
static_assert(sizeof(Record) == 64);

}  // namespace tween::detail
