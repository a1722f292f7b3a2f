#pragma once

#include <cstdint>
#include <span>

#include "kernels/kernels.hpp"
#include "timeline/locate.hpp"

// From a cursor to a value, for one playback. The mixer, the pool's refills and sampling call it. It writes only to the
// registers and temporaries that it is given.

namespace tween::detail {

/// The part of an instruction's value that a track's field takes.
inline std::size_t partFor(const format::Instruction& instruction, std::size_t field) {
  return instruction.parts >> 2 * field & 3;
}

/// How far through a tween an offset is. The schedulers' vector code rounds in the same two places.
inline float fractionOf(Flicks offset, Flicks length) {
  return static_cast<float>(offset) / static_cast<float>(length);
}

/// The values of one playback's tracks.
class Evaluator {
 public:
  /// `temporaries` has room for TimelineData::temporaries.
  Evaluator(const Kernels& kernels, const Environment& environment, const TimelineData& timeline,
            const Registers& registers, float* temporaries)
      : kernels_(kernels), timeline_(timeline), frame_{timeline.curves(), &environment, registers, temporaries, 0} {}

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] const TimelineData& timeline() const { return timeline_; }

  /// Works out the derived registers from those of the arguments. An error unless they are all finite.
  [[nodiscard]] Result<> setUp() const;

  /// Runs the code that a cursor needs, and returns its operands: the instruction's, or the track's entry.
  [[nodiscard]] const format::Slot* operandsAt(const Cursor& cursor) const;
  /// One for each of the track's fields.
  [[nodiscard]] Parts valueAt(const format::Track& track, const Cursor& cursor) const;
  /// Within a tween: those, and how fast they change in a second of the playback's time. A jump counts for nothing.
  [[nodiscard]] Motion motionAt(const format::Track& track, const Cursor& cursor) const;
  /// The name and numbers of an emit. `periods` has those of the repeats around it, the timeline's own first.
  [[nodiscard]] Event eventOf(const format::Emit& emit, std::span<const std::int64_t> periods) const;

 private:
  [[nodiscard]] float slopeOfEase(std::uint32_t ease, float fraction) const;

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
