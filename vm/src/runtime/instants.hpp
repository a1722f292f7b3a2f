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
using Skips = std::multimap<Slot, Skip>;

/// Does what a playback has to do at the present moment: start, read, fire events, end. This is the only place from
/// which the host is called back, and after each call anything may have changed.
class Instants {
 public:
  Instants(Stage& stage, Mixer& mixer, Lifecycle& lifecycle, Outbox& outbox, Skips& skips)
      : stage_(stage), mixer_(mixer), lifecycle_(lifecycle), outbox_(outbox), skips_(skips) {}

  /// Leaves it rescheduled, or gone.
  void process(const Playback& playback);
  /// For the playback whose callback has thrown: leaves it so that the next tick, or a snapshot, can go on.
  void recover(Slot slot);

 private:
  /// What tells the events of one playback and moment apart, besides their time.
  enum Ordinal : std::uint32_t { kOnComplete = kAllFired - 1, kOnCancel = kAllFired };

  /// As Record::chain: its onComplete or onCancel has fired, and it owes just the end.
  static constexpr std::uint32_t kAnnounced = 0xFFFFFFFE;

  void arrive(const Playback& playback);
  /// Returns false if a callback has taken the playback off its way.
  bool fireEvents(Slot slot);
  void settleFor(const Playback& playback, Cut cut, Entity entity);
  void leaveInstant(const Playback& playback);
  void countRestOfTick(const Playback& playback, Flicks time);

  void deliverEnds(Slot slot);
  void deliverEnd(const Playback& playback, State state);
  void deliverSkipped(Slot slot, Skip& skip);
  [[nodiscard]] bool isAlive(const Playback& playback, std::uint32_t number);
  void send(const Playback& playback, Event& event, Flicks time, std::uint32_t ordinal);
  void send(const Playback& playback, const format::Emit& emit, Flicks time, std::uint32_t ordinal, const Skip* skip);

  Stage& stage_;
  Mixer& mixer_;
  Lifecycle& lifecycle_;
  Outbox& outbox_;
  Skips& skips_;
  /// The end whose onComplete or onCancel is being delivered.
  std::optional<End> announcing_;
};

}  // namespace tween::detail
