#pragma once

#include "timeline/evaluate.hpp"

namespace tween::detail {

/// The registers of one `track` statement in one playback. format::Tracker says what they are for.
class TrackerState {
 public:
  TrackerState(const format::Tracker& tracker, Registers registers, std::uint32_t first)
      : tracker_(tracker), registers_(registers), first_(first) {}

  /// The same statement in another playback.
  [[nodiscard]] TrackerState in(Registers registers) const { return {tracker_, registers, first_}; }
  /// Takes the target for the tick: `seen` if that is not null, else the statement's own value, else nothing.
  void look(const Kernels& kernels, const Frame& frame, const Parts* seen) const;
  /// Hands the target on to the statement, as far as the way from one playhead to another touches it.
  void follow(const Evaluator& evaluator, const format::Repeat& repeat, Playhead from, Playhead to) const;
  /// A playback that runs backwards, begins midway or is reloaded can be in or past the statement without having gone
  /// through it. This gives it the target that it has seen, for whatever it needs there and does not have.
  void fillIn(const Evaluator& evaluator, const format::Repeat& repeat, Playhead playhead) const;
  [[nodiscard]] float& at(TrackerGroup group, std::size_t part) const {
    return registers_[first_ + group * tracker_.width + part];
  }

 private:
  void followBySpring(const Evaluator& evaluator, const format::Repeat& repeat, Flicks from, Playhead to) const;

  const format::Tracker& tracker_;
  Registers registers_;
  std::uint32_t first_;
};

template <class Visit>
void forEachTracker(const TimelineData& timeline, Registers registers, Visit visit) {
  std::uint32_t first = timeline.layout.trackers;
  for (const format::Tracker& tracker : timeline.code->trackers) {
    visit(tracker, TrackerState(tracker, registers, first));
    first += registersOf(tracker);
  }
}

}  // namespace tween::detail
