#pragma once

#include <cstdint>
#include <span>

#include "schedule/table.hpp"

namespace tween::detail {

class Playbacks;

/// What the jobs of one tick share. None of them changes it.
struct PageContext {
  const Kernels& kernels;
  const Environment& environment;
  const Playbacks& playbacks;
  std::span<const Flicks> clockTimes;
  /// Where the playbacks that are posed put their values: four floats for each track.
  std::span<float* const> poses;
};

/// The two schedulers. Each brings some pages' active playbacks up to the clocks' times, and changes no other page.
struct PageKernels {
  void (*runBlocks)(const PageContext& context, const Table& table, std::span<Page> pages);
  void (*runPool)(const PageContext& context, const Table& table, std::span<Page> pages);
  /// The lanes that are due by `limit`. Also makes `page.earliest` exact.
  Lanes (*findDue)(Page& page, Flicks limit);
};

const PageKernels& pageKernels();

/// Fills some lanes' rows of one track for their times, and returns those whose way there from their position touched
/// it.
Lanes refillRows(const PageContext& context, const Table& table, const Page& page, std::size_t track, Lanes which,
                 const double* times);

/// Readies `writePoses` for the pages that follow the first.
void fetchPoses(const PageContext& context, std::span<const Page> pages);
/// Copies a batch's columns into some lanes' poses.
void writePoses(const PageContext& context, const Table& table, const Page& page, const StorePlan::Batch& batch,
                const Column* columns, Lanes which);

}  // namespace tween::detail
