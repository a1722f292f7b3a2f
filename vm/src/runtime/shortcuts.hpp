#pragma once

#include "runtime/launcher.hpp"

namespace tween::detail {

/// Most playbacks are of a plain timeline (see PlainLink), run forwards, and have their entity to themselves. These are
/// their three steps, with everything left out that cannot apply.
///
/// Each returns false, having changed nothing, for any other case and for any error. Otherwise it leaves just the state
/// that the Launcher or Instants would, which tests check against Scheduler::kMixer: that takes no shortcuts.
class Shortcuts {
 public:
  Shortcuts(Stage& stage, Mixer& mixer, Lifecycle& lifecycle, Outbox& outbox, Launcher& launcher)
      : stage_(stage), mixer_(mixer), lifecycle_(lifecycle), outbox_(outbox), launcher_(launcher) {}

  bool play(const Timeline& timeline, Entity entity, std::span<const Argument> arguments, const PlayOptions& options,
            Handle& handle);
  /// For a playback that is due: its start or its end.
  bool process(const Playback& playback) {
    const Record& record = playback.record;
    if (playback.link.plain.component == nullptr || record.mixed || record.paused || record.backwards ||
        record.wantsPrime || record.owes() || playback.isGone(0)) {
      return false;
    }
    return record.phase == Phase::kWaiting ? start(playback) : record.phase == Phase::kRunning && end(playback);
  }

 private:
  [[nodiscard]] bool areUsual(const PlayOptions& options, Flicks length) const;
  void clearChannel(Entity entity, std::uint32_t channel);
  bool start(const Playback& playback);
  bool end(const Playback& playback);
  [[nodiscard]] bool isAnyInPlayOn(Entity entity) const;

  Stage& stage_;
  Mixer& mixer_;
  Lifecycle& lifecycle_;
  Outbox& outbox_;
  Launcher& launcher_;
};

}  // namespace tween::detail
