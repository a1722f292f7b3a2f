#include "persist/saved_playback.hpp"

namespace tween::detail {

namespace {

/// Calls `visit(place, output)` with each of an additive playback's outputs and its place among the saved registers.
template <class Visit>
void forEachOutput(const Playback& playback, Visit visit) {
  const format::RegisterLayout& layout = playback.timeline().layout;
  for (const LinkedTrack& track : playback.link.tracks) {
    for (std::size_t i = 0; playback.link.isAdditive && i < track.run.width; ++i) {
      std::size_t place = layout.count + kAdditiveOutputs * std::size_t{track.reads[i] - layout.reads};
      for (const AdditiveOutput which : {kBaseOutput, kStoredOutput, kValueOutput})
        visit(place++, playback.output(track.column + i, which));
    }
  }
}

}  // namespace

std::size_t savedRegisters(const TimelineData& timeline) {
  return timeline.layout.count + (timeline.isAdditive ? std::size_t{kAdditiveOutputs} * timeline.plainFields : 0);
}

SavedPlayback capture(const Core& core, Mixer& mixer, const Playback& playback) {
  const Record& record = playback.record;
  SavedPlayback saved{.phase = record.phase(),
                      .serial = record.serial,
                      .generation = record.generation,
                      .flags = record.flags & kSavedFlags,
                      .cycles = record.cycles,
                      .clock = playback.clock(),
                      .timeMap = playback.timeMap(),
                      .rounding = static_cast<std::int16_t>(record.rounding),
                      .playhead = playback.playhead(),
                      .stop = record.stop,
                      .fired = record.fired,
                      .reads = record.reads,
                      .tag = core.playbacks.tags().of(playback.id)};
  for (std::size_t i = 0; i < playback.timeline().entities; ++i)
    saved.entities.push_back({playback.entity(i), playback.isGone(i)});
  saved.registers.resize(savedRegisters(playback.timeline()));
  for (std::size_t i = 0; i < playback.timeline().layout.count; ++i) saved.registers[i] = playback.registers()[i];
  if (playback.hasOverlays()) saved.weight = core.playbacks.weight(playback);
  if (record.has(kLayered)) mixer.saveCells(playback);
  forEachOutput(playback, [&](std::size_t place, float output) { saved.registers[place] = output; });
  forEachEaseRegister(playback.timeline(), [&](std::size_t place) {
    saved.eases.push_back(core.eases.easeOf(std::exchange(saved.registers[place], 0.0F)));
  });
  return saved;
}

Playback install(Core& core, PlaybackId id, Link& link, const SavedPlayback& saved) {
  core.makeRoomFor(*link.data);
  Record record(saved.phase);
  record.serial = saved.serial;
  record.generation = saved.generation;
  record.cycles = saved.cycles;
  record.stop = saved.stop;
  record.fired = saved.fired;
  record.reads = saved.reads;
  record.setRounding(saved.rounding);
  record.set(saved.flags & ~Flags{kExpired});
  const Playback playback = core.playbacks.add(link, record, id);
  if (saved.has(kHasPrimed)) playback.setPrimed();
  if (playback.hasOverlays()) core.playbacks.weight(playback) = saved.weight;
  playback.columns.clock[playback.lane] = saved.clock;
  playback.columns.anchorClock[playback.lane] = saved.timeMap.anchor;
  playback.columns.anchorLocal[playback.lane] = saved.timeMap.base;
  playback.setRate(saved.timeMap.rate);
  playback.setPlayhead(saved.playhead);
  for (std::size_t i = 0; i < saved.entities.size(); ++i) {
    playback.entity(i) = saved.entities[i].entity;
    playback.setGone(i, saved.entities[i].isGone);
  }
  playback.registers().assign(saved.registers.data(), link.data->layout.count);
  forEachOutput(playback, [&](std::size_t place, float& output) { output = saved.registers[place]; });
  auto ease = saved.eases.begin();
  forEachEaseRegister(*link.data, [&](std::size_t place) { playback.registers()[place] = core.eases.add(*ease++); });
  core.playbacks.index(playback);
  if (saved.tag) core.playbacks.tags().add(playback.id, saved.tag);
  return playback;
}

}  // namespace tween::detail
