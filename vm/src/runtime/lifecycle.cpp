#include "runtime/lifecycle.hpp"

#include <algorithm>

namespace tween::detail {

void Lifecycle::reschedule(const Playback& playback) {
  const Record& record = playback.record;
  mixer_.poser().takeBack(record);
  Flicks due = kNever;
  if (record.owes() || (record.isUnderWay() && (record.wantsPrime || playback.isGone(0)))) {
    due = stage_.now;
  } else if (record.isUnderWay() && !record.paused) {
    due = record.phase == Phase::kWaiting ? startOf(playback) : arrivalOf(playback);
  }
  if (const Fade* fade = mixer_.fades().ownedBy(playback)) due = std::min(due, mixer_.fades().endOf(*fade));
  playback.updateActive();
  stage_.agenda.schedule(playback, std::clamp(due, stage_.now, kNever));
}

void Lifecycle::adopt(const Playback& playback) {
  if (playback.record.isInPlay() || playback.link.needsMixer) mixer_.admit(playback);
  reschedule(playback);
}

void Lifecycle::start(const Playback& playback) {
  if (playback.record.wantsPrime) mixer_.prime(playback);
  playback.record.phase = Phase::kRunning;
  mixer_.enter(playback);
  if (const Fade* fade = mixer_.fades().ownedBy(playback)) mixer_.read(playback, Fades::sharedTouches(*fade));
  if (playback.position() == 0 && !playback.record.backwards) return;

  // It begins part of the way through, so every track that lies behind it shows its value.
  mixer_.read(playback, touchesBy(playback, playback.position()));
  mixer_.settle(playback, {.to = {playback.position(), {}}, .forcedFrom = 0, .isLeap = true});
}

std::uint32_t Lifecycle::touchesBy(const Playback& playback, Flicks time) {
  const std::vector<FirstTouch>& touches = playback.timeline().touches;
  std::uint32_t count = playback.record.reads;
  while (count < touches.size() && (time < 0 || touches[count].time <= time)) ++count;
  return count;
}

void Lifecycle::moveTo(const Playback& playback, Move move) {
  // Below 0 lies the end of a cycle, and so the far side of every track that has not been read.
  if (move.to.time < 0) move.forcedFrom = playback.record.reads;
  mixer_.read(playback, touchesBy(playback, move.to.time));
  mixer_.settle(playback, move);
}

Flicks Lifecycle::nextStop(const Playback& playback, Flicks time) {
  const std::vector<FirstTouch>& touches = playback.timeline().touches;
  const Flicks end = playback.end();
  if (playback.record.reads == touches.size()) return end;
  if (playback.record.backwards) return std::max(end, std::min(time - 1, Flicks{-1}));
  return std::min(end, std::max(time + 1, touches[playback.record.reads].time));
}

void Lifecycle::aim(const Playback& playback, Flicks time) {
  Record& record = playback.record;
  record.target = nextStop(playback, time);
  record.fired = time == playback.end() ? kAllFired : 0;
  if (playback.timeline().events.empty()) return;
  record.target = record.backwards ? std::max(record.target, playback.events().previous(time - 1))
                                   : std::min(record.target, playback.events().next(time + 1));
}

void Lifecycle::complete(const Playback& playback) {
  Record& record = playback.record;
  record.phase = Phase::kFinished;
  record.paused = false;
  record.owesComplete = 1;
  playback.updateActive();
  if (!record.hasFade()) mixer_.removeLayer(playback, true);
}

void Lifecycle::cancel(const Playback& playback) {
  mixer_.settle(playback);
  mixer_.removeLayer(playback, false);
  Record& record = playback.record;
  if (record.hasFade()) mixer_.fades().remove(record.fade);
  record.phase = Phase::kCancelled;
  record.paused = false;
  record.owesCancel = 1;
  reschedule(playback);
}

void Lifecycle::completeFade(const Playback& owner) {
  mixer_.settle(owner, {.to = owner.markAt(stage_.now, stage_.clocks), .isLeap = owner.record.paused});
  if (!owner.record.isUnderWay()) mixer_.removeLayer(owner, owner.record.phase == Phase::kFinished);
  mixer_.fades().remove(owner.record.fade);
}

void Lifecycle::dropFade(const Playback& owner) {
  mixer_.settle(owner);
  mixer_.removeLayer(owner, owner.record.phase == Phase::kFinished);
  const bool stays = owner.record.expired == 0;
  mixer_.fades().remove(owner.record.fade);
  if (stays) reschedule(owner);
}

Slot Lifecycle::holderOf(Entity entity, std::uint32_t channel) const {
  Slot holder = kNoSlot;
  stage_.playbacks.forEachPlayedOn(entity, [&](Slot slot, std::uint32_t) {
    const Record& record = stage_.playbacks.record(slot);
    const Link& link = stage_.links[record.link];
    const bool isFadingIn = record.phase == Phase::kFinished && record.hasFade() && !link.code->additive;
    if (link.channel == channel && (record.isUnderWay() || (isFadingIn && holder == kNoSlot))) holder = slot;
  });
  return holder;
}

void Lifecycle::evict(const Playback& holder) { holder.record.isUnderWay() ? cancel(holder) : dropFade(holder); }

}  // namespace tween::detail
