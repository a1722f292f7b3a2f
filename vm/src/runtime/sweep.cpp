#include "runtime/sweep.hpp"

#include <algorithm>

namespace tween::detail {
namespace {

/// About 10 microseconds of work.
constexpr std::size_t kPagesPerJob = 32;

/// Accessors are promised the caller's thread.
bool suitsJobs(const Table& table) {
  const auto& tracks = table.shape().tracks;
  return table.activeCount > 0 && std::all_of(tracks.begin(), tracks.end(), [](const TrackShape& it) {
           return it.target.run.component->hasAddresses();
         });
}

void noteChanges(const Table& table, const Page& page) {
  const auto& tracks = table.shape().tracks;
  Lanes written = 0;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const TrackLink& target = tracks[i].target;
    if (!target.run.component->listsChanges()) continue;
    written |= table.written(page.columns)[i];
    const TrackLink* next = i + 1 < tracks.size() ? &tracks[i + 1].target : nullptr;
    if (next != nullptr && next->entity == target.entity && next->run.component == target.run.component) continue;
    const Entity* entities = table.entities(page.columns, target.entity);
    forEachLane(std::exchange(written, 0) & ~table.gone(page.columns, target.entity),
                [&](std::size_t lane) { target.run.component->noteChange(entities[lane]); });
  }
}

}  // namespace

Sweep::Sweep(Stage& stage, Mixer& mixer)
    : stage_(stage), mixer_(mixer), job_([this](std::size_t job) { runJob(job); }) {}

void Sweep::runPages(const Table& table, std::span<Page> pages) const {
  (table.plan() != nullptr ? kernels_.runBlocks : kernels_.runPool)(*context_, table, pages);
}

void Sweep::runJob(std::size_t job) const {
  // The pages of all the tables are numbered in one run, so that many small tables make one job.
  const std::size_t begin = job * kPagesPerJob;
  std::size_t first = 0;
  for (const auto& table : stage_.tables.all()) {
    if (!suitsJobs(*table)) continue;
    const std::span<Page> pages = table->pages();
    const std::size_t from = std::max(begin, first);
    const std::size_t to = std::min(begin + kPagesPerJob, first + pages.size());
    if (from < to) runPages(*table, pages.subspan(from - first, to - from));
    first += pages.size();
    if (first >= begin + kPagesPerJob) return;
  }
}

void Sweep::tidy(const Table& table, Page& page) {
  if (stage_.host.listsChanges()) noteChanges(table, page);
  page.unwritten &= page.leftOver;
  const auto playbackIn = [&](std::size_t lane) { return stage_.playbacks[page.cold->slot[lane]]; };
  forEachLane(std::exchange(page.leftOver, 0) & page.evaluated(), [&](std::size_t lane) {
    const Playback playback = playbackIn(lane);
    if (playback.record.hasFade()) return mixer_.poser().takeBack(playback.record);
    mixer_.settle(playback, {playback.markAt(stage_.now, stage_.clocks)});
    playback.updateActive();
  });
  forEachLane(std::exchange(page.dead, 0), [&](std::size_t lane) { stage_.noteGone(playbackIn(lane), 0); });
}

void Sweep::run() {
  mixer_.poser().takeBackEnded();
  const PageContext context{stage_.kernels, stage_.environment(), stage_.playbacks, stage_.clocks.timesAt(stage_.now),
                            mixer_.poser().poses()};
  context_ = &context;
  std::size_t pages = 0;
  for (const auto& table : stage_.tables.all()) {
    table->stores.update(stage_.host.version());
    pages += parallelFor_ && suitsJobs(*table) ? table->pages().size() : 0;
  }
  const bool usesJobs = pages > kPagesPerJob;
  if (usesJobs) parallelFor_((pages + kPagesPerJob - 1) / kPagesPerJob, job_);
  for (const auto& table : stage_.tables.all()) {
    if (table->activeCount > 0 && !(usesJobs && suitsJobs(*table))) runPages(*table, table->pages());
  }
  context_ = nullptr;

  for (const auto& table : stage_.tables.all()) {
    if (table->activeCount == 0) continue;
    for (Page& page : table->pages()) {
      if (page.evaluated() != 0) tidy(*table, page);
    }
  }
}

}  // namespace tween::detail
