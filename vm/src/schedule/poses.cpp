#include "playback/playbacks.hpp"
#include "schedule/page_kernels.hpp"

namespace tween::detail {

void fetchPoses(const PageContext& context, const Page& page) {
  forEachLane(page.posed, [&](std::size_t lane) { context.playbacks.fetchRecord(page.cold->slot[lane]); });
}

void writePoses(const PageContext& context, const Table& table, const Page& page, const StorePlan::Batch& batch,
                const Column* columns, Lanes which) {
  // For each column, its place in a pose.
  std::array<std::size_t, StorePlan::kMaxColumns> places{};
  std::size_t count = 0;
  for (std::size_t track = batch.firstTrack; track < batch.endTrack; ++track) {
    for (std::size_t i = 0; i < table.shape().tracks[track].target.run.width; ++i) places[count++] = 4 * track + i;
  }
  forEachLane(which, [&](std::size_t lane) {
    float* const pose = context.poses[poseIndexOf(context.playbacks.record(page.cold->slot[lane]))];
    for (std::size_t i = 0; i < count; ++i) pose[places[i]] = columns[i].lanes[lane];
  });
}

}  // namespace tween::detail
