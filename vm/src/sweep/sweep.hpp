#pragma once

#include "playback/core.hpp"
#include "sweep/jobs.hpp"
#include "sweep/page_kernels.hpp"

namespace tween::detail {

/// The steps of a tick that go over all pages, in vectors. Only the runtime calls it. A job changes nothing but its own
/// pages and the fields that their playbacks have to themselves, so the results do not depend on the threads.
class Sweep {
 public:
  Sweep(Core& core, const Jobs& jobs) : core_(core), jobs_(jobs) {}

  /// Has each `track` statement take its target from the world as it stands.
  void look();
  /// Brings every active playback up to the present, but for those that it leaves in kLeftOver.
  void evaluate();
  /// Does what the jobs have left to the thread that ticks. Calls `settle` with each playback that is left over, and
  /// `bury` with each whose entity has been found dead.
  template <class Settle, class Bury>
  void finish(Settle settle, Bury bury) {
    for (const auto& table : core_.tables.all()) {
      for (Page& page : table->activeCount > 0 ? table->pages() : std::span<Page>()) {
        if (page[kActive] == 0) continue;
        if (!core_.host.listing().empty() && !table->shape().isScalar) noteChanges(*table, page);
        if ((page[kUnwritten] | page[kLeftOver] | page[kGone]) == 0) continue;
        const auto playbackIn = [&](std::size_t lane) { return core_.playbacks[page.cold->id[lane]]; };
        page[kUnwritten] &= page[kLeftOver];
        forEachLane(std::exchange(page[kLeftOver], 0) & page[kActive],
                    [&](std::size_t lane) { settle(playbackIn(lane)); });
        forEachLane(page[kGone] & page[kActive], [&](std::size_t lane) { bury(playbackIn(lane)); });
      }
    }
  }

 private:
  static void noteChanges(const Table& table, const Page& page);

  Core& core_;
  const Jobs& jobs_;
  const PageKernels& kernels_ = pageKernels();
};

}  // namespace tween::detail
