// The scheduler for clips. Few characters share one, so it goes playback by playback.

#include "sweep/page_kernels.hpp"
#include "timeline/poses.hpp"

namespace tween::detail {
namespace {

/// Writes a pose to the host, or to the playback's outputs for the entities on which it meets others.
void storePose(const Playback& playback, const float* pose) {
  const Table& table = playback.table;
  const bool isAllHeld = table.shape().isAdditive || playback.isIn(kFading);
  for (const StorePlan::Batch& batch : table.stores.batches()) {
    Lanes& written = table.written(playback.page)[batch.firstTrack];
    written &= ~playback.bit;
    if (isAllHeld || playback.isStacked(batch.role)) {
      for (std::size_t i = batch.firstColumn; i < batch.firstColumn + batch.columns; ++i) playback.output(i) = pose[i];
    } else if (!playback.isGone(batch.role) && StorePlan::write(batch, pose, playback.entity(batch.role))) {
      written |= playback.bit;
    } else {
      playback.setGone(batch.role);
    }
  }
}

void runClipPage(const PageContext& context, const Table& table, Page& page) {
  // All are located first, so that their waits for memory overlap.
  struct Job {
    const Poses* poses;
    Poses::Place place;
    std::size_t lane;
  };
  std::array<Job, kPageLanes> jobs;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled as far as they are used.
  std::size_t count = 0;
  forEachLane(page[kActive] & ~page[kLeftOver], [&](std::size_t lane) {
    const Playback playback = context.playbacks[page.cold->id[lane]];
    const Flicks time = playback.timeMap().at(context.clockTimes[playback.clock()]);
    const Flicks inCycle = split(playback.repeat(), time).time;
    // At the very end of a cycle no track moves, so which ones are written depends on the way there.
    if (inCycle < 0 || inCycle >= playback.link.cycleLength || playback.record.reads < table.shape().tracks.size())
      return playback.putIn(kLeftOver);
    page.columns->position[lane] = time;
    const Poses* const poses = playback.timeline().poses;
    if (!playback.isIn(kPoseFading)) jobs[count++] = {poses, poses->locate(inCycle), lane};
  });

  Lanes held = table.shape().isAdditive ? kAllLanes : page[kFading];
  for (std::size_t role = 0; role < table.shape().roles; ++role)
    held |= table.lanes(page, kStacked, role) | table.lanes(page, kGone, role);
  std::fill_n(table.written(page), table.shape().tracks.size(), 0);
  for (const StorePlan::Batch& batch : table.stores.batches())
    table.written(page)[batch.firstTrack] = page[kActive] & ~page[kLeftOver] & ~held;
  forEachLane(table.shape().isAdditive ? 0 : page[kActive] & page[kLeftOver] & held, [&](std::size_t lane) {
    for (std::size_t i = 0; page.outputs != format::kNone && i < table.shape().fields; ++i)
      table.outputs(page)[i].lanes[lane] = std::bit_cast<float>(kUntouched);
  });
  Poses::Pose pose;
  for (std::size_t i = 0; i < count; ++i) {
    const auto [poses, place, lane] = jobs[i];
    if (i + 1 < count) jobs[i + 1].poses->fetch(jobs[i + 1].place);
    poses->sample(context.kernels, context.environment, place, pose.data());
    if (hasLane(held, lane) || !table.stores.writeAll(pose.data(), table.entities(page, 0) + lane, table.stride()))
      storePose(context.playbacks[page.cold->id[lane]], pose.data());
  }
}

}  // namespace

void keepPoses(const PageContext& context, const Table& table, std::span<Page> pages) {
  const Poses& poses = *table.users[0]->data->original().poses;
  for (const Page& page : pages) {
    forEachLane(page[kActive], [&](std::size_t lane) {
      const Playback playback = context.playbacks[page.cold->id[lane]];
      const Flicks time = split(playback.repeat(), playback.position()).time;
      const KeptPose kept = table.keptPose(page, lane);
      poses.sample(context.kernels, context.environment, poses.locate(time), kept.values);
      kept.mark = time + 1;
    });
  }
}

void runClips(const PageContext& context, const Table& table, std::span<Page> pages) {
  for (Page& page : pages) {
    if (!table.stores.hasAddresses()) page[kLeftOver] = page[kActive];
    if (page[kActive] != 0) runClipPage(context, table, page);
  }
}

}  // namespace tween::detail
