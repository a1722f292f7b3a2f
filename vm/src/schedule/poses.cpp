#include "playback/playbacks.hpp"
#include "schedule/page_kernels.hpp"

namespace tween::detail {
namespace {

const Record& recordIn(const PageContext& context, const Page& page, std::size_t lane) {
  return context.playbacks.record(page.cold->slot[lane]);
}

}  // namespace

void fetchPoses(const PageContext& context, std::span<const Page> pages) {
  // The way to a pose leads from the lane's slot through its record, so each step is taken a page earlier than the
  // next.
  for (std::size_t at = 0; pages.size() > 3 && pages[3].posed != 0 && at < kPageLanes; at += 16)
    prefetchFar(pages[3].cold->slot + at);
  forEachLane(pages.size() > 2 ? pages[2].posed : 0,
              [&](std::size_t lane) { prefetchFar(&recordIn(context, pages[2], lane)); });
  forEachLane(pages.size() > 1 ? pages[1].posed : 0, [&](std::size_t lane) {
    const float* const pose = context.poses[poseIndexOf(recordIn(context, pages[1], lane))];
    prefetchFar(pose);
  });
}

void writePoses(const PageContext& context, const Table& table, const Page& page, const StorePlan::Batch& batch,
                const Column* columns, Lanes which) {
  // For each column, its place in a pose.
  std::array<std::size_t, StorePlan::kMaxColumns> places{};
  std::size_t count = 0;
  for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) {
    for (std::size_t i = 0; i < table.shape().tracks[track].target.run.width; ++i)
      places[count++] = placeInPose(track, i);
  }
  forEachLane(which, [&](std::size_t lane) {
    float* const pose = context.poses[poseIndexOf(recordIn(context, page, lane))];
    for (std::size_t i = 0; i < count; ++i) pose[places[i]] = columns[i].lanes[lane];
  });
}

}  // namespace tween::detail
