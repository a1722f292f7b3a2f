#include "measure.hpp"

#include <algorithm>
#include <limits>

namespace bench {
namespace {

constexpr double kNoTime = std::numeric_limits<double>::max();

void run(Workload& workload, std::size_t ticks) {
  for (std::size_t i = 0; i < ticks; ++i) workload.tick();
}

}  // namespace

std::vector<double> race(std::span<const WorkloadPointer> workloads, double seconds, std::size_t roundTicks) {
  std::vector<double> best(workloads.size(), kNoTime);
  double spent = 0;
  for (int round = 0; round < 3 || spent < seconds * 1e9; ++round) {
    for (std::size_t i = 0; i < workloads.size(); ++i) {
      Workload& workload = *workloads[i];
      const std::size_t ticks = roundTicks != 0 ? roundTicks : std::max<std::size_t>(4, 600'000 / workload.entities());
      // The others have had the caches.
      spent += nanosecondsOf([&] { run(workload, 2); });
      const double took = nanosecondsOf([&] { run(workload, ticks); });
      best[i] = std::min(best[i], took / static_cast<double>(ticks * workload.entities()));
      spent += took;
    }
  }
  for (const WorkloadPointer& workload : workloads) workload->check();
  return best;
}

std::vector<double> race(std::span<const Trial> trials, double seconds) {
  std::vector<double> best(trials.size(), kNoTime);
  double spent = 0;
  for (int round = 0; round < 3 || spent < seconds * 1e9; ++round) {
    for (std::size_t i = 0; i < trials.size(); ++i)
      spent += nanosecondsOf([&] { best[i] = std::min(best[i], trials[i]()); });
  }
  return best;
}

Spread spreadOf(WorkloadPointer (*make)(), std::size_t ticks) {
  std::vector<double> times(ticks, kNoTime);
  for (int round = 0; round < 3; ++round) {
    const WorkloadPointer workload = make();
    for (double& time : times) time = std::min(time, nanosecondsOf([&] { workload->tick(); }) / 1000);
    workload->check();
  }
  std::sort(times.begin(), times.end());
  return {times[ticks / 2], times.back()};
}

}  // namespace bench
