#pragma once

#include "mix/mixer.hpp"

namespace tween::detail {

/// The steps that take a playback from one phase to the next, whether time or the host brings them about. None of them
/// calls the host back: ends are left owing, for the agenda.
class Lifecycle {
 public:
  Lifecycle(Core& core, Mixer& mixer) : core_(core), mixer_(mixer) {}

  /// Puts it on the agenda for whatever it has to do next, and tells the sweep whether it moves.
  void reschedule(const Playback& playback);
  /// Has its `track` statements take their targets, outside the look at the beginning of a tick.
  void look(PlaybackId id);
  /// When a playback that is waiting and not paused will start.
  [[nodiscard]] HWY_INLINE Flicks startOf(const Playback& playback) const {
    return playback.has(kQueued) ? kNever : core_.clocks.momentOf(playback.clock(), playback.timeMap().anchor);
  }
  [[nodiscard]] bool isDueToStart(const Playback& playback) const {
    return playback.record.phase() == Phase::kWaiting && !playback.has(kPaused) && startOf(playback) <= core_.now;
  }
  /// When a playback that is moving will get to its stop.
  [[nodiscard]] Flicks arrivalOf(const Playback& playback) const {
    // One that stands still at its end does not complete, so that it can be scrubbed.
    const bool isStill = playback.record.fired == kAllFired && playback.timeMap().rate == 0 && playback.length() != 0;
    return isStill ? kNever : playback.momentOf(playback.record.stop, core_.clocks);
  }

  /// From waiting to running. Its stop is then where it begins, with the events there yet to fire.
  void start(const Playback& playback);
  /// Sets its stop: the next time beyond `time` at which it has something to do.
  static void aim(const Playback& playback, Flicks time);
  /// What that would be if it had no events.
  [[nodiscard]] static Flicks nextStopButEvents(const Playback& playback, Flicks time);
  /// How many of TimelineData::touches it must have read to be at a time.
  [[nodiscard]] static std::uint32_t touchesBy(const Playback& playback, Flicks time);
  /// Reads what it needs to be at a time, and moves there.
  void moveTo(PlaybackId id, Move move);

  /// For one that is at its end.
  void complete(const Playback& playback);
  /// Ends one that is under way, and any fade into it, with the fields as they stand.
  void cancel(const Playback& playback);
  /// Writes a fade's last values and ends it. The owner may be gone afterwards.
  void completeFade(Playback owner);
  /// Ends a fade where it stands. The owner may be gone afterwards.
  void dropFade(PlaybackId id);

  /// Ends `keep`. One that has finished may be gone afterwards.
  void release(const Playback& playback);

  /// What holds a channel of an entity: the playback under way that is not queued, or else one that has finished and is
  /// still fading in.
  [[nodiscard]] PlaybackId holderOf(Entity entity, std::uint32_t channel);
  /// Cancels a channel's holder, or drops its fade.
  void evict(const Playback& holder);
  /// Cancels those that are queued on a channel of an entity, and were played before a serial.
  void clearQueue(Entity entity, std::uint32_t channel, std::uint64_t before = ~std::uint64_t{0}) {
    if (core_.playbacks.state().queued > 0) cancelQueued(entity, channel, before);
  }
  /// Gives the first in the queue its turn, unless another is under way on the channel.
  void advanceQueue(Entity entity, std::uint32_t channel);
  /// Its delay counts from now.
  void dequeue(const Playback& playback);

 private:
  void cancelQueued(Entity entity, std::uint32_t channel, std::uint64_t before);
  [[nodiscard]] Flicks dueForFade(PlaybackId id) const;
  /// The reads and writes of a start that come before those of its first instant.
  void startAhead(PlaybackId id);

  Core& core_;
  Mixer& mixer_;
};

}  // namespace tween::detail
