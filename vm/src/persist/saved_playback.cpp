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
  return timeline.layout.count + (timeline.code->additive ? kAdditiveOutputs * timeline.fields.size() : 0);
}

SavedPlayback capture(const Core& core, Mixer& mixer, const Playback& playback) {
  const Record& record = playback.record;
  SavedPlayback saved{.phase = record.phase(),
                      .serial = record.serial,
                      .generation = record.generation,
                      .cycles = record.cycles,
                      .clock = playback.clock(),
                      .timeMap = playback.timeMap(),
                      .rounding = record.rounding,
                      .playhead = playback.playhead(),
                      .stop = record.stop,
                      .fired = record.fired,
                      .reads = record.reads};
  saved.set(SavedPlayback::kPaused, record.paused);
  saved.set(SavedPlayback::kBackwards, record.backwards);
  saved.set(SavedPlayback::kPingPong, record.pingPong);
  saved.set(SavedPlayback::kKeep, record.keep);
  saved.set(SavedPlayback::kNudged, record.nudged);
  saved.set(SavedPlayback::kSynced, record.synced);
  saved.set(SavedPlayback::kWantsPrime, record.wantsPrime);
  saved.set(SavedPlayback::kPrimed, record.primed);
  saved.set(SavedPlayback::kBelowZero, record.belowZero);
  saved.set(SavedPlayback::kOwesComplete, record.owesComplete != 0);
  saved.set(SavedPlayback::kOwesCancel, record.owesCancel != 0);
  saved.set(SavedPlayback::kExpired, record.expired != 0);
  saved.set(SavedPlayback::kLayered, record.layered != 0);
  for (std::size_t i = 0; i < playback.timeline().entities; ++i)
    saved.entities.push_back({playback.entity(i), playback.isGone(i)});
  saved.registers.resize(savedRegisters(playback.timeline()));
  for (std::size_t i = 0; i < playback.timeline().layout.count; ++i) saved.registers[i] = playback.registers()[i];
  if (record.layered != 0) mixer.saveCells(playback);
  forEachOutput(playback, [&](std::size_t place, float output) { saved.registers[place] = output; });
  forEachEaseRegister(playback.timeline(), [&](std::size_t place) {
    saved.eases.push_back(core.eases.easeOf(std::exchange(saved.registers[place], 0.0F)));
  });
  return saved;
}

Playback install(Core& core, PlaybackId id, Link& link, const SavedPlayback& saved) {
  core.makeRoomFor(*link.data);
  const Playback playback = core.playbacks.add(link, saved.phase, saved.has(SavedPlayback::kPingPong), id);
  Record& record = playback.record;
  record.serial = saved.serial;
  record.generation = saved.generation;
  record.cycles = saved.cycles;
  record.stop = saved.stop;
  record.fired = saved.fired;
  record.reads = saved.reads;
  record.rounding = saved.rounding;
  record.paused = saved.has(SavedPlayback::kPaused);
  record.backwards = saved.has(SavedPlayback::kBackwards);
  record.keep = saved.has(SavedPlayback::kKeep);
  record.nudged = saved.has(SavedPlayback::kNudged);
  record.synced = saved.has(SavedPlayback::kSynced);
  record.wantsPrime = saved.has(SavedPlayback::kWantsPrime);
  if (saved.has(SavedPlayback::kPrimed)) playback.setPrimed();
  record.belowZero = saved.has(SavedPlayback::kBelowZero);
  record.owesComplete = saved.has(SavedPlayback::kOwesComplete) ? 1 : 0;
  record.owesCancel = saved.has(SavedPlayback::kOwesCancel) ? 1 : 0;
  record.layered = saved.has(SavedPlayback::kLayered) ? 1 : 0;
  playback.columns.clock[playback.lane] = saved.clock;
  playback.columns.anchorClock[playback.lane] = saved.timeMap.anchor;
  playback.columns.anchorLocal[playback.lane] = saved.timeMap.base;
  playback.setRate(saved.timeMap.rate);
  playback.setPlayhead(saved.playhead);
  for (std::size_t i = 0; i < saved.entities.size(); ++i) {
    playback.entity(i) = saved.entities[i].entity;
    playback.setGone(i, saved.entities[i].isGone);
  }
  for (std::size_t i = 0; i < link.data->layout.count; ++i) playback.registers()[i] = saved.registers[i];
  forEachOutput(playback, [&](std::size_t place, float& output) { output = saved.registers[place]; });
  auto ease = saved.eases.begin();
  forEachEaseRegister(*link.data, [&](std::size_t place) { playback.registers()[place] = core.eases.add(*ease++); });
  core.playbacks.index(playback);
  return playback;
}

}  // namespace tween::detail
