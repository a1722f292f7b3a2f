#pragma once

#include "format/sort.hpp"
#include "runtime/dispatcher.hpp"

// The Vm's calls on a handle, a clock or an entity end up here, between ticks or from a callback. They write the host's
// fields through the mixer, and never call the host back.

namespace tween::detail {

/// What the host can do to a playback. Each takes one that is under way or kept, and acts at the present moment.
class Controls {
 public:
  Controls(Core& core, Mixer& mixer, Lifecycle& lifecycle, Outbox& outbox, Skips& skips)
      : core_(core), mixer_(mixer), lifecycle_(lifecycle), outbox_(outbox), skips_(skips) {}

  struct Every {};

  // These return whether they changed anything.
  bool pause(const Playback& playback);
  bool resume(const Playback& playback);
  bool cancel(const Playback& playback);
  /// It must have an end.
  bool finish(const Playback& playback);

  void release(const Playback& playback);
  Result<> setSpeed(const Playback& playback, double speed);
  Result<> seek(const Playback& playback, Time time);
  Result<> seekLabel(const Playback& playback, std::string_view label);
  Result<> setTimes(const Playback& playback, std::int64_t times);
  Result<> setArgument(const Playback& playback, std::string_view name, const Value& value);

  Result<> setWeight(const Playback& playback, double weight, Time over);
  Result<> setRate(Clock clock, double rate);
  void remove(Entity entity);
  /// Cancels it, and ends its `keep`.
  void discard(const Playback& playback);

  /// Calls `act` for each playback that was played on an entity, has a tag, or is among Every, oldest first. Counts
  /// those that it changed.
  template <class Which, class Act>
  std::size_t forAll(Which which, Act act) {
    choose(which);
    std::size_t changed = 0;
    forEachChosen([&](const Playback& playback) { changed += act(playback) ? 1U : 0U; });
    return changed;
  }
  void reserve(Room& room) { room.make(chosen_, 64); }

 private:
  /// Those that were played on an entity.
  void choose(Entity entity);
  void choose(Tag tag);
  void choose(Every /*all*/);
  /// Lets a paused or kept playback write again, from the present on.
  void rejoin(const Playback& playback);
  template <class Visit>
  void forEachChosen(Visit visit) {
    format::sort(chosen_, [&](PlaybackId a, PlaybackId b) {
      return core_.playbacks.record(a).serial < core_.playbacks.record(b).serial;
    });
    for (const PlaybackId id : chosen_) {
      if (!core_.playbacks.record(id).isFree()) visit(core_.playbacks[id]);
    }
  }
  /// setSpeed, for one that turns round or is not running.
  Result<> redirect(PlaybackId id, double speed, bool turns);
  void changeSpeed(const Playback& playback, double speed, bool turns);
  /// For one that waits, after its direction or length has changed.
  void moveStart(const Playback& playback);
  void reschedule(PlaybackId id);
  /// No tick writes the tweens of a paused playback, nor one that is exactly at the turn of a pingPong.
  void showArguments(const Playback& playback);
  void displaceOthers(const Playback& playback, std::uint64_t queuedBefore);
  /// Sets a kept playback running again from where it is.
  Result<> revive(const Playback& playback);
  /// Readies it for a leap: ends its delay, and brings it up to the present.
  void wake(const Playback& playback);
  void leap(const Playback& playback, Flicks time, bool isLast);

  Core& core_;
  Mixer& mixer_;
  Lifecycle& lifecycle_;
  Outbox& outbox_;
  Skips& skips_;
  std::vector<PlaybackId> chosen_;
};

}  // namespace tween::detail
