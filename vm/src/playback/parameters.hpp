#pragma once

#include "playback/core.hpp"

// The arguments that a playback holds, and the targets that its `track` statements take from them and from the world.

namespace tween::detail {

/// Puts a value that fits into a parameter's registers, or for an entity its column. An ease's old id is not released.
void storeArgument(Core& core, const Playback& playback, std::size_t parameter, const Value& value);
Value argumentOf(const Core& core, const Playback& playback, std::size_t parameter);
/// Whether a parameter's argument is what this value would make it.
bool hasArgument(const Core& core, const Playback& playback, std::size_t parameter, const Value& value);

/// Whether the values that a timeline works out from its arguments are finite. `valueOf` gives a parameter's.
template <class ValueOf>
Result<> tryArguments(Core& core, const TimelineData& timeline, ValueOf valueOf) {
  core.makeRoomFor(timeline);
  if (timeline.code->derived.empty()) return {};
  float* const registers = core.scratch.data() + timeline.temporaries;
  std::fill_n(registers, timeline.layout.reads, 0.0F);
  for (std::size_t i = 0; i < timeline.parameters.size(); ++i) {
    const Type type = timeline.parameters[i].type;
    if (!isNumeric(type)) continue;
    std::copy_n(numbersOf(core.kernels, type, valueOf(i)).begin(), format::registersOf(type),
                registers + timeline.places[i]);
  }
  const bool areFinite = Evaluator(core.kernels, core.environment, timeline, {registers}, core.scratch.data()).setUp();
  return areFinite ? Result<>() : notFiniteWith(timeline);
}

/// An `else` may use `start`, so it must be looked at again when that has been read.
enum class Look : std::uint8_t { kAtAll, kAtFallbacks };
/// Takes the targets of its `track` statements from the world as it stands. A job of the sweep may call these two.
void lookAtTargets(const Kernels& kernels, const Playback& playback, Look look = Look::kAtAll);
/// Hands those targets on to the statements, for the way from its playhead to another.
void followTargets(const Playback& playback, Playhead to);

}  // namespace tween::detail
