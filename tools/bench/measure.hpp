#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <vector>

#include "workload.hpp"

namespace bench {

template <class Work>
double nanosecondsOf(Work work) {
  const auto begin = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - begin).count();
}

/// Nanoseconds per entity per tick for each workload: the best of many short rounds. They take turns, so that a noisy
/// machine slows them alike. Then checks their values. With `roundTicks` of 0, a round's length follows the count of
/// entities.
std::vector<double> race(std::span<const WorkloadPointer> workloads, double seconds, std::size_t roundTicks = 0);

/// The best nanoseconds of each trial. They too take turns.
std::vector<double> race(std::span<const Trial> trials, double seconds);

/// In microseconds.
struct Spread {
  double median = 0;
  double worst = 0;
};
/// Times single ticks. `make` is called for several runs of the same ticks, and each tick counts with its best run, so
/// that the worst is the workload's own and not the operating system's.
Spread spreadOf(WorkloadPointer (*make)(), std::size_t ticks);

struct CompileCost {
  double seconds = 0;
  std::size_t peakBytes = 0;
};
CompileCost compileCost(std::size_t lines);
/// What ten times the source costs, diagnostics included, in the worst of several shapes.
double worstCompileGrowth();

}  // namespace bench
