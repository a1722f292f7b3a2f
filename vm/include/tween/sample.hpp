#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "tween/ease.hpp"
#include "tween/playback.hpp"
#include "tween/program.hpp"
#include "tween/result.hpp"

// Immediate mode: timelines without entities or a Vm. These functions are pure, may be called from any thread, and give
// the VM's bits. They allocate nothing when they succeed, unless they are given a weight or change the timeline's
// times.

namespace tween {

/// An `extern ease` or `extern property`, for immediate mode.
struct Extern {
  std::string_view name{};
  EaseFunction ease{};
  Interpolator interpolator{};
};

struct SampleOptions {
  /// As in PlayOptions.
  std::optional<std::int64_t> times{};
  std::optional<bool> pingPong{};
  bool prime = false;
  std::span<const Extern> externs{};
  /// Working memory, for the rare timeline whose scratchSize is not 0.
  std::span<float> scratch{};
  /// As in PlayOptions.
  std::optional<double> weight{};
  std::uint32_t index = 0;
  std::uint32_t count = 1;
  std::uint64_t seed = 0;
};

struct Sample {
  /// The time is 0 or later.
  bool started = false;
  bool complete = false;
  /// As in PlaybackInfo.
  double progress = 0;
  std::int64_t cycle = 0;
  std::uint32_t step = 0;
};

/// Fills `values` with the timeline's fields at `time`, given what they held before it began. Both spans follow
/// Timeline::fields, and may be the same; an empty `first` stands for the fields' defaults. Entity parameters need no
/// argument, and one that is tracked counts as gone.
Result<Sample> sample(const Timeline& timeline, Time time, std::span<const float> first, std::span<float> values,
                      std::span<const Argument> arguments = {}, const SampleOptions& options = {});

/// How many floats SampleOptions::scratch must hold. 0 unless the timeline needs more than 8 KiB of stack.
std::size_t scratchSize(const Timeline& timeline);

/// Fills `events` with the first of those that the playhead passes on its way from `from` (left out) to `to`
/// (included), `onComplete` too, and returns how many there are in all. Begin from any negative time to get those at 0.
/// An event's `time` is timeline time.
Result<std::uint64_t> eventsBetween(const Timeline& timeline, Time from, Time to, std::span<Event> events,
                                    std::span<const Argument> arguments = {}, const SampleOptions& options = {});

}  // namespace tween
