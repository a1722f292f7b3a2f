#pragma once

#include <vector>

#include "plan/links.hpp"
#include "playback/agenda.hpp"
#include "timeline/arguments.hpp"
#include "timeline/trackers.hpp"

namespace tween::detail {

/// What the sweep, the mixer and the runtime all work on: the playbacks, what they play, and the time.
struct Core {
  const Kernels& kernels = detail::kernels();
  /// Between ticks, their sum; within one, the moment that it has got to.
  Flicks now = 0;
  /// The moments at which the tick under way began and will end. Between ticks, kNever.
  Flicks tickBegin = kNever;
  Flicks tickEnd = kNever;
  /// False while a tick works through the agenda, but for its callbacks. The host cannot see its fields then, so the
  /// mixer may leave work for later.
  bool isHostLooking = true;

  Host host;
  Environment environment;
  EaseTable eases{environment, kArgumentEases};
  Links links{host, environment};
  Arena arena;
  Tables tables{arena};
  Hooks hooks;
  Playbacks playbacks{tables, eases, hooks};
  ScopeTags scopes;
  Clocks clocks;
  Agenda agenda{tables, playbacks};
  /// Working memory for evaluating one playback on the thread that calls the Vm. See makeRoomFor.
  std::vector<float> scratch;

  [[nodiscard]] bool isTicking() const { return tickEnd != kNever; }
  [[nodiscard]] Flicks clockTime(const Playback& playback) const {
    return playback.has(kQueued) ? 0 : clocks.timeAt(playback.clock(), now);
  }
  [[nodiscard]] float weightOf(const Playback& playback) const {
    return playback.link.hasOverlays ? playbacks.weight(playback).at(clocks.timeAt(playback.clock(), now)) : 1;
  }
  [[nodiscard]] bool isWeightMoving(const Playback& playback) const {
    return playback.link.hasOverlays && !playbacks.weight(playback).hasArrived(clocks.timeAt(playback.clock(), now));
  }

  /// The host's extern of this name, which is added if it is new.
  Extern& supply(std::string_view name) {
    Extern& supplied = host.supply(name);
    environment.externs = host.externs();
    return supplied;
  }
  void makeRoomFor(const TimelineData& timeline) {
    if (timeline.workingFloats() > scratch.size()) scratch.resize(timeline.workingFloats());
  }
  Evaluator evaluator(const Playback& playback) {
    return {kernels, environment, playback.timeline(), playback.registers(), scratch.data()};
  }
  /// The value at a cursor of the track at this place in TimelineData::touches. May change the cursor.
  Parts valueAt(const Playback& playback, std::size_t touch, Cursor& cursor) {
    const FirstTouch& first = playback.timeline().touches[touch];
    if (cursor.instruction == nullptr && playback.has(kHasPrimed) && first.hasFrom)
      playback.times(first.track).locateFirst(cursor);
    return evaluator(playback).valueAt(playback.code().tracks[first.track], cursor);
  }
  /// Calls `visit(touch, track, values)` for each track that a playback has read, with its values at the playhead.
  template <class Visit>
  void forEachValue(const Playback& playback, Visit visit) {
    for (std::size_t touch = 0; touch < playback.link.tracks.size(); ++touch) {
      if (!playback.hasRead(touch)) continue;
      Cursor cursor;
      playback.times(playback.timeline().touches[touch].track).locate(playback.playhead(), cursor);
      visit(touch, playback.link.touched(touch), valueAt(playback, touch, cursor));
    }
  }
};

}  // namespace tween::detail
