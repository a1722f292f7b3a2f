#pragma once

#include <utility>
#include <vector>

#include "eval/arguments.hpp"
#include "eval/chases.hpp"
#include "schedule/agenda.hpp"

namespace tween::detail {

/// The playbacks, and what they are played on and by. The mixer and the runtime work on this.
class Stage {
 public:
  const Kernels& kernels = detail::kernels();
  Host host;
  EaseTable eases;
  Links links{host, eases};
  Tables tables;
  Playbacks playbacks{links, tables, eases};
  Clocks clocks;
  Agenda agenda{tables, playbacks};
  /// Between ticks, their sum; within one, the moment that it has got to.
  Flicks now = 0;
  /// The moments at which the tick under way began and will end. Between ticks, kNever.
  Flicks tickBegin = kNever;
  Flicks tickEnd = kNever;

  [[nodiscard]] bool isTicking() const { return tickEnd != kNever; }

  /// Lasts until an ease or an extern is added.
  const Environment& environment() {
    environment_ = {host.externs(), eases.curves()};
    return environment_;
  }
  void makeRoomFor(const TimelineData& timeline) {
    const std::size_t floats =
        std::size_t{timeline.temporaries} + (timeline.code->derived.empty() ? 0 : timeline.layout.count);
    if (floats > temporaries_.size()) temporaries_.resize(floats);
  }
  /// Whether the values that a timeline works out from its arguments are finite. `valueOf` gives a parameter's.
  template <class ValueOf>
  Result<> tryArguments(const TimelineData& timeline, ValueOf valueOf) {
    if (timeline.code->derived.empty()) return {};
    makeRoomFor(timeline);
    float* const registers = temporaries_.data() + timeline.temporaries;
    std::fill_n(registers, timeline.layout.reads, 0.0F);
    for (std::size_t i = 0; i < timeline.parameters.size(); ++i) {
      const Type type = timeline.parameters[i].type;
      if (isNumeric(type))
        std::copy_n(numbersOf(kernels, type, valueOf(i)).begin(), format::registersOf(type),
                    registers + timeline.places[i]);
    }
    return Evaluator(kernels, environment(), timeline, {registers}, temporaries_.data()).setUp()
               ? Result<>()
               : notFiniteWith(timeline);
  }
  Evaluator evaluator(const Playback& playback) {
    return {kernels, environment(), playback.timeline(), playback.registers(), temporaries_.data()};
  }
  [[nodiscard]] Flicks clockTime(const Playback& playback) const { return clocks.timeAt(playback.clock(), now); }

  /// Whether its writes for the present have been made. One whose time stands still has to make them again and again.
  [[nodiscard]] bool isWritten(const Playback& playback, const Mark& present) const {
    if (!playback.isAt(present)) return false;
    return now <= tickBegin || !playback.record.isMoving() ||
           (playback.motion().rate != 0 && !clocks.isStopped(playback.clock()));
  }

  /// Says that one of a playback's entities has died. If it is its own, the agenda will cancel it.
  void noteGone(const Playback& playback, std::uint32_t number) {
    playback.setGone(number);
    if (number != 0 || !playback.record.isUnderWay()) return;
    agenda.schedule(playback, now);
    hasDeaths_ = true;
  }
  /// Whether that has happened since the last call.
  bool takeDeaths() { return std::exchange(hasDeaths_, false); }
  /// The same under every number that the entity has.
  void noteDead(const Playback& playback, Entity entity) {
    for (std::uint32_t number = 0; number < playback.timeline().entities; ++number) {
      if (playback.entity(number) == entity) noteGone(playback, number);
    }
  }
  /// Returns false if the entity is dead.
  bool read(const Playback& playback, const TrackLink& track, Parts& values) {
    if (playback.isGone(track.entity)) return false;
    if (track.run.component->read(playback.entity(track.entity), track.run, values)) return true;
    noteGone(playback, track.entity);
    return false;
  }
  void write(const Playback& playback, const TrackLink& track, const Parts& values) {
    if (playback.isGone(track.entity)) return;
    if (!track.run.component->write(playback.entity(track.entity), track.run, values)) noteGone(playback, track.entity);
  }

  /// The value of the track at this place in TimelineData::touches. May change the place.
  Parts valueAt(const Playback& playback, std::size_t touch, Place& place) {
    const FirstTouch& first = playback.timeline().touches[touch];
    if (place.instruction == nullptr && playback.record.primed && first.hasFrom) {
      playback.times(first.track).locateFirst(place);
    }
    return evaluator(playback).valueAt(playback.code().tracks[first.track], place);
  }

  /// Moves a playhead, and calls `write(track, values, time, isMoving)` for each track that the way touches, with the
  /// last time at which it does. Those from `forcedFrom` on in TimelineData::touches count as touched.
  template <class Write>
  void advance(const Playback& playback, Mark to, std::size_t forcedFrom, Write write) {
    const Mark from = playback.mark();
    const TimelineData& timeline = playback.timeline();
    if (!timeline.code->chases.empty()) followChases(playback, from, to);
    const std::size_t count = playback.record.primed ? timeline.touches.size() : playback.record.reads;
    for (std::size_t touch = 0; touch < count; ++touch) {
      const bool isForced = touch >= forcedFrom;
      if (!playback.hasRead(touch) || (touch >= playback.record.reads && !isForced)) continue;
      const std::uint32_t track = timeline.touches[touch].track;
      const TrackTimes times = playback.times(track);
      Place place;
      times.locate(to, place);
      const Flicks time = isForced ? to.time : times.lastTouch(from, to, place);
      if (time != kNever) write(track, valueAt(playback, touch, place), time, place.moving);
    }
    playback.setMark(to);
  }

  /// The same for the commonest way of all, to the end of a timeline that plays once. Returns false if it is another.
  bool land(const Playback& playback) {
    const std::vector<Landing>& landings = playback.timeline().landings;
    const Record& record = playback.record;
    if (landings.empty() || record.cycles != 1 || record.backwards || record.cutOrder != kLastOrder) return false;
    const Frame frame{.curves = {.constants = playback.timeline().module().constants.data()},
                      .registers = playback.registers()};
    for (std::size_t track = 0; track < landings.size(); ++track) {
      if (landings[track].time <= playback.position()) continue;
      const TrackLink& link = playback.link.tracks[track];
      Parts values{};
      for (std::size_t i = 0; i < link.run.width; ++i) values[i] = frame[landings[track].values[i]];
      write(playback, link, values);
    }
    playback.setMark({playback.code().repeat.length, {}});
    return true;
  }

  /// Takes the targets of its `track` statements from the world as it stands.
  void look(const Playback& playback);
  void followChases(const Playback& playback, Mark from, Mark to) const;

 private:
  Environment environment_;
  std::vector<float> temporaries_;
  bool hasDeaths_ = false;
};

/// As `forcedFrom`: no track.
inline constexpr std::size_t kNoneForced = format::kNone;

}  // namespace tween::detail
