#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "tween/vm.hpp"

namespace tween::detail {

/// Splits work on pages over the host's parallel-for, if it has given one.
class Jobs {
 public:
  /// About 10 microseconds of work.
  static constexpr std::size_t kPagesPerJob = 32;

  /// The pages of one table or recipe.
  struct Group {
    std::size_t pages = 0;
    /// False if they go through accessors, which are promised the thread that ticks.
    bool isForAnyThread = true;
    /// How many ordinary pages each is worth.
    std::size_t weight = 1;
  };

  void setParallelFor(ParallelFor parallelFor) { parallelFor_ = std::move(parallelFor); }

  /// Calls `work(group, first, count)` until it has had all the pages of all the groups.
  template <class GroupAt, class Work>
  void run(std::size_t groups, GroupAt groupAt, Work work) const {
    std::size_t shared = 0;
    for (std::size_t i = 0; parallelFor_ && i < groups; ++i) {
      if (const Group group = groupAt(i); group.isForAnyThread) shared += group.pages * group.weight;
    }
    // The pages of all the groups are numbered in one run, so that many small groups make one job.
    const auto job = [&](std::size_t index) {
      const std::size_t begin = index * kPagesPerJob;
      for (std::size_t i = 0, first = 0; i < groups && first < begin + kPagesPerJob; ++i) {
        const Group group = groupAt(i);
        if (!group.isForAnyThread) continue;
        // A page belongs to the job in which it begins.
        const auto pagesBefore = [&](std::size_t end) {
          return std::min((end - std::min(end, first) + group.weight - 1) / group.weight, group.pages);
        };
        const std::size_t from = pagesBefore(begin);
        if (const std::size_t to = pagesBefore(begin + kPagesPerJob); from < to) work(i, from, to - from);
        first += group.pages * group.weight;
      }
    };
    const bool splits = shared > kPagesPerJob;
    if (splits) parallelFor_((shared + kPagesPerJob - 1) / kPagesPerJob, std::cref(job));
    for (std::size_t i = 0; i < groups; ++i) {
      if (const Group group = groupAt(i); group.pages > 0 && !(splits && group.isForAnyThread)) work(i, 0, group.pages);
    }
  }

 private:
  ParallelFor parallelFor_;
};

}  // namespace tween::detail
