#pragma once

#include <algorithm>

#include "timeline/evaluate.hpp"

// What one playback's overlays make of what lies beneath them. The mixer, the recipes and sampling call it.
namespace tween::detail {

/// Evaluates overlays on a copy of a playback's registers, in which what lies beneath stands for the values read.
class OverlayEvaluator {
 public:
  /// `scratch` has room for TimelineData::workingFloats. It may be where the registers are, if they need not last.
  OverlayEvaluator(const Kernels& kernels, const Environment& environment, const TimelineData& timeline,
                   const Registers& registers, float* scratch)
      : evaluator_(kernels, environment, timeline, {scratch}, scratch + timeline.layout.count), registers_(scratch) {
    for (std::size_t i = 0; i < timeline.layout.reads; ++i) scratch[i] = registers[i];
    for (std::size_t i = timeline.layout.velocities; i < timeline.layout.count; ++i) scratch[i] = registers[i];
  }

  /// Passes values through `count` tracks. The k-th has the place `placeOf(k)` in TimelineData::overlays, which must
  /// rise with k, and `valueOf(k, part)` gives a reference to each of its values.
  template <class PlaceOf, class ValueOf>
  void apply(const format::Repeat& repeat, const Playhead& playhead, bool isPrimed, std::size_t count, PlaceOf placeOf,
             ValueOf valueOf) const {
    const TimelineData& timeline = evaluator_.timeline();
    const auto touchOf = [&](std::size_t k) -> const FirstTouch& { return timeline.overlays[placeOf(k)]; };
    const auto trackOf = [&](std::size_t k) -> const format::Track& {
      return timeline.code->overlays[touchOf(k).track];
    };
    const auto layerOf = [&](std::size_t k) { return timeline.code->fields[trackOf(k).fields[0]].layer; };
    const auto readOf = [&](std::size_t k, std::size_t i) -> float& {
      return registers_[timeline.layout.reads + trackOf(k).fields[i]];
    };
    for (std::size_t k = 0, read = 0; k < count; ++k) {
      // A track may depend on others of its layer, as one that faces along a path does.
      for (; read < count && layerOf(read) == layerOf(k); ++read) {
        Parts beneath{};
        for (std::size_t i = 0; i < trackOf(read).fields.size(); ++i) beneath[i] = valueOf(read, i);
        if (trackOf(read).kind == format::TrackKind::kQuat) beneath = evaluator_.kernels().normalize(beneath);
        for (std::size_t i = 0; i < trackOf(read).fields.size(); ++i) readOf(read, i) = beneath[i];
      }
      const format::Track& track = trackOf(k);
      const TrackTimes times(timeline, track.block, repeat);
      Cursor cursor;
      times.locate(playhead, cursor);
      if (cursor.instruction == nullptr && isPrimed && touchOf(k).hasFrom) times.locateFirst(cursor);
      const Parts value = evaluator_.valueAt(track, cursor);
      // A rotation that shows nothing is left as it was, even if it is not of unit length.
      bool shows = track.kind != format::TrackKind::kQuat;
      for (std::size_t i = 0; !shows && i < 4; ++i) shows = value[i] != readOf(k, i);
      for (std::size_t i = 0; shows && i < track.fields.size(); ++i) valueOf(k, i) = value[i];
    }
  }

 private:
  Evaluator evaluator_;
  float* registers_;
};

/// How a weight mixes a track's values with those beneath. Unlike a fade, it does not take an angle the shortest way.
inline format::TrackKind weighedAs(format::TrackKind kind) {
  return kind == format::TrackKind::kAngle ? format::TrackKind::kPlain : kind;
}

}  // namespace tween::detail
