#include "playback/image.hpp"

namespace tween::detail {

Image capture(const Stage& stage, const Playback& playback) {
  const Record& record = playback.record;
  Image image{.phase = record.phase,
              .serial = record.serial,
              .stamp = record.stamp,
              .cycles = record.cycles,
              .clock = playback.clock(),
              .motion = playback.motion(),
              .carry = record.carry,
              .mark = playback.mark(),
              .target = record.target,
              .fired = record.fired,
              .reads = record.reads};
  image.set(Image::kPaused, record.paused);
  image.set(Image::kBackwards, record.backwards);
  image.set(Image::kPingPong, record.pingPong);
  image.set(Image::kKeep, record.keep);
  image.set(Image::kNudged, record.nudged);
  image.set(Image::kSynced, record.synced);
  image.set(Image::kWantsPrime, record.wantsPrime);
  image.set(Image::kPrimed, record.primed);
  image.set(Image::kBelowZero, record.belowZero);
  image.set(Image::kOwesComplete, record.owesComplete != 0);
  image.set(Image::kOwesCancel, record.owesCancel != 0);
  image.set(Image::kExpired, record.expired != 0);
  image.set(Image::kLayered, record.layered != 0);
  for (std::size_t i = 0; i < playback.timeline().entities; ++i)
    image.entities.push_back({playback.entity(i), playback.isGone(i)});
  for (std::size_t i = 0; i < playback.link.registers; ++i) image.registers.push_back(playback.registers()[i]);
  forEachEaseRegister(playback.timeline(), [&](std::size_t place) {
    image.eases.push_back(stage.eases.easeOf(std::exchange(image.registers[place], 0.0F)));
  });
  return image;
}

Playback install(Stage& stage, Slot slot, Link& link, const Image& image) {
  stage.makeRoomFor(*link.data);
  const Playback playback = stage.playbacks.addAt(slot, link, image.has(Image::kPingPong));
  Record& record = playback.record;
  record.phase = image.phase;
  record.serial = image.serial;
  record.stamp = image.stamp;
  record.cycles = image.cycles;
  record.target = image.target;
  record.fired = image.fired;
  record.reads = image.reads;
  record.setCarry(image.carry);
  record.paused = image.has(Image::kPaused);
  record.backwards = image.has(Image::kBackwards);
  record.keep = image.has(Image::kKeep);
  record.nudged = image.has(Image::kNudged);
  record.synced = image.has(Image::kSynced);
  record.wantsPrime = image.has(Image::kWantsPrime);
  record.primed = image.has(Image::kPrimed);
  record.belowZero = image.has(Image::kBelowZero);
  record.owesComplete = image.has(Image::kOwesComplete) ? 1 : 0;
  record.owesCancel = image.has(Image::kOwesCancel) ? 1 : 0;
  record.layered = image.has(Image::kLayered) ? 1 : 0;
  playback.setClock(image.clock);
  playback.columns.anchorClock[playback.lane] = image.motion.anchor;
  playback.columns.anchorLocal[playback.lane] = image.motion.base;
  playback.setRate(image.motion.rate);
  playback.setMark(image.mark);
  for (std::size_t i = 0; i < image.entities.size(); ++i) {
    playback.entity(i) = image.entities[i].entity;
    playback.setGone(i, image.entities[i].isGone);
  }
  for (std::size_t i = 0; i < image.registers.size(); ++i) playback.registers()[i] = image.registers[i];
  auto ease = image.eases.begin();
  forEachEaseRegister(*link.data, [&](std::size_t place) { playback.registers()[place] = stage.eases.add(*ease++); });
  stage.playbacks.enter(playback);
  return playback;
}

}  // namespace tween::detail
