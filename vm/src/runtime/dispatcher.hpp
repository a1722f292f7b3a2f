#pragma once

#include <map>
#include <optional>

#include "runtime/lifecycle.hpp"
#include "runtime/outbox.hpp"

namespace tween::detail {

/// The events that Vm::finish jumped over, until a tick delivers them.
struct Skip {
  Flicks from = 0;
  Flicks to = 0;
  /// As in Record, of those at `from`.
  std::uint32_t fired = 0;
  bool backwards = false;
};
using Skips = std::multimap<PlaybackId, Skip>;

/// Does what a playback has to do at the present moment: start, read, fire events, end. This is the only place from
/// which the host is called back, and after each call anything may have changed.
class Dispatcher {
 public:
  Dispatcher(Core& core, Mixer& mixer, Lifecycle& lifecycle, Outbox& outbox, Skips& skips)
      : core_(core), mixer_(mixer), lifecycle_(lifecycle), outbox_(outbox), skips_(skips) {}

  /// Leaves it rescheduled, or gone.
  void process(const Playback& due);
  /// An end while its onComplete, onCancel or hooks run, or after one of them has thrown.
  std::optional<End>& announced() { return announced_; }
  /// At the beginning of a tick: delivers what a throw has left over, and calls the hooks that wait for a tick.
  void deliverOverdue();

 private:
  /// What tells the events of one playback and moment apart, besides their time.
  enum Ordinal : std::uint32_t { kOnComplete = kAllFired - 1, kOnCancel = kAllFired };

  void bury(PlaybackId id);
  /// Returns whether the playback has more to do at this moment.
  bool serveFade(PlaybackId id);
  // These three return whether it has ended.
  bool arrive(const Playback& playback);
  bool passEvents(PlaybackId id);
  bool leaveInstant(const Playback& playback);

  void reschedule(PlaybackId id);
  void settleTo(PlaybackId id, Playhead to);
  /// Returns false if a callback has taken the playback off its way.
  bool fireEvents(PlaybackId id);
  void settleFor(const Playback& playback, const Substep& substep, Entity entity);
  void countRestOfTick(PlaybackId id, Flicks time);

  void deliverEnds(PlaybackId id);
  void deliverEnd(const Playback& playback);
  /// To a playback's hooks, the Vm's own callback, and its tag's hooks.
  void sendEnd(const End& end, PlaybackId id, std::uint32_t chain);
  [[nodiscard]] bool callsOnEventOf(PlaybackId id) const { return outbox_.showsEvents() || core_.hooks.has(id); }
  void deliverSkipped(PlaybackId id);
  void deliverSkipped(PlaybackId id, Skip& skip);
  [[nodiscard]] bool isAlive(const Playback& playback, std::uint32_t role);
  void send(const Playback& playback, Event& event, Flicks time, std::uint32_t ordinal);
  void send(const Playback& playback, const format::Emit& emit, std::span<const std::int64_t> periods, Flicks time,
            std::uint32_t ordinal, const Skip* skip);

  Core& core_;
  Mixer& mixer_;
  Lifecycle& lifecycle_;
  Outbox& outbox_;
  Skips& skips_;
  std::optional<End> announced_;
};

}  // namespace tween::detail
