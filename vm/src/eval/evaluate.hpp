#pragma once

#include <cstdint>
#include <span>

#include "eval/kernels.hpp"
#include "eval/locate.hpp"

namespace tween::detail {

/// The part of an instruction's value that a track's field takes.
inline std::size_t partFor(const format::Instruction& instruction, std::size_t field) {
  return instruction.parts >> 2 * field & 3;
}

/// How far through a tween an offset is. The schedulers' vector code rounds in the same two places.
inline float fractionOf(Flicks offset, Flicks length) {
  return static_cast<float>(offset) / static_cast<float>(length);
}

/// Takes the values that a track's fields held before it, and returns them as it keeps them.
inline Parts storeRead(const Kernels& kernels, const TimelineData& timeline, const Registers& registers,
                       const format::Track& track, Parts values) {
  if (track.kind == format::TrackKind::kQuat) values = kernels.normalize(values);
  for (std::size_t i = 0; i < track.fields.size(); ++i) registers[timeline.layout.reads + track.fields[i]] = values[i];
  return values;
}

/// The values of one playback's tracks.
class Evaluator {
 public:
  /// `temporaries` has room for TimelineData::temporaries.
  Evaluator(const Kernels& kernels, const Environment& environment, const TimelineData& timeline,
            const Registers& registers, float* temporaries)
      : kernels_(kernels),
        timeline_(timeline),
        frame_{curvesOf(timeline.module()), &environment, registers, temporaries, 0} {}

  [[nodiscard]] const Frame& frame() const { return frame_; }

  /// Works out the derived registers from those of the arguments, and returns whether they are all finite.
  bool setUp() const;
  void setRead(const format::Track& track, const Parts& values) const {
    storeRead(kernels_, timeline_, frame_.registers, track, values);
  }

  /// Runs the code that a place needs, and returns its operands: the instruction's, or the track's entry.
  [[nodiscard]] const format::Slot* operandsAt(const Place& place) const;
  /// One for each of the track's fields.
  [[nodiscard]] Parts valueAt(const format::Track& track, const Place& place) const;

 private:
  const Kernels& kernels_;
  const TimelineData& timeline_;
  Frame frame_;
};

/// How an instruction of a track is blended.
inline Blend blendOf(const TimelineData& timeline, const format::Track& track, const format::Instruction& instruction,
                     const Environment& environment) {
  const bool isExtern = instruction.opcode == format::Opcode::kExtern;
  return {instruction.opcode, instruction.width, timeline.code->operands.data() + instruction.operands,
          instruction.extra, isExtern ? environment.findInterpolator(timeline.componentOf(track).name) : nullptr};
}

}  // namespace tween::detail
