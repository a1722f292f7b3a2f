#pragma once

#include <cstdint>
#include <span>

#include "playback/playbacks.hpp"

// The sweep's vector code, as a table of functions for the best SIMD target. They run in jobs, so each may change only
// the pages that it is given and the fields that those playbacks have to themselves.

namespace tween::detail {

/// What the jobs of one tick share. None of them changes it.
struct PageContext {
  const Kernels& kernels;
  const Environment& environment;
  const Playbacks& playbacks;
  std::span<const Flicks> clockTimes;
};

/// Lockstep and the pool. Each brings some pages' active playbacks up to the clocks' times, and changes no other page.
struct PageKernels {
  void (*runLockstep)(const PageContext& context, const Table& table, std::span<Page> pages);
  void (*runPool)(const PageContext& context, const Table& table, std::span<Page> pages);
  /// Takes the targets of the `track` statements of a lockstep table, whose components must have addresses.
  void (*lookInLockstep)(const Table& table, std::span<Page> pages);
};

const PageKernels& pageKernels();

/// The third scheduler, for a table whose timelines have Poses. Its vectors go across one playback's tracks.
void runClips(const PageContext& context, const Table& table, std::span<Page> pages);

/// For a table with kept poses, once its times have been brought up.
void keepPoses(const PageContext& context, const Table& table, std::span<Page> pages);

/// Fills some lanes' rows of one track for their times, and returns those whose way there from their position touched
/// it.
Lanes refillRows(const PageContext& context, const Table& table, const Page& page, std::size_t track, Lanes which,
                 const double* times);

/// Hands some lanes' targets on to their `track` statements, for the way to their times.
void followTargets(const PageContext& context, const Page& page, Lanes which, const double* times);

}  // namespace tween::detail
