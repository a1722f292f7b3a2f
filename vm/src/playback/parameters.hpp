#pragma once

#include "playback/core.hpp"

// The arguments that a playback holds, and the targets that its `track` statements take from them and from the world.

namespace tween::detail {

Value argumentOf(const Core& core, const Playback& playback, std::size_t parameter);
/// Whether a parameter's argument is what this value would make it.
bool hasArgument(const Core& core, const Playback& playback, std::size_t parameter, const Value& value);

/// An `else` may use `start`, so it must be looked at again when that has been read.
enum class Look : std::uint8_t { kAtAll, kAtFallbacks };
/// Takes the targets of its `track` statements from the world as it stands. A job of the sweep may call these two.
void lookAtTargets(const Kernels& kernels, Playback playback, Look look = Look::kAtAll);
/// Hands those targets on to the statements, for the way from its playhead to another.
void followTargets(const Evaluator& evaluator, Playback playback, Playhead to);

}  // namespace tween::detail
