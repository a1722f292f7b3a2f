// First reads, and an additive playback's way into and out of its fields.

#include "mix/mixer.hpp"

namespace tween::detail {

Parts Mixer::basesOf(Entity entity, const FieldRun& run, Parts stored) {
  for (std::size_t i = 0; i < run.width; ++i) {
    if (const float* base = layers_.base(entity, *run.fields[i])) stored[i] = *base;
  }
  return stored;
}

void Mixer::readTrack(const Playback& playback, std::size_t touch) {
  const TimelineData& timeline = playback.timeline();
  const format::Track& track = playback.code().tracks[timeline.touches[touch].track];
  const TrackLink& link = playback.link.tracks[timeline.touches[touch].track];
  Parts stored{};
  if (!stage_.read(playback, link, stored)) {
    for (std::size_t i = 0; i < link.run.width; ++i) stored[i] = timeline.fields[track.fields[i]].defaultValue;
  }
  const Parts base = playback.record.mixed ? basesOf(playback.entity(link.entity), link.run, stored) : stored;
  const Parts taken = storeRead(stage_.kernels, timeline, playback.registers(), track, base);
  if (!playback.code().additive) return;
  Layers::join(playback, track, base, stored);
  Layers::setValue(playback, track, taken);
  playback.record.layered = 1;
}

void Mixer::read(const Playback& playback, std::uint32_t count) {
  if (playback.record.reads >= count) return;
  if (playback.record.mixed) settleForReads(playback, playback.record.reads, count);
  for (std::size_t touch = playback.record.reads; touch < count; ++touch) {
    if (!playback.hasRead(touch)) readTrack(playback, touch);
  }
  playback.record.reads = count;
}

void Mixer::prime(const Playback& playback) {
  enter(playback);
  const std::vector<FirstTouch>& touches = playback.timeline().touches;
  if (playback.record.mixed) settleForReads(playback, 0, touches.size());
  for (std::size_t touch = 0; touch < touches.size(); ++touch) {
    if (touches[touch].hasFrom) readTrack(playback, touch);
  }
  playback.record.wantsPrime = false;
  playback.record.primed = true;
  settle(playback, {.to = playback.mark(), .forcedFrom = 0, .isLeap = true});
}

void Mixer::shiftBases(const Playback& playback, float weight) {
  forEachReadTrack(playback, [&](const format::Track& track, const TrackLink& link) {
    const Entity entity = playback.entity(link.entity);
    const Parts shifted = layers_.withOffset(playback, track, basesOf(entity, link.run, {}), weight);
    for (std::size_t i = 0; i < link.run.width; ++i) {
      if (float* base = layers_.base(entity, *link.run.fields[i])) *base = shifted[i];
    }
  });
}

void Mixer::removeLayer(const Playback& playback, bool fold) {
  if (playback.record.layered == 0) return;
  findGroup(playback);
  gatherLayers();
  if (fold) shiftBases(playback, 1);
  playback.record.layered = 0;
  std::erase_if(groupLayers_, [&](const Layers::Layer& layer) { return layer.slot == playback.slot; });
  layers_.show(groupLayers_);
}

void Mixer::addLayer(const Playback& playback, bool unfold) {
  findGroup(playback);
  gatherLayers();
  forEachReadTrack(playback, [&](const format::Track& track, const TrackLink& link) {
    Parts stored{};
    if (!stage_.read(playback, link, stored)) return;
    Layers::join(playback, track, basesOf(playback.entity(link.entity), link.run, stored), stored);
  });
  playback.record.layered = 1;
  gatherLayers();
  if (unfold) shiftBases(playback, -1);
  layers_.show(groupLayers_);
}

}  // namespace tween::detail
